//! Finds what escapes, and what each parameter leaks to.
//!
//! A walk goes against the edges from some roots, and keeps the fewest dereferences by which it reaches each node. At -1
//! the roots hold the node's address. It goes on from there at 0, since they can then read whatever the node holds.
//! Roots that outlive the same things share one walk: the heap with all that escapes, and the locals of one loop depth.
//! A walk for a deeper loop or an inner closure builds on the distances of the outer ones, whose roots outlive more.

use std::collections::VecDeque;

use goesc_syntax::{Id, IdVec};

use super::Component;
use super::graph::{EdgeId, Graph, NodeId, Role, ScopeId, Way};
use super::summary::{Leaks, Sink};

/// Each result needs its own walk. Past this many visits per node and edge, the roots that are left count as the heap,
/// which keeps the time linear.
const VISITS_PER_ITEM: usize = 64;

pub fn solve(graph: &mut Graph, component: &mut Component) {
    let nodes = graph.nodes.len() - component.heap.index();
    let budget = VISITS_PER_ITEM * (nodes + graph.edges.len() - component.first_edge + 1024);
    let mut solver = Solver {
        heap: Frontier::new(component.heap, nodes),
        other: Frontier::new(component.heap, nodes),
        confined: IdVec::default(),
        escaped: Vec::new(),
        reopened: Vec::new(),
        budget,
        graph,
        component,
    };
    solver.heap.seed(solver.component.heap, None);
    solver.spread_heap();
    solver.walk_from(solver.component.mutator, Roots::Mutator);
    solver.walk_from(solver.component.callee, Roots::Callee);
    solver.walk_locals();
    solver.walk_results();
}

struct Solver<'g, 't> {
    graph: &'g mut Graph,
    component: &'g mut Component<'t>,
    heap: Frontier,
    other: Frontier,
    /// The closures whose results were walked on the assumption that all their calls are in sight.
    confined: IdVec<ScopeId, bool>,
    /// Nodes that escape, and that the heap's walk has yet to start from.
    escaped: Vec<NodeId>,
    /// Closures that escaped after they were taken to be confined.
    reopened: Vec<ScopeId>,
    budget: usize,
}

/// What a walk starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Roots {
    Heap,
    Mutator,
    Callee,
    Locals { scope: ScopeId, depth: u32 },
    Result { scope: ScopeId, index: usize, confined: bool },
}

/// A node that a walk has reached, and has yet to go on from.
#[derive(Clone, Copy)]
struct Arrival {
    node: NodeId,
    derefs: i32,
    /// `None` at a root.
    way: Option<Way>,
    /// At a root that escapes, the last edge of its own way.
    inherited: Option<EdgeId>,
}

/// The state of a breadth-first walk, which can be rewound to an earlier one.
struct Frontier {
    /// The component's first node, from which `distances` is indexed.
    first: NodeId,
    /// The fewest dereferences by which each node has been reached.
    distances: Vec<i32>,
    /// The earlier value of each distance that was lowered.
    history: Vec<(usize, i32)>,
    queue: VecDeque<Arrival>,
}

impl Frontier {
    fn new(first: NodeId, nodes: usize) -> Self {
        Self { first, distances: vec![i32::MAX; nodes], history: Vec::new(), queue: VecDeque::new() }
    }

    fn distance(&self, node: NodeId) -> i32 {
        self.distances[node.index() - self.first.index()]
    }

    fn push(&mut self, arrival: Arrival) {
        let index = arrival.node.index() - self.first.index();
        self.history.push((index, std::mem::replace(&mut self.distances[index], arrival.derefs)));
        self.queue.push_back(arrival);
    }

    fn seed(&mut self, node: NodeId, inherited: Option<EdgeId>) {
        if inherited.is_some() || self.distance(node) > 0 {
            self.push(Arrival { node, derefs: 0, way: None, inherited });
        }
    }

    /// The next arrival that no shorter one has overtaken.
    fn pop(&mut self) -> Option<Arrival> {
        loop {
            let arrival = self.queue.pop_front()?;
            if arrival.derefs == self.distance(arrival.node) {
                return Some(arrival);
            }
        }
    }

    fn rewind(&mut self, length: usize) {
        for (index, distance) in self.history.drain(length..).rev() {
            self.distances[index] = distance;
        }
    }
}

impl Solver<'_, '_> {
    /// Walks from the heap, and then from each node that has escaped, since what such a node holds is on the heap too.
    fn spread_heap(&mut self) {
        self.walk(Roots::Heap);
        while let Some(node) = self.escaped.pop() {
            self.heap.seed(node, self.graph.nodes[node].escape.map(|way| way.last));
            self.walk(Roots::Heap);
        }
    }

    fn walk_from(&mut self, root: NodeId, roots: Roots) {
        self.walk_from_all([root], roots);
        self.other.rewind(0);
    }

    fn walk_from_all(&mut self, nodes: impl IntoIterator<Item = NodeId>, roots: Roots) {
        // Once the budget is spent, the roots join the heap's walk, which is safe and visits nothing twice.
        let exact = self.budget > 0 || matches!(roots, Roots::Mutator | Roots::Callee);
        let frontier = if exact { &mut self.other } else { &mut self.heap };
        for node in nodes {
            if self.graph.nodes[node].escape.is_none() {
                frontier.seed(node, None);
            }
        }
        self.walk(roots);
        self.spread_heap();
    }

