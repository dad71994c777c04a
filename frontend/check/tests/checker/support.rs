//! Runs the checker on text, with the built-in packages as its library.

use bumpalo::Bump;
use goesc_check::{Checked, Checker, LATEST_VERSION, Options, Origin, PackageId, PackageSource};
use goesc_library::BuiltIns;
use goesc_syntax::{Parser, SourceMap, Symbol};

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
