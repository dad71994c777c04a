//! Finds the parameters that a function only reads through. Their arguments needn't enter the graph at all, so a helper
//! with any number of callers mixes nothing up.
//!
//! A node *matters* if what it points to may be stored, stored into, returned, called or let out, or if it feeds a node
//! that matters. Leaving out the others hides no pointer from any variable that outlasts the call.

use goesc_syntax::IdVec;
use smallvec::SmallVec;

use super::body::{Body, Target};
use super::graph::{Constraint, Node};
use super::layout::{Layouts, outruns_summaries};
use super::sharing::is_string;
use crate::{Leaks, Program};

/// Replaces each leaf of a parameter that doesn't matter with `Node::NOTHING`.
pub fn drop_read_only_params(program: &mut Program, layouts: &mut Layouts, body: &mut Body) {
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
    for call in body.calls.iter().filter(|call| !call.args.is_empty() || !matches!(call.target, Target::Static(_))) {
        match call.target {
            Target::Static(func) if func == body.func => {
                body.params.iter().zip(&call.args).for_each(|(&param, &arg)| sources[param].push(arg));
            }
            // A string that Go's analysis lets no callee keep may still be shared, where it lies in the heap.
            Target::Static(func) => {
                let leaves = layouts.leaks_by_leaf(program, func).unwrap_or_default();
                let is_only_read = |index| {
                    leaves.get(index).is_some_and(|&(leaf, leaks)| {
                        let may_be_shared = is_string(program, leaf) && program.has_own_entry(func);
                        leaks == Leaks::default() && !may_be_shared && !outruns_summaries(program.types(), leaf)
                    })
                };
                pending.extend(
                    call.args.iter().enumerate().filter(|&(index, _)| !is_only_read(index)).map(|(_, arg)| arg),
                );
            }
            Target::Value(node) | Target::Method(node, ..) => pending.extend(call.args.iter().chain([&node])),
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
