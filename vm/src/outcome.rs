//! What a run reports.

use std::time::Duration;

use goesc_ir::{FuncId, SiteId};
pub use goesc_runtime::heap::Count;
use goesc_syntax::{Diagnostic, Pos, Symbol};

pub struct Outcome {
    pub ending: Ending,
    pub statistics: Statistics,
    /// With `Options::leaks`.
    pub leaks: Option<crate::findings::Leaks>,
}

#[derive(Debug)]
pub enum Ending {
    /// `main` returned, with status 0, or the program called `os.Exit`.
    Exited(i32),
    /// A panic or a fatal error, which has been reported on the program's stderr.
    Crashed,
    /// The process is to die of this signal.
    Killed(i32),
    /// Library code that the program needed could not be compiled.
    Refused(Vec<Diagnostic>),
}

/// Bytes are those that Go would allocate. What built-in packages allocate to initialise their variables is left out.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub wall_time: Duration,
    pub heap: Count,
    pub freed_objects: u64,
    /// With `Options::census`, the objects that were reachable at the end; otherwise those not yet freed.
    pub live_objects: u64,
    pub peak_heap_bytes: u64,
    /// The size of the heap at the end, with what was not yet collected.
    pub final_heap_bytes: u64,
    /// The objects that sites placed in frames. Counted only with `Options::statistics`.
    pub stack: Count,
    /// The most memory that all goroutines' stacks held at once.
    pub peak_stack_bytes: u64,
    pub cycles: u64,
    pub pause: Duration,
    pub max_pause: Duration,
    /// The latest few thousand cycles.
    pub collections: Vec<Collection>,
    /// With `Options::statistics`: every heap object is in exactly one row.
    pub rows: Vec<SiteRow>,
}

#[derive(Clone, Copy, Debug)]
pub struct Collection {
    /// The time since the start of the run.
    pub at: Duration,
    pub pause: Duration,
    pub bytes_before: u64,
    pub bytes_after: u64,
}

/// What an allocation is charged to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Charge {
    /// A site in the user's code.
    Site(SiteId),
    /// The nearest place in the user's code: a call of the library function `inside`, or else an operation without
    /// a site, such as one that panics.
    Call { function: FuncId, pos: Pos, inside: Option<Symbol> },
    /// Library code that no user code called: an initialiser, or a goroutine of the library's own.
    Library { inside: Option<Symbol> },
}

#[derive(Clone, Debug)]
pub struct SiteRow {
    pub charge: Charge,
    pub heap: Count,
    pub stack: Count,
    /// With `Options::census`: what was reachable at the end, by type.
    /// An array counts under its element type, and the runtime's own structures, such as the parts of a map, under `None`.
    pub live: Vec<(Option<goesc_check::TypeId>, Count)>,
}
