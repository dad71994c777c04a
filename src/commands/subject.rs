//! The programs that `explain` and `check` look at, which are analysed whole and never run.

use std::path::PathBuf;

use goesc_analysis::Program;
use goesc_ir::FuncId;
use goesc_syntax::FileId;

use super::test::harness;
use crate::cli::BuildFlags;
use crate::failure::Failure;
use crate::load::{Folder, Package, PackageMeta};
use crate::session::Session;

/// The session analyses all the user's packages, since a path or a promise can lead into any of them.
pub fn session(targets: &[String], mut flags: BuildFlags) -> Result<Session, Failure> {
    flags.gcflags.all_packages = true;
    Session::new(targets, flags)
}

/// Checks a package, together with the tests that `folder` has.
pub fn check<'a>(session: &'a Session, meta: PackageMeta, folder: Folder) -> Result<Program<'a>, Failure> {
    if folder.has_tests() {
        harness::check(session, &meta, folder)
    } else {
        session.check(Package { meta, files: folder.files })
    }
}

/// Places every site in the user's code, and returns those functions.
pub fn analyse(session: &Session, program: &mut Program) -> Result<Vec<FuncId>, Failure> {
    program.prepare_user_code().map_err(|errors| session.refuse(errors))
}

pub fn identity(session: &Session, file: FileId) -> PathBuf {
    session.finder.identity(session.sources.file(file).name.as_str())
}

pub fn identities(session: &Session, folder: &Folder) -> impl Iterator<Item = PathBuf> {
    let files = folder.files.iter().chain(&folder.tests).chain(&folder.external_tests);
    files.map(|file| session.finder.identity(&file.path))
}
