//! What changed between two runs: in all, or per operation of each benchmark if both runs have some.

use super::pairing::{Pair, Tally, pairs};
use super::stats::{Benchmark, Stats};
use super::text::{WIDTH, average, clip, size, table};

/// A figure's name, and how it is spelt.
type Figure = (&'static str, fn(f64) -> String);

const FIGURES: [Figure; 2] = [("objects", average), ("bytes", bytes)];

/// A change that rounds to no whole object or byte is no growth. A pool that refills makes one in any two runs.
const LEAST_GROWTH: f64 = 0.5;
/// The least changes in objects and in bytes that can be seen in a row.
const LEAST_SHOWN: [f64; 2] = [0.005, 0.5];

pub struct Difference<'s> {
    old: &'s Stats,
    new: &'s Stats,
    parts: Vec<Part<'s>>,
}

/// A benchmark that is in both runs, or else the whole of them.
struct Part<'s> {
    benchmark: Option<String>,
    /// Objects and bytes, in the old run and in the new.
    totals: [[f64; 2]; 2],
    /// The sites that changed, the largest change first.
    changes: Vec<Pair<'s>>,
}

impl<'s> Difference<'s> {
    pub fn new(old: &'s Stats, new: &'s Stats) -> Self {
        let parts = if old.benchmarks.is_empty() || new.benchmarks.is_empty() {
            vec![Part::of_runs(old, new)]
        } else {
            let part = |later| Some(Part::of_benchmark([(old, twin(later, old)?), (new, later)]));
            new.benchmarks.iter().filter_map(part).collect()
        };
        Self { old, new, parts }
    }

    pub fn lines(&self) -> Vec<String> {
        let Self { old, new, parts } = self;
        if let [whole @ Part { benchmark: None, .. }] = &parts[..] {
            let total = |index: usize| {
                let (name, spell) = FIGURES[index];
                figure_cells(format!("heap {name}"), whole.totals.map(|side| side[index]), spell)
            };
            let peak =
                figure_cells("peak heap".to_owned(), [old, new].map(|stats| stats.heap.peak_bytes as f64), bytes);
            let mut lines = self.tables(vec![total(0), total(1), peak]);
            if old.benchmarks.is_empty() != new.benchmarks.is_empty() {
                lines.push("Only one file has figures per operation, so these are of the whole runs.".to_owned());
            }
            return lines;
        }
        let mut rows = Vec::new();
        for Part { benchmark, totals, .. } in parts {
            for (index, (name, spell)) in FIGURES.into_iter().enumerate() {
                let label = format!("{} {name}/op", benchmark.as_deref().unwrap_or_default());
                rows.push(figure_cells(label, totals.map(|side| side[index]), spell));
            }
        }
        let mut lines = if parts.is_empty() { Vec::new() } else { self.tables(rows) };
        for (stats, other, word) in [(old, new, "old"), (new, old, "new")] {
            let alone = stats.benchmarks.iter().filter(|benchmark| twin(benchmark, other).is_none());
            lines.extend(alone.map(|benchmark| format!("{} is only in the {word} run.", benchmark.title(stats))));
        }
        lines
    }

    fn tables(&self, mut totals: Vec<Vec<String>>) -> Vec<String> {
        totals.insert(0, ["", "old", "new", "change"].map(str::to_owned).to_vec());
        let mut lines = table(&totals, |column| column > 0);
        for Part { benchmark, changes, .. } in self.parts.iter().filter(|part| !part.changes.is_empty()) {
            let header = ["old", "new", "objects", "bytes", "site", "what"].map(str::to_owned).to_vec();
            let rows: Vec<_> = [header].into_iter().chain(changes.iter().map(site_cells)).collect();
            lines.push(String::new());
            lines.extend(benchmark.as_ref().map(|name| format!("{name}, per operation:")));
            lines.extend(table(&rows, |column| column < 4));
        }
        if self.parts.iter().all(|part| part.changes.is_empty()) {
            lines.extend(["", "Every site allocates as much as before."].map(str::to_owned));
        }
        lines
    }

    /// Fails, with a line for each figure that has grown by more than `limit` percent.
    pub fn judge(&self, limit: f64) -> Result<(), String> {
        if self.parts.is_empty() {
            return Err("cannot judge growth: the runs have no benchmark in common".to_owned());
        }
        let mut failures = Vec::new();
        for Part { benchmark, totals: [old, new], .. } in &self.parts {
            for (((name, _), &old), &new) in FIGURES.into_iter().zip(old).zip(new) {
                if new - old >= LEAST_GROWTH && growth(old, new) > limit {
                    let what = benchmark.as_ref().map_or(format!("heap {name}"), |title| format!("{title}: {name}/op"));
                    let [from, to] = [old, new].map(|figure| (100.0 * figure).round() / 100.0);
                    let percentage = percentage(old, new);
                    failures
                        .push(format!("{what} grew from {from} to {to} ({percentage}), past the limit of {limit}%"));
                }
            }
        }
        if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
    }
}

