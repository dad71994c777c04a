//! The time of one collection, as the live heap, the goroutines and a map grow tenfold.

mod support;

use std::time::Duration;

use criterion::{BenchmarkId, SamplingMode, Throughput};
use goesc_analysis::EscapeMode;
use goesc_vm::Options;
use support::Workspace;

/// Each builds `size` of something that `kept` or a goroutine keeps alive.
const HEAPS: [(&str, &str); 4] = [
    ("list", "var head *node; for range size { head = &node{next: head} }; kept = head"),
    ("slice_of_pointers", "all := make([]*node, size); for i := range all { all[i] = new(node) }; kept = all"),
    ("map_of_pointers", "all := map[int]*node{}; for i := range size { all[i] = new(node) }; kept = all"),
    ("goroutines", "never := make(chan int); for range size { go func() { <-never }() }; runtime.Gosched()"),
];

fn main() {
    let mut criterion = support::criterion();
    for (name, build) in HEAPS {
        let mut group = criterion.benchmark_group(format!("collect_{name}"));
        for size in [20_000, 200_000] {
            group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(size));
            group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
                bencher.iter_custom(|cycles| collect(build, size, cycles));
            });
        }
    }
}

fn collect(build: &str, size: u64, cycles: u64) -> Duration {
    let source = format!(
        "package main\nimport \"runtime\"\nconst size = {size}\ntype node struct {{ next *node; value int }}\nvar kept any\n\
         func main() {{ {build}; for range {cycles} {{ runtime.GC() }} }}\n"
    );
    let workspace = Workspace::default();
    let options = Options { gc_percent: None, ..Options::default() };
    let statistics = support::run_quietly(workspace.check(&source, EscapeMode::Go), options).statistics;
    assert_eq!(statistics.cycles, cycles);
    statistics.pause
}
