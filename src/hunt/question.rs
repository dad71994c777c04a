//! Chooses the sites and calls that answer a question about a line or a file.

use goesc_ir::{FuncId, Placement, SiteKind, Var};
use goesc_syntax::ast::Decl;
use goesc_syntax::{Pos, Span};
use hashbrown::HashSet;

use super::inventory::{Call, CallTarget};
use super::path::EscapePath;
use super::{Allocation, Demand, Explanation, Hunter, LibraryCall, is_library};

#[derive(Clone, Copy)]
pub enum Question {
    /// Everything on one line: what stays on the stack too, its inlined copies, and the library's allocations.
    Line(Span),
    /// The sites in one file that can use the heap.
    File(Span),
}

impl Hunter<'_, '_> {
    /// The explanations come in source order, with what stays off the heap last. `funcs` are the user's prepared
    /// functions.
    pub fn answer(&mut self, funcs: &[FuncId], question: Question) -> Vec<Explanation> {
        let mut answers = Vec::new();
        for &func in funcs {
            let inventory = self.inventory(func);
            let (asked, others): (Vec<Allocation>, Vec<_>) =
                inventory.allocations.values().partition(|&&allocation| self.is_asked(allocation, question));
            answers.extend(asked.into_iter().map(|allocation| self.explain(allocation)));
            let Question::Line(line) = question else { continue };
            for &call in inventory.calls.iter().filter(|call| line.contains(call.users_pos())) {
                answers.extend(self.explain_call(func, call));
            }
            // Inlined library code whose objects don't escape can still allocate.
            let unseen = others.iter().filter(|it| it.demand != Demand::Never && !it.context.panics);
            let entries = unseen.filter_map(|allocation| allocation.context.library);
            answers
                .extend(entries.filter(|entry| line.contains(entry.pos)).map(|entry| self.explain_library_call(entry)));
        }
        if let Question::Line(line) = question {
            answers.extend(self.explain_leaks(line));
            if answers.iter().all(|answer| answer.subject.is_empty() || answer.stays) {
                answers.extend(self.escapes_through(funcs, line));
            }
            if answers.iter().all(|answer| answer.stays) {
                let plain = self.plain_variables(funcs, line).filter(|var| answers.iter().all(|it| it.pos != var.pos));
                answers.extend(Vec::from_iter(plain));
            }
        }
        answers.sort_by_cached_key(|answer| {
            (answer.pos, Vec::from_iter(answer.steps.iter().map(|step| step.span)), answer.title.clone())
        });
        answers.dedup_by(|a, b| (a.pos, &a.title, &a.steps) == (b.pos, &b.title, &b.steps));
        let (mut staying, others): (Vec<_>, Vec<_>) = answers.into_iter().partition(|answer| answer.stays);
        let (drawn, brief): (Vec<_>, _) = others.into_iter().partition(|answer| !answer.steps.is_empty());
        // Beside what allocates, the rest gets a line each.
        if !drawn.is_empty() {
            staying.iter_mut().for_each(|answer| (answer.steps, answer.remarks) = Default::default());
        }
        [without_plain_copies(drawn), without_plain_copies(staying), brief].concat()
    }

    /// Says only once what several answers have in common.
    pub fn condense(&self, mut answers: Vec<Explanation>) -> Vec<Explanation> {
        let mut shown = Vec::new();
        for edit in answers.iter_mut().flat_map(|answer| &mut answer.edits) {
            edit.is_repeat = shown.contains(&edit.diff);
            shown.push(edit.diff.clone());
        }
        without_repeated_advice(self.join_twins(answers))
    }

    /// Whether `pos` is in a generic function that nothing instantiates, and that therefore has no sites.
    pub fn is_uninstantiated(&self, funcs: &[FuncId], pos: Pos) -> bool {
        let has_copy = |span: Span| funcs.iter().any(|&func| span.contains(self.program.ir().funcs[func].pos));
        let mut decls = self.files().into_iter().flat_map(|file| file.decls);
        decls.any(|decl| matches!(decl, Decl::Func(func) if func.span.contains(pos) && !has_copy(func.span)))
    }

    fn plain_variables(&self, funcs: &[FuncId], line: Span) -> impl Iterator<Item = Explanation> {
        let declared = funcs.iter().flat_map(|&func| self.inventory(func).declarations.clone());
        let is_plain = move |var: &Var| var.site.is_none() && var.inlined_at.is_none() && line.contains(var.pos);
        declared.filter(move |&var| is_plain(&self.program.ir().vars[var])).map(|var| self.explain_plain_variable(var))
    }

