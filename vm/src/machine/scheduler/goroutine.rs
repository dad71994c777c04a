//! What the machine keeps for each goroutine.

use goesc_runtime::channel::Waiter;
use goesc_runtime::heap::RegionChain;
use goesc_runtime::stack::Stack;
use goesc_runtime::{Address, Str};
use goesc_syntax::index_type;

use super::defers::{Defer, Panic};
use crate::image::Ip;
use crate::machine::frame::Frames;
use crate::machine::{Frame, Trap};

index_type!(
    /// A goroutine's place in the scheduler's table, which a later goroutine may reuse.
    GoroutineId
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The program ends when it returns.
    Main,
    User,
    /// The library's own: counts and traces leave it out.
    Daemon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Running, or waiting for its turn.
    Runnable,
    Parked,
    /// Only the end of its call on a helper thread wakes it.
    InSystemCall,
    Dead,
}

pub struct Goroutine {
    /// Where it resumes. While it runs, the machine's registers are newer.
    pub(in crate::machine) ip: Ip,
    pub(in crate::machine) fp: Frame,
    pub status: Status,
    pub role: Role,
    /// Raised before it runs any further.
    pub trap: Option<Box<Trap>>,
    /// The trap that `runtime.raise` is about to fetch.
    pub raising: Option<Box<Trap>>,
    pub stack: Stack,
    pub regions: RegionChain,
    pub(in crate::machine) wait: Wait,
    /// Ordered as their frames are, and within a frame from old to new.
    pub defers: Vec<Defer>,
    /// The panics and calls of `Goexit` that are under way, oldest first.
    pub panics: Vec<Panic>,
    /// As traces show it, with its creator's number and `go` statement.
    pub number: u64,
    pub parent: u64,
    pub created_at: Ip,
    /// Its `synctest` bubble, or zero, and its profiling labels. It passes both on to the goroutines that it starts.
    pub bubble: u32,
    pub labels: Address,
}

/// What a parked goroutine waits for.
pub struct Wait {
    pub reason: Str,
    /// The lock or the like that it waits on, or nil. Only a goroutine that can reach that is able to wake it.
    pub object: Address,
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
            regions: RegionChain::default(),
            wait: Wait {
                reason: Str::EMPTY,
                object: std::ptr::null_mut(),
                waiters: Vec::new(),
                chosen: nil,
                ok: nil,
                alarm: None,
                descriptor: None,
            },
            defers: Vec::new(),
            panics: Vec::new(),
            number: 0,
            parent: 0,
            created_at: Ip::NONE,
            bubble: 0,
            labels: std::ptr::null_mut(),
        }
    }

    /// Its frames from where it was saved, innermost first, each with the place where it resumes.
    pub(in crate::machine) fn frames(&self) -> Frames {
        // SAFETY: a goroutine that isn't running stays where it was saved, and callers save the running one first.
        unsafe { Frames::from(self.ip, self.fp) }
    }
}
