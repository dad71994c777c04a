//! goesc's own writes to stdout and stderr. What a Go program prints doesn't pass through here.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::OnceLock;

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
        let write = |fd: BorrowedFd| Ok(goesc_host::write_all(fd, bytes.as_ref())?);
        let (name, written) = match self {
            Self::Stdout => ("stdout", write(io::stdout().as_fd())),
            Self::Stderr => ("stderr", begin_on_stderr().and_then(|()| write(io::stderr().as_fd()))),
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

fn begin_on_stderr() -> io::Result<()> {
    restore_stderr()?;
    let newline = if goesc_host::take_unfinished_line() { "\n" } else { "" };
    Ok(goesc_host::write_all(io::stderr().as_fd(), newline.as_bytes())?)
}

pub(super) fn restore_stderr() -> io::Result<()> {
    Ok(OWN_STDERR.get().map_or(Ok(()), dup2_stderr)?)
}
