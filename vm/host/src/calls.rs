//! Makes any system call for a program, and knows which of them may wait.

#![allow(non_upper_case_globals, reason = "the C library's names for the calls")]

use std::ffi::{CStr, c_long};
use std::os::fd::BorrowedFd;

use libc::*;
use rustix::fs::{self, OFlags};
use rustix::io::{Errno, Result};

use crate::transfer::{is_nonblocking, open_may_wait};
use crate::{BlockingCall, Transfers, helpers};

/// A system call's number and arguments.
///
/// Invariant: the call may be made, on any thread, until it has returned once. Whoever calls [`Self::new`] promises that.
#[derive(Clone, Copy)]
pub struct SystemCall {
    number: c_long,
    arguments: [usize; 6],
}

pub enum Progress {
    Done(Result<usize>),
    /// This is what remains to be done.
    MayWait(BlockingCall),
}

impl SystemCall {
    /// # Safety
    /// The memory that the arguments lead to stays in place until the call has returned, and the call harms nothing
    /// of goesc's.
    pub unsafe fn new(number: c_long, arguments: [usize; 6]) -> Self {
        Self { number, arguments }
    }

    /// Makes as much of the call as needs no waiting for another process, or for the clock.
    pub fn begin(self, transfers: &mut Transfers) -> Progress {
        let [first, second, third, ..] = self.arguments;
        match (self.number, borrow(first)) {
            (SYS_read, Some(fd)) if second != 0 && third as isize > 0 => return self.read(fd, transfers),
            (SYS_write, Some(fd)) if second != 0 && third as isize > 0 => return self.write(fd, transfers),
            (SYS_close, _) => transfers.forget(first as i32),
            (SYS_dup2 | SYS_dup3, _) => transfers.forget(second as i32),
            (SYS_close_range, _) => *transfers = Transfers::default(),
            _ => {}
        }
        if self.may_wait(transfers) { self.later() } else { Progress::Done(self.make()) }
    }

    /// Makes the call on this thread, however long that takes. This is allowed in the child of a fork.
    pub fn make(self) -> Result<usize> {
        let [a, b, c, d, e, f] = self.arguments;
        // SAFETY: the invariant.
        outcome(unsafe { syscall(self.number, a, b, c, d, e, f) })
    }

    /// Makes a call that changes an attribute of a thread, so that every thread has the change.
    pub fn make_on_all_threads(self) -> Result<usize> {
        let [a, b, c, ..] = self.arguments.map(|word| word as u32);
        // SAFETY: the invariant. The C library passes these calls on to the other threads.
        let result = unsafe {
            match self.number {
                SYS_setuid => setuid(a),
                SYS_setgid => setgid(a),
                SYS_setreuid => setreuid(a, b),
                SYS_setregid => setregid(a, b),
                SYS_setresuid => setresuid(a, b, c),
                SYS_setresgid => setresgid(a, b, c),
                SYS_setgroups => setgroups(self.arguments[0], self.arguments[1] as *const gid_t),
                _ if helpers::any_exist() => return Err(Errno::NOTSUP),
                _ => {
                    helpers::wait_for_brief_threads();
                    return self.make();
                }
            }
        };
        outcome(result.into())
    }

    fn later(self) -> Progress {
        Progress::MayWait(BlockingCall::new(move || self.make()))
    }

    fn read(self, fd: BorrowedFd, transfers: &mut Transfers) -> Progress {
        // SAFETY: the invariant.
        let buffer = unsafe { std::slice::from_raw_parts_mut(self.arguments[1] as *mut u8, self.arguments[2]) };
        match transfers.read(fd, buffer) {
            Err(Errno::AGAIN) if !is_nonblocking(fd) => self.later(),
            result => Progress::Done(result),
        }
    }

