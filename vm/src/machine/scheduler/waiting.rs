//! Waiting for the world outside: the clock, file descriptors and system calls.

use std::collections::BTreeMap;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::{Duration, Instant};

use goesc_host::{BlockingCall, Event, Interest, Reactor};
use goesc_runtime::Str;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Scheduler;
use super::goroutine::{GoroutineId, Status, Wait};

/// While goroutines are running, descriptors are looked at no more often than this, in nanoseconds.
const POLL_INTERVAL: i64 = 100_000;

/// The goroutines that wait for one descriptor, each with whether it wants to write.
type Watchers = SmallVec<[(GoroutineId, bool); 2]>;

/// What Go's `internal/poll` knows of a descriptor. Each pair is for reading and for writing.
#[derive(Clone, Copy, Default)]
pub struct Polled {
    pub deadlines: [Option<i64>; 2],
    /// A waiting goroutine was woken because the descriptor was ready, and has not yet run.
    pub is_ready: [bool; 2],
    pub is_closing: bool,
}

pub(super) struct Events {
    epoch: Instant,
    /// By deadline, and then in the order in which they were set.
    alarms: BTreeMap<(i64, u64), GoroutineId>,
    alarms_set: u64,
    reactor: Reactor,
    /// Invariant: no list is empty.
    watchers: HashMap<i32, Watchers>,
    /// By the descriptor's number.
    polled: Vec<Polled>,
    /// How many goroutines wait for a helper thread.
    calls: usize,
    polled_at: i64,
    /// Empty between polls, and kept for its capacity.
    news: Vec<Event>,
}

impl Default for Events {
    fn default() -> Self {
        let (alarms, reactor, watchers, polled, news) = Default::default();
        Events { epoch: Instant::now(), alarms, alarms_set: 0, reactor, watchers, polled, calls: 0, polled_at: 0, news }
    }
}

impl Events {
    pub fn forget(&mut self, id: GoroutineId, wait: &mut Wait) {
        if let Some(alarm) = wait.alarm.take() {
            self.alarms.remove(&alarm);
        }
        if let Some(fd) = wait.descriptor.take() {
            let watchers = self.watchers.get_mut(&fd).expect("a goroutine that waits is listed");
            watchers.retain(|watcher| watcher.0 != id);
            if watchers.is_empty() {
                self.watchers.remove(&fd);
            }
        }
    }

    fn awaits_the_system(&self) -> bool {
        !self.watchers.is_empty() || self.calls > 0
    }
}

fn interest_of<'w>(watchers: impl IntoIterator<Item = &'w (GoroutineId, bool)>) -> Interest {
    let add = |all: Interest, &(_, write): &(_, bool)| Interest { read: all.read || !write, write: all.write || write };
    watchers.into_iter().fold(Interest::default(), add)
}

impl Scheduler {
    /// When the run started.
    pub fn epoch(&self) -> Instant {
        self.events.epoch
    }

    /// The monotonic clock, in nanoseconds. It is never zero.
    pub fn now(&self) -> i64 {
        self.events.epoch.elapsed().as_nanos() as i64 + 1
    }

    /// Sets or removes the time at which a parked goroutine is woken.
    pub fn set_alarm(&mut self, id: GoroutineId, deadline: Option<i64>) {
        self.events.alarms_set += 1;
        let alarm = deadline.map(|deadline| (deadline, self.events.alarms_set));
        if let Some(old) = std::mem::replace(&mut self[id].wait.alarm, alarm) {
            self.events.alarms.remove(&old);
        }
        self.events.alarms.extend(alarm.map(|alarm| (alarm, id)));
    }

    /// Has the running goroutine, which is about to park, woken when the descriptor is ready.
    pub fn watch(&mut self, fd: BorrowedFd, write: bool) -> goesc_host::Result<()> {
        let (number, watcher, events) = (fd.as_raw_fd(), (self.current, write), &mut self.events);
        events.reactor.watch(fd, interest_of(events.watchers.get(&number).into_iter().flatten().chain([&watcher])))?;
        events.watchers.entry(number).or_default().push(watcher);
        self.running_mut().wait.descriptor = Some(number);
        Ok(())
    }

    /// Starts to keep deadlines for a descriptor. It fails for one that can't be watched.
    pub fn adopt_descriptor(&mut self, fd: BorrowedFd) -> goesc_host::Result<()> {
        self.events.reactor.add(fd)?;
        *self.polled(fd.as_raw_fd()) = Polled::default();
        Ok(())
    }

    pub fn disown_descriptor(&mut self, fd: BorrowedFd) {
        self.events.reactor.remove(fd);
    }

    pub fn polled(&mut self, fd: i32) -> &mut Polled {
        let (table, index) = (&mut self.events.polled, fd as usize);
        table.resize(table.len().max(index + 1), Polled::default());
        &mut table[index]
    }

    /// Whether a descriptor is one of the poller's own.
    pub fn polls_with(&self, fd: i32) -> bool {
        self.events.reactor.owns(fd)
    }

