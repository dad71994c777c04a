//! The programs that `explain` and `check` look at, which are analysed whole and never run.

use std::path::{Path, PathBuf};

use goesc_analysis::Program;
use goesc_ir::FuncId;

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

/// One path for all the ways of naming a file.
pub fn identity(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().canonicalize().unwrap_or_else(|_| path.as_ref().to_owned())
}

pub fn identities(folder: &Folder) -> impl Iterator<Item = PathBuf> {
    folder.files.iter().chain(&folder.tests).chain(&folder.external_tests).map(|file| identity(&file.path))
}
