//! The user's syntax trees, indexed so that they can be read upwards, and from a declaration to its uses.

use std::cmp::Reverse;

use goesc_check::{Info, ObjectId, Selection};
use goesc_syntax::ast::{CaseClause, Decl, Expr, ExprKind, File, FuncDecl, Stmt, StmtKind};
use goesc_syntax::{NodeId, Pos, Span};
use hashbrown::HashMap;

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Func(&'a FuncDecl<'a>),
    Stmt(&'a Stmt<'a>),
    Expr(&'a Expr<'a>),
}

#[derive(Default)]
pub struct Syntax<'a> {
    /// In the order in which they start, each before its parts.
    nodes: Vec<Node<'a>>,
    parents: HashMap<NodeId, Node<'a>>,
    /// Each name, `pkg.Name` and `x.method` that stands for an object. That includes the left of `:=`.
    mentions: HashMap<ObjectId, Vec<&'a Expr<'a>>>,
}

impl<'a> Node<'a> {
    /// The functions, and the initialisers of package variables.
    pub fn roots(file: &'a File<'a>) -> impl Iterator<Item = Self> {
        file.decls.iter().flat_map(|&decl| Self::in_decl(decl))
    }

    pub fn id(self) -> NodeId {
        match self {
            Self::Func(func) => func.id,
            Self::Stmt(stmt) => stmt.id,
            Self::Expr(expr) => expr.id,
        }
    }

    pub fn span(self) -> Span {
        match self {
            Self::Func(func) => func.span,
            Self::Stmt(stmt) => stmt.span,
            Self::Expr(expr) => expr.span,
        }
    }

    pub fn expr(self) -> Option<&'a Expr<'a>> {
        if let Self::Expr(expr) = self { Some(expr) } else { None }
    }

    pub fn stmt(self) -> Option<&'a Stmt<'a>> {
        if let Self::Stmt(stmt) = self { Some(stmt) } else { None }
    }

    /// A declared function, or a literal.
    pub fn is_function(self) -> bool {
        matches!(self, Self::Func(_) | Self::Expr(Expr { kind: ExprKind::FuncLit { .. }, .. }))
    }

    /// The lists of statements that it has between its own braces.
    pub fn lists(self) -> Vec<&'a [Stmt<'a>]> {
        match self {
            Self::Func(func) => Vec::from_iter(func.body.map(|body| body.stmts)),
            Self::Expr(Expr { kind: ExprKind::FuncLit { body, .. }, .. }) => vec![body.stmts],
            Self::Expr(_) => Vec::new(),
            Self::Stmt(stmt) => match stmt.kind {
                StmtKind::Block(block) => vec![block.stmts],
                StmtKind::If(it) => vec![it.then.stmts],
                StmtKind::For(it) => vec![it.body.stmts],
                StmtKind::Range(it) => vec![it.body.stmts],
                StmtKind::Switch(it) => it.clauses.iter().map(|clause| clause.body).collect(),
                StmtKind::TypeSwitch(it) => it.clauses.iter().map(|clause| clause.body).collect(),
                StmtKind::Select(clauses) => clauses.iter().map(|clause| clause.body).collect(),
                _ => Vec::new(),
            },
        }
    }

    /// The arms of an `if`, a `switch` or a `select`.
    pub fn branches(self) -> Vec<Span> {
        let arm = |clause: &CaseClause| Span::new(clause.colon, clause.span.end);
        match self.stmt().map(|stmt| stmt.kind) {
            Some(StmtKind::If(it)) => [it.then.span].into_iter().chain(it.otherwise.map(|stmt| stmt.span)).collect(),
            Some(StmtKind::Switch(it)) => it.clauses.iter().map(arm).collect(),
            Some(StmtKind::TypeSwitch(it)) => it.clauses.iter().map(arm).collect(),
            Some(StmtKind::Select(clauses)) => clauses.iter().map(|it| Span::new(it.colon, it.span.end)).collect(),
            _ => Vec::new(),
        }
    }

    /// In the order of the source. Types are left out, unless they stand where a value could.
    pub fn parts(self) -> Vec<Self> {
        let mut parts = match self {
            Self::Func(_) => Vec::new(),
            Self::Stmt(stmt) => Self::heading(stmt),
            Self::Expr(expr) => Self::operands(expr),
        };
        parts.extend(self.lists().into_iter().flatten().map(Self::Stmt));
        parts.sort_by_key(|part| part.span().start);
        parts
    }

    fn in_decl(decl: Decl<'a>) -> Vec<Self> {
        match decl {
            Decl::Var(specs) => exprs(specs.iter().flat_map(|spec| spec.values)),
            Decl::Func(func) => vec![Self::Func(func)],
            Decl::Const(_) | Decl::Type(_) => Vec::new(),
        }
    }

    fn operands(expr: &'a Expr<'a>) -> Vec<Self> {
        match expr.kind {
            ExprKind::Composite { elements, .. } => exprs(elements),
            ExprKind::KeyValue { key: left, value: right } | ExprKind::Binary { left, right, .. } => {
                exprs([left, right])
            }
            ExprKind::Paren(base)
            | ExprKind::Selector { base, .. }
            | ExprKind::Assert { base, .. }
            | ExprKind::Unary { operand: base, .. } => exprs([base]),
            ExprKind::Index { base, indices: rest } | ExprKind::Call { callee: base, args: rest, .. } => {
                exprs([base].into_iter().chain(rest))
            }
            ExprKind::Slice { base, low, high, max } => exprs([Some(base), low, high, max].into_iter().flatten()),
            _ => Vec::new(),
        }
    }

    /// The parts of a statement that are not in [`Self::lists`].
    fn heading(stmt: &'a Stmt<'a>) -> Vec<Self> {
        let with = |mut parts: Vec<Self>, stmts: [Option<&'a Stmt<'a>>; 2]| {
            parts.extend(stmts.into_iter().flatten().map(Self::Stmt));
            parts
        };
        let cases = |clauses: &'a [CaseClause<'a>]| clauses.iter().flat_map(|clause| clause.values);
        match stmt.kind {
            StmtKind::Decl(decl) => Self::in_decl(decl),
            StmtKind::Labeled { stmt, .. } => vec![Self::Stmt(stmt)],
            StmtKind::Expr(it) | StmtKind::IncDec { target: it, .. } | StmtKind::Go(it) | StmtKind::Defer(it) => {
                exprs([it])
            }
            StmtKind::Send { channel: target, value } | StmtKind::OpAssign { target, value, .. } => {
                exprs([target, value])
            }
            StmtKind::Assign { targets, values } | StmtKind::Define { targets, values } => {
                exprs(targets.iter().chain(values))
            }
            StmtKind::Return(values) => exprs(values),
            StmtKind::If(it) => with(exprs([it.condition]), [it.init, it.otherwise]),
            StmtKind::Switch(it) => with(exprs(it.tag.into_iter().chain(cases(it.clauses))), [it.init, None]),
            StmtKind::TypeSwitch(it) => with(exprs([it.subject].into_iter().chain(cases(it.clauses))), [it.init, None]),
            StmtKind::Select(clauses) => clauses.iter().filter_map(|clause| clause.comm).map(Self::Stmt).collect(),
            StmtKind::For(it) => with(exprs(it.condition), [it.init, it.post]),
            StmtKind::Range(it) => exprs(it.targets.iter().chain([it.subject])),
            _ => Vec::new(),
        }
    }
}

