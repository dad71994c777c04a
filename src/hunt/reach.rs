//! What a call can allocate, its callees included, and the path of calls and conditions that leads there.

use std::rc::Rc;

use goesc_analysis::paths::{Certainty, Entry, Finding, Risk, Room, TurnKind};
use goesc_ir::{FuncId, SiteKind};
use goesc_syntax::{Note, Pos, Span};

use super::{Explanation, Hunter, is_library};

/// A condition is quoted up to this many characters.
const LONGEST_QUOTE: usize = 80;

impl Hunter<'_, '_> {
    /// What may allocate in a call of the user's `func`, nearest first.
    pub fn findings(&mut self, func: FuncId) -> Rc<[Finding]> {
        self.paths.findings(self.program, func)
    }

    /// What may allocate inside the library call that `func` makes at `pos`, given its arguments there.
    pub(super) fn allocations_under(&mut self, func: FuncId, pos: Pos) -> Vec<Finding> {
        let is_under = |finding: &&Finding| {
            finding.entry.is_some_and(|entry| entry.pos == pos)
                && !matches!(finding.risk, Risk::Unknown(_) | Risk::UnknownArgument)
        };
        self.findings(func).iter().filter(is_under).cloned().collect()
    }

    /// Its steps lead into libraries, as far as their source is Go's.
    pub fn explain_finding(&mut self, finding: &Finding) -> Explanation {
        let (mut steps, is_shown) = self.steps_to(finding);
        let mut explanation = match (finding.entry, finding.risk) {
            (None, Risk::Site(site) | Risk::Growth(site, _)) if let Some(allocation) = self.allocation(site) => {
                let mut explanation = self.explain(allocation);
                // The path has the inlined calls already.
                explanation.steps.drain(..usize::from(explanation.is_copy && !finding.path.is_empty()));
                explanation
            }
            (entry, _) => {
                let advise = |call: Entry| self.for_library(&self.program.ir().funcs[call.callee].name, call.pos);
                let advice = Vec::from_iter(entry.and_then(advise));
                let pos = steps.last().filter(|_| !is_shown).map_or(finding.pos, |step| step.span.start);
                let steps = vec![self.note(pos, self.ending(finding))];
                Explanation { pos: finding.place(), title: self.title(finding), steps, advice, ..Default::default() }
            }
        };
        steps.append(&mut explanation.steps);
        explanation.remarks.extend(finding.panics.then(|| "Every call of the function ends in a panic.".to_owned()));
        Explanation { steps, ..explanation }.tidy()
    }

    fn title(&self, finding: &Finding) -> String {
        let Some(entry) = finding.entry else {
            return match finding.risk {
                Risk::Goroutine => "a go statement allocates".to_owned(),
                Risk::Unknown(Some(method)) => format!("the interface method {method} may allocate"),
                Risk::Unknown(None) | Risk::UnknownArgument => "a func value may allocate".to_owned(),
                _ => self.ending(finding),
            };
        };
        let deed = match (finding.certainty, finding.risk) {
            (Certainty::Always, _) => "allocates in every call",
            (Certainty::Ordinarily, _) => "can allocate, and does in all but special cases",
            (_, Risk::Unknown(_)) => "calls code that is chosen at run time",
            (_, Risk::UnknownArgument) => "calls a func value that may allocate",
            (_, Risk::Amortized(_)) => "allocates if it has nothing to reuse",
            (_, Risk::Growth(_, Room::Unknown | Room::Limited)) => "allocates if a buffer has to grow",
            _ => "may allocate, depending on the data",
        };
        format!("{} {deed}", self.name(entry.callee))
    }

    /// The words of a path's last step.
    fn ending(&self, finding: &Finding) -> String {
        match finding.risk {
            Risk::Site(site) => {
                let site_func = self.program.ir().sites[site].written_in;
                match self.program.ir().funcs[site_func].traits.is_embedded {
                    true => "it makes an object".to_owned(),
                    false => format!("{} is allocated: {}", self.site_text(site), self.program.site_reason(site)),
                }
            }
            Risk::Growth(site, _) if self.program.ir().sites[site].kind == SiteKind::MapInsert => {
                "a map grows if it is full".to_owned()
            }
            Risk::Growth(_, Room::Lacking) => "append has no room, and makes a new array".to_owned(),
            Risk::Growth(..) => "append makes a new array if the slice is full".to_owned(),
            Risk::Native(_) => "it makes its result".to_owned(),
            Risk::Goroutine => "a goroutine is made".to_owned(),
            Risk::Amortized(_) => "it allocates if it has nothing to reuse, as in its first call".to_owned(),
            Risk::Unknown(Some(method)) => format!("which {method} this runs is not known until run time"),
            Risk::Unknown(None) | Risk::UnknownArgument => "what this runs is not known until run time".to_owned(),
        }
    }

    /// Also says whether the finding itself is in source that may be shown.
    fn steps_to(&self, finding: &Finding) -> (Vec<Note>, bool) {
        let (mut steps, mut is_shown) = (Vec::new(), true);
        for turn in &finding.path {
            let message = match turn.kind {
                TurnKind::Call { callee, is_inlined: true } if !is_library(self.program, callee) => {
                    format!("{} is inlined here", self.name(callee))
                }
                TurnKind::Call { callee, .. } => format!("{} is called", self.name(callee)),
                TurnKind::Branch { is_taken: true } => format!("this is true: {}", self.quote(turn.pos)),
                TurnKind::Branch { is_taken: false } => format!("this is false: {}", self.quote(turn.pos)),
                TurnKind::Case => format!("this case is taken: {}", self.quote(turn.pos)),
                TurnKind::Loop => format!("this loop is entered: {}", self.quote(turn.pos)),
            };
            steps.extend((is_shown && turn.pos.is_known()).then(|| self.note(turn.pos, message)));
            if let TurnKind::Call { callee, .. } = turn.kind {
                is_shown = !self.program.ir().funcs[callee].traits.is_embedded;
            }
        }
        (steps, is_shown)
    }

    fn note(&self, pos: Pos, message: String) -> Note {
        Note { message, span: self.head(pos).unwrap_or(Span::from(pos)) }
    }

    /// The line at `pos`, in any file, without the braces around it.
    fn quote(&self, pos: Pos) -> String {
        let line = self.any_line_text(pos).unwrap_or_default();
        line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '{' | '}')).chars().take(LONGEST_QUOTE).collect()
    }
}
