//! A run's statistics in the user's terms. Serialised, this is format 2 of `--stats-json`: see docs/statistics.md.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use goesc_check::TypeStyle;
use goesc_ir::{FuncId, Placement, SiteId};
use goesc_syntax::{Pos, Symbol};
use goesc_vm::{Charge, Count, Outcome, SiteRow, Statistics};
use serde::{Deserialize, Serialize};

use super::leaks::Leaks;
use super::lifetimes::{Fate, Lifetime};
use super::merge::merged_live;
use super::text::clip;
use crate::cli::Escape;
use crate::hunt::Hunter;
use crate::load::Library;
use crate::session::Session;

pub const FORMAT: u64 = 2;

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
    pub stack: FrameTotals,
    #[serde(default)]
    pub region: FrameTotals,
    pub gc: GcTotals,
    /// Most heap objects first.
    pub sites: Vec<Row>,
    /// Most bytes first.
    #[serde(default)]
    pub live: Vec<LiveObjects>,
    #[serde(default)]
    pub benchmarks: Vec<Benchmark>,
    /// Every heap object is in exactly one. In the order of their sites.
    #[serde(default)]
    pub stacks: Vec<Stack>,
    /// A tree, with each caller before its callees.
    #[serde(default)]
    pub calls: Vec<Call>,
    #[serde(default)]
    pub frames: Vec<Frame>,
    /// With `--lifetimes`, as every field of this name is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifetime: Option<Lifetime>,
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
    /// The part that was allocated before `main` began.
    #[serde(default)]
    pub init_objects: u64,
    #[serde(default)]
    pub init_bytes: u64,
    pub freed_objects: u64,
    pub live_objects: u64,
    #[serde(default)]
    pub live_bytes: u64,
    pub peak_bytes: u64,
    #[serde(default)]
    pub final_bytes: u64,
}

/// The objects that end with a call: those in frames, or those in regions.
#[derive(Serialize, Deserialize, Clone, Default)]
pub struct FrameTotals {
    pub objects: u64,
    pub bytes: u64,
    /// The most memory that was set aside at once, whether or not it was used.
    #[serde(alias = "peak_bytes")]
    pub reserved_bytes: u64,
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
    /// A site that made no heap object has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifetime: Option<Lifetime>,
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
    /// The other variables that share this one's heap object, which is counted at the first of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub merged: Vec<String>,
}

/// Where the site of an inlined copy is written, and the function that has the copy.
#[derive(Serialize, Deserialize, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inlined {
    #[serde(flatten)]
    pub from: Position,
    pub into: String,
    #[serde(default)]
    pub source: String,
}

#[derive(Serialize, Deserialize, Clone, Copy, Default)]
#[serde(default)]
pub struct Counts {
    pub heap_objects: u64,
    pub heap_bytes: u64,
    pub stack_objects: u64,
    pub stack_bytes: u64,
    pub region_objects: u64,
    pub region_bytes: u64,
    pub init_objects: u64,
    pub init_bytes: u64,
    pub live_objects: u64,
    pub live_bytes: u64,
}

/// The heap objects that one site made under one call stack.
#[derive(Serialize, Deserialize, Clone)]
pub struct Stack {
    /// An index in `Stats::sites`.
    pub site: usize,
    /// The innermost call, as an index in `Stats::calls`. `Stats::frames_of` follows it outward.
    pub call: Option<usize>,
    pub heap_objects: u64,
    pub heap_bytes: u64,
    /// Always zero in a benchmark's stacks.
    pub live_objects: u64,
    pub live_bytes: u64,
    /// Only the run's own stacks have these two, and only if any of their objects was watched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifetime: Option<Lifetime>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fates: Vec<Fate>,
}

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Call {
    /// An index in `Stats::frames`.
    pub frame: usize,
    /// An index in `Stats::calls`. The first call of a goroutine has none.
    pub caller: Option<usize>,
}

/// A place in a function, where it calls another or allocates. A native has no position.
#[derive(Serialize, Deserialize, Clone, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    pub function: String,
    #[serde(flatten)]
    pub position: Position,
    /// It is in the user's own code, and not in a dependency or the standard library.
    pub own: bool,
}

