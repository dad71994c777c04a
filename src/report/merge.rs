//! Joins the statistics of several packages' tests, as if they had run one after another.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use goesc_runtime::heap::LOGGED_CYCLES;

use super::leaks::Leaks;
use super::lifetimes::Fate;
use super::stacks::{Tree, summed};
use super::stats::{Benchmark, Call, Collection, GcTotals, HeapTotals, LiveObjects, Row, RunStatus, Stack, Stats};

impl Stats {
    pub fn merged(mut self, later: Stats) -> Stats {
        let parts = [&self, &later];
        let sites = Row::ranked(parts.into_iter().flat_map(|part| part.sites.iter().cloned()));
        let site_indices = Row::indices(&sites);
        let (mut tree, mut stacks, mut benchmarks) = (Tree::default(), Vec::new(), Vec::new());
        for part in parts {
            let frames: Vec<_> = part.frames.iter().map(|frame| tree.frame(frame.clone())).collect();
            let mut calls = Vec::new();
            for &Call { frame, caller } in &part.calls {
                calls.push(tree.call(Call { frame: frames[frame], caller: caller.map(|caller| calls[caller]) }));
            }
            let sites: Vec<_> = part.sites.iter().map(|row| site_indices[&row.site]).collect();
            let call = |call: Option<usize>| call.map(|call| calls[call]);
            let moved = |stack: &Stack| {
                let fates = stack.fates.iter().map(|fate| Fate { call: call(fate.call), ..*fate }).collect();
                Stack { site: sites[stack.site], call: call(stack.call), lifetime: None, fates, ..*stack }
            };
            stacks.extend(part.stacks.iter().map(moved));
            benchmarks.extend(part.benchmarks.iter().map(|Benchmark { package, name, operations, stacks, .. }| {
                Benchmark::new(package.clone(), name.clone(), *operations, summed(stacks.iter().map(moved)))
            }));
        }
        (self.sites, self.stacks, self.benchmarks) = (sites, summed(stacks.into_iter()), benchmarks);
        (self.frames, self.calls) = (tree.frames, tree.calls);
        self.live = merged_live(self.live.into_iter().chain(later.live));
        self.leaks = self.leaks.into_iter().chain(later.leaks).reduce(Leaks::merged);
        self.portable.extend(later.portable);
        self.portable.sort();
        self.portable.dedup();
        if later.ending != RunStatus::Exited {
            self.ending = later.ending;
        }
        self.heap.add(&later.heap);
        for (sum, more) in [(&mut self.stack, later.stack), (&mut self.region, later.region)] {
            (sum.objects, sum.bytes) = (sum.objects + more.objects, sum.bytes + more.bytes);
            sum.reserved_bytes = sum.reserved_bytes.max(more.reserved_bytes);
        }
        self.gc.add(later.gc, self.wall_ns);
        self.wall_ns += later.wall_ns;
        self.estimate_lifetimes();
        self
    }
}

impl HeapTotals {
    fn add(&mut self, later: &Self) {
        self.objects += later.objects;
        self.bytes += later.bytes;
        self.init_objects += later.init_objects;
        self.init_bytes += later.init_bytes;
        self.freed_objects += later.freed_objects;
        self.live_objects += later.live_objects;
        self.live_bytes += later.live_bytes;
        self.peak_bytes = self.peak_bytes.max(later.peak_bytes);
        self.final_bytes = later.final_bytes;
    }
}

impl GcTotals {
    fn add(&mut self, later: Self, start_ns: u64) {
        self.cycles += later.cycles;
        self.pause_ns += later.pause_ns;
        self.max_pause_ns = self.max_pause_ns.max(later.max_pause_ns);
        self.collections
            .extend(later.collections.into_iter().map(|one| Collection { at_ns: start_ns + one.at_ns, ..one }));
        self.collections.drain(..self.collections.len().saturating_sub(LOGGED_CYCLES));
    }
}

/// One entry for each type and site, most bytes first.
pub(super) fn merged_live(all: impl Iterator<Item = LiveObjects>) -> Vec<LiveObjects> {
    let mut sums = BTreeMap::new();
    for live in all {
        let key = (live.position.clone(), live.function.clone(), live.text.clone(), live.ty.clone());
        let add =
            |sum: &mut LiveObjects| (sum.objects, sum.bytes) = (sum.objects + live.objects, sum.bytes + live.bytes);
        sums.entry(key).and_modify(add).or_insert(live);
    }
    let mut sums = Vec::from_iter(sums.into_values());
    sums.sort_by_key(|live| Reverse(live.bytes));
    sums
}
