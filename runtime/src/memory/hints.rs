//! Advice to the processor and the kernel. It changes speed and resident memory, and never a result.

use std::sync::atomic::{AtomicBool, Ordering};

/// A heap or a stack of this size gains more from huge pages than it loses.
const HUGE_PAGES_FROM: usize = 32 << 20;

pub(crate) const CACHE_LINE: usize = 64;

static HELD_BACK: AtomicBool = AtomicBool::new(false);

/// Starts to bring `address`, which need not be valid, into the cache.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Keeps the process off transparent huge pages until a heap or a stack grows large. The allocator asks for them
/// throughout, which doubles the resident memory of a small program.
pub(super) fn hold_back_huge_pages() {
    HELD_BACK.store(forbid_huge_pages(true), Ordering::Relaxed);
}

/// Notes that a heap or a stack has reached `bytes`.
#[inline]
pub fn grown_to(bytes: usize) {
    if bytes >= HUGE_PAGES_FROM && HELD_BACK.load(Ordering::Relaxed) {
        HELD_BACK.store(false, Ordering::Relaxed);
        forbid_huge_pages(false);
    }
}

/// Runs `start` with the setting of huge pages that this process was given, which is what another program should inherit.
pub fn with_inherited_pages<T>(start: impl FnOnce() -> T) -> T {
    let was_lifted = HELD_BACK.load(Ordering::Relaxed) && forbid_huge_pages(false);
    let result = start();
    if was_lifted {
        forbid_huge_pages(true);
    }
    result
}

/// Says whether that changed the setting.
#[cfg(all(target_os = "linux", not(miri)))]
fn forbid_huge_pages(forbid: bool) -> bool {
    const UNUSED: libc::c_ulong = 0;
    // SAFETY: these requests read and set one flag of the process.
    let request = |option, value: libc::c_ulong| unsafe { libc::prctl(option, value, UNUSED, UNUSED, UNUSED) };
    (request(libc::PR_GET_THP_DISABLE, UNUSED) != 0) != forbid && request(libc::PR_SET_THP_DISABLE, forbid.into()) == 0
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn forbid_huge_pages(_: bool) -> bool {
    false
}
