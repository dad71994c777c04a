//! Deferred calls, and the bookkeeping behind `panic`, `recover` and `Goexit`.
//!
//! A panic is a Go function that calls the deferred functions on top of the stack as it stands, so their closures
//! and the frames that they point into are intact. Frames are dropped only once a recovering call has returned.

use goesc_runtime::{Address, Any};

use super::{Goroutine, Scheduler};
use crate::machine::Frame;

#[derive(Clone, Copy)]
pub struct Defer {
    frame: Frame,
    pub func: Address,
}

#[derive(Clone, Copy)]
pub struct Panic {
    /// Nil for `Goexit`.
    pub value: Any,
    /// The frame that runs the deferred calls.
    pub runner: Frame,
    /// The frame that deferred the call which is running.
    pub deferrer: Frame,
    pub recovered: bool,
}

impl Panic {
    pub fn is_goexit(&self) -> bool {
        self.value.ty.is_none()
    }
}

impl Goroutine {
    /// Defers a call until `frame`, which is the innermost, returns.
    #[inline(always)]
    pub fn push_defer(&mut self, frame: Frame, func: Address) {
        self.defers.push(Defer { frame, func });
    }

    /// The latest call that `frame` deferred, which may be a nil func value.
    #[inline(always)]
    pub fn pop_defer(&mut self, frame: Frame) -> Option<Address> {
        // Not `pop_if`, which would keep the handler's last call from being a jump wherever it isn't inlined.
        if self.defers.last()?.frame == frame { Some(self.defers.pop()?.func) } else { None }
    }

    /// `runner` starts to run the deferred calls: for a panic, or for `Goexit` if `value` is nil.
    pub fn begin_panic(&mut self, runner: Frame, value: Any) {
        self.panics.push(Panic { value, runner, deferrer: Frame::NONE, recovered: false });
    }

    /// The next call for the latest panic to run.
    pub fn next_deferred(&mut self) -> Option<Address> {
        let defer = self.defers.pop()?;
        self.panics.last_mut().expect("a panic has begun").deferrer = defer.frame;
        Some(defer.func)
    }
}

impl Scheduler {
    /// Files a call for an outer frame, below those of the frames above it. The body of a range over a function does
    /// that, and the iterator may run the body on another goroutine. The running one's place has been saved.
    pub fn insert_defer(&mut self, frame: Frame, func: Address) {
        let mut candidates = std::iter::once((self.current, self.running())).chain(self.alive());
        let Some((id, _)) = candidates.find(|(_, goroutine)| goroutine.stack.contains(frame.base())) else { return };
        drop(candidates);
        let goroutine = &mut self[id];
        let mut place = goroutine.defers.len();
        for (_, above) in goroutine.frames().take_while(|&(_, other)| other != frame) {
            place -= goroutine.defers[..place].iter().rev().take_while(|other| other.frame == above).count();
        }
        goroutine.defers.insert(place, Defer { frame, func });
    }
}
