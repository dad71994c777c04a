//! Goes over one body, and replaces the calls that can be replaced.

use goesc_ir::*;
use goesc_syntax::Pos;

use super::Pass;
use super::census::Census;
use super::policy::{call_budget, known_callee};

/// What one round over a function and its closures achieved.
#[derive(Default)]
pub(super) struct Progress {
    pub inlined: bool,
    /// Some call might be replaced after a new census.
    pub undecided: bool,
}

pub(super) struct Editor<'e, 'p, 'a> {
    pub pass: &'e mut Pass<'p, 'a>,
    pub census: &'e mut Census,
    pub progress: &'e mut Progress,
    pub func: FuncId,
    pub inlines: bool,
    big: bool,
    /// The inlined calls around the current point, outermost first.
    stack: Vec<(FuncId, Pos)>,
}

impl Pass<'_, '_> {
    pub(super) fn edit(&mut self, func: FuncId, census: &mut Census, progress: &mut Progress) {
        let (inlines, big) = (self.inlines_in(func), self.is_big(func));
        self.rewrite(func, |pass, body| {
            Editor { pass, census, progress, func, inlines, big, stack: Vec::new() }.block(body)
        });
    }

    pub(super) fn known_callee(&self, value: &Expr, caller: FuncId) -> Option<FuncId> {
        known_callee(self.lowerer, &self.inliner.known, value, caller)
    }

    pub(super) fn learn(&mut self, stmt: &Stmt) {
        self.inliner.known.learn(&self.lowerer.ir.vars, &self.lowerer.checker.types, stmt);
    }
}

impl VisitMut for Editor<'_, '_, '_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        stmt.walk_mut(self);
        self.pass.learn(stmt);
    }

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Inlined(inlined) => {
                self.block(&mut inlined.arguments);
                self.inside(inlined, expr.pos);
            }
            ExprKind::Call { .. } => {
                expr.walk_mut(self);
                self.call(expr);
            }
            _ => expr.walk_mut(self),
        }
    }
}

impl Editor<'_, '_, '_> {
    /// Where `-m` reports what is at `pos`.
    pub fn reported(&self, pos: Pos) -> Pos {
        self.stack.first().map_or(pos, |&(_, outermost)| outermost)
    }

    fn inside(&mut self, inlined: &mut Inlined, pos: Pos) {
        self.stack.push((inlined.callee, pos));
        self.block(&mut inlined.body);
        self.stack.pop();
    }

    fn call(&mut self, call: &mut Expr) {
        let (callee, by_name) = match &call.kind {
            ExprKind::Call { callee: Callee::Interface { .. }, .. } => return self.devirtualize(call),
            ExprKind::Call { callee: Callee::Static(func), .. } => (*func, true),
            ExprKind::Call { callee: Callee::Value(value), .. } if self.inlines => {
                let Some(func) = self.pass.known_callee(value, self.func) else { return };
                (func, false)
            }
            _ => return,
        };
        let is_wrapper = !self.pass.lowerer.ir.funcs[self.func].pos.is_known();
        if is_wrapper
            && self.inlines
            && self.stack.is_empty()
            && let Some(template) = self.pass.template_for_wrapper(callee)
        {
            return self.inline(call, callee, &template);
        }
        self.try_inline(call, callee, by_name);
    }

    /// `by_name` says that the source names the callee.
    pub fn try_inline(&mut self, call: &mut Expr, callee: FuncId, by_name: bool) {
        // Each copy of a closure is a new function, so a cycle through closures shows only in the place of the call.
        let recurs = self.stack.iter().any(|&(outer, at)| outer == callee || (at == call.pos && at.is_known()));
        if !self.inlines || recurs || self.pass.inliner.allowance <= 0 || !self.can_afford(callee) {
            return;
        }
        if let Some(template) = self.pass.template(callee) {
            self.pass.report_inlining(self.func, self.reported(call.pos), callee, by_name);
            self.inline(call, callee, &template);
        } else if self.pass.reports_on(self.func) && !call.implicit {
            self.pass.report_inlining(self.func, self.reported(call.pos), callee, by_name);
            self.pose_as_inlined(call, callee);
        }
    }

    /// Go inlines this call of a built-in package, so `-m` shows its value as the result variable.
    fn pose_as_inlined(&mut self, call: &mut Expr, callee: FuncId) {
        let ir = &mut self.pass.lowerer.ir;
        // The mark keeps it from being reported in the next round again.
        call.implicit = true;
        let [result] = ir.funcs[callee].results[..] else { return };
        let result = ir.new_var(ir.vars[result].name, call.ty, call.pos, self.func);
        let mut stmts = Vec::new();
        ir.define(&[result], vec![call.take()], call.pos, &mut stmts);
        call.kind = ExprKind::Sequence(stmts, Box::new(ir.var_expr(result, call.pos)));
    }

    fn can_afford(&mut self, callee: FuncId) -> bool {
        let Some(cost) = self.pass.cost_of(callee) else { return false };
        let budget = |sole_call| call_budget(&self.pass.lowerer.ir.funcs[callee], self.big, sole_call);
        if cost <= budget(false) || cost > budget(true) {
            return cost <= budget(false);
        }
        let once = self.census.is_called_once(callee);
        self.progress.undecided |= once.is_none();
        once == Some(true)
    }

    pub fn inline(&mut self, call: &mut Expr, callee: FuncId, template: &Func) {
        let mut inlined = self.pass.expand(call, callee, template, self.func, self.reported(call.pos));
        inlined.arguments.last().into_iter().for_each(|stmt| self.pass.learn(stmt));
        if template.parent.is_some() {
            self.census.note_inlined(callee);
        }
        self.progress.inlined = true;
        self.inside(&mut inlined, call.pos);
        call.kind = ExprKind::Inlined(Box::new(inlined));
    }
}
