//! Gives each assignment a register of its own, with phis where paths meet.
//!
//! Needs: every block is reachable, and a register that is set once is set before it is read, on every path.
//! Method: a read that its own block doesn't answer takes the value of the nearest dominator that sets the register,
//! or that joins paths on which it was set (Cytron and others). A phi is made only when a read leads to it. So the work
//! for a register depends on where it is set, and not on how far its values travel.

use goesc_syntax::IdVec;
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::dominators::Dominators;
use goesc_code::graph::{Arg, BlockId, Graph, Phi, Reg};

/// The last value that a block gives a register.
type LastValues = HashMap<(BlockId, Reg), Arg>;

/// An operand that reads what an earlier block set.
struct Read {
    reg: Reg,
    block: BlockId,
    inst: usize,
    operand: usize,
}

pub fn convert(graph: &mut Graph) {
    let (at_end, mut reads) = rename_within_blocks(graph);
    if reads.is_empty() {
        return;
    }
    let mut settings: Vec<_> = at_end.keys().map(|&(block, reg)| (reg, block)).collect();
    settings.sort_unstable();
    reads.sort_by_key(|read| read.reg);
    let dominators = Dominators::new(graph);
    let mut renamer = Renamer {
        frontiers: dominators.frontiers(graph),
        dominators,
        at_end,
        reg: reads[0].reg,
        settings: &[],
        top: graph.entry(),
        plan: 0,
        joins: graph.per_block(0),
        nearest: Vec::new(),
        phis: graph.per_block(None),
        unfilled: Vec::new(),
        graph,
    };
    for reads in reads.chunk_by(|a, b| a.reg == b.reg) {
        let own = &settings[settings.partition_point(|&(reg, _)| reg < reads[0].reg)..];
        renamer.resolve(reads, &own[..own.partition_point(|&(reg, _)| reg == reads[0].reg)]);
    }
}

fn rename_within_blocks(graph: &mut Graph) -> (LastValues, Vec<Read>) {
    let mut assignments = graph.per_reg(0u32);
    let outs = graph.order.iter().flat_map(|&block| &graph.blocks[block].insts).flat_map(|inst| &inst.outs);
    outs.chain(&graph.params).for_each(|&reg| assignments[reg] += 1);
    let mut at_end: LastValues = graph.params.iter().map(|&param| ((graph.entry(), param), param.into())).collect();
    let mut reads = Vec::new();
    let Graph { order, blocks, kinds, names, .. } = graph;
    for &block in &*order {
        for (index, inst) in blocks[block].insts.iter_mut().enumerate() {
            for (operand, arg) in inst.args.iter_mut().enumerate() {
                let Some(reg) = arg.reg().filter(|&reg| assignments[reg] != 1) else { continue };
                match at_end.get(&(block, reg)) {
                    Some(&value) => *arg = value,
                    None => reads.push(Read { reg, block, inst: index, operand }),
                }
            }
            for out in inst.outs.iter_mut().filter(|out| assignments[**out] != 1) {
                let fresh = kinds.push(kinds[*out]);
                names.pass_on(*out, fresh);
                at_end.insert((block, std::mem::replace(out, fresh)), fresh.into());
            }
        }
    }
    (at_end, reads)
}

/// Works on one register at a time.
struct Renamer<'g> {
    graph: &'g mut Graph,
    dominators: Dominators,
    frontiers: IdVec<BlockId, SmallVec<[BlockId; 2]>>,
    at_end: LastValues,
    reg: Reg,
    settings: &'g [(Reg, BlockId)],
    /// Only the joins below this block are known. That spares a short-lived register the joins of all around it.
    top: BlockId,
    /// Counts the calls of `plan_below`.
    plan: u32,
    /// The latest plan in which each block was a join.
    joins: IdVec<BlockId, u32>,
    /// From each number in the dominator tree on, the nearest block at or above that sets or joins.
    nearest: Vec<(u32, Option<BlockId>)>,
    /// The latest register that got a phi in each block, and the phi's output.
    phis: IdVec<BlockId, Option<(Reg, Reg)>>,
    /// The blocks whose last phi has no inputs yet.
    unfilled: Vec<BlockId>,
}

impl<'g> Renamer<'g> {
    fn resolve(&mut self, reads: &[Read], settings: &'g [(Reg, BlockId)]) {
        (self.reg, self.settings) = (reads[0].reg, settings);
        let blocks = settings.iter().map(|&(_, block)| block).chain(reads.iter().map(|read| read.block));
        self.plan_below(self.dominators.common(blocks).expect("there is a read"));
        for read in reads {
            self.graph.blocks[read.block].insts[read.inst].args[read.operand] = self.value_at_start(read.block);
        }
        while let Some(block) = self.unfilled.pop() {
            let sources = self.dominators.predecessors[block].clone();
            let inputs = sources.into_iter().map(|from| (from, self.value_at_end(from))).collect();
            self.graph.blocks[block].phis.last_mut().expect("the block has a new phi").inputs = inputs;
        }
    }

    fn plan_below(&mut self, top: BlockId) {
        let Self { dominators, joins, nearest, .. } = self;
        (self.top, self.plan) = (top, self.plan + 1);
        let mut sources: SmallVec<[BlockId; 16]> = self.settings.iter().map(|&(_, block)| block).collect();
        let mut next = 0;
        while let Some(&block) = sources.get(next) {
            next += 1;
            for &join in &self.frontiers[block] {
                if join != top && dominators.dominates(top, join) && joins[join] != self.plan {
                    joins[join] = self.plan;
                    sources.push(join);
                }
            }
        }
        sources.sort_unstable_by_key(|&block| dominators.numbers(block).start);
        nearest.clear();
        nearest.push((0, None));
        let mut open = SmallVec::<[BlockId; 16]>::new();
        for source in sources.into_iter().map(Some).chain([None]) {
            let start = source.map_or(u32::MAX, |block| dominators.numbers(block).start);
            while let Some(end) = open.last().map(|&block| dominators.numbers(block).end).filter(|&end| end <= start) {
                open.pop();
                nearest.push((end, open.last().copied()));
            }
            open.extend(source);
            nearest.push((start, source));
        }
    }

    fn value_at_start(&mut self, block: BlockId) -> Arg {
        if self.joins[block] == self.plan {
            self.phi_in(block)
        } else if block != self.top {
            self.value_at_end(self.dominators.parent[block])
        } else if block == self.graph.entry() {
            Arg::ZERO
        } else {
            self.plan_below(self.graph.entry());
            self.value_at_start(block)
        }
    }

    fn value_at_end(&mut self, block: BlockId) -> Arg {
        let number = self.dominators.numbers(block).start;
        match self.nearest[self.nearest.partition_point(|&(from, _)| from <= number) - 1].1 {
            Some(source) => self.at_end.get(&(source, self.reg)).copied().unwrap_or_else(|| self.phi_in(source)),
            None if self.top == self.graph.entry() => Arg::ZERO,
            None => {
                self.plan_below(self.graph.entry());
                self.value_at_end(block)
            }
        }
    }

    fn phi_in(&mut self, block: BlockId) -> Arg {
        if let Some((_, out)) = self.phis[block].filter(|&(reg, _)| reg == self.reg) {
            return out.into();
        }
        let out = self.graph.kinds.push(self.graph.kinds[self.reg]);
        self.graph.names.pass_on(self.reg, out);
        self.phis[block] = Some((self.reg, out));
        self.graph.blocks[block].phis.push(Phi { out, inputs: Vec::new() });
        self.unfilled.push(block);
        out.into()
    }
}
