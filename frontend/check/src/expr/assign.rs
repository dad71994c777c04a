//! Passing an operand to a place of some type: implicitly, or by a conversion.

use std::fmt::Display;

use goesc_syntax::ast::Expr;

use super::Operand;
use crate::constant::Misfit;
use crate::{Basic, Checker, Constant, TypeId, TypeKind};

impl<'a> Checker<'a> {
    /// Checks that the operand can be assigned to `target`, and gives it its final type.
    /// `place` ends the error: "cannot use x as T value in ...".
    pub(crate) fn assign(&mut self, operand: &mut Operand<'a>, target: TypeId, place: &dyn Display) -> Option<()> {
        if operand.ty == target && operand.generic.is_none() {
            return Some(());
        }
        if self.is_invalid(target) {
            return None;
        }
        if operand.generic.is_some() {
            self.infer_func_value(operand, Some(target))?;
        }
        let written = operand.clone();
        let (shown, cause) = match self.give_type(operand, target) {
            Ok(()) if self.assignable(operand.ty, target) => return Some(()),
            Ok(()) => (target, self.why_not_assignable(operand.ty, target)),
            Err(misfit) => {
                let shown =
                    if self.interface(target).is_some() && !written.is_nil() { written.ty.defaulted() } else { target };
                let cause = match misfit {
                    Misfit::Kind => "",
                    Misfit::Truncated => " (truncated)",
                    Misfit::Overflows => " (overflows)",
                };
                (shown, cause.to_owned())
            }
        };
        let written = if written.ty.is_untyped() && !operand.ty.is_untyped() { operand } else { &written };
        self.refuse("cannot use ", written, &format!(" as {} value in {place}{cause}", self.show(shown)))
    }

    /// For a place that takes its type from the operand. Returns that type.
    pub(crate) fn assign_default(&mut self, operand: &mut Operand<'a>, place: &dyn Display) -> Option<TypeId> {
        if operand.is_nil() {
            return self.fail(operand.expr.span, format!("use of untyped nil in {place}"));
        }
        if operand.generic.is_some() {
            self.infer_func_value(operand, None)?;
        }
        self.assign(operand, operand.ty.defaulted(), place).map(|()| operand.ty)
    }

    /// Checks an expression, and assigns it.
    pub(crate) fn assign_expr(
        &mut self,
        expr: &'a Expr<'a>,
        target: TypeId,
        place: &dyn Display,
    ) -> Option<Operand<'a>> {
        let mut operand = self.value(expr)?;
        self.assign(&mut operand, target, place).map(|()| operand)
    }

    fn why_not_assignable(&mut self, from: TypeId, to: TypeId) -> String {
        let cause = if self.interface(to).is_some() {
            self.why_not_implemented(from, to, "implement")
        } else if self.interface(from).is_some() && self.first_missing_method(to, from).is_none() {
            Some("need type assertion".to_owned())
        } else {
            let misplaced = self.misplaced_pointer(to);
            misplaced.map(|cause| format!("{} does not implement {} ({cause})", self.show(from), self.show(to)))
        };
        cause.map(|cause| format!(": {cause}")).unwrap_or_default()
    }

    /// `expr` is `target(operand)`.
    pub(super) fn conversion(
        &mut self,
        expr: &'a Expr<'a>,
        mut operand: Operand<'a>,
        target: TypeId,
    ) -> Option<Operand<'a>> {
        if let Some(value) = &operand.value
            && let Some(basic) = self.basic(target).filter(|basic| basic.is_constant_type())
        {
            return match self.constant_conversion(operand.ty, value, basic) {
                Ok(value) => Some(Operand::constant(expr, target, value)),
                Err(Misfit::Overflows) if self.all_basic(operand.ty, Basic::is_integer) && basic.is_integer() => {
                    self.fail(operand.expr.span, format!("constant {value} overflows {}", self.show(target)))
                }

                Err(_) => self.cannot_convert(&operand, target, ""),
            };
        }
        if let Some(value) = &operand.value
            && self.is_param(target)
        {
            let fits = |checker: &mut Self, ty| match checker.basic(ty).filter(|basic| basic.is_constant_type()) {
                Some(basic) => checker.constant_conversion(operand.ty, value, basic).is_ok(),
                None => ty != target && checker.convertible(operand.ty.defaulted(), ty),
            };
            if !self.specific_types(target).into_iter().all(|ty| fits(self, ty)) {
                return self.cannot_convert(&operand, target, "");
            }
            if self.give_type(&mut operand, target).is_err() {
                self.assign_default(&mut operand, &"conversion")?;
            }
            return Some(Operand::value(expr, target));
        }
        self.value_conversion(&mut operand, target).map(|()| Operand::value(expr, target))
    }

    fn value_conversion(&mut self, operand: &mut Operand<'a>, target: TypeId) -> Option<()> {
        let written = operand.clone();
        if self.give_type(operand, target).is_err() {
            if operand.is_nil() || operand.value.is_none() {
                return self.cannot_convert(&written, target, "");
            }
            self.assign_default(operand, &"conversion")?;
        }
        if !self.convertible(operand.ty, target) {
            let cause = self.why_not_assignable(operand.ty, target);
            return self.cannot_convert(&written, target, &cause);
        }
        if matches!(self.under_kind(operand.ty), TypeKind::Slice(_)) {
            match self.under_kind(target) {
                TypeKind::Array { .. } => self.require_version(operand.expr.span, 20, "conversion of slice to array"),
                TypeKind::Pointer(_) => {
                    self.require_version(operand.expr.span, 17, "conversion of slice to array pointer")
                }
                _ => {}
            }
        }
        Some(())
    }

    fn constant_conversion(&mut self, from: TypeId, value: &Constant, to: Basic) -> Result<Constant, Misfit> {
        if !to.is_string() || !self.all_basic(from, Basic::is_integer) {
            return value.represent(to);
        }
        let code = value.to_i128().and_then(|code| char::from_u32(code.try_into().ok()?));
        Ok(Constant::string(code.unwrap_or(char::REPLACEMENT_CHARACTER).to_string().into_bytes()))
    }

    fn cannot_convert<T>(&mut self, operand: &Operand, target: TypeId, cause: &str) -> Option<T> {
        self.refuse("cannot convert ", operand, &format!(" to type {}{cause}", self.show(target)))
    }
}
