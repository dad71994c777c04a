//! Puts a site's cause, path and advice together.

use goesc_analysis::Ending;
use goesc_ir::{Placement, SiteId, SiteKind};
use goesc_syntax::{Note, Pos};

use super::path::EscapePath;
use super::{Allocation, Demand, Edit, Hunter};

/// A longer path is shown without its middle.
const MOST_STEPS: usize = 12;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Explanation {
    /// The position that `-m` and the statistics give the site or call.
    pub pos: Pos,
    /// The site's variable or expression. It is empty in the explanation of a call.
    pub subject: String,
    /// The site is an inlined copy, so the first step is the call that was inlined.
    pub is_copy: bool,
    pub title: String,
    /// It is about a value that needs no heap, and its steps show where that goes.
    pub stays: bool,
    /// The path by which the object escapes, or by which a library call gets to what it allocates.
    pub steps: Vec<Note>,
    /// The other such paths, each from the step at which it parts from the first.
    pub other_routes: Vec<Vec<Note>>,
    pub remarks: Vec<String>,
    pub advice: Vec<String>,
    /// An [`Editor`](super::Editor) finds these.
    pub edits: Vec<Edit>,
    /// What an edit would have to get rid of.
    pub culprit: Option<Culprit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Culprit {
    Site(SiteId),
    /// The call of a library function at this position.
    Call(Pos),
}

impl Hunter<'_, '_> {
    /// The position at which the statistics count a site: its own, or that of the call if it was inlined.
    pub fn charged_at(&self, allocation: Allocation) -> Pos {
        let site = &self.program.ir().sites[allocation.site];
        allocation.context.library.map(|entry| entry.pos).or(site.inlined_at).unwrap_or(site.pos)
    }

    /// The reason for a site's placement, without the warning about outgrowing the frame if that can't happen.
    pub fn reason(&self, site: SiteId) -> String {
        let fits = self.allocation(site).is_some_and(|allocation| allocation.demand == Demand::Never)
            && self.program.go_placement(site) == Placement::Frame
            && self.program.ir().sites[site].placement == Placement::Frame;
        if fits { "does not escape".to_owned() } else { self.program.site_reason(site) }
    }

    pub fn explain(&mut self, allocation: Allocation) -> Explanation {
        let Allocation { site: id, demand, context, .. } = allocation;
        let (site, reason) = (self.program.ir().sites[id].clone(), self.reason(id));
        let text = match context.library {
            Some(entry) => format!("the object that {} makes", self.name(entry.callee)),
            None => self.site_text(id),
        };
        let mut explanation =
            Explanation { pos: self.charged_at(allocation), subject: text.clone(), ..Explanation::default() };
        if demand == Demand::Never {
            return self.explain_stay(allocation, explanation);
        }
        let in_go = self.program.go_placement(id);
        let paths = if in_go == Placement::Heap { self.paths(id) } else { Vec::new() };
        explanation.title = match paths.first() {
            Some(_) if site.placement == Placement::Heap => format!("{text} escapes to the heap: {reason}"),
            _ => format!("{text}: {reason}"),
        };
        if let (Some(at), None) = (site.inlined_at, context.library) {
            explanation.is_copy = true;
            self.add_step(&mut explanation, at, format!("{} is inlined here", self.name(site.written_in)));
        }
        self.add_step(&mut explanation, context.library.map_or(site.pos, |entry| entry.pos), self.origin(allocation));
        explanation.add_routes(&paths);
        explanation.remarks.extend(self.about_inlining(allocation, &paths));
        explanation.remarks.extend(self.about_merging(id));
        explanation.remarks.extend(self.about_limit(id));
        let is_only_because_off = site.placement == Placement::Heap && in_go != Placement::Heap;
        if !is_only_because_off {
            explanation.advice.extend(self.advice(allocation, &paths));
            explanation.culprit = Some(Culprit::Site(id));
        }
        explanation.tidy()
    }

    pub(super) fn add_step(&self, explanation: &mut Explanation, pos: Pos, message: String) {
        explanation.steps.extend(self.head(pos).map(|span| Note { message, span }));
    }

    /// The words of a path's first step, which say what is made.
    pub(super) fn origin(&self, Allocation { site, demand, ty, context, .. }: Allocation) -> String {
        let (site, types) = (&self.program.ir().sites[site], self.program.types());
        let sized = |ty| format!("`{}` ({} bytes)", self.type_name(ty, site.written_in), types.size_of(ty));
        match (site.kind, demand) {
            _ if context.library.is_some() => "the object is made here".to_owned(),
            (SiteKind::Variable(var), _) if self.program.ir().vars[var].name.as_str().starts_with('#') => {
                "the loop's body is a closure, which shares this state with its function".to_owned()
            }
            (SiteKind::Variable(_), _) => format!("this {} is declared", sized(ty)),
            (SiteKind::New, _) => format!("this {} is made", sized(types.elem(ty).unwrap_or(ty))),
            (SiteKind::Box, _) => format!("this {} is copied, to be put in an interface", sized(ty)),
            (SiteKind::Append, Demand::Growth) => "a new array is made whenever the slice is full".to_owned(),
            (SiteKind::MapInsert, _) => "the map grows whenever it is full".to_owned(),
            (SiteKind::MakeMap, _) => "this map is made".to_owned(),
            (SiteKind::MakeChan, _) => "this channel is made".to_owned(),
            (SiteKind::Closure, _) => "this closure is made".to_owned(),
            (SiteKind::Concat, _) => "a new string is made".to_owned(),
            (SiteKind::StringConversion, _) => "the text is copied".to_owned(),
            (_, Demand::BySize) => "this array's size is not known until run time".to_owned(),
            _ => "this slice's array is made".to_owned(),
        }
    }

    fn about_merging(&self, site: SiteId) -> Option<String> {
        let others: Vec<_> = self.merged_with(site).into_iter().map(|other| self.site_text(other)).collect();
        let remark =
            format!("Go puts it in one object with {}, which is counted at the first of them.", others.join(", "));
        (!others.is_empty()).then_some(remark)
    }

    /// A remark on the limit of Go's analysis that `precise` overcomes here. It needs [`Self::find_limits`].
    pub fn about_limit(&self, site: SiteId) -> Option<String> {
        let limit = self.program.limit(site)?;
        let condition = match self.program.precise_placement(site) {
            Placement::Caller => ", for the callers that don't let it escape",
            _ => "",
        };
        Some(format!(
            "This is a limit of Go's analysis: {}. {} --escape=precise keeps it off the heap{condition}.",
            limit.name(),
            limit.explanation()
        ))
    }

    /// Inlining helps only if the object has no other way out than being returned.
    fn about_inlining(&self, allocation: Allocation, paths: &[EscapePath]) -> Option<String> {
        let [EscapePath { ending: Ending::Returned(func), .. }] = *paths else { return None };
        let name = self.name(func);
        match self.program.inlining_of(func).filter(|_| allocation.demand == Demand::Always)? {
            Ok(()) => Some(format!(
                "{name} can be inlined. Where it is, the call has a copy of this site, which may stay on the stack."
            )),
            Err(why) => Some(format!(
                "{name} is not inlined: {why}. If it were, each caller could keep the result on its own stack."
            )),
        }
    }
}

/// The steps of `other` that `first` doesn't have too. The last is always kept.
fn parting(other: &EscapePath, first: &EscapePath) -> Vec<Note> {
    let shared = other.steps.iter().zip(&first.steps).take_while(|(a, b)| a == b).count();
    other.steps[shared.min(other.steps.len().saturating_sub(1))..].to_vec()
}

impl Explanation {
    pub(super) fn add_routes(&mut self, paths: &[EscapePath]) {
        if let [path, others @ ..] = paths {
            self.steps.extend(path.steps.iter().cloned());
            self.other_routes = others.iter().map(|other| parting(other, path)).collect();
        }
    }

    pub fn routes(&self) -> impl Iterator<Item = &Vec<Note>> {
        [&self.steps].into_iter().chain(&self.other_routes)
    }

    /// What goes before the route with this index, other than the first.
    pub fn route_heading(&self, index: usize) -> String {
        match self.culprit {
            Some(Culprit::Call(_)) => "It can also allocate here:".to_owned(),
            _ => format!("It also escapes this way (route {} of {}):", index + 1, self.routes().count()),
        }
    }

    pub(super) fn tidy(mut self) -> Self {
        [&mut self.steps].into_iter().chain(&mut self.other_routes).for_each(tidy_steps);
        let mut seen = Vec::new();
        self.other_routes.retain(|route| {
            let is_new = !self.steps.ends_with(route) && !seen.contains(route);
            seen.push(route.clone());
            is_new
        });
        self
    }
}

/// Joins the steps that are at one place, and shortens a long path.
fn tidy_steps(steps: &mut Vec<Note>) {
    steps.dedup_by(|step, earlier| {
        let is_same_place = step.span == earlier.span;
        if is_same_place {
            earlier.message += &format!("; {}", step.message);
        }
        is_same_place
    });
    if steps.len() > MOST_STEPS {
        let left_out = steps.drain(MOST_STEPS / 2..steps.len() - MOST_STEPS / 2).count();
        let next = &mut steps[MOST_STEPS / 2].message;
        *next = format!("after {left_out} more steps: {next}");
    }
}
