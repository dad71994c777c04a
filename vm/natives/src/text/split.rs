//! Cutting text into parts.

use std::ops::Range;

use goesc_runtime::{Items, OutOfMemory, Slice, Str, Text};
use smallvec::SmallVec;

use super::search;
use crate::{Env, utf8};

/// The start and end of the first run without spaces, and the end of the one space after it. Any may be the text's end.
#[inline]
pub(super) fn next_field(text: &[u8]) -> (usize, usize, usize) {
    let start = search::trim_start(text, char::is_whitespace);
    let mut end = start;
    loop {
        end += text[end..].iter().take_while(|byte| byte.is_ascii_graphic()).count();
        let (c, width) = utf8::decode(&text[end..]);
        if width == 0 || c.is_whitespace() {
            return (start, end, end + width);
        }
        end += width;
    }
}

pub(super) fn field_ranges(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, end, next) = next_field(&text[at..]);
        let field = at + start..at + end;
        at += next;
        (start < end).then_some(field)
    })
}

pub(super) fn fields(env: &mut Env, text: Text) -> Result<Slice<Str>, OutOfMemory> {
    // Most texts are lines, which one pass serves. A longer one is counted first, so as not to hold its fields twice.
    const FEW: usize = 64;
    let mut rest = field_ranges(&text).map(|field| text.substring(field).header());
    let head: SmallVec<[Str; FEW]> = rest.by_ref().take(FEW).collect();
    let count = if head.len() < FEW { head.len() } else { field_ranges(&text).count() };
    env.slice_with(count, |slots| {
        slots.iter_mut().zip(head.iter().copied().chain(rest)).for_each(|(slot, field)| *slot = field)
    })
}

/// Where the first part ends, which is after one character if the separator is empty.
fn part_end(text: &[u8], separator: &[u8]) -> usize {
    if separator.is_empty() {
        return utf8::decode(text).1;
    }
    search::first(text, separator).expect("the caller counted the separators")
}

/// Spreads `parts[0]` over all of `parts`. Each but the last keeps `kept` bytes of the separator that ends it.
pub(super) fn split_first(mut parts: Items<Text>, separator: Text, kept: usize) {
    let mut rest = parts[0];
    // SAFETY: strings can't overlap a slice of strings.
    let (last, others) = unsafe { parts.as_mut_slice() }.split_last_mut().expect("there is a first part");
    for part in others {
        let end = part_end(&rest, &separator);
        *part = rest.substring(0..end + kept);
        rest = rest.substring(end + separator.len()..rest.len());
    }
    *last = rest;
}
