//! `goesc test`. As in Go, each package's tests run in a process of their own, in the package's folder.

pub mod harness;
mod process;

use std::env;
use std::ffi::OsString;
use std::time::Instant;

use goesc_analysis::Program;
use process::{Output, Parent};

use super::run;
use crate::cli::Test;
use crate::failure::{Failure, describe};
use crate::load::{Folder, Package, Place, is_source_file};
use crate::report::{self, Reports, Stream};
use crate::session::Session;

pub fn test(arguments: &Test) -> Result<i32, Failure> {
    if let Some(only) = &arguments.only {
        return test_one_package(arguments, only);
    }
    let session = Session::new(&arguments.targets, arguments.build.clone())?;
    let reports = Reports::prepare(&arguments.run_flags)?;
    let packages = read_each(&session, &arguments.targets, &arguments.targets, true)?;
    let tested = packages.iter().filter(|(_, folder)| folder.as_ref().is_ok_and(Folder::has_tests));
    if reports.have_files() && tested.count() > 1 {
        return Err("a report file holds one package's run; name one package".to_owned().into());
    }
    let mut all_passed = true;
    for (place, folder) in packages {
        let path = place.import_path.clone();
        let verdict = match folder {
            Ok(folder) if folder.has_tests() => supervise(arguments, &place, reports.are_wanted())?,
            Ok(folder) => build_without_tests(&session, Package { place, files: folder.files })?,
            Err(problem) => {
                Failure::from(problem).report();
                Verdict::SetupFailed
            }
        };
        all_passed &= verdict == Verdict::Passed;
        match verdict {
            Verdict::SetupFailed => Stream::Stdout.write(format!("FAIL\t{path} [setup failed]\n"))?,
            Verdict::BuildFailed => Stream::Stdout.write(format!("FAIL\t{path} [build failed]\n"))?,
            Verdict::Failed if arguments.testing.failfast => break,
            Verdict::Failed | Verdict::Passed => {}
        }
    }
    if !all_passed && !arguments.targets.is_empty() {
        Stream::Stdout.write("FAIL\n")?;
    }
    Ok(i32::from(!all_passed))
}

#[derive(PartialEq)]
enum Verdict {
    Passed,
    Failed,
    BuildFailed,
    /// The package's files could not be chosen or read.
    SetupFailed,
}

/// The files among `targets` as one package, or else the packages that `patterns` match.
pub fn packages(
    session: &Session,
    targets: &[String],
    patterns: &[String],
    with_tests: bool,
) -> Result<Vec<(Place, Folder)>, String> {
    read_each(session, targets, patterns, with_tests)?.into_iter().map(|(place, folder)| Ok((place, folder?))).collect()
}

/// A package, and its files or why they can't be had.
type Attempt = (Place, Result<Folder, String>);

fn read_each(
    session: &Session,
    targets: &[String],
    patterns: &[String],
    with_tests: bool,
) -> Result<Vec<Attempt>, String> {
    if targets.iter().any(|target| is_source_file(target)) {
        let Package { place, files } = session.finder.package_of_files(targets)?;
        let mut folder = Folder::default();
        files.into_iter().for_each(|file| folder.add(file));
        return Ok(vec![(place, Ok(folder))]);
    }
    let read = |place: Place| (place.clone(), session.finder.read(&place, with_tests));
    Ok(session.finder.places(patterns, with_tests)?.into_iter().map(read).collect())
}

fn build_without_tests(session: &Session, package: Package) -> Result<Verdict, Failure> {
    let line = format!("?   \t{}\t[no test files]\n", package.place.import_path);
    // As in Go, the package is only compiled. So it is not added as a program, which would need a `main`.
    let mut imports = session.imports();
    let built =
        imports.supply(package).map_err(Failure::from).and_then(|root| session.check_source(imports, root, None));
    if let Err(failure) = built.and_then(|program| session.analyse(program, Stream::Stderr)) {
        failure.report();
        return Ok(Verdict::BuildFailed);
    }
    Stream::Stdout.write(line).map(|()| Verdict::Passed)
}

