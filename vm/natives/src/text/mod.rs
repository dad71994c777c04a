//! Packages strings and internal/text, which bytes and bufio stand on too.
//!
//! A native that picks out part of its argument returns offsets, and Go does the slicing, so that it is `//go:noescape`.

mod rewrite;
mod search;
mod split;

use goesc_runtime::{Items, Text};

use crate::{Env, Metered, Native, natives};

pub fn find_strings(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "Compare" => compare,
        "EqualFold" => |a: Text, b: Text| search::equal_fold(&a, &b),
        "Count" => |text: Text, part: Text| search::count(&text, &part),
        "Index" => index,
        "IndexByte" => |text: Text, byte: u8| from_start(&text, memchr::memchr(byte, &text)),
        "IndexRune" => |text: Text, rune: i32| from_start(&text, search::first_rune(&text, rune)),
        "IndexAny" => |text: Text, set: Text| from_start(&text, search::first_where(&text, search::member_of(&set))),
        "LastIndex" => |text: Text, part: Text| from_end(&text, memchr::memmem::rfind(&text, &part)),
        "LastIndexByte" => |text: Text, byte: u8| from_end(&text, memchr::memrchr(byte, &text)),
        "LastIndexAny" => |text: Text, set: Text| from_end(&text, search::last_where(&text, search::member_of(&set)).map(|c| c.start)),
        "Fields" => split::fields,
        "splitFirst" => split::split_first,
        "indexPairs" => rewrite::index_pairs,
        "replacePairs" => rewrite::replace_pairs,
    )
}

fn compare(a: Text, b: Text) -> i64 {
    (*a).cmp(&b) as i64
}

pub fn find_shared(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "IndexByte" => |text: Items, byte: u8| from_start(&text, memchr::memchr(byte, &text)),
        "Compare" => compare,
        "index" => index,
        "NextField" => |text: Text| next_field(&text),
        "NextWord" => |text: Items| next_field(&text),
        "CountFields" => |text: Text| split::field_ranges(&text).count(),
        "TrimSpace" => |text: Text| trim(&text, char::is_whitespace),
        "Trim" => |text: Text, set: Text| trim(&text, search::member_of(&set)),
        "TrimLeft" => |text: Text, set: Text| {
            let start = search::trim_start(&text, search::member_of(&set));
            Metered { value: start, bytes: start }
        },
        "TrimRight" => |text: Text, set: Text| {
            let end = search::trim_end(&text, search::member_of(&set));
            Metered { value: end, bytes: text.len() - end }
        },
        "ToCase" => rewrite::to_case,
        "ToValidUTF8" => rewrite::to_valid_utf8,
        // SAFETY: Go has just made `out`.
        "fillReplaced" => |out: Items, text: Text, old: Text, new: Text, count| unsafe {
            rewrite::fill_replaced(out, text, old, new, count)
        },
    )
}

/// What Go's `internal/bytealg` has in assembly.
pub fn find_bytealg(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "Compare" => |a: Items, b: Items| (*a).cmp(&b) as i64,
        "abigen_runtime_cmpstring" => compare,
        "Count" => |text: Items, byte: u8| memchr::memchr_iter(byte, &text).count(),
        "CountString" => |text: Text, byte: u8| memchr::memchr_iter(byte, &text).count(),
        "Index" => |text: Items, part: Items| from_start(&text, search::first(&text, &part)),
        "IndexString" => index,
        "IndexByte" => |text: Items, byte: u8| from_start(&text, memchr::memchr(byte, &text)),
        "IndexByteString" => |text: Text, byte: u8| from_start(&text, memchr::memchr(byte, &text)),
    )
}

fn index(text: Text, part: Text) -> Metered<i64> {
    from_start(&text, search::first(&text, &part))
}

/// The result of a search that reads `text` only as far as what it finds.
fn from_start(text: &[u8], found: Option<usize>) -> Metered<i64> {
    Metered { value: found.map_or(-1, |at| at as i64), bytes: found.unwrap_or(text.len()) }
}

fn from_end(text: &[u8], found: Option<usize>) -> Metered<i64> {
    Metered { bytes: text.len() - found.unwrap_or(0), ..from_start(text, found) }
}

fn next_field(text: &[u8]) -> Metered<(usize, usize, usize)> {
    let (start, end, next) = split::next_field(text);
    Metered { value: (start, end, next), bytes: next }
}

fn trim(text: &[u8], drop: impl Fn(char) -> bool + Copy) -> Metered<(usize, usize)> {
    let (start, end) = search::trim(text, drop);
    Metered { value: (start, end), bytes: text.len() - (end - start) }
}
