//! Package unicode/utf8, and Go's way of reading text: each byte that starts no valid sequence is one U+FFFD.

pub(crate) use goesc_runtime::strings::decode_rune as decode;
use goesc_runtime::{Items, Text};

use crate::{Env, Metered, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "decodeBytes" => |text: Items| as_rune(decode(&text)),
        "decodeString" => |text: Text| as_rune(decode(&text)),
        "DecodeLastRune" => |text: Items| as_rune(decode_last(&text)),
        "DecodeLastRuneInString" => |text: Text| as_rune(decode_last(&text)),
        "FullRune" => |text: Items| Metered { value: starts_with_full_rune(&text), bytes: 0 },
        "FullRuneInString" => |text: Text| Metered { value: starts_with_full_rune(&text), bytes: 0 },
        "RuneCount" => |text: Items| count(&text),
        "RuneCountInString" => |text: Text| count(&text),
        "Valid" => |text: Items| str::from_utf8(&text).is_ok(),
        "ValidString" => |text: Text| str::from_utf8(&text).is_ok(),
    )
}

fn as_rune((c, width): (char, usize)) -> Metered<(i32, usize)> {
    Metered { value: (c as i32, width), bytes: width }
}

/// The last character and its width, which is 0 if there is no text.
#[inline]
pub(crate) fn decode_last(text: &[u8]) -> (char, usize) {
    let is_continuation = |byte: &&u8| byte.leading_ones() == 1;
    let length = text.len().min(1 + text.iter().rev().take(3).take_while(is_continuation).count());
    match decode(&text[text.len() - length..]) {
        (c, width) if width == length => (c, width),
        _ => (char::REPLACEMENT_CHARACTER, 1),
    }
}

/// Each character with its offset and width.
pub(crate) fn chars(text: &[u8]) -> impl Iterator<Item = (usize, char, usize)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (at, (c, width)) = (next, decode(&text[next..]));
        next += width;
        (width > 0).then_some((at, c, width))
    })
}

/// Whether a decoded character stands for a byte that is not UTF-8.
pub(crate) fn is_stray_byte(c: char, width: usize) -> bool {
    c == char::REPLACEMENT_CHARACTER && width == 1
}

pub(crate) fn count(text: &[u8]) -> usize {
    text.utf8_chunks().map(|chunk| chunk.valid().chars().count() + chunk.invalid().len()).sum()
}

/// The character of a Go rune, if it has one.
#[inline]
pub(crate) fn char_of(rune: i32) -> Option<char> {
    char::from_u32(rune as u32)
}

#[inline]
pub(crate) fn push(out: &mut Vec<u8>, c: char) {
    if c.is_ascii() { out.push(c as u8) } else { out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()) }
}

fn starts_with_full_rune(text: &[u8]) -> bool {
    match str::from_utf8(&text[..text.len().min(4)]) {
        Ok(head) => !head.is_empty(),
        Err(error) => error.valid_up_to() > 0 || error.error_len().is_some(),
    }
}
