//! What the syntax tree knows and the IR has dropped: how far each expression reaches, and where the branches are.

use goesc_syntax::ast::{Expr, ExprKind, File, Stmt, StmtKind};
use goesc_syntax::{NodeId, Pos, SourceFile, Span};
use hashbrown::HashMap;

use super::syntax::Node;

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
    pub fn of<'a>(file: &'a File<'a>) -> Self {
        let mut outline = Self::default();
        Node::roots(file).for_each(|root| outline.add(root));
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

    pub fn branches_around(&self, pos: Pos) -> u32 {
        self.branches.iter().filter(|branch| branch.contains(pos)).count() as u32
    }

    fn add(&mut self, node: Node) {
        node.parts().into_iter().for_each(|part| self.add(part));
        self.branches.extend(node.branches());
        let (pos, end_of_head) = match node {
            Node::Func(_) => return,
            Node::Stmt(stmt) => (stmt.pos, end_of_stmt_head(stmt)),
            Node::Expr(expr) => {
                self.expressions.push((expr.id, expr.span));
                (expr.pos, end_of_expr_head(expr))
            }
        };
        self.extents.entry(pos).or_insert(node.span());
        self.heads.extend(end_of_head.map(|end| (pos, Span::new(node.span().start, end))));
    }
}

fn end_of_expr_head(expr: &Expr) -> Option<Pos> {
    Some(match expr.kind {
        ExprKind::Call { callee: head, .. } | ExprKind::Composite { ty: Some(head), .. } => head.span.end,
        ExprKind::Unary { operand: Expr { kind: ExprKind::Composite { ty: Some(ty), .. }, .. }, .. } => ty.span.end,
        ExprKind::Composite { .. } => expr.pos.plus(1),
        ExprKind::FuncLit { .. } => expr.span.start.plus("func".len()),
        _ => return None,
    })
}

fn end_of_stmt_head(stmt: &Stmt) -> Option<Pos> {
    Some(match stmt.kind {
        StmtKind::Assign { targets: [.., last], .. } | StmtKind::Define { targets: [.., last], .. } => last.span.end,
        StmtKind::Send { .. } => stmt.pos.plus("<-".len()),
        StmtKind::Return(_) => stmt.pos.plus("return".len()),
        StmtKind::Go(_) => stmt.pos.plus("go".len()),
        StmtKind::Defer(_) => stmt.pos.plus("defer".len()),
        _ => return None,
    })
}
