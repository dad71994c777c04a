//! `goesc test`. As in Go, each package's tests run in a process of their own, in the package's folder.

mod events;
pub mod harness;
mod process;
mod transcript;

use std::ffi::OsString;
use std::path::{self, Path};
use std::time::Instant;
use std::{env, fs};

use events::Events;
use goesc_analysis::Program;
use goesc_host::{again, signals};
use process::{Capture, Parent};
use transcript::{TestResult, Transcript};

use super::run;
use crate::cli::Test;
use crate::failure::{Failure, describe};
use crate::load::{Folder, Library, Package, PackageMeta, is_source_file};
use crate::report::{self, Reports, Stream};
use crate::session::Session;

pub fn test(arguments: &Test) -> Result<i32, Failure> {
    if let Some(only) = &arguments.only {
        return test_one_package(arguments, only);
    }
    for notice in arguments.unheeded.notices()? {
        report::to_stderr(&format!("goesc: {notice}\n"));
    }
    let session = Session::new(&arguments.targets, arguments.build.clone())?;
    let has_gos_testing = session.finder.library() == Library::Go;
    let testing = &arguments.testing;
    if !has_gos_testing && (testing.cpu.as_ref().is_some_and(|list| list != "1") || testing.artifacts) {
        return Err("-artifacts, and -cpu other than 1, need Go's own library".to_owned().into());
    }
    let reports = Reports::prepare(&arguments.run_flags)?;
    let packages = read_each(&session, &arguments.targets, &arguments.targets, true)?;
    let tested = packages.iter().filter(|(_, folder)| folder.as_ref().is_ok_and(Folder::has_tests));
    let is_merged = reports.are_wanted() && tested.count() > 1;
    let scratch = is_merged.then(tempfile::tempdir).transpose().map_err(process::failure)?;
    let (part, mut parts) = (scratch.as_ref().map(|scratch| scratch.path().join("part.json")), Vec::new());
    if is_merged {
        // After Ctrl-C, this process has the reports to write.
        signals::act_as_go(true);
    }
    let mut all_passed = true;
    for (meta, folder) in packages {
        let package = &meta.import_path.clone();
        let events = arguments.json.then(|| Events::start(package, has_gos_testing));
        let mut transcript = Transcript { package, events };
        let (result, details) = match folder {
            Ok(folder) if folder.has_tests() => {
                supervise(&session, arguments, &meta, reports.are_wanted(), part.as_deref(), &mut transcript)?
            }
            Ok(folder) => (build_without_tests(&session, Package { meta, files: folder.files }), String::new()),
            Err(problem) => {
                Failure::from(problem).report();
                (TestResult::SetupFailed, String::new())
            }
        };
        // Tests that don't build leave none.
        parts.extend(
            part.as_ref().and_then(|path| fs::read(path).and_then(|part| fs::remove_file(path).map(|()| part)).ok()),
        );
        transcript.finish(result, &details)?;
        all_passed &= !result.is_failure();
        if result == TestResult::Failed && testing.failfast || signals::ending().is_some() {
            break;
        }
    }
    if !all_passed && !arguments.targets.is_empty() && !arguments.json {
        Stream::Stdout.write("FAIL\n")?;
    }
    drop(scratch);
    reports.write_merged(&session, &parts)?;
    Ok(signals::ending().map_or(i32::from(!all_passed), |signal| session.die_of(signal)))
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
        // Test files that are named count, whatever `with_tests` says of those in folders.
        let (meta, folder) = session.finder.package_of_files(targets, true)?;
        return Ok(vec![(meta, Ok(folder))]);
    }
    let read = |meta: PackageMeta| (meta.clone(), session.finder.read_named(&meta, with_tests));
    Ok(session.finder.matching_packages(patterns, with_tests)?.into_iter().map(read).collect())
}

fn build_without_tests(session: &Session, package: Package) -> TestResult {
    // As in Go, the package is only compiled. So it is not added as a program, which would need a `main`.
    let mut imports = session.imports();
    let built =
        imports.supply(package).map_err(Failure::from).and_then(|root| session.check_source(imports, root, None));
    if let Err(failure) = built.and_then(|program| session.analyse(program, Stream::Stderr)) {
        failure.report();
        return TestResult::BuildFailed;
    }
    TestResult::NoTests
}

