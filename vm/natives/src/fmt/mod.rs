//! The part of package `fmt` that needs no machine: reading formats, and printing booleans, numbers, strings and bytes.

mod basic;
mod directive;
mod format;
mod numbers;

pub use basic::Basic;
pub use directive::Directive;
pub use format::Progress;
pub use numbers::Integer;
