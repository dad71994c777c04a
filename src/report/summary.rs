//! What `--stats` prints: at most 24 lines.

use std::path::Path;

use super::stats::{LiveObjects, Row, RunStatus, Site, Stats, file_name};
use super::text::{WIDTH, clip, count, counted, page, shell_word, size, table, time};
use crate::cli::{BuildFlags, Escape};
use crate::commands::HARNESS;
use crate::hunt::Hunter;

const TOP_SITES: usize = 7;
const WIDEST_TEXT: usize = 28;
/// The width that is left for text, beside the columns of numbers.
const ROOM: usize = WIDTH - 28;

/// `knows_live` says whether a last collection found what is live at exit. It runs only for a report file.
pub fn text(stats: &Stats, knows_live: bool, hunter: &Hunter, flags: &BuildFlags) -> String {
    let mut lines = totals(stats);
    lines.extend(knows_live.then(|| live_at_exit(stats)));
    lines.extend(portable_packages(stats));
    let sites: Vec<_> = stats.sites.iter().take_while(|row| row.counts.heap_objects > 0).collect();
    let (top, rest) = sites.split_at(sites.len().min(TOP_SITES));
    if !top.is_empty() {
        let header = ["objects", "bytes", "site"].map(str::to_owned).to_vec();
        let rows = [header].into_iter().chain(top.iter().flat_map(|row| cells(row, stats))).collect::<Vec<_>>();
        lines.push(String::new());
        lines.extend(table(&rows, |column| column < 2).iter().map(|line| clip(line, WIDTH)));
    }
    if !rest.is_empty() {
        let (sites, objects) = (rest.len() as u64, rest.iter().map(|row| row.counts.heap_objects).sum());
        let (sites, objects) = (counted(sites, "more site"), counted(objects, "object"));
        lines.push(format!("{sites} made {objects}. --html and --stats-json have them all."));
    }
    if let Some(row) = top.iter().find(|row| !row.site.source.is_empty() && !row.site.position.file.ends_with(HARNESS))
    {
        lines.push(format!("Why, and what to change: {}", explain_command(&row.site, hunter, flags)));
    }
    page(&lines)
}

fn totals(stats: &Stats) -> Vec<String> {
    let Stats { heap, stack, gc, .. } = stats;
    let inlining = if stats.inlining { "on" } else { "off" };
    let ending = match stats.ending {
        RunStatus::Exited => "",
        RunStatus::Crashed => ", then it crashed",
        RunStatus::Interrupted => ", then it was interrupted",
    };
    let pauses = (gc.cycles > 0).then(|| format!(", {} paused, {} at most", time(gc.pause_ns), time(gc.max_pause_ns)));
    vec![
        format!(
            "goesc: --escape={}, --std={}, inlining {inlining}, ran for {}{ending}",
            stats.escape,
            stats.std,
            time(stats.wall_ns)
        ),
        format!("heap   {}; peak {}", amount(heap.objects, heap.bytes), size(heap.peak_bytes)),
        format!("stack  {}; peak {}", amount(stack.objects, stack.bytes), size(stack.peak_bytes)),
        format!("gc     {}{}", counted(gc.cycles, "cycle"), pauses.unwrap_or_default()),
    ]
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

/// The site with its source, and below that what it makes and why.
fn cells(Row { site, counts, .. }: &Row, stats: &Stats) -> [Vec<String>; 2] {
    let share = format!("{:.1}%", 100.0 * counts.heap_objects as f64 / stats.heap.objects as f64);
    let origin = site.inlined.as_ref().map(|inlined| match inlined.from.file == site.position.file {
        true => format!(" (inlined from line {})", inlined.from.line),
        false => format!(" (inlined from {}:{})", inlined.from.file, inlined.from.line),
    });
    let why = format!("{}{}", site.reason, origin.unwrap_or_default());
    let (text, ty) = (clip(&site.text, WIDEST_TEXT), clip(&site.ty, WIDEST_TEXT));
    let what = match &site.inside {
        Some(function) => format!("allocated inside {function}"),
        // The source line shows an expression, and the reason needs the room.
        None if text.contains(['(', '{']) && text.len() + ty.len() + why.len() > ROOM => format!("{ty}: {why}"),
        None => format!("{text} ({ty}): {why}"),
    };
    [
        vec![count(counts.heap_objects), size(counts.heap_bytes), format!("{}  {}", site.position, site.source)],
        vec![share, String::new(), format!("  {what}")],
    ]
}

/// With the flags that make `explain` see the program that ran.
fn explain_command(site: &Site, hunter: &Hunter, flags: &BuildFlags) -> String {
    let mut words = vec!["goesc explain".to_owned()];
    words.extend((flags.escape != Escape::Go).then(|| format!("--escape={}", flags.escape)));
    words.extend(flags.gcflags.no_inlining.then(|| "-gcflags=-l".to_owned()));
    words.extend(flags.source.pairs().map(|(name, value)| format!("{name} {}", shell_word(&value))));
    let folder = |file: &str| Path::new(file).parent().map(Path::to_owned).unwrap_or_default();
    let root = hunter.program.checker().files(hunter.program.root());
    let root = folder(&file_name(hunter.sources().file(root[0].id).name));
    if root != folder(&site.position.file) && root != Path::new("") {
        words.push(format!("--in {}", shell_word(&Path::new(".").join(root).to_string_lossy())));
    }
    let guard = if site.position.file.starts_with('-') { "./" } else { "" };
    words.push(shell_word(&format!("{guard}{}:{}", site.position.file, site.position.line)));
    words.join(" ")
}
