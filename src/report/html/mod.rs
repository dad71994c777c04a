//! `--html`: one file, which holds its data as JSON and draws it with its own script.
//!
//! A [`Page`] is gathered while the program is still at hand, and can be sent to another process. `model` then works
//! out every figure that the page shows, and the modules in `script/` draw them.
//!
//! Source text reaches the page only as JSON strings, and the script only ever makes text nodes of those.

mod detail;
mod flame;
mod model;
mod scope;

use std::collections::BTreeMap;

use detail::Detail;
pub use detail::Files;
use goesc_vm::Ending;
use serde::{Deserialize, Serialize};

use super::explanations;
use super::stats::{Row, Stats, file_name};
use crate::cli::Escape;
use crate::commands::HARNESS;
use crate::hunt::{Editor, Hunter};
use crate::session::Session;

/// Trying an edit takes a whole analysis, so only the sites that allocate most get that.
const SITES_WITH_EDITS: usize = 10;

macro_rules! modules {
    ($($name:literal),*) => { [$((concat!("page/", $name), include_str!(concat!("script/", $name, ".js")))),*] };
}

/// The script's modules, by the names under which they import each other.
const MODULES: &[(&str, &str)] = &modules![
    "benchmarks",
    "chart",
    "data",
    "detail",
    "dom",
    "flame",
    "format",
    "keyboard",
    "leaks",
    "main",
    "overview",
    "route",
    "sites",
    "source",
    "subjects",
    "table"
];

const TRACE_MODULES: &[(&str, &str)] = &modules![
    "dom",
    "format",
    "trace/arrows",
    "trace/main",
    "trace/memory",
    "trace/narration",
    "trace/source",
    "trace/story"
];

#[derive(Serialize, Deserialize, Default)]
pub struct Page {
    title: String,
    files: Files,
    runs: Vec<Run>,
    verdict: Option<Verdict>,
}

#[derive(Serialize, Deserialize)]
struct Run {
    stats: Stats,
    /// One for each of `stats.sites`.
    details: Vec<Detail>,
    /// How it ended, unless that was in success.
    failure: Option<String>,
}

/// What `compare` found of the runs' behaviour, in the terminal's words.
#[derive(Serialize, Deserialize)]
struct Verdict {
    lines: Vec<String>,
    agree: bool,
}

impl Page {
    pub fn new(hunter: &mut Hunter, session: &Session, stats: &Stats, ending: &Ending) -> Self {
        let mut files = Files::default();
        hunter.measurements = explanations::measurements(stats).into();
        let mut editor = Editor::new(session);
        let detail = |(rank, row): (usize, &Row)| {
            let editor = (rank < SITES_WITH_EDITS && row.counts.heap_objects > 1).then_some(&mut editor);
            Detail::new(hunter, editor, row, &mut files)
        };
        let details = stats.sites.iter().enumerate().map(detail).collect();
        // Whatever holds an object, a frame has the place that made it.
        let stuck = stats.leaks.iter().flat_map(|leaks| &leaks.stuck);
        let waits = stuck.flat_map(|stuck| stuck.calls.iter().chain(stuck.started.iter().map(|start| &start.at)));
        let frames = stats.frames.iter().map(|frame| &frame.position);
        files.add_named(hunter, frames.chain(waits.map(|call| &call.position)));
        let root = hunter.program.checker().files(hunter.program.root());
        let first = hunter.sources().file(root[0].id);
        if files.is_empty() {
            files.add(hunter, first.base);
        }
        let is_test = file_name(first.name).ends_with(HARNESS);
        let failure = match *ending {
            Ending::Exited(0) => None,
            Ending::Exited(status) if is_test => Some(format!("The tests failed, with exit status {status}.")),
            Ending::Exited(status) => Some(format!("The run ended with exit status {status}.")),
            Ending::Crashed | Ending::Refused(_) => Some("The run crashed.".to_owned()),
            Ending::Killed(_) => Some("The run was interrupted.".to_owned()),
        };
        let title = file_name(first.name).replace(HARNESS, "tests");
        Self { title, files, runs: vec![Run { stats: stats.clone(), details, failure }], verdict: None }
    }

    /// Adds the runs of the same program that `other` has.
    pub fn join(&mut self, other: Self) {
        self.title = other.title;
        self.files.join(other.files);
        self.runs.extend(other.runs);
    }

    /// Records what a comparison says of its runs' behaviour, and hands the lines back for the terminal.
    pub fn conclude(&mut self, lines: Vec<String>, agree: bool) -> Vec<String> {
        self.verdict = Some(Verdict { lines: lines.clone(), agree });
        lines
    }

    /// One page for the tests of two packages, each of which has one run.
    pub fn merged(mut self, mut later: Self) -> Self {
        let (first, second) = (self.runs.remove(0), later.runs.remove(0));
        let sites = first.stats.sites.iter().chain(&second.stats.sites).map(|row| row.site.clone());
        let mut details: BTreeMap<_, _> = sites.zip(first.details.into_iter().chain(second.details)).collect();
        let stats = first.stats.merged(second.stats);
        let details = stats.sites.iter().filter_map(|row| details.remove(&row.site)).collect();
        self.runs.push(Run { stats, details, failure: first.failure.or(second.failure) });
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
        format!(
            include_str!("page.html"),
            style = concat!(include_str!("base.css"), include_str!("page.css")),
            modules = import_map(MODULES),
            data = embeddable(&model::Report::new(self)),
        )
    }
}

/// The page of `goesc trace`. Each mode has its story, which is `embeddable` already, and the first is shown first.
pub fn trace_page(stories: &[(Escape, String)]) -> String {
    let element = |(mode, story): &(Escape, String)| {
        format!("<script id=\"story-{mode}\" class=\"story\" type=\"application/json\">{story}</script>\n")
    };
    format!(
        include_str!("trace.html"),
        style = concat!(include_str!("base.css"), include_str!("trace.css")),
        modules = import_map(TRACE_MODULES),
        stories = String::from_iter(stories.iter().map(element)),
    )
}

/// It lets one file hold several modules, each as a `data:` address.
fn import_map(modules: &[(&str, &str)]) -> String {
    let address = |code: &str| {
        format!("data:text/javascript,{}", code.replace('%', "%25").replace('#', "%23").replace('\n', "%0A"))
    };
    let imports = BTreeMap::from_iter(modules.iter().map(|&(name, code)| (name, address(code))));
    embeddable(&BTreeMap::from([("imports", imports)]))
}

/// JSON with no `<`, so that nothing in it can end its element or start a comment.
pub fn embeddable(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a page is plain data").replace('<', "\\u003c")
}
