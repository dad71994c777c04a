//! Integers to and from text.

use super::Status;

/// "00" to "99".
static PAIRS: [u8; 200] = {
    let mut pairs = [0; 200];
    let mut n = 0;
    while n < 100 {
        (pairs[2 * n], pairs[2 * n + 1]) = (b'0' + n as u8 / 10, b'0' + n as u8 % 10);
        n += 1;
    }
    pairs
};

/// A number below 100, whose text Go does not allocate.
pub(super) fn small(n: usize) -> &'static str {
    str::from_utf8(&PAIRS[2 * n + usize::from(n < 10)..2 * n + 2]).expect("digits are ASCII")
}

/// Appends `value` in a base from 2 to 36, with lower-case letters.
pub(crate) fn write_digits(out: &mut Vec<u8>, mut value: u64, base: u32) {
    if base == 10 {
        return out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
    }
    let start = out.len();
    while value > 0 || out.len() == start {
        out.push(b"0123456789abcdefghijklmnopqrstuvwxyz"[(value % u64::from(base)) as usize]);
        value /= u64::from(base);
    }
    out[start..].reverse();
}

/// Splits off a leading sign, and says whether it is a minus.
pub(super) fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

pub(super) fn parse_signed(text: &[u8], base: i64, bits: i64) -> (i64, Status) {
    let (negative, digits) = split_sign(text);
    let (magnitude, status) = parse_unsigned(digits, base, bits);
    if !matches!(status, Status::Parsed | Status::Range) {
        return (0, status);
    }
    let limit = (largest(bits) >> 1) + u64::from(negative);
    let value = magnitude.min(limit) as i64;
    (
        if negative { value.wrapping_neg() } else { value },
        if magnitude > limit { Status::Range } else { Status::Parsed },
    )
}

pub(super) fn parse_unsigned(text: &[u8], base: i64, bits: i64) -> (u64, Status) {
    let (radix, digits) = match base {
        _ if text.is_empty() => return (0, Status::Syntax),
        0 => split_radix(text),
        2..=36 => (base as u32, text),
        _ => return (0, Status::Base),
    };
    if !(0..=64).contains(&bits) {
        return (0, Status::BitSize);
    }
    let (limit, mut value) = (largest(bits), 0u64);
    for &byte in digits.iter().filter(|&&byte| byte != b'_' || base != 0) {
        let Some(digit) = char::from(byte).to_digit(radix) else { return (0, Status::Syntax) };
        match value.checked_mul(radix.into()).and_then(|shifted| shifted.checked_add(digit.into())) {
            Some(next) if next <= limit => value = next,
            _ => return (limit, Status::Range),
        }
    }
    if base == 0 && !underscores_separate_digits(digits, radix, digits.len() < text.len()) {
        return (0, Status::Syntax);
    }
    (value, Status::Parsed)
}

/// The largest unsigned number of that many bits; 0 means a word.
fn largest(bits: i64) -> u64 {
    u64::MAX >> ((64 - bits) % 64)
}

fn split_radix(text: &[u8]) -> (u32, &[u8]) {
    match text {
        [b'0', b'b' | b'B', _, ..] => (2, &text[2..]),
        [b'0', b'o' | b'O', _, ..] => (8, &text[2..]),
        [b'0', b'x' | b'X', _, ..] => (16, &text[2..]),
        [b'0', rest @ ..] => (8, rest),
        _ => (10, text),
    }
}

/// Go's rule for literals: an underscore stands between two digits, or between the radix prefix and a digit.
pub(super) fn underscores_separate_digits(digits: &[u8], radix: u32, after_prefix: bool) -> bool {
    let is_digit = |at: usize| digits.get(at).is_some_and(|&byte| char::from(byte).is_digit(radix));
    memchr::memchr_iter(b'_', digits).all(|at| is_digit(at + 1) && at.checked_sub(1).map_or(after_prefix, is_digit))
}
