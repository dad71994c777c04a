//! Append buffers: which of the calls of `append` that don't escape get 32 bytes of the frame.
//!
//! The buffer serves once a call, for a slice that is still empty. That is what [`Placement::Frame`] means here.

use goesc_check::{TypeId, TypeKind, Types};
use goesc_ir::{Expr, ExprKind, Placement, Stmt, StmtKind, VarId};

use super::{Rule, Rules};
use crate::patterns::same_value;

pub const BUFFER_BYTES: u64 = 32;
/// Go keeps a variable in registers only up to this many words, or fields.
const MOST_PARTS: u64 = 4;

impl Rules<'_> {
    /// Only the first `append` to a variable has a buffer, and `append(s, tail...)` never does.
    pub(super) fn append_buffer(&mut self, expr: &Expr) {
        let (ExprKind::Append { slice, site, .. } | ExprKind::AppendSlice { slice, site, .. }) = &expr.kind else {
            return;
        };
        if let ExprKind::Var(var) = slice.kind {
            self.appended.push(var);
        }
        if self.placement(*site) != Placement::Frame {
            return;
        }
        let has_buffer = self.optimising
            && matches!(expr.kind, ExprKind::Append { .. })
            && fits_buffer(self.types, expr.ty)
            && !matches!(slice.kind, ExprKind::Var(var) if !self.buffered.insert(var));
        if !has_buffer {
            self.decide(*site, Placement::Heap, Rule::UnbufferedAppend);
        }
    }

    /// `x = append(x, v)` has no buffer if `x` is in memory, where Go updates only the parts of it that change.
    pub(super) fn grow_in_place(&mut self, stmt: &Stmt) {
        if let StmtKind::Assign { targets, values, .. } = &stmt.kind
            && let ([target], [value]) = (&targets[..], &values[..])
            && let ExprKind::Append { slice, site, .. } = &value.kind
            && self.escapes.site_way(*site).is_none()
            && same_value(target, slice)
            && !self.is_within_register(target)
        {
            self.decide(*site, Placement::Heap, Rule::UnbufferedAppend);
        }
    }

    pub(super) fn is_in_register(&self, id: VarId) -> bool {
        let (var, func) = (&self.ir.vars[id], &self.ir.funcs[self.func]);
        // After a recovery, a function returns whatever its results hold in memory.
        let is_pinned = func.has_defer && func.results.contains(&id);
        !var.address_taken && !is_pinned && fits_registers(self.types, var.ty)
    }

    fn is_within_register(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Var(var) => self.is_in_register(*var),
            ExprKind::Field(whole, _) => self.is_within_register(whole),
            ExprKind::Index(whole, _) => {
                matches!(self.types.underlying_kind(whole.ty), TypeKind::Array { .. }) && self.is_within_register(whole)
            }
            _ => false,
        }
    }
}

/// Whether the buffer has room for an element of the slice type.
pub fn fits_buffer(types: &Types, slice: TypeId) -> bool {
    types.elem(slice).is_some_and(|elem| (1..=BUFFER_BYTES).contains(&types.size_of(elem)))
}

fn fits_registers(types: &Types, ty: TypeId) -> bool {
    types.size_of(ty) <= MOST_PARTS * 8
        && match types.underlying_kind(ty) {
            TypeKind::Array { elem, len } => *len <= 1 && fits_registers(types, *elem),
            TypeKind::Struct(fields) => {
                fields.len() as u64 <= MOST_PARTS && fields.iter().all(|field| fits_registers(types, field.ty))
            }
            _ => true,
        }
}
