//! Finds the checks that can't fail, the branches that go only one way, and the arithmetic that changes nothing.
//!
//! Method: each slot has a range, and some are known to be below others. A branch or a check that has passed adds to that.
//! In `for i := 0; i < len(s); i++ { s[i] }`, `i` starts at 0 and is incremented only while it is below a length, so it is
//! never negative, and the loop's signed test implies the unsigned one of `s[i]`.
//! Gives up: memory, and any range that wraps round zero.
//! Ends because: at the head of a loop, a range can grow only a few times.

mod facts;
mod results;

use goesc_code::{Op, Writes};
use goesc_syntax::IdVec;

use crate::flow::{Action, Block, BlockId, Graph, Input, Step};
use crate::plan::Plan;
use facts::{Facts, LARGEST_INT, Range};

/// A nest of loops that hasn't settled by then is left as it is.
const MOST_PASSES: usize = 24;

pub fn simplify(graph: &mut Graph, plan: &Plan) {
    let order = graph.order();
    let mut is_head = graph.per_block(false);
    for &from in &order.blocks {
        graph.blocks[from].edges.iter().for_each(|edge| is_head[edge.to] |= order.closes_loop(from, edge.to));
    }
    let mut at_start: IdVec<BlockId, Option<Facts>> = graph.per_block(None);
    let mut is_settled = !is_head.values().contains(&true);
    for _ in 0..MOST_PASSES {
        let rewrites = std::mem::replace(&mut is_settled, true);
        at_start[Graph::ENTRY] = Some(Facts::default());
        for &id in &order.blocks {
            let Some(facts) = (if is_head[id] { at_start[id].clone() } else { at_start[id].take() }) else { continue };
            for (to, mut facts) in follow(&mut graph.blocks[id], facts, rewrites) {
                facts.retain(|slot| plan.is_live(graph.blocks[to].place, slot));
                let closes_loop = order.closes_loop(id, to);
                let met = at_start[to].as_ref().map(|known| known.meet(&facts, closes_loop)).unwrap_or(facts);
                is_settled &= !closes_loop || at_start[to].as_ref() == Some(&met);
                at_start[to] = Some(met);
            }
        }
        if rewrites {
            return;
        }
    }
}

/// Returns the edges that may be taken, each with what is known on it.
fn follow(block: &mut Block, mut facts: Facts, rewrites: bool) -> Vec<(BlockId, Facts)> {
    for step in &mut block.steps {
        if rewrites {
            rewrite(step, &facts);
        }
        learn(step, &mut facts);
    }
    let last = block.steps.last_mut().expect("every block has an end");
    let Action::Run(op) = last.action else { return block.edges.iter().map(|edge| (edge.to, facts.clone())).collect() };
    if let Some(taken) = decide(op, &last.inputs, &facts) {
        let edge = block.edges[taken];
        if rewrites {
            (last.action, last.inputs, block.edges) = (Action::Run(Op::Jump), Default::default(), [edge][..].into());
        }
        return vec![(edge.to, facts)];
    }
    let on_edge = |index: usize| {
        let (mut facts, mut op, mut inputs) = (facts.clone(), op, last.inputs.clone());
        if op.info().writes == Writes::Branch {
            if index == 1 {
                op.negate(&mut inputs);
            }
            assume(op, inputs[0], inputs[1], &mut facts);
        }
        facts
    };
    block.edges.iter().enumerate().map(|(index, edge)| (edge.to, on_edge(index))).collect()
}

/// The edge that a jump is sure to take.
fn decide(op: Op, inputs: &[Input], facts: &Facts) -> Option<usize> {
    let constants = || inputs.iter().map(|&input| facts.range(input).constant());
    let (&a, &b) = (inputs.first()?, inputs.get(1)?);
    let are_natural = facts.range(a).is_natural() && facts.range(b).is_natural();
    let either = |holds: bool, fails: bool| (holds || fails).then_some(holds);
    let differ = || facts.is_below(a, b) || facts.is_below(b, a);
    let is_taken = match op {
        Op::JumpTable => return Some(constants().next()??.min(b.constant()?) as usize),
        _ if op.info().writes != Writes::Branch => None,
        _ if let Some(taken) = op.evaluate(constants()) => Some(taken != 0),
        Op::JumpEq => either(false, differ()),
        Op::JumpNe => either(differ(), false),
        Op::JumpLt | Op::JumpLe if !are_natural => None,
        Op::JumpLt | Op::JumpLtU => either(facts.is_below(a, b), facts.is_at_most(b, a)),
        Op::JumpLe | Op::JumpLeU => either(facts.is_at_most(a, b), facts.is_below(b, a)),
        _ => None,
    };
    is_taken.map(|is_taken| usize::from(!is_taken))
}