    /// On a blocking descriptor, a write returns only when all of it has been taken.
    fn write(mut self, fd: BorrowedFd, transfers: &mut Transfers) -> Progress {
        let mut written = 0;
        let so_far = |written, errno| if written > 0 { Ok(written) } else { Err(errno) };
        loop {
            // SAFETY: the invariant.
            let rest = unsafe { std::slice::from_raw_parts(self.arguments[1] as *const u8, self.arguments[2]) };
            match transfers.write(fd, rest) {
                Ok(count) if count == 0 || count == rest.len() || !transfers.may_block(fd) => {
                    return Progress::Done(Ok(written + count));
                }
                Ok(count) => {
                    written += count;
                    self.arguments[1] += count;
                    self.arguments[2] -= count;
                }
                Err(Errno::AGAIN) if !is_nonblocking(fd) => break,
                Err(errno) => return Progress::Done(so_far(written, errno)),
            }
        }
        let finish = move || self.make().map(|count| written + count).or_else(|errno| so_far(written, errno));
        Progress::MayWait(BlockingCall::new(finish))
    }

    fn may_wait(self, transfers: &mut Transfers) -> bool {
        let word = |index: usize| self.arguments[index] as c_int;
        let mut blocks = |index: usize| borrow(self.arguments[index]).is_some_and(|fd| transfers.may_block(fd));
        match self.number {
            SYS_readv | SYS_writev | SYS_preadv2 | SYS_pwritev2 | SYS_vmsplice => blocks(0),
            SYS_accept | SYS_accept4 | SYS_connect => blocks(0),
            SYS_recvmsg | SYS_sendmsg => word(2) & MSG_DONTWAIT == 0 && blocks(0),
            SYS_recvfrom | SYS_sendto | SYS_recvmmsg | SYS_sendmmsg => word(3) & MSG_DONTWAIT == 0 && blocks(0),
            SYS_sendfile | SYS_tee => blocks(0) || blocks(1),
            SYS_splice => blocks(0) || blocks(2),
            SYS_open => open_may_wait_at(AT_FDCWD, self.arguments[0], word(1)),
            SYS_openat => open_may_wait_at(word(0), self.arguments[1], word(2)),
            SYS_wait4 => word(2) & WNOHANG == 0,
            SYS_waitid => word(3) & WNOHANG == 0,
            SYS_flock => word(1) & (LOCK_NB | LOCK_UN) == 0,
            SYS_fcntl => matches!(word(1), F_SETLKW | F_OFD_SETLKW),
            SYS_ioctl => [TCSETSW, TCSETSF, TCSBRK, TCSBRKP, TIOCMIWAIT].contains(&(self.arguments[1] as Ioctl)),
            SYS_poll => word(2) != 0,
            SYS_epoll_wait | SYS_epoll_pwait => word(3) != 0,
            SYS_ppoll | SYS_select | SYS_pselect6 | SYS_epoll_pwait2 | SYS_futex => true,
            SYS_nanosleep | SYS_clock_nanosleep | SYS_pause | SYS_rt_sigtimedwait => true,
            SYS_fsync | SYS_fdatasync | SYS_sync | SYS_syncfs | SYS_sync_file_range | SYS_msync => true,
            SYS_msgsnd | SYS_msgrcv | SYS_semop | SYS_semtimedop | SYS_mq_timedsend | SYS_mq_timedreceive => true,
            SYS_io_getevents | SYS_io_uring_enter => true,
            _ => false,
        }
    }
}

fn open_may_wait_at(dir: c_int, path: usize, flags: c_int) -> bool {
    // SAFETY: the invariant of the call that has this path.
    let path = (path != 0).then(|| unsafe { CStr::from_ptr(path as *const c_char) });
    let dir = borrow(dir as usize).unwrap_or(fs::CWD);
    path.is_some_and(|path| open_may_wait(dir, path.to_bytes(), OFlags::from_bits_retain(flags as u32)))
}

fn borrow(word: usize) -> Option<BorrowedFd<'static>> {
    // SAFETY: the program owns its descriptors, and the system refuses one that is not open.
    (word as c_int >= 0).then(|| unsafe { BorrowedFd::borrow_raw(word as c_int) })
}

/// What a function of the C library has returned.
pub(crate) fn outcome(result: c_long) -> Result<usize> {
    match result {
        -1 => Err(Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::INVAL)),
        _ => Ok(result as usize),
    }
}
