//! Memory whose size the program chose, so that a refusal must be an error and not the end of the process.

use std::alloc::{GlobalAlloc, Layout};
use std::ops::Range;
use std::ptr;

#[cfg(not(miri))]
use mimalloc::MiMalloc as Source;
#[cfg(miri)]
use std::alloc::System as Source;

use crate::{Address, OutOfMemory};

/// From this size on, memory comes straight from the kernel, which refuses what it could never provide. An allocator
/// that reserves address space would accept it, and the process would be killed later.
const MAPPED_BYTES: usize = 64 << 20;
const ALIGN: usize = 16;

/// Invariant: it owns `size` bytes at `start`, and `size` is not zero.
pub struct Block {
    start: Address,
    size: usize,
}

impl Block {
    pub fn zeroed(size: usize) -> Result<Block, OutOfMemory> {
        Block::new(size, true)
    }

    pub fn uninitialized(size: usize) -> Result<Block, OutOfMemory> {
        Block::new(size, false)
    }

    #[inline]
    fn new(size: usize, is_zeroed: bool) -> Result<Block, OutOfMemory> {
        assert!(size > 0, "an empty object needs no memory");
        // SAFETY: each call only asks for new memory, of a size that is not zero.
        let start: Address = unsafe {
            if size >= MAPPED_BYTES {
                let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
                let start = libc::mmap(ptr::null_mut(), size, access, flags, -1, 0);
                if start == libc::MAP_FAILED { ptr::null_mut() } else { start.cast() }
            } else if is_zeroed {
                Source.alloc_zeroed(layout(size))
            } else {
                Source.alloc(layout(size))
            }
        };
        if start.is_null() { Err(OutOfMemory) } else { Ok(Block { start, size }) }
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
        // SAFETY: the invariant; the size says which call made the memory.
        unsafe {
            if self.size >= MAPPED_BYTES {
                libc::munmap(self.start.cast(), self.size);
            } else {
                Source.dealloc(self.start, layout(self.size));
            }
        }
    }
}

gc_arena::static_collect!(Block);
