//! Exact constant values. A value has no type of its own: 2.0 may be held as an integer or a float.

mod arithmetic;
mod real;
mod text;

use std::fmt;
use std::rc::Rc;

use goesc_syntax::ast::LiteralKind;
use goesc_syntax::literal;
use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

use crate::Basic;
use real::Real;
pub use text::{Text, quote};

/// The most bits that an untyped integer constant may have.
const INTEGER_BITS: u64 = 512;

#[derive(Clone, Debug)]
pub enum Constant {
    Bool(bool),
    String(Text),
    /// Holds every value of every integer type.
    Int(i128),
    /// Only for what `Int` can't hold.
    BigInt(Rc<BigInt>),
    Float(Rc<Real>),
    Complex(Rc<[Real; 2]>),
}

/// Why a constant has no value of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    Kind,
    Truncated,
    Overflows,
}

impl From<BigInt> for Constant {
    fn from(value: BigInt) -> Self {
        value.to_i128().map_or_else(|| Self::BigInt(Rc::new(value)), Self::Int)
    }
}

/// An infinity or a NaN, which no constant has, becomes 0.
impl From<f64> for Constant {
    fn from(value: f64) -> Self {
        Real::from_f64(value).unwrap_or_else(Real::zero).into()
    }
}

impl From<Real> for Constant {
    fn from(value: Real) -> Self {
        Self::Float(Rc::new(value))
    }
}

impl Constant {
    pub fn string(bytes: impl Into<Box<[u8]>>) -> Self {
        Self::String(Text::new(bytes))
    }

    pub fn from_literal(kind: LiteralKind, text: &str) -> Self {
        let number = match kind {
            LiteralKind::String => return Self::string(literal::string(text)),
            LiteralKind::Rune => return Self::Int(literal::rune(text).into()),
            LiteralKind::Int
                if (text.len() == 1 || !text.starts_with('0'))
                    && let Ok(value) = text.parse::<u64>() =>
            {
                return Self::Int(value.into());
            }
            _ => literal::number(text),
        };
        if kind == LiteralKind::Int
            && let Ok(value) = i128::from_str_radix(&number.digits, number.radix)
        {
            return Self::Int(value);
        }
        let digits = BigInt::parse_bytes(number.digits.as_bytes(), number.radix).expect("the lexer checks digits");
        if kind == LiteralKind::Int {
            return digits.into();
        }
        let real = Real::from_literal(digits, number.exponent, number.radix != 16);
        if kind == LiteralKind::Float { real.into() } else { Self::Complex(Rc::new([Real::zero(), real])) }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::String(text) = self { Some(text.bytes()) } else { None }
    }

    /// The value of a whole number, whatever its kind. `as u64` then gives its bits in a register.
    pub fn to_i128(&self) -> Option<i128> {
        if let Some(Self::Int(value)) = self.to_integer() { Some(value) } else { None }
    }

    /// The real and imaginary parts of any number, each rounded once; zeros for other values.
    pub fn to_complex128(&self) -> [f64; 2] {
        match self {
            Self::Int(value) => [*value as f64, 0.0],
            _ => self.parts().map(|part| part.to_f64()),
        }
    }

    pub fn to_complex64(&self) -> [f32; 2] {
        match self {
            Self::Int(value) => [*value as f32, 0.0],
            _ => self.parts().map(|part| part.to_f32()),
        }
    }

    pub fn to_f64(&self) -> f64 {
        self.to_complex128()[0]
    }

    pub fn to_f32(&self) -> f32 {
        self.to_complex64()[0]
    }

    pub(crate) fn is_number(&self) -> bool {
        !matches!(self, Self::Bool(_) | Self::String(_))
    }

    pub(crate) fn is_zero(&self) -> bool {
        match self {
            Self::Int(value) => *value == 0,
            _ => self.is_number() && self.parts().iter().all(Real::is_zero),
        }
    }

    pub(crate) fn is_negative(&self) -> bool {
        match self {
            Self::Int(value) => *value < 0,
            _ => self.parts()[0].sign() == Sign::Minus,
        }
    }

    fn parts(&self) -> [Real; 2] {
        let real = match self {
            Self::Complex(parts) => return (**parts).clone(),
            Self::Float(real) => (**real).clone(),
            Self::Int(value) => Real::from_int((*value).into()),
            Self::BigInt(value) => Real::from_int((**value).clone()),
            Self::Bool(_) | Self::String(_) => Real::zero(),
        };
        [real, Real::zero()]
    }

    pub(crate) fn complex(real: &Self, imaginary: &Self) -> Self {
        let ([real, _], [imaginary, _]) = (real.parts(), imaginary.parts());
        Self::Complex(Rc::new([real, imaginary]))
    }

