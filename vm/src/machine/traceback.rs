//! Stack traces, and the program counters that `runtime.Callers` hands out.

use std::collections::VecDeque;
use std::fmt::Write;
use std::path::Path;

use goesc_ir::{FuncId, FuncKind, Ir};
use goesc_runtime::Text;
use goesc_syntax::Pos;

use super::frame::Frames;
use super::scheduler::{Goroutine, Role, Scheduler, Status};
use super::{GoroutineId, Machine};
use crate::frontend::FrontEnd;
use crate::image::{Image, Ip};

/// A long trace shows this many calls at each end.
const CALLS_AT_EACH_END: usize = 50;

/// Which goroutines a crash shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    None,
    Running,
    All,
}

impl Detail {
    pub fn from_environment() -> Detail {
        Detail::from_name(&std::env::var("GOTRACEBACK").unwrap_or_default())
    }

    /// Reads a value of GOTRACEBACK.
    pub fn from_name(name: &str) -> Detail {
        match name {
            "none" | "0" => Detail::None,
            "" | "single" => Detail::Running,
            _ => Detail::All,
        }
    }
}

/// A place in a function. As a program counter, it is one word: the function, and the distance from its start in the
/// source. So an inlined call has its own, and a function's counters are a range that begins at its entry.
#[derive(Clone, Copy)]
pub struct Pc {
    pub func: FuncId,
    pub pos: Pos,
}

impl Pc {
    /// Go code often subtracts one from a program counter, which these low bits absorb.
    const SLACK_BITS: u32 = 2;
    const FUNC_SHIFT: u32 = Self::SLACK_BITS + u32::BITS;

    pub fn entry_word(func: FuncId) -> u64 {
        (u64::from(func.0) + 1) << Self::FUNC_SHIFT
    }

    pub fn word(self, ir: &Ir) -> u64 {
        let distance = if self.is_inside(ir) { self.pos.0.wrapping_sub(ir.funcs[self.func].pos.0) } else { 0 };
        Self::entry_word(self.func) | u64::from(distance) << Self::SLACK_BITS | 2
    }

    pub fn from_word(word: u64, ir: &Ir) -> Option<Pc> {
        let func = FuncId((word >> Self::FUNC_SHIFT).checked_sub(1)? as u32);
        let pos = Pos(ir.funcs.get(func)?.pos.0.wrapping_add((word >> Self::SLACK_BITS) as u32));
        Some(Pc { func, pos }).filter(|pc| pc.is_inside(ir))
    }

    /// A package's initialiser has code from all its files.
    fn is_inside(self, ir: &Ir) -> bool {
        let func = &ir.funcs[self.func];
        // Deferred calls and a return without a statement are all that can happen at the closing brace.
        let end = func.end.plus(usize::from(func.has_defer || func.results.is_empty()));
        func.kind == FuncKind::Initializer || self.pos == func.pos || (func.pos..end).contains(&self.pos)
    }
}

impl Machine<'_> {
    /// The frames of any goroutine that is alive, innermost first.
    pub fn frames_of(&self, id: GoroutineId) -> Frames {
        if id == self.scheduler.current { self.registers.frames() } else { self.scheduler[id].frames() }
    }
}

/// Turns frames into places in the source.
pub struct Tracer<'m, 'a> {
    pub(super) front: &'m FrontEnd<'a>,
    pub(super) image: &'m Image,
    pub(super) source_folder: &'m Path,
}

impl Tracer<'_, '_> {
    /// The calls that are under way in `frames`, innermost first, without wrappers.
    pub fn calls(&self, frames: Frames) -> impl Iterator<Item = Pc> {
        frames.flat_map(|(ip, _)| self.calls_at(ip))
    }

    /// The same for one frame, which waits at `ip`.
    pub fn calls_at(&self, ip: Ip) -> impl Iterator<Item = Pc> {
        let calls = self.image.function_at(ip).calls_at(ip);
        calls
            .filter(|&(func, _)| self.front.ir().funcs[func].kind != FuncKind::Wrapper)
            .map(|(func, pos)| Pc { func, pos })
    }

    pub fn declaration(&self, func: FuncId) -> Pc {
        Pc { func, pos: self.front.ir().funcs[func].pos }
    }

