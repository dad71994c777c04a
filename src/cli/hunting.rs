//! The arguments of the commands that hunt allocations.

use std::path::PathBuf;

use clap::Args;
use clap::builder::ArgPredicate;

use super::{BuildFlags, CompilerFlags, ProgramWords};
use crate::load::{INLINE, SourceFlags};

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    pub build: BuildFlags,
    /// Look at the file as part of this program, archive or tested package, which decides the instances of generic code
    #[arg(long = "in", value_name = "PACKAGE")]
    pub within: Option<String>,
    /// Go by the sizes, call stacks and lifetimes that --stats-json wrote for a run
    #[arg(long, value_name = "STATS.json")]
    pub measured: Option<PathBuf>,
    /// Print the explanations as JSON
    #[arg(long)]
    pub json: bool,
    /// A line as --stats shows it, a file, or packages such as `./...`
    #[arg(value_name = "FILE.go[:LINE] | PACKAGE", default_value = ".")]
    #[arg(default_value_if("code", ArgPredicate::IsPresent, INLINE))]
    pub target: String,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub build: BuildFlags,
    /// Leave out the packages' test files
    #[arg(long)]
    pub no_tests: bool,
    /// Also fail where only a run can tell, as for a pool or a library's branch on the data
    #[arg(long)]
    pub strict: bool,
    /// Go files, or packages such as `./...`; by default the working folder
    #[arg(value_name = "FILE.go | PACKAGE", default_value_if("code", ArgPredicate::IsPresent, INLINE))]
    pub targets: Vec<String>,
}

#[derive(Args)]
pub struct Compare {
    /// Compiler flags for every run: -l turns inlining off
    #[arg(long, value_name = "FLAGS", value_parser = |text: &str| CompilerFlags::parse(text).map(|_| text.to_owned()))]
    pub gcflags: Option<String>,
    #[command(flatten)]
    pub source: SourceFlags,
    /// What fixes map order, `select` and random numbers in every run
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// End a run when the heap passes this size, such as 64MB
    #[arg(long, value_name = "SIZE", value_parser = super::parse_size)]
    pub max_heap: Option<usize>,
    /// Also find how long heap objects really lived, and so what any analysis could save
    #[arg(long)]
    pub lifetimes: bool,
    /// Write all the runs as one web page
    #[arg(long, value_name = "PATH")]
    pub html: Option<PathBuf>,
    /// Run tests, as is done anyway for a package that is no program
    #[arg(long)]
    pub test: bool,
    /// Run the tests and examples that match; with -bench, none by default
    #[arg(long, value_name = "REGEXP")]
    pub run: Option<String>,
    /// Run the benchmarks that match
    #[arg(long, value_name = "REGEXP")]
    pub bench: Option<String>,
    /// Run each benchmark this often, or for this long
    #[arg(long, value_name = "TIME", default_value = "100x")]
    pub benchtime: String,
    #[command(flatten)]
    pub program: ProgramWords,
}

#[derive(Args)]
pub struct Diff {
    /// Fail if heap objects or heap bytes have grown by more than this; per operation, if there are benchmarks
    #[arg(long, value_name = "PERCENT", value_parser = parse_percentage)]
    pub max_growth: Option<f64>,
    /// What --stats-json wrote before the change
    #[arg(value_name = "OLD.json")]
    pub old: PathBuf,
    /// What it wrote afterwards
    #[arg(value_name = "NEW.json")]
    pub new: PathBuf,
}

#[derive(Args)]
pub struct Completions {
    pub shell: clap_complete::Shell,
}

fn parse_percentage(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or("expected a percentage such as 5 or 0.5%".to_owned())
}
