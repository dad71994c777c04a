//! Where control may go in one function: labels, jumps, `fallthrough` and terminating statements.
//!
//! One walk over the body says of each statement whether it terminates (spec: Terminating statements). A
//! `break` marks its target on the way, which is then known when the walk comes back to that. Jumps with
//! `goto` are judged at the end, by position, once all labels are known.

use goesc_syntax::ast::{Block, CaseClause, Decl, Expr, ExprKind, Ident, Stmt, StmtKind};
use goesc_syntax::{Diagnostic, Span, Symbol};
use hashbrown::HashMap;

use crate::{Builtin, Checker, Mode, ObjectKind};

struct JumpChecker<'c, 'a> {
    checker: &'c mut Checker<'a>,
    labels: HashMap<Symbol, Label>,
    /// The enclosing statements that `break` can leave, outermost first.
    targets: Vec<Target>,
    /// Labelled jumps, other than a `break` or `continue` that has found its statement.
    jumps: Vec<(&'static str, Ident)>,
}

struct Label {
    ident: Ident,
    point: Point,
    used: bool,
}

/// A point in a list of statements.
#[derive(Clone, Copy)]
struct Point {
    block: Span,
    /// The latest declaration of a variable in this block.
    last_variable: Option<Ident>,
}

struct Target {
    label: Option<Symbol>,
    is_loop: bool,
    is_left: bool,
}

const OUT_OF_PLACE: &str = "fallthrough statement out of place";

impl<'a> Checker<'a> {
    pub(crate) fn check_flow(&mut self, body: &'a Block<'a>, must_return: bool) {
        let mut flow = JumpChecker { checker: self, labels: HashMap::new(), targets: Vec::new(), jumps: Vec::new() };
        let terminates = flow.block(body);
        flow.resolve_jumps();
        if must_return && !terminates {
            self.error(Span::new(body.closing_brace(), body.span.end), "missing return");
        }
    }
}

impl JumpChecker<'_, '_> {
    fn block(&mut self, block: &Block) -> bool {
        self.list(block.span, block.stmts, Some(OUT_OF_PLACE))
    }

    /// `fallthrough` is why the last statement may not be one.
    fn list(&mut self, block: Span, stmts: &[Stmt], fallthrough: Option<&str>) -> bool {
        let (mut point, mut terminates) = (Point { block, last_variable: None }, false);
        for (index, stmt) in stmts.iter().enumerate() {
            let fallthrough = if index + 1 == stmts.len() { fallthrough } else { Some(OUT_OF_PLACE) };
            let (mut stmt, mut label) = (stmt, None);
            while let StmtKind::Labeled { label: ident, stmt: inner } = stmt.kind {
                self.define_label(ident, point);
                stmt = inner;
                label = (!ident.name.is_blank()).then_some(ident.name);
            }
            match stmt.kind {
                StmtKind::Define { targets, .. } => point.last_variable = targets[0].as_ident(),
                StmtKind::Decl(Decl::Var([spec, ..])) => point.last_variable = Some(spec.names[0]),
                StmtKind::Fallthrough if let Some(message) = fallthrough => self.checker.error(stmt.span, message),
                _ => {}
            }
            terminates = self.statement(stmt, label);
        }
        terminates
    }

    /// Returns whether the statement terminates.
    fn statement(&mut self, stmt: &Stmt, label: Option<Symbol>) -> bool {
        match stmt.kind {
            StmtKind::Return(_) | StmtKind::Fallthrough => true,
            StmtKind::Goto(ident) => {
                self.jumps.push(("goto", ident));
                true
            }
            StmtKind::Break(ident) => self.leave(stmt.span, ident, false),
            StmtKind::Continue(ident) => self.leave(stmt.span, ident, true),
            StmtKind::Expr(expr) => self.is_panic(expr),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If(branch) => {
                self.block(branch.then) & branch.otherwise.is_some_and(|other| self.statement(other, None))
            }
            StmtKind::For(repeat) => self.breakable(label, true, |flow| {
                flow.block(repeat.body);
                repeat.condition.is_none()
            }),
            StmtKind::Range(range) => self.breakable(label, true, |flow| {
                flow.block(range.body);
                false
            }),
            StmtKind::Switch(switch) => self.breakable(label, false, |flow| flow.cases(switch.clauses, None)),
            StmtKind::TypeSwitch(switch) => self
                .breakable(label, false, |flow| flow.cases(switch.clauses, Some("cannot fallthrough in type switch"))),
            StmtKind::Select(clauses) => self.breakable(label, false, |flow| {
                clauses.iter().fold(true, |all, clause| {
                    flow.list(clause_span(clause.span, clause.body), clause.body, Some(OUT_OF_PLACE)) & all
                })
            }),
            _ => false,
        }
    }

