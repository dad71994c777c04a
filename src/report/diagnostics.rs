//! Compile errors: drawn on a terminal, and as `file:line:column: message` lines elsewhere.

use std::io::{self, IsTerminal};

use ariadne::Color;
use goesc_syntax::{Diagnostic, Note, SourceMap};

use super::{drawing, printable};

/// How many errors are shown without `-e`, as in Go.
const MOST_ERRORS: usize = 10;

pub fn print(diagnostics: &[Diagnostic], sources: &SourceMap, all: bool) {
    let shown = if all { diagnostics } else { &diagnostics[..diagnostics.len().min(MOST_ERRORS)] };
    let on_terminal = io::stderr().is_terminal();
    let colour = drawing::has_colour(&io::stderr());
    for diagnostic in shown {
        let drawn = on_terminal.then(|| draw(diagnostic, sources, colour)).flatten();
        super::to_stderr(&drawn.unwrap_or_else(|| printable(&diagnostic.to_text(sources)) + "\n"));
    }
    if let Some(next) = diagnostics.get(shown.len()) {
        super::to_stderr(&format!("{}: too many errors\n", sources.location(next.span.start)));
    }
}

/// `None` if the error has no text that can be shown.
fn draw(diagnostic: &Diagnostic, sources: &SourceMap, colour: bool) -> Option<String> {
    let here = Note { message: "here".to_owned(), span: diagnostic.span };
    let (labels, notes): (Vec<_>, _) = diagnostic.notes.iter().cloned().partition(|note| note.span.start.is_known());
    let notes: Vec<_> = notes.into_iter().map(|note| note.message).collect();
    let drawn = drawing::labels(&[vec![here], labels].concat(), diagnostic.help.as_slice(), &notes, sources, colour)?;
    Some(format!("{} {}\n{drawn}", drawing::paint("Error:", Color::Red, colour), printable(&diagnostic.message)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_the_line_with_its_notes_and_no_control_characters() {
        let sources = SourceMap::default();
        let base = sources.file(sources.add("é.go", "var é int // \x1b[2J\nvar é int\n".as_bytes())).base;
        let error =
            Diagnostic::new(base.plus(23), "é redeclared").with_note(base.plus(4), "first here").with_help("rename it");
        let drawn = draw(&error, &sources, false).unwrap();
        for wanted in ["Error: é redeclared", "é.go:2:5", "var é int // ?[2J", "first here", "Help: rename it"] {
            assert!(drawn.contains(wanted), "no {wanted} in\n{drawn}");
        }
    }
}
