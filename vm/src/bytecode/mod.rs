//! The instruction set, and the functions that are compiled to it.
//!
//! An instruction is the address of its handler, then its inputs, then its outputs. Registers are untyped words named
//! by their offset in the frame; the instruction says what they hold.

mod code;
mod function;
pub(crate) mod instructions;
mod operand;
mod relations;
pub(crate) mod sequences;

pub use code::Code;
pub(crate) use code::Selector;
pub use function::{Compiled, FrameObject, Function, Source};
pub(crate) use function::{InlinedCall, InlinedId, LivePointer, Location};
pub(crate) use instructions::Op;
pub(crate) use operand::{Accumulator, Effect, Mode, OpInfo, Operand, Outcome};
