//! A range over a function becomes a call of it, with the loop's body as the closure that it yields to.
//!
//! ```text
//! for x := range f { if a { break }; if b { return x } }
//!
//! var #next int; #state := READY
//! #yield := func(x T) bool {
//!     was := #state; #state = RUNNING; if was != READY { runtime.panicRangeState(was) }
//!     if a { #state = STOPPED; return false }
//!     if b { result = x; #next = 1; #state = STOPPED; return false }
//!     #state = READY; return true
//! }
//! f(#yield)
//! if #state == RUNNING { runtime.panicRangeState(SWALLOWED) }; #state = FINISHED
//! if #next == 1 { return }
//! ```
//!
//! A jump beyond the loop leaves a number in `#next`, and is made again after the call. There it may have to leave
//! another such body in the same way.

use goesc_check::TypeId;
use goesc_syntax::{Pos, Symbol, ast};

use super::Builder;
use super::stmt::Jump;
use crate::*;

/// The values of `#state`, which `runtime.panicRangeState` shares.
const STOPPED: i64 = 0;
const READY: i64 = 1;
const RUNNING: i64 = 2;
const FINISHED: i64 = 3;
/// The body panicked, and the function recovered.
const SWALLOWED: i64 = 4;

pub(super) struct RangeBody {
    /// The loop's label.
    name: Option<Symbol>,
    state: VarId,
    next: VarId,
    /// The jumps beyond the loop. `next` counts them from 1.
    exits: Vec<Jump>,
}

impl Builder<'_, '_> {
    pub(super) fn range_func(&mut self, stmt: &ast::Range, name: Option<Symbol>, pos: Pos, out: &mut Vec<Stmt>) {
        let ty = self.type_of(stmt.subject);
        let yield_type = self.signature(ty).params[0];
        let (callee, receiver) = self.callee(stmt.subject);
        let number = self.source_frame().range_bodies + 1;
        let [state, next] = [&format!("#state{number}"), "#next"].map(|name| self.new_var(name, TypeId::INT, pos));
        let (closure, exits) =
            self.range_body(stmt, RangeBody { name, state, next, exits: Vec::new() }, yield_type, pos);

        if let Some(var) = self.frame_mut().defer_frame.take() {
            let frame = Expr::implicit(ExprKind::Builtin(Builtin::DeferFrame, Vec::new()), TypeId::UINTPTR, pos);
            self.lowerer.ir.define(&[var], vec![frame], pos, out);
            out.push(self.call_runtime("shareDefers", self.var(var, pos)));
        }
        if !exits.is_empty() {
            out.push(Stmt::new(StmtKind::Declare(next), pos));
            self.charge(2);
        }
        self.lowerer.ir.define(&[state], vec![int(READY, pos)], pos, out);
        let body = self.new_var("#yield", yield_type, pos);
        self.lowerer.ir.define(&[body], vec![closure], pos, out);
        let args = receiver.into_iter().chain([self.var(body, pos)]).collect();
        out.push(Stmt::new(StmtKind::Expr(Expr::new(self.lowerer.ir.new_call(callee, args), TypeId::VOID, pos)), pos));

        let end = stmt.body.closing_brace();
        let swallowed = self.call_runtime("panicRangeState", int(SWALLOWED, end));
        out.push(Stmt::when(self.holds(state, RUNNING, end), vec![swallowed]));
        out.push(self.set(state, int(FINISHED, end)));
        for (jump, number) in exits.into_iter().zip(1..) {
            let mut then = Vec::new();
            self.jump(jump, end, &mut then);
            out.push(Stmt::when(self.holds(next, number, end), then));
        }
    }

    fn holds(&self, var: VarId, value: i64, pos: Pos) -> Expr {
        self.var(var, pos).compare(CompareOp::Eq, int(value, pos))
    }

