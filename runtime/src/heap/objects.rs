//! The index of the heap, which finds the object that an interior pointer leads into.
//!
//! Invariant: it lists exactly the objects that have not been swept. Allocation adds them, and `retain_marked` runs
//! just before each sweep.

use super::cell::{self, Handle, Tag};
use super::starts::Starts;
use crate::value::Address;

#[derive(Clone, Copy)]
pub(super) struct Object {
    pub start: Address,
    pub bytes: usize,
    pub tag: Tag,
    pub handle: Handle,
    /// The place among the large objects, if it is one.
    large: Option<usize>,
}

struct Large {
    start: Address,
    bytes: usize,
    tag: Tag,
    handle: Handle,
    marked: bool,
}

#[derive(Default)]
pub(super) struct Objects {
    cells: Starts,
    large: Vec<Large>,
    /// How many of `large` are known to be in address order.
    sorted: usize,
}

impl Object {
    /// # Safety
    /// `start` is in the bitmap.
    #[inline(always)]
    unsafe fn of_cell(start: usize) -> Object {
        let start = start as Address;
        // SAFETY: the bitmap lists only cells that have not been swept.
        let (tag, handle) = unsafe { (cell::tag_of(start), Handle::of_cell(start)) };
        Object { start, bytes: tag.bytes(), tag, handle, large: None }
    }

    fn of_large(place: usize, large: &Large) -> Object {
        Object { start: large.start, bytes: large.bytes, tag: large.tag, handle: large.handle, large: Some(place) }
    }

    #[inline(always)]
    fn holds(&self, address: Address) -> bool {
        (address as usize).wrapping_sub(self.start as usize) < self.bytes
    }
}

impl Objects {
    #[inline(always)]
    pub fn add_cell(&mut self, start: Address) {
        self.cells.insert(start as usize);
    }

    pub fn add_large(&mut self, start: Address, bytes: usize, tag: Tag, handle: Handle) {
        self.large.push(Large { start, bytes, tag, handle, marked: false });
    }

    /// Makes `find` quick for the large objects that were added since the last call.
    pub fn sort(&mut self) {
        if self.sorted < self.large.len() {
            self.large.sort_by_key(|large| large.start);
            self.sorted = self.large.len();
        }
    }

    #[inline(always)]
    pub fn find(&mut self, address: Address) -> Option<Object> {
        // SAFETY: the start comes from the bitmap.
        let cell = self.cells.last_up_to(address as usize).map(|start| unsafe { Object::of_cell(start) });
        cell.filter(|cell| cell.holds(address)).or_else(|| self.find_large(address))
    }

    fn find_large(&self, address: Address) -> Option<Object> {
        let by_order = self.large[..self.sorted].partition_point(|large| large.start <= address).checked_sub(1);
        let places = by_order.into_iter().chain((self.sorted..self.large.len()).rev());
        places.map(|place| Object::of_large(place, &self.large[place])).find(|object| object.holds(address))
    }

    /// Marks the object, and says whether it was unmarked.
    #[inline(always)]
    pub fn mark(&mut self, object: &Object) -> bool {
        match object.large {
            None => self.cells.mark(object.start as usize),
            Some(place) => !std::mem::replace(&mut self.large[place].marked, true),
        }
    }

    /// Whether `address` leads into a heap object that has no mark.
    pub fn is_unmarked(&mut self, address: Address) -> bool {
        self.find(address).is_some_and(|object| match object.large {
            None => !self.cells.is_marked(object.start as usize),
            Some(place) => !self.large[place].marked,
        })
    }

    /// Visits each object that has no mark, which between cycles is every one.
    pub fn for_each_unmarked(&mut self, mut visit: impl FnMut(Object)) {
        // SAFETY: the start comes from the bitmap.
        self.cells.for_each_unmarked(|start| visit(unsafe { Object::of_cell(start) }));
        let unmarked = self.large.iter().enumerate().filter(|(_, large)| !large.marked);
        unmarked.for_each(|(place, large)| visit(Object::of_large(place, large)));
    }

    /// Frees the memory that the index needed only for objects that are gone.
    pub fn shrink(&mut self) {
        self.cells.shrink();
        self.large.shrink_to_fit();
    }

    /// Forgets the objects that have no mark, and clears the marks.
    pub fn retain_marked(&mut self) {
        self.cells.retain_marked();
        self.large.retain_mut(|large| std::mem::take(&mut large.marked));
        self.sorted = self.large.len();
    }
}
