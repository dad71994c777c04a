//! Natives of package `fmt`: all of printing but the calls of methods.
//!
//! Natives never call Go code. So at a value that prints itself, one notes its place in the printer and returns the
//! value; Go code calls the method, and then the native again. A call without such values is a single native.

mod keys;
mod methods;
mod value;
mod walk;

use goesc_natives::fmt::{Basic, Directive, Progress};
use goesc_natives::{Env, Fault, Native, natives, scratch};
use goesc_runtime::{Any, Element, Kind, OutOfMemory, Slice, Str};

use crate::machine::Machine;
use methods::Method;
pub(super) use methods::Printing;
use walk::{Level, Pause, Step, Walk};

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "putList" => put_list,
        "putFormat" => put_format,
        "putText" => put_text,
        "hasDirective" => |format: Str| format.contains(&b'%'),
        "isNilPointer" => |value: Any| value.ty.is_some_and(|ty| ty.kind == Kind::Pointer) && value.data.is_null(),
    )
}

/// Formatting a byte takes about as long as copying this many.
const FORMATTING_COST: usize = 16;

/// The start of Go's `printer`.
#[repr(C)]
struct Printer {
    buf: Slice,
    /// The compound values that are being printed, the innermost last. Past its length it is zero.
    levels: Slice<Level>,
    /// The indexes of the operands of `%w`.
    wrapped: Slice<i64>,
    directive: Directive,
    progress: Progress,
    /// The note about unused operands has begun.
    in_surplus: bool,
    /// `%w` is allowed.
    wrapping: bool,
}

/// A value and the method that Go code is to call on it, or nil and zero when all is printed.
type Request = Result<(Any, u8), Fault>;

/// Adds what `print` writes to the printer's buffer.
fn run(machine: &mut Machine, printer: *mut Printer, print: impl FnOnce(&mut Walk) -> Step) -> Request {
    // SAFETY: Go code passes its printer, which nothing else touches while the native runs.
    let printer = unsafe { &mut *printer };
    let mut step = Ok(());
    let bytes = scratch::lend(|out| step = print(&mut Walk { machine, printer, out }));
    machine.burn(bytes.len() * FORMATTING_COST);
    printer.buf = append(machine, printer.buf, &bytes)?;
    match step {
        Ok(()) => Ok((Any::NIL, 0)),
        Err(Pause::Call(receiver, method)) => Ok((receiver, method as u8)),
        Err(Pause::OutOfMemory) => Err(Fault::OutOfMemory),
        Err(Pause::TooDeep) => {
            let stop = machine.fatal("stack overflow");
            machine.divert(stop)
        }
    }
}

fn append<T: Element>(machine: &mut Machine, slice: Slice<T>, items: &[T]) -> Result<Slice<T>, OutOfMemory> {
    // Finding the line to charge may take a walk of the stack.
    let grows = slice.len() + items.len() > slice.cap();
    let env: &mut Env = if grows { machine.allocator() } else { &mut machine.env };
    env.append(slice, items)
}

fn put_list(machine: &mut Machine, printer: *mut Printer, operands: Slice<Any>, line: bool) -> Request {
    let is_string = |index: usize| operands[index].ty.is_some_and(|ty| ty.kind == Kind::String);
    run(machine, printer, |walk| {
        walk.printer.progress.set_verb('v');
        walk.finish()?;
        for index in walk.printer.progress.next..operands.len() {
            if index > 0 && (line || !is_string(index - 1) && !is_string(index)) {
                walk.out.push(b' ');
            }
            walk.printer.progress.next += 1;
            walk.operand(operands[index])?;
        }
        walk.out.extend(line.then_some(b'\n'));
        Ok(())
    })
}

fn put_format(machine: &mut Machine, printer: *mut Printer, format: Str, operands: Slice<Any>) -> Request {
    run(machine, printer, |walk| {
        walk.finish()?;
        while let Some(index) = walk.printer.progress.advance(walk.out, &format, &operands, &mut walk.printer.directive)
        {
            if walk.printer.wrapping && walk.printer.progress.verb() == 'w' {
                walk.printer.wrapped = append(walk.machine, walk.printer.wrapped, &[index as i64])?;
            }
            walk.operand(operands[index])?;
        }
        if walk.printer.progress.reordered { Ok(()) } else { put_surplus(walk, &operands) }
    })
}

fn put_surplus(walk: &mut Walk, operands: &[Any]) -> Step {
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
fn put_text(machine: &mut Machine, printer: *mut Printer, method: u8, text: Str) -> Result<(), Fault> {
    let printed = run(machine, printer, |walk| {
        let verb = if method == Method::GoString as u8 { 's' } else { walk.printer.progress.method_verb() };
        Basic::Text(text).put(walk.out, &walk.printer.directive, verb);
        Ok(())
    });
    printed.map(drop)
}
