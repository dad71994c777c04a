//! A run's statistics in the user's terms. Serialised, this is format 1 of `--stats-json`: see docs/statistics.md.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use goesc_check::TypeStyle;
use goesc_ir::{Placement, SiteId};
use goesc_syntax::{Pos, Symbol};
use goesc_vm::{Charge, Outcome, SiteRow, Statistics};
use serde::{Deserialize, Serialize};

use super::leaks::Leaks;
use super::text::clip;
use crate::cli::Escape;
use crate::hunt::Hunter;
use crate::load::Library;
use crate::session::Session;

pub const FORMAT: u64 = 1;

/// A row quotes this much of its line.
const LONGEST_SOURCE: usize = 200;

#[derive(Serialize, Deserialize, Clone)]
pub struct Stats {
    pub format: u64,
    pub escape: Escape,
    pub inlining: bool,
    #[serde(default)]
    pub ending: RunStatus,
    #[serde(default)]
    pub wall_ns: u64,
    /// The standard library that served.
    #[serde(default)]
    pub std: Library,
    /// The packages that ran other files than Go would build, since those need assembly.
    #[serde(default)]
    pub portable: Vec<String>,
    pub heap: HeapTotals,
    pub stack: StackTotals,
    pub gc: GcTotals,
    /// Most heap objects first.
    pub sites: Vec<Row>,
    /// Most bytes first.
    #[serde(default)]
    pub live: Vec<LiveObjects>,
    /// With `--leaks`.
    #[serde(flatten)]
    pub leaks: Option<Leaks>,
}

