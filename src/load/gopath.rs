//! Packages without modules, as `go help gopath` has them.

use std::path::{Path, PathBuf};

use goesc_check::{GoVersion, LATEST_VERSION, Origin};

use super::folder::has_go_files;
use super::modules::GoMod;
use super::{PackageMeta, enclosing, installation, within};

/// The language version of a package in GOPATH that has no `go.mod`.
const GOPATH_VERSION: GoVersion = 21;

pub struct Gopath {
    /// The `src` folders of GOPATH.
    roots: Vec<PathBuf>,
    /// The folder that holds the user's own code.
    own: PathBuf,
}

impl Gopath {
    pub fn around(folder: &Path) -> Self {
        let roots = installation::gopath().iter().map(|root| super::clean(&root.join("src"))).collect();
        let module = enclosing(folder, "go.mod");
        Self { roots, own: module.as_deref().and_then(Path::parent).unwrap_or(folder).to_owned() }
    }

    pub fn package_in(&self, folder: &Path) -> Option<PackageMeta> {
        let import_path = self.roots.iter().find_map(|root| within(folder, root))?;
        Some(PackageMeta { import_path, folder: folder.to_owned(), origin: Origin::User, version: version_of(folder) })
    }

    pub fn trees(&self, prefix: &str) -> Vec<(String, PathBuf)> {
        let folders = self.roots.iter().map(|root| root.join(prefix)).filter(|folder| folder.is_dir());
        folders.map(|folder| (prefix.to_owned(), folder)).collect()
    }

    /// The first folder at `path` counts, whether or not it has Go files.
    fn folder(&self, path: &str) -> Option<PathBuf> {
        self.roots.iter().map(|root| root.join(path)).find(|folder| folder.is_dir())
    }

    pub fn find(&self, path: &str) -> Option<PackageMeta> {
        let folder = self.folder(path)?;
        let is_own = within(&folder, &self.own).is_some_and(|rest| !format!("/{rest}").contains("/vendor/"));
        let origin = if is_own { Origin::User } else { Origin::Dependency };
        Some(PackageMeta { import_path: path.to_owned(), version: version_of(&folder), folder, origin })
    }

    /// The package that code in the folder `importer` means by `path`, if it is not the one at that path.
    pub fn redirect(&self, path: &str, importer: &Path) -> Option<String> {
        let root = self.roots.iter().find(|root| importer.starts_with(root))?;
        let parents = || importer.ancestors().take_while(|parent| parent.starts_with(root));
        if let Some(vendored) = parents().map(|parent| parent.join("vendor").join(path)).find(|copy| has_go_files(copy))
        {
            return within(&vendored, root);
        }
        let knows_modules = || parents().any(|parent| parent.join("go.mod").is_file());
        self.without_major_version(path).filter(|_| knows_modules())
    }

    /// `a/v2/b` is at `a/b`, if there is nothing at the first path and `a/go.mod` declares the module `a/v2`.
    fn without_major_version(&self, path: &str) -> Option<String> {
        let parts: Vec<_> = path.split('/').collect();
        let (at, file) = (1..parts.len()).rev().filter(|&at| is_major_version(parts[at])).find_map(|at| {
            Some((at, GoMod::read_dependency(&self.folder(&parts[..at].join("/"))?.join("go.mod")).ok()?))
        })?;
        let is_meant = file.module == parts[..=at].join("/") && self.folder(path).is_none();
        is_meant.then(|| [&parts[..at], &parts[at + 1..]].concat().join("/"))
    }
}

fn is_major_version(part: &str) -> bool {
    part.strip_prefix('v').and_then(|digits| digits.parse::<u32>().ok()).is_some_and(|major| major >= 2)
}

fn version_of(folder: &Path) -> GoVersion {
    let file = enclosing(folder, "go.mod").and_then(|path| GoMod::read_dependency(&path).ok());
    file.and_then(|file| file.go).unwrap_or(GOPATH_VERSION).min(LATEST_VERSION)
}
