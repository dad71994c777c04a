//! Checks that a graph is what the next pass takes it for. A debug build does this after every pass.

use goesc_code::graph::{Arg, BlockId, Graph, Inst, Reg, RegKind};
use goesc_code::{Accumulator, Class, Effect, Op, Operand, Writes};

use crate::dominators::Dominators;

/// Each form has the properties of those before it, but for the registers that are set many times.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Form {
    /// A register may be set many times, and there are no phis.
    Variables,
    /// Every block is reachable. Each register is set once, in a place that dominates all that read it.
    SingleAssignment,
    /// An instruction has a constant in place of a register only where a handler can take one.
    Encodable,
}

type Verdict = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Verdict {
    holds.then_some(()).ok_or(fault)
}

pub fn verify(graph: &Graph, form: Form) -> Result<(), String> {
    let mut in_use = graph.per_block(false);
    graph.order.iter().for_each(|&block| in_use[block] = true);
    for &id in &graph.order {
        let block = &graph.blocks[id];
        let is_sound_target = |&target: &BlockId| in_use[target] && target != graph.entry();
        require(block.targets.iter().all(is_sound_target), "it leads to the entry, or out of the graph")
            .and_then(|()| check_ending(graph, id))
            .and_then(|()| require(form != Form::Variables || block.phis.is_empty(), "it has a phi too early"))
            .map_err(|fault| format!("b{}: {fault}", id.0))?;
        for inst in &block.insts {
            check_operands(graph, inst, form).map_err(|fault| format!("b{}, {:?}: {fault}", id.0, inst.op))?;
        }
    }
    if form >= Form::SingleAssignment { check_assignments(graph) } else { Ok(()) }
}

fn check_ending(graph: &Graph, id: BlockId) -> Verdict {
    let block = &graph.blocks[id];
    let (last, others) = block.insts.split_last().ok_or("it is empty")?;
    require(others.iter().all(|inst| inst.effect() != Effect::Control), "control leaves it early")?;
    let targets = match last.op.info().writes {
        Writes::Branch => 2,
        Writes::Jump => 1 + last.args.get(1).and_then(|count| count.constant()).unwrap_or(0),
        Writes::Leave => 0,
        _ => return Err("control runs off its end"),
    };
    require(block.targets.len() as u64 == targets, "it has the wrong number of targets")
}

fn check_operands(graph: &Graph, inst: &Inst, form: Form) -> Verdict {
    let info = inst.op.info();
    let is_float = |reg: Reg| graph.kinds[reg] == RegKind::Float;
    let named = info.arguments().take_while(|&kind| kind != Operand::List).count();
    require(inst.args.len() == named || inst.args.len() > named && info.has_list(), "wrong number of inputs")?;
    let mut immediates = 0;
    for (kind, &arg) in info.arguments().zip(&inst.args) {
        match (kind, arg) {
            (Operand::Register { class, .. }, Arg::Reg(reg)) => {
                require(
                    class == Class::Any || (class == Class::Float) == is_float(reg),
                    "an input has the wrong kind",
                )?;
            }
            (Operand::Register { constant, .. }, _) => immediates += if constant { 1 } else { 2 },
            (Operand::List, _) => immediates += 2 * usize::from(arg.is_immediate()),
            (Operand::Region, _) => require(arg.reg().is_some() || arg == Arg::ZERO, "a region is a constant")?,
            (Operand::Object, _) => {
                require(arg.constant().is_some_and(|number| number <= graph.objects.len() as u64), "no such object")?;
            }
            _ => require(arg.is_immediate(), "a constant is a register")?,
        }
    }
    require(form != Form::Encodable || immediates <= 1, "no handler takes these constants")?;
    match (info.writes, &inst.outs[..]) {
        (_, &[out]) if inst.op == Op::Move => {
            require(inst.reads().all(|reg| is_float(reg) == is_float(out)), "it changes kind")
        }
        (Writes::Register(accumulator), &[out]) => {
            require((accumulator == Accumulator::Float) == is_float(out), "its output has the wrong kind")
        }
        (Writes::Registers, _) | (Writes::Branch | Writes::Jump | Writes::Leave, []) => Ok(()),
        _ => Err("wrong number of outputs"),
    }
}

