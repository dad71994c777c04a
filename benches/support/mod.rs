//! Takes Go source through the pipeline without the command line, so that one stage can be timed alone.

use std::time::Duration;

use bumpalo::Bump;
use criterion::Criterion;
use goesc_analysis::{EscapeMode, Options, Program};
use goesc_check::{LATEST_VERSION, Loader, Origin, PackageSource};
use goesc_library::BuiltIns;
use goesc_syntax::{Parser, SourceMap, Symbol};

/// Few samples, since each is long.
pub fn criterion() -> Criterion {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    brief.measurement_time(Duration::from_secs(1)).configure_from_args()
}

/// Runs a program whose stdout nobody wants to see.
pub fn run_quietly(program: Program, options: goesc_vm::Options) -> goesc_vm::Outcome {
    let saved = rustix::io::dup(rustix::stdio::stdout()).expect("stdout is open");
    rustix::stdio::dup2_stdout(std::fs::File::create("/dev/null").expect("it exists")).expect("both are open");
    let (_, outcome) = goesc_vm::run(program, options);
    rustix::stdio::dup2_stdout(saved).expect("both are open");
    outcome
}

/// Owns what a [`Program`] borrows.
#[derive(Default)]
pub struct Workspace {
    arena: Bump,
    sources: SourceMap,
}

impl Workspace {
    pub fn parser(&self) -> &Parser<'_> {
        Parser::new(&self.arena, &self.sources)
    }

    pub fn loader(&self) -> Box<dyn Loader + '_> {
        Box::new(BuiltIns(&self.sources))
    }

    pub fn main_package(&self, source: &str) -> PackageSource {
        let files = vec![self.sources.add("main.go", source.as_bytes().to_vec())];
        PackageSource { path: Symbol::new("main"), files, origin: Origin::User, version: LATEST_VERSION }
    }

    pub fn check(&self, source: &str, escape: EscapeMode) -> Program<'_> {
        let options = Options { escape, ..Options::default() };
        Program::new(self.parser(), self.loader(), self.main_package(source), options).expect("the source is valid")
    }
}
