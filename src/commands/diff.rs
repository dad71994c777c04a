//! `goesc diff`.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::cli::Diff;
use crate::failure::{Failure, describe};
use crate::report::Stream;
use crate::report::difference::Difference;
use crate::report::stats::{Benchmark, FORMAT, RunStatus, Stats};
use crate::report::text::page;

pub fn diff(arguments: &Diff) -> Result<i32, Failure> {
    let (old, new) = (read(&arguments.old)?, read(&arguments.new)?);
    let difference = Difference::new(&old, &new);
    let mut lines = difference.lines();
    let settings =
        |stats: &Stats| format!("--escape={}{}", stats.escape, if stats.inlining { "" } else { " -gcflags=-l" });
    if settings(&old) != settings(&new) {
        lines.push(format!("The old run had {}, and the new one {}.", settings(&old), settings(&new)));
    }
    if old.std != new.std {
        lines.push(format!("The runs differ in their standard libraries: --std={} and --std={}.", old.std, new.std));
    }
    if old.portable != new.portable {
        lines.push("The runs differ in which packages had their portable files.".to_owned());
    }
    let runs = [(&arguments.old, &old), (&arguments.new, &new)];
    let cut_short = runs.into_iter().find(|(_, stats)| stats.ending != RunStatus::Exited);
    let cut_short = cut_short.map(|(path, _)| format!("{} is of a run that was cut short", path.display()));
    lines.extend(cut_short.as_ref().map(|words| format!("{words}.")));
    Stream::Stdout.write(page(&lines))?;
    let Some(limit) = arguments.max_growth else { return Ok(0) };
    if let Some(words) = cut_short {
        return Err(format!("cannot judge growth: {words}").into());
    }
    difference.judge(limit)?;
    Ok(0)
}

pub fn read(path: &Path) -> Result<Stats, String> {
    let text = fs::read_to_string(path).map_err(|error| describe(path, &error))?;
    let not_statistics = |why: &dyn std::fmt::Display| format!("{} is not a --stats-json file: {why}", path.display());
    let json: Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| not_statistics(&error))?;
    match json.get("format") {
        Some(format) if format.as_u64().is_some_and(|format| (1..=FORMAT).contains(&format)) => {
            let stats = Stats::deserialize(json).map_err(|error| not_statistics(&error))?;
            let is_sound = |benchmark: &Benchmark| {
                benchmark.operations > 0 && benchmark.sites.iter().all(|share| share.site < stats.sites.len())
            };
            match stats.benchmarks.iter().find(|benchmark| !is_sound(benchmark)) {
                Some(Benchmark { name, .. }) => {
                    Err(not_statistics(&format!("{name} has no operations, or a site that isn't there")))
                }
                None if !stats.has_sound_stacks() => {
                    Err(not_statistics(&"a stack names a site, call or frame that isn't there"))
                }
                None => Ok(stats),
            }
        }
        Some(format) => {
            Err(format!("{} has format {format}, and this goesc reads only formats 1 to {FORMAT}", path.display()))
        }
        None => Err(not_statistics(&"it has no \"format\" field")),
    }
}
