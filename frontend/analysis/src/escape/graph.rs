//! The flow graph. It only grows, and is kept for the whole run so that any decision can be explained later.

use goesc_ir::{FuncId, SiteId, VarId};
use goesc_syntax::{IdVec, index_type};
use hashbrown::HashMap;

use super::cause::{Action, Cause, Ending, Holder, Hop, Step};
use super::summary::Sink;

index_type!(NodeId);
index_type!(EdgeId);
index_type!(
    /// A step, with those that follow it on its edge.
    TrailId
);
index_type!(
    /// An edge, with those that follow it on the way to a root.
    LinkId
);
index_type!(
    /// A function or closure of the component under analysis. They are numbered parents first.
    ScopeId
);

#[derive(Default)]
pub struct Graph {
    pub nodes: IdVec<NodeId, Node>,
    pub edges: IdVec<EdgeId, Edge>,
    pub trails: IdVec<TrailId, (Step, Option<TrailId>)>,
    pub links: IdVec<LinkId, (EdgeId, Option<LinkId>)>,
    pub of_var: IdVec<VarId, Option<NodeId>>,
    pub of_site: IdVec<SiteId, Option<NodeId>>,
    /// The shortest way from a parameter to the heap or to a result.
    pub leaks: HashMap<(VarId, Sink), Way>,
}

pub struct Node {
    pub holder: Holder,
    pub role: Role,
    pub scope: ScopeId,
    /// 1, plus the number of loops around it.
    pub depth: u32,
    /// The first and the last of the edges into it.
    pub inflow: Option<(EdgeId, EdgeId)>,
    /// The latest edge out of it.
    pub outflow: Option<EdgeId>,
    pub escape: Option<Way>,
    /// Something may be written through its address.
    pub mutated: bool,
    /// Its address may be called, with results that go somewhere unknown.
    pub called: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Local,
    /// By its index among the inputs of its scope.
    Input(u32),
    Result(FuncId),
    /// The storage of the closure with this scope.
    Closure(ScopeId),
}

pub struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub derefs: i32,
    pub trail: Option<TrailId>,
    /// The next edge into `to`.
    pub sibling: Option<EdgeId>,
    /// The edge out of `from` before this one.
    pub earlier_out: Option<EdgeId>,
}

/// How a walk got to a node.
#[derive(Clone, Copy)]
pub struct Way {
    /// Leads to the root of the walk, which may itself be an object that escapes.
    pub link: LinkId,
    /// The edge at the very end, past any such objects.
    pub last: EdgeId,
}

impl Graph {
    pub fn add_node(&mut self, holder: Holder, scope: ScopeId, depth: u32) -> NodeId {
        let (role, inflow, outflow, escape) = (Role::Local, None, None, None);
        let node = self.nodes.push(Node {
            holder,
            role,
            scope,
            depth,
            inflow,
            outflow,
            escape,
            mutated: false,
            called: false,
        });
        match holder {
            Holder::Var(var) => *self.of_var.entry(var) = Some(node),
            Holder::Storage(site) => *self.of_site.entry(site) = Some(node),
            _ => {}
        }
        node
    }

    pub fn add_edge(&mut self, from: NodeId, to: NodeId, derefs: i32, trail: Option<TrailId>) {
        let earlier_out = self.nodes[from].outflow.replace(self.edges.next_id());
        let edge = self.edges.push(Edge { from, to, derefs, trail, sibling: None, earlier_out });
        let (_, last) = self.nodes[to].inflow.get_or_insert((edge, edge));
        if *last != edge {
            self.edges[std::mem::replace(last, edge)].sibling = Some(edge);
        }
    }

    pub fn var_node(&self, var: VarId) -> Option<NodeId> {
        *self.of_var.get(var)?
    }

    pub fn site_node(&self, site: SiteId) -> Option<NodeId> {
        *self.of_site.get(site)?
    }

    /// The edges from the node that `way` reached to the root of that walk.
    pub fn edges_along(&self, way: Way) -> impl Iterator<Item = &Edge> {
        self.ids_along(way).map(|edge| &self.edges[edge])
    }

    fn ids_along(&self, way: Way) -> impl Iterator<Item = EdgeId> {
        let links = std::iter::successors(Some(way.link), |&link| self.links[link].1);
        links.map(|link| self.links[link].0)
    }

    /// Whether the node escapes only because another object holds it, and that one escapes.
    pub fn is_held_by_another(&self, way: Way) -> bool {
        self.ids_along(way).last() != Some(way.last)
    }

    pub fn trail(&self, edge: &Edge) -> impl Iterator<Item = (TrailId, Step)> {
        let trail = std::iter::successors(edge.trail, |&trail| self.trails[trail].1);
        trail.map(|trail| (trail, self.trails[trail].0))
    }

    pub fn ending(&self, way: Way) -> Ending {
        self.ending_at(way.last)
    }

    pub(super) fn ending_at(&self, last: EdgeId) -> Ending {
        let edge = &self.edges[last];
        let holder = &self.nodes[edge.to];
        match (holder.role, self.trail(edge).last()) {
            (_, Some((_, Step { action: Action::Leave(exit), pos }))) => Ending::Heap { exit, pos },
            (Role::Result(func), _) => Ending::Returned(func),
            _ => Ending::Outlived(holder.holder),
        }
    }

    /// Follows `way` to the root of its walk, and on from each root that is itself an object that escapes.
    pub fn cause(&self, way: Way) -> Cause {
        let mut hops = Vec::new();
        let mut next = Some(way);
        while let Some(leg) = next {
            hops.extend(self.edges_along(leg).map(|edge| self.hop(edge)));
            let end = self.ids_along(leg).last().expect("a way has an edge");
            if end == way.last {
                break;
            }
            next = self.nodes[self.edges[end].to].escape;
        }
        Cause { hops, ending: self.ending(way) }
    }

    pub(super) fn hop(&self, edge: &Edge) -> Hop {
        let steps = self.trail(edge).map(|(_, step)| step).collect();
        Hop { from: self.nodes[edge.from].holder, to: self.nodes[edge.to].holder, derefs: edge.derefs, steps }
    }
}
