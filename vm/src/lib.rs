//! The bytecode, its compiler, and the machine that runs it.

mod bytecode;
mod compile;
mod interpret;
mod machine;
mod natives;
mod options;
mod outcome;

pub use compile::listing;
pub use machine::run;
pub use natives::native_has_heap;
pub use options::Options;
pub use outcome::*;
