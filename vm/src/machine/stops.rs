//! What the machine does when the interpreter stops: switches goroutines, raises and unwinds panics, and looks to the
//! process around it.

use goesc_code::Source;
use goesc_host::{BlockingCall, Errno, signals};
use goesc_runtime::{Address, memory};

use super::{Detail, Frame, Machine, Role, Stop, Trap};
use crate::Ending;
use crate::image::Ip;

impl Machine<'_> {
    /// Makes the main goroutine the running one. The launcher must have been linked.
    pub fn start(&mut self) -> Result<(), Stop> {
        self.progress.remaining = self.front.entry(&self.options).map_err(|errors| self.refuse(errors))?.into_iter();
        self.ledger.tells_sites_apart |= self.front.may_read_heap_profile();
        let first = self.next_of_main()?;
        // SAFETY: initialisers and `main` take and return nothing.
        unsafe { self.spawn(first, Role::Main)? };
        self.resume_next()
    }

    /// The next function for the main goroutine. After the last, the program ends.
    fn next_of_main(&mut self) -> Result<Address, Stop> {
        let func = self.progress.remaining.next().ok_or_else(|| self.end(Ending::Exited(0)))?;
        self.ledger.has_main_begun = self.progress.remaining.len() == 0;
        let is_in_library = self.front.ir().funcs[func].traits.is_standard;
        match (std::mem::replace(&mut self.progress.is_in_library, is_in_library), is_in_library) {
            (false, true) => self.begin_initializer(),
            (true, false) => self.end_initializer(),
            _ => {}
        }
        Ok(self.image.func_value(Source::Go(func)))
    }

    /// Deals with a stop. An error is another stop, to be dealt with before anything runs.
    ///
    /// # Safety
    /// The stop is true of the running goroutine.
    #[inline]
    pub unsafe fn handle(&mut self, stop: Stop) -> Result<(), Stop> {
        match stop {
            Stop::Called | Stop::Looped | Stop::Returned => Ok(()),
            Stop::Blocked => self.switch(),
            Stop::OutOfFuel => self.refuel(),
            Stop::Collect => self.collect(),
            Stop::Trapped => self.raise(),
            Stop::Waited => self.check_host(),
            Stop::Recovered => {
                let before = self.registers.frames();
                self.unwind_to_recovery();
                self.end_unwound_calls(before);
                self.record_unwinding();
                Ok(())
            }
            Stop::Finished if self.scheduler.running().role == Role::Main => {
                let next = self.next_of_main()?;
                // SAFETY: the frame is the launcher's that has just finished.
                self.registers.ip = unsafe { self.launch(self.registers.fp, next, (Ip::NONE, Frame::NONE)) };
                Ok(())
            }
            Stop::Finished => {
                // SAFETY: the goroutine is ending. After `Goexit`, its frames haven't returned.
                unsafe { self.close_regions(None) };
                self.scheduler.finish();
                self.registers.fp = Frame::NONE;
                self.end_calls_of_goroutine();
                self.record_unwinding();
                self.resume_next()
            }
            Stop::Exited => Err(stop),
        }
    }

    #[inline]
    fn switch(&mut self) -> Result<(), Stop> {
        self.save_place();
        self.scheduler.trim_if_crowded();
        self.resume_next()
    }

    #[inline]
    fn resume_next(&mut self) -> Result<(), Stop> {
        while !self.scheduler.pick() {
            self.idle()?;
        }
        let (goroutine, registers) = (self.scheduler.running(), &mut self.registers);
        (registers.ip, registers.fp, registers.window) = (goroutine.ip, goroutine.fp, goroutine.stack.window());
        if goroutine.trap.is_some() { Err(Stop::Trapped) } else { Ok(()) }
    }

    fn refuel(&mut self) -> Result<(), Stop> {
        let is_over = self.scheduler.turn.settle(std::mem::take(&mut self.registers.fuel));
        if !is_over || !self.scheduler.has_runnable() || self.holds_the_thread() {
            return self.begin_round();
        }
        let linked = self.image.function_at(self.registers.ip).linked();
        if !linked.metadata.may_preempt_at(linked.offset(self.registers.ip)) {
            return Ok(());
        }
        self.begin_round()?;
        self.scheduler.give_way();
        self.switch()
    }

    /// Does work that a Go binary never has to.
    pub fn compiling<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scheduler.turn.has_compiled = true;
        self.preparation.begin();
        let result = work(self);
        self.preparation.end();
        result
    }

    /// Whether no other goroutine may run just now.
    fn holds_the_thread(&self) -> bool {
        self.scheduler.pins > 0 || self.ledger.is_initializing() || self.reporter.crashing
    }

    fn begin_round(&mut self) -> Result<(), Stop> {
        let now = self.scheduler.now();
        self.registers.fuel = self.scheduler.turn.begin_round(now);
        let is_overlong = self.scheduler.turn.is_overlong(now) && self.options.seed.is_none();
        // One that the outside world has woken should not wait for a whole turn. But if the time went on compiling, it
        // would overtake work that Go finishes within a short sleep, such as starting a server.
        let has_woken = self.scheduler.poll(now).map_err(|errno| self.polling_failed(errno))?;
        if has_woken && !self.scheduler.turn.has_compiled || is_overlong {
            self.scheduler.turn.end();
        }
        self.scheduler.wake_quiet_bubbles();
        self.collector.chores.release_if_due(&mut self.env.heap, now);
        self.check_host()
    }

    /// Calls `runtime.raise` on top of the failed instruction. It fetches the trap and panics, so it never returns.
    #[cold]
    fn raise(&mut self) -> Result<(), Stop> {
        match self.scheduler.running().trap.as_deref() {
            Some(Trap::OutOfMemory) => return Err(self.out_of_memory()),
            Some(Trap::OutsideBubble(operation)) => {
                return Err(self.fatal(&format!("{operation} synctest channel from outside bubble")));
            }
            _ => {}
        }
        self.forget_trapped_registers();
        let raise = self.progress.raiser.map_or_else(|| self.runtime_func_value("raise"), Ok)?;
        self.progress.raiser = Some(raise);
        let caller_size = self.image.function_at(self.registers.ip).linked().metadata.frame_size;
        let size = self.image.function(Source::Launcher).stack_needed();
        let frame = self.frame_for_call(caller_size, size)?;
        // SAFETY: the frame has a launcher's size.
        (self.registers.ip, self.registers.fp) = (unsafe { self.launch(frame, raise, self.registers.place()) }, frame);
        let goroutine = self.scheduler.running_mut();
        goroutine.raising = goroutine.trap.take();
        Ok(())
    }

    /// A frame that has failed goes on only at its recovery, if at all. So machine code needn't save its other registers,
    /// and the collector must not read them.
    fn forget_trapped_registers(&mut self) {
        let (ip, frame) = self.registers.place();
        let linked = self.image.function_at(ip).linked();
        let metadata = &linked.metadata;
        let is_needed =
            |slot| metadata.recover_offset.is_some_and(|at| metadata.live_pointers(at).any(|kept| kept == slot));
        for slot in metadata.live_pointers(linked.offset(ip)).filter(|&slot| !is_needed(slot)) {
            // SAFETY: the frame is live, and the slot is one of its registers.
            unsafe { frame.set(slot, 0) };
        }
    }

    /// Drops the frames above the one whose deferred call recovered, and the panics that they were running. A `Goexit`
    /// among them cannot be cancelled, and goes on as if its own deferred call had returned.
    fn unwind_to_recovery(&mut self) {
        let recovered = self.scheduler.running_mut().panics.pop().expect("a panic was recovered");
        for (ip, frame) in self.registers.frames() {
            let panics = &mut self.scheduler.running_mut().panics;
            if panics.last().is_some_and(|panic| panic.runner == frame && panic.is_goexit()) {
                (self.registers.ip, self.registers.fp) = (ip, frame);
                return;
            }
            panics.pop_if(|panic| panic.runner == frame);
            if frame == recovered.deferrer {
                let linked = self.image.function_at(ip).linked();
                let offset = linked.metadata.recover_offset.expect("a function that defers can recover");
                (self.registers.ip, self.registers.fp) = (linked.at(offset), frame);
                return;
            }
            // SAFETY: the frame is being dropped.
            unsafe { self.close_regions(Some(frame)) };
            if self.options.verify {
                // SAFETY: the frame is being dropped, and the walk has already read its header.
                unsafe { frame.poison(self.image.function_at(ip).linked().metadata.frame_size) };
            }
        }
        unreachable!("the frame that deferred a call is on the stack")
    }

    /// Ends the run if a signal asks for that, or if memory has run out.
    fn check_host(&mut self) -> Result<(), Stop> {
        if memory::is_exhausted() && !self.reporter.crashing {
            return Err(self.out_of_memory());
        }
        let Some(signal) = signals::ending() else { return Ok(()) };
        let Some(heading) = signals::crash_heading(signal) else { return Err(self.end(Ending::Killed(signal))) };
        if self.reporter.detail != Detail::None {
            self.reporter.detail = Detail::All;
        }
        self.reporter.begin_crash(heading);
        Err(self.crash())
    }

    /// No goroutine can run. Waits until one may.
    #[cold]
    fn idle(&mut self) -> Result<(), Stop> {
        self.check_host()?;
        if self.scheduler.wake_quiet_bubbles() {
            return Ok(());
        }
        if !self.scheduler.awaits_the_world() {
            return Err(self.deadlock());
        }
        let now = self.scheduler.now();
        self.collector.chores.release_if_due(&mut self.env.heap, now);
        if self.collector.chores.take_due_collection(now) && self.env.heap.settings().gc_percent.is_some() {
            self.env.heap.request_collection();
            self.collect()?;
        }
        self.scheduler.sleep(self.collector.chores.next()).map_err(|errno| self.polling_failed(errno))?;
        let now = self.scheduler.now();
        self.scheduler.turn.note_rest(now);
        Ok(())
    }

    /// That happens if the program closes a descriptor that it didn't open.
    #[cold]
    fn polling_failed(&mut self, errno: Errno) -> Stop {
        self.fatal(&format!("runtime: netpoll failed: {errno}"))
    }

    /// Parks the running goroutine while a helper thread makes the call. If nothing else could run meanwhile, this
    /// thread makes it.
    ///
    /// # Safety
    /// `result` is nil, or a register of the running frame.
    pub unsafe fn make_blocking_call(&mut self, mut call: BlockingCall, result: *mut u64) -> Stop {
        self.scheduler.running_mut().wait.chosen = result;
        let others_may_run = self.scheduler.has_runnable() || self.scheduler.has_bubbles();
        if others_may_run || self.scheduler.awaits_the_world() || self.collector.chores.next().is_some() {
            let Some(refused) = self.scheduler.park_in_call(call) else { return Stop::Blocked };
            call = refused;
        }
        self.scheduler.finish_call(self.scheduler.current, call.make());
        Stop::Waited
    }
}
