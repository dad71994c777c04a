//! Calls of the runtime: for the instructions whose work is the interpreter's, and for fuel.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_codegen::isa::CallConv;
use goesc_code::{Mode, Op};

use super::cache::Held;
use super::calls::Values;
use super::memory::inline_size;
use super::{Lowering, MEMORY};
use crate::flow::{Input, Step};
use crate::plan::Place;
use crate::runtime::MOST_DIRECT_WORDS;

/// Whether the runtime usually does the instruction's work.
pub fn is_helped(op: Op, inputs: &[Input]) -> bool {
    match op {
        Op::Zero | Op::Copy | Op::CopyElements | Op::BytesEqual => inline_size(op, inputs).is_none(),
        Op::Defer | Op::PopDefer | Op::FloatToUint => true,
        Op::Implements => false,
        _ => op.info().effect.is_outlined(),
    }
}

impl Lowering<'_> {
    pub(super) fn help(&mut self, op: Op, step: &Step) {
        let Some(work) = (self.runtime.direct)(op) else {
            let mode = self.plan.line(step.place).mode;
            let mode = if op.info().has_list() { mode } else { Mode::new(0, mode.constant()) };
            self.call_with_frames((self.runtime.step)(op, mode), step.place);
            return self.forget_dead_after(step);
        };
        let mut words: Values = step.inputs.iter().map(|&input| self.int(input)).collect();
        if words.len() < MOST_DIRECT_WORDS {
            words.push(self.value_of(Held::InFrame(self.plan.frames[step.place.frame].base), I64));
        }
        self.forget_dead_after(step);
        self.flush(|entry| matches!(entry.held, Held::Value(_)));
        self.cache.forget_values();
        let cell = self.word(self.runtime.fuel);
        self.cursor.ins().store(MEMORY, self.cache.fuel, cell, 0);
        let results = self.call_runtime(work, &words, step.outs.len());
        self.cache.fuel = self.load_at(self.runtime.fuel);
        step.outs.iter().zip(results).for_each(|(&out, result)| self.set_value(out, result));
    }

    /// Calls a function that takes the frame, the fuel and the line at `place`, with every frame as the interpreter would
    /// have it before that line.
    pub(super) fn call_with_frames(&mut self, function: u64, place: Place) {
        self.forget_dead(place);
        self.flush(|_| true);
        self.cache.forget_values();
        let frame = self.value_of(Held::InFrame(self.plan.frames[place.frame].base), I64);
        let ip = self.ip(place);
        self.cache.fuel = self.call_runtime(function, &[frame, self.cache.fuel, ip], 1)[0];
    }

    pub(super) fn call_runtime(&mut self, function: u64, args: &[Value], results: usize) -> Values {
        let (engine, function) = (self.word(self.runtime.engine), self.word(function));
        self.call_at(CallConv::SystemV, function, &[&[engine], args].concat(), results)
    }

    /// The call overwrites no register, so a loop pays nothing for having it.
    pub(super) fn refuel(&mut self, place: Place) {
        let held = self.cache.clone();
        self.flush(|_| true);
        self.cache = held;
        let cell = self.word(self.runtime.fuel);
        self.cursor.ins().store(MEMORY, self.cache.fuel, cell, 0);
        let frame = self.fresh_frame_address(self.plan.frames[place.frame].base);
        let (ip, code) = (self.ip(place), self.load_at(self.runtime.refuel_trampoline));
        self.call_at(CallConv::PreserveAll, code, &[frame, ip], 0);
        self.cache.fuel = self.load_at(self.runtime.fuel);
    }

    /// A value of its own, so that the register in which a cold call takes it has no say in where `fp` is kept.
    pub(super) fn fresh_frame_address(&mut self, offset: u32) -> Value {
        self.cursor.ins().iadd_imm_u(self.fp, i64::from(offset))
    }

    fn ip(&mut self, place: Place) -> Value {
        self.word(self.plan.address(place.frame, self.plan.line(place).offset))
    }

    pub(super) fn burn(&mut self, fuel: isize) {
        if fuel != 0 {
            self.cache.fuel = self.cursor.ins().iadd_imm_s(self.cache.fuel, -fuel as i64);
        }
    }

    /// Says whether any fuel is left.
    pub(super) fn burn_one(&mut self) -> Value {
        self.burn(1);
        self.cursor.ins().icmp_imm_s(IntCC::SignedGreaterThan, self.cache.fuel, 0)
    }
}
