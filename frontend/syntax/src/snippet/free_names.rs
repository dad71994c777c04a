//! The names that declarations use and don't declare inside themselves: those of the package, of imports and of the universe.
//!
//! Gives up: without types, the `k` of `T{k: v}` is taken for a field, unless `T` is written as a map.

use hashbrown::HashMap;

use crate::Symbol;
use crate::ast::{Block, CaseClause, Decl, Expr, ExprKind, Field, Ident, Signature, Stmt, StmtKind};

#[derive(Default)]
pub struct FreeNames {
    /// The local names in scope, outermost first.
    locals: Vec<Symbol>,
    /// How often each is among `locals`.
    counts: HashMap<Symbol, u32>,
    found: Vec<(Ident, Option<Symbol>)>,
}

impl FreeNames {
    /// Each use, with the name that is selected from it, if any.
    pub fn of(decls: &[Decl]) -> Vec<(Ident, Option<Symbol>)> {
        let mut names = Self::default();
        decls.iter().for_each(|decl| names.in_scope(|names| names.decl(decl)));
        names.found
    }

    fn in_scope(&mut self, visit: impl FnOnce(&mut Self)) {
        let height = self.locals.len();
        visit(self);
        self.locals.drain(height..).for_each(|name| *self.counts.entry(name).or_default() -= 1);
    }

    fn declare(&mut self, names: impl IntoIterator<Item = Ident>) {
        for Ident { name, .. } in names {
            self.locals.push(name);
            *self.counts.entry(name).or_default() += 1;
        }
    }

    fn note(&mut self, name: Ident, member: Option<Symbol>) {
        if !name.name.is_blank() && self.counts.get(&name.name).is_none_or(|&count| count == 0) {
            self.found.push((name, member));
        }
    }

    fn decl(&mut self, decl: &Decl) {
        match *decl {
            Decl::Const(specs) => specs.iter().for_each(|spec| self.values(spec.names, spec.ty, spec.values)),
            Decl::Var(specs) => specs.iter().for_each(|spec| self.values(spec.names, spec.ty, spec.values)),
            Decl::Type(specs) => {
                for spec in specs {
                    self.declare([spec.name]);
                    self.in_scope(|names| {
                        names.type_params(spec.type_params);
                        names.expr(spec.ty);
                    });
                }
            }
            Decl::Func(func) => {
                self.type_params(func.type_params);
                self.function(func.receiver.as_slice(), &func.signature, func.body);
            }
        }
    }

    fn values<'e>(&mut self, names: &[Ident], ty: Option<&'e Expr<'e>>, values: &'e [Expr<'e>]) {
        self.exprs(ty.into_iter().chain(values));
        self.declare(names.iter().copied());
    }

    fn type_params(&mut self, params: &[Field]) {
        self.declare(params.iter().flat_map(|param| param.names).copied());
        self.exprs(params.iter().map(|param| param.ty));
    }

