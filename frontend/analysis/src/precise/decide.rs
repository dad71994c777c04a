//! Picks the storage of each site, and the region that each call passes.
//!
//! Callees go first, since a call is judged by what they put in their caller's region. In a recursion that takes more
//! than one turn; it ends because a need only widens, and what a context leaves behind only grows, up to a fixed size.

use std::collections::BTreeSet;

use goesc_ir::{FuncId, Placement};
use goesc_syntax::IdVec;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::body::{Body, Scope};
use super::explore::{Call, ContextId, Explorer};
use super::graph::{CallId, ObjectId};
use super::lifetimes::Lifetimes;
use super::{Findings, Region, RegionPlan};

/// A call that would leave the objects of more sites than this in a region passes none.
const MOST_LEFT: usize = 64;
/// The largest new slot, and how much a frame may gain in all. The rest goes in a region.
const LARGEST_SLOT: u64 = 1024;
const MOST_SLOT_BYTES: u64 = 2048;

/// The objects that a site or a call would put in a region.
#[derive(Clone, Default)]
struct Batch {
    objects: SmallVec<[ObjectId; 2]>,
    /// Among them is one that only the heap can hold.
    is_lasting: bool,
}

/// What a site or a call needs of its storage, over all the contexts of its function.
#[derive(Clone, Copy, Default)]
struct Need {
    outermost: Option<Scope>,
    /// In some context, the objects can do without the heap.
    is_bounded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Heap,
    Callers,
    Own(Scope),
}

struct Function<'d> {
    body: &'d Body,
    contexts: Vec<ContextId>,
    /// It runs in no contexts but those.
    is_private: bool,
    /// One for each of the body's allocations, and then for each of its calls.
    needs: Vec<Need>,
    callers: Vec<usize>,
}

struct Decider<'d, 'e, 'a> {
    explorer: &'d Explorer<'e, 'a>,
    lifetimes: Lifetimes<'d, 'e, 'a>,
    functions: Vec<Function<'d>>,
    /// The index of each context's function.
    function_of: IdVec<ContextId, usize>,
    /// What each context puts in its caller's region.
    left: IdVec<ContextId, Batch>,
}

pub fn decide(explorer: &Explorer, recursive: &HashSet<FuncId>) -> Findings {
    let mut decider = Decider::new(explorer);
    let order = decider.callees_first();
    let mut rank = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &function)| rank[function] = place);
    let mut pending: BTreeSet<usize> = (0..order.len()).collect();
    while let Some(place) = pending.pop_first() {
        if decider.judge(order[place]) {
            pending.extend(decider.functions[order[place]].callers.iter().map(|&caller| rank[caller]));
        }
    }
    let is_served = decider.served();
    let mut findings = Findings::default();
    for (function, is_served) in decider.functions.iter().zip(is_served) {
        // Every frame of a recursion would pay for a slot, used or not. Regions are bounded, and opened only for use.
        let room = if recursive.contains(&function.body.func) { 0 } else { MOST_SLOT_BYTES };
        function.record(explorer, is_served, room, &mut findings);
    }
    findings
}

impl Batch {
    /// Returns whether that changed it.
    fn merge(&mut self, other: &Batch) -> bool {
        let before = (self.objects.len(), self.is_lasting);
        for object in other.objects.iter().filter(|_| !before.1) {
            if !self.objects.contains(object) {
                self.objects.push(*object);
            }
        }
        self.is_lasting |= other.is_lasting || self.objects.len() > MOST_LEFT;
        before != (self.objects.len(), self.is_lasting)
    }
}

impl<'d, 'e, 'a> Decider<'d, 'e, 'a> {
    fn new(explorer: &'d Explorer<'e, 'a>) -> Self {
        let (mut functions, mut indexes) = (Vec::<Function>::new(), HashMap::new());
        let mut function_of = IdVec::default();
        for (id, context) in explorer.contexts.iter() {
            let body = &*context.body;
            let index = *indexes.entry(body.func).or_insert_with(|| {
                let needs = vec![Need::default(); body.allocations.len() + body.calls.len()];
                let is_private = explorer.program.is_user_code(body.func);
                functions.push(Function { body, contexts: Vec::new(), is_private, needs, callers: Vec::new() });
                functions.len() - 1
            });
            functions[index].contexts.push(id);
            function_of.push(index);
        }
        for call in explorer.calls.values() {
            for (caller, &callee) in call.callees.iter().filter_map(|callee| Some((call.context?, callee))) {
                functions[function_of[callee]].callers.push(function_of[caller]);
            }
        }
        for function in &mut functions {
            function.callers.sort_unstable();
            function.callers.dedup();
        }
        let left = explorer.contexts.ids().map(|_| Batch::default()).collect();
        Decider { explorer, lifetimes: Lifetimes::new(explorer), functions, function_of, left }
    }

    /// A search along the callers finishes a function after them, so the reverse has it before them, cycles apart.
    fn callees_first(&self) -> Vec<usize> {
        let (mut order, mut is_seen, mut path) = (Vec::new(), vec![false; self.functions.len()], Vec::new());
        for start in 0..self.functions.len() {
            if !std::mem::replace(&mut is_seen[start], true) {
                path.push((start, self.functions[start].callers.iter()));
            }
            while let Some((function, callers)) = path.last_mut() {
                match callers.find(|&&caller| !std::mem::replace(&mut is_seen[caller], true)) {
                    Some(&caller) => path.push((caller, self.functions[caller].callers.iter())),
                    None => {
                        order.push(*function);
                        path.pop();
                    }
                }
            }
        }
        order.reverse();
        order
    }

