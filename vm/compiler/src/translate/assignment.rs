//! Assignments: first the calls, then the other operands, and then each store with its checks, from left to right.

use goesc_ir::{BinaryOp, Expr, ExprKind, SiteId};

use super::Translator;
use super::place::{Place, memory};
use super::value::{Value, Values};

/// Whether both name one place, by operands that have no effects.
fn is_same_place(a: &Expr, b: &Expr) -> bool {
    use ExprKind::*;
    match (&a.kind, &b.kind) {
        (Var(a), Var(b)) => a == b,
        (Global(a), Global(b)) => a == b,
        (Constant(a), Constant(b)) => a == b,
        (Deref(a), Deref(b)) => is_same_place(a, b),
        (Field(a, i), Field(b, j)) => i == j && is_same_place(a, b),
        (Index(a, i), Index(b, j)) => is_same_place(a, b) && is_same_place(i, j),
        _ => false,
    }
}

impl Translator<'_, '_> {
    fn target(&mut self, expr: &Expr) -> Place {
        match &expr.kind {
            ExprKind::MapIndex { map, key, site } => {
                Place::MapEntry { ty: map.ty, map: self.word(map), key: self.value(key), site: *site }
            }
            _ => self.place(expr),
        }
    }

    /// With several targets, a store to one must not change which the others are.
    fn targets<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, several: bool) -> Vec<Place> {
        let target = |expr| {
            let mut place = self.target(expr);
            if several {
                self.pin(&mut place);
            }
            place
        };
        exprs.into_iter().map(target).collect()
    }

    /// The values of operands whose calls have been made. Those that are `kept` survive later stores.
    pub(super) fn operand_values(&mut self, exprs: &[Expr], kept: bool) -> Values {
        let mut values = Values::new();
        for expr in exprs {
            for (value, ty) in self.values(expr).into_iter().zip(self.result_types(expr.ty)) {
                values.push(if kept { self.snapshot(value, ty) } else { value });
            }
        }
        values
    }

    pub(super) fn assigned_values(&mut self, exprs: &[Expr], several: bool) -> Values {
        exprs.iter().for_each(|expr| self.make_calls(expr));
        self.operand_values(exprs, several)
    }

    pub(super) fn assign(&mut self, targets: &[Expr], exprs: &[Expr]) {
        if let ([target], [append @ Expr { kind: ExprKind::Append { slice, values, site }, .. }]) = (targets, exprs)
            && !matches!(target.kind, ExprKind::Var(_))
            && !values.is_empty()
            && is_same_place(target, slice)
        {
            self.move_to(append.pos);
            return self.append_in_place(slice, values, *site);
        }
        targets.iter().chain(exprs).for_each(|expr| self.make_calls(expr));
        let several = targets.len() > 1;
        let places = self.targets(targets, several);
        if let ([literal], [place @ Place::Memory(_)]) = (exprs, &places[..])
            && self.is_built_in_place(literal)
        {
            return self.overwrite(place.clone(), literal);
        }
        let values = self.operand_values(exprs, several);
        for ((place, target), value) in places.into_iter().zip(targets).zip(&values) {
            self.write(place, target.ty, value);
        }
    }

    pub(super) fn assign_ok(&mut self, target: &Expr, ok_target: &Expr, source: &Expr) {
        self.make_calls(target);
        self.make_calls(ok_target);
        self.make_inner_calls(source);
        let outer = self.move_to(source.pos);
        let (value, ok) = match &source.kind {
            ExprKind::Receive(channel) => self.receive(channel),
            ExprKind::Assert(operand) => self.try_assert(operand, source.ty),
            ExprKind::MapIndex { map, key, .. } => {
                let [element, ok] = self.look_up(map, key);
                (self.load(element.into(), source.ty), ok)
            }
            _ => panic!("only these have a comma-ok form"),
        };
        self.builder.at.pos = outer;
        let places = self.targets([target, ok_target], true);
        for (place, (ty, value)) in places.into_iter().zip([(source.ty, value), (ok_target.ty, Value::from(ok))]) {
            self.write(place, ty, &value);
        }
    }

    pub(super) fn update(&mut self, target: &Expr, op: BinaryOp, operand: &Expr, site: Option<SiteId>) {
        self.make_calls(target);
        self.make_calls(operand);
        let mut place = self.target(target);
        let change = self.value(operand);
        // An operation that panics must not have added the key to a map.
        let may_panic = matches!(op, BinaryOp::Div | BinaryOp::Rem | BinaryOp::Shl | BinaryOp::Shr);
        if matches!(place, Place::MapEntry { .. }) && !may_panic {
            place = memory(self.locate(place).base);
        }
        let old = self.read(place.clone(), target.ty);
        let new = match self.basic(target.ty).is_string() {
            true => self.concat(&[old, change], site),
            false => self.binary(op, target.ty, &old, &change, operand.ty),
        };
        self.write(place, target.ty, &new);
    }
}
