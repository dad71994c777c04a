//! Any text is refused by the checker with errors, or passes through lowering, inlining and escape analysis.

#![no_main]

use std::fs;
use std::path::Path;

use goesc_analysis::{Options, Program};
use goesc_check::{LATEST_VERSION, Loader, Origin, PackageSource};
use goesc_fuzz::{check_refusal, with_file};
use goesc_syntax::{FileId, SourceMap, Symbol};

struct BuiltIns<'a>(&'a SourceMap);

impl Loader for BuiltIns<'_> {
    fn load(&mut self, path: Symbol) -> Result<PackageSource, String> {
        let missing = || format!("package {path} is not in std");
        if !path.as_str().split('/').all(is_plain) {
            return Err(missing());
        }
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../vm/std").join(path.as_str());
        let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
        paths.retain(|file| file.extension().is_some_and(|extension| extension == "go"));
        paths.sort();
        let add = |file: &Path| Some(self.0.add(&file.to_string_lossy(), fs::read(file).ok()?));
        let files: Vec<_> = paths.iter().filter_map(|file| add(file.as_path())).collect();
        if files.is_empty() { Err(missing()) } else { Ok(package(path, files, Origin::BuiltIn)) }
    }
}

/// Keeps an import path inside the library's folder.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn package(path: Symbol, files: Vec<FileId>, origin: Origin) -> PackageSource {
    PackageSource { path, files, origin, version: LATEST_VERSION }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    with_file(bytes, |parser, file| {
        let root = package(Symbol::new("main"), vec![file], Origin::User);
        let options = Options { verbosity: 2, compile_only: true, ..Options::default() };
        let analysed = Program::new(parser, Box::new(BuiltIns(parser.sources())), root, options)
            .and_then(|mut program| program.prepare_user_code().map(|_| program.messages().len()));
        if let Err(errors) = analysed {
            check_refusal(&errors, parser.sources());
        }
    });
});
