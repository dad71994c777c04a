//! Reads the files of one package from disk.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use bumpalo::Bump;
use goesc_syntax::ast::{Decl, FuncDecl};
use goesc_syntax::limits::MAX_FILE_BYTES;
use goesc_syntax::{FileId, Parser, SkimmedFile, SourceMap};
use memchr::memmem;

use super::constraints::{FileHeader, Tags};
use crate::failure::describe;

const TEST_PREFIXES: [&str; 4] = ["Test", "Benchmark", "Fuzz", "Example"];

/// `Testify` is no test.
pub fn has_test_prefix(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

#[derive(Clone)]
pub struct GoFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether it has no package clause, and is to be completed.
    pub is_snippet: bool,
}

impl GoFile {
    pub fn new(path: impl Into<PathBuf>, bytes: Vec<u8>) -> Self {
        Self { path: path.into(), bytes, is_snippet: false }
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        let read = |file: fs::File| Self::read_bytes(&file, file.metadata()?.len());
        Ok(Self::new(path, fs::File::open(path).and_then(read).map_err(|error| describe(path, &error))?))
    }

    pub fn read_bytes(source: impl Read, expected_len: u64) -> io::Result<Vec<u8>> {
        // One byte past the limit is enough for the parser to refuse the file.
        let limit = MAX_FILE_BYTES as u64 + 1;
        let mut bytes = Vec::with_capacity(expected_len.min(limit) as usize);
        source.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    #[must_use]
    pub fn allowing_snippet(self) -> Self {
        Self { is_snippet: self.package().is_empty(), ..self }
    }

    /// The name in its package clause, or the one that a snippet gets.
    pub fn package(&self) -> &str {
        if self.is_snippet { "main" } else { FileHeader::read(&self.bytes).package }
    }

    pub fn add_to(self, sources: &SourceMap, name: &str) -> FileId {
        if self.is_snippet { sources.add_snippet(name, self.bytes) } else { sources.add(name, self.bytes) }
    }

    /// Lends a parser that knows this file alone.
    pub fn with_parser<T>(&self, look: impl for<'a> FnOnce(&'a Parser<'a>, FileId) -> T) -> T {
        let (arena, sources) = (Bump::new(), SourceMap::default());
        let id = self.clone().add_to(&sources, "");
        look(Parser::new(&arena, &sources), id)
    }

    /// `None` if the file's imports don't parse.
    pub fn skim<T>(&self, look: impl FnOnce(SkimmedFile) -> T) -> Option<T> {
        self.with_parser(|parser, id| parser.skim_file(id).ok().map(look))
    }

    /// Without cgo, such a file is no part of its package.
    pub fn imports_c(&self) -> bool {
        [b"\"C\"", b"`C`"].iter().any(|quoted| memmem::find(&self.bytes, *quoted).is_some())
            && self.skim(|file| file.imports.iter().any(|import| import.path == "C")) == Some(true)
    }

    /// An article's benchmark counts as a test file, whatever name it was saved under.
    pub fn is_snippet_with_tests(&self) -> bool {
        let is_test = |decl: &Decl| {
            matches!(decl, Decl::Func(FuncDecl { receiver: None, name, .. })
                if TEST_PREFIXES.iter().any(|prefix| has_test_prefix(name.name.as_str(), prefix)))
        };
        self.is_snippet
            && self.with_parser(|parser, id| parser.parse_file(id).is_ok_and(|file| file.decls.iter().any(is_test)))
    }

    /// Whether it is a Go file, an archive or a snippet. A word alone parses as a snippet too, and so may JSON.
    pub fn looks_like_source(self) -> bool {
        let has_code = !self.bytes.starts_with(b"{") && self.bytes.iter().any(|byte| matches!(byte, b'(' | b'='));
        !self.package().is_empty()
            || super::archive::split(&self).is_some()
            || has_code && self.allowing_snippet().with_parser(|parser, id| parser.parse_file(id).is_ok())
    }

    pub fn is_assembly(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "s")
    }

    /// An assembly file may be empty, only to let Go's functions lack a body.
    pub fn defines_assembly(&self) -> bool {
        let has_function = |line: &str| line.split("//").next().is_some_and(|code| code.contains("TEXT"));
        self.is_assembly() && String::from_utf8_lossy(&self.bytes).lines().any(has_function)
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
    /// Those that were left out for importing "C".
    pub cgo_files: Vec<GoFile>,
    /// Those that the constraints mention, in the files that were read.
    pub tags: BTreeSet<String>,
    pub has_assembly: bool,
    /// Whether any of that defines a function.
    pub defines_assembly: bool,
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
            let header = FileHeader::read(&file.bytes);
            found.tags.extend(header.tags().map(str::to_owned));
            if !tags.allow(&header).map_err(|problem| format!("{}: {problem}", file.path.display()))? {
                found.has_excluded |= name.ends_with(".go");
            } else if file.is_assembly() {
                found.has_assembly = true;
                found.defines_assembly |= file.defines_assembly();
            } else if header.package == "documentation" {
                found.has_excluded = true;
            } else if !name.ends_with("_test.go") && file.imports_c() {
                found.cgo_files.push(file);
            } else {
                found.add(file);
            }
        }
        Ok(found)
    }

    pub fn add(&mut self, file: GoFile) {
        match file.path.to_string_lossy().ends_with("_test.go") || file.is_snippet_with_tests() {
            false => self.files.push(file),
            true if file.package().ends_with("_test") => self.external_tests.push(file),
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
pub fn source_names(folder: &Path) -> Result<Vec<String>, String> {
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
