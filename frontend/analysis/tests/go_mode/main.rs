//! The analysis through [`Program`], on sources that import only the built-in packages.

mod causes;
mod ids;
mod messages;
mod recorded;
mod scaling;
mod traits;

use std::fs;
use std::path::{Path, PathBuf};

use bumpalo::Bump;
use goesc_analysis::{Options, Program};
use goesc_check::{LATEST_VERSION, Origin, PackageSource};
use goesc_library::BuiltIns;
use goesc_syntax::{Parser, SourceMap, Symbol};

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The Go files in a folder, in order.
fn go_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|extension| extension == "go")).collect();
    paths.sort();
    paths
}

/// Prepares all of `source`, as `main.go`, and hands over the program.
fn analyse<T>(source: &str, options: Options, inspect: impl FnOnce(&mut Program) -> T) -> T {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let parser = Parser::new(&arena, &sources);
    let files = vec![sources.add("main.go", source.as_bytes().to_vec())];
    let root = PackageSource { path: Symbol::new("main"), files, origin: Origin::User, version: LATEST_VERSION };
    let prepared = Program::new(parser, Box::new(BuiltIns(&sources)), root, options)
        .and_then(|mut program| program.prepare_user_code().map(|_| program));
    inspect(&mut prepared.unwrap_or_else(|errors| panic!("{}", errors[0].to_text(&sources))))
}

fn without_inlining(verbosity: u8) -> Options {
    Options { inlining: false, verbosity, ..Options::default() }
}
