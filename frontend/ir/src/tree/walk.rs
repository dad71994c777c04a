//! Walks over the children of a node, in the order in which they run.
//!
//! A pass implements [`Visit`] or [`VisitMut`], overrides the nodes that it cares about, and calls `walk` or `walk_mut`
//! to go on below them. A walk doesn't enter the body of a closure, which is another [`Func`](super::Func).

use super::{Callee, Communication, Expr, ExprKind, LabelId, SiteId, Stmt, StmtKind, VarId};

macro_rules! walker {
    ($(#[$doc:meta])* $visit:ident $(<$life:lifetime>)?, $walk:ident, $block:ty, $iter:ident $(, $mutable:tt)?) => {
        $(#[$doc])*
        pub trait $visit $(<$life>)?: Sized {
            fn expr(&mut self, expr: & $($life)? $($mutable)? Expr) {
                expr.$walk(self);
            }

            fn stmt(&mut self, stmt: & $($life)? $($mutable)? Stmt) {
                stmt.$walk(self);
            }

            fn block(&mut self, block: & $($life)? $($mutable)? $block) {
                block.$iter().for_each(|stmt| self.stmt(stmt));
            }

            /// A variable comes into being: by a `Declare`, or as that of a range or a clause.
            fn declaration(&mut self, _var: & $($life)? $($mutable)? VarId) {}

            /// Any other mention of a variable.
            fn var(&mut self, _var: & $($life)? $($mutable)? VarId) {}

            /// Any mention of a label.
            fn label(&mut self, _label: & $($life)? $($mutable)? LabelId) {}

            fn site(&mut self, _site: & $($life)? $($mutable)? SiteId) {}
        }

        impl Expr {
            pub fn $walk $(<$life>)? (& $($life)? $($mutable)? self, visit: &mut impl $visit $(<$life>)?) {
                use ExprKind::*;
                match & $($mutable)? self.kind {
                    Constant(_) | Zero | Blank | Global(_) | Func(_) => {}
                    Var(var) => visit.var(var),
                    Closure { site, .. } => visit.site(site),
                    Unary(_, x) | Convert(x) | SliceToArrayPointer(x) | Assert(x) | AddressOf(x) | Deref(x)
                    | Field(x, _) | Receive(x) => visit.expr(x),
                    MethodValue { receiver: x, site, .. }
                    | ToInterface { value: x, site }
                    | ConvertString { value: x, site, .. } => {
                        visit.expr(x);
                        visit.site(site);
                    }
                    Binary(_, x, y) | Compare(_, x, y) | And(x, y) | Or(x, y) | Index(x, y) => {
                        visit.expr(x);
                        visit.expr(y);
                    }
                    Concat { parts, site } => {
                        parts.$iter().for_each(|part| visit.expr(part));
                        visit.site(site);
                    }
                    MapIndex { map, key, site } => {
                        visit.expr(map);
                        visit.expr(key);
                        site.$iter().for_each(|site| visit.site(site));
                    }
                    Slice { operand, low, high, max } => {
                        visit.expr(operand);
                        [low, high, max].into_iter().flatten().for_each(|bound| visit.expr(bound));
                    }
                    StructLiteral(fields) => fields.$iter().for_each(|(_, value)| visit.expr(value)),
                    ArrayLiteral(elements) => elements.$iter().for_each(|(_, value)| visit.expr(value)),
                    SliceLiteral { elements, site, .. } => {
                        elements.$iter().for_each(|(_, value)| visit.expr(value));
                        visit.site(site);
                    }
                    MapLiteral { entries, site } => {
                        for (key, value) in entries {
                            visit.expr(key);
                            visit.expr(value);
                        }
                        visit.site(site);
                    }
                    New { value: x, site } | MakeMap { hint: x, site } | MakeChan { size: x, site } => {
                        x.$iter().for_each(|x| visit.expr(x));
                        visit.site(site);
                    }
                    MakeSlice { len, cap, site } => {
                        visit.expr(len);
                        cap.$iter().for_each(|cap| visit.expr(cap));
                        visit.site(site);
                    }
                    Append { slice, values, site } => {
                        visit.expr(slice);
                        values.$iter().for_each(|value| visit.expr(value));
                        visit.site(site);
                    }
                    AppendSlice { slice, tail, site } => {
                        visit.expr(slice);
                        visit.expr(tail);
                        visit.site(site);
                    }
                    Builtin(_, args) => args.$iter().for_each(|arg| visit.expr(arg)),
                    Call { callee, args, .. } => {
                        if let Callee::Value(x) | Callee::Interface { receiver: x, .. } = callee {
                            visit.expr(x);
                        }
                        args.$iter().for_each(|arg| visit.expr(arg));
                    }
                    Inlined(inlined) => {
                        visit.block(& $($mutable)? inlined.arguments);
                        visit.block(& $($mutable)? inlined.body);
                        visit.label(& $($mutable)? inlined.end);
                        inlined.results.$iter().for_each(|result| visit.var(result));
                    }
                    Sequence(stmts, value) => {
                        visit.block(stmts);
                        visit.expr(value);
                    }
                }
            }
        }

        impl Stmt {
            pub fn $walk $(<$life>)? (& $($life)? $($mutable)? self, visit: &mut impl $visit $(<$life>)?) {
                use StmtKind::*;
                match & $($mutable)? self.kind {
                    Declare(var) => visit.declaration(var),
                    Assign { targets, values, .. } => targets.$iter().chain(values).for_each(|x| visit.expr(x)),
                    AssignOk { value, ok, source } => [value, ok, source].into_iter().for_each(|x| visit.expr(x)),
                    Update { target, value, site, .. } => {
                        visit.expr(target);
                        visit.expr(value);
                        site.$iter().for_each(|site| visit.site(site));
                    }
                    Expr(x) | Go(x) => visit.expr(x),
                    Send { channel, value } => {
                        visit.expr(channel);
                        visit.expr(value);
                    }
                    Block(stmts) => visit.block(stmts),
                    If { condition, then, otherwise } => {
                        visit.expr(condition);
                        visit.block(then);
                        visit.block(otherwise);
                    }
                    For(it) => {
                        it.condition.$iter().for_each(|condition| visit.expr(condition));
                        visit.block(& $($mutable)? it.body);
                        visit.label(& $($mutable)? it.next);
                        visit.block(& $($mutable)? it.post);
                        visit.label(& $($mutable)? it.end);
                    }
                    Range(it) => {
                        visit.expr(& $($mutable)? it.operand);
                        it.key.$iter().chain(it.value.$iter()).for_each(|var| visit.declaration(var));
                        visit.block(& $($mutable)? it.body);
                        visit.label(& $($mutable)? it.next);
                        visit.label(& $($mutable)? it.end);
                    }
                    Switch(it) => {
                        it.tag.$iter().for_each(|tag| visit.expr(tag));
                        for clause in it.clauses.$iter() {
                            clause.cases.$iter().for_each(|case| visit.expr(case));
                            visit.block(& $($mutable)? clause.body);
                        }
                        visit.label(& $($mutable)? it.end);
                    }
                    TypeSwitch(it) => {
                        visit.expr(& $($mutable)? it.operand);
                        for clause in it.clauses.$iter() {
                            clause.var.$iter().for_each(|var| visit.declaration(var));
                            visit.block(& $($mutable)? clause.body);
                        }
                        visit.label(& $($mutable)? it.end);
                    }
                    Select(it) => {
                        for clause in it.clauses.$iter() {
                            match & $($mutable)? clause.communication {
                                Communication::Send { channel, value } => {
                                    visit.expr(channel);
                                    visit.expr(value);
                                }
                                Communication::Receive { channel, value, ok } => {
                                    visit.expr(channel);
                                    value.$iter().chain(ok).for_each(|var| visit.declaration(var));
                                }
                                Communication::Default => {}
                            }
                            visit.block(& $($mutable)? clause.body);
                        }
                        visit.label(& $($mutable)? it.end);
                    }
                    Label(label) | Goto(label) | Break(label) | Continue(label) => visit.label(label),
                    Fallthrough => {}
                    Return(values) => values.$iter().for_each(|value| visit.expr(value)),
                    Defer { func, frame, site } => {
                        visit.expr(func);
                        frame.$iter().for_each(|frame| visit.expr(frame));
                        visit.site(site);
                    }
                }
            }
        }
    };
}

walker!(
    /// A pass that reads a tree.
    Visit<'t>, walk, [Stmt], iter
);
walker!(
    /// A pass that changes a tree.
    VisitMut, walk_mut, Vec<Stmt>, iter_mut, mut
);

/// Calls `each` on every expression in `block`, parents first.
pub fn for_each_expr<'t>(block: &'t [Stmt], each: impl FnMut(&'t Expr)) {
    struct Each<F>(F);
    impl<'t, F: FnMut(&'t Expr)> Visit<'t> for Each<F> {
        fn expr(&mut self, expr: &'t Expr) {
            self.0(expr);
            expr.walk(self);
        }
    }
    Each(each).block(block);
}

/// Calls `each` on every statement in `block`, parents first.
pub fn for_each_stmt<'t>(block: &'t [Stmt], each: impl FnMut(&'t Stmt)) {
    struct Each<F>(F);
    impl<'t, F: FnMut(&'t Stmt)> Visit<'t> for Each<F> {
        fn stmt(&mut self, stmt: &'t Stmt) {
            self.0(stmt);
            stmt.walk(self);
        }
    }
    Each(each).block(block);
}
