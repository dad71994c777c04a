//! Special functions: libm's values, with the special cases that Go documents.

use std::f64::consts::FRAC_2_SQRT_PI;

use super::circular::odd;
use super::{NAN, go_nan};

pub(super) fn acosh(x: f64) -> f64 {
    if x < 1.0 { NAN } else { libm::acosh(x) }
}

pub(super) fn gamma(x: f64) -> f64 {
    // Factorials are exact for as long as a float can hold them.
    if (1.0..=23.0).contains(&x) && x == libm::trunc(x) {
        return (1..x as u32).map(f64::from).product();
    }
    libm::tgamma(x)
}

pub(super) fn lgamma(x: f64) -> (f64, i32) {
    match x {
        0.0 => (f64::INFINITY, 1),
        _ if x.is_finite() => libm::lgamma_r(x),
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

pub(super) fn j1(x: f64) -> f64 {
    jn(1, x)
}

fn order(n: i64) -> i32 {
    n.clamp((-i32::MAX).into(), i32::MAX.into()) as i32
}

pub(super) fn jn(n: i64, x: f64) -> f64 {
    if x.is_infinite() || x == 0.0 && n != 0 { 0.0 } else { go_nan(libm::jn(order(n), x)) }
}

pub(super) fn yn(n: i64, x: f64) -> f64 {
    go_nan(libm::yn(order(n), x))
}
