//! goesc's own writes to stdout and stderr. What a Go program prints doesn't pass through here.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::OnceLock;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::stdio::dup2_stderr;

use crate::failure::Failure;

/// The stderr that goesc started with, once that has been pointed at stdout.
static OWN_STDERR: OnceLock<OwnedFd> = OnceLock::new();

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
            Self::Stderr => ("stderr", restore_stderr().and_then(|()| write_all(io::stderr().as_fd(), bytes.as_ref()))),
        };
        written.map_err(|error| Failure::of_write(name.as_ref(), &error))
    }
}

/// For errors and progress. If stderr fails, there is nowhere left to say so.
pub fn to_stderr(text: &str) {
    _ = Stream::Stderr.write(text);
}

/// Sends the program's stderr to stdout, as `go test` does. That lasts until goesc has something of its own to write.
pub fn merge_stderr_into_stdout() -> io::Result<()> {
    _ = OWN_STDERR.set(io::stderr().as_fd().try_clone_to_owned()?);
    Ok(dup2_stderr(io::stdout())?)
}

pub(super) fn restore_stderr() -> io::Result<()> {
    Ok(OWN_STDERR.get().map_or(Ok(()), dup2_stderr)?)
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