fn exprs<'a>(exprs: impl IntoIterator<Item = &'a Expr<'a>>) -> Vec<Node<'a>> {
    exprs.into_iter().map(Node::Expr).collect()
}

impl<'a> Syntax<'a> {
    /// `files` are in the order of their positions.
    pub fn of(files: &[&'a File<'a>], info: &Info) -> Self {
        let mut syntax = Self::default();
        let mut waiting: Vec<_> = files.iter().flat_map(|file| Node::roots(file)).collect();
        waiting.reverse();
        while let Some(node) = waiting.pop() {
            syntax.nodes.push(node);
            let object = match info.selection(node.id()) {
                Some(Selection::Method(method) | Selection::MethodExpr(method)) => method.func,
                _ => info.object_of(node.id()),
            };
            if let Some((expr, object)) = node.expr().zip(object) {
                syntax.mentions.entry(object).or_default().push(expr);
            }
            for part in node.parts().into_iter().rev() {
                syntax.parents.insert(part.id(), node);
                waiting.push(part);
            }
        }
        // A snippet's statements may stand between its functions.
        syntax.nodes.sort_by_key(|node| (node.span().start, Reverse(node.span().end)));
        syntax
    }

    pub fn all(&self) -> impl Iterator<Item = Node<'a>> {
        self.nodes.iter().copied()
    }

    pub fn within(&self, span: Span) -> impl Iterator<Item = Node<'a>> {
        let [from, to] = [span.start, span.end].map(|pos| self.nodes.partition_point(|node| node.span().start < pos));
        self.nodes[from..to].iter().copied().filter(move |node| node.span().end <= span.end)
    }

    pub fn parent(&self, id: NodeId) -> Option<Node<'a>> {
        self.parents.get(&id).copied()
    }

    /// `node`, and then all that it is part of.
    pub fn outwards(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(Some(node), |node| self.parent(node.id()))
    }

    /// The innermost node that has `pos` in it.
    pub fn at(&self, pos: Pos) -> Option<Node<'a>> {
        let last = *self.nodes[..self.nodes.partition_point(|node| node.span().start <= pos)].last()?;
        self.outwards(last).find(|node| node.span().contains(pos))
    }

    pub fn mentions(&self, object: ObjectId) -> &[&'a Expr<'a>] {
        self.mentions.get(&object).map_or(&[], Vec::as_slice)
    }

    /// The call in which this mention of a function is the callee, with type arguments or without.
    pub fn call_by(&self, mention: &Expr) -> Option<&'a Expr<'a>> {
        let outer = self.parent(mention.id)?.expr()?;
        match outer.kind {
            ExprKind::Call { callee, .. } if callee.id == mention.id => Some(outer),
            ExprKind::Index { base, .. } | ExprKind::Paren(base) if base.id == mention.id => self.call_by(outer),
            _ => None,
        }
    }

    /// The loops of its own function that have `node` in their bodies, innermost first.
    pub fn loops_around(&self, node: Node<'a>) -> impl Iterator<Item = &'a Stmt<'a>> {
        let stmts = self.outwards(node).skip(1).take_while(|outer| !outer.is_function()).filter_map(Node::stmt);
        stmts.filter(move |stmt| match stmt.kind {
            StmtKind::For(it) => it.body.span.contains(node.span().start),
            StmtKind::Range(it) => it.body.span.contains(node.span().start),
            _ => false,
        })
    }
}
