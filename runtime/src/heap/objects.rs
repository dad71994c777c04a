//! The objects of the heap, small and large, and the search for the one that an interior pointer leads into.
//!
//! Invariant: an object is found from its allocation until a collection has found it dead, whenever it is then swept.

use super::large::LargeObjects;
use super::pages::Pages;
use super::{Count, Row};
use crate::types::Type;
use crate::value::Address;

/// What marking needs to know of an object.
#[derive(Clone, Copy)]
pub(super) struct Object {
    pub start: Address,
    pub bytes: usize,
    /// If it isn't zero, it has a bit for each word that is a pointer.
    pub mask: u64,
    /// The object is scanned as an array of values with this layout; what was never used is zero.
    pub ty: Type,
}

impl Object {
    #[inline(always)]
    pub fn holds(&self, address: Address) -> bool {
        (address as usize).wrapping_sub(self.start as usize) < self.bytes
    }
}

/// What the census needs to know of an object. Those of row zero all have the default tag, which takes no memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Tag {
    pub row: Row,
    type_index: u32,
}

impl Tag {
    pub const DEFAULT: Tag = Tag { row: 0, type_index: 0 };

    #[inline(always)]
    pub fn new(row: Row, ty: Type) -> Tag {
        if row == 0 { Tag::DEFAULT } else { Tag { row, type_index: ty.index } }
    }

    pub fn type_index(self) -> Option<usize> {
        (self != Tag::DEFAULT).then_some(self.type_index as usize)
    }
}

#[derive(Default)]
pub(super) struct Objects {
    pub pages: Pages,
    pub large: LargeObjects,
}

impl Objects {
    /// The object that `address` leads into, and whether it had a mark. With `mark`, it gets one.
    #[inline(always)]
    pub fn find(&self, address: Address, mark: bool) -> Option<(Object, bool)> {
        self.pages.find(address, mark).or_else(|| self.large.find(address, mark))
    }

    /// Whether `address` leads into a heap object that has no mark.
    pub fn is_unmarked(&self, address: Address) -> bool {
        self.find(address, false).is_some_and(|(_, is_marked)| !is_marked)
    }

    /// Forgets the objects that have no mark, clears the marks, and counts what is left.
    pub fn retain_marked(&mut self, poisons: bool) -> Count {
        let mut live = self.pages.retain_marked(poisons);
        live.merge(self.large.retain_marked(poisons));
        live
    }

    /// Visits the tag and the size of each object.
    pub fn for_each_tag(&self, mut visit: impl FnMut(Tag, usize)) {
        self.pages.for_each_tag(&mut visit);
        self.large.for_each_tag(visit);
    }
}
