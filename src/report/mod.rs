//! What goesc itself prints and writes.

pub mod benchmarks;
pub mod comparison;
mod destination;
pub mod diagnostics;
pub mod difference;
pub mod drawing;
pub mod explanations;
pub mod html;
pub mod leaks;
pub mod lifetimes;
mod merge;
mod output;
mod pairing;
mod pprof;
mod ranking;
mod stacks;
pub mod stats;
mod summary;
pub mod text;
pub mod trace;

use std::path::{Path, PathBuf};

pub use destination::Destination;
use goesc_analysis::Program;
use goesc_vm::Outcome;
use html::Page;
pub use output::{Stream, merge_stderr_into_stdout, to_stderr};
use stats::{Stats, file_name};
use summary::Summary;
pub use summary::portable_packages;
pub use text::printable;

use crate::cli::{Measure, RunFlags};
use crate::failure::Failure;
use crate::hunt::Hunter;
use crate::session::Session;

/// The reports that a run is to leave behind.
#[derive(Default)]
pub struct Reports {
    /// What the summary ranks by, if one is wanted.
    summary: Option<Measure>,
    pub leaks: bool,
    pub lifetimes: bool,
    /// It is one of several, whose summaries are left to the process that merges or compares them.
    is_part: bool,
    files: Vec<(Format, Destination)>,
    /// What the names of source files are relative to. The program may change the working folder.
    folder: PathBuf,
    /// The import path of the package under test.
    pub package: String,
}

#[derive(Clone, Copy)]
enum Format {
    Json,
    Profile,
    Html,
    PageData,
}

impl Reports {
    /// Refuses a path that can't or mustn't be written, before any time is spent on the run.
    pub fn prepare(flags: &RunFlags) -> Result<Self, String> {
        if goesc_host::again::is_started_again() {
            return Ok(Self::default());
        }
        let RunFlags { stats_json, memprofile, html, page_data, .. } = flags;
        let wanted = [
            (Format::Json, stats_json),
            (Format::Profile, memprofile),
            (Format::Html, html),
            (Format::PageData, page_data),
        ];
        let mut files = Vec::new();
        for (format, path) in wanted {
            let Some(path) = path else { continue };
            let destination = Destination::check(path)?;
            if files.iter().any(|(_, earlier)| *earlier == destination) {
                return Err(format!("two reports cannot both go to {}", path.display()));
            }
            files.push((format, destination));
        }
        let summary = flags.stats_by.or(flags.stats.then_some(Measure::Objects));
        Ok(Self {
            summary,
            leaks: flags.leaks,
            lifetimes: flags.lifetimes,
            is_part: page_data.is_some(),
            files,
            folder: std::env::current_dir().unwrap_or_default(),
            ..Self::default()
        })
    }

    pub fn have_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn go_to(&self, destination: &Destination) -> bool {
        self.files.iter().any(|(_, own)| own == destination)
    }

    pub fn are_wanted(&self) -> bool {
        self.summary.is_some() || self.leaks || self.lifetimes || self.have_files()
    }

    fn have_page(&self) -> bool {
        self.files.iter().any(|(format, _)| matches!(format, Format::Html | Format::PageData))
    }

    /// Instead of the reports, leaves at `path` what [`Self::write_merged`] needs to make them for several packages.
    pub fn into_part(self, path: &Path) -> Result<Self, String> {
        let format = if self.have_page() { Format::PageData } else { Format::Json };
        let files = self.are_wanted().then(|| Destination::check(path)).transpose()?;
        Ok(Self { is_part: true, files: Vec::from_iter(files.map(|destination| (format, destination))), ..self })
    }

    pub fn write(self, program: &mut Program, session: &Session, outcome: &Outcome) -> Result<(), Failure> {
        if !self.are_wanted() {
            return Ok(());
        }
        let mut hunter = Hunter::new(program);
        let stats = Stats::new(&hunter, session, outcome, &self.package);
        let root = hunter.program.checker().files(hunter.program.root());
        let root = file_name(hunter.sources().file(root[0].id).name);
        let summary = self.summarize(&stats, session, Path::new(&root).parent());
        // Each package has a heap of its own, so this is not left for a merged report.
        let summary = summary.and(stats.leaks.as_ref().map_or(Ok(()), |leaks| Stream::Stderr.write(leaks.text())));
        let page = self.have_page().then(|| {
            hunter.find_limits();
            Page::new(&mut hunter, session, &stats, &outcome.ending)
        });
        summary.and(self.write_files(&stats, page.as_ref()))
    }

    /// Writes one set of reports from the `parts` that several packages' tests left. With none, it writes nothing.
    pub fn write_merged(self, session: &Session, parts: &[Vec<u8>]) -> Result<(), Failure> {
        fn read<T: serde::de::DeserializeOwned>(parts: &[Vec<u8>]) -> impl Iterator<Item = T> {
            parts.iter().map(|part| serde_json::from_slice(part).expect("goesc wrote the part, and wrote it whole"))
        }
        let page = self.have_page().then(|| read(parts).reduce(Page::merged)).flatten();
        let stats = match &page {
            Some(page) => Some(page.stats()[0].clone()),
            None => read(parts).reduce(Stats::merged),
        };
        let Some(stats) = stats else { return Ok(()) };
        self.summarize(&stats, session, None).and(self.write_files(&stats, page.as_ref()))
    }

    fn summarize(&self, stats: &Stats, session: &Session, root: Option<&Path>) -> Result<(), Failure> {
        if self.is_part {
            return Ok(());
        }
        let (flags, container) = (&session.flags, session.finder.container());
        let summary = |measure| Summary { stats, measure, knows_live: self.have_files(), flags, root, container };
        let lifetimes = lifetimes::summary(stats, self.summary.unwrap_or(Measure::Objects));
        let texts = Vec::from_iter(self.summary.map(|measure| summary(measure).text()).into_iter().chain(lifetimes));
        if texts.is_empty() { Ok(()) } else { Stream::Stderr.write(texts.join("\n")) }
    }

    /// A report that can't be written doesn't hold up the others.
    fn write_files(&self, stats: &Stats, page: Option<&Page>) -> Result<(), Failure> {
        let page = || page.expect("a page is made if one is wanted");
        let write = |(format, destination): &(Format, Destination)| {
            destination.write(&match format {
                Format::Json => (serde_json::to_string_pretty(stats).expect("statistics are plain data") + "\n").into(),
                Format::Profile => pprof::profile(stats, &self.folder),
                Format::Html => page().html().into_bytes(),
                Format::PageData => page().json().into_bytes(),
            })
        };
        self.files.iter().map(write).fold(Ok(()), Result::and)
    }
}