    fn calls(&self, context: ContextId) -> impl Iterator<Item = &'d Call> + use<'d, 'e, 'a> {
        let explorer = self.explorer;
        let context = &explorer.contexts[context];
        (0..context.body.calls.len() as u32).map(move |index| &explorer.calls[CallId(context.first_call + index)])
    }

    /// In the order of the function's needs.
    fn batches(&self, id: ContextId) -> Vec<(Scope, Batch)> {
        let context = &self.explorer.contexts[id];
        let batch_of = |objects: SmallVec<_>| Batch {
            is_lasting: objects.iter().any(|&object| self.lifetimes.is_lasting(object)),
            objects,
        };
        let sites = context.body.allocations.iter().map(|allocation| {
            let objects = allocation.objects.iter().map(|index| ObjectId(context.first_object + index));
            (allocation.scope, batch_of(objects.collect()))
        });
        let calls = context.body.calls.iter().zip(self.calls(id)).map(|(written, call)| {
            let mut batch = batch_of(call.made[..].into());
            batch.is_lasting |= call.is_blind || written.key.is_none();
            call.callees.iter().for_each(|&callee| _ = batch.merge(&self.left[callee]));
            (written.scope, batch)
        });
        sites.chain(calls).collect()
    }

    /// Returns whether the function leaves more to its callers than was known.
    fn judge(&mut self, index: usize) -> bool {
        let contexts = self.functions[index].contexts.iter();
        let all: Vec<_> = contexts.map(|&context| (context, self.batches(context))).collect();
        let function = &mut self.functions[index];
        for (context, batches) in &all {
            for (need, (scope, batch)) in function.needs.iter_mut().zip(batches) {
                let home = |&object| self.lifetimes.home(*context, *scope, object);
                let outermost =
                    if batch.is_lasting { Some(Scope::OUTSIDE) } else { batch.objects.iter().map(home).min() };
                need.is_bounded |= outermost.is_some() && !batch.is_lasting;
                need.outermost = need.outermost.into_iter().chain(outermost).min();
            }
        }
        let mut has_changed = false;
        for (context, batches) in &all {
            for (_, (_, batch)) in function.homes().zip(batches).filter(|(home, _)| *home == Home::Callers) {
                has_changed |= self.left[*context].merge(batch);
            }
        }
        has_changed
    }

    /// Whether any call can pass a region to each function.
    fn served(&self) -> Vec<bool> {
        let mut is_served = vec![false; self.functions.len()];
        let mut pending: Vec<usize> = (0..self.functions.len()).collect();
        while let Some(index) = pending.pop() {
            let function = &self.functions[index];
            let forwards = is_served[index];
            for &context in &function.contexts {
                let homes = function.homes().skip(function.body.allocations.len());
                let passing = homes.zip(self.calls(context)).filter(|(home, _)| home.region(forwards).is_some());
                let callees = passing.flat_map(|(_, call)| &call.callees).map(|&callee| self.function_of[callee]);
                pending.extend(callees.filter(|&callee| !std::mem::replace(&mut is_served[callee], true)));
            }
        }
        is_served
    }
}

impl Home {
    /// `None` for the heap.
    fn region(self, is_served: bool) -> Option<Home> {
        (self != Home::Heap && (is_served || self != Home::Callers)).then_some(self)
    }
}

impl Function<'_> {
    fn homes(&self) -> impl Iterator<Item = Home> {
        self.needs.iter().map(|need| match need.outermost {
            _ if !need.is_bounded => Home::Heap,
            Some(scope) if scope != Scope::OUTSIDE && self.is_private => Home::Own(scope),
            _ if self.body.takes_region => Home::Callers,
            _ => Home::Heap,
        })
    }

    /// `room` is the most bytes that slots may take.
    fn record(&self, explorer: &Explorer, is_served: bool, room: u64, findings: &mut Findings) {
        let (body, mut plan) = (self.body, RegionPlan::default());
        let region_for = |home, plan: &mut RegionPlan| match home {
            Home::Own(scope) => plan.own_region(body.scopes.key(scope)),
            _ => Region::Callers,
        };
        let mut homes = self.homes().map(|home| home.region(is_served));
        for (allocation, home) in body.allocations.iter().zip(homes.by_ref()) {
            let Some(home) = home else { continue };
            let largest = LARGEST_SLOT.min(room - plan.slot_bytes);
            let fits = |&bytes: &u64| home == Home::Own(allocation.scope) && bytes <= largest;
            let slot = allocation.slot_bytes.filter(fits).filter(|_| !body.jumps_back);
            let has_slot = slot.is_some();
            plan.slot_bytes += slot.unwrap_or(0);
            for &site in &allocation.sites {
                let placement = match home {
                    _ if has_slot || explorer.program.go_placement(site) == Placement::Frame => Placement::Frame,
                    Home::Callers => Placement::Caller,
                    _ => Placement::Region,
                };
                findings.placements.insert(site, placement);
                if has_slot {
                    plan.slots.push((site, body.scopes.key(allocation.scope)));
                } else {
                    let region = region_for(home, &mut plan);
                    plan.sites.insert(site, region);
                }
            }
        }
        for (key, home) in body.calls.iter().zip(homes).filter_map(|(call, home)| call.key.zip(home)) {
            let region = region_for(home, &mut plan);
            plan.calls.insert(key, region);
        }
        if !plan.sites.is_empty() || !plan.calls.is_empty() || !plan.slots.is_empty() {
            findings.plans.insert(body.func, plan);
        }
    }
}
