//! `--html`: one file, which holds its data as JSON and draws it with its own script.
//!
//! Source text reaches the page only as JSON strings, and the script only ever makes text nodes of those.

use std::collections::BTreeMap;

use goesc_syntax::{Pos, Span};
use goesc_vm::Charge;
use serde::{Deserialize, Serialize};

use super::comparison;
use super::stats::{Row, Stats, file_name};
use crate::commands::HARNESS;
use crate::hunt::{Explanation, Hunter};

#[derive(Serialize, Deserialize, Default)]
pub struct Page {
    title: String,
    /// The lines of each of the user's files that a run refers to.
    files: BTreeMap<String, Vec<String>>,
    runs: Vec<ShownRun>,
}

#[derive(Serialize, Deserialize)]
struct ShownRun {
    stats: Stats,
    /// One for each of `stats.sites`.
    details: Vec<Detail>,
}

#[derive(Serialize, Deserialize)]
struct Detail {
    mark: Option<Mark>,
    title: String,
    steps: Vec<(Mark, String)>,
    remarks: Vec<String>,
    advice: Vec<String>,
}

/// Part of a line, in characters.
#[derive(Serialize, Deserialize)]
struct Mark {
    file: String,
    line: u32,
    start: usize,
    end: usize,
}

impl Page {
    pub fn new(hunter: &Hunter, stats: &Stats) -> Self {
        let mut page = Self::default();
        let details = stats.sites.iter().map(|row| page.detail(hunter, row)).collect();
        page.runs.push(ShownRun { stats: stats.clone(), details });
        let root = hunter.program.checker().files(hunter.program.root());
        let first = hunter.sources().file(root[0].id);
        page.title = file_name(first.name).replace(HARNESS, "tests");
        if page.files.is_empty() {
            page.mark(hunter, first.base.into());
        }
        page
    }

    /// Adds the runs of the same program that `other` has.
    pub fn join(&mut self, other: Self) {
        self.title = other.title;
        self.files.extend(other.files);
        self.runs.extend(other.runs);
    }

    /// One page for the tests of two packages, each of which has one run.
    pub fn merged(mut self, mut later: Self) -> Self {
        let (first, second) = (self.runs.remove(0), later.runs.remove(0));
        let sites = first.stats.sites.iter().chain(&second.stats.sites).map(|row| row.site.clone());
        let mut details: BTreeMap<_, _> = sites.zip(first.details.into_iter().chain(second.details)).collect();
        let stats = first.stats.merged(second.stats);
        let details = stats.sites.iter().filter_map(|row| details.remove(&row.site)).collect();
        self.runs.push(ShownRun { stats, details });
        self.join(Self { title: "tests".to_owned(), ..later });
        self
    }

    pub fn stats(&self) -> Vec<&Stats> {
        self.runs.iter().map(|run| &run.stats).collect()
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a page is plain data")
    }

    pub fn html(&self) -> String {
        let data = serde_json::json!({"page": self, "totals": comparison::totals(&self.stats())});
        // With no `<`, nothing in the data can end its element or start a comment.
        let data = data.to_string().replace('<', "\\u003c");
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            data = data
        )
    }

    fn detail(&mut self, hunter: &Hunter, Row { site, charge, .. }: &Row) -> Detail {
        let unexplained =
            |pos| Explanation { pos, title: format!("{}: {}", site.text, site.reason), ..Default::default() };
        let Explanation { pos, title, steps, remarks, advice, .. } = match *charge {
            Some(Charge::Site(id)) => match hunter.allocation(id) {
                Some(allocation) => hunter.explain(allocation),
                None => unexplained(hunter.program.ir().sites[id].pos),
            },
            Some(Charge::Call { pos, .. }) => hunter.explain_library(&site.text, pos),
            _ => unexplained(Pos::NONE),
        };
        let steps = steps.into_iter().filter_map(|step| Some((self.mark(hunter, step.span)?, step.message))).collect();
        Detail { mark: hunter.extent(pos).and_then(|span| self.mark(hunter, span)), title, steps, remarks, advice }
    }

    /// Turns `span` into a mark, and adds its file to the page.
    fn mark(&mut self, hunter: &Hunter, span: Span) -> Option<Mark> {
        let (location, sources) = (hunter.location(span.start)?, hunter.sources());
        let (name, file) = (file_name(location.file), sources.file(sources.file_at(span.start)?));
        let lines = (1..).map_while(|line| hunter.line_text(file.line_span(line)?.start));
        self.files.entry(name.clone()).or_insert_with(|| lines.collect());
        let shown = Hunter::shown_part(file.line_span(location.line)?);
        let offset = |pos: Pos| sources.text(Span::new(shown.start, pos.min(shown.end))).chars().count();
        Some(Mark { file: name, line: location.line, start: offset(span.start), end: offset(span.end) })
    }
}
