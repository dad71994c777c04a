//! A run's statistics in the user's terms. Serialised, this is format 1 of `--stats-json`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use goesc_analysis::Program;
use goesc_check::TypeStyle;
use goesc_ir::{Placement, SiteId};
use goesc_syntax::{Pos, Symbol};
use goesc_vm::{Charge, Statistics};
use serde::{Deserialize, Serialize};

use crate::cli::{BuildFlags, Escape};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Stats {
    pub format: u32,
    pub escape: Escape,
    pub inlining: bool,
    pub wall_ns: u64,
    pub heap: Heap,
    pub stack: Stack,
    pub gc: Gc,
    /// Most heap bytes first.
    pub sites: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub struct Heap {
    pub objects: u64,
    pub bytes: u64,
    pub freed_objects: u64,
    pub live_objects: u64,
    pub peak_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Stack {
    pub objects: u64,
    pub bytes: u64,
    pub peak_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Gc {
    pub cycles: u64,
    pub pause_ns: u64,
    pub max_pause_ns: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    #[serde(flatten)]
    pub site: Site,
    #[serde(flatten)]
    pub counts: Counts,
}

/// Copies of a site that read the same share one row.
#[derive(Serialize, Deserialize, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub function: String,
    pub text: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub placement: String,
    pub reason: String,
    /// The library function whose allocations are charged to this call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inside: Option<String>,
}

#[derive(Serialize, Deserialize, Clone, Copy, Default)]
pub struct Counts {
    pub heap_objects: u64,
    pub heap_bytes: u64,
    pub stack_objects: u64,
    pub stack_bytes: u64,
}

impl Stats {
    pub fn new(program: &Program, flags: &BuildFlags, run: &Statistics) -> Self {
        let mut merged = BTreeMap::<Site, Counts>::new();
        for row in run.rows.iter().filter(|row| row.heap.objects + row.stack.objects > 0) {
            let counts = merged.entry(Site::new(program, row.charge)).or_default();
            counts.heap_objects += row.heap.objects;
            counts.heap_bytes += row.heap.bytes;
            counts.stack_objects += row.stack.objects;
            counts.stack_bytes += row.stack.bytes;
        }
        let mut sites: Vec<_> = merged.into_iter().map(|(site, counts)| Row { site, counts }).collect();
        sites.sort_by_key(|row| Reverse((row.counts.heap_bytes, row.counts.stack_objects)));
        let nanoseconds = |duration: std::time::Duration| duration.as_nanos() as u64;
        Self {
            format: FORMAT,
            escape: flags.escape,
            inlining: !flags.gcflags.no_inlining,
            wall_ns: nanoseconds(run.wall_time),
            heap: Heap {
                objects: run.heap.objects,
                bytes: run.heap.bytes,
                freed_objects: run.freed_objects,
                live_objects: run.live_objects,
                peak_bytes: run.peak_heap_bytes,
            },
            stack: Stack { objects: run.stack.objects, bytes: run.stack.bytes, peak_bytes: run.peak_stack_bytes },
            gc: Gc { cycles: run.cycles, pause_ns: nanoseconds(run.pause), max_pause_ns: nanoseconds(run.max_pause) },
            sites,
        }
    }
}

impl Site {
    pub fn new(program: &Program, charge: Charge) -> Self {
        match charge {
            Charge::Site(site) => Self::of_site(program, site),
            Charge::Call { function, pos, inside } => {
                Self { function: program.ir().funcs[function].name.clone(), ..Self::of_library(program, pos, inside) }
            }
            Charge::Library { inside } => Self::of_library(program, Pos::NONE, inside),
        }
    }

    fn of_site(program: &Program, id: SiteId) -> Self {
        let site = program.ir().sites[id].clone();
        Self {
            function: program.ir().funcs[site.written_in].name.clone(),
            text: program.site_text(id),
            ty: program.types().display(site.ty, TypeStyle::Reflect),
            placement: if site.placement == Placement::Heap { "heap" } else { "stack" }.to_owned(),
            reason: program.site_reason(id),
            ..Self::at(program, site.inlined_at.unwrap_or(site.pos))
        }
    }

    fn of_library(program: &Program, pos: Pos, inside: Option<Symbol>) -> Self {
        let name = inside.map_or("runtime", Symbol::as_str);
        Self {
            text: name.to_owned(),
            placement: "heap".to_owned(),
            reason: "inside the library".to_owned(),
            inside: Some(name.to_owned()),
            ..Self::at(program, pos)
        }
    }

    fn at(program: &Program, pos: Pos) -> Self {
        let location = program.sources().location(pos);
        let file = location.file.as_str().trim_start_matches("./").to_owned();
        Self { file, line: location.line, column: location.column, ..Self::default() }
    }
}
