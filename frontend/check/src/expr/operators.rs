//! Unary and binary operators (spec: Operators, Constant expressions).

use goesc_syntax::Span;
use goesc_syntax::ast::{BinaryOp, Expr, ExprKind, UnaryOp};

use super::Operand;
use crate::constant::Misfit;
use crate::{Basic, ChanDir, Checker, Constant, Mode, TypeId, TypeKind};

/// Enough to write the smallest float64 as `1.0 / (1 << n)`.
const MAX_CONSTANT_SHIFT: i128 = 1074;

impl<'a> Checker<'a> {
    pub(super) fn unary(&mut self, expr: &'a Expr<'a>, op: UnaryOp, inner: &'a Expr<'a>) -> Option<Operand<'a>> {
        if op == UnaryOp::Star {
            return self.star(expr, inner);
        }
        let operand = self.value(inner)?;
        let is_defined = match op {
            UnaryOp::Address
                if operand.mode == Mode::Variable || matches!(inner.unparen().kind, ExprKind::Composite { .. }) =>
            {
                return Some(Operand::value(expr, self.types.pointer(operand.ty)));
            }
            UnaryOp::Address => return self.refuse("invalid operation: cannot take address of ", &operand, ""),
            UnaryOp::Receive => {
                self.context.has_call = true;
                return Some(Operand::new(expr, Mode::CommaOk, self.channel_element(&operand, ChanDir::Receive)?));
            }
            UnaryOp::Tilde | UnaryOp::Star => {
                return self.fail(
                    expr.span,
                    "cannot use ~ outside of interface or type constraint (use ^ for bitwise complement)",
                );
            }
            UnaryOp::Plus | UnaryOp::Neg => Basic::is_numeric,
            UnaryOp::Not => Basic::is_boolean,
            UnaryOp::Complement => Basic::is_integer,
        };
        if !self.all_basic(operand.ty, is_defined) {
            return self.refuse(&format!("invalid operation: operator {op} not defined on "), &operand, "");
        }
        let Some(value) = operand.value else { return Some(Operand::value(expr, operand.ty)) };
        let value = match op {
            UnaryOp::Neg => value.negated(),
            UnaryOp::Not => Constant::Bool(value.as_bool() == Some(false)),
            UnaryOp::Complement => value
                .complemented(self.basic(operand.ty).filter(|basic| basic.is_unsigned()).map(|basic| basic.size() * 8)),
            _ => value,
        };
        self.fitted(Operand::constant(expr, operand.ty, value))
    }

    /// A pointer type, or an indirection.
    fn star(&mut self, expr: &'a Expr<'a>, inner: &'a Expr<'a>) -> Option<Operand<'a>> {
        let operand = self.type_or_value(inner)?;
        if operand.mode == Mode::Type {
            self.require_value_type(inner.span, operand.ty);
            return Some(Operand::new(expr, Mode::Type, self.types.pointer(operand.ty)));
        }
        match self.core_kind(operand.ty) {
            TypeKind::Pointer(elem) => Some(Operand::new(expr, Mode::Variable, elem)),
            _ => self.refuse("invalid operation: cannot indirect ", &operand, ""),
        }
    }

    /// The element type of a channel that is used in direction `dir`.
    pub(crate) fn channel_element(&mut self, channel: &Operand, dir: ChanDir) -> Option<TypeId> {
        let (action, opposite) =
            if dir == ChanDir::Send { ("send to", "receive-only") } else { ("receive from", "send-only") };
        let kind = match self.core_kind(channel.ty) {
            TypeKind::Chan { dir: own, elem } if own == dir || own == ChanDir::Both => return Some(elem),
            TypeKind::Chan { .. } => format!("{opposite} channel"),
            _ => "non-channel".to_owned(),
        };
        self.refuse(&format!("invalid operation: cannot {action} {kind} {} ", self.show(channel.ty)), channel, "")
    }

    /// `whole` is the binary expression, or the target of an assignment such as `+=`.
    pub(crate) fn binary(
        &mut self,
        whole: &'a Expr<'a>,
        op: BinaryOp,
        mut left: Operand<'a>,
        mut right: Operand<'a>,
    ) -> Option<Operand<'a>> {
        if op.is_shift() {
            return self.shift(whole, op, left, right);
        }
        let types = (left.ty, right.ty);
        let matched = self.match_types(&mut left, &mut right)?;
        let fault = match op.is_comparison() {
            true => self.comparison_fault(op, &mut left, &mut right, types),
            false => (!matched).then(|| (left.expr.span, self.mismatched(types))),
        };
        if let Some((span, cause)) = fault {
            let assigns = if std::ptr::eq(whole, left.expr) { "=" } else { "" };
            let text = format!("{} {op}{assigns} {}", self.text(left.expr), self.text(right.expr));
            return self.fail(span, format!("invalid operation: {text} ({cause})"));
        }
        if op.is_comparison() {
            return Some(self.comparison_result(whole, op, &left, &right));
        }
        self.arithmetic(whole, op, left, right)
    }

    pub(crate) fn mismatched(&self, (left, right): (TypeId, TypeId)) -> String {
        format!("mismatched types {} and {}", self.show(left), self.show(right))
    }

    /// Converts an untyped operand to the other's type, if it is of the right kind.
    /// Says whether the types are then the same.
    pub(crate) fn match_types(&mut self, left: &mut Operand<'a>, right: &mut Operand<'a>) -> Option<bool> {
        if left.ty != right.ty {
            self.adapt(left, right.ty)?;
            self.adapt(right, left.ty)?;
        }
        Some(left.ty == right.ty)
    }

    fn adapt(&mut self, operand: &mut Operand<'a>, target: TypeId) -> Option<()> {
        match self.give_type(operand, target) {
            Ok(()) => Some(()),
            Err(Misfit::Kind)
                if !self.all_basic(target, Basic::is_numeric) || !self.all_basic(operand.ty, Basic::is_numeric) =>
            {
                Some(())
            }
            Err(misfit) => {
                self.report_misfit(operand, target, misfit);
                None
            }
        }
    }

    /// Why two operands with matched types can't be compared. `types` are those from before the matching.
    pub(crate) fn comparison_fault(
        &mut self,
        op: BinaryOp,
        left: &mut Operand<'a>,
        right: &mut Operand<'a>,
        types: (TypeId, TypeId),
    ) -> Option<(Span, String)> {
        let mixed = left.ty.is_untyped() != right.ty.is_untyped();
        if mixed || !self.assignable(left.ty, right.ty) && !self.assignable(right.ty, left.ty) {
            return Some((right.expr.span, self.mismatched(types)));
        }
        let is_equality = matches!(op, BinaryOp::Eq | BinaryOp::Ne);
        let has_one_nil = (types.0 == TypeId::UNTYPED_NIL) != (types.1 == TypeId::UNTYPED_NIL);
        for operand in [&*left, &*right] {
            let cause = match is_equality {
                true if has_one_nil => None,
                true => self.why_incomparable(op, operand.ty),
                false if self.all_basic(operand.ty, Basic::is_ordered) => None,
                false => Some(self.undefined_on(op, operand.ty)),
            };
            if let Some(cause) = cause {
                return Some((operand.expr.span, cause));
            }
        }
        if left.value.is_none() || right.value.is_none() {
            for operand in [left, right] {
                self.convert_untyped(operand, operand.ty.defaulted());
            }
        }
        None
    }

    fn undefined_on(&mut self, op: BinaryOp, ty: TypeId) -> String {
        match self.under_kind(ty).clone() {
            TypeKind::Param(_) => format!("type parameter {} cannot use operator {op}", self.show(ty)),
            TypeKind::Basic(_) => format!("operator {op} not defined on {}", self.show(ty)),
            kind => format!("operator {op} not defined on {}", kind.noun()),
        }
    }

    fn why_incomparable(&mut self, op: BinaryOp, ty: TypeId) -> Option<String> {
        if self.is_param(ty)
            && let Some(constraint) = self.interface_or_constraint(ty)
            && self.admitted_terms(&constraint).is_some_and(|terms| terms.is_empty())
        {
            return Some("empty type set".to_owned());
        }
        let part = self.incomparable_part(ty, false)?;
        Some(match self.under_kind(ty).clone() {
            TypeKind::Basic(_) => self.undefined_on(op, ty),
            TypeKind::Struct(_) => format!("struct containing {} cannot be compared", self.show(part)),
            TypeKind::Array { .. } => format!("{} cannot be compared", self.show(ty)),
            TypeKind::Param(_) => "incomparable types in type set".to_owned(),
            kind => format!("{} can only be compared to nil", kind.noun()),
        })
    }

    fn comparison_result(&mut self, whole: &'a Expr<'a>, op: BinaryOp, left: &Operand, right: &Operand) -> Operand<'a> {
        match (&left.value, &right.value) {
            (Some(left), Some(right)) => {
                Operand::constant(whole, TypeId::UNTYPED_BOOL, Constant::Bool(left.compare(op, right)))
            }
            _ => Operand::value(whole, TypeId::UNTYPED_BOOL),
        }
    }

    fn arithmetic(
        &mut self,
        whole: &'a Expr<'a>,
        op: BinaryOp,
        left: Operand<'a>,
        right: Operand<'a>,
    ) -> Option<Operand<'a>> {
        let is_defined = match op {
            BinaryOp::Add => |basic: Basic| basic.is_numeric() || basic.is_string(),
            BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div => Basic::is_numeric,
            BinaryOp::AndAnd | BinaryOp::OrOr => Basic::is_boolean,
            _ => Basic::is_integer,
        };
        if !self.all_basic(left.ty, is_defined) {
            return self.refuse(&format!("invalid operation: operator {op} not defined on "), &left, "");
        }
        let divides_by_zero = matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && right.value.as_ref().is_some_and(|divisor| divisor.is_zero_divisor(left.value.as_ref()));
        if divides_by_zero && (left.value.is_some() || self.all_basic(left.ty, Basic::is_integer)) {
            return self.fail(right.expr.span, "invalid operation: division by zero");
        }
        let (Some(first), Some(second)) = (&left.value, &right.value) else {
            return Some(Operand::value(whole, left.ty));
        };
        let value = first.binary(op, second, self.all_basic(left.ty, Basic::is_integer));
        self.fitted(Operand::constant(whole, left.ty, value))
    }

    fn shift(
        &mut self,
        whole: &'a Expr<'a>,
        op: BinaryOp,
        left: Operand<'a>,
        mut count: Operand<'a>,
    ) -> Option<Operand<'a>> {
        let value = left.value.as_ref().and_then(Constant::to_integer);
        let is_integer = self.all_basic(left.ty, Basic::is_integer);
        if !(is_integer || left.ty.is_untyped() && value.is_some()) {
            return self.refuse("invalid operation: shifted operand ", &left, " must be integer");
        }
        let written = count.clone();
        if value.is_some() && count.value.as_ref().and_then(Constant::to_integer).is_some() {
            // Between constants, Go takes a whole number of any type.
            count.ty = if self.all_basic(count.ty, Basic::is_integer) { count.ty } else { TypeId::UNTYPED_INT };
        }
        self.shift_count(&mut count)?;
        let (Some(value), Some(amount)) = (value, &count.value) else { return Some(Operand::value(whole, left.ty)) };
        let Some(amount) = amount.to_i128().filter(|&amount| amount <= MAX_CONSTANT_SHIFT) else {
            return self.refuse("invalid operation: invalid shift count ", &written, "");
        };
        self.fitted(Operand::constant(
            whole,
            if is_integer { left.ty } else { TypeId::UNTYPED_INT },
            value.shifted(op, amount as u32),
        ))
    }

    fn shift_count(&mut self, count: &mut Operand<'a>) -> Option<()> {
        if count.value.as_ref().and_then(Constant::to_integer).is_some_and(|amount| amount.is_negative()) {
            return self.refuse("invalid operation: negative shift count ", count, "");
        }
        self.convert_untyped(count, TypeId::UINT)?;
        if !self.all_basic(count.ty, Basic::is_integer) {
            return self.refuse("invalid operation: shift count ", count, " must be integer");
        }
        if count.value.is_none() && !self.allows(13) && !self.all_basic(count.ty, Basic::is_unsigned) {
            self.require_version(count.expr.span, 13, "invalid operation: signed shift count");
        }
        Some(())
    }
}
