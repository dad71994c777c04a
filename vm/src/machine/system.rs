//! The machine's dealings with the process around it: signals, calls that block, and having nothing to run.

use goesc_host::{BlockingCall, Errno, signals};
use goesc_runtime::memory;

use super::{Detail, Machine, Stop};
use crate::Ending;

impl Machine<'_> {
    /// Ends the run if a signal asks for that, or if memory has run out.
    pub(super) fn check_host(&mut self) -> Result<(), Stop> {
        if memory::is_exhausted() && !self.crashing {
            return Err(self.out_of_memory());
        }
        let Some(signal) = signals::ending() else { return Ok(()) };
        let Some(heading) = signals::crash_heading(signal) else { return Err(self.end(Ending::Killed(signal))) };
        self.crashing = true;
        self.report(&format!("{heading}\n"));
        if self.traceback != Detail::None {
            self.traceback = Detail::All;
        }
        Err(self.crash())
    }

    /// No goroutine can run. Waits until one may.
    #[cold]
    pub(super) fn idle(&mut self) -> Result<(), Stop> {
        self.check_host()?;
        if !self.scheduler.awaits_the_world() {
            return Err(self.deadlock());
        }
        self.do_idle_chores()?;
        self.scheduler.sleep(self.chores.next()).map_err(|errno| self.polling_failed(errno))?;
        self.turn.note_rest(self.scheduler.now());
        Ok(())
    }

    /// That happens if the program closes a descriptor that it didn't open.
    #[cold]
    pub(super) fn polling_failed(&mut self, errno: Errno) -> Stop {
        self.fatal(&format!("runtime: netpoll failed: {errno}"))
    }

    /// Parks the running goroutine while a helper thread makes the call. If nothing else could run meanwhile, this
    /// thread makes it.
    ///
    /// # Safety
    /// `result` is nil, or a register of the running frame.
    pub(crate) unsafe fn make_blocking_call(&mut self, mut call: BlockingCall, result: *mut u64) -> Stop {
        self.scheduler.running_mut().wait.chosen = result;
        if self.scheduler.has_runnable() || self.scheduler.awaits_the_world() || self.chores.next().is_some() {
            let Some(refused) = self.scheduler.park_in_call(call) else { return Stop::Blocked };
            call = refused;
        }
        self.scheduler.finish_call(self.scheduler.current, call.make());
        Stop::Waited
    }
}
