//! `goesc run`, and the running of a checked program for the other commands.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use goesc_analysis::Program;
use goesc_host::{again, signals};
use goesc_syntax::ast::Decl;
use goesc_vm::{Ending, Jit, Options, Outcome};

use super::identity;
use crate::cli::{JitFlag, Run, RunFlags};
use crate::failure::Failure;
use crate::load::{Library, Package};
use crate::report::{self, Reports, Stream};
use crate::session::Session;

/// The status after a panic or a fatal error.
const CRASHED: i32 = 2;

pub fn run(arguments: Run) -> Result<i32, Failure> {
    let (targets, program_arguments) = arguments.program.split();
    let reports = Reports::prepare(&arguments.run)?;
    let session = Session::new(&targets, arguments.build)?;
    let (program, options) = prepare(&session, &targets, program_arguments, &arguments.run)?;
    execute(&session, program, options, reports)
}

/// The checked program that `targets` name, and the options to run it with.
pub fn prepare<'a>(
    session: &'a Session,
    targets: &[String],
    program_arguments: &[OsString],
    flags: &RunFlags,
) -> Result<(Program<'a>, Options), Failure> {
    let program = print_decisions(session, session.check(main_package(session, targets)?)?)?;
    note_if_idle(session, &program);
    let args = [OsString::from(&targets[0])].into_iter().chain(program_arguments.iter().cloned());
    Ok((program, options(flags, args)?))
}

/// The one program that `targets` name.
pub fn main_package(session: &Session, targets: &[String]) -> Result<Package, Failure> {
    let [package] = <[Package; 1]>::try_from(session.finder.packages(targets)?)
        .map_err(|all| format!("{} matches {} packages, and only one can run", targets[0], all.len()))?;
    match package.files[0].package() {
        // The parser has better words for a missing package clause.
        "main" | "" => Ok(package),
        name => Err(format!("{}: package {name} is not a main package", targets[0]).into()),
    }
}

/// A snippet that only declares things runs an empty `main`, which would otherwise pass in silence.
fn note_if_idle(session: &Session, program: &Program) {
    let files = program.checker().files(program.root());
    let has_init = || {
        files
            .iter()
            .flat_map(|file| file.decls)
            .any(|decl| matches!(decl, Decl::Func(func) if func.name.name == "init"))
    };
    if files.iter().any(|file| file.has_nothing_to_run()) && !session.flags.gcflags.prints() && !has_init() {
        report::to_stderr(
            "goesc: the snippet has no statements and no func main, so nothing calls its functions\n\
             \thelp: `goesc explain` shows what they allocate, and `goesc test -bench .` runs tests and benchmarks\n",
        );
    }
}

/// Without `-m` or `-S`, a function is analysed only when it is needed.
pub fn print_decisions<'a>(session: &Session, program: Program<'a>) -> Result<Program<'a>, Failure> {
    if session.flags.gcflags.prints() && !again::is_started_again() {
        session.analyse(program, Stream::Stderr)
    } else {
        Ok(program)
    }
}

pub fn options(flags: &RunFlags, args: impl IntoIterator<Item = OsString>) -> Result<Options, Failure> {
    Ok(Options {
        args: args.into_iter().map(OsString::into_vec).collect(),
        seed: flags.seed,
        max_heap: flags.max_heap,
        gc_stress: flags.gc_stress,
        verify: flags.verify,
        jit: match flags.jit {
            JitFlag::On => Jit::On,
            JitFlag::Off => Jit::Off,
            JitFlag::Eager => Jit::Eager,
            JitFlag::Hasty => Jit::Hasty,
        },
        ..Options::from_environment()?
    })
}

/// Runs a program as the last job of this process, writes its reports, and returns its exit status.
pub fn execute(session: &Session, program: Program, options: Options, reports: Reports) -> Result<i32, Failure> {
    execute_then(session, program, options, reports, |_, _| Ok(()))
}

/// The same, with one more report.
pub fn execute_then<'a>(
    session: &Session,
    program: Program<'a>,
    mut options: Options,
    reports: Reports,
    report: impl FnOnce(&mut Program<'a>, &Outcome) -> Result<(), Failure>,
) -> Result<i32, Failure> {
    if session.finder.library() == Library::Go {
        identity::assume(&mut options.args)?;
    }
    let is_watched = reports.are_wanted() || options.trace.is_some();
    // An archive's folder is to be removed, even after Ctrl-C.
    signals::act_as_go(is_watched || session.finder.archive().is_some());
    let options = Options {
        statistics: is_watched,
        census: reports.have_files(),
        leaks: reports.leaks,
        lifetimes: reports.lifetimes,
        last_run: true,
        ..options
    };
    let (mut program, outcome) = goesc_vm::run(program, options);
    if let Ending::Refused(errors) = outcome.ending {
        return Err(session.refuse(errors));
    }
    let written = report(&mut program, &outcome).and(reports.write(&mut program, session, &outcome));
    // The process is about to end, and freeing a large program takes time.
    std::mem::forget(program);
    written?;
    Ok(match outcome.ending {
        Ending::Exited(status) => status,
        Ending::Killed(signal) => session.die_of(signal),
        Ending::Crashed | Ending::Refused(_) => CRASHED,
    })
}
