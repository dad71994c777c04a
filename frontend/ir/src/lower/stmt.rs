//! Blocks, `if` and jumps. Code that Go's compiler knows to be dead is left out, since it would change what escapes.

use goesc_syntax::{Pos, Symbol, ast};

use super::builder::{Breakable, Builder, Label};
use crate::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    Break(Option<Symbol>),
    Continue(Option<Symbol>),
    Goto(Symbol),
    /// The results are already set.
    Return,
}

/// Whether control never reaches the end of `stmts`, as far as Go looks.
pub(super) fn terminates(stmts: &[Stmt]) -> bool {
    match stmts.last().map(|stmt| &stmt.kind) {
        Some(StmtKind::Return(_) | StmtKind::Goto(_)) => true,
        Some(StmtKind::Expr(expr)) => matches!(expr.kind, ExprKind::Builtin(Builtin::Panic, _)),
        Some(StmtKind::If { then, otherwise, .. }) => terminates(then) && terminates(otherwise),
        Some(StmtKind::Block(stmts)) => terminates(stmts),
        _ => false,
    }
}

impl Builder<'_, '_> {
    pub(super) fn block(&mut self, stmts: &[ast::Stmt]) -> Vec<Stmt> {
        let last_label = stmts.iter().rposition(|stmt| matches!(stmt.kind, ast::StmtKind::Labeled { .. }));
        let mut out = Vec::with_capacity(stmts.len());
        for (index, stmt) in stmts.iter().enumerate() {
            if last_label.is_none_or(|last| index > last) && terminates(&out) {
                break;
            }
            self.stmt(stmt, None, &mut out);
        }
        out
    }

    pub(super) fn simple_stmt(&mut self, stmt: Option<&ast::Stmt>, out: &mut Vec<Stmt>) {
        stmt.into_iter().for_each(|stmt| self.stmt(stmt, None, out));
    }

    /// `name` is the statement's own label.
    fn stmt(&mut self, stmt: &ast::Stmt, name: Option<Symbol>, out: &mut Vec<Stmt>) {
        use ast::StmtKind::*;
        let pos = stmt.pos;
        match stmt.kind {
            Decl(ast::Decl::Var(specs)) => specs.iter().for_each(|spec| self.var_spec(spec, out)),
            Empty | Decl(_) => {}
            Labeled { label, stmt } => {
                if !label.name.is_blank() {
                    let label = self.label(label.name);
                    label.placed = true;
                    out.push(Stmt::new(StmtKind::Label(label.id), pos));
                }
                self.stmt(stmt, Some(label.name), out);
            }
            Expr(expr) => out.push(Stmt::new(StmtKind::Expr(self.expr(expr)), pos)),
            Send { channel, value } => {
                let (channel, value) = self.send_operands(channel, value);
                out.push(Stmt::new(StmtKind::Send { channel: Box::new(channel), value: Box::new(value) }, pos));
            }
            IncDec { target, op } => out.push(self.update(target, op, None, pos)),
            OpAssign { target, op, value } => out.push(self.update(target, op, Some(value), pos)),
            Assign { targets, values } => {
                let targets = self.targets(targets);
                self.assign_values(targets, values, false, pos, out);
            }
            Define { targets, values } => self.define(targets, values, pos, out),
            Go(call) => self.go(call, pos, out),
            Defer(call) => self.defer(call, pos, out),
            Return(values) => self.return_values(values, pos, out),
            Break(label) => self.branch(Jump::Break, label, pos, out),
            Continue(label) => self.branch(Jump::Continue, label, pos, out),
            Goto(label) => self.jump(Jump::Goto(label.name), pos, out),
            Fallthrough => out.push(Stmt::new(StmtKind::Fallthrough, pos)),
            Block(block) => out.push(Stmt::new(StmtKind::Block(self.block(block.stmts)), pos)),
            If(stmt) => self.if_stmt(stmt, pos, out),
            Switch(stmt) => self.switch(stmt, name, pos, out),
            TypeSwitch(stmt) => self.type_switch(stmt, name, pos, out),
            Select(clauses) => out.push(self.select(clauses, name, pos)),
            For(stmt) => self.for_stmt(stmt, name, pos, out),
            Range(stmt) => self.range(stmt, name, pos, out),
        }
    }

    pub(super) fn send_operands(&mut self, channel: &ast::Expr, value: &ast::Expr) -> (Expr, Expr) {
        let channel = self.expr(channel);
        let value = self.expr_as(value, self.elem(channel.ty));
        (channel, value)
    }

