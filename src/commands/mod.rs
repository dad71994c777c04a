//! One file for each command. Each returns the process's exit status.

mod build;
mod check;
mod child;
mod compare;
mod diff;
mod dump;
mod environment;
mod explain;
mod identity;
mod run;
mod subject;
mod test;
mod trace;

pub use test::harness::HARNESS;

use crate::cli::{self, Command, Tool};
use crate::failure::Failure;
use crate::report::Stream;

pub fn execute(command: Command) -> Result<i32, Failure> {
    match command {
        Command::Run(arguments) => run::run(arguments),
        Command::Build(arguments) => build::build(arguments),
        Command::Test(arguments) => test::test(&arguments),
        Command::Explain(arguments) => explain::explain(arguments),
        Command::Trace(arguments) => trace::trace(arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Check(arguments) => check::check(arguments),
        Command::Diff(arguments) => diff::diff(&arguments),
        Command::Env(arguments) => environment::env(&arguments),
        Command::Version => environment::version(),
        Command::Completions(arguments) => Stream::Stdout.write(cli::completions(&arguments)).map(|()| 0),
        Command::Tool(Tool::Compile(arguments)) => build::compile(arguments),
        Command::Tool(Tool::Dump(arguments)) => dump::dump(arguments),
        Command::Tool(Tool::Index { source }) => environment::index(&source),
    }
}
