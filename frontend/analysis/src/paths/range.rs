//! The integers that a number or a length may be. A boolean is 0 or 1.

use goesc_check::Basic;
use goesc_ir::{BinaryOp, CompareOp};

/// No string or slice is longer.
pub const LONGEST: i128 = 1 << 48;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i128,
    pub high: i128,
    /// If the user's code passed it, the greatest of the values that are special cases: see [`super::Certainty`].
    pub special: Option<u8>,
}

impl Range {
    pub const ANY: Range = Range::new(i64::MIN as i128, u64::MAX as i128);
    pub const LENGTH: Range = Range::new(0, LONGEST);

    pub const fn new(low: i128, high: i128) -> Self {
        Self { low, high, special: None }
    }

    pub const fn exactly(value: i128) -> Self {
        Self::new(value, value)
    }

    /// All the values of a type. `None` if it is no integer or boolean.
    pub fn of(basic: Basic) -> Option<Self> {
        let count = || 1 << (8 * basic.size());
        match basic {
            _ if basic.is_boolean() => Some(Self::new(0, 1)),
            _ if basic.id().is_untyped() => None,
            _ if basic.is_unsigned() => Some(Self::new(0, count() - 1)),
            _ if basic.is_signed() => Some(Self::new(-count() / 2, count() / 2 - 1)),
            _ => None,
        }
    }

    pub fn constant(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn within(self, bounds: Range) -> Self {
        Self { low: self.low.max(bounds.low), high: self.high.min(bounds.high), ..self }
    }

    /// With `widens`, a bound that moves goes as far as it can, so that a loop soon settles.
    pub fn join(self, other: Range, widens: bool) -> Self {
        let farthest = if other.low < 0 { Self::ANY.low } else { 0 };
        let low = if widens && other.low < self.low { farthest } else { self.low.min(other.low) };
        let high = if widens && other.high > self.high { Self::ANY.high } else { self.high.max(other.high) };
        Self { low, high, special: self.special.min(other.special) }
    }

    /// What these numbers become in a type with these `bounds`.
    pub fn wrapped(self, bounds: Range) -> Self {
        match self.constant() {
            _ if bounds.contains(self) => self,
            Some(value) => Self::exactly((value - bounds.low).rem_euclid(bounds.high - bounds.low + 1) + bounds.low),
            None => Self { special: self.special, ..bounds },
        }
    }

    pub fn plus(self, other: Range) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }

    pub fn minus(self, other: Range) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }

    /// `self op other`, in a type with these `bounds`.
    pub fn apply(self, op: BinaryOp, other: Range, bounds: Range) -> Self {
        let Some(result) = self.unwrapped(op, other) else { return bounds };
        let adds_length = op == BinaryOp::Add && (Self::LENGTH.contains(self) || Self::LENGTH.contains(other));
        if adds_length && bounds.high == i64::MAX.into() && result.low <= LONGEST {
            return result.within(bounds);
        }
        result.wrapped(bounds)
    }

    fn unwrapped(self, op: BinaryOp, other: Range) -> Option<Self> {
        use BinaryOp::*;
        let corners = |apply: fn(i128, i128) -> Option<i128>| {
            let (a, b) = (apply(self.low, other.low)?, apply(self.low, other.high)?);
            let (c, d) = (apply(self.high, other.low)?, apply(self.high, other.high)?);
            Some(Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d)))
        };
        let is_constant = self.constant().is_some() && other.constant().is_some();
        let is_shift = Self::new(0, 63).contains(other);
        match op {
            Add => Some(self.plus(other)),
            Sub => Some(self.minus(other)),
            Mul => corners(|x, y| x.checked_mul(y).filter(|product| product.abs() < 1 << 126)),
            Div if other.low > 0 => corners(i128::checked_div),
            Shl if is_shift => corners(|x, y| Some(x << y).filter(|shifted| shifted.abs() < 1 << 126)),
            Shr if is_shift => corners(|x, y| Some(x >> y)),
            Rem if is_constant => corners(i128::checked_rem),
            And if is_constant => corners(|x, y| Some(x & y)),
            Or if is_constant => corners(|x, y| Some(x | y)),
            Xor if is_constant => corners(|x, y| Some(x ^ y)),
            AndNot if is_constant => corners(|x, y| Some(x & !y)),
            Rem if self.low >= 0 && other.low > 0 => Some(Self::new(0, self.high.min(other.high - 1))),
            And if other.low >= 0 => Some(Self::new(0, other.high)),
            _ => None,
        }
    }

    /// Those of these numbers that stand in relation `op` to one of `other`.
    pub fn satisfying(self, op: CompareOp, other: Range) -> Self {
        match (op, other.constant()) {
            (CompareOp::Eq, _) => self.within(other),
            (CompareOp::Ne, Some(value)) if value == self.low => Self { low: value + 1, ..self },
            (CompareOp::Ne, Some(value)) if value == self.high => Self { high: value - 1, ..self },
            (CompareOp::Ne, _) => self,
            (CompareOp::Lt, _) => Self { high: self.high.min(other.high - 1), ..self },
            (CompareOp::Le, _) => Self { high: self.high.min(other.high), ..self },
            (CompareOp::Gt, _) => Self { low: self.low.max(other.low + 1), ..self },
            (CompareOp::Ge, _) => Self { low: self.low.max(other.low), ..self },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_on_ranges_holds_every_result_of_their_members() {
        type Operation = fn(i8, i8) -> Option<i8>;
        let operations: [(BinaryOp, Operation); 11] = [
            (BinaryOp::Add, |x, y| Some(x.wrapping_add(y))),
            (BinaryOp::Sub, |x, y| Some(x.wrapping_sub(y))),
            (BinaryOp::Mul, |x, y| Some(x.wrapping_mul(y))),
            (BinaryOp::Div, |x, y| (y != 0).then(|| x.wrapping_div(y))),
            (BinaryOp::Rem, |x, y| (y != 0).then(|| x.wrapping_rem(y))),
            (BinaryOp::And, |x, y| Some(x & y)),
            (BinaryOp::Or, |x, y| Some(x | y)),
            (BinaryOp::Xor, |x, y| Some(x ^ y)),
            (BinaryOp::AndNot, |x, y| Some(x & !y)),
            (BinaryOp::Shl, |x, y| (y >= 0).then(|| x.unbounded_shl(y as u32))),
            (BinaryOp::Shr, |x, y| (y >= 0).then(|| x.unbounded_shr(y as u32))),
        ];
        let starts = [-128, -65, -3, -1, 0, 1, 2, 7, 62, 123];
        let spans: Vec<(i8, i8)> = starts.iter().flat_map(|&low| [(low, low), (low, low + 4)]).collect();
        let range = |(low, high): (i8, i8)| Range::new(low.into(), high.into());
        for (op, operation) in operations {
            for (&left, &right) in spans.iter().flat_map(|left| spans.iter().map(move |right| (left, right))) {
                let results = range(left).apply(op, range(right), Range::of(Basic::Int8).unwrap());
                for (x, y) in (left.0..=left.1).flat_map(|x| (right.0..=right.1).map(move |y| (x, y))) {
                    let result = operation(x, y).map(|result| Range::exactly(result.into()));
                    assert!(result.is_none_or(|result| results.contains(result)), "{x} {op:?} {y}");
                }
            }
        }
    }
}
