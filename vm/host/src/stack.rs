//! The large native stack on which the front end recurses.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::mm::{MapFlags, MprotectFlags, ProtFlags, mmap_anonymous, mprotect};
use rustix::process::{Resource, getrlimit};

/// Larger than any frame that could step over it.
const GUARD_BYTES: usize = 1 << 20;
/// Under a cap on address space, the stack takes one part in so many. That still serves all but extreme input.
const SHARE_OF_CAP: usize = 8;

static GUARD: AtomicUsize = AtomicUsize::new(0);

/// Runs `work` on a stack of `bytes`, or on the present one if the system refuses. It is for a process's main work:
/// the stack is never freed. A thread would do, but is slower to start and to end.
pub fn on_large_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let cap = getrlimit(Resource::As).current.map_or(usize::MAX, |cap| cap as usize);
    let bytes = bytes.min(cap / SHARE_OF_CAP).next_multiple_of(GUARD_BYTES);
    // The kernel counts a mapping that grows down as stack, and so not against a cap on data.
    let flags = MapFlags::PRIVATE | MapFlags::NORESERVE | MapFlags::STACK | MapFlags::GROWSDOWN;
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the mapping is new, and the stack is its part above the guard. No panic unwinds across the switch.
    unsafe {
        let Ok(guard) = mmap_anonymous(std::ptr::null_mut(), GUARD_BYTES + bytes, access, flags) else { return work() };
        _ = mprotect(guard, GUARD_BYTES, MprotectFlags::empty());
        GUARD.store(guard as usize, Ordering::Relaxed);
        psm::on_stack(guard.cast::<u8>().add(GUARD_BYTES), bytes, || catch_unwind(AssertUnwindSafe(work)))
            .unwrap_or_else(|panic| resume_unwind(panic))
    }
}

/// Whether a fault at `address` means that the stack is full.
pub(crate) fn is_guard(address: usize) -> bool {
    let guard = GUARD.load(Ordering::Relaxed);
    guard != 0 && address.wrapping_sub(guard) < GUARD_BYTES
}
