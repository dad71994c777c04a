//! Chooses the sites and calls that answer a question about a line or a file.

use goesc_ir::{FuncId, Placement, SiteKind};
use goesc_syntax::ast::Decl;
use goesc_syntax::{Pos, Span};
use hashbrown::HashSet;

use super::inventory::{Call, Target};
use super::{Allocation, Danger, Demand, Explanation, Hunter, Scope, is_library};

#[derive(Clone, Copy)]
pub enum Question {
    /// Everything on it: what stays on the stack too, its inlined copies, and the library's allocations.
    Line(Span),
    /// The user's sites that can use the heap.
    File(Span),
}

impl Hunter<'_, '_> {
    /// In the order of the source, with what stays off the heap last. `funcs` are the user's prepared functions.
    pub fn answer(&mut self, funcs: &[FuncId], question: Question) -> Vec<Explanation> {
        let mut answers = Vec::new();
        for &func in funcs {
            let inventory = self.inventory(func);
            let asked = inventory.allocations.values().filter(|&&allocation| self.is_asked(allocation, question));
            answers.extend(asked.map(|&allocation| self.explain(allocation)));
            let Question::Line(line) = question else { continue };
            for &call in inventory.calls.iter().filter(|call| line.contains(call.users_pos())) {
                answers.extend(self.explain_call(func, call));
            }
            // Inlined library code whose objects don't escape can still allocate.
            let unseen = inventory.allocations.values().filter(|&&allocation| {
                allocation.demand != Demand::Never && !allocation.context.panics && !self.is_asked(allocation, question)
            });
            let entries = unseen.filter_map(|allocation| allocation.context.library);
            answers.extend(entries.filter(|entry| line.contains(entry.pos)).map(|entry| self.explain_entry(entry)));
        }
        if let Question::Line(line) = question
            && answers.iter().all(|answer| answer.subject.is_empty() || answer.steps.is_empty())
        {
            answers.extend(self.escapes_through(funcs, line));
        }
        answers.sort_by_cached_key(|answer| {
            (answer.pos, Vec::from_iter(answer.steps.iter().map(|step| step.span)), answer.title.clone())
        });
        answers.dedup();
        let (drawn, brief): (Vec<_>, _) = answers.into_iter().partition(|answer| !answer.steps.is_empty());
        without_repeated_advice([self.join_twins(without_plain_copies(drawn)), brief].concat())
    }

    /// Whether `pos` is in a function that has not been compiled, for want of an instance.
    pub fn is_uninstantiated(&self, funcs: &[FuncId], pos: Pos) -> bool {
        let has_copy = |span: Span| funcs.iter().any(|&func| span.contains(self.program.ir().funcs[func].pos));
        let mut decls = self.files().into_iter().flat_map(|file| file.decls);
        decls.any(|decl| matches!(decl, Decl::Func(func) if func.span.contains(pos) && !has_copy(func.span)))
    }

    /// A line that allocates nothing itself may be why another does.
    fn escapes_through(&self, funcs: &[FuncId], line: Span) -> Vec<Explanation> {
        let passes = |allocation: &Allocation| {
            let path = (allocation.demand == Demand::Always).then(|| self.path(allocation.site)).flatten();
            path.is_some_and(|path| path.steps.iter().any(|step| line.contains(step.span.start)))
        };
        let allocations =
            funcs.iter().flat_map(|&func| Vec::from_iter(self.inventory(func).allocations.values().copied()));
        allocations.filter(passes).map(|allocation| self.explain(allocation)).collect()
    }

    fn is_asked(&self, allocation: Allocation, question: Question) -> bool {
        let (site, at) = (allocation.site, self.charged_at(allocation));
        let is_users = allocation.context.library.is_none();
        // An inlined library function's object is worth a path if it is the user's code that lets it escape.
        let escapes = || {
            allocation.demand == Demand::Always
                && !allocation.context.panics
                && self.path(site).is_some_and(|path| path.library.is_none() && !path.steps.is_empty())
        };
        match question {
            Question::Line(line) if is_users => {
                let is_here = line.contains(at) || line.contains(self.program.ir().sites[site].pos);
                is_here && (allocation.demand != Demand::Never || self.is_worth_a_word(allocation))
            }
            Question::Line(span) => span.contains(at) && escapes(),
            Question::File(span) => span.contains(at) && allocation.demand != Demand::Never && (is_users || escapes()),
        }
    }

    /// Nobody wonders where a boxed constant, the record of a `defer` or the slice of a variadic call is.
    fn is_worth_a_word(&self, allocation: Allocation) -> bool {
        let site = &self.program.ir().sites[allocation.site];
        site.placement != Placement::Free
            && site.kind != SiteKind::Defer
            && !self.program.site_text(allocation.site).starts_with("...")
    }

    fn explain_call(&mut self, func: FuncId, call: Call) -> Option<Explanation> {
        match call.target {
            Target::Known(callee) if is_library(self.program, callee) => {
                let hazards = self.hazards_of_call(func, call, Scope { results_only: false, allows_growth: false });
                let entry = hazards.iter().find_map(|hazard| match hazard.danger {
                    Danger::Library(entry) => Some(entry),
                    _ => None,
                });
                entry.map(|entry| self.explain_entry(entry))
            }
            Target::Interface(method) if call.context.library.is_none() => {
                let title =
                    format!("{method} is called through an interface; if it is a library's, it is counted here");
                Some(Explanation { pos: call.pos, title, ..Explanation::default() })
            }
            _ => None,
        }
    }

    /// The arguments of one call often leave the same way, which needs drawing only once.
    fn join_twins(&self, answers: Vec<Explanation>) -> Vec<Explanation> {
        let line = |answer: &Explanation| self.place(answer.pos).map(|place| (place.file, place.line));
        let is_twin = |a: &Explanation, b: &Explanation| {
            a.steps.len() > 1
                && a.subject != b.subject
                && line(a) == line(b)
                && a.steps.last() == b.steps.last()
                && a.advice == b.advice
        };
        let join = |twins: &[Explanation]| {
            let mut first = twins[0].clone();
            let others: Vec<_> = twins[1..].iter().map(|twin| format!("`{}`", twin.subject)).collect();
            if !others.is_empty() {
                first.remarks.insert(0, format!("The same goes for {}.", others.join(", ")));
            }
            first
        };
        answers.chunk_by(is_twin).map(join).collect()
    }
}

/// An inlined copy that goes the same way as its original needs no drawing of its own.
fn without_plain_copies(mut answers: Vec<Explanation>) -> Vec<Explanation> {
    let way =
        |answer: &Explanation| Vec::from_iter(answer.steps.iter().skip(answer.is_copy.into()).map(|step| step.span));
    let originals: HashSet<_> = answers.iter().filter(|answer| !answer.is_copy).map(way).collect();
    answers.retain(|answer| !answer.is_copy || !originals.contains(&way(answer)));
    answers
}

/// A call of the library and its arguments get the same advice.
fn without_repeated_advice(mut answers: Vec<Explanation>) -> Vec<Explanation> {
    let last_place = |answer: &Explanation| answer.steps.last().map(|step| step.span);
    let advised: HashSet<_> = answers
        .iter()
        .filter(|answer| !answer.subject.is_empty())
        .map(|site| (last_place(site), site.advice.last().cloned()))
        .collect();
    for call in answers.iter_mut().filter(|answer| answer.subject.is_empty()) {
        if advised.contains(&(last_place(call), call.advice.last().cloned())) {
            (call.steps, call.advice) = Default::default();
        }
    }
    answers.sort_by_key(|answer| answer.steps.is_empty());
    answers
}
