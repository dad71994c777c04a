//! Commands, flags, exit statuses and bad input.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::{HELLO, Scratch};

const ECHO: &str = "package main\nimport (\"fmt\"; \"os\")\nfunc main() { fmt.Printf(\"%q\\n\", os.Args[1:]) }\n";
const LEAK: &str = "package main\n\nfunc leak() *int {\n\tn := 7\n\treturn &n\n}\n\nfunc main() { leak() }\n";

#[test]
fn everything_after_the_program_is_its_own() {
    let scratch = Scratch::new(&[("echo.go", ECHO)]);
    let own = ["-stats", "--", "--help", "a b", "x.go"];
    for start in [&["run", "echo.go"][..], &["echo.go"], &["-seed", "1", "echo.go"], &["run", "-verify=true", "."]] {
        scratch.goesc(&[start, &own].concat()).prints("[\"-stats\" \"--\" \"--help\" \"a b\" \"x.go\"]\n");
    }
}

#[test]
fn a_scripts_arguments_are_never_more_source() {
    let scratch = Scratch::new(&[
        ("echo.go", &format!("#!/usr/bin/env goesc\n{ECHO}")),
        ("with_run.go", &format!("#!/usr/bin/env -S goesc run -verify\n{ECHO}")),
        ("data.go", "package main\nimport \"fmt\"\nfunc init() { fmt.Println(\"source\") }\n"),
    ]);
    for start in [&["echo.go"][..], &["-seed", "1", "echo.go"], &["run", "-verify", "with_run.go"]] {
        scratch.goesc(&[start, &["data.go"]].concat()).prints("[\"data.go\"]\n");
    }
    scratch.goesc(&["run", "echo.go", "data.go"]).prints("source\n[]\n");
}

#[test]
fn a_script_needs_no_suffix_and_a_path_may_be_in_any_script() {
    let script = format!("\u{FEFF}#!/usr/bin/env goesc\n{HELLO}").replace('\n', "\r\n");
    let scratch = Scratch::new(&[("script", &script), ("мои файлы/你好 world.go", HELLO)]);
    for target in ["./script", "script", "мои файлы/你好 world.go", "./мои файлы"] {
        scratch.goesc(&[target]).prints("hello\n");
    }
}

#[test]
fn compiler_flags_are_spelt_as_in_go() {
    let scratch = Scratch::new(&[("a.go", LEAK)]);
    for flags in [&["-gcflags", "-m -l"][..], &["--gcflags=-m -l"], &["-gcflags=all=-l -m=1"]] {
        for command in ["build", "run"] {
            let ran = scratch.goesc(&[&[command], flags, &["a.go"]].concat());
            assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (0, "", "./a.go:4:2: moved to heap: n\n"));
        }
    }
    scratch.goesc(&["tool", "compile", "-m", "-l", "a.go"]).prints("a.go:4:2: moved to heap: n\n");
    let reasons = scratch.goesc(&["tool", "compile", "-m=2", "-l", "a.go"]).stdout;
    assert!(reasons.contains("flow:"), "{reasons}");
    scratch.goesc(&["tool", "compile", "-m", "-m", "-l", "a.go"]).prints(&reasons);
    let listing = scratch.goesc(&["tool", "compile", "-S", "-l", "a.go"]).stdout;
    assert!(listing.lines().any(|line| line.contains("a.go:4)") && line.contains("runtime.newobject")), "{listing}");
}

#[test]
fn a_wrong_command_line_has_status_2() {
    let scratch = Scratch::new(&[("a.go", HELLO)]);
    for (arguments, complaint) in [
        (&["run", "-race", "a.go"][..], "--race"),
        (&["run", "--escape=maybe", "a.go"], "possible values"),
        (&["run", "--max-heap=lots", "a.go"], "such as 64MB"),
        (&["build", "-gcflags=-B", "a.go"], "goesc knows -m"),
        (&["rnu", "a.go"], "unrecognized subcommand"),
        (&["run"], "FILE.go"),
    ] {
        let ran = scratch.goesc(arguments);
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(complaint), "{ran:#?}");
    }
}

#[test]
fn bad_input_gets_one_clear_error() {
    let scratch = Scratch::new(&[
        ("lib.go", "package lib\n"),
        ("empty/x.txt", ""),
        ("bad.go", "package main\nfunc main() { x }"),
    ]);
    assert_eq!(scratch.goesc(&["run", "gone.go"]).stderr, "goesc: gone.go: no such file or directory\n");
    scratch.goesc(&["run", "./gone"]).refuses(&["./gone: no such file or directory"]);
    scratch.goesc(&["run", "./empty"]).refuses(&["no Go files in"]);
    scratch.goesc(&["run", "lib.go"]).refuses(&["package lib is not a main package"]);
    scratch.goesc(&["run", "bad.go"]).refuses(&["./bad.go:2:15: undefined: x"]);
    scratch.goesc(&["run", "bad.go", "./bad.go"]).refuses(&["named twice"]);
}

#[test]
fn only_tool_compile_lets_a_function_lack_a_body() {
    let scratch = Scratch::new(&[("a.go", "package p\n\nfunc F()\n")]);
    scratch.goesc(&["tool", "compile", "a.go"]).prints("");
    scratch.goesc(&["build", "a.go"]).refuses(&["a.go:3:6: missing function body"]);
}

#[test]
fn the_largest_stated_shapes_run_and_larger_ones_are_refused() {
    let scratch = Scratch::new(&[]);
    let run = |body: String| {
        scratch.write("a.go", &format!("package main\nimport \"fmt\"\nvar x = 1\nfunc main() {{\n{body}\n}}\n"));
        scratch.goesc(&["run", "a.go"])
    };
    let parens = |n| format!("fmt.Println({}x{})", "(x+".repeat(n), ")".repeat(n));
    let blocks = |n| format!("{}fmt.Println(x){}", "if x > 0 {".repeat(n), "}".repeat(n));
    let sum = |n| format!("fmt.Println(x{})", "+x".repeat(n));
    let branches = |n| format!("{}{{ fmt.Println(x) }}", "if x == 0 { x++ } else ".repeat(n));
    run(parens(2_000)).prints("2001\n");
    run(blocks(2_000)).prints("1\n");
    run(sum(100_000)).prints("100001\n");
    run(branches(100_000)).prints("1\n");
    run(format!("fmt.Println([]int{{{}8}}[x*1e6])", "7,".repeat(1_000_000))).prints("8\n");
    run(parens(100_000)).refuses(&["a.go:5:", "nested too deeply"]);
    run(blocks(100_000)).refuses(&["nested too deeply"]);
    run(sum(200_000)).refuses(&["chain too long"]);
    run(branches(200_000)).refuses(&["chain too long"]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::new(&[("a.go", "package main\nimport \"fmt\"\nfunc main() { for { fmt.Println(1) } }")]);
    let mut child = scratch.command(&["a.go"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.signal(), output.stderr), (Some(13), Vec::new()));
}

#[test]
fn an_interrupted_run_keeps_its_output_and_its_report() {
    let source = "package main\nimport (\"fmt\"; \"time\")\nfunc main() { fmt.Println(1); time.Sleep(time.Hour) }";
    let scratch = Scratch::new(&[("a.go", source)]);
    let mut child = scratch.command(&["--stats-json=s.json", "a.go"]).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdout.read_line(&mut text).unwrap();
    Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap();
    stdout.read_to_string(&mut text).unwrap();
    assert_eq!((child.wait().unwrap().signal(), text.as_str()), (Some(2), "1\n"));
    assert!(scratch.read("s.json").contains("\"format\": 2"));
}
