//! `switch`, type switches and `select`.

use goesc_check::{ObjectKind, TypeId};
use goesc_syntax::{Pos, Symbol, ast};

use super::Builder;
use super::assign::detour_nodes;
use super::call::DERIVED_TYPE;
use super::loops::conversions;
use crate::*;

fn falls_through(clause: &ast::CaseClause) -> bool {
    let mut last = clause.body.last();
    while let Some(ast::Stmt { kind: ast::StmtKind::Labeled { stmt, .. }, .. }) = last {
        last = Some(stmt);
    }
    last.is_some_and(|stmt| matches!(stmt.kind, ast::StmtKind::Fallthrough))
}

impl Builder<'_, '_> {
    pub(super) fn switch(&mut self, stmt: &ast::Switch, name: Option<Symbol>, pos: Pos, out: &mut Vec<Stmt>) {
        self.simple_stmt(stmt.init, out);
        let ((tag, clauses), end) = self.breakable(name, None, |this| match this.chosen_clause(stmt) {
            Some(chosen) => {
                let clause = chosen.map(|clause| SwitchClause { cases: Vec::new(), body: this.block(clause.body) });
                (None, Vec::from_iter(clause))
            }
            None => this.switch_clauses(stmt, pos),
        });
        out.push(Stmt::new(StmtKind::Switch(Box::new(Switch { tag, clauses, end })), pos));
    }

    /// If constants decide which one clause runs, if any: that clause.
    fn chosen_clause<'s, 'a>(&mut self, stmt: &'s ast::Switch<'a>) -> Option<Option<&'s ast::CaseClause<'a>>> {
        let mut constant = |expr: &ast::Expr| {
            self.info().constant(expr.unparen().id)?;
            if let ExprKind::Constant(value) = self.expr(expr).kind { Some(value) } else { None }
        };
        let tag = stmt.tag.map_or(Some(Constant::Bool(true)), &mut constant)?;
        let mut chosen = stmt.clauses.iter().find(|clause| clause.values.is_empty());
        for (clause, case) in
            stmt.clauses.iter().flat_map(|clause| clause.values.iter().map(move |case| (clause, case)))
        {
            if constant(case)? == tag {
                chosen = Some(clause);
                break;
            }
        }
        (!chosen.is_some_and(falls_through)).then_some(chosen)
    }

    fn switch_clauses(&mut self, stmt: &ast::Switch, pos: Pos) -> (Option<Expr>, Vec<SwitchClause>) {
        let tag = stmt.tag.map(|tag| self.expr(tag));
        // One case of an interface type makes all the comparisons between interfaces.
        let mut ty = tag.as_ref().map_or(TypeId::BOOL, |tag| tag.ty);
        for case in stmt.clauses.iter().flat_map(|clause| clause.values) {
            let case = self.type_of(case);
            if self.common_type(ty, case) != ty {
                ty = TypeId::ANY;
            }
        }
        let tag = tag.or_else(|| (ty != TypeId::BOOL).then(|| Expr::bool(true, pos))).map(|tag| self.coerce(tag, ty));
        let clauses = stmt.clauses.iter().map(|clause| SwitchClause {
            cases: clause.values.iter().map(|case| self.expr_as(case, ty)).collect(),
            body: self.block(clause.body),
        });
        (tag, clauses.collect())
    }

    pub(super) fn type_switch(&mut self, stmt: &ast::TypeSwitch, name: Option<Symbol>, pos: Pos, out: &mut Vec<Stmt>) {
        self.simple_stmt(stmt.init, out);
        let operand = self.expr(stmt.subject);
        self.charge(stmt.binding.is_some().into());
        let (clauses, end) = self.breakable(name, None, |this| {
            let clauses = stmt.clauses.iter().map(|clause| TypeClause {
                cases: clause.values.iter().map(|case| this.type_case(case)).collect(),
                var: stmt.binding.and_then(|_| this.clause_var(clause)),
                body: this.block(clause.body),
            });
            clauses.collect()
        });
        out.push(Stmt::new(StmtKind::TypeSwitch(Box::new(TypeSwitch { operand, clauses, end })), pos));
    }

    /// Go places it at the end of the clause's last type.
    fn clause_var(&mut self, clause: &ast::CaseClause) -> Option<VarId> {
        let var = self.local(clause.id)?;
        self.lowerer.ir.vars[var].pos = clause.values.last().map_or(clause.span.start, last_part);
        Some(var)
    }

    fn type_case(&mut self, case: &ast::Expr) -> Option<TypeId> {
        self.charge_type(case, DERIVED_TYPE);
        let object = self.object_named(case).map(|object| &self.lowerer.checker.object(object).kind);
        (!matches!(object, Some(ObjectKind::Nil))).then(|| self.type_of(case))
    }

    pub(super) fn select(&mut self, clauses: &[ast::CommClause], name: Option<Symbol>, pos: Pos) -> Stmt {
        let (clauses, end) = self.breakable(name, None, |this| {
            let clauses = clauses.iter().map(|clause| {
                let mut body = Vec::new();
                let communication =
                    clause.comm.map_or(Communication::Default, |comm| this.communication(comm, &mut body));
                body.extend(this.block(clause.body));
                SelectClause { communication, body }
            });
            clauses.collect()
        });
        Stmt::new(StmtKind::Select(Box::new(Select { clauses, end })), pos)
    }

    /// `body` gets the assignment of what is received to existing places.
    fn communication(&mut self, stmt: &ast::Stmt, body: &mut Vec<Stmt>) -> Communication {
        let (targets, receive, defines) = match stmt.kind {
            ast::StmtKind::Send { channel, value } => {
                let (channel, value) = self.send_operands(channel, value);
                return Communication::Send { channel, value };
            }
            ast::StmtKind::Expr(receive) => (&[][..], receive, false),
            ast::StmtKind::Assign { targets, values } => (targets, &values[0], false),
            ast::StmtKind::Define { targets, values } => (targets, &values[0], true),
            _ => unreachable!("the checker saw a communication"),
        };
        let ExprKind::Receive(channel) = self.expr(receive).kind else { unreachable!("the checker saw a receive") };
        let pos = if targets.len() == 2 { stmt.pos } else { receive.unparen().pos };
        let [value, ok] = self.yielded(targets, defines, [self.elem(channel.ty), TypeId::BOOL], pos, body);
        // Go names both targets even where they aren't written, and uses temporaries for two, or to convert one.
        self.charge(match targets.len() {
            2 => detour_nodes(2),
            count => 2 - count as i32 + conversions(body) * detour_nodes(1),
        });
        Communication::Receive { channel: *channel, value, ok }
    }
}

fn last_part(ty: &ast::Expr) -> Pos {
    use ast::ExprKind::*;
    match ty.kind {
        Paren(last) | SliceType(last) | Unary { operand: last, .. } | MapType { value: last, .. } => last_part(last),
        ArrayType { element, .. } | ChanType { element, .. } => last_part(element),
        Index { indices: [.., last], .. } => last_part(last),
        FuncType(signature) => signature.results.last().map_or(signature.span.start, |result| last_part(result.ty)),
        Selector { base, .. } => base.pos,
        _ => ty.pos,
    }
}
