//! Runs a program with goesc, and compares the results.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::{fmt, fs, io};

use serde_json::Value;
use tempfile::TempDir;

use crate::go::{Go, GoResults, as_library};
use crate::modules;
use crate::process::{Ran, run};
use crate::tree::Node;
use crate::write::with_plain_loops;

pub const MODES: [&str; 3] = ["off", "go", "precise"];

/// The compiler's flags with inlining and without. Capacities differ between them, so results may too.
pub const INLINING: [&str; 2] = ["", "-l"];

/// `--verify` also turns some optimisations off, so a program runs without it as well.
const GUARDS: [&[&str]; 2] = [&[], &["--verify", "--gc-stress"]];

/// Bytecode is the reference, and comes first. `hasty` compiles as the default does, but at the same moments in every run.
const TIERS: [&str; 3] = ["--jit=off", "--jit=eager", "--jit=hasty"];

const STATISTICS_FILE: &str = "statistics.json";

const COUNTS_HEADING: &str = "\ncounts:\n";

const PLAINEST: [&str; 1] = ["--escape=off"];

const VERDICTS: [&str; 2] = ["escapes to heap", "does not escape"];

type EscapeMessages<'a> = BTreeMap<(usize, &'a str), BTreeSet<&'a str>>;

#[derive(Clone)]
pub enum Comparison {
    /// With these flags, the program prints what it does with everything on the heap.
    Flags(Vec<String>),
    /// With these flags, the program prints and counts in this tier what it does in bytecode.
    Tier(Vec<String>, &'static str),
    /// The program prints what it does when its loops range over integers, and not over functions.
    PlainLoops,
    GoOutput,
    GoMessages,
}

pub struct Difference {
    pub comparison: Comparison,
    pub inlining: &'static str,
    pub expected: String,
    pub found: String,
}

pub struct Goesc {
    binary: PathBuf,
    folder: TempDir,
    /// Each program is spread over several modules.
    pub in_modules: bool,
}

impl Goesc {
    pub fn new(binary: PathBuf) -> io::Result<Self> {
        Ok(Self { binary: std::path::absolute(binary)?, folder: tempfile::tempdir()?, in_modules: false })
    }

    /// The first way of running `source` in `modes` that fails or prints something else.
    pub fn compare_modes(&self, source: &str, modes: &[impl AsRef<str>]) -> io::Result<Option<Difference>> {
        for inlining in INLINING {
            let expected = self.run(source, inlining, &PLAINEST)?;
            for flags in every_way(modes) {
                let found = if flags == PLAINEST { expected.clone() } else { self.run(source, inlining, &flags)? };
                if found != expected || !found.succeeded {
                    let (expected, found) = (expected.output, found.output);
                    return Ok(Some(Difference { comparison: Comparison::Flags(flags), inlining, expected, found }));
                }
            }
        }
        Ok(None)
    }

    /// The first of `modes` in which a tier prints or counts something other than bytecode does, or bytecode something
    /// other than in the first mode. The other flags go round with the seed.
    pub fn compare_tiers(&self, source: &str, modes: &[impl AsRef<str>], seed: u64) -> io::Result<Option<Difference>> {
        let (inlining, guards) = (INLINING[usize::from(seed % 3 == 2)], GUARDS[usize::from(seed % 5 == 4)]);
        // Statistics change how a program allocates, so some runs go without.
        let statistics = (seed % 7 != 6).then(|| format!("--stats-json={STATISTICS_FILE}"));
        let mut first_output = None;
        for mode in modes {
            let mut flags = vec![format!("--escape={}", mode.as_ref())];
            flags.extend(guards.iter().map(|&guard| guard.to_owned()).chain(statistics.clone()));
            let expected = self.run_in_tier(source, inlining, &flags, TIERS[0])?;
            let output = expected.output.split(COUNTS_HEADING).next().unwrap_or_default();
            let first = first_output.get_or_insert_with(|| output.to_owned());
            if !expected.succeeded || output != first {
                flags.push(TIERS[0].into());
                let (expected, found) = (first.clone(), output.to_owned());
                return Ok(Some(Difference { comparison: Comparison::Flags(flags), inlining, expected, found }));
            }
            for tier in &TIERS[1..] {
                let found = self.run_in_tier(source, inlining, &flags, tier)?;
                if found != expected {
                    let (expected, found) = (surplus_lines(&expected, &found), surplus_lines(&found, &expected));
                    return Ok(Some(Difference {
                        comparison: Comparison::Tier(flags, tier),
                        inlining,
                        expected,
                        found,
                    }));
                }
            }
        }
        Ok(None)
    }

