//! What a run has measured of each site. Where that is at hand, it takes the place of guesses.

use std::path::Path;

use goesc_syntax::Pos;
use hashbrown::HashMap;

use super::Hunter;

/// A site goes by its file's last name, its position and its line of source. So a run in another folder counts, and one
/// of an older version of the line doesn't.
#[derive(Default)]
pub struct Measurements(HashMap<(String, u32, u32), Measured>);

#[derive(Default)]
pub struct Measured {
    source: String,
    pub objects: u64,
    pub bytes: u64,
    /// With `--lifetimes`.
    pub lifetime: Option<Lifetime>,
    /// For a call of the library, the stacks below it, outermost call first, each with its objects.
    pub stacks: Vec<(Vec<LibraryFrame>, u64)>,
}

/// What becomes of nine in ten of the objects.
#[derive(Clone, PartialEq, Eq)]
pub enum Lifetime {
    OwnCall,
    /// They don't outlive a call of this function.
    Caller(String),
    LivesOn,
}

#[derive(Clone, PartialEq, Eq)]
pub struct LibraryFrame {
    pub function: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Measurements {
    /// `source` may have been cut short, with an ellipsis.
    pub fn entry(&mut self, file: &str, line: u32, column: u32, source: &str) -> &mut Measured {
        let source = without_spaces(source.trim_end_matches('…'));
        self.0.entry((last_name(file), line, column)).or_insert_with(|| Measured { source, ..Measured::default() })
    }
}

impl Hunter<'_, '_> {
    /// `None` unless the site that is written at `pos` made heap objects in the run.
    pub(super) fn measured(&self, pos: Pos) -> Option<&Measured> {
        let at = self.location(pos)?;
        let measured = self.measurements.0.get(&(last_name(at.file.as_str()), at.line, at.column))?;
        (measured.objects > 0 && without_spaces(&self.line_text(pos)?).starts_with(&measured.source))
            .then_some(measured)
    }
}

fn last_name(file: &str) -> String {
    Path::new(file).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn without_spaces(text: &str) -> String {
    text.replace(char::is_whitespace, "")
}
