//! The precise analysis: finds, over the whole program, which call or loop iteration each object dies with.
//!
//! Needs: Go's placements. What Go keeps in a frame stays there, so only heap sites and overflow are judged.
//! Ensures: once a frame or an iteration has ended, nothing that the program can reach points to an object placed in it.
//!
//! Method:
//! 1. `extract` reduces a function to what it does with pointers. Each pointer field is a node of its own.
//! 2. `explore` starts at the initialisers and `main`, and gives `graph` a copy of each function that is called, for
//!    each call while a budget lasts. The graph finds what every node may point to, and so what an interface or
//!    func-value call may run, which brings in more functions.
//! 3. `lifetimes` asks which variables can lead to an object, and `decide` picks the storage that outlasts them.
//!
//! Code that isn't read (most of the library, reflect, whatever is done through `unsafe`) is *the world*. One node
//! stands for all that it holds. An object that gets there has *escaped*: the world may keep it, load from it and store
//! into it, call it if it is a func value, and call every method of every type that reflection finds from it.
//!
//! Why it is sound:
//! - *Every function of the user's that runs has been read, in a context that covers the call.* It is called by name
//!   from code that was read, or through a value that the graph follows, or by the world. The world can get hold of
//!   it only by `//go:linkname`, a func value or an interface, and `library` then adds a copy whose arguments have escaped.
//!   `--verify` checks this claim for each function as it first runs.
//! - *Every pointer is in the graph.* If a variable or field ever points to an object, its node points to the object's
//!   site, or else the object has escaped and the node points to the world. The order of statements plays no part, so
//!   this holds for any schedule of goroutines, panics and deferred calls. The one exception is an argument that its
//!   callee only reads through (`readers`), which the caller's own nodes hold for as long.
//! - *An object that outlives a scope is reachable from outside it.* Take an object made during one run of a function
//!   body or of a loop iteration. To be used afterwards it must be held by an outer variable, by a result, or by an
//!   older object that was written during the run. The run could get at that older object only from an outer variable,
//!   an argument, a capture, a package variable or the world. Another goroutine gets nothing but through the last two
//!   and the operand of `go`. So an object that none of those reaches in the graph dies with the run.
//! - *A site has one placement for all its contexts,* the longest-lived that any of them needs. If that is longer than
//!   the function, the object goes in a region that the caller passes, and each call is judged by the same test, as a
//!   site that makes all those objects. A call that wasn't judged passes no region, which means the heap. Library code
//!   is also called by the world, in contexts that were never seen, so it uses no storage but its caller's.
//!
//! Gives up: the order of statements; the elements of an array, slice or map share their nodes; a node that would point
//! to too many objects lets them all escape; one region serves all that a call leaves behind.
//! Ends because: copies are bounded by the budget, and sets only grow, up to a fixed size.

mod body;
mod decide;
mod explore;
mod extract;
mod graph;
mod layout;
mod library;
mod lifetimes;
mod limit;
mod models;
mod readers;
mod reflective;

use goesc_check::{TypeId, Types};
use goesc_ir::{Callee, FuncId, Placement, SiteId, Stmt};
use hashbrown::{HashMap, HashSet};

pub use limit::Limit;

use crate::Program;
use explore::Explorer;

/// Storage that is released all at once. It is bounded, and what doesn't fit goes to the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// One of the function's own, by number. It ends with the call, or with each iteration of a loop.
    Own(u32),
    /// The one that the caller passed, if any.
    Callers,
}

/// How one function uses regions.
#[derive(Default)]
pub struct RegionPlan {
    sites: HashMap<SiteId, Region>,
    calls: HashMap<Key, Region>,
    loops: HashMap<Key, u32>,
    own: u32,
}

/// Names a call or a loop by its address, which is fixed once its function has been prepared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key(usize);

impl Key {
    fn of<T>(part: &T) -> Key {
        Key(std::ptr::from_ref(part).addr())
    }
}

impl RegionPlan {
    /// How many regions the function has of its own.
    pub fn own_regions(&self) -> u32 {
        self.own
    }

    /// Where the site puts what it would otherwise put in the heap.
    pub fn of_site(&self, site: SiteId) -> Option<Region> {
        self.sites.get(&site).copied()
    }

    /// The region that a call passes.
    pub fn of_call(&self, callee: &Callee) -> Option<Region> {
        self.calls.get(&Key::of(callee)).copied()
    }

    /// The region that is emptied as each iteration of the loop with this body starts.
    pub fn of_loop(&self, body: &Vec<Stmt>) -> Option<u32> {
        self.loops.get(&Key::of(body)).copied()
    }
}

/// Whether a call of a function or method with this signature passes a region. It depends on types alone, so an
/// interface call knows it too. A call of a func value always passes one, since captures hold pointers as well.
pub fn passes_region(types: &Types, signature: impl IntoIterator<Item = TypeId>) -> bool {
    signature.into_iter().any(|ty| types.has_pointers(ty.defaulted()))
}

#[derive(Default)]
pub(crate) struct Findings {
    /// The sites that do better than in Go. One that Go starts in a frame is here if its overflow has a region.
    pub placements: HashMap<SiteId, Placement>,
    pub plans: HashMap<FuncId, RegionPlan>,
    /// The functions that may run, and whose bodies were read.
    pub read: HashSet<FuncId>,
}

/// Where execution starts.
pub(crate) enum Entries {
    /// The initialisers, `main`, and the functions that a `//go:linkname` names.
    Program(Vec<FuncId>),
    /// The functions of a package that unknown code imports.
    Package(Vec<FuncId>),
}

pub(crate) fn analyse(program: &mut Program, entries: Entries) -> Findings {
    let mut explorer = Explorer::new(program, matches!(entries, Entries::Program(_)));
    let (Entries::Program(funcs) | Entries::Package(funcs)) = entries;
    funcs.into_iter().for_each(|func| explorer.call_from_world(func, None));
    explorer.run();
    let mut findings = decide::decide(&explorer);
    explorer.plan_for_makers(&mut findings);
    findings
}