    fn range_body(&mut self, stmt: &ast::Range, range: RangeBody, ty: TypeId, pos: Pos) -> (Expr, Vec<Jump>) {
        let (state, signature, end) = (range.state, self.signature(ty), stmt.body.closing_brace());
        let func = self.open_closure(FuncKind::RangeBody, "range", pos);
        self.frame_mut().range_body = Some(range);
        self.lowerer.invent_signature(func, &signature.params, &signature.results);
        self.func_mut().end = end;

        let mut body = Vec::new();
        let was = self.new_var("#was", TypeId::INT, pos);
        self.lowerer.ir.define(&[was], vec![self.var(state, pos)], pos, &mut body);
        body.push(self.set(state, int(RUNNING, pos)));
        let misused = self.call_runtime("panicRangeState", self.var(was, pos));
        body.push(Stmt::when(self.var(was, pos).compare(CompareOp::Ne, int(READY, pos)), vec![misused]));

        self.bind_range_params(stmt, pos, &mut body);
        body.extend(self.block(stmt.body.stmts));
        if !super::stmt::terminates(&body) {
            self.leave_range_body(Jump::Continue(None), end, &mut body);
        }
        // A label that the body didn't place is outside it.
        let labels = self.frame().labels.iter().filter(|(_, label)| !label.placed);
        let mut outside: Vec<_> = labels.map(|(&name, label)| (label.id, name)).collect();
        outside.sort_unstable();
        for (label, name) in outside {
            body.push(Stmt::new(StmtKind::Label(label), end));
            self.leave_range_body(Jump::Goto(name), end, &mut body);
            self.charge(-2);
        }
        let (closure, frame) = self.close_closure(body, ty);
        (closure, frame.range_body.map(|range| range.exits).unwrap_or_default())
    }

    /// The loop's variables are the parameters, or are assigned from them.
    fn bind_range_params(&mut self, stmt: &ast::Range, pos: Pos, body: &mut Vec<Stmt>) {
        if stmt.defines {
            for (index, target) in stmt.targets.iter().enumerate() {
                if let Some(var) = self.local(target.id) {
                    self.func_mut().params[index] = var;
                }
            }
        } else if !stmt.targets.is_empty() {
            let values = self.func().params[..stmt.targets.len()].iter().map(|&param| self.var(param, pos)).collect();
            let targets = self.targets(stmt.targets);
            body.push(self.assign(targets, values, false, pos));
        }
    }

    /// Makes a jump whose target isn't inside the current function, which is a range body.
    pub(super) fn leave_range_body(&mut self, jump: Jump, pos: Pos, out: &mut Vec<Stmt>) {
        let range = self.frame_mut().range_body.as_mut().expect("the checker found the jump's target");
        let (state, next) = (range.state, range.next);
        let is_own = matches!(jump, Jump::Break(name) | Jump::Continue(name) if name.is_none() || name == range.name);
        if !is_own {
            let index = range.exits.iter().position(|&exit| exit == jump).unwrap_or_else(|| {
                range.exits.push(jump);
                range.exits.len() - 1
            });
            out.push(self.set(next, int(index as i64 + 1, pos)));
        }
        let goes_on = is_own && matches!(jump, Jump::Continue(_));
        out.push(self.set(state, int(if goes_on { READY } else { STOPPED }, pos)));
        out.push(Stmt::new(StmtKind::Return(vec![Expr::bool(goes_on, pos)]), pos));
    }

    /// Go gives names to unnamed results when a range body captures them.
    pub(super) fn name_results(&mut self, func: FuncId) {
        let Ir { funcs, vars, .. } = &mut self.lowerer.ir;
        for (&result, number) in funcs[func].results.iter().zip(1..) {
            if vars[result].is_unnamed() {
                vars[result].name = Symbol::new(&format!("#rv{number}"));
            }
        }
    }

    /// Names the call that a `defer` in a range body belongs to.
    pub(super) fn defer_frame(&mut self, pos: Pos) -> Expr {
        let frame = self.source_frame();
        let (known, owner) = (frame.defer_frame, frame.func);
        let var = known.unwrap_or_else(|| self.lowerer.ir.new_var(Symbol::new("#defers"), TypeId::UINTPTR, pos, owner));
        self.source_frame().defer_frame = Some(var);
        self.var(var, pos)
    }
}

fn int(value: i64, pos: Pos) -> Expr {
    Expr::int(value, TypeId::INT, pos)
}
