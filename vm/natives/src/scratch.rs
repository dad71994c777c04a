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

/// Gives `work` the buffer, emptied.
pub fn with<T>(work: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.clear();
        buffer.shrink_to(KEPT_BYTES);
        work(buffer)
    })
}

/// Lends what `write` appends to an empty buffer. The bytes last until the buffer's next use, so Go code must copy them
/// before its next call or loop, where another goroutine may run.
pub fn lend(write: impl FnOnce(&mut Vec<u8>)) -> Slice {
    lend_changed(&[], write).0
}

/// The same, and says whether the bytes differ from `original`.
pub fn lend_changed(original: &[u8], write: impl FnOnce(&mut Vec<u8>)) -> (Slice, bool) {
    with(|buffer| {
        write(buffer);
        (Slice::new(buffer.as_mut_ptr(), buffer.len(), buffer.len()), buffer != original)
    })
}
