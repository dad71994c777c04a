//! One forward pass that propagates copies and constants, shares repeated work, and decides branches.

use goesc_syntax::IdVec;
use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::fold::{self, Definitions, Folded};
use super::memory::KnownMemory;
use crate::Compiler;
use crate::dominators::Dominators;
use goesc_code::graph::{Arg, Args, BlockId, Graph, Inst, Reg, Regs};
use goesc_code::{Effect, Op, Statics};

/// Deciding a branch can turn more registers into constants; rounds past this many find next to nothing.
const MOST_ROUNDS: usize = 3;

pub fn simplify(graph: &mut Graph, compiler: &Compiler) {
    for _ in 0..MOST_ROUNDS {
        if !round(graph, &compiler.statics) {
            break;
        }
        super::flow::tidy(graph);
    }
}

/// Returns whether it decided a branch, which may leave blocks unreachable.
fn round(graph: &mut Graph, statics: &Statics) -> bool {
    let dominators = Dominators::new(graph);
    let mut pass = Simplifier {
        same_as: graph.per_reg(None),
        definitions: Definitions::new(graph, statics),
        computed: HashMap::new(),
        decided_branch: false,
        dominators: &dominators,
        graph,
    };
    pass.remove_needless_phis();
    let mut memory_at_end = pass.graph.per_block(KnownMemory::default());
    for &block in &dominators.reverse_postorder {
        let mut memory = match dominators.predecessors[block][..] {
            // The deferred calls may have changed anything.
            [only] if pass.graph.recover != Some(block) => memory_at_end[only].clone(),
            _ => KnownMemory::default(),
        };
        pass.block(block, &mut memory);
        memory_at_end[block] = memory;
    }
    pass.remove_needless_phis();
    let Simplifier { graph, mut same_as, decided_branch, .. } = pass;
    graph.for_each_arg(|arg| *arg = resolve(&mut same_as, *arg));
    if !graph.names.is_empty() {
        for reg in graph.kinds.ids() {
            resolve(&mut same_as, reg.into()).reg().into_iter().for_each(|heir| graph.names.pass_on(reg, heir));
        }
    }
    decided_branch
}

struct Simplifier<'g> {
    graph: &'g mut Graph,
    dominators: &'g Dominators,
    /// What replaces each register that has been removed.
    same_as: IdVec<Reg, Option<Arg>>,
    definitions: Definitions<'g>,
    /// The latest place at which each computation or check was made, and its results.
    computed: HashMap<(Op, Args), (BlockId, Regs)>,
    decided_branch: bool,
}

fn resolve(same_as: &mut IdVec<Reg, Option<Arg>>, arg: Arg) -> Arg {
    let next = |same_as: &IdVec<Reg, Option<Arg>>, arg: Arg| same_as[arg.reg()?];
    let last = std::iter::successors(Some(arg), |&arg| next(same_as, arg)).last().unwrap_or(arg);
    let mut current = arg;
    while let (Arg::Reg(reg), Some(following)) = (current, next(same_as, current)) {
        same_as[reg] = Some(last);
        current = following;
    }
    last
}

impl Simplifier<'_> {
    fn remove_needless_phis(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &self.dominators.reverse_postorder {
                changed |= self.remove_needless_phis_of(block);
            }
        }
    }

    /// A phi is needless if it only ever has one value.
    fn remove_needless_phis_of(&mut self, block: BlockId) -> bool {
        let (phis, same_as) = (&mut self.graph.blocks[block].phis, &mut self.same_as);
        let before = phis.len();
        phis.retain(|phi| {
            let mut values =
                phi.inputs.iter().map(|&(_, arg)| resolve(same_as, arg)).filter(|&arg| arg != phi.out.into());
            let first = values.next().unwrap_or(Arg::ZERO);
            let needed = values.any(|value| value != first);
            same_as[phi.out] = (!needed).then_some(first);
            needed
        });
        phis.len() < before
    }

    fn block(&mut self, block: BlockId, memory: &mut KnownMemory) {
        self.remove_needless_phis_of(block);
        let mut insts = std::mem::take(&mut self.graph.blocks[block].insts);
        insts.retain_mut(|inst| {
            inst.args.iter_mut().for_each(|arg| *arg = resolve(&mut self.same_as, *arg));
            self.keeps(block, inst, memory)
        });
        self.graph.blocks[block].insts = insts;
    }

    /// Improves the instruction, and says whether it is still needed.
    fn keeps(&mut self, block: BlockId, inst: &mut Inst, memory: &mut KnownMemory) -> bool {
        match fold::fold(inst, &self.definitions) {
            Folded::Value(value) if self.replace(inst.outs[0], value) => return false,
            Folded::Passes => return false,
            Folded::Takes(index) => return self.decide(block, inst, index),
            Folded::Negated => self.graph.blocks[block].targets.swap(0, 1),
            Folded::Value(_) | Folded::Stays => {}
        }
        if memory.changes_nothing(inst) {
            return false;
        }
        if let Some(value) = memory.step(inst)
            && self.replace(inst.outs[0], value)
        {
            return false;
        }
        if matches!(inst.effect(), Effect::Pure | Effect::Guarded | Effect::Checks) && self.repeats(block, inst) {
            return false;
        }
        self.definitions.record(inst);
        true
    }

    fn decide(&mut self, block: BlockId, inst: &mut Inst, index: usize) -> bool {
        let targets = &mut self.graph.blocks[block].targets;
        *targets = smallvec![targets[index.min(targets.len() - 1)]];
        *inst = Inst::new(Op::Jump, &[], &[], inst.at);
        self.decided_branch = true;
        true
    }

    fn repeats(&mut self, block: BlockId, inst: &Inst) -> bool {
        let key = (inst.op, inst.args.clone());
        if let Some((earlier, outs)) = self.computed.get(&key)
            && self.dominators.dominates(*earlier, block)
        {
            let pairs: SmallVec<[(Reg, Reg); 4]> = inst.outs.iter().copied().zip(outs.iter().copied()).collect();
            if pairs.iter().all(|&(out, known)| self.may_stand_for(known.into(), out)) {
                pairs.iter().for_each(|&(out, known)| self.same_as[out] = Some(known.into()));
                return true;
            }
        }
        self.computed.insert(key, (block, inst.outs.clone()));
        false
    }

    fn replace(&mut self, out: Reg, value: Arg) -> bool {
        let allowed = self.may_stand_for(value, out);
        self.same_as[out] = allowed.then_some(value);
        allowed
    }

    /// An integer with the bits of a pointer keeps nothing alive.
    fn may_stand_for(&self, value: Arg, out: Reg) -> bool {
        value.reg().is_none_or(|reg| self.graph.kinds[reg] == self.graph.kinds[out])
    }
}
