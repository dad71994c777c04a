//! The garbage-collected heap.
//!
//! Every object is one `Gc` of a gc-arena: a cell of its size class in a `page`, or the owner of a buffer if it is `large`.
//! Allocation never collects. It counts the bytes that Go would allocate, and once they pass the goal,
//! `wants_collection` asks the machine to call `collect` at its next safepoint. Marking runs whole, so there is no
//! write barrier. Sweeping is paid for by later allocations, and changes nothing that a program can see.

mod cell;
mod classes;
mod collect;
mod counters;
mod directory;
mod journal;
mod large;
mod mark;
mod objects;
mod pace;
mod page;
mod pages;
mod region;
mod regions;
mod sample;
mod search;
mod survey;
mod watch;

pub use classes::MAX_ALLOCATION;
pub(crate) use classes::{CELL_CLASSES, Fit};
pub use collect::POISON;
pub use counters::{Count, Counters, Cycle, LOGGED_CYCLES, Survivors};
pub use journal::Birth;
pub use mark::{Marker, Roots};
use objects::{Objects, Tag};
use pace::Pace;
use page::Format;
pub use region::{Note, RegionObject, Window};
pub use regions::{Lease, RegionChain, RegionId, Regions};
pub use sample::{Sample, Sampler};
pub use search::Search;
pub use survey::{Survey, Surveyed, map_types};
pub use watch::{Finalizer, Watches};

use crate::memory::hints;
use crate::types::Type;
use crate::value::{Address, Element, Slice, Str, zero_base};

/// A line of the statistics. Every allocation is counted in one; what they stand for is the caller's business.
/// Rows index a vector, so they should be dense. An object in any row but zero takes a word more, to remember it.
pub type Row = u32;

/// How an allocation is counted, and where it goes first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Booking {
    pub row: Row,
    /// If there is none, or it is full, the object goes in the heap.
    pub region: RegionId,
}

impl Booking {
    pub const fn in_heap(row: Row) -> Booking {
        Booking { row, region: RegionId::NONE }
    }
}

/// The host refused an allocation, or the heap is larger than it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// GOGC: by how much the heap may grow between collections. `None` turns them off.
    pub gc_percent: Option<u32>,
    /// A soft limit, as GOMEMLIMIT: collections come early so as to stay below it.
    pub soft_limit: usize,
    /// The most bytes that may survive a collection.
    pub max_bytes: usize,
    /// Wants a collection after every allocation, and poisons what it frees.
    pub stress: bool,
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { gc_percent: Some(100), soft_limit: usize::MAX, max_bytes: usize::MAX, stress: false, seed: 0 }
    }
}

pub struct Heap {
    objects: Objects,
    counters: Counters,
    pace: Pace,
    settings: Settings,
    pub watches: Watches,
    pub regions: Regions,
    /// It sees the objects of every row but zero.
    pub sampler: Option<Sampler>,
    /// If there is one, it gets the objects of regions, and those of every row but zero.
    pub journal: Option<Vec<Birth>>,
    /// The source of all that `--seed` fixes.
    pub random: fastrand::Rng,
}

impl Default for Heap {
    fn default() -> Self {
        Heap::new(Settings::default())
    }
}

impl Heap {
    pub fn new(settings: Settings) -> Heap {
        Heap {
            objects: Objects::default(),
            counters: Counters::default(),
            pace: Pace::new(&settings, &Counters::default()),
            settings,
            watches: Watches::default(),
            regions: Regions::default(),
            sampler: None,
            journal: None,
            random: fastrand::Rng::with_seed(settings.seed),
        }
    }

    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    /// The start of the heap object that `address` points into.
    pub fn object_at(&mut self, address: Address) -> Option<Address> {
        self.objects.find(address, false).map(|(object, _)| object.start)
    }

    /// Allocates a zeroed `ty`.
    #[inline(always)]
    pub fn new_object(&mut self, ty: Type, booking: Booking) -> Result<Address, OutOfMemory> {
        self.allocate(ty, ty.fit, booking)
    }

