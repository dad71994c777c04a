//! Struct tags: `key:"value"` pairs with spaces between them.

use std::ops::Range;

use goesc_runtime::Text;

pub fn find_tag(tag: Text, key: Text) -> (usize, usize) {
    let Range { start, end } = quoted_value(&tag, &key).unwrap_or_default();
    (start, end)
}

/// Where the value of `key` is, with its quotes. The search ends at the first pair that is malformed.
fn quoted_value(tag: &[u8], key: &[u8]) -> Option<Range<usize>> {
    let in_name = |byte: &u8| byte > &b' ' && !b":\"\x7f".contains(byte);
    let mut end = 0;
    loop {
        let name = end + tag[end..].iter().position(|&byte| byte != b' ')?;
        let colon = name + tag[name..].iter().position(|byte| !in_name(byte))?;
        if colon == name || !tag[colon..].starts_with(b":\"") {
            return None;
        }
        end = colon + 2;
        while *tag.get(end)? != b'"' {
            end += if tag[end] == b'\\' { 2 } else { 1 };
        }
        end += 1;
        if tag[name..colon] == *key {
            return Some(colon + 1..end);
        }
    }
}
