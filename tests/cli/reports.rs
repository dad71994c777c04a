//! `--stats`, `--stats-json`, `-memprofile` and `GODEBUG=gctrace=1`.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::{HELLO, Ran, Scratch, interrupt};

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
        scratch.json("s.json")
    };
    let (go, off) = (stats("--escape=go"), stats("--escape=off"));
    assert_eq!(
        [&go["format"], &go["escape"], &go["inlining"], &off["escape"]],
        [&json!(2), &json!("go"), &json!(true), &json!("off")]
    );
    assert_eq!(
        *site_at(&go, 9),
        json!({
            "file": "main.go", "line": 9, "column": 2, "function": "main.open", "text": "u", "type": "main.User",
            "placement": "heap", "reason": "returned", "source": "u := User{id: id}",
            "heap_objects": 1000, "heap_bytes": 16000, "stack_objects": 0, "stack_bytes": 0,
            "region_objects": 0, "region_bytes": 0, "init_objects": 0, "init_bytes": 0, "live_objects": 0, "live_bytes": 0,
        })
    );
    let counts = |site: &Value| (site["heap_objects"].as_u64(), site["stack_objects"].as_u64());
    assert_eq!([&go, &off].map(|stats| counts(site_at(stats, 15))), [(Some(0), Some(1000)), (Some(1000), Some(0))]);
}

#[test]
fn the_summary_goes_to_stderr_with_the_top_site_first() {
    let ran = Scratch::new(&[("main.go", USERS)]).goesc(&["run", "--stats", "main.go"]);
    let top = "bytes site 1,000 15.6 KiB main.go:9:2 u := User{id: id}";
    ran.says(3, &[top, "% u (main.User): returned", "goesc explain main.go:9"]);
    assert_eq!(ran.stdout, "");
}

