//! Fits the graph to what the handlers can do in one step.

use hashbrown::HashMap;

use crate::bytecode::{Effect, Op, Operand};
use crate::compile::graph::{Arg, Args, Graph, Inst, Reg};

/// Turns the address of an element and a load or store of the whole element into one instruction.
pub fn fuse_indexing(graph: &mut Graph) {
    let mut elements: HashMap<Reg, Args> = HashMap::new();
    for &block in &graph.order {
        elements.clear();
        for inst in &mut graph.blocks[block].insts {
            if inst.op == Op::Element {
                elements.insert(inst.outs[0], inst.args.clone());
            } else if let Some(indexed) = inst.op.indexed()
                && let Some(&[data, len, index, check, stride]) =
                    inst.args[0].reg().and_then(|base| elements.get(&base)).map(Args::as_slice)
                && inst.args[1] == Arg::ZERO
                && stride.constant() == inst.op.access_width()
            {
                inst.args = [data, len, index, check].into_iter().chain(inst.args.get(2).copied()).collect();
                inst.op = indexed;
            }
        }
    }
}

/// Loads, stores and indexing check their operands anyway. So an explicit check can go if the next instruction that
/// anything could observe makes the same one.
pub fn drop_repeated_checks(graph: &mut Graph) {
    for &block in &graph.order {
        let insts = &mut graph.blocks[block].insts;
        let mut kept: Vec<Option<Inst>> = Vec::with_capacity(insts.len());
        let mut last_check: Option<usize> = None;
        for mut inst in insts.drain(..) {
            if let Some(check) = last_check.and_then(|index| kept[index].take_if(|check| makes_check(&inst, check))) {
                inst.at = check.at;
                last_check = None;
            } else if matches!(inst.op, Op::CheckNil | Op::CheckIndex) {
                last_check = Some(kept.len());
            } else if !inst.effect().is_removable() {
                last_check = None;
            }
            kept.push(Some(inst));
        }
        insts.extend(kept.into_iter().flatten());
    }
}

fn makes_check(inst: &Inst, check: &Inst) -> bool {
    match check.op {
        Op::CheckNil => inst.op.access_width().is_some() && inst.args[0] == check.args[0],
        _ => inst.op.is_indexing() && [inst.args[2], inst.args[1], inst.args[3]] == check.args[..],
    }
}

/// A handler takes at most one of its registers as a constant. The other constants are moved to registers.
pub fn load_constants(graph: &mut Graph) {
    for &block in &graph.order {
        let insts = &mut graph.blocks[block].insts;
        for mut inst in std::mem::replace(insts, Vec::with_capacity(insts.len())) {
            let takes_constant = |(kind, arg): &(Operand, &Arg)| {
                matches!((kind, arg), (Operand::Register { constant: true, .. }, Arg::Const(_)))
            };
            let candidates = inst.op.info().arguments().zip(&inst.args).enumerate();
            let inline = candidates.filter(|(_, pair)| takes_constant(pair)).map(|(index, _)| index).last();
            let mut loaded: Option<(Arg, Reg)> = None;
            for (index, (kind, arg)) in inst.op.info().arguments().zip(&mut inst.args).enumerate() {
                if matches!((kind, *arg), (Operand::Register { .. } | Operand::List, Arg::Const(_)))
                    && Some(index) != inline
                {
                    if loaded.is_none_or(|(constant, _)| constant != *arg) {
                        let reg = graph.is_pointer.push(false);
                        insts.push(Inst::new(Op::Move, &[*arg], &[reg], inst.at));
                        loaded = Some((*arg, reg));
                    }
                    *arg = loaded.expect("it was just loaded").1.into();
                }
            }
            debug_assert!(inst.effect() != Effect::Control || inst.outs.is_empty());
            insts.push(inst);
        }
    }
}
