//! Channel operations that may block, and `select`.
//!
//! Whoever finds a waiter does its half of the work too: copies the value, fills in its results and withdraws its other
//! cases. So a woken goroutine just goes on at its next instruction.
//!
//! The callers of the unsafe methods promise that channels are nil or alive, that values have their element types, and
//! that every address stays valid while the goroutine is parked.

use std::ptr::{self, NonNull};

use goesc_runtime::channel::{Channel, Direction, TimeLayout, Timer, Transfer, Waiter};
use goesc_runtime::{Address, Str};
use smallvec::SmallVec;

use super::{GoroutineId, Scheduler};
use crate::machine::{Stop, Trap};

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SelectCase {
    pub chan: Address,
    /// The value to send, or where to receive, which may be nil.
    pub data: Address,
    pub sends: u64,
}

const _: () = assert!(size_of::<SelectCase>() == goesc_code::frame::SELECT_CASE_WORDS * goesc_runtime::WORD);

impl SelectCase {
    fn direction(&self) -> Direction {
        if self.sends != 0 { Direction::Send } else { Direction::Receive }
    }
}

/// Writes a result that may be unwanted.
#[inline(always)]
unsafe fn set(register: *mut u64, value: u64) {
    if !register.is_null() {
        // SAFETY: see the module.
        unsafe { register.write(value) };
    }
}

/// Few cases are compared, since that is quicker than to shuffle them.
fn may_share_a_channel(cases: &[SelectCase]) -> bool {
    let is_repeated = |index: usize| cases[..index].iter().any(|earlier| earlier.chan == cases[index].chan);
    cases.len() > 8 || (1..cases.len()).any(is_repeated)
}

impl Scheduler {
    /// # Safety
    /// See the module.
    #[inline]
    pub unsafe fn send(&mut self, chan: Address, value: *const u8) -> Result<(), Stop> {
        // SAFETY: the caller's promise.
        unsafe {
            self.check_bubble(chan, "send on")?;
            if !chan.is_null() && self.try_send(chan.cast(), value)? {
                return Ok(());
            }
            let reason = if chan.is_null() { "chan send (nil chan)" } else { "chan send" };
            let case = SelectCase { chan, data: value.cast_mut(), sends: 1 };
            Err(self.wait_for(&[case], reason, ptr::null_mut(), ptr::null_mut()))
        }
    }

    /// # Safety
    /// See the module. `into` and `ok` may be nil.
    #[inline]
    pub unsafe fn receive(&mut self, chan: Address, into: Address, ok: *mut u64) -> Result<(), Stop> {
        // SAFETY: the caller's promise.
        unsafe {
            self.check_bubble(chan, "receive on")?;
            if !chan.is_null() && self.try_receive(chan.cast(), into, ok) {
                return Ok(());
            }
            let reason = if chan.is_null() { "chan receive (nil chan)" } else { "chan receive" };
            Err(self.wait_for(&[SelectCase { chan, data: into, sends: 0 }], reason, ptr::null_mut(), ok))
        }
    }

    /// Does one of the cases that are ready, each as likely as another. `chosen` is `count` for the default.
    ///
    /// # Safety
    /// See the module.
    pub unsafe fn select(
        &mut self,
        random: &mut fastrand::Rng,
        cases: *mut SelectCase,
        count: usize,
        blocks: bool,
        chosen: *mut u64,
        ok: *mut u64,
    ) -> Result<(), Stop> {
        // SAFETY: the caller's promise.
        unsafe {
            let cases = if count == 0 { &[] } else { std::slice::from_raw_parts(cases, count) };
            let index = self.choose_case(random, cases)?;
            if index.is_none() && blocks {
                let reason = if count == 0 { "select (no cases)" } else { "select" };
                let stop = self.wait_for(cases, reason, chosen, ok);
                if may_share_a_channel(cases) {
                    self.shuffle_waiters(random);
                }
                return Err(stop);
            }
            if let Some(case) = index.map(|index| cases[index]) {
                let done = match case.direction() {
                    Direction::Send => self.try_send(case.chan.cast(), case.data)?,
                    Direction::Receive => self.try_receive(case.chan.cast(), case.data, ok),
                };
                debug_assert!(done, "a case that is ready does not block");
            }
            set(chosen, index.unwrap_or(count) as u64);
        }
        Ok(())
    }

