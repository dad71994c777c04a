//! Exponentials, logarithms and what is built on them.

use std::f64::consts::{LN_2, LOG2_E, LOG10_E};

use super::circular::odd;
use super::{NAN, go_nan, ldexp, polynomial};

/// Naoki Shibata's method: a Taylor series on a sixteenth of the reduced argument, then four squarings. Like Go on a
/// current amd64 processor, it fuses its multiplications and additions.
pub(crate) fn exp(x: f64) -> f64 {
    const LN_2_PARTS: [f64; 2] = [0.693147180559663, 2.8235290563031577e-13];
    const SERIES: [f64; 8] = [1.0 / 40320.0, 1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0];
    let twos = libm::roundeven(x * LOG2_E);
    // Go overflows as soon as the power of two does, from about 709.44, though the result would fit up to 709.78.
    if !(-1200.0..1024.0).contains(&twos) {
        return if x < 0.0 { 0.0 } else { x * f64::INFINITY };
    }
    let small = LN_2_PARTS.iter().fold(x, |rest, &part| libm::fma(-twos, part, rest)) / 16.0;
    let mut less_one = small * SERIES[1..].iter().fold(SERIES[0], |sum, &term| libm::fma(sum, small, term));
    for _ in 0..3 {
        less_one *= less_one + 2.0;
    }
    ldexp(libm::fma(less_one, less_one + 2.0, 1.0), twos as i64)
}

/// The rational approximation of e^r from Sun's fdlibm, on the part of `x` that is not whole.
pub(super) fn exp2(x: f64) -> f64 {
    const LN_2_PARTS: [f64; 2] = [0.6931471803691238, 1.9082149292705877e-10];
    const REMEZ: [f64; 5] =
        [4.1381367970572385e-8, -1.6533902205465252e-6, 6.613756321437934e-5, -2.7777777777015593e-3, 1.0 / 6.0];
    if !(-1074.0..1024.0).contains(&x) {
        return if x < 0.0 { 0.0 } else { x * f64::INFINITY };
    }
    let whole = (x + 0.5f64.copysign(x)) as i64;
    let [high, low] = LN_2_PARTS.map(|part| (x - whole as f64) * part);
    let r = high + low;
    let c = r - r * r * polynomial(r * r, REMEZ);
    ldexp(1.0 - ((-low - r * c / (2.0 - c)) - high), whole)
}

/// The logarithm of Go on amd64 reads a subnormal as if it had the hidden bit. So does all that is built on it.
pub(super) fn with_hidden_bit(x: f64) -> f64 {
    if x.is_subnormal() { (x + f64::MIN_POSITIVE.copysign(x)) / 2.0 } else { x }
}

pub(super) fn log(x: f64) -> f64 {
    libm::log(with_hidden_bit(x))
}

pub(super) fn log2(x: f64) -> f64 {
    match libm::frexp(x) {
        (0.5, exponent) => f64::from(exponent - 1),
        (fraction, exponent) => f64::from(exponent) + libm::log(fraction) * (1.0 / LN_2),
    }
}

pub(super) fn log10(x: f64) -> f64 {
    log(x) * LOG10_E
}

/// The whole part of the exponent goes by repeated squaring, so small integer powers are exact.
pub(super) fn pow(x: f64, y: f64) -> f64 {
    if x == 0.0 || x == 1.0 || !x.is_finite() || y.is_nan() || y.abs() >= i64::MAX as f64 {
        return go_nan(libm::pow(x, y));
    }
    let (mut whole, mut fraction) = (y.abs() as u64, y.abs() - (y.abs() as u64) as f64);
    match y {
        _ if fraction != 0.0 && x < 0.0 => return NAN,
        0.5 => return x.sqrt(),
        -0.5 => return 1.0 / x.sqrt(),
        _ if fraction > 0.5 => (whole, fraction) = (whole + 1, fraction - 1.0),
        _ => {}
    }
    let first = if fraction == 0.0 { 1.0 } else { exp(fraction * log(x)) };
    let (product, twos) = multiply_by_power(first, x, whole);
    if y < 0.0 { ldexp(1.0 / product, -twos) } else { ldexp(product, twos) }
}

