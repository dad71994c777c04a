//! Says why a value needs no heap: where its address goes, and that none of those places outlives the call.

use goesc_analysis::{Holder, Hop, Sink};
use goesc_ir::{Callee, Expr, ExprKind, FuncId, Placement, SiteId, SiteKind, VarId};
use goesc_syntax::Note;

use super::{Allocation, Explanation, Hunter};

impl Hunter<'_, '_> {
    /// Completes `explanation`, which has its position and its subject.
    pub(super) fn explain_stay(&self, allocation: Allocation, mut explanation: Explanation) -> Explanation {
        let (id, site) = (allocation.site, &self.program.ir().sites[allocation.site]);
        let copy = site.inlined_at.map(|_| format!(", inlined from {},", self.name(site.written_in)));
        let subject = explanation.subject.clone() + &copy.unwrap_or_default();
        explanation.stays = true;
        let Some(func) = self.program.site_func(id).filter(|_| site.placement == Placement::Frame) else {
            return Explanation { title: format!("{subject} allocates nothing: {}", self.reason(id)), ..explanation };
        };
        let (hops, name) = (self.program.spread(id), self.name(func));
        explanation.title = format!("{subject} stays on the stack: no pointer to it outlives the call of {name}");
        let loans = self.loans(func, id, &hops);
        let mut steps = [self.harmless_steps(id, hops), loans].concat();
        steps.retain(|step| self.location(step.span.start).is_some());
        if let Some(call) = site.inlined_at {
            explanation.is_copy = true;
            let words = format!("{} is inlined here, and shares the frame of {name}", self.name(site.written_in));
            self.add_step(&mut explanation, call, words);
        }
        self.add_step(&mut explanation, site.pos, self.origin(allocation));
        explanation.steps.extend(steps);
        explanation.tidy()
    }

    /// For a variable that is no site.
    pub(super) fn explain_plain_variable(&self, var: VarId) -> Explanation {
        let var = &self.program.ir().vars[var];
        let holds_pointers = self.program.types().has_pointers(var.ty);
        let title = format!(
            "{} stays on the stack: its address is never taken, so only copies of it go anywhere{}",
            var.name,
            if holds_pointers { "; what it points to is judged apart" } else { "" }
        );
        Explanation { pos: var.pos, subject: var.name.to_string(), title, stays: true, ..Explanation::default() }
    }

    /// The calls in `func` that are given the object, and that have left no hop since they keep nothing.
    fn loans(&self, func: FuncId, site: SiteId, hops: &[Hop]) -> Vec<Note> {
        let mut calls = Vec::new();
        goesc_ir::for_each_expr(self.program.ir().funcs[func].stmts(), |expr| {
            if hops.iter().flat_map(|hop| &hop.steps).all(|step| step.pos != expr.pos) {
                calls.extend(self.given_to(expr, site, hops).map(|given| (expr.pos, given)));
            }
        });
        // In `f(g(p))`, `g` runs first.
        calls.sort_by_key(|&(pos, _)| self.extent(pos).map(|span| span.end));
        let note = |(pos, (callee, is_returned))| {
            let deed = if is_returned { "only returns it" } else { "keeps no pointer to it" };
            Some(Note { message: format!("lent to {}, which {deed}", self.name(callee)), span: self.head(pos)? })
        };
        calls.into_iter().filter_map(note).collect()
    }

    /// If `expr` is a call that is given the object: its callee, and whether that returns the object.
    fn given_to(&self, expr: &Expr, site: SiteId, hops: &[Hop]) -> Option<(FuncId, bool)> {
        let ExprKind::Call { callee: Callee::Static(callee), args, .. } = &expr.kind else { return None };
        let index = args.iter().position(|arg| self.leads_to(arg, site, hops))?;
        let mut leaks = self.program.summary(*callee)?.get(index)?.iter();
        Some((*callee, leaks.any(|leak| matches!(leak, (Sink::Result(_), 0)))))
    }

    /// Whether the value of `expr` plainly has the address of the site's object, which has spread by `hops`.
    fn leads_to(&self, expr: &Expr, site: SiteId, hops: &[Hop]) -> bool {
        let is_reached = |holder| hops.iter().any(|hop| hop.to == holder);
        let is_storage = |made| made == site || is_reached(Holder::Storage(made));
        match &expr.kind {
            _ if goesc_analysis::site_of(expr).is_some_and(is_storage) => true,
            ExprKind::Var(var) => is_reached(Holder::Var(*var)),
            ExprKind::AddressOf(place) => self.is_inside(place, site) || self.leads_to(place, site, hops),
            ExprKind::Slice { operand, .. } => self.is_inside(operand, site) || self.leads_to(operand, site, hops),
            ExprKind::Call { .. } => self.given_to(expr, site, hops).is_some_and(|(_, is_returned)| is_returned),
            ExprKind::Convert(value) | ExprKind::ToInterface { value, .. } => self.leads_to(value, site, hops),
            _ => false,
        }
    }

    /// Whether `place` is the site's variable, or a field or an element of it.
    fn is_inside(&self, place: &Expr, site: SiteId) -> bool {
        match &place.kind {
            ExprKind::Var(var) => self.program.ir().sites[site].kind == SiteKind::Variable(*var),
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) => self.is_inside(whole, site),
            _ => false,
        }
    }
}
