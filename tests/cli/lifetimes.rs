//! `--lifetimes`.

use serde_json::{Value, json};

use crate::Scratch;

also_with_go!(
    each_site_has_the_call_that_its_objects_die_in,
    places_inside_a_library_have_their_own_lifetimes,
    each_benchmark_has_its_own_figures,
    watching_changes_neither_the_schedule_nor_the_counts,
);

const FATES: &str = include_str!("lifetimes/fates.go");

const THREE: &str = "package main

type point struct{ x, y int }

var all []*point
var measure = func(p *point) int { return p.x }

//go:noinline
func local(n int) int { return measure(&point{n, 1}) }

//go:noinline
func corner(n int) *point { return &point{n, 2} }

//go:noinline
func area(n int) int { return corner(n).y }

func main() {
	all = make([]*point, 100)
	for n := range 100 {
		all[n] = &point{local(n) + local(n) + local(n), area(n) + area(n)}
	}
}
";

fn watch(source: &str, flags: &[&str]) -> Value {
    let scratch = Scratch::new(&[("main.go", source)]);
    let ran = scratch.goesc(&[&["run", "--lifetimes", "--stats-json=s.json"], flags, &["main.go"]].concat());
    ran.says(0, &["lifetimes:"]);
    scratch.json("s.json")
}

fn list<'v>(value: &'v Value, field: &str) -> &'v [Value] {
    value[field].as_array().unwrap()
}

fn number(value: &Value, field: &str) -> u64 {
    value[field].as_u64().unwrap()
}

/// The site with the most heap objects among those that are written on a line.
#[track_caller]
fn site_at(stats: &Value, line: usize) -> &Value {
    let is_there = |site: &&Value| site.get("inlined").unwrap_or(site)["line"] == line;
    list(stats, "sites").iter().find(is_there).unwrap_or_else(|| panic!("no site on line {line}"))
}

fn parts(lifetime: &Value) -> [u64; 4] {
    ["own_call", "caller", "lived_on", "unknown"].map(|part| number(lifetime, part))
}

#[test]
fn each_site_has_the_call_that_its_objects_die_in() {
    for flag in ["--jit=off", "--jit=eager", "--jit=hasty", "-gcflags=-l", "--escape=precise", "--verify", "--leaks"] {
        let (stats, mut checked) = (watch(FATES, &[flag]), 0);
        for (line, text) in (1..).zip(FATES.lines()).filter(|(_, text)| {
            !text.starts_with("//") && ["// dies", "// lives", "// no call"].iter().any(|mark| text.contains(mark))
        }) {
            let (site, wanted) = (site_at(&stats, line), text.rsplit("// ").next().unwrap());
            let (lifetime, objects) = (&site["lifetime"], number(site, "heap_objects"));
            if objects == 0 && flag == "--escape=precise" {
                continue;
            }
            let [own, caller, lived_on, unknown] = parts(lifetime);
            let found = match lifetime["dies_in"].as_str() {
                Some(function) if own > 0 && caller == 0 => format!("dies in its own {function}"),
                Some(function) if caller == objects => format!("dies in {function}"),
                None if lived_on == objects => "lives on".to_owned(),
                None => "no call".to_owned(),
                Some(_) => lifetime.to_string(),
            };
            assert_eq!(found, wanted, "line {line} with {flag}");
            assert_eq!((own + caller + lived_on, unknown), (objects, 0), "line {line} with {flag}");
            checked += 1;
        }
        assert!(checked >= 20);
        assert_eq!(parts(&stats["lifetime"]).iter().sum::<u64>(), number(&stats["heap"], "objects"));
    }
}

#[test]
fn the_report_sorts_the_objects_in_totals_and_by_site() {
    let scratch = Scratch::new(&[("main.go", THREE)]);
    scratch.goesc(&["run", "--lifetimes", "main.go"]).says(
        0,
        &[
            "601 on the heap",
            "300 50% died in the call that made them 200 33% died in a caller 200 33% main.area 101 17% lived on",
            "objects own call a caller lived on site",
            "300 100% main.go:9:40",
            "dies in main.local",
            "200 100% main.go:12:36",
            "dies in main.area",
            "100 100% main.go:20:12",
            "lives on",
        ],
    );
    scratch.goesc(&["run", "--stats-json=s.json", "main.go"]).prints("");
    assert!(!scratch.read("s.json").contains("lifetime"));
}

