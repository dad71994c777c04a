//! Finds and reads packages, as the go command does. Nothing is ever downloaded, and only scratch files are written.
//!
//! An import path is looked up in the standard library that serves, and then in the user's project.

mod archive;
mod cgo;
mod constraints;
mod embed;
mod flags;
mod folder;
mod given;
mod godebug;
mod gopath;
mod guess;
mod imports;
mod index;
mod installation;
mod modules;
mod patterns;
mod portable;
mod project;
mod standard;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

pub use constraints::FileHeader;
use constraints::Tags;
pub use flags::SourceFlags;
pub use folder::{Folder, GoFile, has_test_prefix};
use given::Given;
pub use given::{INLINE, PROGRAM_FILE};
use goesc_check::{LATEST_VERSION, Origin};
use goesc_library as library;
pub use imports::{BuildStart, EditedFiles, Imports};
pub use index::make as make_index;
pub use installation::{module_cache, setting};
pub use patterns::is_source_file;
use portable::Fallback;
pub use project::PackageMeta;
use project::Project;
pub use standard::Library;
use standard::Standard;

use crate::failure::describe;

/// The import path of files that are named on the command line, or are in no module.
pub const COMMAND_LINE_PATH: &str = "command-line-arguments";

/// The import that stands for C code.
const CGO: &str = "C";

/// A package that a command is about, with its files read.
pub struct Package {
    pub meta: PackageMeta,
    pub files: Vec<GoFile>,
}

enum Found {
    BuiltIn(library::Files),
    OnDisk(PackageMeta),
}

/// Everything that decides what an import path means.
pub struct PackageFinder {
    working_folder: PathBuf,
    /// Where the search for `go.mod` starts.
    anchor: PathBuf,
    flags: SourceFlags,
    given: Given,
    project: OnceCell<Result<Project, String>>,
    standard: Standard,
    /// The packages that have been read with other files than Go would build.
    portable: RefCell<BTreeSet<String>>,
}

impl PackageFinder {
    /// A finder for the project that holds the first of a command's files or packages.
    pub fn new(targets: &[String], flags: &SourceFlags) -> Result<Self, String> {
        if flags.code.is_some() && targets != [INLINE] {
            return Err("-e gives the whole program, so no file or package can be named with it".to_owned());
        }
        Self::with_library(targets, flags, Standard::choose(flags)?)
    }

    /// A finder that reads the library in `source`, with what has been made of its index so far.
    fn for_index(source: &Path, index: Option<index::Index>) -> Result<Self, String> {
        Self::with_library(&[], &SourceFlags::default(), Standard::Go { source: source.to_owned(), index })
    }

    fn with_library(targets: &[String], flags: &SourceFlags, standard: Standard) -> Result<Self, String> {
        let working_folder = std::env::current_dir().map_err(|error| describe(Path::new("."), &error))?;
        let named = targets.first().map_or("", |first| patterns::fixed_part(first));
        let path = clean(&working_folder.join(named));
        let anchor = if path.exists() { path } else { working_folder.clone() };
        let modfile = flags.modfile.as_ref().map(|path| working_folder.join(path));
        let flags = SourceFlags { modfile, ..flags.clone() };
        let (given, project, portable) = Default::default();
        Ok(Self { working_folder, anchor, flags, given, project, standard, portable })
    }

    pub fn library(&self) -> Library {
        if self.standard.source().is_some() { Library::Go } else { Library::Builtin }
    }

    /// Where the file is that messages call `name`. The program may have changed the working folder since.
    pub fn locate(&self, name: &str) -> PathBuf {
        clean(&self.base_folder().join(name))
    }

    /// GOROOT, if Go's library serves.
    pub fn go_root(&self) -> Option<&Path> {
        self.standard.source()?.parent()
    }

    /// The file of the index, which is brought up to date so that it can be copied.
    pub fn index_path(&self) -> Option<PathBuf> {
        self.standard.index()?.verified_path()
    }

    /// The files of a built-in package, if it is the one that serves.
    pub fn built_in(&self, path: &str) -> Option<library::Files> {
        library::files(path).filter(|_| library::serves_below_gos_library(path) || self.library() == Library::Builtin)
    }

    /// What is added to the package: to one of Go's, or to a well-known one that also reaches below Go.
    fn overlay(&self, meta: &PackageMeta) -> Option<library::Files> {
        let original = meta.import_path.rsplit("/vendor/").next()?;
        let path = if self.is_standard(meta) {
            &meta.import_path
        } else {
            Some(original).filter(|path| !may_be_standard(path))?
        };
        (self.library() == Library::Go).then(|| library::overlay(path))?
    }

    /// Whether Go has the package, or may have, and goesc can't load it.
    fn is_unsupported(&self, path: &str) -> bool {
        path == CGO || self.library() == Library::Builtin && may_be_standard(path) && self.find(path).is_err()
    }

    pub fn portable_packages(&self) -> Vec<String> {
        self.portable.borrow().iter().cloned().collect()
    }

    fn project(&self) -> Result<&Project, String> {
        let find = || match self.archive() {
            Some(_) => Project::of_archive(self.base_folder(), &self.flags),
            None => Project::around(&self.anchor, &self.flags),
        };
        self.project.get_or_init(find).as_ref().map_err(|problem| self.without_scratch_folder(problem))
    }

