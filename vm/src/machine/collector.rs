//! Runs a collection at a safepoint, and all that follows from one.

use std::time::Duration;

use goesc_runtime::{Address, OutOfMemory, memory};

use super::goroutine::Status;
use super::roots::MachineRoots;
use super::{Machine, Role, Stop};

impl Machine<'_> {
    pub(super) fn collect(&mut self) -> Result<(), Stop> {
        let before = self.memory_in_use();
        let survived = self.cycle()?;
        if self.options.gc_trace {
            self.trace_cycle();
        }
        survived.map_err(|OutOfMemory| self.out_of_memory())?;
        // A pointer into a chunk that was freed could not be recognised.
        if !self.options.verify {
            self.scheduler.shrink_stacks();
            self.window = self.scheduler.running().stack.window();
        }
        self.chores.note_collection(self.scheduler.now(), before, self.memory_in_use());
        self.start_watchers()
    }

    fn memory_in_use(&self) -> usize {
        self.env.heap.counters().bytes_in_use + self.scheduler.stack_bytes
    }

    /// As Go documents, finalizers run one after another on one goroutine. Cleanups have their own, and get another if
    /// that one is blocked.
    fn start_watchers(&mut self) -> Result<(), Stop> {
        if !self.env.heap.watches.due_finalizers.is_empty() && !std::mem::replace(&mut self.finalizing, true) {
            let finalize = self.runtime_func_value("runFinalizers")?;
            self.spawn(finalize, Role::Daemon)?;
        }
        let is_served = self.cleaner.is_some_and(|cleaner| self.scheduler[cleaner].status == Status::Runnable);
        if !self.env.heap.watches.due_cleanups.is_empty() && !is_served {
            let clean = self.runtime_func_value("runCleanups")?;
            self.cleaner = Some(self.spawn(clean, Role::Daemon)?);
        }
        Ok(())
    }

    /// The next cleanup for the running goroutine. Once there is none, it must end.
    pub(crate) fn take_cleanup(&mut self) -> Option<Address> {
        let cleanup = self.env.heap.watches.due_cleanups.pop_front();
        self.cleaner.take_if(|cleaner| cleanup.is_none() && *cleaner == self.scheduler.current);
        cleanup
    }

    /// Finds what is reachable at the end of the run. If verification fails, that replaces the ending.
    pub(super) fn last_collection(&mut self) {
        let _ = self.cycle();
    }

    /// The outer error is a failed verification.
    fn cycle(&mut self) -> Result<Result<(), OutOfMemory>, Stop> {
        if self.scheduler.running().status != Status::Dead {
            self.save_place();
        }
        let mut roots = MachineRoots::new(&self.scheduler, &self.code, &mut self.places, self.options.verify);
        roots.add_regions(&self.env.heap.regions);
        // SAFETY: between instructions, the roots lead to all that the program can still use.
        let survived = unsafe { self.env.heap.collect(&mut roots) };
        let Some(pointer) = roots.dangling else { return Ok(survived) };
        self.options.verify = false;
        Err(self
            .fatal(&format!("verify: the reachable pointer {pointer:p} leads into a frame or region that has ended")))
    }

    /// Writes a line in the form of Go's `GODEBUG=gctrace=1`. A cycle is one pause: its marking is shown as the
    /// middle phase, and its sweep as the last.
    fn trace_cycle(&mut self) {
        let counters = self.env.heap.counters();
        let cycle = counters.last_cycle().expect("a cycle has just ended");
        let epoch = self.scheduler.events.epoch;
        let share = (100.0 * counters.total_pause.div_duration_f64(epoch.elapsed())) as u32;
        let millis = |time: Duration| format!("{:.3}", time.as_secs_f64() * 1e3);
        let (mark, sweep) = (millis(cycle.mark_time), millis(cycle.pause - cycle.mark_time));
        let globals: usize = self.code.statics().iter().map(|&(_, element, count)| element.size * count).sum();
        let [before, after, goal, stacks, globals] =
            [cycle.bytes_before, cycle.live.bytes as usize, cycle.goal, self.scheduler.stack_bytes, globals]
                .map(|bytes| bytes >> 20);
        let forced = if cycle.forced { " (forced)" } else { "" };
        let line = format!(
            "gc {} @{:.3}s {share}%: 0+{mark}+{sweep} ms clock, 0+0/{mark}/0+{sweep} ms cpu, \
             {before}->{before}->{after} MB, {goal} MB goal, {stacks} MB stacks, {globals} MB globals, 1 P{forced}\n",
            cycle.number,
            (cycle.started - epoch).as_secs_f64(),
        );
        self.report(&line);
    }

    #[cold]
    pub(crate) fn out_of_memory(&mut self) -> Stop {
        memory::begin_reporting_exhaustion();
        self.fatal(if self.options.max_heap.is_some() && !memory::is_exhausted() {
            "out of memory"
        } else {
            "runtime: out of memory"
        })
    }
}
