//! Puts the blocks in their final order, and makes room on the edges for the moves that phis become.

use hashbrown::HashMap;
use smallvec::smallvec;

use crate::bytecode::Op;
use crate::compile::graph::{Block, BlockId, Graph, Inst};

/// Afterwards, a block that leads to phis ends in a plain jump.
pub fn arrange(graph: &mut Graph) {
    let (mut hot, mut cold) = (Vec::new(), Vec::new());
    // The block that now lies on each edge.
    let mut between: HashMap<(BlockId, BlockId), BlockId> = HashMap::new();
    let old_order = std::mem::take(&mut graph.order);
    let mut placed = graph.per_block(false);
    for (position, &block) in old_order.iter().enumerate() {
        let is_cold =
            position > 0 && (graph.blocks[block].cold || graph.blocks[block].terminator().op == Op::Unreachable);
        if is_cold { &mut cold } else { &mut hot }.push(block);
        placed[block] = true;
        if graph.blocks[block].terminator().op == Op::Jump {
            continue;
        }
        let mut edges = Vec::new();
        for index in 0..graph.blocks[block].targets.len() {
            let target = graph.blocks[block].targets[index];
            if !graph.blocks[target].phis.is_empty() {
                let edge = *between.entry((block, target)).or_insert_with(|| {
                    edges.push(target);
                    edge_block(graph, block, target)
                });
                graph.blocks[block].targets[index] = edge;
            }
        }
        // The moves of an edge that would otherwise be a jump go out of line, unless it closes a loop.
        let next = old_order.get(position + 1);
        edges.sort_by_key(|target| Some(target) == next);
        for target in edges {
            let in_line = !is_cold && (Some(&target) == next || placed[target]);
            if in_line { &mut hot } else { &mut cold }.push(between[&(block, target)]);
        }
    }
    for &block in &old_order {
        for (from, _) in graph.blocks[block].phis.iter_mut().flat_map(|phi| &mut phi.inputs) {
            *from = between.get(&(*from, block)).copied().unwrap_or(*from);
        }
    }
    hot.append(&mut cold);
    graph.order = hot;
}

fn edge_block(graph: &mut Graph, from: BlockId, to: BlockId) -> BlockId {
    let jump = Inst::new(Op::Jump, &[], &[], graph.blocks[from].terminator().at);
    let starts_atomic = graph.blocks[to].starts_atomic;
    graph.blocks.push(Block { insts: vec![jump], targets: smallvec![to], starts_atomic, ..Block::default() })
}