#[derive(Serialize, Deserialize, Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum RunStatus {
    #[default]
    Exited,
    Crashed,
    /// By a signal, or by a closed stdout.
    Interrupted,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct HeapTotals {
    pub objects: u64,
    pub bytes: u64,
    pub freed_objects: u64,
    pub live_objects: u64,
    #[serde(default)]
    pub live_bytes: u64,
    pub peak_bytes: u64,
    #[serde(default)]
    pub final_bytes: u64,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct StackTotals {
    pub objects: u64,
    pub bytes: u64,
    pub peak_bytes: u64,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct GcTotals {
    pub cycles: u64,
    pub pause_ns: u64,
    pub max_pause_ns: u64,
    #[serde(default)]
    pub collections: Vec<Collection>,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Collection {
    pub at_ns: u64,
    pub pause_ns: u64,
    pub bytes_before: u64,
    pub bytes_after: u64,
}

#[derive(Serialize, Deserialize, Clone, Default)]
pub struct Row {
    #[serde(flatten)]
    pub site: Site,
    #[serde(flatten)]
    pub counts: Counts,
    /// The site or call in the IR, for `explain`. A row that was read from a file has none.
    #[serde(skip)]
    pub charge: Option<Charge>,
}

#[derive(Serialize, Deserialize, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// A site as reports describe it. Copies with the same description, such as generic instances, share one row.
#[derive(Serialize, Deserialize, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    #[serde(flatten)]
    pub position: Position,
    pub function: String,
    pub text: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub placement: String,
    pub reason: String,
    #[serde(default)]
    pub source: String,
    /// The library function whose allocations are charged to this call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inside: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inlined: Option<Inlined>,
    /// The limit of Go's analysis that `--escape=precise` overcomes here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<String>,
}

/// Where the site of an inlined copy is written, and the function that has the copy.
#[derive(Serialize, Deserialize, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inlined {
    #[serde(flatten)]
    pub from: Position,
    pub into: String,
}

#[derive(Serialize, Deserialize, Clone, Copy, Default)]
#[serde(default)]
pub struct Counts {
    pub heap_objects: u64,
    pub heap_bytes: u64,
    pub stack_objects: u64,
    pub stack_bytes: u64,
    pub live_objects: u64,
    pub live_bytes: u64,
}

/// The objects of one type, from one site, that were reachable at the end.
#[derive(Serialize, Deserialize, Clone)]
pub struct LiveObjects {
    #[serde(rename = "type")]
    pub ty: String,
    pub objects: u64,
    pub bytes: u64,
    #[serde(flatten)]
    pub position: Position,
    pub function: String,
    pub text: String,
}

impl Stats {
    pub fn new(hunter: &Hunter, session: &Session, Outcome { ending, statistics: run, leaks }: &Outcome) -> Self {
        let (sites, live) = rows(hunter, &run.rows);
        let flags = &session.flags;
        Self {
            format: FORMAT,
            escape: flags.escape,
            inlining: !flags.gcflags.no_inlining,
            ending: match ending {
                goesc_vm::Ending::Exited(_) => RunStatus::Exited,
                goesc_vm::Ending::Crashed | goesc_vm::Ending::Refused(_) => RunStatus::Crashed,
                goesc_vm::Ending::Killed(_) => RunStatus::Interrupted,
            },
            wall_ns: nanoseconds(run.wall_time),
            std: session.finder.library(),
            portable: session.finder.portable_packages(),
            heap: HeapTotals {
                objects: run.heap.objects,
                bytes: run.heap.bytes,
                freed_objects: run.freed_objects,
                live_objects: run.live_objects,
                live_bytes: live.iter().map(|live| live.bytes).sum(),
                peak_bytes: run.peak_heap_bytes,
                final_bytes: run.final_heap_bytes,
            },
            stack: StackTotals { objects: run.stack.objects, bytes: run.stack.bytes, peak_bytes: run.peak_stack_bytes },
            gc: GcTotals::new(run),
            sites,
            live,
            leaks: leaks.as_ref().map(|found| Leaks::new(hunter, found)),
        }
    }
}

impl GcTotals {
    fn new(run: &Statistics) -> Self {
        let collection = |&goesc_vm::Collection { at, pause, bytes_before, bytes_after }| Collection {
            at_ns: nanoseconds(at),
            pause_ns: nanoseconds(pause),
            bytes_before,
            bytes_after,
        };
        Self {
            cycles: run.cycles,
            pause_ns: nanoseconds(run.pause),
            max_pause_ns: nanoseconds(run.max_pause),
            collections: run.collections.iter().map(collection).collect(),
        }
    }
}

fn nanoseconds(duration: Duration) -> u64 {
    duration.as_nanos() as u64
}

fn rows(hunter: &Hunter, counted: &[SiteRow]) -> (Vec<Row>, Vec<LiveObjects>) {
    let (mut rows, mut live) = (BTreeMap::<Site, Row>::new(), BTreeMap::<(Site, String), LiveObjects>::new());
    for row in counted {
        let site = Site::new(hunter, row.charge);
        let first = || Row { site: site.clone(), counts: Counts::default(), charge: Some(row.charge) };
        let counts = &mut rows.entry(site.clone()).or_insert_with(first).counts;
        counts.heap_objects += row.heap.objects;
        counts.heap_bytes += row.heap.bytes;
        counts.stack_objects += row.stack.objects;
        counts.stack_bytes += row.stack.bytes;
        for &(ty, count) in &row.live {
            counts.live_objects += count.objects;
            counts.live_bytes += count.bytes;
            let own = if site.ty.is_empty() { "(internal)" } else { &site.ty };
            let ty = ty.map_or_else(|| own.to_owned(), |ty| hunter.program.types().display(ty, TypeStyle::Reflect));
            let Site { position, function, text, .. } = site.clone();
            let first = LiveObjects { ty: ty.clone(), objects: 0, bytes: 0, position, function, text };
            let sum = live.entry((site.clone(), ty)).or_insert(first);
            (sum.objects, sum.bytes) = (sum.objects + count.objects, sum.bytes + count.bytes);
        }
    }
    let (mut rows, mut live) = (Vec::from_iter(rows.into_values()), Vec::from_iter(live.into_values()));
    rows.sort_by_key(|Row { counts, .. }| Reverse((counts.heap_objects, counts.heap_bytes, counts.stack_objects)));
    live.sort_by_key(|live| Reverse(live.bytes));
    (rows, live)
}

impl Site {
    pub(super) fn new(hunter: &Hunter, charge: Charge) -> Self {
        match charge {
            Charge::Site(site) => Self::of_site(hunter, site),
            Charge::Call { function, pos, inside } => {
                let function = hunter.program.ir().funcs[function].name.clone();
                Self { function, ..Self::of_library(hunter, pos, inside) }
            }
            Charge::Library { inside } => Self::of_library(hunter, Pos::NONE, inside),
        }
    }

    fn of_site(hunter: &Hunter, id: SiteId) -> Self {
        let program = &hunter.program;
        let (site, funcs) = (&program.ir().sites[id], &program.ir().funcs);
        let host = site.inlined_at.and(program.site_func(id));
        let ty = hunter.allocation(id).map_or(site.ty, |allocation| allocation.ty);
        Self {
            function: funcs[site.written_in].name.clone(),
            text: hunter.site_text(id),
            ty: program.types().display(ty, TypeStyle::Reflect),
            placement: if site.placement == Placement::Heap { "heap" } else { "stack" }.to_owned(),
            reason: hunter.reason(id),
            inlined: host.map(|host| Inlined { from: Position::of(hunter, site.pos), into: funcs[host].name.clone() }),
            limit: program.limit(id).map(|limit| limit.name().to_owned()),
            ..Self::at(hunter, site.inlined_at.unwrap_or(site.pos))
        }
    }

    fn of_library(hunter: &Hunter, pos: Pos, inside: Option<Symbol>) -> Self {
        let name = inside.map_or("runtime", Symbol::as_str);
        Self {
            text: name.to_owned(),
            placement: "heap".to_owned(),
            reason: "allocated inside the library".to_owned(),
            inside: Some(name.to_owned()),
            ..Self::at(hunter, pos)
        }
    }

    pub(super) fn at(hunter: &Hunter, pos: Pos) -> Self {
        let source = hunter.line_text(pos).unwrap_or_default();
        Self { position: Position::of(hunter, pos), source: clip(source.trim(), LONGEST_SOURCE), ..Self::default() }
    }

    /// The fields that identify a site, whichever `--escape` mode it ran in.
    pub fn identity(&self) -> impl Ord + '_ {
        (&self.position, &self.text, &self.ty, &self.inside, self.inlined.as_ref().map(|inlined| &inlined.from))
    }
}

impl Position {
    pub(super) fn of(hunter: &Hunter, pos: Pos) -> Self {
        let location = hunter.sources().location(pos);
        Self { file: file_name(location.file), line: location.line, column: location.column }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column > 0 { write!(f, ":{}", self.column) } else { Ok(()) }
    }
}

/// A file's name as reports show it.
pub fn file_name(name: Symbol) -> String {
    name.as_str().trim_start_matches("./").to_owned()
}
