//! Go's type system: types, constants, and the checker that gives them to a syntax tree.

#![forbid(unsafe_code)]
#![allow(dead_code)]

mod checker;
mod constant;
mod info;
mod loader;
mod object;
mod types;

pub use checker::{Checked, Checker, Options};
pub use constant::{Constant, Text, quote};
pub use info::{Info, Mode};
pub use loader::{GoVersion, LATEST_VERSION, Loader, Origin, PackageSource};
pub use object::{Builtin, FieldPath, Func, Initializer, Method, Object, ObjectId, ObjectKind, Selection};
pub use types::*;
