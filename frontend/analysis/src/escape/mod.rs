//! Go's escape analysis: finds the objects that can live in a frame.
//!
//! Needs: one strongly connected component of the call graph, and a summary of every function outside it that it calls.
//! Ensures: nothing on the heap points to an object that stays, and no pointer to such an object outlives the call, or
//! the loop iteration, that made it. So each site needs just one slot in its frame.
//! Method: every variable and allocation is a node, and every assignment an edge that counts its dereferences:
//! `p = &v` is -1, `p = q` is 0, `p = *q` and `p = q.f` through a pointer are 1. A node escapes if its address reaches
//! one that outlives it: the heap, a result, a variable outside its loop or closure, or a node that escapes. What
//! reaches such a node from a parameter is that parameter's summary, which stands in for the function at its calls.
//! Gives up: the parts of a value share one node; the order of statements is ignored; whatever is stored through a
//! pointer, or passed to an unknown function, goes to the heap.
//! Ends because: a node escapes once, and a walk only lowers distances, which are bounded.

mod build;
mod cause;
mod graph;
mod routes;
mod solve;
mod summary;

use std::ops::Range;

use goesc_check::Types;
use goesc_ir::{Expr, Func, FuncId, Ir, SiteId, Stmt, VarId};
use goesc_syntax::{Id, IdVec, Pos};

pub use cause::{Action, Cause, Ending, Exit, Holder, Hop, Step};
pub(crate) use graph::{Edge, Graph, NodeId, ScopeId, TrailId, Way};
pub use routes::Route;
pub use summary::{Leaks, Sink};

use crate::survey::Facts;

/// What the analysis has found so far, in all components.
#[derive(Default)]
pub(crate) struct Escapes {
    pub graph: Graph,
    /// What callers assume of each input of a function.
    pub summaries: IdVec<FuncId, Option<Box<[Leaks]>>>,
}

/// What the analysis of one component reads.
pub(crate) struct Task<'t> {
    pub ir: &'t Ir,
    pub types: &'t Types,
    pub facts: &'t Facts,
    /// Whether to remember the subject of each step, for `-m=2`.
    pub narrate: bool,
}

/// What the analysis says of a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Escapes,
    Stays { mutated: bool },
}

/// Functions that call each other, with their closures, and what was learnt from their bodies.
pub(crate) struct Component<'t> {
    pub scopes: IdVec<ScopeId, Scope>,
    /// The variables that need storage of their own.
    pub objects: Vec<Object>,
    pub captures: Vec<Capture>,
    /// The assignments that were left out because they move nothing out of an object.
    pub self_assignments: Vec<(FuncId, Pos, &'t Stmt)>,
    /// If asked for, what each step stands for and where it is reported, from `first_trail` on.
    subjects: Vec<(Subject<'t>, Pos)>,
    first_trail: usize,
    first_edge: usize,
    /// The component's first three nodes.
    heap: NodeId,
    mutator: NodeId,
    callee: NodeId,
}

pub(crate) struct Scope {
    pub func: FuncId,
    /// The parameters; for the wrapper of a method value, then its receiver.
    pub inputs: Vec<(VarId, Leaks)>,
    /// The indices of its results' nodes.
    results: Range<usize>,
    /// The node of its closure object.
    closure: Option<NodeId>,
    /// The last of the closures in it, or else itself.
    last: ScopeId,
}

#[derive(Clone, Copy)]
pub(crate) struct Object {
    pub var: VarId,
    pub written_in: FuncId,
}

pub(crate) struct Capture {
    pub var: VarId,
    pub reassigned: bool,
    pub by_value: bool,
}

/// The piece of the program that a step passes through.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'t> {
    Expr(&'t Expr),
    Stmt(&'t Stmt),
    Var(VarId),
}

impl Escapes {
    /// Analyses `funcs`: the members of a component, each followed by its closures, parents first.
    pub fn analyse<'t>(&mut self, task: Task<'t>, funcs: &[FuncId]) -> Component<'t> {
        let mut component = build::build(self, task, funcs);
        solve::solve(&mut self.graph, &mut component);
        for scope in component.scopes.values() {
            self.summaries.entry(scope.func).get_or_insert_with(|| scope.summary());
        }
        component
    }

    pub fn summary(&self, func: FuncId) -> Option<&[Leaks]> {
        self.summaries.get(func)?.as_deref()
    }

    /// `None` for a site that Go's analysis doesn't look at.
    pub fn verdict(&self, site: SiteId) -> Option<Verdict> {
        let node = &self.graph.nodes[self.graph.site_node(site)?];
        Some(if node.escape.is_some() { Verdict::Escapes } else { Verdict::Stays { mutated: node.mutated } })
    }

    pub fn site_way(&self, site: SiteId) -> Option<Way> {
        self.graph.nodes[self.graph.site_node(site)?].escape
    }

    pub fn var_way(&self, var: VarId) -> Option<Way> {
        self.graph.nodes[self.graph.var_node(var)?].escape
    }

    /// Makes `site` stand for the storage of `var`.
    pub fn attach(&mut self, var: VarId, site: SiteId) {
        *self.graph.of_site.entry(site) = self.graph.var_node(var);
    }
}

impl Scope {
    pub fn summary(&self) -> Box<[Leaks]> {
        self.inputs.iter().map(|&(_, leaks)| leaks).collect()
    }
}

impl<'t> Component<'t> {
    pub fn subject(&self, trail: TrailId) -> (Subject<'t>, Pos) {
        self.subjects[trail.index() - self.first_trail]
    }

    /// Its variables, allocations and junctions.
    fn nodes(&self, graph: &Graph) -> impl Iterator<Item = NodeId> + use<> {
        (self.callee.index() + 1..graph.nodes.len()).map(NodeId::from_index)
    }

    /// Whether `inner` is `outer` or a closure in it.
    fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        (outer..=self.scopes[outer].last).contains(&inner)
    }

    fn has_closures(&self, scope: ScopeId) -> bool {
        self.scopes[scope].last != scope
    }
}

/// What is assumed of each parameter of a function without a body. A native never calls Go code, but assembly may.
pub(crate) fn external_leaks(func: &Func, is_native: bool) -> Leaks {
    Leaks::reaching(match (func.no_escape, is_native) {
        (false, _) => &[Sink::Heap],
        (true, false) => &[Sink::Mutator, Sink::Callee],
        (true, true) => &[Sink::Mutator],
    })
}
