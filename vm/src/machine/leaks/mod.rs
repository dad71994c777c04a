//! Finds what holds memory, and the goroutines that can never go on.
//!
//! While the program runs, the `Lookout` measures the live heap as it grows, and keeps a `snapshot` of the largest. That
//! frees nothing and runs no Go code, so the program behaves as it would unwatched. All the rest happens after the run:
//! `holders` names the roots, `paths` gives each object the path that leads to it, by the field names in `steps`, and
//! `retained` chooses the paths that are worth reporting. `stuck` does the same for the goroutines that nothing can wake.

mod holders;
mod paths;
mod retained;
mod snapshot;
mod steps;
mod stuck;

use goesc_runtime::heap::{Count, Survey};
use goesc_runtime::{Heap, memory};

use super::roots::MachineRoots;
use super::{Machine, Status};
use crate::Ending;
use crate::findings::{Leaks, Stuck};
use paths::Paths;
use snapshot::{Scene, Snapshot};
use steps::Steps;

/// While the live heap grows, the snapshot is replaced each time that it has gained some 32nds: one, and one more for every
/// so many objects, since those make a snapshot slow.
const OBJECTS_PER_32ND: u64 = 64_000;
const MOST_32NDS: u64 = 24;
/// The least that is allocated between two looks. While they find no growth the gap widens, to half of the live heap or
/// to the second figure.
const LEAST_GAP: usize = 32 << 10;
const SMALL_HEAPS_WIDEST_GAP: usize = 1 << 20;

/// Watches for the largest live heap.
#[derive(Default)]
pub(super) struct Lookout {
    largest: Snapshot,
    /// The size of the live heap in that snapshot.
    largest_bytes: usize,
    /// The same at the latest look.
    latest_bytes: usize,
    /// The size of the whole heap after that look, and what has been allocated since.
    latest_in_use: usize,
    allocated: usize,
    gap: usize,
}

impl Lookout {
    pub fn new(heap: &mut Heap) -> Lookout {
        heap.pause_at(LEAST_GAP);
        Lookout { gap: LEAST_GAP, ..Lookout::default() }
    }

    /// By how much a heap with so many objects must grow for the next snapshot to be worth its time.
    fn stride(bytes: usize, live: Count) -> usize {
        bytes / 32 * (live.objects / OBJECTS_PER_32ND).clamp(1, MOST_32NDS) as usize
    }

    /// Whether much of what is allocated survives.
    fn is_growing(&self, live: Count) -> bool {
        live.bytes as usize > self.latest_bytes + self.allocated / 4
    }

    /// Takes a snapshot if the heap is large enough, and says whether it did. A moment is `chosen` if the program has ended,
    /// or has asked for a collection.
    fn consider(&mut self, survey: &Survey, scene: &mut Scene, is_chosen: bool) -> bool {
        let margin = match (is_chosen, survey.live.objects) {
            (true, ..OBJECTS_PER_32ND) => 0,
            (false, _) if self.is_growing(survey.live) => Self::stride(self.largest_bytes, survey.live),
            _ => self.largest_bytes / 32,
        };
        let is_largest = survey.live.bytes as usize >= self.largest_bytes + margin.max(1);
        if is_largest {
            self.largest.retake(survey, scene);
            self.largest_bytes = survey.live.bytes as usize;
        }
        is_largest
    }

    /// How much may be allocated before the next look.
    fn next_gap(&mut self, &Survey { live, root_bytes, .. }: &Survey) -> usize {
        let bytes = live.bytes as usize;
        let least = (Self::stride(bytes, live) / 4).max(root_bytes / 2).max(LEAST_GAP);
        let widest = ((bytes + root_bytes) / 2).max(SMALL_HEAPS_WIDEST_GAP);
        self.gap = if self.is_growing(live) { least } else { (2 * self.gap).min(widest).max(least) };
        self.latest_bytes = bytes;
        // Until so much has been allocated, the heap can't be large enough for another snapshot.
        self.gap.max((self.largest_bytes + Self::stride(self.largest_bytes, live)).saturating_sub(bytes))
    }
}

impl Machine<'_> {
    /// Has the lookout, if there is one, look at the heap: just after a collection, or at the pause that it asked for.
    pub(super) fn look_at_heap(&mut self, has_collected: bool) {
        let Some(mut lookout) = self.lookout.take() else { return };
        let counters = self.env.heap.counters();
        let (cycle, in_use) = (counters.last_cycle().filter(|_| has_collected), counters.bytes_in_use);
        let was_asked_for = cycle.is_some_and(|cycle| cycle.forced);
        lookout.allocated = cycle.map_or(in_use, |cycle| cycle.bytes_before).saturating_sub(lookout.latest_in_use);
        lookout.latest_in_use = in_use;
        self.preparation.begin();
        let gap = self.survey(has_collected, |survey, scene| {
            lookout.consider(survey, scene, was_asked_for);
            lookout.next_gap(survey)
        });
        self.preparation.end();
        self.env.heap.pause_at(in_use + gap);
        self.lookout = Some(lookout);
    }

    /// Has `read` look at the live heap. Unless it `has_collected` just now, that takes marking.
    pub(super) fn survey<T>(&mut self, has_collected: bool, read: impl FnOnce(&Survey, &mut Scene) -> T) -> T {
        if self.scheduler.running().status != Status::Dead {
            self.save_place();
        }
        let Machine { scheduler, image, front, ledger, collector, env, .. } = self;
        let survey = if has_collected {
            env.heap.survey_survivors()
        } else {
            let mut roots = MachineRoots::new(scheduler, image, &mut collector.frame_maps, false);
            roots.add_regions(&env.heap.regions);
            env.heap.survey(&mut roots)
        };
        read(&survey, &mut Scene { scheduler, image, front, ledger, frame_maps: &mut collector.frame_maps })
    }

    /// The run has ended.
    pub(super) fn find_leaks(&mut self) -> Option<Leaks> {
        let mut lookout = self.lookout.take().filter(|_| !matches!(self.progress.ending, Some(Ending::Refused(_))))?;
        let mut steps = Steps::new(&self.front);
        // After the host has refused memory, there is no room for another snapshot.
        let stuck = if memory::is_exhausted() { Vec::new() } else { self.last_look(&mut lookout, &mut steps) };
        let mut paths = Paths::new(&lookout.largest);
        let roots = holders::roots(self, &mut steps, lookout.largest.holds.iter());
        let top = paths.grow(self, &mut steps, roots);
        let (largest, retained) = retained::choose(&paths, &[top]).remove(0);
        Some(Leaks { largest, retained, stuck })
    }

    fn last_look(&mut self, lookout: &mut Lookout, steps: &mut Steps) -> Vec<Stuck> {
        let (may_be_stuck, mut other) = (stuck::may_be_any(&self.scheduler), Snapshot::default());
        let is_largest = self.survey(false, |survey, scene| {
            let is_largest = lookout.consider(survey, scene, true);
            if may_be_stuck && !is_largest {
                other.retake(survey, scene);
            }
            is_largest
        });
        if may_be_stuck {
            stuck::find(self, if is_largest { &lookout.largest } else { &other }, steps)
        } else {
            Vec::new()
        }
    }
}
