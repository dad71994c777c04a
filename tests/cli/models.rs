//! What the precise analysis and `check` assume of the library holds for Go's own source.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use goesc_ir::traits::table::{GENERIC_METHODS, IN_GOS_SOURCE};

use super::{Scratch, libraries};

fn with_go(files: &[(&str, &str)]) -> Scratch {
    libraries::show_go();
    Scratch::new(files)
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
#[ignore = "needs Go"]
fn every_row_for_gos_source_names_one_of_its_functions() {
    for (package, rows) in IN_GOS_SOURCE {
        for name in rows.iter().flat_map(|(_, names)| *names) {
            let name = name.replace(['(', '*', ')'], "");
            let doc = std::process::Command::new("go").args(["doc", "-u", "-c", package, &name]).output().unwrap();
            assert!(doc.status.success(), "there is no {package}.{name}");
        }
    }
}

#[test]
#[ignore = "needs Go"]
fn the_methods_of_the_librarys_generic_types_are_all_listed() {
    let root = std::process::Command::new("go").args(["env", "GOROOT"]).output().unwrap().stdout;
    let method = regex_lite::Regex::new(r"(?m)^func \(\w* ?\*?[A-Z]\w*\[[^)]*\) ([A-Z]\w*)").unwrap();
    let is_public = |entry: &walkdir::DirEntry| {
        !["internal", "cmd", "vendor", "testdata"].iter().any(|name| entry.file_name() == *name)
    };
    let mut found = BTreeSet::new();
    let source = Path::new(str::from_utf8(&root).unwrap().trim()).join("src");
    for path in
        walkdir::WalkDir::new(source).into_iter().filter_entry(is_public).map(|entry| entry.unwrap().into_path())
    {
        if path.to_str().is_some_and(|path| path.ends_with(".go") && !path.ends_with("_test.go")) {
            found.extend(method.captures_iter(&fs::read_to_string(path).unwrap()).map(|name| name[1].to_owned()));
        }
    }
    assert_eq!(Vec::from_iter(found), GENERIC_METHODS);
}

/// If the lines that are marked `local` did use the heap, the program's own run under `--verify` would prove nothing.
#[test]
#[ignore = "needs Go"]
fn each_model_keeps_its_arguments_off_the_heap_in_both_libraries() {
    let [source, expected] = ["go", "out"]
        .map(|kind| fs::read_to_string(in_project(&format!("programs/goroot/library_models.{kind}"))).unwrap());
    let scratch = with_go(&[("main.go", &source)]);
    for library in ["--std=go", "--std=builtin"] {
        let flags = ["run", library, "--escape=precise", "--verify", "--gc-stress", "--stats-json=s.json", "main.go"];
        scratch.goesc(&flags).prints(&expected);
        let stats = scratch.json("s.json");
        for (_, line) in source.lines().zip(1..).filter(|(text, _)| text.ends_with("// local")) {
            let mut rows = stats["sites"].as_array().unwrap().iter().filter(|row| row["line"] == line);
            // What a pool makes is the library's own.
            let kept = rows.find(|row| row.get("inside").is_none() && row["heap_objects"] != 0);
            assert_eq!(kept, None, "{library}");
        }
    }
}

#[test]
#[ignore = "needs Go"]
fn the_clock_and_the_locks_pass_for_allocating_nothing() {
    let source = r#"package p
import ("sync"; "time")
//goesc:noalloc
func f(group *sync.WaitGroup, lock *sync.RWMutex) time.Duration {
    group.Add(1); lock.Lock(); lock.Unlock(); group.Done()
    return time.Since(time.Now())
}"#;
    with_go(&[("p.go", source)]).goesc(&["check", "--std=go", "p.go"]).prints("ok: 1 directive checked\n");
}
