//! How each operand type of the instruction table is read or written.

use goesc_code::instructions::operands::{self as kind, Double, IntK, Integer, IntoWord, NO_SITE, OutputType};
use goesc_code::profile::{Edge, Seen};
use goesc_code::{Check, Mode};
use goesc_ir::SiteId;
use goesc_runtime::Type;
use goesc_runtime::heap::RegionId;
use goesc_runtime::map::MapType;

use super::{Cpu, Flow};
use crate::image::{Function, Ip, Unaligned};
use crate::machine::Frame;
use crate::natives::Native;

pub trait Input {
    type Value;

    unsafe fn read(cpu: &mut Cpu, mode: &mut Mode) -> Self::Value;
}

pub trait Output: OutputType {
    unsafe fn write(cpu: &mut Cpu, value: Self::Value) -> Flow;
}

impl<const ACCUMULATES: bool, const CONSTANT: bool> Input for Integer<ACCUMULATES, CONSTANT> {
    type Value = u64;

    #[inline(always)]
    unsafe fn read(cpu: &mut Cpu, mode: &mut Mode) -> u64 {
        let (accumulated, constant) = mode.step(ACCUMULATES, CONSTANT);
        // SAFETY: the encoder wrote a constant or a register, as the mode says.
        unsafe {
            if constant {
                return cpu.ip.take();
            }
            let slot = cpu.ip.take();
            if accumulated { cpu.integer } else { cpu.fp.get(slot) }
        }
    }
}

impl<const ACCUMULATES: bool, const CONSTANT: bool> Input for Double<ACCUMULATES, CONSTANT> {
    type Value = f64;

    #[inline(always)]
    unsafe fn read(cpu: &mut Cpu, mode: &mut Mode) -> f64 {
        let accumulated = { *mode }.step(ACCUMULATES, CONSTANT).0;
        // SAFETY: a float is encoded as any other word.
        let bits = unsafe { Integer::<ACCUMULATES, CONSTANT>::read(cpu, mode) };
        if accumulated { cpu.float } else { f64::from_bits(bits) }
    }
}

macro_rules! inputs {
    ($cpu:ident, $mode:ident; $($($kind:ty),* => $value:ty = $read:expr;)*) => {$($(
        impl Input for $kind {
            type Value = $value;

            #[inline(always)]
            #[allow(unused_variables, reason = "only a register or a list has variants")]
            unsafe fn read($cpu: &mut Cpu, $mode: &mut Mode) -> $value {
                // SAFETY: the encoder wrote the operand, at the width of its kind.
                unsafe { $read }
            }
        }
    )*)*};
}

inputs! {
    cpu, mode;
    kind::WordK => u64 = IntK::read(cpu, mode);
    u32, kind::Selector, kind::Object, kind::FrameSize => u32 = cpu.ip.take();
    u64 => u64 = cpu.ip.take();
    Check => Check = cpu.ip.take();
    kind::Seen => &'static mut Seen = cpu.ip.take_mut();
    kind::Type => Type = cpu.ip.take();
    kind::MapType => &'static MapType = cpu.ip.take();
    kind::Function => &'static Function = cpu.ip.take();
    kind::Native => &'static Native = cpu.ip.take();
    kind::Site => Option<SiteId> = Some(cpu.ip.take()).filter(|&site| site != NO_SITE).map(SiteId);
    kind::Region => RegionId = match cpu.ip.take() {
        0 => RegionId::NONE,
        slot => RegionId(cpu.fp.get(slot) as u32),
    };
    kind::List => List = {
        let len = cpu.ip.take::<u32>();
        List::take(cpu, mode.list_len().unwrap_or(len as usize))
    };
}

/// Some registers of one frame.
#[derive(Clone, Copy)]
pub struct List {
    slots: Ip,
    frame: Frame,
    pub len: usize,
}

impl List {
    /// The next `len` operands.
    #[inline(always)]
    pub fn take(cpu: &mut Cpu, len: usize) -> List {
        let list = List::at(cpu.ip, cpu.fp, len);
        cpu.ip = cpu.ip.offset((len * size_of::<u32>()) as isize);
        list
    }

    /// The `len` registers of `frame` that the code names at `slots`.
    #[inline(always)]
    pub fn at(slots: Ip, frame: Frame, len: usize) -> List {
        List { slots, frame, len }
    }

    #[inline(always)]
    pub unsafe fn address(self, index: usize) -> *mut u64 {
        debug_assert!(index < self.len);
        // SAFETY: the index is in the list.
        self.frame.address(unsafe { self.slots.offset((index * size_of::<u32>()) as isize).take() }).cast()
    }

    #[inline(always)]
    pub unsafe fn get(self, index: usize) -> u64 {
        // SAFETY: the list names registers of a live frame.
        unsafe { self.address(index).read() }
    }

    #[inline(always)]
    pub unsafe fn set(self, index: usize, value: u64) {
        // SAFETY: as in `get`.
        unsafe { self.address(index).write(value) }
    }
}

macro_rules! outputs {
    ($cpu:ident, $value:ident; $($($kind:ty),* => $write:expr;)*) => {$($(
        impl Output for $kind {
            #[inline(always)]
            #[allow(unused_variables, unused_unsafe, reason = "some write nothing")]
            unsafe fn write($cpu: &mut Cpu, $value: Self::Value) -> Flow {
                // SAFETY: the encoder wrote as many registers or targets as the kind has.
                unsafe { $write }
            }
        }
    )*)*};
}

outputs! {
    cpu, value;
    bool, u8, u16, u32, u64, i8, i16, i32, i64, f32 => {
        cpu.integer = value.into_word();
        cpu.fp.set(cpu.ip.take(), cpu.integer);
        Flow::Next
    };
    f64 => {
        cpu.float = value;
        cpu.fp.set(cpu.ip.take(), value.to_bits());
        Flow::Next
    };
    [u64; 2], [u64; 3] => {
        for word in value {
            cpu.fp.set(cpu.ip.take(), word);
        }
        Flow::Next
    };
    // There are no outputs, or the work has decoded them itself.
    () => Flow::Next;
    // The work has entered this callee.
    kind::Results => {
        let function = &*(value as *const Function);
        Flow::Call { toll: function.toll(), pauses: function.count_call() }
    };
    // The work has gone back to the caller.
    kind::Leave => Flow::Return;
    kind::Targets => {
        let edge: &mut Edge = cpu.ip.offset((value * size_of::<Edge>()) as isize).take_mut();
        (cpu.ip, edge.count) = (Ip::of_target(edge.target), edge.count.wrapping_add(1));
        Flow::Jump { toll: edge.toll as isize, pauses: edge.count as u16 & edge.period == 0 }
    };
    kind::Branch => if value {
        kind::Targets::write(cpu, 0)
    } else {
        cpu.ip = cpu.ip.offset(size_of::<Edge>() as isize);
        let passed: &mut Unaligned<u32> = cpu.ip.take_mut();
        passed.0 = passed.0.wrapping_add(1);
        Flow::Next
    };
}
