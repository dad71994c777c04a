//! Composite literals.

use goesc_syntax::Diagnostic;
use goesc_syntax::ast::{Expr, ExprKind};
use hashbrown::HashSet;

use super::Operand;
use crate::report::{same_but_for_case, with_guess};
use crate::{Checker, Field, FieldPath, Name, Selection, TypeId, TypeKind};

/// An element's key, if it has one, and its value.
fn split<'a>(element: &'a Expr<'a>) -> (Option<&'a Expr<'a>>, &'a Expr<'a>) {
    if let ExprKind::KeyValue { key, value } = element.kind { (Some(key), value) } else { (None, element) }
}

impl<'a> Checker<'a> {
    pub(super) fn composite(
        &mut self,
        expr: &'a Expr<'a>,
        ty: Option<&'a Expr<'a>>,
        elements: &'a [Expr<'a>],
    ) -> Option<Operand<'a>> {
        let Some(written) = ty else {
            self.error(expr.span, "missing type in composite literal");
            return self.discard(elements);
        };
        if let ExprKind::ArrayType { len: None, element } = written.kind {
            let elem = self.value_type(element);
            let len = self.indexed_elements(elements, elem, None);
            let ty = self.array_type(written.span, elem, len);
            return Some(Operand::value(expr, self.record_type(written, ty)));
        }
        let ty = self.type_expr(written);
        self.elements(expr, ty, elements, "").map(|()| Operand::value(expr, ty))
    }

    /// An element or key, which may be a literal that leaves out its type `ty`, or `&` and the type.
    fn element_value(&mut self, expr: &'a Expr<'a>, ty: TypeId, place: &str) -> Option<Operand<'a>> {
        let ExprKind::Composite { ty: None, elements } = expr.kind else { return self.assign_expr(expr, ty, &place) };
        let core = self.core(ty);
        self.elements(expr, self.pointee(core).unwrap_or(ty), elements, " element")?;
        self.record(Operand::value(expr, ty))
    }

    fn elements(&mut self, expr: &'a Expr<'a>, ty: TypeId, elements: &'a [Expr<'a>], role: &str) -> Option<()> {
        let core = self.core(ty);
        match self.types.kind(core).clone() {
            TypeKind::Struct(fields) if elements.first().is_none_or(|first| split(first).0.is_some()) => {
                self.keyed_fields(ty, core, &fields, elements);
            }
            TypeKind::Struct(fields) => self.positional_fields(expr, ty, &fields, elements),
            TypeKind::Array { elem, len } => _ = self.indexed_elements(elements, elem, Some(len)),
            TypeKind::Slice(elem) => _ = self.indexed_elements(elements, elem, None),
            TypeKind::Map { key, value } => self.map_elements(elements, key, value),
            kind => {
                if core != TypeId::INVALID {
                    let cause = if matches!(kind, TypeKind::Param(_)) { " (no common underlying type)" } else { "" };
                    self.error(expr.span, format!("invalid composite literal{role} type {}{cause}", self.show(ty)));
                }
                return self.discard(elements);
            }
        }
        Some(())
    }

    fn keyed_fields(&mut self, ty: TypeId, core: TypeId, fields: &[Field], elements: &'a [Expr<'a>]) {
        let mut seen = HashSet::new();
        for element in elements {
            let (key, value) = split(element);
            let index = match key {
                Some(key) => self.field_key(ty, core, fields, key),
                None => self.fail(element.span, "mixture of field:value and value elements in struct literal"),
            };
            let (Some(key), Some(index)) = (key, index) else {
                self.discard::<()>([element]);
                continue;
            };
            self.assign_expr(value, fields[index].ty, &"struct literal");
            self.info.selections.insert(key.id, Selection::Field(FieldPath::from_slice(&[index as u32])));
            if elements.len() > 1 && !self.context.trusted && !seen.insert(index) {
                self.error(key.span, format!("duplicate field name {} in struct literal", self.text(key)));
            }
        }
    }

    fn field_key(&mut self, ty: TypeId, core: TypeId, fields: &[Field], key: &Expr) -> Option<usize> {
        let ExprKind::Name(name) = key.kind else {
            return self.fail(key.span, format!("invalid field name {} in struct literal", self.text(key)));
        };
        if let Some(index) =
            self.field_index(core, fields, Name::new(name, self.context.package)).filter(|_| !name.is_blank())
        {
            return Some(index);
        }
        let mut guess =
            self.closest_member(core, name).filter(|&guess| fields.iter().any(|field| field.name.symbol == guess));
        let unknown = format!("unknown field {name} in struct literal of type {}", self.show(ty));
        let message = match guess.take_if(|guess| same_but_for_case(*guess, name)) {
            Some(similar) => format!("{unknown}, but does have {similar}"),
            None if !name.is_blank() && fields.iter().any(|field| field.name.symbol == name) => {
                format!("cannot refer to unexported field {name} in struct literal of type {}", self.show(ty))
            }
            None => unknown,
        };
        self.report(with_guess(Diagnostic::new(key.span, message), "", guess));
        None
    }

    fn positional_fields(&mut self, expr: &Expr, ty: TypeId, fields: &[Field], elements: &'a [Expr<'a>]) {
        for (index, element) in elements.iter().enumerate() {
            let fault = match fields.get(index) {
                _ if split(element).0.is_some() => {
                    "mixture of field:value and value elements in struct literal".to_owned()
                }
                None => {
                    self.error(element.span, format!("too many values in struct literal of type {}", self.show(ty)));
                    self.discard::<()>(&elements[index..]);
                    return;
                }
                Some(Field { name, .. }) if name.package.is_some_and(|package| package != self.context.package) => {
                    format!(
                        "implicit assignment to unexported field {} in struct literal of type {}",
                        name.symbol,
                        self.show(ty)
                    )
                }
                Some(field) => {
                    self.assign_expr(element, field.ty, &"struct literal");
                    continue;
                }
            };
            self.error(element.span, fault);
            self.discard::<()>([element]);
        }
        if elements.len() < fields.len() {
            self.error(
                goesc_syntax::Pos(expr.span.end.0 - 1),
                format!("too few values in struct literal of type {}", self.show(ty)),
            );
        }
    }

    /// The elements of an array or a slice. Returns the length that they need.
    fn indexed_elements(&mut self, elements: &'a [Expr<'a>], elem: TypeId, len: Option<u64>) -> u64 {
        let has_keys = elements.iter().any(|element| split(element).0.is_some());
        let (mut seen, mut next, mut needed) = (HashSet::new(), 0, 0);
        for element in elements {
            let (key, value) = split(element);
            let index = match (key, len) {
                (Some(key), _) => self.index_expr(key, len).and_then(|index| {
                    index.or_else(|| self.fail(key.span, format!("index {} must be integer constant", self.text(key))))
                }),
                (None, Some(len)) if next >= len => {
                    self.fail(element.span, format!("index {next} is out of bounds (>= {len})"))
                }
                (None, _) => Some(next),
            };
            if let Some(index) = index.filter(|&index| has_keys && !seen.insert(index)) {
                self.error(element.span, format!("duplicate index {index} in array or slice literal"));
            }
            next = index.unwrap_or(next) + 1;
            needed = needed.max(next);
            self.element_value(value, elem, "array or slice literal");
        }
        needed
    }

    fn map_elements(&mut self, elements: &'a [Expr<'a>], key_type: TypeId, value_type: TypeId) {
        let mut seen = HashSet::new();
        for element in elements {
            let (Some(key), value) = split(element) else {
                self.error(element.span, "missing key in map literal");
                self.discard::<()>([element]);
                continue;
            };
            if let Some(Operand { ty, value: Some(constant), .. }) = self.element_value(key, key_type, "map literal")
                && !self.context.trusted
                && !seen.insert((ty, constant.key()))
            {
                self.error(key.span, format!("duplicate key {constant} in map literal"));
            }
            self.element_value(value, value_type, "map literal");
        }
    }
}
