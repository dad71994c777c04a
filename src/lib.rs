//! The `goesc` command: its arguments, the packages that it reads, and the reports that it writes.

#![forbid(unsafe_code)]

mod cli;
mod commands;
mod failure;
mod hunt;
mod load;
mod report;
mod session;

use failure::Failure;
use goesc_syntax::limits::STACK_BYTES;

/// Runs the command line of this process, and ends it.
pub fn main() -> ! {
    goesc_host::signals::report_faults();
    goesc_host::on_large_stack(STACK_BYTES, || {
        let words =
            goesc_host::again::command_line().map_err(|error| format!("cannot start the program again: {error}"));
        let status = words.map_err(Failure::from).and_then(|words| commands::execute(cli::parse(words.to_vec())));
        std::process::exit(status.unwrap_or_else(Failure::report))
    })
}
