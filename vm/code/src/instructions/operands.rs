//! The types in which the instruction table writes inputs and outputs.

use super::{Accumulator, Check, Class, Operand, Writes};

pub trait InputType {
    const KIND: Operand;
}

/// An input of arithmetic.
pub trait Scalar {
    type Value;

    fn from_word(word: u64) -> Self::Value;
}

pub trait OutputType {
    const KIND: Writes;
    /// What the instruction's work gives.
    type Value;
}

/// A register that holds an integer, a pointer or the bits of a `float32`. A handler may have variants that take it
/// from the accumulator, or as a constant.
pub struct Integer<const ACCUMULATES: bool, const CONSTANT: bool>;
pub type Slot = Integer<false, false>;
pub type Int = Integer<true, false>;
/// A name that ends in `K` may also be a constant.
pub type SlotK = Integer<false, true>;
pub type IntK = Integer<true, true>;

/// A register that holds a `float64`.
pub struct Double<const ACCUMULATES: bool, const CONSTANT: bool>;
pub type Float = Double<true, false>;
pub type FloatSlotK = Double<false, true>;
pub type FloatK = Double<true, true>;

/// A register of any kind, whose bits are only passed on.
pub struct WordK;
/// Some registers, of any kinds.
pub struct List;
/// The size of the running frame.
pub struct FrameSize;
/// Where an indirect call records its callees.
pub struct Seen;
/// An object in the running frame, or zero for none.
pub struct Object;
/// The allocation site that the statistics charge, or [`NO_SITE`].
pub struct Site;
/// The register that names the region to allocate in, or zero for the heap.
pub struct Region;
/// These are the statics of the same names.
pub struct Type;
pub struct MapType;
pub struct Function;
pub struct Native;
pub struct Selector;

pub const NO_SITE: u32 = u32::MAX;

const fn register(class: Class, accumulates: bool, constant: bool) -> Operand {
    let accumulator = if matches!(class, Class::Float) { Accumulator::Float } else { Accumulator::Integer };
    Operand::Register { class, accumulator: if accumulates { Some(accumulator) } else { None }, constant }
}

impl<const ACCUMULATES: bool, const CONSTANT: bool> InputType for Integer<ACCUMULATES, CONSTANT> {
    const KIND: Operand = register(Class::Integer, ACCUMULATES, CONSTANT);
}

impl<const ACCUMULATES: bool, const CONSTANT: bool> InputType for Double<ACCUMULATES, CONSTANT> {
    const KIND: Operand = register(Class::Float, ACCUMULATES, CONSTANT);
}

macro_rules! inputs {
    ($($($ty:ty),* => $kind:expr;)*) => {$($(
        impl InputType for $ty {
            const KIND: Operand = $kind;
        }
    )*)*};
}

inputs! {
    WordK => register(Class::Any, true, true);
    u32, Check, Selector => Operand::Small;
    u64, Type, MapType, Function, Native => Operand::Wide;
    List => Operand::List;
    FrameSize => Operand::FrameSize;
    Seen => Operand::Seen;
    Object => Operand::Object;
    Site => Operand::Site;
    Region => Operand::Region;
}

macro_rules! scalars {
    ($([$($generics:tt)*] $ty:ty => $value:ty, $from_word:expr;)*) => {$(
        impl<$($generics)*> Scalar for $ty {
            type Value = $value;

            #[inline(always)]
            fn from_word(word: u64) -> $value {
                $from_word(word)
            }
        }
    )*};
}

scalars! {
    [const A: bool, const C: bool] Integer<A, C> => u64, u64::from;
    [const A: bool, const C: bool] Double<A, C> => f64, f64::from_bits;
    [] WordK => u64, u64::from;
    [] u64 => u64, u64::from;
    [] u32 => u32, |word| word as u32;
}

/// A result that fills one register, extended to a word as its type says.
pub trait IntoWord {
    fn into_word(self) -> u64;
}

macro_rules! words {
    ($($($ty:ty),* => $accumulator:ident, |$value:ident| $word:expr;)*) => {$($(
        impl IntoWord for $ty {
            #[inline(always)]
            fn into_word(self) -> u64 {
                let $value = self;
                $word
            }
        }

        impl OutputType for $ty {
            const KIND: Writes = Writes::Register(Accumulator::$accumulator);
            type Value = $ty;
        }
    )*)*};
}

words! {
    bool, u8, u16, u32, u64, i8, i16, i32, i64 => Integer, |value| value as u64;
    f32 => Integer, |value| value.to_bits().into();
    f64 => Float, |value| value.to_bits();
}

/// The registers that a call's `Return` will set. The work gives the address of the function that it has entered.
pub struct Results;
/// A target, which is taken if the meaning is true.
pub struct Branch;
/// Targets, of which the work picks one.
pub struct Targets;
/// The instruction leaves the frame.
pub struct Leave;

macro_rules! outputs {
    ($($ty:ty => $kind:ident, $value:ty;)*) => {$(
        impl OutputType for $ty {
            const KIND: Writes = Writes::$kind;
            type Value = $value;
        }
    )*};
}

outputs! {
    () => Registers, ();
    [u64; 2] => Registers, [u64; 2];
    [u64; 3] => Registers, [u64; 3];
    Results => Registers, usize;
    Branch => Branch, bool;
    Targets => Jump, usize;
    Leave => Leave, ();
}
