//! Refuses a command line in which a web page has replaced quotes or dashes, and which would otherwise be misread.

use std::ffi::OsString;
use std::path::Path;

use goesc_syntax::character_cause;

/// `spelled` is what [`super::spelling::for_clap`] returned. The error names the first such character.
pub fn check(spelled: &[OsString]) -> Result<(), String> {
    // After `--` comes a program and then its arguments, or only the arguments of tests.
    let after_dashes = if spelled.get(1).is_some_and(|command| command == "test") { 0 } else { 2 };
    let own = spelled.iter().position(|word| word == "--").map_or(spelled.len(), |dashes| dashes + after_dashes);
    for word in spelled.iter().take(own).skip(1).filter_map(|word| word.to_str()).filter(|word| !word.is_ascii()) {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        let suspects = match name {
            // The lexer names those in code.
            "-e" => Vec::new(),
            "--gcflags" => value.chars().collect(),
            _ if name.starts_with('-') => name.chars().chain(value.chars().next()).collect(),
            _ if Path::new(word).exists() => Vec::new(),
            _ => word.chars().take(1).collect(),
        };
        let is_typographic = |&character: &char| !character.is_ascii() && !character_cause(character).is_empty();
        if let Some(character) = suspects.into_iter().find(is_typographic) {
            return Err(format!("{word} has the character {character:?}{}", character_cause(character)));
        }
    }
    Ok(())
}
