//! `index bounds check elided`: where the type or the form of an index shows that it is in range.

use goesc_check::{TypeKind, Types};
use goesc_ir::{BinaryOp, Constant, Expr, ExprKind, Stmt, Visit};
use goesc_syntax::Pos;

use crate::patterns::integer;

pub fn elided_checks(types: &Types, body: &[Stmt]) -> Vec<Pos> {
    let mut finder = Finder { types, inlined_at: None, found: Vec::new() };
    finder.block(body);
    finder.found
}

struct Finder<'f> {
    types: &'f Types,
    inlined_at: Option<Pos>,
    found: Vec<Pos>,
}

impl Visit<'_> for Finder<'_> {
    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Inlined(inlined) => {
                self.block(&inlined.arguments);
                let outside = self.inlined_at;
                self.inlined_at = outside.or(Some(expr.pos));
                self.block(&inlined.body);
                self.inlined_at = outside;
            }
            ExprKind::Append { slice, values, .. } => {
                std::iter::once(&**slice).chain(values).for_each(|value| self.check(value, true));
            }
            _ => self.check(expr, false),
        }
    }
}

impl Finder<'_> {
    /// Where Go has `saved` the index in a temporary, only its type is left to go by.
    fn check(&mut self, expr: &Expr, saved: bool) {
        if is_elided(self.types, expr, saved) {
            self.found.push(self.inlined_at.unwrap_or(expr.pos));
        }
        match &expr.kind {
            ExprKind::Inlined(_) | ExprKind::Append { .. } => self.expr(expr),
            ExprKind::Field(whole, _) => self.check(whole, saved),
            _ => expr.walk(self),
        }
    }
}

/// Whether `expr` indexes an array or a constant string by a variable that can't be out of range.
fn is_elided(types: &Types, expr: &Expr, saved: bool) -> bool {
    let ExprKind::Index(indexed, index) = &expr.kind else { return false };
    let len = match (types.underlying_kind(indexed.ty), &indexed.kind) {
        (TypeKind::Array { len, .. }, _) => *len,
        (_, ExprKind::Constant(Constant::String(text))) => text.len() as u64,
        _ => return false,
    };
    integer(index).is_none() && largest(types, index, saved).is_some_and(|largest| largest < len)
}

/// The largest value of an expression that Go sees can't be negative.
fn largest(types: &Types, expr: &Expr, saved: bool) -> Option<u64> {
    let basic = types.basic(expr.ty)?;
    let of_type = basic.is_unsigned().then(|| u64::MAX >> (64 - 8 * basic.size()));
    let (ExprKind::Binary(op, x, y), false) = (&expr.kind, saved) else { return of_type };
    let small = |operand| integer(operand).filter(|&value| i32::try_from(value).is_ok());
    let narrowed = match (op, small(y)) {
        (BinaryOp::And, right) => small(x).or(right).and_then(|mask| u64::try_from(mask).ok()),
        (BinaryOp::AndNot, _) if small(x).is_some() => small(x).and_then(|mask| u64::try_from(mask).ok()),
        (BinaryOp::AndNot, Some(mask)) => of_type.map_or(u64::try_from(!mask).ok(), |all| Some(!mask as u64 & all)),
        (BinaryOp::Rem, Some(divisor @ 1..)) => of_type.map(|_| divisor as u64 - 1),
        (BinaryOp::Div, Some(divisor @ 1..)) => of_type.map(|all| all >> divisor.ilog2()),
        (BinaryOp::Shr, Some(count @ 0..)) => of_type.map(|all| all.unbounded_shr(count as u32)),
        _ => None,
    };
    narrowed.into_iter().chain(of_type).min()
}
