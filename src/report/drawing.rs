//! Draws labels on source lines, for compile errors and for explanations.

use std::fmt;
use std::io::IsTerminal;

use ariadne::{Color, Config, Fmt, Label, Report, ReportKind};
use goesc_syntax::{Diagnostic, Note, SourceMap, Span, Symbol};

use super::text::{WIDTH, printable, wrap};
use crate::hunt::Explanation;

/// A longer line, as generated code has, would fill the screen, so it isn't drawn.
const LONGEST_DRAWN_LINE: u32 = 400;
/// The columns that ariadne's border and its `Help 1:` prefix take.
const MARGIN: usize = 16;

/// Consecutive labels that go down one file. ariadne gets each excerpt as a separate source, so that it keeps the
/// labels in order and heads each excerpt with its own position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Excerpt {
    index: usize,
    file: Symbol,
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&printable(self.file.as_str()))
    }
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

pub fn paint(text: &str, colour: Color, is_on: bool) -> String {
    text.fg(is_on.then_some(colour)).to_string()
}

/// The heading and the numbered steps; or, where they can't be drawn, a line for each.
pub fn explanation(explanation: &Explanation, sources: &SourceMap, colour: bool) -> String {
    let Explanation { pos, title, steps, remarks, advice, .. } = explanation;
    let number = |(index, step): (usize, &Note)| Note { message: format!("{}. {}", index + 1, step.message), ..*step };
    let steps: Vec<_> = if steps.len() > 1 { steps.iter().enumerate().map(number).collect() } else { steps.clone() };
    let Some(drawn) = labels(&steps, advice, remarks, sources, colour) else { return as_lines(explanation, sources) };
    let location = printable(&sources.location(*pos).to_string());
    format!("{}: {}\n{drawn}", paint(&location, Color::Red, colour), printable(title))
}

/// In the form of a compile error, which editors and CI logs understand.
pub fn as_lines(Explanation { pos, title, steps, remarks, advice, .. }: &Explanation, sources: &SourceMap) -> String {
    let aside = |kind, text| Note { message: format!("{kind}: {text}"), span: Span::NONE };
    let asides = advice.iter().map(|text| aside("help", text)).chain(remarks.iter().map(|text| aside("note", text)));
    let diagnostic =
        Diagnostic { notes: steps.iter().cloned().chain(asides).collect(), ..Diagnostic::new(*pos, title) };
    printable(&diagnostic.to_text(sources)) + "\n"
}

/// Draws `labels` in order, with no heading. `None` if one has no text that can be shown.
pub fn labels(
    labels: &[Note],
    helps: &[String],
    notes: &[String],
    sources: &SourceMap,
    colour: bool,
) -> Option<String> {
    let mut excerpts = Excerpts::default();
    let locations: Vec<_> = labels.iter().map(|label| excerpts.add(sources, label.span)).collect::<Option<_>>()?;
    let mut report =
        Report::build(ReportKind::Error, locations.first()?.clone()).with_config(Config::default().with_color(colour));
    for (order, (label, location)) in (0..).zip(labels.iter().zip(locations)) {
        let label = Label::new(location).with_message(printable(&label.message)).with_order(order);
        report.add_label(label.with_color(if order == 0 { Color::Red } else { Color::Cyan }));
    }
    report.with_helps(helps.iter().map(|help| wrap(&printable(help), WIDTH - MARGIN)));
    report.with_notes(notes.iter().map(|note| wrap(&printable(note), WIDTH - MARGIN)));
    let mut drawn = Vec::new();
    report.finish().write(ariadne::sources(excerpts.texts), &mut drawn).ok()?;
    let drawn = String::from_utf8(drawn).ok()?;
    Some(drawn.lines().skip(1).flat_map(|line| [line.trim_end(), "\n"]).collect())
}

/// Holds only the lines that have labels. The others are left empty.
#[derive(Default)]
struct Excerpts {
    texts: Vec<(Excerpt, String)>,
    /// The number of the last line in the last text, and the characters before it.
    line: u32,
    line_start: usize,
}

impl Excerpts {
    /// Only the first line of a long construct is marked, and a bare position marks one character.
    fn add(&mut self, sources: &SourceMap, span: Span) -> Option<(Excerpt, std::ops::Range<usize>)> {
        let file = sources.file(sources.file_at(span.start)?);
        let number = file.physical_location(span.start).line;
        let line = file.line_span(number).filter(|line| line.end.0 - line.start.0 <= LONGEST_DRAWN_LINE)?;
        if self.texts.last().is_none_or(|(last, _)| last.file != file.name || number < self.line) {
            self.texts.push((Excerpt { index: self.texts.len(), file: file.name }, String::new()));
            self.line = 0;
        }
        let (excerpt, text) = self.texts.last_mut()?;
        if number > self.line {
            *text += &"\n".repeat((number - self.line.max(1)) as usize);
            (self.line, self.line_start) = (number, text.chars().count());
            // ariadne would start a new line at a stray line separator.
            let shown = sources.text(line).replace(|c: char| c.is_whitespace() && c != '\t', " ");
            text.extend(shown.chars().map(|c| if c.is_control() && c != '\t' { '?' } else { c }).chain([' ']));
        }
        let offset = |pos| self.line_start + sources.text(Span::new(line.start, pos)).chars().count();
        let start = offset(span.start);
        Some((excerpt.clone(), start..offset(span.end.clamp(span.start, line.end)).max(start + 1)))
    }
}
