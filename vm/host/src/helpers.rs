//! Threads that wait in system calls on behalf of the machine.

use std::collections::VecDeque;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Weak};
use std::thread::JoinHandle;
use std::time::Duration;

use rustix::io::{self, Errno, Result};

use crate::signals;

const STACK_BYTES: usize = 64 << 10;
/// A helper that has had no work for this long ends.
const IDLE_LIFETIME: Duration = Duration::from_secs(5);

static THREADS: AtomicUsize = AtomicUsize::new(0);

/// Whether the process has any helper thread, busy or idle.
pub(crate) fn any_exist() -> bool {
    THREADS.load(Ordering::Relaxed) > 0
}

/// A system call that may wait for as long as another process likes.
pub struct BlockingCall(Box<dyn FnMut() -> Result<usize> + Send>);

impl BlockingCall {
    pub fn new(attempt: impl FnMut() -> Result<usize> + Send + 'static) -> BlockingCall {
        BlockingCall(Box::new(attempt))
    }

    /// Makes the call on this thread. It is tried again when interrupted, unless the signal ends the run.
    pub fn make(mut self) -> Result<usize> {
        loop {
            match (self.0)() {
                Err(Errno::INTR) if signals::ending().is_none() => {}
                result => return result,
            }
        }
    }
}

/// There is a thread for each call that is under way, since any of them may wait for another.
pub(crate) struct Helpers(Arc<Shared>);

struct Shared {
    queues: Mutex<Queues>,
    has_work: Condvar,
    /// An eventfd, which is readable while `finished` may hold something.
    bell: OwnedFd,
}

#[derive(Default)]
struct Queues {
    /// Invariant: there are no more of these than `idle` threads.
    waiting: VecDeque<(u64, BlockingCall)>,
    idle: usize,
    finished: Vec<(u64, Result<usize>)>,
}

impl Helpers {
    pub fn new(bell: OwnedFd) -> Helpers {
        Helpers(Arc::new(Shared { queues: Mutex::default(), has_work: Condvar::new(), bell }))
    }

    /// Gives the call back if the system refuses a thread for it.
    pub fn start(&self, ticket: u64, call: BlockingCall) -> Option<BlockingCall> {
        let mut queues = self.0.lock();
        if queues.waiting.len() == queues.idle {
            let shared = self.0.clone();
            if spawn_without_signals(STACK_BYTES, move || shared.serve()).is_err() {
                return Some(call);
            }
            queues.idle += 1;
            THREADS.fetch_add(1, Ordering::Relaxed);
        }
        queues.waiting.push_back((ticket, call));
        self.0.has_work.notify_one();
        None
    }

    pub fn bell(&self) -> i32 {
        self.0.bell.as_raw_fd()
    }

    pub fn take_finished(&self) -> Vec<(u64, Result<usize>)> {
        _ = io::read(&self.0.bell, &mut [0; size_of::<u64>()]);
        std::mem::take(&mut self.0.lock().finished)
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().expect("nothing panics while it holds the lock")
    }

    fn serve(&self) {
        signals::admit_those_of_own_calls();
        loop {
            let waited =
                self.has_work.wait_timeout_while(self.lock(), IDLE_LIFETIME, |queues| queues.waiting.is_empty());
            let mut queues = waited.expect("nothing panics while it holds the lock").0;
            queues.idle -= 1;
            let Some((ticket, call)) = queues.waiting.pop_front() else { break };
            drop(queues);
            let result = call.make();
            let mut queues = self.lock();
            queues.finished.push((ticket, result));
            queues.idle += 1;
            _ = io::write(&self.bell, &1_u64.to_ne_bytes());
        }
        THREADS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Starts a thread that inherits a full mask, so that every signal goes on reaching the machine's thread.
fn spawn_without_signals<T: Send + 'static>(
    stack_bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<JoinHandle<T>> {
    // The C library would reserve 128 MiB of address space for each thread's few calls of `malloc`, which counts against a cap.
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets a limit.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1)
    };
    signals::while_blocked(|_| std::thread::Builder::new().stack_size(stack_bytes).spawn(work))
}

/// Each brief thread shares it for as long as it works.
static BRIEF_THREADS: Mutex<Weak<()>> = Mutex::new(Weak::new());

/// Starts a thread of goesc's own, whose work soon ends unless the machine's thread gives it more.
pub fn spawn_briefly<T: Send + 'static>(
    stack_bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<JoinHandle<T>> {
    let mut threads = BRIEF_THREADS.lock().expect("no holder panics");
    let share = threads.upgrade().unwrap_or_default();
    *threads = Arc::downgrade(&share);
    spawn_without_signals(stack_bytes, move || (work(), share).0)
}

/// A program that changes all its threads must not miss those, nor be refused because of them.
pub(crate) fn wait_for_brief_threads() {
    while BRIEF_THREADS.lock().expect("no holder panics").strong_count() > 0 {
        std::thread::sleep(Duration::from_millis(1));
    }
}
