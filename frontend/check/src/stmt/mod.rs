//! Statements. Where control may go is checked afterwards, in `flow`.

mod assignments;
mod flow;
mod range;
mod switch;

use goesc_syntax::Span;
use goesc_syntax::ast::{BinaryOp, Block, CommClause, Expr, ExprKind, Ident, Stmt, StmtKind, UnaryOp};

use crate::expr::Operand;
use crate::{Basic, ChanDir, Checker, Mode, ObjectId, ObjectKind, TypeId};

impl<'a> Checker<'a> {
    pub(crate) fn statements(&mut self, stmts: &'a [Stmt<'a>]) {
        for stmt in stmts {
            if self.has_enough_errors() {
                return;
            }
            self.statement(stmt);
        }
    }

    fn block(&mut self, block: &'a Block<'a>) {
        self.in_scope(|checker| checker.statements(block.stmts));
    }

    fn optional_statement(&mut self, stmt: Option<&'a Stmt<'a>>) {
        stmt.into_iter().for_each(|stmt| self.statement(stmt));
    }

    fn statement(&mut self, stmt: &'a Stmt<'a>) {
        match stmt.kind {
            StmtKind::Empty
            | StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Goto(_)
            | StmtKind::Fallthrough => {}
            StmtKind::Decl(decl) => {
                self.local_declaration(decl);
                if self.resolving.is_empty() {
                    self.run_postponed();
                }
            }
            StmtKind::Labeled { stmt, .. } => self.statement(stmt),
            StmtKind::Expr(expr) => _ = self.expression_statement(expr),
            StmtKind::Send { channel, value } => _ = self.send(channel, value),
            StmtKind::IncDec { target, op } => _ = self.increment(target, op),
            StmtKind::Assign { targets, values } => self.assignment(targets, values),
            StmtKind::OpAssign { target, op, value } => _ = self.operator_assignment(target, op, value),
            StmtKind::Define { targets, values } => self.short_declaration(stmt.pos, targets, values),
            StmtKind::Go(call) => _ = self.delayed_call("go", call),
            StmtKind::Defer(call) => _ = self.delayed_call("defer", call),
            StmtKind::Return(values) => self.return_statement(stmt.span, values),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If(branch) => self.in_scope(|checker| {
                checker.optional_statement(branch.init);
                checker.condition(branch.condition, "if");
                checker.block(branch.then);
                checker.optional_statement(branch.otherwise);
            }),
            StmtKind::Switch(switch) => self.in_scope(|checker| checker.switch(switch)),
            StmtKind::TypeSwitch(switch) => self.in_scope(|checker| checker.type_switch(switch)),
            StmtKind::Select(clauses) => self.select(clauses),
            StmtKind::For(repeat) => self.in_scope(|checker| {
                checker.optional_statement(repeat.init);
                repeat.condition.map(|condition| checker.condition(condition, "for"));
                if let Some(Stmt { pos, kind: StmtKind::Define { .. }, .. }) = repeat.post {
                    checker.error(*pos, "cannot declare in post statement of for loop");
                }
                checker.in_scope(|checker| checker.optional_statement(repeat.post));
                checker.block(repeat.body);
            }),
            StmtKind::Range(range) => self.in_scope(|checker| checker.range(range)),
        }
    }

    fn condition(&mut self, expr: &'a Expr<'a>, keyword: &str) -> Option<()> {
        let mut condition = self.value(expr)?;
        if !self.all_basic(condition.ty, Basic::is_boolean) {
            return self.fail(expr.span, format!("non-boolean condition in {keyword} statement"));
        }
        self.convert_untyped(&mut condition, TypeId::BOOL)
    }

    fn expression_statement(&mut self, expr: &'a Expr<'a>) -> Option<()> {
        let operand = self.any_expr(expr)?;
        match operand.mode {
            _ if is_receive(expr) || self.is_call_with_effect(expr) => Some(()),
            Mode::Builtin | Mode::Type => self.require_single(&operand),
            _ => self.refuse("", &operand, " is not used"),
        }
    }

    /// Whether a checked expression is a call that may stand as a statement.
    fn is_call_with_effect(&self, expr: &Expr) -> bool {
        let ExprKind::Call { callee, .. } = expr.unparen().kind else { return false };
        match self.info.mode(callee.id) {
            Mode::Builtin => matches!(self.kind_of(callee), Some(ObjectKind::Builtin(builtin)) if builtin.has_effect()),
            mode => mode != Mode::Type,
        }
    }

    fn delayed_call(&mut self, keyword: &str, expr: &'a Expr<'a>) -> Option<()> {
        let operand = self.any_expr(expr);
        match expr.kind {
            ExprKind::Call { .. } if self.is_call_with_effect(expr) => Some(()),
            ExprKind::Call { callee, .. } if self.info.mode(callee.id) == Mode::Type => {
                self.refuse(&format!("{keyword} requires function call, not conversion "), &operand?, "")
            }
            ExprKind::Call { .. } => self.refuse(&format!("{keyword} discards result of "), &operand?, ""),
            ExprKind::Paren(_) => self.fail(expr.span, format!("expression in {keyword} must not be parenthesized")),
            _ => self.fail(expr.span, format!("expression in {keyword} must be function call")),
        }
    }

    fn send(&mut self, channel: &'a Expr<'a>, value: &'a Expr<'a>) -> Option<Operand<'a>> {
        let elem = self.value(channel).and_then(|channel| self.channel_element(&channel, ChanDir::Send));
        self.assign_expr(value, elem.unwrap_or(TypeId::INVALID), &"send")
    }

    fn increment(&mut self, target: &'a Expr<'a>, op: BinaryOp) -> Option<()> {
        let operand = self.value(target)?;
        if !self.all_basic(operand.ty, Basic::is_numeric) {
            let (text, ty) = (self.text(target), self.show(operand.ty));
            return self.fail(target.span, format!("invalid operation: {text}{op}{op} (non-numeric type {ty})"));
        }
        self.require_assignable_place(&operand)
    }

    fn select(&mut self, clauses: &'a [CommClause<'a>]) {
        self.check_single_default(
            "select",
            clauses.iter().filter(|clause| clause.comm.is_none()).map(|clause| clause.span),
        );
        for clause in clauses {
            self.in_scope(|checker| {
                if let Some(comm) = clause.comm.filter(|comm| !is_communication(comm)) {
                    return checker.error(comm.span, "select case must be send or receive (possibly with assignment)");
                }
                checker.optional_statement(clause.comm);
                checker.statements(clause.body);
            });
        }
    }

    fn check_single_default(&mut self, keyword: &str, mut defaults: impl Iterator<Item = Span>) {
        let Some(first) = defaults.next() else { return };
        for extra in defaults {
            let at = self.parser.sources().location(first.start);
            self.error(extra.start, format!("multiple defaults in {keyword} (first at {at})"));
        }
    }

    /// Puts a variable in scope. Unless it is `excused` by an error in its declaration, it must be used.
    pub(crate) fn declare_variable(&mut self, ident: Ident, ty: TypeId, excused: bool) -> ObjectId {
        let object = self.define(ident, ty, ObjectKind::Local);
        self.declare(object);
        if !self.context.trusted && !excused && !self.is_in_snippet() && !ident.name.is_blank() && ty != TypeId::INVALID
        {
            self.variables.push(object);
        }
        object
    }

    pub(crate) fn check_unused_variables(&mut self) {
        for object in std::mem::take(&mut self.variables) {
            if !self.objects[object].used {
                self.error(self.span_of(object), format!("declared and not used: {}", self.objects[object].name));
            }
        }
    }
}

fn is_receive(expr: &Expr) -> bool {
    matches!(expr.unparen().kind, ExprKind::Unary { op: UnaryOp::Receive, .. })
}

fn is_communication(stmt: &Stmt) -> bool {
    match stmt.kind {
        StmtKind::Send { .. } => true,
        StmtKind::Expr(expr) | StmtKind::Assign { values: [expr], .. } | StmtKind::Define { values: [expr], .. } => {
            is_receive(expr)
        }
        _ => false,
    }
}
