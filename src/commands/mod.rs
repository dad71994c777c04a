//! One file for each command. Each returns the process's exit status.

mod build;
mod run;
mod test;

use crate::cli::{Command, Tool};
use crate::failure::Failure;

pub fn execute(command: Command) -> Result<i32, Failure> {
    match command {
        Command::Run(arguments) => run::run(arguments),
        Command::Build(arguments) => build::build(arguments),
        Command::Test(arguments) => test::test(&arguments),
        Command::Tool(Tool::Compile(arguments)) => build::compile(arguments),
    }
}
