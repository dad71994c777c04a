//! `goesc test`. As in Go, each package's tests run in a process of their own, in the package's folder.

pub mod harness;
mod process;

use std::env;
use std::ffi::OsString;
use std::time::Instant;

use goesc_analysis::Program;
use process::{Capture, Parent};

use super::run;
use crate::cli::Test;
use crate::failure::{Failure, describe};
use crate::load::{Folder, Package, PackageMeta, is_source_file};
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
    for (meta, folder) in packages {
        let path = meta.import_path.clone();
        let result = match folder {
            Ok(folder) if folder.has_tests() => supervise(arguments, &meta, reports.are_wanted())?,
            Ok(folder) => build_without_tests(&session, Package { meta, files: folder.files })?,
            Err(problem) => {
                Failure::from(problem).report();
                TestResult::SetupFailed
            }
        };
        all_passed &= result == TestResult::Passed;
        match result {
            TestResult::SetupFailed => Stream::Stdout.write(format!("FAIL\t{path} [setup failed]\n"))?,
            TestResult::BuildFailed => Stream::Stdout.write(format!("FAIL\t{path} [build failed]\n"))?,
            TestResult::Failed if arguments.testing.failfast => break,
            TestResult::Failed | TestResult::Passed => {}
        }
    }
    if !all_passed && !arguments.targets.is_empty() {
        Stream::Stdout.write("FAIL\n")?;
    }
    Ok(i32::from(!all_passed))
}

#[derive(PartialEq)]
enum TestResult {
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
) -> Result<Vec<(PackageMeta, Folder)>, String> {
    read_each(session, targets, patterns, with_tests)?.into_iter().map(|(meta, folder)| Ok((meta, folder?))).collect()
}

/// A package, and its files or why they can't be had.
type Attempt = (PackageMeta, Result<Folder, String>);

fn read_each(
    session: &Session,
    targets: &[String],
    patterns: &[String],
    with_tests: bool,
) -> Result<Vec<Attempt>, String> {
    if targets.iter().any(|target| is_source_file(target)) {
        let Package { meta, files } = session.finder.package_of_files(targets)?;
        let mut folder = Folder::default();
        files.into_iter().for_each(|file| folder.add(file));
        return Ok(vec![(meta, Ok(folder))]);
    }
    let read = |meta: PackageMeta| (meta.clone(), session.finder.read(&meta, with_tests));
    Ok(session.finder.matching_packages(patterns, with_tests)?.into_iter().map(read).collect())
}

fn build_without_tests(session: &Session, package: Package) -> Result<TestResult, Failure> {
    let line = format!("?   \t{}\t[no test files]\n", package.meta.import_path);
    // As in Go, the package is only compiled. So it is not added as a program, which would need a `main`.
    let mut imports = session.imports();
    let built =
        imports.supply(package).map_err(Failure::from).and_then(|root| session.check_source(imports, root, None));
    if let Err(failure) = built.and_then(|program| session.analyse(program, Stream::Stderr)) {
        failure.report();
        return Ok(TestResult::BuildFailed);
    }
    Stream::Stdout.write(line).map(|()| TestResult::Passed)
}

/// Has another process test one package. If the tests start, this prints how they ended.
fn supervise(arguments: &Test, meta: &PackageMeta, has_reports: bool) -> Result<TestResult, Failure> {
    let testing = &arguments.testing;
    // Go shows the output of a named package that passes only if a flag asks for output.
    let output = if arguments.targets.is_empty() || testing.bench.is_some() || has_reports {
        Capture::Direct
    } else if testing.v || testing.list.is_some() {
        Capture::Echoed
    } else {
        Capture::Held
    };
    let start = Instant::now();
    let Some((status, printed)) = process::run(meta, output)? else { return Ok(TestResult::BuildFailed) };
    let (path, seconds) = (&meta.import_path, start.elapsed().as_secs_f64());
    if output == Capture::Held && !status.success() {
        Stream::Stdout.write(&printed)?;
    }
    let is_shown = output == Capture::Echoed || !status.success();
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
    Ok(if status.success() { TestResult::Passed } else { TestResult::Failed })
}

/// The work of the process that [`supervise`] starts.
fn test_one_package(arguments: &Test, only: &String) -> Result<i32, Failure> {
    let parent = Parent::connect().map_err(process::failure)?;
    let session = Session::new(&arguments.targets, arguments.build.clone())?;
    let reports = Reports::prepare(&arguments.run_flags)?;
    let (meta, folder) = packages(&session, &arguments.targets, std::slice::from_ref(only), true)?.remove(0);
    let program =
        match harness::check(&session, &meta, folder).and_then(|program| run::print_decisions(&session, program)) {
            Ok(program) => program,
            Err(failure) => return Ok(fail_to_build(failure, &meta, parent)),
        };
    match run_tests(&session, arguments, &meta, program, reports) {
        // Library code is compiled at its first call.
        Err(Failure::Reported) => Ok(fail_to_build(Failure::Reported, &meta, parent)),
        ending => ending,
    }
}

fn fail_to_build(failure: Failure, PackageMeta { import_path: path, .. }: &PackageMeta, parent: Parent) -> i32 {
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
    meta: &PackageMeta,
    program: Program,
    reports: Reports,
) -> Result<i32, Failure> {
    let name = format!("{}.test", meta.import_path.rsplit('/').next().unwrap_or_default());
    let defaults = [name, "-test.paniconexit0".to_owned(), "-test.timeout=10m".to_owned()];
    let flags = defaults.into_iter().chain(arguments.testing.arguments()).map(OsString::from);
    let options = run::options(&arguments.run_flags, flags.chain(arguments.arguments.iter().cloned()))?;
    env::set_current_dir(&meta.folder).map_err(|error| describe(&meta.folder, &error))?;
    report::merge_stderr_into_stdout().map_err(process::failure)?;
    run::execute(session, program, options, reports)
}
