//! Waits for another goesc process, in one that outlives a signal so as to write its reports.

use std::io;
use std::process::{Child, ExitStatus};
use std::time::Duration;

use goesc_host::signals;
use rustix::process::{Pid, Signal, kill_process};

const POLL: Duration = Duration::from_millis(10);

/// Calls `meanwhile` now and then.
pub fn wait_passing_signals(child: &mut Child, mut meanwhile: impl FnMut()) -> io::Result<ExitStatus> {
    let mut is_told = false;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        meanwhile();
        // After Ctrl-C the child has had the signal already, and counts two so close together as one.
        if signals::ending().is_some() && !std::mem::replace(&mut is_told, true) {
            _ = kill_process(Pid::from_child(child), Signal::TERM);
        }
        signals::note_progress();
        std::thread::sleep(POLL);
    }
}