    /// The file and line of `pc`. As in Go, a file that was read from disk has its absolute path, and one that a
    /// `//line` directive names is as the directive has it.
    pub fn file_and_line(&self, pc: Pc) -> (String, u32) {
        let (func, sources) = (&self.front.ir().funcs[pc.func], self.front.sources());
        let pos = if pc.pos.is_known() { pc.pos } else { func.pos };
        let location = sources.location(pos);
        let shown = Path::new(location.file.as_str());
        let on_disk = sources.file_at(pos).filter(|_| !func.traits.is_embedded);
        let path =
            on_disk.map(|file| Path::new(sources.file(file).name.as_str())).and_then(|read| match read == shown {
                true => std::path::absolute(self.source_folder.join(read)).ok(),
                false => shown.strip_prefix(read.parent()?).ok().map(Path::to_owned),
            });
        (path.as_deref().unwrap_or(shown).display().to_string(), location.line)
    }

    /// The trace of the running goroutine, less `skip` calls, and then those of the others if `all`. Every place has
    /// been saved.
    pub(super) fn goroutines(&self, scheduler: &Scheduler, all: bool, skip: usize) -> String {
        let mut text = String::new();
        let running = scheduler.running().status == Status::Runnable;
        if running {
            self.write_trace(&mut text, scheduler.running(), "running", skip);
        }
        let shown = scheduler
            .alive()
            .filter(|&(id, other)| all && other.role != Role::Daemon && !(running && id == scheduler.current));
        let mut others: Vec<_> = shown.map(|(_, other)| other).collect();
        others.sort_unstable_by_key(|other| other.number);
        for other in others {
            // SAFETY: the reason of a parked goroutine is a root.
            let reason = if other.status == Status::Runnable {
                "runnable".into()
            } else {
                unsafe { Text::new(other.wait.reason) }
            };
            text += if text.is_empty() { "" } else { "\n" };
            self.write_trace(&mut text, other, &String::from_utf8_lossy(&reason), 0);
        }
        text
    }

    fn write_trace(&self, text: &mut String, goroutine: &Goroutine, state: &str, skip: usize) {
        let is_durable = goroutine.is_durably_blocked() && !state.ends_with("(durable)");
        let bubble = match goroutine.bubble {
            0 => String::new(),
            id => format!("{}, synctest bubble {id}", if is_durable { " (durable)" } else { "" }),
        };
        let _ = writeln!(text, "goroutine {} [{state}{bubble}]:", goroutine.number);
        let funcs = &self.front.ir().funcs;
        let is_panic = |pc: &Pc| funcs[pc.func].traits.is_panic;
        let calls =
            self.calls(goroutine.frames()).skip(skip).filter(|pc| is_panic(pc) || !funcs[pc.func].traits.is_hidden);
        let mut calls = calls.skip_while(is_panic);
        let write_call = |text: &mut String, pc: Pc| {
            let func = &funcs[pc.func];
            let name = if is_panic(&pc) { "panic" } else { &func.name };
            self.write_place(text, &format!("{name}({})", if func.params.is_empty() { "" } else { "..." }), pc);
        };
        calls.by_ref().take(CALLS_AT_EACH_END).for_each(|pc| write_call(text, pc));
        let (mut last, mut elided) = (VecDeque::new(), 0);
        for pc in calls {
            elided += usize::from(last.len() == CALLS_AT_EACH_END && last.pop_front().is_some());
            last.push_back(pc);
        }
        if elided > 0 {
            let _ = writeln!(text, "...{elided} frames elided...");
        }
        last.into_iter().for_each(|pc| write_call(text, pc));
        let ip = goroutine.created_at;
        if let Some((func, pos)) = (ip != Ip::NONE).then(|| self.image.function_at(ip).calls_at(ip).next()).flatten() {
            let heading = format!("created by {} in goroutine {}", funcs[func].name, goroutine.parent);
            self.write_place(text, &heading, Pc { func, pos });
        }
    }

    fn write_place(&self, text: &mut String, heading: &str, pc: Pc) {
        let (file, line) = self.file_and_line(pc);
        let offset = pc.word(self.front.ir()) - Pc::entry_word(pc.func);
        let _ = writeln!(text, "{heading}\n\t{file}:{line} +{offset:#x}");
    }
}
