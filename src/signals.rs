//! Lets an interrupted run write its buffered output and its reports before it dies.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub struct Interrupts {
    /// Set by the first signal. A second one kills the process at once.
    pub requested: &'static AtomicBool,
    signal: Arc<AtomicUsize>,
}

impl Interrupts {
    pub fn catch() -> Self {
        let requested: &Arc<AtomicBool> = Box::leak(Box::default());
        let latest = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, requested.clone())
                .and_then(|_| flag::register_usize(signal, Arc::clone(&latest), signal as usize))
                .and_then(|_| flag::register(signal, requested.clone()))
                .expect("these signals can be caught");
        }
        Self { requested, signal: latest }
    }

    pub fn signal(&self) -> i32 {
        self.signal.load(Ordering::Relaxed) as i32
    }
}

/// Ends the process by `signal`, as a Go program ends, so that a shell stops its script or stays quiet.
pub fn die_of(signal: i32) -> i32 {
    _ = signal_hook::low_level::emulate_default_handler(signal);
    128 + signal
}
