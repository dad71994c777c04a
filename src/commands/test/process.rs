//! The process in which one package's tests run.
//!
//! A test may exit with any status, so none can mean that the build failed. The process says that on a pipe, which it
//! is given in place of stdin.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::process::{ChildStdout, Command, ExitStatus, Stdio};

use goesc_check::Origin;
use goesc_host::signals;

use super::transcript::Transcript;
use crate::commands::child::wait_passing_signals;
use crate::failure::{Failure, describe};
use crate::load::{PackageFinder, PackageMeta};

/// What becomes of the tests' output.
#[derive(Clone, Copy, PartialEq)]
pub enum Capture {
    /// The process writes it to stdout itself.
    Direct,
    /// It is shown as it comes, and returned.
    Echoed,
    /// It is only returned.
    Held,
}

/// Runs this command line again for one package. `None` if its tests don't build.
pub fn run(
    finder: &PackageFinder,
    meta: &PackageMeta,
    output: Capture,
    report_part: Option<&Path>,
    transcript: &mut Transcript,
) -> Result<Option<(ExitStatus, Vec<u8>)>, Failure> {
    let mut only = OsString::from("--only=");
    only.push(if meta.origin == Origin::User { meta.folder.as_os_str() } else { meta.import_path.as_ref() });
    let (mut from_child, to_parent) = io::pipe().map_err(failure)?;
    let mut child = Command::new(env::current_exe().map_err(failure)?)
        .arg("test")
        .arg(only)
        .args(report_part.into_iter().flat_map(|path| ["--report-part".as_ref(), path.as_os_str()]))
        .args(finder.flag_for_inline_source().map_err(failure)?)
        .args(env::args_os().skip(2))
        .env("PWD", &meta.folder)
        .stdin(to_parent)
        .stdout(if output == Capture::Direct { Stdio::inherit() } else { Stdio::piped() })
        .spawn()
        .map_err(failure)?;
    let printed = child.stdout.take().map_or(Ok(Vec::new()), |stdout| collect(stdout, output, transcript));
    if printed.is_err() {
        _ = child.kill();
    }
    // A signal doesn't end a process that has the reports to write. It ends the child, which leaves its part.
    let status = if report_part.is_some() { wait_passing_signals(&mut child, || {}) } else { child.wait() };
    let (status, printed) = (status.map_err(failure)?, printed?);
    let has_built = from_child.read(&mut [0]).map_err(failure)? == 0;
    Ok(has_built.then_some((status, printed)))
}

fn collect(mut stdout: ChildStdout, output: Capture, transcript: &mut Transcript) -> Result<Vec<u8>, Failure> {
    let (mut printed, mut chunk) = (Vec::new(), [0; 8192]);
    loop {
        let length = match stdout.read(&mut chunk) {
            Ok(0) => break,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                signals::note_progress();
                continue;
            }
            read => read.map_err(failure)?,
        };
        printed.extend(&chunk[..length]);
        if output == Capture::Echoed {
            transcript.write(&chunk[..length])?;
        }
    }
    Ok(printed)
}

/// The child's end of the pipe.
pub struct Parent(File);

impl Parent {
    /// Leaves the tests an empty stdin.
    pub fn connect() -> io::Result<Self> {
        let pipe = io::stdin().as_fd().try_clone_to_owned()?;
        rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
        Ok(Self(pipe.into()))
    }

    pub fn tell_of_failed_build(mut self) {
        // This fails only if the parent has gone.
        _ = self.0.write_all(&[1]);
    }
}

pub fn failure(error: io::Error) -> Failure {
    describe("the process for the tests".as_ref(), &error).into()
}
