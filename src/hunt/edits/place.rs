//! The code that allocates, and what rules ask about it and about the code around it.

use goesc_check::{
    Builtin, GoVersion, Info, Mode, ObjectId, ObjectKind, PackageId, Selection, TypeId, TypeKind, TypeStyle, Types,
};
use goesc_ir::SiteKind;
use goesc_syntax::ast::{BinaryOp, Decl, Expr, ExprKind, Stmt, StmtKind, UnaryOp, VarSpec};
use goesc_syntax::{Pos, Span};

use super::draft::KEPT_BREAK;
use crate::hunt::path::EscapePath;
use crate::hunt::syntax::{Node, Syntax};
use crate::hunt::{Allocation, Demand, Hunter};
use crate::report::text::clip;
use crate::session::Session;

/// A sentence quotes this much of an expression.
const LONGEST_QUOTE: usize = 40;

pub struct Place<'h, 'a> {
    pub hunter: &'h Hunter<'h, 'a>,
    pub syntax: &'h Syntax<'a>,
    pub info: &'h Info,
    pub types: &'h Types,
    pub session: &'h Session,
    pub pos: Pos,
    /// The expression or statement that allocates. For a variable, its name or its declaration.
    pub node: Node<'a>,
    /// `None` for a call of the library, unless that is inlined.
    pub allocation: Option<Allocation>,
    pub paths: &'h [EscapePath],
    /// The average size of its heap objects, if a run has measured that.
    pub usual_bytes: Option<u64>,
}

/// A call of a built-in function, or of the standard library.
pub struct Call<'a> {
    pub expr: &'a Expr<'a>,
    /// `append`, `fmt.Sprintf`, or `bytes.Buffer.Write` for a method.
    pub name: String,
    pub receiver: Option<&'a Expr<'a>>,
    pub args: &'a [Expr<'a>],
    /// The last argument has `...`.
    pub is_spread: bool,
}

/// A statement that declares one variable, and that stands in a list of statements.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub stmt: &'a Stmt<'a>,
    pub var: ObjectId,
    pub ty: Option<&'a Expr<'a>>,
    pub value: Option<&'a Expr<'a>>,
}

impl<'h, 'a> Place<'h, 'a> {
    /// `None` outside the user's code.
    pub fn new(
        hunter: &'h Hunter<'h, 'a>,
        session: &'h Session,
        pos: Pos,
        allocation: Option<Allocation>,
        paths: &'h [EscapePath],
    ) -> Option<Self> {
        let (syntax, checker) = (hunter.syntax(), hunter.program.checker());
        let usual_bytes = hunter.measured(pos).map(|it| it.bytes / it.objects);
        let (node, info, types) = (syntax.at(pos)?, &checker.info, &checker.types);
        let mut place = Self { hunter, syntax, info, types, session, pos, node, allocation, paths, usual_bytes };
        // A conversion has the position of its operand.
        while let Some(expr) = place.node.expr()
            && let Some(outer) =
                place.outer(expr).filter(|it| place.converted(it).is_some() || matches!(it.kind, ExprKind::Paren(_)))
            && matches!(place.kind(), Some(SiteKind::StringConversion | SiteKind::Box))
            && allocation.is_some_and(|it| it.ty != place.ty(expr))
        {
            place.node = Node::Expr(outer);
        }
        Some(place)
    }

    // What allocates.

    /// `None` if it is the library that allocates.
    pub fn kind(&self) -> Option<SiteKind> {
        let allocation = self.allocation.filter(|it| it.context.library.is_none())?;
        Some(self.hunter.program.ir().sites[allocation.site].kind)
    }

    pub fn is_library_call(&self) -> bool {
        self.kind().is_none()
    }

    pub fn demand(&self) -> Option<Demand> {
        self.allocation.map(|allocation| allocation.demand)
    }

    /// The expression, if it is a site of this kind.
    pub fn site(&self, kind: SiteKind) -> Option<&'a Expr<'a>> {
        self.node.expr().filter(|_| self.kind() == Some(kind))
    }

