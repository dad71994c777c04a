//! Finalizers, cleanups and weak pointers: what is to happen when an object becomes unreachable.
//!
//! A watch does not keep its object alive, but keeps its *record*: a Go object that the heap does not interpret.
//! A watch on an address outside the heap never fires.

use std::collections::{BTreeMap, VecDeque};

use super::mark::Marker;
use super::objects::Objects;
use crate::value::Address;

/// A finalizer that is due. Its object lives again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finalizer {
    pub record: Address,
    pub object: Address,
}

#[derive(Default)]
pub struct Watches {
    /// Records by object.
    finalizers: BTreeMap<Address, Address>,
    /// Objects and records by ticket.
    cleanups: BTreeMap<u64, (Address, Address)>,
    tickets: u64,
    /// Records by target. Each is one untraced word, which holds the target until it dies.
    weak: BTreeMap<Address, Address>,
    /// The watches that have fired, oldest first. They are roots until they are taken.
    pub due_finalizers: VecDeque<Finalizer>,
    pub due_cleanups: VecDeque<Address>,
}

impl Watches {
    /// Sets the finalizer of `object`, or removes it if `record` is nil. Says whether there was one.
    pub fn set_finalizer(&mut self, object: Address, record: Address) -> bool {
        if record.is_null() { self.finalizers.remove(&object) } else { self.finalizers.insert(object, record) }
            .is_some()
    }

    /// Returns a ticket for `stop_cleanup`, which is never zero. With a nil `object`, the next collection fires it.
    pub fn add_cleanup(&mut self, object: Address, record: Address) -> u64 {
        self.tickets += 1;
        self.cleanups.insert(self.tickets, (object, record));
        self.tickets
    }

    pub fn stop_cleanup(&mut self, ticket: u64) {
        self.cleanups.remove(&ticket);
    }

    /// The record of the weak pointers to `target`, if there is one.
    pub fn weak_record(&self, target: Address) -> Option<Address> {
        self.weak.get(&target).copied()
    }

    /// Stores `target` in `record`, and zero once the target is unreachable.
    ///
    /// # Safety
    /// `record` is a heap object of one word and no pointers.
    pub unsafe fn add_weak(&mut self, target: Address, record: Address) {
        // SAFETY: the caller's promise.
        unsafe { record.cast::<Address>().write(target) };
        self.weak.insert(target, record);
    }

    pub(super) fn shrink(&mut self) {
        self.due_finalizers.shrink_to_fit();
        self.due_cleanups.shrink_to_fit();
    }

    /// What the watches keep alive.
    pub fn roots(&self) -> impl Iterator<Item = Address> {
        let records = self.finalizers.values().chain(self.weak.values()).chain(self.cleanups.values().map(|c| &c.1));
        let finalized = self.due_finalizers.iter().flat_map(|due| [&due.record, &due.object]);
        records.chain(finalized).chain(&self.due_cleanups).copied()
    }

    pub fn weak_targets(&self) -> impl Iterator<Item = Address> {
        self.weak.keys().copied()
    }

    pub fn finalized_objects(&self) -> impl Iterator<Item = Address> {
        self.finalizers.keys().copied()
    }

    /// Clears the weak pointers to unmarked objects, and revives those that have a finalizer.
    pub(super) fn notice_unreachable(&mut self, objects: &Objects, marker: &mut Marker) {
        for (_, record) in self.weak.extract_if(.., |&target, _| objects.is_unmarked(target)) {
            // SAFETY: the promise made to `add_weak`; the record is a root.
            unsafe { record.cast::<usize>().write(0) };
        }
        for (object, record) in self.finalizers.extract_if(.., |&object, _| objects.is_unmarked(object)) {
            marker.pointer(object);
            self.due_finalizers.push_back(Finalizer { record, object });
        }
    }

    /// Fires the cleanups of the objects that are about to be freed.
    pub(super) fn notice_freed(&mut self, objects: &Objects) {
        let fired = self.cleanups.extract_if(.., |_, &mut (object, _)| object.is_null() || objects.is_unmarked(object));
        self.due_cleanups.extend(fired.map(|(_, (_, record))| record));
    }
}
