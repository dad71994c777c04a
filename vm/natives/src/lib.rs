//! The Rust halves of the built-in packages that need only memory, not the machine.
//!
//! A native is a bodyless Go function, bound to a plain Rust function (see `marshal`). Each package has one module,
//! whose `find` lists its natives. The machine has the table of which package goes with which.

mod cells;
pub mod crypto;
mod env;
pub mod errors;
pub mod fmt;
pub mod host;
pub mod maps;
mod marshal;
pub mod math;
pub mod order;
pub mod rand;
pub mod scratch;
pub mod strconv;
pub mod testing;
pub mod text;
pub mod time;
pub mod unicode;
pub mod utf8;

pub use cells::Cells;
pub use env::{Env, Fault};
pub use marshal::{Argument, Call, Callable, Context, Metered, Native, Results, Words};
