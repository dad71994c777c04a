//! Text to floats, in the syntax of Go's literals.

use super::Status;
use super::integer::{split_sign, underscores_separate_digits};
use crate::math::NAN;

/// Reads the float that starts `text`, rounded to float32 if `single`. Also returns the number of bytes read.
pub(super) fn parse_prefix(text: &[u8], single: bool) -> (f64, usize, Status) {
    let (negative, unsigned) = split_sign(text);
    let sign_length = text.len() - unsigned.len();
    let starts_with = |word: &str| unsigned.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word.as_bytes()));
    let (magnitude, length, status) = if starts_with("inf") {
        (f64::INFINITY, if starts_with("infinity") { 8 } else { 3 }, Status::Parsed)
    } else if starts_with("nan") && sign_length == 0 {
        (if single { f64::NAN } else { NAN }, 3, Status::Parsed)
    } else if let Some((value, length)) = parse_number(unsigned, single) {
        (value, length, if value.is_finite() { Status::Parsed } else { Status::Range })
    } else {
        return (0.0, 0, Status::Syntax);
    };
    (if negative { -magnitude } else { magnitude }, sign_length + length, status)
}

fn parse_number(text: &[u8], single: bool) -> Option<(f64, usize)> {
    let hex = matches!(text, [b'0', b'x' | b'X', _, ..]);
    let (start, radix, marker) = if hex { (2, 16, b'p') } else { (0, 10, b'e') };
    let skip_digits = |from: usize, radix: u32| {
        from + text[from..].iter().take_while(|&&byte| byte == b'_' || char::from(byte).is_digit(radix)).count()
    };
    let mut end = skip_digits(start, radix);
    if text.get(end) == Some(&b'.') {
        end = skip_digits(end + 1, radix);
    }
    let mantissa = &text[start..end];
    if text.get(end).map(u8::to_ascii_lowercase) == Some(marker) {
        end = skip_digits(text.len() - split_sign(&text[end + 1..]).1.len(), 10);
    }
    if !underscores_separate_digits(&text[start..end], radix, hex) {
        return None;
    }
    let value = if hex {
        parse_hex(mantissa, text.get(start + mantissa.len() + 1..end)?, single)?
    } else {
        parse_decimal(&text[..end], single)?
    };
    Some((value, end))
}

fn parse_decimal(text: &[u8], single: bool) -> Option<f64> {
    let text = str::from_utf8(text).ok()?;
    let text = if text.contains('_') { &text.replace('_', "") } else { text };
    if single { text.parse::<f32>().ok().map(f64::from) } else { text.parse().ok() }
}

fn digits_of(text: &[u8], radix: u32) -> impl Iterator<Item = u32> {
    text.iter().filter_map(move |&byte| char::from(byte).to_digit(radix))
}

fn parse_hex(digits: &[u8], exponent: &[u8], single: bool) -> Option<f64> {
    digits_of(digits, 16).next().and(digits_of(exponent, 10).next())?;
    let written = digits_of(exponent, 10).fold(0, |sum: i64, digit| (sum * 10 + i64::from(digit)).min(1 << 50));
    let places = memchr::memchr(b'.', digits).map_or(0, |point| digits_of(&digits[point..], 16).count());
    let mut scale = if split_sign(exponent).0 { -written } else { written } - 4 * places as i64;
    let mut mantissa = 0u64;
    for digit in digits_of(digits, 16) {
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | u64::from(digit);
        } else {
            // Digits that don't fit can only break a tie.
            mantissa |= u64::from(digit != 0);
            scale += 4;
        }
    }
    let (precision, lowest) = if single { (24, -149) } else { (53, -1074) };
    let excess = (i64::from(u64::BITS - mantissa.leading_zeros()) - precision).max(lowest - scale).max(0);
    let value = libm::scalbn(shift_rounding(mantissa, excess as u64) as f64, (scale + excess).min(4096) as i32);
    Some(if single { f64::from(value as f32) } else { value })
}

/// `value / 2^shift`, rounded to the nearest integer, and to the even one on a tie.
pub(super) fn shift_rounding(value: u64, shift: u64) -> u64 {
    let scaled = (u128::from(value) << 64) >> shift.min(127);
    let (kept, dropped) = ((scaled >> 64) as u64, scaled as u64);
    kept + u64::from(shift <= 64 && (dropped > 1 << 63 || dropped == 1 << 63 && kept & 1 == 1))
}
