//! Respells a Go-style command line for clap: `-flag value` and `--flag value` both become `--flag=value`.

use std::ffi::OsString;

use clap::{Arg, Command};

use super::go_flags::Flag;
use crate::load::{INLINE, is_source_file};

/// The id of the positional argument that ends goesc's flags, since what follows belongs to the program.
const PROGRAM_WORDS: &str = "words";

/// `defaults` come from `GOFLAGS`. Those that the command accepts are put first, so that `arguments` override them.
pub fn for_clap(root: &Command, arguments: impl IntoIterator<Item = OsString>, defaults: &[Flag]) -> Vec<OsString> {
    let mut words = arguments.into_iter().peekable();
    let mut spelled = Vec::from_iter(words.next());
    let mut command = root;
    while let Some(inner) = words.peek().and_then(|word| command.find_subcommand(word)) {
        command = inner;
        spelled.extend(words.next());
    }
    if let Some(run) = command.find_subcommand("run")
        && words.peek().is_some_and(|word| starts_run(run, &word.to_string_lossy()))
    {
        command = run;
        spelled.extend(["run".into(), "--script".into()]);
    }
    for (name, value) in defaults.iter().filter(|(name, _)| find(command, name).is_some()) {
        add_flag(&mut spelled, command, name, value.as_deref(), &mut std::iter::empty());
    }
    if command.get_positionals().any(Arg::is_last_set) {
        add_test_words(&mut spelled, command, words);
        return spelled;
    }
    let has_program = command.get_positionals().any(|positional| positional.get_id() == PROGRAM_WORDS);
    let mut rest = Vec::new();
    while let Some(word) = words.next() {
        match word.to_str().and_then(flag_parts) {
            Some((name, value)) => add_flag(&mut spelled, command, name, value, &mut words),
            None if word == "--" || has_program => {
                rest.extend((word != "--").then_some(word).into_iter().chain(words.by_ref()))
            }
            None => spelled.push(word),
        }
    }
    if has_program && has_code(&spelled) {
        rest.insert(0, INLINE.into());
    }
    spelled.extend((!rest.is_empty()).then(|| "--".into()).into_iter().chain(rest));
    spelled
}

/// `-e CODE` stands where a program's files would, and every word that is no flag is then one of its arguments.
fn has_code(spelled: &[OsString]) -> bool {
    spelled.iter().any(|word| word.as_encoded_bytes().starts_with(b"-e="))
}

/// As in `go test`, an unknown flag is the tests' own, and ends the list of packages, since a value may follow it.
fn add_test_words(spelled: &mut Vec<OsString>, command: &Command, mut words: impl Iterator<Item = OsString>) {
    let mut for_tests = Vec::new();
    while let Some(word) = words.next() {
        let flag = word.to_str().and_then(flag_parts);
        match flag.map(|(name, value)| (name.strip_prefix("test.").unwrap_or(name), value)) {
            Some(("args", None)) => for_tests.extend(words.by_ref()),
            Some((name, value)) if find(command, name).is_some() || matches!(name, "h" | "help") => {
                add_flag(spelled, command, name, value, &mut words);
            }
            None if word == "--" => for_tests.extend(words.by_ref()),
            None if for_tests.is_empty() => spelled.push(word),
            _ => for_tests.push(word),
        }
    }
    spelled.push("--".into());
    spelled.extend(for_tests);
}

fn starts_run(run: &Command, word: &str) -> bool {
    match flag_parts(word) {
        Some((name, _)) => find(run, name).is_some(),
        None => word != "help" && (is_source_file(word) || word.contains(['.', '/'])),
    }
}

pub fn flag_parts(word: &str) -> Option<(&str, Option<&str>)> {
    let text = word.strip_prefix("--").or(word.strip_prefix('-')).filter(|text| !text.is_empty())?;
    Some(text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value))))
}

fn find<'c>(command: &'c Command, name: &str) -> Option<&'c Arg> {
    let is_short = |known: &Arg| known.get_short().is_some_and(|short| name.chars().eq([short]));
    command.get_arguments().find(|known| known.get_long() == Some(name) || is_short(known))
}

fn add_flag(
    spelled: &mut Vec<OsString>,
    command: &Command,
    name: &str,
    value: Option<&str>,
    rest: &mut impl Iterator<Item = OsString>,
) {
    let known = find(command, name);
    let dashes = if name.len() == 1 && known.is_none_or(|known| known.get_long().is_none()) { "-" } else { "--" };
    let mut flag = OsString::from(format!("{dashes}{name}"));
    let is_switch = known.is_some_and(|known| !known.get_action().takes_values());
    let value = match value {
        Some("false") if is_switch => return spelled.retain(|earlier| *earlier != flag),
        Some("true") if is_switch => None,
        None if !is_switch && known.is_some_and(|known| !known.is_require_equals_set()) => rest.next(),
        _ => value.map(OsString::from),
    };
    flag.extend(value.into_iter().flat_map(|value| [OsString::from("="), value]));
    spelled.push(flag);
}
