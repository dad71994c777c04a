//! The arguments of `goesc trace`.

use std::path::PathBuf;

use clap::Args;

use super::{BuildFlags, Escape, ProgramWords};

const MOST_STEPS: u64 = 100_000;

#[derive(Args)]
pub struct Trace {
    #[command(flatten)]
    pub build: BuildFlags,
    /// Write a web page that steps through the run in each --escape mode, instead of text
    #[arg(long, value_name = "PATH")]
    pub html: Option<PathBuf>,
    /// Begin at the first call of this function, such as parse or Server.handle
    #[arg(long, value_name = "FUNCTION")]
    pub from: Option<String>,
    /// Record at most this many steps, up to 100000; the program still runs to its end
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=MOST_STEPS))]
    pub steps: u64,
    /// What fixes map order, `select` and random numbers
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Collect after every allocation, to see garbage swept in a small program
    #[arg(long)]
    pub gc_stress: bool,
    /// Write the statistics of the whole run as JSON
    #[arg(long, value_name = "PATH")]
    pub stats_json: Option<PathBuf>,
    /// Set for each of the page's other modes, with the file that its steps go to
    #[arg(long, hide = true, value_enum, requires = "page_data")]
    pub rehearse: Option<Escape>,
    #[arg(long, hide = true)]
    pub page_data: Option<PathBuf>,
    #[command(flatten)]
    pub program: ProgramWords,
}
