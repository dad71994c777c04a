//! Finds edits that get rid of an allocation.
//!
//! Ensures: a copy of the program with the edit type-checks, and Go's analysis finds fewer allocations in it, with none
//! that has only moved. The edit keeps the program's behaviour, provided that its conditions hold.
//! Method: each of the [`rules`] knows one shape of code, and drafts an edit from the syntax and the types. A rule
//! answers for behaviour. Whether the edit compiles and pays is left to the [`trial`].

mod draft;
mod naming;
mod patch;
mod place;
mod rules;
mod trial;

use std::rc::Rc;

use hashbrown::HashMap;
use patch::Patch;
use place::Place;
use serde::{Deserialize, Serialize};
use trial::{Tally, Verdict};

use super::explanation::Culprit;
use super::{Allocation, Explanation, Hunter};
use crate::session::Session;

/// Each trial checks and analyses the user's code again.
const MOST_TRIALS: usize = 30;

/// A string or a slice that doesn't escape has this many bytes in the frame.
const BYTES_IN_FRAME: u64 = 32;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub summary: String,
    /// What the user must make sure of. With none, the program behaves as before.
    pub conditions: Vec<String>,
    /// In the unified format, with the files' own line endings.
    pub diff: String,
    /// An earlier explanation has shown it.
    #[serde(skip)]
    pub is_repeat: bool,
}

/// Serves one program.
pub struct Editor<'s> {
    session: &'s Session,
    /// What each diff leaves, or `None` if the program doesn't type-check with it. The empty diff is the original.
    tried: HashMap<String, Option<Rc<Tally>>>,
}

impl<'s> Editor<'s> {
    pub fn new(session: &'s Session) -> Self {
        Self { session, tried: HashMap::new() }
    }

    /// If there are edits for what `explanation` is about, they take the place of its advice, unless they are makeshifts.
    pub fn add_edits(&mut self, hunter: &mut Hunter, explanation: &mut Explanation) {
        let (allocation, pos) = match explanation.culprit {
            Some(Culprit::Call(pos)) => (None, pos),
            Some(Culprit::Site(site)) => match hunter.allocation(site).and_then(|copy| hunter.as_written(copy)) {
                Some(allocation) => (Some(allocation), hunter.written_at(allocation)),
                None => return,
            },
            None => return,
        };
        let paths = allocation.map_or(Vec::new(), |allocation| hunter.paths(allocation.site));
        let Some(place) = Place::new(hunter, self.session, pos, allocation, &paths) else { return };
        for (rank, rules) in rules::BY_PREFERENCE.iter().enumerate() {
            for draft in rules.iter().filter_map(|rule| rule(&place)) {
                let Some(patch) = Patch::new(hunter, &draft) else { continue };
                let diff = patch.diff();
                if self.tried.len() > MOST_TRIALS && !self.tried.contains_key(&diff) {
                    return explanation
                        .remarks
                        .push("There may be an edit for it. Name its line alone, to have that tried.".to_owned());
                }
                let mut conditions = draft.conditions_at(&place);
                match self.judge(&place, &patch, &diff) {
                    Verdict::Gone => {}
                    Verdict::OnlyIfShort if place.usual_bytes.is_none_or(|bytes| bytes <= BYTES_IN_FRAME) => {
                        conditions.push(format!(
                            "It mostly has at most {BYTES_IN_FRAME} bytes, since a longer one still uses the heap."
                        ));
                    }
                    Verdict::OnlyIfShort | Verdict::NoBetter => continue,
                }
                explanation.edits.push(Edit { summary: draft.summary, conditions, diff, is_repeat: false });
            }
            if !explanation.edits.is_empty() {
                return explanation.advice.retain(|_| rank >= rules::FIRST_MAKESHIFT);
            }
        }
    }

    fn judge(&mut self, place: &Place, patch: &Patch, diff: &str) -> Verdict {
        let mut tally = |patch: &Patch, diff: &str| {
            let trial = || self.session.with_copy(place.hunter.program, patch.texts(), Tally::of).map(Rc::new);
            self.tried.entry_ref(diff).or_insert_with(trial).clone()
        };
        match tally(&Patch::default(), "").zip(tally(patch, diff)) {
            Some((before, after)) => trial::judge(&before, &after, patch, place),
            None => Verdict::NoBetter,
        }
    }
}

impl Hunter<'_, '_> {
    /// The site of which this may be an inlined copy. An edit changes the original, for all of its callers.
    fn as_written(&mut self, copy: Allocation) -> Option<Allocation> {
        let Some(_) = copy.context.inlined.filter(|&(_, call)| call != self.written_at(copy)) else {
            return Some(copy);
        };
        let pos = self.written_at(copy);
        self.funcs_around(pos).into_iter().find_map(|func| {
            let is_original = |it: &Allocation| {
                let [site, copied] = [it.site, copy.site].map(|site| &self.program.ir().sites[site]);
                site.pos == copied.pos
                    && self.written_at(*it) == pos
                    && it.context.inlined.is_none_or(|(_, call)| call == pos)
                    && std::mem::discriminant(&site.kind) == std::mem::discriminant(&copied.kind)
            };
            self.inventory(func).allocations.values().copied().find(is_original)
        })
    }
}
