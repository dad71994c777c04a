//! Any text gives a tree or errors, both when it is parsed whole and when it is skimmed as a library is.

#![no_main]

use goesc_fuzz::{check_refusal, with_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    with_file(bytes, |parser, file| {
        let whole = parser.parse_file(file).inspect_err(|errors| check_refusal(errors, parser.sources()));
        let Ok(skimmed) = parser.skim_file(file) else {
            return assert!(whole.is_err(), "only the skimmer refuses the file");
        };
        for decl in skimmed.decls {
            let header = parser.parse_decl_header(decl).is_ok();
            let body = decl.body.is_none_or(|body| parser.parse_body(body).is_ok());
            assert!((header && body) || whole.is_err(), "a skimmed declaration of a valid file is refused");
        }
    });
});
