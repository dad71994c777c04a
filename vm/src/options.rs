//! How a program is to be run.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use goesc_runtime::heap::Settings;

/// What is compiled to machine code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Jit {
    /// What is hot, on another thread.
    #[default]
    On,
    Off,
    /// Every function, whole, at its first call.
    Eager,
    /// As `On`, but at once and after a few runs, so that a short test meets inlining and paths that were left out.
    Hasty,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// `os.Args`: the program's name, then its arguments.
    pub args: Vec<Vec<u8>>,
    /// What the names of source files are relative to. The working folder may change, so it can't serve.
    pub source_folder: PathBuf,
    /// Fixes map order, `select` and random numbers.
    pub seed: Option<u64>,
    /// GOGC. `None` turns the collector off.
    pub gc_percent: Option<u32>,
    /// GOMEMLIMIT.
    pub soft_limit: Option<usize>,
    pub max_heap: Option<usize>,
    pub gc_stress: bool,
    pub verify: bool,
    pub jit: Jit,
    /// `GOESC_PERF_MAP=1`.
    pub perf_map: bool,
    /// `GODEBUG=gctrace=1`.
    pub gc_trace: bool,
    /// Counts by site, for `Outcome::statistics`. The totals are always kept.
    pub statistics: bool,
    /// With `statistics`, finds the objects that are live at the end, which takes one more collection.
    pub census: bool,
    /// With `statistics`, finds what holds the most memory and the goroutines that can never go on.
    pub leaks: bool,
    /// With `statistics`, finds the calls that some of the heap objects die in.
    pub lifetimes: bool,
    /// With `statistics` and `Jit::Off`, records the steps of the user's code.
    pub trace: Option<crate::recording::Request>,
    /// The process ends soon after the run, so the heap need not be freed object by object.
    pub last_run: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            args: Vec::new(),
            source_folder: std::env::current_dir().unwrap_or_default(),
            seed: None,
            gc_percent: Settings::default().gc_percent,
            soft_limit: None,
            max_heap: None,
            gc_stress: false,
            verify: false,
            jit: Jit::default(),
            perf_map: false,
            gc_trace: false,
            statistics: false,
            census: false,
            leaks: false,
            lifetimes: false,
            trace: None,
            last_run: false,
        }
    }
}

impl Options {
    /// The defaults, with GOGC, GOMEMLIMIT and GODEBUG read as Go reads them: a malformed GOGC is ignored, and a
    /// malformed GOMEMLIMIT is an error.
    pub fn from_environment() -> Result<Options, String> {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let defaults = Options::default();
        let gc_percent = match variable("GOGC").as_str() {
            "off" => None,
            text => text.parse::<i32>().map_or(defaults.gc_percent, |percent| percent.try_into().ok()),
        };
        let soft_limit = match variable("GOMEMLIMIT").as_str() {
            "" | "off" => None,
            text => Some(memory_limit(text).ok_or_else(|| format!("GOMEMLIMIT={text} is not a size such as 512MiB"))?),
        };
        let debug = variable("GODEBUG");
        let gc_trace =
            debug.rsplit(',').find_map(|setting| setting.strip_prefix("gctrace=")).is_some_and(|level| level != "0");
        Ok(Options { gc_percent, soft_limit, gc_trace, perf_map: variable("GOESC_PERF_MAP") == "1", ..defaults })
    }

    /// Every mistake in placement must show, whatever that costs.
    pub(crate) fn is_strictest(&self) -> bool {
        self.verify && self.gc_stress
    }

    pub(crate) fn heap_settings(&self) -> Settings {
        Settings {
            gc_percent: self.gc_percent,
            soft_limit: self.soft_limit.unwrap_or(usize::MAX),
            max_bytes: self.max_heap.unwrap_or(usize::MAX),
            stress: self.gc_stress,
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
        }
    }
}

fn memory_limit(text: &str) -> Option<usize> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[digits.len()..];
    let power =
        if unit.is_empty() { 0 } else { ["B", "KiB", "MiB", "GiB", "TiB"].iter().position(|&name| name == unit)? };
    digits.parse::<usize>().ok()?.checked_mul(1 << (10 * power))
}
