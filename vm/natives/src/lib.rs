//! The Rust halves of the built-in packages that need only memory, not the machine.
//!
//! A native is a bodyless Go function, bound to a plain Rust function (see `marshal`). Each package has one module,
//! whose `find` lists its natives.

mod env;
mod errors;
pub mod fmt;
mod host;
mod maps;
mod marshal;
mod math;
mod order;
mod rand;
pub mod scratch;
mod strconv;
mod testing;
mod text;
mod time;
mod unicode;
mod utf8;

pub use env::Env;
pub use host::borrow as borrow_descriptor;
pub use marshal::{Callable, Fault, Metered, Native, Results, Words};

/// The native `name` of the package at import path `package`.
pub fn find(package: &str, name: &str) -> Option<Native<Env>> {
    match package {
        "errors" => errors::find(name),
        "internal/order" => order::find(name),
        "internal/random" | "math/rand" | "math/rand/v2" => rand::find(name),
        "internal/text" => text::find_shared(name),
        "maps" => maps::find(name),
        "math" => math::find(name),
        "math/bits" => math::bits::find(name),
        "strconv" => strconv::find(name),
        "strings" => text::find_strings(name),
        "unicode" => unicode::find(name),
        "unicode/utf8" => utf8::find(name),
        "internal/host" => host::find(name),
        "testing" => testing::find(name),
        "time" => time::find(name),
        _ => None,
    }
}
