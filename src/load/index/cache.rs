//! Where the index is kept, and how it is replaced.
//!
//! A new index is written beside the old and renamed over it, so a reader sees one or the other, whole. Runs that need
//! one at the same time take turns, and all but the first find it made.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use super::file::{FINGERPRINT, IndexFile, is_replaceable};

const EXTENSION: &str = "index";
/// Each installation and each version of goesc has its own index. The cache keeps the newest few.
const MOST_KEPT: usize = 4;

pub struct Cache {
    pub path: PathBuf,
    /// The installation's `src` folder.
    source: PathBuf,
    /// Whether the folder is goesc's own, and not one that `GOESC_LIBRARY` leads to.
    owns_folder: bool,
}

impl Cache {
    /// `None` if the user has no cache folder.
    pub fn of(source: &Path) -> Result<Option<Cache>, String> {
        let source = source.to_owned();
        match Cache::named_by_user() {
            // The overlays can change at any time then.
            _ if cfg!(feature = "live-std") => Ok(None),
            Some(path) if is_replaceable(&path) => Ok(Some(Cache { path, source, owns_folder: false })),
            Some(path) => Err(format!("GOESC_LIBRARY ({}) is not an index of Go's library", path.display())),
            None => {
                let in_home = || Some(env::home_dir()?.join(".cache"));
                let folder =
                    env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute()).or_else(in_home);
                let name =
                    format!("{FINGERPRINT}-{:08x}.{EXTENSION}", crc32fast::hash(source.as_os_str().as_encoded_bytes()));
                Ok(folder.map(|folder| Cache { path: folder.join("goesc").join(name), source, owns_folder: true }))
            }
        }
    }

    pub fn named_by_user() -> Option<PathBuf> {
        env::var_os("GOESC_LIBRARY").and_then(|path| std::path::absolute(path).ok())
    }

    pub(super) fn open(&self) -> Option<IndexFile> {
        IndexFile::open(&self.path).ok().filter(|file| file.source() == self.source)
    }

    /// Has a new index made, unless another run has just replaced `failed`. `None` if that can't be done.
    pub(super) fn renew(&self, failed: Option<&IndexFile>) -> Option<IndexFile> {
        let folder = self.path.parent()?;
        fs::create_dir_all(folder).ok()?;
        let turn = File::open(folder).ok()?;
        turn.lock().ok()?;
        let is_new = |file: &IndexFile| failed.is_none_or(|failed| !failed.is_same_file(file));
        self.open().filter(is_new).or_else(|| self.make(folder).ok().and_then(|()| self.open()))
    }

    /// The work is done in a child, so that its memory isn't the run's, and its failure under a limit isn't either.
    fn make(&self, folder: &Path) -> io::Result<()> {
        let new = tempfile::Builder::new()
            .prefix(".goesc-")
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))
            .tempfile_in(folder)?;
        let mut child = Command::new(env::current_exe()?);
        child
            .args(["tool", "index"])
            .arg(&self.source)
            .stdin(Stdio::null())
            .stdout(new.reopen()?)
            .stderr(Stdio::null());
        // With SIGCHLD ignored there is no status to be had, so the file itself is what tells of success.
        _ = child.spawn()?.wait();
        IndexFile::open(new.path()).map_err(io::Error::other)?;
        new.persist(&self.path)?;
        if self.owns_folder { prune(folder) } else { Ok(()) }
    }
}

/// Removes the oldest indexes, and what an interrupted run left. Only the run whose turn it is writes here.
fn prune(folder: &Path) -> io::Result<()> {
    let mut indexes = Vec::new();
    for entry in fs::read_dir(folder)? {
        let (path, about) = entry.and_then(|entry| Ok((entry.path(), entry.metadata()?)))?;
        if path.extension().is_some_and(|extension| extension == EXTENSION) {
            indexes.push((about.modified()?, path));
        } else if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".goesc-")) {
            fs::remove_file(path)?;
        }
    }
    indexes.sort_unstable();
    indexes.iter().rev().skip(MOST_KEPT).try_for_each(|(_, path)| fs::remove_file(path))
}
