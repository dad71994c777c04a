//! Tests a goesc binary with random Go programs: against itself in its other modes, and against Go.

#![forbid(unsafe_code)]

mod compare;
mod go;
mod modules;
mod process;
mod tree;
mod write;

pub use compare::{Comparison, Difference, Goesc, INLINING, MODES};
pub use go::Go;
pub use tree::Node;
pub use write::{Recipe, program};
