//! Moves pure work that doesn't change out of loops.
//!
//! Only work that every iteration does is moved, so no path gets longer by more than one iteration's worth.

use goesc_syntax::IdVec;

use crate::dominators::Dominators;
use goesc_code::Effect;
use goesc_code::graph::{BlockId, Graph, Inst};

pub fn hoist_invariants(graph: &mut Graph) {
    if !has_backward_edge(graph) {
        return;
    }
    let dominators = Dominators::new(graph);
    let mut made_in: IdVec<_, BlockId> = graph.per_reg(graph.entry());
    for &id in &graph.order {
        let block = &graph.blocks[id];
        let outs = block.insts.iter().flat_map(|inst| &inst.outs);
        outs.chain(block.phis.iter().map(|phi| &phi.out)).for_each(|&out| made_in[out] = id);
    }
    // Inner loops come later in the order, so their work can go on through the outer ones.
    for &head in dominators.reverse_postorder.iter().rev() {
        let before = dominators.parent[head];
        if graph.recover == Some(head) {
            continue;
        }
        for block in blocks_of_every_iteration(head, &dominators) {
            let mut moved: Vec<Inst> = Vec::new();
            graph.blocks[block].insts.retain(|inst| {
                let invariant =
                    inst.effect() == Effect::Pure && inst.reads().all(|reg| dominators.dominates(made_in[reg], before));
                if invariant {
                    inst.outs.iter().for_each(|&out| made_in[out] = before);
                    moved.push(inst.clone());
                }
                !invariant
            });
            moved.into_iter().for_each(|inst| graph.blocks[before].insert_before_terminator(inst));
        }
    }
}

fn has_backward_edge(graph: &Graph) -> bool {
    let mut seen = graph.per_block(false);
    graph.order.iter().any(|&block| {
        seen[block] = true;
        graph.blocks[block].targets.iter().any(|&target| seen[target])
    })
}

/// The blocks that dominate every jump back to `head`, from `head` down. None, if it starts no loop.
fn blocks_of_every_iteration(head: BlockId, dominators: &Dominators) -> Vec<BlockId> {
    let above = |&block: &BlockId| (block != head).then(|| dominators.parent[block]);
    let mut blocks: Vec<BlockId> =
        std::iter::successors(dominators.common(dominators.loop_feet(head)), above).collect();
    blocks.reverse();
    blocks
}
