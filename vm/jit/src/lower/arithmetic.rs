//! Arithmetic. A test runs each instruction here against its meaning in the table.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use goesc_code::{Check, Class, Op, Operand};

use super::Lowering;
use super::cache::Held;
use crate::flow::{Input, Step};

impl Lowering<'_> {
    pub(super) fn arithmetic(&mut self, op: Op, step: &Step) {
        let takes_float = matches!(op.info().inputs[0], Operand::Register { class: Class::Float, .. });
        let value = match op {
            // A slot's bits change their form when they are read.
            Op::Move | Op::FloatBits | Op::FloatFromBits => return self.move_all(step),
            Op::Add
                if let (Held::InFrame(start), Input::Const(distance @ ..0x1000_0000)) =
                    (self.held(step.inputs[0], I64), step.inputs[1])
                    && let Some(offset) = start.checked_add(distance as u32) =>
            {
                return self.set(step.outs[0], Held::InFrame(offset));
            }
            _ if op.as_branch().is_some() => self.compare(op, step),
            _ if takes_float => self.of_floats(op, step),
            Op::F32Add | Op::F32Sub | Op::F32Mul | Op::F32Div | Op::Widen => self.of_singles(op, step),
            Op::Shl | Op::Shr | Op::ShrU => self.shift(op, step),
            Op::DivShift | Op::RemMask | Op::DivConst | Op::DivConstU | Op::RemConst | Op::RemConstU => {
                self.divide_by_constant(op, step)
            }
            _ if step.inputs.len() == 1 => self.of_integer(op, step),
            _ => self.of_integers(op, step),
        };
        self.set_value(step.outs[0], value);
    }

    pub(super) fn compare(&mut self, op: Op, step: &Step) -> Value {
        let float = |lowering: &mut Self, order| {
            let (a, b) = (lowering.float(step.inputs[0]), lowering.float(step.inputs[1]));
            lowering.cursor.ins().fcmp(order, a, b)
        };
        let order = match op {
            Op::Eq => IntCC::Equal,
            Op::Ne => IntCC::NotEqual,
            Op::Lt => IntCC::SignedLessThan,
            Op::Le => IntCC::SignedLessThanOrEqual,
            Op::LtU => IntCC::UnsignedLessThan,
            Op::LeU => IntCC::UnsignedLessThanOrEqual,
            Op::FEq => return float(self, FloatCC::Equal),
            Op::FNe => return float(self, FloatCC::NotEqual),
            Op::FLt => return float(self, FloatCC::LessThan),
            Op::FLe => return float(self, FloatCC::LessThanOrEqual),
            _ => unreachable!("{op:?} is no comparison"),
        };
        let (a, b) = (self.int(step.inputs[0]), self.int(step.inputs[1]));
        self.cursor.ins().icmp(order, a, b)
    }

    pub(super) fn times(&mut self, value: Value, factor: u64) -> Value {
        match factor {
            1 => value,
            _ if factor.is_power_of_two() => self.cursor.ins().ishl_imm_u(value, i64::from(factor.ilog2())),
            _ => self.cursor.ins().imul_imm_u(value, factor as i64),
        }
    }

    fn of_integers(&mut self, op: Op, step: &Step) -> Value {
        let a = self.int(step.inputs[0]);
        match (op, step.inputs[1]) {
            (Op::Mul, Input::Const(factor)) => return self.times(a, factor),
            (Op::And, Input::Const(0xffff_ffff)) => {
                let low = self.cursor.ins().ireduce(I32, a);
                return self.cursor.ins().uextend(I64, low);
            }
            _ => {}
        }
        let b = self.int(step.inputs[1]);
        if op == Op::RotateLeft32 {
            let low = self.cursor.ins().ireduce(I32, a);
            let rotated = self.cursor.ins().rotl(low, b);
            return self.cursor.ins().uextend(I64, rotated);
        }
        let ins = self.cursor.ins();
        match op {
            Op::Add => ins.iadd(a, b),
            Op::Sub => ins.isub(a, b),
            Op::Mul => ins.imul(a, b),
            Op::And => ins.band(a, b),
            Op::Or => ins.bor(a, b),
            Op::Xor => ins.bxor(a, b),
            Op::Min => ins.smin(a, b),
            Op::Max => ins.smax(a, b),
            Op::MinU => ins.umin(a, b),
            Op::MaxU => ins.umax(a, b),
            Op::MulHigh => ins.umulhi(a, b),
            Op::RotateLeft => ins.rotl(a, b),
            _ => unreachable!("{op:?} has no machine code"),
        }
    }

    fn of_integer(&mut self, op: Op, step: &Step) -> Value {
        let a = self.int(step.inputs[0]);
        let ins = self.cursor.ins();
        let value = match op {
            Op::Extend8 => ins.ireduce(I8, a),
            Op::Extend16 => ins.ireduce(I16, a),
            Op::Extend32 => ins.ireduce(I32, a),
            Op::OnesCount => ins.popcnt(a),
            Op::LeadingZeros => ins.clz(a),
            Op::TrailingZeros => ins.ctz(a),
            Op::ReverseBytes => ins.bswap(a),
            Op::IntToFloat => ins.fcvt_from_sint(F64, a),
            Op::UintToFloat => ins.fcvt_from_uint(F64, a),
            Op::IntToF32 => ins.fcvt_from_sint(F32, a),
            Op::UintToF32 => ins.fcvt_from_uint(F32, a),
            _ => unreachable!("{op:?} has no machine code"),
        };
        match self.type_of(value) {
            I8 | I16 | I32 => self.cursor.ins().sextend(I64, value),
            _ => value,
        }
    }

    /// The processor takes a count modulo 64, and Go doesn't.
    fn shift(&mut self, op: Op, step: &Step) -> Value {
        let (value, mut count) = (self.int(step.inputs[0]), self.int(step.inputs[1]));
        if op == Op::Shr {
            if !step.passes[0] {
                let most = self.word(63);
                count = self.cursor.ins().umin(count, most);
            }
            return self.cursor.ins().sshr(value, count);
        }
        let shifted =
            if op == Op::Shl { self.cursor.ins().ishl(value, count) } else { self.cursor.ins().ushr(value, count) };
        if step.passes[0] {
            return shifted;
        }
        let (is_small, zero) = (self.cursor.ins().icmp_imm_u(IntCC::UnsignedLessThan, count, 64), self.word(0));
        self.cursor.ins().select(is_small, shifted, zero)
    }

    pub(super) fn divide(&mut self, op: Op, step: &Step) {
        self.require_not_zero(step, step.inputs[1], Check::DIVISOR);
        let (a, b) = (self.int(step.inputs[0]), self.int(step.inputs[1]));
        let value = match op {
            Op::DivU => self.cursor.ins().udiv(a, b),
            Op::RemU => self.cursor.ins().urem(a, b),
            Op::Rem => self.cursor.ins().srem(a, b),
            _ if step.passes[1] => self.cursor.ins().sdiv(a, b),
            // The processor traps on the lowest integer over -1, and Go wraps. So that is `-a / 1`.
            _ => {
                let negates = self.cursor.ins().icmp_imm_s(IntCC::Equal, b, -1);
                let (negated, one) = (self.cursor.ins().ineg(a), self.word(1));
                let (a, b) = (self.cursor.ins().select(negates, negated, a), self.cursor.ins().select(negates, one, b));
                self.cursor.ins().sdiv(a, b)
            }
        };
        self.set_value(step.outs[0], value);
    }

    fn divide_by_constant(&mut self, op: Op, step: &Step) -> Value {
        let operand = |index: usize| step.inputs[index].constant().expect("the divisor is a constant") as i64;
        let a = self.int(step.inputs[0]);
        let sign = self.cursor.ins().sshr_imm_u(a, 63);
        if let Op::DivShift | Op::RemMask = op {
            let mask =
                if op == Op::RemMask { operand(1) } else { 1_i64.wrapping_shl(operand(1) as u32).wrapping_sub(1) };
            let rounding = self.cursor.ins().band_imm_s(sign, mask);
            let rounded = self.cursor.ins().iadd(a, rounding);
            if op == Op::DivShift {
                return self.cursor.ins().sshr_imm_u(rounded, operand(1));
            }
            let low = self.cursor.ins().band_imm_s(rounded, mask);
            return self.cursor.ins().isub(low, rounding);
        }
        let factor = self.int(step.inputs[1]);
        let quotient = if let Op::DivConst | Op::RemConst = op {
            let high = self.cursor.ins().smulhi(a, factor);
            let scaled = self.cursor.ins().iadd(high, a);
            let floor = self.cursor.ins().sshr_imm_u(scaled, operand(2));
            self.cursor.ins().isub(floor, sign)
        } else {
            let high = self.cursor.ins().umulhi(a, factor);
            let rest = self.cursor.ins().isub(a, high);
            let half = self.cursor.ins().ushr_imm_u(rest, 1);
            let scaled = self.cursor.ins().iadd(high, half);
            self.cursor.ins().ushr_imm_u(scaled, operand(2))
        };
        if let Op::DivConst | Op::DivConstU = op {
            return quotient;
        }
        let multiple = self.times(quotient, operand(3) as u64);
        self.cursor.ins().isub(a, multiple)
    }

    fn of_floats(&mut self, op: Op, step: &Step) -> Value {
        let a = self.float(step.inputs[0]);
        let b = step.inputs.get(1).map_or(a, |&input| self.float(input));
        let ins = self.cursor.ins();
        match op {
            Op::FAdd => ins.fadd(a, b),
            Op::FSub => ins.fsub(a, b),
            Op::FMul => ins.fmul(a, b),
            Op::FDiv => ins.fdiv(a, b),
            Op::FNeg => ins.fneg(a),
            Op::FAbs => ins.fabs(a),
            Op::FFloor => ins.floor(a),
            Op::FCeil => ins.ceil(a),
            Op::FTrunc => ins.trunc(a),
            Op::FSqrt => ins.sqrt(a),
            Op::FMin => ins.fmin(a, b),
            Op::FMax => ins.fmax(a, b),
            Op::Narrow => ins.fdemote(F32, a),
            Op::FloatToInt | Op::FloatToInt32 => self.truncate(a, if op == Op::FloatToInt { 63 } else { 31 }),
            _ => unreachable!("{op:?} has no machine code"),
        }
    }

    /// To a signed integer of so many bits and a sign. What doesn't fit becomes the lowest such integer.
    fn truncate(&mut self, value: Value, bits: u32) -> Value {
        let lowest = -1_i64 << bits;
        let (size, bound) = (self.cursor.ins().fabs(value), self.cursor.ins().f64const(-(lowest as f64)));
        let fits = self.cursor.ins().fcmp(FloatCC::LessThan, size, bound);
        let (integer, lowest) = (self.cursor.ins().fcvt_to_sint_sat(I64, value), self.word(lowest as u64));
        self.cursor.ins().select(fits, integer, lowest)
    }

    fn of_singles(&mut self, op: Op, step: &Step) -> Value {
        let a = self.read(step.inputs[0], F32);
        if op == Op::Widen {
            return self.cursor.ins().fpromote(F64, a);
        }
        let b = self.read(step.inputs[1], F32);
        let ins = self.cursor.ins();
        match op {
            Op::F32Add => ins.fadd(a, b),
            Op::F32Sub => ins.fsub(a, b),
            Op::F32Mul => ins.fmul(a, b),
            _ => ins.fdiv(a, b),
        }
    }
}
