//! Regions: bump storage that belongs to a frame, and is released all at once.
//!
//! A region holds objects whose size or number is known only at run time. It never has to succeed: past a limit on one
//! region, on all of them or on how many are open, the object goes to the heap instead. Its objects are traced like
//! those in a frame, only when a reachable pointer leads to them.
//!
//! A *shared* region also holds objects that other goroutines use. Each goroutine that is started while it is open
//! holds it, and so do the goroutines that those start. It is neither emptied nor released before they have all ended.

use std::collections::VecDeque;
use std::ops::Range;

use super::region::{RegionObject, Window, cost};
use super::{Count, Heap, POISON, Row};
use crate::memory::Block;
use crate::types::Type;
use crate::value::Address;

/// The memory of one region.
const MOST_BYTES_EACH: usize = 1 << 20;
/// The memory of all regions together, beyond which none gets more than a first, smallest chunk.
const MOST_BYTES_HELD: usize = 4 << 20;
const SMALLEST_CHUNK: usize = 1 << 10;
const MOST_REGIONS: usize = 1024;
/// When verifying, the memory that has been released stays poisoned and out of use until this much more has.
const QUARANTINE_BYTES: usize = 2 << 20;

/// Names an open region, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegionId(pub u32);

impl RegionId {
    pub const NONE: RegionId = RegionId(0);

    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A region, from one emptying to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lease {
    region: RegionId,
    resets: u32,
    /// The frame that opened it, or zero once that has ended.
    pub owner: usize,
}

/// A goroutine's regions.
#[derive(Clone, Copy, Default)]
pub struct RegionChain {
    /// The latest that its frames have open.
    top: RegionId,
    /// The latest of the shared ones that it has open, or holds.
    shared: RegionId,
}

#[derive(Default)]
struct Region {
    chunks: Vec<Block>,
    /// The size of them all.
    bytes: usize,
    /// What it had when it was last emptied, which it gets back in one chunk.
    former_bytes: usize,
    /// The frame that opened it, or zero once that has ended.
    owner: usize,
    /// The region that its goroutine opened before it.
    below: RegionId,
    /// If it is shared: the shared region before it.
    outer: Option<RegionId>,
    /// The goroutines that hold it.
    holders: u32,
    /// How often it has been emptied, unless machine code did that.
    resets: u32,
}

/// Invariant: a region is idle and empty, or on one goroutine's chain, which is ordered as its frames are, or else held.
/// Both tables go by id, and have an entry for `RegionId::NONE` that never gets any memory.
#[derive(Default)]
pub struct Regions {
    all: Vec<Region>,
    /// It is made whole when the first region is opened, and never moves after that.
    windows: Vec<Window>,
    idle: Vec<RegionId>,
    /// How many of the first idle ones are known to have no memory.
    bare: usize,
    /// The latest that has filled up, until it is emptied. What is meant for it goes straight to the heap.
    pub(super) full: RegionId,
    /// The memory of all the regions.
    held: usize,
    pub peak_bytes: usize,
    /// What has been allocated, by row, unless machine code has.
    pub counts: Vec<Count>,
    /// Whether to poison what is released.
    pub verifies: bool,
    quarantine: VecDeque<Block>,
    quarantined: usize,
    /// Memory has been poisoned since the heap last asked.
    has_poisoned: bool,
}

impl Regions {
    /// The address of the table of windows, for machine code.
    pub fn windows(&mut self) -> *mut Window {
        if self.windows.is_empty() {
            (self.all, self.windows) = (vec![Region::default()], vec![Window::SHUT; MOST_REGIONS + 1]);
        }
        self.windows.as_mut_ptr()
    }

    /// Adds a region for the frame `owner` to a chain. There may be none to be had.
    #[inline]
    pub fn open(&mut self, chain: &mut RegionChain, owner: Address, is_shared: bool) -> RegionId {
        let Some(id) = self.idle.pop().or_else(|| self.add()) else { return RegionId::NONE };
        self.bare = self.bare.min(self.idle.len());
        let region = &mut self.all[id.index()];
        (region.owner, region.below) = (owner as usize, std::mem::replace(&mut chain.top, id));
        if is_shared {
            region.outer = Some(std::mem::replace(&mut chain.shared, id));
            self.windows[id.index()].start = 0;
        }
        id
    }

