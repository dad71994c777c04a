//! Lists the Go files under `vm/std` and `vm/overlay`, as the tables that `src/lib.rs` includes, and
//! outlines the built-in packages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use bumpalo::Bump;
use goesc_syntax::table::Table;
use goesc_syntax::{Outline, Parser, SourceMap};

/// The files of each package, by its path.
type Tree = BTreeMap<String, Vec<PathBuf>>;

fn main() {
    let (built_in, overlays) = (list("std"), list("overlay"));
    write("std.rs", table(&built_in));
    write("overlay.rs", table(&overlays));
    let outlined = built_in.iter().filter(|_| !is_live());
    write("outlines", Table::write(outlined.filter_map(|(package, files)| Some((package, outline(files)?)))));
}

fn is_live() -> bool {
    env::var_os("CARGO_FEATURE_LIVE_STD").is_some()
}

fn list(tree: &str) -> Tree {
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it")).with_file_name(tree);
    println!("cargo::rerun-if-changed={}", if is_live() { "build.rs".to_owned() } else { format!("../{tree}") });
    let mut packages = Tree::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.expect("the tree is readable").into_path();
        if path.extension().is_some_and(|extension| extension == "go") {
            let relative = path.strip_prefix(&root).expect("the walk stays under its root").to_string_lossy();
            let (package, _) = relative.rsplit_once('/').expect("every file is in a package's folder");
            packages.entry(package.to_owned()).or_default().push(path);
        }
    }
    packages
}

fn table(packages: &Tree) -> String {
    let file = |path: &PathBuf| {
        let text = if is_live() { "\"\"".to_owned() } else { format!("include_str!({path:?})") };
        format!("({:?}, {text}),", path.file_name().expect("it is a file"))
    };
    let row =
        |(package, files): (_, &Vec<_>)| format!("({package:?}, &[{}]),\n", String::from_iter(files.iter().map(file)));
    format!("&[{}]", String::from_iter(packages.iter().map(row)))
}

fn outline(files: &[PathBuf]) -> Option<Vec<u8>> {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let files: Vec<_> = files.iter().map(|path| sources.add("", fs::read(path).expect("it is readable"))).collect();
    Outline::write(Parser::new(&arena, &sources), &files)
}

fn write(name: &str, bytes: impl AsRef<[u8]>) {
    let path = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join(name);
    fs::write(path, bytes).expect("OUT_DIR is writable");
}
