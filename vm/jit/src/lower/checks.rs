//! The ways out of machine code: failed checks, and exits to the interpreter.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind, Value};
use goesc_code::frame::HEADER;
use goesc_code::{Accumulator, Check};
use goesc_runtime::WORD;
use smallvec::SmallVec;

use super::{Lowering, MEMORY};
use crate::flow::{Input, Slot, Step};
use crate::plan::Place;
use crate::sites::{Reason, Report, Site};

/// The code that all exits of a kind share.
#[derive(Clone, Copy)]
enum Tail {
    Fail,
    Interpret,
}

impl Lowering<'_> {
    /// Goes on only if the condition holds. `compared` are the value and the bound that the panic is to name.
    pub(super) fn require(&mut self, holds: Value, place: Place, check: Check, compared: &[Value]) {
        // The outer frames can't go on after a panic, but the collector reads their pointers while deferred calls run.
        let plan = self.plan;
        let calls = plan.nesting(place.frame).filter_map(|frame| frame.call).map(|call| call.place);
        let pointers = |call: Place| {
            let frame = &plan.frames[call.frame];
            frame.body.pointers_at(plan.line(call).outs_offset).map(|offset| frame.base + offset)
        };
        let outer: SmallVec<[Slot; 16]> = calls.flat_map(pointers).collect();
        self.flush(|entry| outer.contains(&entry.slot));

        let failed = self.new_block(true);
        self.go_on_if(holds, failed);
        let next = self.cursor.current_block().expect("the path goes on");
        self.cursor.goto_bottom(failed);
        self.report(place, Reason::Failed(check), compared);
        self.end_in(Tail::Fail);
        self.cursor.goto_bottom(next);
    }

    pub(super) fn require_not_zero(&mut self, step: &Step, input: Input, check: Check) {
        if !step.passes[0] {
            let word = self.int(input);
            let holds = self.cursor.ins().icmp_imm_u(IntCC::NotEqual, word, 0);
            self.require(holds, step.place, check, &[]);
        }
    }

    /// The step's test number `test` is that `value` and `bound` compare in this way.
    pub(super) fn require_bound(&mut self, step: &Step, test: usize, order: IntCC, [value, bound, check]: [Input; 3]) {
        if !step.passes[test] {
            let (value, bound) = (self.int(value), self.int(bound));
            let holds = self.cursor.ins().icmp(order, value, bound);
            let check = Check(check.constant().expect("the kind of a check is a constant") as u32);
            self.require(holds, step.place, check, &[value, bound]);
        }
    }

    pub(super) fn exit(&mut self, place: Place, reason: Reason) {
        let plan = self.plan;
        let is_header =
            |slot: Slot| plan.nesting(place.frame).any(|frame| (frame.base..frame.base + HEADER).contains(&slot));
        self.forget_dead(place);
        self.flush(|entry| !is_header(entry.slot));
        self.report(place, reason, &[]);
        self.end_in(Tail::Interpret);
    }

    /// Fills in the [`Report`](crate::Report). If its words went to the tail in registers, the usual path would have to
    /// keep them in those.
    fn report(&mut self, place: Place, reason: Reason, compared: &[Value]) {
        let site = self.site(place, reason);
        let (site, report) = (self.word(site), self.report_address());
        for (index, &word) in [site, self.cache.fuel].iter().chain(compared).enumerate() {
            self.cursor.ins().store(MEMORY, word, report, (index * WORD) as i32);
        }
    }

    fn report_address(&mut self) -> Value {
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size_of::<Report>() as u32, WORD.ilog2() as u8);
        let slot = *self.report.get_or_insert_with(|| self.cursor.func.create_sized_stack_slot(slot));
        self.cursor.ins().stack_addr(I64, slot, 0)
    }

    fn site(&mut self, place: Place, reason: Reason) -> u64 {
        let body = &self.plan.frames[place.frame].body;
        let accumulated = |accumulator| body.accumulated(place.line, accumulator);
        let accumulators = match reason {
            Reason::Failed(_) => [None; 2],
            _ => [Accumulator::Integer, Accumulator::Float].map(accumulated),
        };
        let ip = self.plan.address(place.frame, self.plan.line(place).offset);
        self.layout.sites.push(Site { frame: place.frame.0 as usize, ip, accumulators, reason });
        self.layout.sites.len() as u64 - 1
    }

    fn end_in(&mut self, tail: Tail) {
        let known = self.tails[tail as usize];
        let block = known.unwrap_or_else(|| self.new_block(true));
        self.cursor.ins().jump(block, &[]);
        if known.is_none() {
            self.tails[tail as usize] = Some(block);
            self.cursor.goto_bottom(block);
            self.write_tail(tail);
        }
    }

    fn write_tail(&mut self, tail: Tail) {
        let words = [self.fresh_frame_address(0), self.word(self.unit.into()), self.report_address()];
        match tail {
            Tail::Fail => {
                self.call_runtime(self.runtime.fail, &words, 0);
                self.never_returns();
            }
            Tail::Interpret if self.plan.of_loop.is_some() => {
                self.call_runtime(self.runtime.leave_loop, &words, 0);
                self.cursor.ins().return_(&[]);
            }
            Tail::Interpret => {
                let fuel = self.call_runtime(self.runtime.finish_in_bytecode, &words, 1)[0];
                self.return_stored_results(fuel);
            }
        }
    }
}
