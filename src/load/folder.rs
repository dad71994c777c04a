//! Reads the files of one package from disk.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use goesc_syntax::limits::MAX_FILE_BYTES;

use super::constraints::{Header, Tags};
use crate::failure::describe;

pub struct GoFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl GoFile {
    pub fn read(path: &Path) -> Result<Self, String> {
        let read = || -> io::Result<_> {
            let file = fs::File::open(path)?;
            // One byte past the limit is enough for the parser to refuse the file.
            let limit = MAX_FILE_BYTES as u64 + 1;
            let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
            file.take(limit).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        Ok(Self { path: path.to_owned(), bytes: read().map_err(|error| describe(path, &error))? })
    }
}

/// The files in a folder that the build constraints allow, sorted by name.
#[derive(Default)]
pub struct Folder {
    pub files: Vec<GoFile>,
    pub tests: Vec<GoFile>,
    /// Those in the package whose name ends in `_test`.
    pub external_tests: Vec<GoFile>,
    /// Whether constraints left out any Go file.
    pub has_excluded: bool,
    /// A file that defines functions in assembly.
    pub assembly: Option<PathBuf>,
}

impl Folder {
    pub fn read(folder: &Path, tags: Tags, with_tests: bool) -> Result<Self, String> {
        let mut found = Self::default();
        for name in source_names(folder)? {
            if name.ends_with("_test.go") && !with_tests {
                continue;
            }
            let file = tags.allow_name(&name).then(|| GoFile::read(&folder.join(&name))).transpose()?;
            let Some(file) = file else {
                found.has_excluded |= name.ends_with(".go");
                continue;
            };
            let header = Header::read(&file.bytes);
            if !tags.allow(&header).map_err(|problem| format!("{}: {problem}", file.path.display()))? {
                found.has_excluded |= name.ends_with(".go");
            } else if name.ends_with(".s") {
                found.assembly = found.assembly.or(memchr::memmem::find(&file.bytes, b"TEXT").map(|_| file.path));
            } else {
                found.add(file);
            }
        }
        Ok(found)
    }

    /// Like [`Self::read`], but trades assembly for the Go files that other architectures get, if there are any.
    pub fn read_portable(folder: &Path, tags: Tags, with_tests: bool) -> Result<Self, String> {
        let native = Self::read(folder, tags, with_tests)?;
        let Some(assembly) = &native.assembly else { return Ok(native) };
        let portable = Self::read(folder, Tags { amd64: false, ..tags }, with_tests)?;
        let is_new = |file: &GoFile| native.files.iter().all(|known| known.path != file.path);
        match portable.assembly.is_none() && portable.files.iter().any(is_new) {
            true => Ok(portable),
            false => Err(format!("{} is assembly with no Go fallback, and goesc runs only Go", assembly.display())),
        }
    }

    pub fn add(&mut self, file: GoFile) {
        match file.path.to_string_lossy().ends_with("_test.go") {
            false => self.files.push(file),
            true if Header::read(&file.bytes).package.ends_with("_test") => self.external_tests.push(file),
            true => self.tests.push(file),
        }
    }

    pub fn has_tests(&self) -> bool {
        !self.tests.is_empty() || !self.external_tests.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && !self.has_tests()
    }
}

/// The Go and assembly files that the go command looks at.
fn source_names(folder: &Path) -> Result<Vec<String>, String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| describe(folder, &error))? {
        let entry = entry.map_err(|error| describe(folder, &error))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if (name.ends_with(".go") || name.ends_with(".s")) && !name.starts_with(['.', '_']) && !entry.path().is_dir() {
            names.push(name);
        }
    }
    names.sort_unstable();
    Ok(names)
}

pub fn has_go_files(folder: &Path) -> bool {
    source_names(folder).is_ok_and(|names| names.iter().any(|name| name.ends_with(".go")))
}
