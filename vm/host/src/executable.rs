//! Memory for machine code, which is never writable and executable at once.

use std::ptr;

use rustix::mm::{MapFlags, MprotectFlags, ProtFlags, mmap_anonymous, mprotect};
use rustix::param::page_size;

const CHUNK_BYTES: usize = 4 << 20;
/// A line of the processor's cache.
const ALIGN: usize = 64;

/// Invariant: `next..end` is the unused rest of a mapping, which is never unmapped.
#[derive(Default)]
pub struct CodeMemory {
    next: usize,
    end: usize,
}

impl CodeMemory {
    /// Returns where the code now lies, unless the system refuses.
    ///
    /// # Safety
    /// No other thread is running code from this memory, since the page that the last piece ends in is briefly writable.
    pub unsafe fn add(&mut self, code: &[u8]) -> Option<usize> {
        // SAFETY: the pages are this value's own, and the code fits them.
        unsafe {
            if self.end - self.next < code.len() {
                let size = code.len().next_multiple_of(CHUNK_BYTES);
                self.next = mmap_anonymous(ptr::null_mut(), size, ProtFlags::empty(), MapFlags::PRIVATE).ok()? as usize;
                self.end = self.next + size;
            }
            let (start, first_page) = (self.next, self.next / page_size() * page_size());
            let protect =
                |access| mprotect(first_page as *mut _, start + code.len() - first_page, MprotectFlags::READ | access);
            protect(MprotectFlags::WRITE).ok()?;
            (start as *mut u8).copy_from_nonoverlapping(code.as_ptr(), code.len());
            // If this is refused, it was from the start, and so no earlier code is lost.
            protect(MprotectFlags::EXEC).ok()?;
            self.next = (start + code.len()).next_multiple_of(ALIGN);
            Some(start)
        }
    }
}
