//! The files and packages that a command line names: `main.go`, `./cmd/tool`, `./...` or an import path.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::constraints::Tags;
use super::{Folder, Found, INLINE, Package, PackageFinder, PackageMeta, Project, clean, guess, joined, within};

/// Whether an argument names a file of Go source. A script needs no `.go`.
pub fn is_source_file(argument: &str) -> bool {
    let path = Path::new(argument);
    argument == INLINE || (argument.ends_with(".go") || path.exists()) && !path.is_dir()
}

/// The folders before a pattern's first wildcard.
pub(super) fn fixed_part(pattern: &str) -> &str {
    pattern.split_once("...").map_or(pattern, |(before, _)| before.rsplit_once('/').map_or("", |(folders, _)| folders))
}

fn is_folder_pattern(pattern: &str) -> bool {
    matches!(pattern.split('/').next(), Some("" | "." | ".."))
}

impl PackageFinder {
    /// The packages that `targets` name, with their files: one package of files, or any number of folders.
    pub fn packages(&self, targets: &[String]) -> Result<Vec<Package>, String> {
        if targets.iter().any(|target| is_source_file(target)) {
            let (meta, Folder { files, .. }) = self.package_of_files(targets, false)?;
            return Ok(vec![Package { meta, files }]);
        }
        let read = |meta| Ok(Package { files: self.read_named(&meta, false)?.files, meta });
        self.matching_packages(targets, false)?.into_iter().map(read).collect()
    }

    /// The packages that `patterns` match, each once. No pattern means the working folder.
    pub fn matching_packages(&self, patterns: &[String], with_tests: bool) -> Result<Vec<PackageMeta>, String> {
        let mut metas: Vec<PackageMeta> = Vec::new();
        for pattern in patterns.iter().map(String::as_str).chain(patterns.is_empty().then_some(".")) {
            let matched = match pattern {
                "std" if self.go_root().is_some() => self.standard_matches("...", with_tests)?,
                _ if pattern.contains("...") => self.wildcard(pattern, with_tests)?,
                _ => vec![self.meta(pattern)?],
            };
            for meta in matched {
                if metas.iter().all(|earlier| earlier.folder != meta.folder) {
                    metas.push(meta);
                }
            }
        }
        Ok(metas)
    }

    fn meta(&self, pattern: &str) -> Result<PackageMeta, String> {
        let folder = clean(&self.working_folder.join(pattern));
        let found = (!is_folder_pattern(pattern)).then(|| self.find(pattern));
        match found {
            Some(Ok(Found::OnDisk(meta))) => Ok(meta),
            // goesc's own source for the package would say nothing about the one that Go compiles.
            Some(Ok(Found::BuiltIn(_))) => {
                let hint = if folder.is_dir() { format!("; the folder here is ./{pattern}") } else { String::new() };
                self.find_standard(pattern).ok_or(format!("package {pattern} is built into goesc{hint}"))
            }
            _ if folder.is_dir() => self.package_in(&folder),
            Some(Err(problem)) if guess::is_under_standard_root(pattern) => Err(problem),
            // The word may have been meant as a file or as a package. Installing Go would help with neither.
            Some(Err(problem)) if !self.is_unsupported(pattern) => {
                Err(format!("{pattern}: no such file or directory, and {problem}"))
            }
            _ => Err(format!("{pattern}: no such file or directory")),
        }
    }

    /// Go's own source is a module called `std`, whose packages are imported without that name.
    fn package_in(&self, folder: &Path) -> Result<PackageMeta, String> {
        let meta = self.project()?.package_in(folder)?;
        let standard = meta.import_path.strip_prefix("std/").and_then(|path| self.find_standard(path));
        Ok(standard.filter(|standard| standard.folder == folder).unwrap_or(meta))
    }

    fn wildcard(&self, pattern: &str, with_tests: bool) -> Result<Vec<PackageMeta>, String> {
        let project = self.project()?;
        let has_files = |folder: &Path| self.has_files(folder, with_tests);
        let mut metas = Vec::new();
        if is_folder_pattern(pattern) {
            let pattern = clean(&self.working_folder.join(pattern)).to_string_lossy().into_owned();
            for folder in package_folders(Path::new(fixed_part(&pattern)), Some(project))? {
                if matches(&pattern, &folder.to_string_lossy()) && has_files(&folder) {
                    metas.push(self.package_in(&folder)?);
                }
            }
        } else {
            if !pattern.starts_with("...") {
                metas = self.standard_matches(pattern, with_tests)?;
            }
            for (prefix, root) in project.trees(fixed_part(pattern))? {
                for folder in package_folders(&root, Some(project))? {
                    let path = joined(&prefix, &within(&folder, &root).unwrap_or_default());
                    if matches(pattern, &path) && has_files(&folder) {
                        metas.extend(project.find(&path)?);
                    }
                }
            }
            metas.sort_by(|a, b| a.import_path.cmp(&b.import_path));
        }
        if metas.is_empty() { Err(format!("{pattern} matched no packages")) } else { Ok(metas) }
    }

    /// The packages of Go's library that match, without those whose source goesc never reads.
    fn standard_matches(&self, pattern: &str, with_tests: bool) -> Result<Vec<PackageMeta>, String> {
        let Some(source) = self.go_root().map(|root| root.join("src")) else { return Ok(Vec::new()) };
        let start = source.join(fixed_part(pattern));
        let folders = if start.is_dir() { package_folders(&start, None)? } else { Vec::new() };
        let is_library = |path: &String| {
            !matches!(path.split('/').next(), Some("" | "cmd" | "builtin" | "unsafe")) && self.built_in(path).is_none()
        };
        let paths = folders.iter().filter_map(|folder| within(folder, &source)).filter(is_library);
        let metas = paths.filter(|path| matches(pattern, path)).filter_map(|path| self.find_standard(&path));
        Ok(metas.filter(|meta| self.has_files(&meta.folder, with_tests)).collect())
    }

    /// A package whose files can't be read counts, so that its error is reported along with the others' results.
    fn has_files(&self, folder: &Path, with_tests: bool) -> bool {
        !Folder::read(folder, Tags::new(&self.flags.tags), with_tests).is_ok_and(|found| found.is_empty())
    }
}

/// The folders under `root`, without those that the go command passes over.
fn package_folders(root: &Path, project: Option<&Project>) -> Result<Vec<PathBuf>, String> {
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_vendored = entry.depth() > 1 && entry.path().parent().is_some_and(|parent| parent.ends_with("vendor"));
        let is_passed_over =
            !entry.file_type().is_dir() || name.starts_with(['.', '_']) || name == "testdata" || is_vendored;
        (entry.depth() == 0 || !is_passed_over) && !project.is_some_and(|project| project.hides(entry.path(), root))
    });
    entries.map(|entry| entry.map(walkdir::DirEntry::into_path).map_err(|error| error.to_string())).collect()
}

/// `...` matches any text, and `a/...` also matches `a`.
fn matches(pattern: &str, name: &str) -> bool {
    let test = |pattern: &str| {
        let spelled = pattern.split("...").map(glob::Pattern::escape).collect::<Vec<_>>().join("*");
        glob::Pattern::new(&spelled).is_ok_and(|pattern| pattern.matches(name))
    };
    test(pattern) || pattern.strip_suffix("/...").is_some_and(test)
}
