//! The benchmarks of several runs, side by side.

use super::stats::{Benchmark, Stats};
use super::text::{WIDTH, average, clip, table};

/// Heap objects per operation in each mode, and then an empty line. Nothing if there are no benchmarks.
pub fn side_by_side(runs: &[&Stats]) -> Vec<String> {
    let Some(first) = runs.first().filter(|run| !run.benchmarks.is_empty()) else { return Vec::new() };
    let header = runs.iter().map(|run| run.escape.to_string()).chain(["heap objects per operation".to_owned()]);
    let row = |benchmark: &Benchmark| {
        let cell = |run: &&Stats| match run.benchmarks.iter().find(|other| other.is_same(benchmark)) {
            Some(same) => average(same.heap_objects as f64 / same.operations as f64),
            None => "-".to_owned(),
        };
        runs.iter().map(cell).chain([benchmark.title(first)]).collect()
    };
    let rows: Vec<_> = [header.collect()].into_iter().chain(first.benchmarks.iter().map(row)).collect();
    table(&rows, |column| column < runs.len()).iter().map(|line| clip(line, WIDTH)).chain([String::new()]).collect()
}
