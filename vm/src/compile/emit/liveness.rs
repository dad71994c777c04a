//! Where each register holds a value that is still needed.
//!
//! The start of each block, and each instruction, is a step, numbered in the order of the layout. Step `n` reads at
//! point `2n` and writes at point `2n + 1`, so an instruction's output may share a slot with its last use of an input.

use std::ops::Range;

use goesc_syntax::IdVec;
use smallvec::SmallVec;

use crate::compile::graph::{BlockId, Graph, Predecessors, Reg};

pub type Spans = SmallVec<[Range<u32>; 2]>;

pub struct Liveness {
    /// The points at which each register is live: sorted, and apart. Empty if it isn't in the graph.
    pub spans: IdVec<Reg, Spans>,
    /// The points of each block.
    pub blocks: IdVec<BlockId, Range<u32>>,
    pub point_count: u32,
}

/// A register is needed in `block` until just before `point`.
struct Need {
    reg: Reg,
    block: BlockId,
    point: u32,
}

impl Liveness {
    pub fn new(graph: &Graph) -> Liveness {
        let mut live = Liveness { spans: graph.per_reg(Spans::new()), blocks: graph.per_block(0..0), point_count: 0 };
        let mut needs = live.number(graph);
        needs.sort_unstable_by_key(|need| need.reg);
        let predecessors = graph.predecessors();
        let mut entered = graph.per_block(None);
        for group in needs.chunk_by(|a, b| a.reg == b.reg) {
            let reg = group[0].reg;
            let made_at = live.spans[reg].first().expect("a register is set before it is read").start;
            let mut pending: SmallVec<[_; 8]> = group.iter().map(|need| (need.block, need.point)).collect();
            while let Some((block, point)) = pending.pop() {
                live.extend_back(reg, made_at, block, point, &predecessors, &mut entered, &mut pending);
            }
            // A panic anywhere may resume there.
            if graph.recover.is_some_and(|recover| entered[recover] == Some(reg)) {
                live.spans[reg].push(made_at..live.point_count);
            }
            merge(&mut live.spans[reg]);
        }
        live
    }

    /// Numbers the points, and makes each register live where it is written.
    fn number(&mut self, graph: &Graph) -> Vec<Need> {
        let mut needs = Vec::new();
        graph.params.iter().for_each(|&param| self.spans[param].push(1..2));
        for &id in &graph.order {
            let (block, start) = (&graph.blocks[id], self.point_count);
            block.phis.iter().for_each(|phi| self.spans[phi.out].push(start + 1..start + 2));
            let mut point = start + 2;
            for inst in &block.insts {
                needs.extend(inst.reads().map(|reg| Need { reg, block: id, point: point + 1 }));
                inst.outs.iter().for_each(|&out| self.spans[out].push(point + 1..point + 2));
                point += 2;
            }
            (self.blocks[id], self.point_count) = (start..point, point);
        }
        for &(block, arg) in graph.order.iter().flat_map(|&id| &graph.blocks[id].phis).flat_map(|phi| &phi.inputs) {
            needs.extend(arg.reg().map(|reg| Need { reg, block, point: self.blocks[block].end }));
        }
        needs
    }

    #[expect(clippy::too_many_arguments, reason = "the state of one search, which is not worth a type")]
    fn extend_back(
        &mut self,
        reg: Reg,
        made_at: u32,
        block: BlockId,
        point: u32,
        predecessors: &Predecessors,
        entered: &mut IdVec<BlockId, Option<Reg>>,
        pending: &mut SmallVec<[(BlockId, u32); 8]>,
    ) {
        let points = self.blocks[block].clone();
        if points.contains(&made_at) {
            assert!(made_at < point, "a register is set before it is read");
            return self.spans[reg].push(made_at..point);
        }
        self.spans[reg].push(points.start..point);
        if entered[block].replace(reg) != Some(reg) {
            assert!(points.start > 0, "a register is set on every path to a read");
            pending.extend(predecessors[block].iter().map(|&from| (from, self.blocks[from].end)));
        }
    }
}

fn merge(spans: &mut Spans) {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
}
