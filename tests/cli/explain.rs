//! `goesc explain`, and the advice that it gives.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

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
fn a_line_that_stays_off_the_heap_says_why() {
    let scratch = shop("main.go");
    let reason = "./main.go:12:11: &store.Item{} stays on the stack: no pointer to it outlives the call of main";
    scratch.goesc(&["explain", "main.go:12:11"]).says(0, &[reason, "1. this `store.Item`", "2. assigned to `local`"]);
    scratch.goesc(&["explain", "main.go:9"]).prints("main.go:9: nothing here uses the heap\n");
}

const PARAMETERS: &str = "package main

type box struct{ n *int }

var kept *int

func read(b *box) int { return *b.n }
func keep(b *box) { kept = b.n }
func same(b *box) *box { return b }
func pass(n *int) { store(n) }
func store(n *int) { kept = n }

func main() {
	count := 1
	b := box{new(int)}
	read(same(&b))
	kept = nil
	var shown any = 7
	sink = shown
	_ = make([]int, count+*b.n)
}

var sink any
";

#[test]
fn each_phrase_of_m_has_its_meaning_and_a_leak_its_path() {
    let scratch = Scratch::new(&[("main.go", PARAMETERS)]);
    let says = |line: u32, parts: &[&str]| {
        let ran = scratch.goesc(&["explain", "-gcflags=-l", &format!("main.go:{line}")]);
        ran.says(0, parts);
        // The phrases are those that -m prints for the line.
        let printed = scratch.goesc(&["build", "-gcflags=-m -l", "main.go"]).stderr;
        let on_line = printed.lines().filter(|text| text.starts_with(&format!("./main.go:{line}:")));
        let glossed = ran.stdout.lines().filter_map(|text| text.strip_prefix("  ").filter(|it| it.starts_with("./")));
        assert_eq!(BTreeSet::from_iter(glossed), BTreeSet::from_iter(on_line));
    };
    says(7, &["b does not escape The function keeps nothing"]);
    says(
        8,
        &["what the pointers behind b point to escapes", "field `n`", "variable `kept`", "leaking param content: b"],
    );
    says(9, &["what b points to comes back in a result", "2. returned", "level=0 The function returns this pointer"]);
    says(10, &["what n points to escapes", "passed to store as `n`", "`kept`", "leaking param: n", "no memory leak"]);
    says(14, &["count stays on the stack: its address is never taken"]);
    says(15, &["b stays on the stack", "2. lent to same, which only returns it", "3. lent to read, which keeps no"]);
    says(18, &["escapes to heap It may outlive the call, and yet nothing is allocated here: needs no box"]);
    says(20, &["does not escape No pointer to it outlives the call, and yet it can allocate"]);
}

#[test]
fn a_line_that_only_lets_something_escape_shows_what() {
    shop("main.go").goesc(&["explain", "main.go:11"]).says(0, &["./main.go:10:2: item escapes", "passed to store.Add"]);
}

#[test]
fn a_call_of_the_library_is_explained_too() {
    shop("main.go").goesc(&["explain", "main.go:13:24"]).says(0, &["strings.Split can allocate", "Edit:", "SplitSeq"]);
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

/// Each file in `advice` has a `before` function, the advice or edit that its top site must get, and an `after` that takes it.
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
        scratch.goesc(&["explain", &line]).says(0, &[advice]);
    }
}

const ROUTES: &str = "package main

type node struct{ next *node }

var (
	first *node
	all   = map[int]*node{}
)

//go:noinline
func file(n *node, done chan *node) {
	all[len(all)] = n
	done <- n
}

//go:noinline
func build(done chan *node) *node {
	n := node{}
	inner := &node{next: &n}
	first = inner.next.next
	file(&n, done)
	return &n
}

func main() { build(make(chan *node, 1)) }
";

#[test]
fn every_route_is_shown_and_none_that_only_reads_the_object() {
    let scratch = Scratch::new(&[("main.go", ROUTES)]);
    let ran = scratch.goesc(&["explain", "main.go:18"]);
    ran.says(0, &["stored in a map", "route 2 of 3", "sent on a channel", "route 3 of 3", "returned"]);
    // A node that holds its own kind can't do so by value, and inlining would not help.
    for wrong in ["package variable", "by value", "Store values", "inlined", "loop"] {
        assert!(!ran.stdout.contains(wrong), "{}", ran.stdout);
    }
    let json: Value = serde_json::from_str(&scratch.goesc(&["explain", "--json", "main.go:18"]).stdout).unwrap();
    let last_lines =
        json[0]["routes"].as_array().unwrap().iter().map(|it| &it.as_array().unwrap().last().unwrap()["line"]);
    assert_eq!(Vec::from_iter(last_lines), [12, 13, 22]);
}

