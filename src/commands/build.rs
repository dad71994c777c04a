//! `goesc build` and `goesc tool compile`: the front end alone.

use goesc_analysis::Program;
use goesc_check::LATEST_VERSION;

use crate::cli::{Build, BuildFlags, Compile};
use crate::failure::Failure;
use crate::load::SourceFlags;
use crate::report::Stream;
use crate::session::Session;

/// Goes on after a package with errors, so that one run shows them all.
pub fn build(arguments: Build) -> Result<i32, Failure> {
    let session = Session::new(&arguments.targets, arguments.build)?;
    let mut status = 0;
    for package in session.finder.packages(&arguments.targets)? {
        match session.check(package).and_then(|program| session.analyse(program, Stream::Stderr)) {
            Ok(_) => {}
            Err(failure) => status = failure.report(),
        }
    }
    Ok(status)
}

pub fn compile(arguments: Compile) -> Result<i32, Failure> {
    let session = compiler_session(&arguments)?;
    let program = session.analyse(check_bare_files(&session, &arguments)?, Stream::Stdout)?;
    // The process is about to end, and freeing a large program takes time.
    std::mem::forget(program);
    Ok(0)
}

pub fn compiler_session(arguments: &Compile) -> Result<Session, Failure> {
    let source = SourceFlags { std: arguments.std, ..SourceFlags::default() };
    let flags = BuildFlags { escape: arguments.escape, gcflags: arguments.flags.clone(), source };
    let mut session = Session::new(&arguments.files, flags)?;
    session.compile_only = true;
    Ok(session)
}

pub fn check_bare_files<'a>(session: &'a Session, arguments: &Compile) -> Result<Program<'a>, Failure> {
    let mut imports = session.imports();
    let root = imports.add_bare_files(&arguments.files, arguments.flags.lang.unwrap_or(LATEST_VERSION))?;
    session.check_source(imports, root, None)
}
