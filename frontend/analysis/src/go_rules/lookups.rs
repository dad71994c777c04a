//! A string that is converted from bytes only to be the key of the very next lookup shares those bytes.
//!
//! That is `s := string(b); v := m[s]`, and what is left of `get(string(b))` once `get` is inlined.

use goesc_ir::{Builtin, Expr, ExprKind, Placement, SiteId, SiteKind, Stmt, StmtKind, StringConversion, VarId, Visit};
use hashbrown::HashMap;

use super::{Rule, Rules};
use crate::patterns::has_no_effects;

impl Rules<'_> {
    pub(super) fn borrow_for_next_lookup(&mut self, body: &[Stmt]) {
        if !self.sites.iter().any(|&site| self.ir.sites[site].kind == SiteKind::StringConversion) {
            return;
        }
        let mut finder = Finder::default();
        finder.block(body);
        for (var, site) in finder.found {
            // One mention defines it, and the other is the key.
            let is_private = !self.facts.is_captured(var) && !self.ir.vars[var].reassigned;
            if finder.mentions[&var] == 2 && is_private {
                self.decide(site, Placement::Free, Rule::BorrowedString);
            }
        }
    }
}

#[derive(Default)]
struct Finder {
    /// What the last statement defined as a conversion.
    fresh: Option<(VarId, SiteId)>,
    found: Vec<(VarId, SiteId)>,
    mentions: HashMap<VarId, u32>,
}

impl Visit<'_> for Finder {
    fn var(&mut self, var: &VarId) {
        if let Some(mentions) = self.mentions.get_mut(var) {
            *mentions += 1;
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Declare(_) | StmtKind::Block(_) => return stmt.walk(self),
            // `v, ok = m[s]` may be spelt out as statements within its first value.
            StmtKind::Assign { targets, values, .. }
                if matches!(values[0].kind, ExprKind::Sequence(..)) && targets.iter().all(is_quiet) =>
            {
                stmt.walk(self);
                self.fresh = None;
                return;
            }
            _ => {}
        }
        self.found.extend(self.fresh.take().filter(|&(var, _)| starts_with_lookup(stmt, var)));
        stmt.walk(self);
        self.fresh = conversion(stmt);
        if let Some((var, _)) = self.fresh {
            *self.mentions.entry(var).or_default() += 1;
        }
    }
}

fn conversion(stmt: &Stmt) -> Option<(VarId, SiteId)> {
    let StmtKind::Assign { targets, values, defines: true } = &stmt.kind else { return None };
    if !values.iter().all(has_no_effects) {
        return None;
    }
    targets.iter().zip(values).find_map(|(target, value)| match (&target.kind, &value.kind) {
        (&ExprKind::Var(var), &ExprKind::ConvertString { kind: StringConversion::BytesToString, site, .. }) => {
            Some((var, site))
        }
        _ => None,
    })
}

/// Whether the statement looks `key` up before anything can change the bytes.
fn starts_with_lookup(stmt: &Stmt, key: VarId) -> bool {
    let is_key = |expr: &Expr| matches!(expr.kind, ExprKind::Var(var) if var == key);
    let (targets, values): (Vec<&Expr>, &[Expr]) = match &stmt.kind {
        StmtKind::Assign { targets, values, .. } => (targets.iter().collect(), values),
        StmtKind::AssignOk { value, ok, source } => (vec![value, ok], std::slice::from_ref(source)),
        StmtKind::Return(values) => (Vec::new(), values),
        StmtKind::If { condition, .. } => (Vec::new(), std::slice::from_ref(condition)),
        StmtKind::Expr(Expr { kind: ExprKind::Builtin(Builtin::Delete, args), .. }) => {
            return has_no_effects(&args[0]) && is_key(&args[1]);
        }
        _ => return false,
    };
    targets.into_iter().chain(values).all(is_quiet) && values.iter().any(|value| looks_up(value, &is_key))
}

fn is_quiet(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Blank) || has_no_effects(expr)
}

fn looks_up(expr: &Expr, is_key: &impl Fn(&Expr) -> bool) -> bool {
    match &expr.kind {
        ExprKind::MapIndex { key, .. } => is_key(key),
        ExprKind::Unary(_, x) | ExprKind::Convert(x) | ExprKind::Field(x, _) | ExprKind::Deref(x) => {
            looks_up(x, is_key)
        }
        ExprKind::Binary(_, x, y) | ExprKind::Compare(_, x, y) => looks_up(x, is_key) || looks_up(y, is_key),
        _ => false,
    }
}
