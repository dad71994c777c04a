//! Draws labels on source lines, for compile errors and for explanations.

use std::fmt;
use std::io::IsTerminal;

use ariadne::{Color, Config, Fmt, Label, Report, ReportKind};
use goesc_syntax::{Diagnostic, Note, SourceMap, Span, Symbol};

use super::text::{WIDTH, counted, printable, wrap};
use crate::hunt::{Edit, Explanation, Gloss};

/// A longer line, as generated code has, would fill the screen, so it isn't drawn.
const LONGEST_DRAWN_LINE: u32 = 400;
/// An explanation draws this many of its routes.
const MOST_ROUTES: usize = 6;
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

/// The heading, the numbered steps of each route, and the edits; or, where steps can't be drawn, a line for each.
pub fn explanation(explanation: &Explanation, sources: &SourceMap, colour: bool) -> String {
    let Explanation { pos, title, remarks, advice, .. } = explanation;
    let (routes, remark) = shown_routes(explanation);
    let remarks = Vec::from_iter(remark.into_iter().chain(remarks.iter().cloned()));
    let draw = |(index, steps): (usize, &&Vec<Note>)| {
        let number =
            |(index, step): (usize, &Note)| Note { message: format!("{}. {}", index + 1, step.message), ..*step };
        let steps: Vec<_> =
            if steps.len() > 1 { steps.iter().enumerate().map(number).collect() } else { steps.to_vec() };
        let (helps, notes) = if index + 1 == routes.len() { (&advice[..], &remarks[..]) } else { (&[][..], &[][..]) };
        let heading = if index > 0 { format!("{}\n", explanation.route_heading(index)) } else { String::new() };
        Some(heading + &labels(&steps, helps, notes, sources, colour)?)
    };
    let Some(drawn) = routes.iter().enumerate().map(draw).collect::<Option<String>>() else {
        return as_lines(explanation, sources);
    };
    let location = printable(&sources.location(*pos).to_string());
    format!(
        "{}: {}\n{drawn}{}",
        paint(&location, Color::Red, colour),
        printable(title),
        edits(&explanation.edits, colour)
    )
}

/// In the form of a compile error, which editors and CI logs understand.
pub fn as_lines(explanation: &Explanation, sources: &SourceMap) -> String {
    let Explanation { pos, title, remarks, advice, .. } = explanation;
    let aside = |message| Note { message, span: Span::NONE };
    let (routes, remark) = shown_routes(explanation);
    let mut notes = Vec::new();
    for (index, steps) in routes.into_iter().enumerate() {
        notes.extend((index > 0).then(|| aside(explanation.route_heading(index))));
        notes.extend(steps.iter().cloned());
    }
    notes.extend(advice.iter().map(|text| aside(format!("help: {text}"))));
    notes.extend(remark.iter().chain(remarks).map(|text| aside(format!("note: {text}"))));
    printable(&Diagnostic { notes, ..Diagnostic::new(*pos, title) }.to_text(sources))
        + "\n"
        + &edits(&explanation.edits, false)
}

/// What `-m` prints for a line. Phrases that mean the same are listed together.
pub fn glosses(glosses: &[Gloss], sources: &SourceMap) -> String {
    let mut text = String::from(if glosses.is_empty() { "" } else { "What -m prints for this line:\n" });
    for (index, Gloss { meaning, .. }) in glosses.iter().enumerate() {
        if glosses[..index].iter().all(|earlier| earlier.meaning != *meaning) {
            for gloss in glosses.iter().filter(|gloss| gloss.meaning == *meaning) {
                text += &printable(&format!("  {}: {}\n", sources.location(gloss.pos), gloss.text));
            }
            text += &format!("      {}\n", wrap(&printable(meaning), WIDTH - 6).replace('\n', "\n      "));
        }
    }
    text
}

/// The routes that there is room for, and a remark on the rest.
fn shown_routes(explanation: &Explanation) -> (Vec<&Vec<Note>>, Option<String>) {
    let left = explanation.routes().skip(MOST_ROUTES).count() as u64;
    let remark =
        (left > 0).then(|| format!("It has {}, which goesc explain --json lists.", counted(left, "more route")));
    (explanation.routes().take(MOST_ROUTES).collect(), remark)
}

fn edits(edits: &[Edit], colour: bool) -> String {
    let sentence =
        |label: &str, text: &str| wrap(&printable(&format!("{label}: {text}")), WIDTH).replace('\n', "\n  ") + "\n";
    let line = |line: &str| {
        let line = printable(&line.replacen('\u{feff}', "", 1));
        let is_changed = line.starts_with(['+', '-']);
        paint(&line, if line.starts_with('+') { Color::Green } else { Color::Red }, colour && is_changed) + "\n"
    };
    let edit = |(index, edit): (usize, &Edit)| {
        let label = if index == 0 { "Edit" } else { "Or" };
        if edit.is_repeat {
            return sentence(label, &format!("{} That is shown above.", edit.summary));
        }
        let conditions: String = edit.conditions.iter().map(|condition| sentence("Make sure", condition)).collect();
        sentence(label, &edit.summary) + &conditions + &edit.diff.lines().map(line).collect::<String>()
    };
    edits.iter().enumerate().map(edit).collect()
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
