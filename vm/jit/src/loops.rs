//! What each loop does with the registers, and which blocks are cold.

use cranelift_codegen::ir::Type;
use cranelift_codegen::ir::types::{F32, F64, I64};
use goesc_code::{Class, Op, Operand};
use goesc_syntax::IdVec;
use hashbrown::HashSet;

use crate::flow::{Action, BlockId, Graph, Order, Slot, Step};
use crate::plan::Plan;

/// A block is cold if it runs for fewer than one in so many turns of its loop, or entries to the code.
const RARITY: f32 = 32.0;

#[derive(Clone, Default)]
pub struct Loop {
    pub written: HashSet<Slot>,
    /// What a usual turn reads before any call, and as what, if that is known.
    pub wanted: Vec<(Slot, Option<Type>)>,
    pub has_calls: bool,
}

pub struct Loops {
    pub by_head: IdVec<BlockId, Option<Loop>>,
    pub is_cold: IdVec<BlockId, bool>,
    pub predecessors: IdVec<BlockId, Vec<BlockId>>,
}

impl Loops {
    /// `calls` says whether a step's code is a call, after which the processor's registers hold nothing.
    pub fn new(graph: &Graph, plan: &Plan, order: &Order, calls: impl Fn(&Step) -> bool) -> Loops {
        let (mut predecessors, mut weights) = (graph.per_block(Vec::new()), graph.per_block(0.0));
        weights[Graph::ENTRY] = 1.0;
        for &from in &order.blocks {
            for edge in &graph.blocks[from].edges {
                predecessors[edge.to].push(from);
                weights[edge.to] += edge.weight.max(0.0);
            }
        }
        let (mut by_head, mut usual) = (graph.per_block(None), graph.per_block(1.0));
        for &head in &order.blocks {
            let members = members(order, &predecessors, head);
            if !members.is_empty() {
                members.iter().for_each(|&block| usual[block] = weights[head]);
                let mut summary = summarize(graph, &members, |block| weights[block] * RARITY >= weights[head], &calls);
                summary.wanted.retain(|&(slot, _)| plan.is_live(graph.blocks[head].place, slot));
                by_head[head] = Some(summary);
            }
        }
        let is_cold = graph.blocks.iter().map(|(id, block)| {
            let is_aside = matches!(block.steps[0].action, Action::Refuel | Action::Exit(_));
            is_aside || plan.has_counts && weights[id] * RARITY < usual[id]
        });
        Loops { by_head, is_cold: is_cold.collect(), predecessors }
    }
}

/// The blocks of the loop that starts at `head`, in order. None, if no loop does.
fn members(order: &Order, predecessors: &IdVec<BlockId, Vec<BlockId>>, head: BlockId) -> Vec<BlockId> {
    let mut pending: Vec<BlockId> =
        predecessors[head].iter().copied().filter(|&from| order.closes_loop(from, head)).collect();
    let mut found: HashSet<BlockId> = pending.first().map(|_| head).into_iter().collect();
    while let Some(block) = pending.pop() {
        if found.insert(block) {
            pending.extend(&predecessors[block]);
        }
    }
    let mut members: Vec<BlockId> = found.into_iter().collect();
    members.sort_unstable_by_key(|&block| (block != head, order.rank(block)));
    members
}

fn summarize(
    graph: &Graph,
    members: &[BlockId],
    is_usual: impl Fn(BlockId) -> bool,
    calls: impl Fn(&Step) -> bool,
) -> Loop {
    let mut summary = Loop::default();
    let mut before_any_call: HashSet<BlockId> = [members[0]].into();
    for &id in members {
        let mut is_early = before_any_call.contains(&id) && is_usual(id);
        for step in &graph.blocks[id].steps {
            if is_early {
                summary.note_reads(step);
            }
            summary.written.extend(&step.outs);
            is_early &= !calls(step);
            summary.has_calls |= calls(step) && is_usual(id);
        }
        if is_early {
            before_any_call.extend(graph.blocks[id].edges.iter().map(|edge| edge.to));
        }
    }
    summary
}

impl Loop {
    fn note_reads(&mut self, step: &Step) {
        let op = if let Action::Run(op) = step.action { op } else { Op::Return };
        for (kind, slot) in
            op.info().arguments().zip(&step.inputs).filter_map(|(kind, input)| Some((kind, input.slot()?)))
        {
            let ty = match kind {
                Operand::Register { class: Class::Float, .. } => Some(F64),
                // A slot that the loop only reads may have more bits than these use.
                _ if matches!(op, Op::F32Add | Op::F32Sub | Op::F32Mul | Op::F32Div) && step.outs[0] == slot => {
                    Some(F32)
                }
                Operand::Register { class: Class::Integer, .. } => Some(I64),
                _ => None,
            };
            match self.wanted.iter_mut().find(|(wanted, _)| *wanted == slot) {
                _ if self.written.contains(&slot) => {}
                Some((_, known)) => *known = known.or(ty),
                None => self.wanted.push((slot, ty)),
            }
        }
    }
}
