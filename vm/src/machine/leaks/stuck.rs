//! Finds the goroutines that can never go on.
//!
//! Method: a goroutine is *able* if it can run, or waits for the clock or the system. So is one that waits on a channel or a
//! lock which an able one can reach. Package variables, and through them timers and signals, are within reach of any that is
//! able. What is left when that has spread as far as it can is stuck.
//! Gives up: on a goroutine whose channel is reachable but will never be used. One that is reported is certainly stuck.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use goesc_runtime::{Address, Text};
use hashbrown::{HashMap, HashSet};

use super::holders;
use super::paths::Paths;
use super::retained;
use super::snapshot::{Hold, Node, Snapshot};
use super::steps::Steps;
use crate::findings::{Place, Stuck};
use crate::image::Ip;
use crate::machine::scheduler::{Goroutine, Scheduler};
use crate::machine::{GoroutineId, Machine, Pc, Role, Status};

/// An entry shows this many of a goroutine's calls.
const MOST_CALLS: usize = 32;

/// What a parked goroutine waits on.
pub fn awaited(goroutine: &Goroutine) -> impl Iterator<Item = Address> {
    let channels = goroutine.wait.waiters.iter().map(|waiter| waiter.channel.cast::<u8>());
    channels.chain([goroutine.wait.object]).filter(|address| !address.is_null())
}

fn needs_no_other(goroutine: &Goroutine) -> bool {
    goroutine.status != Status::Parked || goroutine.wait.alarm.is_some() || goroutine.wait.descriptor.is_some()
}

fn state(goroutine: &Goroutine) -> String {
    // SAFETY: the reason of a parked goroutine is a root.
    String::from_utf8_lossy(&unsafe { Text::new(goroutine.wait.reason) }).into_owned()
}

/// Whether the goroutine is parked in a way that only `awaited` can end.
fn depends_on_reach(goroutine: &Goroutine) -> bool {
    let wait = &goroutine.wait;
    // SAFETY: a waiter keeps its channel alive.
    let has_timer = || {
        wait.waiters
            .iter()
            .any(|waiter| unsafe { waiter.channel.as_ref() }.is_some_and(|channel| channel.due_at() != 0))
    };
    // An empty `select` is how `main` leaves the work to others.
    let is_idle = || goroutine.role != Role::Main && state(goroutine) == "select (no cases)";
    !needs_no_other(goroutine) && !has_timer() && (!wait.waiters.is_empty() || !wait.object.is_null() || is_idle())
}

fn is_deadlock(scheduler: &Scheduler) -> bool {
    !scheduler.alive().any(|(_, goroutine)| needs_no_other(goroutine))
}

pub fn may_be_any(scheduler: &Scheduler) -> bool {
    is_deadlock(scheduler) || scheduler.alive().any(|(_, goroutine)| depends_on_reach(goroutine))
}

type HoldsByOwner<'s> = HashMap<Option<GoroutineId>, Vec<&'s Hold>>;

/// `snapshot` is of the machine as it is.
pub fn find(machine: &Machine, snapshot: &Snapshot, steps: &mut Steps) -> Vec<Stuck> {
    let mut holds = HoldsByOwner::new();
    snapshot.holds.iter().for_each(|hold| holds.entry(hold.goroutine).or_default().push(hold));
    let (stuck, is_reached) = spread_ability(&machine.scheduler, snapshot, &holds);
    if stuck.is_empty() {
        return Vec::new();
    }
    let mut paths = Paths::new(snapshot);
    (0..).zip(is_reached).filter(|&(_, is_reached)| is_reached).for_each(|(node, _)| paths.exclude(node));
    let (mut entries, mut tops) = (Vec::new(), Vec::new());
    for (entry, members) in group(machine, stuck) {
        let held = members.iter().filter_map(|&id| holds.get(&Some(id))).flatten().copied();
        let roots = holders::roots(machine, steps, held);
        tops.push(paths.grow(machine, steps, roots));
        entries.push(entry);
    }
    for (entry, held) in entries.iter_mut().zip(retained::choose(&paths, &tops)) {
        (entry.count, entry.holds) = held;
    }
    entries.sort_by_key(|entry| Reverse((entry.count.bytes, entry.goroutines)));
    entries
}

