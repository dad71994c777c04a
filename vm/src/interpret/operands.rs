//! The operand types of the instruction table. Each tells the compiler its kind, and decodes itself.

use goesc_ir::SiteId;
use goesc_runtime::map::MapType;
use goesc_runtime::{Address, Type};

use super::fault::Check;
use super::{Cpu, Flow};
use crate::bytecode::{Accumulator, Function, Mode, Operand, Outcome};
use crate::machine::{Frame, Ip};

pub(crate) trait Input {
    const KIND: Operand;
    type Value;

    unsafe fn read(cpu: &mut Cpu, mode: &mut Mode) -> Self::Value;
}

pub(crate) trait Output {
    const KIND: Outcome;
    type Value;

    unsafe fn write(cpu: &mut Cpu, value: Self::Value) -> Flow;
}

/// A register that holds an integer, a pointer or a `float32`.
pub(crate) struct Word<const ACCUMULATES: bool, const CONSTANT: bool>;
pub(crate) type Slot = Word<false, false>;
pub(crate) type Int = Word<true, false>;
/// A name that ends in `K` may also be a constant.
pub(crate) type SlotK = Word<false, true>;
pub(crate) type IntK = Word<true, true>;

impl<const ACCUMULATES: bool, const CONSTANT: bool> Input for Word<ACCUMULATES, CONSTANT> {
    const KIND: Operand = Operand::Register {
        accumulator: if ACCUMULATES { Some(Accumulator::Integer) } else { None },
        constant: CONSTANT,
    };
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

/// A register that holds a `float64`.
pub(crate) struct Double<const ACCUMULATES: bool, const CONSTANT: bool>;
pub(crate) type Float = Double<true, false>;
pub(crate) type FloatSlotK = Double<false, true>;
pub(crate) type FloatK = Double<true, true>;

impl<const ACCUMULATES: bool, const CONSTANT: bool> Input for Double<ACCUMULATES, CONSTANT> {
    const KIND: Operand = Operand::Register {
        accumulator: if ACCUMULATES { Some(Accumulator::Float) } else { None },
        constant: CONSTANT,
    };
    type Value = f64;

    #[inline(always)]
    unsafe fn read(cpu: &mut Cpu, mode: &mut Mode) -> f64 {
        let accumulated = { *mode }.step(ACCUMULATES, CONSTANT).0;
        // SAFETY: a float is encoded as any other word.
        let bits = unsafe { Word::<ACCUMULATES, CONSTANT>::read(cpu, mode) };
        if accumulated { cpu.float } else { f64::from_bits(bits) }
    }
}

/// The size of the running frame.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub(crate) struct FrameSize(pub u32);

/// An allocation site, or none.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub(crate) struct Site(pub u32);

impl Site {
    pub const NONE: Site = Site(u32::MAX);