fn with_dependency(main: &str) -> Scratch {
    let kit = "package kit

var held []any

//go:noinline
func Hold(value any) { note(value) }

//go:noinline
func note(value any) { held[0] = value }

//go:noinline
func Words(n int) []string {
	if n > 9 {
		return long(n)
	}
	return short()
}

//go:noinline
func short() []string { return make([]string, 9) }

//go:noinline
func long(n int) []string { return make([]string, n) }
";
    Scratch::new(&[
        ("go.mod", "module app\n\ngo 1.26\n\nrequire example.com/kit v1.0.0\n"),
        ("vendor/modules.txt", "# example.com/kit v1.0.0\n## explicit; go 1.26\nexample.com/kit\n"),
        ("vendor/example.com/kit/kit.go", kit),
        ("main.go", &format!("package main\n\nimport \"example.com/kit\"\n\nfunc main() {{\n{main}\n}}\n")),
    ])
}

#[test]
fn a_route_is_followed_into_a_dependency() {
    let steps = ["passed to kit.Hold", "kit.go:6", "passed to kit.note", "held[0] = value", "stored in a slice"];
    with_dependency("kit.Hold(new(int))").goesc(&["explain", "main.go:6"]).says(0, &steps);
}

#[test]
fn a_call_of_a_dependency_has_the_paths_that_its_arguments_allow_or_the_measured_one() {
    let known = with_dependency("kit.Words(20)").goesc(&["explain", "main.go:6"]);
    assert!(!known.says(0, &["kit.Words allocates in every call", "kit.long is called"]).stdout.contains("short"));
    let scratch = with_dependency("for range 5 { kit.Words(size) }\n}\n\nvar size = 20\n\nfunc _() {");
    scratch.goesc(&["explain", "main.go:6"]).says(0, &["kit.long is called", "can also", "kit.short is called"]);
    scratch.goesc(&["run", "--stats-json=s.json", "."]).prints("");
    let ran = scratch.goesc(&["explain", "--measured=s.json", "main.go:6"]);
    assert!(
        !ran.says(0, &["kit.long is called", "make([]string, n)", "100% of the call's objects"])
            .stdout
            .contains("short")
    );

    let mut broken = scratch.json("s.json");
    broken["calls"][0]["caller"] = 0.into();
    scratch.write("s.json", &broken.to_string());
    scratch.goesc(&["explain", "--measured=s.json", "main.go:6"]).refuses(&["s.json is not a --stats-json file"]);
}

#[test]
#[ignore = "needs Go"]
fn a_route_ends_at_the_store_in_gos_library() {
    crate::libraries::show_go();
    let source = "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(new(int)) }\n";
    let steps = ["passed to fmt.Println", "passed to fmt.(*pp).printArg", "p.arg = arg", "stored through a pointer"];
    Scratch::new(&[("main.go", source)]).goesc(&["explain", "main.go:5"]).says(0, &steps);
}

#[test]
fn advice_names_no_loop_that_is_not_there_and_no_variable_of_the_compilers() {
    let source = "package main

var (
	use  func([]byte)
	each func(func(int) bool)
)

func once(n int) { use(make([]byte, n)) }

func often(n int) {
	for k := range n {
		use(make([]byte, k))
	}
}

func find(wanted int) int {
	for n := range each {
		if n == wanted {
			return n
		}
	}
	return 0
}

func main() {}
";
    let scratch = Scratch::new(&[("main.go", source)]);
    assert!(!scratch.goesc(&["explain", "main.go:8"]).says(0, &["Help:", "sync.Pool"]).stdout.contains("loop"));
    scratch.goesc(&["explain", "main.go:12"]).says(0, &["Help:", "out of the loop"]);
    let all = scratch.goesc(&["explain", "main.go"]);
    assert!(!all.says(0, &["the state of the range loop"]).stdout.contains(['#', '~']), "{}", all.stdout);
}

#[test]
fn advice_goes_by_a_measured_lifetime() {
    let source = "package main

type link struct{ next *link }

//go:noinline
func grow(to *link) { to.next = &link{} }

//go:noinline
func work() bool { var first link; grow(&first); return first.next.next == nil }

func main() {
	for range 500 {
		work()
	}
}
";
    let scratch = Scratch::new(&[("main.go", source)]);
    scratch.goesc(&["run", "--lifetimes", "--stats-json=s.json", "main.go"]).says(0, &[]);
    scratch.goesc(&["explain", "main.go:6"]).says(0, &["If these objects live on"]);
    scratch.goesc(&["explain", "--measured=s.json", "main.go:6"]).says(0, &["did not outlive the call of"]);
}

also_with_go!(
    a_line_that_only_lets_something_escape_shows_what,
    a_call_of_the_library_is_explained_too,
    the_path_is_followed_into_callees_in_other_packages,
    the_summary_names_a_command_that_explains_its_top_site,
    following_each_kind_of_advice_at_least_halves_the_count,
);
