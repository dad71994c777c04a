//! The program's stdout and stderr.
//!
//! One buffer serves both, and is emptied whenever the stream changes, so their order is kept. The machine also
//! empties it before it waits, every few milliseconds while it runs, and at the end.

use std::fs::File;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;

const CAPACITY: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Default)]
pub struct Output {
    buffer: Vec<u8>,
    /// The stream that the buffer is for.
    buffered: Option<Stream>,
    /// Whether each stream took its last write. Until it has, writes go straight through, so that the program sees
    /// the error of a full disk or a closed descriptor on the call that caused it.
    healthy: [bool; 2],
    broken_pipe: bool,
    /// What each stream was given, when it is kept and not written.
    captured: Option<[Vec<u8>; 2]>,
}

impl Output {
    /// An output that keeps what it is given, for `take_captured`.
    pub fn capturing() -> Output {
        Output { captured: Some(Default::default()), ..Output::default() }
    }

    pub fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if let Some(captured) = &mut self.captured {
            captured[stream as usize].extend_from_slice(bytes);
            return Ok(());
        }
        if self.buffered != Some(stream) || self.buffer.len() + bytes.len() > CAPACITY {
            self.flush();
        }
        if !self.healthy[stream as usize] || bytes.len() > CAPACITY {
            return self.write_through(stream, bytes);
        }
        self.buffered = Some(stream);
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    /// Writes what is buffered. After a failure the stream's next write goes straight through, and reports it.
    pub fn flush(&mut self) {
        if let Some(stream) = self.buffered.take() {
            let mut buffer = std::mem::take(&mut self.buffer);
            let _ = self.write_through(stream, &buffer);
            buffer.clear();
            self.buffer = buffer;
        }
    }

    /// Empties the buffer and stops trusting `stream`, whose descriptor is about to be closed or replaced.
    pub fn release(&mut self, stream: Stream) {
        self.flush();
        self.healthy[stream as usize] = false;
    }

    /// Whether a write found that nobody reads its pipe.
    pub fn is_broken_pipe(&self) -> bool {
        self.broken_pipe
    }

    /// What stdout and stderr were given, if this output is capturing.
    pub fn take_captured(&mut self) -> Option<[Vec<u8>; 2]> {
        self.captured.take()
    }

    fn write_through(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        // SAFETY: the descriptor is only borrowed. Rust's own handles would add a second buffer and hide errors.
        let mut file = ManuallyDrop::new(unsafe { File::from_raw_fd(stream as i32 + 1) });
        let result = file.write_all(bytes);
        if !bytes.is_empty() {
            self.healthy[stream as usize] = result.is_ok();
        }
        self.broken_pipe |= result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        result
    }
}