    #[cold]
    fn add(&mut self) -> Option<RegionId> {
        self.windows();
        (self.all.len() <= MOST_REGIONS).then(|| {
            self.all.push(Region::default());
            RegionId(self.all.len() as u32 - 1)
        })
    }

    /// The chain of a goroutine that one with this chain starts.
    #[inline]
    pub fn inherit(&mut self, chain: RegionChain) -> RegionChain {
        let mut id = chain.shared;
        while id != RegionId::NONE {
            self.all[id.index()].holders += 1;
            id = self.all[id.index()].outer.unwrap_or_default();
        }
        RegionChain { top: RegionId::NONE, shared: chain.shared }
    }

    /// Releases the regions of the frame `owner`. Without an owner, the goroutine is ending and gives up all that it has.
    ///
    /// # Safety
    /// It never uses their objects again.
    #[inline]
    pub unsafe fn close(&mut self, chain: &mut RegionChain, owner: Option<Address>) {
        while chain.top != RegionId::NONE
            && owner.is_none_or(|owner| owner as usize == self.all[chain.top.index()].owner)
        {
            let (id, region) = (chain.top, &mut self.all[chain.top.index()]);
            (chain.top, chain.shared, region.owner) = (region.below, region.outer.unwrap_or(chain.shared), 0);
            // SAFETY: the caller's promise.
            unsafe { self.release_unless_held(id) };
        }
        while owner.is_none() && chain.shared != RegionId::NONE {
            let (id, region) = (chain.shared, &mut self.all[chain.shared.index()]);
            (chain.shared, region.holders) = (region.outer.unwrap_or_default(), region.holders - 1);
            if region.owner == 0 {
                // SAFETY: the caller's promise, and that of the frame that opened it.
                unsafe { self.release_unless_held(id) };
            }
        }
    }

    #[inline]
    unsafe fn release_unless_held(&mut self, id: RegionId) {
        if self.all[id.index()].holders == 0 {
            self.all[id.index()].outer = None;
            // SAFETY: the caller's promise.
            unsafe { self.reset(id) };
            self.idle.push(id);
        }
    }

    /// Empties a region, which stays open, unless another goroutine holds it.
    ///
    /// # Safety
    /// The goroutine that opened it never uses its objects again.
    #[inline]
    pub unsafe fn reset(&mut self, id: RegionId) {
        let Some(region) = self.all.get_mut(id.index()).filter(|region| region.holders == 0) else { return };
        region.resets = region.resets.wrapping_add(1);
        if self.full == id {
            self.full = RegionId::NONE;
        }
        let window = &mut self.windows[id.index()];
        match &region.chunks[..] {
            [] => {}
            [only] if !self.verifies || window.is_untouched(only) => {
                *window = Window::SHUT;
                window.move_to(only, region.outer.is_none());
            }
            _ => self.drop_chunks(id),
        }
    }

    #[cold]
    fn drop_chunks(&mut self, id: RegionId) {
        let region = &mut self.all[id.index()];
        self.windows[id.index()] = Window::SHUT;
        self.held -= region.bytes;
        region.former_bytes = if self.verifies { 0 } else { region.bytes };
        region.bytes = 0;
        for chunk in std::mem::take(&mut region.chunks).into_iter().filter(|_| self.verifies) {
            // SAFETY: the memory is the chunk's, and its objects are dead.
            unsafe { chunk.start().write_bytes(POISON, chunk.size()) };
            while self.quarantined > QUARANTINE_BYTES {
                self.quarantined -= self.quarantine.pop_front().map_or(0, |oldest| oldest.size());
            }
            self.quarantined += chunk.size();
            self.quarantine.push_back(chunk);
            self.has_poisoned = true;
        }
    }

