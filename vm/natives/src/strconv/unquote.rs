//! Reading Go string and rune literals.

use super::quote::LETTER_ESCAPES;
use crate::utf8;

/// Appends the value of the literal that starts `text`, and returns the literal's length.
pub(super) fn read_literal(text: &[u8], out: &mut Vec<u8>) -> Option<usize> {
    let (&quote, body) = text.split_first()?;
    if quote == b'`' {
        let end = memchr::memchr(quote, body)?;
        out.extend(body[..end].iter().filter(|&&byte| byte != b'\r'));
        return Some(end + 2);
    }
    if quote != b'"' && quote != b'\'' {
        return None;
    }
    let mut at = 0;
    while *body.get(at)? != quote {
        if body[at] == b'\n' || quote == b'\'' && at > 0 {
            return None;
        }
        let (value, is_rune, length) = read_char(&body[at..], quote)?;
        if is_rune {
            utf8::push(out, char::from_u32(value)?);
        } else {
            out.push(value as u8);
        }
        at += length;
    }
    Some(at + 2)
}

/// The first element of a literal's body: its value, whether that is a rune to encode and not a byte, and its length.
pub(super) fn read_char(text: &[u8], quote: u8) -> Option<(u32, bool, usize)> {
    let number = |from: usize, to: usize, radix: u32| {
        text.get(from..to)?.iter().try_fold(0, |sum, &byte| Some(sum * radix + char::from(byte).to_digit(radix)?))
    };
    let rune = |length: usize| Some((char::from_u32(number(2, length, 16)?)?.into(), true, length));
    match *text {
        [] | [b'\\'] => None,
        [first @ (b'"' | b'\''), ..] if first == quote => None,
        [b'\\', b'x', ..] => Some((number(2, 4, 16)?, false, 4)),
        [b'\\', b'0'..=b'3', ..] => Some((number(1, 4, 8)?, false, 4)),
        [b'\\', b'u', ..] => rune(6),
        [b'\\', b'U', ..] => rune(10),
        [b'\\', escaped @ (b'"' | b'\''), ..] => (escaped == quote).then_some((quote.into(), false, 2)),
        [b'\\', letter, ..] => LETTER_ESCAPES.iter().find(|escape| escape.1 == letter).map(|e| (e.0.into(), false, 2)),
        _ => {
            let (c, width) = utf8::decode(text);
            Some((c.into(), !c.is_ascii(), width))
        }
    }
}
