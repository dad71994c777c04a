//! `goesc test`. The expected text is what `go test` prints.

use crate::{Ran, Scratch};

const LIBRARY: &str =
    "package lib\n\nvar Kept *int\n\nfunc Keep(n int) { Kept = &n }\n\nfunc double(n int) int { return 2 * n }\n";

const INTERNAL: &str = r#"package lib

import (
	"os"
	"testing"
)

var Double = double

func TestData(t *testing.T) {
	if _, err := os.Stat("testdata/x"); err != nil || !testing.Testing() {
		t.Fatal(err)
	}
}

func Testify() {}

func BenchmarkKeep(b *testing.B) {
	for b.Loop() {
		Keep(1)
	}
}
"#;

const EXTERNAL: &str = r#"package lib_test

import (
	"fmt"

	"m/lib"
)

func ExampleKeep() {
	fmt.Print(lib.Double(2), "\n\n  // x") // not this
	// Output:
	// 4
	//
	//   // x
}

func Example_unordered() {
	fmt.Println("b\na")
	/* Unordered output:
a
b */
}

func Example_compiledOnly() { panic(0) }
"#;

fn module() -> Scratch {
    Scratch::new(&[
        ("go.mod", "module m\ngo 1.26\n"),
        ("main.go", "package main\nfunc main() {}\n"),
        ("lib/lib.go", LIBRARY),
        ("lib/lib_test.go", INTERNAL),
        ("lib/example_test.go", EXTERNAL),
        ("lib/testdata/x", ""),
    ])
}

/// The status, and stdout with each time as `T`.
fn timeless(ran: Ran) -> (i32, String) {
    let is_time = |word: &str| word.strip_suffix('s').is_some_and(|number| number.parse::<f64>().is_ok());
    let words = ran.stdout.split_inclusive(['\t', '\n', ' ', '(', ')']).map(|word| {
        let (text, end) = word.split_at(word.len() - 1);
        if is_time(text) { format!("T{end}") } else { word.to_owned() }
    });
    (ran.status, words.collect())
}

#[test]
fn a_list_of_packages_gets_a_line_each() {
    let scratch = module();
    assert_eq!(timeless(scratch.goesc(&["test", "./..."])), (0, "?   \tm\t[no test files]\nok  \tm/lib\tT\n".into()));
    assert_eq!(
        timeless(scratch.goesc(&["test", "./lib", "-run", "None"])),
        (0, "ok  \tm/lib\tT [no tests to run]\n".into())
    );
}

#[test]
fn internal_tests_and_external_examples_run_in_the_packages_folder() {
    let passes = ["TestData", "ExampleKeep", "Example_unordered"]
        .map(|name| format!("=== RUN   {name}\n--- PASS: {name} (T)\n"));
    assert_eq!(timeless(module().goesc(&["test", "-v", "m/lib"])), (0, passes.concat() + "PASS\nok  \tm/lib\tT\n"));
}

#[test]
fn benchmarks_count_allocations_and_take_the_statistics_flags() {
    let scratch = module();
    let ran = scratch.goesc(&[
        "test",
        "-run=^$",
        "-bench",
        ".",
        "-benchmem",
        "-benchtime=100x",
        "--stats-json=s.json",
        "./...",
    ]);
    let row: Vec<_> =
        ran.stdout.lines().find(|line| line.starts_with("BenchmarkKeep")).unwrap().split_whitespace().collect();
    assert_eq!((row[1], &row[4..]), ("100", &["8", "B/op", "1", "allocs/op"][..]));
    assert!(ran.stdout.contains("pkg: m/lib\n") && scratch.read("s.json").contains("\"text\": \"n\""));
}

#[test]
fn compiler_flags_apply_to_the_package_under_test() {
    let messages = |flags| module().goesc(&["test", "-run=^$", "-gcflags", flags, "./lib"]).stderr;
    assert!(messages("-m").contains("lib/lib.go:5:6: can inline Keep\n"));
    let plain = messages("-m -l");
    assert!(plain.contains("lib/lib.go:5:11: moved to heap: n\n") && !plain.contains("inlin"), "{plain}");
}

