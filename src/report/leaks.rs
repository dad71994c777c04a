//! What `--leaks` found, in the user's terms: the fields that it adds to the statistics, and the text that it prints.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use goesc_vm::Count;
use goesc_vm::findings::{self, Place};
use serde::{Deserialize, Serialize};

use super::stats::{Position, Site};
use super::text::{WIDTH, clip, count, counted, page, size, table};
use crate::hunt::Hunter;

/// An entry lists this many of the sites that made its objects.
const MOST_SITES: usize = 10;
/// The text has this many entries of each kind, and this many lines of each sort below one.
const ENTRIES_SHOWN: usize = 5;
const DETAILS_SHOWN: usize = 2;
/// It leaves out what is less than one part in this many of the heap, or of its entry.
const LEAST_ENTRY_SHARE: u64 = 100;
const LEAST_DETAIL_SHARE: u64 = 10;

#[derive(Serialize, Deserialize, Clone)]
pub struct Leaks {
    pub largest_live: Amount,
    pub retained: Vec<Retained>,
    pub stuck: Vec<Stuck>,
}

#[derive(Serialize, Deserialize, Clone, Copy, Default)]
pub struct Amount {
    pub bytes: u64,
    pub objects: u64,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Retained {
    pub path: String,
    #[serde(flatten)]
    pub amount: Amount,
    pub shared_bytes: u64,
    pub parts: Vec<Part>,
    pub also: Vec<OtherHolder>,
    pub sites: Vec<Maker>,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Part {
    pub path: String,
    #[serde(flatten)]
    pub amount: Amount,
}

/// The objects at `path` are held by `holder` too.
#[derive(Serialize, Deserialize, Clone)]
pub struct OtherHolder {
    pub path: String,
    pub holder: String,
}

/// A site, with those of its objects that an entry has.
#[derive(Serialize, Deserialize, Clone)]
pub struct Maker {
    #[serde(flatten)]
    pub at: Call,
    pub text: String,
    #[serde(rename = "type")]
    pub ty: String,
    #[serde(flatten)]
    pub amount: Amount,
}

#[derive(Serialize, Deserialize, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    #[serde(flatten)]
    pub position: Position,
    pub function: String,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Stuck {
    #[serde(flatten)]
    pub at: Call,
    pub source: String,
    pub state: String,
    pub goroutines: u64,
    #[serde(flatten)]
    pub amount: Amount,
    pub stack_bytes: u64,
    pub started: Vec<Start>,
    pub calls: Vec<Call>,
    pub holds: Vec<Retained>,
}

/// A `go` statement.
#[derive(Serialize, Deserialize, Clone)]
pub struct Start {
    #[serde(flatten)]
    pub at: Call,
    pub goroutines: u64,
}

impl From<Count> for Amount {
    fn from(Count { objects, bytes }: Count) -> Self {
        Self { bytes, objects }
    }
}

impl Leaks {
    pub fn new(hunter: &Hunter, found: &findings::Leaks) -> Self {
        Self {
            largest_live: found.largest.into(),
            retained: found.retained.iter().map(|entry| Retained::new(hunter, entry)).collect(),
            stuck: found.stuck.iter().map(|entry| Stuck::new(hunter, entry)).collect(),
        }
    }

    /// As for one run after another: the larger heap's holders, and the stuck goroutines of both.
    pub fn merged(mut self, later: Leaks) -> Leaks {
        if later.largest_live.bytes > self.largest_live.bytes {
            (self.largest_live, self.retained) = (later.largest_live, later.retained);
        }
        self.stuck.extend(later.stuck);
        self.stuck.sort_by_key(|entry| Reverse((entry.amount.bytes, entry.goroutines)));
        self
    }
}

impl Retained {
    fn new(hunter: &Hunter, found: &findings::Retained) -> Self {
        let mut by_site = BTreeMap::<_, Count>::new();
        for &(charge, count) in &found.sites {
            let Site { position, function, text, ty, inlined, .. } = Site::new(hunter, charge);
            // The copies of an inlined site are one line of source.
            let position =
                inlined.filter(|_| is_written_by_user(hunter, charge)).map_or(position, |inlined| inlined.from);
            by_site.entry((Call { position, function }, text, ty)).or_default().merge(count);
        }
        let maker = |((at, text, ty), count): (_, Count)| Maker { at, text, ty, amount: count.into() };
        let mut sites = Vec::from_iter(by_site.into_iter().map(maker));
        sites.sort_by_key(|site| Reverse(site.amount.bytes));
        sites.truncate(MOST_SITES);
        Self {
            path: found.path.clone(),
            amount: found.count.into(),
            shared_bytes: found.shared_bytes,
            parts: found.parts.iter().cloned().map(|(path, count)| Part { path, amount: count.into() }).collect(),
            also: found.also.iter().cloned().map(|(path, holder)| OtherHolder { path, holder }).collect(),
            sites,
        }
    }
}

fn is_written_by_user(hunter: &Hunter, charge: goesc_vm::Charge) -> bool {
    matches!(charge, goesc_vm::Charge::Site(site) if hunter.program.is_user_code(hunter.program.ir().sites[site].written_in))
}

impl Stuck {
    fn new(hunter: &Hunter, found: &findings::Stuck) -> Self {
        let call = |(func, pos): Place| Call {
            position: Position::of(hunter, pos),
            function: hunter.program.ir().funcs[func].name.clone(),
        };
        Self {
            at: call(found.place),
            source: Site::at(hunter, found.place.1).source,
            state: found.state.clone(),
            goroutines: found.goroutines,
            amount: found.count.into(),
            stack_bytes: found.stack_bytes,
            started: found.started.iter().map(|&(place, goroutines)| Start { at: call(place), goroutines }).collect(),
            calls: found.calls.iter().copied().map(call).collect(),
            holds: found.holds.iter().map(|entry| Retained::new(hunter, entry)).collect(),
        }
    }
}

/// The text.
impl Leaks {
    pub fn text(&self) -> String {
        let Amount { bytes, objects } = self.largest_live;
        let mut lines =
            vec![format!("goesc: at its largest, the live heap was {} in {}", size(bytes), counted(objects, "object"))];
        let large = self.retained.iter().filter(|entry| entry.amount.bytes * LEAST_ENTRY_SHARE >= bytes);
        let rows = large.take(ENTRIES_SHOWN).flat_map(|entry| {
            let first = vec![size(entry.amount.bytes), count(entry.amount.objects), entry.path.clone()];
            with_details(first, entry.details())
        });
        lines.extend(section(["bytes", "objects", "held by"], rows.collect()));
        lines.push(String::new());
        let goroutines: u64 = self.stuck.iter().map(|entry| entry.goroutines).sum();
        lines.push(match goroutines {
            0 => "No goroutine is stuck.".to_owned(),
            _ => format!("{} can never go on.", counted(goroutines, "goroutine")),
        });
        let rows = self.stuck.iter().take(ENTRIES_SHOWN).flat_map(|entry| {
            let place =
                format!("{}:{}  {}", entry.at.position.file, entry.at.position.line, clip(&entry.source, WIDTH / 2));
            with_details(vec![size(entry.amount.bytes), count(entry.goroutines), place], entry.details())
        });
        lines.extend(section(["bytes", "goroutines", "waiting at"], rows.collect()));
        if let Some(rest @ 1..) = self.stuck.len().checked_sub(ENTRIES_SHOWN) {
            lines
                .push(format!("The others wait at {}. --stats-json has them all.", counted(rest as u64, "more place")));
        }
        page(&lines)
    }
}

fn with_details(first: Vec<String>, details: Vec<String>) -> impl Iterator<Item = Vec<String>> {
    [first].into_iter().chain(details.into_iter().map(|line| vec![String::new(), String::new(), format!("  {line}")]))
}

/// A table after an empty line, or nothing if it has no rows.
fn section(header: [&str; 3], mut rows: Vec<Vec<String>>) -> Vec<String> {
    if rows.is_empty() {
        return Vec::new();
    }
    rows.insert(0, header.map(str::to_owned).to_vec());
    [String::new()].into_iter().chain(table(&rows, |column| column < 2)).collect()
}

impl Retained {
    fn details(&self) -> Vec<String> {
        let part = |part: &Part| {
            format!("{} in {}", size(part.amount.bytes), part.path.strip_prefix(&self.path).unwrap_or(&part.path))
        };
        let mut lines =
            Vec::from_iter((!self.parts.is_empty()).then(|| Vec::from_iter(self.parts.iter().map(part)).join(", ")));
        lines.extend(self.makers());
        lines.extend(self.also.iter().take(DETAILS_SHOWN).map(|OtherHolder { path, holder }| {
            match *path == self.path {
                true => format!("also held by {holder}"),
                false => format!("{path} is also held by {holder}"),
            }
        }));
        if self.shared_bytes * LEAST_DETAIL_SHARE >= self.amount.bytes {
            lines.push(format!("{} would stay alive without this path", size(self.shared_bytes)));
        }
        lines
    }

    fn makers(&self) -> impl Iterator<Item = String> {
        let large = self
            .sites
            .iter()
            .enumerate()
            .filter(|(index, site)| *index == 0 || site.amount.bytes * LEAST_DETAIL_SHARE >= self.amount.bytes);
        large.take(DETAILS_SHOWN).map(|(_, Maker { at, text, amount, .. })| match at.function.is_empty() {
            true => format!("{} made inside {text}", size(amount.bytes)),
            false => format!("{} made at {}  {}", size(amount.bytes), at.position, clip(text, WIDTH / 2)),
        })
    }
}

impl Stuck {
    fn details(&self) -> Vec<String> {
        let mut lines = vec![format!("{}, in {}", self.state, self.at.function)];
        lines.extend(self.started.iter().take(DETAILS_SHOWN).map(|Start { at, .. }| {
            format!("started at {}:{}, in {}", at.position.file, at.position.line, at.function)
        }));
        for held in self
            .holds
            .iter()
            .filter(|held| held.amount.bytes * LEAST_DETAIL_SHARE >= self.amount.bytes)
            .take(DETAILS_SHOWN)
        {
            lines.push(format!("{} held by {}", size(held.amount.bytes), held.path));
            lines.extend(held.makers().map(|line| format!("  {line}")));
        }
        lines
    }
}
