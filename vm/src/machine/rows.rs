//! Charges each allocation to a row of the statistics, and gathers the statistics at the end.

use goesc_analysis::Rule;
use goesc_check::TypeId;
use goesc_ir::SiteId;
use goesc_runtime::heap::Count;
use goesc_runtime::{Row, TypeDesc};
use goesc_syntax::{IdVec, Symbol};
use hashbrown::HashMap;

use super::{Ip, Machine};
use crate::{Charge, Collection, Ending, SiteRow, Statistics};

/// Everything, when sites are not told apart.
const UNDIVIDED: Row = 0;
/// Static data, and what built-in packages allocate for their variables. Go does that before `main`, or at link time.
const UNCOUNTED: Row = 1;
const FIRST_CHARGED: Row = 2;

#[derive(Clone, Copy, Default)]
enum SiteOwner {
    #[default]
    Unknown,
    User(Row),
    Library,
}

#[derive(Default)]
pub(super) struct Rows {
    /// From `FIRST_CHARGED` on. The heap has its own counts, which are filled in at the end.
    charged: Vec<SiteRow>,
    by_charge: HashMap<Charge, Row>,
    sites: IdVec<SiteId, SiteOwner>,
    stack: Count,
}

impl Rows {
    fn of(&mut self, charge: Charge) -> Row {
        *self.by_charge.entry(charge).or_insert_with(|| {
            self.charged.push(SiteRow { charge, heap: Count::default(), stack: Count::default(), live: Vec::new() });
            FIRST_CHARGED + self.charged.len() as Row - 1
        })
    }

    fn get(&mut self, row: Row) -> Option<&mut SiteRow> {
        self.charged.get_mut(row.checked_sub(FIRST_CHARGED)? as usize)
    }
}

impl Machine<'_> {
    /// The row for what the running instruction allocates.
    #[inline(always)]
    pub fn row(&mut self, site: Option<SiteId>) -> Row {
        self.plain_row().or_else(|| self.user_row(site?)).unwrap_or_else(|| self.callers_row(None))
    }

    /// The row for what the native `name` allocates.
    #[inline(always)]
    pub(crate) fn native_row(&mut self, name: Symbol) -> Row {
        self.plain_row().unwrap_or_else(|| self.callers_row(Some(name)))
    }

    #[inline(always)]
    fn plain_row(&self) -> Option<Row> {
        if self.initializing > 0 { Some(UNCOUNTED) } else { (!self.options.statistics).then_some(UNDIVIDED) }
    }

    #[inline]
    fn user_row(&mut self, site: SiteId) -> Option<Row> {
        match self.rows.sites.get(site) {
            Some(&SiteOwner::User(row)) => Some(row),
            Some(SiteOwner::Library) => None,
            _ => self.first_user_row(site),
        }
    }

    #[cold]
    fn first_user_row(&mut self, site: SiteId) -> Option<Row> {
        let by_user = self.program.is_user_code(self.program.ir().sites[site].written_in);
        let is_static = self.program.go_rule(site) == Some(Rule::StaticData);
        let row = if is_static { Some(UNCOUNTED) } else { by_user.then(|| self.rows.of(Charge::Site(site))) };
        *self.rows.sites.entry(site) = row.map_or(SiteOwner::Library, SiteOwner::User);
        row
    }

    /// The row of the nearest call in the user's code, or else of the `go` statement that started the goroutine.
    #[inline(never)]
    fn callers_row(&mut self, mut inside: Option<Symbol>) -> Row {
        let (mut frames, mut has_creator) = (self.frames(), true);
        let mut creator = || std::mem::take(&mut has_creator).then(|| self.scheduler.running().created_at);
        while let Some(ip) = frames.next().map(|(ip, _)| ip).or_else(|| creator().filter(|&ip| ip != Ip::NONE)) {
            let calls = self.places.calls(&self.code, &self.program, ip);
            inside = calls.library.or(inside);
            if let Some((function, pos)) = calls.user {
                calls.last_row.take_if(|&mut (last, _)| last != inside);
                return calls
                    .last_row
                    .get_or_insert_with(|| (inside, self.rows.of(Charge::Call { function, pos, inside })))
                    .1;
            }
        }
        self.rows.of(Charge::Library { inside })
    }

    /// Takes in what the code has counted of the objects in frames.
    fn count_frames(&mut self) {
        for (site, count) in self.code.stack_counts() {
            self.rows.stack.merge(count);
            if let Some(row) = self.user_row(site).and_then(|row| self.rows.get(row)) {
                row.stack.merge(count);
            }
        }
    }

    /// All that the program has allocated in the heap.
    pub(crate) fn allocated(&self) -> Count {
        let counters = self.env.heap.counters();
        let (all, uncounted) =
            (counters.allocated(), counters.rows().get(UNCOUNTED as usize).copied().unwrap_or_default());
        Count { objects: all.objects - uncounted.objects, bytes: all.bytes - uncounted.bytes }
    }

    pub(super) fn final_statistics(&mut self) -> Statistics {
        self.count_frames();
        self.count_regions();
        let mut statistics = self.totals();
        // This last cycle is the machine's own, and is not in the totals.
        if (self.options.census || self.options.verify) && !matches!(self.ending, Some(Ending::Refused(_))) {
            self.last_collection();
        }
        if self.options.statistics {
            statistics.rows = self.final_rows();
        }
        if self.options.census {
            statistics.live_objects =
                statistics.rows.iter().flat_map(|row| &row.live).map(|(_, count)| count.objects).sum();
            statistics.freed_objects = statistics.heap.objects - statistics.live_objects;
        }
        statistics
    }

    /// What went in a region counts as on the stack.
    fn count_regions(&mut self) {
        for (row, &count) in (0..).zip(&self.env.heap.regions.counts) {
            let by_row = self.rows.get(row).map(|row| &mut row.stack);
            by_row.into_iter().for_each(|stack| stack.merge(count));
            self.rows.stack.merge(count);
        }
    }

    fn totals(&self) -> Statistics {
        let (counters, epoch, heap) = (self.env.heap.counters(), self.scheduler.events.epoch, self.allocated());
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
            stack: self.rows.stack,
            peak_stack_bytes: (self.scheduler.peak_stack_bytes + self.env.heap.regions.peak_bytes) as u64,
            cycles: counters.cycles(),
            pause: counters.total_pause,
            max_pause: counters.max_pause,
            collections: collections.collect(),
            rows: Vec::new(),
        }
    }

    fn final_rows(&mut self) -> Vec<SiteRow> {
        for survivors in if self.options.census { self.env.heap.census() } else { Vec::new() } {
            let ty = (survivors.ty.id != TypeDesc::NO_ID).then_some(TypeId(survivors.ty.id));
            if let Some(row) = self.rows.get(survivors.row) {
                row.live.push((ty, survivors.count));
            }
        }
        let mut rows = std::mem::take(&mut self.rows.charged);
        for (row, &count) in rows.iter_mut().zip(self.env.heap.counters().rows().iter().skip(FIRST_CHARGED as usize)) {
            row.heap = count;
        }
        rows.retain(|row| row.heap.objects + row.stack.objects > 0);
        rows
    }
}