    /// # Safety
    /// See the module.
    pub unsafe fn close(&mut self, chan: Address) -> Result<(), Stop> {
        // SAFETY: the caller's promise.
        let Some(channel) = (unsafe { chan.cast::<Channel>().as_mut() }) else {
            return Err(self.trap(Trap::CloseOfNil));
        };
        // SAFETY: the caller's promise.
        unsafe { self.check_bubble(ptr::from_mut(channel).cast(), "close of")? };
        if channel.is_closed() {
            return Err(self.trap(Trap::CloseOfClosed));
        }
        channel.close();
        // SAFETY: the caller's promise. Waking a waiter may change the channel's queues, so no borrow is kept.
        while let Some(waiter) = unsafe { &mut *chan.cast::<Channel>() }.next_abandoned() {
            let id = self.complete(waiter, false);
            self.ready_last(id);
        }
        Ok(())
    }

    unsafe fn choose_case(&mut self, random: &mut fastrand::Rng, cases: &[SelectCase]) -> Result<Option<usize>, Stop> {
        let (mut choice, mut ready) = (None, 0);
        for (index, case) in cases.iter().enumerate() {
            // SAFETY: see the module.
            unsafe { self.check_bubble(case.chan, "select on")? };
            // SAFETY: see the module.
            let Some(channel) = (unsafe { case.chan.cast::<Channel>().as_ref() }) else { continue };
            if channel.is_ready(case.direction())
                || channel.due_at() != 0 && channel.due_at() <= self.time_in(channel.bubble)
            {
                ready += 1;
                if ready == 1 || random.u32(..ready) == 0 {
                    choice = Some(index);
                }
            }
        }
        Ok(choice)
    }

    /// Only the goroutines of a bubble may use the channels that were made in it.
    #[inline(always)]
    unsafe fn check_bubble(&mut self, chan: Address, operation: &'static str) -> Result<(), Stop> {
        // SAFETY: see the module.
        match unsafe { chan.cast::<Channel>().as_ref() } {
            Some(channel) if channel.bubble != 0 && channel.bubble != self.running().bubble => {
                Err(self.trap(Trap::OutsideBubble(operation)))
            }
            _ => Ok(()),
        }
    }

    /// Waking a partner withdraws its other cases, which may be on this channel, so no borrow of it is kept.
    #[inline(always)]
    unsafe fn try_send(&mut self, channel: *mut Channel, value: *const u8) -> Result<bool, Stop> {
        // SAFETY: see the module.
        match unsafe { (*channel).try_send(value) } {
            Transfer::Done(partner) => self.wake_partner(partner),
            Transfer::Closed => return Err(self.trap(Trap::SendOnClosed)),
            Transfer::WouldBlock => return Ok(false),
        }
        Ok(true)
    }

    #[inline(always)]
    unsafe fn try_receive(&mut self, channel: *mut Channel, into: Address, ok: *mut u64) -> bool {
        // SAFETY: see the module.
        unsafe {
            let transfer = (*channel).try_receive(into);
            match transfer {
                Transfer::Done(partner) => self.wake_partner(partner),
                Transfer::Closed => {}
                Transfer::WouldBlock if (*channel).due_at() != 0 && self.receive_due_time(channel, into) => {}
                Transfer::WouldBlock => return false,
            }
            set(ok, (transfer != Transfer::Closed).into());
        }
        true
    }

    unsafe fn receive_due_time(&self, channel: *mut Channel, into: Address) -> bool {
        // SAFETY: see the module.
        unsafe {
            let now = self.time_in((*channel).bubble);
            receive_time(&mut *channel, into, now)
        }
    }
}

/// Receives from a timer, if it is due.
unsafe fn receive_time(channel: &mut Channel, into: Address, now: i64) -> bool {
    let value = channel.take_time(now);
    if let Some(value) = value.filter(|_| !into.is_null()) {
        // SAFETY: a timer's element is three words.
        unsafe { into.cast::<[u64; 3]>().write(value) };
    }
    value.is_some()
}

impl Scheduler {
    /// Parks the running goroutine until one of the cases can happen.
    #[inline(always)]
    unsafe fn wait_for(&mut self, cases: &[SelectCase], reason: &'static str, chosen: *mut u64, ok: *mut u64) -> Stop {
        let id = self.current;
        self.park(Str::from_static(reason));
        let wait = &mut self[id].wait;
        (wait.chosen, wait.ok) = (chosen, ok);
        wait.waiters.reserve_exact(cases.len());
        wait.waiters
            .extend(cases.iter().map(|case| Waiter::new(case.chan.cast(), case.direction(), case.data, id.0 as usize)));
        for waiter in &mut wait.waiters {
            // SAFETY: the vector is left alone until `ready` has withdrawn every waiter, and the roots include them.
            unsafe { Waiter::enqueue(waiter) };
        }
        if let Some(deadline) = self.earliest_timer(id, 0) {
            self.set_alarm(id, Some(deadline));
        }
        Stop::Blocked
    }

