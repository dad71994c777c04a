//! A collection cycle.

use std::time::Instant;

use hashbrown::HashMap;

use super::counters::{Count, Cycle, Survivors};
use super::mark::{Roots, mark};
use super::objects::Tag;
use super::pace::Pace;
use super::{Heap, OutOfMemory, Settings};
use crate::memory::hints;
use crate::types::with_registry;

/// The byte that fills dead memory when it is poisoned. Eight of them are not a valid address.
pub const POISON: u8 = 0xdb;

impl Heap {
    #[inline(always)]
    pub fn wants_collection(&self) -> bool {
        self.pace.is_due(&self.counters)
    }

    /// The size of the heap at which the next collection is due.
    pub fn goal(&self) -> usize {
        self.pace.goal
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings, and with them the current goal.
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings);
        let pause = self.pace.pause;
        self.pace = Pace::new(&self.settings, &self.counters);
        self.pace.pause_at(pause);
    }

    /// Makes a collection due, however little has been allocated.
    pub fn request_collection(&mut self) {
        self.pace.make_due();
    }

    /// Gives the memory of the objects that have been freed back to the system.
    pub fn release_unused(&mut self) {
        self.objects.pages.free_empty(usize::MAX);
        self.objects.large.shrink();
        self.watches.shrink();
        crate::memory::release_unused();
    }

    /// Finds what is live, and settles the counters and the watches. Small objects are swept later, as allocation needs
    /// their pages. It fails if more survives than the settings allow.
    ///
    /// # Safety
    /// An object that `roots` does not lead to is never used again.
    pub unsafe fn collect(&mut self, roots: &mut dyn Roots) -> Result<(), OutOfMemory> {
        let started = Instant::now();
        hints::grown_to(self.counters.bytes_in_use);
        self.objects.large.sort();
        let root_bytes = mark(&self.objects, &mut self.watches, roots);
        let marked = Instant::now();
        let live = self.objects.retain_marked(self.settings.stress);
        self.counters.end_cycle(Cycle {
            number: self.counters.cycles() + 1,
            forced: !self.pace.is_collection_due(&self.counters),
            started,
            mark_time: marked - started,
            pause: started.elapsed(),
            goal: self.pace.goal,
            bytes_before: self.counters.bytes_in_use,
            live,
            root_bytes,
        });
        self.pace = Pace::new(&self.settings, &self.counters);
        if live.bytes as usize > self.settings.max_bytes { Err(OutOfMemory) } else { Ok(()) }
    }

    /// The objects that have not been freed, by row and type. Just after a collection, those are the live ones.
    pub fn census(&mut self) -> Vec<Survivors> {
        let mut counts: HashMap<Tag, Count> = HashMap::new();
        self.objects.for_each_tag(|tag, bytes| counts.entry(tag).or_default().add(bytes));
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|&(tag, _)| tag);
        with_registry(|types| {
            let ty = |tag: Tag| tag.type_index().map(|index| types[index]);
            counts.into_iter().map(|(tag, count)| Survivors { row: tag.row, ty: ty(tag), count }).collect()
        })
    }
}
