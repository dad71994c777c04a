//! Lets machine code call the interpreter's work for an instruction, so that no such work is written twice.

use goesc_code::instructions::operands::{IntoWord, OutputType};
use goesc_code::instructions::row;
use goesc_code::{Mode, Op, instruction_table};
use goesc_jit::MOST_DIRECT_WORDS;
use goesc_runtime::map::MapType;

use super::Engine;
use crate::image::Ip;
use crate::interpret::{self, Work};
use crate::machine::Frame;

type Step = unsafe extern "C" fn(&mut Engine, Frame, isize, Ip) -> isize;

struct Stepper<I, const MODE: u8>(I);

impl<I: Work, const MODE: u8> Stepper<I, MODE> {
    const IS_USED: bool = I::INFO.effect.is_outlined()
        && I::INFO.allows(Mode(MODE))
        && (I::INFO.has_list() || Mode(MODE).accumulator() == 0);
    const THUNK: Option<Step> = if Self::IS_USED { Some(Self::run) } else { None };

    unsafe extern "C" fn run(engine: &mut Engine, fp: Frame, fuel: isize, ip: Ip) -> isize {
        engine.machine.registers.fuel = fuel;
        // SAFETY: machine code has completed the frames, and `ip` is such an instruction.
        unsafe {
            if let Some(stop) = interpret::step::<I, MODE>(ip, fp, &mut engine.machine) {
                engine.attend(stop);
            }
        }
        engine.machine.registers.fuel
    }
}

const fn steppers<I: Work>() -> [Option<Step>; Mode::COUNT] {
    macro_rules! modes {
        ($($mode:literal)*) => { [$(Stepper::<I, $mode>::THUNK),*] };
    }
    modes!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
}

macro_rules! step_table {
    ($($(#[$doc:meta])+ $effect:ident $name:ident $inputs:tt $(-> $output:ty)? $(= $meaning:expr)?;)*) => {
        pub fn step(op: Op, mode: Mode) -> u64 {
            let thunks = match op {
                $(Op::$name => const { steppers::<row::$name>() }),*
            };
            thunks[mode.0 as usize].expect("the instruction calls the runtime") as usize as u64
        }
    };
}

instruction_table!(step_table);

/// An input that machine code passes in a register.
trait FromWord {
    unsafe fn from_word(word: u64) -> Self;
}

impl FromWord for u64 {
    unsafe fn from_word(word: u64) -> u64 {
        word
    }
}

impl FromWord for u32 {
    unsafe fn from_word(word: u64) -> u32 {
        word as u32
    }
}

impl FromWord for f64 {
    unsafe fn from_word(word: u64) -> f64 {
        f64::from_bits(word)
    }
}

impl FromWord for &'static MapType {
    unsafe fn from_word(word: u64) -> Self {
        // SAFETY: the operand is the address of one.
        unsafe { &*(word as *const MapType) }
    }
}

trait FromWords {
    const LEN: usize;

    unsafe fn from_words(words: [u64; MOST_DIRECT_WORDS]) -> Self;
}

macro_rules! tuples {
    ($($len:literal: $($input:ident $index:literal)*;)*) => {$(
        impl<$($input: FromWord),*> FromWords for ($($input,)*) {
            const LEN: usize = $len;

            #[inline(always)]
            #[allow(unused, clippy::unused_unit, reason = "some instructions have no inputs")]
            unsafe fn from_words(words: [u64; MOST_DIRECT_WORDS]) -> Self {
                // SAFETY: each word is its input.
                unsafe { ($($input::from_word(words[$index]),)*) }
            }
        }
    )*};
}

tuples! {
    0: ;
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
}

/// What fits the two registers that a C function returns.
#[repr(C)]
struct Results(u64, u64);

macro_rules! results {
    ($($($ty:ty),* => |$value:pat_param| $results:expr;)*) => {$($(
        impl From<$ty> for Results {
            #[inline(always)]
            fn from($value: $ty) -> Results {
                $results
            }
        }
    )*)*};
}

results! {
    () => |()| Results(0, 0);
    bool, i8, u64 => |value| Results(value.into_word(), 0);
    [u64; 2] => |[first, second]| Results(first, second);
}

unsafe extern "C" fn work<I>(engine: &mut Engine, a: u64, b: u64, c: u64, d: u64, e: u64) -> Results
where
    I: Work<Inputs: FromWords, Output: OutputType<Value: Into<Results>>>,
{
    let words = [a, b, c, d, e];
    // SAFETY: machine code passes the instruction's inputs, and then its frame if there is room.
    unsafe {
        let fp = words.get(I::Inputs::LEN).map_or(Frame::NONE, |&base| Frame::at(base as _));
        interpret::work::<I>(I::Inputs::from_words(words), fp, &mut engine.machine).into()
    }
}

/// The instructions that can't fail, block, allocate or walk the stack.
pub fn direct(op: Op) -> Option<u64> {
    macro_rules! among {
        ($($name:ident)*) => {
            match op {
                $(Op::$name => Some(work::<row::$name> as *const () as u64),)*
                _ => None,
            }
        };
    }
    among!(
        FloatToUint Zero Copy CopyElements BytesEqual StringCompare DecodeRune CountRunes Implements Defer PopDefer
        MapGet64 MapGet32 MapGetString MapDelete64 MapDelete32 MapDeleteString MapClear MapIterate MapNext
        OpenRegion CloseRegions
    )
}
