//! What one escape costs: pairs of programs that differ in nothing else, in each mode. It ends by printing a table.

mod support;

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, SamplingMode};
use goesc_analysis::EscapeMode;
use goesc_vm::{Ending, Statistics};
use support::Workspace;

const PAIRS: [[&str; 2]; 6] = [
    ["result_value", "result_pointer"],
    ["object_unprinted", "object_printed"],
    ["slice_of_values", "slice_of_pointers"],
    ["map_of_values", "map_of_pointers"],
    ["channel_of_values", "channel_of_pointers"],
    ["size_under_limit", "size_over_limit"],
];

const MODES: [(&str, EscapeMode); 3] =
    [("go", EscapeMode::Go), ("off", EscapeMode::Off), ("precise", EscapeMode::Precise)];

fn main() {
    let mut criterion = support::criterion();
    let mut table = String::from("| Program | Mode | Heap objects | Heap bytes | Cycles | GC ms | Wall ms |\n");
    table += "|---|---|--:|--:|--:|--:|--:|\n";
    for name in PAIRS.into_iter().flatten() {
        let path = format!("{}/programs/pressure/{name}.go", env!("CARGO_MANIFEST_DIR"));
        let source = std::fs::read_to_string(path).expect("the program is in the repository");
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        for (label, mode) in MODES {
            let mut runs = Vec::new();
            group.bench_function(BenchmarkId::from_parameter(label), |bencher| {
                bencher.iter(|| runs.push(run(&source, mode)))
            });
            runs.sort_by_key(|&(wall, _)| wall);
            if let Some((wall, Statistics { heap, cycles, pause, .. })) = runs.get(runs.len() / 2) {
                let [pause, wall] = [pause, wall].map(|time| time.as_secs_f64() * 1000.0);
                let (objects, bytes) = (heap.objects, heap.bytes);
                table += &format!("| {name} | {label} | {objects} | {bytes} | {cycles} | {pause:.1} | {wall:.1} |\n");
            }
        }
    }
    println!("The median run of each:\n\n{table}");
}

fn run(source: &str, mode: EscapeMode) -> (Duration, Statistics) {
    let (start, workspace) = (Instant::now(), Workspace::default());
    let outcome = support::run_quietly(workspace.check(source, mode), Default::default());
    assert!(matches!(outcome.ending, Ending::Exited(0)));
    (start.elapsed(), outcome.statistics)
}
