//! Index and slice expressions, and written type arguments.

use goesc_syntax::ast::Expr;

use super::Operand;
use crate::{Basic, Checker, Constant, Mode, ObjectId, TypeId, TypeKind};

/// What indexing gives for one type.
#[derive(Clone, Copy)]
struct Element {
    ty: TypeId,
    mode: Mode,
    /// A map's.
    key: Option<TypeId>,
    len: Option<u64>,
}

impl<'a> Checker<'a> {
    pub(super) fn index(
        &mut self,
        expr: &'a Expr<'a>,
        base: &'a Expr<'a>,
        indices: &'a [Expr<'a>],
    ) -> Option<Operand<'a>> {
        let base = self.any_expr(base).or_else(|| self.discard(indices))?;
        match (base.mode, base.generic) {
            (Mode::Type, Some(generic)) => {
                return Some(Operand::new(expr, Mode::Type, self.instantiate_type(generic, expr, indices)?));
            }
            (Mode::Type, None) => {
                self.fail(expr.span, format!("invalid operation: {} is not a generic type", self.text(base.expr)))
            }
            (_, Some(func)) if self.info.object_of(base.expr.id).is_some() => {
                return self.func_instance(expr, base, func, indices);
            }
            _ => self.require_single(&base),
        }
        .or_else(|| self.discard(indices))?;
        let element = self
            .element(&base)
            .or_else(|| self.refuse("cannot index ", &base, ""))
            .or_else(|| self.discard(indices))?;
        if let [_, extra @ ..] = indices
            && let Some(first) = extra.first()
        {
            self.error(first.span, "invalid operation: more than one index");
            self.discard::<()>(extra);
        }
        match element.key {
            Some(key) => _ = self.assign_expr(&indices[0], key, &"map index"),
            None => _ = self.index_expr(&indices[0], element.len),
        }
        self.convert_untyped(&mut { base }, TypeId::STRING)?;
        Some(Operand::new(expr, element.mode, element.ty))
    }

    fn func_instance(
        &mut self,
        expr: &'a Expr<'a>,
        base: Operand<'a>,
        func: ObjectId,
        indices: &'a [Expr<'a>],
    ) -> Option<Operand<'a>> {
        self.require_version(expr.pos, 18, "function instantiation");
        let args = self.type_arguments(indices)?;
        let (have, want) = (args.len(), self.func(func).type_params.len());
        if let Some(extra) = indices.get(want) {
            return self.fail(extra.span, format!("got {have} type arguments but want {want}"));
        }
        let mut operand = Operand { expr, ..base };
        if have == want {
            self.instantiate_func(&mut operand, args.into(), expr.span);
        }
        Some(operand)
    }

    /// For a type parameter, all its types must agree on the element and the key.
    fn element(&mut self, base: &Operand) -> Option<Element> {
        let types = self.specific_types(base.ty);
        let mut element = self.element_of(types[0], base)?;
        for &ty in &types[1..] {
            let other = self.element_of(ty, base).filter(|other| (other.ty, other.key) == (element.ty, element.key))?;
            element.mode = if other.mode == element.mode { other.mode } else { Mode::Value };
            element.len = element.len.into_iter().chain(other.len).min();
        }
        Some(element)
    }

    fn element_of(&mut self, ty: TypeId, base: &Operand) -> Option<Element> {
        let element = |ty, mode, len| Some(Element { ty, mode, key: None, len });
        match *self.under_kind(ty) {
            TypeKind::Basic(basic) if basic.is_string() => element(TypeId::BYTE, Mode::Value, constant_length(base)),
            TypeKind::Slice(elem) => element(elem, Mode::Variable, None),
            TypeKind::Array { elem, len } if base.mode != Mode::Variable => element(elem, Mode::Value, Some(len)),
            TypeKind::Map { key, value } => {
                Some(Element { ty: value, mode: Mode::MapIndex, key: Some(key), len: None })
            }
            _ => self.array_behind(ty).and_then(|(elem, len)| element(elem, Mode::Variable, Some(len))),
        }
    }

    /// Checks an index or a size. Returns its value if it is constant.
    pub(super) fn index_expr(&mut self, expr: &'a Expr<'a>, limit: Option<u64>) -> Option<Option<u64>> {
        let mut index = self.value(expr)?;
        let value = self.index_operand(&mut index, "index")?;
        if let (Some(value), Some(limit)) = (value, limit)
            && value >= limit
        {
            return self.fail(expr.span, format!("invalid argument: index {value} out of bounds [0:{limit}]"));
        }
        Some(value)
    }

    /// An integer that, if it is constant, is an `int` that isn't negative.
    pub(super) fn index_operand(&mut self, index: &mut Operand<'a>, role: &str) -> Option<Option<u64>> {
        self.integer_operand(index, role)?;
        match &index.value {
            Some(value) if value.is_negative() => {
                self.refuse(&format!("invalid argument: {role} "), index, " must not be negative")
            }
            value => Some(value.as_ref().and_then(Constant::to_i128).map(|value| value as u64)),
        }
    }

    pub(super) fn integer_operand(&mut self, operand: &mut Operand<'a>, role: &str) -> Option<()> {
        self.convert_untyped(operand, TypeId::INT)?;
        let fault = match &operand.value {
            _ if !self.all_basic(operand.ty, Basic::is_integer) => " must be integer",
            Some(value) if value.represent(Basic::Int).is_err() => " overflows int",
            _ => return Some(()),
        };
        self.refuse(&format!("invalid argument: {role} "), operand, fault)
    }

    pub(super) fn slice(
        &mut self,
        expr: &'a Expr<'a>,
        base: &'a Expr<'a>,
        bounds: [Option<&'a Expr<'a>>; 3],
    ) -> Option<Operand<'a>> {
        let sliced = self.value(base).and_then(|mut base| self.sliced_type(&mut base, bounds[2]));
        let (ty, len) = sliced.or_else(|| self.discard(bounds.into_iter().flatten()))?;
        let mut previous = 0;
        for bound in bounds.into_iter().flatten() {
            match self.index_expr(bound, len.map(|len| len + 1)).flatten() {
                Some(value) if value < previous => {
                    self.error(bound.span, format!("invalid slice indices: {value} < {previous}"))
                }
                Some(value) => previous = value,
                None => {}
            }
        }
        Some(Operand::value(expr, ty))
    }

    /// The type of the result, and the operand's length if that is constant.
    fn sliced_type(&mut self, base: &mut Operand<'a>, max: Option<&Expr>) -> Option<(TypeId, Option<u64>)> {
        let core = self.core(base.ty);
        match self.types.kind(core).clone() {
            TypeKind::Slice(_) => Some((base.ty, None)),
            TypeKind::Array { .. } if base.mode != Mode::Variable => {
                self.refuse("cannot slice unaddressable value ", base, "")
            }
            _ if let Some((elem, len)) = self.array_behind(core) => Some((self.types.slice(elem), Some(len))),
            _ if !self.is_text(base.ty) => self.refuse("cannot slice ", base, ""),
            _ if let Some(max) = max => self.fail(max.span, "invalid operation: 3-index slice of string"),
            _ => self.convert_untyped(base, TypeId::STRING).map(|()| (base.ty, constant_length(base))),
        }
    }
}

pub(super) fn constant_length(operand: &Operand) -> Option<u64> {
    if let Some(Constant::String(text)) = &operand.value { Some(text.byte_len() as u64) } else { None }
}
