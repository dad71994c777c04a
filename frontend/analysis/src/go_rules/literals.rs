//! Propagated literals: a local that is never reassigned counts as its constant in `make` and in boxing.
//!
//! So after `n := 100`, `make([]int, n)` fits in a frame and `any(n)` is free, and `-m` shows `100` in both.

use goesc_check::Types;
use goesc_ir::{Constant, Expr, ExprKind, Stmt, StmtKind};

use crate::known::{Known, Value};
use crate::shape::is_plain_read;

pub fn propagate(known: &Known, types: &Types, expr: &mut Expr) {
    let (operand, is_size) = match &mut expr.kind {
        ExprKind::ToInterface { value, .. } => (value, false),
        ExprKind::MakeSlice { len, cap: None, .. } => (len, true),
        ExprKind::MakeSlice { len, cap: Some(cap), .. } if has_no_calls(len) || has_no_calls(cap) => (cap, true),
        _ => return,
    };
    let Some(Value::Constant(constant)) = known.value(types, operand) else { return };
    if matches!(operand.kind, ExprKind::Constant(_)) || is_size && !matches!(constant, Constant::Int(0..)) {
        return;
    }
    let literal = Expr { kind: ExprKind::Constant(constant), ..**operand };
    let original = std::mem::replace(&mut **operand, literal);
    if !has_no_calls(&original) {
        let effects = vec![Stmt { pos: original.pos, kind: StmtKind::Expr(original) }];
        let value = Expr { kind: std::mem::replace(&mut expr.kind, ExprKind::Zero), ..*expr };
        expr.kind = ExprKind::Sequence(effects, Box::new(value));
    }
}

/// The value of an inlined call can be known too, but its body must still run.
fn has_no_calls(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Convert(operand) => has_no_calls(operand),
        _ => is_plain_read(expr),
    }
}
