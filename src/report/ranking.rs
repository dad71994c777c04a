//! The table of `--stats` and `--lifetimes`: the sites that allocate most, each with its places in the library and its callers.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::lifetimes::{Estimator, Lifetime};
use super::stats::{Frame, Position, Site, Stack, Stats};
use super::text::{WIDTH, average, base_name, below, clip, count, counted, size, table, without_folders};
use crate::cli::Measure;

const TOP_SITES: usize = 7;
const MOST_PLACES_INSIDE: usize = 6;
const MOST_CALLERS: usize = 3;
/// A place or a caller gets a line if it has at least one part in so many of all that is ranked.
const NOTABLE: u64 = 50;
const WIDEST_TEXT: usize = 28;
/// The width that is left for text, beside the columns of numbers.
const ROOM: usize = WIDTH - 28;

pub struct Ranking<'s> {
    stats: &'s Stats,
    measure: Measure,
    /// With a number, figures are shown per operation.
    operations: Option<u64>,
    total: Amount,
    groups: Vec<Group<'s>>,
    /// With it, the table shows how long objects lived, in place of their bytes and their reasons.
    lifetimes: Option<&'s Estimator<'s>>,
}

/// A site as it is written, with all its inlined copies.
struct Group<'s> {
    /// The copy that allocates most.
    site: &'s Site,
    copies: usize,
    amount: Amount,
    stacks: Vec<&'s Stack>,
}

#[derive(Clone, Copy, Default)]
struct Amount {
    objects: u64,
    bytes: u64,
}

impl Amount {
    fn of<'s>(stacks: impl IntoIterator<Item = &'s Stack>) -> Self {
        stacks.into_iter().fold(Self::default(), Self::plus)
    }

    fn plus(self, stack: &Stack) -> Self {
        Self { objects: self.objects + stack.heap_objects, bytes: self.bytes + stack.heap_bytes }
    }

    /// The figure to rank by, and the one that breaks a tie.
    fn by(self, measure: Measure) -> (u64, u64) {
        match measure {
            Measure::Objects => (self.objects, self.bytes),
            Measure::Bytes => (self.bytes, self.objects),
        }
    }
}

