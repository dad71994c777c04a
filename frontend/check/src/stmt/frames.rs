//! Go's limit on the size of a stack frame, as far as types alone show that a function breaks it.
//!
//! Large variables move to the heap, but arguments, results and the compiler's temporaries can't.

use goesc_syntax::Diagnostic;

use crate::{Checker, TypeId};

const MAX_FRAME_SIZE: u64 = 1 << 30;

/// It takes a type of at least this size to come near the limit. Until one is seen, nothing is measured.
pub(crate) const LARGE_TYPE_SIZE: u64 = 1 << 20;

impl Checker<'_> {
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
