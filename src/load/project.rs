//! The user's project, which holds the packages outside the standard library: a set of modules, or GOPATH.

use std::path::{Path, PathBuf};

use goesc_check::{GoVersion, LATEST_VERSION, Origin};

use super::gopath::Gopath;
use super::modules::{Modules, UNSTATED_VERSION};
use super::{COMMAND_LINE_PATH, SourceFlags, enclosing, installation};

/// What is known of a package on disk before its files are read.
#[derive(Clone, Debug)]
pub struct PackageMeta {
    pub import_path: String,
    pub folder: PathBuf,
    pub origin: Origin,
    pub version: GoVersion,
}

impl PackageMeta {
    /// A package of the user's that has no import path.
    pub fn loose(folder: PathBuf) -> Self {
        Self { import_path: COMMAND_LINE_PATH.to_owned(), folder, origin: Origin::User, version: LATEST_VERSION }
    }
}

pub enum Project {
    /// Outside any module, only the standard library can be imported.
    Loose,
    Modules(Box<Modules>),
    Gopath(Gopath),
}

impl Project {
    /// The project around `folder`, which is absolute.
    pub fn around(folder: &Path, flags: &SourceFlags) -> Result<Self, String> {
        let mode = installation::setting("GO111MODULE").unwrap_or_default();
        if mode == "off" {
            return Ok(Self::Gopath(Gopath::around(folder)));
        }
        let workspace = match installation::setting("GOWORK").as_deref() {
            None | Some("auto") => enclosing(folder, "go.work"),
            Some("off") => None,
            Some(path) if Path::new(path).is_absolute() => Some(super::clean(path.as_ref())),
            Some(path) => return Err(format!("GOWORK is {path}, which is not an absolute path")),
        };
        let modules = match (workspace, enclosing(folder, "go.mod")) {
            (Some(path), _) => Modules::of_workspace(&path, flags)?,
            (None, Some(path)) => Modules::of_one(&path, flags)?,
            (None, None) if mode == "auto" => return Ok(Self::Gopath(Gopath::around(folder))),
            (None, None) => return Ok(Self::Loose),
        };
        Ok(Self::Modules(Box::new(modules)))
    }

    /// An archive is the same program wherever it is unpacked, and whatever the user's settings.
    pub fn of_archive(folder: &Path, flags: &SourceFlags) -> Result<Self, String> {
        let workspace = folder.join("go.work");
        Ok(Self::Modules(Box::new(match workspace.is_file() {
            true => Modules::of_workspace(&workspace, flags)?,
            false => Modules::of_one(&folder.join("go.mod"), flags)?,
        })))
    }

    /// The package in `folder`, which is absolute.
    pub fn package_in(&self, folder: &Path) -> Result<PackageMeta, String> {
        let meta = match self {
            Self::Loose => None,
            Self::Gopath(gopath) => gopath.package_in(folder),
            Self::Modules(modules) => modules.package_in(folder)?,
        };
        Ok(meta.unwrap_or_else(|| PackageMeta::loose(folder.to_owned())))
    }

    /// The Go version whose behaviour the standard library keeps, and the `godebug` settings that override it.
    pub fn compatibility(&self) -> (Option<GoVersion>, &[String]) {
        match self {
            Self::Loose => (None, &[]),
            Self::Gopath(_) => (Some(UNSTATED_VERSION), &[]),
            Self::Modules(modules) => modules.compatibility(),
        }
    }

    /// The folders in which to look for the packages whose paths start with `prefix`, each with its own import path.
    pub fn trees(&self, prefix: &str) -> Result<Vec<(String, PathBuf)>, String> {
        match self {
            Self::Loose => Ok(Vec::new()),
            Self::Modules(modules) => modules.trees(prefix),
            Self::Gopath(gopath) => Ok(gopath.trees(prefix)),
        }
    }

    /// Whether `...` passes over `folder`, which is below `root` or is `root` itself.
    pub fn hides(&self, folder: &Path, root: &Path) -> bool {
        let is_other_module = || folder != root && folder.join("go.mod").is_file();
        match self {
            Self::Loose => is_other_module(),
            Self::Modules(modules) => is_other_module() || modules.ignores(folder),
            Self::Gopath(_) => false,
        }
    }

    /// `None` if nothing in the project claims `path`.
    pub fn find(&self, path: &str) -> Result<Option<PackageMeta>, String> {
        match self {
            Self::Loose => Ok(None),
            Self::Modules(modules) => modules.find(path),
            Self::Gopath(gopath) => Ok(gopath.find(path)),
        }
    }

    /// Why [`Self::find`] found nothing, and what to do.
    pub fn explain_missing(&self, path: &str) -> String {
        match self {
            Self::Loose => format!("no required module provides package {path}: go.mod file not found"),
            Self::Modules(modules) => modules.explain_missing(path),
            Self::Gopath(_) => format!("cannot find package {path} in GOPATH"),
        }
    }
}
