//! Finds and reads packages, as the go command does. Nothing is ever downloaded or written.
//!
//! An import path is looked up among the built-in packages, then in the user's project, then in their Go
//! installation. A script that imports only built-in packages touches no other file.

mod constraints;
mod embed;
mod folder;
mod go_mod;
mod godebug;
mod imports;
mod installation;
mod patterns;
mod project;

use std::cell::OnceCell;
use std::path::{Component, Path, PathBuf};

pub use constraints::Header;
use constraints::Tags;
pub use folder::{Folder, GoFile};
use goesc_check::{LATEST_VERSION, Origin};
use goesc_vm::library;
pub use imports::Imports;
pub use patterns::is_source_file;
pub use project::Place;
use project::{Project, below};

use crate::failure::describe;

/// The import path of files that are named on the command line, or are in no module.
pub const COMMAND_LINE_PATH: &str = "command-line-arguments";

/// Packages that can't work on one thread without cgo, with the reason. Each stands for those below it too.
const UNSUPPORTED: [(&str, &str); 13] = [
    ("C", "goesc has no cgo"),
    ("runtime/cgo", "goesc has no cgo"),
    ("plugin", "goesc has no cgo"),
    ("net/http", "goesc has no networking"),
    ("crypto/tls", "goesc has no networking"),
    ("log/syslog", "goesc has no networking"),
    ("golang.org/x/sys/unix", "goesc makes no raw system calls"),
    ("os/exec", "goesc starts no child processes"),
    ("os/signal", "goesc handles no signals"),
    ("runtime/pprof", "use -memprofile or --stats"),
    ("runtime/trace", "goesc has no execution tracer"),
    ("runtime/metrics", "use runtime.ReadMemStats or --stats"),
    ("testing/synctest", "goesc's scheduler has no fake clock"),
];

/// A package that a command is about, with its files read.
pub struct Package {
    pub place: Place,
    pub files: Vec<GoFile>,
}

enum Found {
    BuiltIn(library::Files),
    OnDisk(Place),
}

/// Everything that decides what an import path means.
pub struct Finder {
    working_folder: PathBuf,
    /// Where the search for `go.mod` starts.
    anchor: PathBuf,
    tags: Vec<String>,
    project: OnceCell<Result<Project, String>>,
    standard_library: OnceCell<Result<PathBuf, String>>,
}

impl Finder {
    /// A finder for the project that holds the first of a command's files or packages.
    pub fn new(targets: &[String], tags: &[String]) -> Result<Self, String> {
        let working_folder = std::env::current_dir().map_err(|error| describe(Path::new("."), &error))?;
        let named = targets.first().map_or("", |first| patterns::fixed_part(first));
        let path = clean(&working_folder.join(named));
        let anchor = if path.exists() { path } else { working_folder.clone() };
        let (project, standard_library) = Default::default();
        Ok(Self { working_folder, anchor, tags: tags.to_vec(), project, standard_library })
    }

    fn project(&self) -> Result<&Project, String> {
        self.project.get_or_init(|| Project::around(&self.anchor)).as_ref().map_err(String::clone)
    }

    fn standard_library(&self) -> Result<&PathBuf, &String> {
        self.standard_library.get_or_init(installation::standard_library).as_ref()
    }

    fn find(&self, path: &str) -> Result<Found, String> {
        if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(format!(
                "{path:?} is not a package path: import a package by its module's path and its folder"
            ));
        }
        if let Some(files) = library::files(path) {
            return Ok(Found::BuiltIn(files));
        }
        if let Some(reason) = why_unsupported(path) {
            return Err(format!("package {path} is not supported: {reason}"));
        }
        let may_be_standard = !path.split('/').next().unwrap_or(path).contains('.');
        if may_be_standard && let Some(place) = self.find_standard(path) {
            return Ok(Found::OnDisk(place));
        }
        let project = self.project()?;
        project.find(path)?.map(Found::OnDisk).ok_or_else(|| match self.standard_library() {
            _ if !may_be_standard => project.explain_missing(path),
            Ok(root) => format!("package {path} is not in std ({})", root.join(path).display()),
            Err(problem) => format!("package {path} is not built into goesc, and {problem}"),
        })
    }

    fn find_standard(&self, path: &str) -> Option<Place> {
        let folder = self.standard_library().ok()?.join(path);
        let place = Place { import_path: path.to_owned(), folder, origin: Origin::Library, version: LATEST_VERSION };
        folder::has_go_files(&place.folder).then_some(place)
    }

    fn is_standard(&self, place: &Place) -> bool {
        let root = self.standard_library.get().and_then(|root| root.as_ref().ok());
        root.is_some_and(|root| place.folder.starts_with(root))
    }

    /// The files at `place`. It is an error if there are none.
    pub fn read(&self, place: &Place, with_tests: bool) -> Result<Folder, String> {
        let tags = Tags { extra: &self.tags, amd64: true };
        // The standard library asks the CPU before it calls assembly, and the built-in `internal/cpu` says no.
        let read = if self.is_standard(place) { Folder::read } else { Folder::read_portable };
        let found = read(&place.folder, tags, with_tests)?;
        match (found.is_empty(), found.has_excluded) {
            (false, _) => Ok(found),
            (true, false) => Err(format!("no Go files in {}", place.folder.display())),
            (true, true) => Err(format!("build constraints exclude all Go files in {}", place.folder.display())),
        }
    }

    /// A path as the go command shows it: relative if it is under the working folder.
    fn display(&self, path: &Path) -> String {
        match path.strip_prefix(&self.working_folder) {
            Ok(rest) if rest.components().count() == 1 => format!("./{}", rest.display()),
            Ok(rest) if self.working_folder.parent().is_some() => rest.display().to_string(),
            _ => path.display().to_string(),
        }
    }
}

fn why_unsupported(path: &str) -> Option<&'static str> {
    UNSUPPORTED.iter().find_map(|&(prefix, reason)| below(path, prefix).map(|_| reason))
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
