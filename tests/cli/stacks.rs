//! Call stacks in the statistics, the summary and the profiles.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value;

use crate::{Scratch, words};

/// The heap objects of each stack, which is spelt as its functions from the outermost on.
pub fn stacks(stats: &Value, stacks: &Value) -> BTreeMap<String, u64> {
    let at = |table: &str, index: &Value| index.as_u64().map(|index| &stats[table][index as usize]);
    let mut sums = BTreeMap::new();
    for stack in stacks.as_array().unwrap() {
        let calls = std::iter::successors(at("calls", &stack["call"]), |call| at("calls", &call["caller"]));
        let names = calls.map(|call| at("frames", &call["frame"]).unwrap()["function"].as_str().unwrap());
        let mut names: Vec<_> = names.filter(|&name| name != "runtime.main").collect();
        names.reverse();
        *sums.entry(names.join(" ").replace("main.", "")).or_default() += stack["heap_objects"].as_u64().unwrap();
    }
    sums
}

fn measured(source: &str, flags: &[&str]) -> Value {
    let scratch = Scratch::new(&[("main.go", source)]);
    scratch.goesc(&[&["run", "--stats-json=s.json"], flags, &["main.go"]].concat()).prints("");
    scratch.json("s.json")
}

/// The objects that were made under a function, in every tier.
#[track_caller]
fn check_under(source: &str, wanted: &[(&str, u64)]) {
    for tier in ["--jit=off", "--jit=on", "--jit=eager", "--jit=hasty"] {
        let stats = measured(source, &[tier]);
        let all = stacks(&stats, &stats["stacks"]);
        assert_eq!(stats["heap"]["objects"], all.values().sum::<u64>());
        assert!(stats["calls"].as_array().unwrap().len() < 500, "recursion is folded");
        for &(calls, objects) in wanted {
            let under = all.iter().filter(|(stack, _)| format!(" {stack} ").contains(&format!(" {calls} ")));
            assert_eq!(under.map(|(_, objects)| objects).sum::<u64>(), objects, "{tier}, under {calls}: {all:#?}");
        }
    }
}

const CALLERS: &str = "package main

import \"container/list\"

var (
	kept  *[4]int
	large *[4096]byte
	queue = list.New()
)

func fresh() { kept = new([4]int) }

func hot() { fresh() }

//go:noinline
func cold() { fresh() }

func load() { queue.PushBack(nil) }

func main() {
	for i := range 3000 {
		hot()
		if i < 300 {
			cold()
		}
		if i < 1000 {
			load()
		}
		if i < 100 {
			large = new([4096]byte)
		}
	}
}
";

#[test]
fn stacks_pass_through_inlined_calls_and_into_the_library() {
    let inside = "main load container/list.(*List).PushBack";
    check_under(CALLERS, &[("main hot fresh", 3000), ("main cold fresh", 300), (inside, 1000)]);
}

#[test]
fn the_summary_groups_inlined_copies_and_shows_callers_and_places_inside() {
    let scratch = Scratch::new(&[("main.go", CALLERS)]);
    let copies = ["3,300 103.1 KiB main.go:11:26 func fresh()", "(2 copies, by inlining)"];
    let callers = ["3,000 93.8 KiB from main.hot main.go:13", "300 9.4 KiB from main.cold main.go:16"];
    let library = ["main.go:18:29", "in list.(*List).insert", "list.go:", "from main.main main.go:27"];
    scratch.goesc(&["run", "--stats", "main.go"]).says(0, &[&copies[..], &callers, &library, &["main.go:30"]].concat());
    scratch.goesc(&["run", "--stats-by=bytes", "main.go"]).says(0, &["site 100 400.0 KiB main.go:30", "main.go:11"]);
}

/// The two callers have frames of one size, so the deep frames lie at the same addresses under each.
#[test]
fn deep_stacks_keep_their_outermost_calls() {
    let source = "package main
        type tree struct{ left, right *tree }
        var kept *tree
        func down(n int) { if kept = new(tree); n > 0 { down(n - 1) } }
        func up(n int) { if n > 0 { up(n - 1) }; kept = new(tree) }
        func bottom(n int) { if n > 0 { bottom(n - 1) } else { kept = new(tree) } }
        func even(n int) *tree { if n == 0 { return nil }; return &tree{odd(n - 1), odd(n - 1)} }
        func odd(n int) *tree { if n == 0 { return nil }; return &tree{even(n - 1), even(n - 1)} }
        //go:noinline
        func first(n int) { bottom(n) }
        //go:noinline
        func second(n int) { bottom(n) }
        func main() {
            down(199_999)
            up(99_999)
            for n := range 100 { first(n * 100); second(n * 100); second(n * 100) }
            done := make(chan *tree)
            go func() { done <- even(16) }()
            <-done
        }";
    let wanted =
        [("main down", 200_000), ("main up", 100_000), ("first", 100), ("second", 200), ("func1 even", 65_535)];
    check_under(source, &[&wanted[..], &[("odd", 65_534)]].concat());
}

