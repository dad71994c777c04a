//! Assignments that only move a value within one object, such as `b.buf = b.buf[n:]` or `s[i] = s[j]`.
//!
//! The object holds nothing afterwards that it didn't hold before, so they need no edge. Without this rule each would
//! count as a store through a pointer, and send the object's contents to the heap.

use goesc_ir::{Builtin, Expr, ExprKind};

use super::Builder;
use crate::patterns::{is_plain_read, same_value};

impl Builder<'_, '_> {
    pub(super) fn is_self_assignment(&self, target: &Expr, value: &Expr) -> bool {
        match (&target.kind, &value.kind) {
            (_, ExprKind::Slice { operand, .. }) => {
                pointer_variable(target).is_some_and(|pointer| pointer_variable(operand) == Some(pointer))
            }
            (ExprKind::Field(left, _), ExprKind::Field(right, _)) => {
                left.implicit == right.implicit && same_value(left, right)
            }
            (ExprKind::Index(left, i), ExprKind::Index(right, j)) => {
                is_simple_index(i) && is_simple_index(j) && same_value(left, right)
            }
            _ => false,
        }
    }
}

#[derive(PartialEq)]
enum Variable {
    Local(goesc_ir::VarId),
    Global(goesc_ir::GlobalId),
}

/// The `p` of `*p` or `p.f`.
fn pointer_variable(expr: &Expr) -> Option<Variable> {
    let pointee = match &expr.kind {
        ExprKind::Field(whole, _) if whole.implicit => whole,
        _ => expr,
    };
    let ExprKind::Deref(pointer) = &pointee.kind else { return None };
    match pointer.kind {
        ExprKind::Var(var) => Some(Variable::Local(var)),
        ExprKind::Global(global) => Some(Variable::Global(global)),
        _ => None,
    }
}

/// Whether working out an index can't change which object is indexed.
fn is_simple_index(index: &Expr) -> bool {
    match &index.kind {
        ExprKind::Builtin(Builtin::Len | Builtin::Cap, args) => args.iter().all(is_simple_index),
        ExprKind::Binary(_, x, y) | ExprKind::Index(x, y) => is_simple_index(x) && is_simple_index(y),
        ExprKind::Unary(_, x) | ExprKind::Convert(x) | ExprKind::Field(x, _) | ExprKind::Deref(x) => is_simple_index(x),
        _ => is_plain_read(index),
    }
}
