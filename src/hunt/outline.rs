//! What the syntax tree knows and the IR has dropped: how far each expression reaches, and where the branches are.

use goesc_syntax::ast::{CaseClause, Decl, Expr, ExprKind, File, Stmt, StmtKind};
use goesc_syntax::{NodeId, Pos, SourceFile, Span};
use hashbrown::HashMap;

#[derive(Default)]
pub struct Outline {
    /// The expressions of function bodies and variable initialisers, each after its operands.
    pub expressions: Vec<(NodeId, Span)>,
    /// The whole span of each node, by the position at which the compiler reports it.
    extents: HashMap<Pos, Span>,
    /// For the nodes that have others inside them, the part that has none: a callee, a literal's type, a keyword.
    heads: HashMap<Pos, Span>,
    /// The arms of each `if`, `switch` and `select`.
    branches: Vec<Span>,
}

impl Outline {
    pub fn of(file: &File) -> Self {
        let mut outline = Self::default();
        file.decls.iter().for_each(|decl| outline.decl(decl));
        outline
    }

    pub fn extent(&self, file: &SourceFile, pos: Pos, is_whole: bool) -> Span {
        let line = file.line_span(file.physical_location(pos).line).unwrap_or(pos.into());
        let span =
            self.heads.get(&pos).filter(|_| !is_whole).or(self.extents.get(&pos)).copied().unwrap_or_else(|| {
                let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
                Span::new(pos, pos.plus(file.bytes()[file.offset(pos)..].iter().take_while(is_in_name).count().max(1)))
            });
        let start = span.start.max(line.start);
        let span = Span::new(start, span.end.clamp(start, line.end));
        let text = &file.bytes()[file.range(span)];
        let start = span.start.plus(text.len() - text.trim_ascii_start().len());
        Span::new(start, start.plus(text.trim_ascii().len()))
    }

    /// Whether `pos` is in a branch that `origin` is not in.
    pub fn branches_off(&self, origin: Pos, pos: Pos) -> bool {
        self.branches.iter().any(|branch| branch.contains(pos) && !branch.contains(origin))
    }

    fn decl(&mut self, decl: &Decl) {
        match decl {
            Decl::Var(specs) => specs.iter().for_each(|spec| self.exprs(spec.values)),
            Decl::Func(func) => func.body.iter().for_each(|body| self.stmts(body.stmts)),
            Decl::Const(_) | Decl::Type(_) => {}
        }
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr<'e>>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn stmts<'s>(&mut self, stmts: impl IntoIterator<Item = &'s Stmt<'s>>) {
        stmts.into_iter().for_each(|stmt| self.stmt(stmt));
    }

    fn expr<'e>(&mut self, expr: &'e Expr<'e>) {
        match expr.kind {
            ExprKind::Composite { elements, .. } => self.exprs(elements),
            ExprKind::FuncLit { body, .. } => self.stmts(body.stmts),
            ExprKind::KeyValue { key: left, value: right } | ExprKind::Binary { left, right, .. } => {
                self.exprs([left, right]);
            }
            ExprKind::Paren(base)
            | ExprKind::Selector { base, .. }
            | ExprKind::Assert { base, .. }
            | ExprKind::Unary { operand: base, .. } => self.expr(base),
            ExprKind::Index { base, indices: rest } | ExprKind::Call { callee: base, args: rest, .. } => {
                self.exprs([base].into_iter().chain(rest));
            }
            ExprKind::Slice { base, low, high, max } => self.exprs([Some(base), low, high, max].into_iter().flatten()),
            _ => {}
        }
        self.expressions.push((expr.id, expr.span));
        self.extents.entry(expr.pos).or_insert(expr.span);
        let end_of_head = match expr.kind {
            ExprKind::Call { callee: head, .. } | ExprKind::Composite { ty: Some(head), .. } => head.span.end,
            ExprKind::Unary { operand: Expr { kind: ExprKind::Composite { ty: Some(ty), .. }, .. }, .. } => ty.span.end,
            ExprKind::Composite { .. } => expr.pos.plus(1),
            ExprKind::FuncLit { .. } => expr.span.start.plus("func".len()),
            _ => return,
        };
        self.heads.insert(expr.pos, Span::new(expr.span.start, end_of_head));
    }

    fn stmt<'s>(&mut self, stmt: &'s Stmt<'s>) {
        match stmt.kind {
            StmtKind::Decl(decl) => self.decl(&decl),
            StmtKind::Labeled { stmt, .. } => self.stmt(stmt),
            StmtKind::Expr(expr)
            | StmtKind::IncDec { target: expr, .. }
            | StmtKind::Go(expr)
            | StmtKind::Defer(expr) => {
                self.expr(expr);
            }
            StmtKind::Send { channel: target, value } | StmtKind::OpAssign { target, value, .. } => {
                self.exprs([target, value]);
            }
            StmtKind::Assign { targets, values } | StmtKind::Define { targets, values } => {
                self.exprs(targets.iter().chain(values));
            }
            StmtKind::Return(values) => self.exprs(values),
            StmtKind::Block(block) => self.stmts(block.stmts),
            StmtKind::If(it) => {
                self.branches.extend([it.then.span].into_iter().chain(it.otherwise.map(|otherwise| otherwise.span)));
                self.expr(it.condition);
                self.stmts(it.init.into_iter().chain(it.then.stmts).chain(it.otherwise));
            }
            StmtKind::Switch(it) => self.switch(it.init, it.tag, it.clauses),
            StmtKind::TypeSwitch(it) => self.switch(it.init, Some(it.subject), it.clauses),
            StmtKind::Select(clauses) => {
                self.branches.extend(clauses.iter().map(|clause| Span::new(clause.colon, clause.span.end)));
                self.stmts(clauses.iter().flat_map(|clause| clause.comm.into_iter().chain(clause.body)));
            }
            StmtKind::For(it) => {
                self.exprs(it.condition);
                self.stmts(it.init.into_iter().chain(it.post).chain(it.body.stmts));
            }
            StmtKind::Range(it) => {
                self.exprs(it.targets.iter().chain([it.subject]));
                self.stmts(it.body.stmts);
            }
            _ => {}
        }
        self.extents.entry(stmt.pos).or_insert(stmt.span);
        let end_of_head = match stmt.kind {
            StmtKind::Assign { targets: [.., last], .. } | StmtKind::Define { targets: [.., last], .. } => {
                last.span.end
            }
            StmtKind::Send { .. } => stmt.pos.plus("<-".len()),
            StmtKind::Return(_) => stmt.pos.plus("return".len()),
            StmtKind::Go(_) => stmt.pos.plus("go".len()),
            StmtKind::Defer(_) => stmt.pos.plus("defer".len()),
            _ => return,
        };
        self.heads.insert(stmt.pos, Span::new(stmt.span.start, end_of_head));
    }

    fn switch<'s>(&mut self, init: Option<&'s Stmt<'s>>, tag: Option<&'s Expr<'s>>, clauses: &'s [CaseClause<'s>]) {
        self.branches.extend(clauses.iter().map(|clause| Span::new(clause.colon, clause.span.end)));
        self.exprs(tag.into_iter().chain(clauses.iter().flat_map(|clause| clause.values)));
        self.stmts(init.into_iter().chain(clauses.iter().flat_map(|clause| clause.body)));
    }
}