/// Has another process test one package. Returns how that ended, and the rest of the line that says so.
fn supervise(
    session: &Session,
    arguments: &Test,
    meta: &PackageMeta,
    has_reports: bool,
    report_part: Option<&Path>,
    transcript: &mut Transcript,
) -> Result<(TestResult, String), Failure> {
    let testing = &arguments.testing;
    // Go shows the output of a named package that passes only if a flag asks for output.
    let output = if arguments.json {
        Capture::Echoed
    } else if arguments.targets.is_empty() || testing.bench.is_some() || has_reports {
        Capture::Direct
    } else if testing.v || testing.list.is_some() {
        Capture::Echoed
    } else {
        Capture::Held
    };
    let start = Instant::now();
    let Some((status, printed)) = process::run(&session.finder, meta, output, report_part, transcript)? else {
        return Ok((TestResult::BuildFailed, String::new()));
    };
    let time = format!("\t{:.3}s", start.elapsed().as_secs_f64());
    if output == Capture::Held && !status.success() {
        transcript.write(&printed)?;
    }
    let is_shown = output == Capture::Echoed || !status.success();
    if is_shown && printed.last().is_some_and(|&last| last != b'\n') {
        transcript.write(b"\n")?;
    }
    match status.code() {
        Some(0) => {
            let ran_none = memchr::memmem::find(&printed, b"testing: warning: no tests to run\n").is_some();
            return Ok((TestResult::Passed, time + if ran_none { " [no tests to run]" } else { "" }));
        }
        Some(code) if printed.is_empty() => transcript.write(format!("exit status {code}\n").as_bytes())?,
        Some(_) => {}
        None => transcript.write(format!("{status}\n").as_bytes())?,
    }
    Ok((TestResult::Failed, time))
}

/// The work of the process that [`supervise`] starts.
fn test_one_package(arguments: &Test, only: &String) -> Result<i32, Failure> {
    // Where a test has started its own binary again, stdin is that test's to give.
    let parent = (!again::is_started_again()).then(Parent::connect).transpose().map_err(process::failure)?;
    let session = Session::new(&arguments.targets, arguments.build.clone())?;
    let mut reports = Reports::prepare(&arguments.run_flags)?;
    if let Some(path) = &arguments.report_part {
        reports = reports.into_part(path)?;
    }
    let (meta, folder) = packages(&session, &arguments.targets, std::slice::from_ref(only), true)?.remove(0);
    reports.package.clone_from(&meta.import_path);
    let program =
        match harness::check(&session, &meta, folder).and_then(|program| run::print_decisions(&session, program)) {
            Ok(program) => program,
            Err(failure) => return Ok(fail_to_build(failure, &session, &meta, parent)),
        };
    match run_tests(&session, arguments, &meta, program, reports) {
        // Library code is compiled at its first call.
        Err(Failure::Reported) => Ok(fail_to_build(Failure::Reported, &session, &meta, parent)),
        ending => ending,
    }
}

fn fail_to_build(failure: Failure, session: &Session, meta: &PackageMeta, parent: Option<Parent>) -> i32 {
    let (status, path) = (failure.report(), &meta.import_path);
    if session.finder.built_in(path).is_some() {
        report::to_stderr(&format!("goesc: {path} is built in, and Go's own source for it needs Go's runtime\n"));
    }
    if let Some(parent) = parent {
        parent.tell_of_failed_build();
    }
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
    let flags = defaults.into_iter().chain(testing_flags(arguments, session.finder.library())?).map(OsString::from);
    let options = run::options(&arguments.run_flags, flags.chain(arguments.arguments.iter().cloned()))?;
    env::set_current_dir(&meta.folder).map_err(|error| describe(&meta.folder, &error))?;
    if !again::is_started_again() {
        report::merge_stderr_into_stdout().map_err(process::failure)?;
    }
    run::execute(session, program, options, reports)
}

fn testing_flags(arguments: &Test, library: Library) -> Result<Vec<String>, String> {
    let mut testing = arguments.testing.clone();
    if library == Library::Builtin {
        (testing.cpu, testing.outputdir) = (None, None);
        testing.v |= arguments.json;
        return Ok(testing.arguments());
    }
    if testing.artifacts || testing.outputdir.is_some() {
        // The tests run in another folder.
        let folder = Path::new(testing.outputdir.as_deref().unwrap_or("."));
        let absolute = path::absolute(folder).map_err(|error| describe(folder, &error))?;
        testing.outputdir = Some(absolute.to_string_lossy().into_owned());
    }
    Ok(testing.arguments().into_iter().chain(arguments.json.then(|| "-test.v=test2json".to_owned())).collect())
}
