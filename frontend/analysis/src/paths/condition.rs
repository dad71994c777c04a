//! Decides conditions, and learns from those that only a run can decide.

use std::cmp::Ordering;
use std::mem::{replace, swap};

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Builtin, CompareOp, Expr, ExprKind, UnaryOp};

use super::Walker;
use super::range::Range;
use super::state::State;
use super::value::{Slice, Value};

/// An expression that has been evaluated.
pub type Operand<'e> = (&'e Expr, &'e Value);

impl Walker<'_, '_> {
    /// Goes on where `condition` is true, and returns the state where it is false.
    pub(super) fn split(&mut self, condition: &Expr) -> State {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let if_true = self.split(operand);
                replace(&mut self.state, if_true)
            }
            ExprKind::And(left, right) => {
                let mut otherwise = self.split(left);
                let right_fails = self.split(right);
                otherwise.join(right_fails, &mut self.paths.record);
                otherwise
            }
            ExprKind::Or(left, right) => {
                let left_fails = self.split(left);
                let left_holds = replace(&mut self.state, left_fails);
                let otherwise = self.split(right);
                self.join(left_holds);
                otherwise
            }
            ExprKind::Compare(op, left, right) => {
                let (this, that) = (self.expr(left), self.expr(right));
                self.split_on(*op, (left, &this), (right, &that))
            }
            _ => {
                let (value, yes) = (self.expr(condition), Expr::bool(true, condition.pos));
                self.split_on(CompareOp::Eq, (condition, &value), (&yes, &Value::int(1)))
            }
        }
    }

    /// The same for `left op right`.
    pub(super) fn split_on(&mut self, op: CompareOp, left: Operand, right: Operand) -> State {
        let truth = self.compare(op, left.1, right.1, left.0.ty);
        let mut otherwise = self.split_by(truth);
        if truth.is_none() {
            for op in [op, negated(op)] {
                // A call on the right may have changed what the left was read from.
                if !right.0.has_action() || matches!(self.plain_place(left.0), Some(place) if place.is_local()) {
                    self.learn(op, left, right.1);
                }
                self.learn(mirrored(op), right, left.1);
                swap(&mut self.state, &mut otherwise);
            }
        }
        otherwise
    }

    pub(super) fn split_by(&mut self, truth: Option<bool>) -> State {
        match truth {
            Some(true) => State::default(),
            Some(false) => self.leave(),
            None => self.fork(),
        }
    }

    pub(super) fn compare(&self, op: CompareOp, left: &Value, right: &Value, ty: TypeId) -> Option<bool> {
        if self.bounds(ty).is_some() {
            let (left, right) = (self.range(left, ty), self.range(right, ty));
            let (may_hold, may_fail) =
                (!left.satisfying(op, right).is_empty(), !left.satisfying(negated(op), right).is_empty());
            return (may_hold != may_fail).then_some(may_hold);
        }
        let is_equal = match (left, right) {
            (Value::Text(left), Value::Text(right)) => return Some(holds(op, left.cmp(right))),
            _ if !matches!(op, CompareOp::Eq | CompareOp::Ne) => return None,
            _ if left.is_nil() == Some(true) => right.is_nil()?,
            _ if right.is_nil() == Some(true) => left.is_nil()?,
            (Value::Pointer(left), Value::Pointer(right)) if left == right => true,
            (Value::Boxed(ty, left), Value::Boxed(other, right)) => {
                ty == other && self.compare(CompareOp::Eq, left, right, *ty)?
            }
            _ if left.len().within(right.len()).is_empty() => false,
            _ => return None,
        };
        Some(is_equal == (op == CompareOp::Eq))
    }

    /// Takes it that `expr op other`.
    fn learn(&mut self, op: CompareOp, (expr, value): Operand, other: &Value) {
        if self.bounds(expr.ty).is_some() {
            return self.confine(expr, self.range(value, expr.ty).satisfying(op, self.range(other, expr.ty)));
        }
        let Some(place) = self.plain_place(expr) else { return };
        let is_slice = matches!(self.types().underlying_kind(expr.ty), TypeKind::Slice(_));
        match (op, other) {
            (CompareOp::Eq, Value::Text(_)) => {
                self.confine_length(expr, other.len());
                self.store(&place, other.clone());
            }
            (CompareOp::Ne, Value::Text(text)) if text.is_empty() => {
                self.confine_length(expr, Range { low: 1, ..Range::LENGTH });
            }
            (CompareOp::Eq, _) if is_slice => {
                self.confine_length(expr, Range::exactly(0));
                self.store(&place, Slice::nil().into());
            }
            (CompareOp::Ne, _) if is_slice && value.is_nil().is_none() => {
                self.store(&place, Slice { is_nil: Some(false), ..value.as_slice() }.into());
            }
            (CompareOp::Eq, Value::Nil) => self.store(&place, Value::Nil),
            (CompareOp::Ne, Value::Nil) if *value == Value::Unknown => self.store(&place, Value::NotNil),
            _ => {}
        }
    }

    /// Takes it that an integer or a boolean is in `range`.
    fn confine(&mut self, expr: &Expr, range: Range) {
        match &expr.kind {
            ExprKind::Builtin(Builtin::Len, args) => self.confine_length(&args[0], range),
            ExprKind::Convert(operand) => {
                let loses_no_bits = self.types().size_of(operand.ty) <= self.types().size_of(expr.ty);
                if loses_no_bits && self.bounds(operand.ty).is_some_and(|bounds| bounds.contains(range)) {
                    self.confine(operand, range);
                }
            }
            _ => {
                let Some(place) = self.plain_place(expr) else { return };
                let value = self.load(&place);
                let range = self.narrow(self.range(&value, expr.ty), range);
                self.store(&place, Value::Int(range));
            }
        }
    }

    fn confine_length(&mut self, expr: &Expr, range: Range) {
        let Some(place) = self.plain_place(expr) else { return };
        let value = self.load(&place);
        let len = self.narrow(value.len(), range);
        match self.types().underlying_kind(expr.ty) {
            TypeKind::Slice(_) => self.store(&place, Slice { len, ..value.as_slice() }.into()),
            TypeKind::Basic(_) if !matches!(value, Value::Text(_)) => self.store(&place, Value::string(len)),
            _ => {}
        }
    }

    fn narrow(&mut self, known: Range, range: Range) -> Range {
        let narrowed = known.within(range);
        if narrowed.is_empty() {
            self.leave();
        } else if known.special.is_some_and(|special| (narrowed.high..known.high).contains(&special.into())) {
            self.state.tally.mark_special();
        }
        narrowed
    }
}

fn holds(op: CompareOp, ordering: Ordering) -> bool {
    !Range::exactly(ordering as i128).satisfying(op, Range::exactly(0)).is_empty()
}

fn negated(op: CompareOp) -> CompareOp {
    match op {
        CompareOp::Eq => CompareOp::Ne,
        CompareOp::Ne => CompareOp::Eq,
        CompareOp::Lt => CompareOp::Ge,
        CompareOp::Le => CompareOp::Gt,
        CompareOp::Gt => CompareOp::Le,
        CompareOp::Ge => CompareOp::Lt,
    }
}

/// The same relation, with its operands swapped.
fn mirrored(op: CompareOp) -> CompareOp {
    match op {
        CompareOp::Eq | CompareOp::Ne => op,
        CompareOp::Lt => CompareOp::Gt,
        CompareOp::Le => CompareOp::Ge,
        CompareOp::Gt => CompareOp::Lt,
        CompareOp::Ge => CompareOp::Le,
    }
}
