//! The process's allocator: mimalloc, with Go's fatal error in place of Rust's abort.
//!
//! Most allocations can't report a failure: a box, or a vector that grows. So some memory is kept in reserve. The first
//! failure spends it, and the machine soon notices and ends the run with stack traces and reports. If the reserve is
//! not enough, the process ends at once with the message alone.

use std::alloc::{GlobalAlloc, Layout};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr};

use mimalloc::MiMalloc;

use super::loans;

const RESERVE: Layout = Layout::new::<[u8; 16 << 20]>();
/// mimalloc asks the system for a gigabyte at a time. Under a cap that would leave nothing for large objects, which
/// are mapped apart.
const KIBIBYTES_AT_A_TIME_UNDER_CAP: std::ffi::c_long = 64 << 10;

static RESERVED: AtomicPtr<u8> = AtomicPtr::new(ptr::null_mut());
static EXHAUSTED: AtomicBool = AtomicBool::new(false);
static REPORTED: AtomicBool = AtomicBool::new(false);

/// It never returns null.
struct Allocator;

/// The heap can't work with another, so every program that links this crate has this one.
#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: `loans` answers for the heap's slots. Every other call goes to mimalloc, and a failed one changes nothing.
unsafe impl GlobalAlloc for Allocator {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise, here and below.
        loans::take_offer().unwrap_or_else(|| insist(move || unsafe { MiMalloc.alloc(layout) }))
    }

    #[inline(always)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        insist(move || unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline(always)]
    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        insist(move || unsafe { MiMalloc.realloc(old, layout, size) })
    }

    #[inline(always)]
    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        if !loans::is_recalled(old) {
            unsafe { MiMalloc.dealloc(old, layout) }
        }
    }
}

#[inline(always)]
fn insist(allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let start = allocate();
    if start.is_null() { retry_with_reserve(allocate) } else { start }
}

#[cold]
#[inline(never)]
fn retry_with_reserve(allocate: impl Fn() -> *mut u8) -> *mut u8 {
    spend_reserve();
    EXHAUSTED.store(true, Relaxed);
    let start = allocate();
    if start.is_null() { die() } else { start }
}

fn spend_reserve() {
    let reserve = RESERVED.swap(ptr::null_mut(), Relaxed);
    if !reserve.is_null() {
        // SAFETY: `prepare` allocated it, and the swap gives it to one caller.
        unsafe { MiMalloc.dealloc(reserve, RESERVE) };
        mimalloc::collect(true);
    }
}

fn die() -> ! {
    let message = if REPORTED.load(Relaxed) { "" } else { "fatal error: runtime: out of memory\n" };
    // SAFETY: the pointer and the length describe the message. Neither call allocates.
    unsafe {
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::_exit(2)
    }
}

/// Rust's own start-up allocates before `main`, so this runs earlier still.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = fit_under_caps;

extern "C" fn fit_under_caps() {
    // SAFETY: `getrlimit` only fills in the struct, and no other thread runs yet.
    unsafe {
        let is_capped = |resource| {
            let mut limit = std::mem::zeroed();
            libc::getrlimit(resource, &mut limit) == 0 && limit.rlim_cur != libc::RLIM_INFINITY
        };
        if is_capped(libc::RLIMIT_AS) || is_capped(libc::RLIMIT_DATA) {
            mimalloc::sys::mi_option_set(mimalloc::sys::mi_option_arena_reserve, KIBIBYTES_AT_A_TIME_UNDER_CAP);
        }
    }
}

/// Sets the reserve aside, and keeps a small program's memory small. Call it once, at the start.
pub fn prepare() {
    super::hints::hold_back_huge_pages();
    // SAFETY: the size is not zero.
    RESERVED.store(unsafe { MiMalloc.alloc(RESERVE) }, Relaxed);
}

/// Whether an allocation has had to spend the reserve.
#[inline]
pub fn is_exhausted() -> bool {
    EXHAUSTED.load(Relaxed)
}

/// Makes room for the report that memory has run out, which is then not printed a second time.
pub fn begin_reporting_exhaustion() {
    spend_reserve();
    REPORTED.store(true, Relaxed);
}

/// Gives the pages that hold nothing back to the system.
pub fn release_unused() {
    mimalloc::collect(true);
}
