//! `goesc explain`, and the advice that it gives.

use std::fs;

use crate::Scratch;

const MAIN: &str = r#"package main

import (
	"strings"

	"shop/store"
)

func main() {
	item := store.Item{Name: "é"}
	store.Add(&item)
	local := &store.Item{}
	words := strings.Split(local.Name, ",")
	println(len(words), *store.Box(7), *store.Box("a"))
}
"#;

const STORE: &str = "package store

type Item struct{ Name string }

var all []*Item

//go:noinline
func Add(item *Item) { keep(item) }

//go:noinline
func keep(kept *Item) {
	all = append(all, kept)
}

//go:noinline
func Box[T any](value T) *T { return &value }
";

fn shop(main: &str) -> Scratch {
    Scratch::new(&[("go.mod", "module shop\n\ngo 1.26\n"), (main, MAIN), ("store/store.go", STORE)])
}

#[test]
fn the_path_is_followed_into_callees_in_other_packages() {
    shop("main.go").goesc(&["explain", "main.go:10"]).says(
        0,
        &[
            "./main.go:10:2: item escapes to the heap: passed to store.Add",
            "1. this `store.Item` (16 bytes) is declared",
            "2. its address is taken",
            "3. passed to store.Add as `item`",
            "store/store.go:8",
            "4. passed to store.keep as `kept`",
            "all = append(all, kept)",
            "5. appended to a slice",
            "Help: Store values and not pointers",
        ],
    );
}

#[test]
fn a_line_that_stays_off_the_heap_says_so() {
    let scratch = shop("main.go");
    scratch.goesc(&["explain", "main.go:12"]).prints("./main.go:12:11: &store.Item{} stays on the stack\n");
    scratch.goesc(&["explain", "main.go:9"]).prints("main.go:9: nothing here uses the heap\n");
}

#[test]
fn a_line_that_only_lets_something_escape_shows_what() {
    shop("main.go").goesc(&["explain", "main.go:11"]).says(0, &["./main.go:10:2: item escapes", "passed to store.Add"]);
}

#[test]
fn a_call_of_the_library_is_explained_too() {
    shop("main.go").goesc(&["explain", "main.go:13:24"]).says(0, &["strings.Split can allocate", "Help:", "SplitSeq"]);
}

