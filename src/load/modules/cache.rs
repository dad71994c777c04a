//! Where a dependency's files are: in the module cache, or in the folder that replaces it.

use std::path::PathBuf;

use super::go_mod::{GoMod, ModuleSource, Release};
use crate::load::installation::module_cache;

pub fn folder(source: &ModuleSource) -> PathBuf {
    match source {
        ModuleSource::Folder(folder) => folder.clone(),
        ModuleSource::Cached(release) => module_cache().join(escape(&release.to_string())),
    }
}

/// The `go.mod` of `release`, whose files are at `source`.
pub fn go_mod(release: &Release, source: &ModuleSource) -> Result<GoMod, String> {
    // The cache keeps a module's `go.mod` even when it has none of its other files.
    if let ModuleSource::Cached(Release { module, version }) = source {
        let path = module_cache().join(escape(&format!("cache/download/{module}/@v/{version}.mod")));
        if path.is_file() {
            return GoMod::read_dependency(&path);
        }
    }
    let root = folder(source);
    match source {
        _ if !root.is_dir() => Err(explain_absence(release, source)),
        // A release from before there were modules requires nothing.
        ModuleSource::Cached(_) if !root.join("go.mod").exists() => Ok(GoMod::default()),
        _ => GoMod::read_dependency(&root.join("go.mod")),
    }
}

pub fn explain_absence(release: &Release, source: &ModuleSource) -> String {
    match source {
        ModuleSource::Folder(_) => format!("{} is replaced by {source}, which does not exist", release.module),
        ModuleSource::Cached(_) => format!("module {source} is not in the module cache; run `go mod download`"),
    }
}

/// The cache writes `A` as `!a`, for file systems that ignore case.
fn escape(path: &str) -> String {
    let spell = |c: char| c.is_ascii_uppercase().then_some('!').into_iter().chain([c.to_ascii_lowercase()]);
    path.chars().flat_map(spell).collect()
}
