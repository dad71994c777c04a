//! Lets the heap choose where a `Gc` lies.
//!
//! gc-arena takes its memory from the global allocator, and gives it back there. So the heap offers the allocator a slot
//! of a page just before it makes a `Gc`, and names the page while its arena frees some.

use std::cell::Cell;
use std::ops::Range;
use std::ptr;

use crate::value::Address;

thread_local! {
    static OFFERED: Cell<Address> = const { Cell::new(ptr::null_mut()) };
    /// The start and the size of the memory that is being taken back.
    static RECALLED: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Makes `slot` the result of this thread's next allocation.
///
/// # Safety
/// The slot is unused, and suits that allocation. What lies in it is freed only within `recall`.
#[inline(always)]
pub(crate) unsafe fn offer(slot: Address) {
    OFFERED.set(slot);
}

/// Runs `free`, which may free what lies in the slots of `page`.
#[inline]
pub(crate) fn recall(page: Range<usize>, free: impl FnOnce()) {
    RECALLED.set((page.start, page.len()));
    free();
    RECALLED.set((0, 0));
}

#[inline(always)]
pub(super) fn take_offer() -> Option<Address> {
    let slot = OFFERED.get();
    (!slot.is_null()).then(|| OFFERED.replace(ptr::null_mut()))
}

#[inline(always)]
pub(super) fn is_recalled(address: Address) -> bool {
    let (start, size) = RECALLED.get();
    (address as usize).wrapping_sub(start) < size
}
