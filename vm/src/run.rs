//! The outermost loop: the interpreter runs one goroutine until it stops, and the machine deals with the stop.

use goesc_analysis::Program;
use goesc_code::Source;

use crate::machine::{Machine, Stop};
use crate::{Options, Outcome, interpret};

/// Runs a program to its end. It is handed back with all that the run compiled, to which the statistics refer.
pub fn run(program: Program<'_>, options: Options) -> (Program<'_>, Outcome) {
    let mut machine = Machine::new(program, options);
    interpret::profile::start();
    let launcher = machine.image.function(Source::Launcher);
    let mut next = interpret::first_to_run(&mut machine, launcher).and_then(|_| machine.start());
    while next != Err(Stop::Exited) {
        // SAFETY: the machine has dealt with the last stop.
        let stop = next.err().unwrap_or_else(|| unsafe { interpret::run(&mut machine) });
        // SAFETY: the interpreter or the machine has just given it.
        next = unsafe { machine.handle(stop) };
    }
    if let Err(error) = interpret::profile::finish() {
        machine.reporter.write(&format!("goesc: cannot write the instruction counts: {error}\n"));
    }
    machine.finish()
}
