//! When the next collection is due.
//!
//! As in Go, the heap may grow by GOGC percent of what was live, and a small heap may always reach a minimum. Cells
//! have headers that Go's objects lack, so a minimum's worth of the smallest ones would take three times its size; the
//! minimum therefore also counts as reached when the real memory is twice as large.

use super::cell::HEADER;
use super::{Counters, Settings};

/// The goal of a small heap at GOGC=100.
const MINIMUM_GOAL: usize = 4 << 20;

/// Invariant: `earliest <= goal`.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// The size of the heap at which a collection is due.
    pub goal: usize,
    /// From this size on, it is also due once the real memory reaches `footprint`.
    earliest: usize,
    footprint: usize,
    /// At this size the machine is to stop, even if no collection is due.
    pub pause: usize,
    /// The lesser of `earliest` and `pause`, so that most allocations make one comparison.
    alert: usize,
}

impl Pace {
    pub fn new(settings: &Settings, counters: &Counters) -> Pace {
        let (live, roots) = counters.last_cycle().map_or((0, 0), |cycle| (cycle.live.bytes as usize, cycle.root_bytes));
        let share = |bytes: usize| {
            settings.gc_percent.map_or(usize::MAX, |percent| bytes.saturating_mul(percent as usize) / 100)
        };
        let (grown, minimum) = (live.saturating_add(share(live + roots)), share(MINIMUM_GOAL));
        // Some room is always left, or a heap close to a limit would do nothing but collect.
        let least = live + (live + roots) / 16 + 1;
        let bounded = |goal: usize| {
            if settings.stress { live + 1 } else { goal.min(settings.soft_limit).min(settings.max_bytes).max(least) }
        };
        let (goal, earliest) = (bounded(grown.max(minimum)), bounded(grown.max(minimum / 4)));
        Pace { goal, earliest, footprint: minimum.saturating_mul(2), pause: usize::MAX, alert: earliest }
    }

    pub fn make_due(&mut self) {
        (self.earliest, self.footprint, self.alert) = (0, 0, 0);
    }

    pub fn pause_at(&mut self, bytes: usize) {
        (self.pause, self.alert) = (bytes, bytes.min(self.earliest));
    }

    /// Whether a collection or a pause is.
    #[inline(always)]
    pub fn is_due(&self, counters: &Counters) -> bool {
        let bytes = counters.bytes_in_use;
        bytes >= self.alert && (bytes >= self.pause || self.is_collection_due(counters))
    }

    #[inline(always)]
    pub fn is_collection_due(&self, counters: &Counters) -> bool {
        let bytes = counters.bytes_in_use;
        bytes >= self.earliest && (bytes >= self.goal || bytes + counters.objects_in_use * HEADER >= self.footprint)
    }
}
