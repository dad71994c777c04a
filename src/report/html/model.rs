//! The data that the script draws, with its figures worked out. `script/types.d.ts` has the same shapes.

use std::collections::BTreeMap;

use serde::Serialize;

use super::detail::{Detail, Files, Mark, Route, Step};
use super::scope::Scope;
use super::{Page, Run, Verdict};
use crate::cli::Escape;
use crate::hunt::Edit;
use crate::report::comparison::{self, SiteCounts};
use crate::report::leaks::Leaks;
use crate::report::lifetimes::Lifetime;
use crate::report::stats::{Collection, LiveObjects, Position, Row, Stats};
use crate::report::text::{count, counted, size};

#[derive(Serialize)]
pub struct Report<'p> {
    title: &'p str,
    files: &'p Files,
    totals: Vec<Vec<String>>,
    runs: Vec<ShownRun<'p>>,
    comparison: Option<Comparison<'p>>,
}

#[derive(Serialize)]
struct ShownRun<'p> {
    mode: Escape,
    warnings: Vec<&'p str>,
    notes: Vec<String>,
    history: HeapHistory<'p>,
    sites: Vec<ShownSite<'p>>,
    live: Vec<ShownLive<'p>>,
    scopes: Vec<Scope<'p>>,
    leaks: Option<&'p Leaks>,
}

#[derive(Serialize)]
struct HeapHistory<'p> {
    peak_bytes: u64,
    final_bytes: u64,
    wall_ns: u64,
    cycles: u64,
    collections: &'p [Collection],
}

#[derive(Serialize)]
struct ShownSite<'p> {
    id: String,
    #[serde(flatten)]
    position: &'p Position,
    written: &'p Position,
    text: &'p str,
    #[serde(rename = "type")]
    ty: &'p str,
    placement: &'p str,
    reason: String,
    detail: Subject<'p>,
}

#[derive(Serialize)]
struct Subject<'p> {
    mark: Option<&'p Mark>,
    title: &'p str,
    facts: Vec<String>,
    steps: &'p [Step],
    #[serde(rename = "otherRoutes")]
    other_routes: &'p [Route],
    advice: &'p [String],
    edits: &'p [Edit],
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct ShownLive<'p> {
    #[serde(flatten)]
    objects: &'p LiveObjects,
    site: Option<String>,
}

#[derive(Serialize)]
struct Comparison<'p> {
    /// Every mode ran to a successful end, with the same output.
    is_sound: bool,
    verdict: &'p [String],
    savings: Vec<String>,
    differences: Vec<Difference<'p>>,
}

#[derive(Serialize)]
struct Difference<'p> {
    site: String,
    modes: Vec<Escape>,
    #[serde(flatten)]
    position: &'p Position,
    text: &'p str,
    #[serde(rename = "type")]
    ty: &'p str,
    reason: &'p str,
    limit: Option<&'p str>,
    objects: Vec<u64>,
}

/// A row of one run, as one of the sites of all runs.
#[derive(Clone)]
struct Matched<'m> {
    /// Its position, followed by `~2`, `~3` and so on if that is taken. The same site has the same id in each mode.
    id: String,
    counts: &'m SiteCounts<'m>,
}

impl<'p> Report<'p> {
    pub fn new(page: &'p Page) -> Self {
        let stats = page.stats();
        let sites = comparison::side_by_side(&stats);
        let matched = match_rows(&stats, &sites);
        Self {
            title: &page.title,
            files: &page.files,
            totals: comparison::totals(&stats),
            runs: page.runs.iter().zip(&matched).map(|(run, matched)| ShownRun::new(run, matched, &stats)).collect(),
            comparison: page.verdict.as_ref().map(|verdict| Comparison::new(page, verdict, &matched)),
        }
    }
}

/// For each run, an entry for each of its rows.
fn match_rows<'m>(runs: &[&Stats], sites: &'m [SiteCounts]) -> Vec<Vec<Matched<'m>>> {
    let mut matched = vec![BTreeMap::new(); runs.len()];
    let mut taken = BTreeMap::<&Position, usize>::new();
    for counts in sites {
        let position = &counts.site.position;
        let earlier = taken.entry(position).or_default();
        for (matched, rows) in matched.iter_mut().zip(&counts.rows) {
            for (number, &row) in (*earlier + 1..).zip(rows) {
                let id = if number == 1 { position.to_string() } else { format!("{position}~{number}") };
                matched.insert(row, Matched { id, counts });
            }
        }
        *earlier += counts.rows.iter().map(Vec::len).max().unwrap_or(0);
    }
    matched.into_iter().map(|rows| rows.into_values().collect()).collect()
}

impl<'p> ShownRun<'p> {
    fn new(run: &'p Run, matched: &[Matched], runs: &[&Stats]) -> Self {
        let Run { stats, details, failure } = run;
        let site = |((row, detail), matched): ((&'p Row, &'p Detail), &Matched)| ShownSite {
            id: matched.id.clone(),
            position: &row.site.position,
            written: row.site.written().0,
            text: &row.site.text,
            ty: &row.site.ty,
            placement: &row.site.placement,
            reason: match &row.site.merged[..] {
                [] => row.site.reason.clone(),
                others => format!("{}; one object with {}", row.site.reason, others.join(", ")),
            },
            detail: Subject::new(row, detail, matched.counts, runs),
        };
        let Stats { heap, gc, portable, .. } = stats;
        let portable = (!portable.is_empty())
            .then(|| format!("In place of assembly, portable files ran in {}.", portable.join(", ")));
        let init = (heap.init_objects > 0)
            .then(|| format!("Before main: {}, {}.", counted(heap.init_objects, "heap object"), size(heap.init_bytes)));
        Self {
            mode: stats.escape,
            warnings: Vec::from_iter(failure.as_deref()),
            notes: init.into_iter().chain(portable).collect(),
            history: HeapHistory {
                peak_bytes: heap.peak_bytes,
                final_bytes: heap.final_bytes,
                wall_ns: stats.wall_ns,
                cycles: gc.cycles,
                collections: &gc.collections,
            },
            sites: stats.sites.iter().zip(details).zip(matched).map(site).collect(),
            live: live_rows(stats, matched),
            scopes: Scope::all(run),
            leaks: stats.leaks.as_ref(),
        }
    }
}

