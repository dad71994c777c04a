//! A branch that goes either way and only picks between cheap values becomes conditional moves, which can't be mispredicted.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use goesc_code::Op;
use smallvec::SmallVec;

use super::Lowering;
use super::cache::Held;
use crate::flow::{Action, BlockId, Edge, Input, Slot, Step};

/// A branch whose rarer side has less of the runs than this is predicted well enough.
const LEAST_SHARE: f32 = 0.1;
const MOST_STEPS: usize = 2;

fn is_cheap(step: &Step) -> bool {
    matches!(step.action, Action::Run(Op::Move | Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor))
}

impl<'l> Lowering<'l> {
    /// Writes both sides of the branch and goes on to where they meet, unless they aren't of that kind.
    pub(super) fn select(&mut self, from: BlockId, holds: Value, edges: [Edge; 2]) -> bool {
        let weight = edges[0].weight + edges[1].weight;
        let [(first, meeting), (second, other)] = edges.map(|edge| self.arm(from, edge.to));
        let steps = || first.iter().chain(second);
        let is_float = |input: &Input| {
            input
                .slot()
                .and_then(|slot| self.cache.find(slot))
                .is_some_and(|entry| self.type_held(entry.held).is_some_and(|ty| ty != I64))
        };
        if meeting != other
            || self.order.closes_loop(from, meeting)
            || edges[0].weight.min(edges[1].weight) <= LEAST_SHARE * weight
            || steps().any(|step| step.inputs.iter().any(is_float) || self.kept_for_recovery.contains(&step.outs[0]))
        {
            return false;
        }
        let place = self.graph.blocks[meeting].place;
        let mut slots: SmallVec<[Slot; 4]> =
            steps().map(|step| step.outs[0]).filter(|&slot| self.plan.is_live(place, slot)).collect();
        slots.sort_unstable();
        slots.dedup();
        let before = self.cache.clone();
        let [if_holds, otherwise] = [first, second].map(|steps| {
            steps.iter().for_each(|step| self.step(from, step));
            let values: SmallVec<[Value; 4]> = slots.iter().map(|&slot| self.int(Input::Slot(slot))).collect();
            self.cache = before.clone();
            values
        });
        for ((slot, a), b) in slots.into_iter().zip(if_holds).zip(otherwise) {
            let chosen = self.cursor.ins().select(holds, a, b);
            self.set(slot, Held::Value(chosen));
        }
        self.follow(from, Edge { to: meeting, weight });
        true
    }

    /// The few cheap steps that one side of a branch has to itself, and the block that follows them.
    fn arm(&self, from: BlockId, start: BlockId) -> (&'l [Step], BlockId) {
        let block = &self.graph.blocks[start];
        let (last, steps) = block.steps.split_last().expect("every block has an end");
        let is_own = self.loops.predecessors[start] == [from] && last.action == Action::Run(Op::Jump);
        match is_own && steps.len() <= MOST_STEPS && steps.iter().all(is_cheap) {
            true => (steps, block.edges[0].to),
            false => (&[], start),
        }
    }
}
