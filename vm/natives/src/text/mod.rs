//! Packages strings and internal/text, which bytes and bufio stand on too.
//!
//! A native that picks out part of its argument returns offsets, and Go does the slicing, so that it is `//go:noescape`.

mod rewrite;
mod search;
mod split;

use goesc_runtime::{Slice, Str};

use crate::{Env, Native, natives};

pub(crate) fn find_strings(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "Compare" => compare,
        "EqualFold" => |a: Str, b: Str| search::equal_fold(&a, &b),
        "Count" => |text: Str, part: Str| search::count(&text, &part),
        "Index" => index,
        "IndexByte" => |text: Str, byte: u8| offset(memchr::memchr(byte, &text)),
        "IndexRune" => |text: Str, rune: i32| offset(search::first_rune(&text, rune)),
        "IndexAny" => |text: Str, set: Str| offset(search::first_where(&text, search::member_of(&set))),
        "LastIndex" => |text: Str, part: Str| offset(memchr::memmem::rfind(&text, &part)),
        "LastIndexByte" => |text: Str, byte: u8| offset(memchr::memrchr(byte, &text)),
        "LastIndexAny" => |text: Str, set: Str| offset(search::last_where(&text, search::member_of(&set)).map(|c| c.start)),
        "Fields" => split::fields,
        "splitFirst" => split::split_first,
        "indexPairs" => rewrite::index_pairs,
        "replacePairs" => rewrite::replace_pairs,
    )
}

fn compare(a: Str, b: Str) -> i64 {
    (*a).cmp(&b) as i64
}

pub(crate) fn find_shared(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "IndexByte" => |text: Slice, byte: u8| offset(memchr::memchr(byte, &text)),
        "Compare" => compare,
        "index" => index,
        "NextField" => |text: Str| split::next_field(&text),
        "NextWord" => |text: Slice| split::next_field(&text),
        "CountFields" => |text: Str| split::field_ranges(&text).count(),
        "TrimSpace" => |text: Str| search::trim(&text, char::is_whitespace),
        "Trim" => |text: Str, set: Str| search::trim(&text, search::member_of(&set)),
        "TrimLeft" => |text: Str, set: Str| search::trim_start(&text, search::member_of(&set)),
        "TrimRight" => |text: Str, set: Str| search::trim_end(&text, search::member_of(&set)),
        "ToCase" => rewrite::to_case,
        "ToValidUTF8" => rewrite::to_valid_utf8,
        "fillReplaced" => rewrite::fill_replaced,
    )
}

fn index(text: Str, part: Str) -> i64 {
    offset(search::first(&text, &part))
}

fn offset(found: Option<usize>) -> i64 {
    found.map_or(-1, |at| at as i64)
}
