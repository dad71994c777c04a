//! Finds the objects that a function shares only with goroutines that it starts and waits for.
//!
//! Such an object goes in a shared region, which the machine keeps until those goroutines have ended. So it is safe even
//! if the wait is skipped or comes too soon: a `WaitGroup` only shows that the region won't be kept for long.

use goesc_syntax::IdVec;

use super::explore::{ContextId, Explorer};
use super::graph::ObjectId;

/// How many objects may be visited in all. The goroutines that come after that count as never joined.
const MOST_STEPS: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    None,
    /// Every goroutine that can reach it is started under the call that makes it, which waits for a group.
    Joined,
    Unjoined,
}

fn operands(explorer: &Explorer, id: ContextId) -> impl Iterator<Item = ObjectId> {
    let context = &explorer.contexts[id];
    context.body.spawned.iter().flat_map(|node| explorer.graph.pointees(node.shifted(context.node_shift)))
}

fn joiners(explorer: &Explorer, id: ContextId) -> impl Iterator<Item = ContextId> {
    explorer.chain(Some(id)).filter(|&above| explorer.contexts[above].body.joins)
}

/// The operands of the `go` statements that no caller waits for.
pub fn never_joined(explorer: &Explorer) -> impl Iterator<Item = ObjectId> {
    let unjoined = explorer.contexts.ids().filter(|&id| joiners(explorer, id).next().is_none());
    unjoined.flat_map(|id| operands(explorer, id))
}

pub fn sharing(explorer: &Explorer, lasting: &IdVec<ObjectId, bool>) -> IdVec<ObjectId, Sharing> {
    let mut sharing: IdVec<ObjectId, _> = lasting.ids().map(|_| Sharing::None).collect();
    let (mut seen_by, mut steps) = (lasting.ids().map(|_| None).collect::<IdVec<ObjectId, _>>(), 0);
    for id in explorer.contexts.ids().filter(|&id| !explorer.contexts[id].body.spawned.is_empty()) {
        // Past the limit, all searches are one, which visits no object twice.
        let search = Some((steps < MOST_STEPS).then_some(id));
        let joiners: Vec<_> = search.flatten().into_iter().flat_map(|id| joiners(explorer, id)).collect();
        let mut pending: Vec<_> = operands(explorer, id).collect();
        while let Some(object) = pending.pop() {
            if !lasting[object] && std::mem::replace(&mut seen_by[object], search) != search {
                let is_joined = joiners.contains(&explorer.maker_of(object));
                sharing[object] = sharing[object].max(if is_joined { Sharing::Joined } else { Sharing::Unjoined });
                pending.extend(explorer.graph.held_by(object));
                steps += 1;
            }
        }
    }
    sharing
}
