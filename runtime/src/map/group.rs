//! Groups of slots, and the search through them.
//!
//! A group is eight control bytes and then eight slots. The control byte of a slot in use has its top bit set, and
//! seven bits of the hash below it. A search visits groups in a triangular sequence, and ends at the first that has an
//! empty slot; so a slot that is freed in a group with none becomes a tombstone.

use super::key::Key;
use super::layout::MapType;
use crate::memory::hints::{self, CACHE_LINE};
use crate::value::{Address, WORD};

pub(super) const SLOTS: usize = 8;

/// Zero, so that new memory is an empty table.
const EMPTY: u8 = 0;
const TOMBSTONE: u8 = 0x40;
const USED: u8 = 0x80;

const LOW_BITS: u64 = u64::from_ne_bytes([1; SLOTS]);
const TOP_BITS: u64 = LOW_BITS << 7;

/// Invariant: `mask + 1` groups, a power of two, lie at `start`.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Groups {
    pub start: Address,
    pub mask: u32,
}

/// Invariant: it points to a live group.
#[derive(Clone, Copy)]
pub(super) struct Group(Address);

/// Invariant: `index < SLOTS`.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    group: Group,
    index: usize,
}

/// Some slots of a group, as the top bit of each one's byte.
#[derive(Clone, Copy)]
pub(super) struct Slots(Group, u64);

impl Iterator for Slots {
    type Item = Slot;

    #[inline(always)]
    fn next(&mut self) -> Option<Slot> {
        let index = (self.1 != 0).then(|| self.1.trailing_zeros() as usize / 8)?;
        self.1 &= self.1 - 1;
        Some(Slot { group: self.0, index })
    }
}

#[inline(always)]
fn control_for(hash: u64) -> u8 {
    USED | hash as u8
}

impl Group {
    #[inline(always)]
    fn select(self, bits: impl FnOnce(u64) -> u64) -> Slots {
        // SAFETY: the invariant.
        Slots(self, bits(u64::from_le(unsafe { self.0.cast::<u64>().read() })) & TOP_BITS)
    }

    /// The slots that may hold a key with this hash. All are in use.
    #[inline(always)]
    fn candidates(self, hash: u64) -> Slots {
        self.select(|control| {
            let difference = control ^ (LOW_BITS * u64::from(control_for(hash)));
            difference.wrapping_sub(LOW_BITS) & !difference
        })
    }

    #[inline(always)]
    fn has_empty(self) -> bool {
        self.select(|control| !(control | control << 1)).1 != 0
    }

    #[inline(always)]
    pub fn used(self) -> Slots {
        self.select(|control| control)
    }

    /// A bit for each slot in use.
    #[inline(always)]
    pub fn used_bits(self) -> u8 {
        // The product gathers the top bit of each byte in its own top byte.
        (self.used().1.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
    }

    /// The slot at `index`, which wraps around.
    #[inline(always)]
    pub fn slot(self, index: usize) -> Slot {
        Slot { group: self, index: index % SLOTS }
    }

    #[inline(always)]
    pub fn prefetch(self) {
        hints::prefetch(self.0);
    }

    pub fn tombstones(self) -> Slots {
        self.select(|control| !control & control << 1)
    }

    #[inline(always)]
    fn unused(self) -> Slots {
        self.select(|control| !control)
    }
}

impl Slot {
    #[inline(always)]
    pub fn address(self, ty: &MapType) -> Address {
        self.group.0.wrapping_add(WORD + self.index * ty.slot_size)
    }

    #[inline(always)]
    fn control(self) -> u8 {
        // SAFETY: the invariants.
        unsafe { self.group.0.add(self.index).read() }
    }

    #[inline(always)]
    fn set_control(self, control: u8) {
        // SAFETY: the invariants.
        unsafe { self.group.0.add(self.index).write(control) }
    }

    #[inline(always)]
    pub fn is_used(self) -> bool {
        self.control() & USED != 0
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.control() == EMPTY
    }

    #[inline(always)]
    pub fn claim(self, hash: u64) {
        self.set_control(control_for(hash));
    }

    /// Turns a tombstone into an empty slot.
    pub fn reopen(self) {
        self.set_control(EMPTY);
    }

    /// Removes the entry, and says whether the slot is now empty. No search passes through an `only_group`.
    #[inline]
    pub fn free(self, ty: &MapType, only_group: bool) -> bool {
        let emptied = only_group || self.group.has_empty();
        self.set_control(if emptied { EMPTY } else { TOMBSTONE });
        // SAFETY: the invariants.
        unsafe { self.address(ty).write_bytes(0, ty.slot_size) };
        emptied
    }
}

impl Groups {
    pub fn count(self) -> usize {
        self.mask as usize + 1
    }

    /// How many slots of a table may be in use or tombstones.
    pub fn load_limit(self) -> u32 {
        (self.mask + 1) * (SLOTS as u32 - 1)
    }

    /// The group at `index`, which wraps around.
    #[inline(always)]
    pub fn group(self, ty: &MapType, index: usize) -> Group {
        Group(self.start.wrapping_add((index & self.mask as usize) * ty.group_size))
    }

    /// The indexes of all the groups, in the order in which a search for `hash` visits them.
    #[inline(always)]
    pub fn path(self, hash: u64) -> impl Iterator<Item = usize> {
        let mut index = (hash >> 7) as usize;
        (0..self.count()).map(move |step| {
            index = (index + step) & self.mask as usize;
            index
        })
    }

    /// # Safety
    /// The key has the map's key type.
    #[inline(always)]
    pub unsafe fn find<K: Key>(self, ty: &MapType, hash: u64, key: K) -> Option<Slot> {
        for index in self.path(hash) {
            let group = self.group(ty, index);
            // In a large map, the slot would otherwise be a second cache miss after the control bytes.
            hints::prefetch(group.0.wrapping_add(CACHE_LINE));
            hints::prefetch(group.0.wrapping_add(2 * CACHE_LINE));
            for slot in group.candidates(hash) {
                // SAFETY: the caller's promise; a candidate is in use.
                if unsafe { key.is_in(ty, slot.address(ty)) } {
                    return Some(slot);
                }
            }
            if group.has_empty() {
                break;
            }
        }
        None
    }

    /// Where a new entry with this hash belongs.
    #[inline(always)]
    pub fn first_unused(self, ty: &MapType, hash: u64) -> Option<Slot> {
        self.path(hash).find_map(|index| self.group(ty, index).unused().next())
    }

    pub fn clear(self, ty: &MapType) {
        // SAFETY: the invariant.
        unsafe { self.start.write_bytes(0, self.count() * ty.group_size) };
    }
}