    fn breakable(&mut self, label: Option<Symbol>, is_loop: bool, inside: impl FnOnce(&mut Self) -> bool) -> bool {
        self.targets.push(Target { label, is_loop, is_left: false });
        inside(self) & self.targets.pop().is_some_and(|target| !target.is_left)
    }

    fn cases(&mut self, clauses: &[CaseClause], fallthrough: Option<&str>) -> bool {
        let mut terminates = clauses.iter().any(|clause| clause.values.is_empty());
        for (index, clause) in clauses.iter().enumerate() {
            let final_case = (index + 1 == clauses.len()).then_some("cannot fallthrough final case in switch");
            terminates &= self.list(clause_span(clause.span, clause.body), clause.body, fallthrough.or(final_case));
        }
        terminates
    }

    fn is_panic(&self, expr: &Expr) -> bool {
        let ExprKind::Call { callee, .. } = expr.unparen().kind else { return false };
        self.checker.info.mode(callee.id) == Mode::Builtin
            && matches!(self.checker.kind_of(callee), Some(ObjectKind::Builtin(Builtin::Panic)))
    }

    /// A `break` or `continue`, neither of which terminates.
    fn leave(&mut self, span: Span, label: Option<Ident>, continues: bool) -> bool {
        let fits = |target: &&mut Target| {
            (target.is_loop || !continues) && label.is_none_or(|label| target.label == Some(label.name))
        };
        match (self.targets.iter_mut().rev().find(fits), label) {
            (Some(target), _) => {
                target.is_left |= !continues;
                label
                    .and_then(|label| self.labels.get_mut(&label.name))
                    .into_iter()
                    .for_each(|label| label.used = true);
            }
            (None, Some(label)) => self.jumps.push((if continues { "continue" } else { "break" }, label)),
            (None, None) if continues => self.checker.error(span, "continue is not in a loop"),
            (None, None) => self.checker.error(span, "break is not in a loop, switch, or select"),
        }
        false
    }

    fn define_label(&mut self, ident: Ident, point: Point) {
        if !ident.name.is_blank()
            && let Err(taken) = self.labels.try_insert(ident.name, Label { ident, point, used: false })
        {
            let earlier = self.checker.parser.sources().location(taken.entry.get().ident.pos);
            self.checker.error(ident.span(), format!("label {} already defined at {earlier}", ident.name));
        }
    }

    fn resolve_jumps(&mut self) {
        let sources = self.checker.parser.sources();
        for &(keyword, ident) in &self.jumps {
            let name = ident.name;
            let point = self.labels.get_mut(&name).map(|label| {
                label.used = true;
                label.point
            });
            let message = match point {
                None if keyword == "goto" => format!("label {name} not defined"),
                None => format!("{keyword} label not defined: {name}"),
                Some(_) if keyword != "goto" => format!("invalid {keyword} label {name}"),
                Some(Point { block, .. }) if !block.contains(ident.pos) => {
                    format!("goto {name} jumps into block starting at {}", sources.location(block.start))
                }
                Some(Point { last_variable: Some(variable), .. }) if variable.pos > ident.pos => {
                    format!(
                        "goto {name} jumps over declaration of {} at {}",
                        variable.name,
                        sources.location(variable.pos)
                    )
                }
                Some(_) => continue,
            };
            self.checker.error(ident.span(), message);
        }
        for label in self.labels.values().filter(|label| !label.used) {
            self.checker.report(Diagnostic::new(
                label.ident.span(),
                format!("label {} defined and not used", label.ident.name),
            ));
        }
    }
}

fn clause_span(start: Span, body: &[Stmt]) -> Span {
    body.last().map_or(start, |last| start.to(last.span))
}
