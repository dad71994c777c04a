//! Help, completions, colour and progress.

use std::process::Command;

use crate::{Ran, Scratch};

const COMMANDS: [&str; 8] = ["run", "build", "test", "explain", "compare", "check", "diff", "completions"];

/// Runs goesc with a terminal for stdout and stderr, and returns what it shows.
fn on_terminal(scratch: &Scratch, arguments: &str, variables: &[(&str, &str)]) -> String {
    let mut command = Command::new("script");
    command
        .args(["--quiet", "--command", &format!("\"$GOESC\" {arguments}"), "/dev/null"])
        .current_dir(scratch.path(""));
    command.env_clear().env("GOESC", env!("CARGO_BIN_EXE_goesc")).env("TERM", "xterm").envs(variables.iter().copied());
    Ran::of(command, "").stdout
}

#[test]
fn every_command_has_examples_that_it_accepts() {
    let scratch = Scratch::new(&[]);
    for command in COMMANDS {
        let help = scratch.goesc(&[command, "--help"]);
        let examples =
            help.says(0, &["Usage:", "Examples:", &format!("goesc {command}")]).stdout.split_once("Examples:");
        for example in examples.unwrap().1.lines().filter_map(|line| Some(line.split_once("goesc ")?.1)) {
            let words: Vec<_> =
                example.split("  ").next().unwrap().split(['<', '>']).next().unwrap().split_whitespace().collect();
            assert_ne!(scratch.goesc(&words).status, 2, "{example}");
        }
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let scratch = Scratch::new(&[]);
    scratch.write("goesc.bash", &scratch.goesc(&["completions", "bash"]).stdout);
    let complete = |words: &str| {
        let call = r#"COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _goesc goesc "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}""#;
        let mut bash = Command::new("bash");
        bash.arg("-c").arg(format!("source goesc.bash; COMP_WORDS=({words}); {call}; echo ${{COMPREPLY[@]}}"));
        bash.current_dir(scratch.path(""));
        Ran::of(bash, "")
    };
    complete("goesc ex").prints("explain\n");
    complete("goesc diff --max").prints("--max-growth\n");
    scratch.goesc(&["completions", "zsh"]).says(0, &["#compdef goesc", "--memprofile"]);
}

#[test]
fn colour_is_for_terminals_without_no_color() {
    let broken = "package p\nvar p *int\n//goesc:noalloc\nfunc f() { p = new(int) }\n";
    let scratch = Scratch::new(&[("p/p.go", broken), ("q/q.go", "package q\nvar v int = \"\"\n")]);
    for arguments in ["explain p/p.go", "check p/p.go", "build q/q.go", "--help"] {
        let [coloured, plain] =
            [&[][..], &[("NO_COLOR", "1")]].map(|variables| on_terminal(&scratch, arguments, variables));
        assert!(coloured.contains('\x1b') && !plain.contains('\x1b'), "{arguments}:\n{coloured}\n{plain}");
        assert!(plain.contains("╭─[") || arguments == "--help", "{plain}");
    }
    assert!(!scratch.goesc(&["explain", "p/p.go"]).stdout.contains('\x1b'));
}

#[test]
fn a_long_comparison_shows_progress_on_a_terminal() {
    let source = "package main\nimport \"time\"\nfunc main() { time.Sleep(400 * time.Millisecond) }\n";
    let shown = on_terminal(&Scratch::new(&[("main.go", source)]), "compare main.go", &[]);
    assert!(shown.contains("] --escape=go  0.") && shown.contains("the same in every mode"), "{shown}");
}
