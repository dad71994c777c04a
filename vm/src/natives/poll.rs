//! The natives under Go's `internal/poll`. They name a descriptor by its number.

use std::os::fd::AsRawFd;

use goesc_host::as_number;
use goesc_natives::host::borrow;
use goesc_natives::{Native, natives};

use crate::machine::{Machine, Stop};

/// The results that Go's `convertErr` knows.
const FINE: i64 = 0;
const CLOSING: i64 = 1;
const TIMED_OUT: i64 = 2;
const NOT_POLLABLE: i64 = 3;

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "adopt" => |machine: &mut Machine, fd: i64| {
            as_number(borrow(fd).and_then(|fd| machine.scheduler.adopt_descriptor(fd)).map(|()| 0))
        },
        "disown" => |machine: &mut Machine, fd: i64| _ = borrow(fd).map(|fd| machine.scheduler.disown_descriptor(fd)),
        "evictWaiters" => |machine: &mut Machine, fd: i32| machine.scheduler.evict_waiters(fd),
        "setDeadline" => |machine: &mut Machine, fd: i32, write: bool, delay: i64| {
            let deadline = (delay != 0).then(|| machine.scheduler.now().saturating_add(delay));
            machine.scheduler.set_deadline(fd, write, deadline);
        },
        "obstacle" => obstacle,
        "parkUntilReady" => park_until_ready,
        "takeReadiness" => |machine: &mut Machine, fd: i32, write: bool| {
            std::mem::take(&mut machine.scheduler.polled(fd).is_ready[usize::from(write)])
        },
        "runtime_isPollServerDescriptor" => |machine: &mut Machine, fd: i32| {
            machine.scheduler.polls_with(fd) || goesc_host::signals::caught::bell().is_some_and(|bell| bell.as_raw_fd() == fd)
        },
    )
}

fn obstacle(machine: &mut Machine, fd: i32, write: bool) -> i64 {
    let polled = *machine.scheduler.polled(fd);
    match polled.deadlines[usize::from(write)] {
        _ if polled.is_closing => CLOSING,
        Some(deadline) if deadline <= machine.scheduler.now() => TIMED_OUT,
        _ => FINE,
    }
}

fn park_until_ready(machine: &mut Machine, fd: i32, write: bool) -> Result<i64, Stop> {
    let obstacle = obstacle(machine, fd, write);
    if obstacle != FINE {
        return Ok(obstacle);
    }
    let scheduler = &mut machine.scheduler;
    if borrow(fd.into()).and_then(|fd| scheduler.watch(fd, write)).is_err() {
        return Ok(NOT_POLLABLE);
    }
    let deadline = scheduler.polled(fd).deadlines[usize::from(write)];
    scheduler.set_alarm(scheduler.current, deadline);
    scheduler.park(goesc_runtime::Str::from_static("IO wait"));
    Err(Stop::Blocked)
}
