//! What the machine needs from the operating system: transfers that never wait, a poller, helper threads, signals
//! and child processes.
//!
//! One thread runs all Go code, so it must not wait in the system while a goroutine could run. A read or a write is
//! tried without waiting, and the [`Reactor`] says when to try again. Any other call that may block goes to a helper
//! thread. This crate knows descriptors and bytes, and nothing of Go's values.
//!
//! Go's own library calls the system by the numbers and layouts of amd64, so only that host has `calls` and `child`.

pub mod again;
#[cfg(target_arch = "x86_64")]
mod calls;
#[cfg(target_arch = "x86_64")]
pub mod child;
mod executable;
mod helpers;
mod lines;
mod mapping;
mod peek;
mod random;
mod reactor;
pub mod signals;
mod stack;
mod transfer;

#[cfg(target_arch = "x86_64")]
pub use calls::{Progress, SystemCall};
pub use executable::CodeMemory;
pub use helpers::{BlockingCall, spawn_briefly};
pub use lines::take_unfinished_line;
pub use mapping::map_for_good;
pub use peek::peek;
pub use random::get_random;
pub use reactor::{Event, Interest, Reactor};
pub use rustix::io::{Errno, Result};
pub use stack::on_large_stack;
pub use transfer::{Transfers, open_may_wait, write_all};

/// The outcome of a system call as the kernel gives it: a count, or an error's number negated.
pub fn as_number(result: Result<usize>) -> i64 {
    result.map_or_else(|errno| -i64::from(errno.raw_os_error()), |count| count as i64)
}
