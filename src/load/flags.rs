//! The flags that decide which source is read.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Library;

/// Under this name, clap takes the list as one value, so that a later `-tags` replaces an earlier one.
type TagList = Vec<String>;

#[derive(Args, Clone, Default)]
pub struct SourceFlags {
    /// The program itself, in place of a file: statements, declarations or whole source
    #[arg(short = 'e', value_name = "CODE")]
    pub code: Option<String>,
    /// Set by goesc for a child process: a file with what -e or stdin gave
    #[arg(long, hide = true)]
    pub inline_copy: Option<PathBuf>,
    /// Which standard library serves; by default Go's own, if Go 1.26 is installed
    #[arg(long, value_enum, value_name = "LIBRARY")]
    pub std: Option<Library>,
    /// Build tags to add, separated by commas or spaces
    #[arg(long, value_name = "LIST", value_parser = parse_tags, default_value = "", hide_default_value = true)]
    pub tags: TagList,
    /// Whether dependencies come from the vendor folder
    #[arg(id = "mod", long, value_enum, value_name = "MODE")]
    pub mode: Option<ModMode>,
    /// A file to read in place of go.mod
    #[arg(long, value_name = "FILE")]
    pub modfile: Option<PathBuf>,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum ModMode {
    /// Ignore it
    Readonly,
    /// Use it
    Vendor,
    /// Ignore it, and let go.mod be incomplete; the file is never written
    Mod,
}

impl SourceFlags {
    /// The names and values that would give another command these flags, but for the program itself.
    pub fn pairs(&self) -> impl Iterator<Item = (&'static str, String)> {
        let mode = self.mode.and_then(|mode| mode.to_possible_value());
        [
            self.std.map(|library| ("--std", library.to_string())),
            (!self.tags.is_empty()).then(|| ("-tags", self.tags.join(","))),
            mode.map(|mode| ("-mod", mode.get_name().to_owned())),
            self.modfile.as_ref().map(|path| ("-modfile", path.to_string_lossy().into_owned())),
        ]
        .into_iter()
        .flatten()
    }
}

/// In a list with spaces, Go takes a comma as part of a tag, which no constraint can then name.
fn parse_tags(text: &str) -> Result<TagList, String> {
    let mut tags = match text.contains([' ', '\'']) {
        true => shlex::split(text).ok_or("a quote is not closed")?,
        false => text.split(',').map(str::to_owned).collect(),
    };
    tags.retain(|tag| !tag.is_empty() && !tag.contains([',', ' ']));
    Ok(tags)
}
