//! Decides which goroutine runs.
//!
//! Runnable goroutines wait in a queue. The one that was readied last goes before them all, as in Go, since it usually
//! wants what the running one has just made. Such hand-offs share one turn, so a pair cannot starve the queue.

mod bubbles;
mod channels;
mod defers;
mod goroutine;
mod keyed;
mod turns;
mod waiting;

use std::collections::VecDeque;
use std::ops::{Index, IndexMut, Range};

use goesc_runtime::memory::hints;
use goesc_runtime::stack::StackError;
use goesc_runtime::{Address, Str};
use goesc_syntax::IdVec;

use bubbles::Bubbles;
pub use channels::SelectCase;
pub use goroutine::{Goroutine, GoroutineId, Role, Status};
use keyed::KeyedQueues;
use turns::Turn;
use waiting::Events;

use super::{Frame, Stop, Trap};
use crate::image::Ip;

/// How many dead goroutines keep a stack through a collection, for the next `go` statement.
const SPARE_STACKS: usize = 256;

/// With more goroutines than this, memory matters more than the time to regrow a stack.
const CROWD: usize = 4096;

pub struct Scheduler {
    goroutines: IdVec<GoroutineId, Goroutine>,
    dead: Vec<GoroutineId>,
    pub current: GoroutineId,
    first: Option<GoroutineId>,
    queue: VecDeque<GoroutineId>,
    events: Events,
    pub(super) turn: Turn,
    keyed: KeyedQueues,
    bubbles: Bubbles,
    /// While it isn't zero, the running goroutine is not preempted.
    pub pins: u32,
    pub started: u64,
    daemons: usize,
    pub stack_bytes: usize,
    pub peak_stack_bytes: usize,
}

impl Default for Scheduler {
    /// The first place in the table stands for "running" until the main goroutine takes it.
    fn default() -> Self {
        let mut goroutines = IdVec::default();
        let current = goroutines.push(Goroutine::dead());
        let (first, queue, events) = Default::default();
        let dead = vec![current];
        Scheduler {
            goroutines,
            dead,
            current,
            first,
            queue,
            events,
            turn: Turn::default(),
            keyed: KeyedQueues::default(),
            bubbles: Bubbles::default(),
            pins: 0,
            started: 0,
            daemons: 0,
            stack_bytes: 0,
            peak_stack_bytes: 0,
        }
    }
}

impl Index<GoroutineId> for Scheduler {
    type Output = Goroutine;

    #[inline(always)]
    fn index(&self, id: GoroutineId) -> &Goroutine {
        &self.goroutines[id]
    }
}

impl IndexMut<GoroutineId> for Scheduler {
    #[inline(always)]
    fn index_mut(&mut self, id: GoroutineId) -> &mut Goroutine {
        &mut self.goroutines[id]
    }
}

impl Scheduler {
    #[inline(always)]
    pub fn running(&self) -> &Goroutine {
        &self[self.current]
    }

    #[inline(always)]
    pub fn running_mut(&mut self) -> &mut Goroutine {
        &mut self.goroutines[self.current]
    }

    /// The living and the dead.
    pub fn all(&self) -> impl Iterator<Item = (GoroutineId, &Goroutine)> {
        self.goroutines.iter()
    }

    pub fn alive(&self) -> impl Iterator<Item = (GoroutineId, &Goroutine)> {
        self.all().filter(|(_, goroutine)| goroutine.status != Status::Dead)
    }

    /// `runtime.NumGoroutine`.
    pub fn count(&self) -> usize {
        self.goroutines.len() - self.dead.len() - self.daemons
    }

    /// Makes a runnable goroutine, whose first frame the caller must fill.
    pub(super) fn spawn(&mut self, role: Role, created_at: Ip, stack_bytes: usize) -> Result<GoroutineId, StackError> {
        let id = self.dead.pop().unwrap_or_else(|| self.goroutines.push(Goroutine::dead()));
        let base = self.resizing_stack(id, |goroutine| goroutine.stack.begin(stack_bytes))?;
        hints::grown_to(self.stack_bytes);
        // The machine's own goroutines come and go with collections. They must not change the others' numbers or order.
        let is_daemon = role == Role::Daemon;
        self.started += u64::from(!is_daemon);
        self.daemons += usize::from(is_daemon);
        let (number, parent) = (if is_daemon { 0 } else { self.started }, self.running().number);
        let inherited = if is_daemon { Default::default() } else { (self.running().bubble, self.running().labels) };
        let goroutine = &mut self[id];
        (goroutine.bubble, goroutine.labels) = inherited;
        (goroutine.role, goroutine.number, goroutine.parent, goroutine.created_at) = (role, number, parent, created_at);
        // SAFETY: the stack has just found the room.
        goroutine.fp = unsafe { Frame::at(base) };
        if is_daemon {
            self.put_last(id)
        } else {
            self.put_first(id)
        }
        Ok(id)
    }

    pub fn set_role(&mut self, role: Role) {
        let old = std::mem::replace(&mut self.running_mut().role, role);
        if role == Role::Daemon {
            (self.running_mut().bubble, self.running_mut().labels) = Default::default();
        }
        self.daemons = self.daemons + usize::from(role == Role::Daemon) - usize::from(old == Role::Daemon);
    }

