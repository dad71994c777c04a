//! Runs the checker on text, with the built-in packages as its library.

use std::fs;
use std::path::{Path, PathBuf};

use bumpalo::Bump;
use goesc_check::{Checked, Checker, LATEST_VERSION, Loader, Options, Origin, PackageId, PackageSource};
use goesc_syntax::{Parser, SourceMap, Symbol};

pub fn built_in_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../vm/std")
}

/// A folder's entries, sorted.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn go_files(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "go")).collect()
}

pub struct BuiltIns<'a>(pub &'a SourceMap);

impl Loader for BuiltIns<'_> {
    fn load(&mut self, path: Symbol) -> Result<PackageSource, String> {
        let add = |file: PathBuf| {
            self.0.add(&format!("{path}/{}", file.file_name().unwrap().display()), fs::read(file).unwrap())
        };
        let files: Vec<_> = go_files(&built_in_root().join(path.as_str())).into_iter().map(add).collect();
        if files.is_empty() {
            return Err(format!("package {path} is not in std"));
        }
        Ok(PackageSource { path, files, origin: Origin::BuiltIn, version: LATEST_VERSION })
    }

    fn suggest_import(&self, name: &str) -> Option<String> {
        built_in_root().join(name).is_dir().then(|| name.to_owned())
    }
}

/// Checks the package that `source` adds, and hands the outcome to `inspect`.
pub fn check<T>(
    source: impl FnOnce(&SourceMap) -> PackageSource,
    inspect: impl FnOnce(&mut Checker, Checked<PackageId>) -> T,
) -> T {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let mut checker = Checker::new(Parser::new(&arena, &sources), Box::new(BuiltIns(&sources)), Options::default());
    let outcome = checker.check_package(source(&sources));
    inspect(&mut checker, outcome)
}

/// A user's package of one file. A first line of `// lang: N` stands for `go 1.N` in `go.mod`.
pub fn user_file(text: &str) -> impl FnOnce(&SourceMap) -> PackageSource {
    let version = text.lines().next().and_then(|line| line.strip_prefix("// lang: ")?.parse().ok());
    move |sources| PackageSource {
        path: Symbol::new("main"),
        files: vec![sources.add("x.go", text.as_bytes().to_vec())],
        origin: Origin::User,
        version: version.unwrap_or(LATEST_VERSION),
    }
}

/// The errors as text.
pub fn errors_of(checker: &mut Checker, outcome: Checked<PackageId>) -> Vec<String> {
    outcome.err().iter().flatten().map(|error| error.to_text(checker.parser().sources())).collect()
}
