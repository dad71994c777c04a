//! Turns the homes that were decided into plans: a slot or a region for each site, and a version for each callee.

use goesc_ir::{FuncId, Placement, SiteId};
use goesc_syntax::IdVec;
use hashbrown::{HashMap, HashSet};

use super::body::{Allocation, Body, Call, Scope, Target};
use super::decide::{Decisions, Group, Home};
use super::explore::{ContextId, Explorer, Link, Linked};
use super::graph::ObjectId;
use super::plan::{Callee, Guard, OwnRegion, Plan, Region, Rooms, Storage, VersionId, Versions};

/// The largest new slot, and how much a frame may gain in all. The rest goes in a region.
const LARGEST_SLOT: u64 = 1024;
const MOST_SLOT_BYTES: u64 = 2048;
/// Each room is an argument.
const MOST_ROOMS: usize = 4;
/// A call tests for at most so many dynamic types or functions.
const MOST_GUARDS: usize = 8;

/// What a caller must know of a context's version.
#[derive(Clone, Copy, Default)]
struct Assigned {
    version: Option<VersionId>,
    /// The bytes of its rooms.
    room_bytes: u64,
    /// It has a use for a region even if it is given its rooms.
    outgrows_rooms: bool,
}

struct Assigner<'s, 'e, 'a> {
    explorer: &'s Explorer<'e, 'a>,
    decisions: &'s Decisions,
    versions: &'s mut Versions,
    /// Whether any call passes a region to each context.
    is_served: IdVec<ContextId, bool>,
    assigned: IdVec<ContextId, Assigned>,
}

/// A plan in the making.
struct Draft<'d> {
    body: &'d Body,
    plan: Plan,
    assigned: Assigned,
    /// The most bytes that slots may take.
    most_slot_bytes: u64,
    may_have_rooms: bool,
}

/// Returns the version of each context. Only the functions that `may_have_slots` get any.
pub fn assign(
    explorer: &Explorer,
    decisions: &Decisions,
    versions: &mut Versions,
    may_have_slots: impl Fn(FuncId) -> bool,
) -> IdVec<ContextId, Option<VersionId>> {
    let assigned = explorer.contexts.ids().map(|_| Assigned::default()).collect();
    let mut assigner = Assigner { explorer, decisions, versions, is_served: served(explorer, decisions), assigned };
    for group in &decisions.groups {
        assigner.assign_group(group, &may_have_slots);
    }
    assigner.assigned.values().iter().map(|assigned| assigned.version).collect()
}

fn served(explorer: &Explorer, decisions: &Decisions) -> IdVec<ContextId, bool> {
    let mut is_served: IdVec<ContextId, bool> = explorer.contexts.ids().map(|_| false).collect();
    let mut pending: Vec<_> = explorer.contexts.ids().collect();
    while let Some(id) = pending.pop() {
        let forwards = is_served[id];
        let calls = decisions.homes[id].of_calls.iter().zip(explorer.calls_of(id));
        let callees = calls.filter(|(home, _)| home.given(forwards) != Home::Heap).flat_map(|(_, call)| call.callees());
        let wanting = callees.filter(|&callee| decisions.homes[callee].wants_region());
        pending.extend(wanting.filter(|&callee| !std::mem::replace(&mut is_served[callee], true)));
    }
    is_served
}

impl Home {
    /// The caller's region is the heap, if no caller passes one.
    fn given(self, is_served: bool) -> Home {
        if self == Home::Callers && !is_served { Home::Heap } else { self }
    }
}

