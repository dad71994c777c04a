//! What `explain` says of a site, and the source that it points into.

use std::collections::{BTreeMap, BTreeSet};

use goesc_syntax::{Pos, Span};
use goesc_vm::Charge;
use serde::{Deserialize, Serialize};

use crate::commands::HARNESS;
use crate::hunt::{Explanation, Hunter};
use crate::report::stats::{Position, Row, file_name};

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
    mark: Mark,
    words: String,
}

#[derive(Serialize, Deserialize)]
pub struct Detail {
    pub mark: Option<Mark>,
    /// Where the site is written, which for an inlined copy is not its `mark`.
    pub written: Option<Mark>,
    pub title: String,
    pub steps: Vec<Step>,
    pub advice: Vec<String>,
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
    pub fn new(hunter: &Hunter, Row { site, charge, .. }: &Row, files: &mut Files) -> Self {
        let unexplained =
            |pos| Explanation { pos, title: format!("{}: {}", site.text, site.reason), ..Default::default() };
        let Explanation { pos, title, steps, mut remarks, advice, .. } = match *charge {
            Some(Charge::Site(id)) => match hunter.allocation(id) {
                Some(allocation) => hunter.explain(allocation),
                None => unexplained(hunter.program.ir().sites[id].pos),
            },
            Some(Charge::Call { pos, .. }) => hunter.explain_library(&site.text, pos),
            _ => unexplained(Pos::NONE),
        };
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
        let steps = steps
            .into_iter()
            .filter_map(|step| Some(Step { mark: files.mark(hunter, step.span)?, words: step.message }))
            .collect();
        Self { mark, written, title, steps, advice, remarks, limit }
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

    /// Turns `span` into a mark, and adds its file.
    fn mark(&mut self, hunter: &Hunter, span: Span) -> Option<Mark> {
        let (file, location) = (self.add(hunter, span.start)?, hunter.location(span.start)?);
        let text = &self.0[&file][location.line as usize - 1];
        let units = |bytes: u32| text[..text.floor_char_boundary(bytes as usize)].encode_utf16().count();
        let start = location.column - 1;
        Some(Mark { start: units(start), end: units(start + (span.end.0 - span.start.0)), file, line: location.line })
    }
}
