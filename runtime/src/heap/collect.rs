//! A collection cycle, and the pace at which cycles come.

use std::time::Instant;

use hashbrown::HashMap;

use super::counters::{Count, Survivors};
use super::mark::{Marking, Roots};
use super::{Heap, OutOfMemory, Row, Settings};
use crate::hints;
use crate::types::with_registry;

/// The goal of a small heap at GOGC=100.
const MINIMUM_GOAL: usize = 4 << 20;

/// The byte that fills dead memory when it is poisoned. Eight of them are not a valid address.
pub const POISON: u8 = 0xdb;

impl Heap {
    #[inline(always)]
    pub fn wants_collection(&self) -> bool {
        self.counters.bytes_in_use >= self.goal
    }

    /// The size of the heap at which the next collection is due.
    pub fn goal(&self) -> usize {
        self.goal
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings, and with them the current goal.
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings);
        self.pace();
    }

    /// Runs a whole cycle. It fails if more survives than the settings allow.
    ///
    /// # Safety
    /// An object that `roots` does not lead to is never used again.
    pub unsafe fn collect(&mut self, roots: &mut dyn Roots) -> Result<(), OutOfMemory> {
        let started = Instant::now();
        hints::grown_to(self.counters.bytes_in_use);
        self.objects.sort();
        let (live, root_bytes) = with_registry(|types| {
            let mut marking = Marking::new(&mut self.objects, &mut self.watches, roots, types);
            // SAFETY: the next line traces the root.
            self.arena.mutate(|_, root| unsafe { root.begin(&mut marking) });
            self.arena.finish_marking();
            (marking.live, marking.root_bytes)
        });
        let marked = Instant::now();
        if self.settings.stress {
            // SAFETY: the objects are unreachable, and not yet swept.
            self.objects.for_each_unmarked(|dead| unsafe { dead.start.write_bytes(POISON, dead.bytes) });
        }
        self.objects.retain_marked();
        self.arena.finish_cycle();
        debug_assert_eq!(self.arena.metrics().total_gc_count() as u64, live.objects);
        self.counters.end_cycle(started, marked, self.goal, live, root_bytes);
        self.pace();
        if live.bytes as usize > self.settings.max_bytes { Err(OutOfMemory) } else { Ok(()) }
    }

    pub(super) fn pace(&mut self) {
        let Settings { gc_percent, soft_limit, max_bytes, stress, .. } = self.settings;
        let (live, roots) =
            self.counters.last_cycle().map_or((0, 0), |cycle| (cycle.live.bytes as usize, cycle.root_bytes));
        let by_growth = gc_percent.map_or(usize::MAX, |percent| {
            let share = |bytes: usize| bytes.saturating_mul(percent as usize) / 100;
            live.saturating_add(share(live + roots)).max(share(MINIMUM_GOAL))
        });
        // Some room is always left, or a heap close to a limit would do nothing but collect.
        let least = live + (live + roots) / 16 + 1;
        self.goal = if stress { live + 1 } else { by_growth.min(soft_limit).min(max_bytes).max(least) };
    }

    /// The objects that have not been freed, by row and type. Just after a collection, those are the live ones.
    pub fn census(&mut self) -> Vec<Survivors> {
        let mut counts: HashMap<(Row, usize), Count> = HashMap::new();
        self.objects.for_each_unmarked(|object| {
            counts.entry((object.tag.row(), object.tag.type_index())).or_default().add(object.bytes);
        });
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(key, _)| key);
        with_registry(|types| {
            counts.into_iter().map(|((row, ty), count)| Survivors { row, ty: types[ty], count }).collect()
        })
    }
}
