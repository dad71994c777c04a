//! Tells whether a package's folder has changed, without reading its files.

use std::collections::HashMap;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{AtFlags, Mode, OFlags, open, statat};
use serde::{Deserialize, Serialize};

use crate::load::folder::source_names;

/// The folder's own time changes when a file is added.
const ITSELF: &str = ".";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stamp<'s> {
    /// The files that were chosen, with a `/` between names.
    names: &'s str,
    /// Of their states, and of the folder's own.
    checksum: u32,
}

/// A size and a time.
type State = [i64; 3];

/// The state of a folder before any of it is read, so that an edit meanwhile leaves the index stale.
pub struct Snapshot(HashMap<String, State>);

impl Snapshot {
    pub fn take(path: &Path) -> Option<Snapshot> {
        let folder = open_folder(path)?;
        let own = (ITSELF.to_owned(), state(&folder, ITSELF)?);
        let files = source_names(path).ok()?.into_iter().filter_map(|name| state(&folder, &name).map(|at| (name, at)));
        Some(Snapshot(files.chain([own]).collect()))
    }

    pub fn stamp<'s>(&self, names: &'s str) -> Option<Stamp<'s>> {
        Some(Stamp { names, checksum: checksum(names, |name| self.0.get(name).copied())? })
    }
}

impl Stamp<'_> {
    pub fn holds(&self, path: &Path) -> bool {
        open_folder(path).and_then(|folder| checksum(self.names, |name| state(&folder, name))) == Some(self.checksum)
    }
}

fn checksum(names: &str, state_of: impl Fn(&str) -> Option<State>) -> Option<u32> {
    let mut hasher = crc32fast::Hasher::new();
    for name in names.split('/').chain([ITSELF]) {
        hasher.update(state_of(name)?.map(i64::to_le_bytes).as_flattened());
    }
    Some(hasher.finalize())
}

fn open_folder(path: &Path) -> Option<OwnedFd> {
    open(path, OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()).ok()
}

fn state(folder: &OwnedFd, name: &str) -> Option<State> {
    statat(folder, name, AtFlags::empty()).ok().map(|about| [about.st_size, about.st_mtime, about.st_mtime_nsec as i64])
}
