//! The flows of expressions.

use goesc_check::{Basic, TypeId, TypeKind};
use goesc_ir::{BinaryOp, Expr, ExprKind};

use super::{Builder, Target};
use crate::escape::cause::{Action, Exit};

impl<'t> Builder<'_, 't> {
    /// Visits an expression whose value is dropped, or holds nothing of its operands.
    pub(super) fn discard(&mut self, expr: &'t Expr) {
        self.expr(Target::NOWHERE, expr);
    }

    pub(super) fn expr(&mut self, mut target: Target, expr: &'t Expr) {
        if target.node.is_some() && target.derefs >= 0 && !self.types.has_pointers(expr.ty) {
            target = Target::NOWHERE;
        }
        match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Zero | ExprKind::Blank | ExprKind::Global(_) | ExprKind::Func(_) => {}
            ExprKind::Var(var) => self.flow(target, self.var_node(*var)),
            ExprKind::Closure { func, site } => self.closure(target, expr, *func, *site),
            ExprKind::MethodValue { receiver, wrapper, site, .. } => {
                let storage = Target::of(self.allocate(target, expr, *site));
                let parameter = self.bound_receiver(expr, *wrapper);
                let both = self.fork(&[parameter, storage]);
                self.expr(both, receiver);
            }

            ExprKind::Unary(_, x) | ExprKind::Receive(x) => self.discard(x),
            ExprKind::Binary(_, x, y)
            | ExprKind::Compare(_, x, y)
            | ExprKind::And(x, y)
            | ExprKind::Or(x, y)
            | ExprKind::MapIndex { map: x, key: y, .. } => {
                self.discard(x);
                self.discard(y);
            }
            ExprKind::Concat { parts, site } => {
                self.allocate(target, expr, *site);
                parts.iter().for_each(|part| self.discard(part));
            }

            ExprKind::Convert(x) if self.is(expr.ty, Basic::UnsafePointer) && self.is(x.ty, Basic::Uintptr) => {
                self.address_arithmetic(target, x);
            }
            ExprKind::Convert(x) | ExprKind::SliceToArrayPointer(x) => self.expr(target, x),
            ExprKind::ToInterface { value, site } => {
                if !self.types.is_pointer_shaped(value.ty) {
                    target = Target::of(self.allocate(target, expr, *site));
                }
                self.through(target, Action::ToInterface, expr, value);
            }
            ExprKind::ConvertString { value, site, .. } => {
                self.allocate(target, expr, *site);
                self.discard(value);
            }
            ExprKind::Assert(x) => self.through(self.unboxed(target, expr.ty), Action::Field, expr, x),

            ExprKind::AddressOf(x) => self.through(target.shifted(-1), Action::AddressOf, expr, x),
            ExprKind::Deref(x) => self.through(target.shifted(1), Action::Indirect, expr, x),
            ExprKind::Field(x, _) => match &x.kind {
                ExprKind::Deref(pointer) if x.implicit => self.through(target.shifted(1), Action::Load, expr, pointer),
                _ => self.through(target, Action::Field, expr, x),
            },
            ExprKind::Index(x, index) => {
                match self.is_array(x.ty) {
                    true => self.through(target, Action::ArrayElement, expr, x),
                    false => self.through(target.shifted(1), Action::Load, expr, x),
                }
                self.discard(index);
            }
            ExprKind::Slice { operand, low, high, max } => {
                self.through(target, Action::Slice, expr, operand);
                [low, high, max].into_iter().flatten().for_each(|bound| self.discard(bound));
            }

            ExprKind::StructLiteral(fields) => self.elements(target, Action::InStruct, expr, fields),
            ExprKind::ArrayLiteral(elements) => self.elements(target, Action::InArray, expr, elements),
            ExprKind::SliceLiteral { elements, site, .. } => {
                let storage = Target::of(self.allocate(target, expr, *site));
                self.elements(storage, Action::InSlice, expr, elements);
            }
            ExprKind::MapLiteral { entries, site } => {
                self.allocate(target, expr, *site);
                let (keys, values) = (self.heap(Exit::MapLiteralKey, expr), self.heap(Exit::MapLiteralValue, expr));
                for (key, value) in entries {
                    self.expr(keys, key);
                    self.expr(values, value);
                }
            }
            ExprKind::New { value, site } => {
                let storage = Target::of(self.allocate(target, expr, *site));
                value.iter().for_each(|value| self.expr(storage, value));
            }
            ExprKind::MakeSlice { len, cap, site } => {
                self.allocate(target, expr, *site);
                self.discard(len);
                cap.iter().for_each(|cap| self.discard(cap));
            }
            ExprKind::MakeMap { hint, site } => {
                self.allocate(target, expr, *site);
                hint.iter().for_each(|hint| self.discard(hint));
            }
            ExprKind::MakeChan { size, .. } => size.iter().for_each(|size| self.discard(size)),

            ExprKind::Append { slice, values, site } => self.append(target, expr, slice, values, *site),
            ExprKind::AppendSlice { slice, tail, site } => self.append_slice(target, expr, slice, tail, *site),
            ExprKind::Builtin(builtin, args) => self.builtin(target, expr, *builtin, args),
            ExprKind::Call { .. } | ExprKind::Inlined(_) | ExprKind::Sequence(..) => self.results(&[target], expr),
        }
    }

    /// Visits the operand that gives `whole` its value.
    pub(super) fn through(&mut self, target: Target, action: Action, whole: &'t Expr, operand: &'t Expr) {
        let target = self.step(target, action, whole);
        self.expr(target, operand);
    }

    fn elements<K>(&mut self, target: Target, action: Action, literal: &'t Expr, elements: &'t [(K, Expr)]) {
        let target = self.step(target, action, literal);
        elements.iter().for_each(|(_, element)| self.expr(target, element));
    }

    /// The target for an interface from which a value of type `ty` is taken for `target`.
    pub(super) fn unboxed(&self, target: Target, ty: TypeId) -> Target {
        target.shifted(i32::from(!self.types.is_interface(ty) && !self.types.is_pointer_shaped(ty)))
    }

    /// Follows a pointer through the `uintptr` arithmetic that package unsafe allows within one expression.
    pub(super) fn address_arithmetic(&mut self, target: Target, expr: &'t Expr) {
        match &expr.kind {
            ExprKind::Convert(x) if self.is(x.ty, Basic::UnsafePointer) => self.expr(target, x),
            ExprKind::Unary(_, x) => self.address_arithmetic(target, x),
            ExprKind::Binary(BinaryOp::Shl | BinaryOp::Shr, x, count) => {
                self.address_arithmetic(target, x);
                self.discard(count);
            }
            ExprKind::Binary(_, x, y) => {
                self.address_arithmetic(target, x);
                self.address_arithmetic(target, y);
            }
            _ => match self.header_of_data(expr) {
                Some(header) => self.through(target.shifted(1), Action::HeaderData, expr, header),
                None => self.discard(expr),
            },
        }
    }

    /// For `p.Data`, where `p` points to a `reflect.SliceHeader` or `reflect.StringHeader`, `p`.
    pub(super) fn header_of_data(&self, expr: &'t Expr) -> Option<&'t Expr> {
        let ExprKind::Field(header, 0) = &expr.kind else { return None };
        let ExprKind::Deref(pointer) = &header.kind else { return None };
        self.ir.header_types.contains(&header.ty).then_some(&**pointer)
    }

    pub(super) fn is(&self, ty: TypeId, basic: Basic) -> bool {
        self.types.basic(ty) == Some(basic)
    }

    pub(super) fn is_array(&self, ty: TypeId) -> bool {
        matches!(self.types.underlying_kind(ty), TypeKind::Array { .. })
    }
}
