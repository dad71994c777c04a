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
    /// With `Options::trace`.
    pub recording: Option<crate::recording::Recording>,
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
    pub region: Count,
    /// The most memory that was set aside at once for all goroutines' stacks, and for all regions.
    pub reserved_stack_bytes: u64,
    pub reserved_region_bytes: u64,
    pub cycles: u64,
    pub pause: Duration,
    pub max_pause: Duration,
    /// The latest few thousand cycles.
    pub collections: Vec<Collection>,
    /// With `Options::statistics`: every heap object is in exactly one row. Some rows may have counted nothing.
    pub rows: Vec<SiteRow>,
    /// The heap objects of `rows`, divided by their call stacks.
    pub stacks: Vec<StackRow>,
    /// Whether objects were watched, to find their `fates`.
    pub has_fates: bool,
    /// The tree of those stacks, callers first.
    pub calls: Vec<Call>,
    pub benchmarks: Vec<Benchmark>,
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
    /// Library code that no user code called or started, such as an initialiser: its outermost function, and the place there.
    Library { inside: Option<Symbol>, pos: Pos },
}

impl Charge {
    pub(crate) const NOWHERE: Charge = Charge::Library { inside: None, pos: Pos::NONE };

    /// The charge inside a library function that is called from here. The outermost such function is the one to be named.
    pub(crate) fn inside(mut self, function: Symbol) -> Charge {
        if let Charge::Call { inside, .. } | Charge::Library { inside, .. } = &mut self {
            inside.get_or_insert(function);
        }
        self
    }
}

#[derive(Clone, Debug)]
pub struct SiteRow {
    pub charge: Charge,
    pub heap: Count,
    pub stack: Count,
    pub region: Count,
    /// With `Options::census`: what was reachable at the end, by type.
    /// An array counts under its element type, and the runtime's own structures, such as the parts of a map, under `None`.
    pub live: Vec<(Option<goesc_check::TypeId>, Count)>,
}

impl SiteRow {
    pub(crate) fn new(charge: Charge) -> SiteRow {
        let (heap, stack, region, live) = Default::default();
        SiteRow { charge, heap, stack, region, live }
    }
}

/// A place in a function, under the call at the index `caller`.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub caller: Option<usize>,
    pub function: FuncId,
    pub pos: Pos,
}

/// Heap objects with one call stack. Several may have the same site and call.
#[derive(Clone, Debug)]
pub struct StackRow {
    /// Indices in `Statistics::rows` and `Statistics::calls`.
    pub site: usize,
    pub call: Option<usize>,
    /// The native that `call` had called.
    pub native: Option<Symbol>,
    pub heap: Count,
    /// The parts of `heap` that were reachable at the end, and that were made before `main` began.
    pub live: Count,
    pub init: Count,
    /// With `Options::lifetimes`, what became of the objects that were watched.
    pub fates: Vec<Fate>,
}

/// Watched objects that came to the same end.
#[derive(Clone, Copy, Debug)]
pub struct Fate {
    /// The innermost call that they didn't outlive, as an index in `Statistics::calls`. Those that lived on have none.
    pub call: Option<usize>,
    /// That call made them.
    pub is_own: bool,
    pub watched: u64,
    /// How many objects they stand for. Those that the row made after the last that was watched are in no fate.
    pub weight: u64,
}

/// What was allocated while a benchmark's timer ran, in the rounds whose results it printed.
#[derive(Clone, Debug)]
pub struct Benchmark {
    pub name: String,
    pub operations: u64,
    /// By index in `Statistics::stacks`, in no order. An index may be there several times.
    pub stacks: Vec<(usize, Count)>,
}
