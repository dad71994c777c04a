//! Puts the blocks in their final order, and makes room on the edges for the moves that phis become.
//!
//! A jump that is taken costs as much as two or three instructions, so the likelier path is the one that goes straight on.

use hashbrown::HashMap;
use smallvec::smallvec;

use crate::dominators::Dominators;
use goesc_code::graph::{Block, BlockId, Graph, Inst};
use goesc_code::{Op, Writes};

/// Afterwards, a block that leads to phis ends in a plain jump.
pub fn arrange(graph: &mut Graph) {
    if graph.order.len() == 1 {
        return;
    }
    let dominators = Dominators::new(graph);
    let (mut hot, mut cold) = (Vec::new(), Vec::new());
    // What a recovery needs is live in all that is laid out after it is set, so what runs before that must stay before it.
    let is_start = |&&block: &&BlockId| graph.blocks[block].terminator().op == Op::Recoverable;
    let start = graph.order.iter().find(is_start).unwrap_or(&graph.order[0]);
    for (position, &block) in graph.order.iter().enumerate() {
        let is_cold =
            block != *start && dominators.dominates(*start, block) && is_unlikely(graph, &dominators, position);
        if is_cold { &mut cold } else { &mut hot }.push(block);
    }
    gather_loops(graph, &dominators, &mut hot);
    split_edges(graph, [hot, cold].concat());
}

/// Besides what is known to be rare: an early return, and a case that needs a constant and has to jump away anyway.
fn is_unlikely(graph: &Graph, dominators: &Dominators, position: usize) -> bool {
    let (id, next) = (graph.order[position], graph.order.get(position + 1));
    let block = &graph.blocks[id];
    if block.cold || block.terminator().op == Op::Unreachable {
        return true;
    }
    let &[from] = &dominators.predecessors[id][..] else { return false };
    let (test, targets) = (graph.blocks[from].terminator(), &graph.blocks[from].targets);
    let skips_it = test.op.info().writes == Writes::Branch && next.is_some_and(|next| targets.contains(next));
    let needs_constant =
        test.op == if targets[0] == id { Op::JumpEq } else { Op::JumpNe } && test.args[1].is_immediate();
    let jumps_away = next.is_some_and(|next| !block.targets.contains(next));
    skips_it && test.op != Op::Recoverable && (block.targets.is_empty() || needs_constant && jumps_away)
}

/// Moves what only leaves a loop, such as the code before a `break`, to after the loop.
fn gather_loops(graph: &Graph, dominators: &Dominators, order: &mut [BlockId]) {
    let mut position = graph.per_block(None);
    order.iter().enumerate().for_each(|(index, &block)| position[block] = Some(index));
    let mut member_of = graph.per_block(None);
    for &head in &dominators.reverse_postorder {
        let mut pending: Vec<BlockId> = dominators.loop_feet(head).collect();
        let Some(first) = position[head].filter(|_| !pending.is_empty()) else { continue };
        let mut last = first;
        member_of[head] = Some(head);
        while let Some(block) = pending.pop() {
            if member_of[block].replace(head) != Some(head) {
                last = last.max(position[block].unwrap_or(first));
                pending.extend(&dominators.predecessors[block]);
            }
        }
        order[first..=last].sort_by_key(|&block| member_of[block] != Some(head));
        (first..=last).for_each(|index| position[order[index]] = Some(index));
    }
}

fn split_edges(graph: &mut Graph, old_order: Vec<BlockId>) {
    // The block that now lies on each edge.
    let mut between: HashMap<(BlockId, BlockId), BlockId> = HashMap::new();
    let mut placed = graph.per_block(false);
    let mut cold = Vec::new();
    graph.order.clear();
    for (position, &block) in old_order.iter().enumerate() {
        graph.order.push(block);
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
            let in_line = Some(&target) == next || placed[target];
            if in_line { &mut graph.order } else { &mut cold }.push(between[&(block, target)]);
        }
    }
    for &block in &old_order {
        for (from, _) in graph.blocks[block].phis.iter_mut().flat_map(|phi| &mut phi.inputs) {
            *from = between.get(&(*from, block)).copied().unwrap_or(*from);
        }
    }
    graph.order.append(&mut cold);
}

fn edge_block(graph: &mut Graph, from: BlockId, to: BlockId) -> BlockId {
    let jump = Inst::new(Op::Jump, &[], &[], graph.blocks[from].terminator().at);
    let starts_inside = graph.blocks[to].starts_inside;
    graph.blocks.push(Block { insts: vec![jump], targets: smallvec![to], starts_inside, ..Block::default() })
}
