//! The machine that runs a program. Each module below uses only those that are declared before it.

pub mod findings;
mod options;
mod outcome;
pub mod recording;

mod frontend;

mod image;

mod machine;

mod natives;

mod interpret;

mod tier;

mod run;

pub use natives::native_has_heap;
pub use options::{Jit, Options};
pub use outcome::*;
pub use run::run;
