//! Source that a command is given whole: the files that it names, the code after `-e`, or stdin.
//!
//! Only such source may be an archive or a snippet, and a named folder that has nothing but snippets. What is imported never is.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use goesc_host::again;
use tempfile::{NamedTempFile, TempDir};

use super::{Folder, GoFile, PackageFinder, PackageMeta, archive, clean};
use crate::failure::describe;

/// The target that stands for the code after `-e`, or else for stdin.
pub const INLINE: &str = "-";
/// What a file with no name is called, as in the Go playground.
pub const PROGRAM_FILE: &str = "prog.go";

/// What is kept of the source, since a command may ask for it twice.
#[derive(Default)]
pub struct Given {
    inline: OnceCell<Vec<u8>>,
    /// The same, for child processes.
    copy: OnceCell<NamedTempFile>,
    /// The target that is an archive, and the folder that it was unpacked into.
    archive: OnceCell<(String, TempDir)>,
}

impl PackageFinder {
    /// The one package that files make. As in Go, they ignore build constraints and the module's language version.
    /// Of an archive, it is the package at the top.
    pub fn package_of_files(&self, names: &[String], with_tests: bool) -> Result<(PackageMeta, Folder), String> {
        let mut files: Vec<GoFile> = Vec::new();
        for name in names {
            if self.archive() == Some(name) {
                return self.top_of_archive(with_tests);
            }
            let file = self.read_given(name)?;
            if let Some(parts) = archive::split(&file) {
                if names.len() > 1 || self.archive().is_some() {
                    return Err(format!("{name} holds several files, so no other can be named with it"));
                }
                _ = self.given.archive.set((name.clone(), archive::unpack(&parts, file.bytes.len())?));
                return self.top_of_archive(with_tests);
            } else if files.iter().any(|earlier| earlier.path == file.path) {
                return Err(format!("{name} is named twice"));
            }
            files.push(file);
        }
        let meta = PackageMeta::loose(files[0].path.parent().unwrap_or(&self.working_folder).to_owned());
        // If no file would be left, the error at the import says why.
        if files.len() > 1 && !files.iter().all(GoFile::imports_c) {
            files.retain(|file| !file.imports_c());
        }
        Ok((meta, sorted(files, with_tests)))
    }

    fn read_given(&self, name: &str) -> Result<GoFile, String> {
        Ok(match name {
            INLINE => GoFile::new(self.working_folder.join(PROGRAM_FILE), self.inline()?.to_vec()),
            _ => GoFile::new(clean(&self.working_folder.join(name)), GoFile::read(Path::new(name))?.bytes),
        })
    }

    fn inline(&self) -> Result<&[u8], String> {
        if let Some(bytes) = self.given.inline.get() {
            return Ok(bytes);
        }
        let bytes = match (&self.flags.inline_copy, &self.flags.code) {
            (Some(path), _) => GoFile::read(path)?.bytes,
            (None, Some(code)) => code.clone().into_bytes(),
            // This process's stdin is data from the program that started it.
            (None, None) if again::is_started_again() => {
                return Err("a program that came from stdin cannot start itself again; save it in a file".to_owned());
            }
            (None, None) => GoFile::read_bytes(io::stdin(), 0).map_err(|error| describe("stdin".as_ref(), &error))?,
        };
        Ok(self.given.inline.get_or_init(|| bytes))
    }

    /// The flag that gives a child process the source which this one has read from `-e` or stdin, if it has.
    pub fn flag_for_inline_source(&self) -> io::Result<Option<OsString>> {
        let Some(bytes) = self.given.inline.get() else { return Ok(None) };
        if self.given.copy.get().is_none() {
            let mut file = NamedTempFile::new()?;
            file.write_all(bytes)?;
            _ = self.given.copy.set(file);
        }
        Ok(self.given.copy.get().map(|file| OsString::from_iter(["--inline-copy=".as_ref(), file.path().as_os_str()])))
    }

    fn top_of_archive(&self, with_tests: bool) -> Result<(PackageMeta, Folder), String> {
        let meta = self.project()?.package_in(self.base_folder())?;
        let none = "the archive has no Go file at its top, where the program's files belong";
        super::folder::has_go_files(&meta.folder).then_some(()).ok_or(none)?;
        let Folder { files, tests, external_tests, .. } = self.read(&meta, with_tests)?;
        Ok((meta, sorted(files.into_iter().chain(tests).chain(external_tests), with_tests)))
    }

    /// The files of a package that the command names. Beside a file with a package clause, one without is a mistake.
    pub fn read_named(&self, meta: &PackageMeta, with_tests: bool) -> Result<Folder, String> {
        let folder = self.read(meta, with_tests)?;
        let mut all = folder.files.iter().chain(&folder.tests).chain(&folder.external_tests);
        let has_clause = all.any(|file| !file.package().is_empty());
        Ok(if has_clause { folder } else { sorted(folder.files.into_iter().chain(folder.tests), with_tests) })
    }

    /// The target that has turned out to be an archive.
    pub fn archive(&self) -> Option<&str> {
        self.given.archive.get().map(|(target, _)| target.as_str())
    }

    /// The target that holds the program, if the program's files are not the user's own on disk.
    pub fn container(&self) -> Option<&str> {
        self.archive().or(self.given.inline.get().map(|_| INLINE))
    }

    /// What the names in messages are relative to.
    pub fn base_folder(&self) -> &Path {
        self.given.archive.get().map_or(&self.working_folder, |(_, folder)| folder.path())
    }

    /// One path for all the ways of naming a file.
    pub fn identity(&self, name: impl AsRef<Path>) -> PathBuf {
        let path = self.base_folder().join(name);
        path.canonicalize().unwrap_or_else(|_| clean(&path))
    }

    /// Names an archive's files in a message as the archive does.
    pub(super) fn without_scratch_folder(&self, message: &str) -> String {
        match self.given.archive.get() {
            Some((_, folder)) => message.replace(&format!("{}/", folder.path().display()), ""),
            None => message.to_owned(),
        }
    }

    /// For a process that is about to die of a signal, and so will drop nothing.
    pub fn remove_scratch_files(&self) {
        _ = self.given.archive.get().map(|(_, folder)| std::fs::remove_dir_all(folder));
        _ = self.given.copy.get().map(std::fs::remove_file);
    }
}

/// Tells the tests from the other files, if they are wanted as tests.
fn sorted(files: impl IntoIterator<Item = GoFile>, with_tests: bool) -> Folder {
    let mut folder = Folder::default();
    for file in files.into_iter().map(GoFile::allowing_snippet) {
        if with_tests { folder.add(file) } else { folder.files.push(file) }
    }
    folder
}
