//! Untyped values, and how they get a type from their use (spec: Constants, Operators).
//!
//! An untyped expression is first recorded with its untyped type. When its use gives it a real one, that is
//! handed down to the parts whose type follows the whole's, such as the `1` of `1 << n`.

use goesc_syntax::ast::{BinaryOp, Expr, ExprKind, UnaryOp};

use super::Operand;
use crate::constant::Misfit;
use crate::{Basic, Checker, Constant, Mode, TypeId};

/// The untyped type that both convert to: the later of integer, rune, float and complex.
pub(crate) fn wider_untyped(left: TypeId, right: TypeId) -> Option<TypeId> {
    let is_numeric = |ty| (TypeId::UNTYPED_INT..=TypeId::UNTYPED_COMPLEX).contains(&ty);
    (left == right || is_numeric(left) && is_numeric(right)).then(|| left.max(right))
}

impl<'a> Checker<'a> {
    /// Gives an untyped operand the type that `target` implies. A typed one is left alone.
    pub(crate) fn give_type(&mut self, operand: &mut Operand<'a>, target: TypeId) -> Result<(), Misfit> {
        if !operand.ty.is_untyped() {
            return Ok(());
        }
        if target.is_untyped() {
            operand.ty = wider_untyped(operand.ty, target).ok_or(Misfit::Kind)?;
            return Ok(());
        }
        let ty = match self.interface(target) {
            _ if operand.is_nil() => self.has_nil(target).then_some(target).ok_or(Misfit::Kind)?,
            Some(_) => operand.ty.defaulted(),
            None => target,
        };
        if !operand.is_nil() {
            operand.value = self.untyped_as(operand.ty, operand.value.as_ref(), ty)?;
        }
        operand.ty = ty;
        self.settle(operand.expr, ty, operand.value.clone());
        Ok(())
    }

    /// The value that an untyped one has in type `to`. For a type parameter it must fit each type, and is kept.
    fn untyped_as(&mut self, from: TypeId, value: Option<&Constant>, to: TypeId) -> Result<Option<Constant>, Misfit> {
        if self.is_param(to) {
            let fits =
                self.specific_types(to).into_iter().all(|ty| ty != to && self.untyped_as(from, value, ty).is_ok());
            return fits.then(|| value.cloned()).ok_or(Misfit::Kind);
        }
        let basic = self.basic(to).ok_or(Misfit::Kind)?;
        match value {
            Some(value) => value.represent(basic).map(Some),
            None if from == TypeId::UNTYPED_BOOL && basic.is_boolean() => Ok(None),
            None if from != TypeId::UNTYPED_BOOL && basic.is_numeric() => Ok(None),
            None => Err(Misfit::Kind),
        }
    }

    /// As `give_type`, reporting a failure.
    pub(crate) fn convert_untyped(&mut self, operand: &mut Operand<'a>, target: TypeId) -> Option<()> {
        self.give_type(operand, target).map_err(|misfit| self.report_misfit(operand, target, misfit)).ok()
    }

    pub(super) fn report_misfit(&mut self, operand: &Operand, target: TypeId, misfit: Misfit) {
        let under = self.under(target);
        let (operand_text, ty) = (self.describe(operand), self.show(under));
        let message = match misfit {
            Misfit::Kind => format!("cannot convert {operand_text} to type {}", self.show(target)),
            Misfit::Truncated => format!("{operand_text} truncated to {ty}"),
            Misfit::Overflows => format!("{operand_text} overflows {ty}"),
        };
        self.error(operand.expr.span, message);
    }

    /// Records the final type, and value, of an expression that was untyped.
    pub(super) fn settle(&mut self, expr: &'a Expr<'a>, ty: TypeId, value: Option<Constant>) {
        if !self.info.type_of(expr.id).is_untyped() {
            return;
        }
        self.info.node_mut(expr.id).ty = ty;
        match (expr.kind, value) {
            (ExprKind::Paren(inner), value) => {
                value.iter().for_each(|value| self.info.set_constant(expr.id, value.clone()));
                self.settle(inner, ty, value);
            }
            (_, Some(value)) => self.info.set_constant(expr.id, value),
            (ExprKind::Binary { op, .. }, _) if op.is_comparison() => {}
            (ExprKind::Binary { op, left, .. }, _) if op.is_shift() => {
                if self.all_basic(ty, Basic::is_integer) {
                    return self.settle_part(left, ty);
                }
                let message = format!(
                    "invalid operation: shifted operand {} (type {}) must be integer",
                    self.text(left),
                    self.show(ty)
                );
                self.error(left.span, message);
            }
            (ExprKind::Binary { left, right, .. }, _) => {
                let errors = self.errors.len();
                self.settle_part(left, ty);
                if self.errors.len() == errors {
                    self.settle_part(right, ty);
                }
            }
            (ExprKind::Unary { op: UnaryOp::Plus | UnaryOp::Neg | UnaryOp::Not | UnaryOp::Complement, operand }, _) => {
                self.settle_part(operand, ty);
            }
            (ExprKind::Call { args, .. }, _) => args.iter().for_each(|arg| self.settle_part(arg, ty)),
            _ => {}
        }
    }

    fn settle_part(&mut self, expr: &'a Expr<'a>, ty: TypeId) {
        let node = self.info.node(expr.id);
        let value = self.info.constant(expr.id).filter(|_| node.mode == Mode::Constant).cloned();
        self.convert_untyped(&mut Operand { value, ..Operand::new(expr, node.mode, node.ty) }, ty);
    }

    /// Refuses a new constant that its type can't hold, and rounds it if the type is a float's.
    pub(super) fn fitted(&mut self, mut operand: Operand<'a>) -> Option<Operand<'a>> {
        let Some(value) = &operand.value else { return Some(operand) };
        if value.is_excessive() {
            return self.fail(operand.expr.pos, excess(operand.expr, value));
        }
        if !operand.ty.is_untyped()
            && let Some(basic) = self.basic(operand.ty)
        {
            let value = value.represent(basic).map_err(|misfit| self.report_misfit(&operand, operand.ty, misfit));
            operand.value = Some(value.ok()?);
        }
        Some(operand)
    }
}

fn excess(expr: &Expr, value: &Constant) -> String {
    let operation = match expr.kind {
        _ if !value.is_number() => return "constant string is too long".to_owned(),
        _ if matches!(value, Constant::Float(_) | Constant::Complex(_)) => {
            return "constant result is not representable".to_owned();
        }
        ExprKind::Unary { op: UnaryOp::Complement, .. } => "bitwise complement ",
        ExprKind::Binary { op, .. } => match op {
            BinaryOp::Add => "addition ",
            BinaryOp::Sub => "subtraction ",
            BinaryOp::Mul => "multiplication ",
            BinaryOp::Xor => "bitwise XOR ",
            BinaryOp::Shl => "shift ",
            _ => "",
        },
        _ => "",
    };
    format!("constant {operation}overflow")
}
