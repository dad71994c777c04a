//! Each stage of the pipeline, on a generated package of two sizes. A stage's time leaves out those before it.

mod support;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, SamplingMode, Throughput};
use goesc_analysis::EscapeMode;
use goesc_check::Checker;
use goesc_code::Source;
use goesc_compiler::Compiler;
use goesc_ir::Lowerer;
use goesc_jit::{Alone, Plan, Runtime, Start};
use support::Workspace;

/// `#` becomes a number.
const UNIT: &str = include_str!("inputs/unit.go.txt");

type Stage = fn(&Workspace, &str) -> Duration;

const STAGES: [(&str, Stage); 6] = [
    ("parse", parse),
    ("parse_and_check", check),
    ("lower", lower),
    ("lower_inline_and_place", place),
    ("bytecode", bytecode),
    ("machine_code", machine_code),
];

fn main() {
    let mut criterion = support::criterion();
    for (name, stage) in STAGES {
        let mut group = criterion.benchmark_group(name);
        for lines in [2_000, 20_000] {
            let units = (0..lines / UNIT.lines().count()).map(|number| UNIT.replace('#', &number.to_string()));
            let source: String = ["package main\nfunc main() {}\n".to_owned()].into_iter().chain(units).collect();
            group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(lines as u64));
            group.bench_function(BenchmarkId::new("lines", lines), |bencher| {
                bencher.iter_custom(|count| (0..count).map(|_| stage(&Workspace::default(), &source)).sum());
            });
        }
    }
    criterion.bench_function("hello_world", |bencher| bencher.iter(hello_world));
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _kept = black_box(work());
    start.elapsed()
}

fn parse(workspace: &Workspace, source: &str) -> Duration {
    let file = workspace.main_package(source).files[0];
    time(|| workspace.parser().parse_file(file))
}

fn check(workspace: &Workspace, source: &str) -> Duration {
    time(|| workspace.check(source, EscapeMode::Go))
}

fn lower(workspace: &Workspace, source: &str) -> Duration {
    let mut checker = Checker::new(workspace.parser(), workspace.loader(), goesc_check::Options::default());
    let package = checker.check_package(workspace.main_package(source)).expect("the source is valid");
    let mut lowerer = Lowerer::new(checker);
    time(|| lowerer.package_funcs(package).and_then(|funcs| funcs.into_iter().try_for_each(|func| lowerer.lower(func))))
}

fn place(workspace: &Workspace, source: &str) -> Duration {
    let mut program = workspace.check(source, EscapeMode::Go);
    time(|| program.prepare_user_code())
}

fn bytecode(workspace: &Workspace, source: &str) -> Duration {
    let mut program = workspace.check(source, EscapeMode::Go);
    let funcs = program.prepare_user_code().expect("the source is valid");
    let mut compiler = Compiler::default();
    time(|| funcs.iter().filter(|&&func| compiler.compile(&mut program, Source::Go(func)).is_ok()).count())
}

/// Every path of every function, as `--jit=eager` compiles them.
fn machine_code(workspace: &Workspace, source: &str) -> Duration {
    let mut program = workspace.check(source, EscapeMode::Go);
    let (funcs, mut compiler) = (program.prepare_user_code().expect("the source is valid"), Compiler::default());
    let bytecode: Vec<_> =
        funcs.iter().filter_map(|&func| compiler.compile(&mut program, Source::Go(func)).ok()).collect();
    let mut compiler = goesc_jit::Compiler::new(Runtime::UNCONNECTED).expect("the host has a native tier");
    let plans = bytecode.iter().filter_map(|function| Plan::new(&Alone(function), 0, Start::Entry, false));
    time(|| plans.map(|plan| compiler.compile(&plan, 0).expect("Cranelift takes it").bytes.len()).sum::<usize>())
}

/// The whole pipeline, with the parts of the library that one call of `fmt` needs.
fn hello_world() {
    let workspace = Workspace::default();
    let program =
        workspace.check("package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"hello\") }\n", EscapeMode::Go);
    black_box(support::run_quietly(program, Default::default()));
}
