//! The natives of `internal/rt` that `runtime/pprof`, `runtime/metrics` and `testing` use.

use std::collections::BTreeMap;

use goesc_natives::{Native, natives};
use goesc_runtime::heap::Count;
use goesc_runtime::{Address, Items, Row, Text};

use super::rt::id;
use crate::machine::{Machine, Role, Status};

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "Labels" => |machine: &mut Machine, goroutine: u64| machine.scheduler[id(goroutine)].labels,
        "SetLabels" => |machine: &mut Machine, labels: Address| machine.scheduler.running_mut().labels = labels,
        "NextGoroutine" => next_goroutine,
        "StackOf" => |machine: &mut Machine, goroutine: u64, pcs: Items<u64>| super::runtime::callers_of(machine, id(goroutine), 0, pcs),
        "Goroutines" => goroutines,
        "heapProfile" => |machine: &mut Machine| {
            let words = heap_profile(machine);
            super::allocator(machine).slice(&words)
        },
        "SetMeter" => set_meter,
        "KeepMeter" => |Machine { ledger, env, .. }: &mut Machine, name: Text, operations: u64| {
            ledger.meter.keep(&env.heap, String::from_utf8_lossy(&name).into_owned(), operations)
        },
        "LastCollection" => |machine: &mut Machine| {
            machine.env.heap.counters().last_cycle().map_or((0, 0), |cycle| (cycle.live.bytes, cycle.root_bytes))
        },
        "Watches" => |machine: &mut Machine| {
            let watches = &machine.env.heap.watches;
            let (finalizers, cleanups) = machine.collector.taken;
            (finalizers, watches.due_finalizers.len(), cleanups, watches.due_cleanups.len())
        },
    )
}

fn next_goroutine(machine: &mut Machine, after: usize) -> u64 {
    let mut later = machine.scheduler.all().skip(after);
    let next = later.find(|(_, goroutine)| goroutine.status != Status::Dead && goroutine.role != Role::Daemon);
    next.map_or(0, |(id, _)| u64::from(id.0) + 1)
}

/// How many have been started, and how many are runnable, parked and in system calls.
fn goroutines(Machine { scheduler, .. }: &mut Machine) -> (u64, usize, usize, usize) {
    let count = |status| scheduler.alive().filter(|(_, one)| one.status == status && one.role != Role::Daemon).count();
    (scheduler.started, count(Status::Runnable), count(Status::Parked), count(Status::InSystemCall))
}

fn set_meter(Machine { ledger, env, .. }: &mut Machine, runs: bool, resets: bool) -> (u64, u64) {
    ledger.meter.is_running = runs;
    if resets {
        ledger.meter.reset();
    }
    let Count { objects, bytes } = ledger.allocated(&env.heap);
    (objects, bytes)
}

/// For each call stack that has allocated: its four counts, its depth, and so many program counters.
fn heap_profile(Machine { env, ledger, front, .. }: &mut Machine) -> Vec<u64> {
    ledger.tells_sites_apart = true;
    let mut in_use = vec![Count::default(); env.heap.counters().rows().len()];
    env.heap.census().into_iter().for_each(|survivors| in_use[survivors.row as usize].merge(survivors.count));
    let mut stacks = BTreeMap::<Vec<u64>, [Count; 2]>::new();
    for (row, (&all, in_use)) in env.heap.counters().rows().iter().zip(in_use).enumerate() {
        if let Some(stack) = (all.objects > 0).then(|| ledger.stack_of(front, row as Row)).flatten() {
            let sums = stacks.entry(stack.into_iter().map(|pc| pc.word(front.ir())).collect()).or_default();
            sums[0].merge(all);
            sums[1].merge(in_use);
        }
    }
    let record = |(pcs, [all, in_use]): (Vec<u64>, [Count; 2])| {
        [all.objects, all.bytes, in_use.objects, in_use.bytes, pcs.len() as u64].into_iter().chain(pcs)
    };
    stacks.into_iter().flat_map(record).collect()
}
