//! Package math.
//!
//! Programs print floats in full, so last bits show. The libm crate serves where its results are Go's; the submodules
//! follow the published methods whose rounding Go has.

pub mod bits;
mod circular;
mod powers;
mod special;

pub(crate) use powers::exp;

use crate::{Env, Native, natives};

/// The bits of math.NaN().
pub(crate) const NAN: f64 = f64::from_bits(0x7FF8_0000_0000_0001);

pub fn find(name: &str) -> Option<Native<Env>> {
    // Go's own package calls its assembly `archExp` and so on.
    let name = name.strip_prefix("arch").unwrap_or(name);
    find_exact(name).or_else(|| find_approximate(name))
}

fn find_exact(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "Float32bits" => f32::to_bits,
        "Float32frombits" => f32::from_bits,
        "Float64bits" => f64::to_bits,
        "Float64frombits" => f64::from_bits,
        "Frexp" => libm::frexp,
        "Ldexp" => ldexp,
        "Ilogb" => |x: f64| if x.is_nan() { i32::MAX } else { libm::ilogb(x) },
        "Logb" => logb,
        "Nextafter" => |x: f64, y: f64| if x == y { x } else { go_nan(libm::nextafter(x, y)) },
        "Nextafter32" => |x: f32, y: f32| if x == y { x } else { libm::nextafterf(x, y) },
        "Copysign" => f64::copysign,
        "NaN" => || NAN,
        "Inf" => |sign: i64| if sign < 0 { f64::NEG_INFINITY } else { f64::INFINITY },
        "Abs" => f64::abs,
        "Ceil" => libm::ceil,
        "Floor" => libm::floor,
        "Trunc" => libm::trunc,
        "Round" => libm::round,
        "RoundToEven" => libm::roundeven,
        "Dim" => |x: f64, y: f64| if x - y <= 0.0 { 0.0 } else { x - y },
        "Max" => |x: f64, y: f64| unless_either_is(f64::INFINITY, x, y, libm::fmaximum),
        "Min" => |x: f64, y: f64| unless_either_is(f64::NEG_INFINITY, x, y, libm::fminimum),
        "Mod" => |x: f64, y: f64| go_nan(libm::fmod(x, y)),
        "Remainder" => |x: f64, y: f64| go_nan(libm::remainder(x, y)),
        "Modf" => |x: f64| (libm::trunc(x), (x - libm::trunc(x)).copysign(x)),
        "FMA" => libm::fma,
        "Sqrt" => f64::sqrt,
    )
}

fn find_approximate(name: &str) -> Option<Native<Env>> {
    macro_rules! unary {
        ($($go:literal => $function:expr),* $(,)?) => { natives!(name, $($go => |x: f64| go_nan($function(x))),*) };
    }
    let unary = unary!(
        "Cbrt" => powers::cbrt,
        "Exp" => powers::exp,
        "Exp2" => powers::exp2,
        "Expm1" => libm::expm1,
        "Log" => powers::log,
        "Log2" => powers::log2,
        "Log10" => powers::log10,
        "Log1p" => libm::log1p,
        "Sin" => circular::sin,
        "Cos" => circular::cos,
        "Tan" => circular::tan,
        "Asin" => circular::asin,
        "Acos" => circular::acos,
        "Atan" => circular::atan,
        "Sinh" => powers::sinh,
        "Cosh" => powers::cosh,
        "Tanh" => powers::tanh,
        "Asinh" => special::asinh,
        "Acosh" => special::acosh,
        "Atanh" => libm::atanh,
        "Erf" => libm::erf,
        "Erfc" => libm::erfc,
        "Erfinv" => special::erfinv,
        "Gamma" => special::gamma,
        "J0" => libm::j0,
        "J1" => special::j1,
        "Y0" => special::y0,
        "Y1" => libm::y1,
    );
    unary.or_else(|| {
        natives!(name,
            "Pow" => powers::pow,
            "Pow10" => powers::pow10,
            "Hypot" => powers::hypot,
            "Atan2" => circular::atan2,
            "Jn" => special::jn,
            "Yn" => special::yn,
            "Lgamma" => special::lgamma,
        )
    })
}

fn go_nan(x: f64) -> f64 {
    if x.is_nan() { NAN } else { x }
}

/// In Max and Min, an infinity wins over NaN.
fn unless_either_is(winner: f64, x: f64, y: f64, pick: fn(f64, f64) -> f64) -> f64 {
    if x == winner || y == winner { winner } else { go_nan(pick(x, y)) }
}

/// As in Go, the sum of the two exponents wraps round at the ends of `int`.
fn ldexp(x: f64, exponent: i64) -> f64 {
    let (fraction, twos) = libm::frexp(x);
    libm::scalbn(2.0 * fraction, exponent.wrapping_add(i64::from(twos) - 1).clamp(-4096, 4096) as i32)
}

fn logb(x: f64) -> f64 {
    match x {
        0.0 => f64::NEG_INFINITY,
        _ if x.is_finite() => libm::ilogb(x).into(),
        _ => x.abs(),
    }
}

/// A polynomial by Horner's rule, from its highest coefficient down.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    coefficients[1..].iter().fold(coefficients[0], |sum, coefficient| sum * x + coefficient)
}

/// The one function that a dependency wants of the C math library. With it here, no run has to load that library.
// SAFETY: it has the signature and the meaning of the C function whose name it takes.
#[unsafe(no_mangle)]
extern "C" fn log2(x: f64) -> f64 {
    libm::log2(x)
}
