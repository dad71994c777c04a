//! Propagated literals: a local that is never reassigned counts as its constant in `make` and in boxing.
//!
//! So after `n := 100`, `make([]int, n)` fits in a frame and `any(n)` is free, and `-m` shows `100` in both.
//! In `make`, the `len` of a slice literal is such a constant too.

use goesc_check::Types;
use goesc_ir::{Constant, Expr, ExprKind, Stmt};

use crate::known::{Known, Value};
use crate::patterns::has_no_effects;

pub fn propagate(known: &Known, types: &Types, expr: &mut Expr) {
    let (operand, is_size) = match &mut expr.kind {
        ExprKind::ToInterface { value, .. } => (value, false),
        ExprKind::MakeSlice { len, cap: None, .. } => (len, true),
        ExprKind::MakeSlice { len, cap: Some(cap), .. } if has_no_effects(len) || has_no_effects(cap) => (cap, true),
        _ => return,
    };
    let constant = match known.value(types, operand) {
        Some(Value::Constant(constant)) => constant,
        Some(Value::Length(len)) if is_size => Constant::Int(len as i64),
        _ => return,
    };
    if matches!(operand.kind, ExprKind::Constant(_)) || is_size && !matches!(constant, Constant::Int(0..)) {
        return;
    }
    let literal = Expr { kind: ExprKind::Constant(constant), ..**operand };
    let original = std::mem::replace(&mut **operand, literal);
    // The value of an inlined call can be known too, but its body must still run.
    if !has_no_effects(&original) {
        let effects = vec![Stmt::discard(original)];
        let value = expr.take();
        expr.kind = ExprKind::Sequence(effects, Box::new(value));
    }
}
