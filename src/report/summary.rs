//! What `--stats` prints: one screen, or a few lines for each of many benchmarks.

use std::path::Path;

use super::ranking::{Ranking, per_operation};
use super::stats::{LiveObjects, Position, RunStatus, Stats};
use super::text::{WIDTH, clip, counted, page, shell_word, size, time};
use crate::cli::{BuildFlags, Escape, Measure};
use crate::commands::HARNESS;

const SCREEN_LINES: usize = 24;
/// With its heading and the line before that.
const LEAST_LINES_OF_A_BENCHMARK: usize = 10;

pub struct Summary<'s> {
    pub stats: &'s Stats,
    pub measure: Measure,
    /// Whether a last collection found what is live at exit. It runs only for a report file.
    pub knows_live: bool,
    pub flags: &'s BuildFlags,
    /// The folder of the program or of the tested package, if there is just one.
    pub root: Option<&'s Path>,
    /// The archive that holds the program's files, or `-`.
    pub container: Option<&'s str>,
}

impl Summary<'_> {
    pub fn text(&self) -> String {
        let (stats, measure) = (self.stats, self.measure);
        let mut lines = totals(stats);
        lines.extend(self.knows_live.then(|| live_at_exit(stats)));
        lines.extend(portable_packages(stats));
        // The last line is the next command.
        let room = SCREEN_LINES - lines.len() - 1;
        let mut rankings = Vec::new();
        if stats.benchmarks.is_empty() {
            rankings.push(Ranking::new(stats, &stats.stacks, None, measure));
            lines.extend((!stats.stacks.is_empty()).then(String::new));
            lines.extend(rankings[0].lines(room - 1));
        }
        for benchmark in &stats.benchmarks {
            let ranking = Ranking::new(stats, &benchmark.stacks, Some(benchmark.operations), measure);
            let each = per_operation(benchmark.heap_objects, benchmark.heap_bytes, benchmark.operations);
            let heading =
                format!("{}: {each} in each of {}", benchmark.title(stats), counted(benchmark.operations, "operation"));
            lines.extend([String::new(), heading]);
            lines.extend(ranking.lines((room / stats.benchmarks.len()).max(LEAST_LINES_OF_A_BENCHMARK) - 2));
            rankings.push(ranking);
        }
        let mut places = rankings.iter().flat_map(Ranking::places);
        if let Some((position, _)) = places.find(|(at, source)| !source.is_empty() && !at.file.ends_with(HARNESS)) {
            lines.push(format!("Why, and what to change: {}", self.explain_command(position)));
        }
        page(&lines)
    }

    /// With the flags that make `explain` see the program that ran.
    fn explain_command(&self, Position { file, line, .. }: &Position) -> String {
        let (mut words, flags) = (vec!["goesc explain".to_owned()], self.flags);
        words.extend((flags.escape != Escape::Go).then(|| format!("--escape={}", flags.escape)));
        words.extend(flags.gcflags.placing().map(|flags| format!("-gcflags={}", shell_word(flags))));
        words.extend(flags.source.pairs().map(|(name, value)| format!("{name} {}", shell_word(&value))));
        if let Some(code) = &flags.source.code {
            words.push(format!(
                "-e {}",
                if code.len() > WIDTH / 2 || code.contains('\n') { "CODE".to_owned() } else { shell_word(code) }
            ));
        } else if let Some(container) = self.container {
            words.push(format!("--in {}", shell_word(container)));
        } else if let Some(root) =
            self.root.filter(|&root| Some(root) != Path::new(file).parent() && root != Path::new(""))
        {
            words.push(format!("--in {}", shell_word(&Path::new(".").join(root).to_string_lossy())));
        }
        let guard = if file.starts_with('-') { "./" } else { "" };
        words.push(shell_word(&format!("{guard}{file}:{line}")));
        words.join(" ")
    }
}

fn totals(stats: &Stats) -> Vec<String> {
    let Stats { heap, stack, region, gc, .. } = stats;
    let inlining = if stats.inlining { "on" } else { "off" };
    let ending = match stats.ending {
        RunStatus::Exited => "",
        RunStatus::Crashed => ", then it crashed",
        RunStatus::Interrupted => ", then it was interrupted",
    };
    let pauses = (gc.cycles > 0).then(|| format!(", {} paused, {} at most", time(gc.pause_ns), time(gc.max_pause_ns)));
    let init = (heap.init_objects > 0).then(|| format!("; before main {}", amount(heap.init_objects, heap.init_bytes)));
    let mut lines = vec![
        format!(
            "goesc: --escape={}, --std={}, inlining {inlining}, ran for {}{ending}",
            stats.escape,
            stats.std,
            time(stats.wall_ns)
        ),
        format!(
            "heap   {}; peak {}{}",
            amount(heap.objects, heap.bytes),
            size(heap.peak_bytes),
            init.unwrap_or_default()
        ),
        format!("stack  {}", amount(stack.objects, stack.bytes)),
    ];
    lines.extend((region.objects > 0).then(|| format!("region {}", amount(region.objects, region.bytes))));
    lines.push(format!("gc     {}{}", counted(gc.cycles, "cycle"), pauses.unwrap_or_default()));
    lines
}

/// A line that names the packages which ran portable files in place of assembly, since their counts may not be Go's.
pub fn portable_packages(Stats { portable, .. }: &Stats) -> Option<String> {
    // The standard library's inner packages mean least to a user, so they are the first to be cut.
    let mut paths: Vec<_> = portable.iter().map(String::as_str).collect();
    paths.sort_by_key(|path| {
        (!path.split('/').next().is_some_and(|host| host.contains('.')), path.contains("internal/"))
    });
    let line = format!("portable files in {}: {}", counted(paths.len() as u64, "package"), paths.join(", "));
    (!paths.is_empty()).then(|| clip(&line, WIDTH))
}

fn live_at_exit(Stats { heap, live, .. }: &Stats) -> String {
    let origin =
        |live: &LiveObjects| if live.function.is_empty() { live.text.clone() } else { live.position.to_string() };
    let most = live.first().map(|live| format!("; most are {} from {}", live.ty, origin(live))).unwrap_or_default();
    clip(&format!("live   {} at exit{most}", amount(heap.live_objects, heap.live_bytes)), WIDTH)
}

fn amount(objects: u64, bytes: u64) -> String {
    format!("{}, {}", counted(objects, "object"), size(bytes))
}
