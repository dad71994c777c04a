//! Floating-point constants: exact fractions while they are small, and 512-bit binary floats beyond.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// The most bits in a fraction's numerator or denominator.
const FRACTION_BITS: u64 = 4096;
const MANTISSA_BITS: u64 = 512;
/// Go keeps a constant's binary exponent in 32 bits.
const MAX_EXPONENT: i64 = i32::MAX as i64;

#[derive(Clone, Debug)]
pub enum Real {
    Fraction(BigRational),
    Binary(Binary),
}

/// `mantissa` × 2^`exponent`.
#[derive(Clone, Debug)]
pub struct Binary {
    mantissa: BigInt,
    exponent: i64,
}

impl Binary {
    fn rounded(mantissa: BigInt, exponent: i64) -> Self {
        let excess = mantissa.bits().saturating_sub(MANTISSA_BITS);
        if excess == 0 {
            return Self { mantissa, exponent };
        }
        let magnitude = ((mantissa.magnitude() >> (excess - 1)) + 1u8) >> 1u8;
        Self { mantissa: BigInt::from_biguint(mantissa.sign(), magnitude), exponent: exponent + excess as i64 }
    }

    /// The magnitude is below 2^`top`, and at least half of that.
    fn top(&self) -> i64 {
        self.exponent + self.mantissa.bits() as i64
    }

    fn mul(&self, other: &Self) -> Self {
        Self::rounded(&self.mantissa * &other.mantissa, self.exponent + other.exponent)
    }

    fn div(&self, other: &Self) -> Self {
        let shift = MANTISSA_BITS + 2 + other.mantissa.bits();
        Self::rounded((&self.mantissa << shift) / &other.mantissa, self.exponent - other.exponent - shift as i64)
    }

    fn add(self, other: Self) -> Self {
        let (large, small) = if self.top() >= other.top() { (self, other) } else { (other, self) };
        if large.mantissa.is_zero() {
            return small;
        }
        if small.mantissa.is_zero() || large.top() - small.top() > MANTISSA_BITS as i64 + 2 {
            return large;
        }
        let exponent = large.exponent.min(small.exponent);
        let aligned = |term: Self| term.mantissa << (term.exponent - exponent);
        Self::rounded(aligned(large) + aligned(small), exponent)
    }

    fn power_of_ten(mut power: u64) -> Self {
        let (mut result, mut square) = (Self::rounded(1.into(), 0), Self::rounded(10.into(), 0));
        while power > 0 {
            if power & 1 == 1 {
                result = result.mul(&square);
            }
            square = square.mul(&square);
            power >>= 1;
        }
        result
    }
}

impl Real {
    pub fn zero() -> Self {
        Self::Fraction(BigRational::zero())
    }

    pub fn from_int(value: BigInt) -> Self {
        Self::Fraction(value.into())
    }

    /// `None` for an infinity.
    pub fn from_f64(value: f64) -> Option<Self> {
        let (mantissa, exponent, sign) = num_traits::Float::integer_decode(value);
        value.is_finite().then(|| Self::from_binary(Binary::rounded(BigInt::from(mantissa) * sign, exponent.into())))
    }

    /// `digits` × 2^`exponent`, or × 10^`exponent` if `decimal`.
    pub fn from_literal(digits: BigInt, exponent: i64, decimal: bool) -> Self {
        let exponent = exponent.clamp(-2 * MAX_EXPONENT, 2 * MAX_EXPONENT);
        if !decimal {
            return Self::from_binary(Binary::rounded(digits, exponent));
        }
        let power = exponent.unsigned_abs();
        if power * 10 / 3 < FRACTION_BITS && digits.bits() < FRACTION_BITS {
            let scale = BigInt::from(10).pow(power as u32);
            return Self::from_fraction(if exponent < 0 {
                BigRational::new(digits, scale)
            } else {
                (digits * scale).into()
            });
        }
        let (digits, scale) = (Binary::rounded(digits, 0), Binary::power_of_ten(power));
        Self::from_binary(if exponent < 0 { digits.div(&scale) } else { digits.mul(&scale) })
    }

    fn from_fraction(fraction: BigRational) -> Self {
        let small = fraction.numer().bits().max(fraction.denom().bits()) <= FRACTION_BITS;
        let exact = Self::Fraction(fraction);
        if small { exact } else { Self::from_binary(exact.to_binary()) }
    }

    fn from_binary(binary: Binary) -> Self {
        let Some(zeros) = binary.mantissa.trailing_zeros().filter(|_| binary.top() > -MAX_EXPONENT) else {
            return Self::zero();
        };
        let (mantissa, exponent) = (binary.mantissa >> zeros, binary.exponent + zeros as i64);
        if exponent.unsigned_abs() > FRACTION_BITS - MANTISSA_BITS {
            Self::Binary(Binary { mantissa, exponent })
        } else if exponent >= 0 {
            Self::from_int(mantissa << exponent)
        } else {
            Self::Fraction(BigRational::new_raw(mantissa, BigInt::one() << -exponent))
        }
    }

