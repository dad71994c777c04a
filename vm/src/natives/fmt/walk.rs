//! Prints one operand of any type.
//!
//! The walk keeps its place in the printer's `levels` and not on the Rust stack. So it can stop at any part for a call
//! of a method, and the collector sees what is left to print.

use goesc_natives::fmt::{Basic, Directive, Integer};
use goesc_runtime::{Any, Dynamic, Element, Kind, OutOfMemory, Type, TypeDesc};

use super::methods::{Method, Printing};
use super::value::{Sequence, Value};
use super::{Printer, keys};
use crate::machine::Machine;
use crate::natives::allocator;
use crate::natives::reflect::details;
use crate::natives::rt::func_pc;

/// About where Go's stack overflows, as it does for a slice or map that holds itself.
const MAX_LEVELS: usize = 1 << 21;

/// Why a walk stops early.
pub enum Pause {
    Call(Any, Method),
    OutOfMemory,
    TooDeep,
}

impl From<OutOfMemory> for Pause {
    fn from(_: OutOfMemory) -> Self {
        Pause::OutOfMemory
    }
}

/// Whether the walk got through what it was given.
pub type Printed = Result<(), Pause>;

#[repr(usize)]
#[derive(Clone, Copy)]
enum Layout {
    /// Has no parts, and only closes a note about a bad verb.
    Note,
    Fields,
    Elements,
    /// Keys and elements in turn.
    Entries,
}

/// A compound value whose opening has been printed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Level {
    parts: Sequence,
    layout: Layout,
    next: usize,
}

// SAFETY: after the value come three integers, and a note's level is valid as zeros.
unsafe impl Element for Level {
    fn descriptor() -> Type {
        thread_local! {
            static LEVEL: Type = {
                let word = usize::descriptor();
                TypeDesc::record(&[Value::descriptor(), word, word, word])
            };
        }
        LEVEL.with(|&ty| ty)
    }
}

pub struct Walk<'w, 'a> {
    pub machine: &'w mut Machine<'a>,
    pub(super) printer: &'w mut Printer,
    pub out: &'w mut Vec<u8>,
}

impl Walk<'_, '_> {
    /// Prints an operand with the printer's verb.
    pub fn operand(&mut self, operand: Dynamic) -> Printed {
        let verb = self.printer.progress.verb();
        if Basic::without_methods(operand).is_some_and(|basic| self.put(basic, verb)) {
            return Ok(());
        }
        // SAFETY: what the walk keeps past this call is in the printer's levels, where the collector sees it.
        match (unsafe { Value::of(*operand) }, verb) {
            (None, 'v' | 'T') => self.put_nil(),
            (None, _) => self.misfit(None)?,
            (Some(value), 'T') => {
                let name = details(self.machine, value.ty()).text;
                self.put(Basic::Text(name), 's');
            }
            (Some(value), 'p') if is_address(value.kind()) => self.address(value)?,
            (Some(value), 'p') => self.misfit(Some(value))?,
            (Some(value), _) => self.whole(value)?,
        }
        self.finish()
    }

    /// Prints what is left of the current operand.
    pub fn finish(&mut self) -> Printed {
        while let Some(&level) = self.printer.levels.items().last() {
            let part = self.lead_in(level);
            let depth = self.printer.levels.items().len();
            let innermost = &mut self.printer.levels.items()[depth - 1];
            if let Some(part) = part {
                innermost.next += 1;
                self.part(part)?;
                continue;
            }
            // A printer that is reused must keep nothing alive.
            innermost.parts = Sequence::one(Value::NONE);
            self.printer.levels.truncate(depth - 1);
            self.write(match level.layout {
                Layout::Note => ")",
                Layout::Elements | Layout::Entries if !self.printer.directive.with_go_syntax => "]",
                _ => "}",
            });
        }
        Ok(())
    }

    /// Returns a level's next part, having printed what goes before it.
    fn lead_in(&mut self, Level { parts, layout, next }: Level) -> Option<Value> {
        let mut name = None;
        let part = match layout {
            Layout::Note => return None,
            Layout::Elements => parts.get(next)?,
            Layout::Entries => parts.listed(next)?,
            Layout::Fields => {
                let field = details(self.machine, parts.first().ty()).fields.get(next)?;
                name = Some(field.name);
                parts.first().field(field)
            }
        };
        let Directive { with_names, with_go_syntax, .. } = self.printer.directive;
        if matches!(layout, Layout::Entries) && next % 2 == 1 {
            self.write(":");
        } else if next > 0 {
            self.write(if with_go_syntax { ", " } else { " " });
        }
        if let Some(name) = name.filter(|_| with_names || with_go_syntax) {
            self.out.extend_from_slice(&name);
            self.write(":");
        }
        Some(part)
    }

    /// Starts on a value that is not a part of another.
    fn whole(&mut self, value: Value) -> Printed {
        if let Some(bytes @ Basic::Bytes(_)) = value.basic() {
            return if self.put(bytes, self.verb_for(value)) { Ok(()) } else { self.contents(value, true) };
        }
        if !Printing::of(self.machine, value.ty()).is_reflect_value {
            return self.visit(value, true);
        }
        let Some(held) = value.reflected() else {
            self.write("<invalid reflect.Value>");
            return Ok(());
        };
        self.visit(held, true)
    }

    fn part(&mut self, value: Value) -> Printed {
        self.visit(value, false)
    }

