//! Channels: a ring of buffered values, and the queues of those who wait to send or receive.
//!
//! Nothing here blocks. An operation completes, perhaps by copying straight to or from a waiter, which it then hands
//! back to be woken; or it says that it would block, and the scheduler queues a waiter. Waiters belong to goroutines
//! and not to the Go heap, so the scheduler reports their channels and values to the collector.
//!
//! Invariant: receivers wait only while the ring is empty, and senders only while it is full.

use std::ptr::{self, NonNull};

use crate::heap::{Booking, Heap, MAX_ALLOCATION, OutOfMemory};
use crate::types::{Kind, Type, TypeDesc};
use crate::value::{Address, Element, WORD, copy_value};

/// The size of Go's header, so that the bytes counted agree with Go's.
const HEADER_BYTES: usize = 112;

/// What a channel value points to. `len` and `cap` are its first two words.
#[repr(C)]
pub struct Channel {
    len: usize,
    cap: usize,
    ring: Address,
    elem: Type,
    /// The place in the ring of the oldest value.
    head: usize,
    closed: bool,
    time_layout: TimeLayout,
    /// The `synctest` bubble that made it, or zero.
    pub bubble: u32,
    queues: [Queue; 2],
    timer: Timer,
}

/// The setting of a timer's channel. Its value is made when a receiver asks for it, so a timer that nobody waits for
/// costs nothing and can be collected.
#[derive(Clone, Copy, Default)]
pub struct Timer {
    /// When a value is due, on the scheduler's clock or on that of the channel's bubble. Zero is never.
    pub when: i64,
    pub period: i64,
    /// The Unix time, in nanoseconds, at which that clock read zero.
    pub wall: u64,
    /// The value's `*Location`, which the channel doesn't keep alive.
    pub zone: u64,
}

/// How the first two words of a `time.Time` hold a time.
#[derive(Clone, Copy, Default)]
pub enum TimeLayout {
    /// A flag over the Unix nanoseconds, then the monotonic time.
    #[default]
    BuiltIn,
    /// A flag, 33 bits of seconds since 1885 and 30 of nanoseconds, then the monotonic time.
    Go,
    /// The nanoseconds, then the seconds since the year 1.
    GoWithoutMonotonic,
}