/// Has another process test one package. If the tests start, this prints how they ended.
fn supervise(arguments: &Test, place: &Place, has_reports: bool) -> Result<Verdict, Failure> {
    let testing = &arguments.testing;
    // Go shows the output of a named package that passes only if a flag asks for output.
    let output = if arguments.targets.is_empty() || testing.bench.is_some() || has_reports {
        Output::Direct
    } else if testing.v || testing.list.is_some() {
        Output::Echoed
    } else {
        Output::Held
    };
    let start = Instant::now();
    let Some((status, printed)) = process::run(place, output)? else { return Ok(Verdict::BuildFailed) };
    let (path, seconds) = (&place.import_path, start.elapsed().as_secs_f64());
    if output == Output::Held && !status.success() {
        Stream::Stdout.write(&printed)?;
    }
    let is_shown = output == Output::Echoed || !status.success();
    let line_end = if is_shown && printed.last().is_some_and(|&last| last != b'\n') { "\n" } else { "" };
    let ran_none = memchr::memmem::find(&printed, b"testing: warning: no tests to run\n").is_some();
    Stream::Stdout.write(match status.code() {
        Some(0) => {
            format!("{line_end}ok  \t{path}\t{seconds:.3}s{}\n", if ran_none { " [no tests to run]" } else { "" })
        }
        Some(code) if printed.is_empty() => format!("exit status {code}\nFAIL\t{path}\t{seconds:.3}s\n"),
        Some(_) => format!("{line_end}FAIL\t{path}\t{seconds:.3}s\n"),
        None => format!("{line_end}{status}\nFAIL\t{path}\t{seconds:.3}s\n"),
    })?;
    Ok(if status.success() { Verdict::Passed } else { Verdict::Failed })
}

/// The work of the process that [`supervise`] starts.
fn test_one_package(arguments: &Test, only: &String) -> Result<i32, Failure> {
    let parent = Parent::connect().map_err(process::failure)?;
    let session = Session::new(&arguments.targets, arguments.build.clone())?;
    let reports = Reports::prepare(&arguments.run_flags)?;
    let (place, folder) = packages(&session, &arguments.targets, std::slice::from_ref(only), true)?.remove(0);
    let program =
        match harness::check(&session, &place, folder).and_then(|program| run::print_decisions(&session, program)) {
            Ok(program) => program,
            Err(failure) => return Ok(fail_to_build(failure, &place, parent)),
        };
    match run_tests(&session, arguments, &place, program, reports) {
        // Library code is compiled at its first call.
        Err(Failure::Reported) => Ok(fail_to_build(Failure::Reported, &place, parent)),
        ending => ending,
    }
}

fn fail_to_build(failure: Failure, Place { import_path: path, .. }: &Place, parent: Parent) -> i32 {
    let status = failure.report();
    if goesc_library::files(path).is_some() {
        report::to_stderr(&format!("goesc: {path} is built in, and Go's own source for it needs Go's runtime\n"));
    }
    parent.tell_of_failed_build();
    status
}

fn run_tests(
    session: &Session,
    arguments: &Test,
    place: &Place,
    program: Program,
    reports: Reports,
) -> Result<i32, Failure> {
    let name = format!("{}.test", place.import_path.rsplit('/').next().unwrap_or_default());
    let defaults = [name, "-test.paniconexit0".to_owned(), "-test.timeout=10m".to_owned()];
    let flags = defaults.into_iter().chain(arguments.testing.arguments()).map(OsString::from);
    let options = run::options(&arguments.run_flags, flags.chain(arguments.arguments.iter().cloned()))?;
    env::set_current_dir(&place.folder).map_err(|error| describe(&place.folder, &error))?;
    report::merge_stderr_into_stdout().map_err(process::failure)?;
    run::execute(session, program, options, reports)
}
