//! Circular functions and their inverses, by the approximations of Stephen Moshier's Cephes library.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::{go_nan, polynomial};

/// From here up, three floats hold too little of π.
const HUGE_ANGLE: f64 = (1 << 29) as f64;

/// π/4 as a sum whose first two terms multiply exactly.
const QUARTER_PI: [f64; 3] = [0.7853981256484985, 3.774894707930798e-8, 2.6951514290790595e-15];

const SINE: [f64; 6] = [
    1.5896230157654656e-10,
    -2.5050747762857807e-8,
    2.7557313621385722e-6,
    -1.984126982958954e-4,
    8.333333333322118e-3,
    -1.666666666666663e-1,
];
const COSINE: [f64; 6] = [
    -1.1358536521387682e-11,
    2.087570084197473e-9,
    -2.755731417929674e-7,
    2.4801587288851704e-5,
    -1.3888888888873056e-3,
    4.1666666666666595e-2,
];
const TANGENT_ABOVE: [f64; 3] = [-1.3093693918138379e4, 1.1535166483858742e6, -1.7956525197648488e7];
const TANGENT_BELOW: [f64; 5] =
    [1.0, 1.3681296347069296e4, -1.3208923444021097e6, 2.500838018233579e7, -5.3869575592945464e7];
const ARC_ABOVE: [f64; 5] =
    [-0.8750608600031904, -16.157537187333652, -75.00855792314705, -122.88666844901361, -64.85021904942025];
const ARC_BELOW: [f64; 6] =
    [1.0, 24.858464901423062, 165.02700983169885, 432.88106049129027, 485.3903996359137, 194.5506571482614];

/// Splits a positive angle into right angles and a rest of at most π/4 either way.
fn reduce(angle: f64) -> (u64, f64) {
    let quadrants = ((angle * (4.0 / PI)) as u64).div_ceil(2);
    let eighths = (2 * quadrants) as f64;
    (quadrants, QUARTER_PI.iter().fold(angle, |rest, part| rest - eighths * part))
}

/// The sine of that many right angles and a small rest.
fn sine_after(quadrants: u64, rest: f64) -> f64 {
    let square = rest * rest;
    let value = if quadrants & 1 == 0 {
        rest + rest * square * polynomial(square, SINE)
    } else {
        1.0 - 0.5 * square + square * square * polynomial(square, COSINE)
    };
    if quadrants & 2 == 0 { value } else { -value }
}

/// Extends a function of positive numbers so that f(-x) = -f(x).
pub(super) fn odd(x: f64, function: impl FnOnce(f64) -> f64) -> f64 {
    let value = function(x.abs());
    if x.is_sign_negative() { -value } else { value }
}

pub(super) fn sin(x: f64) -> f64 {
    if x.abs() >= HUGE_ANGLE {
        return libm::sin(x);
    }
    odd(x, |angle| {
        let (quadrants, rest) = reduce(angle);
        sine_after(quadrants, rest)
    })
}

pub(super) fn cos(x: f64) -> f64 {
    if x.abs() >= HUGE_ANGLE {
        return libm::cos(x);
    }
    let (quadrants, rest) = reduce(x.abs());
    sine_after(quadrants + 1, rest)
}

pub(super) fn tan(x: f64) -> f64 {
    if x.abs() >= HUGE_ANGLE {
        return libm::tan(x);
    }
    odd(x, |angle| {
        let (quadrants, rest) = reduce(angle);
        let square = rest * rest;
        let excess = square * polynomial(square, TANGENT_ABOVE) / polynomial(square, TANGENT_BELOW);
        let value = if square > 1e-14 { rest + rest * excess } else { rest };
        if quadrants & 1 == 0 { value } else { -1.0 / value }
    })
}

pub(super) fn atan(x: f64) -> f64 {
    /// What `FRAC_PI_2` lacks of π/2.
    const HALF_PI_TAIL: f64 = 6.123233995736766e-17;
    const TAN_THREE_EIGHTHS_PI: f64 = 2.414213562373095;
    let near_zero = |x: f64| {
        let square = x * x;
        x * (square * polynomial(square, ARC_ABOVE) / polynomial(square, ARC_BELOW)) + x
    };
    odd(x, |x| match x {
        ..=0.66 => near_zero(x),
        ..=TAN_THREE_EIGHTHS_PI => FRAC_PI_4 + near_zero((x - 1.0) / (x + 1.0)) + 0.5 * HALF_PI_TAIL,
        _ => FRAC_PI_2 - near_zero(1.0 / x) + HALF_PI_TAIL,
    })
}

pub(super) fn asin(x: f64) -> f64 {
    odd(x, |sine| {
        let cosine = (1.0 - sine * sine).sqrt();
        if sine > 0.7 { FRAC_PI_2 - atan(cosine / sine) } else { atan(sine / cosine) }
    })
}

pub(super) fn acos(x: f64) -> f64 {
    FRAC_PI_2 - asin(x)
}

pub(super) fn atan2(y: f64, x: f64) -> f64 {
    if [x, y].iter().any(|side| *side == 0.0 || !side.is_finite()) {
        return go_nan(libm::atan2(y, x));
    }
    let angle = atan(y / x);
    match angle {
        _ if x > 0.0 => angle,
        ..=0.0 => angle + PI,
        _ => angle - PI,
    }
}
