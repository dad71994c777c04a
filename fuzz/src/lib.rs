//! What the fuzz targets share.

#![forbid(unsafe_code)]

use std::cell::RefCell;

use bumpalo::Bump;
use goesc_syntax::{Diagnostic, FileId, Parser, SourceMap, limits};

/// A parser's grammar is never freed, so one serves many inputs. Its arena and sources only grow, so not all.
const INPUTS_PER_PARSER: usize = 200;

type Borrowed<'a> = &'a Parser<'a>;

self_cell::self_cell! {
    struct Session {
        owner: (Bump, SourceMap),
        #[not_covariant]
        dependent: Borrowed,
    }
}

thread_local! {
    static SESSION: RefCell<Option<(Session, usize)>> = const { RefCell::new(None) };
}

/// Calls `test` with `bytes` as a source file, on a stack as large as the `goesc` command's.
pub fn with_file(bytes: &[u8], test: impl for<'a> FnOnce(&'a Parser<'a>, FileId)) {
    let fresh = || (Session::new(Default::default(), |(arena, sources)| Parser::new(arena, sources)), 0);
    let (session, inputs) = SESSION.take().filter(|(_, inputs)| *inputs < INPUTS_PER_PARSER).unwrap_or_else(fresh);
    session.with_dependent(|(_, sources), parser| {
        stacker::grow(limits::STACK_BYTES, || test(parser, sources.add("main.go", bytes.to_vec())));
    });
    SESSION.set(Some((session, inputs + 1)));
}

/// A refusal must give a reason, at a place that can be shown.
pub fn check_refusal(errors: &[Diagnostic], sources: &SourceMap) {
    assert!(!errors.is_empty());
    errors.iter().for_each(|error| assert!(!error.to_text(sources).is_empty()));
}
