//! The sizes past which Go uses the heap, or a reference, whatever the flows are.

use goesc_check::{TypeId, Types};
use goesc_ir::{Expr, ExprKind, Var};

use crate::patterns::integer;

const LARGEST_VARIABLE: u64 = 128 << 10;
/// For `new`, `make` and `&T{}`.
pub const LARGEST_ALLOCATION: u64 = 64 << 10;
const LARGEST_COPIED_CAPTURE: u64 = 128;

/// Parameters and results have no such limit.
pub fn variable_is_too_large(types: &Types, ty: TypeId) -> bool {
    types.size_of(ty) > LARGEST_VARIABLE
}

pub fn allocation_is_too_large(types: &Types, expr: &Expr) -> bool {
    let count = match &expr.kind {
        ExprKind::New { .. } => 1,
        ExprKind::MethodValue { receiver, .. } => return types.size_of(receiver.ty) > LARGEST_ALLOCATION - 8,
        // Go has no frame slot for elements without a size. They take no heap either.
        ExprKind::MakeSlice { .. } if types.elem(expr.ty).is_some_and(|elem| types.size_of(elem) == 0) => return true,
        ExprKind::MakeSlice { len, cap, .. } => integer(cap.as_ref().unwrap_or(len)).unwrap_or(0) as u64,
        _ => return false,
    };
    types.elem(expr.ty).is_some_and(|elem| types.size_of(elem).saturating_mul(count) > LARGEST_ALLOCATION)
}

/// Whether closures may hold copies of a variable, given that it doesn't change once they exist.
pub fn can_be_captured_by_value(types: &Types, var: &Var) -> bool {
    !var.address_taken && types.size_of(var.ty) <= LARGEST_COPIED_CAPTURE
}
