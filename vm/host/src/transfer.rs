//! Reads and writes that fail with `EAGAIN` where they would wait.
//!
//! The flags of stdin, stdout and stderr are shared with other processes, so `O_NONBLOCK` is not ours to set.

use std::io::{IoSlice, IoSliceMut, IsTerminal};
use std::os::fd::{AsRawFd, BorrowedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{self, AtFlags, FileType, OFlags, fcntl_getfl, fstat};
use rustix::io::{self, Errno, ReadWriteFlags, Result};

/// As an offset, it makes a call use and move the descriptor's own position.
const OWN_POSITION: u64 = u64::MAX;
/// What a pipe and a terminal are sure to take at once, when they report room.
const PIPE_ROOM: usize = 4096;
const TERMINAL_ROOM: usize = 256;

/// The major number of `/dev/null`, `/dev/zero` and `/dev/urandom`.
const MEMORY_DEVICES: u32 = 1;

/// How to keep a transfer on a descriptor from waiting.
#[derive(Clone, Copy)]
enum Method {
    /// A file on a disk is always ready.
    Plain,
    /// `RWF_NOWAIT`, unless the kernel turns out to lack it for this kind of file.
    Flag { room: usize },
    /// Ask first, and write no more than `room` at a time.
    Poll { room: usize },
}

/// Remembers the method of each descriptor, so that a transfer takes one system call.
#[derive(Default)]
pub struct Transfers {
    methods: Vec<Option<Method>>,
}

impl Transfers {
    /// Fills a prefix of `buffer`.
    pub fn read(&mut self, fd: BorrowedFd, buffer: &mut [u8]) -> Result<usize> {
        self.attempt(fd, |method| match method {
            Method::Flag { .. } => {
                io::preadv2(fd, &mut [IoSliceMut::new(buffer)], OWN_POSITION, ReadWriteFlags::NOWAIT)
            }
            Method::Poll { .. } if !buffer.is_empty() && !is_ready(fd, PollFlags::IN)? => Err(Errno::AGAIN),
            Method::Poll { .. } | Method::Plain => io::read(fd, &mut *buffer),
        })
    }

    /// Writes a prefix of `bytes`.
    pub fn write(&mut self, fd: BorrowedFd, bytes: &[u8]) -> Result<usize> {
        // The caller sees to the rest, perhaps on another thread.
        crate::lines::note_write(fd, bytes);
        self.attempt(fd, |method| match method {
            Method::Plain => io::write(fd, bytes),
            Method::Flag { .. } => io::pwritev2(fd, &[IoSlice::new(bytes)], OWN_POSITION, ReadWriteFlags::NOWAIT),
            // Cutting it short could split a message.
            Method::Poll { room } if bytes.len() > room && is_nonblocking(fd) => io::write(fd, bytes),
            Method::Poll { room } if is_ready(fd, PollFlags::OUT)? => io::write(fd, &bytes[..bytes.len().min(room)]),
            // The end of a pipe that is for reading never reports room, and a write must still fail.
            Method::Poll { .. } => io::write(fd, &[]).and(Err(Errno::AGAIN)),
        })
    }

    /// Whether a plain transfer on the descriptor could wait for another process.
    pub(crate) fn may_block(&mut self, fd: BorrowedFd) -> bool {
        self.method(fd).is_ok_and(|method| !matches!(method, Method::Plain)) && !is_nonblocking(fd)
    }

    /// Must be called when the number `fd` stops naming the same file.
    pub fn forget(&mut self, fd: i32) {
        if let Some(method) = self.methods.get_mut(fd as usize) {
            *method = None;
        }
    }

    fn attempt(&mut self, fd: BorrowedFd, mut transfer: impl FnMut(Method) -> Result<usize>) -> Result<usize> {
        let method = self.method(fd)?;
        loop {
            match (transfer(*method), *method) {
                (Err(Errno::OPNOTSUPP | Errno::NOSYS), Method::Flag { room }) => *method = Method::Poll { room },
                // The caller then waits in the machine, which attends to signals.
                (Err(Errno::INTR), _) => return Err(Errno::AGAIN),
                (result, _) => return result,
            }
        }
    }

    fn method(&mut self, fd: BorrowedFd) -> Result<&mut Method> {
        let index = fd.as_raw_fd() as usize;
        let method = match self.methods.get(index) {
            Some(&Some(known)) => known,
            _ => match FileType::from_raw_mode(fstat(fd)?.st_mode) {
                FileType::RegularFile | FileType::Directory | FileType::BlockDevice => Method::Plain,
                FileType::CharacterDevice if fd.is_terminal() => Method::Flag { room: TERMINAL_ROOM },
                // Such a device may take each write as one message.
                FileType::CharacterDevice => Method::Flag { room: usize::MAX },
                _ => Method::Flag { room: PIPE_ROOM },
            },
        };
        self.methods.resize(self.methods.len().max(index + 1), None);
        Ok(self.methods[index].insert(method))
    }
}

/// A FIFO waits for its other end, and a serial line for its carrier.
pub fn open_may_wait(dir: BorrowedFd, path: &[u8], flags: OFlags) -> bool {
    !flags.intersects(OFlags::NONBLOCK | OFlags::DIRECTORY | OFlags::EXCL)
        && fs::statat(dir, path, AtFlags::empty()).is_ok_and(|stat| {
            let is_memory_device = fs::major(stat.st_rdev) == MEMORY_DEVICES;
            let kind = FileType::from_raw_mode(stat.st_mode);
            kind == FileType::Fifo || kind == FileType::CharacterDevice && !is_memory_device
        })
}

pub(crate) fn is_nonblocking(fd: BorrowedFd) -> bool {
    fcntl_getfl(fd).is_ok_and(|flags| flags.contains(OFlags::NONBLOCK))
}

/// A descriptor that has failed or been hung up counts as ready: the transfer then says what is wrong.
fn is_ready(fd: BorrowedFd, wanted: PollFlags) -> Result<bool> {
    Ok(poll(&mut [PollFd::new(&fd, wanted)], Some(&Timespec::default()))? > 0)
}

/// Writes all of `bytes`, and waits for room even if the descriptor is non-blocking. After a signal that ends the run,
/// the watchdog in [`crate::signals`] bounds that wait.
pub fn write_all(fd: BorrowedFd, mut bytes: &[u8]) -> Result<()> {
    while !bytes.is_empty() {
        match io::write(fd, bytes) {
            Ok(0) => return Err(Errno::IO),
            Ok(count) => bytes = &bytes[count..],
            Err(Errno::AGAIN) => _ = io::retry_on_intr(|| poll(&mut [PollFd::new(&fd, PollFlags::OUT)], None))?,
            Err(Errno::INTR) => {}
            Err(errno) => return Err(errno),
        }
    }
    Ok(())
}