/// What was allocated in the timed part of the rounds whose results a benchmark printed. The figures are totals.
#[derive(Serialize, Deserialize, Clone)]
pub struct Benchmark {
    pub package: String,
    pub name: String,
    pub operations: u64,
    pub heap_objects: u64,
    pub heap_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifetime: Option<Lifetime>,
    pub sites: Vec<SiteShare>,
    pub stacks: Vec<Stack>,
}

#[derive(Serialize, Deserialize, Clone, Copy)]
pub struct SiteShare {
    /// An index in `Stats::sites`.
    pub site: usize,
    pub heap_objects: u64,
    pub heap_bytes: u64,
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
    /// `package` is the one under test, if any is.
    pub fn new(hunter: &Hunter, session: &Session, outcome: &Outcome, package: &str) -> Self {
        let (Outcome { ending, statistics: run, .. }, flags) = (outcome, &session.flags);
        let (sites, site_indices, live) = rows(hunter, run);
        let frame_totals = |Count { objects, bytes }, reserved_bytes| FrameTotals { objects, bytes, reserved_bytes };
        let (benchmarks, stacks, calls, frames) = Default::default();
        let mut stats = Self {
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
                init_objects: sites.iter().map(|row| row.counts.init_objects).sum(),
                init_bytes: sites.iter().map(|row| row.counts.init_bytes).sum(),
                freed_objects: run.freed_objects,
                live_objects: run.live_objects,
                live_bytes: live.iter().map(|live| live.bytes).sum(),
                peak_bytes: run.peak_heap_bytes,
                final_bytes: run.final_heap_bytes,
            },
            stack: frame_totals(run.stack, run.reserved_stack_bytes),
            region: frame_totals(run.region, run.reserved_region_bytes),
            gc: GcTotals::new(run),
            sites,
            live,
            benchmarks,
            stacks,
            calls,
            frames,
            lifetime: run.has_fates.then(Lifetime::default),
            leaks: outcome.leaks.as_ref().map(|found| Leaks::new(hunter, found)),
        };
        stats.add_stacks(hunter, run, &site_indices, package);
        stats.estimate_lifetimes();
        stats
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

/// The rows of the sites that ran, the index among them of each of the run's own rows, and what is live.
fn rows(hunter: &Hunter, run: &Statistics) -> (Vec<Row>, Vec<Option<usize>>, Vec<LiveObjects>) {
    let mut init = vec![Count::default(); run.rows.len()];
    run.stacks.iter().for_each(|stack| init[stack.site].merge(stack.init));
    let own: Vec<_> = run.rows.iter().zip(init).map(|(row, init)| Row::new(hunter, row, init)).collect();
    let guests = own.iter().flatten().flat_map(|row| row.merged_variables(hunter));
    let rows = Row::ranked(own.iter().flatten().cloned().chain(guests));
    let indices = Row::indices(&rows);
    let indices = own.iter().map(|row| row.as_ref().map(|row| indices[&row.site])).collect();
    let mut live = Vec::new();
    for (counted, Row { site, .. }) in
        run.rows.iter().zip(&own).filter_map(|(counted, row)| Some((counted, row.as_ref()?)))
    {
        for &(ty, Count { objects, bytes }) in &counted.live {
            let own = if site.ty.is_empty() { "(internal)" } else { &site.ty };
            let ty = ty.map_or_else(|| own.to_owned(), |ty| hunter.program.types().display(ty, TypeStyle::Reflect));
            let Site { position, function, text, .. } = site.clone();
            live.push(LiveObjects { ty, objects, bytes, position, function, text });
        }
    }
    (rows, indices, merged_live(live.into_iter()))
}

impl Row {
    /// `None` if it counted nothing.
    fn new(hunter: &Hunter, &SiteRow { charge, heap, stack, region, ref live }: &SiteRow, init: Count) -> Option<Self> {
        let mut site = (heap.objects + stack.objects + region.objects > 0).then(|| Site::new(hunter, charge))?;
        // Whether a caller lends its region is known only as the program runs.
        if region.objects > 0 {
            "region".clone_into(&mut site.placement);
        }
        let counts = Counts {
            heap_objects: heap.objects,
            heap_bytes: heap.bytes,
            stack_objects: stack.objects,
            stack_bytes: stack.bytes,
            region_objects: region.objects,
            region_bytes: region.bytes,
            init_objects: init.objects,
            init_bytes: init.bytes,
            live_objects: live.iter().map(|(_, count)| count.objects).sum(),
            live_bytes: live.iter().map(|(_, count)| count.bytes).sum(),
        };
        Some(Self { site, counts, lifetime: None, charge: Some(charge) })
    }