impl TimeLayout {
    fn words(self, unix_nanos: u64, monotonic: u64) -> [u64; 2] {
        const HAS_MONOTONIC: u64 = 1 << 63;
        const FROM_1885_TO_1970: u64 = 2_682_288_000;
        const FROM_1_TO_1970: u64 = 62_135_596_800;
        let (seconds, nanos) = (unix_nanos / 1_000_000_000, unix_nanos % 1_000_000_000);
        match self {
            TimeLayout::BuiltIn => [HAS_MONOTONIC | unix_nanos, monotonic],
            TimeLayout::Go => [HAS_MONOTONIC | (seconds + FROM_1885_TO_1970) << 30 | nanos, monotonic],
            TimeLayout::GoWithoutMonotonic => [nanos, seconds + FROM_1_TO_1970],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Send,
    Receive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MakeError {
    SizeOutOfRange,
    OutOfMemory,
}

impl From<OutOfMemory> for MakeError {
    fn from(_: OutOfMemory) -> Self {
        MakeError::OutOfMemory
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// The value moved. If a waiter's operation completed too, it has left its queue and must be woken.
    Done(Option<NonNull<Waiter>>),
    /// A receiver has been given the zero value; a sender must panic.
    Closed,
    WouldBlock,
}

/// One operation that is waiting, or one case of a `select`.
pub struct Waiter {
    pub channel: *mut Channel,
    pub direction: Direction,
    /// The value to send, or the place to receive into; nil if a received value is dropped.
    pub value: Address,
    /// The scheduler's name for the goroutine.
    pub owner: usize,
    queued: bool,
    previous: *mut Waiter,
    next: *mut Waiter,
}

struct Queue {
    first: *mut Waiter,
    last: *mut Waiter,
}

thread_local! {
    static HEADER: Type = {
        let words = |count| TypeDesc::array(TypeDesc::NO_ID, usize::descriptor(), count);
        TypeDesc::record(&[words(2), TypeDesc::shape(Kind::UnsafePointer), words(HEADER_BYTES / WORD - 3)])
    };
}

/// `make(chan T, cap)`. A ring without pointers shares the header's object.
pub fn make(heap: &mut Heap, elem: Type, cap: usize, booking: Booking) -> Result<*mut Channel, MakeError> {
    let ring_bytes =
        elem.size.checked_mul(cap).filter(|&bytes| cap as isize >= 0 && bytes <= MAX_ALLOCATION - HEADER_BYTES);
    let ring_bytes = ring_bytes.ok_or(MakeError::SizeOutOfRange)?;
    let (header, ring) = if ring_bytes > 0 && elem.has_pointers() {
        (heap.new_object(HEADER.with(|&ty| ty), booking)?, heap.new_array(elem, cap, booking)?)
    } else {
        let header = heap.new_array(u8::descriptor(), HEADER_BYTES + ring_bytes, booking)?;
        (header, header.wrapping_add(HEADER_BYTES))
    };
    let queues = [const { Queue { first: ptr::null_mut(), last: ptr::null_mut() } }; 2];
    let (time_layout, timer) = Default::default();
    let channel = Channel { len: 0, cap, ring, elem, head: 0, closed: false, time_layout, bubble: 0, queues, timer };
    // SAFETY: the object is new and large enough.
    unsafe { header.cast::<Channel>().write(channel) };
    Ok(header.cast())
}

impl Channel {
    pub fn elem(&self) -> Type {
        self.elem
    }

    /// The addresses of the values in the ring, oldest first.
    pub fn buffered(&self) -> impl Iterator<Item = Address> {
        (0..self.len).map(|index| self.ring.wrapping_add((self.head + index) % self.cap * self.elem.size))
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// When the timer's next value is due; zero for never, and in an ordinary channel.
    #[inline(always)]
    pub fn due_at(&self) -> i64 {
        self.timer.when
    }

    /// Makes an empty channel an unbuffered timer, or changes its setting. Says whether a value was still to come.
    pub fn set_timer(&mut self, timer: Timer, layout: TimeLayout) -> bool {
        debug_assert!(self.len == 0);
        (self.cap, self.time_layout) = (0, layout);
        std::mem::replace(&mut self.timer, timer).when != 0
    }

    /// Takes the timer's value, if it is due. Periods that have passed meanwhile are dropped.
    pub fn take_time(&mut self, now: i64) -> Option<[u64; 3]> {
        let Timer { when, period, wall, zone } = self.timer;
        if when == 0 || when > now {
            return None;
        }
        let periods = (now - when).checked_div(period);
        self.timer.when = periods.map_or(0, |passed| when.saturating_add((passed + 1).saturating_mul(period)));
        let [wall, ext] = self.time_layout.words(wall.wrapping_add_signed(when), when as u64);
        Some([wall, ext, zone])
    }

    /// The owners of the waiting receivers.
    pub fn receivers(&self) -> impl Iterator<Item = usize> {
        // SAFETY: queued waiters stay where they are.
        let at = |waiter: *mut Waiter| unsafe { waiter.as_ref() };
        std::iter::successors(at(self.queues[Direction::Receive as usize].first), move |waiter| at(waiter.next))
            .map(|waiter| waiter.owner)
    }

    /// Whether an operation would end without blocking.
    #[inline]
    pub fn is_ready(&self, direction: Direction) -> bool {
        self.closed
            || match direction {
                Direction::Send => self.len < self.cap || !self.queues[Direction::Receive as usize].first.is_null(),
                Direction::Receive => self.len > 0 || !self.queues[Direction::Send as usize].first.is_null(),
            }
    }

    /// # Safety
    /// `value` holds an element.
    #[inline(always)]
    pub unsafe fn try_send(&mut self, value: *const u8) -> Transfer {
        if self.closed {
            return Transfer::Closed;
        }
        // SAFETY: the caller's promise, and that of whoever queued the receiver.
        unsafe {
            if let Some(receiver) = self.next_waiter(Direction::Receive) {
                self.deliver(value, receiver.as_ref().value);
                return Transfer::Done(Some(receiver));
            } else if self.len == self.cap {
                return Transfer::WouldBlock;
            }
            self.push(value);
        }
        Transfer::Done(None)
    }

    /// # Safety
    /// `to` is nil or has room for an element.
    #[inline(always)]
    pub unsafe fn try_receive(&mut self, to: Address) -> Transfer {
        let sender = self.next_waiter(Direction::Send);
        // SAFETY: the caller's promise, and that of whoever queued the sender.
        unsafe {
            if self.len > 0 {
                self.pop(to);
                if let Some(sender) = sender {
                    self.push(sender.as_ref().value);
                }
            } else if let Some(sender) = sender {
                self.deliver(sender.as_ref().value, to);
            } else if self.closed {
                self.deliver_zero(to);
                return Transfer::Closed;
            } else {
                return Transfer::WouldBlock;
            }
        }
        Transfer::Done(sender)
    }

    /// Closes the channel. The caller then wakes each waiter that `next_abandoned` gives.
    pub fn close(&mut self) {
        self.closed = true;
    }

    /// Takes a waiter from a closed channel. A receiver has been given the zero value.
    pub fn next_abandoned(&mut self) -> Option<NonNull<Waiter>> {
        debug_assert!(self.closed);
        let receiver = self.next_waiter(Direction::Receive);
        // SAFETY: the promise of whoever queued the receiver.
        receiver
            .inspect(|receiver| unsafe { self.deliver_zero(receiver.as_ref().value) })
            .or_else(|| self.next_waiter(Direction::Send))
    }

    #[inline(always)]
    fn slot(&self, place: usize) -> Address {
        self.ring.wrapping_add(if place >= self.cap { place - self.cap } else { place } * self.elem.size)
    }

    #[inline(always)]
    unsafe fn push(&mut self, value: *const u8) {
        // SAFETY: the ring is not full.
        unsafe { copy_value(value, self.slot(self.head + self.len), self.elem.size) };
        self.len += 1;
    }

    #[inline(always)]
    unsafe fn pop(&mut self, to: Address) {
        let oldest = self.slot(self.head);
        // SAFETY: the ring is not empty.
        unsafe {
            self.deliver(oldest, to);
            if self.elem.has_pointers() {
                self.deliver_zero(oldest);
            }
        }
        self.head = if self.head + 1 == self.cap { 0 } else { self.head + 1 };
        self.len -= 1;
    }

    #[inline(always)]
    unsafe fn deliver(&self, value: *const u8, to: Address) {
        if !to.is_null() {
            // SAFETY: both are elements.
            unsafe { copy_value(value, to, self.elem.size) };
        }
    }

    unsafe fn deliver_zero(&self, to: Address) {
        if !to.is_null() {
            // SAFETY: there is room for an element.
            unsafe { to.write_bytes(0, self.elem.size) };
        }
    }

    #[inline(always)]
    fn next_waiter(&mut self, direction: Direction) -> Option<NonNull<Waiter>> {
        let queue = &mut self.queues[direction as usize];
        let first = NonNull::new(queue.first)?;
        // SAFETY: it is in this queue.
        unsafe { queue.remove(first.as_ptr()) };
        Some(first)
    }
}

impl Queue {
    #[inline(always)]
    unsafe fn remove(&mut self, waiter: *mut Waiter) {
        // SAFETY: queued waiters stay where they are.
        unsafe {
            let Waiter { previous, next, .. } = *waiter;
            *previous.as_mut().map_or(&mut self.first, |previous| &mut previous.next) = next;
            *next.as_mut().map_or(&mut self.last, |next| &mut next.previous) = previous;
            (*waiter).queued = false;
        }
    }
}

impl Waiter {
    #[inline]
    pub fn new(channel: *mut Channel, direction: Direction, value: Address, owner: usize) -> Waiter {
        Waiter { channel, direction, value, owner, queued: false, previous: ptr::null_mut(), next: ptr::null_mut() }
    }

    /// Joins the end of the channel's queue. A nil channel has none, and the waiter is never woken.
    ///
    /// # Safety
    /// Until it leaves the queue, the waiter does not move, and its channel and value stay alive.
    #[inline(always)]
    pub unsafe fn enqueue(this: *mut Waiter) {
        // SAFETY: the caller's promise, for this waiter and for those before it.
        unsafe {
            let Some(channel) = (*this).channel.as_mut() else { return };
            let queue = &mut channel.queues[(*this).direction as usize];
            ((*this).previous, (*this).next, (*this).queued) = (queue.last, ptr::null_mut(), true);
            *queue.last.as_mut().map_or(&mut queue.first, |last| &mut last.next) = this;
            queue.last = this;
        }
    }

    /// Leaves the queue, if the waiter is still in it.
    #[inline(always)]
    pub fn cancel(&mut self) {
        if self.queued {
            // SAFETY: the promise made to `enqueue`.
            unsafe { (*self.channel).queues[self.direction as usize].remove(self) };
        }
    }
}

const _: () = assert!(size_of::<Channel>() <= HEADER_BYTES && std::mem::offset_of!(Channel, ring) == 2 * WORD);
