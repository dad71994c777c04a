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
use crate::hunt::directives::{Judgement, Promise};
use crate::report::text::counted;
use crate::report::{self, Stream, drawing};
use crate::session::Session;

/// The results for the directives of all the named packages. A package is judged again in each one that imports it,
/// since that may have other instances of its generic code.
struct Audit<'s> {
    session: &'s Session,
    named_files: BTreeSet<PathBuf>,
    /// Whether a directive that only a run can confirm fails.
    is_strict: bool,
    /// The worst outcome so far of each directive that has been judged.
    judged: BTreeMap<Location, Outcome>,
    /// The error for each directive in generic code, to be printed if no package turns out to instantiate it.
    uncompiled: BTreeMap<Location, Diagnostic>,
    /// The directive, the title and the last step of each report that has been printed.
    printed: BTreeSet<(Location, String, Option<Location>)>,
    has_errors: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Holds,
    NeedsRun,
    Fails,
}

pub fn check(arguments: Check) -> Result<i32, Failure> {
    let session = subject::session(&arguments.targets, arguments.build)?;
    let packages = test::packages(&session, &arguments.targets, &arguments.targets, !arguments.no_tests)?;
    let named_files = packages.iter().flat_map(|(_, folder)| subject::identities(&session, folder)).collect();
    let (judged, uncompiled, printed, has_errors) = Default::default();
    let mut audit =
        Audit { session: &session, named_files, is_strict: arguments.strict, judged, uncompiled, printed, has_errors };
    for (meta, folder) in packages {
        if let Err(failure) = subject::check(&session, meta, folder).and_then(|program| audit.add(program)) {
            failure.report();
            audit.has_errors = true;
        }
    }
    audit.finish()
}

impl Audit<'_> {
    fn add(&mut self, mut program: Program) -> Result<(), Failure> {
        let hunter = Hunter::new(&mut program);
        let mut promises = Vec::new();
        for file in hunter.files() {
            if self.named_files.contains(&subject::identity(self.session, file.id)) {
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

    fn record(&mut self, promise: &Promise, judgement: Judgement) {
        let sources = &self.session.sources;
        let location = sources.location(promise.span.start);
        let (outcome, failures) = match judgement {
            Judgement::Holds => (Outcome::Holds, Vec::new()),
            Judgement::Doubted(doubt) => (if self.is_strict { Outcome::Fails } else { Outcome::NeedsRun }, vec![doubt]),
            Judgement::Broken(failures) => (Outcome::Fails, failures),
            Judgement::Misplaced(error) => return self.error(error),
            Judgement::NotCompiled => {
                let message = format!("cannot check this: nothing instantiates {}", promise.func.name.name);
                let error =
                    Diagnostic::new(promise.span, message).with_help("use it in a test, or check its users too");
                return drop(self.uncompiled.insert(location, error));
            }
        };
        self.judged.entry(location).and_modify(|worst| *worst = outcome.max(*worst)).or_insert(outcome);
        for failure in failures {
            let end = failure.steps.last().map(|step| sources.location(step.span.start));
            if self.printed.insert((location, failure.title.clone(), end)) {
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
        for (location, error) in std::mem::take(&mut self.uncompiled) {
            if !self.judged.contains_key(&location) {
                self.error(error);
            }
        }
        let count = |outcome| self.judged.values().filter(|&&worst| worst == outcome).count();
        let (all, failed) = (self.judged.len() as u64, count(Outcome::Fails));
        let doubted = match count(Outcome::NeedsRun) {
            0 => String::new(),
            count => format!("; only a run can confirm {count}"),
        };
        match (failed, self.has_errors) {
            (0, false) if all == 0 => {
                Stream::Stdout.write("ok: no //goesc:stack or //goesc:noalloc comment to check\n")?
            }
            (0, false) => Stream::Stdout.write(format!("ok: {} checked{doubted}\n", counted(all, "directive")))?,
            (0, true) => {}
            _ => report::to_stderr(&format!("FAIL: {failed} of {}{doubted}\n", counted(all, "directive"))),
        }
        Ok(i32::from(failed > 0 || self.has_errors))
    }
}
