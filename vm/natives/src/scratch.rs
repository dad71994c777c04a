//! A buffer that natives lend to Go code, so that Go's own `append` and conversions do the allocating.
//!
//! Escape analysis then sees what happens to the destination, and the native can be `//go:noescape`.

use std::cell::RefCell;

use goesc_runtime::Slice;

/// A buffer that grew past this is not kept.
const KEPT_BYTES: usize = 64 << 10;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Lends what `write` appends to an empty buffer. The bytes last until the next loan, so Go code must copy them before
/// its next call or loop, where another goroutine may run.
pub fn lend(write: impl FnOnce(&mut Vec<u8>)) -> Slice {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.clear();
        buffer.shrink_to(KEPT_BYTES);
        write(buffer);
        // SAFETY: the buffer is left alone until the next loan.
        unsafe { Slice::from_raw(buffer.as_mut_ptr(), buffer.len(), buffer.len()) }
    })
}
