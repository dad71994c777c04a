//! The system under Go's own library. The programs in `with_go` have Go's output beside them, and Go is asked again.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Ran, Scratch};

impl Scratch {
    /// A command that can find Go.
    fn beside_go(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder).env("CGO_ENABLED", "0").env_remove("GOFLAGS");
        command
    }

    fn goesc_with_go(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.beside_go(GOESC, arguments), "")
    }
}

const GOESC: &str = env!("CARGO_BIN_EXE_goesc");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn acts_as_in_go(name: &str, flag_sets: &[&[&str]]) {
    let read =
        |extension| std::fs::read_to_string(Path::new(ROOT).join(format!("tests/cli/with_go/{name}.{extension}")));
    let (scratch, wanted) = (Scratch::new(&[("main.go", &read("go").unwrap())]), read("out").unwrap());
    Ran::of(scratch.beside_go("go", &["run", "main.go"]), "").prints(&wanted);
    for flags in flag_sets {
        scratch.goesc_with_go(&[&["run", "--std=go"], *flags, &["main.go"]].concat()).prints(&wanted);
    }
}

const EVERY_MODE: &[&[&str]] = &[&["--verify"], &["--escape=off"]];

#[test]
#[ignore = "needs Go"]
fn descriptors_have_deadlines_and_block_only_their_goroutine() {
    acts_as_in_go("descriptors", EVERY_MODE);
}

#[test]
#[ignore = "needs Go"]
fn children_start_and_a_program_can_be_its_own() {
    acts_as_in_go("children", EVERY_MODE);
}

#[test]
#[ignore = "needs Go"]
fn signals_can_be_caught_released_and_ignored() {
    acts_as_in_go("signals", EVERY_MODE);
}

#[test]
#[ignore = "needs Go"]
fn dns_tls_and_http_work_over_loopback() {
    acts_as_in_go("protocols", &[&[]]);
}

#[test]
#[ignore = "needs Go"]
fn a_server_answers_many_connections_without_growing() {
    let (scratch, tool) = (Scratch::new(&[]), format!("{ROOT}/tools/server_load.go"));
    let command = scratch.beside_go("go", &["run", &tool, "-requests=10000", "-connections=100", GOESC]);
    Ran::of(command, "").says(0, &["10000 right answers over 100 connections"]);
}

#[test]
#[ignore = "needs Go"]
fn a_child_inherits_the_settings_that_goesc_was_given() {
    const SHOW: &str = "ulimit -Sn; grep -E 'THP_enabled|SigBlk|SigIgn' /proc/self/status";
    for start in [
        r#"child := exec.Command("/bin/sh", "-c", os.Args[1]); child.Stdout = os.Stdout; child.Run()"#,
        r#"syscall.Exec("/bin/sh", []string{"sh", "-c", os.Args[1]}, os.Environ())"#,
    ] {
        let imports = r#"import ("os"; "os/exec"; "syscall"); var _, _ = exec.Command, syscall.Exec"#;
        let scratch = Scratch::new(&[("main.go", &format!("package main; {imports}; func main() {{ {start} }}"))]);
        let under =
            |line| Ran::of(scratch.beside_go("sh", &["-c", &format!("ulimit -Sn 200; {line}"), GOESC, SHOW]), "");
        under(r#""$0" main.go "$1""#).prints(&under(r#"sh -c "$1""#).stdout);
    }
}

#[test]
#[ignore = "needs Go"]
fn reports_are_written_after_a_signal_that_is_not_caught() {
    for wait in ["os.Stdin.Read(make([]byte, 1))", r#"l, _ := net.Listen("tcp", "127.0.0.1:0"); l.Accept()"#] {
        let imports = r#"import ("net"; "os"; "os/signal"; "syscall"); var _ net.Conn"#;
        let body = format!("signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM); println(); {wait}");
        let scratch = Scratch::new(&[("main.go", &format!("package main; {imports}; func main() {{ {body} }}"))]);
        let mut command = scratch.beside_go(GOESC, &["--stats-json=stats.json", "main.go"]);
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let _open_input = child.stdin.take();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        rustix::process::kill_process(rustix::process::Pid::from_child(&child), crate::Signal::INT).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(crate::Signal::INT.as_raw()));
        assert!(scratch.json("stats.json").is_object());
    }
}

#[test]
#[ignore = "needs Go"]
fn a_test_that_starts_itself_has_plain_streams_and_no_reports() {
    let test = r#"package m
import ("fmt"; "io"; "os"; "os/exec"; "strings"; "testing")
func TestAgain(t *testing.T) {
    if os.Getenv("CHILD") != "" {
        io.Copy(os.Stdout, os.Stdin)
        folder, _ := os.Getwd()
        fmt.Fprint(os.Stderr, folder)
        os.Exit(3)
    }
    var stdout, stderr strings.Builder
    child := exec.Command(os.Args[0], "-test.run=TestAgain")
    child.Env, child.Dir, child.Stdin, child.Stdout, child.Stderr = []string{"CHILD=1"}, "/", strings.NewReader("in"), &stdout, &stderr
    fmt.Println(child.Run(), stdout.String(), stderr.String(), "end")
}"#;
    let scratch = Scratch::new(&[("go.mod", "module m\ngo 1.26\n"), ("inner/m_test.go", test)]);
    scratch.goesc_with_go(&["test", "-v", "--stats", "./inner"]).says(0, &["exit status 3 in / end", "PASS"]);
}

#[test]
#[ignore = "needs Go"]
fn the_assembly_of_x_sys_unix_makes_system_calls() {
    let declarations = "package unix\nimport \"syscall\"\ntype Timeval syscall.Timeval\n\
        func Syscall(trap, a1, a2, a3 uintptr) (r1, r2 uintptr, err syscall.Errno)\n";
    let main = r#"package main
import ("syscall"; "unsafe"; "golang.org/x/sys/unix")
func main() { unix.Syscall(syscall.SYS_WRITE, 1, uintptr(unsafe.Pointer(&[]byte("raw")[0])), 3) }"#;
    let scratch = Scratch::new(&[
        ("go.mod", "module m\ngo 1.26\nrequire golang.org/x/sys v0.0.0\nreplace golang.org/x/sys => ./sys\n"),
        ("main.go", main),
        ("sys/go.mod", "module golang.org/x/sys\ngo 1.12\n"),
        ("sys/unix/calls.go", declarations),
        ("sys/unix/calls_amd64.s", "TEXT ·Syscall(SB),4,$0-56\n\tJMP syscall·Syscall(SB)\n"),
    ]);
    scratch.goesc_with_go(&["run", "."]).prints("raw");
}