    /// Queues the running goroutine's waiters anew, in a random order, since a partner takes the first that it finds.
    unsafe fn shuffle_waiters(&mut self, random: &mut fastrand::Rng) {
        let mut waiters: SmallVec<[_; 16]> = self.running_mut().wait.waiters.iter_mut().map(ptr::from_mut).collect();
        random.shuffle(&mut waiters);
        for waiter in waiters {
            // SAFETY: as in `wait_for`, which has just queued them.
            unsafe {
                (*waiter).cancel();
                Waiter::enqueue(waiter);
            }
        }
    }

    #[inline(always)]
    fn wake_partner(&mut self, partner: Option<NonNull<Waiter>>) {
        if let Some(waiter) = partner {
            let id = self.complete(waiter, true);
            self.ready(id);
        }
    }

    /// Gives a waiter's goroutine the outcome of its operation. Unless it `succeeded`, the channel was closed.
    #[inline(always)]
    fn complete(&mut self, waiter: NonNull<Waiter>, succeeded: bool) -> GoroutineId {
        // SAFETY: the waiter is in its parked goroutine's vector, and the registers are in that goroutine's frame.
        unsafe {
            let Waiter { owner, direction, .. } = *waiter.as_ptr();
            let id = GoroutineId(owner as u32);
            let goroutine = &mut self[id];
            set(goroutine.wait.chosen, waiter.as_ptr().offset_from(goroutine.wait.waiters.as_ptr()) as u64);
            match direction {
                Direction::Receive => set(goroutine.wait.ok, succeeded.into()),
                Direction::Send if succeeded => {}
                Direction::Send => goroutine.trap = Some(Box::new(Trap::SendOnClosed)),
            }
            id
        }
    }

    #[inline(always)]
    pub(super) fn earliest_timer(&self, id: GoroutineId, bubble: u32) -> Option<i64> {
        // SAFETY: a waiter keeps its channel alive.
        let channels = self[id].wait.waiters.iter().filter_map(|waiter| unsafe { waiter.channel.as_ref() });
        channels.filter(|channel| channel.due_at() != 0 && channel.bubble == bubble).map(Channel::due_at).min()
    }

    /// The alarm of a goroutine that waits on channels has rung. Another receiver may have taken the value already.
    pub(super) fn deliver_timer(&mut self, id: GoroutineId, now: i64) {
        if !self.serve_timer(id, 0, now, 0) {
            self.set_alarm(id, self.earliest_timer(id, 0));
        }
    }

    /// Wakes a goroutine with the value of the earliest timer that it waits for on a bubble's clock, if that is due.
    /// Among several of one time, the search starts at the case `start`, which wraps around.
    pub(super) fn serve_timer(&mut self, id: GoroutineId, bubble: u32, now: i64, start: usize) -> bool {
        let earliest = self.earliest_timer(id, bubble);
        let is_earliest = |channel: &Channel| Some(channel.due_at()) == earliest && channel.bubble == bubble;
        let waiters = &self[id].wait.waiters;
        let (before, from) = waiters.split_at(start % waiters.len().max(1));
        // SAFETY: a waiter keeps its channel and its destination alive.
        let served = from.iter().chain(before).find(|waiter| unsafe {
            waiter
                .channel
                .as_mut()
                .is_some_and(|channel| is_earliest(channel) && receive_time(channel, waiter.value, now))
        });
        let Some(waiter) = served.map(NonNull::from) else { return false };
        self.complete(waiter, true);
        self.ready_last(id);
        true
    }

    /// Changes the setting of a timer's channel, and says whether it was set.
    ///
    /// # Safety
    /// The channel is alive.
    pub unsafe fn set_timer(&mut self, channel: *mut Channel, timer: Timer, layout: TimeLayout) -> bool {
        // SAFETY: the caller's promise. The waiters' pointers are read below, so the lasting borrow is a shared one.
        let (was_set, channel) = unsafe { ((*channel).set_timer(timer, layout), &*channel) };
        for id in channel.receivers().map(|owner| GoroutineId(owner as u32)) {
            self.set_alarm(id, self.earliest_timer(id, 0));
        }
        was_set
    }
}
