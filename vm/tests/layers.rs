//! The modules of this crate are layers: each uses only those that `lib.rs` declares before it.

use std::fs;
use std::path::Path;

fn sources(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![fs::read_to_string(path.with_extension("rs")).unwrap()],
    }
}

/// The first name of each path that starts at the crate's root.
fn roots(source: &str) -> impl Iterator<Item = &str> {
    source.split("crate::").skip(1).flat_map(|rest| {
        let paths = rest.strip_prefix('{').map_or(rest, |list| &list[..list.find(';').unwrap()]);
        paths
            .split(',')
            .take(if rest.starts_with('{') { usize::MAX } else { 1 })
            .map(|path| path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
    })
}

#[test]
fn no_module_uses_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(root.join("lib.rs")).unwrap();
    let layers: Vec<&str> = lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let mut uses_found = 0;
    for (index, layer) in layers.iter().enumerate() {
        for source in sources(&root.join(layer)) {
            for used in roots(&source).filter(|name| layers.contains(name)) {
                assert!(layers[..=index].contains(&used), "{layer} uses {used}");
                uses_found += 1;
            }
        }
    }
    assert!(uses_found > layers.len());
}
