//! The signals that the program has asked for. Their handler notes them, and rings a bell that the poller can hear.

use std::ffi::{c_int, c_void};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use libc::{SA_RESTART, SIG_IGN, SIG_UNBLOCK, siginfo_t};
use rustix::event::{EventfdFlags, eventfd};
use rustix::io::{self, Result};

use super::{act_by_default, handle, is_fault, on_fault, set_disposition, set_mask};

static WANTED: AtomicU64 = AtomicU64::new(0);
static PENDING: AtomicU64 = AtomicU64::new(0);
static BELL: OnceLock<OwnedFd> = OnceLock::new();

/// A signal's place in a set. It is none for a number that is no signal.
pub(super) fn bit(signal: c_int) -> u64 {
    1_u64.checked_shl(signal.wrapping_sub(1) as u32).unwrap_or(0)
}

/// Has the signal kept for [`take`], in place of its usual effect.
pub fn catch(signal: c_int) -> Result<()> {
    if bell().is_none() {
        _ = BELL.set(eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?);
    }
    WANTED.fetch_or(bit(signal), SeqCst);
    handle(signal, on_caught, SA_RESTART);
    set_mask(SIG_UNBLOCK, [signal]);
    Ok(())
}

/// Undoes [`catch`], but not [`ignore`].
pub fn release(signal: c_int) {
    if WANTED.fetch_and(!bit(signal), SeqCst) & bit(signal) != 0 {
        act_by_default(signal);
    }
}

/// Children inherit this.
pub fn ignore(signal: c_int) {
    WANTED.fetch_and(!bit(signal), SeqCst);
    set_disposition(signal, SIG_IGN);
}

pub fn is_caught(signal: c_int) -> bool {
    WANTED.load(SeqCst) & bit(signal) != 0
}

/// It becomes readable when a signal arrives after [`take`] has found none. The first [`catch`] opens it.
pub fn bell() -> Option<BorrowedFd<'static>> {
    BELL.get().map(OwnedFd::as_fd)
}

pub fn any_pending() -> bool {
    PENDING.load(SeqCst) != 0
}

/// The lowest signal that has arrived since it was last taken.
pub fn take() -> Option<c_int> {
    _ = io::read(bell()?, &mut [0; size_of::<u64>()]);
    let signal = any_pending().then(|| PENDING.load(SeqCst).trailing_zeros() as c_int + 1)?;
    PENDING.fetch_and(!bit(signal), SeqCst);
    Some(signal)
}

extern "C" fn on_caught(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    if is_fault(signal, info) {
        on_fault(signal, info, context);
    }
    PENDING.fetch_or(bit(signal), SeqCst);
    _ = bell().map(|bell| io::write(bell, &1_u64.to_ne_bytes()));
}
