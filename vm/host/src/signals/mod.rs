//! Gives signals the effects that they have on a Go binary.
//!
//! A signal that ends the run is only noted, so that the machine can print its goroutines or the reports can be
//! written. From then on a watchdog ticks. Each tick interrupts whatever call the machine is waiting in, and the process
//! dies all the same once it stops making progress, as it does at a full pipe.
//!
//! Signals that do nothing get an empty handler and not `SIG_IGN`, which a child would inherit.

pub mod caught;

use std::ffi::{c_int, c_void};
use std::io::Write;
use std::mem::zeroed;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicI64, AtomicU32, AtomicU64};

pub use libc::SIGPIPE;
use libc::*;

const KILLS: [c_int; 3] = [SIGHUP, SIGINT, SIGTERM];
/// A parent may have these two ignored, as a shell does for a background job and `nohup` for its command.
const STAY_IGNORED: [c_int; 2] = [SIGHUP, SIGINT];
const DOES_NOTHING: [c_int; 10] =
    [SIGUSR1, SIGUSR2, SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ, SIGVTALRM, SIGPROF, SIGIO, SIGPWR];
/// These print the goroutines under this heading, and exit with status 2.
const CRASHES: [(c_int, &str); 9] = [
    (SIGQUIT, "SIGQUIT: quit"),
    (SIGILL, "SIGILL: illegal instruction"),
    (SIGTRAP, "SIGTRAP: trace trap"),
    (SIGABRT, "SIGABRT: abort"),
    (SIGBUS, "SIGBUS: bus error"),
    (SIGFPE, "SIGFPE: floating-point exception"),
    (SIGSEGV, "SIGSEGV: segmentation violation"),
    (SIGSTKFLT, "SIGSTKFLT: stack fault"),
    (SIGSYS, "SIGSYS: bad system call"),
];
const CRASH_STATUS: c_int = 2;

const TICK: timeval = timeval { tv_sec: 0, tv_usec: 50_000 };
/// A tick in which the process got less processor time than this, in nanoseconds, was spent waiting.
const LEAST_PROGRESS: i64 = 500_000;
const MOST_IDLE_TICKS: u32 = 10;
const MOST_TICKS: u32 = 200;
/// A second signal kills at once, but not within these ticks: `timeout` sends one to the process and one to its group.
const TICKS_OF_ECHO: u32 = 2;

static ENDING: AtomicI32 = AtomicI32::new(0);
/// Those of `STAY_IGNORED` that the parent had ignored.
static INHERITED_IGNORED: AtomicU64 = AtomicU64::new(0);
static DEFERS_DEATH: AtomicBool = AtomicBool::new(false);
static TICKS: AtomicU32 = AtomicU32::new(0);
static IDLE_TICKS: AtomicU32 = AtomicU32::new(0);
static PROCESSOR_TIME: AtomicI64 = AtomicI64::new(0);

type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

/// With `defers_death`, SIGINT, SIGTERM and SIGHUP are left for [`ending`] to report. Otherwise they kill at once.
pub fn act_as_go(defers_death: bool) {
    DEFERS_DEATH.store(defers_death, Relaxed);
    let ignored = STAY_IGNORED.into_iter().filter(|&signal| is_ignored(signal));
    INHERITED_IGNORED.store(ignored.map(caught::bit).sum(), Relaxed);
    let endings = KILLS.into_iter().chain(CRASHES.map(|(signal, _)| signal));
    endings.clone().chain(DOES_NOTHING).chain(SIGRTMIN()..=SIGRTMAX()).for_each(act_by_default);
    set_mask(SIG_UNBLOCK, endings);
}

/// Gives a signal the effect that it has when the program hasn't asked for it.
fn act_by_default(signal: c_int) {
    if INHERITED_IGNORED.load(Relaxed) & caught::bit(signal) != 0 {
        set_disposition(signal, SIG_IGN);
    } else if KILLS.contains(&signal) || crash_heading(signal).is_some() {
        handle(signal, on_ending, 0);
    } else if DOES_NOTHING.contains(&signal) || signal >= SIGRTMIN() {
        handle(signal, on_nothing, SA_RESTART);
    } else {
        set_disposition(signal, SIG_DFL);
    }
}

/// Has a wild pointer or a full native stack end the process with a message.
pub fn report_faults() {
    for signal in [SIGSEGV, SIGBUS] {
        handle(signal, on_fault, 0);
    }
}

/// The signal that has asked for the run to end, if any has.
#[inline]
pub fn ending() -> Option<i32> {
    Some(ENDING.load(Relaxed)).filter(|&signal| signal != 0)
}

/// Tells the watchdog that this process is waiting for something that will come.
pub fn note_progress() {
    IDLE_TICKS.store(0, Relaxed);
}

/// The first line of the crash that `signal` causes, or `None` if it kills quietly.
pub fn crash_heading(signal: i32) -> Option<&'static str> {
    CRASHES.iter().find(|row| row.0 == signal).map(|row| row.1)
}

/// Ends the process by `signal`, so that a shell stops its script or stays quiet.
pub fn die_of(signal: i32) -> ! {
    set_disposition(signal, SIG_DFL);
    set_mask(SIG_UNBLOCK, [signal]);
    // SAFETY: these calls are allowed in a handler.
    unsafe {
        raise(signal);
        // The first process of a container can't be killed by a default action.
        _exit(128 + signal)
    }
}