#[test]
fn a_report_never_replaces_source() {
    let scratch = Scratch::new(&[("a.go", HELLO), ("script", HELLO), ("go.mod", "module m\n")]);
    symlink("a.go", scratch.path("link.json")).unwrap();
    for path in ["a.go", "new.go", "script", "go.mod", "link.json"] {
        for flag in ["--stats-json", "--html", "-memprofile"] {
            scratch.goesc(&["run", flag, path, "a.go"]).refuses(&[path, "source file"]);
        }
        scratch.goesc(&["compare", "--html", path, "a.go"]).refuses(&[path, "source file"]);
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

#[test]
fn two_reports_cannot_share_a_path() {
    let scratch = Scratch::new(&[("a.go", HELLO)]);
    scratch.goesc(&["run", "--html=r", "--stats-json=./r", "a.go"]).refuses(&["two reports"]);
}

#[test]
fn the_summary_fits_one_screen_and_ranks_by_objects() {
    let long = "x".repeat(300);
    let site = |n: usize| format!("\tfor range {n} {{ kept = new([{}]int) }} // {long}\n", 100 - n);
    let source = format!("package main\nvar kept any\nfunc main() {{\n{}}}\n", (1..=40).map(site).collect::<String>());
    let ran = Scratch::new(&[("it's.go", &source)]).goesc(&["run", "--stats", "it's.go"]);
    ran.says(0, &["820 objects", "site 40 ", " 39 ", "33 more sites made 561 objects", "explain \"it's.go:43\""]);
    assert!(ran.stderr.lines().count() <= 24 && ran.stderr.lines().all(|line| line.chars().count() <= 100));
}

const KEEPER: &str = r#"package main

import ("runtime"; "strings")

type node struct{ next *node; name string }

var list *node

func push(name string) { list = &node{list, name} }

func main() {
	for i := range 3000 {
		if i%1000 == 0 {
			list = nil
			runtime.GC()
		}
		push(strings.Repeat("ab", 20))
	}
}
"#;

#[test]
fn what_is_live_at_exit_is_listed_by_type_and_site() {
    let scratch = Scratch::new(&[("main.go", KEEPER)]);
    let ran = scratch.goesc(&["run", "--stats", "--stats-json=s.json", "main.go"]);
    ran.says(0, &["gc 3 cycles", "live 2,000 objects, 70.3 KiB at exit", "(inlined from line 9)"]);
    let stats = scratch.json("s.json");
    let nodes = json!({
        "type": "main.node", "objects": 1000, "bytes": 24000,
        "file": "main.go", "line": 17, "column": 7, "function": "main.push", "text": "&node{...}",
    });
    assert_eq!(stats["live"][1], nodes);
    assert_eq!((&stats["live"][0]["text"], &stats["live"][0]["bytes"]), (&json!("strings.Repeat"), &json!(48000)));
    assert_eq!(
        (&stats["heap"]["live_bytes"], stats["gc"]["collections"].as_array().unwrap().len()),
        (&json!(72000), 3)
    );
}

#[test]
fn gctrace_prints_a_line_for_each_collection() {
    let scratch = Scratch::new(&[("main.go", KEEPER)]);
    let mut command = scratch.command(&["main.go"]);
    command.env("GODEBUG", "gctrace=1");
    let ran = Ran::of(command, "");
    ran.says(0, &["gc 1 @", "ms clock", "0->0->0 MB, 4 MB goal", "(forced) gc 2 @", "gc 3 @"]);
    assert_eq!(ran.stderr.lines().count(), 3);
}

#[test]
#[ignore = "needs Go"]
fn pprof_reads_the_same_totals_as_the_statistics() {
    let scratch = Scratch::new(&[("main.go", KEEPER)]);
    scratch.goesc(&["run", "-memprofile", "mem.pprof", "--stats-json=s.json", "main.go"]).prints("");
    let heap = &scratch.json("s.json")["heap"];
    let pprof = |arguments: &[&str]| {
        let mut command = Command::new("go");
        let output =
            command.args(["tool", "pprof"]).args(arguments).arg("mem.pprof").current_dir(scratch.path("")).output();
        crate::words(&String::from_utf8(output.unwrap().stdout).unwrap())
    };
    for (index, unit, total) in [
        ("alloc_objects", "", &heap["objects"]),
        ("alloc_space", "B", &heap["bytes"]),
        ("inuse_objects", "", &heap["live_objects"]),
        ("inuse_space", "B", &heap["live_bytes"]),
    ] {
        let top =
            pprof(&["-top", &format!("-sample_index={index}"), if unit.is_empty() { "-unit=auto" } else { "-unit=B" }]);
        assert!(top.contains(&format!("of {total}{unit} total")) && top.contains("strings.Repeat"), "{top}");
    }
    let listing = pprof(&["-list=push"]);
    assert!(listing.contains("3000 3000 9:func push"), "{listing}");
}

#[test]
fn an_interrupted_run_still_writes_its_reports() {
    for wait in ["for {}", "time.Sleep(time.Hour)", "os.Stdin.Read(make([]byte, 1))"] {
        let source = format!(
            "package main\nimport (\"os\"; \"time\")\nvar kept *time.Duration\nfunc main() {{\n\
             for range 77 {{ kept = new(time.Duration) }}\nos.Stdout.WriteString(\"ready\\n\")\n{wait}\n}}\n"
        );
        let scratch = Scratch::new(&[("main.go", &source)]);
        let mut command = scratch.command(&["run", "--stats-json=s.json", "--html=r.html", "main.go"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let _open = child.stdin.take();
        let signal = interrupt(&mut child, |child| {
            BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        });
        let stats = scratch.json("s.json");
        assert_eq!(
            (signal, &stats["ending"], &site_at(&stats, 5)["heap_objects"]),
            (Some(2), &json!("interrupted"), &json!(77))
        );
        assert!(scratch.read("r.html").ends_with("</html>\n"));
    }
}

also_with_go!(
    json_counts_each_site_even_after_an_exit_elsewhere,
    the_summary_goes_to_stderr_with_the_top_site_first,
    a_report_never_replaces_source,
    an_unwritable_path_is_refused_before_the_run,
    a_failed_build_leaves_the_old_report_and_no_draft,
    a_report_to_stdout_follows_what_the_program_printed,
    two_reports_cannot_share_a_path,
    the_summary_fits_one_screen_and_ranks_by_objects,
    what_is_live_at_exit_is_listed_by_type_and_site,
    gctrace_prints_a_line_for_each_collection,
    an_interrupted_run_still_writes_its_reports,
);