/// Returns the goroutines that are stuck, and for each object whether it would be alive without them.
fn spread_ability(scheduler: &Scheduler, snapshot: &Snapshot, holds: &HoldsByOwner) -> (Vec<GoroutineId>, Vec<bool>) {
    let is_deadlock = is_deadlock(scheduler);
    let (mut stuck, mut able) = (HashSet::new(), vec![None]);
    let mut waiting: HashMap<Node, Vec<GoroutineId>> = HashMap::new();
    for (id, goroutine) in scheduler.alive() {
        let nodes: Option<Vec<Node>> =
            awaited(goroutine).map(|address| snapshot.awaited.get(&address).copied()).collect();
        match nodes.filter(|_| depends_on_reach(goroutine)) {
            _ if goroutine.role == Role::Daemon => able.push(Some(id)),
            _ if is_deadlock => _ = stuck.insert(id),
            Some(nodes) => {
                stuck.insert(id);
                nodes.into_iter().for_each(|node| waiting.entry(node).or_default().push(id));
            }
            None => able.push(Some(id)),
        }
    }
    let (mut is_reached, mut is_awaited) = (vec![false; snapshot.len()], vec![false; snapshot.len()]);
    waiting.keys().for_each(|&node| is_awaited[node as usize] = true);
    while let Some(owner) = able.pop() {
        let weakly_held = snapshot.weakly_held.iter().copied().take_while(|_| owner.is_none());
        for start in holds.get(&owner).into_iter().flatten().map(|hold| hold.to).chain(weakly_held) {
            snapshot.flood(start, |node| {
                let is_new = !std::mem::replace(&mut is_reached[node as usize], true);
                if is_new && is_awaited[node as usize] {
                    able.extend(waiting[&node].iter().copied().filter(|id| stuck.remove(id)).map(Some));
                }
                is_new
            });
        }
    }
    let mut stuck = Vec::from_iter(stuck);
    stuck.sort_unstable_by_key(|&id| scheduler[id].number);
    (stuck, is_reached)
}

/// Makes an entry, as yet without what it holds, for each place and state. The oldest goroutine's comes first.
fn group(machine: &Machine, stuck: Vec<GoroutineId>) -> Vec<(Stuck, Vec<GoroutineId>)> {
    let (tracer, front) = (machine.tracer(), &machine.front);
    let shown = |pc: Pc| (!front.ir().funcs[pc.func].traits.is_hidden).then_some((pc.func, pc.pos));
    let best = |places: &mut dyn Iterator<Item = Place>| {
        let first = places.next()?;
        [first].into_iter().chain(places).find(|&(func, _)| front.is_user_code(func)).or(Some(first))
    };
    let (mut groups, mut indices) = (Vec::<(Stuck, Vec<_>)>::new(), BTreeMap::new());
    for id in stuck {
        let goroutine = &machine.scheduler[id];
        let calls = || tracer.calls(goroutine.frames()).filter_map(shown);
        let anywhere = || tracer.calls(goroutine.frames()).next().map(|pc| (pc.func, pc.pos));
        let Some(place) = best(&mut calls()).or_else(anywhere) else { continue };
        let state = state(goroutine);
        // The instances of a generic function have one position.
        let index = *indices.entry((place.1, state.clone())).or_insert(groups.len());
        if index == groups.len() {
            let (started, count, holds) = Default::default();
            let calls = calls().take(MOST_CALLS).collect();
            groups.push((
                Stuck { place, state, goroutines: 0, calls, started, count, holds, stack_bytes: 0 },
                Vec::new(),
            ));
        }
        let (entry, members) = &mut groups[index];
        members.push(id);
        entry.goroutines += 1;
        entry.stack_bytes += goroutine.stack.bytes() as u64;
        let creator = Some(goroutine.created_at).filter(|&ip| ip != Ip::NONE);
        if let Some(start) = creator.and_then(|ip| best(&mut tracer.calls_at(ip).filter_map(shown))) {
            match entry.started.iter_mut().find(|(known, _)| known.1 == start.1) {
                Some((_, count)) => *count += 1,
                None => entry.started.push((start, 1)),
            }
        }
    }
    groups.iter_mut().for_each(|(entry, _)| entry.started.sort_by_key(|&(_, count)| Reverse(count)));
    groups
}
