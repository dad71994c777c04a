//! Which functions can be inlined, and at which calls: Go's budgets and refusals.

use std::rc::Rc;

use goesc_ir::traits::recorded::Recorded;
use goesc_ir::{Body, Expr, Func, FuncId, FuncKind, Lowerer};

use super::Pass;
use crate::known::Known;

const BUDGET: i32 = 80;
/// A closure may cost this much if it is called just once.
const SOLE_CALL_BUDGET: i32 = 800;
/// A caller of more nodes than this is big, and takes only cheap callees.
const BIG_CALLER_NODES: i32 = 5000;
const BIG_CALLER_BUDGET: i32 = 20;
/// Where Go inlines a function of a built-in package, goesc's body of it may cost this much.
const STAND_IN_BUDGET: i32 = 320;
/// An interface calls a method with a value receiver through a wrapper. To save that call, which changes nothing else,
/// a method of up to this many nodes is inlined there whatever it costs.
const WRAPPED_NODES: i32 = 200;

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    /// It is being judged, or is later in the cycle that is.
    Undecided,
    Inlinable {
        cost: i32,
    },
    Refused {
        why: Refusal,
        big: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Refusal {
    Because(&'static str),
    TooComplex { cost: i32, budget: i32 },
}

/// The most that `callee` may cost at a call.
pub(super) fn call_budget(callee: &Func, big_caller: bool, sole_call: bool) -> i32 {
    let budget = if big_caller { BIG_CALLER_BUDGET } else { BUDGET };
    match (callee.parent, sole_call) {
        (None, _) => budget,
        (Some(_), false) => 2 * budget,
        (Some(_), true) => SOLE_CALL_BUDGET,
    }
}

/// The function that `caller` is sure to call as `value`, unless that is a closure over another function's variables.
pub(super) fn known_callee(lowerer: &Lowerer, known: &Known, value: &Expr, caller: FuncId) -> Option<FuncId> {
    let funcs = &lowerer.ir.funcs;
    let callee = known.func(&lowerer.checker.types, value);
    callee.filter(|&func| funcs[func].captures.is_empty() || funcs[func].parent == Some(caller))
}

impl Pass<'_, '_> {
    /// What Go charges for inlining `callee`; `None` if it doesn't.
    pub(super) fn cost_of(&mut self, callee: FuncId) -> Option<i32> {
        if let Some(recorded) = self.recorded(callee) {
            return recorded.cost.map(|cost| cost as i32);
        }
        if let Some(digest) = self.lowerer.ir.funcs[callee].traits.digest {
            return digest.cost;
        }
        // Only the wrapper of a method has no position. Go makes those after it has inlined, so it inlines none.
        if !self.lowerer.ir.funcs[callee].pos.is_known() {
            return None;
        }
        if let Verdict::Inlinable { cost } = self.verdict(callee) { Some(cost) } else { None }
    }

    /// A wrapper is inlined on its own merits, even if it has the name of a method that Go declares.
    fn recorded(&self, func: FuncId) -> Option<Recorded> {
        let func = &self.lowerer.ir.funcs[func];
        if func.kind == FuncKind::Declared { func.traits.recorded } else { None }
    }

    /// The body to copy for a callee that Go inlines, unless goesc's body is too large.
    pub(super) fn template(&mut self, callee: FuncId) -> Option<Rc<Func>> {
        matches!(self.verdict(callee), Verdict::Inlinable { .. }).then(|| self.inliner.templates[&callee].clone())
    }

    /// The body of a method that is too costly for Go to inline, but that its wrappers take in all the same.
    pub(super) fn template_for_wrapper(&mut self, method: FuncId) -> Option<Rc<Func>> {
        if self.recorded(method).is_some() {
            return None;
        }
        self.verdict(method);
        self.inliner.templates.get(&method).filter(|template| template.kind == FuncKind::Declared).cloned()
    }

    pub(super) fn is_big(&self, func: FuncId) -> bool {
        matches!(self.inliner.verdicts.get(&func), Some(Verdict::Refused { big: true, .. }))
    }

    pub(super) fn verdict(&mut self, func: FuncId) -> Verdict {
        if !self.inliner.verdicts.contains_key(&func) {
            self.judge(func);
        }
        self.inliner.verdicts[&func]
    }

    pub(super) fn judge(&mut self, id: FuncId) {
        self.inliner.verdicts.insert(id, Verdict::Undecided);
        // A faulty library function stays pending, and is reported if it is ever needed.
        _ = self.lowerer.lower(id);
        let budget = match self.recorded(id) {
            Some(Recorded { cost: Some(_), .. }) => STAND_IN_BUDGET,
            _ => call_budget(&self.lowerer.ir.funcs[id], false, true),
        };
        let refusal = refusal(&self.lowerer.ir.funcs[id]);
        let price = self.price(id, budget, refusal);
        let big = price.nodes > BIG_CALLER_NODES;
        let verdict = match price.refusal {
            Some(why) => Verdict::Refused { why: Refusal::Because(why), big },
            None if price.cost > budget => {
                Verdict::Refused { why: Refusal::TooComplex { cost: price.cost, budget }, big }
            }
            None => Verdict::Inlinable { cost: price.cost },
        };
        let func = &self.lowerer.ir.funcs[id];
        let suits_wrappers = || {
            let by_value = func.has_receiver
                && !self.lowerer.checker.types.is_pointer_shaped(self.lowerer.ir.vars[func.params[0]].ty);
            // Go doesn't inline into a copied closure, so its sites could change places.
            by_value
                && price.refusal.is_none()
                && price.nodes <= WRAPPED_NODES
                && super::family(&self.lowerer.ir, id).len() == 1
        };
        if matches!(verdict, Verdict::Inlinable { .. })
            || func.parent.is_some()
            || func.kind == FuncKind::Wrapper
            || suits_wrappers()
        {
            self.inliner.templates.entry(id).or_insert_with(|| Rc::new(func.clone()));
        }
        self.inliner.verdicts.insert(id, verdict);
        self.report_verdict(id, verdict);
    }

    /// A closure or a wrapper. If it hasn't been judged, nothing has been inlined into it either.
    pub(super) fn as_written(&mut self, func: FuncId) -> Rc<Func> {
        self.inliner.templates.entry(func).or_insert_with(|| Rc::new(self.lowerer.ir.funcs[func].clone())).clone()
    }
}

/// What rules a function out before its body is read.
fn refusal(func: &Func) -> Option<&'static str> {
    match func.body {
        _ if func.uintptr_escapes => Some("marked as having an escaping uintptr argument"),
        _ if func.no_inline => Some("marked go:noinline"),
        _ if func.traits.is_external_in_go => Some("no function body"),
        Body::Pending | Body::External => Some("no function body"),
        Body::Go(_) if func.kind == FuncKind::Initializer => Some("package initializer"),
        Body::Go(_) => None,
    }
}
