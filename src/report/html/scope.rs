//! The table of sites and the flame graph, for a whole run or for the timed part of one benchmark.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Run;
use super::detail::Mark;
use super::flame::{self, Node};
use crate::report::lifetimes::Estimator;
use crate::report::stacks::stacks_of;
use crate::report::stats::{Benchmark, Counts, Position, Stack};

#[derive(Serialize)]
pub struct Scope<'p> {
    benchmark: Option<String>,
    /// The figures are totals, which the script divides by this.
    operations: u64,
    rows: Vec<Group<'p>>,
    frames: Vec<Node<'p>>,
}

/// A site as it is written, with all its inlined copies, as `--stats` groups them.
#[derive(Serialize)]
struct Group<'p> {
    #[serde(flatten)]
    position: &'p Position,
    mark: Option<&'p Mark>,
    #[serde(flatten)]
    counts: Tally,
    /// The heap objects of all sites on its line.
    line_objects: u64,
    /// At how many positions its copies are.
    places: usize,
    /// Most heap objects first.
    copies: Vec<Member>,
    /// With `--lifetimes`, if it made heap objects.
    lifetime: Option<ShownLifetime>,
}

#[derive(Serialize)]
struct ShownLifetime {
    /// The objects that died in their own call, that died in a caller, and that lived on; and the same as percentages.
    parts: [u64; 3],
    shares: [String; 3],
    verdict: String,
}

#[derive(Serialize)]
struct Member {
    /// An index in the run's sites.
    site: usize,
    #[serde(flatten)]
    counts: Tally,
}

#[derive(Serialize, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Tally {
    heap_objects: u64,
    heap_bytes: u64,
    stack_objects: u64,
    region_objects: u64,
}

impl<'p> Scope<'p> {
    /// The whole run, and then each of its benchmarks.
    pub fn all(run: &'p Run) -> Vec<Self> {
        let estimator = Estimator::of(&run.stats);
        let whole = run.stats.sites.iter().enumerate().map(|(site, row)| {
            let Counts { heap_objects, heap_bytes, stack_objects, region_objects, .. } = row.counts;
            Member { site, counts: Tally { heap_objects, heap_bytes, stack_objects, region_objects } }
        });
        let timed = |benchmark: &Benchmark| {
            let members = benchmark.sites.iter().map(|share| Member {
                site: share.site,
                counts: Tally { heap_objects: share.heap_objects, heap_bytes: share.heap_bytes, ..Tally::default() },
            });
            Self::new(
                run,
                Some(benchmark.title(&run.stats)),
                benchmark.operations,
                members,
                &benchmark.stacks,
                estimator.as_ref(),
            )
        };
        let whole = Self::new(run, None, 1, whole, &run.stats.stacks, estimator.as_ref());
        [whole].into_iter().chain(run.stats.benchmarks.iter().map(timed)).collect()
    }

    fn new(
        run: &'p Run,
        benchmark: Option<String>,
        operations: u64,
        members: impl Iterator<Item = Member>,
        stacks: &[Stack],
        estimator: Option<&Estimator>,
    ) -> Self {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for member in members {
            // Copies that stay off the heap do so for a reason of their own, so they get another row.
            let key = (run.stats.sites[member.site].site.as_written(), member.counts.heap_objects > 0);
            groups.entry(key).or_default().push(member);
        }
        let mut rows: Vec<_> = groups.into_values().map(|copies| Group::new(run, copies)).collect();
        rows.sort_by_key(|row| Reverse(row.counts));
        let line_of = |row: &Group<'p>| (&row.position.file, row.position.line);
        let mut by_line = BTreeMap::<_, u64>::new();
        for row in &rows {
            *by_line.entry(line_of(row)).or_default() += row.counts.heap_objects;
            // As in the margin of the source, an inlined copy counts at its call too.
            for copy in &row.copies {
                let call = &run.stats.sites[copy.site].site.position;
                if call != row.position {
                    *by_line.entry((&call.file, call.line)).or_default() += copy.counts.heap_objects;
                }
            }
        }
        rows.iter_mut().for_each(|row| row.line_objects = by_line[&line_of(row)]);
        for row in rows.iter_mut().filter(|row| row.counts.heap_objects > 0) {
            row.lifetime = estimator.map(|estimator| {
                let lifetime = estimator.lifetime(row.copies.iter().flat_map(|copy| stacks_of(stacks, copy.site)));
                ShownLifetime { parts: lifetime.parts(), shares: lifetime.shares(), verdict: lifetime.verdict() }
            });
        }
        let row_of =
            rows.iter().enumerate().flat_map(|(index, row)| row.copies.iter().map(move |copy| (copy.site, index)));
        let frames = flame::graph(benchmark.as_deref().unwrap_or("all"), &run.stats, stacks, &row_of.collect());
        Self { benchmark, operations, rows, frames }
    }
}

impl<'p> Group<'p> {
    fn new(Run { stats, details, .. }: &'p Run, mut copies: Vec<Member>) -> Self {
        copies.sort_by_key(|copy| Reverse(copy.counts));
        let places = BTreeSet::from_iter(copies.iter().map(|copy| &stats.sites[copy.site].site.position)).len();
        let (site, detail) = (&stats.sites[copies[0].site].site, &details[copies[0].site]);
        let (position, mark) =
            if places > 1 { (site.written().0, &detail.written) } else { (&site.position, &detail.mark) };
        let sum = |figure: fn(&Tally) -> u64| copies.iter().map(|copy| figure(&copy.counts)).sum();
        let counts = Tally {
            heap_objects: sum(|tally| tally.heap_objects),
            heap_bytes: sum(|tally| tally.heap_bytes),
            stack_objects: sum(|tally| tally.stack_objects),
            region_objects: sum(|tally| tally.region_objects),
        };
        Self { position, mark: mark.as_ref(), counts, line_objects: 0, places, copies, lifetime: None }
    }
}