/// Learns that a branch is taken.
fn assume(op: Op, a: Input, b: Input, facts: &mut Facts) {
    let gap = u64::from(matches!(op, Op::JumpLt | Op::JumpLtU));
    match op {
        Op::JumpEq => {
            facts.narrow(a, facts.range(b));
            facts.narrow(b, facts.range(a));
        }
        Op::JumpNe if facts.range(b).max == 0 => facts.narrow(a, Range::between(1, u64::MAX)),
        Op::JumpLtU | Op::JumpLeU => facts.order(a, b, gap),
        Op::JumpLt | Op::JumpLe if facts.range(a).is_natural() => {
            facts.narrow(b, Range::up_to(LARGEST_INT));
            facts.order(a, b, gap);
        }
        _ => {}
    }
}

/// What an instruction needs of its inputs in order to take its short way.
#[derive(Clone, Copy)]
enum Test {
    NotNil(Input),
    Below(Input, Input),
    AtMost(Input, Input),
}

/// An instruction's tests in the order of `Step::passes`, each with whether it panics otherwise.
fn tests(step: &Step) -> [Option<(Test, bool)>; 2] {
    let inputs = &step.inputs;
    let check = |test| [Some((test, true)), None];
    let op = match step.action {
        Action::Run(op) => op,
        Action::IfFunction(_) => Op::CheckNil,
        _ => return [None; 2],
    };
    match op {
        Op::CheckNil => check(Test::NotNil(inputs[0])),
        _ if op.access_width().is_some() => check(Test::NotNil(inputs[0])),
        _ if op.is_indexing() => check(Test::Below(inputs[2], inputs[1])),
        Op::CheckIndex => check(Test::Below(inputs[0], inputs[1])),
        Op::CheckBound => check(Test::AtMost(inputs[0], inputs[1])),
        Op::CheckShift => check(Test::AtMost(inputs[0], Input::Const(LARGEST_INT))),
        Op::Reslice => {
            [Test::AtMost(inputs[3], inputs[1]), Test::AtMost(inputs[2], inputs[3])].map(|test| Some((test, true)))
        }
        Op::Div | Op::Rem | Op::DivU | Op::RemU => [
            Some((Test::AtMost(Input::Const(1), inputs[1]), true)),
            Some((Test::Below(inputs[1], Input::Const(u64::MAX)), false)),
        ],
        Op::Shl | Op::Shr | Op::ShrU => [Some((Test::Below(inputs[1], Input::Const(64)), false)), None],
        _ => [None; 2],
    }
}

fn learn(step: &Step, facts: &mut Facts) {
    for (test, _) in tests(step).into_iter().flatten().filter(|&(_, panics)| panics) {
        match test {
            Test::NotNil(pointer) => facts.narrow(pointer, Range::ADDRESS),
            Test::Below(a, b) => facts.order(a, b, 1),
            Test::AtMost(a, b) => facts.order(a, b, 0),
        }
    }
    match step.action {
        Action::Run(Op::Move) => facts.set_copy(step.outs[0], facts.copy_of(step.inputs[0])),
        // The parameters are in another frame than the arguments, so no copy changes the source of another.
        Action::Enter(_) => {
            step.outs.iter().zip(&step.inputs).for_each(|(&out, &arg)| facts.set_copy(out, facts.copy_of(arg)))
        }
        Action::Leave => {
            let ranges: Vec<Range> = step.inputs.iter().map(|&result| facts.range(result)).collect();
            step.outs.iter().zip(ranges).for_each(|(&out, range)| facts.set(out, range));
        }
        Action::Run(op) if step.outs.len() == 1 => facts.set(step.outs[0], results::range(op, &step.inputs, facts)),
        _ => step.outs.iter().for_each(|&out| facts.set(out, Range::ANY)),
    }
}

fn rewrite(step: &mut Step, facts: &Facts) {
    step.passes = tests(step).map(|test| match test {
        Some((Test::NotNil(pointer), _)) => facts.range(pointer).is_not_nil(),
        Some((Test::Below(a, b), _)) => facts.is_below(a, b),
        Some((Test::AtMost(a, b), _)) => facts.is_at_most(a, b),
        None => false,
    });
    for input in &mut step.inputs {
        *input = facts.range(*input).constant().map_or(*input, Input::Const);
    }
    if let Action::Run(op) = step.action
        && let Some((op, inputs)) = results::cheaper(op, &step.inputs, facts)
    {
        (step.action, step.inputs, step.passes) = (Action::Run(op), inputs, [true; 2]);
    }
}
