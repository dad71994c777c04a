//! The `goesc` command, as a user meets it. Each test has a folder of its own, and sees no Go installation.
//! `also_with_go!` repeats tests with Go's library.

#[macro_use]
mod libraries;

mod arguments;
mod benchmarks;
mod check;
mod check_paths;
mod compare;
mod dependencies;
mod diff;
mod docs;
mod edits;
mod explain;
mod go_list;
mod html;
#[cfg(not(feature = "live-std"))]
mod index;
mod leaks;
mod lifetimes;
mod machine;
mod models;
mod modules;
mod output;
mod packages;
mod pipelines;
mod precise;
mod processes;
mod reports;
mod snippets;
mod stacks;
mod system;
mod terminal;
mod test_command;
mod tiers;
mod trace;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Child;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

const HELLO: &str = "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(\"hello\") }\n";

struct Scratch {
    folder: tempfile::TempDir,
    variables: Vec<(&'static str, PathBuf)>,
}

#[derive(Debug)]
struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Scratch {
    fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new() };
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Points an environment variable at a folder in the scratch folder.
    fn with_folder(mut self, variable: &'static str, name: &str) -> Self {
        self.variables.push((variable, self.path(name)));
        self
    }

    fn command(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_goesc"));
        command.args(arguments).current_dir(&self.folder).env_clear().env("HOME", self.path(""));
        command.envs(libraries::variables()).envs(self.variables.clone());
        command
    }

    fn goesc(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(arguments), "")
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }
}

/// With single spaces, and without the frame of a drawing.
fn words(text: &str) -> String {
    text.replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Sends SIGINT once `wait` has returned, and returns the signal that the process died of.
fn interrupt(child: &mut Child, wait: impl FnOnce(&mut Child)) -> Option<i32> {
    wait(child);
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
    child.wait().unwrap().signal()
}

impl Ran {
    fn of(command: std::process::Command, stdin: &str) -> Self {
        let mut command = assert_cmd::Command::from_std(command);
        let output = command.write_stdin(stdin).timeout(Duration::from_secs(120)).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    fn prints(&self, stdout: &str) {
        assert_eq!((self.status, self.stdout.as_str(), self.stderr.as_str()), (0, stdout, ""));
    }

    /// The command ended with `status`, and printed all of `parts` in this order, however it broke its lines.
    #[track_caller]
    fn says(&self, status: i32, parts: &[&str]) -> &Self {
        let all = words(&format!("{} {}", self.stdout, self.stderr));
        let rest = parts.iter().try_fold(all.as_str(), |rest, part| Some(rest.split_once(part)?.1));
        let Self { stdout, stderr, .. } = self;
        assert!(self.status == status && rest.is_some(), "wanted {parts:#?}, got {}:\n{stdout}{stderr}", self.status);
        self
    }

    /// The command failed before any program ran, and said all of `parts`.
    #[track_caller]
    fn refuses(&self, parts: &[&str]) {
        let says_all = parts.iter().all(|part| self.stderr.contains(part));
        assert!(self.status == 1 && self.stdout.is_empty() && says_all, "wanted {parts:?}, got {self:#?}");
    }
}