    /// Explains the objects whose escape path passes through `line`, which may itself allocate nothing.
    fn escapes_through(&mut self, funcs: &[FuncId], line: Span) -> Vec<Explanation> {
        let allocations =
            funcs.iter().flat_map(|&func| Vec::from_iter(self.inventory(func).allocations.values().copied()));
        let mut passing: Vec<_> = allocations.filter(|allocation| allocation.demand == Demand::Always).collect();
        passing.retain(|allocation| {
            self.paths(allocation.site).iter().flat_map(|path| &path.steps).any(|step| line.contains(step.span.start))
        });
        passing.into_iter().map(|allocation| self.explain(allocation)).collect()
    }

    fn is_asked(&mut self, allocation: Allocation, question: Question) -> bool {
        let (site, at) = (allocation.site, self.charged_at(allocation));
        let is_users = allocation.context.library.is_none();
        // An inlined library function's object is worth a path if it is the user's code that lets it escape.
        let escapes = |hunter: &mut Self| {
            let paths = hunter.paths(site);
            let is_users_doing = |path: &EscapePath| {
                path.library.is_none() && path.steps.iter().any(|step| hunter.location(step.span.start).is_some())
            };
            allocation.demand == Demand::Always && !allocation.context.panics && paths.iter().any(is_users_doing)
        };
        match question {
            Question::Line(line) if is_users => {
                let is_here = line.contains(at) || line.contains(self.program.ir().sites[site].pos);
                is_here && (allocation.demand != Demand::Never || self.is_worth_a_word(allocation))
            }
            Question::Line(span) => span.contains(at) && escapes(self),
            Question::File(span) => {
                span.contains(at) && allocation.demand != Demand::Never && (is_users || escapes(self))
            }
        }
    }

    /// Whether to mention a site that stays off the heap. A boxed constant, the record of a `defer` and the slice of a
    /// variadic call are not written in the source, so nobody asks about them.
    fn is_worth_a_word(&self, allocation: Allocation) -> bool {
        let site = &self.program.ir().sites[allocation.site];
        site.placement != Placement::Free
            && site.kind != SiteKind::Defer
            && !self.program.site_text(allocation.site).starts_with("...")
    }

    fn explain_call(&mut self, func: FuncId, call: Call) -> Option<Explanation> {
        match call.target {
            CallTarget::Known(callee) if is_library(self.program, callee) => {
                let entry = self.allocations_under(func, call.users_pos()).first()?.entry?;
                Some(self.explain_library_call(LibraryCall { callee: entry.callee, pos: entry.pos }))
            }
            CallTarget::Interface(method) if call.context.library.is_none() => {
                let title =
                    format!("{method} is called through an interface; if it is a library's, it is counted here");
                Some(Explanation { pos: call.pos, title, ..Explanation::default() })
            }
            _ => None,
        }
    }

    /// Merges neighbouring answers whose paths end alike, as those of one call's arguments often do.
    fn join_twins(&self, answers: Vec<Explanation>) -> Vec<Explanation> {
        let line = |answer: &Explanation| self.location(answer.pos).map(|location| (location.file, location.line));
        let is_twin = |a: &Explanation, b: &Explanation| {
            a.steps.len() > 1
                && a.subject != b.subject
                && line(a) == line(b)
                && a.steps.last() == b.steps.last()
                && a.other_routes == b.other_routes
                && a.advice == b.advice
                && b.edits.iter().all(|edit| edit.is_repeat)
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

/// Drops the answer for an inlined copy of a site if it escapes by the same path as the original.
fn without_plain_copies(mut answers: Vec<Explanation>) -> Vec<Explanation> {
    let way =
        |answer: &Explanation| Vec::from_iter(answer.steps.iter().skip(answer.is_copy.into()).map(|step| step.span));
    let originals: HashSet<_> = answers.iter().filter(|answer| !answer.is_copy).map(way).collect();
    answers.retain(|answer| !answer.is_copy || answer.steps.is_empty() || !originals.contains(&way(answer)));
    answers
}

/// A library call and its escaping arguments often get the same advice. This keeps it only for the arguments.
fn without_repeated_advice(mut answers: Vec<Explanation>) -> Vec<Explanation> {
    let (calls, sites): (Vec<_>, Vec<_>) = answers.iter_mut().partition(|answer| answer.subject.is_empty());
    for call in calls {
        let is_argument = |site: &Explanation| {
            site.steps.iter().any(|step| Some(step.span) == call.steps.first().map(|step| step.span))
        };
        if sites.iter().any(|site| is_argument(site) && site.advice == call.advice) {
            call.advice.clear();
        }
    }
    answers
}
