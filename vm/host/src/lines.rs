//! Remembers whether the program has left a line unfinished, so that what goesc prints after it can start a new one.

use std::os::fd::{AsRawFd, BorrowedFd};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rustix::fs::fstat;
use rustix::stdio::{stderr, stdout};

/// Of the latest write to stderr, and of the latest to either that or stdout.
static OPEN_ON_STDERR: AtomicBool = AtomicBool::new(false);
static OPEN_ON_EITHER: AtomicBool = AtomicBool::new(false);

pub(crate) fn note_write(fd: BorrowedFd, bytes: &[u8]) {
    if let (number @ (1 | 2), Some(&last)) = (fd.as_raw_fd(), bytes.last()) {
        OPEN_ON_EITHER.store(last != b'\n', Relaxed);
        if number == 2 {
            OPEN_ON_STDERR.store(last != b'\n', Relaxed);
        }
    }
}

/// Whether the next write to stderr would continue a line of the program's. The caller ends that line.
pub fn take_unfinished_line() -> bool {
    let (on_stderr, on_either) = (OPEN_ON_STDERR.swap(false, Relaxed), OPEN_ON_EITHER.swap(false, Relaxed));
    let file = |fd| fstat(fd).ok().map(|stat| (stat.st_dev, stat.st_ino));
    if on_stderr != on_either && file(stdout()) == file(stderr()) { on_either } else { on_stderr }
}
