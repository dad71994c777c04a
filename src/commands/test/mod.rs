//! `goesc test`. As in Go, each package's tests run in a process of their own, in the package's folder.

pub mod harness;

use std::env;
use std::ffi::OsString;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use goesc_check::Origin;

use super::run;
use crate::cli::Test;
use crate::failure::{Failure, describe};
use crate::load::{Folder, Package, Place, is_source_file};
use crate::report::{self, Reports, Stream};
use crate::session::Session;

/// How a package's process says that its tests never started.
const BUILD_FAILED: i32 = 125;

pub fn test(arguments: &Test) -> Result<i32, Failure> {
    let session = Session::new(&arguments.targets, arguments.build.clone())?;
    let reports = Reports::prepare(&arguments.run_flags)?;
    if let Some(only) = &arguments.only {
        let (place, folder) = packages(&session, &arguments.targets, std::slice::from_ref(only), true)?.remove(0);
        let built_in = goesc_vm::library::files(&place.import_path).map(|_| place.import_path.clone());
        return Ok(run_package(&session, arguments, place, folder, reports).unwrap_or_else(|failure| {
            failure.report();
            if let Some(path) = built_in {
                report::to_stderr(&format!(
                    "goesc: {path} is built in, and Go's own source for it needs Go's runtime\n"
                ));
            }
            BUILD_FAILED
        }));
    }
    let packages = packages(&session, &arguments.targets, &arguments.targets, true)?;
    if reports.have_files() && packages.iter().filter(|(_, folder)| folder.has_tests()).count() > 1 {
        return Err("a report file holds one package's run; name one package".to_owned().into());
    }
    let mut all_passed = true;
    for (place, folder) in &packages {
        all_passed &= match folder.has_tests() {
            true => supervise(arguments, place)?,
            false => {
                Stream::Stdout.write(format!("?   \t{}\t[no test files]\n", place.import_path))?;
                true
            }
        };
    }
    if !all_passed && !arguments.targets.is_empty() {
        Stream::Stdout.write("FAIL\n")?;
    }
    Ok(i32::from(!all_passed))
}

/// The files among `targets` as one package, or else the packages that `patterns` match.
pub fn packages(
    session: &Session,
    targets: &[String],
    patterns: &[String],
    with_tests: bool,
) -> Result<Vec<(Place, Folder)>, String> {
    if targets.iter().any(|target| is_source_file(target)) {
        let Package { place, files } = session.finder.package_of_files(targets)?;
        let mut folder = Folder::default();
        files.into_iter().for_each(|file| folder.add(file));
        return Ok(vec![(place, folder)]);
    }
    let read = |place| session.finder.read(&place, with_tests).map(|folder| (place, folder));
    session.finder.places(patterns, with_tests)?.into_iter().map(read).collect()
}

/// Has another process test one package, prints the verdict, and says whether it passed.
fn supervise(arguments: &Test, place: &Place) -> Result<bool, Failure> {
    let testing = &arguments.testing;
    // Go shows the output of a named package that passes only if a flag asks for output.
    let streams = arguments.targets.is_empty()
        || (testing.v || testing.bench.is_some() || testing.list.is_some())
        || (arguments.run_flags.stats || arguments.build.gcflags.prints());
    let start = Instant::now();
    let (status, output) =
        spawn(place, streams).map_err(|error| describe("the process for the tests".as_ref(), &error))?;
    let (path, seconds) = (&place.import_path, start.elapsed().as_secs_f64());
    let verdict = match status.code() {
        Some(0) => {
            let ran_none = memchr::memmem::find(&output, b"testing: warning: no tests to run").is_some();
            format!("ok  \t{path}\t{seconds:.3}s{}\n", if ran_none { " [no tests to run]" } else { "" })
        }
        Some(BUILD_FAILED) => {
            report::to_stderr(&String::from_utf8_lossy(&output));
            format!("FAIL\t{path} [build failed]\n")
        }
        code => {
            Stream::Stdout.write(&output)?;
            let cause = match code {
                Some(code) if arguments.targets.is_empty() || testing.bench.is_some() => {
                    format!("exit status {code}\n")
                }
                Some(_) => String::new(),
                None => format!("{status}\n"),
            };
            format!("{cause}FAIL\t{path}\t{seconds:.3}s\n")
        }
    };
    Stream::Stdout.write(verdict)?;
    Ok(status.success())
}

/// Runs this command line again for one package. Unless its output `streams`, that is returned.
fn spawn(place: &Place, streams: bool) -> io::Result<(ExitStatus, Vec<u8>)> {
    let mut only = OsString::from("--only=");
    only.push(if place.origin == Origin::User { place.folder.as_os_str() } else { place.import_path.as_ref() });
    let mut command = Command::new(env::current_exe()?);
    command.arg("test").arg(only).args(env::args_os().skip(2)).stdin(Stdio::null());
    let mut output = Vec::new();
    if streams {
        return Ok((command.status()?, output));
    }
    let (mut reader, writer) = io::pipe()?;
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    // The command holds the pipe open.
    drop(command);
    reader.read_to_end(&mut output)?;
    Ok((child.wait()?, output))
}

fn run_package(
    session: &Session,
    arguments: &Test,
    place: Place,
    folder: Folder,
    reports: Reports,
) -> Result<i32, Failure> {
    let program = run::print_decisions(session, harness::check(session, &place, folder)?)?;
    let name = format!("{}.test", place.import_path.rsplit('/').next().unwrap_or_default());
    let defaults = [name, "-test.paniconexit0".to_owned(), "-test.timeout=10m".to_owned()];
    let flags = defaults.into_iter().chain(arguments.testing.arguments()).map(OsString::from);
    let options = run::options(&arguments.run_flags, flags.chain(arguments.arguments.iter().cloned()))?;
    env::set_current_dir(&place.folder).map_err(|error| describe(&place.folder, &error))?;
    run::execute(session, program, options, reports)
}
