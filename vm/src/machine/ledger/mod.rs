//! Charges each allocation to a row of the heap's counters.
//!
//! When sites are told apart, a row stands for one instruction under one call stack, in one phase of the run. Many rows
//! add up to a `SiteRow`, which is one place in the user's code.

mod calls;
mod meter;
mod trail;

pub(super) use calls::{CallId, CallTree};
use goesc_ir::SiteId;
use goesc_runtime::heap::Count;
use goesc_runtime::{Address, Heap, Row};
use goesc_syntax::Symbol;
use hashbrown::HashMap;
use meter::Meter;
use trail::{Running, Trails};

use super::lifetimes::{Birthplace, Fates};
use super::{GoroutineId, Machine, Pc, Role, Stop};
use crate::frontend::FrontEnd;
use crate::image::{Image, Ip};
use crate::{Benchmark, Charge, SiteRow, StackRow, Statistics};

/// Everything, when sites are not told apart.
const UNDIVIDED: Row = 0;
/// Static data, and what built-in packages allocate for their variables. Go does that before `main`, or at link time.
const UNCOUNTED: Row = 1;
const FIRST_CHARGED: Row = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    BeforeMain,
    Untimed,
    /// A benchmark's timer is running.
    Timed,
}

#[derive(Default)]
pub struct Ledger {
    pub tells_sites_apart: bool,
    /// How many of the standard library's initialisers are under way. They call ordinary functions, so this can't
    /// be an operand of the instructions that allocate.
    pub initializers: u32,
    pub has_main_begun: bool,
    pub meter: Meter,
    trails: Trails,
    /// By the callers of a frame, and the place in it.
    rows: HashMap<(CallId, Ip, Phase), Row>,
    /// From `FIRST_CHARGED` on.
    entries: Vec<Entry>,
    /// The heap has its own counts, which are filled in at the end.
    sites: Vec<SiteRow>,
    sites_by_charge: HashMap<Charge, usize>,
}

/// What a row stands for.
#[derive(Clone, Copy)]
struct Entry {
    /// An index in `Ledger::sites`.
    site: usize,
    call: CallId,
    native: Option<Symbol>,
    phase: Phase,
}

impl Machine<'_> {
    /// The row for what the running instruction allocates at `site`, or inside the native `native`.
    #[inline(always)]
    pub fn row(&mut self, site: Option<SiteId>, native: Option<Symbol>) -> Row {
        match &self.ledger {
            ledger if ledger.is_initializing() => UNCOUNTED,
            ledger if !ledger.tells_sites_apart => UNDIVIDED,
            _ => self.row_of_stack(site, native),
        }
    }

    #[inline(never)]
    fn row_of_stack(&mut self, site: Option<SiteId>, native: Option<Symbol>) -> Row {
        let (callers, ip) = self.callers_in_tree();
        self.note_birthplace(Birthplace { goroutine: self.scheduler.current, frame: self.registers.fp, ip, callers });
        let ledger = &mut self.ledger;
        let key = (callers, ip, ledger.phase());
        let row = match ledger.rows.get(&key) {
            Some(&row) => row,
            None => ledger.add_row(&self.front, &self.image, key, site, native),
        };
        if ledger.meter.is_running {
            ledger.meter.watch(&self.env.heap, row);
        }
        row
    }

    #[inline(always)]
    pub(super) fn callers_in_tree(&mut self) -> (CallId, Ip) {
        let Machine { front, image, scheduler, registers, ledger, .. } = self;
        let (id, stack) = (scheduler.current, &scheduler.running().stack);
        ledger.trails.callers(&Running { front, image, id, stack, frames: registers.frames() })
    }

    /// Begins the stacks of a new goroutine. What it allocates outside the user's code is charged as its `go` statement
    /// would be, so a server's connections go to the line that started the server.
    pub(super) fn begin_stacks(&mut self, id: GoroutineId) -> Result<(), Stop> {
        let (charge, place) = match self.scheduler[id].role {
            Role::Main => (Charge::NOWHERE, Some(self.runtime_func("main")?)),
            Role::Daemon => (Charge::NOWHERE, None),
            Role::User => {
                let ((callers, ip), tree) = (self.callers_in_tree(), &mut self.ledger.trails.tree);
                let statement = tree.extend(&self.front, &self.image, callers, ip);
                (tree.charge(statement), None)
            }
        };
        let place = place.map(|func| self.tracer().declaration(func));
        let root = self.ledger.trails.tree.root(charge, place);
        self.ledger.trails.start(id, root);
        Ok(())
    }

    /// To be told of each frame that the running goroutine's stack has had to find room for.
    #[inline]
    pub(super) fn note_placed_frame(&mut self, base: Address) {
        if self.ledger.tells_sites_apart {
            let stack = &mut self.scheduler.running_mut().stack;
            let (chunk, range) = stack.chunk_of(base);
            stack.largest_chunk = Some(trail::CHUNK_BYTES);
            if range.start == base as usize {
                self.ledger.trails.enter_chunk(self.scheduler.current, chunk);
            }
        }
    }
}

