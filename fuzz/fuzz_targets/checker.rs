//! Any text is refused by the checker with errors, or passes through lowering, inlining and escape analysis.

#![no_main]

use goesc_analysis::{Options, Program};
use goesc_check::{LATEST_VERSION, Origin, PackageSource};
use goesc_fuzz::{check_refusal, with_file};
use goesc_library::BuiltIns;
use goesc_syntax::Symbol;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    with_file(bytes, |parser, file| {
        let files = vec![file];
        let root = PackageSource { path: Symbol::new("main"), files, origin: Origin::User, version: LATEST_VERSION };
        let options = Options { verbosity: 2, compile_only: true, ..Options::default() };
        let analysed = Program::new(parser, Box::new(BuiltIns(parser.sources())), root, options)
            .and_then(|mut program| program.prepare_user_code().map(|_| program.messages().len()));
        if let Err(errors) = analysed {
            check_refusal(&errors, parser.sources());
        }
    });
});
