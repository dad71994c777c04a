//! Gathers the statistics at the end of a run.

use goesc_runtime::TypeDesc;
use goesc_runtime::heap::Count;

use super::Machine;
use crate::frontend::type_id;
use crate::{Collection, Ending, Statistics};

pub(super) fn gather(machine: &mut Machine) -> Statistics {
    let stack = count_stack(machine);
    let mut statistics = totals(machine, stack);
    // This last cycle is the machine's own, and is not in the totals.
    let is_refused = matches!(machine.progress.ending, Some(Ending::Refused(_)));
    if (machine.options.census || machine.options.verify) && !is_refused {
        machine.last_collection();
    }
    let Machine { options, ledger, env, .. } = machine;
    if options.statistics {
        for survivors in if options.census { env.heap.census() } else { Vec::new() } {
            let ty = survivors.ty.filter(|ty| ty.id != TypeDesc::NO_ID).map(type_id);
            ledger.get(survivors.row).into_iter().for_each(|row| row.live.push((ty, survivors.count)));
        }
        statistics.rows = ledger.close(&env.heap);
    }
    if options.census {
        statistics.live_objects =
            statistics.rows.iter().flat_map(|row| &row.live).map(|(_, count)| count.objects).sum();
        statistics.freed_objects = statistics.heap.objects - statistics.live_objects;
    }
    statistics
}

/// Enters the objects of frames and of regions in their rows, and returns their sum.
fn count_stack(Machine { image, ledger, front, env, .. }: &mut Machine) -> Count {
    let in_frames = image.memory.frame_object_counts().map(|(site, count)| (ledger.user_row(front, site), count));
    let in_regions = (0..).map(Some).zip(env.heap.regions.counts.iter().copied());
    let mut total = Count::default();
    for (row, count) in in_frames.chain(in_regions).collect::<Vec<_>>() {
        total.merge(count);
        row.and_then(|row| ledger.get(row)).into_iter().for_each(|row| row.stack.merge(count));
    }
    total
}

fn totals(Machine { env, ledger, scheduler, .. }: &Machine, stack: Count) -> Statistics {
    let (counters, epoch, heap) = (env.heap.counters(), scheduler.epoch(), ledger.allocated(&env.heap));
    let collections = counters.log.iter().map(|cycle| Collection {
        at: cycle.started - epoch,
        pause: cycle.pause,
        bytes_before: cycle.bytes_before as u64,
        bytes_after: cycle.live.bytes,
    });
    let freed_objects = counters.freed_objects.min(heap.objects);
    Statistics {
        wall_time: epoch.elapsed(),
        heap,
        freed_objects,
        live_objects: heap.objects - freed_objects,
        peak_heap_bytes: counters.peak_bytes() as u64,
        final_heap_bytes: counters.bytes_in_use as u64,
        stack,
        peak_stack_bytes: (scheduler.peak_stack_bytes + env.heap.regions.peak_bytes) as u64,
        cycles: counters.cycles(),
        pause: counters.total_pause,
        max_pause: counters.max_pause,
        collections: collections.collect(),
        rows: Vec::new(),
    }
}
