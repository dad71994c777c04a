//! The precise analysis: finds which call or loop iteration each object dies with.
//!
//! Needs: Go's placements. What Go keeps in a frame stays there, so only heap sites and overflow are judged.
//! Ensures: once a frame or an iteration has ended, nothing that the program can reach points to an object placed in it.
//!
//! Method:
//! 1. `extract` reduces a function to what it does with pointers. Each pointer field is a node of its own.
//! 2. `explore` starts at the roots, and gives `graph` a copy of each function that is called: a *context*, for each call
//!    while a budget lasts. The graph finds what every node may point to, and so what an interface or func-value call may
//!    run, which brings in more functions.
//! 3. `lifetimes` asks which variables can lead to an object, `decide` picks the scope that outlasts them, and `assign`
//!    gives each context a `plan`, which is compiled as a version of its function.
//!
//! The roots are a program's initialisers and `main`, or else one function that is about to run and has no entry version.
//!
//! Code that isn't read (reflect, whatever is done through `unsafe`, what is past the budget, the callers of a root) is *the
//! world*. One node stands for all that it holds. An object that gets there has *escaped*: the world may keep it, load from
//! it and store into it, and call every method of every type that reflection finds from it. A closure it can only call.
//!
//! Why it is sound:
//! - *A version runs only in a context that it was planned for.* Its caller's plan names it, or a closure that was made in
//!   a known context starts with it. Any other call runs an entry version, which was planned for arguments that have
//!   escaped, or has Go's placements. So it may always run in a version's place, and analyses needn't know of each other.
//! - *Every pointer is in the graph.* If a variable or field ever points to an object, its node points to the object's
//!   site, or else the object has escaped and the node points to the world. Order plays a part only for local variables that
//!   no other code can reach, so this holds for any schedule of goroutines, panics and deferred calls. The one exception is
//!   an argument that its callee only reads through (`readers`), which the caller's own nodes hold for as long.
//! - *A package variable is the world's, unless all the code that can name it is read.* That takes a whole program, in which
//!   each of the user's functions that the world can get hold of has a context too. A package is *visible* if a library
//!   imports it or shares a `//go:linkname` with it, and then its variables aren't followed. `audit` checks these claims for
//!   each function as it first runs, under `--verify`.
//! - *An object that outlives a scope is reachable from outside it.* Take an object made during one run of a function
//!   body or of a loop iteration. To be used afterwards it must be held by an outer variable, by a result, or by an
//!   older object that was written during the run. The run could get at that older object only from an outer variable,
//!   an argument, a capture, a package variable or the world. Another goroutine gets nothing but through the last two
//!   and the operand of `go`, for which see `goroutines`. So an object that none of those reaches dies with the run.
//! - *An object that outlives its function goes where the caller says.* Each call is judged by the same test, as a site that
//!   makes all that its callees leave behind. A call that passes no room and no region leaves it to the heap.
//!
//! Gives up: the order of stores to memory; the elements of an array, slice or map share their nodes; a node that would point
//! to too many objects lets them all escape; one region serves all that a call leaves behind.
//! Ends because: copies are bounded by the budget, and sets only grow, up to a fixed size.

mod assign;
mod audit;
mod body;
mod budget;
mod decide;
mod explore;
mod extract;
mod goroutines;
mod graph;
mod implementers;
mod layout;
mod library;
mod lifetimes;
mod limit;
mod models;
mod plan;
mod readers;
mod recursion;
mod reflective;
mod sharing;

use std::rc::Rc;

use goesc_check::{PackageId, TypeId};
use goesc_ir::{FuncId, MethodName, Placement, SiteId};
use hashbrown::{HashMap, HashSet};

pub use limit::Limit;
pub use plan::{Callee, Guard, Plan, Region, Rooms, Shape, Storage, VersionId};

use crate::Program;
use audit::Claims;
use body::Body;
pub(crate) use budget::Budget;
use explore::Explorer;
use layout::Layouts;
use plan::Versions;

/// What one analysis leaves for the next to use.
#[derive(Default)]
pub(crate) struct Shelf {
    layouts: Layouts,
    bodies: HashMap<FuncId, Rc<Body>>,
    /// For each unread function that was asked about, whether it may join a string to nothing.
    joins_text: HashMap<FuncId, bool>,
    implementers: HashMap<(MethodName, TypeId), Option<Vec<TypeId>>>,
    versions: Versions,
}

/// What all the analyses so far have found.
#[derive(Default)]
pub(crate) struct Findings {
    shelf: Shelf,
    /// The plan of each entry version that has been worked out. `None` is Go's placements.
    pub entries: HashMap<FuncId, Option<VersionId>>,
    /// For reports: where each site that was judged goes, over all its versions.
    pub placements: HashMap<SiteId, Placement>,
    pub claims: Option<Claims>,
    /// Nothing is to go in a frame that Go doesn't put there.
    pub forgoes_slots: bool,
}

/// Where an analysis starts.
pub(crate) struct Roots {
    pub funcs: Vec<FuncId>,
    /// If they are a program's initialisers and `main`: the user's packages whose members a library can name.
    pub visible: Option<HashSet<PackageId>>,
    pub budget: Budget,
}

impl Findings {
    pub fn plan(&self, version: VersionId) -> &Plan {
        self.shelf.versions.plan(version)
    }

    /// Returns the sites that have a new placement.
    pub fn analyse(&mut self, program: &mut Program, Roots { funcs, visible, budget }: Roots) -> Vec<SiteId> {
        let starters = if visible.is_some() { &funcs[..] } else { &[] };
        let mut explorer = Explorer::new(program, &mut self.shelf, visible, budget);
        funcs.iter().for_each(|&func| explorer.start_at(func));
        explorer.run();

        let (decisions, recursive) = (decide::decide(&explorer), recursion::recursive_funcs(&explorer, starters));
        // Every frame of a recursion would pay for a slot, used or not. Regions are bounded, and opened only for use.
        let may_have_slots = |func| !self.forgoes_slots && !recursive.contains(&func);
        let mut versions = std::mem::take(&mut explorer.shelf.versions);
        let assigned = assign::assign(&explorer, &decisions, &mut versions, may_have_slots);
        let sites = assign::summarise(&explorer, &versions, &assigned, &mut self.placements);
        explorer.shelf.versions = versions;

        // A closure's context holds only for the captures that it was given, and a root was given any.
        let roots: HashSet<_> = funcs.iter().copied().collect();
        for (&func, &context) in &explorer.called_by_world {
            if roots.contains(&func) || explorer.program.ir().funcs[func].captures.is_empty() {
                self.entries.entry(func).or_insert(assigned[context]);
            }
        }
        roots.into_iter().for_each(|func| _ = self.entries.entry(func).or_default());
        self.claims = self.claims.take().or_else(|| Claims::of(&explorer));
        sites
    }
}
