//! The lines that `-m` prints, in Go's words and at Go's positions.

mod body;
mod bounds;
mod flows;
mod generics;
mod names;
mod reason;
mod text;

use goesc_check::{Basic, Types};
use goesc_ir::{Body, Expr, ExprKind, Func, FuncId, FuncKind, Ir, SiteId, StmtKind, VarId};
use goesc_syntax::{Pos, SourceMap};

use crate::escape::{Component, Escapes, Leaks, Scope, Sink, Verdict};
use crate::go_rules::{static_data, strings};
use crate::patterns::site_of;

pub use reason::{reason, reason_for_staying};
pub use text::Printer;

/// One line of `-m`, which is shown as `file:line:column: text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub pos: Pos,
    pub text: String,
    pub phrase: Phrase,
}

/// What a line of `-m` says, as data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phrase {
    MovedToHeap,
    Escapes(SiteId),
    DoesNotEscape(SiteId),
    ParameterStays,
    /// `index` counts the receiver.
    Leaks {
        func: FuncId,
        index: usize,
        sink: Sink,
        derefs: u8,
    },
    EscapingUintptr,
    UnsafeUintptr,
    ZeroCopy,
    SelfAssignment,
    ElidedCheck,
    CanInline,
    CannotInline,
    Inlining,
    Devirtualizing,
    /// One of the lines with which `-m=2` gives its reasons.
    Flow,
}

/// Writes the lines about one component.
pub struct Reporter<'r, 't> {
    pub ir: &'t Ir,
    pub types: &'t Types,
    pub sources: &'t SourceMap,
    pub escapes: &'r Escapes,
    pub component: &'r Component<'t>,
    pub out: &'r mut Vec<Message>,
}

impl<'t> Reporter<'_, 't> {
    /// With `flows`, as `-m=2`.
    pub fn report(&mut self, flows: bool) {
        let component = self.component;
        for &(func, pos, stmt) in &component.self_assignments {
            let text = self.printer(func).stmt(stmt);
            self.say(
                pos,
                Phrase::SelfAssignment,
                format!("{} ignoring self-assignment in {text}", self.func_name(func)),
            );
        }
        if flows {
            self.flows();
        }
        component.scopes.values().iter().for_each(|scope| self.parameters(scope));
        for object in &component.objects {
            if self.escapes.var_way(object.var).is_some() {
                self.say(
                    self.var_pos(object.var),
                    Phrase::MovedToHeap,
                    format!("moved to heap: {}", self.var_name(object.var)),
                );
            }
        }
        for scope in component.scopes.values() {
            for (site, expr) in judged_allocations(self.ir, scope.func) {
                self.allocation(scope.func, site, expr);
            }
            for pos in bounds::elided_checks(self.types, self.ir.funcs[scope.func].stmts()) {
                self.say(pos, Phrase::ElidedCheck, "index bounds check elided".to_owned());
            }
        }
    }

    fn printer(&self, func: FuncId) -> Printer<'t> {
        Printer { ir: self.ir, types: self.types, sources: self.sources, func, verbatim: true }
    }

    fn func_name(&self, func: FuncId) -> String {
        self.printer(func).compiled_name(func)
    }

    fn var_name(&self, var: VarId) -> String {
        self.printer(self.ir.vars[var].owner).var(var)
    }

    fn say(&mut self, pos: Pos, phrase: Phrase, text: String) {
        self.out.push(Message { pos, text, phrase });
    }

    fn site_pos(&self, site: SiteId) -> Pos {
        self.ir.sites[site].inlined_at.unwrap_or(self.ir.sites[site].pos)
    }

    fn var_pos(&self, var: VarId) -> Pos {
        self.ir.vars[var].inlined_at.unwrap_or(self.ir.vars[var].pos)
    }

    fn parameters(&mut self, scope: &Scope) {
        let func = &self.ir.funcs[scope.func];
        if !shows_parameters(self.ir, func) {
            return;
        }
        for (index, &(var, leaks)) in scope.inputs.iter().enumerate() {
            let pos = self.var_pos(var);
            for (phrase, text) in self.parameter(scope.func, index, var, leaks) {
                self.say(pos, phrase, text);
            }
        }
    }

    fn parameter(&self, id: FuncId, index: usize, var: VarId, leaks: Leaks) -> Vec<(Phrase, String)> {
        let (func, name, ty) = (&self.ir.funcs[id], self.ir.vars[var].name, self.ir.vars[var].ty);
        let unnamed = name.as_str().starts_with('~');
        let shown = if unnamed { format!("arg#{}", index + 1) } else { name.to_string() };
        let is_uintptr = |ty| self.types.basic(ty) == Some(Basic::Uintptr);
        if is_uintptr(ty) && matches!(func.body, Body::External) {
            return vec![(Phrase::UnsafeUintptr, format!("assuming {shown} is unsafe uintptr"))];
        }
        if func.uintptr_escapes && is_uintptr(ty) {
            return vec![(Phrase::EscapingUintptr, format!("marking {shown} as escaping uintptr"))];
        }
        if func.uintptr_escapes && self.types.elem(ty).is_some_and(is_uintptr) {
            return vec![(Phrase::EscapingUintptr, format!("marking {shown} as escaping ...uintptr"))];
        }
        if unnamed || name.is_blank() || !self.types.has_pointers(ty) || self.escapes.var_way(var).is_some() {
            return Vec::new();
        }
        let words = |sink, derefs| match sink {
            Sink::Heap if derefs == 0 => Some(format!("leaking param: {name}")),
            Sink::Heap => Some(format!("leaking param content: {name}")),
            Sink::Result(result) => {
                Some(format!("leaking param: {name} to result {} level={derefs}", self.result_name(func, result)))
            }
            Sink::Mutator | Sink::Callee => None,
        };
        let line = |(sink, derefs)| Some((Phrase::Leaks { func: id, index, sink, derefs }, words(sink, derefs)?));
        let lines: Vec<_> = leaks.iter().filter_map(line).collect();
        if lines.is_empty() { vec![(Phrase::ParameterStays, format!("{name} does not escape"))] } else { lines }
    }

    fn result_name(&self, func: &Func, index: usize) -> String {
        self.ir.vars[func.results[index]].name.to_string()
    }

    fn allocation(&mut self, func: FuncId, site: SiteId, expr: &Expr) {
        let Some(verdict) = self.escapes.verdict(site) else { return };
        let text = match expr.kind {
            ExprKind::Closure { func, .. } if self.ir.funcs[func].kind == FuncKind::Wrapper => return,
            ExprKind::Append { .. } | ExprKind::AppendSlice { .. } => "append".to_owned(),
            _ => self.printer(func).expr(expr),
        };
        let (phrase, outcome) = match verdict {
            Verdict::Escapes => (Phrase::Escapes(site), "escapes to heap"),
            _ => (Phrase::DoesNotEscape(site), "does not escape"),
        };
        self.say(self.site_pos(site), phrase, format!("{text} {outcome}"));
        if strings::is_zero_copy(expr, verdict) {
            self.say(self.site_pos(site), Phrase::ZeroCopy, "zero-copy string->[]byte conversion".to_owned());
        }
    }
}

