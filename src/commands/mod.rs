//! One file for each command. Each returns the process's exit status.

use crate::cli::{BuildFlags, Command, Tool};
use crate::failure::Failure;
use crate::load::Finder;
use crate::session;

pub fn execute(command: Command) -> Result<i32, Failure> {
    let (targets, flags, compile_only) = match command {
        Command::Run(run) => (run.program.split().0, run.build, false),
        Command::Build(build) => (build.targets, build.build, false),
        Command::Tool(Tool::Compile(compile)) => {
            (compile.files, BuildFlags { escape: compile.escape, gcflags: compile.flags, tags: Vec::new() }, true)
        }
    };
    let finder = Finder::new(&targets, &flags.tags)?;
    for package in finder.packages(&targets)? {
        session::check(&finder, package, &flags, compile_only)?;
    }
    Ok(0)
}