fn twin<'s>(benchmark: &Benchmark, run: &'s Stats) -> Option<&'s Benchmark> {
    run.benchmarks.iter().find(|other| other.is_same(benchmark))
}

impl<'s> Part<'s> {
    fn of_runs(old: &'s Stats, new: &'s Stats) -> Self {
        let tallies = |stats: &'s Stats| {
            let rows = stats.sites.iter().map(|row| (&row.site, row.counts));
            rows.map(|(site, counts)| Tally {
                site,
                objects: counts.heap_objects,
                bytes: counts.heap_bytes,
                operations: 1,
            })
            .collect()
        };
        let totals = [old, new].map(|stats| [stats.heap.objects as f64, stats.heap.bytes as f64]);
        Self { benchmark: None, totals, changes: changed(pairs(tallies(old), tallies(new))) }
    }

    fn of_benchmark(sides: [(&'s Stats, &Benchmark); 2]) -> Self {
        let [old, new] = sides.map(|(stats, &Benchmark { operations, ref sites, .. })| {
            let shares = sites.iter().map(|share| (&stats.sites[share.site].site, share));
            shares
                .map(|(site, share)| Tally { site, objects: share.heap_objects, bytes: share.heap_bytes, operations })
                .collect()
        });
        let mut pairs = pairs(old, new);
        pairs.iter_mut().for_each(spread_set_up_alike);
        let sum = |side: usize, index: usize| pairs.iter().fold(0.0, |sum, pair| sum + figures(pair)[side][index]);
        let (totals, (stats, benchmark)) = ([0, 1].map(|side| [sum(side, 0), sum(side, 1)]), sides[1]);
        Self { benchmark: Some(benchmark.title(stats)), totals, changes: changed(pairs) }
    }
}

/// A site that allocates the same however many operations there are is set-up that the timer took in. It hasn't changed,
/// so both runs spread it over the new number.
fn spread_set_up_alike(pair: &mut Pair) {
    if let [Some(old), Some(new)] = pair
        && (old.objects, old.bytes) == (new.objects, new.bytes)
        && [old.operations, new.operations].iter().any(|&operations| new.objects % operations != 0)
    {
        old.operations = new.operations;
    }
}

fn changed(mut pairs: Vec<Pair>) -> Vec<Pair> {
    let distance = |pair: &Pair| {
        let [old, new] = figures(pair);
        [0, 1].map(|index| (new[index] - old[index]).abs())
    };
    pairs.retain(|pair| distance(pair).into_iter().zip(LEAST_SHOWN).any(|(distance, least)| distance >= least));
    pairs.sort_by(|a, b| distance(b).partial_cmp(&distance(a)).expect("every tally has an operation"));
    pairs
}

fn figures(pair: &Pair) -> [[f64; 2]; 2] {
    pair.map(|tally| tally.map(Tally::each).unwrap_or_default())
}

fn figure_cells(name: String, [old, new]: [f64; 2], spell: fn(f64) -> String) -> Vec<String> {
    vec![name, spell(old), spell(new), change(old, new, spell), percentage(old, new)]
}

fn site_cells(pair: &Pair) -> Vec<String> {
    let [[old, old_bytes], [new, new_bytes]] = figures(pair);
    let (site, state) = match pair {
        [Some(_), Some(tally)] => (tally.site, ""),
        [None, Some(tally)] => (tally.site, " (new)"),
        [Some(tally), None] => (tally.site, " (gone)"),
        [None, None] => unreachable!("a pair is made from a row"),
    };
    vec![
        average(old),
        average(new),
        change(old, new, average),
        change(old_bytes, new_bytes, bytes),
        format!("{}{state}", site.position),
        clip(&format!("{}: {}", clip(&site.text, WIDTH / 4), site.reason), WIDTH / 2),
    ]
}

fn bytes(number: f64) -> String {
    size(number.round() as u64)
}

fn change(old: f64, new: f64, spell: fn(f64) -> String) -> String {
    let change = (100.0 * (new - old)).round() / 100.0;
    format!("{}{}", if change < 0.0 { '-' } else { '+' }, spell(change.abs()))
}

/// By how many percent `new` is larger. Any growth from nothing is infinite.
fn growth(old: f64, new: f64) -> f64 {
    if old == new { 0.0 } else { 100.0 * (new - old) / old }
}

fn percentage(old: f64, new: f64) -> String {
    if old == 0.0 && new > 0.0 { "from nothing".to_owned() } else { format!("{:+.1}%", growth(old, new)) }
}
