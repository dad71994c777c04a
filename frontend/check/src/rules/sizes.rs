//! Go's limits on the size of a package-level variable, and of a stack frame as far as types alone show it.
//!
//! Large local variables move to the heap, but arguments, results and the compiler's temporaries can't.

use goesc_syntax::Diagnostic;

use crate::{Checker, Object, ObjectId, ObjectKind, TypeId};

const MAX_FRAME_SIZE: u64 = 1 << 30;
const MAX_GLOBAL_SIZE: u64 = 2_000_000_000;

/// It takes a type of at least this size to come near the limit. Until one is seen, nothing is measured.
pub(crate) const LARGE_TYPE_SIZE: u64 = 1 << 20;

impl Checker<'_> {
    pub(crate) fn check_global_size(&mut self, object: ObjectId) {
        let Object { name, ty, kind: ObjectKind::Global, .. } = self.objects[object] else { return };
        if self.has_large_types && !name.is_blank() && self.has_layout(ty) && self.types.size_of(ty) > MAX_GLOBAL_SIZE {
            let message =
                format!("{name}: symbol too large ({} bytes > {MAX_GLOBAL_SIZE} bytes)", self.types.size_of(ty));
            self.late_errors.push(Diagnostic::new(self.span_of(object), message));
        }
    }

    /// Refuses the enclosing function if values of these types don't fit in its frame together.
    pub(crate) fn require_frame_space(&mut self, types: impl Iterator<Item = TypeId>) {
        let Some(function) =
            self.context.function.as_ref().filter(|_| self.has_large_types).map(|function| function.pos)
        else {
            return;
        };
        let size = types
            .fold(0, |sum: u64, ty| if self.has_layout(ty) { sum.saturating_add(self.types.size_of(ty)) } else { sum });
        if size >= MAX_FRAME_SIZE {
            self.late_errors.push(Diagnostic::new(function, "stack frame too large (>1GB)"));
        }
    }
}
