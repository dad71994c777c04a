//! The commands and their flags. Where Go has a flag for a job, it is spelt as in Go.

mod compiler_flags;
mod examples;
mod go_flags;
mod hunting;
mod spelling;
mod test_flags;
mod trace;
mod typography;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fmt, io, process};

use clap::builder::ArgPredicate;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
pub use compiler_flags::CompilerFlags;
pub use hunting::{Check, Compare, Completions, Diff, Explain};
use serde::{Deserialize, Serialize};
pub use test_flags::Test;
pub use trace::Trace;

use crate::failure::Failure;
use crate::load::{GoFile, INLINE, Library, SourceFlags};
use crate::report::Stream;
use crate::report::drawing::has_colour;

/// Runs Go programs, places their values by escape analysis, and counts what went where and why.
///
/// `goesc FILE.go` is short for `goesc run FILE.go`. Flags take one dash or two, and `=` or a space.
#[derive(Parser)]
#[command(name = "goesc", version, args_override_self = true, after_help = examples::GOESC)]
pub enum Command {
    /// Run a program
    #[command(after_help = examples::RUN)]
    Run(Run),
    /// Check and analyse packages, without writing a file
    #[command(after_help = examples::BUILD)]
    Build(Build),
    /// Run packages' tests, examples and benchmarks, as `go test` does
    #[command(after_help = examples::TEST)]
    Test(Box<Test>),
    /// Show why a value is on the heap or the stack, as a path through the source, and what to change
    #[command(after_help = examples::EXPLAIN)]
    Explain(Explain),
    /// Show the stack and the heap, step by step
    #[command(after_help = examples::TRACE)]
    Trace(Trace),
    /// Run a program or tests in each --escape mode, and show the results side by side
    #[command(after_help = examples::COMPARE)]
    Compare(Compare),
    /// Fail where a //goesc:stack or //goesc:noalloc comment no longer holds
    #[command(after_help = examples::CHECK)]
    Check(Check),
    /// Show which sites allocate more or less in one --stats-json file than in another
    #[command(after_help = examples::DIFF)]
    Diff(Diff),
    /// Print which standard library serves, and from where
    Env(Env),
    /// Print goesc's version, and that of the Go which it follows
    Version,
    /// Print a script that completes goesc's commands in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions(Completions),
    /// Run the front end alone, as Go's compiler can be run
    #[command(subcommand)]
    Tool(Tool),
}

#[derive(Subcommand)]
pub enum Tool {
    /// Check and analyse files, with the compiler's own flags; functions may lack a body
    Compile(Compile),
    /// Print what a stage of the pipeline makes of files, for those who work on goesc
    Dump(Dump),
    /// Write the index of the library in a folder to stdout, which must be an empty file
    #[command(hide = true)]
    Index { source: std::path::PathBuf },
}

#[derive(Args)]
#[command(mut_arg("code", |code| code.hide(true)))]
pub struct Env {
    /// The variables to print the values of, instead of all
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    #[command(flatten)]
    pub source: SourceFlags,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    pub run: RunFlags,
    #[command(flatten)]
    pub program: ProgramWords,
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    pub build: BuildFlags,
    /// Go files, or packages such as `./...`; by default the working folder
    #[arg(value_name = "FILE.go | PACKAGE", default_value_if("code", ArgPredicate::IsPresent, INLINE))]
    pub targets: Vec<String>,
}

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub flags: CompilerFlags,
    /// Where values are placed
    #[arg(long, value_enum, default_value_t, value_name = "MODE")]
    pub escape: Escape,
    /// Which standard library serves; by default Go's own, if Go 1.26 is installed
    #[arg(long, value_enum, value_name = "LIBRARY")]
    pub std: Option<Library>,
    /// The files of one package
    #[arg(required = true, value_name = "FILE.go")]
    pub files: Vec<String>,
}

#[derive(Args)]
pub struct Dump {
    pub stage: Stage,
    /// For graph: the steps after which to print it, instead of all
    #[arg(long, value_name = "STEPS", value_delimiter = ',')]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(goesc_compiler::step_names()))]
    pub after: Vec<String>,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    /// The kinds of token on each line
    Tokens,
    /// The type of each expression
    Types,
    /// Each function's IR, after inlining
    Ir,
    /// Each function's graph, after each step of the compiler
    Graph,
}

/// The flags that decide what code is made.
#[derive(Args, Clone, Default)]
pub struct BuildFlags {
    /// Where values are placed
    #[arg(long, value_enum, default_value_t, value_name = "MODE")]
    pub escape: Escape,
    /// Compiler flags: -m or -m=2 prints decisions, -l turns inlining off, -N optimisations, -S lists bytecode
    #[arg(long, value_name = "FLAGS", value_parser = CompilerFlags::parse, default_value = "", hide_default_value = true)]
    pub gcflags: CompilerFlags,
    #[command(flatten)]
    pub source: SourceFlags,
}

#[derive(ValueEnum, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Escape {
    /// As the Go 1.26 compiler places them
    #[default]
    Go,
    /// On the heap, whatever the analysis finds
    Off,
    /// By an analysis that reads dependencies too, and keeps more off the heap
    Precise,
}

impl fmt::Display for Escape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.to_possible_value().expect("no mode is hidden").get_name())
    }
}

