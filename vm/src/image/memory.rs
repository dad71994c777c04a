//! The memory that lasts for the whole run, outside the heap.

use std::cell::Cell;
use std::rc::Rc;

use goesc_ir::SiteId;
use goesc_runtime::heap::Count;
use goesc_runtime::memory::Block;
use goesc_runtime::{Address, OutOfMemory, Type, zero_base};

const LEAST_ZEROS: usize = 1024;

#[derive(Default)]
pub struct StaticMemory {
    blocks: Vec<Block>,
    roots: Vec<(Address, Type, usize)>,
    /// The largest block that is always zero, and its size.
    zeros: Option<(Address, usize)>,
    texts: Vec<Rc<[u8]>>,
    /// How often each site has put an object of so many bytes in a frame.
    counters: Vec<(SiteId, u64, Rc<Cell<u64>>)>,
}

impl StaticMemory {
    /// What may point into the heap: where, and how many values of which type.
    pub fn roots(&self) -> &[(Address, Type, usize)] {
        &self.roots
    }

    pub fn frame_object_counts(&self) -> impl Iterator<Item = (SiteId, Count)> {
        let count = |objects, bytes| Count { objects, bytes: objects * bytes };
        self.counters.iter().map(move |(site, bytes, counter)| (*site, count(counter.get(), *bytes)))
    }

    /// A word for code to count in.
    pub(super) fn counter(&mut self, site: SiteId, bytes: u64) -> Address {
        let counter = Rc::new(Cell::new(0));
        let address = counter.as_ptr();
        self.counters.push((site, bytes, counter));
        address.cast()
    }

    /// Zeroed memory for `count` values, which the collector scans.
    pub(super) fn variable(&mut self, ty: Type, count: usize) -> Result<Address, OutOfMemory> {
        let address = self.allocate(ty.size * count)?;
        if ty.has_pointers() {
            self.roots.push((address, ty, count));
        }
        Ok(address)
    }

    /// A copy of `bytes`, whose pointers all lead to static memory.
    pub(super) fn constant(&mut self, bytes: &[u8]) -> Result<Address, OutOfMemory> {
        let address = self.allocate(bytes.len())?;
        // SAFETY: the new memory has that size.
        unsafe { address.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(address)
    }

    /// Memory that is only ever read.
    pub(super) fn zeros(&mut self, size: usize) -> Result<Address, OutOfMemory> {
        if let Some((address, _)) = self.zeros.filter(|&(_, have)| have >= size) {
            return Ok(address);
        }
        let size = size.max(LEAST_ZEROS);
        let address = self.allocate(size)?;
        self.zeros = Some((address, size));
        Ok(address)
    }

    pub(super) fn text(&mut self, text: Rc<[u8]>) -> Address {
        let address = text.as_ptr().cast_mut();
        self.texts.push(text);
        address
    }

    fn allocate(&mut self, size: usize) -> Result<Address, OutOfMemory> {
        if size == 0 {
            return Ok(zero_base());
        }
        let block = Block::zeroed(size)?;
        let start = block.start();
        self.blocks.push(block);
        Ok(start)
    }
}
