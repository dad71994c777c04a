//! `range` over a map that may change meanwhile.
//!
//! The iterator goes once around the space of hashes, a table at a time, from a random table and a random slot.
//! Tables only ever split, so the boundaries that it has passed remain boundaries, and no key is met twice. If the
//! groups that it is in are replaced, it finishes the old ones and looks each key up again.

use std::ptr;

use super::group::{Groups, Round, SLOTS};
use super::key::{Indirect, Key};
use super::{Map, MapType};
use crate::value::Address;

/// How far ahead groups are fetched into the cache.
const GROUPS_AHEAD: usize = 4;

/// Plain frame memory, described by `MapType::iterator`.
#[repr(C)]
pub struct Iterator {
    /// The current entry, after `advance` returned true. Copy both before the map changes.
    pub key: Address,
    pub elem: Address,
    /// Nil once the iteration has ended.
    map: *const Map,
    groups: Groups,
    /// The first hash of the first table, of this one, and of the next.
    first: u64,
    current: u64,
    next: u64,
    clears: u64,
    rotation: u32,
    /// How many of `groups` are yet to be visited, and what is left of the current one.
    remaining: u32,
    slots: Round,
}

impl Iterator {
    /// # Safety
    /// `map` is nil or a live map.
    pub unsafe fn new(map: *const Map, random: &mut fastrand::Rng) -> Iterator {
        // SAFETY: the fields are integers and raw pointers.
        let mut iterator: Iterator = unsafe { std::mem::zeroed() };
        // SAFETY: the caller's promise.
        if let Some(map) = unsafe { map.as_ref() }.filter(|map| map.len > 0) {
            let start = random.u64(..);
            (iterator.map, iterator.clears, iterator.rotation) = (map, map.clears, start as u32);
            iterator.enter(map, start);
            iterator.first = iterator.current;
        }
        iterator
    }

    /// Starts on the table that covers `hash`.
    fn enter(&mut self, map: &Map, hash: u64) {
        // SAFETY: the directory's tables are alive.
        let depth = unsafe { map.table_for(hash).as_ref() }.map_or(0, |table| table.depth);
        let last_offset = u64::MAX >> depth;
        (self.current, self.next) = (hash & !last_offset, (hash | last_offset).wrapping_add(1));
        self.groups = map.groups_for(hash);
        self.remaining = self.groups.count() as u32;
    }

    /// Moves to the next entry, and says whether there was one.
    ///
    /// # Safety
    /// The map is still alive, and has this type.
    #[inline]
    pub unsafe fn advance(&mut self, ty: &MapType) -> bool {
        // Entries that are added after a `clear` may be skipped, as any that is added during the iteration.
        // SAFETY: the caller's promise.
        while let Some(map) = unsafe { self.map.as_ref() }.filter(|map| map.clears == self.clears) {
            loop {
                while let Some(slot) = self.slots.next() {
                    // SAFETY: the slot is in use.
                    if slot.is_used() && unsafe { self.visit(ty, map, slot.address(ty)) } {
                        return true;
                    }
                }
                let Some(remaining) = self.remaining.checked_sub(1) else { break };
                let index = (self.rotation as usize / SLOTS).wrapping_sub(remaining as usize);
                self.groups.group(ty, index.wrapping_add(GROUPS_AHEAD)).prefetch();
                (self.slots, self.remaining) =
                    (self.groups.group(ty, index).used_from(self.rotation as usize), remaining);
            }
            if self.next == self.first {
                break;
            }
            self.enter(map, self.next);
        }
        self.map = ptr::null();
        false
    }

    #[inline(always)]
    unsafe fn visit(&mut self, ty: &MapType, map: &Map, slot: Address) -> bool {
        // SAFETY: the slot is in use, in the map or in groups that it had.
        unsafe {
            let replaced = map.groups_for(self.current).start != self.groups.start;
            let Some(slot) = (if replaced { moved_to(ty, map, slot) } else { Some(slot) }) else { return false };
            (self.key, self.elem) = (ty.key_in(slot), ty.elem_in(slot));
        }
        true
    }
}

/// Where the entry of a replaced slot is now, unless it was deleted.
#[cold]
unsafe fn moved_to(ty: &MapType, map: &Map, old: Address) -> Option<Address> {
    // SAFETY: the slot was in use when it was replaced, and has not changed.
    unsafe {
        let key = Indirect(ty.key_in(old));
        match super::locate(ty, map, key).expect("the key was hashed when it was added") {
            Some((_, slot)) => Some(slot.address(ty)),
            // A key that differs from itself can be neither found, changed nor deleted.
            None => (!key.is_in(ty, old)).then_some(old),
        }
    }
}

const _: () = assert!(std::mem::offset_of!(Iterator, groups) == 24);
