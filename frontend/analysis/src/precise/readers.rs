//! Finds the parameters that a function only reads through. Their arguments needn't enter the graph at all, so a helper
//! with any number of callers mixes nothing up.
//!
//! A node *matters* if what it points to may be stored, stored into, returned, called or let out, or if it feeds a node
//! that matters. Leaving out the others hides no pointer from any variable that outlasts the call.

use goesc_syntax::IdVec;
use smallvec::SmallVec;

use super::body::{Body, Target};
use super::explore::{Explorer, Knowledge};
use super::graph::{Constraint, Node};

impl Explorer<'_, '_> {
    /// Replaces each leaf of a parameter that doesn't matter with `Node::NOTHING`.
    pub fn drop_read_only_params(&mut self, body: &mut Body) {
        let mut sources: IdVec<Node, SmallVec<[Node; 2]>> = body.nodes.ids().map(|_| SmallVec::new()).collect();
        let mut pending: Vec<Node> = body.results.iter().copied().chain([Node::WORLD, Node::SHARED]).collect();
        for &(node, constraint) in &body.constraints {
            match constraint {
                Constraint::Copy { to } | Constraint::Offset { to, .. } => sources[to].push(node),
                Constraint::Load { to, width, .. } | Constraint::Unbox { to, width, .. } => {
                    (0..width).for_each(|index| sources[to.plus(index)].push(node));
                }
                Constraint::Store { from, .. } => pending.extend([node, from]),
                Constraint::Notify(_) => pending.push(node),
            }
        }
        for call in &body.calls {
            match call.target {
                Target::Static(func) if func == body.func => {
                    body.params.iter().zip(&call.args).for_each(|(&param, &arg)| sources[param].push(arg));
                }
                Target::Static(func) => match self.knowledge_unless_open(func) {
                    Some(Knowledge::Read(callee)) => {
                        let passed = call.args.iter().zip(&callee.params);
                        pending.extend(passed.filter(|(_, param)| **param != Node::NOTHING).map(|(&arg, _)| arg));
                    }
                    _ => pending.extend(&call.args),
                },
                Target::Value(node) | Target::Method(node, _) => pending.extend(call.args.iter().chain([&node])),
            }
        }
        let mut matters: IdVec<Node, bool> = body.nodes.ids().map(|_| false).collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut matters[node], true) {
                pending.extend(&sources[node]);
            }
        }
        body.params.iter_mut().filter(|param| !matters[**param]).for_each(|param| *param = Node::NOTHING);
    }
}
