//! The values that print without reflection, and the verbs of those that are not numbers.

use std::cmp::Ordering;

use goesc_runtime::{Dynamic, Items, Kind, Text};

use super::directive::Directive;
use super::numbers::{Float, Integer, put_complex};
use crate::strconv::{can_backquote, write_quoted};

#[derive(Clone, Copy)]
pub enum Basic<'a> {
    Bool(bool),
    Integer(Integer),
    Float(Float),
    Complex(Float, Float),
    Text(Text<'a>),
    Bytes(Items<'a>),
}

impl<'a> Basic<'a> {
    /// The value of an operand that has no methods to print itself with.
    pub fn without_methods(operand: Dynamic<'a>) -> Option<Self> {
        if operand.ty?.unnamed.get() { Basic::of(operand) } else { None }
    }

    pub fn of(operand: Dynamic<'a>) -> Option<Self> {
        let ty = operand.ty?;
        macro_rules! read {
            ($ty:ty) => {
                // SAFETY: an interface's data word points to a value of its type, and the kind gives the layout.
                unsafe { operand.data.cast::<$ty>().read() }
            };
        }
        let signed = |value: i64| Basic::Integer(Integer::signed(value));
        let unsigned = |value: u64| Basic::Integer(Integer::unsigned(value));
        Some(match ty.kind {
            Kind::Bool => Basic::Bool(read!(u8) != 0),
            Kind::Int | Kind::Int64 => signed(read!(i64)),
            Kind::Int32 => signed(read!(i32).into()),
            Kind::Int16 => signed(read!(i16).into()),
            Kind::Int8 => signed(read!(i8).into()),
            Kind::Uint | Kind::Uint64 | Kind::Uintptr => unsigned(read!(u64)),
            Kind::Uint32 => unsigned(read!(u32).into()),
            Kind::Uint16 => unsigned(read!(u16).into()),
            Kind::Uint8 => unsigned(read!(u8).into()),
            Kind::Float64 => Basic::Float(read!(f64).into()),
            Kind::Float32 => Basic::Float(read!(f32).into()),
            Kind::Complex128 => Basic::complex(read!([f64; 2])),
            Kind::Complex64 => Basic::complex(read!([f32; 2])),
            Kind::String => Basic::Text(read!(Text)),
            Kind::Slice if ty.unnamed.get() && ty.elem().unnamed.get() && ty.elem().kind == Kind::Uint8 => {
                Basic::Bytes(read!(Items))
            }
            _ => return None,
        })
    }

    fn complex([real, imaginary]: [impl Into<Float>; 2]) -> Self {
        Basic::Complex(real.into(), imaginary.into())
    }

    /// Orders two map keys of one type.
    pub fn compare(self, other: Basic) -> Ordering {
        match (self, other) {
            (Basic::Bool(a), Basic::Bool(b)) => a.cmp(&b),
            (Basic::Integer(a), Basic::Integer(b)) => a.compare(b),
            (Basic::Float(a), Basic::Float(b)) => a.compare(b),
            (Basic::Complex(a, i), Basic::Complex(b, j)) => a.compare(b).then(i.compare(j)),
            (Basic::Text(a), Basic::Text(b)) => a.as_bytes().cmp(&b),
            _ => unreachable!("keys have one comparable type"),
        }
    }

    /// Prints the value if the verb suits it, and tells whether it did.
    pub fn put(self, out: &mut Vec<u8>, directive: &Directive, verb: char) -> bool {
        match (self, verb) {
            (Basic::Bool(value), 't' | 'v') => {
                directive.field(out, |out| out.extend_from_slice(if value { b"true" } else { b"false" }));
            }
            (Basic::Integer(value), 'v' | 'd' | 'b' | 'o' | 'O' | 'x' | 'X' | 'c' | 'q' | 'U') => {
                value.put(out, directive, verb);
            }
            (Basic::Float(value), _) if Float::takes(verb) => value.put(out, directive, verb),
            (Basic::Complex(real, imaginary), _) if Float::takes(verb) => {
                put_complex(out, directive, verb, real, imaginary);
            }
            (Basic::Text(text), 'v' | 's' | 'q' | 'x' | 'X') => put_text(out, directive, verb, &text),
            (Basic::Bytes(bytes), 's' | 'q' | 'x' | 'X') => put_text(out, directive, verb, &bytes),
            (Basic::Bytes(bytes), 'v' | 'd') => put_byte_list(out, directive, verb, bytes),
            _ => return false,
        }
        true
    }
}

fn put_text(out: &mut Vec<u8>, directive: &Directive, verb: char, text: &[u8]) {
    directive.field(out, |out| match verb {
        'x' | 'X' => put_hex(out, directive, verb, text),
        'q' => put_quoted(out, directive, directive.truncate(text)),
        'v' if directive.with_go_syntax => put_quoted(out, directive, directive.truncate(text)),
        _ => out.extend_from_slice(directive.truncate(text)),
    });
}

fn put_quoted(out: &mut Vec<u8>, directive: &Directive, text: &[u8]) {
    if directive.sharp && can_backquote(text) {
        out.push(b'`');
        out.extend_from_slice(text);
        out.push(b'`');
    } else {
        write_quoted(out, text, directive.unescaped());
    }
}

fn put_hex(out: &mut Vec<u8>, directive: &Directive, verb: char, text: &[u8]) {
    let digits = if verb == 'X' { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
    for (index, &byte) in text.iter().take(directive.precision().unwrap_or(usize::MAX)).enumerate() {
        if directive.space && index > 0 {
            out.push(b' ');
        }
        if directive.sharp && (directive.space || index == 0) {
            out.extend([b'0', verb as u8]);
        }
        out.extend([byte >> 4, byte & 15].map(|digit| digits[usize::from(digit)]));
    }
}

fn put_byte_list(out: &mut Vec<u8>, directive: &Directive, verb: char, bytes: Items) {
    if directive.with_go_syntax && bytes.header().data().is_null() {
        return out.extend_from_slice(b"[]byte(nil)");
    }
    let (open, between, close) = if directive.with_go_syntax { ("[]byte{", ", ", b'}') } else { ("[", " ", b']') };
    out.extend_from_slice(open.as_bytes());
    for (index, &byte) in bytes.iter().enumerate() {
        if index > 0 {
            out.extend_from_slice(between.as_bytes());
        }
        Integer::unsigned(byte.into()).put(out, directive, verb);
    }
    out.push(close);
}
