//! Deferred calls, and the bookkeeping behind `panic`, `recover` and `Goexit`.
//!
//! A panic is a Go function that calls the deferred functions on top of the stack as it stands, so their closures
//! and the frames that they point into are intact. Frames are dropped only once a recovering call has returned.

use goesc_ir::FuncKind;
use goesc_runtime::{Address, Any};

use super::goroutine::{Defer, Panic};
use super::{Frame, Machine};

impl Machine<'_> {
    /// Defers a call until `frame`, which is the running one, returns.
    #[inline(always)]
    pub fn push_defer(&mut self, frame: Frame, func: Address) {
        self.scheduler.running_mut().defers.push(Defer { frame, func });
    }

    /// Files a call for an outer frame, below those of the frames above it. The body of a range over a function does
    /// that, and the iterator may run the body on another goroutine.
    pub fn insert_defer(&mut self, frame: Frame, func: Address) {
        let defer = Defer { frame, func };
        self.save_place();
        let owner = std::iter::once((self.scheduler.current, self.scheduler.running())).chain(self.scheduler.alive());
        let Some((id, _)) = owner.into_iter().find(|(_, goroutine)| goroutine.stack.contains(defer.frame.base()))
        else {
            return;
        };
        let goroutine = &mut self.scheduler[id];
        let mut place = goroutine.defers.len();
        for (_, above) in goroutine.frames().take_while(|&(_, frame)| frame != defer.frame) {
            place -= goroutine.defers[..place].iter().rev().take_while(|other| other.frame == above).count();
        }
        goroutine.defers.insert(place, defer);
    }

    /// The latest call that `frame` deferred, which may be a nil func value.
    #[inline(always)]
    pub fn pop_defer(&mut self, frame: Frame) -> Option<Address> {
        // Not `pop_if`, which would keep the handler's last call from being a jump wherever it isn't inlined.
        let defers = &mut self.scheduler.running_mut().defers;
        if defers.last()?.frame == frame { Some(defers.pop()?.func) } else { None }
    }

    /// The running function starts to run the goroutine's deferred calls: for a panic, or for `Goexit` if `value` is nil.
    pub(crate) fn begin_panic(&mut self, value: Any) {
        let panic = Panic { value, runner: self.fp, deferrer: Frame::NONE, recovered: false };
        self.scheduler.running_mut().panics.push(panic);
    }

    /// The next call for the latest panic to run.
    pub(crate) fn next_deferred(&mut self) -> Option<Address> {
        let goroutine = self.scheduler.running_mut();
        let defer = goroutine.defers.pop()?;
        goroutine.panics.last_mut().expect("a panic has begun").deferrer = defer.frame;
        Some(defer.func)
    }

    /// Go's `recover`, called through `runtime.gorecover`. It takes effect only in the deferred function itself: when
    /// exactly one call that is not a wrapper lies between that one and the panic.
    pub(crate) fn recover(&mut self) -> Any {
        let panic = self.scheduler.running().panics.last().copied();
        let Some(panic) = panic.filter(|panic| !panic.recovered && panic.value.ty.is_some()) else { return Any::NIL };
        let between = self.frames().skip(1).take_while(|&(_, frame)| frame != panic.runner);
        let calls = between.flat_map(|(ip, _)| self.code.function_at(ip).calls_at(ip));
        let counted = calls.filter(|&(func, _)| self.program.ir().funcs[func].kind != FuncKind::Wrapper);
        if counted.take(2).count() != 1 {
            return Any::NIL;
        }
        self.scheduler.running_mut().panics.last_mut().expect("it was just read").recovered = true;
        panic.value
    }

    /// Drops the frames above the one whose deferred call recovered, and the panics that they were running. A `Goexit`
    /// among them cannot be cancelled, and goes on as if its own deferred call had returned.
    pub(super) fn unwind_to_recovery(&mut self) {
        let recovered = self.scheduler.running_mut().panics.pop().expect("a panic was recovered");
        for (ip, frame) in self.frames() {
            let panics = &mut self.scheduler.running_mut().panics;
            if panics.last().is_some_and(|panic| panic.runner == frame && panic.value.ty.is_none()) {
                (self.ip, self.fp) = (ip, frame);
                return;
            }
            panics.pop_if(|panic| panic.runner == frame);
            if frame == recovered.deferrer {
                let point = self.code.function_at(ip).compiled().recover_point();
                (self.ip, self.fp) = (point.expect("a function that defers can recover"), frame);
                return;
            }
            // SAFETY: the frame is being dropped.
            unsafe { self.close_regions(Some(frame)) };
            if self.options.verify {
                // SAFETY: the frame is being dropped, and the walk has already read its header.
                unsafe { self.poison_frame(frame, self.code.function_at(ip).compiled().frame_size) };
            }
        }
        unreachable!("the frame that deferred a call is on the stack")
    }
}