    fn if_stmt(&mut self, stmt: &ast::If, pos: Pos, out: &mut Vec<Stmt>) {
        self.simple_stmt(stmt.init, out);
        let (condition, known) = self.condition(stmt.condition);
        let then = if known == Some(false) { Vec::new() } else { self.block(stmt.then.stmts) };
        let mut otherwise = Vec::new();
        match stmt.otherwise {
            _ if known == Some(true) => {}
            Some(ast::Stmt { kind: ast::StmtKind::Block(block), .. }) => otherwise = self.block(block.stmts),
            chained => self.simple_stmt(chained, &mut otherwise),
        }
        let Some(known) = known else {
            return out.push(Stmt::new(StmtKind::If { condition, then, otherwise }, pos));
        };
        if !matches!(condition.kind, ExprKind::Constant(_)) {
            out.push(Stmt::discard(condition));
        }
        out.push(Stmt::new(StmtKind::Block(if known { then } else { otherwise }), pos));
    }

    /// A condition without the operands that are never evaluated, and its value if that is known. Like Go's
    /// compiler, this doesn't look inside parentheses.
    pub(super) fn condition(&mut self, expr: &ast::Expr) -> (Expr, Option<bool>) {
        if let Some(value) = self.info().constant(expr.id).and_then(goesc_check::Constant::as_bool) {
            return (self.expr(expr), Some(value));
        }
        let (kind, known) = match expr.kind {
            ast::ExprKind::Unary { op: ast::UnaryOp::Not, operand } => {
                let (operand, known) = self.condition(operand);
                (ExprKind::Unary(UnaryOp::Not, Box::new(operand)), known.map(|known| !known))
            }
            ast::ExprKind::Binary { op: op @ (ast::BinaryOp::AndAnd | ast::BinaryOp::OrOr), left, right } => {
                let decisive = op == ast::BinaryOp::OrOr;
                let (left, left_known) = self.condition(left);
                if left_known == Some(decisive) {
                    return (left, left_known);
                }
                let (right, right_known) = self.condition(right);
                if matches!(left.kind, ExprKind::Constant(_)) {
                    return (right, right_known);
                }
                let join = if decisive { ExprKind::Or } else { ExprKind::And };
                let known = right_known.filter(|&value| value == decisive || left_known.is_some());
                (join(Box::new(left), Box::new(right)), known)
            }
            _ => return (self.expr(expr), None),
        };
        (Expr::new(kind, self.type_of(expr), expr.pos), known)
    }

    /// Lowers the inside of a statement that `break` can leave; and `continue` too, if it has a `next`.
    pub(super) fn breakable<T>(
        &mut self,
        name: Option<Symbol>,
        next: Option<LabelId>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (T, LabelId) {
        let end = self.func_mut().new_label();
        self.frame_mut().breakables.push(Breakable { name, end, next });
        let result = inside(self);
        self.frame_mut().breakables.pop();
        (result, end)
    }

    fn label(&mut self, name: Symbol) -> &mut Label {
        let frame = self.frames.last_mut().expect("the declaration's frame stays");
        let func = &mut self.lowerer.ir.funcs[frame.func];
        frame.labels.entry(name).or_insert_with(|| Label { id: func.new_label(), placed: false })
    }

    fn branch(&mut self, jump: fn(Option<Symbol>) -> Jump, label: Option<ast::Ident>, pos: Pos, out: &mut Vec<Stmt>) {
        self.jump(jump(label.map(|label| label.name)), pos, out);
    }

    pub(super) fn jump(&mut self, jump: Jump, pos: Pos, out: &mut Vec<Stmt>) {
        let candidates = |name: Option<Symbol>| {
            self.frame().breakables.iter().rev().filter(move |breakable| name.is_none() || breakable.name == name)
        };
        let direct = match jump {
            Jump::Break(name) => candidates(name).next().map(|target| StmtKind::Break(target.end)),
            Jump::Continue(name) => candidates(name).find_map(|target| target.next).map(StmtKind::Continue),
            Jump::Goto(name) => Some(StmtKind::Goto(self.label(name).id)),
            Jump::Return => self.frame().range_body.is_none().then(|| StmtKind::Return(Vec::new())),
        };
        match direct {
            Some(kind) => out.push(Stmt::new(kind, pos)),
            None => self.leave_range_body(jump, pos, out),
        }
    }
}