#[test]
fn a_comparison_sets_what_precise_removed_beside_what_could_be() {
    let doubtful = "func(p *point) int { if p.x < 0 { all[0] = p }; return p.x }";
    let scratch = Scratch::new(&[("main.go", &THREE.replace("func(p *point) int { return p.x }", doubtful))]);
    scratch.goesc(&["compare", "--lifetimes", "--html=r.html", "main.go"]).says(
        0,
        &[
            "died in own call",
            "300 300 died in a caller 200 200 0 lived on 101 101 101",
            "83% died in a call, and no analysis could remove more. precise removed 33%.",
            "300 300 100% main.go:9:40",
            "dies in main.local",
            "Stdout and the exit status are the same in every mode.",
        ],
    );
    assert!(scratch.read("r.html").contains("Of its heap objects, 100% died in main.area"));
}

#[test]
fn places_inside_a_library_have_their_own_lifetimes() {
    let source = "package main

import \"container/list\"

var kept = list.New()

//go:noinline
func push(to *list.List, n int) { to.PushBack(nil) }

//go:noinline
func passing(n int) int {
	own := list.New()
	push(own, n)
	return own.Len()
}

func main() {
	for n := range 100 {
		passing(n)
		push(kept, n)
	}
}
";
    let stats = watch(source, &[]);
    let site = list(&stats, "sites").iter().position(|site| site["line"] == 8).unwrap();
    assert_eq!(parts(&stats["sites"][site]["lifetime"]), [0, 100, 100, 0]);
    let stacks = list(&stats, "stacks").iter().filter(|stack| stack["site"] == site);
    let ends = Vec::from_iter(stacks.map(|stack| (&stack["lifetime"]["dies_in"], parts(&stack["lifetime"]))));
    assert_eq!(ends, [(&json!("main.passing"), [0, 100, 0, 0]), (&Value::Null, [0, 0, 100, 0])]);
}

#[test]
fn each_benchmark_has_its_own_figures() {
    let package = "package NAME

var kept []*int

//go:noinline
func fresh() *int { return new(int) }

//go:noinline
func read() int { return *fresh() }
";
    let tests = "package NAME

import \"testing\"

func BenchmarkRead(b *testing.B) {
	for range b.N { read() }
}

func BenchmarkKeep(b *testing.B) {
	kept = make([]*int, b.N)
	b.ResetTimer()
	for n := range b.N { kept[n] = fresh() }
}
";
    let scratch = Scratch::new(&[("go.mod", "module m\n\ngo 1.26\n")]);
    for name in ["a", "b"] {
        scratch.write(&format!("{name}/code.go"), &package.replace("NAME", name));
        scratch.write(&format!("{name}/code_test.go"), &tests.replace("NAME", name));
    }
    let ran = scratch.goesc(&["test", "--lifetimes", "--stats-json=s.json", "-bench=.", "-benchtime=50x", "./..."]);
    ran.says(
        0,
        &["m/a.BenchmarkRead: heap objects per operation: 1", "dies in a.read", "m/b.BenchmarkKeep", "lives on"],
    );
    assert_eq!(ran.stderr.matches("lifetimes:").count(), 1);
    let stats = scratch.json("s.json");
    let ends = Vec::from_iter(list(&stats, "benchmarks").iter().map(|timed| &timed["lifetime"]["dies_in"]));
    assert_eq!(ends, [&json!("m/a.read"), &Value::Null, &json!("m/b.read"), &Value::Null]);
}

