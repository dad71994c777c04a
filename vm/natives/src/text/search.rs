//! Finding, counting and comparing.

use std::ops::Range;

use memchr::memmem;

use crate::{unicode, utf8};

#[inline]
pub(super) fn first(text: &[u8], part: &[u8]) -> Option<usize> {
    match part {
        [byte] => memchr::memchr(*byte, text),
        _ => memmem::find(text, part),
    }
}

pub(super) fn count(text: &[u8], part: &[u8]) -> usize {
    match part {
        [] => utf8::count(text) + 1,
        [byte] => memchr::memchr_iter(*byte, text).count(),
        _ => memmem::find_iter(text, part).count(),
    }
}

pub(super) fn first_rune(text: &[u8], rune: i32) -> Option<usize> {
    match utf8::char_of(rune)? {
        char::REPLACEMENT_CHARACTER => first_where(text, |c| c == char::REPLACEMENT_CHARACTER),
        c => first(text, c.encode_utf8(&mut [0; 4]).as_bytes()),
    }
}

/// The test for being one of the characters of `set`.
pub(super) fn member_of(set: &[u8]) -> impl Fn(char) -> bool + Copy {
    let ascii = set.iter().filter(|byte| byte.is_ascii()).fold(0u128, |bits, &byte| bits | 1 << byte);
    move |c| if c.is_ascii() { ascii >> c as u32 & 1 == 1 } else { first_rune(set, c as i32).is_some() }
}

#[inline]
pub(super) fn first_where(text: &[u8], test: impl Fn(char) -> bool) -> Option<usize> {
    utf8::chars(text).find(|&(_, c, _)| test(c)).map(|(at, ..)| at)
}

#[inline]
pub(super) fn last_where(text: &[u8], test: impl Fn(char) -> bool) -> Option<Range<usize>> {
    let mut end = text.len();
    while end > 0 {
        let (c, width) = utf8::decode_last(&text[..end]);
        if test(c) {
            return Some(end - width..end);
        }
        end -= width;
    }
    None
}

#[inline]
pub(super) fn trim_start(text: &[u8], drop: impl Fn(char) -> bool) -> usize {
    first_where(text, |c| !drop(c)).unwrap_or(text.len())
}

pub(super) fn trim_end(text: &[u8], drop: impl Fn(char) -> bool) -> usize {
    last_where(text, |c| !drop(c)).map_or(0, |kept| kept.end)
}

pub(super) fn trim(text: &[u8], drop: impl Fn(char) -> bool + Copy) -> (usize, usize) {
    let end = trim_end(text, drop);
    (trim_start(&text[..end], drop), end)
}

pub(super) fn equal_fold(a: &[u8], b: &[u8]) -> bool {
    let folded = |text| utf8::chars(text).map(|(_, c, _)| unicode::fold(c));
    folded(a).eq(folded(b))
}
