//! Go's type system: types, constants, and the checker that gives them to a syntax tree.
//!
//! Needs: trees without syntax errors.
//! Ensures: if a query succeeds, the code it covers is valid Go, each of its expressions has an entry in
//! [`Info`], and every type has its underlying type.
//! Method: a declaration is resolved when something first needs it, and only as far as is needed. Naming a
//! defined type doesn't even read its definition. So any cycle that is met is an error in the program, and a
//! library costs only what is used of it. Rules that would need more, such as "a map's key is comparable",
//! wait until no declaration is half resolved.
//! Gives up: library code is trusted, and skips the rules that have no bearing on its meaning.
//! Ends because: each declaration is resolved once, and instantiation that would never end is refused before
//! instances are expanded.

#![forbid(unsafe_code)]

mod checker;
mod constant;
mod decl;
mod digest;
mod expr;
mod generics;
pub mod graph;
mod info;
mod lasting;
mod loader;
mod object;
mod queries;
mod report;
mod rules;
mod scope;
mod stmt;
mod types;

pub use checker::{Checker, Options};
pub use constant::{Constant, Text, quote};
pub use digest::{Digest, FuncDigest, Startup};
pub use info::{Info, Mode};
pub use lasting::{LastingMember, LastingName, LastingPos, LastingType};
pub use loader::{GoVersion, LATEST_VERSION, Loader, Origin, PackageSource};
pub use object::{Builtin, FieldPath, Func, Initializer, Method, Object, ObjectId, ObjectKind, Selection};
pub use queries::Checked;
pub use types::*;
