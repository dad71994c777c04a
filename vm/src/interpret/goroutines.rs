//! The work of the instructions on channels and deferred calls.
//!
//! An operation that blocks is completed by another goroutine, which writes its outputs. They are live from the next
//! instruction on, so each is cleared first.

use goesc_runtime::{Address, Type, channel};

use super::operands::{List, Site};
use super::{Cpu, Exit};
use crate::machine::Frame;

#[inline(always)]
pub(crate) unsafe fn defer_outer(cpu: &mut Cpu, frame: u64, closure: u64) {
    // SAFETY: `FrameAddress` gave the word, in a call that is still under way.
    let frame = unsafe { Frame::at(frame as Address) };
    cpu.machine().insert_defer(frame, closure as Address);
}

#[inline(always)]
pub(crate) fn pop_defer(cpu: &mut Cpu) -> [u64; 2] {
    cpu.machine.pop_defer(cpu.fp).map_or([0, 0], |closure| [closure as u64, 1])
}

#[inline(always)]
pub(crate) fn make_channel(cpu: &mut Cpu, elem: Type, size: u64, site: Site) -> Result<Address, Exit> {
    let row = cpu.row(site);
    let made = channel::make(&mut cpu.machine.env.heap, elem, size as usize, row);
    Ok(cpu.check(made)?.cast())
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
pub(crate) unsafe fn receive_word(cpu: &mut Cpu, channel: u64) -> Result<(), Exit> {
    // SAFETY: the module's contract.
    unsafe {
        let [value, ok] = cleared_outputs(cpu);
        Ok(cpu.blocking().receive(channel as _, value.cast(), ok)?)
    }
}

#[inline(always)]
pub(crate) unsafe fn receive(cpu: &mut Cpu, channel: u64, into: u64) -> Result<(), Exit> {
    // SAFETY: the module's contract.
    unsafe {
        let [ok] = cleared_outputs(cpu);
        Ok(cpu.blocking().receive(channel as _, into as Address, ok)?)
    }
}

#[inline(always)]
pub(crate) unsafe fn select(cpu: &mut Cpu, cases: u64, count: u32, blocks: bool) -> Result<(), Exit> {
    // SAFETY: the module's contract.
    unsafe {
        let [chosen, ok] = cleared_outputs(cpu);
        Ok(cpu.blocking().select(cases as _, count as usize, blocks, chosen, ok)?)
    }
}
