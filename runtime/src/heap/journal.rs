//! A list of every object as it is made, for `goesc trace`.

use super::{Heap, Lease, Row};
use crate::types::Type;
use crate::value::Address;

/// `bytes` at `start`, which hold values of `ty`. Being listed doesn't keep it alive.
#[derive(Clone, Copy)]
pub struct Birth {
    pub start: Address,
    pub bytes: usize,
    pub ty: Type,
    pub row: Row,
    /// `None` in the heap.
    pub lease: Option<Lease>,
}

impl Heap {
    #[cold]
    #[inline(never)]
    pub(super) fn note_birth(&mut self, birth: Birth) {
        self.journal.iter_mut().for_each(|journal| journal.push(birth));
    }
}
