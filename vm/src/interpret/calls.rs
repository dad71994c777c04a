//! Calls and returns.
//!
//! A call copies its arguments to the callee's frame, and leaves a return address that points at its own list of
//! outputs. A return copies its values to the registers in that list, and goes on after it.

use super::fault::Check;
use super::interfaces::dynamic_type;
use super::operands::{FrameSize, List};
use super::{Cpu, Exit};
use crate::bytecode::Function;
use crate::machine::{Frame, Ip};
use crate::natives::Native;

/// Natives take and return at most this many words.
pub(crate) const NATIVE_WORDS: usize = 32;

#[inline(always)]
pub(crate) unsafe fn call(
    cpu: &mut Cpu,
    function: &'static Function,
    caller: FrameSize,
    args: List,
    closure: Option<u64>,
) -> Result<(), Exit> {
    // SAFETY: the frame is used only once it is known to have room.
    unsafe {
        let mut frame = Frame::at(cpu.fp.address(caller.0));
        let (start, window) = (frame.base() as usize, &cpu.machine.window);
        if start < window.start || start + function.stack_needed.get() > window.end {
            if let Some(patiently) = cpu.retry {
                return Err(Exit::Retry(patiently));
            }
            let first = cpu.machine().first_to_run(function)?;
            frame = cpu.machine.frame_for_call(cpu.fp, caller.0, first.stack_needed.get())?;
            if !std::ptr::eq(first, function) {
                // An initialiser, which returns to this very instruction.
                enter(cpu, first, frame, cpu.start);
                return Ok(());
            }
        }
        for index in 0..args.len {
            frame.set(Frame::parameter(index), args.get(index));
        }
        if let Some(closure) = closure {
            frame.set(Frame::parameter(args.len), closure);
        }
        enter(cpu, function, frame, cpu.ip);
    }
    Ok(())
}

#[inline(always)]
unsafe fn enter(cpu: &mut Cpu, function: &Function, frame: Frame, resume: Ip) {
    // SAFETY: the caller made room for the frame.
    unsafe { frame.link(resume, cpu.fp) };
    (cpu.ip, cpu.fp) = (function.entry.get(), frame);
}

#[inline(always)]
pub(crate) unsafe fn call_value(cpu: &mut Cpu, closure: u64, caller: FrameSize, args: List) -> Result<(), Exit> {
    // SAFETY: a closure starts with its function.
    unsafe {
        let function = *(Check::NIL.nonzero(closure)? as *const &'static Function);
        call(cpu, function, caller, args, Some(closure))
    }
}

#[inline(always)]
pub(crate) unsafe fn call_method(
    cpu: &mut Cpu,
    dynamic: u64,
    selector: u32,
    caller: FrameSize,
    args: List,
) -> Result<(), Exit> {
    // SAFETY: the word is a descriptor, whose answer for a method's selector is a function.
    unsafe {
        let ty = dynamic_type(Check::NIL.nonzero(dynamic)?).unwrap_unchecked();
        let function = match (ty.method(selector), cpu.retry) {
            (0, Some(patiently)) => return Err(Exit::Retry(patiently)),
            (0, None) => cpu.machine.answer(ty, selector),
            (known, _) => known,
        };
        call(cpu, &*(function as *const Function), caller, args, None)
    }
}

#[inline(always)]
pub(crate) unsafe fn call_native(cpu: &mut Cpu, native: Native, args: List, results: u32) -> Result<(), Exit> {
    let mut buffer = std::mem::MaybeUninit::<[u64; NATIVE_WORDS]>::uninit();
    let words = buffer.as_mut_ptr().cast::<u64>();
    let results = List::take(cpu, results as usize);
    // SAFETY: the compiler matched the native's words to its declaration, and to the buffer.
    unsafe {
        (0..args.len).for_each(|index| words.add(index).write(args.get(index)));
        let first_result = if results.len > 0 { results.address(0) } else { std::ptr::null_mut() };
        cpu.blocking().call_native(native, words, first_result)?;
        (0..results.len).for_each(|index| results.set(index, words.add(index).read()));
    }
    Ok(())
}

/// Goes back to the caller, and gives its list of `count` outputs.
#[inline(always)]
unsafe fn leave(cpu: &mut Cpu, count: usize) -> List {
    // SAFETY: the running call is live.
    (cpu.ip, cpu.fp) = unsafe { cpu.fp.caller() };
    List::take(cpu, count)
}

/// After a call with one result, the accumulator holds it.
#[inline(always)]
pub(crate) unsafe fn return_one(cpu: &mut Cpu, value: u64) {
    cpu.integer = value;
    // SAFETY: the caller expects as many results as its callee's type has.
    unsafe { leave(cpu, 1).set(0, value) }
}

#[inline(always)]
pub(crate) unsafe fn return_all(cpu: &mut Cpu, values: List) {
    // SAFETY: as in `return_one`.
    unsafe {
        let outputs = leave(cpu, values.len);
        (0..values.len).for_each(|index| outputs.set(index, values.get(index)));
    }
}

#[inline(always)]
pub(crate) unsafe fn return_and_poison(cpu: &mut Cpu, size: FrameSize, values: List) {
    let frame = cpu.fp;
    // SAFETY: as in `return_one`; after that, nothing reads the frame.
    unsafe {
        if values.len == 1 {
            return_one(cpu, values.get(0))
        } else {
            return_all(cpu, values)
        }
        cpu.machine.poison_frame(frame, size.0);
    }
}
