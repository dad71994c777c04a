//! Lists the Go files under `vm/std` and `vm/overlay`, as the tables that `src/lib.rs` includes.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

fn main() {
    ["std", "overlay"].into_iter().for_each(write_table);
}

fn write_table(tree: &str) {
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it")).with_file_name(tree);
    let live = env::var_os("CARGO_FEATURE_LIVE_STD").is_some();
    println!("cargo::rerun-if-changed={}", if live { "build.rs".to_owned() } else { format!("../{tree}") });

    let mut packages = BTreeMap::<_, String>::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.expect("the tree is readable").into_path();
        if path.extension().is_some_and(|extension| extension == "go") {
            let relative = path.strip_prefix(&root).expect("the walk stays under its root").to_string_lossy();
            let (package, name) = relative.rsplit_once('/').expect("every file is in a package's folder");
            let text = if live { "\"\"".to_owned() } else { format!("include_str!({path:?})") };
            *packages.entry(package.to_owned()).or_default() += &format!("({name:?}, {text}),");
        }
    }
    let rows: String = packages.iter().map(|(package, files)| format!("({package:?}, &[{files}]),\n")).collect();
    let table = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join(format!("{tree}.rs"));
    fs::write(table, format!("&[{rows}]")).expect("OUT_DIR is writable");
}
