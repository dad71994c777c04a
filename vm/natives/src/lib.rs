//! The Rust halves of the built-in packages that need only memory, not the machine.
//!
//! A native is a bodyless Go function, bound to a plain Rust function (see `marshal`). Each package has one module,
//! whose `find` lists its natives.

mod env;
mod marshal;
mod output;

pub use env::Env;
pub use marshal::{Callable, Fault, Native, Results, Words};
pub use output::{Output, Stream};

/// The native `name` of the package at import path `package`.
pub fn find(package: &str, name: &str) -> Option<Native<Env>> {
    let _ = name;
    match package {
        _ => None,
    }
}
