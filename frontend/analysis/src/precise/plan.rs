//! What the analysis hands to the compiler: the *versions* of functions, each with a plan for its sites and calls.
//!
//! Every function has an *entry* version, which suits any caller and has the usual calling convention. Any other version
//! suits only the callers whose plans name it, and may take more arguments: a region, and rooms in a caller's frame.

use std::collections::BTreeMap;

use goesc_check::TypeId;
use goesc_ir::{CallId, FuncId, LoopId, SiteId};
use goesc_syntax::{IdVec, index_type};
use hashbrown::HashMap;

index_type!(VersionId);

/// Storage that is released all at once. It is bounded, and what doesn't fit goes to the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    /// One of the function's own, by number. It ends with the call, or with each iteration of a loop.
    Own(u32),
    /// The one that the caller passed, if any.
    Callers,
}

/// Where a site puts what it would otherwise put in the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Slot,
    Region(Region),
    /// The room of this number, if the caller passed one, and else the caller's region.
    Room(u32),
}

/// An object of a fixed size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Values { element: TypeId, count: u64 },
    Closure(FuncId),
}

/// How a call knows that it is to run a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guard {
    /// The call names the function.
    Always,
    /// The func value is of the function's entry version.
    Func,
    /// The receiver has this dynamic type.
    Type(TypeId),
}

/// What a call passes for the rooms that a version takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rooms {
    None,
    InFrame,
    /// Those that the caller was passed itself, from this number on.
    Forwarded(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    pub guard: Guard,
    pub func: FuncId,
    pub version: VersionId,
    pub rooms: Rooms,
    pub region: Option<Region>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct OwnRegion {
    /// `None` is for the body.
    pub of_loop: Option<LoopId>,
    /// The goroutines that the function starts may use its objects.
    pub is_shared: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Plan {
    pub(super) sites: BTreeMap<SiteId, Storage>,
    pub(super) callees: BTreeMap<CallId, Vec<Callee>>,
    /// The region for what the native that a call names allocates.
    pub(super) natives: BTreeMap<CallId, Region>,
    /// The version that the closures of a site run, when they are called through a func value.
    pub(super) closures: BTreeMap<SiteId, VersionId>,
    pub(super) own: Vec<OwnRegion>,
    pub(super) slot_bytes: u64,
    pub(super) takes_region: bool,
    pub(super) rooms: Vec<Shape>,
}

impl Plan {
    /// How many regions the function has of its own.
    pub fn own_regions(&self) -> u32 {
        self.own.len() as u32
    }

    /// The bytes of the objects that are in the frame, where Go has them in the heap.
    pub fn slot_bytes(&self) -> u64 {
        self.slot_bytes
    }

    /// Whether a region follows the arguments. The rooms come after that.
    pub fn takes_region(&self) -> bool {
        self.takes_region
    }

    /// The objects that a caller may make room for. Each is made at most once in a call.
    pub fn rooms(&self) -> &[Shape] {
        &self.rooms
    }

    pub fn of_site(&self, site: SiteId) -> Option<Storage> {
        self.sites.get(&site).copied()
    }

    /// The versions that a call may run. If no guard holds, it runs an entry version.
    pub fn callees(&self, call: CallId) -> &[Callee] {
        self.callees.get(&call).map_or(&[], Vec::as_slice)
    }

    pub fn of_native(&self, call: CallId) -> Option<Region> {
        self.natives.get(&call).copied()
    }

    pub fn of_closure(&self, site: SiteId) -> Option<VersionId> {
        self.closures.get(&site).copied()
    }

    /// The regions that are emptied as each iteration of the loop starts.
    pub fn of_loop(&self, id: LoopId) -> impl Iterator<Item = u32> {
        (0..).zip(&self.own).filter(move |(_, region)| region.of_loop == Some(id)).map(|(number, _)| number)
    }

    pub fn is_shared(&self, region: u32) -> bool {
        self.own[region as usize].is_shared
    }

    pub(super) fn own_region(&mut self, region: OwnRegion) -> Region {
        let number = self.own.iter().position(|&known| known == region).unwrap_or_else(|| {
            self.own.push(region);
            self.own.len() - 1
        });
        Region::Own(number as u32)
    }

    pub(super) fn callers_region(&mut self) -> Region {
        self.takes_region = true;
        Region::Callers
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sites.is_empty() && self.callees.is_empty() && self.natives.is_empty() && self.closures.is_empty()
    }
}

/// Equal plans for one function are one version, so that it is compiled once for all the contexts that need it.
#[derive(Default)]
pub struct Versions {
    plans: IdVec<VersionId, Plan>,
    known: HashMap<(FuncId, Plan), VersionId>,
}

impl Versions {
    /// `None` if the plan is empty, so that the entry version will do.
    pub fn intern(&mut self, func: FuncId, plan: Plan) -> Option<VersionId> {
        let add = |(_, plan): &(FuncId, Plan)| self.plans.push(plan.clone());
        (!plan.is_empty()).then(|| *self.known.entry((func, plan)).or_insert_with_key(add))
    }

    /// For a version in a recursion, which has to be named before it has its plan.
    pub fn reserve(&mut self, takes_region: bool) -> VersionId {
        self.plans.push(Plan { takes_region, ..Plan::default() })
    }

    pub fn complete(&mut self, id: VersionId, plan: Plan) {
        self.plans[id] = Plan { takes_region: self.plans[id].takes_region, ..plan };
    }

    pub fn plan(&self, id: VersionId) -> &Plan {
        &self.plans[id]
    }
}
