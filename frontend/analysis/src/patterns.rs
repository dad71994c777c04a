//! Questions about the form of an expression or a type that several rules ask.

use goesc_check::{Basic, TypeId, TypeKind, Types};
use goesc_ir::{Constant, Expr, ExprKind, SiteId};

/// The site of the expression itself, not of its operands.
pub fn site_of(expr: &Expr) -> Option<SiteId> {
    use ExprKind::*;
    match expr.kind {
        Closure { site, .. }
        | MethodValue { site, .. }
        | Concat { site, .. }
        | ToInterface { site, .. }
        | ConvertString { site, .. }
        | SliceLiteral { site, .. }
        | MapLiteral { site, .. }
        | New { site, .. }
        | MakeSlice { site, .. }
        | MakeMap { site, .. }
        | MakeChan { site, .. }
        | Append { site, .. }
        | AppendSlice { site, .. } => Some(site),
        MapIndex { site, .. } => site,
        _ => None,
    }
}

pub fn integer(expr: &Expr) -> Option<i64> {
    match expr.kind {
        ExprKind::Constant(Constant::Int(value)) => Some(value),
        _ => None,
    }
}

/// A variable or a constant: reading it has no effect and can't fail.
pub fn is_plain_read(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Var(_) | ExprKind::Global(_) | ExprKind::Constant(_) | ExprKind::Zero)
}

/// Whether two expressions have no effects and are spelt alike, so that they yield the same value.
pub fn same_value(a: &Expr, b: &Expr) -> bool {
    use ExprKind::*;
    a.ty == b.ty
        && match (&a.kind, &b.kind) {
            (Var(a), Var(b)) => a == b,
            (Global(a), Global(b)) => a == b,
            (Constant(a), Constant(b)) => a == b,
            (Zero, Zero) => true,
            (Deref(a), Deref(b)) | (Convert(a), Convert(b)) => same_value(a, b),
            (Field(a, i), Field(b, j)) => i == j && same_value(a, b),
            (Unary(op, a), Unary(other, b)) => op == other && same_value(a, b),
            (Binary(op, a, x), Binary(other, b, y)) => op == other && same_value(a, b) && same_value(x, y),
            (Index(a, x), Index(b, y)) | (MapIndex { map: a, key: x, .. }, MapIndex { map: b, key: y, .. }) => {
                same_value(a, b) && same_value(x, y)
            }
            _ => false,
        }
}

/// Whether an expression calls nothing and receives nothing. It may still panic.
pub fn has_no_effects(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Unary(_, x) | Convert(x) | Deref(x) | Field(x, _) | ConvertString { value: x, .. } => has_no_effects(x),
        Binary(_, x, y) | Compare(_, x, y) | Index(x, y) | MapIndex { map: x, key: y, .. } => {
            has_no_effects(x) && has_no_effects(y)
        }
        _ => is_plain_read(expr),
    }
}

/// Whether all the pointers in a value of the type are those of strings.
pub fn points_only_to_text(types: &Types, ty: TypeId) -> bool {
    match types.underlying_kind(ty) {
        _ if !types.has_pointers(ty) => true,
        TypeKind::Basic(basic) => *basic == Basic::String,
        TypeKind::Array { elem, .. } => points_only_to_text(types, *elem),
        TypeKind::Struct(fields) => fields.iter().all(|field| match field.name.symbol.is_blank() {
            true => !types.has_pointers(field.ty),
            false => points_only_to_text(types, field.ty),
        }),
        _ => false,
    }
}