impl Assigner<'_, '_, '_> {
    fn assign_group(&mut self, group: &Group, may_have_slots: &impl Fn(FuncId) -> bool) {
        let func_of = |id: ContextId| self.explorer.contexts[id].body.func;
        let draft = |this: &Self, id| {
            let Draft { plan, assigned, .. } = this.draft(id, may_have_slots(func_of(id)), !group.is_cycle);
            (plan, assigned)
        };
        if !group.is_cycle {
            let (id, (plan, assigned)) = (group.contexts[0], draft(self, group.contexts[0]));
            self.assigned[id] = Assigned { version: self.versions.intern(func_of(id), plan), ..assigned };
        } else if group.contexts.iter().any(|&id| !draft(self, id).0.is_empty()) {
            for &id in &group.contexts {
                let version = Some(self.versions.reserve(self.is_served[id]));
                self.assigned[id] = Assigned { version, room_bytes: 0, outgrows_rooms: true };
            }
            for &id in &group.contexts {
                let plan = draft(self, id).0;
                self.versions.complete(self.assigned[id].version.expect("it was reserved"), plan);
            }
        }
    }

    fn draft(&self, id: ContextId, may_have_slots: bool, may_have_rooms: bool) -> Draft<'_> {
        let (context, homes) = (&self.explorer.contexts[id], &self.decisions.homes[id]);
        // After a `goto` that leads back, anything may run twice in one scope.
        let runs_once = !context.body.jumps_back;
        let mut draft = Draft {
            body: &context.body,
            plan: Plan::default(),
            assigned: Assigned::default(),
            most_slot_bytes: if may_have_slots && runs_once { MOST_SLOT_BYTES } else { 0 },
            may_have_rooms: may_have_rooms && runs_once,
        };
        for (allocation, home) in context.body.allocations.iter().zip(&homes.of_sites) {
            let storage = draft.storage(allocation, home.given(self.is_served[id]));
            draft.plan.sites.extend(allocation.sites.iter().filter_map(|&site| Some((site, storage?))));
        }
        for ((written, call), home) in context.body.calls.iter().zip(self.explorer.calls_of(id)).zip(&homes.of_calls) {
            call.links
                .iter()
                .for_each(|link| self.plan_link(&mut draft, written, link, home.given(self.is_served[id])));
        }
        for &(site, index) in &context.body.closures {
            let entered = self.explorer.entered.get(&ObjectId(context.first_object + index)).copied().flatten();
            draft.plan.closures.extend(entered.and_then(|entered| Some((site, self.assigned[entered].version?))));
        }
        draft
    }

    fn plan_link(&self, draft: &mut Draft, call: &Call, link: &Link, home: Home) {
        let Some(id) = call.id else { return };
        let (assigned, home) = match link.linked {
            Linked::Context(callee) => (self.assigned[callee], home),
            Linked::Maker { made, version } if self.decisions.is_passing[made] && home != Home::Heap => {
                if let (None, Target::Static(_)) = (version, call.target) {
                    let region = draft.region(home).expect("it isn't the heap");
                    draft.plan.natives.insert(id, region);
                }
                (Assigned { version, room_bytes: 0, outgrows_rooms: true }, home)
            }
            _ => return,
        };
        let Some(version) = assigned.version else { return };
        let guards = match call.target {
            Target::Static(_) => vec![Guard::Always],
            Target::Value(_) => vec![Guard::Func],
            Target::Method(..) => link.receivers.iter().map(|&ty| Guard::Type(ty)).collect(),
        };
        for guard in guards {
            if draft.plan.callees(id).len() == MOST_GUARDS {
                return;
            }
            let callee = self.versions.plan(version);
            let rooms = draft.rooms(callee, assigned.room_bytes, call.scope, home);
            let region = match rooms {
                _ if !callee.takes_region => None,
                Rooms::InFrame if !assigned.outgrows_rooms => None,
                Rooms::Forwarded(_) if !assigned.outgrows_rooms => Some(draft.plan.callers_region()),
                _ => draft.region(home),
            };
            draft.plan.callees.entry(id).or_default().push(Callee { guard, func: link.func, version, rooms, region });
        }
    }
}