#[test]
fn a_file_or_a_pattern_lists_only_what_can_use_the_heap() {
    let scratch = shop("main.go");
    let headings = |target| {
        let ran = scratch.goesc(&["explain", target]);
        let headings = ran.says(0, &[]).stdout.lines().filter(|line| !line.starts_with([' ', '─']));
        headings.map(|line| line.split(": ").next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(headings("main.go"), ["./main.go:10:2"]);
    assert_eq!(headings("./..."), ["./main.go:10:2", "store/store.go:12:14"]);
}

#[test]
fn generic_code_is_seen_as_a_program_uses_it() {
    let instances = ["this `int` (8 bytes)", "Return by value"];
    shop("main.go").goesc(&["explain", "store/store.go:16"]).says(0, &instances).says(0, &["this `string`"]);
    let scratch = shop("cmd/main.go");
    scratch.goesc(&["explain", "store/store.go:16"]).refuses(&["no instance", "--in"]);
    scratch.goesc(&["explain", "--in", "./cmd", "store/store.go:16"]).says(0, &instances);
}

#[test]
fn the_summary_names_a_command_that_explains_its_top_site() {
    let scratch = shop("cmd/main.go");
    scratch.write("cmd/main.go", "package main\nimport \"shop/store\"\nfunc main() { for range 9 { store.Box(1) } }\n");
    let summary = scratch.goesc(&["run", "--stats", "-gcflags=-l", "./cmd"]).stderr;
    let command: Vec<_> = summary.rsplit_once("goesc ").unwrap().1.split_whitespace().collect();
    assert_eq!(command, ["explain", "-gcflags=-l", "--in", "./cmd", "store/store.go:16"]);
    scratch.goesc(&command).says(0, &["value escapes to the heap: returned"]);
}

#[test]
fn a_file_is_read_with_its_package_unless_it_is_one_of_several_scripts() {
    let script = "package main\n\nvar p *int\n\nfunc main() { p = new(int) }\n";
    let scratch = Scratch::new(&[
        ("scripts/a.go", script),
        ("scripts/b.go", script),
        ("app/main.go", "package main\n\nfunc main() { p = new(int) }\n"),
        ("app/vars.go", "package main\n\nvar p *int\n"),
        ("app/a_test.go", "package main\n\nimport \"testing\"\n\nfunc TestA(*testing.T) { p = new(int) }\n"),
    ]);
    for line in ["scripts/a.go:5", "app/main.go:3", "app/a_test.go:5"] {
        scratch.goesc(&["explain", line]).says(0, &[line, "stored in the package variable"]);
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let scratch = shop("main.go");
    let clean = scratch.goesc(&["explain", "main.go:10"]).stdout;
    scratch.write("main.go", &format!("\u{feff}{}", MAIN.replace('\n', "\r\n")));
    scratch.goesc(&["explain", "main.go:10"]).prints(&clean);
}

#[test]
fn a_long_path_is_shortened_and_a_long_line_is_not_drawn() {
    let chain: String = (0..200).map(|n| format!("//go:noinline\nfunc f{n}(p *int) {{ f{}(p) }}\n", n + 1)).collect();
    let rest = "var kept *int\nfunc f200(p *int) { kept = p }\n";
    let source = |comment: &str| format!("package main\nfunc main() {{ f0(new(int)) }} //{comment}\n{chain}{rest}");
    let scratch = Scratch::new(&[("a/a.go", &source("")), ("b/b.go", &source(&"x".repeat(5000)))]);
    for line in ["a/a.go:2", "b/b.go:2"] {
        let ran = scratch.goesc(&["explain", line]);
        assert!(ran.says(0, &["more steps", "package variable `kept`"]).stdout.len() < 5000);
    }
}

#[test]
fn a_wrong_target_is_named() {
    let scratch = shop("main.go");
    scratch.goesc(&["explain", "main.go:99"]).refuses(&["main.go has no line 99"]);
    scratch.goesc(&["explain", "gone.go:1"]).refuses(&["gone.go: no such file"]);
    scratch.goesc(&["explain", "store:3"]).refuses(&["store is not a Go file"]);
    scratch.goesc(&["explain", "--in", "./store", "main.go"]).refuses(&["not part of that program"]);
}

/// Each file in `advice` has a `before` function, the advice that its top site must get, and an `after` that takes it.
#[test]
fn following_each_kind_of_advice_at_least_halves_the_count() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/advice");
    let driver = fs::read_to_string(format!("{folder}/main.go")).unwrap();
    for path in
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("main.go"))
    {
        let source = fs::read_to_string(&path).unwrap();
        let advice = source.lines().next().and_then(|line| line.strip_prefix("// Advice: ")).unwrap();
        let scratch = Scratch::new(&[("main.go", &driver), ("case.go", &source)]);
        let run = |step| (scratch.goesc(&["run", "--stats-json=s.json", ".", step]), scratch.json("s.json"));
        let ((printed, before), (again, after)) = (run("before"), run("after"));
        again.prints(&printed.says(0, &[]).stdout);
        let [old, new] = [&before, &after].map(|stats| stats["heap"]["objects"].as_u64().unwrap());
        assert!(old >= 900 && 2 * new <= old, "{}: from {old} to {new} objects", path.display());
        let top = &before["sites"][0];
        let line = format!("{}:{}", top["file"].as_str().unwrap(), top["line"]);
        scratch.goesc(&["explain", &line]).says(0, &["Help", advice]);
    }
}

also_with_go!(
    a_line_that_only_lets_something_escape_shows_what,
    a_call_of_the_library_is_explained_too,
    the_path_is_followed_into_callees_in_other_packages,
    the_summary_names_a_command_that_explains_its_top_site,
    following_each_kind_of_advice_at_least_halves_the_count,
);
