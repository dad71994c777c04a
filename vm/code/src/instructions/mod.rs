//! The instruction set. [`instruction_table!`](crate::instruction_table) lists it once, and the opcodes, what the compiler
//! knows of each, constant folding and the interpreter's decoders all expand from that.

pub mod arithmetic;
mod checks;
mod info;
pub mod operands;
mod relations;
mod table;

use arithmetic::*;
pub use checks::{BoundsKind, Check};
pub use info::{Accumulator, Class, Effect, Mode, OpInfo, Operand, Writes};
use operands::*;

/// A row of the table.
pub trait Instruction {
    const INFO: OpInfo;
}

/// The output of a row, which is nothing if the row names none.
#[macro_export]
macro_rules! output_type {
    () => {
        ()
    };
    ($output:ty) => {
        $output
    };
}

macro_rules! define_meaning {
    ($name:ident $inputs:tt $output:ty;) => {};
    ($name:ident ($($input:ident: $kind:ty),*) $output:ty; $meaning:expr) => {
        impl row::$name {
            #[inline(always)]
            pub fn meaning($($input: <$kind as Scalar>::Value),*) -> <$output as OutputType>::Value {
                $meaning
            }
        }
    };
}

macro_rules! evaluate {
    ($words:ident $name:ident $inputs:tt) => { None };
    ($words:ident $name:ident ($($kind:ty),*) $meaning:expr) => {
        Some(row::$name::meaning($(<$kind as Scalar>::from_word($words.next()??)),*).into_word())
    };
}

macro_rules! define_instructions {
    ($(
        $(#[$doc:meta])+
        $effect:ident $name:ident($($input:ident: $kind:ty),*) $(-> $output:ty)? $(= $meaning:expr)?;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Op { $($(#[$doc])+ $name),* }

        /// A type for each instruction, so that handlers can be generic over them.
        pub mod row { $(pub struct $name;)* }

        $(impl Instruction for row::$name {
            const INFO: OpInfo = OpInfo {
                name: stringify!($name),
                inputs: &[$(<$kind as InputType>::KIND),*],
                writes: <$crate::output_type!($($output)?) as OutputType>::KIND,
                effect: Effect::$effect,
            };
        }

        define_meaning!($name ($($input: $kind),*) $crate::output_type!($($output)?); $($meaning)?);)*

        static INFOS: [OpInfo; Op::COUNT] = [$(row::$name::INFO),*];

        impl Op {
            pub const COUNT: usize = [$(Op::$name),*].len();
            pub const ALL: [Op; Op::COUNT] = [$(Op::$name),*];

            /// The result of arithmetic, or whether a branch is taken, if `words` has a value for every input.
            pub fn evaluate(self, mut words: impl Iterator<Item = Option<u64>>) -> Option<u64> {
                match self {
                    $(Op::$name => evaluate!(words $name ($($kind),*) $($meaning)?)),*
                }
            }
        }
    };
}

table::instruction_table!(define_instructions);

impl Op {
    #[inline]
    pub fn info(self) -> &'static OpInfo {
        &INFOS[self as usize]
    }
}