/// The flags that apply while a program runs.
#[derive(Args, Clone, Default)]
pub struct RunFlags {
    /// Print a summary and the top allocation sites on stderr
    #[arg(long)]
    pub stats: bool,
    /// Print what held the most memory, and the goroutines that can never go on
    #[arg(long)]
    pub leaks: bool,
    /// Print how long heap objects really lived: the call that those of each site don't outlive
    #[arg(long)]
    pub lifetimes: bool,
    /// As --stats, with the sites ranked by this
    #[arg(long, value_enum, value_name = "MEASURE")]
    pub stats_by: Option<Measure>,
    /// Write all statistics as JSON
    #[arg(long, value_name = "PATH")]
    pub stats_json: Option<PathBuf>,
    /// Write a web page with the source, the sites and the heap's size over time
    #[arg(long, value_name = "PATH")]
    pub html: Option<PathBuf>,
    /// Write a heap profile for `go tool pprof`
    #[arg(long, value_name = "PATH")]
    pub memprofile: Option<PathBuf>,
    /// Set by `goesc compare` for each of its runs
    #[arg(long, hide = true)]
    pub page_data: Option<PathBuf>,
    /// Fix map order, `select` and random numbers
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// End the run when the heap passes this size, such as 64MB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_heap: Option<usize>,
    /// What is compiled to machine code
    #[arg(long, value_enum, default_value_t, value_name = "WHAT")]
    pub jit: JitFlag,
    /// Collect after every allocation, and poison what is freed
    #[arg(long)]
    pub gc_stress: bool,
    /// Poison each frame as it ends, and fail if a reachable pointer leads into one
    #[arg(long)]
    pub verify: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Measure {
    Objects,
    Bytes,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum JitFlag {
    /// Hot functions and loops
    #[default]
    On,
    /// Nothing: all runs as bytecode
    Off,
    /// Every function, at its first call
    Eager,
    #[value(hide = true)]
    Hasty,
}

/// A program and its arguments.
#[derive(Args)]
pub struct ProgramWords {
    /// Set where `run` is left out, as it is in a script's `#!` line
    #[arg(long, hide = true)]
    script: bool,
    /// Go files, one package, or - for stdin; and then the program's own arguments
    #[arg(required = true, value_name = "FILE.go... | DIR | -")]
    pub words: Vec<OsString>,
}

impl ProgramWords {
    /// The files or the package, and the arguments.
    pub fn split(&self) -> (Vec<String>, &[OsString]) {
        let files = self.words.iter().take_while(|word| word.as_encoded_bytes().ends_with(b".go")).count();
        let is_alone = files < 2 || self.script || starts_itself_with_run(self.words[0].as_ref());
        let (targets, arguments) = self.words.split_at(if is_alone { 1 } else { files });
        (targets.iter().map(|target| target.to_string_lossy().into_owned()).collect(), arguments)
    }
}

/// Whether a script begins like `#!/usr/bin/env -S goesc run`, which puts its arguments where more source would go.
fn starts_itself_with_run(script: &Path) -> bool {
    GoFile::read(script).is_ok_and(|file| {
        let line = file.bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        line.starts_with(b"#!") && line.split(u8::is_ascii_whitespace).any(|word| word == b"run")
    })
}

/// Exits after printing help or a usage error.
pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Command {
    let arguments = Vec::from_iter(arguments);
    let go_flags = go_flags::read();
    let defaults = go_flags.as_deref().unwrap_or_default();
    let command = parse_run(&arguments, defaults).unwrap_or_else(|| parse_any(arguments, defaults));
    match (go_flags, command) {
        (Ok(_), command) | (_, command @ (Command::Diff(_) | Command::Completions(_) | Command::Tool(_))) => command,
        (Err(problem), _) => process::exit(Failure::from(problem).report()),
    }
}

fn parse_any(arguments: Vec<OsString>, defaults: &[go_flags::Flag]) -> Command {
    let mut command = Command::command();
    let arguments = spelling::for_clap(&command, arguments, defaults);
    if let Err(problem) = typography::check(&arguments) {
        exit(&command.error(clap::error::ErrorKind::InvalidValue, problem));
    }
    let parsed = command.try_get_matches_from(arguments).and_then(|matches| Command::from_arg_matches(&matches));
    parsed.unwrap_or_else(|error| exit(&error))
}

/// clap's own `exit` would succeed even if the help can't be written.
fn exit(error: &clap::Error) -> ! {
    if error.use_stderr() {
        error.exit();
    }
    let help = error.render();
    let text = if has_colour(&io::stdout()) { help.ansi().to_string() } else { help.to_string() };
    process::exit(Stream::Stdout.write(text).map_or_else(Failure::report, |()| 0))
}

/// A script starts sooner if no other command is described to clap. Help and errors are left to the whole description.
fn parse_run(arguments: &[OsString], defaults: &[go_flags::Flag]) -> Option<Command> {
    arguments.get(1).filter(|word| *word == "run" || *word == "-e" || word.as_encoded_bytes().ends_with(b".go"))?;
    let command = clap::Command::new("goesc").subcommand(Run::augment_args(clap::Command::new("run")));
    let arguments = spelling::for_clap(&command, arguments.iter().cloned(), defaults);
    typography::check(&arguments).ok()?;
    Command::from_arg_matches(&command.try_get_matches_from(arguments).ok()?).ok()
}

pub fn completions(Completions { shell }: &Completions) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut Command::command(), "goesc", &mut script);
    script
}

/// Units are powers of 1024, whether written `M`, `MB` or `MiB`.
fn parse_size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_ascii_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        "t" | "tb" | "tib" => Some(40),
        _ => None,
    };
    let bytes = number.trim().parse::<f64>().ok().zip(shift).map(|(number, shift)| number * (1u64 << shift) as f64);
    bytes.filter(|&bytes| bytes >= 1.0).map(|bytes| bytes as usize).ok_or("expected a size such as 64MB".to_owned())
}
