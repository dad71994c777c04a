//! What changed between two runs of a program that may have been edited in between.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::stats::{Counts, Row, Site, Stats};
use super::text::{WIDTH, clip, count, size, table};

/// What must be equal for two rows to be one site, from the surest to the loosest. No line number is among them.
const LIKENESSES: [fn(&Site) -> [&str; 5]; 5] = [
    |site| [&site.position.file, &site.function, &site.text, &site.ty, &site.source],
    // The line was edited.
    |site| [&site.position.file, &site.function, &site.text, &site.ty, ""],
    // The function moved to another file, or the run was in another folder.
    |site| ["", &site.function, &site.text, &site.ty, ""],
    // The function was renamed, or closures were renumbered.
    |site| [&site.position.file, "", &site.text, &site.ty, &site.source],
    // A variable was renamed.
    |site| [&site.position.file, &site.function, site.inside.as_deref().unwrap_or(""), &site.ty, &site.reason],
];

/// A site in the old run and in the new. One of them may be missing.
type Pair<'s> = [Option<&'s Row>; 2];

pub fn text(old: &Stats, new: &Stats) -> Vec<String> {
    let total = |name: &str, spell: fn(u64) -> String, figure: fn(&Stats) -> u64| {
        let (old, new) = (figure(old), figure(new));
        vec![name.to_owned(), spell(old), spell(new), change(old, new, spell), percentage(old, new)]
    };
    let totals = [
        ["", "old", "new", "change"].map(str::to_owned).to_vec(),
        total("heap objects", count, |stats| stats.heap.objects),
        total("heap bytes", size, |stats| stats.heap.bytes),
        total("peak heap", size, |stats| stats.heap.peak_bytes),
    ];
    let mut lines = table(&totals, |column| column > 0);
    lines.push(String::new());
    let mut pairs = pairs(old, new);
    pairs.retain(|pair| distance(pair) != (0, 0));
    pairs.sort_by_key(|pair| Reverse(distance(pair)));
    if pairs.is_empty() {
        lines.push("Every site allocates as much as before.".to_owned());
        return lines;
    }
    let header = ["old", "new", "objects", "bytes", "site", "what"].map(str::to_owned).to_vec();
    let rows: Vec<_> = [header].into_iter().chain(pairs.iter().map(cells)).collect();
    lines.extend(table(&rows, |column| column < 4));
    lines
}

/// By how many percent `new` is larger. Any growth from nothing is infinite.
pub fn growth(old: u64, new: u64) -> f64 {
    if old == new { 0.0 } else { 100.0 * (new as f64 - old as f64) / old as f64 }
}

pub fn percentage(old: u64, new: u64) -> String {
    if old == 0 && new > 0 { "from nothing".to_owned() } else { format!("{:+.1}%", growth(old, new)) }
}

fn pairs<'s>(old: &'s Stats, new: &'s Stats) -> Vec<Pair<'s>> {
    let mut unpaired = [old, new].map(|stats| Vec::from_iter(&stats.sites));
    let mut pairs = Vec::new();
    for likeness in LIKENESSES {
        let mut groups = BTreeMap::<_, [Vec<&Row>; 2]>::new();
        for (side, rows) in unpaired.iter_mut().enumerate() {
            rows.drain(..).for_each(|row| groups.entry(likeness(&row.site)).or_default()[side].push(row));
        }
        for mut twins in groups.into_values() {
            pair_twins(&mut twins, &mut pairs);
            unpaired.iter_mut().zip(twins).for_each(|(rows, left)| rows.extend(left));
        }
    }
    let [old, new] = unpaired;
    pairs.extend(old.into_iter().map(|row| [Some(row), None]).chain(new.into_iter().map(|row| [None, Some(row)])));
    pairs
}

/// Pairs old and new rows that have the same key. If there are equally many, they pair in the order of the source.
/// Otherwise those whose count is unchanged pair first, and then the largest with the largest.
fn pair_twins<'s>([old, new]: &mut [Vec<&'s Row>; 2], pairs: &mut Vec<Pair<'s>>) {
    let objects = |row: &&Row| Reverse(row.counts.heap_objects);
    if old.len() == new.len() {
        [&mut *old, &mut *new].into_iter().for_each(|rows| rows.sort_by_key(|row| &row.site));
    } else {
        [&mut *old, &mut *new].into_iter().for_each(|rows| rows.sort_by_key(objects));
        new.retain(|row| {
            let partner = old.binary_search_by_key(&objects(row), objects).ok();
            pairs.extend(partner.map(|index| [Some(old.remove(index)), Some(*row)]));
            partner.is_none()
        });
    }
    let both = old.len().min(new.len());
    pairs.extend(old.drain(..both).zip(new.drain(..both)).map(|(old, new)| [Some(old), Some(new)]));
}

fn counts(pair: &Pair) -> [Counts; 2] {
    pair.map(|row| row.map(|row| row.counts).unwrap_or_default())
}

fn distance(pair: &Pair) -> (u64, u64) {
    let [old, new] = counts(pair);
    (old.heap_objects.abs_diff(new.heap_objects), old.heap_bytes.abs_diff(new.heap_bytes))
}

fn cells(pair: &Pair) -> Vec<String> {
    let [old, new] = counts(pair);
    let (site, state) = match pair {
        [Some(_), Some(row)] => (&row.site, ""),
        [None, Some(row)] => (&row.site, " (new)"),
        [Some(row), None] => (&row.site, " (gone)"),
        [None, None] => unreachable!("a pair is made from a row"),
    };
    vec![
        count(old.heap_objects),
        count(new.heap_objects),
        change(old.heap_objects, new.heap_objects, count),
        change(old.heap_bytes, new.heap_bytes, size),
        format!("{}{state}", site.position),
        clip(&format!("{}: {}", clip(&site.text, WIDTH / 4), site.reason), WIDTH / 2),
    ]
}

fn change(old: u64, new: u64, spell: fn(u64) -> String) -> String {
    format!("{}{}", if new < old { '-' } else { '+' }, spell(old.abs_diff(new)))
}
