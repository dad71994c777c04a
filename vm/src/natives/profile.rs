//! The natives of `internal/rt` that `runtime/pprof` and `runtime/metrics` read.

use goesc_natives::{Native, natives};
use goesc_runtime::heap::Count;
use goesc_runtime::{Address, Items, Row};

use super::rt::id;
use crate::machine::{Machine, Role, Status};

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "Labels" => |machine: &mut Machine, goroutine: u64| machine.scheduler[id(goroutine)].labels,
        "SetLabels" => |machine: &mut Machine, labels: Address| machine.scheduler.running_mut().labels = labels,
        "NextGoroutine" => next_goroutine,
        "StackOf" => |machine: &mut Machine, goroutine: u64, pcs: Items<u64>| super::runtime::callers_of(machine, id(goroutine), 0, pcs),
        "Goroutines" => goroutines,
        "heapSites" => heap_sites,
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

/// Fills `words` with as many `rt.HeapSite`s as fit, and returns how many there are.
fn heap_sites(Machine { env, ledger, front, .. }: &mut Machine, mut words: Items<u64>) -> usize {
    ledger.tells_sites_apart = true;
    let mut in_use = vec![Count::default(); env.heap.counters().rows().len()];
    env.heap.census().into_iter().for_each(|survivors| in_use[survivors.row as usize].merge(survivors.count));
    let rows = env.heap.counters().rows().iter().zip(in_use).enumerate().filter(|(_, (all, _))| all.objects > 0);
    let sites = rows.filter_map(|(row, (all, in_use))| {
        let pc = ledger.place_of(front, row as Row)?.map_or(0, |pc| pc.word(front.ir()));
        Some([pc, all.objects, all.bytes, in_use.objects, in_use.bytes])
    });
    let sites: Vec<_> = sites.collect();
    // SAFETY: nothing else is read from Go's memory meanwhile.
    unsafe { words.as_mut_slice() }.iter_mut().zip(sites.as_flattened()).for_each(|(word, value)| *word = *value);
    sites.len()
}