    /// Starts on a value, which may print itself.
    fn visit(&mut self, value: Value, top: bool) -> Printed {
        let is_interface = value.kind() == Kind::Interface;
        if let Some(held) = is_interface.then(|| value.dynamic()).flatten() {
            return self.part(held);
        }
        if !value.may_use_methods() {
            return self.contents(value, top);
        }
        let printing = Printing::of(self.machine, value.ty());
        if self.printer.progress.verb() == 'w' && !(printing.is_error && self.printer.wrapping) {
            return self.misfit(Some(value).filter(|_| !is_interface));
        }
        if is_interface {
            return self.contents(value, top);
        }
        if let Some(method) = printing.method(&self.printer.directive, self.printer.progress.method_verb()) {
            return Err(Pause::Call(value.boxed(self.machine)?, method));
        } else if !self.machine.front.is_precise() {
            // Go makes the copy whether a method needs it or not, and the counts are to be Go's.
            value.boxed(self.machine)?;
        }
        self.contents(value, top)
    }

    /// Starts on a value by its kind. Only a pointer at the top is followed, so that cycles of them end.
    fn contents(&mut self, value: Value, top: bool) -> Printed {
        let verb = self.verb_for(value);
        match value.kind() {
            Kind::Struct => self.open(value, "{", Layout::Fields, Sequence::one(value)),
            Kind::Slice | Kind::Array => match value.elements().bytes() {
                Some(bytes) if matches!(verb, 's' | 'q' | 'x' | 'X') => self.put_or_note(value, Basic::Bytes(bytes)),
                _ => self.open(value, "[", Layout::Elements, value.elements()),
            },
            Kind::Map => {
                let mut entries = value.entries(self.machine)?;
                entries.sort_by(|[a, _], [b, _]| keys::compare(self.machine, *a, *b));
                let sorted = allocator(self.machine).slice(entries.as_flattened())?;
                // SAFETY: the list goes in the printer's levels.
                self.open(value, "map[", Layout::Entries, unsafe { Sequence::of_list(sorted) })
            }
            Kind::Interface => {
                if self.printer.directive.with_go_syntax {
                    self.type_name(value.ty(), "(nil)")
                } else {
                    self.write("<nil>")
                }
                Ok(())
            }
            Kind::Pointer if top && is_compound(value.ty().elem().kind) && !value.target().is_null() => {
                self.write("&");
                value.pointee().map_or(Ok(()), |pointee| self.part(pointee))
            }
            _ => match value.basic() {
                Some(basic) => self.put_or_note(value, basic),
                None => self.address(value),
            },
        }
    }

    fn open(&mut self, value: Value, plain: &str, layout: Layout, parts: Sequence) -> Printed {
        if !self.printer.directive.with_go_syntax {
            self.write(plain);
        } else if matches!(value.kind(), Kind::Slice | Kind::Map) && value.target().is_null() {
            self.type_name(value.ty(), "(nil)");
            return Ok(());
        } else {
            self.type_name(value.ty(), "{");
        }
        self.push(layout, parts)
    }

    fn push(&mut self, layout: Layout, parts: Sequence) -> Printed {
        if self.printer.levels.items().len() == MAX_LEVELS {
            return Err(Pause::TooDeep);
        }
        self.printer.levels.append(self.machine, &[Level { parts, layout, next: 0 }])?;
        Ok(())
    }

    /// Prints where a value points.
    fn address(&mut self, value: Value) -> Printed {
        // SAFETY: the kind says that it is a func value.
        let address =
            if value.kind() == Kind::Func { unsafe { func_pc(value.target().cast()) } } else { value.target() as u64 };
        let number = Basic::Integer(Integer::unsigned(address));
        match self.verb_for(value) {
            'v' if self.printer.directive.with_go_syntax => {
                self.write("(");
                self.type_name(value.ty(), if address == 0 { ")(nil" } else { ")(" });
                if address != 0 {
                    self.put(number, 'v');
                }
                self.write(")");
            }
            'v' if address == 0 => self.put_nil(),
            'v' | 'p' => {
                // Here the flag `#` removes the 0x.
                let mut directive = self.printer.directive;
                directive.sharp = !directive.sharp;
                number.put(self.out, &directive, 'x');
            }
            'b' | 'o' | 'd' | 'x' | 'X' => return self.put_or_note(value, number),
            _ => return self.misfit(Some(value)),
        }
        Ok(())
    }

    /// Starts the note that the verb doesn't suit a value.
    fn misfit(&mut self, value: Option<Value>) -> Printed {
        self.write("%!");
        self.write(self.printer.progress.verb().encode_utf8(&mut [0; 4]));
        self.write("(");
        let Some(value) = value else {
            self.write("<nil>)");
            return Ok(());
        };
        self.type_name(value.ty(), "=");
        self.push(Layout::Note, Sequence::one(Value::NONE))?;
        self.whole(value.in_note())
    }

    fn verb_for(&self, value: Value) -> char {
        if value.is_in_note() { 'v' } else { self.printer.progress.verb() }
    }

    fn put(&mut self, basic: Basic, verb: char) -> bool {
        basic.put(self.out, &self.printer.directive, verb)
    }

    fn put_or_note(&mut self, value: Value, basic: Basic) -> Printed {
        if self.put(basic, self.verb_for(value)) { Ok(()) } else { self.misfit(Some(value)) }
    }

    fn put_nil(&mut self) {
        self.printer.directive.field(self.out, |out| out.extend_from_slice(b"<nil>"));
    }

    pub fn type_name(&mut self, ty: Type, then: &str) {
        self.out.extend_from_slice(&details(self.machine, ty).text);
        self.write(then);
    }

    pub fn write(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }
}

fn is_compound(kind: Kind) -> bool {
    matches!(kind, Kind::Struct | Kind::Slice | Kind::Array | Kind::Map)
}

fn is_address(kind: Kind) -> bool {
    matches!(kind, Kind::Pointer | Kind::UnsafePointer | Kind::Slice | Kind::Map | Kind::Chan | Kind::Func)
}