/// Go says nothing of the parameters of code that it generates, which includes the copies of generic functions.
/// A closure goes by the function that it has ended up in.
fn shows_parameters(ir: &Ir, func: &Func) -> bool {
    let outermost = std::iter::successors(Some(func), |func| Some(&ir.funcs[func.parent?])).last().unwrap_or(func);
    func.kind != FuncKind::Wrapper && !outermost.instance
}

/// The expressions of a function that have a site, parents first.
fn allocations(ir: &Ir, func: FuncId) -> Vec<(SiteId, &Expr)> {
    let mut found = Vec::new();
    goesc_ir::for_each_expr(ir.funcs[func].stmts(), |expr| found.extend(site_of(expr).map(|site| (site, expr))));
    found
}

/// Those of them that Go's analysis sees.
fn judged_allocations(ir: &Ir, func: FuncId) -> Vec<(SiteId, &Expr)> {
    let (mut found, laid_out) = (allocations(ir, func), static_data::sites(ir, &ir.funcs[func]));
    found.retain(|(site, _)| !laid_out.contains(site));
    found
}

/// The text of every site in the body of the printer's function.
pub fn site_texts(printer: &Printer) -> Vec<(SiteId, String)> {
    let exprs = allocations(printer.ir, printer.func).into_iter();
    let mut texts: Vec<_> = exprs.map(|(site, expr)| (site, printer.expr(expr))).collect();
    goesc_ir::for_each_stmt(printer.ir.funcs[printer.func].stmts(), |stmt| {
        if let StmtKind::Update { site: Some(site), .. } | StmtKind::Defer { site, .. } = stmt.kind {
            texts.push((site, printer.stmt(stmt)));
        }
    });
    texts
}
