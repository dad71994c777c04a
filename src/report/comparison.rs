//! Runs of one program in several modes, side by side.

use std::cmp::{Ordering, Reverse};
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
    let mut rows =
        vec![row("--escape", |run| run.escape.to_string()), row("heap objects", |run| count(run.heap.objects))];
    if let Some(lifetimes) = runs.iter().map(|run| run.lifetime.as_ref()).collect::<Option<Vec<_>>>() {
        for (part, name) in ["  died in own call", "  died in a caller", "  lived on"].into_iter().enumerate() {
            let cells = lifetimes.iter().map(|lifetime| count(lifetime.parts()[part]));
            rows.push([name.to_owned()].into_iter().chain(cells).collect());
        }
    }
    rows.extend([row("heap bytes", |run| size(run.heap.bytes)), row("stack objects", |run| count(run.stack.objects))]);
    if runs.iter().any(|run| run.region.objects > 0) {
        rows.push(row("region objects", |run| count(run.region.objects)));
    }
    rows.extend([
        row("peak heap", |run| size(run.heap.peak_bytes)),
        row("gc cycles", |run| count(run.gc.cycles)),
        row("gc time", |run| time(run.gc.pause_ns)),
        row("wall time", |run| time(run.wall_ns)),
    ]);
    rows
}

/// One site, with its heap objects in each run.
pub struct SiteCounts<'s> {
    /// As `go` mode has it, if it ran there.
    pub site: &'s Site,
    /// The limit of Go's analysis, if overcoming it saved anything in these runs.
    pub limit: Option<&'s str>,
    pub objects: Vec<u64>,
    /// For each run, the indexes of the rows of its `sites` that were summed.
    pub rows: Vec<Vec<usize>>,
}

/// Every site that ran in any mode, in the order of the source.
pub fn side_by_side<'s>(runs: &[&'s Stats]) -> Vec<SiteCounts<'s>> {
    let mut sites = BTreeMap::new();
    for (index, run) in runs.iter().enumerate() {
        for (number, row) in run.sites.iter().enumerate() {
            let (objects, rows) = (vec![0; runs.len()], vec![Vec::new(); runs.len()]);
            let counts =
                sites.entry(row.site.identity()).or_insert(SiteCounts { site: &row.site, limit: None, objects, rows });
            counts.objects[index] += row.counts.heap_objects;
            counts.rows[index].push(number);
            counts.limit = counts.limit.or(row.site.limit.as_deref());
            if run.escape == Escape::Go {
                counts.site = &row.site;
            }
        }
    }
    let mut sites = Vec::from_iter(sites.into_values());
    if let (Some(go), Some(precise)) = (index_of(runs, Escape::Go), index_of(runs, Escape::Precise)) {
        sites.iter_mut().filter(|site| site.objects[precise] >= site.objects[go]).for_each(|site| site.limit = None);
    }
    sites
}

pub fn index_of(runs: &[&Stats], mode: Escape) -> Option<usize> {
    runs.iter().position(|run| run.escape == mode)
}

/// The sites whose counts differ. Those that Go puts on the heap come first, since a user of Go can act on them.
pub fn differences<'s>(runs: &[&'s Stats]) -> Vec<SiteCounts<'s>> {
    let mut sites = side_by_side(runs);
    sites.retain(|site| site.objects.iter().min() != site.objects.iter().max());
    let go = index_of(runs, Escape::Go).unwrap_or(0);
    sites.sort_by_key(|SiteCounts { objects, .. }| {
        let least = objects.iter().min().unwrap_or(&0);
        Reverse((objects[go] - least, objects.iter().max().map(|most| most - least)))
    });
    sites
}

/// A sentence for each mode, on its heap objects beside those of the mode before it.
pub fn savings(runs: &[&Stats]) -> Vec<String> {
    let sentence = |pair: &[&Stats]| {
        let (before, after) = (pair[0].heap.objects, pair[1].heap.objects);
        let change = match after.cmp(&before) {
            Ordering::Less => format!("{} than", counted(before - after, "fewer heap object")),
            Ordering::Equal => "as many heap objects as".to_owned(),
            Ordering::Greater => format!("{} than", counted(after - before, "more heap object")),
        };
        format!("--escape={} made {change} {}.", pair[1].escape, pair[0].escape)
    };
    runs.windows(2).map(sentence).collect()
}

/// The first of the [`differences`], as a table for the terminal.
pub fn differing_sites(runs: &[&Stats]) -> Vec<String> {
    let lines = differences(runs);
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

fn cells(SiteCounts { site, limit, objects, .. }: &SiteCounts) -> Vec<Vec<String>> {
    let below = |text: String| vec![String::new(); objects.len()].into_iter().chain([format!("  {text}")]).collect();
    let counts = objects.iter().map(|&objects| count(objects));
    let mut rows = vec![counts.chain([format!("{}  {}", site.position, site.source)]).collect()];
    rows.push(below(format!("{}: {}", clip(&site.text, WIDTH / 4), site.reason)));
    rows.extend(limit.map(|limit| below(format!("a limit of Go's analysis: {limit}"))));
    rows
}
