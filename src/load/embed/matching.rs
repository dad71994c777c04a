//! The files that a `//go:embed` pattern names, as the documentation of package `embed` has it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::glob::Glob;
use crate::failure::describe;

/// They lie within `folder` and its module, and are reached through no symbolic link.
pub fn files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
    let (with_hidden, pattern) = pattern.strip_prefix("all:").map_or((false, pattern), |rest| (true, rest));
    let mut matched = vec![folder.to_owned()];
    for part in pattern.split('/') {
        let glob = Glob::parse(part).filter(|_| !matches!(part, "" | "." | "..")).ok_or("invalid pattern syntax")?;
        let entries = matched.iter().filter_map(|parent| fs::read_dir(parent).ok()).flatten().flatten();
        matched = entries
            .filter(|entry| glob.matches(&entry.file_name().to_string_lossy()))
            .map(|entry| entry.path())
            .collect();
    }
    matched.sort();
    let mut files = Vec::new();
    for path in matched {
        let refuse =
            |reason: &str| format!("cannot embed {}: {reason}", path.strip_prefix(folder).unwrap_or(&path).display());
        for step in path.ancestors().take_while(|&step| step != folder) {
            check_step(step).map_err(|reason| refuse(&reason))?;
        }
        if path.is_dir() {
            files.extend(files_below(&path, with_hidden).map_err(|reason| refuse(&reason))?);
        } else {
            files.push(path);
        }
    }
    if files.is_empty() { Err("no matching files found".to_owned()) } else { Ok(files) }
}

/// Judges a match, or a folder on the way to it.
fn check_step(path: &Path) -> Result<(), String> {
    let kind = path.symlink_metadata().map_err(|error| describe(path, &error))?.file_type();
    let name = path.file_name().unwrap_or_default();
    if !kind.is_file() && !kind.is_dir() {
        Err(format!("{} is an irregular file", name.display()))
    } else if path.join("go.mod").exists() {
        Err("it is in a different module".to_owned())
    } else if !fits_a_module(name) {
        Err(format!("invalid name {}", name.display()))
    } else {
        Ok(())
    }
}

fn files_below(folder: &Path, with_hidden: bool) -> Result<Vec<PathBuf>, String> {
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|entry| {
        let is_hidden = matches!(entry.file_name().as_encoded_bytes(), [b'.' | b'_', ..]);
        match (entry.file_type().is_dir(), fits_a_module(entry.file_name())) {
            _ if is_hidden && !with_hidden => false,
            (true, fits) => fits && !entry.path().join("go.mod").exists(),
            (false, fits) => fits || !is_hidden,
        }
    });
    let mut files = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|error| error.to_string())?;
        if !fits_a_module(entry.file_name()) {
            return Err(format!("invalid name {}", entry.file_name().display()));
        }
        files.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    if files.is_empty() { Err("it contains no embeddable files".to_owned()) } else { Ok(files) }
}

/// Whether a published module could hold a file of this name: one that every system accepts, and not version control's.
fn fits_a_module(name: &OsStr) -> bool {
    let Some(name) = name.to_str() else { return false };
    let is_allowed = |c: char| c.is_alphabetic() || c.is_ascii_digit() || " !#$%&()+,-.=@[]^_{}~".contains(c);
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_device = matches!(stem.as_bytes(), b"CON" | b"PRN" | b"AUX" | b"NUL")
        || matches!(stem.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']);
    name.chars().all(is_allowed)
        && !name.ends_with('.')
        && !is_device
        && !matches!(name, ".git" | ".hg" | ".svn" | ".bzr")
}
