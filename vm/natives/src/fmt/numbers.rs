//! The verbs of integers, floats and complex numbers.

use std::cmp::Ordering;

use super::directive::{Directive, insert};
use crate::strconv::{write_digits, write_float, write_quoted_rune};
use crate::{unicode, utf8};

#[derive(Clone, Copy)]
pub struct Integer {
    bits: u64,
    signed: bool,
}

impl Integer {
    pub fn signed(value: i64) -> Self {
        Integer { bits: value.cast_unsigned(), signed: true }
    }

    pub fn unsigned(value: u64) -> Self {
        Integer { bits: value, signed: false }
    }

    pub fn is_negative(self) -> bool {
        self.signed && self.bits.cast_signed() < 0
    }

    pub fn magnitude(self) -> u64 {
        if self.is_negative() { self.bits.wrapping_neg() } else { self.bits }
    }

    pub fn compare(self, other: Integer) -> Ordering {
        (!self.is_negative(), self.bits).cmp(&(!other.is_negative(), other.bits))
    }

    fn character(self) -> Option<char> {
        char::from_u32(self.bits.try_into().ok()?)
    }

    pub fn put(self, out: &mut Vec<u8>, directive: &Directive, verb: char) {
        let character = || self.character().unwrap_or(char::REPLACEMENT_CHARACTER);
        let prefix = |prefix: &'static str| if directive.sharp { prefix } else { "" };
        match verb {
            'c' => directive.field(out, |out| utf8::push(out, character())),
            'q' => directive.field(out, |out| write_quoted_rune(out, character() as i32, directive.unescaped())),
            'U' => directive.spaced_field(out, |out| self.put_code_point(out, directive)),
            'b' => self.put_number(out, directive, verb, prefix("0b")),
            'O' => self.put_number(out, directive, verb, "0o"),
            'x' => self.put_number(out, directive, verb, prefix("0x")),
            'X' => self.put_number(out, directive, verb, prefix("0X")),
            'v' if directive.with_go_syntax && !self.signed => self.put_number(out, directive, 'x', "0x"),
            _ => self.put_number(out, directive, verb, ""),
        }
    }

    fn put_number(self, out: &mut Vec<u8>, directive: &Directive, verb: char, prefix: &str) {
        let sign = if self.is_negative() { Some(b'-') } else { directive.positive_sign() };
        // Zeros count the sign toward the width, but not the prefix.
        let least = directive.precision().unwrap_or(directive.zero_width().saturating_sub(sign.iter().len()));
        directive.spaced_field(out, |out| {
            if self.bits == 0 && directive.precision() == Some(0) {
                return;
            }
            out.extend(sign);
            out.extend_from_slice(prefix.as_bytes());
            let start = out.len();
            put_digits(out, self.magnitude(), verb, least);
            if matches!(verb, 'o' | 'O') && directive.sharp && out[start] != b'0' {
                out.insert(start, b'0');
            }
        });
    }

    fn put_code_point(self, out: &mut Vec<u8>, directive: &Directive) {
        out.extend_from_slice(b"U+");
        put_digits(out, self.bits, 'X', directive.precision().unwrap_or(0).max(4));
        if let Some(character) =
            self.character().filter(|&character| directive.sharp && unicode::is_print(character as i32))
        {
            out.extend_from_slice(b" '");
            utf8::push(out, character);
            out.push(b'\'');
        }
    }
}

fn put_digits(out: &mut Vec<u8>, value: u64, verb: char, least: usize) {
    let base = match verb {
        'b' => 2,
        'o' | 'O' => 8,
        'x' | 'X' => 16,
        _ => 10,
    };
    let start = out.len();
    write_digits(out, value, base);
    if verb == 'X' {
        out[start..].make_ascii_uppercase();
    }
    insert(out, start, b'0', least.saturating_sub(out.len() - start));
}

/// The digits of `%e`, `%f` and `%#g` when no precision is given.
const DEFAULT_PRECISION: usize = 6;

#[derive(Clone, Copy)]
pub struct Float {
    value: f64,
    bits: u32,
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        Float { value, bits: 64 }
    }
}

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Float { value: value.into(), bits: 32 }
    }
}

impl Float {
    /// NaN comes first.
    pub fn compare(self, other: Float) -> Ordering {
        self.value.partial_cmp(&other.value).unwrap_or(other.value.is_nan().cmp(&self.value.is_nan()))
    }

    pub fn takes(verb: char) -> bool {
        matches!(verb, 'v' | 'b' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'x' | 'X')
    }

    pub fn put(self, out: &mut Vec<u8>, directive: &Directive, verb: char) {
        let sign = match self.value {
            value if value.is_sign_negative() && !value.is_nan() => Some(b'-'),
            f64::INFINITY => directive.positive_sign().or(Some(b'+')),
            _ => directive.positive_sign(),
        };
        directive.spaced_field(out, |out| {
            let start = out.len();
            out.extend(sign);
            if !self.value.is_finite() {
                return out.extend_from_slice(if self.value.is_nan() { b"NaN" } else { b"Inf" });
            }
            let after_sign = out.len();
            self.put_magnitude(out, directive, verb);
            insert(out, after_sign, b'0', directive.zero_width().saturating_sub(out.len() - start));
        });
    }

    fn put_magnitude(self, out: &mut Vec<u8>, directive: &Directive, verb: char) {
        let notation = match verb {
            'v' => b'g',
            'F' => b'f',
            _ => verb as u8,
        };
        let precision = directive.precision().or(matches!(notation, b'e' | b'E' | b'f').then_some(DEFAULT_PRECISION));
        let start = out.len();
        write_float(out, self.value.abs(), notation, precision, self.bits);
        if directive.sharp && notation != b'b' {
            let counts_digits = matches!(notation, b'g' | b'G' | b'x');
            keep_point(out, start, if counts_digits { precision.unwrap_or(DEFAULT_PRECISION) } else { 0 }, notation);
        }
    }
}

/// Gives the number at `start` a decimal point and at least `wanted` significant digits, as the flag `#` asks.
fn keep_point(out: &mut Vec<u8>, start: usize, wanted: usize, notation: u8) {
    let marker = if notation.eq_ignore_ascii_case(&b'x') { b'p' } else { b'e' };
    let mantissa = out[start..].split(|byte| byte.eq_ignore_ascii_case(&marker)).next().unwrap_or_default();
    // Go counts the `x` of a hexadecimal prefix as a digit, and a lone zero too.
    let digits = mantissa.iter().filter(|&&byte| byte != b'.').skip_while(|&&byte| byte == b'0').count();
    let missing = wanted.saturating_sub(digits.max(usize::from(mantissa == b"0")));
    let (end, has_point) = (start + mantissa.len(), mantissa.contains(&b'.'));
    insert(out, end, b'0', missing);
    insert(out, end, b'.', usize::from(!has_point));
}

pub fn put_complex(out: &mut Vec<u8>, directive: &Directive, verb: char, real: Float, imaginary: Float) {
    let mut signed = *directive;
    signed.plus = true;
    out.push(b'(');
    real.put(out, directive, verb);
    imaginary.put(out, &signed, verb);
    out.extend_from_slice(b"i)");
}