impl<'s> Ranking<'s> {
    /// `stacks` are in the order of their sites.
    pub fn new(stats: &'s Stats, stacks: &'s [Stack], operations: Option<u64>, measure: Measure) -> Self {
        let mut copies = BTreeMap::<_, Vec<&[Stack]>>::new();
        for stacks in stacks.chunk_by(|a, b| a.site == b.site) {
            let site = &stats.sites[stacks[0].site].site;
            copies.entry(site.as_written()).or_default().push(stacks);
        }
        let group = |copies: Vec<&'s [Stack]>| {
            let largest =
                copies.iter().max_by_key(|&&stacks| Amount::of(stacks).by(measure)).expect("a group has a site");
            let stacks: Vec<_> = copies.iter().copied().flatten().collect();
            let places = BTreeSet::from_iter(copies.iter().map(|stacks| &stats.sites[stacks[0].site].site.position));
            let (site, amount) = (&stats.sites[largest[0].site].site, Amount::of(stacks.iter().copied()));
            Group { site, copies: places.len(), amount, stacks }
        };
        let mut groups: Vec<_> = copies.into_values().map(group).collect();
        groups.sort_by_key(|group| Reverse(group.amount.by(measure)));
        Self { stats, measure, operations, total: Amount::of(stacks), groups, lifetimes: None }
    }

    pub fn with_lifetimes(self, estimator: &'s Estimator<'s>) -> Self {
        Self { lifetimes: Some(estimator), ..self }
    }

    /// The positions of the rows, each with its line of source, in order.
    pub fn places(&self) -> impl Iterator<Item = (&'s Position, &'s str)> {
        self.groups.iter().map(Group::place)
    }

    /// At most `room` lines.
    pub fn lines(&self, room: usize) -> Vec<String> {
        if self.groups.is_empty() {
            return Vec::new();
        }
        let unit = if self.operations.is_some() { "/op" } else { "" };
        let figures = match self.lifetimes {
            Some(_) => Lifetime::HEADINGS.map(str::to_owned).to_vec(),
            None => vec![format!("bytes{unit}")],
        };
        let numbers = 1 + figures.len();
        let mut rows = vec![[vec![format!("objects{unit}")], figures, vec!["site".to_owned()]].concat()];
        let mut rest = &self.groups[..];
        for group in self.groups.iter().take(TOP_SITES) {
            // A last line sums up the sites that are left.
            let left = room.saturating_sub(rows.len() + usize::from(rest.len() > 1));
            if left < 2 {
                break;
            }
            rows.extend(self.rows(group).into_iter().take(left));
            rest = &rest[1..];
        }
        let mut lines: Vec<_> = table(&rows, |column| column < numbers).iter().map(|line| clip(line, WIDTH)).collect();
        if !rest.is_empty() {
            let (sites, amount) = (
                counted(rest.len() as u64, "more site"),
                Amount::of(rest.iter().flat_map(|group| group.stacks.iter().copied())),
            );
            let made = match (self.operations, self.measure) {
                (None, Measure::Objects) => counted(amount.objects, "object"),
                (None, Measure::Bytes) => size(amount.bytes),
                (Some(_), _) => {
                    format!("{} per operation", per_operation(amount.objects, amount.bytes, self.operations()))
                }
            };
            lines.push(format!("{sites} made {made}. --html and --stats-json have them all."));
        }
        lines
    }

    fn operations(&self) -> u64 {
        self.operations.unwrap_or(1)
    }

    fn lifetime(&self, stacks: &[&Stack]) -> Option<Lifetime> {
        self.lifetimes.map(|estimator| estimator.lifetime(stacks.iter().copied()))
    }

    fn row(&self, Amount { objects, bytes }: Amount, lifetime: Option<&Lifetime>, text: String) -> Vec<String> {
        let operations = self.operations() as f64;
        let figures = match lifetime {
            Some(lifetime) => lifetime.shares().to_vec(),
            None => vec![size((bytes as f64 / operations).round() as u64)],
        };
        [vec![average(objects as f64 / operations)], figures, vec![text]].concat()
    }

    /// The site with its source; what it makes and why; where in the library; and for whom.
    fn rows(&self, group: &Group<'s>) -> Vec<Vec<String>> {
        let ((position, source), lifetime) = (group.place(), self.lifetime(&group.stacks));
        let share = 100.0 * group.amount.by(self.measure).0 as f64 / self.total.by(self.measure).0 as f64;
        let first = self.row(group.amount, lifetime.as_ref(), format!("{position}  {source}"));
        let second = match &lifetime {
            Some(lifetime) => below(&first, format!("  {}", group.fate(lifetime))),
            None => vec![format!("{share:.1}%"), String::new(), format!("  {}", group.description())],
        };
        let mut rows = vec![first, second];
        let inside = |stack: &Stack| {
            let innermost = self.stats.frames_of(stack).find(|frame| frame.position.line > 0)?;
            (group.site.inside.is_some() && !innermost.own).then_some(innermost)
        };
        // The nearest other function of the user's, past the one that has the row.
        let caller = |stack: &Stack| {
            let mut own = self.stats.frames_of(stack).filter(|frame| frame.own);
            let function = &own.next()?.function;
            own.find(|frame| frame.function != *function && frame.position != *position)
        };
        rows.extend(self.breakdown(group, "in", inside).take(MOST_PLACES_INSIDE).flatten());
        // Among lifetimes, a caller is of interest only if its objects end differently.
        let callers = self.breakdown(group, "from", caller).filter(|rows| lifetime.is_none() || rows.len() > 1);
        rows.extend(callers.take(MOST_CALLERS).flatten());
        rows
    }

    /// A row for each notable line that `pick` finds among the group's stacks, the largest first. A second row says where its
    /// objects die, if the group's don't.
    fn breakdown(
        &self,
        group: &Group<'s>,
        word: &str,
        pick: impl Fn(&Stack) -> Option<&'s Frame>,
    ) -> impl Iterator<Item = Vec<Vec<String>>> {
        let mut lines = BTreeMap::<_, Vec<_>>::new();
        for (stack, frame) in group.stacks.iter().filter_map(|&stack| Some((stack, pick(stack)?))) {
            lines
                .entry((&frame.position.file, frame.position.line, &frame.function, frame.own))
                .or_default()
                .push(stack);
        }
        let mut lines =
            Vec::from_iter(lines.into_iter().map(|(line, stacks)| (Amount::of(stacks.iter().copied()), line, stacks)));
        lines.retain(|(amount, ..)| amount.by(self.measure).0 >= self.total.by(self.measure).0.div_ceil(NOTABLE));
        lines.sort_by_key(|(amount, ..)| Reverse(amount.by(self.measure)));
        let verdict = self.lifetime(&group.stacks).map(|lifetime| lifetime.verdict());
        lines.into_iter().map(move |(amount, (file, line, function, own), stacks)| {
            let (file, lifetime) = (if own { file } else { base_name(file) }, self.lifetime(&stacks));
            let row =
                self.row(amount, lifetime.as_ref(), format!("  {word} {}  {file}:{line}", without_folders(function)));
            let differing = lifetime.map(|lifetime| lifetime.verdict()).filter(|own| Some(own) != verdict.as_ref());
            let second = differing.map(|own| below(&row, format!("    {own}")));
            [row].into_iter().chain(second).collect()
        })
    }
}

