//! What `--stats` prints.

use std::time::Duration;

use super::printable;
use super::stats::{Row, Stats};

const TOP_SITES: usize = 10;
const WIDEST_TEXT: usize = 40;

pub fn text(stats: &Stats) -> String {
    let Stats { heap, stack, gc, .. } = stats;
    let time = |nanoseconds| format!("{:.1?}", Duration::from_nanos(nanoseconds));
    let mut lines = vec![
        format!(
            "goesc: --escape={}, inlining {}, {}",
            stats.escape,
            if stats.inlining { "on" } else { "off" },
            time(stats.wall_ns)
        ),
        format!(
            "heap   objects {}, bytes {}, peak {}, live objects at exit {}",
            count(heap.objects),
            size(heap.bytes),
            size(heap.peak_bytes),
            count(heap.live_objects),
        ),
        format!(
            "stack  objects {}, bytes {}, peak {}",
            count(stack.objects),
            size(stack.bytes),
            size(stack.peak_bytes)
        ),
        format!("gc     cycles {}, paused {}, longest {}", count(gc.cycles), time(gc.pause_ns), time(gc.max_pause_ns)),
    ];
    if !stats.sites.is_empty() {
        let header = ["heap objects", "heap bytes", "stack objects", "site", "what", "why"].map(str::to_owned);
        let rows: Vec<_> = [header].into_iter().chain(stats.sites.iter().take(TOP_SITES).map(cells)).collect();
        lines.push(String::new());
        lines.extend(table(&rows, 3));
    }
    if stats.sites.len() > TOP_SITES {
        lines.push(format!("The top {TOP_SITES} of {} sites; --stats-json has them all.", stats.sites.len()));
    }
    printable(&(lines.join("\n") + "\n"))
}

fn cells(Row { site, counts }: &Row) -> [String; 6] {
    let mut text: String = site.text.chars().take_while(|&c| c != '\n').take(WIDEST_TEXT).collect();
    if text.len() < site.text.len() {
        text.push('…');
    }
    let place = format!("{}:{}:{}", site.file, site.line, site.column);
    [count(counts.heap_objects), size(counts.heap_bytes), count(counts.stack_objects), place, text, site.reason.clone()]
}

/// Aligns the first `numeric` columns to the right, and the rest to the left.
pub fn table<const N: usize>(rows: &[[String; N]], numeric: usize) -> Vec<String> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let pad = |(column, (cell, width)): (usize, (&String, usize))| match column < numeric {
        true => format!("{cell:>width$}  "),
        false => format!("{cell:<width$}  "),
    };
    rows.iter()
        .map(|row| row.iter().zip(widths).enumerate().map(pad).collect::<String>().trim_end().to_owned())
        .collect()
}

/// `1,234,567`
pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// `512 B` or `1.5 MiB`
pub fn size(bytes: u64) -> String {
    match (bytes.max(1).ilog2() / 10).min(4) {
        0 => format!("{bytes} B"),
        power => {
            format!("{:.1} {}iB", bytes as f64 / (1u64 << (10 * power)) as f64, &"KMGT"[power as usize - 1..][..1])
        }
    }
}
