//! What the ranges of an instruction's inputs say of its result.

use goesc_code::{Effect, Op};
use smallvec::{SmallVec, smallvec};

use super::facts::{Facts, Range};
use crate::flow::Input;

/// The least number that has only ones and is at least `value`.
fn filled(value: u64) -> u64 {
    u64::MAX.unbounded_shr(value.leading_zeros())
}

pub fn range(op: Op, inputs: &[Input], facts: &Facts) -> Range {
    if let Some(word) = op.evaluate(inputs.iter().map(|&input| facts.range(input).constant())) {
        return Range::between(word, word);
    }
    let input = |index: usize| inputs.get(index).map_or(Range::ANY, |&input| facts.range(input));
    let (a, b) = (input(0), input(1));
    let between = |min: Option<u64>, max: Option<u64>| Some(Range::between(min?, max?));
    let known = match op {
        Op::Add if let Some(sum) = between(a.min.checked_add(b.min), a.max.checked_add(b.max)) => Some(sum),
        Op::Add if a.is_not_nil() && b.max <= u32::MAX.into() => Some(Range::ADDRESS),
        // A negative constant, which takes nothing below zero.
        Op::Add if let Some(step) = b.constant().map(u64::wrapping_neg) => {
            between(a.min.checked_sub(step), a.max.checked_sub(step))
        }
        Op::Sub if facts.is_at_most(inputs[1], inputs[0]) => {
            between(Some(a.min.saturating_sub(b.max)), a.max.checked_sub(b.min))
        }
        Op::Mul => between(a.min.checked_mul(b.min), a.max.checked_mul(b.max)),
        Op::Shl if b.max < 64 => between(Some(0), a.max.checked_mul(1 << b.max)),
        Op::And | Op::MinU => Some(Range::up_to(a.max.min(b.max))),
        Op::Min if a.is_natural() && b.is_natural() => Some(Range::up_to(a.max.min(b.max))),
        Op::Or | Op::Xor => Some(Range::up_to(filled(a.max | b.max))),
        Op::ShrU => Some(Range::up_to(a.max >> b.min.min(63))),
        Op::Shr | Op::DivShift if a.is_natural() => Some(Range::up_to(a.max >> b.min.min(63))),
        Op::RemMask if a.is_natural() => Some(Range::up_to(b.max)),
        Op::RemU => Some(Range::up_to(b.max.saturating_sub(1))),
        Op::RemConstU => Some(Range::up_to(input(3).max.saturating_sub(1))),
        Op::RemConst if a.is_natural() => Some(Range::up_to(input(3).max.saturating_sub(1))),
        Op::DivConst if a.is_natural() => Some(Range::up_to(a.max / 2)),
        Op::DivConstU | Op::DivU => Some(Range::up_to(a.max)),
        Op::Extend8 | Op::Extend16 | Op::Extend32 if changes_nothing(op, a, b) => Some(a),
        Op::OnesCount | Op::LeadingZeros | Op::TrailingZeros => Some(Range::up_to(64)),
        Op::Load8 | Op::Index8 => Some(Range::up_to(u8::MAX.into())),
        Op::Load16 => Some(Range::up_to(u16::MAX.into())),
        Op::Load32 | Op::Index32 | Op::RotateLeft32 => Some(Range::up_to(u32::MAX.into())),
        Op::Element
        | Op::FrameObject
        | Op::FrameNew
        | Op::New
        | Op::Bump
        | Op::MapEntry
        | Op::MapEntry64
        | Op::MapEntry32
        | Op::MapEntryString => Some(Range::ADDRESS),
        _ => op.as_branch().map(|_| Range::up_to(1)),
    };
    known.unwrap_or(Range::ANY)
}

fn changes_nothing(op: Op, a: Range, b: Range) -> bool {
    match op {
        Op::Extend8 => a.max <= i8::MAX as u64,
        Op::Extend16 => a.max <= i16::MAX as u64,
        Op::Extend32 => a.max <= i32::MAX as u64,
        Op::And => b.constant().is_some_and(|mask| filled(a.max) & !mask == 0),
        Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Shr | Op::ShrU => b.max == 0,
        _ => false,
    }
}

/// An instruction that gives the same result for less work, and all of whose tests pass.
pub fn cheaper(op: Op, inputs: &[Input], facts: &Facts) -> Option<(Op, SmallVec<[Input; 4]>)> {
    if op.info().effect != Effect::Pure {
        return None;
    }
    let (a, b) = (facts.range(inputs[0]), inputs.get(1).map_or(Range::ANY, |&input| facts.range(input)));
    Some(match op {
        _ if let Some(word) = range(op, inputs, facts).constant() => (Op::Move, smallvec![Input::Const(word)]),
        _ if changes_nothing(op, a, b) => (Op::Move, inputs[..1].into()),
        Op::DivShift if a.is_natural() => (Op::ShrU, inputs.into()),
        Op::RemMask if a.is_natural() => (Op::And, inputs.into()),
        _ => return None,
    })
}
