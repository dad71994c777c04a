//! The values of literals. Decoding takes text that the lexer has accepted.

use std::borrow::Cow;

use crate::lexer;

/// A numeric literal, worth `digits` (in `radix`) × 2^`exponent` if the radix is 16, and × 10^`exponent` otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number {
    pub radix: u32,
    /// Never empty; without prefix, point or underscores.
    pub digits: String,
    /// Allows for the digits after the point. Saturates.
    pub exponent: i64,
}

/// Takes apart an integer, floating-point or imaginary literal. The `i` is ignored.
pub fn number(text: &str) -> Number {
    let plain = text.trim_end_matches('i').replace('_', "").to_ascii_lowercase();
    let (radix, rest) = match plain.as_bytes() {
        [b'0', b'x', ..] => (16, &plain[2..]),
        [b'0', b'o', ..] => (8, &plain[2..]),
        [b'0', b'b', ..] => (2, &plain[2..]),
        [b'0', ..] if !text.contains(['.', 'e', 'E', 'i']) => (8, &plain[..]),
        _ => (10, &plain[..]),
    };
    let (mantissa, exponent) = rest.split_once(if radix == 16 { 'p' } else { 'e' }).unwrap_or((rest, "0"));
    let exponent = exponent.parse().unwrap_or(if exponent.starts_with('-') { i64::MIN } else { i64::MAX });
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let shift = fraction.len() as i64 * if radix == 16 { 4 } else { 1 };
    Number { radix, digits: [whole, fraction].concat(), exponent: exponent.saturating_sub(shift) }
}

/// The code point of a rune literal.
pub fn rune(text: &str) -> u32 {
    match unit(&text[1..], '\'').expect("the lexer checks rune literals").0 {
        Unit::Byte(byte) => byte.into(),
        Unit::Char(c) => c.into(),
    }
}

/// The bytes of a string literal, raw or interpreted.
pub fn string(text: &str) -> Cow<'_, [u8]> {
    let mut rest = &text[1..text.len() - 1];
    let raw = text.starts_with('`');
    if !rest.contains(if raw { '\r' } else { '\\' }) {
        return rest.as_bytes().into();
    }
    if raw {
        return rest.replace('\r', "").into_bytes().into();
    }
    let mut bytes = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let (unit, length) = unit(rest, '"').expect("the lexer checks string literals");
        match unit {
            Unit::Byte(byte) => bytes.push(byte),
            Unit::Char(c) => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        rest = &rest[length..];
    }
    bytes.into()
}

/// One character or escape sequence.
pub(crate) enum Unit {
    Byte(u8),
    Char(char),
}

/// A fault in a literal: its offset, and what to say.
pub(crate) type Flaw = (usize, String);

/// Decodes the start of `text`, which isn't empty, and says how many bytes that took.
pub(crate) fn unit(text: &str, quote: char) -> Result<(Unit, usize), Flaw> {
    let mut chars = text.chars();
    let first = chars.next().expect("the caller has text left");
    if first != '\\' {
        return Ok((Unit::Char(first), first.len_utf8()));
    }
    let simple = |c| Ok((Unit::Char(c), 2));
    let (start, count, radix) = match chars.next() {
        Some('a') => return simple('\x07'),
        Some('b') => return simple('\x08'),
        Some('f') => return simple('\x0c'),
        Some('n') => return simple('\n'),
        Some('r') => return simple('\r'),
        Some('t') => return simple('\t'),
        Some('v') => return simple('\x0b'),
        Some(c) if c == '\\' || c == quote => return simple(c),
        Some('0'..='7') => (1, 3, 8),
        Some('x') => (2, 2, 16),
        Some('u') => (2, 4, 16),
        Some('U') => (2, 8, 16),
        _ => return Err((1, "unknown escape".to_owned())),
    };
    let end = start + count;
    let mut value = 0;
    for at in start..end {
        let c = text[at..].chars().next().unwrap_or(quote);
        let base = if radix == 8 { "octal" } else { "hexadecimal" };
        value = value * radix
            + c.to_digit(radix).ok_or_else(|| (at, format!("invalid character {c:?} in {base} escape")))?;
    }
    let unit = match count {
        2 | 3 => Unit::Byte(value.try_into().map_err(|_| (end, format!("octal escape value {value} > 255")))?),
        _ => Unit::Char(
            char::from_u32(value)
                .ok_or_else(|| (end, format!("escape is invalid Unicode code point U+{value:04X}")))?,
        ),
    };
    Ok((unit, end))
}

/// The length of the string literal that `text` starts with, if it starts with a well-formed one.
pub fn string_length(text: &str) -> Option<usize> {
    let length = text.starts_with(['"', '`']).then(|| lexer::enclosed(text.as_bytes()).0)?;
    lexer::flaws::quoted(&text[..length], true).ok().map(|()| length)
}
