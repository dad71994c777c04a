//! `goesc compare`.

use std::process::Stdio;
use std::time::Duration;

use crate::{HELLO, Ran, Scratch, interrupt};

const WORDS: &str = r#"package main

import ("bufio"; "fmt"; "math/rand"; "os")

type word struct{ length, number int }

func main() {
	total := 0
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		w := &word{len(lines.Bytes()), len(os.Args)}
		total += w.length * w.number
	}
	for key := range map[int]int{1: 1, 2: 2, 3: 3, 4: 4, 5: 5} {
		fmt.Println(total, key, rand.Int())
	}
}
"#;

#[test]
fn every_mode_gets_the_same_input_and_seed() {
    let scratch = Scratch::new(&[("main.go", WORDS)]);
    let ran = Ran::of(scratch.command(&["compare", "main.go", "-n"]), &"word\n".repeat(50_000));
    let figures = [
        "--escape off go precise",
        "heap objects 50,0",
        "heap bytes",
        "peak heap",
        "gc cycles",
        "gc time",
        "wall time",
    ];
    ran.says(0, &figures).says(0, &["where they differ", "50,000 0", "main.go:10:8", "the same in every mode."]);
    assert_eq!(ran.stderr, "");
}

#[test]
fn compare_and_explain_name_the_limit_that_the_precise_analysis_overcomes() {
    let source = "package main
var calls = []func(*int){func(p *int) { *p++ }}
var kept *int
func main() {
	for range 700 {
		n := 0
		calls[0](&n)
		kept = new(int)
	}
}
";
    let scratch = Scratch::new(&[("main.go", source)]);
    let limit = "a limit of Go's analysis: func value";
    scratch.goesc(&["compare", "main.go"]).says(0, &["1,400 1,400 700", "700 700 0 main.go:6:3", limit]);
    scratch.goesc(&["explain", "main.go:6"]).says(0, &["passed to a func value", limit, "--escape=precise keeps it"]);
    assert!(!scratch.goesc(&["explain", "main.go:8"]).says(0, &["escapes to the heap"]).stdout.contains("limit"));
}

#[test]
fn a_stdin_that_stays_open_holds_nothing_up() {
    let scratch = Scratch::new(&[("main.go", HELLO)]);
    let mut child =
        scratch.command(&["compare", "main.go"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let _open = child.stdin.take();
    assert!(child.wait().unwrap().success());
}

#[test]
fn differing_output_and_status_are_reported() {
    let source = r#"package main
import ("fmt"; "os"; "testing")
func main() {
	n := testing.AllocsPerRun(1, func() { _ = &struct{ a, b int }{} })
	fmt.Println("same\nallocates:", n > 0)
	os.Exit(3 * min(int(n), 1))
}
"#;
    Scratch::new(&[("main.go", source)]).goesc(&["compare", "main.go"]).says(
        1,
        &[
            "exit status: 0 in go, exit status: 3 in off",
            r#"Stdout differs at line 2: go "allocates: false\n" off "allocates: true\n""#,
        ],
    );
}

#[test]
fn a_compile_error_is_told_once_and_a_panic_is_shown() {
    let scratch = Scratch::new(&[
        ("a.go", "package main\nfunc main() { x }"),
        ("b.go", "package main\nfunc main() { panic(7) }"),
    ]);
    let ran = scratch.goesc(&["compare", "a.go"]);
    assert_eq!((ran.status, ran.stderr.matches("undefined: x").count()), (1, 1));
    scratch.goesc(&["compare", "b.go"]).says(0, &["heap objects", "ended with exit status: 2", "panic: 7"]);
}

#[test]
fn an_interrupt_ends_the_run_and_keeps_what_is_known() {
    let source = "package main\nimport \"os\"\nfunc main() { os.WriteFile(\"started\", nil, 0o666); for {} }\n";
    let scratch = Scratch::new(&[("main.go", source)]);
    let mut command = scratch.command(&["compare", "--html=r.html", "main.go"]);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
    let signal = interrupt(&mut child, |child| {
        while !scratch.path("started").exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
    });
    let printed = std::io::read_to_string(child.stdout.unwrap()).unwrap();
    assert!(signal == Some(2) && printed.ends_with("Interrupted during --escape=off.\n"), "{signal:?}: {printed}");
    assert!(scratch.read("r.html").contains("interrupted"));
}
