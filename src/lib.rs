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

use std::thread;

use failure::Failure;
use goesc_syntax::limits::STACK_BYTES;

/// The status of a Rust panic, which is a fault in goesc.
const CRASHED: i32 = 101;

/// Runs the command line of this process, and returns its exit status.
pub fn main() -> i32 {
    // Under a cap on address space, a smaller stack still serves all but extreme input.
    let spawn = |halvings| thread::Builder::new().stack_size(STACK_BYTES >> halvings).spawn(execute).ok();
    (0..8).find_map(spawn).map_or_else(execute, |thread| thread.join().unwrap_or(CRASHED))
}

fn execute() -> i32 {
    commands::execute(cli::parse(std::env::args_os())).unwrap_or_else(Failure::report)
}
