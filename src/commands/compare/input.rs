//! Gives each run the same stdin.
//!
//! It is read only as far as some run wants it, so one that never ends, or a terminal, holds nothing up.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::process::ChildStdin;
use std::sync::{Arc, Mutex};
use std::thread;

const CHUNK: usize = 64 << 10;

pub struct Recording {
    /// What has been read so far.
    file: File,
    /// Whether stdin has ended. The lock is held during a read, so that only one thread reads.
    has_ended: Mutex<bool>,
}

impl Recording {
    pub fn new() -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self { file: tempfile::tempfile()?, has_ended: Mutex::new(false) }))
    }

    /// Goes on in the background until stdin ends or the run stops reading.
    pub fn feed(self: &Arc<Self>, mut run: ChildStdin) {
        let recording = Arc::clone(self);
        thread::spawn(move || -> io::Result<()> {
            let (mut chunk, mut offset) = (vec![0; CHUNK], 0);
            while let length @ 1.. = recording.read(&mut chunk, offset)? {
                run.write_all(&chunk[..length])?;
                offset += length as u64;
            }
            Ok(())
        });
    }

    fn read(&self, chunk: &mut [u8], offset: u64) -> io::Result<usize> {
        if let length @ 1.. = self.file.read_at(chunk, offset)? {
            return Ok(length);
        }
        let mut has_ended = self.has_ended.lock().expect("no reader panics");
        // The feeder of an earlier run may have recorded more meanwhile.
        if !*has_ended && self.file.metadata()?.len() == offset {
            let length = io::stdin().read(chunk)?;
            self.file.write_all_at(&chunk[..length], offset)?;
            *has_ended = length == 0;
        }
        self.file.read_at(chunk, offset)
    }
}
