//! Runs a program from its start to its end.

use goesc_analysis::Program;

use crate::machine::Machine;
use crate::tier::Engine;
use crate::{Options, Outcome};

/// The program is handed back with all that the run compiled, to which the statistics refer.
pub fn run(program: Program<'_>, options: Options) -> (Program<'_>, Outcome) {
    let mut engine = Engine::new(Machine::new(program, options));
    engine.run();
    engine.machine.finish()
}