/// `factor × base^count`, as a float and a power of two, which keeps every step in range.
fn multiply_by_power(mut factor: f64, base: f64, mut count: u64) -> (f64, i64) {
    let (mut square, square_twos) = libm::frexp(base);
    let (mut square_twos, mut twos) = (i64::from(square_twos), 0);
    while count > 0 {
        if count & 1 == 1 {
            (factor, twos) = (factor * square, twos + square_twos);
        }
        (square, square_twos) = (square * square, (2 * square_twos).clamp(-1 << 20, 1 << 20));
        if square < 0.5 {
            (square, square_twos) = (2.0 * square, square_twos - 1);
        }
        count >>= 1;
    }
    (factor, twos)
}

/// The product or quotient of two correctly rounded powers, which Go's result is.
pub(super) fn pow10(n: i64) -> f64 {
    const STEPS: [f64; 10] = [1.0, 1e32, 1e64, 1e96, 1e128, 1e160, 1e192, 1e224, 1e256, 1e288];
    const INVERSE_STEPS: [f64; 11] = [1.0, 1e-32, 1e-64, 1e-96, 1e-128, 1e-160, 1e-192, 1e-224, 1e-256, 1e-288, 1e-320];
    let (step, rest) = ((n.unsigned_abs() / 32) as usize, 10u128.pow((n.unsigned_abs() % 32) as u32) as f64);
    if n < 0 {
        INVERSE_STEPS.get(step).map_or(0.0, |power| power / rest)
    } else {
        STEPS.get(step).map_or(f64::INFINITY, |power| power * rest)
    }
}

/// Kahan's method, as in Sun's fdlibm: a third of the bits, a rational step, and a step of Newton's.
pub(super) fn cbrt(x: f64) -> f64 {
    const BIAS: u64 = 715_094_163 << 32;
    const HIGH_BITS: u64 = !0 << 30;
    odd(x, |x| {
        if !x.is_normal() {
            return if x.is_subnormal() { ldexp(cbrt(ldexp(x, 54)), -18) } else { x };
        }
        let guess = f64::from_bits(x.to_bits() / 3 + BIAS);
        let ratio = 19.0 / 35.0 + guess * guess / x * guess;
        let better = guess * (5.0 / 14.0 + (45.0 / 28.0) / (ratio + 99.0 / 70.0 - (864.0 / 1225.0) / ratio));
        // Rounded up to so few bits that its square is exact.
        let root = f64::from_bits((better.to_bits() & HIGH_BITS) + (1 << 30));
        let other = x / (root * root);
        root + root * ((other - root) / (2.0 * root + other))
    })
}

pub(super) fn hypot(x: f64, y: f64) -> f64 {
    let (long, short) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    if long == 0.0 || !x.is_finite() || !y.is_finite() {
        return go_nan(libm::hypot(x, y));
    }
    let slope = short / long;
    long * (1.0 + slope * slope).sqrt()
}

/// Past this, e^-x is lost beside e^x.
const ONE_SIDED: f64 = 21.0;

/// Near zero, approximation 2029 of Hart and Cheney's "Computer Approximations".
pub(super) fn sinh(x: f64) -> f64 {
    const ABOVE: [f64; 4] = [-26.30563213397497, -2894.211355989564, -89912.72022039509, -630767.3640497717];
    const BELOW: [f64; 4] = [1.0, -173.6789535582337, 15215.17378790019, -630767.3640497717];
    odd(x, |x| match x {
        ..=0.5 => polynomial(x * x, ABOVE) * x / polynomial(x * x, BELOW),
        ..=ONE_SIDED => (exp(x) - 1.0 / exp(x)) / 2.0,
        _ => exp(x) / 2.0,
    })
}

pub(super) fn cosh(x: f64) -> f64 {
    let grown = exp(x.abs());
    if x.abs() > ONE_SIDED { grown / 2.0 } else { (grown + 1.0 / grown) / 2.0 }
}

/// Near zero, the approximation of Cephes.
pub(super) fn tanh(x: f64) -> f64 {
    const ABOVE: [f64; 3] = [-0.9643991794250523, -99.28772310019185, -1614.6876844170845];
    const BELOW: [f64; 4] = [1.0, 112.81167849163293, 2235.4883906010045, 4844.063053251255];
    odd(x, |x| match x {
        ..0.625 => x + x * (x * x) * polynomial(x * x, ABOVE) / polynomial(x * x, BELOW),
        _ => 1.0 - 2.0 / (exp(2.0 * x) + 1.0),
    })
}
