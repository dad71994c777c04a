//! `for` loops, and which of their variables are new in each iteration (spec: For statements).

use goesc_check::{GoVersion, TypeId, TypeKind};
use goesc_syntax::{Pos, Symbol, ast};

use super::Builder;
use super::assign::detour_nodes;
use crate::*;

/// The language version from which each iteration has its own variables.
const PER_ITERATION: GoVersion = 22;

/// How many values the assignment made by [`Builder::yielded`] converts.
pub(super) fn conversions(body: &[Stmt]) -> i32 {
    let Some(StmtKind::Assign { values, .. }) = body.first().map(|stmt| &stmt.kind) else { return 0 };
    values.iter().filter(|value| value.implicit).count() as i32
}

impl Builder<'_, '_> {
    pub(super) fn for_stmt(&mut self, stmt: &ast::For, name: Option<Symbol>, pos: Pos, out: &mut Vec<Stmt>) {
        let start = out.len();
        self.simple_stmt(stmt.init, out);
        let (condition, known) = stmt.condition.map(|condition| self.condition(condition)).unzip();
        let runs = known != Some(Some(false));
        if !runs && matches!(condition, Some(Expr { kind: ExprKind::Constant(_), .. })) {
            return;
        }
        let mut post = Vec::new();
        if runs {
            self.simple_stmt(stmt.post, &mut post);
        }
        let next = self.func_mut().new_label();
        let (body, end) = self.breakable(name, Some(next), |this| this.block(if runs { stmt.body.stmts } else { &[] }));
        let mut it = For { id: self.lowerer.ir.new_loop_id(), condition, body, post, next, end };
        let is_shared = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Declare(var) if self.shared.contains(&var));
        if out[start..].iter().any(is_shared) && self.has_iteration_vars(pos) {
            let carried = self.carry_vars(&mut out[start..]);
            self.renew_vars(&mut it, &carried, pos, out);
        }
        out.push(Stmt::new(StmtKind::For(Box::new(it)), pos));
    }

    pub(super) fn has_iteration_vars(&self, pos: Pos) -> bool {
        self.lowerer.checker.version_at(pos) >= PER_ITERATION
    }

    /// Makes `init` set a stand-in for each shared variable that it declares. Returns the pairs.
    fn carry_vars(&mut self, init: &mut [Stmt]) -> Vec<(VarId, VarId)> {
        struct Rename(Vec<(VarId, VarId)>);
        impl VisitMut for Rename {
            fn var(&mut self, var: &mut VarId) {
                *var = self.0.iter().find(|(own, _)| own == var).map_or(*var, |&(_, carrier)| carrier);
            }
        }
        let mut rename = Rename(Vec::new());
        for stmt in init {
            match &mut stmt.kind {
                StmtKind::Declare(var) if self.shared.contains(var) => {
                    let carrier = self.temporary(self.lowerer.ir.vars[*var].ty, stmt.pos);
                    rename.0.push((std::mem::replace(var, carrier), carrier));
                }
                _ => rename.stmt(stmt),
            }
        }
        rename.0
    }

    /// Declares the variables inside the loop, where the post statement and the condition follow them:
    ///
    /// ```text
    /// for first := true; ; carrier = v { v := carrier; if first { first = false } else { post }; if !cond { break }; body }
    /// ```
    fn renew_vars(&mut self, it: &mut For, carried: &[(VarId, VarId)], pos: Pos, out: &mut Vec<Stmt>) {
        let (mut body, mut post) = (Vec::new(), Vec::new());
        for &(var, carrier) in carried {
            self.lowerer.ir.define(&[var], vec![self.var(carrier, pos)], pos, &mut body);
            post.push(self.set(carrier, self.var(var, pos)));
            self.charge(-8);
        }
        let otherwise = std::mem::replace(&mut it.post, post);
        if !otherwise.is_empty() {
            let first = self.temporary(TypeId::BOOL, pos);
            self.lowerer.ir.define(&[first], vec![Expr::bool(true, pos)], pos, out);
            let then = vec![self.set(first, Expr::bool(false, pos))];
            body.push(Stmt::new(StmtKind::If { condition: self.var(first, pos), then, otherwise }, pos));
            self.charge(-10);
        }
        if let Some(condition) = it.condition.take() {
            let otherwise = vec![Stmt::new(StmtKind::Break(it.end), pos)];
            body.push(Stmt::new(StmtKind::If { condition, then: Vec::new(), otherwise }, pos));
            self.charge(-2);
        }
        body.append(&mut it.body);
        it.body = body;
    }

    pub(super) fn range(&mut self, stmt: &ast::Range, name: Option<Symbol>, pos: Pos, out: &mut Vec<Stmt>) {
        let ty = self.type_of(stmt.subject);
        let types = match *self.shape(if self.is_pointer(ty) { self.elem(ty) } else { ty }) {
            TypeKind::Func(_) => return self.range_func(stmt, name, pos, out),
            TypeKind::Array { elem, .. } | TypeKind::Slice(elem) => [TypeId::INT, elem],
            TypeKind::Map { key, value } => [key, value],
            TypeKind::Chan { elem, .. } => [elem, TypeId::INVALID],
            _ if self.is_string(ty) => [TypeId::INT, TypeId::RUNE],
            _ => [ty, TypeId::INVALID],
        };
        let mut operand = self.expr(stmt.subject);
        let mut body = Vec::new();
        let mut vars = self.yielded(stmt.targets, stmt.defines, types, pos, &mut body);
        // Go converts the values for the targets only after inlining.
        self.charge(-conversions(&body));
        if vars[1].is_none() {
            self.skip_constant_length(&mut operand);
        }
        let next = self.func_mut().new_label();
        let (rest, end) = self.breakable(name, Some(next), |this| this.block(stmt.body.stmts));
        if stmt.defines {
            for var in vars.iter_mut().flatten() {
                // Go keeps one variable for all iterations unless a program could tell, which shows in counts.
                let serves_all_iterations = if self.shared.contains(var) {
                    !self.has_iteration_vars(pos)
                } else {
                    self.lowerer.ir.vars[*var].address_taken
                };
                if serves_all_iterations {
                    *var = self.hoist(*var, &mut body, out);
                }
            }
        }
        body.extend(rest);
        let [key, value] = vars;
        let id = self.lowerer.ir.new_loop_id();
        out.push(Stmt::new(StmtKind::Range(Box::new(Range { id, operand, key, value, body, next, end })), pos));
    }

    /// Declares `var` before the loop, and has `body` set it from a new variable, which is returned.
    fn hoist(&mut self, var: VarId, body: &mut Vec<Stmt>, out: &mut Vec<Stmt>) -> VarId {
        let Var { ty, pos, .. } = self.lowerer.ir.vars[var];
        let yielded = self.temporary(ty, pos);
        out.push(Stmt::new(StmtKind::Declare(var), pos));
        body.push(self.set(var, self.var(yielded, pos)));
        self.charge(-detour_nodes(1));
        yielded
    }

    /// An array that is only counted isn't evaluated, unless that takes a call or a receive.
    fn skip_constant_length(&mut self, operand: &mut Expr) {
        let array = if self.is_pointer(operand.ty) { self.elem(operand.ty) } else { operand.ty };
        let TypeKind::Array { len, .. } = *self.shape(array) else { return };
        if !operand.has_action() {
            *operand = Expr::int(len as i64, TypeId::INT, operand.pos);
        }
    }

    /// The variables that take the values of a range or of a `select`'s receive: those that `targets` declare, or
    /// temporaries from which `body` assigns to `targets`.
    pub(super) fn yielded(
        &mut self,
        targets: &[ast::Expr],
        defines: bool,
        types: [TypeId; 2],
        pos: Pos,
        body: &mut Vec<Stmt>,
    ) -> [Option<VarId>; 2] {
        let (mut vars, mut places, mut values) = ([None; 2], Vec::new(), Vec::new());
        for ((target, ty), var) in targets.iter().zip(types).zip(&mut vars) {
            if target.unparen().as_ident().is_some_and(|ident| ident.name.is_blank()) {
                self.charge(1);
            } else if defines {
                *var = self.local(target.id);
            } else {
                let (place, temporary) = (self.target(target), self.temporary(ty, pos));
                places.push(place);
                values.push(self.var(temporary, pos));
                *var = Some(temporary);
            }
        }
        if !places.is_empty() {
            self.charge(-detour_nodes(places.len()));
            body.push(self.assign(places, values, false, pos));
        }
        vars
    }
}