    /// Allocates `len` zeroed values of `elem`.
    #[inline]
    pub fn new_array(&mut self, elem: Type, len: usize, booking: Booking) -> Result<Address, OutOfMemory> {
        let size = elem.size.checked_mul(len).ok_or(OutOfMemory)?;
        self.allocate(elem, Fit::new(size, elem.has_pointers()), booking)
    }

    /// Allocates a slice of `len` zeros.
    pub fn new_slice<T: Element>(&mut self, len: usize, booking: Booking) -> Result<Slice<T>, OutOfMemory> {
        let data = self.new_array(T::descriptor(), len, booking)?;
        Ok(Slice::new(data.cast(), len, len))
    }

    /// Allocates a slice that holds a copy of `items`.
    pub fn slice_from<T: Element>(&mut self, items: &[T], booking: Booking) -> Result<Slice<T>, OutOfMemory> {
        let mut slice = self.new_slice(items.len(), booking)?;
        // SAFETY: the slice is new.
        unsafe { slice.as_mut_slice() }.copy_from_slice(items);
        Ok(slice)
    }

    /// Allocates a string that holds a copy of `bytes`.
    pub fn new_string(&mut self, bytes: &[u8], booking: Booking) -> Result<Str, OutOfMemory> {
        let copy = self.slice_from(bytes, booking)?;
        Ok(Str::new(copy.data(), bytes.len()))
    }

    #[inline(always)]
    pub(crate) fn allocate(&mut self, ty: Type, fit: Fit, booking: Booking) -> Result<Address, OutOfMemory> {
        if fit.class != 0 && (booking.region == RegionId::NONE || booking.region == self.regions.full) {
            self.allocate_cell(ty, fit, booking.row)
        } else {
            self.allocate_elsewhere(ty, fit, booking)
        }
    }

    #[inline(never)]
    fn allocate_elsewhere(
        &mut self,
        ty: Type,
        fit: Fit,
        Booking { row, region }: Booking,
    ) -> Result<Address, OutOfMemory> {
        match self.regions.allocate(region, ty, fit.bytes, row) {
            Some(object) => {
                if self.journal.is_some() {
                    let lease = Some(self.regions.lease(region));
                    self.note_birth(Birth { start: object, bytes: fit.bytes, ty, row, lease });
                }
                if self.settings.stress {
                    self.request_collection();
                }
                Ok(object)
            }
            None if fit.class == 0 => self.allocate_without_cell(ty, fit, row),
            None => self.allocate_cell(ty, fit, row),
        }
    }

    #[inline(always)]
    fn allocate_cell(&mut self, ty: Type, fit: Fit, row: Row) -> Result<Address, OutOfMemory> {
        let object = self.objects.pages.allocate(Format { ty, class: fit.class }, Tag::new(row, ty))?;
        self.count(object, ty, row, fit.bytes);
        Ok(object)
    }

    #[inline(always)]
    fn count(&mut self, object: Address, ty: Type, row: Row, bytes: usize) {
        self.counters.count(row, bytes);
        if row != 0 && self.journal.is_some() {
            self.note_birth(Birth { start: object, bytes, ty, row, lease: None });
        }
        if row != 0
            && let Some(sampler) = &mut self.sampler
        {
            sampler.consider(Sample { object, row, ordinal: self.counters.rows()[row as usize].objects });
        }
    }

    fn allocate_without_cell(&mut self, ty: Type, fit: Fit, row: Row) -> Result<Address, OutOfMemory> {
        if fit.bytes == 0 {
            return Ok(zero_base());
        } else if fit.bytes > self.settings.max_bytes.min(MAX_ALLOCATION) {
            return Err(OutOfMemory);
        }
        hints::grown_to(self.counters.bytes_in_use + fit.bytes);
        // Otherwise a heap that turns from small objects to large ones would hold memory for both.
        self.objects.pages.make_way_for(fit.bytes);
        let allocate = |heap: &mut Heap| heap.objects.large.allocate(ty, fit.bytes, Tag::new(row, ty));
        let object = allocate(self).or_else(|OutOfMemory| {
            self.release_unused();
            allocate(self)
        })?;
        self.count(object, ty, row, fit.bytes);
        Ok(object)
    }
}
