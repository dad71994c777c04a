//! Expands the instruction table to a decoder for each row, and to the handlers of its variants.

use goesc_code::instructions::operands::*;
use goesc_code::instructions::{Instruction, row};
use goesc_code::{Check, Mode, Op, instruction_table, output_type};

use super::operands::{Input, Output};
use super::{Cpu, Exit, Flow, Handler, Variant};

/// The operands of a row.
pub trait Decode: Instruction {
    type Inputs;
    type Output: Output;

    unsafe fn inputs(cpu: &mut Cpu, mode: Mode) -> Self::Inputs;
}

/// What a row does. That is its meaning if the table gives one, and else it is in `work`.
pub trait Work: Decode {
    unsafe fn work(cpu: &mut Cpu, inputs: Self::Inputs) -> Result<<Self::Output as OutputType>::Value, Exit>;

    /// Runs the instruction whose operands are at `cpu.ip`.
    #[inline(always)]
    unsafe fn execute(cpu: &mut Cpu, mode: Mode) -> Result<Flow, Exit> {
        // SAFETY: the contract of the `interpret` module.
        unsafe {
            let inputs = Self::inputs(cpu, mode);
            let value = Self::work(cpu, inputs)?;
            Ok(Self::Output::write(cpu, value))
        }
    }
}

macro_rules! work_by_meaning {
    ($name:ident $inputs:tt) => {};
    ($name:ident ($($input:ident),*) $meaning:expr) => {
        impl Work for row::$name {
            #[inline(always)]
            unsafe fn work(_: &mut Cpu, ($($input,)*): Self::Inputs) -> Result<<Self::Output as OutputType>::Value, Exit> {
                Ok(row::$name::meaning($($input),*))
            }
        }
    };
}

macro_rules! decoders {
    ($(
        $(#[$doc:meta])+
        $effect:ident $name:ident($($input:ident: $kind:ty),*) $(-> $output:ty)? $(= $meaning:expr)?;
    )*) => {
        $(impl Decode for row::$name {
            type Inputs = ($(<$kind as Input>::Value,)*);
            type Output = output_type!($($output)?);

            #[inline(always)]
            #[allow(unused, clippy::unused_unit, reason = "some rows have no inputs")]
            unsafe fn inputs(cpu: &mut Cpu, mut mode: Mode) -> Self::Inputs {
                // SAFETY: the contract of the `interpret` module.
                unsafe { ($(<$kind as Input>::read(cpu, &mut mode),)*) }
            }
        }

        work_by_meaning!($name ($($input),*) $($meaning)?);)*

        static HANDLERS: [[Option<Handler>; Mode::COUNT]; Op::COUNT] = [$(variants::<row::$name>()),*];
    };
}

instruction_table!(decoders);

const fn variants<I: Work>() -> [Option<Handler>; Mode::COUNT] {
    macro_rules! modes {
        ($($mode:literal)*) => { [$(Variant::<I, $mode>::HANDLER),*] };
    }
    modes!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
}

pub fn handler_of(op: Op, mode: Mode) -> Handler {
    HANDLERS[op as usize][mode.0 as usize].expect("the mode suits the instruction")
}
