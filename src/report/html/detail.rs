//! What `explain` says of a site, and the source that it points into.

use std::collections::{BTreeMap, BTreeSet};

use goesc_syntax::{Note, Pos, Span};
use goesc_vm::Charge;
use serde::{Deserialize, Serialize};

use crate::commands::HARNESS;
use crate::hunt::{Edit, Editor, Explanation, Hunter};
use crate::report::stats::{Position, Row, file_name};
use crate::report::text::base_name;

/// The lines of each of the user's files that a run refers to.
#[derive(Serialize, Deserialize, Default)]
pub struct Files(BTreeMap<String, Vec<String>>);

/// Part of a line. Its ends count UTF-16 units, as the script's strings do.
#[derive(Serialize, Deserialize, Clone)]
pub struct Mark {
    file: String,
    line: u32,
    start: usize,
    end: usize,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Step {
    /// `None` in a library, whose files the page doesn't have.
    mark: Option<Mark>,
    words: String,
}

#[derive(Serialize, Deserialize)]
pub struct Route {
    heading: String,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
pub struct Detail {
    pub mark: Option<Mark>,
    /// Where the site is written, which for an inlined copy is not its `mark`.
    pub written: Option<Mark>,
    pub title: String,
    pub steps: Vec<Step>,
    pub other_routes: Vec<Route>,
    pub advice: Vec<String>,
    pub edits: Vec<Edit>,
    pub remarks: Vec<String>,
    /// Apart from the other remarks, since a run in `precise` mode can overrule it.
    pub limit: Option<LimitRemark>,
}

#[derive(Serialize, Deserialize)]
pub struct LimitRemark {
    /// What Go's analysis can't see.
    pub cause: String,
    /// The cause, and what the precise analysis expects to do about it.
    pub forecast: String,
}

impl Detail {
    pub fn new(
        hunter: &mut Hunter,
        editor: Option<&mut Editor>,
        Row { site, charge, .. }: &Row,
        files: &mut Files,
    ) -> Self {
        let unexplained =
            |pos| Explanation { pos, title: format!("{}: {}", site.text, site.reason), ..Default::default() };
        let mut explanation = match *charge {
            Some(Charge::Site(id)) => match hunter.allocation(id) {
                Some(allocation) => hunter.explain(allocation),
                None => unexplained(hunter.program.ir().sites[id].pos),
            },
            Some(Charge::Call { pos, .. }) => hunter.explain_library(&site.text, pos),
            _ => unexplained(Pos::NONE),
        };
        if let Some(editor) = editor {
            editor.add_edits(hunter, &mut explanation);
        }
        let route = |(index, steps): (usize, &Vec<Note>)| Route {
            heading: explanation.route_heading(index),
            steps: steps.iter().map(|step| files.step(hunter, step)).collect(),
        };
        let mut other_routes: Vec<_> = explanation.routes().enumerate().map(route).collect();
        let steps = other_routes.remove(0).steps;
        let Explanation { pos, title, mut remarks, advice, edits, .. } = explanation;
        let limit = if let Some(Charge::Site(id)) = *charge {
            let (limit, forecast) = (hunter.program.limit(id), hunter.about_limit(id));
            remarks.retain(|remark| Some(remark) != forecast.as_ref());
            let cause = limit.map(|limit| format!("{}. {}", limit.name(), limit.explanation()));
            cause.zip(forecast).map(|(cause, forecast)| LimitRemark { cause, forecast })
        } else {
            None
        };
        let mark = hunter.extent(pos).and_then(|span| files.mark(hunter, span));
        let written = match *charge {
            Some(Charge::Site(id)) => hunter.extent(hunter.program.ir().sites[id].pos),
            _ => None,
        };
        let written = written.and_then(|span| files.mark(hunter, span));
        Self { mark, written, title, steps, other_routes, advice, edits, remarks, limit }
    }
}

impl Files {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Adds the file that `pos` is in, if it is the user's, and returns its name.
    pub fn add(&mut self, hunter: &Hunter, pos: Pos) -> Option<String> {
        let (name, sources) = (file_name(hunter.location(pos)?.file), hunter.sources());
        let file = sources.file(sources.file_at(pos)?);
        let lines = (1..).map_while(|line| Some(sources.text(file.line_span(line)?).trim_end().to_owned()));
        self.0.entry(name.clone()).or_insert_with(|| lines.collect());
        Some(name)
    }

    /// Adds those of the user's files that `positions` name.
    pub fn add_named<'p>(&mut self, hunter: &Hunter, positions: impl Iterator<Item = &'p Position>) {
        let names = BTreeSet::from_iter(positions.map(|position| &position.file));
        for file in hunter.files().into_iter().map(|file| hunter.sources().file(file.id)) {
            let name = file_name(file.name);
            if names.contains(&name) && !name.ends_with(HARNESS) {
                self.add(hunter, file.base);
            }
        }
    }

    fn step(&mut self, hunter: &Hunter, Note { message, span }: &Note) -> Step {
        let mark = self.mark(hunter, *span);
        let in_library = || {
            let at = hunter.sources().location(span.start);
            let file = base_name(at.file.as_str());
            format!(
                "{message}, at {file}:{}: `{}`",
                at.line,
                hunter.any_line_text(span.start).unwrap_or_default().trim().replace('`', "'")
            )
        };
        Step { words: if mark.is_some() { message.clone() } else { in_library() }, mark }
    }

    /// Turns `span` into a mark, and adds its file.
    fn mark(&mut self, hunter: &Hunter, span: Span) -> Option<Mark> {
        let (file, location) = (self.add(hunter, span.start)?, hunter.location(span.start)?);
        let text = &self.0[&file][location.line as usize - 1];
        let units = |bytes: u32| text[..text.floor_char_boundary(bytes as usize)].encode_utf16().count();
        let start = location.column - 1;
        Some(Mark { start: units(start), end: units(start + (span.end.0 - span.start.0)), file, line: location.line })
    }
}
