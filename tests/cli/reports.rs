//! `--stats` and `--stats-json`.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::{HELLO, Scratch};

const USERS: &str = "package main

import \"os\"

type User struct{ id, age int }

//go:noinline
func open(id int) *User {
	u := User{id: id}
	return &u
}

func main() {
	for i := range 1000 {
		local := &User{age: i}
		open(local.age)
	}
	os.Chdir(\"/\")
	os.Exit(3)
}
";

fn site_at(stats: &Value, line: u32) -> &Value {
    stats["sites"].as_array().unwrap().iter().find(|site| site["line"] == line).unwrap()
}

#[test]
fn json_counts_each_site_even_after_an_exit_elsewhere() {
    let scratch = Scratch::new(&[("main.go", USERS)]);
    let stats = |mode| {
        assert_eq!(scratch.goesc(&["run", mode, "--stats-json", "s.json", "main.go"]).status, 3);
        serde_json::from_str::<Value>(&scratch.read("s.json")).unwrap()
    };
    let (go, off) = (stats("--escape=go"), stats("--escape=off"));
    assert_eq!(
        [&go["format"], &go["escape"], &go["inlining"], &off["escape"]],
        [&json!(1), &json!("go"), &json!(true), &json!("off")]
    );
    assert_eq!(
        *site_at(&go, 9),
        json!({
            "file": "main.go", "line": 9, "column": 2, "function": "main.open", "text": "u", "type": "main.User",
            "placement": "heap", "reason": "returned",
            "heap_objects": 1000, "heap_bytes": 16000, "stack_objects": 0, "stack_bytes": 0,
        })
    );
    let counts = |site: &Value| (site["heap_objects"].as_u64(), site["stack_objects"].as_u64());
    assert_eq!([&go, &off].map(|stats| counts(site_at(stats, 15))), [(Some(0), Some(1000)), (Some(1000), Some(0))]);
}

#[test]
fn the_summary_goes_to_stderr_with_the_top_site_first() {
    let ran = Scratch::new(&[("main.go", USERS)]).goesc(&["run", "--stats", "main.go"]);
    let top = ran.stderr.lines().skip_while(|line| !line.starts_with("heap objects")).nth(1).unwrap();
    assert_eq!(
        top.split_whitespace().collect::<Vec<_>>(),
        ["1,000", "15.6", "KiB", "0", "main.go:9:2", "u", "returned"]
    );
    assert_eq!(ran.stdout, "");
}

#[test]
fn a_report_never_replaces_source() {
    let scratch = Scratch::new(&[("a.go", HELLO), ("script", HELLO), ("go.mod", "module m\n")]);
    symlink("a.go", scratch.path("link.json")).unwrap();
    for path in ["a.go", "new.go", "script", "go.mod", "link.json"] {
        scratch.goesc(&["run", "--stats-json", path, "a.go"]).refuses(&[path, "source file"]);
    }
    assert_eq!([scratch.read("a.go"), scratch.read("script")], [HELLO, HELLO]);
}

#[test]
fn an_unwritable_path_is_refused_before_the_run() {
    let scratch = Scratch::new(&[("a.go", HELLO), ("folder/x", "")]);
    for path in ["gone/s.json", "folder", "new/", "a.go/s.json"] {
        scratch.goesc(&["run", "--stats-json", path, "a.go"]).refuses(&["cannot write", path]);
    }
}

#[test]
fn a_failed_build_leaves_the_old_report_and_no_draft() {
    let scratch = Scratch::new(&[("a.go", "package main\nfunc"), ("s.json", "old")]);
    scratch.goesc(&["run", "--stats-json=s.json", "a.go"]).refuses(&["syntax error"]);
    assert_eq!((scratch.read("s.json").as_str(), scratch.path("").read_dir().unwrap().count()), ("old", 2));
}

#[test]
fn a_report_to_stdout_follows_what_the_program_printed() {
    let scratch = Scratch::new(&[("a.go", HELLO)]);
    let file = std::fs::File::create(scratch.path("all.txt")).unwrap();
    assert!(scratch.command(&["--stats-json=/dev/stdout", "a.go"]).stdout(file).status().unwrap().success());
    assert!(scratch.read("all.txt").starts_with("hello\n{"));
}
