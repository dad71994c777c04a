//! Judges an edit, by what Go's analysis finds in all of the user's code before and after it.

use goesc_analysis::Program;
use goesc_ir::Placement;
use goesc_syntax::{Pos, SourceMap};
use hashbrown::{HashMap, HashSet};

use super::patch::{Patch, Source, Spot};
use super::place::{Place, library_call};
use crate::hunt::{Demand, Hunter};

/// What a spot costs if it always allocates, and if that depends on a size. Growth costs nothing here, since no analysis
/// can tell how often it happens.
const ALWAYS: u32 = 2;
const BY_SIZE: u32 = 1;

#[derive(Default)]
pub struct Tally {
    /// Where sites are written, each with the cost of its dearest copy.
    costs: HashMap<Spot, u32>,
    /// The inlined copies that stay on the stack, as the site and the call. An edit can make a function too large for that.
    spared: HashSet<(Spot, Spot)>,
}

pub enum Verdict {
    Gone,
    /// It no longer escapes, but its room in the frame is small.
    OnlyIfShort,
    NoBetter,
}

impl Tally {
    pub fn of(program: &mut Program) -> Option<Self> {
        let funcs = program.prepare_user_code().ok()?;
        let (hunter, mut tally) = (Hunter::new(program), Self::default());
        let spot = |pos| spot(hunter.sources(), pos);
        for func in funcs {
            for &allocation in hunter.inventory(func).allocations.values().filter(|it| !it.context.panics) {
                let Some(written) = spot(hunter.written_at(allocation)) else { continue };
                match allocation.demand {
                    Demand::Always => tally.charge(written, ALWAYS),
                    Demand::BySize => tally.charge(written, BY_SIZE),
                    Demand::Growth => {}
                    Demand::Never if hunter.program.ir().sites[allocation.site].placement == Placement::Free => {}
                    Demand::Never => {
                        let call = allocation.context.inlined.filter(|_| allocation.context.library.is_none());
                        tally.spared.extend(call.and_then(|(_, call)| Some((written, spot(call)?))));
                    }
                }
            }
        }
        tally.spared.retain(|(site, _)| tally.costs.contains_key(site));
        // Edits trade one way of formatting for another, and each of those calls makes its string.
        for expr in hunter.syntax().all().filter_map(|node| node.expr()) {
            let formats =
                |name: &str| name.starts_with("fmt.") || name.starts_with("strconv.") && name != "strconv.FormatBool";
            if library_call(&hunter, expr).is_some_and(|call| formats(&call.name))
                && hunter.is_string(hunter.program.checker().info.type_of(expr.id))
            {
                tally.charge(spot(expr.pos)?, ALWAYS);
            }
        }
        Some(tally)
    }

    fn charge(&mut self, spot: Spot, cost: u32) {
        let known = self.costs.entry(spot).or_default();
        *known = cost.max(*known);
    }

    fn cost(&self, spot: Spot) -> u32 {
        self.costs.get(&spot).copied().unwrap_or(0)
    }
}

pub fn judge(before: &Tally, edited: &Tally, patch: &Patch, place: &Place) -> Verdict {
    let Some(culprit) = spot(place.hunter.sources(), place.pos) else { return Verdict::NoBetter };
    let original = |spot| if let Source::Original(spot) = patch.source_of(spot) { Some(spot) } else { None };
    // What is left of the original, by its old spots, and the cost of the new code.
    let (mut after, mut added) = (Tally::default(), 0);
    for (&spot, &cost) in &edited.costs {
        match patch.source_of(spot) {
            Source::Original(spot) => after.charge(spot, cost),
            Source::Inserted { is_seldom_run } => added += if is_seldom_run { 0 } else { cost },
        }
    }
    after.spared.extend(edited.spared.iter().filter_map(|&(site, call)| original(site).zip(original(call))));

    let has_moved = after.costs.iter().any(|(&spot, &cost)| cost > before.cost(spot));
    let is_lost = |&(site, call): &(Spot, Spot)| {
        let still_allocates =
            if patch.replaces(site) { added > 0 && before.cost(site) > 0 } else { after.cost(site) > 0 };
        still_allocates && !patch.replaces(call) && !after.spared.contains(&(site, call))
    };
    if has_moved || before.spared.iter().any(is_lost) {
        return Verdict::NoBetter;
    }
    // The tally doesn't look inside a library function, but this one is known to allocate.
    let unseen = if place.is_library_call() && patch.replaces(culprit) { ALWAYS - before.cost(culprit) } else { 0 };
    let [old, new] = [(before, unseen), (&after, added)].map(|(tally, more)| tally.costs.values().sum::<u32>() + more);
    match (before.cost(culprit) + unseen, after.cost(culprit)) {
        (0, _) if place.demand() == Some(Demand::Growth) && new <= old => Verdict::Gone,
        (1.., 0) if new < old => Verdict::Gone,
        (ALWAYS, BY_SIZE) if new < old => Verdict::OnlyIfShort,
        _ => Verdict::NoBetter,
    }
}

fn spot(sources: &SourceMap, pos: Pos) -> Option<Spot> {
    let file = sources.file(sources.file_at(pos)?);
    Some((file.name, file.offset(pos)))
}