    /// If the flags ask for statistics, their counts follow the output.
    fn run_in_tier(&self, source: &str, inlining: &str, flags: &[String], tier: &str) -> io::Result<Ran> {
        let flags: Vec<_> = flags.iter().map(String::as_str).chain([tier, "--seed=1"]).collect();
        let (mut ran, path) = (self.run(source, inlining, &flags)?, self.folder.path().join(STATISTICS_FILE));
        if let Ok(text) = fs::read(&path) {
            fs::remove_file(path)?;
            ran.output += COUNTS_HEADING;
            ran.output += &counts(&serde_json::from_slice(&text)?);
        }
        Ok(ran)
    }

    /// Only a program without slices need pass: how a loop is written can change their capacities.
    pub fn compare_loops(&self, source: &str) -> io::Result<Option<Difference>> {
        for inlining in INLINING {
            let expected = self.run(&with_plain_loops(source), inlining, &PLAINEST)?;
            let found = self.run(source, inlining, &["--verify"])?;
            if found != expected || !found.succeeded {
                let (expected, found) = (expected.output, found.output);
                return Ok(Some(Difference { comparison: Comparison::PlainLoops, inlining, expected, found }));
            }
        }
        Ok(None)
    }

    /// What `source` prints with everything on the heap: a line for each of its functions.
    pub fn output(&self, source: &str) -> io::Result<String> {
        Ok(self.run(source, "", &PLAINEST)?.output)
    }

    /// `comparison` is one of the two that are against Go.
    pub fn compare_with(&self, go: &GoResults, source: &str, comparison: Comparison) -> io::Result<Option<Difference>> {
        let inlining = go.inlining;
        let (expected, found) = match comparison {
            Comparison::GoMessages => {
                let ours = self.goesc(&as_library(source), &["build", &format!("-gcflags=-m {inlining}")])?;
                let (theirs, ours) = (escape_messages(&go.messages, source), escape_messages(&ours.output, source));
                (surplus(&theirs, &ours), surplus(&ours, &theirs))
            }
            _ => (go.output.clone(), self.run(source, inlining, &["--escape=go"])?.output),
        };
        Ok((expected != found).then_some(Difference { comparison, inlining, expected, found }))
    }

    /// A small program that still shows `difference`.
    pub fn shrink(&self, program: Node, difference: &Difference) -> Node {
        program.shrink(|candidate| self.shows(&candidate.to_string(), difference).unwrap_or(false))
    }

    fn shows(&self, source: &str, difference: &Difference) -> io::Result<bool> {
        let Difference { comparison, inlining, expected, .. } = difference;
        if let Comparison::Tier(flags, tier) = comparison {
            let expected = self.run_in_tier(source, inlining, flags, TIERS[0])?;
            return Ok(expected.succeeded && self.run_in_tier(source, inlining, flags, tier)? != expected);
        }
        let plain = self.run(source, inlining, &PLAINEST)?;
        // A crash of goesc keeps its first words. Anything else that fails is a candidate that doesn't compile.
        let start = |text: &str| text.lines().find(|line| line.contains(' ')).map(without_numbers);
        let original = if matches!(comparison, Comparison::Flags(_)) { expected } else { &difference.found };
        if !plain.succeeded {
            return Ok(start(&plain.output) == start(original));
        }
        Ok(match comparison {
            Comparison::Flags(flags) => self.run(source, inlining, flags)? != plain,
            Comparison::PlainLoops => self.compare_loops(source)?.is_some(),
            _ => {
                let recorded = Go::new()?.record(&[source], inlining, matches!(comparison, Comparison::GoOutput))?;
                self.compare_with(&recorded[0], source, comparison.clone())?.is_some()
            }
        })
    }

    fn run(&self, source: &str, inlining: &str, flags: &[impl AsRef<str>]) -> io::Result<Ran> {
        let gcflags = format!("-gcflags={inlining}");
        let arguments: Vec<_> = ["run", &gcflags].into_iter().chain(flags.iter().map(AsRef::as_ref)).collect();
        self.goesc(source, &arguments)
    }