    /// Ends the running goroutine.
    pub(super) fn finish(&mut self) {
        self.set_role(Role::User);
        let chunks_kept = if self.goroutines.len() > CROWD { 1 } else { 3 };
        self.resizing_stack(self.current, |goroutine| {
            (goroutine.status, goroutine.fp) = (Status::Dead, Frame::NONE);
            goroutine.panics.clear();
            goroutine.stack.truncate(chunks_kept);
        });
        self.dead.push(self.current);
    }

    /// Records why the running instruction failed.
    #[cold]
    pub fn trap(&mut self, trap: impl Into<Trap>) -> Stop {
        self.running_mut().trap = Some(Box::new(trap.into()));
        Stop::Trapped
    }

    /// Takes the running goroutine out of the running, until `ready`.
    #[inline(always)]
    pub fn park(&mut self, reason: Str) {
        self.park_for(std::ptr::null_mut(), reason);
    }

    /// The same, for a goroutine that only one which can reach `object` will make ready.
    #[inline(always)]
    pub fn park_for(&mut self, object: Address, reason: Str) {
        let goroutine = self.running_mut();
        (goroutine.status, goroutine.wait.reason, goroutine.wait.object) = (Status::Parked, reason, object);
    }

    /// Makes a parked goroutine the next to run.
    #[inline(always)]
    pub fn ready(&mut self, id: GoroutineId) {
        if self.stop_waiting(id) {
            self.put_first(id);
        }
    }

    /// Puts a parked goroutine at the end of the queue.
    pub fn ready_last(&mut self, id: GoroutineId) {
        if self.stop_waiting(id) {
            self.put_last(id);
        }
    }

    fn put_last(&mut self, id: GoroutineId) {
        self[id].status = Status::Runnable;
        self.queue.push_back(id);
    }

    /// Withdraws a goroutine from all that it waits for, and says whether it was parked.
    #[inline(always)]
    fn stop_waiting(&mut self, id: GoroutineId) -> bool {
        let goroutine = &mut self.goroutines[id];
        goroutine.wait.waiters.iter_mut().for_each(|waiter| waiter.cancel());
        goroutine.wait.waiters.clear();
        if goroutine.wait.alarm.is_some() || goroutine.wait.descriptor.is_some() {
            self.events.forget(id, &mut goroutine.wait);
        }
        goroutine.status == Status::Parked
    }

    #[inline(always)]
    fn put_first(&mut self, id: GoroutineId) {
        self[id].status = Status::Runnable;
        if let Some(displaced) = self.first.replace(id) {
            self.queue.push_back(displaced);
        }
    }

    /// Puts the running goroutine behind all the runnable ones, and ends the run of hand-offs.
    pub fn give_way(&mut self) {
        self.queue.extend(self.first.take());
        self.requeue();
    }

    /// Puts the running goroutine behind all the runnable ones.
    pub fn requeue(&mut self) {
        self.queue.push_back(self.current);
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    pub fn has_runnable(&self) -> bool {
        self.first.is_some() || !self.queue.is_empty()
    }

    /// Makes the next runnable goroutine current, if there is one.
    #[inline(always)]
    pub(super) fn pick(&mut self) -> bool {
        self.first.take().or_else(|| self.queue.pop_front()).map(|id| self.current = id).is_some()
    }

    #[inline]
    pub(super) fn place_frame(
        &mut self,
        caller: Range<usize>,
        size: usize,
        limit: usize,
    ) -> Result<Address, StackError> {
        self.resizing_stack(self.current, |goroutine| goroutine.stack.place(caller, size, limit))
    }

    /// Among many goroutines, one that stops running gives up the chunks that it is not using. Its place has been saved.
    #[inline(always)]
    pub(super) fn trim_if_crowded(&mut self) {
        if self.goroutines.len() > CROWD && self.running().stack.has_grown() {
            self.resizing_stack(self.current, |goroutine| goroutine.stack.shrink(goroutine.fp.base(), 0));
        }
    }

    /// Frees the stack memory that is not in use. Every goroutine's place has been saved.
    pub(super) fn shrink_stacks(&mut self) {
        for id in self.goroutines.ids() {
            if self[id].status != Status::Dead {
                let spare = usize::from(self[id].status == Status::Runnable);
                self.resizing_stack(id, |goroutine| goroutine.stack.shrink(goroutine.fp.base(), spare));
            }
        }
        for index in 0..self.dead.len().saturating_sub(SPARE_STACKS) {
            self.resizing_stack(self.dead[index], |goroutine| *goroutine = Goroutine::dead());
        }
    }

    #[inline(always)]
    fn resizing_stack<T>(&mut self, id: GoroutineId, change: impl FnOnce(&mut Goroutine) -> T) -> T {
        let goroutine = &mut self.goroutines[id];
        self.stack_bytes -= goroutine.stack.bytes();
        let result = change(goroutine);
        self.stack_bytes += goroutine.stack.bytes();
        self.peak_stack_bytes = self.peak_stack_bytes.max(self.stack_bytes);
        result
    }
}