fn check_assignments(graph: &Graph) -> Result<(), String> {
    require(graph.reverse_postorder().len() == graph.order.len(), "a block can't be reached")?;
    // The block that sets each register, and how many of its instructions have run by then.
    let mut set_at = graph.per_reg(None);
    let params = graph.params.iter().map(|&param| (param, graph.entry(), 0));
    let results = graph.order.iter().flat_map(|&id| {
        let insts = graph.blocks[id].insts.iter().zip(1..);
        let outs = insts.flat_map(move |(inst, done)| inst.outs.iter().map(move |&out| (out, id, done)));
        graph.blocks[id].phis.iter().map(move |phi| (phi.out, id, 0)).chain(outs)
    });
    for (reg, block, done) in params.chain(results) {
        if set_at[reg].replace((block, done)).is_some() {
            return Err(format!("register {} is set twice", reg.0));
        }
    }
    let dominators = Dominators::new(graph);
    let check_read = |reg: Reg, block: BlockId, done: usize| match set_at[reg] {
        Some((home, when)) if home == block && when <= done || home != block && dominators.dominates(home, block) => {
            Ok(())
        }
        _ => Err(format!("b{}: register {} may not have been set", block.0, reg.0)),
    };
    let mut leads_here = graph.per_block(None);
    for &id in &graph.order {
        let (block, predecessors) = (&graph.blocks[id], &dominators.predecessors[id]);
        predecessors.iter().for_each(|&from| leads_here[from] = Some(id));
        for phi in &block.phis {
            let sources_fit = phi.inputs.iter().all(|&(from, _)| leads_here[from] == Some(id));
            if !sources_fit || phi.inputs.len() != predecessors.len() {
                return Err(format!("b{}: a phi's inputs aren't its block's predecessors", id.0));
            }
            for &(from, arg) in &phi.inputs {
                arg.reg().map_or(Ok(()), |reg| check_read(reg, from, usize::MAX))?;
            }
        }
        for (done, inst) in block.insts.iter().enumerate() {
            inst.reads().try_for_each(|reg| check_read(reg, id, done))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use goesc_code::Position;
    use goesc_code::graph::Block;

    use super::*;

    /// One block, with an integer parameter in register 0, another integer in 1, and a float in 2.
    fn verdict(insts: &[(Op, &[Arg], &[Reg])], form: Form) -> Result<(), String> {
        let insts = insts.iter().map(|&(op, args, outs)| Inst::new(op, args, outs, Position::NONE)).collect();
        let kinds = [RegKind::Integer, RegKind::Integer, RegKind::Float].into_iter().collect();
        let mut graph = Graph { kinds, params: vec![Reg(0)], ..Graph::default() };
        graph.order.push(graph.blocks.push(Block { insts, ..Block::default() }));
        verify(&graph, form)
    }

    #[test]
    fn refuses_what_a_pass_would_trust() {
        let [given, sum, float] = [0, 1, 2].map(|number| Arg::Reg(Reg(number)));
        let (add, leave) = ((Op::Add, &[given, Arg::ZERO][..], &[Reg(1)][..]), (Op::Return, &[sum][..], &[][..]));
        assert_eq!(verdict(&[add, leave], Form::Encodable), Ok(()));
        assert_eq!(verdict(&[add, add, leave], Form::Variables), Ok(()));
        let fault = |insts: &[_], form| verdict(insts, form).unwrap_err();
        assert_eq!(fault(&[add, add, leave], Form::SingleAssignment), "register 1 is set twice");
        assert_eq!(fault(&[leave], Form::SingleAssignment), "b0: register 1 may not have been set");
        assert_eq!(fault(&[add], Form::Variables), "b0: control runs off its end");
        let mixed = (Op::Add, &[given, float][..], &[Reg(1)][..]);
        assert_eq!(fault(&[mixed, leave], Form::Variables), "b0, Add: an input has the wrong kind");
        let backward = (Op::Add, &[Arg::ZERO, given][..], &[Reg(1)][..]);
        assert_eq!(fault(&[backward, leave], Form::Encodable), "b0, Add: no handler takes these constants");
    }
}
