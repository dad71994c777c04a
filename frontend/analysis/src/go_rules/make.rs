//! Make buffers and small maps: a slice or map that doesn't escape has a fixed room in the frame, and may outgrow it.

use goesc_ir::{Expr, ExprKind, Placement};

use super::{Rule, Rules};
use crate::patterns::integer;

impl Rules<'_> {
    pub(super) fn room_for_make(&mut self, expr: &Expr) {
        let (site, placement, rule) = match &expr.kind {
            ExprKind::MakeSlice { len, cap, site } if integer(cap.as_ref().unwrap_or(len)).is_none() => {
                match self.optimising {
                    true => (*site, Placement::Frame, Rule::MakeBuffer),
                    false => (*site, Placement::Heap, Rule::UnbufferedMake),
                }
            }
            ExprKind::MakeMap { site, .. } | ExprKind::MapLiteral { site, .. } => {
                (*site, Placement::Frame, Rule::SmallMap)
            }
            _ => return,
        };
        if self.placement(site) == Placement::Frame {
            self.decide(site, placement, rule);
        }
    }
}
