//! Marking: finds every heap object that the roots lead to.
//!
//! Needs: every pointer in a root or in a reachable object is nil, or leads into a heap object, or into memory that
//! the heap does not own.
//! Ensures: each reachable object has a mark.
//! Method: a pointer that leads into an unmarked object marks it, and puts it on a work list if it has pointers. One that
//! leads out of the heap goes to the roots, since it may reach a stack object.
//! Ends because: an object is marked once, and the roots scan each stack object once.

use super::objects::{Object, Objects};
use super::watch::Watches;
use crate::memory::hints;
use crate::types::{Type, for_each_in_mask};
use crate::value::Address;

/// A large array is scanned this many bytes at a time, which bounds the work list.
const PORTION_BYTES: usize = 16 << 10;

/// All the memory outside the heap that may point into it.
pub trait Roots {
    /// Reports the pointers that are live, and returns the bytes of stacks and globals, which count toward the pace.
    fn scan(&mut self, marker: &mut Marker) -> usize;

    /// A reachable pointer leads out of the heap: reports the pointers of the object there, if it was not yet seen.
    fn reach(&mut self, address: Address, marker: &mut Marker);
}

/// Takes the pointers that a collection has yet to follow.
#[derive(Default)]
pub struct Marker {
    pub(super) pending: Vec<Address>,
}

impl Marker {
    #[inline(always)]
    pub fn pointer(&mut self, address: Address) {
        // The frames of a recursion often hold the same pointer.
        if !address.is_null() && self.pending.last() != Some(&address) {
            self.pending.push(address);
        }
    }

    /// Reports the pointers in a value.
    ///
    /// # Safety
    /// An initialised `ty` is at `value`.
    #[inline(always)]
    pub unsafe fn value(&mut self, value: Address, ty: Type) {
        // SAFETY: the caller's promise.
        ty.pointers.for_each(value, &mut |slot| self.pointer(unsafe { slot.read() }));
    }
}

/// A short object that has yet to be scanned: its start, and the mask of its pointers.
type Short = (Address, u64);

/// A queue before the work list, in which each object waits while it is fetched into the cache. Marking is otherwise one
/// cache miss after another.
struct Lookahead {
    objects: [Short; Lookahead::LEN],
    taken: usize,
    added: usize,
    /// The latest object that had no others beside it.
    alone: usize,
}

impl Lookahead {
    const LEN: usize = 32;

    fn new() -> Lookahead {
        Lookahead { objects: [(std::ptr::null_mut(), 0); _], taken: 0, added: 0, alone: 0 }
    }

    #[inline(always)]
    fn next(&mut self, waiting: &mut Vec<Short>) -> Option<Short> {
        // A linked list has one object at a time. If they were made in a row, the step between two predicts the others.
        if self.added == self.taken && waiting.len() <= 1 {
            let (start, mask) = waiting.pop()?;
            let step = (start as usize).wrapping_sub(std::mem::replace(&mut self.alone, start as usize));
            hints::prefetch(start.wrapping_add(step.wrapping_mul(16)));
            return Some((start, mask));
        }
        while self.added - self.taken < Self::LEN
            && let Some(object) = waiting.pop()
        {
            hints::prefetch(object.0);
            hints::prefetch(object.0.wrapping_add(hints::CACHE_LINE));
            self.objects[self.added % Self::LEN] = object;
            self.added += 1;
        }
        self.taken += 1;
        Some(self.objects[(self.taken - 1) % Self::LEN])
    }
}

/// Marks what is reachable, and fires the watches of what isn't. Returns what `Roots::scan` does.
pub(super) fn mark(objects: &Objects, watches: &mut Watches, roots: &mut dyn Roots) -> usize {
    let mut marking = Marking { objects, roots, marker: Marker::default(), short: Vec::new(), long: Vec::new() };
    let root_bytes = marking.roots.scan(&mut marking.marker);
    watches.roots().for_each(|address| marking.marker.pointer(address));
    // What a finalizer's object points to must outlive it, so that finalizers run in the order of dependence.
    for (object, _) in watches.finalized_objects().filter_map(|address| objects.find(address, false)) {
        marking.scan_later(object);
    }
    marking.drain();
    watches.notice_unreachable(objects, &mut marking.marker);
    marking.drain();
    watches.notice_freed(objects);
    root_bytes
}

struct Marking<'a> {
    objects: &'a Objects,
    roots: &'a mut dyn Roots,
    marker: Marker,
    /// The work lists. A long object may be the rest of one.
    short: Vec<Short>,
    long: Vec<Object>,
}

impl Marking<'_> {
    fn drain(&mut self) {
        let mut fetching = Lookahead::new();
        loop {
            while let Some((start, mask)) = fetching.next(&mut self.short) {
                // SAFETY: the mask describes a live object.
                for_each_in_mask(mask, start, &mut |slot| self.follow(unsafe { slot.read() }));
            }
            if let Some(object) = self.long.pop() {
                self.scan_portion(object);
            } else if self.marker.pending.is_empty() {
                return;
            } else {
                self.follow_pending();
            }
        }
    }

    /// Scans the first values of a long object, and leaves the rest for later.
    fn scan_portion(&mut self, object: Object) {
        let Object { start, bytes, ty, .. } = object;
        let count = (bytes / ty.size).min(PORTION_BYTES.div_ceil(ty.size));
        let scanned = count * ty.size;
        if bytes - scanned >= ty.size {
            self.long.push(Object { start: start.wrapping_add(scanned), bytes: bytes - scanned, ..object });
        }
        for value in (0..count).map(|index| start.wrapping_add(index * ty.size)) {
            // SAFETY: the value lies within a live object of this layout.
            ty.pointers.for_each(value, &mut |slot| self.follow(unsafe { slot.read() }));
        }
    }

    /// Follows enough of the roots' pointers to keep the lookahead busy.
    fn follow_pending(&mut self) {
        while self.short.len() < 16 * Lookahead::LEN
            && let Some(address) = self.marker.pending.pop()
        {
            self.follow(address);
        }
    }

    #[inline(always)]
    fn follow(&mut self, address: Address) {
        if !address.is_null() {
            match self.objects.pages.find(address, true) {
                Some((object, false)) => self.scan_later(object),
                Some((_, true)) => {}
                None => self.follow_elsewhere(address),
            }
        }
    }

    #[inline(never)]
    fn follow_elsewhere(&mut self, address: Address) {
        match self.objects.large.find(address, true) {
            Some((object, false)) => self.scan_later(object),
            Some((_, true)) => {}
            None => self.roots.reach(address, &mut self.marker),
        }
    }

    #[inline(always)]
    fn scan_later(&mut self, object: Object) {
        if object.mask != 0 {
            self.short.push((object.start, object.mask));
        } else if object.ty.has_pointers() {
            self.long.push(object);
        }
    }
}
