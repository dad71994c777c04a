//! Regions: bump storage that belongs to a frame, and is released all at once.
//!
//! A region holds objects whose size or number is known only at run time. It never has to succeed: past a limit on one
//! region, on all of them or on how many are open, the object goes to the heap instead. Its objects are traced like
//! those in a frame, only when a reachable pointer leads to them.

use std::alloc::Layout;
use std::collections::VecDeque;
use std::ops::Range;

use bumpalo::Bump;

use super::{Count, Heap, POISON, Row};
use crate::types::Type;
use crate::value::{Address, WORD};

/// What one region takes between two resets, counting its list of objects.
const MOST_BYTES_EACH: usize = 1 << 20;
/// The memory of all regions together, beyond which none grows past `ALLOWANCE`.
const MOST_BYTES_HELD: usize = 4 << 20;
const ALLOWANCE: usize = 1 << 10;
const MOST_REGIONS: usize = 1024;
/// When verifying, the memory that has been released stays poisoned and out of use until this much more has.
const QUARANTINE_BYTES: usize = 1 << 20;

/// Names an open region, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegionId(pub u32);

impl RegionId {
    pub const NONE: RegionId = RegionId(0);

    #[inline(always)]
    fn index(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}

/// An object that has pointers: values of `element` that fill `size` bytes.
#[derive(Clone, Copy)]
pub struct RegionObject {
    pub start: Address,
    pub size: u32,
    pub element: Type,
}

#[derive(Default)]
struct Region {
    bump: Bump,
    objects: Vec<RegionObject>,
    used: usize,
    /// The frame that opened it.
    owner: usize,
    /// The region that its goroutine opened before it.
    below: RegionId,
}

/// Invariant: a region is either idle and empty, or on one goroutine's chain, which is ordered as its frames are.
#[derive(Default)]
pub struct Regions {
    all: Vec<Region>,
    idle: Vec<RegionId>,
    /// The memory of all the regions, and of those that are idle.
    held: usize,
    held_idle: usize,
    pub peak_bytes: usize,
    /// What has been allocated, by row.
    pub counts: Vec<Count>,
    /// Whether to poison what is released.
    pub verifies: bool,
    quarantine: VecDeque<Bump>,
    quarantined: usize,
    /// Memory has been poisoned since the heap last asked.
    has_poisoned: bool,
}

impl Regions {
    /// Adds a region for the frame `owner` to the chain at `top`. There may be none to be had.
    #[inline]
    pub fn open(&mut self, top: &mut RegionId, owner: Address) -> RegionId {
        let id = match self.idle.pop() {
            Some(id) => id,
            None if self.all.len() == MOST_REGIONS => return RegionId::NONE,
            None => {
                self.all.push(Region::default());
                RegionId(self.all.len() as u32)
            }
        };
        let region = &mut self.all[id.0 as usize - 1];
        self.held_idle -= region.bump.allocated_bytes();
        (region.owner, region.below) = (owner as usize, std::mem::replace(top, id));
        id
    }

    /// Releases the regions of the frame `owner` from the chain at `top`; without an owner, all that are on it.
    ///
    /// # Safety
    /// Their objects are never used again.
    #[inline]
    pub unsafe fn close(&mut self, top: &mut RegionId, owner: Option<Address>) {
        while let Some(index) = top.index()
            && owner.is_none_or(|owner| owner as usize == self.all[index].owner)
        {
            // SAFETY: the caller's promise.
            unsafe { self.reset(*top) };
            self.held_idle += self.all[index].bump.allocated_bytes();
            self.idle.push(std::mem::replace(top, self.all[index].below));
        }
    }

    /// Empties a region, which stays open.
    ///
    /// # Safety
    /// Its objects are never used again.
    #[inline]
    pub unsafe fn reset(&mut self, id: RegionId) {
        let Some(region) = id.index().map(|index| &mut self.all[index]).filter(|region| region.used > 0) else {
            return;
        };
        self.held -= region.bump.allocated_bytes();
        region.used = 0;
        region.objects.clear();
        if self.verifies {
            let bump = std::mem::take(&mut region.bump);
            return self.poison(bump);
        }
        region.bump.reset();
        self.held += region.bump.allocated_bytes();
    }

