//! Natives of package `fmt`: all of printing but the calls of methods.
//!
//! Natives never call Go code. So at a value that prints itself, one notes its place in the printer and returns the
//! value; Go code calls the method, and then the native again. A call without such values is a single native.

mod keys;
mod methods;
mod value;
mod walk;

use goesc_natives::fmt::{Basic, Directive, Progress};
use goesc_natives::{Native, natives, scratch};
use goesc_runtime::{Any, Dynamic, Element, Items, Kind, OutOfMemory, Slice, Text, slices};

use super::{Interruption, allocator};
use crate::machine::Machine;
use methods::Method;
pub(super) use methods::Printing;
use walk::{Level, Pause, Printed, Walk};

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    // SAFETY: Go code passes its printer, which nothing else touches while the native runs.
    unsafe {
        natives!(name,
            "putList" => |machine: &mut Machine, printer: *mut Printer, operands: Items<Dynamic>, line| {
                put_list(machine, &mut *printer, &operands, line)
            },
            "putFormat" => |machine: &mut Machine, printer: *mut Printer, format: Text, operands: Items<Dynamic>| {
                put_format(machine, &mut *printer, format, &operands)
            },
            "putText" => |machine: &mut Machine, printer: *mut Printer, method, text: Text| {
                put_text(machine, &mut *printer, method, text)
            },
            "hasDirective" => |format: Text| format.contains(&b'%'),
            "isNilPointer" => |value: Any| value.ty.is_some_and(|ty| ty.kind == Kind::Pointer) && value.data.is_null(),
        )
    }
}

/// Formatting a byte takes about as long as copying this many.
const FORMATTING_COST: usize = 16;

/// The start of Go's `printer`.
#[repr(C)]
struct Printer {
    buf: Owned<u8>,
    /// The compound values that are being printed, the innermost last. Past its length it is zero.
    levels: Owned<Level>,
    /// The indexes of the operands of `%w`.
    wrapped: Owned<i64>,
    directive: Directive,
    progress: Progress,
    /// The note about unused operands has begun.
    in_surplus: bool,
    /// `%w` is allowed.
    wrapping: bool,
}

/// A value and the method that Go code is to call on it, or nil and zero when all is printed.
type Request = Result<(Any, u8), Interruption>;

/// A Go slice that only the printer refers to. Invariant: its array is alive.
#[repr(transparent)]
struct Owned<T>(Slice<T>);

impl<T: Element> Owned<T> {
    fn items(&mut self) -> &mut [T] {
        // SAFETY: the invariant.
        unsafe { self.0.as_mut_slice() }
    }

    fn truncate(&mut self, len: usize) {
        self.0 = self.0.with_len(len);
    }

    fn append(&mut self, machine: &mut Machine, items: &[T]) -> Result<(), OutOfMemory> {
        let grows = self.0.len() + items.len() > self.0.cap();
        let env = if grows { allocator(machine) } else { &mut machine.env };
        // SAFETY: the invariant.
        self.0 = unsafe { slices::append(&mut env.heap, self.0, items, env.booking)? };
        Ok(())
    }
}

/// Adds what `print` writes to the printer's buffer.
fn run(machine: &mut Machine, printer: &mut Printer, print: impl FnOnce(&mut Walk) -> Printed) -> Request {
    let printed = scratch::with(|out| {
        let printed = print(&mut Walk { machine, printer, out });
        machine.burn(out.len() * FORMATTING_COST);
        printer.buf.append(machine, out).map(|()| printed)
    })?;
    match printed {
        Ok(()) => Ok((Any::NIL, 0)),
        Err(Pause::Call(receiver, method)) => Ok((receiver, method as u8)),
        Err(Pause::OutOfMemory) => Err(OutOfMemory.into()),
        Err(Pause::TooDeep) => Err(machine.fatal("stack overflow").into()),
    }
}

fn put_list(machine: &mut Machine, printer: &mut Printer, operands: &[Dynamic], line: bool) -> Request {
    let is_string = |index: usize| operands[index].ty.is_some_and(|ty| ty.kind == Kind::String);
    run(machine, printer, |walk| {
        walk.printer.progress.set_verb('v');
        walk.finish()?;
        for (index, &operand) in operands.iter().enumerate().skip(walk.printer.progress.next) {
            if index > 0 && (line || !is_string(index - 1) && !is_string(index)) {
                walk.out.push(b' ');
            }
            walk.printer.progress.next += 1;
            walk.operand(operand)?;
        }
        walk.out.extend(line.then_some(b'\n'));
        Ok(())
    })
}

fn put_format(machine: &mut Machine, printer: &mut Printer, format: Text, operands: &[Dynamic]) -> Request {
    run(machine, printer, |walk| {
        walk.finish()?;
        while let Some(index) = walk.printer.progress.advance(walk.out, &format, operands, &mut walk.printer.directive)
        {
            if walk.printer.wrapping && walk.printer.progress.verb() == 'w' {
                walk.printer.wrapped.append(walk.machine, &[index as i64])?;
            }
            walk.operand(operands[index])?;
        }
        if walk.printer.progress.reordered { Ok(()) } else { put_surplus(walk, operands) }
    })
}

fn put_surplus(walk: &mut Walk, operands: &[Dynamic]) -> Printed {
    while let Some(&operand) = operands.get(walk.printer.progress.next) {
        walk.write(if walk.printer.in_surplus { ", " } else { "%!(EXTRA " });
        let printer = &mut *walk.printer;
        (printer.in_surplus, printer.directive) = (true, Directive::default());
        printer.progress.next += 1;
        printer.progress.set_verb('v');
        if let Some(ty) = operand.ty {
            walk.type_name(ty, "=");
        }
        walk.operand(operand)?;
    }
    if walk.printer.in_surplus {
        walk.write(")");
    }
    Ok(())
}

/// Prints what a method returned.
fn put_text(machine: &mut Machine, printer: &mut Printer, method: u8, text: Text) -> Result<(), Interruption> {
    let printed = run(machine, printer, |walk| {
        let verb = if method == Method::GoString as u8 { 's' } else { walk.printer.progress.method_verb() };
        Basic::Text(text).put(walk.out, &walk.printer.directive, verb);
        Ok(())
    });
    printed.map(drop)
}