fn live_rows<'p>(stats: &'p Stats, matched: &[Matched]) -> Vec<ShownLive<'p>> {
    let mut makers = BTreeMap::<_, Vec<_>>::new();
    for (Row { site, .. }, matched) in stats.sites.iter().zip(matched).filter(|(row, _)| row.counts.live_objects > 0) {
        makers.entry((&site.position, &site.function, &site.text)).or_default().push((&site.ty, &matched.id));
    }
    let shown = |live: &'p LiveObjects| {
        // The instances of a generic site differ only in their type, which ends in that of their objects.
        let makers = makers.get(&(&live.position, &live.function, &live.text)).map_or(&[][..], Vec::as_slice);
        let maker = makers.iter().filter(|(ty, _)| ty.ends_with(&live.ty)).min_by_key(|(ty, _)| ty.len());
        ShownLive { objects: live, site: maker.or(makers.first()).map(|&(_, id)| id.clone()) }
    };
    stats.live.iter().map(shown).collect()
}

impl<'p> Subject<'p> {
    fn new(Row { site, counts, lifetime, .. }: &Row, detail: &'p Detail, across: &SiteCounts, runs: &[&Stats]) -> Self {
        let amounts = [
            (counts.heap_objects, counts.heap_bytes, "on the heap"),
            (counts.stack_objects, counts.stack_bytes, "on the stack"),
            (counts.region_objects, counts.region_bytes, "in regions"),
            (counts.init_objects, counts.init_bytes, "made before main"),
            (counts.live_objects, counts.live_bytes, "live at exit"),
        ];
        let amounts = amounts.iter().filter(|(objects, ..)| *objects > 0);
        let amounts: Vec<_> = amounts
            .map(|&(objects, bytes, place)| format!("{} ({}) {place}", counted(objects, "object"), size(bytes)))
            .collect();
        let function = if site.function.is_empty() { String::new() } else { format!(", in {}", site.function) };
        let amounts = if amounts.is_empty() { "no object of its own".to_owned() } else { amounts.join(", ") };
        let mut facts = vec![format!("{}{function}, over the whole run: {amounts}.", site.position)];
        if runs.len() > 1 {
            let by_mode = runs.iter().zip(&across.objects);
            let by_mode: Vec<_> = by_mode.map(|(run, &made)| format!("{} in {}", count(made), run.escape)).collect();
            facts.push(format!("Heap objects: {}.", by_mode.join(", ")));
        }
        facts.extend(lifetime.as_ref().map(Lifetime::sentence));
        let remarks = detail.remarks.iter().cloned().chain(about_limit(detail, across, runs)).collect();
        let Detail { mark, title, steps, other_routes, advice, edits, .. } = detail;
        Self { mark: mark.as_ref(), title, facts, steps, other_routes, advice, edits, remarks }
    }
}

/// What a run in `precise` mode measured takes the place of what the analysis expects.
fn about_limit(detail: &Detail, SiteCounts { objects, limit, .. }: &SiteCounts, runs: &[&Stats]) -> Option<String> {
    let remark = detail.limit.as_ref()?;
    let [go, precise] =
        [Escape::Go, Escape::Precise].map(|mode| comparison::index_of(runs, mode).map(|at| objects[at]));
    match (go, precise) {
        (Some(go), Some(precise)) => limit.map(|_| {
            let (cause, saved, made) = (&remark.cause, count(go - precise), counted(go, "heap object"));
            format!("This is a limit of Go's analysis: {cause} --escape=precise saved {saved} of {made}.")
        }),
        (None, Some(1..)) => None,
        _ => Some(remark.forecast.clone()),
    }
}

impl<'p> Comparison<'p> {
    fn new(page: &'p Page, Verdict { lines, agree }: &'p Verdict, matched: &[Vec<Matched>]) -> Self {
        let runs = page.stats();
        let difference = |SiteCounts { site, limit, objects, rows }: SiteCounts<'p>| {
            let ran = || rows.iter().enumerate().filter_map(|(run, rows)| Some((run, *rows.first()?)));
            let (run, row) = ran().next().expect("a site ran in some mode");
            Difference {
                site: matched[run][row].id.clone(),
                modes: ran().map(|(run, _)| runs[run].escape).collect(),
                position: &site.position,
                text: &site.text,
                ty: &site.ty,
                reason: &site.reason,
                limit,
                objects,
            }
        };
        let operations = |run: &Stats| Vec::from_iter(run.benchmarks.iter().map(|benchmark| benchmark.operations));
        let did_the_same = *agree && runs.iter().all(|run| operations(run) == operations(runs[0]));
        let doubt = "The runs did not do the same work, so their totals can't show what a mode saves.";
        Self {
            is_sound: *agree && page.runs.iter().all(|run| run.failure.is_none()),
            verdict: lines,
            savings: if did_the_same { comparison::savings(&runs) } else { vec![doubt.to_owned()] },
            differences: comparison::differences(&runs).into_iter().map(difference).collect(),
        }
    }
}