#[test]
fn a_large_heap_is_surveyed_seldom_and_still_tells() {
    let source = "package main

type node struct{ next *node }

var head, sink *node

//go:noinline
func scratch(n int) {
	if fresh := new(node); n < 0 { sink = fresh }
}

func main() {
	for range 300_000 { head = &node{head} }
	for n := range 300_000 { scratch(n); request() }
}

//go:noinline
func begin() { sink = new(node) }

//go:noinline
func request() { begin(); sink = nil }
";
    let stats = watch(source, &[]);
    let scratch = &site_at(&stats, 9)["lifetime"];
    assert_eq!(scratch["dies_in"], "main.scratch");
    assert!((1..30).contains(&number(scratch, "watched")), "{scratch}");
    assert_eq!(site_at(&stats, 18)["lifetime"]["dies_in"], "main.request");
    assert_eq!(parts(&site_at(&stats, 13)["lifetime"]), [0, 0, 300_000, 0]);
}

#[test]
fn objects_are_followed_out_of_a_deep_mutual_recursion() {
    let source = "package main

type node struct{ next *node }

func descend(depth int) *node {
	if depth == 0 { return nil }
	return &node{back(depth - 1)}
}

//go:noinline
func back(depth int) *node { return descend(depth) }

//go:noinline
func deep() bool { return descend(50_000) == nil }

func main() {
	for range 3 { deep() }
}
";
    let stats = watch(source, &[]);
    assert_eq!(stats["lifetime"]["callers"], json!([{"function": "main.deep", "objects": stats["heap"]["objects"]}]));
}

#[test]
fn a_site_that_changes_its_ways_in_a_large_heap_is_watched_again() {
    let source = "package main

type node struct{ next *node }

var head *node

//go:noinline
func fresh(next *node) *node { return &node{next} }

//go:noinline
func passing() bool { return fresh(nil) == nil }

func main() {
	for range 300_000 { head = fresh(head) }
	for range 600_000 { passing() }
}
";
    assert_eq!(parts(&site_at(&watch(source, &[]), 8)["lifetime"]), [0, 600_000, 300_000, 0]);
}

#[test]
fn calls_that_the_end_of_the_run_cuts_short_count_too() {
    let source = "package main

import \"os\"

var sink, kept *int

//go:noinline
func last(end func()) {
	sink = new(int)
	kept = new(int)
	sink = nil
	end()
}

func main() { last(func() { END }) }
";
    for (end, status) in [("os.Exit(3)", 3), ("panic(os.Args[0])", 2), ("_ = os.Args; select {}", 2)] {
        let scratch = Scratch::new(&[("main.go", &source.replace("END", end))]);
        let ran = scratch.goesc(&["run", "--lifetimes", "main.go"]);
        ran.says(status, &["main.go:9:", "dies in main.last", "main.go:10:", "lives on"]);
    }
}

#[test]
fn watching_changes_neither_the_schedule_nor_the_counts() {
    let source = "package main

import (
	\"fmt\"
	\"math/rand\"
	\"sync\"
)

var turns []int
var last *int

func fresh(n int) bool {
	last = &n
	if n%3 == 0 { return true }
	return false
}

func main() {
	var done sync.WaitGroup
	owner := -1
	for id := range 3 {
		done.Go(func() {
			for n := range 200_000 {
				for again := n; fresh(again); again++ {}
				if owner != id { owner, turns = id, append(turns, n) }
			}
		})
	}
	done.Wait()
	fmt.Println(turns, rand.Int())
}
";
    let scratch = Scratch::new(&[("main.go", source)]);
    let run = |flags: &[&str]| {
        let ran = scratch.goesc(&[&["run", "--seed=1", "--stats-json=s.json"], flags, &["main.go"]].concat());
        let stats = scratch.json("s.json");
        (ran.stdout, stats["heap"]["objects"].clone(), stats["stack"]["objects"].clone(), stats["gc"]["cycles"].clone())
    };
    let plain = run(&[]);
    assert!(plain.0.split(' ').count() > 5, "the goroutines took turns: {}", plain.0);
    assert_eq!(run(&["--lifetimes"]), plain);
    let lifetime = scratch.json("s.json")["lifetime"].clone();
    assert_eq!(run(&["--lifetimes", "--jit=off"]), plain);
    assert_eq!(scratch.json("s.json")["lifetime"], lifetime);
}
