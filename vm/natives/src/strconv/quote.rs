//! Writing Go string and rune literals.

use std::io::Write;

use crate::{unicode, utf8};

/// The escapes that have a letter: the character, then the letter.
pub(super) const LETTER_ESCAPES: [(u8, u8); 8] =
    [(7, b'a'), (8, b'b'), (12, b'f'), (b'\n', b'n'), (b'\r', b'r'), (b'\t', b't'), (11, b'v'), (b'\\', b'\\')];

/// Which characters a literal shows as they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unescaped {
    Printable,
    Ascii,
    Graphic,
}

pub(crate) fn write_quoted(out: &mut Vec<u8>, text: &[u8], keep: Unescaped) {
    out.push(b'"');
    for (at, c, width) in utf8::chars(text) {
        if utf8::is_stray_byte(c, width) {
            write_code(out, 'x', text[at].into(), 2);
        } else {
            write_char(out, c, b'"', keep);
        }
    }
    out.push(b'"');
}

pub(crate) fn write_quoted_rune(out: &mut Vec<u8>, rune: i32, keep: Unescaped) {
    out.push(b'\'');
    write_char(out, utf8::char_of(rune).unwrap_or(char::REPLACEMENT_CHARACTER), b'\'', keep);
    out.push(b'\'');
}

pub(crate) fn can_backquote(text: &[u8]) -> bool {
    let hidden = |c: char| c.is_ascii_control() && c != '\t' || c == '`' || c == '\u{FEFF}';
    str::from_utf8(text).is_ok_and(|text| !text.contains(hidden))
}

fn write_char(out: &mut Vec<u8>, c: char, quote: u8, keep: Unescaped) {
    let shown = match keep {
        Unescaped::Printable => unicode::is_print(c as i32),
        Unescaped::Ascii => matches!(c, ' '..='~'),
        Unescaped::Graphic => unicode::is_graphic(c as i32),
    };
    if c == char::from(quote) {
        out.extend([b'\\', quote]);
    } else if shown && c != '\\' {
        utf8::push(out, c);
    } else if let Some(&(_, letter)) = LETTER_ESCAPES.iter().find(|escape| char::from(escape.0) == c) {
        out.extend([b'\\', letter]);
    } else {
        match u32::from(c) {
            code @ ..0x80 => write_code(out, 'x', code, 2),
            code @ ..0x1_0000 => write_code(out, 'u', code, 4),
            code => write_code(out, 'U', code, 8),
        }
    }
}

fn write_code(out: &mut Vec<u8>, letter: char, code: u32, digits: usize) {
    write!(out, "\\{letter}{code:0digits$x}").expect("a vector takes every write");
}
