//! Calls between machine code.
//!
//! A callee gets the address of its frame, the fuel and its first arguments in the processor's registers, and gives back
//! the fuel and its first results. The others lie in the callee's frame, where its parameters are. The caller writes the
//! frame's header, and the callee checks that the stack has room for it.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, Signature, Value};
use cranelift_codegen::isa::CallConv;
use goesc_code::frame::{HEADER, parameter};
use goesc_code::{Check, Effect, Op};
use goesc_runtime::{TypeDesc, WORD};
use smallvec::SmallVec;

use super::cache::Held;
use super::{Lowering, MEMORY};
use crate::flow::{Action, Input, Step};
use crate::plan::{FrameId, Place, Plan};

/// What Cranelift's convention has room for beside the frame and the fuel.
pub const ARGUMENT_REGISTERS: usize = 4;
pub const RESULT_REGISTERS: usize = 7;

pub type Values = SmallVec<[Value; 8]>;

/// Every word is an integer, so a call may pass more or fewer than its callee declares.
pub fn signature(convention: CallConv, parameters: usize, results: usize) -> Signature {
    let words = |count| vec![AbiParam::new(I64); count];
    Signature { params: words(parameters), returns: words(results), call_conv: convention }
}

/// The words up to the last parameter that the function reads.
pub fn parameter_count(plan: &Plan) -> usize {
    let last = plan.frames[Plan::ROOT].body.liveness().live_at(0).last();
    last.map_or(0, |offset| (offset - HEADER) as usize / WORD + 1)
}

pub fn stack_needed(plan: &Plan) -> u32 {
    let of_frame = |frame: FrameId| {
        let calls = plan.frames[frame].body.lines.iter().filter(|line| line.op.info().effect == Effect::Calls);
        plan.frame_end(frame) + calls.map(|call| parameter(call.args.len().max(call.outs.len()))).max().unwrap_or(0)
    };
    let results = plan.frames[Plan::ROOT].body.result_count().max(RESULT_REGISTERS);
    plan.frames.ids().map(of_frame).fold(parameter(results), u32::max)
}

