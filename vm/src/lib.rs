//! The bytecode, its compiler, and the machine that runs it.

pub mod library;
#[allow(dead_code)]
mod options;
mod outcome;

use goesc_analysis::Program;
use goesc_check::Checked;
use goesc_ir::FuncId;
use goesc_syntax::{Diagnostic, Span};
pub use options::Options;
pub use outcome::*;

pub fn run(program: Program<'_>, _: Options) -> (Program<'_>, Outcome) {
    (program, Outcome { ending: Ending::Refused(unsupported()), statistics: Statistics::default(), captured: None })
}

pub fn listing<'a>(program: Program<'a>, _: &[FuncId]) -> (Program<'a>, Checked<String>) {
    (program, Err(unsupported()))
}

fn unsupported() -> Vec<Diagnostic> {
    vec![Diagnostic::new(Span::NONE, "bytecode is not supported yet")]
}
