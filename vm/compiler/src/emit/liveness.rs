//! Where each register holds a value that is still needed.
//!
//! The start of each block, and each instruction, is a step, numbered in the order of the layout. Step `n` reads at
//! point `2n` and writes at point `2n + 1`, so an instruction's output may share a slot with its last use of an input.
//!
//! Needs spread back through the blocks for 64 registers at a time, as bits of a word, since a function may have
//! thousands of variables that each live across thousands of blocks.

use std::collections::BinaryHeap;
use std::ops::Range;

use goesc_syntax::IdVec;
use smallvec::SmallVec;

use goesc_code::graph::{BlockId, Graph, Predecessors, Reg};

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
        // What is left is needed outside the block that makes it.
        needs.retain(|need| !live.meet_locally(need));
        needs.sort_unstable_by_key(|need| need.reg);
        let groups: Vec<_> = needs.chunk_by(|a, b| a.reg == b.reg).collect();
        if !groups.is_empty() {
            let (predecessors, masks) = (graph.predecessors(), graph.per_block(Masks::default()));
            let (pending, touched) = Default::default();
            let mut spread = Spread { graph, live: &mut live, predecessors, masks, pending, touched };
            groups.chunks(BATCH).for_each(|batch| spread.follow(batch));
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

    /// Until the needs of other blocks are added, a register's one span starts where it is made.
    fn meet_locally(&mut self, need: &Need) -> bool {
        let span = self.spans[need.reg].first_mut().expect("a register is set before it is read");
        let is_local = self.blocks[need.block].contains(&span.start);
        if is_local {
            assert!(span.start < need.point, "a register is set before it is read");
            span.end = span.end.max(need.point);
        }
        is_local
    }
}

const BATCH: usize = u64::BITS as usize;

/// What a block has to do with each register of a batch.
#[derive(Clone, Copy, Default)]
struct Masks {
    made: u64,
    live_at_start: u64,
    live_at_end: u64,
    /// Live at the start, and not yet passed on to the predecessors.
    news: u64,
}

struct Spread<'s> {
    graph: &'s Graph,
    live: &'s mut Liveness,
    predecessors: Predecessors,
    masks: IdVec<BlockId, Masks>,
    /// The blocks with news, by their first points. Taking the last first lets the bits travel together.
    pending: BinaryHeap<(u32, BlockId)>,
    /// The blocks with a mask that isn't zero, by their first points.
    touched: Vec<(u32, BlockId)>,
}

impl Spread<'_> {
    /// Each group holds the needs of one register.
    fn follow(&mut self, batch: &[&[Need]]) {
        for (index, needs) in batch.iter().enumerate() {
            let (order, blocks) = (&self.graph.order, &self.live.blocks);
            let made_at = self.live.spans[needs[0].reg][0].start;
            let home = order[order.partition_point(|&block| blocks[block].end <= made_at)];
            self.touch(home).made |= 1 << index;
            for need in *needs {
                self.live.spans[need.reg].push(self.live.blocks[need.block].start..need.point);
                self.enter(need.block, 1 << index);
            }
        }
        while let Some((start, block)) = self.pending.pop() {
            assert!(start > 0, "a register is set on every path to a read");
            let news = std::mem::take(&mut self.masks[block].news);
            for index in 0..self.predecessors[block].len() {
                let from = self.predecessors[block][index];
                self.touch(from).live_at_end |= news;
                self.enter(from, news & !self.masks[from].made);
            }
        }
        self.add_spans(batch);
    }

    fn touch(&mut self, block: BlockId) -> &mut Masks {
        let masks = &mut self.masks[block];
        if masks.made | masks.live_at_start | masks.live_at_end == 0 {
            self.touched.push((self.live.blocks[block].start, block));
        }
        masks
    }

    fn enter(&mut self, block: BlockId, regs: u64) {
        let news = regs & !self.masks[block].live_at_start;
        if news != 0 {
            if self.masks[block].news == 0 {
                self.pending.push((self.live.blocks[block].start, block));
            }
            let masks = self.touch(block);
            (masks.live_at_start, masks.news) = (masks.live_at_start | news, masks.news | news);
        }
    }

    /// A run of blocks that a register lives through becomes one span. Clears the masks.
    fn add_spans(&mut self, batch: &[&[Need]]) {
        let Liveness { spans, blocks, point_count } = &mut *self.live;
        let reg = |index: usize| batch[index][0].reg;
        // A panic anywhere may resume there.
        let recovered = self.graph.recover.map_or(0, |recover| self.masks[recover].live_at_start);
        bits(recovered).for_each(|index| spans[reg(index)][0].end = *point_count);
        self.touched.sort_unstable();
        let (mut open, mut since, mut end) = (0, [0; BATCH], 0);
        for (start, block) in self.touched.drain(..) {
            let Masks { made, live_at_end, .. } = std::mem::take(&mut self.masks[block]);
            let through = live_at_end & !made;
            let continued = if start == end { open & through } else { 0 };
            bits(open & !continued).for_each(|index| spans[reg(index)].push(since[index]..end));
            bits(through & !continued).for_each(|index| since[index] = start);
            (open, end) = (through, blocks[block].end);
            bits(made & live_at_end).for_each(|index| spans[reg(index)][0].end = spans[reg(index)][0].end.max(end));
        }
        bits(open).for_each(|index| spans[reg(index)].push(since[index]..end));
        (0..batch.len()).for_each(|index| merge(&mut spans[reg(index)]));
    }
}

fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lowest)
    })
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
