//! The bubbles of `testing/synctest`: groups of goroutines that have a clock of their own.
//!
//! A goroutine is in the bubble of the one that started it. The bubble's *root* is the goroutine that made it, which
//! runs the clock in Go (see `RunBubble` in `internal/rt`). It may move the clock only when the bubble is *quiet*:
//! all the others wait for things that nothing outside the bubble can bring about. That is looked for only when nothing
//! can run and between rounds, so that parking and waking cost nothing more.

use goesc_runtime::{Address, Text};

use super::{Goroutine, GoroutineId, Scheduler, Status};

/// The reasons for waiting that no channel decides, and that only the bubble can end.
const DURABLE_REASONS: [&str; 6] =
    ["sleep", "select (no cases)", "sync.Cond.Wait", "sync.WaitGroup.Wait (durable)", "coroutine", "synctest.Wait"];

pub struct Bubble {
    /// Never zero, which stands for no bubble.
    pub id: u32,
    root: GoroutineId,
    /// The Go half, which the root's frame keeps alive. Its first word is the bubble's time.
    pub record: Address,
}

#[derive(Default)]
pub(super) struct Bubbles {
    open: Vec<Bubble>,
    made: u32,
}

impl Goroutine {
    pub fn is_durably_blocked(&self) -> bool {
        if self.status != Status::Parked {
            return false;
        }
        // SAFETY: a parked goroutine's channels and reason are roots.
        unsafe {
            if self.wait.waiters.is_empty() {
                let reason = Text::new(self.wait.reason);
                return DURABLE_REASONS.iter().any(|durable| durable.as_bytes() == &*reason);
            }
            self.wait.waiters.iter().filter_map(|waiter| waiter.channel.as_ref()).all(|channel| channel.bubble != 0)
        }
    }
}

impl Scheduler {
    /// Makes the running goroutine the root of a new bubble.
    ///
    /// # Safety
    /// `record` is as `Bubble` says, until `leave_bubble`.
    pub unsafe fn enter_bubble(&mut self, record: Address) {
        self.bubbles.made += 1;
        self.running_mut().bubble = self.bubbles.made;
        self.bubbles.open.push(Bubble { id: self.bubbles.made, root: self.current, record });
    }

    /// Ends the bubble whose root is running, and says whether it had other goroutines left.
    pub fn leave_bubble(&mut self) -> bool {
        let id = std::mem::take(&mut self.running_mut().bubble);
        self.bubbles.open.retain(|bubble| bubble.id != id);
        self.alive().any(|(_, goroutine)| goroutine.bubble == id)
    }

    pub fn has_bubbles(&self) -> bool {
        !self.bubbles.open.is_empty()
    }

    pub fn bubble(&self, id: u32) -> Option<&Bubble> {
        self.bubbles.open.iter().find(|bubble| bubble.id == id)
    }

    /// The time on a bubble's clock, or on the real one for zero. That of a bubble which has ended is before all times.
    pub(super) fn time_in(&self, bubble: u32) -> i64 {
        match bubble {
            0 => self.now(),
            // SAFETY: the promise made to `enter_bubble`.
            _ => self.bubble(bubble).map_or(0, |bubble| unsafe { bubble.record.cast::<i64>().read() }),
        }
    }

    pub fn is_quiet(&self, bubble: &Bubble) -> bool {
        let mut members = self.alive().filter(|&(id, goroutine)| goroutine.bubble == bubble.id && id != bubble.root);
        members.all(|(_, goroutine)| goroutine.is_durably_blocked())
    }

    /// Wakes the roots of the bubbles that are quiet, and says whether there were any.
    pub fn wake_quiet_bubbles(&mut self) -> bool {
        let before = self.queued();
        for index in 0..self.bubbles.open.len() {
            let bubble = &self.bubbles.open[index];
            if self.is_quiet(bubble) {
                self.ready_last(bubble.root);
            }
        }
        self.queued() > before
    }

    /// Serves the due timers that the running goroutine's bubble waits for, and returns the time of the next, or zero.
    /// As in Go, what is due at one time happens in a random order.
    pub fn serve_bubble_timers(&mut self, random: &mut fastrand::Rng) -> i64 {
        let bubble = self.running().bubble;
        let now = self.time_in(bubble);
        let timers = self.all().filter_map(|(id, _)| Some((id, self.earliest_timer(id, bubble)?)));
        let mut due: Vec<_> = timers.filter(|&(_, when)| when <= now).collect();
        random.shuffle(&mut due);
        due.into_iter().for_each(|(id, _)| _ = self.serve_timer(id, bubble, now, random.usize(..)));
        self.all().filter_map(|(id, _)| self.earliest_timer(id, bubble)).min().unwrap_or(0)
    }
}
