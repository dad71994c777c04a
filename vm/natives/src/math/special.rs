//! Special functions: libm's values, with the special cases that Go documents.

use std::f64::consts::FRAC_2_SQRT_PI;

use super::circular::odd;
use super::powers::with_hidden_bit;
use super::{NAN, go_nan, polynomial};

pub(super) fn acosh(x: f64) -> f64 {
    if x < 1.0 { NAN } else { libm::acosh(x) }
}

pub(super) fn asinh(x: f64) -> f64 {
    // Go goes on using the logarithm for smaller arguments than libm does.
    odd(x, |x| {
        if (1.0 / (1 << 28) as f64..1e-7).contains(&x) {
            libm::log1p(x + x * x / (1.0 + (1.0 + x * x).sqrt()))
        } else {
            libm::asinh(x)
        }
    })
}

/// For moderate arguments, the recurrence leads to the range from 2 to 3, which has the approximation of Cephes.
pub(super) fn gamma(mut x: f64) -> f64 {
    const ABOVE: [f64; 7] = [
        1.6011952247675185e-4,
        1.1913514700658638e-3,
        1.0421379756176158e-2,
        4.763678004571372e-2,
        0.20744822764843598,
        0.4942148268014971,
        1.0,
    ];
    const BELOW: [f64; 8] = [
        -2.3158187332412014e-5,
        5.396055804933034e-4,
        -4.456419138517973e-3,
        1.1813978522206043e-2,
        3.582363986054987e-2,
        -0.23459179571824335,
        7.14304917030273e-2,
        1.0,
    ];
    const EULER: f64 = 0.5772156649015329;
    if !(-33.0..=33.0).contains(&x) || x <= 0.0 && x == libm::trunc(x) {
        return libm::tgamma(x);
    }
    let mut factor = 1.0;
    while !(2.0..3.0).contains(&x) {
        // Beside the pole at zero, 1/Γ(x) is x + γx² to the last bit.
        if x.abs() < 1e-9 {
            return factor / (x * (1.0 + EULER * x));
        }
        (factor, x) = if x < 2.0 { (factor / x, x + 1.0) } else { (factor * (x - 1.0), x - 1.0) };
    }
    factor * polynomial(x - 2.0, ABOVE) / polynomial(x - 2.0, BELOW)
}

pub(super) fn lgamma(x: f64) -> (f64, i32) {
    match x {
        0.0 => (f64::INFINITY, 1),
        _ if x.is_finite() => libm::lgamma_r(with_hidden_bit(x)),
        _ => (x, 1),
    }
}

/// Halley's iteration from Winitzki's estimate. Near 1 it solves for erfc, which keeps its precision there.
pub(super) fn erfinv(x: f64) -> f64 {
    odd(x, |x| {
        if x >= 1.0 {
            return if x == 1.0 { f64::INFINITY } else { NAN };
        }
        let log = libm::log((1.0 - x) * (1.0 + x));
        let shift = 4.33 + log / 2.0;
        let estimate = if x < 0.5 { x / FRAC_2_SQRT_PI } else { ((shift * shift - log / 0.147).sqrt() - shift).sqrt() };
        (0..4).fold(estimate, |root, _| {
            let error = if x < 0.5 { libm::erf(root) - x } else { (1.0 - x) - libm::erfc(root) };
            root - error / (FRAC_2_SQRT_PI * libm::exp(-root * root) + root * error)
        })
    })
}

/// The function is odd, but Go drops the sign of a tiny argument.
pub(super) fn j1(x: f64) -> f64 {
    const TINY: f64 = 1.0 / (1 << 27) as f64;
    match x.abs() {
        ..TINY => x.abs() / 2.0,
        f64::INFINITY => 0.0,
        _ => libm::j1(x),
    }
}

pub(super) fn y0(x: f64) -> f64 {
    libm::y0(with_hidden_bit(x))
}

fn order(n: i64) -> i32 {
    n.clamp((-i32::MAX).into(), i32::MAX.into()) as i32
}

pub(super) fn jn(n: i64, x: f64) -> f64 {
    go_nan(match n {
        1 | -1 => j1(n as f64 * x),
        _ if x.is_infinite() || x == 0.0 && n != 0 => 0.0,
        _ => libm::jn(order(n), x),
    })
}

pub(super) fn yn(n: i64, x: f64) -> f64 {
    go_nan(if n == 0 { y0(x) } else { libm::yn(order(n), x) })
}
