//! What goesc itself prints and writes.

mod destination;
pub mod diagnostics;
mod stats;
mod summary;

use std::io::{self, Write};

use destination::Destination;
use goesc_analysis::Program;
use goesc_vm::Statistics;
use stats::Stats;

use crate::cli::{BuildFlags, RunFlags};

/// The reports that a run is to leave behind.
pub struct Reports {
    summary: bool,
    json: Option<Destination>,
}

impl Reports {
    /// Refuses a path that can't or mustn't be written, before any time is spent on the run.
    pub fn prepare(flags: &RunFlags) -> Result<Self, String> {
        Ok(Self { summary: flags.stats, json: flags.stats_json.as_deref().map(Destination::check).transpose()? })
    }

    pub fn have_files(&self) -> bool {
        self.json.is_some()
    }

    pub fn are_wanted(&self) -> bool {
        self.summary || self.have_files()
    }

    pub fn write(self, program: &Program, flags: &BuildFlags, statistics: &Statistics) -> Result<(), String> {
        if !self.are_wanted() {
            return Ok(());
        }
        let stats = Stats::new(program, flags, statistics);
        if self.summary {
            to_stderr(&summary::text(&stats));
        }
        if let Some(destination) = self.json {
            destination
                .write((serde_json::to_string_pretty(&stats).expect("statistics are plain data") + "\n").as_bytes())?;
        }
        Ok(())
    }
}

/// Unlike `eprint!`, this doesn't panic when the reader has gone.
pub fn to_stderr(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// Replaces the control characters that a terminal would obey, keeping every offset.
pub fn printable(text: &str) -> String {
    let is_obeyed = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    let spell = |c| if is_obeyed(c) { std::iter::repeat_n('?', c.len_utf8()) } else { std::iter::repeat_n(c, 1) };
    text.chars().flat_map(spell).collect()
}
