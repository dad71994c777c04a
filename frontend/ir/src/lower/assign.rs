//! Assignments, variable declarations and `return`.

use goesc_check::TypeId;
use goesc_syntax::{Pos, ast};

use super::Builder;
use super::expr::arithmetic;
use super::stmt::Jump;
use crate::*;

/// The nodes that it takes to hold `count` values in temporaries on their way to their targets.
pub(super) fn detour_nodes(count: usize) -> i32 {
    1 + 4 * count as i32
}

impl Builder<'_, '_> {
    /// A place that is assigned to. A `_` has no type yet.
    pub(super) fn target(&mut self, expr: &ast::Expr) -> Expr {
        let expr = expr.unparen();
        if expr.as_ident().is_some_and(|ident| ident.name.is_blank()) {
            return Expr::new(ExprKind::Blank, TypeId::INVALID, expr.pos);
        }
        let mut place = self.expr(expr);
        if let ExprKind::MapIndex { map, site, .. } = &mut place.kind {
            *site = Some(self.site(SiteKind::MapInsert, map.ty, place.pos));
        }
        self.mark_reassigned(&place);
        place
    }

    pub(super) fn targets(&mut self, exprs: &[ast::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.target(expr)).collect()
    }

    pub(super) fn define(&mut self, names: &[ast::Expr], values: &[ast::Expr], pos: Pos, out: &mut Vec<Stmt>) {
        let targets = names.iter().map(|name| {
            let object = self.info().object_of(name.id).map(|object| self.lowerer.checker.object(object));
            let is_new = object.is_some_and(|object| object.pos == name.pos);
            match is_new.then(|| self.local(name.id)).flatten() {
                Some(var) => self.declare(var, pos, out),
                None => self.target(name),
            }
        });
        let targets = targets.collect();
        self.assign_values(targets, values, true, pos, out);
    }

    fn declare(&mut self, var: VarId, pos: Pos, out: &mut Vec<Stmt>) -> Expr {
        out.push(Stmt::new(StmtKind::Declare(var), pos));
        self.var(var, self.lowerer.ir.vars[var].pos)
    }

    pub(super) fn var_spec(&mut self, spec: &ast::VarSpec, out: &mut Vec<Stmt>) {
        let pos = spec.names[0].pos;
        let written = spec.ty.map_or(TypeId::INVALID, |ty| self.type_of(ty));
        let targets = spec.names.iter().map(|name| match self.local(name.id) {
            Some(var) => self.declare(var, pos, out),
            None => Expr::new(ExprKind::Blank, written, name.pos),
        });
        let targets: Vec<_> = targets.collect();
        if spec.values.is_empty() {
            // Go assigns the zero value in a statement of its own.
            self.charge(2 * targets.iter().filter(|target| !matches!(target.kind, ExprKind::Blank)).count() as i32);
        } else {
            self.assign_values(targets, spec.values, true, pos, out);
        }
    }

    pub(super) fn assign_values(
        &mut self,
        mut targets: Vec<Expr>,
        values: &[ast::Expr],
        defines: bool,
        pos: Pos,
        out: &mut Vec<Stmt>,
    ) {
        let mut values: Vec<_> = values.iter().map(|value| self.expr(value)).collect();
        if values.len() < targets.len() {
            let source = values.remove(0);
            let tuple = self.tuple(source.ty);
            let types = tuple.clone().unwrap_or_else(|| [source.ty, TypeId::BOOL].into());
            type_blanks(&mut targets, types.iter().copied());
            let fits = !types.iter().zip(&targets).any(|(&from, to)| self.needs_conversion(from, to.ty));
            let is_name = |target: &Expr| matches!(target.kind, ExprKind::Var(_) | ExprKind::Blank);
            if fits && tuple.is_some() {
                return out.push(Stmt::new(StmtKind::Assign { targets, values: vec![source], defines }, pos));
            } else if fits && targets.iter().all(is_name) {
                return out.push(assign_ok(targets, source, pos));
            }
            self.charge(-detour_nodes(targets.len()));
            values = if tuple.is_some() { self.spread(source, pos) } else { self.spread_ok(source, pos) };
        }
        out.push(self.assign(targets, values, defines, pos));
    }

