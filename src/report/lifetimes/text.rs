//! What `--lifetimes` prints, after a run and in a comparison.

use std::cmp::Reverse;

use super::{Caller, Estimator, Lifetime, NAMED_CALLERS};
use crate::cli::{Escape, Measure};
use crate::report::comparison::{SiteCounts, index_of, side_by_side};
use crate::report::ranking::Ranking;
use crate::report::stacks::stacks_of;
use crate::report::stats::{Stack, Stats};
use crate::report::text::{WIDTH, average, below, clip, count, counted, page, percent, table, without_folders};

/// The lines of the table of sites, for a whole run and for each benchmark.
const ROOM_OF_A_RUN: usize = 28;
const ROOM_OF_A_BENCHMARK: usize = 16;
const TOP_SITES: usize = 8;

/// `None` if the run wasn't watched.
pub fn summary(stats: &Stats, measure: Measure) -> Option<String> {
    let (estimator, Stats { escape, heap, stack, region, .. }) = (Estimator::of(stats)?, stats);
    let regions = (region.objects > 0).then(|| format!(", {} in regions", count(region.objects)));
    let mut lines = vec![format!(
        "lifetimes: --escape={escape} put {} on the stack{} and {} on the heap, of which {} watched",
        counted(stack.objects, "object"),
        regions.unwrap_or_default(),
        count(heap.objects),
        match stats.lifetime.as_ref()?.watched {
            1 => "1 was".to_owned(),
            watched => format!("{} were", count(watched)),
        }
    )];
    let section = |stacks: &[Stack], operations, room| {
        let sites = Ranking::new(stats, stacks, operations, measure).with_lifetimes(&estimator).lines(room);
        let gap = (!sites.is_empty()).then(String::new);
        totals(&estimator.lifetime(stacks), operations).into_iter().chain(gap).chain(sites)
    };
    if stats.benchmarks.is_empty() {
        lines.extend(section(&stats.stacks, None, ROOM_OF_A_RUN));
    }
    for benchmark in &stats.benchmarks {
        let each = average(benchmark.heap_objects as f64 / benchmark.operations as f64);
        lines.extend([String::new(), format!("{}: heap objects per operation: {each}", benchmark.title(stats))]);
        // Under one object in a hundred operations is only what a benchmark sets up.
        if benchmark.heap_objects * 100 < benchmark.operations {
            continue;
        }
        lines.extend(section(&benchmark.stacks, Some(benchmark.operations), ROOM_OF_A_BENCHMARK));
    }
    lines.extend((heap.objects > 0).then(|| "Beside what each mode saves: goesc compare --lifetimes".to_owned()));
    Some(page(&lines))
}

/// A line for each end that objects came to, and for the callers that most of them died in.
fn totals(lifetime: &Lifetime, operations: Option<u64>) -> Vec<String> {
    let all = lifetime.objects();
    let row = |objects: u64, text: String| {
        vec![average(objects as f64 / operations.unwrap_or(1) as f64), percent(objects, all), text]
    };
    let mut rows = vec![
        row(lifetime.own_call, "died in the call that made them".to_owned()),
        row(lifetime.caller, "died in a caller".to_owned()),
    ];
    let callers = lifetime.callers.iter().take(NAMED_CALLERS);
    rows.extend(callers.map(|Caller { function, objects }| row(*objects, format!("  {}", without_folders(function)))));
    rows.push(row(lifetime.lived_on, "lived on, so they need the heap".to_owned()));
    rows.extend((lifetime.unknown > 0).then(|| row(lifetime.unknown, "were made where none was watched".to_owned())));
    let lines = table(&rows, |column| column < 2);
    lines.iter().filter(|_| all > 0).map(|line| clip(&format!("  {line}"), WIDTH)).collect()
}

/// Sets what `precise` removed beside what any analysis could, and lists the sites where most of the difference is.
/// It ends with an empty line, unless it is empty.
pub fn across_modes(runs: &[&Stats]) -> Vec<String> {
    let (Some(go), Some(precise)) = (index_of(runs, Escape::Go), index_of(runs, Escape::Precise)) else {
        return Vec::new();
    };
    let (made, left) = (runs[go].heap.objects, runs[precise].heap.objects);
    let Some((lifetime, estimator)) = runs[go].lifetime.as_ref().filter(|_| made > 0).zip(Estimator::of(runs[precise]))
    else {
        return Vec::new();
    };
    let mut lines = vec![format!(
        "Of go's heap objects, {} died in a call, and no analysis could remove more. precise removed {}.",
        percent(lifetime.own_call + lifetime.caller, lifetime.known()),
        percent(made.saturating_sub(left), made),
    )];
    let sites = side_by_side(runs);
    let mut missed = Vec::from_iter(sites.iter().map(|SiteCounts { site, objects, rows, .. }| {
        let stacks = rows[precise].iter().flat_map(|&row| stacks_of(&runs[precise].stacks, row));
        (estimator.lifetime(stacks), objects, site)
    }));
    missed.retain(|(lifetime, ..)| lifetime.own_call + lifetime.caller > 0);
    missed.sort_by_key(|(lifetime, ..)| Reverse(lifetime.own_call + lifetime.caller));
    let header =
        ["go", "precise"].into_iter().chain(Lifetime::HEADINGS).chain(["left on the heap, and died in a call"]);
    let mut rows = vec![Vec::from_iter(header.map(str::to_owned))];
    for (lifetime, objects, site) in missed.iter().take(TOP_SITES) {
        let counts = [go, precise].map(|run| count(objects[run]));
        rows.push([&counts[..], &lifetime.shares(), &[format!("{}  {}", site.position, site.source)]].concat());
        rows.push(below(&rows[0], format!("  {}; {}", lifetime.verdict(), clip(&site.text, WIDTH / 4))));
    }
    if !missed.is_empty() {
        lines.push(String::new());
        lines.extend(table(&rows, |column| column + 1 < rows[0].len()).iter().map(|line| clip(line, WIDTH)));
    }
    let more = missed.len().saturating_sub(TOP_SITES) as u64;
    lines.extend((more > 0).then(|| format!("and {}; --html has them all.", counted(more, "more site"))));
    lines.push(String::new());
    lines
}