#[test]
fn a_program_can_be_tested_through_its_own_test_main() {
    let scratch = module();
    scratch.write(
        "main_test.go",
        "package main\nimport (\"flag\"; \"testing\")\nvar word = flag.String(\"word\", \"\", \"\")\n\
                   func TestMain(m *testing.M) { main(); m.Run() }\nfunc TestWord(t *testing.T) { t.Error(*word) }\n",
    );
    let failure = "--- FAIL: TestWord (T)\n    main_test.go:5: hi\nFAIL\n";
    assert_eq!(
        timeless(scratch.goesc(&["test", "-args", "-word=hi"])),
        (1, format!("{failure}exit status 1\nFAIL\tm\tT\n"))
    );
    let by_files = scratch.goesc(&["test", "main.go", "main_test.go", "-args", "-word=hi"]);
    assert_eq!(timeless(by_files), (1, format!("{failure}FAIL\tcommand-line-arguments\tT\nFAIL\n")));
}

#[test]
fn a_package_that_does_not_build_stops_no_other() {
    let scratch = module();
    scratch.write("main_test.go", "package main\n\nfunc TestWrong() {}\n");
    let ran = scratch.goesc(&["test", "./..."]);
    assert_eq!(
        ran.stderr,
        "./main_test.go:3:6: wrong signature for TestWrong, must be: func TestWrong(t *testing.T)\n"
    );
    assert_eq!(timeless(ran), (1, "FAIL\tm [build failed]\nok  \tm/lib\tT\nFAIL\n".into()));
    scratch.goesc(&["test", "--stats-json=s.json", "./..."]).says(1, &["[build failed]", "ok m/lib"]);
    assert_eq!(scratch.json("s.json")["ending"], "exited");
}

#[test]
fn reports_are_those_of_go_test() {
    let scratch = Scratch::new(&[
        ("report_test.go", include_str!("reporting/report_test.go")),
        ("testdata/fuzz/FuzzSeeds/saved", include_str!("reporting/testdata/fuzz/FuzzSeeds/saved")),
    ]);
    let chosen = ["-v", "-run", "Sub/a_b/x|Fuzz/saved", "-skip", "Subtests/01"];
    for (flags, report) in [
        (&[][..], include_str!("reporting/plain.out")),
        (&["-v"], include_str!("reporting/verbose.out")),
        (&chosen, include_str!("reporting/chosen.out")),
    ] {
        let ran = scratch.goesc(&[&["test"], flags, &["report_test.go"]].concat());
        assert_eq!(timeless(ran), (1, report.to_owned()), "with {flags:?}");
    }
}

/// A module with a package for each name, whose one test has that body on line 4.
fn tests_with_bodies(bodies: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new(&[("go.mod", "module m\ngo 1.26\n")]);
    for (name, body) in bodies {
        let head = "package p\nimport (\"os\"; \"testing\"; \"time\")\nvar _, _ = os.Args, time.Hour\n";
        scratch.write(&format!("{name}/p_test.go"), &format!("{head}func TestIt(t *testing.T) {{ {body} }}\n"));
    }
    scratch
}

#[test]
fn a_package_without_tests_must_compile_too() {
    let scratch = tests_with_bodies(&[("c", "")]);
    scratch.write("a/a.go", "package a\n\nvar N int = \"\"\n");
    scratch.write("b/b.go", "//go:build (\n\npackage b\n");
    let ran = scratch.goesc(&["test", "./..."]);
    assert!(ran.stderr.starts_with("a/a.go:3:13: cannot use") && ran.stderr.contains("//go:build"), "{ran:#?}");
    assert_eq!(timeless(ran), (1, "FAIL\tm/a [build failed]\nFAIL\tm/b [setup failed]\nok  \tm/c\tT\nFAIL\n".into()));
}

#[test]
fn a_dependency_under_test_must_compile_whole_and_a_main_package_need_not_link() {
    let scratch = Scratch::new(&[
        ("go.mod", "module m\ngo 1.26\nrequire x.io/p v1.0.0\n"),
        ("plugin.go", "package main\n"),
        ("go/pkg/mod/x.io/p@v1.0.0/p.go", "package p\nfunc Uncalled() { gone() }\n"),
        ("go/pkg/mod/x.io/p@v1.0.0/p_test.go", "package p\nimport \"testing\"\nfunc TestIt(t *testing.T) {}\n"),
    ]);
    let wanted = "?   \tm\t[no test files]\nFAIL\tx.io/p [build failed]\nFAIL\n";
    assert_eq!(timeless(scratch.goesc(&["test", ".", "x.io/..."])), (1, wanted.into()));
}

