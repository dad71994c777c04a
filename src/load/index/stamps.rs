//! Tells whether a package's folder has changed, without reading its files.

use std::path::Path;

use rustix::fs::{AtFlags, Mode, OFlags, open, statat};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stamp<'s> {
    /// The files that were chosen, with a `/` between names.
    names: &'s str,
    /// Of their sizes and times, and of the folder's own, which changes when a file is added.
    checksum: u32,
}

impl<'s> Stamp<'s> {
    pub fn take(folder: &Path, names: &'s str) -> Option<Self> {
        let folder = open(folder, OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()).ok()?;
        let mut hasher = crc32fast::Hasher::new();
        for name in names.split('/').chain(["."]) {
            let about = statat(&folder, name, AtFlags::empty()).ok()?;
            hasher.update(
                [about.st_size, about.st_mtime, about.st_mtime_nsec as i64].map(i64::to_le_bytes).as_flattened(),
            );
        }
        Some(Stamp { names, checksum: hasher.finalize() })
    }

    pub fn holds(&self, folder: &Path) -> bool {
        Stamp::take(folder, self.names).is_some_and(|now| now.checksum == self.checksum)
    }
}
