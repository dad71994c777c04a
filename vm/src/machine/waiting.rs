//! Waiting for the world outside: the clock and file descriptors.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::goroutine::{GoroutineId, Wait};
use super::scheduler::Scheduler;

/// The longest sleep, after which the machine looks at its interrupt flag again.
const LONGEST_SLEEP: Duration = Duration::from_millis(200);

pub(super) struct Events {
    pub epoch: Instant,
    /// By deadline, and then in the order in which they were set.
    alarms: BTreeMap<(i64, u64), GoroutineId>,
    alarms_set: u64,
    /// The descriptors that are waited for, and by whom.
    descriptors: Vec<libc::pollfd>,
    pollers: Vec<GoroutineId>,
}

impl Default for Events {
    fn default() -> Self {
        let (alarms, descriptors, pollers) = Default::default();
        Events { epoch: Instant::now(), alarms, alarms_set: 0, descriptors, pollers }
    }
}

impl Events {
    pub fn forget(&mut self, id: GoroutineId, wait: &mut Wait) {
        if let Some(alarm) = wait.alarm.take() {
            self.alarms.remove(&alarm);
        }
        if std::mem::take(&mut wait.polls) {
            let index = self.pollers.iter().position(|&poller| poller == id).expect("a poller is listed");
            self.pollers.remove(index);
            self.descriptors.remove(index);
        }
    }
}

impl Scheduler {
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
    pub fn watch(&mut self, fd: i32, write: bool) {
        let events = if write { libc::POLLOUT } else { libc::POLLIN };
        self.events.descriptors.push(libc::pollfd { fd, events, revents: 0 });
        self.events.pollers.push(self.current);
        self.running_mut().wait.polls = true;
    }

    /// Wakes those whose time has come or whose descriptor is ready, without waiting. Says whether there were any.
    pub fn poll(&mut self, now: i64) -> bool {
        let before = self.queued();
        if !self.events.pollers.is_empty() {
            self.wait_for_descriptors(Duration::ZERO);
        }
        self.ring_alarms(now);
        self.queued() > before
    }

    /// Waits until some goroutine may have become runnable. Returns false if none ever can.
    pub fn sleep(&mut self) -> bool {
        let until_alarm =
            self.events.alarms.first_key_value().map(|(&(deadline, _), _)| deadline.saturating_sub(self.now()));
        if until_alarm.is_none() && self.events.pollers.is_empty() {
            return false;
        }
        let patience =
            until_alarm.map_or(LONGEST_SLEEP, |nanos| Duration::from_nanos(nanos.max(0) as u64).min(LONGEST_SLEEP));
        // `poll` counts whole milliseconds.
        if self.events.pollers.is_empty() || patience < Duration::from_millis(1) {
            std::thread::sleep(patience);
        } else {
            self.wait_for_descriptors(patience);
        }
        self.poll(self.now());
        true
    }

    fn wait_for_descriptors(&mut self, patience: Duration) {
        let descriptors = &mut self.events.descriptors;
        // SAFETY: the pointer and the count describe the vector. A signal may end the wait early, which is harmless.
        if unsafe { libc::poll(descriptors.as_mut_ptr(), descriptors.len() as _, patience.as_millis() as i32) } > 0 {
            let polled = descriptors.iter().zip(&self.events.pollers);
            let ready: Vec<_> = polled.filter(|(descriptor, _)| descriptor.revents != 0).map(|(_, &id)| id).collect();
            ready.into_iter().for_each(|id| self.ready_last(id));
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
