//! Rules that improve one instruction, given how its arguments were made.

use goesc_syntax::IdVec;
use smallvec::smallvec;

use goesc_code::graph::Arg::Const;
use goesc_code::graph::{Arg, Graph, Inst, Reg};
use goesc_code::instructions::arithmetic::{Reciprocal, shift_right_unsigned};
use goesc_code::{Effect, Op, Static, Statics};

pub enum Folded {
    /// The instruction is still needed, perhaps in a better form.
    Stays,
    /// The same, and the branch now tests the opposite.
    Negated,
    /// Its one result is this.
    Value(Arg),
    /// It is a check that can't fail.
    Passes,
    /// It always goes to this target, or to the last if there are fewer.
    Takes(usize),
}

pub struct Definitions<'s> {
    /// The instruction that made each register, with its first two arguments.
    made_by: IdVec<Reg, Option<(Op, Arg, Arg)>>,
    statics: &'s Statics,
}

impl<'s> Definitions<'s> {
    pub fn new(graph: &Graph, statics: &'s Statics) -> Self {
        Definitions { made_by: graph.per_reg(None), statics }
    }

    pub fn record(&mut self, inst: &Inst) {
        if let [out] = inst.outs[..] {
            let arg = |index| inst.args.get(index).copied().unwrap_or(Arg::ZERO);
            self.made_by[out] = Some((inst.op, arg(0), arg(1)));
        }
    }

    fn of(&self, arg: Arg) -> Option<(Op, Arg, Arg)> {
        self.made_by[arg.reg()?]
    }

    /// The most that `arg` can be, read as unsigned.
    fn most(&self, arg: Arg) -> u64 {
        match (arg, self.of(arg)) {
            (Const(word), _) | (_, Some((Op::And, _, Const(word)))) => word,
            (_, Some((Op::ShrU, _, Const(count)))) => shift_right_unsigned(u64::MAX, count),
            (_, Some((Op::Load8, ..))) => u8::MAX.into(),
            (_, Some((Op::Load16, ..))) => u16::MAX.into(),
            (_, Some((Op::Load32, ..))) => u32::MAX.into(),
            _ => u64::MAX,
        }
    }

    fn is_never_nil(&self, arg: Arg) -> bool {
        let fresh =
            matches!(self.of(arg), Some((Op::New | Op::Bump | Op::FrameNew | Op::FrameObject | Op::Element, ..)));
        fresh || matches!(arg, Const(1..) | Arg::Static { .. })
    }

    /// Whether they are the descriptors of two types, as where an inlined type switch tests a value that was just boxed.
    fn are_different_types(&self, a: Arg, b: Arg) -> bool {
        let is_type = |arg| matches!(arg, Arg::Static { id, .. } if matches!(self.statics[id], Static::Type(_)));
        a != b && is_type(a) && is_type(b)
    }

    /// `arg` without an extension that leaves the bits of `mask` as they are.
    fn low_bits(&self, arg: Arg, mask: u64) -> Arg {
        match self.of(arg) {
            Some((op, value, kept)) if kept_bits(op, kept).is_some_and(|kept| kept & mask == mask) => value,
            _ => arg,
        }
    }
}

/// The bits that an extension or a mask leaves alone.
fn kept_bits(op: Op, second: Arg) -> Option<u64> {
    match (op, second) {
        (Op::And, Const(mask)) => Some(mask),
        (Op::Extend8, _) => Some(u8::MAX.into()),
        (Op::Extend16, _) => Some(u16::MAX.into()),
        (Op::Extend32, _) => Some(u32::MAX.into()),
        _ => None,
    }
}

pub fn fold(inst: &mut Inst, definitions: &Definitions) -> Folded {
    // The rules look for a register first and a number last.
    let rank = |arg: Arg| (arg.is_immediate(), arg.constant().is_some());
    if inst.op.commutes() && rank(inst.args[0]) > rank(inst.args[1]) {
        inst.args.swap(0, 1);
    }
    match inst.effect() {
        Effect::Pure => arithmetic(inst, definitions),
        Effect::Checks => check(inst, definitions),
        Effect::Control => branch(inst, definitions),
        Effect::Loads | Effect::Stores => access(inst, definitions),
        _ => Folded::Stays,
    }
}