    /// It holds for a goroutine that is waiting already, too.
    pub fn set_deadline(&mut self, fd: i32, write: bool, deadline: Option<i64>) {
        self.polled(fd).deadlines[usize::from(write)] = deadline;
        for (id, _) in self.watchers_of(fd).into_iter().filter(|watcher| watcher.1 == write) {
            if deadline.is_some_and(|deadline| deadline <= self.now()) {
                self.ready(id);
            } else {
                self.set_alarm(id, deadline);
            }
        }
    }

    /// Wakes those that wait for a descriptor which is being closed.
    pub fn evict_waiters(&mut self, fd: i32) {
        self.polled(fd).is_closing = true;
        self.watchers_of(fd).into_iter().for_each(|(id, _)| self.ready(id));
    }

    fn watchers_of(&self, fd: i32) -> Watchers {
        self.events.watchers.get(&fd).cloned().unwrap_or_default()
    }

    /// Whether a helper thread is making a call, which may write to the program's memory at any time.
    pub fn has_calls_under_way(&self) -> bool {
        self.events.calls > 0
    }

    /// Parks the running goroutine until a helper thread has made the call. Gives the call back if none can.
    pub fn park_in_call(&mut self, call: BlockingCall) -> Option<BlockingCall> {
        let refused = self.events.reactor.start(self.current.0.into(), call);
        if refused.is_none() {
            self.events.calls += 1;
            self.park(Str::from_static("syscall"));
            self.running_mut().status = Status::InSystemCall;
        }
        refused
    }

    /// Gives a goroutine the outcome of its blocking call.
    pub fn finish_call(&mut self, id: GoroutineId, result: goesc_host::Result<usize>) {
        // SAFETY: the register is in the goroutine's top frame, which has not run since it asked for the call.
        if let Some(register) = unsafe { self[id].wait.chosen.as_mut() } {
            *register = goesc_host::as_number(result) as u64;
        }
    }

    /// Whether something outside the program may yet make a goroutine runnable.
    pub fn awaits_the_world(&self) -> bool {
        !self.events.alarms.is_empty() || self.events.awaits_the_system()
    }

    /// Wakes those whose wait is over, without waiting. Says whether there were any.
    pub fn poll(&mut self, now: i64) -> goesc_host::Result<bool> {
        let before = self.queued();
        if self.events.awaits_the_system() && now - self.events.polled_at >= POLL_INTERVAL {
            self.events.polled_at = now;
            self.take_news(Duration::ZERO)?;
        }
        self.ring_alarms(now);
        Ok(self.queued() > before)
    }

    /// Waits until some goroutine may have become runnable, or until the time `latest`.
    pub fn sleep(&mut self, latest: Option<i64>) -> goesc_host::Result<()> {
        let alarm = self.events.alarms.first_key_value().map(|(&(deadline, _), _)| deadline);
        let until = if self.has_runnable() { 0 } else { alarm.into_iter().chain(latest).min().unwrap_or(i64::MAX) };
        self.take_news(Duration::from_nanos(until.saturating_sub(self.now()).max(0) as u64))?;
        self.events.polled_at = self.now();
        self.ring_alarms(self.events.polled_at);
        Ok(())
    }

    fn take_news(&mut self, timeout: Duration) -> goesc_host::Result<()> {
        let mut news = std::mem::take(&mut self.events.news);
        self.events.reactor.wait(timeout, &mut news)?;
        for event in news.drain(..) {
            match event {
                Event::Ready(fd, ready) => self.wake_watchers(fd, ready),
                Event::Finished { ticket, result } => {
                    let id = GoroutineId(ticket as u32);
                    self.events.calls -= 1;
                    self.finish_call(id, result);
                    self[id].status = Status::Parked;
                    self.ready_last(id);
                }
            }
        }
        self.events.news = news;
        Ok(())
    }

    fn wake_watchers(&mut self, fd: i32, ready: Interest) {
        let watchers = self.watchers_of(fd);
        let is_served = |&&(_, write): &&(_, bool)| if write { ready.write } else { ready.read };
        // The event has ended the watch. If the others can't have a new one, they try their transfers and learn why.
        let rest = interest_of(watchers.iter().filter(|watcher| !is_served(watcher)));
        let watch_again = |fd| self.events.reactor.watch(fd, rest);
        let wakes_all =
            rest == Interest::default() || goesc_natives::host::borrow(fd.into()).and_then(watch_again).is_err();
        for &(id, write) in watchers.iter().filter(|watcher| wakes_all || is_served(watcher)) {
            self.polled(fd).is_ready[usize::from(write)] = true;
            self.ready_last(id);
        }
    }

    fn ring_alarms(&mut self, now: i64) {
        while let Some((_, &id)) = self.events.alarms.first_key_value().filter(|((deadline, _), _)| *deadline <= now) {
            if self[id].wait.waiters.is_empty() {
                self.ready_last(id);
            } else {
                self.deliver_timer(id, now);
            }
        }
    }
}
