//! The Go source that is in the goesc binary: the built-in packages of `vm/std`, and the overlays of `vm/overlay`, which
//! fit Go's own packages to goesc.

#![forbid(unsafe_code)]

use goesc_check::{LATEST_VERSION, Loader, Origin, PackageSource};
use goesc_syntax::{Outline, SourceMap, Symbol, table};

/// The name and text of each of a package's files, sorted by name.
pub type Files = &'static [(&'static str, &'static str)];

/// Sorted by import path.
type Table = &'static [(&'static str, Files)];

static PACKAGES: Table = include!(concat!(env!("OUT_DIR"), "/std.rs"));
static OVERLAYS: Table = include!(concat!(env!("OUT_DIR"), "/overlay.rs"));
static OUTLINES: table::Table = table::Table(include_bytes!(concat!(env!("OUT_DIR"), "/outlines")));

/// The built-in packages that serve below Go's own library too, since Go's are part of its runtime.
const BELOW_GOS_LIBRARY: [&str; 9] = [
    "internal/host",
    "internal/installation",
    "internal/reflectlite",
    "internal/rt",
    "internal/runtime/maps",
    "internal/settings",
    "internal/testrun",
    "reflect",
    "runtime",
];

/// The import paths of all built-in packages.
pub fn paths() -> impl Iterator<Item = &'static str> {
    PACKAGES.iter().map(|&(path, _)| path)
}

pub fn files(import_path: &str) -> Option<Files> {
    find(PACKAGES, "std", import_path)
}

/// The outline of a built-in package's [`files`].
pub fn outline(import_path: &str) -> Option<Outline<'static>> {
    OUTLINES.get(import_path).map(Outline::read)
}

pub fn serves_below_gos_library(import_path: &str) -> bool {
    BELOW_GOS_LIBRARY.contains(&import_path)
}

/// The files whose declarations take the place of those of the same names in Go's package.
pub fn overlay(import_path: &str) -> Option<Files> {
    find(OVERLAYS, "overlay", import_path)
}

#[cfg(not(feature = "live-std"))]
fn find(table: Table, _tree: &str, import_path: &str) -> Option<Files> {
    table.binary_search_by_key(&import_path, |&(path, _)| path).ok().map(|index| table[index].1)
}

#[cfg(feature = "live-std")]
fn find(_table: Table, tree: &str, import_path: &str) -> Option<Files> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(tree).join(import_path);
    let read = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(".go"))?;
        Some((&*name.leak(), &*std::fs::read_to_string(entry.path()).ok()?.leak()))
    };
    let mut files: Vec<_> = folder.read_dir().ok()?.flatten().filter_map(read).collect();
    files.sort_unstable();
    (!files.is_empty()).then(|| &*files.leak())
}

/// Adds the [`files`] of the built-in package at `path` to `sources`.
pub fn add(sources: &SourceMap, path: Symbol, files: Files) -> PackageSource {
    let files = files.iter().map(|(name, text)| sources.add(&format!("{path}/{name}"), text.as_bytes())).collect();
    PackageSource { path, files, origin: Origin::BuiltIn, version: LATEST_VERSION }
}

/// The import path of the public built-in package that is called `name`.
pub fn path_of(name: &str) -> Option<&'static str> {
    paths().find(|path| !path.contains("internal") && path.rsplit('/').next() == Some(name))
}

/// Loads the built-in packages and no others, for what runs without the command line: tests, benchmarks and fuzzers.
pub struct BuiltIns<'a>(pub &'a SourceMap);

impl Loader for BuiltIns<'_> {
    fn load(&mut self, path: Symbol) -> Result<PackageSource, String> {
        let files = files(path.as_str()).ok_or_else(|| format!("package {path} is not in std"))?;
        Ok(add(self.0, path, files))
    }

    fn outline(&mut self, path: Symbol) -> Option<Outline<'static>> {
        outline(path.as_str())
    }

    fn suggest_import(&self, name: &str) -> Option<String> {
        path_of(name).map(str::to_owned)
    }
}