impl Ledger {
    pub(super) fn new(tells_sites_apart: bool) -> Ledger {
        Ledger { tells_sites_apart, ..Ledger::default() }
    }

    /// Meanwhile nothing is counted, and no other goroutine runs.
    #[inline(always)]
    pub fn is_initializing(&self) -> bool {
        self.initializers > 0
    }

    pub(super) fn tree(&mut self) -> &mut CallTree {
        &mut self.trails.tree
    }

    #[inline]
    fn phase(&self) -> Phase {
        match (self.meter.is_running, self.has_main_begun) {
            (_, false) => Phase::BeforeMain,
            (true, _) => Phase::Timed,
            (false, _) => Phase::Untimed,
        }
    }

    #[cold]
    fn add_row(
        &mut self,
        front: &FrontEnd,
        image: &Image,
        key @ (callers, ip, phase): (CallId, Ip, Phase),
        site: Option<SiteId>,
        native: Option<Symbol>,
    ) -> Row {
        let row = if site.is_some_and(|site| front.is_static_data(site)) {
            UNCOUNTED
        } else {
            let call = self.trails.tree.extend(front, image, callers, ip);
            let at_call = self.trails.tree.charge(call);
            let own = site.and_then(|site| own_charge(front, site));
            let site = self.site_index(own.unwrap_or(native.map_or(at_call, |native| at_call.inside(native))));
            self.entries.push(Entry { site, call, native, phase });
            FIRST_CHARGED + self.entries.len() as Row - 1
        };
        self.rows.insert(key, row);
        row
    }

    fn site_index(&mut self, charge: Charge) -> usize {
        *self.sites_by_charge.entry(charge).or_insert_with(|| {
            self.sites.push(SiteRow::new(charge));
            self.sites.len() - 1
        })
    }

    fn entry(&self, row: Row) -> Option<Entry> {
        self.entries.get(row.checked_sub(FIRST_CHARGED)? as usize).copied()
    }

    /// All that the program has allocated in the heap.
    pub fn allocated(&self, heap: &Heap) -> Count {
        let (all, uncounted) = (heap.counters().allocated(), count_of(heap, UNCOUNTED));
        Count { objects: all.objects - uncounted.objects, bytes: all.bytes - uncounted.bytes }
    }

    /// The calls under which a row's objects were made, innermost first. `None` for what isn't counted.
    pub fn stack_of(&self, front: &FrontEnd, row: Row) -> Option<Vec<Pc>> {
        let places = |entry: Entry| self.trails.tree.places(front, entry.call).collect();
        (row != UNCOUNTED).then(|| self.entry(row).map(places).unwrap_or_default())
    }

    /// `None` for what isn't counted.
    pub(super) fn charge(&self, row: Row) -> Option<Charge> {
        self.entry(row).map(|entry| self.sites[entry.site].charge)
    }

    /// The site that a row is part of. `None` for the rows that the statistics don't show.
    pub(super) fn get(&mut self, row: Row) -> Option<&mut SiteRow> {
        self.entry(row).map(|entry| &mut self.sites[entry.site])
    }

    /// A site in the library has no row of its own.
    pub(super) fn own_row(&mut self, front: &FrontEnd, site: SiteId) -> Option<&mut SiteRow> {
        let index = self.site_index(own_charge(front, site).filter(|_| !front.is_static_data(site))?);
        Some(&mut self.sites[index])
    }

    /// Fills in the sites, stacks and benchmarks. `live` is by row.
    pub(super) fn close(
        &mut self,
        front: &FrontEnd,
        heap: &Heap,
        live: &[Count],
        fates: &Fates,
        statistics: &mut Statistics,
    ) {
        let (calls, indices) = self.trails.tree.shown(front);
        for (row, &Entry { site, call, native, phase }) in (FIRST_CHARGED..).zip(&self.entries) {
            let (heap, live) = (count_of(heap, row), live.get(row as usize).copied().unwrap_or_default());
            let init = if phase == Phase::BeforeMain { heap } else { Count::default() };
            self.sites[site].heap.merge(heap);
            let fates = fates.of_row(row, |call| indices[call]);
            statistics.stacks.push(StackRow { site, call: indices[call], native, heap, live, init, fates });
        }
        for result in self.meter.results.drain(..) {
            let stack = |(row, count): (Row, Count)| Some((row.checked_sub(FIRST_CHARGED)? as usize, count));
            let stacks = result.rows.into_iter().filter_map(stack).collect();
            statistics.benchmarks.push(Benchmark { name: result.name, operations: result.operations, stacks });
        }
        (statistics.rows, statistics.calls) = (std::mem::take(&mut self.sites), calls);
    }
}

/// The charge of a site that is written in the user's code.
fn own_charge(front: &FrontEnd, id: SiteId) -> Option<Charge> {
    let site = &front.ir().sites[id];
    (front.is_user_code(site.written_in) && site.pos.is_known()).then_some(Charge::Site(id))
}

fn count_of(heap: &Heap, row: Row) -> Count {
    heap.counters().rows().get(row as usize).copied().unwrap_or_default()
}
