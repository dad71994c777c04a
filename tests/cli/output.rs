//! goesc's own output, where it can't be written or has to wait.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use crate::Scratch;

const PRINTING: [&[&str]; 12] = [
    &["explain", "main.go"],
    &["tool", "compile", "-m", "main.go"],
    &["tool", "compile", "-S", "main.go"],
    &["check", "main.go"],
    &["diff", "s.json", "s.json"],
    &["compare", "main.go"],
    &["test", "."],
    &["test", "-v", "."],
    &["completions", "bash"],
    &["help", "run"],
    &["run", "--help"],
    &["--version"],
];

fn project() -> Scratch {
    let scratch = Scratch::new(&[
        ("go.mod", "module m\ngo 1.26\n"),
        ("main.go", "package main\n\nvar kept *int\n\nfunc main() { kept = new(int) }\n"),
        ("main_test.go", "package main\nimport \"testing\"\nfunc TestMain(t *testing.T) { main() }\n"),
    ]);
    scratch.goesc(&["run", "--stats-json=s.json", "main.go"]).prints("");
    scratch
}

fn full_disk() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

#[test]
fn a_command_that_cannot_write_its_result_fails() {
    let scratch = project();
    for arguments in PRINTING {
        let output = scratch.command(arguments).stdout(full_disk()).output().unwrap();
        let wanted = "goesc: cannot write stdout: no space left on device\n";
        assert_eq!(
            (output.status.code(), &*String::from_utf8_lossy(&output.stderr)),
            (Some(1), wanted),
            "{arguments:?}"
        );
    }
    for arguments in [["build", "-gcflags=-m", "."], ["run", "-gcflags=-m", "."], ["run", "--stats", "."]] {
        assert_eq!(scratch.command(&arguments).stderr(full_disk()).status().unwrap().code(), Some(1), "{arguments:?}");
    }
    scratch.goesc(&["run", "--html=/dev/full", "."]).refuses(&["cannot write /dev/full"]);
}

#[test]
fn a_reader_that_has_gone_ends_a_command_quietly() {
    let scratch = project();
    for arguments in PRINTING {
        // Another test's child may hold the reading end of a pipe for a moment, but it can't undo a shutdown.
        let (socket, _reader) = std::os::unix::net::UnixStream::pair().unwrap();
        socket.shutdown(std::net::Shutdown::Write).unwrap();
        let output = scratch.command(arguments).stdout(std::os::fd::OwnedFd::from(socket)).output().unwrap();
        assert_eq!((output.status.signal(), output.stderr), (Some(13), Vec::new()), "{arguments:?}");
    }
}

#[test]
fn a_full_non_blocking_pipe_is_waited_for() {
    let scratch = project();
    for arguments in [&["completions", "bash"][..], &["help", "run"], &["explain", "main.go"]] {
        let (mut reader, mut writer) = io::pipe().unwrap();
        rustix::io::ioctl_fionbio(&writer, true).unwrap();
        let filled: usize = std::iter::from_fn(|| writer.write(&[b'.'; 4096]).ok()).sum();
        let mut child = scratch.command(arguments).stdout(writer).spawn().unwrap();
        let wanted = scratch.goesc(arguments).stdout;
        std::thread::sleep(Duration::from_millis(100));
        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        assert_eq!((child.wait().unwrap().code(), &text[filled..]), (Some(0), wanted.as_str()));
    }
}
