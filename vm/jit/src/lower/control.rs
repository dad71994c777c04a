//! Branches.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, InstructionData, JumpTableData, TrapCode, Value, ValueDef};
use goesc_code::Op;
use hashbrown::HashMap;

use super::Lowering;
use super::cache::Held;
use crate::flow::{BlockId, Edge, Input, Step};

impl Lowering<'_> {
    pub(super) fn control(&mut self, block: BlockId, op: Op, step: &Step) {
        let edges = &self.graph.blocks[block].edges;
        let (holds, is_negated) = match op {
            Op::Jump => return self.follow(block, edges[0]),
            Op::JumpTable => return self.jump_table(block, step.inputs[0]),
            Op::Unreachable => return self.never_returns(),
            Op::JumpAny | Op::JumpNone => {
                let (word, bits) = (self.int(step.inputs[0]), self.int(step.inputs[1]));
                let common = self.cursor.ins().band(word, bits);
                (self.cursor.ins().icmp_imm_u(IntCC::NotEqual, common, 0), op == Op::JumpNone)
            }
            Op::JumpEq | Op::JumpNe
                if let (Held::Value(holds), Input::Const(0)) = (self.held(step.inputs[0], I64), step.inputs[1])
                    && self.type_of(holds) == I8 =>
            {
                (holds, op == Op::JumpEq)
            }
            Op::JumpFNotLt => (self.compare(Op::FLt, step), true),
            Op::JumpFNotLe => (self.compare(Op::FLe, step), true),
            _ => (self.compare(op.as_comparison().expect("the other branches compare"), step), false),
        };
        let edges = if is_negated { [edges[1], edges[0]] } else { [edges[0], edges[1]] };
        if !self.select(block, holds, edges) {
            self.branch(block, holds, edges);
        }
    }

    pub(super) fn never_returns(&mut self) {
        self.cursor.ins().trap(TrapCode::unwrap_user(1));
    }

    /// Takes the first edge if the condition holds.
    pub(super) fn branch(&mut self, from: BlockId, holds: Value, edges: [Edge; 2]) {
        let [(first, first_path), (second, second_path)] = edges.map(|edge| self.start_edge(from, edge));
        // The way out of a loop comes straight after it, however rarely it is taken.
        let is_behind = |edge: Edge| self.order.closes_loop(from, edge.to);
        let prefers_first = edges[0].weight >= edges[1].weight || is_behind(edges[0]);
        self.branch_to(holds, [first, second], prefers_first);
        for (edge, path) in edges.into_iter().zip([first_path, second_path]) {
            self.resume(path);
            self.follow(from, edge);
        }
    }

    fn start_edge(&mut self, from: BlockId, edge: Edge) -> (ir::Block, super::Path) {
        self.fork(self.loops.is_cold[edge.to] || self.is_cold && self.order.closes_loop(from, edge.to), edge.weight)
    }

    /// Cranelift lays out the second target of a branch first, so the condition is turned round if that is less likely.
    pub(super) fn branch_to(&mut self, holds: Value, [first, second]: [ir::Block; 2], prefers_first: bool) {
        match self.negation(holds).filter(|_| prefers_first) {
            Some(fails) => self.cursor.ins().brif(fails, second, &[], first, &[]),
            None => self.cursor.ins().brif(holds, first, &[], second, &[]),
        };
    }

    fn negation(&mut self, holds: Value) -> Option<Value> {
        let dfg = &self.cursor.func.dfg;
        let ValueDef::Result(inst, _) = dfg.value_def(holds) else { return None };
        match dfg.insts[inst] {
            InstructionData::IntCompare { cond, args: [a, b], .. } => {
                Some(self.cursor.ins().icmp(cond.complement(), a, b))
            }
            InstructionData::FloatCompare { cond, args: [a, b], .. } => {
                Some(self.cursor.ins().fcmp(cond.complement(), a, b))
            }
            _ => None,
        }
    }

    fn jump_table(&mut self, from: BlockId, index: Input) {
        let edges = &self.graph.blocks[from].edges;
        let (index, last) = (self.int(index), self.word(edges.len() as u64 - 1));
        let index = self.cursor.ins().umin(index, last);
        let index = self.cursor.ins().ireduce(I32, index);
        let (mut started, mut paths) = (HashMap::new(), Vec::new());
        let mut calls = Vec::with_capacity(edges.len());
        for &edge in edges {
            let block = *started.entry(edge.to).or_insert_with(|| {
                let weight = edges.iter().filter(|other| other.to == edge.to).map(|other| other.weight).sum();
                let (block, path) = self.start_edge(from, Edge { weight, ..edge });
                paths.push((Edge { weight, ..edge }, path));
                block
            });
            calls.push(self.cursor.func.dfg.block_call(block, &[]));
        }
        let default = calls.pop().expect("a table has a default");
        let table = self.cursor.func.create_jump_table(JumpTableData::new(default, &calls));
        self.cursor.ins().br_table(index, table);
        for (edge, path) in paths {
            self.resume(path);
            self.follow(from, edge);
        }
    }
}