    /// The call of the library that allocates, or whose argument is boxed.
    pub fn library_call(&self) -> Option<Call<'a>> {
        let expr = self.node.expr()?;
        self.call(if self.kind() == Some(SiteKind::Box) {
            self.outer(expr)?
        } else {
            self.is_library_call().then_some(expr)?
        })
    }

    /// The declaration of the variable that is allocated, or whose first value is.
    pub fn own_declaration(&self) -> Option<Declaration<'a>> {
        let declared = self.declared_by(self.listed(self.node)?)?;
        let is_own = match self.kind() {
            Some(SiteKind::Variable(_)) => self.declared_at(declared.var) == self.pos,
            Some(SiteKind::Box) => false,
            _ => declared.value.is_some_and(|value| value.id == self.node.id()),
        };
        is_own.then_some(declared)
    }

    /// Whether it escapes, and only by being lent to calls.
    pub fn is_only_lent(&self) -> bool {
        self.allocation.is_some_and(|it| !self.paths.is_empty() && self.hunter.is_only_lent(it, self.paths))
    }

    // Expressions.

    pub fn ty(&self, expr: &Expr) -> TypeId {
        self.info.type_of(expr.id).defaulted()
    }

    pub fn shape(&self, expr: &Expr) -> &'h TypeKind {
        self.types.underlying_kind(self.ty(expr))
    }

    pub fn integer(&self, expr: &Expr) -> Option<i128> {
        self.info.constant(expr.id)?.to_i128()
    }

    pub fn string(&self, expr: &Expr) -> Option<&'h [u8]> {
        self.info.constant(expr.id)?.as_bytes()
    }

    pub fn call(&self, expr: &'a Expr<'a>) -> Option<Call<'a>> {
        library_call(self.hunter, expr)
    }

    pub fn call_of(&self, expr: &'a Expr<'a>, name: &str) -> Option<Call<'a>> {
        self.call(expr).filter(|call| call.name == name)
    }

    /// The `x` of `T(x)`.
    pub fn converted(&self, expr: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
        let ExprKind::Call { callee, args: [operand], .. } = expr.kind else { return None };
        (self.info.mode(callee.id) == Mode::Type).then_some(operand)
    }

    /// The expression that has this one as an operand.
    pub fn outer(&self, expr: &Expr) -> Option<&'a Expr<'a>> {
        self.syntax.parent(expr.id)?.expr()
    }

    /// The statement that has this expression directly.
    pub fn holder(&self, expr: &Expr) -> Option<&'a Stmt<'a>> {
        self.syntax.parent(expr.id)?.stmt()
    }

    pub fn exprs_in(&self, span: Span) -> impl Iterator<Item = &'a Expr<'a>> + use<'h, 'a> {
        self.syntax.within(span).filter_map(Node::expr)
    }

    pub fn stmts_in(&self, span: Span) -> impl Iterator<Item = &'a Stmt<'a>> + use<'h, 'a> {
        self.syntax.within(span).filter_map(Node::stmt)
    }

    /// Whether evaluating it changes nothing, so that it may be moved or repeated.
    pub fn is_pure(&self, expr: &Expr) -> bool {
        self.exprs_in(expr.span).all(|part| match part.kind {
            ExprKind::Call { .. } => {
                self.converted(part).is_some() || self.call(part).is_some_and(|it| it.name == "len" || it.name == "cap")
            }
            ExprKind::Unary { op: UnaryOp::Receive, .. } | ExprKind::FuncLit { .. } => false,
            _ => true,
        })
    }

    /// Whether the code in `span` neither declares nor writes to any variable that `expr` reads.
    pub fn is_unchanged_in(&self, expr: &Expr, span: Span) -> bool {
        self.exprs_in(expr.span).filter_map(|part| self.info.object_of(part.id)).all(|object| {
            let is_changed = |it: &&'a Expr<'a>| span.contains(it.pos) && self.is_written(it);
            !span.contains(self.declared_at(object)) && !self.syntax.mentions(object).iter().any(is_changed)
        })
    }

    // Variables.

    pub fn local(&self, expr: &Expr) -> Option<ObjectId> {
        let checker = self.hunter.program.checker();
        self.info.object_of(expr.id).filter(|&object| matches!(checker.object(object).kind, ObjectKind::Local))
    }

    pub fn name(&self, var: ObjectId) -> &'static str {
        self.hunter.program.checker().object(var).name.as_str()
    }

    pub fn type_of(&self, var: ObjectId) -> TypeId {
        self.hunter.program.checker().object(var).ty
    }

    pub fn declared_at(&self, object: ObjectId) -> Pos {
        self.hunter.program.checker().object(object).pos
    }

    pub fn declaration(&self, var: ObjectId) -> Option<Declaration<'a>> {
        self.declared_by(self.listed(self.syntax.at(self.declared_at(var))?)?).filter(|declared| declared.var == var)
    }

    pub fn declared_by(&self, stmt: &'a Stmt<'a>) -> Option<Declaration<'a>> {
        let (name, ty, value) = match stmt.kind {
            StmtKind::Define { targets: [name], values: [value] } => (name.id, None, Some(value)),
            StmtKind::Decl(Decl::Var([VarSpec { names: [name], ty, values, .. }])) => (name.id, *ty, values.first()),
            _ => return None,
        };
        Some(Declaration { stmt, var: self.info.object_of(name)?, ty, value })
    }

    /// Its mentions, but for the one that declares it.
    pub fn uses(&self, object: ObjectId) -> impl Iterator<Item = &'a Expr<'a>> + use<'h, 'a> {
        let declared = self.declared_at(object);
        self.syntax.mentions(object).iter().copied().filter(move |it| it.pos != declared)
    }

    pub fn is_captured(&self, var: ObjectId) -> bool {
        let function = |pos| self.syntax.at(pos).and_then(|node| self.function_of(node)).map(Node::id);
        self.uses(var).any(|it| function(it.pos) != function(self.declared_at(var)))
    }

    /// Whether the expression itself is on the left of an assignment.
    pub fn is_assigned(&self, expr: &Expr) -> bool {
        match self.holder(expr).map(|stmt| stmt.kind) {
            Some(StmtKind::Assign { targets, .. } | StmtKind::Define { targets, .. }) => {
                targets.iter().any(|it| it.id == expr.id)
            }
            Some(StmtKind::OpAssign { target, .. } | StmtKind::IncDec { target, .. }) => target.id == expr.id,
            Some(StmtKind::Range(it)) => it.targets.iter().any(|it| it.id == expr.id),
            _ => false,
        }
    }

    /// Whether it, or a part of it, is assigned to or has `&` before it.
    pub fn is_written(&self, expr: &'a Expr<'a>) -> bool {
        self.is_assigned(expr)
            || self.outer(expr).is_some_and(|outer| match outer.kind {
                ExprKind::Unary { op: UnaryOp::Address, .. } => true,
                ExprKind::Unary { op: UnaryOp::Star, .. } | ExprKind::Paren(_) | ExprKind::Selector { .. } => {
                    self.is_written(outer)
                }
                ExprKind::Index { base, .. } => base.id == expr.id && self.is_written(outer),
                _ => false,
            })
    }

    /// Whether all that this mention does is to read a field, with no way left to reach the variable later.
    pub fn is_field_read(&self, expr: &'a Expr<'a>) -> bool {
        let is_field = |it: &&Expr| matches!(self.info.selection(it.id), Some(Selection::Field(_)));
        let Some(field) = self.outer(expr).filter(is_field) else { return false };
        let is_inline = matches!(self.shape(field), TypeKind::Struct(_) | TypeKind::Array { .. });
        let has_pointer_method = self.outer(field).and_then(|it| self.info.selection(it.id)).is_some_and(|it| {
            matches!(it, Selection::Method(method) if method.pointer_receiver)
                && !matches!(self.shape(field), TypeKind::Pointer(_))
        });
        !self.is_written(field) && !has_pointer_method && (!is_inline || self.is_field_read(field))
    }

    // Statements.

    /// The innermost statement around `node` that stands in a list, and so can have others put beside it.
    pub fn listed(&self, node: Node<'a>) -> Option<&'a Stmt<'a>> {
        self.syntax.outwards(node).filter_map(Node::stmt).find(|stmt| self.list_of(stmt).is_some())
    }

    /// The statements before and after one.
    pub fn list_of(&self, stmt: &Stmt) -> Option<(&'a [Stmt<'a>], &'a [Stmt<'a>])> {
        self.syntax.parent(stmt.id)?.lists().into_iter().find_map(|list| {
            let index = list.iter().position(|other| other.id == stmt.id)?;
            Some((&list[..index], &list[index + 1..]))
        })
    }

    /// The listed statement that evaluates `expr` exactly once, with no effect before that. So the work of `expr` may be
    /// done just before the statement.
    pub fn stmt_led_by(&self, expr: &'a Expr<'a>) -> Option<&'a Stmt<'a>> {
        let stmt = self.listed(Node::Expr(expr))?;
        let is_conditional = |node: Node| match node.expr().map(|it| it.kind) {
            Some(ExprKind::Binary { op: BinaryOp::AndAnd | BinaryOp::OrOr, right, .. }) => {
                right.span.contains(expr.pos)
            }
            Some(kind) => matches!(kind, ExprKind::FuncLit { .. }),
            None => true,
        };
        let mut between = self.syntax.outwards(Node::Expr(expr)).take_while(|node| node.id() != stmt.id);
        let is_simple = matches!(
            stmt.kind,
            StmtKind::Expr(_)
                | StmtKind::Assign { .. }
                | StmtKind::Define { .. }
                | StmtKind::Decl(_)
                | StmtKind::Return(_)
                | StmtKind::OpAssign { .. }
                | StmtKind::Send { .. }
        );
        let mut earlier = self.exprs_in(Span::new(stmt.span.start, expr.span.start));
        (is_simple && !between.any(is_conditional) && earlier.all(|it| self.is_pure(it))).then_some(stmt)
    }

    /// The innermost loop, if statements can be put before it.
    pub fn innermost_loop(&self, node: Node<'a>) -> Option<&'a Stmt<'a>> {
        self.syntax.loops_around(node).next().filter(|stmt| self.list_of(stmt).is_some())
    }

    /// Whether `node` is in a branch that begins inside `span`.
    pub fn is_conditional_in(&self, node: Node<'a>, span: Span) -> bool {
        let mut branches = self.syntax.outwards(node).flat_map(Node::branches);
        branches.any(|branch| span.contains(branch.start) && branch.contains(node.span().start))
    }

    pub fn function_of(&self, node: Node<'a>) -> Option<Node<'a>> {
        self.syntax.outwards(node).find(|node| node.is_function())
    }

    /// The declared function, or the initialiser of a package variable.
    pub fn top(&self) -> Node<'a> {
        self.syntax.outwards(self.node).last().unwrap_or(self.node)
    }

    /// Whether a program can come by here more than once.
    pub fn is_repeated(&self) -> bool {
        let runs_once = match self.function_of(self.node) {
            Some(Node::Func(func)) => func.receiver.is_none() && (func.name.name == "main" || func.name.name == "init"),
            function => function.is_none(),
        };
        !runs_once || self.syntax.loops_around(self.node).next().is_some()
    }

    // Text.

    pub fn text(&self, expr: &Expr) -> String {
        self.text_of(expr.span)
    }

    pub fn text_of(&self, span: Span) -> String {
        self.hunter.sources().text(span).replace('\n', KEPT_BREAK)
    }

    /// As text before which a prefix operator, or after which a selector, can be written.
    pub fn operand(&self, expr: &Expr) -> String {
        let has_operator = matches!(expr.kind, ExprKind::Binary { .. } | ExprKind::Unary { .. });
        if has_operator { format!("({})", self.text(expr)) } else { self.text(expr) }
    }

    /// As text of the type `ty`.
    pub fn text_as(&self, expr: &Expr, ty: TypeId) -> String {
        if self.ty(expr) == ty { self.text(expr) } else { format!("{}({})", self.type_text(ty), self.text(expr)) }
    }

    /// For a sentence.
    pub fn quote(&self, expr: &Expr) -> String {
        format!("`{}`", clip(&self.hunter.sources().text(expr.span), LONGEST_QUOTE))
    }

    pub fn type_text(&self, ty: TypeId) -> String {
        self.types.display(ty, TypeStyle::Error(self.package()))
    }

    pub fn package(&self) -> PackageId {
        self.hunter.packages[&self.hunter.sources().file_at(self.pos).expect("the place is in a file")]
    }

    pub fn version(&self) -> GoVersion {
        self.hunter.program.checker().version_at(self.pos)
    }

    /// The end of the line, if only a comment follows `pos` on it.
    pub fn past_comment(&self, pos: Pos) -> Pos {
        let rest = self.hunter.sources().text(Span::new(pos, self.file_span(pos).end));
        let line = rest.lines().next().unwrap_or_default();
        if line.trim_start().starts_with("//") { pos.plus(line.len()) } else { pos }
    }

    pub fn end_of_file(&self) -> Pos {
        let file = self.file_span(self.pos);
        file.start.plus(self.hunter.sources().text(file).trim_end().len())
    }

    fn file_span(&self, pos: Pos) -> Span {
        let sources = self.hunter.sources();
        sources.file_at(pos).map_or(pos.into(), |file| sources.file(file).span())
    }
}

pub fn library_call<'a>(hunter: &Hunter, expr: &'a Expr<'a>) -> Option<Call<'a>> {
    let ExprKind::Call { callee, args, dots } = expr.kind else { return None };
    let (checker, types) = (hunter.program.checker(), hunter.program.types());
    let path = |package: PackageId| checker.origin(package).is_standard().then(|| types.package(package).path);
    let (name, receiver) = match (checker.info.selection(callee.id), callee.kind) {
        (Some(Selection::Method(method)), ExprKind::Selector { base, .. }) => {
            let owner = types.named(method.owner)?;
            (format!("{}.{}.{}", path(owner.package?)?, owner.name, method.name.symbol), Some(base))
        }
        _ => {
            let object = checker.object(checker.info.object_of(callee.id)?);
            match object.kind {
                ObjectKind::Builtin(builtin) => (Builtin::name(builtin).to_owned(), None),
                ObjectKind::Func => (format!("{}.{}", path(object.package?)?, object.name), None),
                _ => return None,
            }
        }
    };
    Some(Call { expr, name, receiver, args, is_spread: dots.is_some() })
}
