//! Conversions, written and implied (spec: Conversions, Assignability).

use goesc_check::{TypeId, TypeKind};
use goesc_syntax::{Pos, ast};

use super::Builder;
use super::composite::KEYED_ELEMENT;
use crate::*;

impl Builder<'_, '_> {
    /// Gives `value`, which is assignable to `ty`, the layout of `ty`.
    pub(super) fn coerce(&mut self, value: Expr, ty: TypeId) -> Expr {
        if value.ty == TypeId::UNTYPED_NIL {
            return Expr { ty, ..value };
        }
        if !self.needs_conversion(value.ty, ty) {
            return value;
        }
        let pos = value.pos;
        let kind = match value.kind {
            ExprKind::Sequence(stmts, last) => ExprKind::Sequence(stmts, Box::new(self.coerce(*last, ty))),
            _ => self.interface_from(value, ty, pos),
        };
        Expr::implicit(kind, ty, pos)
    }

    /// Whether assigning a `from` to a `to` takes a node of its own.
    pub(super) fn needs_conversion(&self, from: TypeId, to: TypeId) -> bool {
        let types = self.types();
        from != to && types.is_interface(to) && [from, to].iter().any(|&ty| types.underlying(ty) != TypeId::ANY)
    }

    fn interface_from(&mut self, value: Expr, ty: TypeId, pos: Pos) -> ExprKind {
        match self.types().is_interface(value.ty) {
            true => ExprKind::Convert(Box::new(value)),
            false => ExprKind::ToInterface { value: Box::new(value), site: self.site(SiteKind::Box, ty, pos) },
        }
    }

    /// `ty(operand)`.
    pub(super) fn conversion(&mut self, operand: &ast::Expr, ty: TypeId, pos: Pos) -> Expr {
        if let Some(constant) = self.converted_constant(operand.unparen(), ty, pos) {
            return constant;
        }
        let value = self.expr(operand);
        // Go reports a conversion's allocation at its operand.
        let at = value.pos;
        let kind = match (self.shape(value.ty), self.shape(ty)) {
            _ if matches!(value.kind, ExprKind::Zero) && value.ty.is_untyped() => ExprKind::Zero,
            (_, TypeKind::Interface(_)) => self.interface_from(value, ty, at),
            (TypeKind::Slice(_), TypeKind::Pointer(_)) => ExprKind::SliceToArrayPointer(Box::new(value)),
            // Even a nil slice converts to an empty array.
            (TypeKind::Slice(_), TypeKind::Array { len: 0, .. }) => Expr::zero_after(value, ty).kind,
            (TypeKind::Slice(_), TypeKind::Array { .. }) => {
                self.charge(-1);
                let pointer = self.lowerer.checker.types.pointer(ty);
                ExprKind::Deref(Box::new(Expr::implicit(ExprKind::SliceToArrayPointer(Box::new(value)), pointer, pos)))
            }
            _ => match self.string_conversion(value.ty, ty) {
                Some(StringConversion::StringToRunes)
                    if let ExprKind::Constant(Constant::String(text)) = &value.kind =>
                {
                    self.rune_literal(text, ty, at)
                }
                Some(kind) => {
                    let site = self.site(SiteKind::StringConversion, ty, at);
                    ExprKind::ConvertString { kind, value: Box::new(value), site }
                }
                None => ExprKind::Convert(Box::new(value)),
            },
        };
        Expr::new(kind, ty, pos)
    }

    /// `[]rune("constant")` is a slice literal. Each invalid byte is one replacement character.
    fn rune_literal(&mut self, text: &[u8], ty: TypeId, pos: Pos) -> ExprKind {
        let runes = text
            .utf8_chunks()
            .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER)));
        let elements: Vec<_> = (0..).zip(runes.map(|rune| Expr::int(rune as i64, self.elem(ty), pos))).collect();
        self.charge(KEYED_ELEMENT * elements.len() as i32);
        self.slice_literal(elements, ty, pos)
    }

    /// A number converted to a type parameter is no constant to the checker, but it is one in each instance.
    fn converted_constant(&mut self, operand: &ast::Expr, ty: TypeId, pos: Pos) -> Option<Expr> {
        let (value, basic) = (self.info().constant(operand.id)?.clone(), self.types().basic(ty)?);
        if basic.is_string() && value.as_bytes().is_none() {
            let rune = value.to_i128().and_then(|rune| char::from_u32(rune.try_into().ok()?));
            return Some(Expr { ty, ..Expr::string(&rune.unwrap_or(char::REPLACEMENT_CHARACTER).to_string(), pos) });
        }
        basic.is_constant_type().then(|| self.constant(&value, ty, pos))
    }

    fn string_conversion(&self, from: TypeId, to: TypeId) -> Option<StringConversion> {
        let of_bytes = |slice| self.types().underlying(self.elem(slice)) == TypeId::BYTE;
        Some(match (self.is_string(from), self.is_string(to)) {
            (true, false) if of_bytes(to) => StringConversion::StringToBytes,
            (true, false) => StringConversion::StringToRunes,
            (false, true) if self.types().basic(from).is_some() => StringConversion::RuneToString,
            (false, true) if of_bytes(from) => StringConversion::BytesToString,
            (false, true) => StringConversion::RunesToString,
            _ => return None,
        })
    }
}
