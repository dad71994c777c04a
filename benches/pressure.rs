//! What one escape costs: pairs of programs that differ in nothing else, in each mode. It ends by printing a table,
//! which has Go's own figures too if `go` is on `PATH`.

mod support;

use std::process::Command;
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

const GO_RUNS: usize = 5;

/// One line of the table.
struct Figures {
    objects: u64,
    bytes: u64,
    cycles: u64,
    pause: Duration,
    wall: Duration,
}

fn main() {
    let mut criterion = support::criterion();
    let mut table = String::from("| Program | Run by | Heap objects | Heap bytes | Cycles | Pauses, ms | Wall, ms |\n");
    table += "|---|---|--:|--:|--:|--:|--:|\n";
    for name in PAIRS.into_iter().flatten() {
        let path = format!("{}/programs/pressure/{name}.go", env!("CARGO_MANIFEST_DIR"));
        let source = std::fs::read_to_string(path).expect("the program is in the repository");
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        let mut rows = String::new();
        for (label, mode) in MODES {
            let mut runs = Vec::new();
            group.bench_function(BenchmarkId::from_parameter(label), |bencher| {
                bencher.iter(|| runs.push(run(&source, mode)))
            });
            rows += &median_row(name, &format!("goesc, `{label}`"), runs);
        }
        // A filter on the command line leaves some programs out.
        if !rows.is_empty() {
            table += &(median_row(name, "Go", run_with_go(&source)) + &rows);
        }
    }
    println!("The median run of each:\n\n{table}");
}

/// Empty if there are no runs.
fn median_row(name: &str, runner: &str, mut runs: Vec<Figures>) -> String {
    runs.sort_by_key(|run| run.wall);
    let Some(Figures { objects, bytes, cycles, pause, wall }) = runs.get(runs.len() / 2) else { return String::new() };
    let [pause, wall] = [pause, wall].map(|time| time.as_secs_f64() * 1000.0);
    format!("| {name} | {runner} | {objects} | {bytes} | {cycles} | {pause:.1} | {wall:.1} |\n")
}

fn run(source: &str, mode: EscapeMode) -> Figures {
    let (start, workspace) = (Instant::now(), Workspace::default());
    let outcome = support::run_quietly(workspace.check(source, mode), Default::default());
    assert!(matches!(outcome.ending, Ending::Exited(0)));
    let Statistics { heap, cycles, pause, .. } = outcome.statistics;
    Figures { objects: heap.objects, bytes: heap.bytes, cycles, pause, wall: start.elapsed() }
}

/// Some runs of Go's binary on one thread, as goesc has; none if there is no Go that can build it.
fn run_with_go(source: &str) -> Vec<Figures> {
    let folder = tempfile::tempdir().expect("there is room for temporary files");
    for (name, text) in [("main.go", source), ("meter.go", include_str!("support/meter.go"))] {
        std::fs::write(folder.path().join(name), text).expect("there is room for temporary files");
    }
    let built =
        Command::new("go").args(["build", "-o", "metered", "main.go", "meter.go"]).current_dir(&folder).status();
    if !built.is_ok_and(|status| status.success()) {
        return Vec::new();
    }
    let run = |_| {
        let settings = [("GOMAXPROCS", "1"), ("GOGC", "100"), ("GOMEMLIMIT", "off"), ("GODEBUG", "")];
        let output = Command::new(folder.path().join("metered")).envs(settings).output().expect("Go has built it");
        let report = String::from_utf8_lossy(&output.stderr);
        let numbers: Vec<u64> = report.split_whitespace().map_while(|number| number.parse().ok()).collect();
        let [objects, bytes, cycles, pause, wall] = numbers[..] else { panic!("meter.go reported {report:?}") };
        Figures { objects, bytes, cycles, pause: Duration::from_nanos(pause), wall: Duration::from_nanos(wall) }
    };
    (0..GO_RUNS).map(run).collect()
}
