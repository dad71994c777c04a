//! Looking at the heap between collections, in ways that a program can't notice: nothing is freed, no watch fires, and no
//! counter moves.

use super::mark::{Roots, mark};
use super::objects::{Object, Objects, Tag};
use super::{Count, Heap, Row, Watches};
use crate::map::MapType;
use crate::types::{Type, with_registry};
use crate::value::Address;

/// The heap's objects, numbered so that a walk can keep its notes in a vector.
pub struct Survey<'h> {
    objects: &'h Objects,
    pub watches: &'h Watches,
    first_large: usize,
    /// Every object's number is less than this.
    pub limit: usize,
}

/// `bytes` at `start`, which hold values of `ty`. In row zero, that is just some type with their layout.
#[derive(Clone, Copy)]
pub struct Surveyed {
    pub start: Address,
    pub bytes: usize,
    pub ty: Type,
    pub row: Row,
}

impl Heap {
    /// Has `wants_collection` hold from this size on too, until the next collection.
    pub fn pause_at(&mut self, bytes: usize) {
        self.pace.pause_at(bytes);
    }

    /// Whether `wants_collection` holds only because of `pause_at`.
    pub fn wants_only_a_pause(&self) -> bool {
        self.wants_collection() && !self.pace.is_collection_due(&self.counters)
    }

    /// What `roots` lead to, and the bytes of the roots themselves.
    pub fn measure(&mut self, roots: &mut dyn Roots) -> (Count, usize) {
        self.objects.large.sort();
        let root_bytes = mark(&self.objects, &mut Watches::default(), roots);
        let mut live = self.objects.pages.take_marks();
        live.merge(self.objects.large.take_marks());
        (live, root_bytes)
    }

    pub fn survey(&mut self) -> Survey<'_> {
        self.objects.large.sort();
        let first_large = self.objects.pages.number_slots();
        let limit = first_large + self.objects.large.count();
        Survey { objects: &self.objects, watches: &self.watches, first_large, limit }
    }
}

impl Survey<'_> {
    /// The number of the object that `address` leads into.
    #[inline]
    pub fn number(&self, address: Address) -> Option<usize> {
        let large = || self.objects.large.identify(address).map(|(index, ..)| self.first_large + index);
        self.objects.pages.page_near(address).and_then(|page| page.number(address)).or_else(large)
    }

    /// The object that `address` leads into.
    #[inline]
    pub fn object(&self, address: Address) -> Option<Surveyed> {
        let large = || self.objects.large.identify(address).map(|(_, object, tag)| (object, tag));
        let (Object { start, bytes, ty, .. }, tag): (_, Tag) =
            self.objects.pages.page_near(address).and_then(|page| page.identify(address)).or_else(large)?;
        let ty = tag.type_index().map_or(ty, |index| with_registry(|types| types[index]));
        Some(Surveyed { start, bytes, ty, row: tag.row })
    }
}

/// The layout of each map type that has been used.
pub fn map_types() -> Vec<&'static MapType> {
    with_registry(|types| types.iter().filter_map(|ty| ty.map.get().map(|layout| &**layout)).collect())
}
