//! Looking at the heap between collections, in ways that a program can't notice: nothing is freed, no watch fires, and no
//! counter moves.

use super::mark::{Marker, Roots, mark};
use super::objects::{Object, Objects, Tag};
use super::{Count, Heap, Regions, Row, Watches};
use crate::map::MapType;
use crate::types::{Type, with_registry};
use crate::value::Address;

/// The live objects, numbered so that a walk can keep its notes in a vector. Not every number has an object.
pub struct Survey<'h> {
    objects: &'h Objects,
    pub watches: &'h Watches,
    pub regions: &'h Regions,
    pub live: Count,
    /// The bytes of stacks and package variables.
    pub root_bytes: usize,
    /// The live objects have marks, until the survey ends. Otherwise there are no dead ones.
    has_marked: bool,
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

    /// The objects that a collection from `roots` would leave.
    pub fn survey(&mut self, roots: &mut dyn Roots) -> Survey<'_> {
        self.objects.large.sort();
        let root_bytes = mark(&self.objects, &mut Watches::default(), &mut WithWatches(roots, &self.watches));
        let mut live = self.objects.pages.marked();
        live.merge(self.objects.large.marked());
        self.number(live, root_bytes, true)
    }

    /// The objects that a collection has just left.
    pub fn survey_survivors(&mut self) -> Survey<'_> {
        let cycle = self.counters.last_cycle().expect("a cycle has just ended");
        self.number(cycle.live, cycle.root_bytes, false)
    }

    fn number(&mut self, live: Count, root_bytes: usize, has_marked: bool) -> Survey<'_> {
        let first_large = self.objects.pages.number_slots();
        let limit = first_large + self.objects.large.count();
        let Heap { objects, watches, regions, .. } = self;
        Survey { objects, watches, regions, live, root_bytes, has_marked, first_large, limit }
    }
}

/// Roots, with all that the watches keep alive.
struct WithWatches<'r>(&'r mut dyn Roots, &'r Watches);

impl Roots for WithWatches<'_> {
    fn scan(&mut self, marker: &mut Marker) -> usize {
        self.1.roots().chain(self.1.finalized_objects()).for_each(|address| marker.pointer(address));
        self.0.scan(marker)
    }

    fn reach(&mut self, address: Address, marker: &mut Marker) {
        self.0.reach(address, marker);
    }
}

impl Survey<'_> {
    /// Whether `address` leads into a live object.
    pub fn is_live(&self, address: Address) -> bool {
        self.objects.find(address, false).is_some_and(|(_, is_marked)| is_marked || !self.has_marked)
    }

    /// The bytes of the live large objects that marking has to read.
    pub fn large_bytes_with_pointers(&self) -> usize {
        let mut bytes = 0;
        let add = |_, object: Object, _| bytes += if object.ty.has_pointers() { object.bytes } else { 0 };
        self.objects.large.for_each_object(self.has_marked, add);
        bytes
    }

    /// The number of the object that `address` leads into.
    #[inline]
    pub fn number(&self, address: Address) -> Option<usize> {
        let large = || self.objects.large.place(address).map(|place| self.first_large + place);
        self.objects.pages.page_near(address).and_then(|page| page.number(address)).or_else(large)
    }

    /// Visits the live objects by rising numbers, which is mostly their order in memory. `visit` must make no new type.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize, Surveyed)) {
        with_registry(|types| {
            let mut visit = |number, Object { start, bytes, ty, .. }, tag: Tag| {
                let ty = tag.type_index().map_or(ty, |index| types[index]);
                visit(number, Surveyed { start, bytes, ty, row: tag.row });
            };
            self.objects.pages.in_use().for_each(|page| page.for_each_object(self.has_marked, &mut visit));
            let visit_large = |place, object, tag| visit(self.first_large + place, object, tag);
            self.objects.large.for_each_object(self.has_marked, visit_large);
        });
    }
}

impl Drop for Survey<'_> {
    fn drop(&mut self) {
        if self.has_marked {
            self.objects.pages.in_use().for_each(|page| page.clear_marks());
            self.objects.large.clear_marks();
        }
    }
}

/// The layout of each map type that has been used.
pub fn map_types() -> Vec<&'static MapType> {
    with_registry(|types| types.iter().filter_map(|ty| ty.map.get().map(|layout| &**layout)).collect())
}