impl Lowering<'_> {
    /// The code of a loop is `extern "C" fn(frame, fuel)`, and whoever enters it has checked the stack.
    pub(super) fn prologue(&mut self, entry: ir::Block) {
        if self.plan.of_loop.is_some() {
            self.cursor.func.signature = signature(CallConv::SystemV, 2, 0);
            return;
        }
        let (passed, returned) =
            (self.layout.parameters.min(ARGUMENT_REGISTERS), self.layout.results.min(RESULT_REGISTERS));
        self.cursor.func.signature = signature(CallConv::Tail, 2 + passed, 1 + returned);
        let args: Values = (0..passed).map(|_| self.cursor.func.dfg.append_block_param(entry, I64)).collect();
        let (slowly, fuel) = (self.new_block(true), self.cache.fuel);
        let end = self.value_of(Held::InFrame(self.layout.stack_needed), I64);
        let limit = self.load_at(self.runtime.stack_limit);
        let has_room = self.cursor.ins().icmp(IntCC::UnsignedLessThanOrEqual, end, limit);
        self.go_on_if(has_room, slowly);
        if self.plan.frames[Plan::ROOT].body.burns_fuel {
            let has_fuel = self.cursor.ins().icmp_imm_s(IntCC::SignedGreaterThan, fuel, 1);
            self.go_on_if(has_fuel, slowly);
            self.cache.fuel = self.cursor.ins().iadd_imm_s(fuel, -1);
        }
        let usual = self.suspend(1.0);

        self.cursor.goto_bottom(slowly);
        args.iter().enumerate().for_each(|(index, &arg)| self.store(parameter(index), Held::Value(arg)));
        let unit = self.word(self.unit.into());
        let fuel = self.call_runtime(self.runtime.enter_slowly, &[self.fp, fuel, unit], 1)[0];
        self.return_stored_results(fuel);

        self.resume(usual);
        args.iter().enumerate().for_each(|(index, &arg)| self.set_value(parameter(index), arg));
    }

    pub(super) fn return_results(&mut self, step: &Step) {
        let mut words: Values = [self.cache.fuel].into_iter().collect();
        words.extend(step.inputs.iter().map(|&result| self.int(result)));
        for (index, &result) in words[1..].iter().enumerate().skip(RESULT_REGISTERS) {
            self.store(parameter(index), Held::Value(result));
        }
        words.truncate(1 + RESULT_REGISTERS);
        self.cursor.ins().return_(&words);
    }

    /// Returns the results that the interpreter has left in the frame.
    pub(super) fn return_stored_results(&mut self, fuel: Value) {
        let mut words: Values = [fuel].into_iter().collect();
        let count = self.layout.results.min(RESULT_REGISTERS);
        words.extend((0..count).map(|index| self.cursor.ins().load(I64, MEMORY, self.fp, parameter(index) as i32)));
        self.cursor.ins().return_(&words);
    }

    pub(super) fn call(&mut self, op: Op, step: &Step) {
        let (place, inputs) = (step.place, &step.inputs);
        self.forget_dead(place);
        let plan = self.plan;
        self.flush(|entry| plan.is_live(place.next(), entry.slot) && !step.outs.contains(&entry.slot));
        debug_assert!(self.has_stored_all_pointers(step));
        if let (Op::Call, Input::Const(function)) = (op, inputs[0])
            && plan.compiled.contains(&function)
        {
            let code = self.load_at(function + self.runtime.machine_code_offset as u64);
            return self.call_code(code, &inputs[1..], step);
        }
        // The interpreter makes a call whose callee is nil, unknown or still bytecode.
        let (miss, missed) = self.fork(true, -1.0);
        let first = self.int(inputs[0]);
        let (function, args) = match op {
            Op::Call => (first, inputs[1..].to_vec()),
            Op::CallValue => {
                self.go_on_unless_zero(first, miss);
                (self.cursor.ins().load(I64, MEMORY, first, 0), [&inputs[1..], &inputs[..1]].concat())
            }
            _ => (self.look_up(first, inputs[1], miss), inputs[2..].to_vec()),
        };
        let code = self.cursor.ins().load(I64, MEMORY, function, self.runtime.machine_code_offset);
        self.go_on_unless_zero(code, miss);
        self.call_code(code, &args, step);
        self.rejoin(missed, |lowering| {
            lowering.call_with_frames(lowering.runtime.call_in_bytecode, place);
            lowering.forget_dead_after(step);
        });
    }

    /// The answer for a selector in the table of a dynamic type. If the type is nil or has none, control goes to `miss`.
    pub(super) fn look_up(&mut self, ty: Value, selector: Input, miss: ir::Block) -> Value {
        let selector = selector.constant().expect("a selector is a constant") as i32;
        self.go_on_unless_zero(ty, miss);
        let len = self.cursor.ins().load(I64, MEMORY, ty, (TypeDesc::METHOD_TABLE_OFFSET + WORD) as i32);
        let is_listed = self.cursor.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, len, i64::from(selector));
        self.go_on_if(is_listed, miss);
        let table = self.cursor.ins().load(I64, MEMORY, ty, TypeDesc::METHOD_TABLE_OFFSET as i32);
        let answer = self.cursor.ins().load(I64, MEMORY, table, selector * WORD as i32);
        self.go_on_unless_zero(answer, miss);
        answer
    }

    fn go_on_unless_zero(&mut self, word: Value, otherwise: ir::Block) {
        let holds = self.cursor.ins().icmp_imm_u(IntCC::NotEqual, word, 0);
        self.go_on_if(holds, otherwise);
    }

    fn call_code(&mut self, code: Value, args: &[Input], step: &Step) {
        let frame = self.plan.frame_end(step.place.frame);
        self.header(step.place)
            .into_iter()
            .enumerate()
            .for_each(|(word, held)| self.store(frame + (word * WORD) as u32, held));
        for (index, &arg) in args.iter().enumerate().skip(ARGUMENT_REGISTERS) {
            let held = self.held(arg, I64);
            self.store(frame + parameter(index), held);
        }
        let mut words: Values = [self.value_of(Held::InFrame(frame), I64), self.cache.fuel].into_iter().collect();
        words.extend(args.iter().take(ARGUMENT_REGISTERS).map(|&arg| self.int(arg)));
        let results = self.call_at(CallConv::Tail, code, &words, 1 + step.outs.len().min(RESULT_REGISTERS));
        self.forget_dead_after(step);
        self.cache.forget_values();
        self.cache.fuel = results[0];
        for (index, &out) in step.outs.iter().enumerate() {
            let load = || self.cursor.ins().load(I64, MEMORY, self.fp, (frame + parameter(index)) as i32);
            let result = results.get(1 + index).copied().unwrap_or_else(load);
            self.set_value(out, result);
        }
        self.forget_dead(step.place.next());
    }

    /// The header of the frame that the call at `place` makes.
    fn header(&self, place: Place) -> [Held; 2] {
        let resume = self.plan.address(place.frame, self.plan.line(place).outs_offset);
        [Held::Const(resume), Held::InFrame(self.plan.frames[place.frame].base)]
    }

    /// Whether the frame will have every pointer that the collector reads during the call.
    fn has_stored_all_pointers(&self, step: &Step) -> bool {
        let frame = &self.plan.frames[step.place.frame];
        let mut pointers =
            frame.body.pointers_at(self.plan.line(step.place).outs_offset).map(|offset| frame.base + offset);
        pointers.all(|slot| self.plan.is_live(step.place.next(), slot) || self.kept_for_recovery.contains(&slot))
    }

    pub(super) fn enter_inlined(&mut self, frame: FrameId, step: &Step) {
        self.move_all(step);
        let (plan, base) = (self.plan, self.plan.frames[frame].base);
        let (caller, results) = (plan.frames[step.place.frame].base, &plan.line(step.place).outs);
        let is_result = |slot| results.iter().any(|out| caller + out.0 == slot);
        let is_kept = |slot| step.outs.contains(&slot) || plan.is_live(step.place.next(), slot) && !is_result(slot);
        self.cache.entries.retain(|entry| is_kept(entry.slot));
        self.header(step.place)
            .into_iter()
            .enumerate()
            .for_each(|(word, held)| self.set(base + (word * WORD) as u32, held));
    }

    /// Whether an indirect call is to the callee that was inlined.
    pub(super) fn is_callee(&mut self, step: &Step) -> Value {
        let (found, wanted) = match step.action {
            Action::IfFunction(function) => {
                self.require_not_zero(step, step.inputs[0], Check::NIL);
                let (closure, offset) = self.address(step.inputs[0], 0);
                (self.cursor.ins().load(I64, MEMORY, closure, offset), function)
            }
            Action::IfType(ty) => (self.int(step.inputs[0]), ty),
            _ => unreachable!("the step tests a callee"),
        };
        self.cursor.ins().icmp_imm_u(IntCC::Equal, found, wanted as i64)
    }

    pub(super) fn call_at(&mut self, convention: CallConv, code: Value, args: &[Value], results: usize) -> Values {
        let import = || self.cursor.func.import_signature(signature(convention, args.len(), results));
        let signature = *self.signatures.entry((convention, args.len(), results)).or_insert_with(import);
        let call = self.cursor.ins().call_indirect(signature, code, args);
        self.cursor.func.dfg.inst_results(call).into()
    }

    pub(super) fn load_at(&mut self, address: u64) -> Value {
        let address = self.word(address);
        self.cursor.ins().load(I64, MEMORY, address, 0)
    }
}
