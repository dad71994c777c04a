//! Memory whose size the program chose, so that a refusal must be an error and not the end of the process.

use std::alloc::{GlobalAlloc, Layout};
use std::ops::Range;
use std::ptr;

use mimalloc::MiMalloc;

use crate::{Address, OutOfMemory};

/// From this size on, memory comes straight from the kernel, which refuses what it could never provide. An allocator
/// that reserves address space would accept it, and the process would be killed later.
const MAPPED_BYTES: usize = 64 << 20;
const ALIGN: usize = 16;

/// Invariant: it owns `size` bytes at `start`, and `size` is not zero.
pub struct Block {
    start: Address,
    size: usize,
    is_mapped: bool,
}

impl Block {
    pub fn zeroed(size: usize) -> Result<Block, OutOfMemory> {
        Block::new(size, true)
    }

    pub fn uninitialized(size: usize) -> Result<Block, OutOfMemory> {
        Block::new(size, false)
    }

    /// Zeros straight from the kernel, which take no memory until they are touched.
    pub(crate) fn mapped(size: usize) -> Result<Block, OutOfMemory> {
        let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: it only asks for new memory.
        let start = unsafe { libc::mmap(ptr::null_mut(), size, access, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            Err(OutOfMemory)
        } else {
            Ok(Block { start: start.cast(), size, is_mapped: true })
        }
    }

    #[inline]
    fn new(size: usize, is_zeroed: bool) -> Result<Block, OutOfMemory> {
        assert!(size > 0, "an empty object needs no memory");
        if size >= MAPPED_BYTES {
            return Block::mapped(size);
        }
        // SAFETY: the size is not zero.
        let start =
            unsafe { if is_zeroed { MiMalloc.alloc_zeroed(layout(size)) } else { MiMalloc.alloc(layout(size)) } };
        if start.is_null() { Err(OutOfMemory) } else { Ok(Block { start, size, is_mapped: false }) }
    }

    #[inline]
    pub fn start(&self) -> Address {
        self.start
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.size
    }
}

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size, ALIGN).expect("the size is below MAPPED_BYTES")
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the invariant.
        unsafe {
            if self.is_mapped {
                libc::munmap(self.start.cast(), self.size);
            } else {
                MiMalloc.dealloc(self.start, layout(self.size));
            }
        }
    }
}

gc_arena::static_collect!(Block);
