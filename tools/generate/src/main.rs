//! The command line of the generator.

#![forbid(unsafe_code)]

use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use clap::{Parser, ValueEnum};
use goesc_generate::{Comparison, Difference, Go, Goesc, INLINING, MODES, Recipe, program};

/// How many programs one run of Go's linker serves.
const BATCH: u64 = 50;

/// Tests a goesc binary with random Go programs.
#[derive(Parser)]
struct Arguments {
    task: Task,
    #[arg(long, default_value = "mixed")]
    recipe: Recipe,
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 1)]
    count: u64,
    #[arg(long, default_value = "target/release/goesc")]
    bin: PathBuf,
    #[arg(long, value_delimiter = ',', default_values = MODES)]
    modes: Vec<String>,
    /// Spreads each program over three modules, for `modes` and `tiers`.
    #[arg(long)]
    modules: bool,
    /// Shrinks each program that shows a difference, and writes it to this folder as SEED.go.
    #[arg(long, value_name = "FOLDER")]
    shrink: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Task {
    /// Prints the programs.
    Print,
    /// Compares goesc's modes with each other.
    Modes,
    /// Compares the output and the counts of goesc's tiers, in each mode.
    Tiers,
    /// Compares goesc's output with Go's.
    Go,
    /// Compares its `-m` lines about escapes as well.
    GoMessages,
}

fn main() -> ExitCode {
    match Arguments::parse().execute() {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

impl Arguments {
    /// Returns the number of differences.
    fn execute(&self) -> io::Result<usize> {
        let end = self.seed.saturating_add(self.count);
        if self.task == Task::Print {
            (self.seed..end).for_each(|seed| print!("{}", program(self.recipe, seed)));
            return Ok(0);
        }
        let (mut goesc, mut differences) = (Goesc::new(self.bin.clone())?, 0);
        goesc.in_modules = self.modules;
        for first in (self.seed..end).step_by(BATCH as usize) {
            let seeds = first..first.saturating_add(BATCH).min(end);
            for (seed, difference) in self.compare(&goesc, seeds.clone())? {
                differences += 1;
                println!("seed {seed} {difference}");
                if let Some(folder) = &self.shrink {
                    fs::create_dir_all(folder)?;
                    fs::write(
                        folder.join(format!("{seed}.go")),
                        goesc.shrink(program(self.recipe, seed), &difference).to_string(),
                    )?;
                }
            }
            eprintln!("{} programs, {differences} differences", seeds.end - self.seed);
        }
        Ok(differences)
    }

    fn compare(&self, goesc: &Goesc, seeds: Range<u64>) -> io::Result<Vec<(u64, Difference)>> {
        let sources: Vec<_> = seeds.clone().map(|seed| program(self.recipe, seed).to_string()).collect();
        let sources: Vec<_> = sources.iter().map(String::as_str).collect();
        let mut found = Vec::new();
        if self.task == Task::Tiers {
            for (seed, source) in seeds.zip(sources) {
                found.extend(goesc.compare_tiers(source, &self.modes, seed)?.map(|difference| (seed, difference)));
            }
            return Ok(found);
        } else if self.task == Task::Modes {
            for (seed, source) in seeds.zip(sources) {
                found.extend(goesc.compare_modes(source, &self.modes)?.map(|difference| (seed, difference)));
                if self.recipe == Recipe::LoopNests {
                    found.extend(goesc.compare_loops(source)?.map(|difference| (seed, difference)));
                }
            }
            return Ok(found);
        }
        let comparisons = &[Comparison::GoOutput, Comparison::GoMessages][..if self.task == Task::Go { 1 } else { 2 }];
        for inlining in INLINING {
            for ((seed, source), go) in seeds.clone().zip(&sources).zip(Go::new()?.record(&sources, inlining, true)?) {
                for comparison in comparisons {
                    found.extend(
                        goesc.compare_with(&go, source, comparison.clone())?.map(|difference| (seed, difference)),
                    );
                }
            }
        }
        Ok(found)
    }
}