impl<'s> Group<'s> {
    /// A single inlined copy is shown at its call, as `-m` shows it.
    fn place(&self) -> (&'s Position, &'s str) {
        if self.copies > 1 { self.site.written() } else { (&self.site.position, &self.site.source) }
    }

    fn fate(&self, lifetime: &Lifetime) -> String {
        let made = match &self.site.inside {
            Some(function) => format!("inside {}", without_folders(function)),
            None => clip(&self.site.text, WIDEST_TEXT),
        };
        format!("{}; {made}, {} watched", lifetime.verdict(), count(lifetime.watched))
    }

    fn description(&self) -> String {
        let site = self.site;
        let origin = match &site.inlined {
            _ if self.copies > 1 => format!(" ({} copies, by inlining)", self.copies),
            Some(inlined) if inlined.from.file == site.position.file => {
                format!(" (inlined from line {})", inlined.from.line)
            }
            Some(inlined) => format!(" (inlined from {}:{})", inlined.from.file, inlined.from.line),
            None => String::new(),
        };
        let merged = (!site.merged.is_empty()).then(|| format!("; one object with {}", site.merged.join(", ")));
        let why = format!("{}{}{origin}", site.reason, merged.unwrap_or_default());
        let (text, ty) = (clip(&site.text, WIDEST_TEXT), clip(&site.ty, WIDEST_TEXT));
        match &site.inside {
            Some(function) => format!("allocated inside {function}"),
            // The source line shows an expression, and the reason needs the room.
            None if text.contains(['(', '{']) && text.len() + ty.len() + why.len() > ROOM => format!("{ty}: {why}"),
            None => format!("{text} ({ty}): {why}"),
        }
    }
}

/// `2.5 objects, 48 B`
pub fn per_operation(objects: u64, bytes: u64, operations: u64) -> String {
    let [objects, bytes] = [objects, bytes].map(|total| total as f64 / operations as f64);
    let objects = average(objects);
    format!("{objects} object{}, {}", if objects == "1" { "" } else { "s" }, size(bytes.round() as u64))
}
