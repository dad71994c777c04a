//! Arithmetic on integers, floats and complex numbers.

use goesc_check::{Basic, TypeId};
use goesc_ir::{BinaryOp, Expr, UnaryOp};

use super::Translator;
use super::leaves::Scalar;
use super::value::Value;
use goesc_code::Op;
use goesc_code::graph::Arg;

const FLOAT32_SIGN: u64 = 1 << 31;

impl Translator<'_, '_> {
    pub(super) fn basic(&self, ty: TypeId) -> Basic {
        self.types.basic(ty.defaulted()).expect("the checker allows this only on a basic type")
    }

    /// Extends the low bits of `word` as a register of that scalar must have them.
    pub(super) fn wrap(&mut self, word: Arg, scalar: Scalar) -> Arg {
        match scalar {
            Scalar::I8 => self.builder.word(Op::Extend8, &[word]),
            Scalar::I16 => self.builder.word(Op::Extend16, &[word]),
            Scalar::I32 => self.builder.word(Op::Extend32, &[word]),
            Scalar::U8 | Scalar::U16 | Scalar::U32 => {
                self.builder.word(Op::And, &[word, ((1 << (8 * scalar.width())) - 1).into()])
            }
            Scalar::Word | Scalar::Pointer | Scalar::Float => word,
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr) -> Value {
        let (value, basic) = (self.value(operand), self.basic(operand.ty));
        let apply = |&word: &Arg| match (op, basic) {
            (UnaryOp::Plus, _) => word,
            (UnaryOp::Not, _) => self.builder.word(Op::Xor, &[word, 1.into()]),
            (UnaryOp::Complement, _) if basic.is_signed() => self.builder.word(Op::Xor, &[word, u64::MAX.into()]),
            (UnaryOp::Complement, _) => {
                self.builder.word(Op::Xor, &[word, (u64::MAX >> (64 - 8 * basic.size())).into()])
            }
            (UnaryOp::Negate, Basic::Float64 | Basic::Complex128) => self.builder.word(Op::FNeg, &[word]),
            (UnaryOp::Negate, Basic::Float32 | Basic::Complex64) => {
                self.builder.word(Op::Xor, &[word, FLOAT32_SIGN.into()])
            }
            (UnaryOp::Negate, _) => self.integer_operation(BinaryOp::Sub, basic, Arg::ZERO, word),
        };
        Value::Words(value.words().iter().map(apply).collect())
    }

    /// `b` has type `b_type`, which differs from `ty` only in a shift.
    pub(super) fn binary(&mut self, op: BinaryOp, ty: TypeId, a: &Value, b: &Value, b_type: TypeId) -> Value {
        let basic = self.basic(ty);
        if basic.is_complex() {
            return self.complex_operation(op, basic, a.split(), b.split());
        }
        let ([a], [b]) = (a.split(), b.split());
        if basic.is_float() {
            return self.float_operation(op, basic == Basic::Float32, a, b).into();
        }
        if matches!(op, BinaryOp::Shl | BinaryOp::Shr) && self.basic(b_type).is_signed() {
            self.builder.run(Op::CheckShift, &[b]);
        }
        self.integer_operation(op, basic, a, b).into()
    }

    fn integer_operation(&mut self, op: BinaryOp, basic: Basic, a: Arg, mut b: Arg) -> Arg {
        let signed = basic.is_signed();
        let (op, may_overflow) = match op {
            BinaryOp::Add => (Op::Add, true),
            BinaryOp::Sub => (Op::Sub, true),
            BinaryOp::Mul => (Op::Mul, true),
            BinaryOp::Div if signed => (Op::Div, b.constant().is_none_or(|divisor| divisor == u64::MAX)),
            BinaryOp::Div => (Op::DivU, false),
            BinaryOp::Rem => (if signed { Op::Rem } else { Op::RemU }, false),
            BinaryOp::And => (Op::And, false),
            BinaryOp::Or => (Op::Or, false),
            BinaryOp::Xor => (Op::Xor, false),
            BinaryOp::AndNot => {
                b = self.builder.word(Op::Xor, &[b, u64::MAX.into()]);
                (Op::And, false)
            }
            BinaryOp::Shl => (Op::Shl, true),
            BinaryOp::Shr => (if signed { Op::Shr } else { Op::ShrU }, false),
        };
        let result = self.builder.word(op, &[a, b]);
        if may_overflow { self.wrap(result, Scalar::of(basic)) } else { result }
    }

    fn float_operation(&mut self, op: BinaryOp, single: bool, a: Arg, b: Arg) -> Arg {
        let (double_op, single_op) = match op {
            BinaryOp::Add => (Op::FAdd, Op::F32Add),
            BinaryOp::Sub => (Op::FSub, Op::F32Sub),
            BinaryOp::Mul => (Op::FMul, Op::F32Mul),
            _ => (Op::FDiv, Op::F32Div),
        };
        self.builder.word(if single { single_op } else { double_op }, &[a, b])
    }

    /// A float of either width, as a `float64`.
    pub(super) fn widen(&mut self, word: Arg, basic: Basic) -> Arg {
        if matches!(basic, Basic::Float32 | Basic::Complex64) { self.builder.word(Op::Widen, &[word]) } else { word }
    }

    /// A `float64`, rounded to the width of `basic`.
    pub(super) fn narrow(&mut self, word: Arg, basic: Basic) -> Arg {
        if matches!(basic, Basic::Float32 | Basic::Complex64) { self.builder.word(Op::Narrow, &[word]) } else { word }
    }

    /// As in Go, a `complex64` is worked out in `float64`.
    fn complex_operation(&mut self, op: BinaryOp, basic: Basic, x: [Arg; 2], y: [Arg; 2]) -> Value {
        let [a, b, c, d] = [x[0], x[1], y[0], y[1]].map(|word| self.widen(word, basic));
        let parts = match op {
            BinaryOp::Mul => {
                let [ac, bd, ad, bc] = [[a, c], [b, d], [a, d], [b, c]].map(|pair| self.builder.word(Op::FMul, &pair));
                [self.builder.word(Op::FSub, &[ac, bd]), self.builder.word(Op::FAdd, &[ad, bc])]
            }
            BinaryOp::Div => self.call_helper("complex128div", &[a, b, c, d])[0].split(),
            _ => [self.float_operation(op, false, a, c), self.float_operation(op, false, b, d)],
        };
        parts.map(|word| self.narrow(word, basic)).into()
    }
}
