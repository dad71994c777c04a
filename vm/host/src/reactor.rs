//! Waits for descriptors, helper threads and the clock at once.

use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::epoll::{self, CreateFlags, EventData, EventFlags};
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};
use rustix::io::{Errno, Result};

use crate::helpers::{BlockingCall, Helpers};

/// Stands for the helpers' bell among the descriptors, whose numbers are smaller.
const BELL: u64 = u64::MAX;
const EVENTS_AT_ONCE: usize = 128;
/// epoll counts whole milliseconds, up to 2^31.
const EPOLL_STEP: Duration = Duration::from_millis(1);
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interest {
    pub read: bool,
    pub write: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    /// These transfers are worth trying again. The descriptor is no longer watched.
    Ready(i32, Interest),
    /// A call that was given to [`Reactor::start`] has returned.
    Finished { ticket: u64, result: Result<usize> },
}

/// It opens no descriptor and starts no thread until it must.
#[derive(Default)]
pub struct Reactor {
    epoll: Option<OwnedFd>,
    helpers: Option<Helpers>,
}

impl Reactor {
    /// Has one [`Event::Ready`] reported, in place of any that was asked for earlier.
    /// It fails with `EPERM` for a file on a disk, which is always ready.
    pub fn watch(&mut self, fd: BorrowedFd, interest: Interest) -> Result<()> {
        let mut flags = EventFlags::ONESHOT;
        flags.set(EventFlags::IN | EventFlags::RDHUP, interest.read);
        flags.set(EventFlags::OUT, interest.write);
        let (epoll, data) = (self.epoll()?, EventData::new_u64(fd.as_raw_fd() as u64));
        match epoll::modify(epoll, fd, data, flags) {
            Err(Errno::NOENT) => epoll::add(epoll, fd, data, flags),
            result => result,
        }
    }

    /// Prepares for watching a descriptor, and fails as [`Self::watch`] would.
    pub fn add(&mut self, fd: BorrowedFd) -> Result<()> {
        match epoll::add(self.epoll()?, fd, EventData::new_u64(fd.as_raw_fd() as u64), EventFlags::ONESHOT) {
            Err(Errno::EXIST) => Ok(()),
            result => result,
        }
    }

    /// Closing a descriptor doesn't end its watch while a duplicate is open, and this does.
    pub fn remove(&mut self, fd: BorrowedFd) {
        _ = self.epoll.as_ref().map(|epoll| epoll::delete(epoll, fd));
    }

    /// Whether a descriptor is one of the reactor's own.
    pub fn owns(&self, fd: i32) -> bool {
        self.epoll.iter().map(OwnedFd::as_raw_fd).chain(self.helpers.iter().map(Helpers::bell)).any(|own| own == fd)
    }

    /// Makes the call on a helper thread, and has [`Event::Finished`] reported. Gives the call back if the system
    /// refuses what that takes.
    pub fn start(&mut self, ticket: u64, call: BlockingCall) -> Option<BlockingCall> {
        match self.helpers() {
            Ok(helpers) => helpers.start(ticket, call),
            Err(_) => Some(call),
        }
    }

    /// Adds to `events`, waiting up to `timeout` for the first. It may return early with none, as it does on a signal.
    pub fn wait(&mut self, timeout: Duration, events: &mut Vec<Event>) -> Result<()> {
        match self.try_wait(timeout.min(LONGEST_WAIT), events) {
            Err(Errno::INTR) => Ok(()),
            result => result,
        }
    }

    fn try_wait(&self, timeout: Duration, events: &mut Vec<Event>) -> Result<()> {
        let timespec = |time: Duration| Timespec::try_from(time).expect("the wait is at most a day");
        let Some(epoll) = &self.epoll else { return poll(&mut [], Some(&timespec(timeout))).map(drop) };
        if !timeout.is_zero() && timeout < EPOLL_STEP {
            poll(&mut [PollFd::new(epoll, PollFlags::IN)], Some(&timespec(timeout)))?;
        }
        let mut room = [MaybeUninit::uninit(); EVENTS_AT_ONCE];
        let whole_steps = timespec(Duration::from_millis(timeout.as_millis() as u64));
        for &mut epoll::Event { flags, data, .. } in epoll::wait(epoll, &mut room, Some(&whole_steps))?.0 {
            if data.u64() == BELL {
                let finished = self.helpers.iter().flat_map(Helpers::take_finished);
                events.extend(finished.map(|(ticket, result)| Event::Finished { ticket, result }));
            } else {
                let has = |wanted| flags.intersects(wanted | EventFlags::HUP | EventFlags::ERR);
                let ready = Interest { read: has(EventFlags::IN | EventFlags::RDHUP), write: has(EventFlags::OUT) };
                events.push(Event::Ready(data.u64() as i32, ready));
            }
        }
        Ok(())
    }

    fn epoll(&mut self) -> Result<&OwnedFd> {
        let epoll = self.epoll.take().map_or_else(|| epoll::create(CreateFlags::CLOEXEC), Ok)?;
        Ok(self.epoll.insert(epoll))
    }

    fn helpers(&mut self) -> Result<&Helpers> {
        let helpers = match self.helpers.take() {
            Some(helpers) => helpers,
            None => {
                let bell = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
                epoll::add(self.epoll()?, &bell, EventData::new_u64(BELL), EventFlags::IN)?;
                Helpers::new(bell)
            }
        };
        Ok(self.helpers.insert(helpers))
    }
}
