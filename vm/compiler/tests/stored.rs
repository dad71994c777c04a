//! Stored code holds nothing that belongs to the run that compiled it.

use std::collections::BTreeMap;

use bumpalo::Bump;
use goesc_analysis::{Options, Program};
use goesc_check::{LATEST_VERSION, Origin, PackageSource};
use goesc_library::BuiltIns;
use goesc_syntax::{Parser, SourceMap, Symbol};

const PATHS: [&str; 9] = ["bufio", "context", "errors", "fmt", "reflect", "runtime", "sort", "strings", "sync"];

fn stored(paths: &[Symbol]) -> BTreeMap<(Symbol, Vec<u8>), Vec<u8>> {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let files = vec![sources.add("empty.go", "package empty".as_bytes())];
    let root = PackageSource { path: Symbol::new("empty"), files, origin: Origin::User, version: LATEST_VERSION };
    let parser = Parser::new(&arena, &sources);
    let mut program = Program::new(parser, Box::new(BuiltIns(&sources)), root, Options::default()).unwrap();
    let entries = goesc_compiler::store(&mut program, paths).into_iter();
    entries.map(|entry| ((entry.path, entry.key), entry.bytes)).collect()
}

/// In another order, every id is another, and other functions have been read before each one. So this fails if an
/// instruction takes an id as a plain constant, or if a pass goes by what happens to be prepared.
#[test]
fn the_order_of_compiling_leaves_no_trace() {
    let mut paths = PATHS.map(Symbol::new);
    let forwards = stored(&paths);
    paths.reverse();
    let backwards = stored(&paths);
    assert!(paths.iter().all(|path| forwards.keys().any(|(other, _)| other == path)));
    assert!(forwards.keys().eq(backwards.keys()));
    for (key, bytes) in &forwards {
        assert!(*bytes == backwards[key], "{}", bytes.escape_ascii());
    }
}