fn rewrite(inst: &mut Inst, op: Op, args: &[Arg], definitions: &Definitions) -> Folded {
    (inst.op, inst.args) = (op, args.into());
    fold(inst, definitions)
}

fn evaluate(inst: &Inst) -> Option<u64> {
    inst.op.evaluate(inst.args.iter().map(|arg| arg.constant()))
}

fn arithmetic(inst: &mut Inst, definitions: &Definitions) -> Folded {
    if let Some(value) = evaluate(inst) {
        return Folded::Value(Const(value));
    }
    let (a, b) = (inst.args[0], inst.args.get(1).copied().unwrap_or(Arg::ZERO));
    match (inst.op, b, definitions.of(a)) {
        (Op::Move, ..) | (Op::Mul, Const(1), _) => Folded::Value(a),
        (Op::Add | Op::Or | Op::Xor | Op::Shl | Op::Shr | Op::ShrU, Const(0), _) => Folded::Value(a),
        (Op::Mul | Op::And, Const(0), _) => Folded::Value(Arg::ZERO),
        (Op::FDiv, Const(bits), _) if let Some(inverse) = exact_inverse(f64::from_bits(bits)) => {
            rewrite(inst, Op::FMul, &[a, Const(inverse.to_bits())], definitions)
        }
        (Op::Add, Const(k), _)
            if let Arg::Static { id, offset } = a
                && is_offset(k.saturating_add(offset.into())) =>
        {
            Folded::Value(Arg::Static { id, offset: offset + k as u32 })
        }
        (Op::FloatBits, _, Some((Op::FloatFromBits, x, _))) | (Op::FloatFromBits, _, Some((Op::FloatBits, x, _))) => {
            Folded::Value(x)
        }
        (Op::Sub, Const(k), _) => rewrite(inst, Op::Add, &[a, Const(k.wrapping_neg())], definitions),
        (Op::Add, Const(k), Some((Op::Add, x, Const(j)))) if x.reg().is_some() && is_offset(k) && is_offset(j) => {
            rewrite(inst, Op::Add, &[x, Const(k + j)], definitions)
        }
        (Op::And, Const(mask), _) if mask.wrapping_add(1).is_power_of_two() && definitions.most(a) <= mask => {
            Folded::Value(a)
        }
        (Op::Extend8 | Op::Extend16 | Op::Extend32 | Op::And, ..) => {
            let Some(mask) = kept_bits(inst.op, b) else { return Folded::Stays };
            if inst.op != Op::And && definitions.most(a) <= mask >> 1 {
                return Folded::Value(a);
            }
            inst.args[0] = definitions.low_bits(a, mask);
            Folded::Stays
        }
        _ => Folded::Stays,
    }
}

/// Only a power of two has one.
fn exact_inverse(divisor: f64) -> Option<f64> {
    let is_power_of_two = divisor.to_bits() << (u64::BITS - f64::MANTISSA_DIGITS + 1) == 0;
    Some(1.0 / divisor).filter(|inverse| is_power_of_two && inverse.is_normal())
}

fn is_offset(word: u64) -> bool {
    word < 1 << 30
}

fn check(inst: &mut Inst, definitions: &Definitions) -> Folded {
    let (a, b) = (inst.args[0], inst.args.get(1).copied().unwrap_or(Arg::ZERO));
    let passes = match (inst.op, b) {
        (Op::CheckNil, _) => {
            definitions.is_never_nil(a) || matches!(definitions.of(a), Some((Op::Add, _, Const(1..0x4000_0000))))
        }
        (Op::CheckShift, _) => definitions.most(a) as i64 >= 0,
        (Op::CheckIndex, Const(len)) => definitions.most(a) < len,
        (Op::CheckBound, _) => a == b || definitions.most(a) <= b.constant().unwrap_or(0),
        (Op::Div | Op::Rem | Op::DivU | Op::RemU, Const(divisor)) => return divide(inst, divisor, definitions),
        _ => false,
    };
    if passes { Folded::Passes } else { Folded::Stays }
}

