//! What `Options::leaks` finds.

use goesc_ir::FuncId;
use goesc_runtime::heap::Count;
use goesc_syntax::Pos;

use crate::Charge;

#[derive(Clone, Debug, Default)]
pub struct Leaks {
    /// The live heap at the largest that it was seen.
    pub largest: Count,
    /// What held it, most bytes first. No object is in two.
    pub retained: Vec<Retained>,
    /// At the end of the run, most bytes first.
    pub stuck: Vec<Stuck>,
}

/// The objects at a path and below it, but for those that a longer path's entry has.
#[derive(Clone, Debug)]
pub struct Retained {
    pub path: String,
    pub count: Count,
    /// The bytes among them that would stay alive if the pointers at the path were cleared.
    pub shared_bytes: u64,
    /// The longer paths that have the most of it.
    pub parts: Vec<(String, Count)>,
    /// Other ways to the objects: a path that is part of `path` or of one below it, and another that leads there too.
    pub also: Vec<(String, String)>,
    pub sites: Vec<(Charge, Count)>,
}

/// A place in a function.
pub type Place = (FuncId, Pos);

/// The goroutines that wait for ever at one place, in one way.
#[derive(Clone, Debug)]
pub struct Stuck {
    /// The innermost call in the user's code, or else in a library.
    pub place: Place,
    /// As a stack trace has it.
    pub state: String,
    pub goroutines: u64,
    /// The calls under way in the oldest of them, innermost first.
    pub calls: Vec<Place>,
    /// Their `go` statements, and how many each started.
    pub started: Vec<(Place, u64)>,
    /// The heap objects that only stuck goroutines keep alive. One that several entries share counts in one of them.
    pub count: Count,
    pub holds: Vec<Retained>,
    pub stack_bytes: u64,
}