    /// Finds what outlives its loop iteration or its closure, as `x` does in `var p *int; for { x := 0; p = &x }`.
    fn walk_locals(&mut self) {
        let mut deepest: IdVec<ScopeId, u32> = IdVec::default();
        let mut locals = Vec::new();
        for id in self.component.nodes(self.graph) {
            let node = &self.graph.nodes[id];
            let depth = deepest.entry(node.scope);
            *depth = node.depth.max(*depth);
            if node.inflow.is_some() && !matches!(node.role, Role::Result(_)) {
                locals.push((node.scope, node.depth, id));
            }
        }
        locals.retain(|&(scope, depth, _)| depth < deepest[scope] || self.component.has_closures(scope));
        locals.sort_unstable();
        // The enclosing scopes whose walks are still in force, each with the history's length before it.
        let mut open: Vec<(ScopeId, usize)> = Vec::new();
        for group in locals.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (scope, depth, _) = group[0];
            while let Some((_, length)) = open.pop_if(|(outer, _)| !self.component.encloses(*outer, scope)) {
                self.other.rewind(length);
            }
            open.push((scope, self.other.history.len()));
            self.walk_from_all(group.iter().map(|&(_, _, node)| node), Roots::Locals { scope, depth });
        }
        self.other.rewind(0);
    }

    /// Finds what is returned: an object then escapes, and a parameter leaks to that result.
    fn walk_results(&mut self) {
        self.reopened = self.component.scopes.ids().rev().collect();
        while let Some(scope) = self.reopened.pop() {
            let closure = self.component.scopes[scope].closure.map(|node| &self.graph.nodes[node]);
            let confined = closure.is_some_and(|closure| closure.escape.is_none() && !closure.called);
            *self.confined.entry(scope) = confined;
            for (index, result) in self.component.scopes[scope].results.clone().enumerate() {
                self.walk_from(NodeId::from_index(result), Roots::Result { scope, index, confined });
            }
        }
    }

    fn frontier(&mut self, roots: Roots) -> &mut Frontier {
        if roots == Roots::Heap { &mut self.heap } else { &mut self.other }
    }

    fn walk(&mut self, roots: Roots) {
        while let Some(arrival) = self.frontier(roots).pop() {
            if !self.arrive(arrival, roots) {
                continue;
            }
            let mut next = self.graph.nodes[arrival.node].inflow.map(|(first, _)| first);
            while let Some(id) = next {
                let edge = &self.graph.edges[id];
                let node = edge.from;
                let derefs = (arrival.derefs.max(0) + edge.derefs).min(Leaks::MOST_DEREFS.into());
                next = edge.sibling;
                self.budget = self.budget.saturating_sub(1);
                if self.graph.nodes[node].escape.is_none() && derefs < self.frontier(roots).distance(node) {
                    let link = self.graph.links.push((id, arrival.way.map(|way| way.link)));
                    let last = arrival.way.map(|way| way.last).or(arrival.inherited).unwrap_or(id);
                    let way = Some(Way { link, last });
                    self.frontier(roots).push(Arrival { node, derefs, way, inherited: None });
                }
            }
        }
    }

    /// Notes what it means that the roots reach a node. Returns whether the walk goes on through it.
    fn arrive(&mut self, arrival: Arrival, roots: Roots) -> bool {
        let Some(way) = arrival.way else { return true };
        let outlived = self.outlive(roots, arrival.node);
        let addressed = arrival.derefs < 0;
        let node = &mut self.graph.nodes[arrival.node];
        node.mutated |= addressed && roots == Roots::Mutator;
        node.called |= addressed && roots == Roots::Callee;
        if outlived || matches!(roots, Roots::Mutator | Roots::Callee) {
            self.leak(arrival.node, roots, arrival.derefs.max(0) as u8, way);
        }
        if outlived && addressed {
            // The heap's walk takes over from here.
            self.escape(arrival.node, way);
            return false;
        }
        true
    }

    /// Whether the roots may still be in use when the storage of `node` is gone.
    fn outlive(&self, roots: Roots, node: NodeId) -> bool {
        let node = &self.graph.nodes[node];
        match roots {
            Roots::Heap => true,
            Roots::Mutator | Roots::Callee => false,
            Roots::Locals { scope, depth } if node.scope == scope => depth < node.depth,
            Roots::Locals { scope, .. } => self.component.encloses(scope, node.scope),
            // Where every call of a closure is in sight, its results are followed into the callers instead.
            Roots::Result { scope, confined, .. } => {
                !(confined && node.scope != scope && self.component.encloses(node.scope, scope))
            }
        }
    }

    /// If the node is a parameter, adds to its summary that it reaches the roots.
    fn leak(&mut self, id: NodeId, roots: Roots, derefs: u8, way: Way) {
        let node = &self.graph.nodes[id];
        let Role::Input(input) = node.role else { return };
        let sink = match roots {
            Roots::Mutator => Sink::Mutator,
            Roots::Callee => Sink::Callee,
            Roots::Result { scope, index, .. } if scope == node.scope && index < Leaks::RESULTS => Sink::Result(index),
            _ => Sink::Heap,
        };
        let (var, leaks) = &mut self.component.scopes[node.scope].inputs[input as usize];
        if leaks.add(sink, derefs) && matches!(sink, Sink::Heap | Sink::Result(_)) {
            self.graph.leaks.insert((*var, sink), way);
        }
    }

    fn escape(&mut self, id: NodeId, way: Way) {
        if self.graph.nodes[id].escape.is_some() {
            return;
        }
        // If a parameter moves to the heap, so does the argument that it holds.
        self.leak(id, Roots::Heap, 0, way);
        let node = &mut self.graph.nodes[id];
        node.escape = Some(way);
        self.escaped.push(id);
        if let Role::Closure(scope) = node.role
            && std::mem::take(self.confined.entry(scope))
        {
            self.reopened.push(scope);
        }
    }
}
