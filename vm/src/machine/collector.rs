//! Runs a collection at a safepoint, and all that follows from one.

use std::time::Duration;

use goesc_runtime::heap::Finalizer;
use goesc_runtime::{Address, Heap, OutOfMemory};

use super::chores::Chores;
use super::roots::{FrameMaps, MachineRoots};
use super::scheduler::Status;
use super::{GoroutineId, Machine, Role, Stop};

/// What the machine keeps from one collection to the next.
#[derive(Default)]
pub struct Collector {
    pub chores: Chores,
    pub(super) frame_maps: FrameMaps,
    /// Whether a goroutine is running finalizers.
    finalizing: bool,
    /// The latest goroutine that was started to run cleanups, until it has found none.
    cleaner: Option<GoroutineId>,
    /// How many finalizers and cleanups have been started.
    pub taken: (u64, u64),
}

impl Collector {
    /// The next finalizer that is due. Once there is none, the goroutine that asks must end.
    pub fn take_finalizer(&mut self, heap: &mut Heap) -> Option<Finalizer> {
        let due = heap.watches.due_finalizers.pop_front();
        self.finalizing = due.is_some();
        self.taken.0 += u64::from(due.is_some());
        due
    }

    /// The same for cleanups.
    pub fn take_cleanup(&mut self, heap: &mut Heap, asker: GoroutineId) -> Option<Address> {
        let cleanup = heap.watches.due_cleanups.pop_front();
        self.taken.1 += u64::from(cleanup.is_some());
        self.cleaner.take_if(|cleaner| cleanup.is_none() && *cleaner == asker);
        cleanup
    }
}

impl Machine<'_> {
    pub(super) fn collect(&mut self) -> Result<(), Stop> {
        if self.env.heap.wants_only_a_pause() {
            self.look_at_heap(false);
            return Ok(());
        }
        let before = self.memory_in_use();
        let survived = self.cycle()?;
        if self.options.gc_trace {
            self.trace_cycle();
        }
        survived.map_err(|OutOfMemory| self.out_of_memory())?;
        self.look_at_heap(true);
        // A pointer into a chunk that was freed could not be recognised.
        if !self.options.verify {
            self.scheduler.shrink_stacks();
            self.registers.window = self.scheduler.running().stack.window();
        }
        self.collector.chores.note_collection(self.scheduler.now(), before, self.memory_in_use());
        self.start_watchers()
    }

    fn memory_in_use(&self) -> usize {
        self.env.heap.counters().bytes_in_use + self.scheduler.stack_bytes
    }

    /// As Go documents, finalizers run one after another on one goroutine. Cleanups have their own, and get another if
    /// that one is blocked.
    fn start_watchers(&mut self) -> Result<(), Stop> {
        if !self.env.heap.watches.due_finalizers.is_empty() && !std::mem::replace(&mut self.collector.finalizing, true)
        {
            self.start_daemon("runFinalizers")?;
        }
        let is_served =
            self.collector.cleaner.is_some_and(|cleaner| self.scheduler[cleaner].status == Status::Runnable);
        if !self.env.heap.watches.due_cleanups.is_empty() && !is_served {
            self.collector.cleaner = Some(self.start_daemon("runCleanups")?);
        }
        Ok(())
    }

    fn start_daemon(&mut self, name: &str) -> Result<GoroutineId, Stop> {
        let func = self.runtime_func_value(name)?;
        // SAFETY: package runtime declares each as a `func()`.
        unsafe { self.spawn(func, Role::Daemon) }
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
        self.adopt_samples();
        let mut roots =
            MachineRoots::new(&self.scheduler, &self.image, &mut self.collector.frame_maps, self.options.verify);
        roots.add_regions(&self.env.heap.regions);
        // SAFETY: between instructions, the roots lead to all that the program can still use.
        let survived = unsafe { self.env.heap.collect(&mut roots) };
        let dangling = roots.dangling;
        self.bury_collected();
        self.record_collection();
        let Some(pointer) = dangling else { return Ok(survived) };
        self.options.verify = false;
        Err(self
            .fatal(&format!("verify: the reachable pointer {pointer:p} leads into a frame or region that has ended")))
    }

    /// Writes a line in the form of Go's `GODEBUG=gctrace=1`. A cycle is one pause: its marking is shown as the
    /// middle phase, and the freeing of large objects as the last.
    fn trace_cycle(&mut self) {
        let counters = self.env.heap.counters();
        let cycle = counters.last_cycle().expect("a cycle has just ended");
        let epoch = self.scheduler.epoch();
        let share = (100.0 * counters.total_pause.div_duration_f64(epoch.elapsed())) as u32;
        let millis = |time: Duration| format!("{:.3}", time.as_secs_f64() * 1e3);
        let (mark, sweep) = (millis(cycle.mark_time), millis(cycle.pause - cycle.mark_time));
        let globals: usize = self.image.memory.roots().iter().map(|&(_, element, count)| element.size * count).sum();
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
        self.reporter.write(&line);
    }
}
