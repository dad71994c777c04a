//! Calls and returns.
//!
//! A call copies its arguments to the callee's frame, and leaves a return address that points at its own list of
//! outputs. A return copies its values to the registers in that list, and goes on after it.

use goesc_code::Check;
use goesc_code::frame::parameter;
use goesc_code::profile::Seen;
use goesc_runtime::heap::RegionId;

use super::fault::nonzero;
use super::interfaces::dynamic_type;
use super::operands::List;
use super::{Cpu, Exit, first_to_run};
use crate::image::{Function, Ip};
use crate::machine::{Frame, Registers};
use crate::natives::Native;

/// Natives take and return at most this many words.
pub const NATIVE_WORDS: usize = 32;

#[inline(always)]
pub unsafe fn call(
    cpu: &mut Cpu,
    function: &'static Function,
    caller_size: u32,
    args: List,
    closure: Option<u64>,
) -> Result<usize, Exit> {
    // SAFETY: the frame is used only once it is known to have room.
    unsafe {
        let mut frame = Frame::at(cpu.fp.address(caller_size));
        if !cpu.machine.registers.has_room(frame.base(), function.stack_needed()) {
            if let Some(slow_path) = cpu.slow_path {
                return Err(Exit::SlowPath(slow_path));
            }
            let first = first_to_run(cpu.machine(), function)?;
            frame = cpu.machine.frame_for_call(caller_size, first.stack_needed())?;
            if !std::ptr::eq(first, function) {
                // An initialiser, which returns to this very instruction.
                return Ok(enter(cpu, first, frame, cpu.start));
            }
        }
        for index in 0..args.len {
            frame.set(parameter(index), args.get(index));
        }
        if let Some(closure) = closure {
            frame.set(parameter(args.len), closure);
        }
        Ok(enter(cpu, function, frame, cpu.ip))
    }
}

#[inline(always)]
unsafe fn enter(cpu: &mut Cpu, function: &Function, frame: Frame, resume: Ip) -> usize {
    // SAFETY: the caller made room for the frame.
    unsafe { frame.link(resume, cpu.fp) };
    (cpu.ip, cpu.fp) = (function.entry(), frame);
    std::ptr::from_ref(function) as usize
}

#[inline(always)]
pub unsafe fn call_value(
    cpu: &mut Cpu,
    closure: u64,
    seen: &mut Seen,
    caller_size: u32,
    args: List,
) -> Result<usize, Exit> {
    // SAFETY: a closure starts with its function.
    unsafe {
        let function = *(nonzero(Check::NIL, closure)? as *const &'static Function);
        seen.note(std::ptr::from_ref(function) as u64);
        call(cpu, function, caller_size, args, Some(closure))
    }
}

#[inline(always)]
pub unsafe fn call_method(
    cpu: &mut Cpu,
    dynamic: u64,
    selector: u32,
    seen: &mut Seen,
    caller_size: u32,
    args: List,
) -> Result<usize, Exit> {
    // SAFETY: the word is a descriptor, whose answer for a method's selector is a function.
    unsafe {
        let ty = dynamic_type(nonzero(Check::NIL, dynamic)?).unwrap_unchecked();
        let function = match (ty.method(selector), cpu.slow_path) {
            (0, Some(slow_path)) => return Err(Exit::SlowPath(slow_path)),
            (0, None) => cpu.machine.image.answer(&mut cpu.machine.front, ty, selector),
            (known, _) => known,
        };
        seen.note(dynamic);
        call(cpu, &*(function as *const Function), caller_size, args, None)
    }
}

#[inline(always)]
pub unsafe fn call_native(
    cpu: &mut Cpu,
    native: &Native,
    args: List,
    results: u32,
    region: RegionId,
) -> Result<(), Exit> {
    let mut buffer = std::mem::MaybeUninit::<[u64; NATIVE_WORDS]>::uninit();
    let words = buffer.as_mut_ptr().cast::<u64>();
    let results = List::take(cpu, results as usize);
    // SAFETY: the linker matched the native's words to its declaration, and to the buffer.
    unsafe {
        (0..args.len).for_each(|index| words.add(index).write(args.get(index)));
        let first_result = if results.len > 0 { results.address(0) } else { std::ptr::null_mut() };
        native.call(cpu.machine_after(), region, words, first_result)?;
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
pub unsafe fn return_one(cpu: &mut Cpu, value: u64) {
    cpu.integer = value;
    // SAFETY: the caller expects as many results as its callee's type has.
    unsafe { leave(cpu, 1).set(0, value) }
}

#[inline(always)]
pub unsafe fn return_all(cpu: &mut Cpu, values: List) {
    // SAFETY: as in `return_one`.
    unsafe {
        let outputs = leave(cpu, values.len);
        (0..values.len).for_each(|index| outputs.set(index, values.get(index)));
    }
}

#[inline(always)]
pub unsafe fn return_and_poison(cpu: &mut Cpu, size: u32, values: List) {
    let frame = cpu.fp;
    // SAFETY: as in `return_one`; after that, nothing reads the frame.
    unsafe {
        if values.len == 1 {
            return_one(cpu, values.get(0))
        } else {
            return_all(cpu, values)
        }
        frame.poison(size);
    }
}

/// Returns from the running call, whose machine code has left `count` results where its parameters were.
///
/// # Safety
/// The caller expects that many.
pub unsafe fn deliver_results(registers: &mut Registers, frame: Frame, count: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        let (ip, caller) = frame.caller();
        let outputs = List::at(ip, caller, count);
        (0..count).for_each(|index| outputs.set(index, frame.get(parameter(index))));
        registers.accumulators.0 = if count > 0 { outputs.get(0) } else { 0 };
        registers.set_place(ip.offset((count * size_of::<u32>()) as isize), caller);
    }
}

/// The `count` results of the call that has just returned.
///
/// # Safety
/// It had that many.
pub unsafe fn delivered_results(registers: &Registers, count: usize) -> impl Iterator<Item = u64> + use<> {
    let (ip, frame) = registers.place();
    let outputs = List::at(ip.offset(-((count * size_of::<u32>()) as isize)), frame, count);
    // SAFETY: the caller's promise.
    (0..count).map(move |index| unsafe { outputs.get(index) })
}