    /// Empty rows for the variables that live in this one's objects.
    fn merged_variables(&self, hunter: &Hunter) -> Vec<Self> {
        let Some(Charge::Site(host)) = self.charge else { return Vec::new() };
        let row = |id| Self { site: Site::of_site(hunter, id), charge: Some(Charge::Site(id)), ..Self::default() };
        hunter.merged_with(host).into_iter().map(row).collect()
    }

    /// One row for each site, most heap objects first.
    pub(super) fn ranked(rows: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut sums = BTreeMap::new();
        for row in rows {
            sums.entry(row.site.clone()).and_modify(|sum: &mut Self| sum.counts.add(row.counts)).or_insert(row);
        }
        let mut rows = Vec::from_iter(sums.into_values());
        rows.sort_by_key(|Row { counts, .. }| {
            Reverse((counts.heap_objects, counts.heap_bytes, counts.stack_objects + counts.region_objects))
        });
        rows
    }

    pub(super) fn indices(rows: &[Self]) -> BTreeMap<&Site, usize> {
        rows.iter().enumerate().map(|(index, row)| (&row.site, index)).collect()
    }
}

impl Counts {
    fn add(&mut self, more: Self) {
        self.heap_objects += more.heap_objects;
        self.heap_bytes += more.heap_bytes;
        self.stack_objects += more.stack_objects;
        self.stack_bytes += more.stack_bytes;
        self.region_objects += more.region_objects;
        self.region_bytes += more.region_bytes;
        self.init_objects += more.init_objects;
        self.init_bytes += more.init_bytes;
        self.live_objects += more.live_objects;
        self.live_bytes += more.live_bytes;
    }
}

impl Site {
    pub(super) fn new(hunter: &Hunter, charge: Charge) -> Self {
        match charge {
            Charge::Site(site) => Self::of_site(hunter, site),
            Charge::Call { function, pos, inside } => {
                let function = hunter.program.ir().funcs[function].name.clone();
                Self { function, ..Self::of_library(hunter, pos, inside) }
            }
            Charge::Library { inside, pos } => Self::of_library(hunter, pos, inside),
        }
    }

    fn of_site(hunter: &Hunter, id: SiteId) -> Self {
        let program = &hunter.program;
        let (site, funcs) = (&program.ir().sites[id], &program.ir().funcs);
        // A copy in a wrapper has no call in the source, so it is shown where it is written.
        let inlined_at = site.inlined_at.filter(|&call| hunter.location(call).is_some());
        let inlined = |host: FuncId| {
            let Self { position: from, source, .. } = Self::at(hunter, site.pos);
            Inlined { from, into: funcs[host].name.clone(), source }
        };
        let placement = match site.placement {
            Placement::Heap | Placement::Caller => "heap",
            Placement::Frame | Placement::Free => "stack",
            Placement::Region => "region",
        };
        let ty = hunter.allocation(id).map_or(site.ty, |allocation| allocation.ty);
        Self {
            function: funcs[site.written_in].name.clone(),
            text: hunter.site_text(id),
            ty: program.types().display(ty, TypeStyle::Reflect),
            placement: placement.to_owned(),
            reason: hunter.reason(id),
            inlined: inlined_at.and(program.site_func(id)).map(inlined),
            merged: hunter.merged_with(id).into_iter().map(|other| hunter.site_text(other)).collect(),
            limit: program.limit(id).map(|limit| limit.name().to_owned()),
            ..Self::at(hunter, inlined_at.unwrap_or(site.pos))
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

    /// Where it is written, and that line. For an inlined copy, that is not its `position`.
    pub fn written(&self) -> (&Position, &str) {
        self.inlined.as_ref().map_or((&self.position, &self.source), |inlined| (&inlined.from, &inlined.source))
    }

    /// The fields that the inlined copies of one site have in common.
    pub fn as_written(&self) -> impl Ord + '_ {
        (self.written().0, &self.text, &self.ty, &self.inside)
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
