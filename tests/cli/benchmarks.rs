//! Figures per benchmark and per operation, in the statistics, `diff` and `compare`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::stacks::stacks;
use crate::{Scratch, interrupt};

const SHARED: &str = "package shared

var Kept *[4]int

//go:noinline
func Make(n int) {
	for range n {
		Kept = new([4]int)
	}
}
";

const FIRST: &str = "package first

import (\"m/shared\"; \"testing\")

var table *[1000]int

func init() { shared.Make(7) }

func BenchmarkReset(b *testing.B) {
	shared.Make(1000)
	b.ResetTimer()
	table = new([1000]int)
	for range b.N {
		shared.Make(3)
	}
}

func BenchmarkPaused(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		shared.Make(50)
		b.StartTimer()
		shared.Make(2)
	}
	shared.Make(1000)
}
";

const SECOND: &str = "package second

import (\"m/shared\"; \"testing\")

func TestFine(t *testing.T) {}

func BenchmarkOuter(b *testing.B) {
	shared.Make(1000)
	b.Run(\"none\", func(b *testing.B) {})
	b.Run(\"five\", func(b *testing.B) { shared.Make(5 * b.N) })
}
";

fn module() -> Scratch {
    Scratch::new(&[
        ("go.mod", "module m\n\ngo 1.26\n"),
        ("shared/shared.go", SHARED),
        ("first/first_test.go", FIRST),
        ("second/second_test.go", SECOND),
    ])
}

#[test]
fn one_report_has_the_timed_part_of_every_benchmark() {
    let scratch = module();
    let reports = ["--stats", "--stats-json=s.json", "--html=r.html"];
    let ran = scratch
        .goesc(&[&["test", "-bench=.", "-benchmem", "-benchtime=100x", "-count=2", "./..."], &reports[..]].concat());
    let printed = ["3 allocs/op", "2 allocs/op", "0 allocs/op", "5 allocs/op"];
    let summary =
        ["m/first.BenchmarkReset: 3.01 objects, 178 B in each of 200 operations", "3 96 B shared/shared.go:8"];
    ran.says(0, &[&printed[..], &summary, &["from first.BenchmarkReset first/first_test.go:14"]].concat());
    assert_eq!(ran.stderr.matches("goesc: --escape").count(), 1);
    let stats = scratch.json("s.json");
    let wanted =
        [("BenchmarkReset", 602), ("BenchmarkPaused", 400), ("BenchmarkOuter/none", 0), ("BenchmarkOuter/five", 1000)];
    assert_eq!(stats["benchmarks"].as_array().unwrap().len(), wanted.len());
    for (benchmark, (name, objects)) in stats["benchmarks"].as_array().unwrap().iter().zip(wanted) {
        let sites = benchmark["sites"].as_array().unwrap().iter().map(|site| site["heap_objects"].as_u64().unwrap());
        assert!(benchmark["name"] == name && benchmark["operations"] == 200, "{benchmark}");
        assert_eq!([sites.sum::<u64>(), stacks(&stats, &benchmark["stacks"]).values().sum()], [objects; 2], "{name}");
    }
    let shared: Vec<_> =
        stats["sites"].as_array().unwrap().iter().filter(|site| site["file"] == "shared/shared.go").collect();
    assert!(shared.len() == 1 && shared[0]["init_objects"] == 7, "{shared:#?}");
    assert_eq!(stats["heap"]["objects"], stacks(&stats, &stats["stacks"]).values().sum::<u64>());
    assert!(scratch.read("r.html").contains("BenchmarkOuter"));
}

#[test]
fn diff_goes_by_the_operation() {
    let scratch = module();
    let measure = |times: &str, path: &str| {
        scratch.goesc(&["test", "-bench=.", "-benchtime", times, "--stats-json", path, "./..."])
    };
    let diff = |old, new| scratch.goesc(&["diff", "--max-growth=0", old, new]);
    measure("100x", "old.json");
    measure("700x", "same.json");
    diff("old.json", "same.json").says(0, &["Every site allocates as much as before."]);
    diff("same.json", "old.json").says(0, &["Every site allocates as much as before."]);
    // As many objects in all, in half as many operations.
    scratch.write("second/second_test.go", &SECOND.replace("5 *", "10 *").replace("none", "nothing"));
    measure("50x", "new.json");
    let site = ["m/second.BenchmarkOuter/five, per operation:", "5 10 +5 +160 B shared/shared.go:8"];
    let alone = ["BenchmarkOuter/none is only in the old run", "BenchmarkOuter/nothing is only in the new run"];
    diff("old.json", "new.json").says(1, &[&site[..], &alone, &["five: objects/op grew from 5 to 10"]].concat());
    scratch.write("odd.json", &scratch.read("old.json").replace("\"operations\": 100", "\"operations\": 0"));
    diff("odd.json", "old.json").refuses(&["odd.json is not a --stats-json file"]);
}

#[test]
fn compare_takes_tests_and_benchmarks() {
    let scratch = module();
    let ran = scratch.goesc(&["compare", "-bench=Paused|Outer", "./..."]);
    ran.says(0, &["heap objects per operation", "2 2 2 m/first.BenchmarkPaused", "The tests pass in every mode."]);
    scratch.write("second/second_test.go", &SECOND.replace("T) {}", "T) { t.Error(\"broken\") }"));
    scratch.goesc(&["compare", "./second"]).says(0, &["The tests fail in every mode.", "broken"]);
}

#[test]
fn an_interrupted_run_of_several_packages_still_writes_its_report() {
    let scratch = module();
    scratch.write("second/second_test.go", &SECOND.replace("T) {}", "T) { println(\"ready\"); for {} }"));
    let mut command = scratch.command(&["test", "--stats-json=s.json", "./..."]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let signal = interrupt(&mut child, |child| {
        BufReader::new(child.stdout.as_mut().unwrap()).lines().find(|line| line.as_ref().unwrap() == "ready");
    });
    let stats = scratch.json("s.json");
    assert!(signal == Some(2) && stats["ending"] == "interrupted" && stats["heap"]["init_objects"].as_u64() >= Some(7));
}

also_with_go!(
    one_report_has_the_timed_part_of_every_benchmark,
    diff_goes_by_the_operation,
    compare_takes_tests_and_benchmarks
);