#[test]
fn a_timeout_shows_the_line_that_is_stuck() {
    for wait in ["time.Sleep(time.Hour)", "for {}", "select {}"] {
        let ran = tests_with_bodies(&[("a", wait)]).goesc(&["test", "-timeout=1s", "./a"]);
        ran.says(1, &["panic: test timed out after 1s", "TestIt", "a/p_test.go:4", "FAIL m/a"]);
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn a_tests_stderr_goes_to_stdout_and_goescs_own_does_not() {
    let scratch =
        tests_with_bodies(&[("a", "os.Stdout.WriteString(\"1\"); println(2); os.Stderr.WriteString(\"3\\n\")")]);
    for flag in ["-v", "-bench=."] {
        let ran = scratch.goesc(&["test", flag, "./a"]);
        assert!(ran.stdout.contains("12\n3\n") && ran.stderr.is_empty(), "{ran:#?}");
    }
    for (flag, report) in [("--stats", "goesc: --escape=go"), ("--stats-json=/dev/stderr", "{")] {
        let ran = scratch.goesc(&["test", flag, "./a"]);
        assert!(ran.stderr.starts_with(report), "{ran:#?}");
        assert_eq!(timeless(ran), (0, "12\n3\nPASS\nok  \tm/a\tT\n".into()));
    }
}

#[test]
fn failfast_starts_no_more_packages() {
    let scratch = tests_with_bodies(&[("a", ""), ("b", "t.Fail()"), ("c", "t.Fail()")]);
    let wanted = "ok  \tm/a\tT\n--- FAIL: TestIt (T)\nFAIL\nFAIL\tm/b\tT\nFAIL\n";
    assert_eq!(timeless(scratch.goesc(&["test", "-failfast", "./..."])), (1, wanted.into()));
}

#[test]
fn no_exit_status_of_a_test_means_that_it_did_not_build() {
    let scratch = tests_with_bodies(&[("a", "os.Exit(125)"), ("b", "print(\"unfinished\"); os.Exit(1)")]);
    let wanted = "exit status 125\nFAIL\tm/a\tT\nunfinished\nFAIL\tm/b\tT\nFAIL\n";
    assert_eq!(timeless(scratch.goesc(&["test", "./..."])), (1, wanted.into()));
}

#[test]
fn a_test_has_an_empty_stdin_and_knows_its_folder() {
    let body = "n, _ := os.Stdin.Read(make([]byte, 1)); _, err := os.Stat(os.Getenv(\"PWD\") + \"/p_test.go\"); \
                if n != 0 || err != nil { t.Fatal(n, err) }";
    let ran = tests_with_bodies(&[("a", body)]).goesc(&["test", "./a"]);
    assert_eq!(timeless(ran), (0, "ok  \tm/a\tT\n".into()));
}

#[test]
fn the_flags_of_editors_and_ci_are_taken() {
    let scratch = tests_with_bodies(&[("a", "")]);
    let flags = ["test", "-vet=off", "-p", "1", "-cpu=1", "-mod=mod", "-trimpath", "-test.v", "-test.run", "It", "./a"];
    let ran = scratch.goesc(&flags);
    assert_eq!(ran.stderr, "");
    assert_eq!(timeless(ran), (0, "=== RUN   TestIt\n--- PASS: TestIt (T)\nPASS\nok  \tm/a\tT\n".into()));
}

#[test]
fn what_is_not_done_is_said() {
    let scratch = tests_with_bodies(&[("a", "")]);
    let ran = scratch.goesc(&["test", "-race", "-cover", "-cpuprofile", "cpu.out", "./a"]);
    ran.says(0, &["ok m/a", "no race detector", "no coverage", "no CPU profile"]);
    assert!(!scratch.path("cpu.out").exists());
    scratch.goesc(&["test", "-fuzz=.", "./a"]).refuses(&["-fuzz is not supported"]);
    scratch.goesc(&["test", "-c", "./a"]).refuses(&["no test binary"]);
    scratch.goesc(&["test", "-ldflags", "-X m/a.v=1", "./a"]).refuses(&["no linker"]);
}

#[test]
fn unknown_flags_are_the_tests_own() {
    let test = "package p\nimport (\"flag\"; \"testing\")\n\
                var on, word = flag.Bool(\"on\", false, \"\"), flag.String(\"word\", \"\", \"\")\n\
                func TestIt(t *testing.T) { t.Log(*on, *word, flag.Args()) }\n";
    let scratch = Scratch::new(&[("go.mod", "module m\ngo 1.26\n"), ("p_test.go", test)]);
    scratch.goesc(&["test", ".", "-on", "-word", "hi", "-v", "rest"]).says(0, &["true hi [rest]"]);
    scratch.goesc(&["test", ".", "-absent"]).says(1, &["flag provided but not defined: -absent", "FAIL m"]);
}

/// Each event of `-json` as its action, its package and its test, with the output of a test's log.
fn events(ran: &Ran) -> Vec<String> {
    let events = ran.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let show = |event: serde_json::Value| {
        let field = |name: &str| event[name].as_str().unwrap_or_default().trim().to_owned();
        let is_shown = field("Action") != "output" || field("Output").contains("note");
        is_shown.then(|| crate::words(&["Action", "Package", "Test", "Output", "FailedBuild"].map(field).join(" ")))
    };
    events.filter_map(show).collect()
}

#[test]
fn json_has_an_event_for_each_test_and_package() {
    let body = "t.Run(\"x\", func(t *testing.T) { t.Error(\"note\") })";
    let scratch = tests_with_bodies(&[("a", body), ("b", "t.Skip()"), ("c", "gone()")]);
    scratch.write("d/d.go", "package d\n");
    let ran = scratch.goesc(&["test", "-json", "./..."]);
    let wanted = "start m/a, run m/a TestIt, run m/a TestIt/x, output m/a TestIt/x p_test.go:4: note, \
                  fail m/a TestIt/x, fail m/a TestIt, fail m/a, start m/b, run m/b TestIt, skip m/b TestIt, pass m/b, \
                  start m/c, fail m/c m/c, start m/d, skip m/d";
    assert_eq!((ran.status, events(&ran).join(", ")), (1, wanted.to_owned()));
}

also_with_go!(
    a_list_of_packages_gets_a_line_each,
    internal_tests_and_external_examples_run_in_the_packages_folder,
    benchmarks_count_allocations_and_take_the_statistics_flags,
    compiler_flags_apply_to_the_package_under_test,
    a_program_can_be_tested_through_its_own_test_main,
    a_package_that_does_not_build_stops_no_other,
    reports_are_those_of_go_test,
    a_package_without_tests_must_compile_too,
    a_dependency_under_test_must_compile_whole_and_a_main_package_need_not_link,
    a_timeout_shows_the_line_that_is_stuck,
    a_tests_stderr_goes_to_stdout_and_goescs_own_does_not,
    failfast_starts_no_more_packages,
    no_exit_status_of_a_test_means_that_it_did_not_build,
    a_test_has_an_empty_stdin_and_knows_its_folder,
    the_flags_of_editors_and_ci_are_taken,
    what_is_not_done_is_said,
    unknown_flags_are_the_tests_own,
    json_has_an_event_for_each_test_and_package,
);

#[test]
#[ignore = "needs Go"]
fn a_tests_output_forges_no_event() {
    crate::libraries::show_go();
    let scratch = tests_with_bodies(&[("a", "print(\"--- FAIL: note (0.00s)\\nunfinished note\")")]);
    let wanted = "start m/a, run m/a TestIt, output m/a TestIt --- FAIL: note (0.00s), \
                  output m/a TestIt unfinished note, pass m/a TestIt, pass m/a";
    assert_eq!(events(&scratch.goesc(&["test", "-json", "./a"])).join(", "), wanted);
}

#[test]
#[ignore = "needs Go"]
fn a_test_can_start_its_own_binary() {
    crate::libraries::show_go();
    let test = r#"package p

import ("io"; "os"; "os/exec"; "strings"; "testing")

func TestIt(t *testing.T) {
	if os.Getenv("CHILD") != "" {
		io.Copy(os.Stderr, os.Stdin)
		os.Exit(3)
	}
	child, stderr := exec.Command(os.Args[0], "-test.run=It"), new(strings.Builder)
	child.Env, child.Stdin, child.Stderr = []string{"CHILD=1"}, strings.NewReader("echo"), stderr
	t.Log(child.Run(), stderr)
}
"#;
    let scratch = Scratch::new(&[("go.mod", "module m\ngo 1.26\n"), ("p/p_test.go", test)]);
    scratch.goesc(&["test", "-v", "./p"]).says(0, &["exit status 3 echo"]);
}

#[test]
#[ignore = "needs Go"]
fn gos_own_packages_can_be_tested() {
    crate::libraries::show_go();
    let ran = Scratch::new(&[]).goesc(&["test", "-v", "-run=^Example(Sprintf)?$", "container/l...", "fmt"]);
    ran.says(0, &["PASS: Example", "ok container/list", "PASS: ExampleSprintf", "ok fmt"]);
    // An overlay leaves one of this package's imports unused.
    Scratch::new(&[]).goesc(&["build", "hash/map..."]).prints("");
}