fn divide(inst: &mut Inst, divisor: u64, definitions: &Definitions) -> Folded {
    let value = inst.args[0];
    let remainder = matches!(inst.op, Op::Rem | Op::RemU);
    let signed = matches!(inst.op, Op::Div | Op::Rem);
    if divisor < 2 || signed && (divisor as i64) < 0 {
        return Folded::Stays;
    }
    let signed = signed && (definitions.most(value) as i64) < 0;
    if !signed && divisor.is_power_of_two() {
        let (op, operand) = if remainder { (Op::And, divisor - 1) } else { (Op::ShrU, divisor.ilog2().into()) };
        return rewrite(inst, op, &[value, Const(operand)], definitions);
    }
    if divisor.is_power_of_two() {
        let (op, operand) = if remainder { (Op::RemMask, divisor - 1) } else { (Op::DivShift, divisor.ilog2().into()) };
        return rewrite(inst, op, &[value, Const(operand)], definitions);
    }
    let Reciprocal { factor, shift } = Reciprocal::new(divisor, signed);
    inst.args = smallvec![value, Const(factor), Const(shift.into())];
    inst.args.extend(remainder.then_some(Const(divisor)));
    inst.op = match (remainder, signed) {
        (false, true) => Op::DivConst,
        (false, false) => Op::DivConstU,
        (true, true) => Op::RemConst,
        (true, false) => Op::RemConstU,
    };
    Folded::Stays
}

fn access(inst: &mut Inst, definitions: &Definitions) -> Folded {
    let Some(width) = inst.op.access_width() else { return Folded::Stays };
    if let (Some((Op::Add, base, Const(step))), Const(offset)) = (definitions.of(inst.args[0]), inst.args[1])
        && is_offset(step)
        && is_offset(offset)
    {
        (inst.args[0], inst.args[1]) = (base, Const(step + offset));
    }
    if inst.effect() == Effect::Stores && width < 8 {
        inst.args[2] = definitions.low_bits(inst.args[2], (1 << (8 * width)) - 1);
    }
    Folded::Stays
}

fn branch(inst: &mut Inst, definitions: &Definitions) -> Folded {
    match (inst.op, &inst.args[..]) {
        (Op::JumpTable, &[Const(index), ..]) => Folded::Takes(index.try_into().unwrap_or(usize::MAX)),
        _ if let Some(holds) = evaluate(inst) => Folded::Takes(1 - holds as usize),
        (Op::JumpEq | Op::JumpNe, &[a, b]) if definitions.are_different_types(a, b) => {
            Folded::Takes(usize::from(inst.op == Op::JumpEq))
        }
        (Op::JumpEq | Op::JumpLe | Op::JumpLeU, &[a, b]) if a == b => Folded::Takes(0),
        (Op::JumpNe | Op::JumpLt | Op::JumpLtU, &[a, b]) if a == b => Folded::Takes(1),
        (Op::JumpEq, &[value, Const(0)]) => {
            inst.op = Op::JumpNe;
            opposite(branch_on_truth(inst, value, definitions))
        }
        (Op::JumpNe, &[value, Const(0)]) => branch_on_truth(inst, value, definitions),
        _ => Folded::Stays,
    }
}

/// Improves `JumpNe value, 0`.
fn branch_on_truth(inst: &mut Inst, value: Arg, definitions: &Definitions) -> Folded {
    match definitions.of(value) {
        _ if definitions.is_never_nil(value) => Folded::Takes(0),
        Some((Op::RemMask | Op::And, a, mask @ Const(_))) => rewrite(inst, Op::JumpAny, &[a, mask], definitions),
        Some((Op::Xor, a, b)) => rewrite(inst, Op::JumpNe, &[a, b], definitions),
        Some((test, a, b)) => match test.as_branch() {
            Some(jump) => rewrite(inst, jump, &[a, b], definitions),
            None => Folded::Stays,
        },
        None => Folded::Stays,
    }
}

fn opposite(folded: Folded) -> Folded {
    match folded {
        Folded::Stays => Folded::Negated,
        Folded::Negated => Folded::Stays,
        Folded::Takes(index) => Folded::Takes(1 - index),
        other => other,
    }
}
