//! What goesc itself prints and writes.

pub mod comparison;
mod destination;
pub mod diagnostics;
pub mod difference;
pub mod drawing;
pub mod html;
mod output;
mod pprof;
pub mod stats;
mod summary;
pub mod text;

pub use destination::Destination;
use goesc_analysis::Program;
use goesc_vm::Outcome;
use html::Page;
pub use output::{Stream, merge_stderr_into_stdout, to_stderr};
use stats::Stats;
pub use summary::portable_packages;
pub use text::printable;

use crate::cli::RunFlags;
use crate::failure::Failure;
use crate::hunt::Hunter;
use crate::session::Session;

/// The reports that a run is to leave behind.
pub struct Reports {
    summary: bool,
    files: Vec<(Format, Destination)>,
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
            return Ok(Self { summary: false, files: Vec::new() });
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
        Ok(Self { summary: flags.stats, files })
    }

    pub fn have_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn are_wanted(&self) -> bool {
        self.summary || self.have_files()
    }

    /// A report that can't be written doesn't hold up the others.
    pub fn write(self, program: &mut Program, session: &Session, outcome: &Outcome) -> Result<(), Failure> {
        if !self.are_wanted() {
            return Ok(());
        }
        let mut hunter = Hunter::new(program);
        let stats = Stats::new(&hunter, session, outcome);
        let summary = self.summary.then(|| summary::text(&stats, self.have_files(), &hunter, &session.flags));
        let mut results = Vec::from_iter(summary.map(|text| Stream::Stderr.write(text)));
        if self.files.iter().any(|(format, _)| matches!(format, Format::Html | Format::PageData)) {
            hunter.find_limits();
        }
        let write = |(format, destination): (Format, Destination)| {
            destination.write(&match format {
                Format::Json => {
                    (serde_json::to_string_pretty(&stats).expect("statistics are plain data") + "\n").into()
                }
                Format::Profile => pprof::profile(&stats),
                Format::Html => Page::new(&hunter, &stats, &outcome.ending).html().into_bytes(),
                Format::PageData => Page::new(&hunter, &stats, &outcome.ending).json().into_bytes(),
            })
        };
        results.extend(self.files.into_iter().map(write));
        results.into_iter().collect()
    }
}
