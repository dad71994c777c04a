//! Gathers the statistics at the end of a run.

use goesc_runtime::TypeDesc;
use goesc_runtime::heap::Count;

use super::Machine;
use crate::frontend::type_id;
use crate::{Collection, Ending, Statistics};

pub(super) fn gather(machine: &mut Machine) -> Statistics {
    let fates = machine.find_fates();
    let (stack, region) = (count_frames(machine), count_regions(machine));
    let mut statistics = Statistics { stack, region, has_fates: machine.options.lifetimes, ..totals(machine) };
    // This last cycle is the machine's own, and is not in the totals.
    let is_refused = matches!(machine.progress.ending, Some(Ending::Refused(_)));
    if (machine.options.census || machine.options.verify) && !is_refused {
        machine.last_collection();
    }
    let Machine { options, ledger, env, front, .. } = machine;
    if options.statistics {
        let mut live = vec![Count::default(); env.heap.counters().rows().len()];
        for survivors in if options.census { env.heap.census() } else { Vec::new() } {
            live[survivors.row as usize].merge(survivors.count);
            let ty = survivors.ty.filter(|ty| ty.id != TypeDesc::NO_ID).map(type_id);
            ledger.get(survivors.row).into_iter().for_each(|row| row.live.push((ty, survivors.count)));
        }
        ledger.close(front, &env.heap, &live, &fates, &mut statistics);
    }
    if options.census {
        statistics.live_objects =
            statistics.rows.iter().flat_map(|row| &row.live).map(|(_, count)| count.objects).sum();
        statistics.freed_objects = statistics.heap.objects - statistics.live_objects;
    }
    statistics
}

/// Enters the objects of frames in their rows, and returns their sum.
fn count_frames(Machine { image, ledger, front, .. }: &mut Machine) -> Count {
    let mut total = Count::default();
    for (site, count) in image.memory.frame_object_counts() {
        total.merge(count);
        ledger.own_row(front, site).into_iter().for_each(|row| row.stack.merge(count));
    }
    total
}

/// The same for regions.
fn count_regions(Machine { ledger, env, .. }: &mut Machine) -> Count {
    let mut total = Count::default();
    for (row, &count) in (0..).zip(&env.heap.regions.counts) {
        total.merge(count);
        ledger.get(row).into_iter().for_each(|row| row.region.merge(count));
    }
    total
}

fn totals(Machine { env, ledger, scheduler, .. }: &Machine) -> Statistics {
    let (counters, epoch, heap) = (env.heap.counters(), scheduler.epoch(), ledger.allocated(&env.heap));
    // The heap also holds what isn't counted, but it can't have held more of the program's objects than there ever were.
    let counted = |bytes: usize| heap.bytes.min(bytes as u64);
    let collections = counters.log.iter().map(|cycle| Collection {
        at: cycle.started - epoch,
        pause: cycle.pause,
        bytes_before: counted(cycle.bytes_before),
        bytes_after: counted(cycle.live.bytes as usize),
    });
    let freed_objects = counters.freed_objects.min(heap.objects);
    Statistics {
        wall_time: epoch.elapsed(),
        heap,
        freed_objects,
        live_objects: heap.objects - freed_objects,
        peak_heap_bytes: counted(counters.peak_bytes()),
        final_heap_bytes: counted(counters.bytes_in_use),
        reserved_stack_bytes: scheduler.peak_stack_bytes as u64,
        reserved_region_bytes: env.heap.regions.peak_bytes as u64,
        cycles: counters.cycles(),
        pause: counters.total_pause,
        max_pause: counters.max_pause,
        collections: collections.collect(),
        ..Statistics::default()
    }
}
