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

use goesc_runtime::heap::Count;
use goesc_runtime::{Heap, memory};

use super::roots::MachineRoots;
use super::{Machine, Status};
use crate::Ending;
use crate::findings::Leaks;
use holders::Namer;
use paths::Paths;
use snapshot::Snapshot;
use steps::Steps;

/// A snapshot is replaced once the live heap is larger by one part in this many.
const FINEST_GROWTH: usize = 32;
/// Snapshots of many objects are slow, so between collections they are spaced more widely: with this many objects, and from
/// then on, by half of the heap.
const MANY_OBJECTS: usize = 2_000_000;
/// The least that is allocated between two looks. While they find no growth the gap widens, to half of the live heap or
/// to the second figure.
const LEAST_GAP: usize = 32 << 10;
const SMALL_HEAPS_WIDEST_GAP: usize = 1 << 20;

/// Watches for the largest live heap.
pub(super) struct Lookout {
    largest: Snapshot,
    /// The size of the live heap in that snapshot.
    largest_bytes: usize,
    /// The same at the latest look.
    latest_bytes: usize,
    gap: usize,
}

impl Lookout {
    pub fn new(heap: &mut Heap) -> Lookout {
        heap.pause_at(LEAST_GAP);
        Lookout { largest: Snapshot::default(), largest_bytes: 0, latest_bytes: 0, gap: LEAST_GAP }
    }

    fn is_outgrown_by(&self, live: Count) -> bool {
        live.bytes as usize > self.largest_bytes + self.largest_bytes / FINEST_GROWTH
    }

    /// How much may be allocated before the next look.
    fn next_gap(&mut self, live: Count, root_bytes: usize) -> usize {
        let bytes = live.bytes as usize;
        let by_cost = bytes / 2 / (MANY_OBJECTS / (live.objects as usize).max(1)).clamp(1, FINEST_GROWTH / 2);
        let least = by_cost.max(root_bytes / 2).max(LEAST_GAP);
        let is_growing = bytes > std::mem::replace(&mut self.latest_bytes, bytes) + self.gap / 4;
        let widest = ((bytes + root_bytes) / 2).max(SMALL_HEAPS_WIDEST_GAP);
        self.gap = if is_growing { least } else { (2 * self.gap).min(widest).max(least) };
        // Until so much has been allocated, the heap can't be any larger than it has been.
        self.gap.max(self.largest_bytes.saturating_sub(bytes))
    }
}

impl Machine<'_> {
    pub(super) fn look_after_collection(&mut self) {
        if self.lookout.is_some() {
            let cycle = self.env.heap.counters().last_cycle().expect("a cycle has just ended");
            self.look(cycle.live, cycle.root_bytes);
        }
    }

    /// The heap has reached the size that the lookout asked to pause at.
    pub(super) fn look_between_collections(&mut self) {
        let (live, root_bytes) = self.measure();
        self.look(live, root_bytes);
    }

    fn measure(&mut self) -> (Count, usize) {
        if self.scheduler.running().status != Status::Dead {
            self.save_place();
        }
        self.preparation.begin();
        let mut roots = MachineRoots::new(&self.scheduler, &self.image, &mut self.collector.frame_maps, false);
        roots.add_regions(&self.env.heap.regions);
        let measured = self.env.heap.measure(&mut roots);
        self.preparation.end();
        measured
    }

    fn look(&mut self, live: Count, root_bytes: usize) {
        let mut lookout = self.lookout.take().expect("only the lookout asks for a pause");
        if lookout.is_outgrown_by(live) {
            self.preparation.begin();
            lookout.largest.retake(self);
            lookout.largest_bytes = live.bytes as usize;
            self.preparation.end();
        }
        let gap = lookout.next_gap(live, root_bytes);
        self.env.heap.pause_at(self.env.heap.counters().bytes_in_use + gap);
        self.lookout = Some(lookout);
    }

    /// The run has ended.
    pub(super) fn find_leaks(&mut self) -> Option<Leaks> {
        let mut lookout = self.lookout.take().filter(|_| !matches!(self.progress.ending, Some(Ending::Refused(_))))?;
        let (mut namer, mut steps) = (Namer::default(), Steps::new(&self.front));
        let mut stuck = Vec::new();
        // After the host has refused memory, there is no room for another snapshot.
        if !memory::is_exhausted() {
            let mut other = Snapshot::default();
            let is_largest = lookout.is_outgrown_by(self.measure().0);
            let last = if is_largest { &mut lookout.largest } else { &mut other };
            if is_largest || stuck::may_be_any(&self.scheduler) {
                last.retake(self);
                stuck = stuck::find(self, last, &mut namer, &mut steps);
            }
        }
        let mut paths = Paths::new(&lookout.largest);
        let roots = namer.roots(self, &mut steps, lookout.largest.holds.iter());
        let top = paths.grow(self, &mut steps, roots);
        let (largest, retained) = retained::choose(self, &paths, &[top]).remove(0);
        Some(Leaks { largest, retained, stuck })
    }
}
