//! What the machine keeps for each goroutine.

use goesc_runtime::channel::Waiter;
use goesc_runtime::heap::RegionId;
use goesc_runtime::stack::Stack;
use goesc_runtime::{Address, Any, Str};
use goesc_syntax::index_type;

use super::{Frame, Ip, Trap};

index_type!(
    /// A goroutine's place in the scheduler's table, which a later goroutine may reuse.
    GoroutineId
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The program ends when it returns.
    Main,
    User,
    /// The library's own: counts and traces leave it out.
    Daemon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// Running, or waiting for its turn.
    Runnable,
    Parked,
    /// Only the end of its call on a helper thread wakes it.
    InSystemCall,
    Dead,
}

pub(crate) struct Goroutine {
    /// Where it resumes. While it runs, the machine's own `ip` and `fp` are newer.
    pub ip: Ip,
    pub fp: Frame,
    pub status: Status,
    pub role: Role,
    /// Raised before it runs any further.
    pub trap: Option<Box<Trap>>,
    /// The trap that `runtime.raise` is about to fetch.
    pub raising: Option<Box<Trap>>,
    pub stack: Stack,
    /// The latest of the regions that its frames have open.
    pub regions: RegionId,
    pub wait: Wait,
    /// Ordered as their frames are, and within a frame from old to new.
    pub defers: Vec<Defer>,
    /// The panics and calls of `Goexit` that are under way, oldest first.
    pub panics: Vec<Panic>,
    /// As traces show it, with its creator's number and `go` statement.
    pub number: u64,
    pub parent: u64,
    pub created_at: Ip,
}

/// What a parked goroutine waits for.
pub(crate) struct Wait {
    pub reason: Str,
    /// One for each case. While any is queued, the vector is not changed.
    pub waiters: Vec<Waiter>,
    /// The registers for the index of the case that happened, and for whether it received a value. Either may be nil.
    /// The first also takes the outcome of a blocking call.
    pub chosen: *mut u64,
    pub ok: *mut u64,
    /// Its key among the scheduler's alarms.
    pub alarm: Option<(i64, u64)>,
    /// The file descriptor that it waits for.
    pub descriptor: Option<i32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Defer {
    pub frame: Frame,
    pub func: Address,
}

#[derive(Clone, Copy)]
pub(crate) struct Panic {
    /// Nil for `Goexit`.
    pub value: Any,
    /// The frame that runs the deferred calls.
    pub runner: Frame,
    /// The frame that deferred the call which is running.
    pub deferrer: Frame,
    pub recovered: bool,
}

impl Goroutine {
    pub fn dead() -> Goroutine {
        let nil = std::ptr::null_mut();
        Goroutine {
            ip: Ip::NONE,
            fp: Frame::NONE,
            status: Status::Dead,
            role: Role::User,
            trap: None,
            raising: None,
            stack: Stack::default(),
            regions: RegionId::NONE,
            wait: Wait { reason: Str::EMPTY, waiters: Vec::new(), chosen: nil, ok: nil, alarm: None, descriptor: None },
            defers: Vec::new(),
            panics: Vec::new(),
            number: 0,
            parent: 0,
            created_at: Ip::NONE,
        }
    }

    /// Its frames from where it was saved, innermost first, each with the place where it resumes.
    pub fn frames(&self) -> Frames {
        Frames { ip: self.ip, fp: self.fp }
    }
}

/// Invariant: `fp` is `Frame::NONE` or a live call, and nothing runs while the walk lasts.
#[derive(Clone, Copy)]
pub(crate) struct Frames {
    ip: Ip,
    fp: Frame,
}

impl Iterator for Frames {
    type Item = (Ip, Frame);

    #[inline]
    fn next(&mut self) -> Option<(Ip, Frame)> {
        let this = (self.fp != Frame::NONE).then_some((self.ip, self.fp))?;
        // SAFETY: the invariant.
        (self.ip, self.fp) = unsafe { self.fp.caller() };
        Some(this)
    }
}

impl super::Machine<'_> {
    /// The frames of the running goroutine.
    pub(crate) fn frames(&self) -> Frames {
        Frames { ip: self.ip, fp: self.fp }
    }
}