    /// Assigns one value to each target, whose variables are already marked.
    pub(super) fn assign(&mut self, mut targets: Vec<Expr>, values: Vec<Expr>, defines: bool, pos: Pos) -> Stmt {
        type_blanks(&mut targets, values.iter().map(|value| value.ty));
        let values = self.coerce_all(values, targets.iter().map(|target| target.ty));
        Stmt::new(StmtKind::Assign { targets, values, defines }, pos)
    }

    /// Both results of a map index, an assertion or a receive, as temporaries.
    fn spread_ok(&mut self, source: Expr, pos: Pos) -> Vec<Expr> {
        let vars = [source.ty, TypeId::BOOL].map(|ty| self.temporary(ty, pos));
        let mut stmts = Vec::new();
        let targets = vars.iter().map(|&var| self.declare(var, pos, &mut stmts)).collect();
        stmts.push(assign_ok(targets, source, pos));
        self.values_after(stmts, &vars, pos)
    }

    /// `target op= value`; without a value, `++` or `--`.
    pub(super) fn update(
        &mut self,
        target: &ast::Expr,
        op: ast::BinaryOp,
        value: Option<&ast::Expr>,
        pos: Pos,
    ) -> Stmt {
        let target = Box::new(self.target(target));
        let value = Box::new(match value {
            Some(value) => self.right_operand(op, value),
            None => self.constant(&goesc_check::Constant::Int(1), target.ty, pos),
        });
        let site = self.is_string(target.ty).then(|| self.site(SiteKind::Concat, target.ty, pos));
        Stmt::new(StmtKind::Update { target, op: arithmetic(op), value, site }, pos)
    }

    pub(super) fn return_values(&mut self, exprs: &[ast::Expr], pos: Pos, out: &mut Vec<Stmt>) {
        let func = self.source_frame().func;
        let results = if exprs.is_empty() { &[][..] } else { &self.lowerer.ir.funcs[func].results };
        let results: Vec<_> = results.iter().map(|&result| self.var(result, pos)).collect();
        results.iter().for_each(|result| self.mark_reassigned(result));
        if func != self.frame().func {
            if !exprs.is_empty() {
                self.name_results(func);
                self.assign_values(results, exprs, false, pos, out);
            }
            return self.jump(Jump::Return, pos, out);
        }
        self.frame_mut().in_return = true;
        let mut values: Vec<_> = exprs.iter().map(|expr| self.expr(expr)).collect();
        self.frame_mut().in_return = false;
        if let Some(types) = values.first().and_then(|first| self.tuple(first.ty)) {
            if !types.iter().zip(&results).any(|(&from, to)| self.needs_conversion(from, to.ty)) {
                self.charge(detour_nodes(types.len()));
                return out.push(Stmt::new(StmtKind::Return(values), pos));
            }
            values = self.spread(values.remove(0), pos);
        }
        out.push(Stmt::new(StmtKind::Return(self.coerce_all(values, results.iter().map(|result| result.ty))), pos));
    }
}

/// A `_` takes the type of what is assigned to it.
fn type_blanks(targets: &mut [Expr], types: impl Iterator<Item = TypeId>) {
    for (target, ty) in targets.iter_mut().zip(types).filter(|(target, _)| target.ty == TypeId::INVALID) {
        target.ty = ty;
    }
}

fn assign_ok(mut targets: Vec<Expr>, source: Expr, pos: Pos) -> Stmt {
    let [value, ok] = [0, 1].map(|index| Box::new(targets[index].take()));
    Stmt::new(StmtKind::AssignOk { value, ok, source: Box::new(source) }, pos)
}