    fn function<'e>(&mut self, receiver: &[Field<'e>], signature: &Signature<'e>, body: Option<&Block>) {
        let fields = || receiver.iter().chain(signature.params).chain(signature.results);
        self.exprs(fields().map(|field| field.ty));
        self.in_scope(|names| {
            names.declare(fields().flat_map(|field| field.names).copied());
            body.iter().for_each(|body| names.stmts(body.stmts));
        });
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr<'e>>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr<'e>(&mut self, expr: &'e Expr<'e>) {
        match expr.kind {
            ExprKind::Name(name) => self.note(Ident { id: expr.id, pos: expr.pos, name }, None),
            ExprKind::Literal(..) => {}
            ExprKind::Selector { base, name } => match base.as_ident() {
                Some(base) => self.note(base, Some(name.name)),
                None => self.expr(base),
            },
            ExprKind::Composite { ty, elements } => {
                let is_map = matches!(ty, Some(Expr { kind: ExprKind::MapType { .. }, .. }));
                let without_field = |element: &'e Expr<'e>| match element.kind {
                    ExprKind::KeyValue { key, value } if !is_map && key.as_ident().is_some() => value,
                    _ => element,
                };
                self.exprs(ty.into_iter().chain(elements.iter().map(without_field)));
            }
            ExprKind::FuncLit { signature, body } => self.function(&[], signature, Some(body)),
            ExprKind::FuncType(signature) => self.function(&[], signature, None),
            ExprKind::StructType(fields) | ExprKind::InterfaceType(fields) => {
                self.exprs(fields.iter().map(|field| field.ty));
            }
            ExprKind::Paren(inner)
            | ExprKind::Unary { operand: inner, .. }
            | ExprKind::SliceType(inner)
            | ExprKind::ChanType { element: inner, .. }
            | ExprKind::Variadic(inner) => self.expr(inner),
            ExprKind::KeyValue { key: left, value: right }
            | ExprKind::Assert { base: left, ty: right }
            | ExprKind::Binary { left, right, .. }
            | ExprKind::MapType { key: left, value: right } => self.exprs([left, right]),
            ExprKind::Index { base, indices: rest } | ExprKind::Call { callee: base, args: rest, .. } => {
                self.exprs([base].into_iter().chain(rest));
            }
            ExprKind::Slice { base, low, high, max } => self.exprs([Some(base), low, high, max].into_iter().flatten()),
            ExprKind::ArrayType { len, element } => self.exprs(len.into_iter().chain([element])),
        }
    }

    fn stmts<'s>(&mut self, stmts: impl IntoIterator<Item = &'s Stmt<'s>>) {
        stmts.into_iter().for_each(|stmt| self.stmt(stmt));
    }

    fn block<'s>(&mut self, stmts: impl IntoIterator<Item = &'s Stmt<'s>>) {
        self.in_scope(|names| names.stmts(stmts));
    }

    fn stmt<'s>(&mut self, stmt: &'s Stmt<'s>) {
        match stmt.kind {
            StmtKind::Empty
            | StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Goto(_)
            | StmtKind::Fallthrough => {}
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
            StmtKind::Assign { targets, values } => self.assignment(targets, false, values),
            StmtKind::Define { targets, values } => self.assignment(targets, true, values),
            StmtKind::Return(values) => self.exprs(values),
            StmtKind::Block(block) => self.block(block.stmts),
            StmtKind::If(it) => self.after_header(it.init, Some(it.condition), |names| {
                names.block(it.then.stmts);
                names.stmts(it.otherwise);
            }),
            StmtKind::Switch(it) => self.after_header(it.init, it.tag, |names| names.clauses(it.clauses)),
            StmtKind::TypeSwitch(it) => self.after_header(it.init, Some(it.subject), |names| {
                names.declare(it.binding);
                names.clauses(it.clauses);
            }),
            StmtKind::Select(clauses) => {
                clauses.iter().for_each(|clause| self.block(clause.comm.into_iter().chain(clause.body)));
            }
            StmtKind::For(it) => {
                self.after_header(it.init, it.condition, |names| names.stmts(it.post.into_iter().chain(it.body.stmts)));
            }
            StmtKind::Range(it) => self.after_header(None, Some(it.subject), |names| {
                names.assignment(it.targets, it.defines, &[]);
                names.stmts(it.body.stmts);
            }),
        }
    }

    fn assignment<'e>(&mut self, targets: &'e [Expr<'e>], defines: bool, values: &'e [Expr<'e>]) {
        self.exprs(values);
        if defines { self.declare(targets.iter().filter_map(Expr::as_ident)) } else { self.exprs(targets) }
    }

    fn after_header<'s>(&mut self, init: Option<&'s Stmt>, value: Option<&'s Expr>, visit: impl FnOnce(&mut Self)) {
        self.in_scope(|names| {
            names.stmts(init);
            names.exprs(value);
            visit(names);
        });
    }

    fn clauses(&mut self, clauses: &[CaseClause]) {
        for clause in clauses {
            self.exprs(clause.values);
            self.block(clause.body);
        }
    }
}
