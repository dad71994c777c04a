//! Floats to text, in the formats of strconv.FormatFloat.

use std::fmt::{self, Write as _};
use std::io::Write as _;
use std::iter::repeat_n;

use smallvec::SmallVec;

use super::write_digits;

/// No float64 has a nonzero digit past this many, significant or after the point.
const EXACT_DIGITS: usize = 1100;

/// Appends `value`, taken as a float of `bits` bits (32 or 64). No precision means the fewest digits that identify it.
pub fn write_float(out: &mut Vec<u8>, value: f64, format: u8, precision: Option<usize>, bits: u32) {
    let value = if bits == 32 { f64::from(value as f32) } else { value };
    if !value.is_finite() {
        return out.extend_from_slice(match value {
            f64::INFINITY => b"+Inf",
            f64::NEG_INFINITY => b"-Inf",
            _ => b"NaN",
        });
    }
    if !b"beEfgGxX".contains(&format) {
        return out.extend([b'%', format]);
    }
    if value.is_sign_negative() {
        out.push(b'-');
    }
    let value = value.abs();
    let cased = |letter: u8| if format.is_ascii_uppercase() { letter.to_ascii_uppercase() } else { letter };
    match (format.to_ascii_lowercase(), precision) {
        (b'b', _) => write_binary(out, value, bits),
        (b'x', _) => {
            let start = out.len();
            write_hex(out, value, precision);
            out[start..].iter_mut().for_each(|byte| *byte = cased(*byte));
        }
        (b'f', Some(places)) => {
            write!(out, "{value:.*}", places.min(EXACT_DIGITS)).expect("a vector takes every write");
            out.extend(repeat_n(b'0', places.saturating_sub(EXACT_DIGITS)));
        }
        (b'f', None) => Decimal::shortest(value, bits).write_plain(out),
        (b'e', Some(places)) => Decimal::rounded(value, places + 1).write_scientific(out, places, format),
        (b'e', None) => Decimal::shortest(value, bits).write_scientific(out, 0, format),
        (_, Some(count)) => Decimal::rounded(value, count.max(1)).write_general(out, count.max(1), cased(b'e')),
        (_, None) => Decimal::shortest(value, bits).write_general(out, 6, cased(b'e')),
    }
}

/// The number `digits[0].digits[1..] × 10^exponent`. There are no trailing zeros, so zero has no digits.
struct Decimal {
    digits: SmallVec<[u8; 32]>,
    exponent: i32,
}

/// Collects what Rust's formatter prints.
struct Printed(SmallVec<[u8; 32]>);

impl fmt::Write for Printed {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

impl Decimal {
    fn shortest(value: f64, bits: u32) -> Decimal {
        // This power of two lies halfway between two shortest forms. Go takes the upper there, and else the even one.
        if bits == 32 && value == 1.0 / 4096.0 {
            return Decimal::rounded(value.next_up(), 8);
        }
        let mut buffer = zmij::Buffer::new();
        let text = if bits == 32 { buffer.format_finite(value as f32) } else { buffer.format_finite(value) };
        Decimal::read(text.as_bytes())
    }

    fn rounded(value: f64, count: usize) -> Decimal {
        let mut text = Printed(SmallVec::new());
        write!(text, "{value:.*e}", count.min(EXACT_DIGITS) - 1).expect("a vector takes every write");
        Decimal::read(&text.0)
    }

    /// Reads an unsigned number, with or without a point and an exponent.
    fn read(text: &[u8]) -> Decimal {
        let (number, scale) = text.split_at(text.iter().position(|&byte| byte == b'e').unwrap_or(text.len()));
        let scale = scale.get(1..).map_or(0, |scale| super::integer::parse_signed(scale, 10, 32).0 as i32);
        let whole = number.iter().position(|&byte| byte == b'.').unwrap_or(number.len());
        let all = number.iter().copied().filter(|&byte| byte != b'.');
        let zeros = all.clone().take_while(|&digit| digit == b'0').count();
        let mut digits: SmallVec<_> = all.skip(zeros).collect();
        while digits.last() == Some(&b'0') {
            digits.pop();
        }
        let exponent = if digits.is_empty() { 0 } else { scale + whole as i32 - zeros as i32 - 1 };
        Decimal { digits, exponent }
    }

    fn write_general(&self, out: &mut Vec<u8>, widest: usize, marker: u8) {
        if (-4..widest as i64).contains(&self.exponent.into()) {
            self.write_plain(out);
        } else {
            self.write_scientific(out, 0, marker);
        }
    }

    fn write_scientific(&self, out: &mut Vec<u8>, least_places: usize, marker: u8) {
        let (&first, rest) = self.digits.split_first().unwrap_or((&b'0', &[]));
        out.push(first);
        write_fraction(out, rest, least_places);
        write_exponent(out, marker, self.exponent, 2);
    }

    fn write_plain(&self, out: &mut Vec<u8>) {
        if let Ok(exponent) = usize::try_from(self.exponent) {
            let (whole, fraction) = self.digits.split_at(self.digits.len().min(exponent + 1));
            out.extend_from_slice(whole);
            out.extend(repeat_n(b'0', exponent + 1 - whole.len()));
            write_fraction(out, fraction, 0);
        } else {
            out.extend_from_slice(b"0.");
            out.extend(repeat_n(b'0', (-self.exponent - 1) as usize));
            out.extend_from_slice(&self.digits);
        }
    }
}

fn write_fraction(out: &mut Vec<u8>, digits: &[u8], least_places: usize) {
    if digits.len().max(least_places) > 0 {
        out.push(b'.');
        out.extend_from_slice(digits);
        out.extend(repeat_n(b'0', least_places.saturating_sub(digits.len())));
    }
}

fn write_exponent(out: &mut Vec<u8>, marker: u8, exponent: i32, least_digits: usize) {
    out.extend([marker, if exponent < 0 { b'-' } else { b'+' }]);
    if least_digits > 1 && exponent.abs() < 10 {
        out.push(b'0');
    }
    write_digits(out, exponent.unsigned_abs().into(), 10);
}

/// The integer and the power of two that a float's fields stand for.
fn decompose(value: f64, bits: u32) -> (u64, i32) {
    let (raw, width, lowest) =
        if bits == 32 { ((value as f32).to_bits().into(), 23, -149) } else { (value.to_bits(), 52, -1074) };
    let steps = (raw >> width).saturating_sub(1);
    (raw - (steps << width), lowest + steps as i32)
}

fn write_binary(out: &mut Vec<u8>, value: f64, bits: u32) {
    let (mantissa, exponent) = decompose(value, bits);
    write_digits(out, mantissa, 10);
    write_exponent(out, b'p', exponent, 1);
}

fn write_hex(out: &mut Vec<u8>, value: f64, places: Option<usize>) {
    let (mut mantissa, mut exponent) = decompose(value, 64);
    if let Some(places @ ..13) = places {
        let excess = (u64::BITS - mantissa.leading_zeros()).saturating_sub(1 + 4 * places as u32);
        mantissa = super::float_parse::shift_rounding(mantissa, excess.into());
        exponent += excess as i32;
    }
    // The leading one goes before the point, and the rest fills a word from the top.
    let (fraction, exponent) =
        mantissa.checked_ilog2().map_or((0, 0), |top| (mantissa << (63 - top) << 1, exponent + top as i32));
    let digits = format!("{fraction:016x}");
    out.extend_from_slice(if mantissa == 0 { b"0x0" } else { b"0x1" });
    write_fraction(out, digits.trim_end_matches('0').as_bytes(), places.unwrap_or(0));
    write_exponent(out, b'p', exponent, 2);
}
