//! goesc's own writes to stdout and stderr. What a Go program prints doesn't pass through here.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};

use crate::failure::Failure;

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// Writes what a command was asked for, so the command fails if this does.
    pub fn write(self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        let (name, written) = match self {
            Self::Stdout => ("stdout", write_all(io::stdout().as_fd(), bytes.as_ref())),
            Self::Stderr => ("stderr", write_all(io::stderr().as_fd(), bytes.as_ref())),
        };
        written.map_err(|error| Failure::of_write(name.as_ref(), &error))
    }
}

/// For errors and progress. If stderr fails, there is nowhere left to say so.
pub fn to_stderr(text: &str) {
    _ = Stream::Stderr.write(text);
}

/// Waits for room if the descriptor is non-blocking, which any process that shares it may have arranged.
fn write_all(fd: BorrowedFd, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match retry_on_intr(|| rustix::io::write(fd, bytes)) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(written) => bytes = &bytes[written..],
            Err(Errno::AGAIN) => _ = retry_on_intr(|| poll(&mut [PollFd::new(&fd, PollFlags::OUT)], None))?,
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}
