//! Statements.

use goesc_ir::{Expr, LabelId, Stmt, StmtKind};

use super::Translator;
use goesc_code::Op;
use goesc_code::graph::BlockId;

impl Translator<'_, '_> {
    pub(super) fn statements(&mut self, stmts: &[Stmt]) {
        if self.is_probed() { self.probed_statements(stmts) } else { self.unprobed_statements(stmts) }
    }

    pub(super) fn unprobed_statements(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            let outer = self.move_to(stmt.pos);
            let is_loop = usize::from(matches!(stmt.kind, StmtKind::For(_) | StmtKind::Range(_)));
            self.builder.loop_depth += is_loop;
            self.statement(stmt);
            self.builder.loop_depth -= is_loop;
            self.builder.at.pos = outer;
        }
    }

    pub(super) fn label(&mut self, label: LabelId) -> BlockId {
        *self.labels.entry(label).or_insert_with(|| self.builder.block())
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Declare(var) => self.declare(*var),
            StmtKind::Assign { targets, values, .. } => self.assign(targets, values),
            StmtKind::AssignOk { value, ok, source } => self.assign_ok(value, ok, source),
            StmtKind::Update { target, op, value, site } => self.update(target, *op, value, *site),
            StmtKind::Expr(expr) => drop(self.evaluate_all(expr)),
            StmtKind::Send { channel, value } => self.send(channel, value),
            StmtKind::Block(stmts) => self.statements(stmts),
            StmtKind::If { condition, then, otherwise } => self.if_statement(condition, then, otherwise),
            StmtKind::For(statement) => self.for_loop(statement),
            StmtKind::Range(statement) => self.range(statement),
            StmtKind::Switch(statement) => self.switch(statement),
            StmtKind::TypeSwitch(statement) => self.type_switch(statement),
            StmtKind::Select(statement) => self.select(statement),
            StmtKind::Label(label) => {
                let block = self.label(*label);
                self.builder.start(block);
            }
            StmtKind::Goto(label) | StmtKind::Break(label) | StmtKind::Continue(label) => {
                let block = self.label(*label);
                self.builder.jump(block);
            }
            StmtKind::Fallthrough => {}
            StmtKind::Return(values) => self.return_statement(values),
            StmtKind::Go(func) => {
                let closure = self.evaluate(func);
                self.builder.run(Op::Go, closure.words());
            }
            StmtKind::Defer { func, frame, .. } => {
                let [closure] = self.evaluate(func).split();
                match frame.as_ref().map(|frame| self.evaluate(frame).split()) {
                    Some([frame]) => self.builder.run(Op::DeferOuter, &[frame, closure]),
                    None => self.builder.run(Op::Defer, &[closure]),
                }
            }
        }
    }

    fn if_statement(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) {
        let (yes, no) = (self.builder.block(), self.builder.block());
        let end = if otherwise.is_empty() { no } else { self.builder.block() };
        self.condition(condition, yes, no);
        self.builder.start(yes);
        self.statements(then);
        self.builder.jump(end);
        if !otherwise.is_empty() {
            self.builder.start(no);
            self.statements(otherwise);
        }
        self.builder.start(end);
    }
}