    fn find(&self, path: &str) -> Result<Found, String> {
        if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(format!(
                "{path:?} is not a package path: import a package by its module's path and its folder"
            ));
        }
        if let Some(files) = self.built_in(path) {
            return Ok(Found::BuiltIn(files));
        }
        if path == CGO {
            return Err(format!("package {path} is not supported: goesc has no cgo"));
        }
        if may_be_standard(path)
            && let Some(meta) = self.find_standard(path)
        {
            return Ok(Found::OnDisk(meta));
        }
        let project = self.project()?;
        project.find(path)?.map(Found::OnDisk).ok_or_else(|| match &self.standard {
            _ if !may_be_standard(path) => project.explain_missing(path),
            Standard::Go { source, .. } => format!("package {path} is not in std ({})", source.join(path).display()),
            Standard::BuiltIn { reason } => format!("package {path} is not built into goesc, and {reason}"),
        })
    }

    fn find_standard(&self, path: &str) -> Option<PackageMeta> {
        let folder = self.standard.source()?.join(path);
        let meta =
            PackageMeta { import_path: path.to_owned(), folder, origin: Origin::Standard, version: LATEST_VERSION };
        (self.standard.index().is_some_and(|index| index.has(path)) || folder::has_go_files(&meta.folder))
            .then_some(meta)
    }

    pub fn is_standard(&self, meta: &PackageMeta) -> bool {
        self.standard.source().is_some_and(|source| meta.folder.starts_with(source))
    }

    /// The files of a package. It is an error if there are none.
    pub fn read(&self, meta: &PackageMeta, with_tests: bool) -> Result<Folder, String> {
        let (tags, folder) = (Tags::new(&self.flags.tags), &meta.folder);
        let mut found = Folder::read(folder, tags, with_tests)?;
        if let Some(fallback) = self.fallback(meta, &found, tags)? {
            found = Folder::read(folder, fallback.tags(tags), with_tests)?;
            self.portable.borrow_mut().insert(meta.import_path.clone());
        }
        if found.files.is_empty() && !self.is_standard(meta) {
            cgo::do_without_c(&mut found.cgo_files);
            found.files = std::mem::take(&mut found.cgo_files);
        }
        let folder = folder.display();
        match found {
            _ if !found.is_empty() => Ok(found),
            _ if !found.cgo_files.is_empty() => {
                Err(format!("the Go files in {folder} import \"C\", and goesc has no cgo"))
            }
            Folder { has_excluded: true, .. } => Err(format!("build constraints exclude all Go files in {folder}")),
            _ => Err(format!("no Go files in {folder}")),
        }
    }

    /// How to choose a package's files, if those that Go chooses can't run.
    fn fallback(&self, meta: &PackageMeta, native: &Folder, tags: Tags) -> Result<Option<Fallback>, String> {
        if !native.defines_assembly || self.overlay(meta).is_some() {
            return Ok(None);
        }
        if self.is_standard(meta) {
            // Where Go's library has no tag, it asks the CPU before it calls assembly. Here the answer is no.
            return Fallback::find(&meta.folder, tags, &[]);
        }
        // With no fallback the package keeps its files, and only a call of the assembly fails.
        Fallback::find(&meta.folder, tags, &portable::STAND_INS)
    }

    fn has_assembly(&self, meta: &PackageMeta) -> bool {
        meta.import_path != COMMAND_LINE_PATH
            && Folder::read(&meta.folder, Tags::new(&self.flags.tags), false).is_ok_and(|found| found.has_assembly)
    }

    /// The path of the module that holds a package. It is empty for one that is in none.
    pub fn module_path(&self, meta: &PackageMeta) -> String {
        let is_in_module = !self.is_standard(meta) && matches!(self.project(), Ok(Project::Modules(_)));
        let rest = enclosing(&meta.folder, "go.mod").and_then(|file| within(&meta.folder, file.parent()?));
        let path = rest.and_then(|rest| meta.import_path.strip_suffix(&rest)).filter(|_| is_in_module);
        path.unwrap_or_default().trim_end_matches('/').to_owned()
    }

    /// A path as the go command shows it: relative if it is under the working folder.
    fn display(&self, path: &Path) -> String {
        match path.strip_prefix(self.base_folder()) {
            Ok(rest) if rest.components().count() == 1 => format!("./{}", rest.display()),
            Ok(rest) if self.base_folder().parent().is_some() => rest.display().to_string(),
            _ => path.display().to_string(),
        }
    }
}

fn may_be_standard(path: &str) -> bool {
    !path.split('/').next().unwrap_or(path).contains('.')
}

/// The rest of an import path, if it is `prefix` or below it.
fn below<'p>(path: &'p str, prefix: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(prefix)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// An import path from two parts, either of which may be empty.
fn joined(prefix: &str, rest: &str) -> String {
    format!("{prefix}/{rest}").trim_matches('/').to_owned()
}

/// The rest of `folder`, if it is `root` or below it.
fn within(folder: &Path, root: &Path) -> Option<String> {
    Some(folder.strip_prefix(root).ok()?.to_string_lossy().into_owned())
}

/// The file of this name in `folder`, or in the nearest parent that has one.
fn enclosing(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.ancestors().map(|ancestor| ancestor.join(name)).find(|path| path.is_file())
}

/// Removes `.` and `..` from an absolute path, without asking the file system.
fn clean(path: &Path) -> PathBuf {
    let mut cleaned = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = cleaned.pop(),
            _ => cleaned.push(component),
        }
    }
    cleaned
}
