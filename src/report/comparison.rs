//! Runs of one program in several modes, side by side.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::stats::{Site, Stats};
use super::text::{WIDTH, clip, count, counted, size, table, time};
use crate::cli::Escape;

const TOP_SITES: usize = 8;

/// A row for each figure, after one that names the modes.
pub fn totals(runs: &[&Stats]) -> Vec<Vec<String>> {
    let row = |name: &str, cell: fn(&Stats) -> String| {
        [name.to_owned()].into_iter().chain(runs.iter().map(|run| cell(run))).collect()
    };
    vec![
        row("--escape", |run| run.escape.to_string()),
        row("heap objects", |run| count(run.heap.objects)),
        row("heap bytes", |run| size(run.heap.bytes)),
        row("stack objects", |run| count(run.stack.objects)),
        row("peak heap", |run| size(run.heap.peak_bytes)),
        row("gc cycles", |run| count(run.gc.cycles)),
        row("gc time", |run| time(run.gc.pause_ns)),
        row("wall time", |run| time(run.wall_ns)),
    ]
}

/// One site, with its heap objects in each run.
struct SiteCounts<'s> {
    /// As `go` mode has it, if it ran there.
    site: &'s Site,
    limit: Option<&'s str>,
    objects: Vec<u64>,
}

/// The sites whose counts differ. Those that Go puts on the heap come first, since a user of Go can act on them.
pub fn differing_sites(runs: &[&Stats]) -> Vec<String> {
    let mut lines = BTreeMap::new();
    for (index, run) in runs.iter().enumerate() {
        for row in &run.sites {
            let first = SiteCounts { site: &row.site, limit: None, objects: vec![0; runs.len()] };
            let line = lines.entry(row.site.identity()).or_insert(first);
            line.objects[index] += row.counts.heap_objects;
            line.limit = line.limit.or(row.site.limit.as_deref());
            if run.escape == Escape::Go {
                line.site = &row.site;
            }
        }
    }
    let mut lines: Vec<_> =
        lines.into_values().filter(|line| line.objects.iter().min() != line.objects.iter().max()).collect();
    let go = runs.iter().position(|run| run.escape == Escape::Go).unwrap_or(0);
    lines.sort_by_key(|SiteCounts { objects, .. }| {
        let least = objects.iter().min().unwrap_or(&0);
        Reverse((objects[go] - least, objects.iter().max().map(|most| most - least)))
    });
    for line in &mut lines {
        line.limit = line.limit.filter(|_| line.objects.iter().any(|&objects| objects < line.objects[go]));
    }
    if lines.is_empty() {
        return vec!["Every site makes as many heap objects in each mode.".to_owned()];
    }
    let header = runs.iter().map(|run| run.escape.to_string()).chain(["heap objects, where they differ".to_owned()]);
    let rows = [header.collect()].into_iter().chain(lines.iter().take(TOP_SITES).flat_map(cells)).collect::<Vec<_>>();
    let mut text: Vec<_> = table(&rows, |column| column < runs.len()).iter().map(|line| clip(line, WIDTH)).collect();
    if lines.len() > TOP_SITES {
        text.push(format!("and {}; --html has them all.", counted((lines.len() - TOP_SITES) as u64, "more site")));
    }
    text
}

fn cells(SiteCounts { site, limit, objects }: &SiteCounts) -> Vec<Vec<String>> {
    let below = |text: String| vec![String::new(); objects.len()].into_iter().chain([format!("  {text}")]).collect();
    let counts = objects.iter().map(|&objects| count(objects));
    let mut rows = vec![counts.chain([format!("{}  {}", site.position, site.source)]).collect()];
    rows.push(below(format!("{}: {}", clip(&site.text, WIDTH / 4), site.reason)));
    rows.extend(limit.map(|limit| below(format!("a limit of Go's analysis: {limit}"))));
    rows
}
