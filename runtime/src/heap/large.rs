//! The objects that are too large for a cell. Each is a `Gc` that owns a buffer.
//!
//! They are few, and worth freeing at once, so their arena is swept at the end of each collection.

use std::cell::{Cell, RefCell};

use gc_arena::collect::Trace;
use gc_arena::{Arena, Collect, Rootable};

use super::cell::{self, Handle};
use super::objects::{Object, Tag};
use super::{Count, OutOfMemory, POISON};
use crate::types::Type;
use crate::value::Address;

struct Large {
    object: Object,
    tag: Tag,
    handle: Handle,
    marked: Cell<bool>,
}

/// The root of the arena. Invariant: it lists the arena's objects, except during `retain_marked`.
#[derive(Default)]
struct List(RefCell<Vec<Large>>);

// SAFETY: it traces every buffer that Go code can still reach.
unsafe impl<'gc> Collect<'gc> for List {
    fn trace<T: Trace<'gc>>(&self, tracer: &mut T) {
        self.0.borrow().iter().for_each(|large| large.handle.keep(tracer));
    }
}

pub(super) struct LargeObjects {
    arena: Arena<Rootable![List]>,
    /// Where the first objects of the list start, which are in address order.
    sorted_starts: Vec<Address>,
}

impl Default for LargeObjects {
    fn default() -> Self {
        LargeObjects { arena: Arena::new(|_| List::default()), sorted_starts: Vec::new() }
    }
}

impl LargeObjects {
    /// Makes `bytes` of zeroed values of `ty`.
    pub fn allocate(&mut self, ty: Type, bytes: usize, tag: Tag) -> Result<Address, OutOfMemory> {
        self.arena.mutate(|mutation, list| {
            let (start, handle) = cell::new_buffer(mutation, bytes).ok_or(OutOfMemory)?;
            let object = Object { start, bytes, mask: 0, ty };
            list.0.borrow_mut().push(Large { object, tag, handle, marked: Cell::new(false) });
            Ok(start)
        })
    }

    /// Makes `find` quick for the objects that were added since the last call.
    pub fn sort(&mut self) {
        self.arena.mutate(|_, list| {
            let mut list = list.0.borrow_mut();
            list.sort_by_key(|large| large.object.start);
            self.sorted_starts.clear();
            self.sorted_starts.extend(list.iter().map(|large| large.object.start));
        });
    }

    /// See `Page::find`.
    #[inline(never)]
    pub fn find(&self, address: Address, mark: bool) -> Option<(Object, bool)> {
        self.arena.mutate(|_, list| {
            let list = list.0.borrow();
            let large = &list[self.place_of(&list, address)?];
            Some((large.object, large.marked.replace(large.marked.get() | mark)))
        })
    }

    /// The place in the list of the object that `address` leads into.
    pub fn place(&self, address: Address) -> Option<usize> {
        self.arena.mutate(|_, list| self.place_of(&list.0.borrow(), address))
    }

    #[inline(always)]
    fn place_of(&self, list: &[Large], address: Address) -> Option<usize> {
        let by_order = self.sorted_starts.partition_point(|&start| start <= address).checked_sub(1);
        let mut places = by_order.into_iter().chain((self.sorted_starts.len()..list.len()).rev());
        places.find(|&place| list[place].object.holds(address))
    }

    pub fn count(&self) -> usize {
        self.arena.mutate(|_, list| list.0.borrow().len())
    }

    /// Visits each object, or each that has a mark, with its place in the list and its tag.
    pub fn for_each_object(&self, only_marked: bool, mut visit: impl FnMut(usize, Object, Tag)) {
        self.arena.mutate(|_, list| {
            let list = list.0.borrow();
            let chosen = list.iter().enumerate().filter(|(_, large)| !only_marked || large.marked.get());
            chosen.for_each(|(place, large)| visit(place, large.object, large.tag));
        });
    }

    /// Counts the objects that have a mark.
    pub fn marked(&self) -> Count {
        let mut marked = Count::default();
        self.for_each_object(true, |_, object, _| marked.add(object.bytes));
        marked
    }

    pub fn clear_marks(&self) {
        self.arena.mutate(|_, list| list.0.borrow().iter().for_each(|large| large.marked.set(false)));
    }

    /// Frees the objects that have no mark, clears the marks, and counts what is left.
    pub fn retain_marked(&mut self, poisons: bool) -> Count {
        let mut live = Count::default();
        self.arena.mutate(|_, list| {
            list.0.borrow_mut().retain(|Large { object, marked, .. }| {
                if marked.get() {
                    live.add(object.bytes);
                } else if poisons {
                    // SAFETY: the object is unreachable, and not yet swept.
                    unsafe { object.start.write_bytes(POISON, object.bytes) };
                }
                marked.take()
            });
        });
        self.arena.finish_cycle();
        self.sort();
        live
    }

    /// Visits the tag and the size of each object.
    pub fn for_each_tag(&self, mut visit: impl FnMut(Tag, usize)) {
        self.arena.mutate(|_, list| list.0.borrow().iter().for_each(|large| visit(large.tag, large.object.bytes)));
    }

    /// Frees the memory that the list needed only for objects that are gone.
    pub fn shrink(&mut self) {
        self.arena.mutate(|_, list| list.0.borrow_mut().shrink_to_fit());
        self.sorted_starts.shrink_to_fit();
    }
}