    fn goesc(&self, source: &str, arguments: &[&str]) -> io::Result<Ran> {
        let files = if self.in_modules { modules::files(source) } else { vec![("main.go".into(), source.into())] };
        for (name, text) in &files {
            let path = self.folder.path().join(name);
            fs::create_dir_all(path.parent().expect("it is in the folder"))?;
            fs::write(path, text)?;
        }
        let ran = run(Command::new(&self.binary).current_dir(&self.folder).args(arguments).arg("main.go"));
        // New files each time, since some file systems flush one that is overwritten.
        files.iter().try_for_each(|(name, _)| fs::remove_file(self.folder.path().join(name))).and(ran)
    }
}

/// The flags for each of `modes`, without guards and with them.
fn every_way(modes: &[impl AsRef<str>]) -> impl Iterator<Item = Vec<String>> {
    let flags = |mode: &str, guards: &[&str]| {
        [format!("--escape={mode}")].into_iter().chain(guards.iter().map(|&guard| guard.to_owned())).collect()
    };
    modes.iter().flat_map(move |mode| GUARDS.map(|guards| flags(mode.as_ref(), guards)))
}

/// What of a run's statistics must not depend on the tier, with a line for each site.
fn counts(statistics: &Value) -> String {
    let (stack, sites) = (&statistics["stack"], statistics["sites"].as_array().into_iter().flatten());
    let totals = format!(
        "heap {}\nstack {} objects, {} bytes\n{} collections\n",
        statistics["heap"], stack["objects"], stack["bytes"], statistics["gc"]["cycles"]
    );
    let fields =
        ["line", "column", "text", "heap_objects", "heap_bytes", "stack_objects", "region_objects", "live_objects"];
    sites.fold(totals, |text, site| text + &fields.map(|field| format!("{field}={}", site[field])).join(" ") + "\n")
}

/// The lines of one run that another lacks.
fn surplus_lines(some: &Ran, other: &Ran) -> String {
    let others: BTreeSet<_> = other.output.split_inclusive('\n').collect();
    some.output.split_inclusive('\n').filter(|line| !others.contains(line)).collect()
}

fn without_numbers(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}

/// The `-m` lines about escapes after the prelude, by line number and verdict. The text and the column of an
/// expression are left out of the key, since they may hold package paths and names that a compiler makes up.
fn escape_messages<'a>(messages: &'a str, source: &str) -> EscapeMessages<'a> {
    let prelude = source.lines().take_while(|line| !line.starts_with("var g")).count();
    let decision = |message: &'a str| {
        let (_, text) = message.split_once("main.go:")?;
        let (line, words) = (text.split(':').next()?.parse().ok()?, text.split_once(' ')?.1);
        let names_variable = words.starts_with("moved to heap: v") || words.starts_with("leaking param");
        let verdict = VERDICTS.into_iter().find(|verdict| words.trim_end().ends_with(verdict));
        Some(((line, if names_variable { words } else { verdict? }), text))
    };
    let mut found = EscapeMessages::new();
    for (key, text) in messages.split_inclusive('\n').filter_map(decision).filter(|((line, _), _)| *line > prelude) {
        found.entry(key).or_default().insert(text);
    }
    found
}

/// The lines of `some` that `others` has fewer of.
fn surplus(some: &EscapeMessages, others: &EscapeMessages) -> String {
    let more = some.iter().filter(|(key, lines)| others.get(*key).map_or(0, BTreeSet::len) < lines.len());
    more.flat_map(|(_, lines)| lines).copied().collect()
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (reference, subject) = match &self.comparison {
            Comparison::Flags(flags) => (PLAINEST[0], flags.join(" ")),
            Comparison::Tier(flags, tier) => (TIERS[0], format!("{tier} {}", flags.join(" "))),
            Comparison::PlainLoops => ("over integers", "over functions".into()),
            Comparison::GoOutput => ("Go", "goesc".into()),
            Comparison::GoMessages => ("only Go's -m", "only goesc's -m".into()),
        };
        let Self { inlining, expected, found, .. } = self;
        write!(out, "with -gcflags={inlining}\n--- {reference}\n{expected}--- {subject}\n{found}")
    }
}
