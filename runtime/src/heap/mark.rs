//! Marking: finds every heap object that the roots lead to, and tells the arena to keep it.
//!
//! Needs: every pointer in a root or in a reachable object is nil, or leads into a heap object, or into memory that
//! the heap does not own.
//! Ensures: each reachable object is marked in the index and traced in the arena.
//! Method: a work list of plain addresses. One that leads into an unmarked object adds that object's pointers, found by
//! the descriptor in its tag; one that leads out of the heap goes to the roots, since it may reach a stack object.
//! Ends because: an object is marked once, and the roots scan each stack object once.

use std::cell::Cell;
use std::ptr::NonNull;

use gc_arena::Collect;
use gc_arena::collect::Trace;

use super::cell;
use super::counters::Count;
use super::objects::{Object, Objects};
use super::watch::Watches;
use crate::types::Type;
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
    pending: Vec<Address>,
}

impl Marker {
    #[inline(always)]
    pub fn pointer(&mut self, address: Address) {
        if !address.is_null() {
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

/// A short queue before the work list, in which each address waits while its object is fetched into the cache.
/// Marking is otherwise one cache miss after another.
#[derive(Default)]
struct Lookahead {
    addresses: [Address; Lookahead::LEN],
    taken: usize,
    added: usize,
}

impl Lookahead {
    const LEN: usize = 16;

    #[inline(always)]
    fn next(&mut self, pending: &mut Vec<Address>) -> Option<Address> {
        while self.added - self.taken < Self::LEN
            && let Some(address) = pending.pop()
        {
            cell::prefetch(address);
            self.addresses[self.added % Self::LEN] = address;
            self.added += 1;
        }
        (self.taken < self.added).then(|| {
            self.taken += 1;
            self.addresses[(self.taken - 1) % Self::LEN]
        })
    }
}

/// The root of the arena. During a cycle it points to the `Marking`, and tracing it does all the work.
#[derive(Default)]
pub(super) struct Root {
    marking: Cell<Option<NonNull<Marking<'static>>>>,
}

impl Root {
    /// # Safety
    /// `marking` is left alone until the arena has traced its root, which happens before it is dropped.
    pub unsafe fn begin(&self, marking: &mut Marking<'_>) {
        self.marking.set(Some(NonNull::from(marking).cast()));
    }
}

// SAFETY: marking traces every `Gc` that Go code can still reach.
unsafe impl<'gc> Collect<'gc> for Root {
    fn trace<T: Trace<'gc>>(&self, tracer: &mut T) {
        let mut marking = self.marking.take().expect("only Heap::collect starts a cycle");
        // SAFETY: the promise made to `begin`.
        unsafe { marking.as_mut() }.run(tracer);
    }
}

pub(super) struct Marking<'a> {
    objects: &'a mut Objects,
    watches: &'a mut Watches,
    roots: &'a mut dyn Roots,
    types: &'a [Type],
    marker: Marker,
    /// The parts of large arrays that are not yet scanned.
    portions: Vec<(Address, usize, Type)>,
    pub live: Count,
    pub root_bytes: usize,
}

impl<'a> Marking<'a> {
    pub fn new(
        objects: &'a mut Objects,
        watches: &'a mut Watches,
        roots: &'a mut dyn Roots,
        types: &'a [Type],
    ) -> Self {
        let (marker, portions, live) = Default::default();
        Marking { objects, watches, roots, types, marker, portions, live, root_bytes: 0 }
    }

    fn run<'gc>(&mut self, tracer: &mut impl Trace<'gc>) {
        self.root_bytes = self.roots.scan(&mut self.marker);
        self.watches.scan(&mut self.marker);
        // What a finalizer's object points to must outlive it, so that finalizers run in the order of dependence.
        for address in self.watches.finalized_objects() {
            if let Some(object) = self.objects.find(address) {
                self.scan_object(&object);
            }
        }
        self.drain(tracer);
        self.watches.notice_unreachable(self.objects, &mut self.marker);
        self.drain(tracer);
        self.watches.notice_freed(self.objects);
    }

    fn drain<'gc>(&mut self, tracer: &mut impl Trace<'gc>) {
        let mut fetching = Lookahead::default();
        loop {
            while let Some(address) = fetching.next(&mut self.marker.pending) {
                self.follow(address, tracer);
            }
            let Some((start, bytes, ty)) = self.portions.pop() else { return };
            self.scan_values(start, bytes, ty);
        }
    }

    #[inline(always)]
    fn follow<'gc>(&mut self, address: Address, tracer: &mut impl Trace<'gc>) {
        let Some(object) = self.objects.find(address) else {
            return self.roots.reach(address, &mut self.marker);
        };
        if self.objects.mark(&object) {
            object.handle.keep(tracer);
            self.live.add(object.bytes);
            self.scan_object(&object);
        }
    }

    #[inline(always)]
    fn scan_object(&mut self, object: &Object) {
        let ty = self.types[object.tag.type_index()];
        if ty.has_pointers() {
            self.scan_values(object.start, object.bytes, ty);
        }
    }

    /// An object is scanned as an array of its type that fills the size class; what was never used is zero.
    #[inline(always)]
    fn scan_values(&mut self, start: Address, bytes: usize, ty: Type) {
        let mut offset = 0;
        while offset + ty.size <= bytes {
            if offset >= PORTION_BYTES {
                return self.portions.push((start.wrapping_add(offset), bytes - offset, ty));
            }
            // SAFETY: the value lies within a live object of this type.
            unsafe { self.marker.value(start.add(offset), ty) };
            offset += ty.size;
        }
    }
}
