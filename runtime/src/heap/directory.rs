//! Finds the page that an address may lie in: a table of two levels over the whole address space.

use std::ops::Range;
use std::ptr::NonNull;

use super::OutOfMemory;
use super::page::{PAGE_BYTES, Page};
use crate::memory::Block;

const ADDRESS_BITS: u32 = 48;
const LEAF_SHIFT: u32 = 30;
const LEAVES: usize = 1 << (ADDRESS_BITS - LEAF_SHIFT);
/// The bytes that one entry covers. Pages are longer, so an entry has parts of two at most.
const SPAN: usize = 16 << 10;
const SPANS_PER_LEAF: usize = (1 << LEAF_SHIFT) / SPAN;

/// All zeros is an entry without pages.
struct Entry {
    /// Where the first of `pages` ends, or zero.
    border: usize,
    /// The one that starts before this span, and the one that starts within it.
    pages: [Option<NonNull<Page>>; 2],
}

/// Invariant: `trunk`, once it exists, is `LEAVES` pointers, each nil or to one of `leaves`. The tables are mapped
/// afresh, so only the parts that are in use take memory.
#[derive(Default)]
pub(super) struct Directory {
    trunk: Option<Block>,
    leaves: Vec<Block>,
}

impl Directory {
    /// If `address` is in a page, then that one.
    #[inline(always)]
    pub fn page_near(&self, address: usize) -> Option<NonNull<Page>> {
        // SAFETY: only `&mut self` changes an entry.
        let entry = unsafe { self.entry(address)?.as_ref() };
        entry.pages[usize::from(address >= entry.border)]
    }

    #[inline(always)]
    fn leaf_place(&self, address: usize) -> Option<*mut *mut Entry> {
        let (trunk, index) = (self.trunk.as_ref()?.start().cast::<*mut Entry>(), address >> LEAF_SHIFT);
        (index < LEAVES).then(|| trunk.wrapping_add(index))
    }

    #[inline(always)]
    fn entry(&self, address: usize) -> Option<NonNull<Entry>> {
        // SAFETY: the invariant.
        unsafe { Some(NonNull::new(*self.leaf_place(address)?)?.add(address / SPAN % SPANS_PER_LEAF)) }
    }

    /// Makes the tables that a page at `memory` needs.
    pub fn reserve(&mut self, memory: Range<usize>) -> Result<(), OutOfMemory> {
        if self.trunk.is_none() {
            self.trunk = Some(Block::mapped(LEAVES * size_of::<*mut Entry>())?);
        }
        for address in [memory.start, memory.end - 1] {
            if self.entry(address).is_none() {
                let place = self.leaf_place(address).ok_or(OutOfMemory)?;
                let leaf = Block::mapped(SPANS_PER_LEAF * size_of::<Entry>())?;
                // SAFETY: the place is in the trunk.
                unsafe { place.write(leaf.start().cast()) };
                self.leaves.push(leaf);
            }
        }
        Ok(())
    }

    /// Says which page lies at `memory`, which has been reserved.
    pub fn set(&mut self, memory: Range<usize>, page: Option<NonNull<Page>>) {
        for span in (memory.start / SPAN * SPAN..memory.end).step_by(SPAN) {
            // SAFETY: nothing else refers to an entry.
            let entry = unsafe { self.entry(span).expect("the memory was reserved").as_mut() };
            if span <= memory.start {
                entry.pages[1] = page;
            } else {
                (entry.border, entry.pages[0]) = (page.map_or(0, |_| memory.end), page);
            }
        }
    }
}

const _: () = assert!(SPAN <= PAGE_BYTES);
