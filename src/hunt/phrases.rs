//! Says what the lines of `-m` mean, and follows a parameter to where it leaks.

use goesc_analysis::{Message, Phrase, Sink};
use goesc_ir::{SiteId, SiteKind};
use goesc_syntax::{Pos, Span};

use super::{Demand, Explanation, Hunter};

/// A line of `-m`, with its meaning.
#[derive(PartialEq, Eq)]
pub struct Gloss {
    pub pos: Pos,
    pub text: String,
    pub meaning: String,
}

impl Hunter<'_, '_> {
    /// In the order of their columns. There are none unless the program was analysed with `-m`.
    pub fn glosses(&self, line: Span) -> Vec<Gloss> {
        let mut glosses = Vec::new();
        for Message { pos, text, phrase } in self.messages_on(line) {
            let gloss = self.meaning(phrase).map(|meaning| Gloss { pos, text, meaning });
            glosses.extend(gloss.filter(|gloss| !glosses.contains(gloss)));
        }
        glosses
    }

    /// The way that each parameter on the line takes to the heap or to a result.
    pub(super) fn explain_leaks(&mut self, line: Span) -> Vec<Explanation> {
        let mut explanations = Vec::new();
        for Message { pos, phrase, .. } in self.messages_on(line) {
            let Phrase::Leaks { func, index, sink, derefs } = phrase else { continue };
            let declared = &self.program.ir().funcs[func];
            let Some(&var) = declared.params.get(index) else { continue };
            let name = self.program.ir().vars[var].name;
            let fate = match sink {
                Sink::Heap => "escapes to the heap, in every caller",
                _ => "comes back in a result, so each caller decides where it lives",
            };
            let title = format!("{} {fate}", pointee(name.as_str(), derefs));
            let stays = sink != Sink::Heap;
            let mut explanation = Explanation { pos, subject: name.to_string(), title, stays, ..Default::default() };
            self.add_step(&mut explanation, pos, "the caller passes it in".to_owned());
            explanation.add_routes(&self.paths_along(self.program.parameter_routes(func, index, sink), None));
            explanations.push(explanation.tidy());
        }
        explanations
    }

    fn messages_on(&self, line: Span) -> Vec<Message> {
        let mut messages = Vec::from_iter(self.program.messages().iter().filter(|it| line.contains(it.pos)).cloned());
        messages.sort_by_key(|message| message.pos);
        messages
    }

    fn meaning(&self, phrase: Phrase) -> Option<String> {
        let demand = |site: SiteId| self.allocation(site).map_or(Demand::Never, |allocation| allocation.demand);
        let words = match phrase {
            Phrase::MovedToHeap => {
                "The variable is made on the heap each time that it is declared, and the frame has only its address."
            }
            Phrase::Escapes(site) if demand(site) == Demand::Never => {
                let reason = self.program.site_reason(site);
                return Some(format!("It may outlive the call, and yet nothing is allocated here: {reason}."));
            }
            Phrase::Escapes(site) if demand(site) == Demand::Growth => {
                "The slice may outlive the call, so each new array that it needs is made on the heap."
            }
            Phrase::Escapes(site) if self.program.ir().sites[site].kind == SiteKind::Box => {
                "The value is put in an interface, which holds a copy of it on the heap. A variable of that name stays \
                 where it is."
            }
            Phrase::Escapes(_) => "What this expression makes may outlive the call, so it is made on the heap.",
            Phrase::DoesNotEscape(site) if demand(site) != Demand::Never => {
                let reason = self.program.site_reason(site);
                let reason = reason.trim_start_matches("does not escape, but ");
                return Some(format!("No pointer to it outlives the call, and yet it can allocate ({reason})."));
            }
            Phrase::DoesNotEscape(_) => "No pointer to what this makes outlives the call, so it needs no heap.",
            Phrase::ParameterStays => {
                "The function keeps nothing that this parameter points to, so a caller can pass what is on its own stack."
            }
            Phrase::Leaks { sink: Sink::Heap, derefs: 0, .. } => {
                "The function may keep this pointer, so each caller must put what it points to on the heap. That is no \
                 memory leak, and nothing is allocated here for it."
            }
            Phrase::Leaks { sink: Sink::Heap, .. } => {
                "The function may keep a pointer that it reads through this parameter. What the parameter itself points \
                 to can stay on the caller's stack, but what is behind that can't."
            }
            Phrase::Leaks { derefs, .. } => {
                let what = if derefs == 0 { "this pointer" } else { "a pointer that it reads through this parameter" };
                return Some(format!(
                    "The function returns {what}, which by itself sends nothing to the heap. The level counts the \
                     dereferences on the way, and ~r0 is the first result if that has no name."
                ));
            }
            Phrase::EscapingUintptr => "A pointer that a caller converts for this argument is put on the heap.",
            Phrase::UnsafeUintptr => {
                "A pointer that a caller converts for this argument is kept alive during the call."
            }
            Phrase::ZeroCopy => "Nothing writes to the slice, so it shares the string's bytes.",
            Phrase::SelfAssignment => {
                "This puts back what was there already, or a part of it, so nothing escapes by it."
            }
            Phrase::ElidedCheck => "The index is always in range, so it isn't checked.",
            Phrase::CanInline => {
                "It is small enough to be copied into its callers. Each copy is analysed with its caller, so what \
                 escapes here may stay on the stack there."
            }
            Phrase::CannotInline => "It is analysed once for all callers, so an object that it returns is on the heap.",
            Phrase::Inlining => {
                "The callee's body is copied here, and has no frame of its own. The lines about that copy have this position."
            }
            Phrase::Devirtualizing => {
                "The type in the interface is known, so the method is called directly, and its arguments needn't escape."
            }
            Phrase::Flow => return None,
        };
        Some(words.to_owned())
    }
}

fn pointee(parameter: &str, derefs: u8) -> String {
    match derefs {
        0 => format!("what {parameter} points to"),
        _ => format!("what the pointers behind {parameter} point to"),
    }
}
