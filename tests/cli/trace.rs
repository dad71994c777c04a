//! `goesc trace`: its text, and its recording against the statistics. `html/trace.rs` steps through the page.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::{Ran, Scratch};

const MODES: [&str; 3] = ["off", "go", "precise"];

/// One of the project's programs, with fewer rounds.
pub fn program(name: &str) -> Scratch {
    let source = fs::read_to_string(format!("{}/programs/{name}.go", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Scratch::new(&[("main.go", &source.replace("range 1000 {", "range 5 {"))])
}

fn story(scratch: &Scratch, mode: &str) -> Value {
    let page = scratch.read("r.html");
    let rest = page.split_once(&format!("id=\"story-{mode}\"")).unwrap().1.split_once('>').unwrap().1;
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

/// Traces a whole run, and checks it against the statistics of one that isn't traced. Returns how many heap objects were drawn.
fn check_against_statistics(scratch: &Scratch, flags: &[&str]) -> usize {
    let mode = flags[0].strip_prefix("--escape=").unwrap();
    let plain = scratch.goesc(&[&["run", "--seed=1", "--stats-json=s.json"], flags, &["main.go"]].concat());
    let traced = scratch.goesc(&[&["trace", "--steps=100000", "--html=r.html"], flags, &["main.go"]].concat());
    assert_eq!((traced.status, &traced.stdout), (plain.status, &plain.stdout), "{}", traced.stderr);
    let (stats, story) = (scratch.json("s.json"), story(scratch, mode));

    // Objects and bytes, by the line and the text of what made them.
    let (mut counted, mut made) = (BTreeMap::new(), BTreeMap::new());
    let add = |sums: &mut BTreeMap<_, (u64, u64)>, key, objects: &Value, bytes: &Value| {
        let sum = sums.entry(key).or_default();
        *sum = (sum.0 + number(objects), sum.1 + number(bytes));
    };
    for (row, home) in list(&stats["sites"]).flat_map(|row| [(row, "heap"), (row, "region")]) {
        let (objects, bytes) = (&row[format!("{home}_objects")], &row[format!("{home}_bytes")]);
        if number(objects) > 0 {
            add(&mut counted, (home, row["text"].as_str().unwrap()), objects, bytes);
        }
    }
    let (mut cells, mut in_heap, mut drawn) = (BTreeMap::new(), 0, BTreeMap::new());
    for step in list(&story["steps"]) {
        for batch in list(&step["made"]).filter(|batch| batch["home"] != "frame") {
            let text = story["origins"][number(&batch["origin"]) as usize]["text"].as_str().unwrap();
            add(&mut made, (batch["home"].as_str().unwrap(), text), &batch["objects"], &batch["bytes"]);
            in_heap += if batch["home"] == "heap" { number(&batch["objects"]) } else { 0 };
        }
        in_heap -= number(&step["swept"]["objects"]);
        list(&step["erased"]).for_each(|id| _ = cells.remove(&number(id)));
        cells.extend(list(&step["cells"]).map(|cell| (number(&cell["id"]), cell)));
        let objects = Vec::from_iter(cells.values().filter(|cell| cell["home"] == "heap"));
        assert!(number(&step["heap"][0]) == in_heap && objects.len() as u64 <= in_heap, "{flags:?}: {step}");
        drawn.extend(objects.into_iter().map(|cell| (number(&cell["id"]), *cell)));
        // The collector's invariant, as the picture shows it.
        for cell in cells.values().filter(|cell| cell["home"] == "heap" && cell["isGarbage"].is_null()) {
            let mut targets = list(&cell["rows"]).filter_map(|row| cells.get(&row["to"][0].as_u64()?));
            assert!(targets.all(|target| target["home"] != "frame" || mode == "precise"), "{flags:?}: {cell}");
        }
    }
    assert_eq!(made, counted, "{flags:?}");
    drawn.len()
}

#[test]
fn the_tour_has_the_objects_that_the_statistics_count() {
    for name in ["1_returned", "2_parameters", "3_fields", "4_containers", "5_interfaces", "6_closures", "7_too_large"]
    {
        let scratch = program(&format!("tour/{name}"));
        let drawn = MODES.map(|mode| check_against_statistics(&scratch, &[&format!("--escape={mode}"), "-gcflags=-l"]));
        assert!(drawn[0] >= drawn[1] && drawn[1] >= 5 && drawn[1] > drawn[2], "{name}: {drawn:?}");
    }
}

#[test]
fn so_do_programs_that_panic_yield_and_collect() {
    check_against_statistics(&program("precise/summaries"), &["--escape=go"]);
    for name in ["error_chains", "goroutine_basics", "range_func_control", "recover_rules", "generic_methods"] {
        let scratch = program(&format!("language/{name}"));
        check_against_statistics(&scratch, &["--escape=go", "--gc-stress"]);
        check_against_statistics(&scratch, &["--escape=precise"]);
    }
}

const LIST: &str = "package main

import \"runtime\"

type node struct {
	name string
	next *node
}

//go:noinline
func push(head *node, name string) *node { return &node{name, head} }

func main() {
	list := push(push(nil, \"a\"), \"b\\x1b[2J\")
	list.next = nil
	runtime.GC()
	println(list.name == \"\")
}
";

#[test]
fn the_text_has_calls_objects_garbage_and_collections() {
    let ran = Scratch::new(&[("main.go", LIST)]).goesc(&["trace", "main.go"]);
    ran.says(
        0,
        &[
            "call push(head = nil, name = \"a\")",
            "heap: &node{...} (24 B): returned",
            "push returns →node#1",
            "call push(head = →node#1, name = \"b\\u{1b}[2J\")",
            "list.next = nil",
            "garbage: node#1",
            "swept: 1 object (24 B), by 1 collection",
            "The program ended after",
        ],
    );
}

#[test]
fn a_long_run_is_traced_from_a_function_and_says_where_it_stopped() {
    let scratch = program("tour/1_returned");
    let ran = scratch.goesc(&["trace", "--from=byPointer", "--steps=2", "main.go"]);
    ran.says(0, &["30 1 main.go:18 call byPointer(n = 0), inlined", "The trace stops after 2 steps, at main.go:19"]);
    scratch.goesc(&["trace", "--from=nothing", "main.go"]).says(1, &["--from=nothing: the run called no function"]);
    scratch.goesc(&["trace", "--steps=100001", "main.go"]).says(2, &["100000"]);
}

#[test]
fn a_crash_ends_the_trace_and_keeps_its_status() {
    let scratch = Scratch::new(&[("main.go", "package main\n\nfunc main() {\n\tvar p *int\n\t*p = 1\n}\n")]);
    scratch.goesc(&["trace", "main.go"]).says(2, &["nil pointer", "p = nil", "The program crashed after 3 steps"]);
}

#[test]
fn the_other_modes_of_a_page_touch_nothing_outside() {
    let source = "package main

import (\"fmt\"; \"io\"; \"os\")

func main() {
	fmt.Println(\"begun\")
	input, _ := io.ReadAll(os.Stdin)
	log, _ := os.OpenFile(\"log\", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	log.Write(append(input, '!'))
}
";
    let scratch = Scratch::new(&[("main.go", source)]);
    let ran = Ran::of(scratch.command(&["trace", "--html=r.html", "main.go"]), "once");
    assert_eq!((ran.stdout.as_str(), scratch.read("log").as_str()), ("begun\n", "once!"));
    let conclusions = MODES.map(|mode| story(&scratch, mode)["conclusion"].as_str().unwrap().to_owned());
    assert!(conclusions[1].starts_with("The program ended after 7 steps"), "{conclusions:?}");
    assert!(
        [0, 2].iter().all(|&mode| conclusions[mode].starts_with("This mode stops after 2 steps")),
        "{conclusions:?}"
    );
}

#[test]
fn a_snippet_from_stdin_is_traced_in_every_mode() {
    let (scratch, code) = (Scratch::new(&[]), "var kept *int\nfunc keep(p *int) { kept = p }\nn := 7\nkeep(&n)\n");
    Ran::of(scratch.command(&["trace", "-"]), code)
        .says(0, &["prog.go:3 n := 7", "heap: n (8 B)", "call keep(p = →n#1)"]);
    Ran::of(scratch.command(&["trace", "--html=r.html", "-"]), code).says(0, &["ended after 8 steps"]);
    assert!(MODES.iter().all(|mode| story(&scratch, mode)["files"]["prog.go"][2] == "n := 7"));
}

also_with_go!(the_tour_has_the_objects_that_the_statistics_count, the_other_modes_of_a_page_touch_nothing_outside);
