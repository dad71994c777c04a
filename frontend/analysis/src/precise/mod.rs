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
//! - *Every function that uses storage of its own has been read, in a context that covers each call.* It is called by
//!   name from code that was read, or through a value that the graph follows, or by the world. The world can get hold of
//!   it by a func value or an interface, and `library` then adds a copy whose arguments have escaped. Or the world can
//!   name it, if a library imports its package or shares a `//go:linkname` with it. In such a *visible* package every
//!   function that is read gets that copy, the others keep Go's placements, and the variables are the world's.
//!   `audit` checks these claims for each function as it first runs, under `--verify`.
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

mod audit;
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
mod recursion;
mod reflective;
mod sharing;

use goesc_check::{PackageId, TypeId, Types};
use goesc_ir::{Callee, FuncId, GlobalId, Placement, SiteId, Stmt};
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

/// How one function uses regions, and the slots that its frame gains.
#[derive(Default)]
pub struct RegionPlan {
    sites: HashMap<SiteId, Region>,
    calls: HashMap<Key, Region>,
    /// The number of each region of its own, by its loop. `None` is for the body.
    own: HashMap<Option<Key>, u32>,
    /// The sites that have a slot, each with its loop.
    slots: Vec<(SiteId, Option<Key>)>,
    slot_bytes: u64,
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
        self.own.len() as u32
    }

    /// The bytes of the objects that are in the frame, where Go has them in the heap.
    pub fn slot_bytes(&self) -> u64 {
        self.slot_bytes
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
        self.own.get(&Some(Key::of(body))).copied()
    }

    fn own_region(&mut self, of_loop: Option<Key>) -> Region {
        let next = self.own_regions();
        Region::Own(*self.own.entry(of_loop).or_insert(next))
    }

    /// Puts what has a slot in a region that ends at the same time. Returns those sites.
    pub(crate) fn move_slots_to_regions(&mut self) -> Vec<SiteId> {
        self.slot_bytes = 0;
        let slots = std::mem::take(&mut self.slots);
        for &(site, of_loop) in &slots {
            let region = self.own_region(of_loop);
            self.sites.insert(site, region);
        }
        slots.into_iter().map(|(site, _)| site).collect()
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
    read: HashSet<FuncId>,
    /// Those of them that were judged as if they could be called with anything.
    called_by_world: HashSet<FuncId>,
    /// The package variables that the world was taken to have no name for.
    followed: HashSet<GlobalId>,
    visible: HashSet<PackageId>,
}

/// Where execution starts: at the initialisers and `main`, or at any function of a package that unknown code imports.
pub(crate) struct Entries {
    pub funcs: Vec<FuncId>,
    /// The user's packages whose members can be named by code that isn't read. `None` if the program isn't known.
    pub visible: Option<HashSet<PackageId>>,
}

pub(crate) fn analyse(program: &mut Program, Entries { funcs, visible }: Entries) -> Findings {
    let mut explorer = Explorer::new(program, visible);
    funcs.iter().for_each(|&func| explorer.call_from_world(func, None));
    explorer.run();
    let mut findings = decide::decide(&explorer, &recursion::recursive_funcs(&explorer, &funcs));
    explorer.record_claims(&mut findings);
    explorer.plan_for_makers(&mut findings);
    findings
}
