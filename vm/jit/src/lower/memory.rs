//! The instructions that check, load and store.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I8X16, I16, I32, I64};
use cranelift_codegen::ir::{ConstantData, InstBuilder, Type, Value};
use goesc_code::{Check, Op, fuel_for};
use goesc_runtime::WORD;
use smallvec::SmallVec;

use super::cache::Held;
use super::{Lowering, MEMORY};
use crate::flow::{Input, Step};

/// The most bytes that are moved or compared without a call.
const MOST_MOVED: u64 = 192;
const MOST_COMPARED: u64 = 32;
/// A wide load has to wait for narrow stores to finish, and a small value has often just been written.
const MOST_MOVED_BY_WORDS: u64 = 32;

/// What a descriptor's table holds for an interface that the type implements.
const IMPLEMENTS: i64 = goesc_code::Selector::IMPLEMENTS as i64;

/// A base, and a displacement from it.
type Address = (Value, i32);

/// The bytes that an instruction goes through, if they are few and fixed.
pub fn inline_size(op: Op, inputs: &[Input]) -> Option<u64> {
    let (size, most) = match op {
        Op::Zero => (inputs[1].constant()?.checked_mul(inputs[2].constant()?)?, MOST_MOVED),
        Op::CopyElements => (inputs[3].constant()?.checked_mul(inputs[4].constant()?)?, MOST_MOVED),
        Op::Copy => (inputs[2].constant()?, MOST_MOVED),
        _ => (inputs[2].constant()?, MOST_COMPARED),
    };
    (size <= most).then_some(size)
}

/// Covers `size` bytes with accesses of one width, of which the last may overlap the one before.
fn pieces(size: u64, widest: Type) -> impl Iterator<Item = (Type, i32)> {
    let fits = |ty: &Type| ty.bytes() <= widest.bytes() && u64::from(ty.bytes()) <= size;
    let ty = [I8X16, I64, I32, I16].into_iter().find(fits).unwrap_or(I8);
    let width = u64::from(ty.bytes());
    (0..size.div_ceil(width)).map(move |index| (ty, (index * width).min(size - width) as i32))
}

fn constant(input: Input) -> u64 {
    input.constant().expect("the operand is a constant")
}