impl Draft<'_> {
    fn storage(&mut self, allocation: &Allocation, home: Home) -> Option<Storage> {
        match (allocation.slot_bytes, allocation.shape) {
            (Some(bytes), _) if self.takes_slot(bytes, allocation.scope, home) => Some(Storage::Slot),
            (Some(bytes), Some(shape)) if self.takes_rooms(1, bytes, allocation.scope, home) => {
                self.plan.rooms.push(shape);
                Some(Storage::Room(self.plan.rooms.len() as u32 - 1))
            }
            _ => self.region(home).map(Storage::Region),
        }
    }

    /// What a call in `scope` passes for the rooms of `callee`.
    fn rooms(&mut self, callee: &Plan, bytes: u64, scope: Scope, home: Home) -> Rooms {
        if callee.rooms.is_empty() {
            Rooms::None
        } else if self.takes_slot(bytes, scope, home) {
            Rooms::InFrame
        } else if self.takes_rooms(callee.rooms.len(), bytes, scope, home) {
            self.plan.rooms.extend(&callee.rooms);
            Rooms::Forwarded((self.plan.rooms.len() - callee.rooms.len()) as u32)
        } else {
            Rooms::None
        }
    }

    /// Takes so many bytes of the frame for what is made once in a run of `scope`, if that will do and they can be had.
    fn takes_slot(&mut self, bytes: u64, scope: Scope, home: Home) -> bool {
        let fits = home == Home::Own(scope) && bytes <= LARGEST_SLOT.min(self.most_slot_bytes - self.plan.slot_bytes);
        self.plan.slot_bytes += if fits { bytes } else { 0 };
        fits
    }

    /// The same for a caller's frame.
    fn takes_rooms(&mut self, count: usize, bytes: u64, scope: Scope, home: Home) -> bool {
        let fits = self.may_have_rooms
            && (home, scope) == (Home::Callers, Scope::BODY)
            && self.plan.rooms.len() + count <= MOST_ROOMS
            && bytes <= LARGEST_SLOT - self.assigned.room_bytes;
        if fits {
            self.assigned.room_bytes += bytes;
            self.plan.takes_region = true;
        }
        fits
    }

    fn region(&mut self, home: Home) -> Option<Region> {
        self.assigned.outgrows_rooms |= home == Home::Callers;
        match home {
            Home::Heap => None,
            Home::Callers => Some(self.plan.callers_region()),
            Home::Own(scope) | Home::Shared(scope) => {
                let (of_loop, is_shared) = (self.body.scopes.loop_id(scope), home == Home::Shared(scope));
                Some(self.plan.own_region(OwnRegion { of_loop, is_shared }))
            }
        }
    }
}

/// Adds to `placements` where the sites outside the standard library go, over all their contexts. Returns those sites.
pub fn summarise(
    explorer: &Explorer,
    versions: &Versions,
    assigned: &IdVec<ContextId, Option<VersionId>>,
    placements: &mut HashMap<SiteId, Placement>,
) -> Vec<SiteId> {
    let (program, mut seen, mut sites) = (&*explorer.program, HashSet::new(), Vec::new());
    for (id, context) in explorer.contexts.iter().filter(|(_, context)| program.has_own_entry(context.body.func)) {
        if !seen.insert((context.body.func, assigned[id])) {
            continue;
        }
        for &site in context.body.allocations.iter().flat_map(|allocation| &allocation.sites) {
            let placement = match assigned[id].and_then(|version| versions.plan(version).of_site(site)) {
                None => Placement::Heap,
                Some(Storage::Slot) => Placement::Frame,
                Some(Storage::Region(Region::Own(_))) => Placement::Region,
                Some(_) => Placement::Caller,
            };
            let known = placements.entry(site).or_insert(placement);
            *known = match (*known, placement) {
                _ if *known == placement => placement,
                (Placement::Frame | Placement::Region, Placement::Frame | Placement::Region) => Placement::Region,
                _ => Placement::Caller,
            };
            sites.push(site);
        }
    }
    sites
}
