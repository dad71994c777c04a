//! Go source text to a syntax tree.

#![forbid(unsafe_code)]

mod ids;

pub use ids::{Id, IdVec};
