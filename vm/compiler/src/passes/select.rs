//! Fits the graph to what the handlers can do in one step.

use hashbrown::HashMap;

use crate::Compiler;
use goesc_code::graph::{Arg, Args, Graph, Inst, Reg, RegKind};
use goesc_code::{Class, Effect, Op, Operand};

/// Turns the address of an element and a load or store of the whole element into one instruction.
pub fn fuse_indexing(graph: &mut Graph) {
    let mut elements: HashMap<Reg, Args> = HashMap::new();
    for block in graph.reverse_postorder() {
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
/// isn't pure makes the same one.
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
            } else if !matches!(inst.effect(), Effect::Pure | Effect::Immovable) {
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

pub fn choose_returns(graph: &mut Graph, compiler: &Compiler) {
    for &block in &graph.order {
        let last = graph.blocks[block].insts.last_mut().expect("every block is terminated");
        last.op = match (last.op, last.args.len()) {
            (Op::Return, _) if compiler.options.poisons_frames => Op::ReturnAndPoison,
            (Op::Return, 1) => Op::Return1,
            (op, _) => op,
        };
    }
}

/// A handler takes at most one of its registers as a constant. The other constants are moved to registers.
pub fn load_constants(graph: &mut Graph) {
    for &block in &graph.order {
        let insts = &mut graph.blocks[block].insts;
        for mut inst in std::mem::replace(insts, Vec::with_capacity(insts.len())) {
            let takes_constant = |(kind, arg): &(Operand, &Arg)| {
                matches!(kind, Operand::Register { constant: true, .. }) && arg.is_immediate()
            };
            let candidates = inst.op.info().arguments().zip(&inst.args).enumerate();
            let inline = candidates.filter(|(_, pair)| takes_constant(pair)).map(|(index, _)| index).last();
            let mut loaded: Option<(Arg, Reg)> = None;
            for (index, (kind, arg)) in inst.op.info().arguments().zip(&mut inst.args).enumerate() {
                if matches!(kind, Operand::Register { .. } | Operand::List)
                    && arg.is_immediate()
                    && Some(index) != inline
                {
                    if loaded.is_none_or(|(constant, _)| constant != *arg) {
                        let is_float = matches!(kind, Operand::Register { class: Class::Float, .. });
                        let reg = graph.kinds.push(if is_float { RegKind::Float } else { RegKind::Integer });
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

/// In `x := 1; if c { x = 2 }`, the first constant would be set on the branch's own edge, which takes a block out of
/// line and a jump back. It is set before the branch instead.
pub fn set_defaults_early(graph: &mut Graph) {
    let mut defaults = Vec::new();
    for &join in &graph.order {
        for (index, phi) in graph.blocks[join].phis.iter().enumerate().filter(|(_, phi)| phi.inputs.len() == 2) {
            for (input, other) in [(0, 1), (1, 0)] {
                let ((from, value), (arm, _)) = (phi.inputs[input], phi.inputs[other]);
                let skips_arm = graph.blocks[from].targets.len() == 2 && graph.blocks[from].targets.contains(&arm);
                if value.is_immediate() && skips_arm && graph.blocks[arm].targets[..] == [join] {
                    defaults.push((join, index, input));
                }
            }
        }
    }
    for (join, phi, input) in defaults {
        // A constant keeps nothing alive, even where it is to be a pointer.
        let is_float = graph.kinds[graph.blocks[join].phis[phi].out] == RegKind::Float;
        let reg = graph.kinds.push(if is_float { RegKind::Float } else { RegKind::Integer });
        let (from, value) = &mut graph.blocks[join].phis[phi].inputs[input];
        let (from, value) = (*from, std::mem::replace(value, reg.into()));
        let insts = &mut graph.blocks[from].insts;
        insts.insert(0, Inst::new(Op::Move, &[value], &[reg], insts[0].at));
    }
}