impl Lowering<'_> {
    pub(super) fn access(&mut self, op: Op, step: &Step) {
        let (inputs, base) = (&step.inputs[..], self.plan.frames[step.place.frame].base);
        match op {
            Op::KeepAlive => {}
            Op::CheckNil => self.require_not_zero(step, inputs[0], Check::NIL),
            Op::CheckShift if step.passes[0] => {}
            Op::CheckShift => {
                let count = self.int(inputs[0]);
                let holds = self.cursor.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, count, 0);
                self.require(holds, step.place, Check::SHIFT, &[]);
            }
            Op::Div | Op::Rem | Op::DivU | Op::RemU => self.divide(op, step),
            Op::CheckIndex => self.require_bound(step, 0, IntCC::UnsignedLessThan, [inputs[0], inputs[1], inputs[2]]),
            Op::CheckBound => {
                self.require_bound(step, 0, IntCC::UnsignedLessThanOrEqual, [inputs[0], inputs[1], inputs[2]])
            }
            _ if op.access_width().is_some() => {
                self.require_not_zero(step, inputs[0], Check::NIL);
                let address = self.address(inputs[0], constant(inputs[1]));
                self.load_or_store(op, address, step);
            }
            _ if op.is_indexing() => self.index(op, step),
            Op::Reslice => self.reslice(step),
            Op::FrameAddress => self.set(step.outs[0], Held::InFrame(base)),
            Op::FrameObject => self.set(step.outs[0], Held::InFrame(base + constant(inputs[0]) as u32)),
            Op::FrameNew => {
                let offset = base + constant(inputs[0]) as u32;
                self.zero((self.fp, offset as i32), constant(inputs[1]) * WORD as u64);
                self.set(step.outs[0], Held::InFrame(offset));
            }
            Op::CountStack => self.count_in(constant(inputs[0])),
            Op::Zero | Op::Copy | Op::CopyElements | Op::BytesEqual => self.few_bytes(op, step),
            Op::DecodeRune => self.decode_rune(step),
            Op::Implements => self.implements(step),
            _ => unreachable!("{op:?} has no machine code"),
        }
    }

    pub(super) fn address(&mut self, base: Input, offset: u64) -> Address {
        let (base, offset) = match self.held(base, I64) {
            Held::InFrame(start) => (self.fp, u64::from(start).wrapping_add(offset)),
            _ => (self.int(base), offset),
        };
        // Room is left for the displacements of a short copy.
        match i32::try_from(offset).ok().filter(|&offset| offset < i32::MAX / 2) {
            Some(offset) => (base, offset),
            None => (self.cursor.ins().iadd_imm_u(base, offset as i64), 0),
        }
    }

    /// The address of `data[index]`.
    fn element(&mut self, data: Input, index: Input, stride: u64) -> Address {
        if let Input::Const(index) = index {
            return self.address(data, index.wrapping_mul(stride));
        }
        let ((base, offset), index) = (self.address(data, 0), self.int(index));
        let distance = self.times(index, stride);
        (self.cursor.ins().iadd(base, distance), offset)
    }

    fn index(&mut self, op: Op, step: &Step) {
        let &[data, len, index, check, ..] = &step.inputs[..] else { unreachable!("indexing has four inputs") };
        self.require_bound(step, 0, IntCC::UnsignedLessThan, [index, len, check]);
        if let Some(plain) = op.unindexed() {
            let address = self.element(data, index, plain.access_width().expect("it loads or stores"));
            return self.load_or_store(plain, address, step);
        }
        let held = match self.element(data, index, constant(step.inputs[4])) {
            (base, offset) if base == self.fp => Held::InFrame(offset as u32),
            (base, 0) => Held::Value(base),
            (base, offset) => Held::Value(self.cursor.ins().iadd_imm_s(base, i64::from(offset))),
        };
        self.set(step.outs[0], held);
    }

    /// A store's value is the step's last input.
    fn load_or_store(&mut self, op: Op, (base, offset): Address, step: &Step) {
        let Some(&out) = step.outs.first() else {
            let stored = *step.inputs.last().expect("a store has a value");
            let value = if op == Op::StoreFloat { self.float(stored) } else { self.int(stored) };
            let ins = self.cursor.ins();
            match op {
                Op::Store8 => ins.istore8(MEMORY, value, base, offset),
                Op::Store16 => ins.istore16(MEMORY, value, base, offset),
                Op::Store32 => ins.istore32(MEMORY, value, base, offset),
                _ => ins.store(MEMORY, value, base, offset),
            };
            return;
        };
        let ins = self.cursor.ins();
        let value = match op {
            Op::Load8 => ins.uload8(I64, MEMORY, base, offset),
            Op::Load8S => ins.sload8(I64, MEMORY, base, offset),
            Op::Load16 => ins.uload16(I64, MEMORY, base, offset),
            Op::Load16S => ins.sload16(I64, MEMORY, base, offset),
            Op::Load32 => ins.uload32(MEMORY, base, offset),
            Op::Load32S => ins.sload32(MEMORY, base, offset),
            Op::LoadFloat => ins.load(F64, MEMORY, base, offset),
            _ => ins.load(I64, MEMORY, base, offset),
        };
        self.set_value(out, value);
    }

    fn reslice(&mut self, step: &Step) {
        let &[data, max, low, high, stride, high_check, low_check] = &step.inputs[..] else {
            unreachable!("see its row")
        };
        self.require_bound(step, 0, IntCC::UnsignedLessThanOrEqual, [high, max, high_check]);
        self.require_bound(step, 1, IntCC::UnsignedLessThanOrEqual, [low, high, low_check]);
        let parts = if low == Input::Const(0) {
            [data, high, max].map(|part| self.held(part, I64))
        } else {
            let [data, max, low, high] = [data, max, low, high].map(|input| self.int(input));
            let (len, cap) = (self.cursor.ins().isub(high, low), self.cursor.ins().isub(max, low));
            // An empty tail must not point past its array, at some other object.
            let skipped = self.times(low, constant(stride));
            let (moved, is_empty) =
                (self.cursor.ins().iadd(data, skipped), self.cursor.ins().icmp(IntCC::Equal, low, max));
            [self.cursor.ins().select(is_empty, data, moved), len, cap].map(Held::Value)
        };
        step.outs.iter().zip(parts).for_each(|(&out, part)| self.set(out, part));
    }

    fn count_in(&mut self, counter: u64) {
        let (initializers, counter) = (self.word(self.runtime.initializers), self.word(counter));
        let initializers = self.cursor.ins().uload32(MEMORY, initializers, 0);
        let counts = self.cursor.ins().icmp_imm_u(IntCC::Equal, initializers, 0);
        let (step, count) = (self.cursor.ins().uextend(I64, counts), self.cursor.ins().load(I64, MEMORY, counter, 0));
        let count = self.cursor.ins().iadd(count, step);
        self.cursor.ins().store(MEMORY, count, counter, 0);
    }

    fn few_bytes(&mut self, op: Op, step: &Step) {
        let inputs = &step.inputs;
        let size = inline_size(op, inputs).expect("any other size takes a call");
        self.burn(fuel_for(size as usize));
        let first = match op {
            Op::CopyElements => self.element(inputs[0], inputs[1], constant(inputs[4])),
            _ => self.address(inputs[0], 0),
        };
        if op == Op::Zero {
            return self.zero(first, size);
        }
        let second = self.address(inputs[if op == Op::CopyElements { 2 } else { 1 }], 0);
        if op == Op::BytesEqual {
            let is_equal = self.equal(first, second, size);
            return self.set_value(step.outs[0], is_equal);
        }
        // All is read before any is written, since the two may overlap.
        let widest = if size > MOST_MOVED_BY_WORDS { I8X16 } else { I64 };
        let load = |(ty, at)| (self.cursor.ins().load(ty, MEMORY, second.0, second.1 + at), at);
        for (value, at) in pieces(size, widest).map(load).collect::<SmallVec<[_; 12]>>() {
            self.cursor.ins().store(MEMORY, value, first.0, first.1 + at);
        }
    }

    pub(super) fn zero(&mut self, (base, offset): Address, size: u64) {
        let mut zero = None;
        for (ty, at) in pieces(size, I8X16) {
            let zero = *zero.get_or_insert_with(|| match ty {
                I8X16 => {
                    let zeros = self.cursor.func.dfg.constants.insert(ConstantData::from(&[0; 16][..]));
                    self.cursor.ins().vconst(ty, zeros)
                }
                _ => self.cursor.ins().iconst(ty, 0),
            });
            self.cursor.ins().store(MEMORY, zero, base, offset + at);
        }
    }

    fn equal(&mut self, a: Address, b: Address, size: u64) -> Value {
        let mut difference = None;
        for (ty, at) in pieces(size, I64) {
            let [a, b] = [a, b].map(|(base, offset)| self.cursor.ins().load(ty, MEMORY, base, offset + at));
            if u64::from(ty.bytes()) == size {
                return self.cursor.ins().icmp(IntCC::Equal, a, b);
            }
            let here = self.cursor.ins().bxor(a, b);
            difference = Some(difference.map_or(here, |earlier| self.cursor.ins().bor(earlier, here)));
        }
        let difference = difference.unwrap_or_else(|| self.word(0));
        self.cursor.ins().icmp_imm_u(IntCC::Equal, difference, 0)
    }

    /// ASCII takes no call.
    fn decode_rune(&mut self, step: &Step) {
        let (base, offset) = self.element(step.inputs[0], step.inputs[2], 1);
        let (byte, index) = (self.cursor.ins().uload8(I64, MEMORY, base, offset), self.int(step.inputs[2]));
        let is_ascii = self.cursor.ins().icmp_imm_u(IntCC::UnsignedLessThan, byte, 0x80);
        self.forget_dead(step.place);
        let longer = self.unless(is_ascii);
        let next = self.cursor.ins().iadd_imm_u(index, 1);
        self.forget_dead_after(step);
        step.outs.iter().zip([byte, next]).for_each(|(&out, value)| self.set_value(out, value));
        self.rejoin(longer, |lowering| lowering.help(Op::DecodeRune, step));
    }

    /// Only a nil interface, and the first question of a type, take a call.
    fn implements(&mut self, step: &Step) {
        self.forget_dead(step.place);
        let (miss, missed) = self.fork(true, -1.0);
        let ty = self.int(step.inputs[0]);
        let answer = self.look_up(ty, step.inputs[1], miss);
        let implements = self.cursor.ins().icmp_imm_u(IntCC::Equal, answer, IMPLEMENTS);
        self.forget_dead_after(step);
        self.set_value(step.outs[0], implements);
        self.rejoin(missed, |lowering| lowering.help(Op::Implements, step));
    }
}
