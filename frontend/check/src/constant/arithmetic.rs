//! Operators on constants. The checker has seen to it that each is defined on its operands.

use std::cmp::Ordering;
use std::rc::Rc;

use goesc_syntax::ast::BinaryOp;
use num_bigint::BigInt;

use super::Constant;
use super::real::Real;

impl Constant {
    /// An arithmetic or logical operator. With `integers`, division truncates. A divisor isn't zero.
    pub(crate) fn binary(&self, op: BinaryOp, other: &Self, integers: bool) -> Self {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => {
                Self::Bool(if op == BinaryOp::AndAnd { *left && *right } else { *left || *right })
            }
            (Self::String(left), Self::String(right)) => Self::String(left.concat(right)),
            (Self::Int(left), Self::Int(right))
                if (integers || op != BinaryOp::Div)
                    && let Some(value) = small_binary(*left, op, *right) =>
            {
                Self::Int(value)
            }
            _ if integers => big_binary(self.to_big(), op, other.to_big()).into(),
            (Self::Complex(_), _) | (_, Self::Complex(_)) => {
                Self::Complex(Rc::new(complex_binary(self.parts(), op, other.parts())))
            }
            _ => real_binary(&self.parts()[0], op, &other.parts()[0]).into(),
        }
    }

    /// Whether dividing by this value divides by zero. A complex division is by the norm, which may underflow.
    pub(crate) fn is_zero_divisor(&self, dividend: Option<&Self>) -> bool {
        match (self, dividend) {
            (Self::Complex(_), _) | (_, Some(Self::Complex(_))) => {
                self.parts().iter().all(|part| part.mul(part).is_zero())
            }
            _ => self.is_zero(),
        }
    }

    fn to_big(&self) -> BigInt {
        self.parts()[0].to_int().expect("integer operators get whole numbers")
    }

    pub(crate) fn negated(&self) -> Self {
        Self::Int(0).binary(BinaryOp::Sub, self, matches!(self, Self::Int(_) | Self::BigInt(_)))
    }

    /// `^x`, within `unsigned_bits` if the type is unsigned.
    pub(crate) fn complemented(&self, unsigned_bits: Option<u64>) -> Self {
        self.binary(BinaryOp::Xor, &Self::Int(unsigned_bits.map_or(-1, |bits| (1 << bits) - 1)), true)
    }

    pub(crate) fn shifted(&self, op: BinaryOp, count: u32) -> Self {
        match (self, op) {
            (Self::Int(value), BinaryOp::Shr) => Self::Int(value >> count.min(i128::BITS - 1)),
            (Self::Int(value), _) if count < value.unsigned_abs().leading_zeros() => Self::Int(value << count),
            (_, BinaryOp::Shr) => (self.to_big() >> count).into(),
            _ => (self.to_big() << count).into(),
        }
    }

    /// The result of the comparison `self op other`.
    pub fn compare(&self, op: BinaryOp, other: &Self) -> bool {
        let order = match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::String(left), Self::String(right)) => left.bytes().cmp(right.bytes()),
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            _ => {
                let (left, right) = (self.parts(), other.parts());
                left[0].compare(&right[0]).then_with(|| left[1].compare(&right[1]))
            }
        };
        match op {
            BinaryOp::Eq => order == Ordering::Equal,
            BinaryOp::Ne => order != Ordering::Equal,
            BinaryOp::Lt => order == Ordering::Less,
            BinaryOp::Le => order != Ordering::Greater,
            BinaryOp::Gt => order == Ordering::Greater,
            BinaryOp::Ge => order != Ordering::Less,
            _ => unreachable!("{op} is no comparison"),
        }
    }
}

fn small_binary(left: i128, op: BinaryOp, right: i128) -> Option<i128> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::Div => left.checked_div(right),
        BinaryOp::Rem => left.checked_rem(right),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::AndNot => Some(left & !right),
        _ => None,
    }
}

fn big_binary(left: BigInt, op: BinaryOp, right: BigInt) -> BigInt {
    match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        BinaryOp::Rem => left % right,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        BinaryOp::AndNot => left & !right,
        _ => unreachable!("{op} is not defined on integers"),
    }
}

fn real_binary(left: &Real, op: BinaryOp, right: &Real) -> Real {
    match op {
        BinaryOp::Add => left.add(right),
        BinaryOp::Sub => left.sub(right),
        BinaryOp::Mul => left.mul(right),
        BinaryOp::Div => left.div(right),
        _ => unreachable!("{op} is not defined on floats"),
    }
}

fn complex_binary([a, b]: [Real; 2], op: BinaryOp, [c, d]: [Real; 2]) -> [Real; 2] {
    match op {
        BinaryOp::Mul => [a.mul(&c).sub(&b.mul(&d)), a.mul(&d).add(&b.mul(&c))],
        BinaryOp::Div => {
            let norm = c.mul(&c).add(&d.mul(&d));
            complex_binary([a, b], BinaryOp::Mul, [c, d.neg()]).map(|part| part.div(&norm))
        }
        _ => [real_binary(&a, op, &c), real_binary(&b, op, &d)],
    }
}