    #[inline(always)]
    pub fn id(self) -> Option<SiteId> {
        (self.0 != Self::NONE.0).then_some(SiteId(self.0))
    }
}

pub(crate) type Callee = &'static Function;

macro_rules! constants {
    ($($ty:ty => $kind:ident),*) => {$(
        impl Input for $ty {
            const KIND: Operand = Operand::$kind;
            type Value = $ty;

            #[inline(always)]
            unsafe fn read(cpu: &mut Cpu, _: &mut Mode) -> $ty {
                // SAFETY: the encoder wrote one, at the width of its kind.
                unsafe { cpu.ip.take() }
            }
        }
    )*};
}

constants!(u32 => Small, Check => Small, u64 => Wide, Type => Type, Callee => Function, Site => Site);
constants!(FrameSize => FrameSize, &'static MapType => Wide, crate::natives::Native => Wide);

/// Some registers of one frame.
#[derive(Clone, Copy)]
pub(crate) struct List {
    slots: Ip,
    frame: Frame,
    pub len: usize,
}

impl List {
    /// The next `len` operands.
    #[inline(always)]
    pub fn take(cpu: &mut Cpu, len: usize) -> List {
        let list = List { slots: cpu.ip, frame: cpu.fp, len };
        cpu.ip = cpu.ip.offset((len * size_of::<u32>()) as isize);
        list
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

impl Input for List {
    const KIND: Operand = Operand::List;
    type Value = List;

    #[inline(always)]
    unsafe fn read(cpu: &mut Cpu, mode: &mut Mode) -> List {
        // SAFETY: a list starts with its length.
        let len = unsafe { cpu.ip.take::<u32>() };
        List::take(cpu, mode.list_len().unwrap_or(len as usize))
    }
}

/// A result that fits the integer accumulator.
pub(crate) trait IntoWord {
    fn into_word(self) -> u64;
}

macro_rules! words {
    ($($ty:ty),*) => {$(
        impl IntoWord for $ty {
            #[inline(always)]
            fn into_word(self) -> u64 {
                self as u64
            }
        }
    )*};
}

words!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, Address);

impl IntoWord for f32 {
    #[inline(always)]
    fn into_word(self) -> u64 {
        self.to_bits().into()
    }
}

/// One register, which gets the value extended to a word as its type says.
impl<T: IntoWord> Output for T {
    const KIND: Outcome = Outcome::Value(Accumulator::Integer);
    type Value = T;

    #[inline(always)]
    unsafe fn write(cpu: &mut Cpu, value: T) -> Flow {
        cpu.integer = value.into_word();
        // SAFETY: the encoder wrote a register.
        unsafe { cpu.fp.set(cpu.ip.take(), cpu.integer) };
        Flow::Next
    }
}

impl Output for f64 {
    const KIND: Outcome = Outcome::Value(Accumulator::Float);
    type Value = f64;

    #[inline(always)]
    unsafe fn write(cpu: &mut Cpu, value: f64) -> Flow {
        cpu.float = value;
        // SAFETY: the encoder wrote a register.
        unsafe { cpu.fp.set(cpu.ip.take(), value.to_bits()) };
        Flow::Next
    }
}

impl<const N: usize> Output for [u64; N] {
    const KIND: Outcome = Outcome::Values;
    type Value = [u64; N];

    #[inline(always)]
    unsafe fn write(cpu: &mut Cpu, values: [u64; N]) -> Flow {
        for value in values {
            // SAFETY: the encoder wrote `N` registers.
            unsafe { cpu.fp.set(cpu.ip.take(), value) };
        }
        Flow::Next
    }
}

/// No outputs, or ones that the instruction's body decodes itself.
impl Output for () {
    const KIND: Outcome = Outcome::Values;
    type Value = ();

    #[inline(always)]
    unsafe fn write(_: &mut Cpu, (): ()) -> Flow {
        Flow::Next
    }
}

/// The registers that a call's `Return` will set. The body has entered the callee.
pub(crate) struct Results;

impl Output for Results {
    const KIND: Outcome = Outcome::Values;
    type Value = ();

    #[inline(always)]
    unsafe fn write(_: &mut Cpu, (): ()) -> Flow {
        Flow::Jump
    }
}

/// A target, which is taken if the body is true.
pub(crate) struct Branch;

impl Output for Branch {
    const KIND: Outcome = Outcome::Branch;
    type Value = bool;

    #[inline(always)]
    unsafe fn write(cpu: &mut Cpu, taken: bool) -> Flow {
        if taken {
            // SAFETY: the encoder wrote one target.
            return unsafe { Targets::write(cpu, 0) };
        }
        cpu.ip = cpu.ip.offset(size_of::<Ip>() as isize);
        Flow::Next
    }
}

/// Targets, of which the body picks one. They are whole addresses, since all that follows a jump waits for its target.
pub(crate) struct Targets;

impl Output for Targets {
    const KIND: Outcome = Outcome::Jump;
    type Value = usize;

    #[inline(always)]
    unsafe fn write(cpu: &mut Cpu, index: usize) -> Flow {
        // SAFETY: the encoder wrote more than `index` targets.
        cpu.ip = unsafe { cpu.ip.offset((index * size_of::<Ip>()) as isize).take() };
        Flow::Jump
    }
}

/// The body has left the frame.
pub(crate) struct Leave;

impl Output for Leave {
    const KIND: Outcome = Outcome::Leave;
    type Value = ();

    #[inline(always)]
    unsafe fn write(_: &mut Cpu, (): ()) -> Flow {
        Flow::Return
    }
}
