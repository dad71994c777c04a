//! Charges each allocation to a row of the statistics.

use goesc_ir::{FuncId, SiteId};
use goesc_runtime::heap::Count;
use goesc_runtime::{Heap, Row};
use goesc_syntax::{IdVec, Pos, Symbol};
use hashbrown::HashMap;

use super::Pc;
use crate::frontend::FrontEnd;
use crate::image::{Image, Ip};
use crate::{Charge, SiteRow};

/// Everything, when sites are not told apart.
const UNDIVIDED: Row = 0;
/// Static data, and what built-in packages allocate for their variables. Go does that before `main`, or at link time.
const UNCOUNTED: Row = 1;
const FIRST_CHARGED: Row = 2;

const RECENT_PLACES: usize = 1024;

#[derive(Clone, Copy, Default)]
enum SiteOwner {
    #[default]
    Unknown,
    User(Row),
    Library,
}

#[derive(Default)]
pub struct Ledger {
    pub tells_sites_apart: bool,
    /// How many of the standard library's initialisers are under way. They call ordinary functions, so this can't
    /// be an operand of the instructions that allocate.
    pub initializers: u32,
    rows: Rows,
    sites: IdVec<SiteId, SiteOwner>,
    callers: CallerCache,
}

#[derive(Default)]
struct Rows {
    /// From `FIRST_CHARGED` on. The heap has its own counts, which are filled in at the end.
    charged: Vec<SiteRow>,
    by_charge: HashMap<Charge, Row>,
}

impl Rows {
    fn of(&mut self, charge: Charge) -> Row {
        *self.by_charge.entry(charge).or_insert_with(|| {
            self.charged.push(SiteRow { charge, heap: Count::default(), stack: Count::default(), live: Vec::new() });
            FIRST_CHARGED + self.charged.len() as Row - 1
        })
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

    /// The row for any allocation just now, if there is only one.
    #[inline(always)]
    pub(super) fn plain_row(&self) -> Option<Row> {
        if self.is_initializing() { Some(UNCOUNTED) } else { (!self.tells_sites_apart).then_some(UNDIVIDED) }
    }

    /// A site in the library has no row of its own.
    #[inline]
    pub(super) fn user_row(&mut self, front: &FrontEnd, site: SiteId) -> Option<Row> {
        match self.sites.get(site) {
            Some(&SiteOwner::User(row)) => Some(row),
            Some(SiteOwner::Library) => None,
            _ => self.first_user_row(front, site),
        }
    }

    #[cold]
    fn first_user_row(&mut self, front: &FrontEnd, site: SiteId) -> Option<Row> {
        let row = match front.is_static_data(site) {
            true => Some(UNCOUNTED),
            false => front.is_user_code(front.ir().sites[site].written_in).then(|| self.rows.of(Charge::Site(site))),
        };
        *self.sites.entry(site) = row.map_or(SiteOwner::Library, SiteOwner::User);
        row
    }

    /// The row of the first of `places` that is in the user's code. `inside` is the native that is running, if any.
    #[inline]
    pub(super) fn callers_row(
        &mut self,
        front: &FrontEnd,
        image: &Image,
        places: impl Iterator<Item = Ip>,
        mut inside: Option<Symbol>,
    ) -> Row {
        for ip in places {
            let caller = self.callers.at(front, image, ip);
            inside = caller.library.or(inside);
            if let Some((function, pos)) = caller.user {
                caller.last_row.take_if(|&mut (last, _)| last != inside);
                let find = || (inside, self.rows.of(Charge::Call { function, pos, inside }));
                return caller.last_row.get_or_insert_with(find).1;
            }
        }
        self.rows.of(Charge::Library { inside })
    }

    /// All that the program has allocated in the heap.
    pub fn allocated(&self, heap: &Heap) -> Count {
        let (all, rows) = (heap.counters().allocated(), heap.counters().rows());
        let uncounted = rows.get(UNCOUNTED as usize).copied().unwrap_or_default();
        Count { objects: all.objects - uncounted.objects, bytes: all.bytes - uncounted.bytes }
    }

    /// The place in the user's code that a row is charged to, if there is one. The outer `None` is for what isn't counted.
    pub fn place_of(&self, front: &FrontEnd, row: Row) -> Option<Option<Pc>> {
        let charge = row.checked_sub(FIRST_CHARGED).map(|index| self.rows.charged[index as usize].charge);
        (row != UNCOUNTED).then(|| match charge? {
            Charge::Site(site) => Some(&front.ir().sites[site]).map(|site| Pc { func: site.written_in, pos: site.pos }),
            Charge::Call { function, pos, .. } => Some(Pc { func: function, pos }),
            Charge::Library { .. } => None,
        })
    }

    /// `None` for the rows that the statistics don't show.
    pub(super) fn charge(&self, row: Row) -> Option<Charge> {
        self.rows.charged.get(row.checked_sub(FIRST_CHARGED)? as usize).map(|row| row.charge)
    }

    /// `None` for the rows that the statistics don't show.
    pub(super) fn get(&mut self, row: Row) -> Option<&mut SiteRow> {
        self.rows.charged.get_mut(row.checked_sub(FIRST_CHARGED)? as usize)
    }

    /// The rows in which anything was counted.
    pub(super) fn close(&mut self, heap: &Heap) -> Vec<SiteRow> {
        let mut rows = std::mem::take(&mut self.rows.charged);
        for (row, &count) in rows.iter_mut().zip(heap.counters().rows().iter().skip(FIRST_CHARGED as usize)) {
            row.heap = count;
        }
        rows.retain(|row| row.heap.objects + row.stack.objects > 0);
        rows
    }
}

/// The calls that one waiting frame stands for, seen from the innermost outward.
struct Caller {
    /// The first that is in the user's code.
    user: Option<(FuncId, Pos)>,
    /// The last library function before it.
    library: Option<Symbol>,
    /// The row that `user` was last charged in, and the library function that the row is for.
    last_row: Option<(Option<Symbol>, Row)>,
}

impl Caller {
    fn at(front: &FrontEnd, image: &Image, ip: Ip) -> Self {
        let mut library = None;
        for (func, pos) in image.function_at(ip).calls_at(ip) {
            if !front.is_user_code(func) {
                library = Some(Symbol::new(&front.ir().funcs[func].name));
            } else if pos.is_known() {
                return Caller { user: Some((func, pos)), library, last_row: None };
            }
        }
        Caller { user: None, library, last_row: None }
    }
}

/// Each allocation in the library walks a few frames, and meets the same return addresses over and over.
#[derive(Default)]
struct CallerCache {
    all: Vec<Caller>,
    /// Indices in `all`.
    by_ip: HashMap<Ip, usize>,
    /// Part of `by_ip`, by the low bits of the address.
    recent: Vec<(Ip, usize)>,
}

impl CallerCache {
    #[inline]
    fn at(&mut self, front: &FrontEnd, image: &Image, ip: Ip) -> &mut Caller {
        let slot = ip.address() / 4 % RECENT_PLACES;
        let index = match self.recent.get(slot) {
            Some(&(known, index)) if known == ip => index,
            _ => self.find(front, image, ip, slot),
        };
        &mut self.all[index]
    }

    #[cold]
    fn find(&mut self, front: &FrontEnd, image: &Image, ip: Ip, slot: usize) -> usize {
        let index = *self.by_ip.entry(ip).or_insert_with(|| {
            self.all.push(Caller::at(front, image, ip));
            self.all.len() - 1
        });
        self.recent.resize(RECENT_PLACES, (ip, index));
        self.recent[slot] = (ip, index);
        index
    }
}
