//! A report's file. It is written whole or not at all, and never over source.

use std::fs::{self, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, describe};
use crate::load::GoFile;

#[derive(PartialEq, Eq)]
pub struct Destination {
    /// Absolute, since the program may change the working folder.
    path: PathBuf,
    /// A pipe or a device can't be replaced, and `/dev/stdout` may hold the program's output.
    is_stream: bool,
}

impl Destination {
    pub fn check(given: &Path) -> Result<Self, String> {
        let cannot = |error| format!("cannot write {}", describe(given, &error));
        let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|root| given.starts_with(root))
            || fs::metadata(given).is_ok_and(|found| !found.is_file() && !found.is_dir());
        if is_stream {
            return fs::metadata(given)
                .and_then(|_| path::absolute(given))
                .map(|path| Self { path, is_stream })
                .map_err(cannot);
        }
        let path = given.canonicalize().or_else(|_| path::absolute(given)).map_err(cannot)?;
        if is_source(given) || is_source(&path) {
            return Err(format!("will not write a report over {}, which is a source file", given.display()));
        }
        let destination = Self { path, is_stream };
        destination.draft().map_err(cannot)?;
        Ok(destination)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        let write = || {
            if self.is_stream {
                super::output::restore_stderr()?;
                return OpenOptions::new().append(true).open(&self.path)?.write_all(bytes);
            }
            let mut draft = self.draft()?;
            draft.as_file_mut().write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| Failure::of_write(&self.path, &error))
    }

    /// An empty file beside the destination, with the permissions that the report should have.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let permissions = match OpenOptions::new().write(true).open(&self.path) {
            Ok(existing) => existing.metadata()?.permissions(),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) if self.path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            Err(_) => Permissions::from_mode(0o666),
        };
        let folder = self.path.parent().unwrap_or(&self.path);
        // tempfile's own error would name its file, and not the user's.
        tempfile::Builder::new().permissions(permissions).tempfile_in(folder).map_err(|error| error.kind().into())
    }
}

/// A script can have any name, so the content counts too.
fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["go", "s", "mod", "sum", "work"].iter().any(|known| extension == *known))
        || GoFile::read(path).is_ok_and(|file| file.looks_like_source())
}
