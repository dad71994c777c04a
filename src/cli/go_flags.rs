//! `GOFLAGS`: the flags that stand before those of the command line, in each command that has them.

use super::CompilerFlags;
use super::spelling::flag_parts;
use super::test_flags::TestingFlags;
use crate::load::setting;

const FOR_BUILDING: [&str; 4] = ["tags", "mod", "modfile", "gcflags"];
const FOR_TESTING: [&str; 3] = ["json", "race", "cover"];

/// A flag's name, and its value unless it is a switch.
pub type Flag = (String, Option<String>);

/// The flags that goesc has too. It is an error if another would make Go build a different program.
pub fn read() -> Result<Vec<Flag>, String> {
    let Some(text) = setting("GOFLAGS") else { return Ok(Vec::new()) };
    let mut flags = Vec::new();
    for word in shlex::split(&text).ok_or("GOFLAGS has a quote that is not closed")? {
        let refuse = |reason: &str| format!("GOFLAGS has {word}: {reason}");
        let (name, value) = flag_parts(&word).ok_or_else(|| refuse("expected -flag or -flag=value"))?;
        let name = name.strip_prefix("test.").unwrap_or(name);
        let takes_value = FOR_BUILDING.contains(&name) || TestingFlags::WITH_VALUES.contains(&name);
        match (name, value) {
            (_, None) if takes_value => return Err(refuse("expected -flag=value")),
            ("overlay", Some(path)) if !path.is_empty() => return Err(refuse("goesc reads only the files on disk")),
            ("ldflags", Some(flags)) => check_linker_flags(flags).map_err(refuse)?,
            ("gcflags", Some(flags)) => _ = CompilerFlags::parse(flags).map_err(|problem| refuse(&problem))?,
            _ => {}
        }
        if takes_value || TestingFlags::SWITCHES.contains(&name) || FOR_TESTING.contains(&name) {
            flags.push((name.to_owned(), value.map(str::to_owned)));
        }
    }
    Ok(flags)
}

/// Only `-X` changes what a program does.
pub fn check_linker_flags(flags: &str) -> Result<(), &'static str> {
    let sets_variable = flags.split([' ', '=']).any(|flag| flag.trim_matches('\'') == "-X");
    if sets_variable { Err("goesc has no linker to set a variable") } else { Ok(()) }
}
