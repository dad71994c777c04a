//! What the runtime itself writes to stderr, and the errors that end a program.

use std::fs::File;
use std::io::Write;

use goesc_runtime::memory;
use goesc_runtime::stack::StackError;

use super::scheduler::Status;
use super::{Detail, Machine, Stop};
use crate::Ending;

pub struct Reporter {
    /// The operands so far of the `print` statement that is running.
    pub printed: Vec<u8>,
    /// GOTRACEBACK, as `debug.SetTraceback` sets it.
    pub detail: Detail,
    /// A crash is being reported. Nothing else runs, and the report also goes to `crash_output`.
    pub crashing: bool,
    pub crash_output: Option<File>,
}

impl Default for Reporter {
    fn default() -> Self {
        Reporter { printed: Vec::new(), detail: Detail::from_environment(), crashing: false, crash_output: None }
    }
}

impl Reporter {
    /// There is nowhere to report a failure.
    pub fn write(&mut self, text: &(impl AsRef<[u8]> + ?Sized)) {
        let _ = goesc_host::write_all(rustix::stdio::stderr(), text.as_ref());
        if let Some(file) = self.crash_output.as_mut().filter(|_| self.crashing) {
            let _ = file.write_all(text.as_ref());
        }
    }

    pub(super) fn begin_crash(&mut self, line: &str) {
        self.crashing = true;
        self.write(&format!("{line}\n"));
    }
}

impl Machine<'_> {
    /// Ends the program with a fatal error.
    #[cold]
    pub fn fatal(&mut self, message: &str) -> Stop {
        self.reporter.begin_crash(&format!("fatal error: {message}"));
        self.crash()
    }

    /// Ends the program with stack traces, the cause having been printed. If no goroutine is running, none is to blame,
    /// and all are shown.
    pub fn crash(&mut self) -> Stop {
        if self.reporter.detail != Detail::None {
            let all = self.reporter.detail == Detail::All || self.scheduler.running().status != Status::Runnable;
            let traces = self.traces(all, 0);
            self.reporter.write(&if traces.is_empty() { traces } else { format!("\n{traces}") });
        }
        self.end(Ending::Crashed)
    }

    /// The traces of the running goroutine, less `skip` calls, and then of the others if `all`.
    pub fn traces(&mut self, all: bool, skip: usize) -> String {
        if self.scheduler.running().status == Status::Runnable {
            self.save_place();
        }
        self.tracer().goroutines(&self.scheduler, all, skip)
    }

    #[cold]
    pub fn out_of_memory(&mut self) -> Stop {
        memory::begin_reporting_exhaustion();
        let is_own_limit = self.options.max_heap.is_some() && !memory::is_exhausted();
        self.fatal(if is_own_limit { "out of memory" } else { "runtime: out of memory" })
    }

    #[cold]
    pub(super) fn stack_failure(&mut self, error: StackError) -> Stop {
        if error == StackError::OutOfMemory {
            return self.out_of_memory();
        }
        self.reporter.begin_crash(&format!("runtime: goroutine stack exceeds {}-byte limit", self.stack_limit.bytes));
        self.fatal("stack overflow")
    }

    pub(super) fn deadlock(&mut self) -> Stop {
        self.fatal(match self.scheduler.count() > 0 {
            true => "all goroutines are asleep - deadlock!",
            false => "no goroutines (main called runtime.Goexit) - deadlock!",
        })
    }
}
