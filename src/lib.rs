//! The `goesc` command: its arguments, the packages that it reads, and the reports that it writes.

#![forbid(unsafe_code)]

mod cli;
mod commands;
mod failure;
mod hunt;
mod load;
mod report;
mod session;
mod signals;

use failure::Failure;
use goesc_syntax::limits::STACK_BYTES;
use rustix::process::{Resource, getrlimit};

/// Runs the command line of this process, and ends it.
pub fn main() -> ! {
    // Under a cap on memory, a smaller stack still serves all but extreme input.
    let caps = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current);
    let stack_bytes = caps.map(|cap| cap as usize / 2).fold(STACK_BYTES, usize::min);
    // A thread would do, but is slower to start and to end.
    stacker::grow(stack_bytes, || {
        std::process::exit(commands::execute(cli::parse(std::env::args_os())).unwrap_or_else(Failure::report))
    })
}