    /// The real and the imaginary part.
    pub(crate) fn split(&self) -> [Self; 2] {
        self.parts().map(Self::from)
    }

    fn to_real(&self) -> Option<Real> {
        let [real, imaginary] = self.parts();
        (self.is_number() && imaginary.is_zero()).then_some(real)
    }

    /// The same value as `Int` or `BigInt`, if it is a whole number.
    pub(crate) fn to_integer(&self) -> Option<Self> {
        match self {
            Self::Int(_) | Self::BigInt(_) => Some(self.clone()),
            _ => self.to_real()?.to_int().map(Self::from),
        }
    }

    /// Whether the value is past the limits of untyped constants.
    pub(crate) fn is_excessive(&self) -> bool {
        match self {
            Self::Bool(_) | Self::Int(_) => false,
            Self::String(text) => text.is_excessive(),
            Self::BigInt(value) => value.bits() > INTEGER_BITS,
            Self::Float(real) => real.overflows(),
            Self::Complex(parts) => parts.iter().any(Real::overflows),
        }
    }

    /// The value as a constant of type `basic`, rounded if that is a float type (spec: Representability).
    pub(crate) fn represent(&self, basic: Basic) -> Result<Self, Misfit> {
        match self {
            Self::Bool(_) if basic.is_boolean() => Ok(self.clone()),
            Self::String(_) if basic.is_string() => Ok(self.clone()),
            _ if !self.is_number() || !basic.is_numeric() => Err(Misfit::Kind),
            _ if basic.is_integer() => self.represent_integer(basic),
            // Floats hold these exactly, and most are never computed with.
            Self::Int(value) if value.unsigned_abs() < 1 << f32::MANTISSA_DIGITS => Ok(self.clone()),
            _ if basic.is_float() => Ok(round(self.to_real().ok_or(Misfit::Truncated)?, basic.size())?.into()),
            _ => {
                let [real, imaginary] = self.parts().map(|part| round(part, basic.size() / 2));
                Ok(Self::Complex(Rc::new([real?, imaginary?])))
            }
        }
    }

    fn represent_integer(&self, basic: Basic) -> Result<Self, Misfit> {
        let integer = self.to_integer().ok_or(Misfit::Truncated)?;
        let bits = basic.size() * 8;
        let fits = match integer {
            _ if bits == 0 => true,
            Self::Int(value) if basic.is_unsigned() => value >> bits == 0,
            Self::Int(value) => matches!(value >> (bits - 1), 0 | -1),
            _ => false,
        };
        if fits { Ok(integer) } else { Err(Misfit::Overflows) }
    }

    /// Equal for equal values of one type, to find duplicate cases and keys.
    pub(crate) fn key(&self) -> ConstantKey {
        match self {
            Self::Bool(value) => ConstantKey::Integer((*value).into()),
            Self::String(text) => ConstantKey::Bytes(text.bytes().into()),
            _ => self
                .to_i128()
                .map_or_else(|| ConstantKey::Bits(self.to_complex128().map(f64::to_bits)), ConstantKey::Integer),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum ConstantKey {
    Integer(i128),
    Bits([u64; 2]),
    Bytes(Box<[u8]>),
}

/// Rounds to a float of `size` bytes; an untyped float has size 0.
fn round(real: Real, size: u64) -> Result<Real, Misfit> {
    match size {
        4 => Real::from_f64(real.to_f32().into()).ok_or(Misfit::Overflows),
        8 => Real::from_f64(real.to_f64()).ok_or(Misfit::Overflows),
        _ => Ok(real),
    }
}

/// The short form that Go's errors use.
impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const LONGEST: usize = 72;
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::BigInt(value) => value.fmt(f),
            Self::Float(real) => f.write_str(&six_digits(real)),
            Self::Complex(parts) => write!(f, "({} + {}i)", six_digits(&parts[0]), six_digits(&parts[1])),
            Self::String(text) => {
                let quoted = quote(&text.bytes()[..text.byte_len().min(4 * LONGEST)]);
                match quoted.chars().count() > LONGEST {
                    true => write!(f, "{}...", quoted.chars().take(LONGEST - 3).collect::<String>()),
                    false => f.write_str(&quoted),
                }
            }
        }
    }
}

/// As `%.6g`.
fn six_digits(real: &Real) -> String {
    if real.is_zero() {
        return "0".to_owned();
    }
    let (leading, power) = real.scientific();
    let text = format!("{leading:.5e}");
    let (digits, adjustment) = text.split_once('e').expect("the format has an exponent");
    let power = power + adjustment.parse::<i64>().expect("an exponent is a number");
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    match power {
        -4..6 => trimmed(&format!("{:.*}", (5 - power) as usize, real.to_f64())),
        _ => format!("{}e{power:+03}", trimmed(digits)),
    }
}