/// `work` is given the mask that is put back after it.
pub(crate) fn while_blocked<T>(work: impl FnOnce(&sigset_t) -> T) -> T {
    let old = set_mask(SIG_BLOCK, 1..=SIGRTMAX());
    let result = work(&old);
    // SAFETY: the mask is one that the system gave.
    unsafe { pthread_sigmask(SIG_SETMASK, &old, null_mut()) };
    result
}

/// For a helper thread. These signals are raised by a read or a write, which would act otherwise if they were blocked.
pub(crate) fn admit_those_of_own_calls() {
    set_mask(SIG_UNBLOCK, [SIGPIPE, SIGTTIN, SIGTTOU]);
}

/// For a child that is about to execute a program, where no handler of goesc's may run. Then it takes `mask`.
pub(crate) fn drop_handlers(mask: &sigset_t) {
    (1..=SIGRTMAX()).filter(|&signal| !is_ignored(signal)).for_each(|signal| set_disposition(signal, SIG_DFL));
    // SAFETY: the mask is one that the system gave.
    unsafe { pthread_sigmask(SIG_SETMASK, mask, null_mut()) };
}

/// `disposition` is `SIG_DFL` or `SIG_IGN`.
fn set_disposition(signal: c_int, disposition: sighandler_t) {
    // SAFETY: neither is a handler, and the call is allowed in one.
    unsafe { libc::signal(signal, disposition) };
}

/// Returns the old mask.
fn set_mask(how: c_int, signals: impl IntoIterator<Item = c_int>) -> sigset_t {
    // SAFETY: zeros are an empty set.
    unsafe {
        let (mut set, mut old) = (zeroed(), zeroed());
        signals.into_iter().for_each(|signal| _ = sigaddset(&mut set, signal));
        pthread_sigmask(how, &set, &mut old);
        old
    }
}

pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: the call only fills in the struct, for which zeros are valid.
    unsafe {
        let mut old: sigaction = zeroed();
        sigaction(signal, std::ptr::null(), &mut old) == 0 && old.sa_sigaction == SIG_IGN
    }
}

fn handle(signal: c_int, handler: Handler, flags: c_int) {
    // SAFETY: each handler below touches only atomics, and makes only calls that are allowed in one. Blocking all
    // signals meanwhile keeps handlers from nesting on the small alternate stack.
    unsafe {
        let mut action: sigaction = zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler as usize, flags | SA_SIGINFO | SA_ONSTACK);
        sigfillset(&mut action.sa_mask);
        sigaction(signal, &action, null_mut());
    }
}

extern "C" fn on_nothing(_: c_int, _: *mut siginfo_t, _: *mut c_void) {}

extern "C" fn on_ending(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    if is_fault(signal, info) {
        on_fault(signal, info, context);
    } else if crash_heading(signal).is_none() && !DEFERS_DEATH.load(Relaxed) {
        die_of(signal);
    } else if ENDING.compare_exchange(0, signal, Relaxed, Relaxed).is_ok() {
        handle(SIGALRM, on_tick, 0);
        // SAFETY: the call only starts the timer.
        unsafe { syscall(SYS_setitimer, ITIMER_REAL, &itimerval { it_interval: TICK, it_value: TICK }, 0_usize) };
    } else if TICKS.load(Relaxed) >= TICKS_OF_ECHO {
        give_up(signal);
    }
}

extern "C" fn on_tick(_: c_int, _: *mut siginfo_t, _: *mut c_void) {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    let now = time.tv_sec * 1_000_000_000 + time.tv_nsec;
    let is_idle = now - PROCESSOR_TIME.swap(now, Relaxed) < LEAST_PROGRESS;
    IDLE_TICKS.store(if is_idle { IDLE_TICKS.load(Relaxed) + 1 } else { 0 }, Relaxed);
    if IDLE_TICKS.load(Relaxed) >= MOST_IDLE_TICKS || TICKS.fetch_add(1, Relaxed) >= MOST_TICKS {
        give_up(ENDING.load(Relaxed));
    }
}

fn give_up(signal: c_int) -> ! {
    // SAFETY: the call is allowed in a handler.
    if crash_heading(signal).is_some() { unsafe { _exit(CRASH_STATUS) } } else { die_of(signal) }
}

fn is_fault(signal: c_int, info: *mut siginfo_t) -> bool {
    crash_heading(signal).is_some() && signal != SIGQUIT && is_from_kernel(info)
}

fn is_from_kernel(info: *mut siginfo_t) -> bool {
    // SAFETY: the kernel passes a handler a valid struct.
    unsafe { (*info).si_code > 0 }
}

/// An instruction has faulted, so nothing more can run.
extern "C" fn on_fault(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
    if !is_from_kernel(info) {
        die_of(signal);
    }
    // SAFETY: the kernel sets the address for a fault.
    let address = unsafe { (*info).si_addr() } as usize;
    let mut text = std::io::Cursor::new([0; 160]);
    _ = if crate::stack::is_guard(address) {
        writeln!(text, "fatal error: runtime: out of memory")
    } else {
        let heading = crash_heading(signal).unwrap_or_default();
        writeln!(text, "unexpected fault address {address:#x}\nfatal error: fault\n[signal {heading}]")
    };
    _ = rustix::io::write(rustix::stdio::stderr(), &text.get_ref()[..text.position() as usize]);
    give_up(signal)
}
