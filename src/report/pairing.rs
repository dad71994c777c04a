//! Finds each site of one run in another, though the program may have been edited in between.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::stats::Site;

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

/// What a site allocated in so many operations. A whole run is one operation.
#[derive(Clone, Copy)]
pub struct Tally<'s> {
    pub site: &'s Site,
    pub objects: u64,
    pub bytes: u64,
    pub operations: u64,
}

impl Tally<'_> {
    /// The objects and the bytes of one operation.
    pub fn each(self) -> [f64; 2] {
        [self.objects, self.bytes].map(|total| total as f64 / self.operations as f64)
    }
}

/// A site in the old run and in the new. One of them may be missing.
pub type Pair<'s> = [Option<Tally<'s>>; 2];

pub fn pairs<'s>(old: Vec<Tally<'s>>, new: Vec<Tally<'s>>) -> Vec<Pair<'s>> {
    let mut unpaired = [old, new];
    let mut pairs = Vec::new();
    for likeness in LIKENESSES {
        let mut groups = BTreeMap::<_, [Vec<Tally>; 2]>::new();
        for (side, rows) in unpaired.iter_mut().enumerate() {
            rows.drain(..).for_each(|row| groups.entry(likeness(row.site)).or_default()[side].push(row));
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
fn pair_twins<'s>([old, new]: &mut [Vec<Tally<'s>>; 2], pairs: &mut Vec<Pair<'s>>) {
    let objects = |row: &Tally| Reverse((100.0 * row.each()[0]).round() as u64);
    if old.len() == new.len() {
        [&mut *old, &mut *new].into_iter().for_each(|rows| rows.sort_by_key(|row| row.site));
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
