//! A script between two other programs.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::Scratch;

const ECHO: &str = r#"package main

import ("bufio"; "fmt"; "os"; "time")

func main() {
	time.AfterFunc(time.Millisecond, func() { fmt.Println("timer") })
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		fmt.Println("got", lines.Text())
	}
	fmt.Println("asleep")
	time.Sleep(time.Hour)
}
"#;

/// Each line is awaited before the program is given what it needs to go on, so one that was held back would never come.
#[test]
fn output_and_timers_go_on_while_the_program_waits() {
    let scratch = Scratch::new(&[("echo.go", ECHO)]);
    let mut child = scratch.command(&["echo.go"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut seen = Vec::from_iter(lines.next());
    for word in ["one", "two"] {
        writeln!(stdin, "{word}").unwrap();
        seen.extend(lines.next());
    }
    drop(stdin);
    seen.extend(lines.next());
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(seen, ["timer", "got one", "got two", "asleep"]);
}
