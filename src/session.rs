//! Takes one package through the front end.

use bumpalo::Bump;
use goesc_check::{Checker, Options};
use goesc_syntax::{Parser, SourceMap};

use crate::cli::BuildFlags;
use crate::failure::Failure;
use crate::load::{Finder, Imports, Package};
use crate::report::diagnostics;

pub fn check(finder: &Finder, mut package: Package, flags: &BuildFlags, compile_only: bool) -> Result<(), Failure> {
    let (arena, sources) = (Bump::new(), SourceMap::default());
    let parser = Parser::new(&arena, &sources);
    let mut imports = Imports::new(finder, &sources);
    package.place.version = flags.gcflags.lang.unwrap_or(package.place.version);
    let root = imports.add_root(package)?;
    let mut checker = Checker::new(parser, Box::new(imports), Options { compile_only });
    checker.check_package(root).map(drop).map_err(|errors| {
        diagnostics::print(&errors, &sources, flags.gcflags.all_errors);
        Failure::Reported
    })
}