    fn to_binary(&self) -> Binary {
        match self {
            Self::Binary(binary) => binary.clone(),
            Self::Fraction(fraction) => {
                let exact = |part: &BigInt| Binary { mantissa: part.clone(), exponent: 0 };
                exact(fraction.numer()).div(&exact(fraction.denom()))
            }
        }
    }

    pub fn overflows(&self) -> bool {
        matches!(self, Self::Binary(binary) if binary.top() > MAX_EXPONENT)
    }

    pub fn sign(&self) -> Sign {
        match self {
            Self::Fraction(fraction) => fraction.numer().sign(),
            Self::Binary(binary) => binary.mantissa.sign(),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.sign() == Sign::NoSign
    }

    pub fn neg(&self) -> Self {
        match self {
            Self::Fraction(fraction) => Self::Fraction(-fraction),
            Self::Binary(binary) => Self::Binary(Binary { mantissa: -&binary.mantissa, ..*binary }),
        }
    }

    fn combine(
        &self,
        other: &Self,
        exact: fn(&BigRational, &BigRational) -> BigRational,
        rounded: fn(Binary, Binary) -> Binary,
    ) -> Self {
        match (self, other) {
            (Self::Fraction(left), Self::Fraction(right)) => Self::from_fraction(exact(left, right)),
            _ => Self::from_binary(rounded(self.to_binary(), other.to_binary())),
        }
    }

    pub fn add(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left + right, Binary::add)
    }

    pub fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    pub fn mul(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left * right, |left, right| left.mul(&right))
    }

    /// `other` isn't zero.
    pub fn div(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left / right, |left, right| left.div(&right))
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Fraction(left), Self::Fraction(right)) => left.cmp(right),
            _ => self.to_binary().add(other.neg().to_binary()).mantissa.sign().cmp(&Sign::NoSign),
        }
    }

    /// The value as an integer, unless it has a fractional part or is too large to write out.
    pub fn to_int(&self) -> Option<BigInt> {
        match self {
            Self::Fraction(fraction) if fraction.is_integer() => Some(fraction.numer().clone()),
            _ => None,
        }
    }

    pub fn to_f64(&self) -> f64 {
        self.round(f64::MANTISSA_DIGITS, f64::MIN_EXP)
    }

    pub fn to_f32(&self) -> f32 {
        self.round(f32::MANTISSA_DIGITS, f32::MIN_EXP) as f32
    }

    /// Rounds once, to even, to a format with this precision and least normal exponent. Never gives -0.
    fn round(&self, precision: u32, min_exponent: i32) -> f64 {
        const GUARDED_BITS: i64 = 70;
        let one = BigInt::one();
        let (numerator, denominator, exponent) = match self {
            Self::Fraction(fraction) => (fraction.numer().abs(), fraction.denom(), 0),
            Self::Binary(binary) => (binary.mantissa.abs(), &one, binary.exponent),
        };
        let shift = GUARDED_BITS + denominator.bits() as i64 - numerator.bits() as i64;
        let (numerator, denominator) = (numerator << shift.max(0), denominator << (-shift).max(0));
        let inexact = !(&numerator % &denominator).is_zero();
        let bits = (numerator / denominator).to_u128().expect("the quotient has about 70 bits") | u128::from(inexact);
        let exponent = exponent - shift;
        let top = exponent + i64::from(u128::BITS - bits.leading_zeros());
        let unit = top.max(min_exponent.into()) - i64::from(precision);
        let dropped = unit - exponent;
        let magnitude = if bits == 0 || dropped > 100 {
            0.0
        } else if top > f64::MAX_EXP.into() {
            f64::INFINITY
        } else {
            let kept = (bits + (1 << (dropped - 1)) - 1 + ((bits >> dropped) & 1)) >> dropped;
            // In two steps, since 2^unit alone may be out of range.
            kept as f64 * 2f64.powi(unit as i32 / 2) * 2f64.powi(unit as i32 - unit as i32 / 2)
        };
        if self.sign() == Sign::Minus { 0.0 - magnitude } else { magnitude }
    }

    /// The leading decimal digits, as a number near 1 to 10, and their power of ten.
    pub fn scientific(&self) -> (f64, i64) {
        let binary = self.to_binary();
        let power = (binary.top() as f64 * std::f64::consts::LOG10_2) as i64;
        let scale = Binary::power_of_ten(power.unsigned_abs());
        (Self::Binary(if power < 0 { binary.mul(&scale) } else { binary.div(&scale) }).to_f64(), power)
    }
}