    #[cold]
    fn poison(&mut self, bump: Bump) {
        // SAFETY: the memory is the bump's, and its objects are dead.
        ranges(&bump).for_each(|range| unsafe { (range.start as Address).write_bytes(POISON, range.len()) });
        while self.quarantined > QUARANTINE_BYTES {
            self.quarantined -= self.quarantine.pop_front().map_or(0, |oldest| oldest.allocated_bytes());
        }
        self.quarantined += bump.allocated_bytes();
        self.quarantine.push_back(bump);
        self.has_poisoned = true;
    }

    /// `bytes` of zeroed values of `ty`, if the region has room. `bytes` is a multiple of the word size.
    #[inline]
    pub(super) fn allocate(&mut self, id: RegionId, ty: Type, bytes: usize, row: Row) -> Option<Address> {
        let index = id.index()?;
        let region = &self.all[index];
        let used = region
            .used
            .saturating_add(bytes)
            .saturating_add(usize::from(ty.has_pointers()) * size_of::<RegionObject>());
        if bytes == 0 || used > MOST_BYTES_EACH {
            return None;
        }
        let layout = Layout::from_size_align(bytes, WORD).ok()?;
        let start = match bytes <= region.bump.chunk_capacity() {
            true => region.bump.try_alloc_layout(layout).ok()?.as_ptr(),
            false => self.allocate_in_new_chunk(index, layout)?,
        };
        // SAFETY: the memory is new.
        unsafe { start.write_bytes(0, bytes) };
        let region = &mut self.all[index];
        region.used = used;
        if ty.has_pointers() {
            region.objects.push(RegionObject { start, size: bytes as u32, element: ty });
        }
        if row as usize >= self.counts.len() {
            self.counts.resize(row as usize + 1, Count::default());
        }
        self.counts[row as usize].add(bytes);
        Some(start)
    }

    #[cold]
    fn allocate_in_new_chunk(&mut self, index: usize, layout: Layout) -> Option<Address> {
        // Chunks double.
        let before = self.all[index].bump.allocated_bytes();
        let growth = layout.size().max(before);
        if self.held + growth > MOST_BYTES_HELD && self.held_idle > 0 {
            self.idle.iter().for_each(|id| self.all[id.0 as usize - 1] = Region::default());
            self.held -= std::mem::take(&mut self.held_idle);
        }
        let region = &self.all[index];
        if self.held + growth > MOST_BYTES_HELD && region.used + layout.size() > ALLOWANCE {
            return None;
        }
        let start = region.bump.try_alloc_layout(layout).ok()?;
        self.held += region.bump.allocated_bytes() - before;
        self.peak_bytes = self.peak_bytes.max(self.held);
        Some(start.as_ptr())
    }

    /// Whether `address` is in a region of the chain at `top`.
    pub fn contains(&self, top: RegionId, address: Address) -> bool {
        let region = |id: RegionId| id.index().map(|index| &self.all[index]);
        let mut chain = std::iter::successors(region(top), |above| region(above.below));
        chain.any(|region| ranges(&region.bump).any(|range| range.contains(&(address as usize))))
    }

    /// The objects with pointers in all the open regions.
    pub fn objects(&self) -> impl Iterator<Item = RegionObject> {
        self.all.iter().flat_map(|region| region.objects.iter().copied())
    }

    /// The memory that is known to have been released.
    pub fn vacant(&self) -> impl Iterator<Item = Range<usize>> {
        self.quarantine.iter().flat_map(ranges)
    }
}

impl Heap {
    /// [`Regions::close`].
    ///
    /// # Safety
    /// As there.
    #[inline]
    pub unsafe fn close_regions(&mut self, top: &mut RegionId, owner: Option<Address>) {
        // SAFETY: the caller's promise.
        unsafe { self.regions.close(top, owner) };
        self.stress_after_release();
    }

    /// [`Regions::reset`].
    ///
    /// # Safety
    /// As there.
    #[inline]
    pub unsafe fn reset_region(&mut self, id: RegionId) {
        // SAFETY: the caller's promise.
        unsafe { self.regions.reset(id) };
        self.stress_after_release();
    }

    /// A collection finds a pointer into poisoned memory only while the program still holds it, so it must come at once.
    #[inline]
    fn stress_after_release(&mut self) {
        if self.settings.stress && std::mem::take(&mut self.regions.has_poisoned) {
            self.request_collection();
        }
    }
}

/// The parts of a bump that have been given out.
fn ranges(bump: &Bump) -> impl Iterator<Item = Range<usize>> {
    // SAFETY: the iterator borrows the bump, and no caller allocates from it meanwhile.
    unsafe { bump.iter_allocated_chunks_raw() }.map(|(start, len)| start as usize..start as usize + len)
}
