//! Composite literals.

use goesc_check::{Field, Selection, TypeId, TypeKind};
use goesc_syntax::{Pos, ast};

use super::Builder;
use crate::*;

/// The nodes of an index in a literal.
pub(super) const KEYED_ELEMENT: i32 = 2;

fn split<'e, 'a>(element: &'e ast::Expr<'a>) -> (Option<&'e ast::Expr<'a>>, &'e ast::Expr<'a>) {
    match element.kind {
        ast::ExprKind::KeyValue { key, value } => (Some(key), value),
        _ => (None, element),
    }
}

impl Builder<'_, '_> {
    pub(super) fn composite(&mut self, elements: &[ast::Expr], ty: TypeId, pos: Pos) -> Expr {
        let kind = match self.shape(ty).clone() {
            TypeKind::Pointer(elem) => {
                let value = Some(Box::new(self.composite(elements, elem, pos)));
                ExprKind::New { value, site: self.site(SiteKind::New, ty, pos) }
            }
            TypeKind::Struct(fields) => ExprKind::StructLiteral(self.field_values(elements, &fields)),
            TypeKind::Array { elem, .. } => ExprKind::ArrayLiteral(self.element_values(elements, elem)),
            TypeKind::Slice(elem) => {
                let elements = self.element_values(elements, elem);
                self.slice_literal(elements, ty, pos)
            }
            TypeKind::Map { key: key_type, value: value_type } => {
                let entries = elements.iter().map(split).map(|(key, value)| {
                    (self.expr_as(key.expect("a map's elements have keys"), key_type), self.expr_as(value, value_type))
                });
                ExprKind::MapLiteral { entries: entries.collect(), site: self.site(SiteKind::MakeMap, ty, pos) }
            }
            _ => unreachable!("the checker saw a composite type"),
        };
        Expr::new(kind, ty, pos)
    }

    pub(super) fn slice_literal(&mut self, elements: Vec<(u64, Expr)>, ty: TypeId, pos: Pos) -> ExprKind {
        let len = elements.iter().map(|(index, _)| index + 1).max().unwrap_or(0);
        ExprKind::SliceLiteral { len, elements, site: self.site(SiteKind::SliceLiteral, ty, pos) }
    }

    fn field_values(&mut self, elements: &[ast::Expr], fields: &[Field]) -> Vec<(u32, Expr)> {
        let values = elements.iter().map(split).zip(0..).map(|((key, value), position)| {
            let index = match key.and_then(|key| self.info().selection(key.id)) {
                Some(Selection::Field(path)) => path[0],
                _ => position,
            };
            let Field { name, ty, .. } = fields[index as usize];
            let value = self.expr_as(value, ty);
            if !name.symbol.is_blank() {
                return (index, value);
            }
            // A blank field stays zero.
            self.charge(-3);
            (index, Expr::zero_after(value, ty))
        });
        values.collect()
    }

    fn element_values(&mut self, elements: &[ast::Expr], elem: TypeId) -> Vec<(u64, Expr)> {
        let mut next = 0;
        let values = elements.iter().map(split).map(|(key, value)| {
            if let Some(key) = key {
                let index = self.info().constant(key.unparen().id).and_then(goesc_check::Constant::to_i128);
                next = index.expect("an index in a literal is constant") as u64;
                self.charge(KEYED_ELEMENT);
            }
            next += 1;
            (next - 1, self.expr_as(value, elem))
        });
        values.collect()
    }
}
