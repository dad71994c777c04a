//! Where a dependency's files are: in the module cache, or in the folder that replaces it.

use std::path::PathBuf;

use super::go_mod::{GoMod, Home, Release};
use crate::load::installation::module_cache;

pub fn folder(home: &Home) -> PathBuf {
    match home {
        Home::Folder(folder) => folder.clone(),
        Home::Cached(release) => module_cache().join(escape(&release.to_string())),
    }
}

/// The `go.mod` of `release`, whose files are at `home`.
pub fn go_mod(release: &Release, home: &Home) -> Result<GoMod, String> {
    // The cache keeps a module's `go.mod` even when it has none of its other files.
    if let Home::Cached(Release { module, version }) = home {
        let path = module_cache().join(escape(&format!("cache/download/{module}/@v/{version}.mod")));
        if path.is_file() {
            return GoMod::read_dependency(&path);
        }
    }
    let root = folder(home);
    match home {
        _ if !root.is_dir() => Err(explain_absence(release, home)),
        // A release from before there were modules requires nothing.
        Home::Cached(_) if !root.join("go.mod").exists() => Ok(GoMod::default()),
        _ => GoMod::read_dependency(&root.join("go.mod")),
    }
}

pub fn explain_absence(release: &Release, home: &Home) -> String {
    match home {
        Home::Folder(_) => format!("{} is replaced by {home}, which does not exist", release.module),
        Home::Cached(_) => format!("module {home} is not in the module cache; run `go mod download`"),
    }
}

/// The cache writes `A` as `!a`, for file systems that ignore case.
fn escape(path: &str) -> String {
    let spell = |c: char| c.is_ascii_uppercase().then_some('!').into_iter().chain([c.to_ascii_lowercase()]);
    path.chars().flat_map(spell).collect()
}
