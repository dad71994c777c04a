//! The work of the instructions on goroutines, channels and deferred calls.
//!
//! An operation that blocks is completed by another goroutine, which writes its outputs. They are live from the next
//! instruction on, so each is cleared first.

use goesc_runtime::{Address, Type, channel};

use super::operands::List;
use super::{Allocation, Cpu, Exit};
use crate::machine::{Frame, Role};

#[inline(always)]
pub unsafe fn go(cpu: &mut Cpu, closure: u64) -> Result<(), Exit> {
    if closure == 0 {
        return Err(cpu.machine().fatal("go of nil func value").into());
    }
    // SAFETY: the front end gives `go` only a `func()`.
    unsafe { cpu.machine().spawn(closure as Address, Role::User)? };
    Ok(())
}

#[inline(always)]
pub unsafe fn defer_outer(cpu: &mut Cpu, frame: u64, closure: u64) {
    // SAFETY: `FrameAddress` gave the word, in a call that is still under way.
    let frame = unsafe { Frame::at(frame as Address) };
    cpu.machine().save_place();
    cpu.machine.scheduler.insert_defer(frame, closure as Address);
}

#[inline(always)]
pub fn pop_defer(cpu: &mut Cpu) -> [u64; 2] {
    cpu.machine.scheduler.running_mut().pop_defer(cpu.fp).map_or([0, 0], |closure| [closure as u64, 1])
}

#[inline(always)]
pub fn make_channel(cpu: &mut Cpu, elem: Type, size: u64, allocation: Allocation) -> Result<Address, Exit> {
    let booking = cpu.booking(allocation);
    let made = channel::make(&mut cpu.machine.env.heap, elem, size as usize, booking);
    let channel = cpu.check(made)?;
    // SAFETY: the channel is new.
    unsafe { (*channel).bubble = cpu.machine.scheduler.running().bubble };
    Ok(channel.cast())
}

#[inline(always)]
unsafe fn cleared_outputs<const N: usize>(cpu: &mut Cpu) -> [*mut u64; N] {
    let outputs = List::take(cpu, N);
    // SAFETY: the instruction has `N` outputs.
    std::array::from_fn(|index| unsafe {
        outputs.set(index, 0);
        outputs.address(index)
    })
}

#[inline(always)]
pub unsafe fn receive_word(cpu: &mut Cpu, channel: u64) -> Result<(), Exit> {
    // SAFETY: the module's contract.
    unsafe {
        let [value, ok] = cleared_outputs(cpu);
        Ok(cpu.machine.scheduler.receive(channel as _, value.cast(), ok)?)
    }
}

#[inline(always)]
pub unsafe fn receive(cpu: &mut Cpu, channel: u64, into: u64) -> Result<(), Exit> {
    // SAFETY: the module's contract.
    unsafe {
        let [ok] = cleared_outputs(cpu);
        Ok(cpu.machine.scheduler.receive(channel as _, into as Address, ok)?)
    }
}

#[inline(always)]
pub unsafe fn select(cpu: &mut Cpu, cases: u64, count: u32, blocks: bool) -> Result<(), Exit> {
    // SAFETY: the module's contract.
    unsafe {
        let [chosen, ok] = cleared_outputs(cpu);
        Ok(cpu.machine.scheduler.select(
            &mut cpu.machine.env.heap.random,
            cases as _,
            count as usize,
            blocks,
            chosen,
            ok,
        )?)
    }
}
