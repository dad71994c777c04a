//! The system calls of `internal/host`. A result is a number, which is an error's negated if the call failed.
//!
//! Go sees the flags, error numbers and `Stat_t` of linux/amd64.

mod descriptors;
mod paths;
mod process;
#[cfg(target_arch = "x86_64")]
mod raw;

use std::os::fd::{BorrowedFd, IntoRawFd, OwnedFd};

use goesc_host::BlockingCall;
use goesc_runtime::{OutOfMemory, Str};
use rustix::fs::{OFlags, Stat};
use rustix::io::{self, Errno};

use crate::{Env, Fault, Metered, Native};

/// A system call takes about as long as machine code does to go through this many bytes.
const CALL_BYTES: usize = 20 << 10;

/// The result of a system call.
type Returned = Metered<i64>;

pub fn find(name: &str) -> Option<Native<Env>> {
    #[cfg(target_arch = "x86_64")]
    if let Some(native) = raw::find(name) {
        return Some(native);
    }
    descriptors::find(name).or_else(|| paths::find(name)).or_else(|| process::find(name))
}

/// Whether a second run of a program may make this call unnoticed. That run's stdout and stderr lead nowhere.
pub fn is_repeatable(name: &str, arguments: &[u64]) -> bool {
    match (name, arguments) {
        ("Write", [1 | 2, ..]) => true,
        ("Syscall", &[number, fd, ..]) => number as i64 == libc::SYS_write && matches!(fd, 1 | 2),
        _ => ["Environ", "AuxiliaryVector", "UnixNanos", "PageSize", "Pid", "GetRandom"].contains(&name),
    }
}

/// What a successful call gives Go.
trait Success {
    fn count(self) -> usize;
}

impl Success for () {
    fn count(self) -> usize {
        0
    }
}

impl Success for usize {
    fn count(self) -> usize {
        self
    }
}

fn failure(errno: Errno) -> i64 {
    goesc_host::as_number(Err(errno))
}

/// Makes a call, again if it is interrupted.
fn attempt<T: Success>(call: impl FnMut() -> io::Result<T>) -> Returned {
    Metered { value: goesc_host::as_number(io::retry_on_intr(call).map(T::count)), bytes: CALL_BYTES }
}

/// Makes a call whose result is a count of the bytes that it moved.
fn transfer(call: impl FnMut() -> io::Result<usize>) -> Returned {
    let Metered { value, bytes } = attempt(call);
    Metered { value, bytes: bytes + value.max(0) as usize }
}

/// Has the machine make a call that may wait, while other goroutines go on.
fn blocking<T: Success>(mut call: impl FnMut() -> io::Result<T> + Send + 'static) -> Result<Returned, Fault> {
    Err(Fault::Blocks(BlockingCall::new(move || call().map(T::count))))
}

/// The descriptor with a number that Go gave, for the length of one call.
pub fn borrow(fd: i64) -> io::Result<BorrowedFd<'static>> {
    match i32::try_from(fd) {
        // SAFETY: the program owns its descriptors, and the system refuses one that is not open.
        Ok(fd @ 0..) => Ok(unsafe { BorrowedFd::borrow_raw(fd) }),
        _ => Err(Errno::BADF),
    }
}

/// A user or group id, of which -1 means no change.
fn id<T>(raw: i64, make: impl FnOnce(u32) -> T) -> Option<T> {
    (raw as u32 != u32::MAX).then(|| make(raw as u32))
}

/// The start of `syscall.Stat_t`.
#[repr(C)]
struct GoStat {
    device: u64,
    inode: u64,
    links: u64,
    mode: u32,
    owner: [u32; 2],
    special_device: u64,
    size: i64,
    block_size: i64,
    blocks: i64,
    times: [[i64; 2]; 3],
}

/// Stores a call's `Stat`.
///
/// # Safety
/// `to` is writable.
unsafe fn report_stat(to: *mut GoStat, mut call: impl FnMut() -> io::Result<Stat>) -> Returned {
    attempt(|| {
        let stat = call()?;
        let converted = GoStat {
            device: stat.st_dev as _,
            inode: stat.st_ino as _,
            links: stat.st_nlink as _,
            mode: stat.st_mode as _,
            owner: [stat.st_uid, stat.st_gid],
            special_device: stat.st_rdev as _,
            size: stat.st_size as _,
            block_size: stat.st_blksize as _,
            blocks: stat.st_blocks as _,
            times: [
                [stat.st_atime as _, stat.st_atime_nsec as _],
                [stat.st_mtime as _, stat.st_mtime_nsec as _],
                [stat.st_ctime as _, stat.st_ctime_nsec as _],
            ],
        };
        // SAFETY: the caller's promise.
        unsafe { to.write(converted) };
        Ok(())
    })
}

/// The results of a call that gives text.
fn report_text(env: &mut Env, text: io::Result<Vec<u8>>) -> Result<(Str, i64), OutOfMemory> {
    Ok(match text {
        Ok(text) => (env.string(text)?, 0),
        Err(errno) => (Str::EMPTY, failure(errno)),
    })
}

/// Go's open flags as this machine's: two of them differ between processors.
fn open_flags(go: i64) -> OFlags {
    const MOVED: [(i64, OFlags); 2] = [(0x10000, OFlags::DIRECTORY), (0x20000, OFlags::NOFOLLOW)];
    let mut flags = OFlags::from_bits_retain((go & !0x30000) as _);
    for (bit, flag) in MOVED {
        flags.set(flag, go & bit != 0);
    }
    flags
}

/// Gives a descriptor to Go, which is then the one to close it.
fn give(fd: OwnedFd) -> usize {
    fd.into_raw_fd() as usize
}
