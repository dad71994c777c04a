//! The typed tree in which everything implicit is explicit, and the lowering that builds it.

#![forbid(unsafe_code)]

mod dump;
mod lower;
pub mod traits;
mod tree;

pub use lower::{KnownStarters, LastingFunc, LastingGlobal, Lowerer};
pub use traits::{Atomicity, Intrinsic, Traits};
pub use tree::*;
