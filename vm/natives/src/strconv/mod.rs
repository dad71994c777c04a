//! Package strconv. The writers append to a vector, so that fmt shares them.

mod float_format;
mod float_parse;
mod integer;
mod quote;
mod unquote;

pub use float_format::write_float;
use goesc_runtime::{OutOfMemory, Slice, Str, Text};
pub(crate) use integer::write_digits;
pub(crate) use quote::{Unescaped, can_backquote, write_quoted, write_quoted_rune};

use crate::scratch::lend;
use crate::{Env, Native, natives, unicode};

/// How a parse went. The Go half has the same numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Parsed,
    Syntax,
    Range,
    Base,
    BitSize,
}

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "integerString" => integer_string,
        "integerText" => |magnitude, negative, base| lend(integer_writer(magnitude, negative, base)),
        "parseSigned" => |text: Text, base: i64, bits: i64| numbered(integer::parse_signed(&text, base, bits)),
        "parseUnsigned" => |text: Text, base: i64, bits: i64| numbered(integer::parse_unsigned(&text, base, bits)),
        "floatString" => |env: &mut Env, value: f64, format: u8, precision: i64, bits: u32| {
            string_of(env, float_writer(value, format, precision, bits))
        },
        "floatText" => |value, format, precision, bits| lend(float_writer(value, format, precision, bits)),
        "parseFloatPrefix" => |text: Text, bits: i64| {
            let (value, used, status) = float_parse::parse_prefix(&text, bits == 32);
            (value, used, status as u8)
        },
        "quotedText" => quoted_text,
        "quotedRuneText" => quoted_rune_text,
        "CanBackquote" => |text: Text| can_backquote(&text),
        "IsPrint" => unicode::is_print,
        "IsGraphic" => unicode::is_graphic,
        "literalLength" => |text: Text| unquote::read_literal(&text, &mut Vec::new()).unwrap_or(0),
        "literalValue" => literal_value,
        "literalChar" => |text: Text, quote: u8| unquote::read_char(&text, quote).unwrap_or_default(),
    )
}

fn numbered<T>((value, status): (T, Status)) -> (T, u8) {
    (value, status as u8)
}

fn string_of(env: &mut Env, write: impl FnOnce(&mut Vec<u8>)) -> Result<Str, OutOfMemory> {
    crate::scratch::with(|out| {
        write(out);
        env.string(out)
    })
}

fn integer_writer(magnitude: u64, negative: bool, base: u32) -> impl FnOnce(&mut Vec<u8>) {
    move |out| {
        if negative {
            out.push(b'-');
        }
        write_digits(out, magnitude, base);
    }
}

fn integer_string(env: &mut Env, magnitude: u64, negative: bool, base: u32) -> Result<Str, OutOfMemory> {
    if magnitude < 100 && base == 10 && !negative {
        return Ok(Str::from_static(integer::small(magnitude as usize)));
    }
    string_of(env, integer_writer(magnitude, negative, base))
}

fn float_writer(value: f64, format: u8, precision: i64, bits: u32) -> impl FnOnce(&mut Vec<u8>) {
    move |out| write_float(out, value, format, usize::try_from(precision).ok(), bits)
}

fn unescaped(keep: u8) -> Unescaped {
    [Unescaped::Printable, Unescaped::Ascii, Unescaped::Graphic][usize::from(keep)]
}

fn quoted_text(text: Text, keep: u8) -> Slice {
    lend(|out| write_quoted(out, &text, unescaped(keep)))
}

fn quoted_rune_text(rune: i32, keep: u8) -> Slice {
    lend(|out| write_quoted_rune(out, rune, unescaped(keep)))
}

/// The value of the literal that is all of `text`, and whether it is one.
fn literal_value(text: Text) -> (Slice, bool) {
    let mut length = None;
    let value = lend(|out| length = unquote::read_literal(&text, out));
    (value, length == Some(text.len()))
}
