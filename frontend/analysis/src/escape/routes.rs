//! Finds every way by which an object escapes. The solver stops at the first, and closing only that one saves nothing.
//!
//! This walk goes along the edges, where the solver's go against them. It keeps, for each node, how many dereferences
//! lie between the node's value and the object's address, and drops a path that has dereferenced past the address.

use std::collections::VecDeque;

use goesc_ir::VarId;
use hashbrown::{HashMap, HashSet};

use super::cause::{Cause, Ending, Holder, Hop};
use super::graph::{EdgeId, Graph, NodeId, Role};

/// A path through a cycle could wrap the address in any number of objects. It counts as wrapped in this many.
const MOST_WRAPPINGS: i32 = 8;

/// One way to something that outlives the object.
#[derive(Clone, Debug)]
pub struct Route {
    pub cause: Cause,
    /// How many dereferences of the value that leaves yield the object's address.
    pub wrappings: i32,
}

/// A node that the walk has reached, with the edge and the earlier arrival that led there.
struct Arrival {
    node: NodeId,
    wrappings: i32,
    by: Option<(EdgeId, usize)>,
}

impl Graph {
    /// The shortest route to each last edge, nearest first. With `wrappings` of -1, `start` is the object itself.
    /// Otherwise it is a parameter that leads to the object, and only the heap outlives that.
    /// `is_outside` tells the variables of the functions around the closure that makes the object.
    pub fn routes(&self, start: NodeId, wrappings: i32, is_outside: impl Fn(VarId) -> bool) -> Vec<Route> {
        let (origin, is_object) = (&self.nodes[start], wrappings < 0);
        let outlives = |node: NodeId| {
            let node = &self.nodes[node];
            match (node.holder, node.role) {
                (Holder::Heap, _) => true,
                (Holder::Mutator | Holder::Callee, _) => false,
                (Holder::Var(var), _) if is_outside(var) => true,
                (_, Role::Result(_)) => is_object && node.scope == origin.scope,
                _ => is_object && node.scope == origin.scope && node.depth < origin.depth,
            }
        };
        let mut arrivals = vec![Arrival { node: start, wrappings, by: None }];
        let mut most: HashMap<_, _> = [(start, wrappings)].into();
        let (mut queue, mut ends, mut routes) = (VecDeque::from([0]), HashSet::new(), Vec::new());
        while let Some(index) = queue.pop_front() {
            let Arrival { node, wrappings, .. } = arrivals[index];
            for id in self.outflow(node) {
                let edge = &self.edges[id];
                let wrappings = (wrappings - edge.derefs).min(MOST_WRAPPINGS);
                if wrappings < 0 {
                    continue;
                }
                if outlives(edge.to) {
                    if ends.insert(id) {
                        routes.push(Route { cause: self.cause_along(&arrivals, index, id), wrappings });
                    }
                } else if most.get(&edge.to).is_none_or(|&most| most < wrappings) {
                    most.insert(edge.to, wrappings);
                    queue.push_back(arrivals.len());
                    arrivals.push(Arrival { node: edge.to, wrappings, by: Some((id, index)) });
                }
            }
        }
        routes
    }

    /// For an object that doesn't escape: the hop by which its address first gets to each holder, nearest first.
    pub fn spread(&self, object: NodeId) -> Vec<Hop> {
        let (mut queue, mut most, mut hops) = (VecDeque::from([(object, -1)]), HashMap::new(), Vec::new());
        while let Some((node, wrappings)) = queue.pop_front() {
            for edge in self.outflow(node).map(|id| &self.edges[id]) {
                let wrappings = (wrappings - edge.derefs).min(MOST_WRAPPINGS);
                let is_sink = matches!(self.nodes[edge.to].holder, Holder::Heap | Holder::Mutator | Holder::Callee);
                if !is_sink && wrappings > most.get(&edge.to).copied().unwrap_or(-1) {
                    hops.extend(most.insert(edge.to, wrappings).is_none().then(|| self.hop(edge)));
                    queue.push_back((edge.to, wrappings));
                }
            }
        }
        hops
    }

    /// In the order of the source.
    fn outflow(&self, node: NodeId) -> impl Iterator<Item = EdgeId> {
        let latest_first = std::iter::successors(self.nodes[node].outflow, |&edge| self.edges[edge].earlier_out);
        Vec::from_iter(latest_first).into_iter().rev()
    }

    fn cause_along(&self, arrivals: &[Arrival], index: usize, last: EdgeId) -> Cause {
        let backwards = std::iter::successors(Some((last, index)), |&(_, index)| arrivals[index].by);
        let mut hops: Vec<_> = backwards.map(|(edge, _)| self.hop(&self.edges[edge])).collect();
        hops.reverse();
        Cause { hops, ending: self.ending_at(last) }
    }
}

impl Route {
    /// The route of a cause that the solver recorded.
    pub(crate) fn of(cause: Cause, wrappings: i32) -> Self {
        let wrappings = cause.hops.iter().fold(wrappings, |wrappings, hop| (wrappings - hop.derefs).max(0));
        Self { cause, wrappings }
    }

    pub fn ending(&self) -> Ending {
        self.cause.ending
    }
}
