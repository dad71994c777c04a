//! Which blocks lie on every path to which, by the method of Lengauer and Tarjan.

use goesc_syntax::IdVec;
use smallvec::SmallVec;

use goesc_code::graph::{BlockId, Graph, Predecessors};

pub struct Dominators {
    pub reverse_postorder: Vec<BlockId>,
    pub predecessors: Predecessors,
    /// The entry is its own.
    pub parent: IdVec<BlockId, BlockId>,
    /// A block's number in a preorder walk of the tree, and how many blocks its subtree has.
    subtree: IdVec<BlockId, (u32, u32)>,
}

impl Dominators {
    /// Every block of the graph is reachable.
    pub fn new(graph: &Graph) -> Dominators {
        let (reverse_postorder, predecessors) = (graph.reverse_postorder(), graph.predecessors());
        let parent = find_parents(graph, &predecessors);
        let mut subtree = graph.per_block((0, 1));
        for &block in reverse_postorder[1..].iter().rev() {
            subtree[parent[block]].1 += subtree[block].1;
        }
        let mut next_child = graph.per_block(1);
        for &block in &reverse_postorder[1..] {
            subtree[block].0 = next_child[parent[block]];
            next_child[parent[block]] += subtree[block].1;
            next_child[block] = subtree[block].0 + 1;
        }
        Dominators { reverse_postorder, predecessors, parent, subtree }
    }

    /// The blocks that jump back to `head`.
    pub fn loop_feet(&self, head: BlockId) -> impl Iterator<Item = BlockId> + Clone {
        self.predecessors[head].iter().copied().filter(move |&from| self.dominates(head, from))
    }

    /// A block dominates itself.
    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        let (first, count) = self.subtree[upper];
        self.subtree[lower].0.wrapping_sub(first) < count
    }

    /// The numbers of the blocks that `block` dominates, its own first.
    pub fn numbers(&self, block: BlockId) -> std::ops::Range<u32> {
        let (first, count) = self.subtree[block];
        first..first + count
    }

    /// The lowest block that dominates all of `blocks`, if there are any.
    pub fn common(&self, blocks: impl Iterator<Item = BlockId> + Clone) -> Option<BlockId> {
        let number = |&block: &BlockId| self.subtree[block].0;
        let (mut top, last) = (blocks.clone().min_by_key(number)?, blocks.max_by_key(number)?);
        while !self.dominates(top, last) {
            top = self.parent[top];
        }
        Some(top)
    }

    /// For each block, the joins at which a path from it first meets one that avoids it.
    pub fn frontiers(&self, graph: &Graph) -> IdVec<BlockId, SmallVec<[BlockId; 2]>> {
        let mut frontiers: IdVec<BlockId, SmallVec<_>> = graph.per_block(SmallVec::new());
        for &join in &self.reverse_postorder {
            for mut block in self.predecessors[join].iter().copied() {
                while block != self.parent[join] && frontiers[block].last() != Some(&join) {
                    frontiers[block].push(join);
                    block = self.parent[block];
                }
            }
        }
        frontiers
    }
}

/// A block in a depth-first search. The other fields are places in the order of that search.
#[derive(Clone, Copy)]
struct Visit {
    block: BlockId,
    /// Where the search came from.
    from: usize,
    /// The earliest place with a path to here through later places only.
    semi: usize,
    /// A shortcut up the search tree, and the place with the least `semi` that it passes.
    ancestor: usize,
    best: usize,
    dominator: usize,
    /// The places whose `semi` is this one and whose dominator is undecided, as a list through `next_waiting`.
    waiting: Option<usize>,
    next_waiting: Option<usize>,
}

fn find_parents(graph: &Graph, predecessors: &Predecessors) -> IdVec<BlockId, BlockId> {
    let (mut visits, places) = search(graph);
    let mut path = Vec::new();
    for place in (1..visits.len()).rev() {
        for &from in &predecessors[visits[place].block] {
            let best = best_above(&mut visits, places[from], place + 1, &mut path);
            visits[place].semi = visits[place].semi.min(visits[best].semi);
        }
        let Visit { semi, from, .. } = visits[place];
        visits[place].next_waiting = visits[semi].waiting.replace(place);
        let mut next = visits[from].waiting.take();
        while let Some(waiting) = next {
            let best = best_above(&mut visits, waiting, place, &mut path);
            visits[waiting].dominator = if visits[best].semi < visits[waiting].semi { best } else { from };
            next = visits[waiting].next_waiting;
        }
    }
    let mut parents = graph.per_block(graph.entry());
    for place in 1..visits.len() {
        let Visit { block, semi, dominator, .. } = visits[place];
        visits[place].dominator = if dominator == semi { semi } else { visits[dominator].dominator };
        parents[block] = visits[visits[place].dominator].block;
    }
    parents
}

/// The visits in order, and each block's place among them.
fn search(graph: &Graph) -> (Vec<Visit>, IdVec<BlockId, usize>) {
    let (mut visits, mut places) = (Vec::with_capacity(graph.order.len()), graph.per_block(usize::MAX));
    let mut pending = vec![(graph.entry(), 0)];
    while let Some((block, from)) = pending.pop() {
        if places[block] == usize::MAX {
            let place = visits.len();
            places[block] = place;
            let (waiting, next_waiting) = (None, None);
            visits.push(Visit {
                block,
                from,
                semi: place,
                ancestor: from,
                best: place,
                dominator: 0,
                waiting,
                next_waiting,
            });
            pending.extend(graph.blocks[block].targets.iter().map(|&target| (target, place)));
        }
    }
    (visits, places)
}

/// Among `start` and its ancestors at `done` or later, the one with the least `semi`. Shortens the way for next time.
fn best_above(visits: &mut [Visit], start: usize, done: usize, path: &mut Vec<usize>) -> usize {
    let mut place = start;
    while visits[place].ancestor >= done {
        path.push(place);
        place = visits[place].ancestor;
    }
    while let Some(place) = path.pop() {
        let above = visits[visits[place].ancestor];
        if visits[above.best].semi < visits[visits[place].best].semi {
            visits[place].best = above.best;
        }
        visits[place].ancestor = above.ancestor;
    }
    visits[start].best
}

#[cfg(test)]
mod tests {
    use super::*;
    use goesc_code::graph::Block;

    fn reaches_without(graph: &Graph, goal: BlockId, avoided: BlockId) -> bool {
        let (mut seen, mut pending) = (graph.per_block(false), vec![graph.entry()]);
        while let Some(block) = pending.pop() {
            if block != avoided && !std::mem::replace(&mut seen[block], true) {
                pending.extend(&graph.blocks[block].targets);
            }
        }
        seen[goal]
    }

    #[test]
    fn a_block_dominates_those_that_cannot_be_reached_without_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (mut graph, count) = (Graph::default(), random.u32(2..16));
            for _ in 0..count {
                let targets = (0..random.u32(1..4)).map(|_| BlockId(random.u32(1..count))).collect();
                graph.order.push(graph.blocks.push(Block { targets, ..Block::default() }));
            }
            graph.order = graph.reverse_postorder();
            let dominators = Dominators::new(&graph);
            for (&upper, &lower) in graph.order.iter().flat_map(|a| graph.order.iter().map(move |b| (a, b))) {
                assert_eq!(dominators.dominates(upper, lower), !reaches_without(&graph, lower, upper));
            }
        }
    }
}
