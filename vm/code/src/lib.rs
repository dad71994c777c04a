//! Code as data: the instruction set, the graph that the compiler works on, and the bytecode that it ends with.
//!
//! Nothing here compiles or runs anything, and nothing holds the address of a function or a variable. Code names those
//! as [`Static`]s, which the machine resolves when it links a function.

#![forbid(unsafe_code)]

mod bytecode;
pub mod frame;
pub mod graph;
pub mod instructions;
mod metadata;
pub mod probes;
pub mod profile;
mod statics;
pub mod variables;

pub use bytecode::{Bytecode, Line, fuel_for};
pub use instructions::{Accumulator, BoundsKind, Check, Class, Effect, Mode, Op, OpInfo, Operand, Writes};
pub use metadata::{FrameObject, InlinedCall, InlinedId, LivePointer, Metadata, Position};
pub use statics::{Data, Selector, Source, Static, StaticId, Statics};
