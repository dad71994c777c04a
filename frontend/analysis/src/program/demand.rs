//! When a site that has been placed really uses the heap.

use goesc_check::TypeId;
use goesc_ir::{ExprKind, Placement, SiteId, SiteKind, StringConversion};

use super::{EscapeMode, Program};
use crate::Rule;
use crate::patterns::integer;

/// A map's first group, which can be in a frame, holds this many entries.
pub const ENTRIES_IN_FRAME: i64 = 8;

/// When a site uses the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Never,
    Always,
    /// When a slice or a map outgrows the room that it has.
    Growth,
    /// When a size that is known only at run time is too much for a buffer in the frame.
    BySize,
}

impl Program<'_> {
    /// Whether the mode is `precise`, and it keeps the object in its function's frame or region where Go would not.
    pub fn is_rescued(&self, site: SiteId) -> bool {
        self.options.escape == EscapeMode::Precise
            && self.limit(site).is_some()
            && self.precise_placement(site) != Placement::Caller
    }

    /// `expr` is the expression that the site belongs to, if any. `ty` is its type or, for a box, that of the value in it.
    pub fn demand(&self, id: SiteId, ty: TypeId, expr: Option<&ExprKind>) -> Demand {
        let (site, types, rule) = (&self.ir().sites[id], self.types(), self.go_rule(id));
        let is_empty = |ty| types.size_of(ty) == 0;
        let takes_no_room = match (site.kind, expr) {
            // Go reuses the records of deferred calls, so its counts don't show them.
            (SiteKind::Defer, _) => true,
            (SiteKind::Variable(_), _) => is_empty(ty),
            (SiteKind::Box, _) => types.size_of(ty) <= 1,
            (_, Some(ExprKind::SliceLiteral { len: 0, .. })) => true,
            (_, Some(ExprKind::MakeSlice { len, cap, .. })) if integer(cap.as_ref().unwrap_or(len)) == Some(0) => true,
            (SiteKind::New | SiteKind::MakeSlice | SiteKind::SliceLiteral, _) => types.elem(ty).is_some_and(is_empty),
            _ => false,
        };
        let placement = if site.placement == Placement::Heap { Placement::Heap } else { self.go_placement(id) };
        match placement {
            _ if takes_no_room || placement == Placement::Free || rule == Some(Rule::StaticData) => Demand::Never,
            Placement::Heap if matches!(rule, Some(Rule::MovedSlice { .. })) => Demand::Always,
            _ if matches!(site.kind, SiteKind::Append | SiteKind::MapInsert) => Demand::Growth,
            Placement::Frame => demand_past_frame(site.kind, expr),
            _ => Demand::Always,
        }
    }
}

/// Whether a site that doesn't escape can still need the heap, by outgrowing its buffer in the frame.
fn demand_past_frame(kind: SiteKind, expr: Option<&ExprKind>) -> Demand {
    let entries = |count| if count > ENTRIES_IN_FRAME { Demand::Always } else { Demand::Never };
    match (kind, expr) {
        (_, Some(ExprKind::MakeSlice { len, cap, .. })) if integer(cap.as_ref().unwrap_or(len)).is_none() => {
            Demand::BySize
        }
        (_, Some(ExprKind::MakeMap { hint: Some(hint), .. })) => integer(hint).map_or(Demand::BySize, entries),
        (_, Some(ExprKind::MapLiteral { entries: given, .. })) => entries(given.len() as i64),
        (_, Some(ExprKind::ConvertString { kind: StringConversion::RuneToString, .. })) => Demand::Never,
        (_, Some(ExprKind::ConvertString { value, .. })) if matches!(value.kind, ExprKind::Constant(_)) => {
            Demand::Never
        }
        (SiteKind::Concat | SiteKind::StringConversion, _) => Demand::BySize,
        _ => Demand::Never,
    }
}
