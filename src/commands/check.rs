//! `goesc check`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use goesc_analysis::Program;
use goesc_syntax::{Diagnostic, Location};

use super::{subject, test};
use crate::cli::Check;
use crate::failure::Failure;
use crate::hunt::Hunter;
use crate::hunt::directives::{Promise, Verdict};
use crate::report::text::counted;
use crate::report::{self, Stream, drawing};
use crate::session::Session;

/// What has been found in all the packages. A package is seen again in each one that imports it, which may have other
/// instances of its generic code.
struct Findings<'s> {
    session: &'s Session,
    named_files: BTreeSet<PathBuf>,
    /// By directive: whether it has failed so far.
    judged: BTreeMap<Location, bool>,
    uncompiled: BTreeMap<Location, Diagnostic>,
    /// The directive and the last step of each failure that has been printed.
    printed: BTreeSet<(Location, Option<Location>)>,
    has_errors: bool,
}

pub fn check(arguments: Check) -> Result<i32, Failure> {
    let session = subject::session(&arguments.targets, arguments.build)?;
    let packages = test::packages(&session, &arguments.targets, &arguments.targets, !arguments.no_tests)?;
    let named_files = packages.iter().flat_map(|(_, folder)| subject::identities(folder)).collect();
    let (judged, uncompiled, printed, has_errors) = Default::default();
    let mut findings = Findings { session: &session, named_files, judged, uncompiled, printed, has_errors };
    for (place, folder) in packages {
        if let Err(failure) = subject::check(&session, place, folder).and_then(|program| findings.add(program)) {
            failure.report();
            findings.has_errors = true;
        }
    }
    findings.finish()
}

impl Findings<'_> {
    fn add(&mut self, mut program: Program) -> Result<(), Failure> {
        let hunter = Hunter::new(&mut program);
        let mut promises = Vec::new();
        for file in hunter.files() {
            if self.named_files.contains(&subject::identity(self.session.sources.file(file.id).name.as_str())) {
                for promise in hunter.promises(file) {
                    promises.extend(promise.map_err(|error| self.error(error)));
                }
            }
        }
        if promises.is_empty() {
            return Ok(());
        }
        let funcs = subject::analyse(self.session, &mut program)?;
        let mut hunter = Hunter::new(&mut program);
        promises.iter().for_each(|promise| self.record(promise, hunter.judge(promise, &funcs)));
        Ok(())
    }

    fn record(&mut self, promise: &Promise, verdict: Verdict) {
        let sources = &self.session.sources;
        let place = sources.location(promise.span.start);
        let failures = match verdict {
            Verdict::Judged(failures) => failures,
            Verdict::Misplaced(error) => return self.error(error),
            Verdict::NotCompiled => {
                let message = format!("cannot check this: nothing instantiates {}", promise.func.name.name);
                let error =
                    Diagnostic::new(promise.span, message).with_help("use it in a test, or check its users too");
                return drop(self.uncompiled.insert(place, error));
            }
        };
        *self.judged.entry(place).or_default() |= !failures.is_empty();
        for failure in failures {
            if self.printed.insert((place, failure.steps.last().map(|step| sources.location(step.span.start)))) {
                report::to_stderr(&match io::stderr().is_terminal() {
                    true => drawing::explanation(&failure, sources, drawing::has_colour(&io::stderr())),
                    false => drawing::as_lines(&failure, sources),
                });
            }
        }
    }

    fn error(&mut self, error: Diagnostic) {
        self.session.refuse(vec![error]);
        self.has_errors = true;
    }

    fn finish(mut self) -> Result<i32, Failure> {
        for (place, error) in std::mem::take(&mut self.uncompiled) {
            if !self.judged.contains_key(&place) {
                self.error(error);
            }
        }
        let (all, failed) = (self.judged.len() as u64, self.judged.values().filter(|&&failed| failed).count());
        match (failed, self.has_errors) {
            (0, false) if all == 0 => {
                Stream::Stdout.write("ok: no //goesc:stack or //goesc:noalloc comment to check\n")?
            }
            (0, false) => Stream::Stdout.write(format!("ok: {} checked\n", counted(all, "directive")))?,
            (0, true) => {}
            _ => report::to_stderr(&format!("FAIL: {failed} of {}\n", counted(all, "directive"))),
        }
        Ok(i32::from(failed > 0 || self.has_errors))
    }
}
