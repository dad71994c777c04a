//! Pipes, signals, full disks and caps on memory, which must affect a run as they do a Go binary.

use std::io::{BufRead, BufReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};
use rustix::process::{Pid, Signal, kill_process};

use crate::{Ran, Scratch};

fn program(imports: &str, body: &str, rest: &str) -> Scratch {
    Scratch::new(&[("main.go", &format!("package main\nimport ({imports})\nfunc main() {{\n{body}\n}}\n{rest}\n"))])
}

impl Scratch {
    /// A shell command in which `$0` is goesc.
    fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command.args(["-c", script, env!("CARGO_BIN_EXE_goesc")]).current_dir(&self.folder).env_remove("GOGC");
        // A folder that is no installation hides any Go on PATH.
        command.env("GOROOT", self.folder.path()).env_remove("GOESC_LIBRARY").envs(crate::libraries::variables());
        command
    }
}

/// Starts the command, and returns once it has printed a line.
fn started(mut command: Command) -> Child {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut byte = [0];
    while byte != *b"\n" {
        child.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
    }
    child
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

const UNTIL_INPUT_ENDS: [&str; 2] =
    [r#""fmt"; "io"; "os""#, r#"fmt.Println("ready"); io.ReadAll(os.Stdin); fmt.Println("done")"#];

#[test]
fn a_non_blocking_stdout_gets_every_line_once_and_keeps_its_flags() {
    let scratch = program(r#""fmt"; "os""#, "os.Stdout.Fd(); for i := range 50_000 { fmt.Println(i) }", "");
    let (reader, writer) = std::io::pipe().unwrap();
    fcntl_setfl(&writer, OFlags::NONBLOCK).unwrap();
    let mut child = scratch.command(&["main.go"]).stdout(writer.try_clone().unwrap()).spawn().unwrap();
    // One byte at a time, so that the pipe fills.
    let lines =
        BufReader::with_capacity(1, reader).lines().take(50_000).map(|line| line.unwrap().parse::<u32>().unwrap());
    assert!(lines.eq(0..50_000));
    assert!(child.wait().unwrap().success());
    assert!(fcntl_getfl(writer.as_fd()).unwrap().contains(OFlags::NONBLOCK));
}

#[test]
fn a_line_that_was_printed_survives_sigkill() {
    let body = r#"fmt.Println("one"); fmt.Println("two"); os.WriteFile("printed", nil, 0o600); for {}"#;
    let scratch = program(r#""fmt"; "os""#, body, "");
    let script = "$0 main.go >out & until [ -e printed ]; do sleep 0.01; done; kill -KILL $!; cat out";
    assert_eq!(Ran::of(scratch.shell(script), "").stdout, "one\ntwo\n");
}

#[test]
fn the_write_that_fills_the_disk_fails() {
    let body =
        r#"for i := 0; ; i++ { if _, err := fmt.Print("0123456789"); err != nil { println(i, err.Error()); return } }"#;
    let scratch = program(r#""fmt""#, body, "");
    let stderr = |script| Ran::of(scratch.shell(script), "").stderr;
    assert_eq!(stderr("ulimit -f 1; $0 main.go >out"), "102 write /dev/stdout: file too large\n");
    assert_eq!(stderr("$0 main.go >/dev/full"), "0 write /dev/stdout: no space left on device\n");
}

#[test]
fn a_full_pipe_stops_only_the_goroutine_that_writes() {
    for write in [r#"fmt.Println("line")"#, r#"println("line")"#, "syscall.Write(1, make([]byte, 1<<20))"] {
        let body = format!("go func() {{ for {{ {write} }} }}(); time.Sleep(200 * time.Millisecond); syscall.Exit(7)");
        let scratch = program(r#""fmt"; "syscall"; "time""#, &body, "var _ = fmt.Sprint");
        let (_unread, writer) = std::io::pipe().unwrap();
        let status = scratch.command(&["main.go"]).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(7), "{write}");
    }
}

#[test]
fn goroutines_meet_at_a_fifo_whichever_comes_first() {
    let write = r#"f, _ := os.OpenFile("fifo", os.O_WRONLY, 0); f.Write(make([]byte, 300_000)); f.Close()"#;
    let read = r#"all, err := os.ReadFile("fifo"); fmt.Println(len(all), err)"#;
    for (first, second) in [(write, read), (read, write)] {
        let body = format!("done := make(chan int); go func() {{ {second}; close(done) }}(); {first}; <-done");
        Ran::of(program(r#""fmt"; "os""#, &body, "").shell("mkfifo fifo; $0 main.go"), "").prints("300000 <nil>\n");
    }
}

#[test]
fn a_reader_that_has_gone_ends_the_run_by_sigpipe() {
    let scratch = program(r#""fmt""#, r#"for { fmt.Println("y") }"#, "");
    Ran::of(scratch.shell("$0 main.go | head -1; echo ${PIPESTATUS[0]}"), "").prints("y\n141\n");
}

#[test]
fn signals_that_go_ignores_change_nothing() {
    let [imports, body] = UNTIL_INPUT_ENDS;
    let scratch = program(imports, body, "");
    let mut child = started(scratch.shell("trap '' INT HUP; exec $0 run --stats main.go"));
    let ignored = [Signal::INT, Signal::HUP, Signal::USR1, Signal::USR2, Signal::ALARM, Signal::XFSZ, Signal::PIPE];
    ignored.into_iter().for_each(|signal| send(&child, signal));
    child.stdin = None;
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"done\n"[..]));
}

#[test]
fn one_sigterm_ends_any_wait() {
    let waits = ["for {}", r#"for { fmt.Println("line") }"#, r#"os.Open("fifo")"#, r#"for { println("line") }"#];
    for (wait, flags) in waits.into_iter().flat_map(|wait| [(wait, ""), (wait, "--stats --stats-json=stats.json")]) {
        let scratch = program(r#""fmt"; "os""#, &format!(r#"fmt.Println("ready"); {wait}"#), "var _ = os.Args");
        let mut child = started(scratch.shell(&format!("mkfifo fifo; trap '' TERM; exec $0 run {flags} main.go")));
        std::thread::sleep(std::time::Duration::from_millis(100));
        send(&child, Signal::TERM);
        assert_eq!(child.wait().unwrap().signal(), Some(15), "{wait} {flags}");
        if !flags.is_empty() && !wait.contains("println") {
            assert_eq!(scratch.json("stats.json")["ending"], "interrupted", "{wait}");
        }
    }
}

#[test]
fn sigquit_prints_every_goroutine() {
    let [imports, body] = UNTIL_INPUT_ENDS;
    let scratch = program(imports, &format!("go stuck(nil); {body}"), "//go:noinline\nfunc stuck(c chan int) { <-c }");
    let mut child = started(scratch.command(&["main.go"]));
    let _open = child.stdin.take();
    send(&child, Signal::QUIT);
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(
        text.starts_with("SIGQUIT: quit\n") && text.contains("\nmain.main()") && text.contains("goroutine 2 ["),
        "{text}"
    );
}

#[test]
fn a_wild_pointer_is_a_fatal_error() {
    let scratch = program(r#""unsafe""#, "address := uintptr(1 << 46); println(*(*int)(unsafe.Pointer(address)))", "");
    scratch.goesc(&["main.go"]).says(2, &["unexpected fault address 0x400000000000", "fatal error: fault"]);
}

#[test]
fn a_program_starts_under_any_cap_and_gets_most_of_it() {
    let scratch = program(r#""fmt"; "os""#, "fmt.Println(len(make([]byte, len(os.Args[1])*100<<20)) > 0)", "");
    for (megabytes, option) in [300, 1100, 1500, 2100].into_iter().flat_map(|size| [(size, "-d"), (size, "-v")]) {
        let hundreds = "x".repeat(megabytes / 200);
        let script = format!("ulimit {option} {}; $0 main.go {hundreds}", megabytes << 10);
        Ran::of(scratch.shell(&script), "").prints("true\n");
    }
}

#[test]
fn running_out_of_memory_anywhere_is_a_fatal_error() {
    let hoards = [
        "for { list = &node{list} }",
        "for { kept = append(kept, make([]byte, 5000)) }",
        "for { go func() { select {} }() }",
        "deep(0)",
        "for { defer kept0() }",
        "m := map[int]int{}; for i := 0; ; i++ { m[i] = i }",
        "for { runtime.AddCleanup(&list, func(int) {}, 0) }",
        "for { kept = append(kept, []byte(fmt.Sprintf(\"%0999999d\", 1))) }",
    ];
    let rest = "type node struct{ next *node }\nvar list *node\nvar kept [][]byte\nvar _, _ = fmt.Sprint, runtime.GC
        func kept0() {}\nfunc deep(n int) int { var room [64]int; room[n%64] = n; return deep(n+1) + room[n%7] }";
    for hoard in hoards {
        let scratch = program(r#""fmt"; "runtime""#, hoard, rest);
        let ran = Ran::of(scratch.shell("ulimit -d 200000; $0 main.go"), "");
        let fatal: Vec<_> = ran.stderr.lines().filter(|line| line.starts_with("fatal error")).collect();
        assert_eq!((ran.status, fatal), (2, vec!["fatal error: runtime: out of memory"]), "{hoard}: {}", ran.stderr);
    }
}

#[test]
fn a_package_whose_path_starts_like_syncs_can_be_preempted() {
    let spin = "package spin\nfunc Until(done *bool) { for !*done {} }\n//go:nosplit\nfunc Again(done *bool) { for !*done {} }\n";
    let main = "package main\nimport \"sync.example/spin\"\nvar a, b bool
        func main() { go func() { a = true }(); spin.Until(&a); go func() { b = true }(); spin.Again(&b) }\n";
    let files = [("go.mod", "module sync.example\ngo 1.26\n"), ("spin/spin.go", spin), ("main.go", main)];
    Scratch::new(&files).goesc(&["run", "."]).prints("");
}

also_with_go!(
    a_non_blocking_stdout_gets_every_line_once_and_keeps_its_flags,
    a_line_that_was_printed_survives_sigkill,
    the_write_that_fills_the_disk_fails,
    a_full_pipe_stops_only_the_goroutine_that_writes,
    goroutines_meet_at_a_fifo_whichever_comes_first,
    a_reader_that_has_gone_ends_the_run_by_sigpipe,
    signals_that_go_ignores_change_nothing,
    one_sigterm_ends_any_wait,
    sigquit_prints_every_goroutine,
    a_wild_pointer_is_a_fatal_error,
    a_program_starts_under_any_cap_and_gets_most_of_it,
    running_out_of_memory_anywhere_is_a_fatal_error,
    a_package_whose_path_starts_like_syncs_can_be_preempted,
);
