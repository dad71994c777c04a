//! Compile errors: drawn on a terminal, and as `file:line:column: message` lines elsewhere.

use std::io::{self, IsTerminal};

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};
use goesc_syntax::{Diagnostic, SourceMap, Span};

use super::printable;

/// As in Go.
const MOST_ERRORS: usize = 10;

/// A longer line, as generated code has, would fill the screen.
const LONGEST_DRAWN_LINE: u32 = 400;

pub fn print(diagnostics: &[Diagnostic], sources: &SourceMap, all: bool) {
    let shown = if all { diagnostics } else { &diagnostics[..diagnostics.len().min(MOST_ERRORS)] };
    let on_terminal = io::stderr().is_terminal();
    let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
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
    let mut texts = Vec::new();
    let mut locate = |span: Span| {
        let file = sources.file(sources.file_at(span.start)?);
        let line = file.line_span(file.physical_location(span.start).line)?;
        let text = str::from_utf8(file.bytes()).ok().filter(|_| line.end.0 - line.start.0 <= LONGEST_DRAWN_LINE)?;
        // Only the first line of a long construct is marked, and a bare position marks one character.
        let range = file.range(Span::new(span.start, span.end.min(line.end).max(span.start.plus(1))));
        let range =
            text.floor_char_boundary(range.start.min(text.len().checked_sub(1)?))..text.ceil_char_boundary(range.end);
        let name = printable(file.name.as_str());
        texts.push((name.clone(), printable(text)));
        Some((name, range))
    };
    let place = locate(diagnostic.span)?;
    let mut report = Report::build(ReportKind::Error, place.clone())
        .with_config(Config::default().with_color(colour).with_index_type(IndexType::Byte))
        .with_message(printable(&diagnostic.message))
        .with_label(Label::new(place).with_message("here").with_color(Color::Red));
    for note in &diagnostic.notes {
        let message = printable(&note.message);
        match locate(note.span) {
            Some(place) => report.add_label(Label::new(place).with_message(message).with_color(Color::Blue)),
            None => report.add_note(message),
        }
    }
    if let Some(help) = &diagnostic.help {
        report.set_help(printable(help));
    }
    let mut drawn = Vec::new();
    report.finish().write(ariadne::sources(texts), &mut drawn).ok()?;
    String::from_utf8(drawn).ok()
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
