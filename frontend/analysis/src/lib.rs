//! Inlining and escape analysis: gives every allocation site a home.
//!
//! [`Program`] drives it all, one function at a time and only when that function is needed.

#![forbid(unsafe_code)]

mod digest;
mod escape;
mod go_rules;
mod inline;
mod known;
mod messages;
pub mod paths;
mod patterns;
mod precise;
mod program;
mod survey;

pub use digest::Digested;
pub use escape::{Action, Cause, Ending, Exit, Holder, Hop, Leaks, Route, Sink, Step};
pub use go_rules::Rule;
pub use messages::{Message, Phrase};
pub use patterns::site_of;
pub use precise::{Callee as PlannedCallee, Guard, Limit, Plan, Region, Rooms, Shape, Storage, VersionId};
pub use program::{Demand, EscapeMode, Options, Program};
