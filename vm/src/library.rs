//! The Go source of the built-in packages, from `vm/std`.

/// The name and text of each of a package's files, sorted by name.
pub type Files = &'static [(&'static str, &'static str)];

/// Sorted by import path.
static PACKAGES: &[(&str, Files)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The import paths of all built-in packages.
pub fn paths() -> impl Iterator<Item = &'static str> {
    PACKAGES.iter().map(|&(path, _)| path)
}

#[cfg(not(feature = "live-std"))]
pub fn files(import_path: &str) -> Option<Files> {
    PACKAGES.binary_search_by_key(&import_path, |&(path, _)| path).ok().map(|index| PACKAGES[index].1)
}

#[cfg(feature = "live-std")]
pub fn files(import_path: &str) -> Option<Files> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("std").join(import_path);
    let read = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(".go"))?;
        Some((&*name.leak(), &*std::fs::read_to_string(entry.path()).ok()?.leak()))
    };
    let mut files: Vec<_> = folder.read_dir().ok()?.flatten().filter_map(read).collect();
    files.sort_unstable();
    (!files.is_empty()).then(|| &*files.leak())
}
