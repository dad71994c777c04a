//! Free boxing: the conversions to an interface that allocate nothing, even if they escape.
//!
//! These are the ones known at compile time. Integers below 256, empty strings and nil slices are found out at run time.

use goesc_ir::{Expr, ExprKind, Placement};

use super::{Rule, Rules};
use crate::known::Value;
use crate::patterns::has_no_effects;

const LARGEST_BOX_IN_FRAME: u64 = 1024;

impl Rules<'_> {
    pub(super) fn boxing(&mut self, expr: &mut Expr) {
        let ExprKind::ToInterface { value, site } = &mut expr.kind else { return };
        if let Some(Value::Literal(literal, holder)) = self.facts.known.value(self.types, value)
            && holder.is_none_or(|holder| holder == self.func)
            && (has_no_effects(value) || matches!(&value.kind, ExprKind::Convert(literal) if is_static(literal)))
        {
            value.kind = literal.kind.clone();
        }
        let size = self.types.size_of(value.ty);
        if size == 0 || self.types.is_pointer_shaped(value.ty) || is_static(value) {
            self.decide(*site, Placement::Free, Rule::FreeBox);
        } else if size > LARGEST_BOX_IN_FRAME && self.placement(*site) == Placement::Frame {
            self.decide(*site, Placement::Heap, Rule::LargeCopy);
        }
    }
}

/// Whether the compiler can lay the value out itself: a constant, `nil`, or a struct or array literal of those.
pub fn is_static(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(_) | ExprKind::Zero => true,
        ExprKind::StructLiteral(fields) => fields.iter().all(|(_, value)| is_static(value)),
        ExprKind::ArrayLiteral(elements) => elements.iter().all(|(_, value)| is_static(value)),
        _ => false,
    }
}
