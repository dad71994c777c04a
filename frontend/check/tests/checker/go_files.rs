//! Go files with their expected errors, and the built-in packages, which must have none.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use goesc_check::Loader;
use goesc_library::BuiltIns;
use goesc_syntax::Symbol;

use crate::support::{check, errors_of, user_file};

/// Each `// error: TEXT` gives the first line of an error on its line, and each `// help: TEXT` a suggestion.
fn expected(text: &str) -> BTreeSet<(u32, String)> {
    let remarks =
        text.lines().zip(1..).flat_map(|(line, number)| line.split(" // ").skip(1).map(move |remark| (number, remark)));
    let is_expectation = |remark: &str| remark.starts_with("error: ") || remark.starts_with("help: ");
    remarks.filter(|(_, remark)| is_expectation(remark)).map(|(number, remark)| (number, remark.to_owned())).collect()
}

fn reported(text: &str) -> BTreeSet<(u32, String)> {
    check(user_file(text), |checker, outcome| {
        let mut found = BTreeSet::new();
        for error in outcome.err().into_iter().flatten() {
            let line = checker.parser().sources().location(error.span.start).line;
            found.insert((line, format!("error: {}", error.message.lines().next().unwrap())));
            found.extend(error.help.map(|help| (line, format!("help: {help}"))));
        }
        found
    })
}

#[test]
fn files_get_exactly_the_errors_that_they_expect() {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/go")).unwrap();
    let files: BTreeSet<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    let mut differences = Vec::new();
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let (expected, reported) = (expected(&text), reported(&text));
        for (word, lines) in
            [("missing", expected.difference(&reported)), ("unexpected", reported.difference(&expected))]
        {
            differences.extend(lines.map(|(line, remark)| format!("{}:{line}: {word} {remark}", file.display())));
        }
    }
    assert!(differences.is_empty(), "\n{}", differences.join("\n"));
}

#[test]
fn every_built_in_package_is_valid_go() {
    assert!(goesc_library::paths().any(|path| path == "fmt"));
    let mut errors = Vec::new();
    for path in goesc_library::paths() {
        errors.extend(check(|sources| BuiltIns(sources).load(Symbol::new(path)).unwrap(), errors_of));
    }
    // A few stand in for parts of a Go installation, and import others of its packages, which aren't here.
    errors.retain(|error| !error.ends_with("is not in std"));
    assert!(errors.is_empty(), "\n{}", errors.join("\n"));
}
