//! Which blocks lie on every path to which, by the iteration of Cooper, Harvey and Kennedy.

use goesc_syntax::IdVec;

use crate::compile::graph::{BlockId, Graph, Predecessors};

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
        let reverse_postorder = graph.reverse_postorder();
        let mut rank = graph.per_block(0);
        reverse_postorder.iter().enumerate().for_each(|(index, &block)| rank[block] = index);
        let mut predecessors = graph.predecessors();
        for &block in &reverse_postorder {
            // Deepest first, or the join of a long `else if` chain takes quadratic time.
            predecessors[block].sort_unstable_by_key(|&from| std::cmp::Reverse(rank[from]));
        }
        let parent = find_parents(graph, &reverse_postorder, &predecessors, &rank);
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
    pub fn loop_feet(&self, head: BlockId) -> impl Iterator<Item = BlockId> {
        self.predecessors[head].iter().copied().filter(move |&from| self.dominates(head, from))
    }

    /// A block dominates itself.
    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        let (first, count) = self.subtree[upper];
        self.subtree[lower].0.wrapping_sub(first) < count
    }
}

fn find_parents(
    graph: &Graph,
    order: &[BlockId],
    predecessors: &Predecessors,
    rank: &IdVec<BlockId, usize>,
) -> IdVec<BlockId, BlockId> {
    let mut parent = graph.per_block(graph.entry());
    let mut visited = 1;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &order[1..] {
            let common = |mut a: BlockId, mut b: BlockId| {
                while a != b {
                    if rank[a] > rank[b] { a = parent[a] } else { b = parent[b] }
                }
                a
            };
            let known = predecessors[block].iter().copied().filter(|&from| rank[from] < visited);
            let found = known.reduce(common).expect("a reachable block follows another");
            changed |= std::mem::replace(&mut parent[block], found) != found;
            visited += 1;
        }
    }
    parent
}