/// At some depth a frame ends just where its chunk of the stack does, and another chunk may lie right after that one.
#[test]
fn a_call_at_the_edge_of_a_chunk_has_its_true_caller() {
    let source = "package main
        import \"strings\"
        var kept string
        //go:noinline
        func descend(depth int) {
            if depth > 0 { descend(depth - 1); return }
            kept = strings.Repeat(\"ab\", 40)
            kept = strings.Repeat(\"cd\", 40)
        }
        //go:noinline
        func shift(levels, depth int) { if levels > 0 { shift(levels-1, depth) } else { descend(depth) } }
        func main() { for levels := range 8 { for depth := range 3000 { shift(levels, depth) } } }";
    for mode in ["--escape=off", "--escape=go", "--escape=precise"] {
        let stats = measured(source, &[mode, "--jit=off"]);
        let on_line = |line: u64| -> u64 {
            let sites = stats["sites"].as_array().unwrap().iter().filter(|site| site["line"] == line);
            sites.map(|site| site["heap_objects"].as_u64().unwrap()).sum()
        };
        assert_eq!(on_line(7), on_line(8), "{mode}");
    }
}

#[test]
fn what_the_librarys_goroutines_make_is_charged_to_the_call_that_started_them() {
    let source = "package main
        import (\"context\"; \"time\")
        type node struct{ next *node }
        type maker struct{}
        func (maker) make() *node { return &node{} }
        var source interface{ make() *node } = &struct{ maker }{}
        var list *node
        func main() {
            list = source.make()
            ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
            defer cancel()
            <-ctx.Done()
        }";
    let stats = measured(source, &[]);
    let sites = stats["sites"].as_array().unwrap();
    assert!(sites.iter().all(|site| site["file"] != "<autogenerated>"), "{sites:#?}");
    assert!(sites.iter().any(|site| site["line"] == 5 && site["heap_objects"] == 1), "{sites:#?}");
}

#[test]
fn initialisation_regions_and_merged_variables_are_told_apart() {
    let source = "package main
        var table []*[4]int
        var p, q *int32
        func fill() { table = append(table[:0:0], new([4]int)) }
        func init() { fill() }
        //go:noinline
        func sized(n int) int { return len(make([]int, n)) }
        func main() {
            for range 10 { fill(); sized(100) }
            a := int32(1)
            b := int32(2)
            p, q = &a, &b
        }";
    let stats = measured(source, &["--escape=precise"]);
    let site = |text: &str| stats["sites"].as_array().unwrap().iter().find(|site| site["text"] == text).unwrap();
    let (heap, sized) = (&stats["heap"], site("make([]int, n)"));
    assert_eq!([&heap["objects"], &heap["init_objects"], &stats["region"]["objects"]], [23, 2, 10]);
    assert!(heap["peak_bytes"].as_u64() <= heap["bytes"].as_u64());
    assert!(sized["placement"] == "region" && sized["region_objects"] == 10 && sized["stack_objects"] == 0, "{sized}");
    assert!(site("a")["merged"][0] == "b" && site("b")["merged"][0] == "a");
    assert_eq!([&site("a")["heap_objects"], &site("b")["heap_objects"]], [1, 0]);
    let scratch = Scratch::new(&[("main.go", source)]);
    let ran = scratch.goesc(&["run", "--stats", "--escape=precise", "main.go"]);
    ran.says(0, &["before main 2 objects", "region 10 objects", "one object with b"]);
    scratch.goesc(&["explain", "main.go:11"]).says(0, &["Go puts it in one object with a"]);
}

#[test]
#[ignore = "needs Go"]
fn profiles_cancel_out_against_gos() {
    crate::libraries::show_go();
    let write = "\truntime.GC()\n\tfile, _ := os.Create(os.Args[1])\n\tpprof.Lookup(\"allocs\").WriteTo(file, 0)\n}\n";
    let imports = "import (\"container/list\"; \"os\"; \"runtime\"; \"runtime/pprof\")";
    let source = CALLERS.replace("import \"container/list\"", imports).replace("\t}\n}\n", &format!("\t}}\n{write}"));
    let scratch = Scratch::new(&[("main.go", &source)]);
    let go = |arguments: &[&str]| {
        let mut command = Command::new("go");
        command.args(arguments).env("GODEBUG", "memprofilerate=1").current_dir(scratch.path(""));
        let output = command.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        words(&String::from_utf8(output.stdout).unwrap())
    };
    go(&["build", "-o", "main", "main.go"]);
    Command::new(scratch.path("main"))
        .arg(scratch.path("go.prof"))
        .env("GODEBUG", "memprofilerate=1")
        .status()
        .unwrap();
    scratch.goesc(&["run", "-memprofile=flag.prof", "main.go", "own.prof"]).prints("");
    for profile in ["flag.prof", "own.prof"] {
        let top = ["tool", "pprof", "-top", "-lines", "-sample_index=alloc_objects", "-focus=fresh|load"];
        let alone = go(&[&top[..], &[profile]].concat());
        assert!(alone.contains("accounting for 4300,") && alone.contains("main.cold"), "{alone}");
        let difference = go(&[&top[..], &["-diff_base", profile, "go.prof"]].concat());
        assert!(difference.contains("accounting for 0,") && !difference.contains("main.cold"), "{difference}");
    }
}

also_with_go!(
    stacks_pass_through_inlined_calls_and_into_the_library,
    the_summary_groups_inlined_copies_and_shows_callers_and_places_inside,
    what_the_librarys_goroutines_make_is_charged_to_the_call_that_started_them,
    initialisation_regions_and_merged_variables_are_told_apart,
);
