//! The flags, width and precision of a verb, and the padding that follows from them.

use std::iter::repeat_n;

use crate::strconv::Unescaped;
use crate::utf8;

/// Has the layout of Go's `directive`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Directive {
    width: usize,
    precision: usize,
    has_width: bool,
    has_precision: bool,
    pub plus: bool,
    pub minus: bool,
    pub sharp: bool,
    pub space: bool,
    pub zero: bool,
    pub with_names: bool,
    pub with_go_syntax: bool,
}

impl Directive {
    pub fn precision(&self) -> Option<usize> {
        self.has_precision.then_some(self.precision)
    }

    pub fn set_width(&mut self, width: Option<usize>) {
        (self.width, self.has_width) = (width.unwrap_or(0), width.is_some());
    }

    pub fn set_precision(&mut self, precision: Option<usize>) {
        (self.precision, self.has_precision) = (precision.unwrap_or(0), precision.is_some());
    }

    /// The width that leading zeros must fill, which is zero if they are not wanted.
    pub fn zero_width(&self) -> usize {
        if self.zero && !self.minus { self.width } else { 0 }
    }

    /// The sign of a number that is not negative.
    pub fn positive_sign(&self) -> Option<u8> {
        if self.plus { Some(b'+') } else { self.space.then_some(b' ') }
    }

    /// What `%q` shows as it is.
    pub(super) fn unescaped(&self) -> Unescaped {
        if self.plus { Unescaped::Ascii } else { Unescaped::Printable }
    }

    /// Pads what `write` adds to the width, with zeros if the flags ask for them.
    pub fn field(&self, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        let start = out.len();
        write(out);
        self.pad(out, start, if self.zero_width() > 0 { b'0' } else { b' ' });
    }

    /// Pads what `write` adds to the width, always with spaces.
    pub fn spaced_field(&self, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        let start = out.len();
        write(out);
        self.pad(out, start, b' ');
    }

    fn pad(&self, out: &mut Vec<u8>, start: usize, fill: u8) {
        if self.width > 0 {
            let missing = self.width - utf8::chars(&out[start..]).take(self.width).count();
            insert(out, if self.minus { out.len() } else { start }, fill, missing);
        }
    }

    /// Cuts `text` to as many runes as the precision allows.
    pub fn truncate<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        self.precision().and_then(|runes| utf8::chars(text).nth(runes)).map_or(text, |(end, ..)| &text[..end])
    }
}

pub fn insert(out: &mut Vec<u8>, at: usize, fill: u8, count: usize) {
    if count > 0 {
        out.extend(repeat_n(fill, count));
        out[at..].rotate_right(count);
    }
}
