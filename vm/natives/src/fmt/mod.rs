//! Natives of package `fmt`: they read formats, and print booleans, numbers, strings and bytes.
//!
//! A call with only such operands is a single native. At any other operand the native notes its place in the printer
//! and returns the operand's index; Go code prints that one, and calls the native again.

mod basic;
mod directive;
mod format;
mod numbers;

use goesc_runtime::{Any, Kind, OutOfMemory, Slice, Str};

use crate::{Env, Native, Words, natives, scratch};
use basic::Basic;
use directive::Directive;
use format::Progress;

pub(crate) fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "putList" => put_list,
        "putFormat" => put_format,
        "putBasic" => put_basic,
        "putPredeclared" => put_predeclared,
        "putPadded" => put_padded,
        "hasDirective" => |format: Str| format.contains(&b'%'),
    )
}

/// The start of Go's `printer`.
#[repr(C)]
struct PrinterFields {
    buf: Slice,
    directive: Directive,
    progress: Progress,
}

/// Invariant: points to a Go `printer`, which nothing else touches while the native runs.
struct Printer(*mut PrinterFields);

impl Words for Printer {
    const COUNT: usize = 1;

    unsafe fn read(words: *const u64) -> Self {
        // SAFETY: the caller's promise.
        Printer(unsafe { Words::read(words) })
    }

    unsafe fn write(self, words: *mut u64) {
        // SAFETY: the caller's promise.
        unsafe { Words::write(self.0, words) }
    }
}

impl Printer {
    /// Adds what `print` writes to the printer's buffer.
    fn emit<T: Default>(
        self,
        env: &mut Env,
        print: impl FnOnce(&mut Vec<u8>, &mut PrinterFields) -> T,
    ) -> Result<T, OutOfMemory> {
        // SAFETY: the invariant.
        let fields = unsafe { &mut *self.0 };
        let mut result = T::default();
        let bytes = scratch::lend(|out| result = print(out, fields));
        fields.buf = env.append(fields.buf, &bytes)?;
        Ok(result)
    }
}

fn index_for_go(index: Option<usize>) -> isize {
    index.map_or(-1, usize::cast_signed)
}

fn put_list(env: &mut Env, printer: Printer, operands: Slice<Any>, line: bool) -> Result<isize, OutOfMemory> {
    let is_string = |index: usize| operands[index].ty.is_some_and(|ty| ty.kind == Kind::String);
    let left = printer.emit(env, |out, PrinterFields { directive, progress, .. }| {
        for index in progress.next..operands.len() {
            if index > 0 && (line || !is_string(index - 1) && !is_string(index)) {
                out.push(b' ');
            }
            if !Basic::without_methods(&operands[index]).is_some_and(|value| value.put(out, directive, 'v')) {
                progress.next = index + 1;
                return Some(index);
            }
        }
        out.extend(line.then_some(b'\n'));
        None
    });
    left.map(index_for_go)
}

fn put_format(env: &mut Env, printer: Printer, format: Str, operands: Slice<Any>) -> Result<isize, OutOfMemory> {
    let left = printer.emit(env, |out, PrinterFields { directive, progress, .. }| {
        format::resume(out, &format, &operands, progress, directive)
    });
    left.map(index_for_go)
}

fn put_basic(env: &mut Env, printer: Printer, verb: u32, operand: Any) -> Result<bool, OutOfMemory> {
    let Some((value, verb)) = Basic::of(&operand).zip(char::from_u32(verb)) else { return Ok(false) };
    printer.emit(env, |out, fields| value.put(out, &fields.directive, verb))
}

fn put_predeclared(env: &mut Env, printer: Printer, verb: u32, operand: Any) -> Result<bool, OutOfMemory> {
    let predeclared = operand.ty.is_some_and(|ty| ty.unnamed.get() && ty.kind != Kind::Slice);
    if predeclared { put_basic(env, printer, verb, operand) } else { Ok(false) }
}

fn put_padded(env: &mut Env, printer: Printer, text: Str) -> Result<(), OutOfMemory> {
    printer.emit(env, |out, fields| fields.directive.field(out, |out| out.extend_from_slice(&text)))
}