    /// `bytes` of zeroed values of `ty`, if the region has room. `bytes` is a multiple of the word size.
    #[inline(always)]
    pub(super) fn allocate(&mut self, id: RegionId, ty: Type, bytes: usize, row: Row) -> Option<Address> {
        if id == RegionId::NONE || bytes == 0 {
            return None;
        }
        let object = self.windows[id.index()].take(ty, bytes).or_else(|| self.allocate_in_new_chunk(id, ty, bytes))?;
        if row as usize >= self.counts.len() {
            self.counts.resize(row as usize + 1, Count::default());
        }
        self.counts[row as usize].add(bytes);
        Some(object)
    }

    #[inline(never)]
    fn allocate_in_new_chunk(&mut self, id: RegionId, ty: Type, bytes: usize) -> Option<Address> {
        let (region, needed) = (&self.all[id.index()], cost(ty, bytes));
        let room = MOST_BYTES_EACH - region.bytes;
        if room < needed {
            if needed <= SMALLEST_CHUNK {
                self.windows[id.index()].close();
                self.full = id;
            }
            return None;
        }
        // The region doubles.
        let mut size = needed.max(region.bytes).max(region.former_bytes).max(SMALLEST_CHUNK).min(room);
        if self.held + size > MOST_BYTES_HELD && !self.frees_idle_for(size) {
            size = Some(SMALLEST_CHUNK).filter(|&size| needed <= size && self.all[id.index()].bytes == 0)?;
        }
        let (chunk, region) = (Block::uninitialized(size).ok()?, &mut self.all[id.index()]);
        self.windows[id.index()].move_to(&chunk, region.chunks.is_empty() && region.outer.is_none());
        region.chunks.push(chunk);
        (region.bytes, region.former_bytes) = (region.bytes + size, 0);
        self.held += size;
        self.peak_bytes = self.peak_bytes.max(self.held);
        self.windows[id.index()].take(ty, bytes)
    }

    /// Takes the memory of the regions that are idle, and says whether so many more bytes may then be held.
    fn frees_idle_for(&mut self, bytes: usize) -> bool {
        for &id in self.idle.iter().skip(self.bare) {
            self.held -= std::mem::take(&mut self.all[id.index()]).bytes;
            self.windows[id.index()] = Window::SHUT;
        }
        self.bare = self.idle.len();
        self.held + bytes <= MOST_BYTES_HELD
    }

    /// Whether `address` is in a region that a goroutine has open, or holds.
    pub fn contains(&self, chain: RegionChain, address: Address) -> bool {
        let region = |id: RegionId| (id != RegionId::NONE).then(|| &self.all[id.index()]);
        let open = std::iter::successors(region(chain.top), |above| region(above.below));
        let held = std::iter::successors(region(chain.shared), |inner| region(inner.outer?));
        open.chain(held).flat_map(|region| &region.chunks).any(|chunk| chunk.range().contains(&(address as usize)))
    }

    pub(super) fn lease(&self, region: RegionId) -> Lease {
        let Region { resets, owner, .. } = self.all[region.index()];
        Lease { region, resets, owner }
    }

    /// Whether what was allocated under the lease is still there.
    pub fn honours(&self, lease: Lease) -> bool {
        self.all[lease.region.index()].resets == lease.resets
    }

    /// It changes whenever a region is emptied.
    pub fn resets(&self) -> u64 {
        self.all.iter().map(|region| u64::from(region.resets)).sum()
    }

    /// The objects with pointers in all the regions.
    pub fn objects(&self) -> impl Iterator<Item = RegionObject> {
        self.windows[..self.all.len()].iter().flat_map(Window::objects)
    }

    /// The memory that is known to have been released.
    pub fn vacant(&self) -> impl Iterator<Item = Range<usize>> {
        self.quarantine.iter().map(Block::range)
    }
}

impl Heap {
    /// [`Regions::close`].
    ///
    /// # Safety
    /// As there.
    #[inline]
    pub unsafe fn close_regions(&mut self, chain: &mut RegionChain, owner: Option<Address>) {
        // SAFETY: the caller's promise.
        unsafe { self.regions.close(chain, owner) };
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
