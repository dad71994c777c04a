//! Go files with their expected errors, and the built-in packages, which must have none.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use goesc_check::Loader;
use goesc_syntax::Symbol;

use crate::support::{BuiltIns, built_in_root, check, entries, errors_of, go_files, user_file};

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
    let files = go_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/go"));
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
    let (root, mut errors) = (built_in_root(), Vec::new());
    let mut folders = entries(&root);
    assert!(!folders.is_empty());
    while let Some(folder) = folders.pop() {
        folders.extend(entries(&folder).into_iter().filter(|entry| entry.is_dir()));
        if !go_files(&folder).is_empty() {
            let path = Symbol::new(folder.strip_prefix(&root).unwrap().to_str().unwrap());
            errors.extend(check(|sources| BuiltIns(sources).load(path).unwrap(), errors_of));
        }
    }
    // A few stand in for parts of a Go installation, and import others of its packages, which aren't here.
    errors.retain(|error| !error.ends_with("is not in std"));
    assert!(errors.is_empty(), "\n{}", errors.join("\n"));
}
