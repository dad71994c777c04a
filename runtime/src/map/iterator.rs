//! `range` over a map that may change meanwhile.
//!
//! The iterator goes once around the space of hashes, a table at a time, from a random table and a random slot.
//! Tables only ever split, so the boundaries that it has passed remain boundaries, and no key is met twice. If the
//! groups that it is in are replaced, it finishes the old ones and looks each key up again.

use std::ptr;

use super::group::{Group, Groups, SLOTS};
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
    /// Chooses the first group of a table, and the first slot of a group.
    rotation: u32,
    /// How many of `groups` come after the current one.
    remaining: u16,
    /// The slots of the current group that were in use and are yet to be visited, rotated to begin at the first.
    unvisited: u8,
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
        self.remaining = self.groups.count() as u16;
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
                while self.unvisited != 0 {
                    let slot =
                        self.group(ty, 0).slot(self.rotation as usize + self.unvisited.trailing_zeros() as usize);
                    self.unvisited &= self.unvisited - 1;
                    // SAFETY: the slot is in use.
                    if slot.is_used() && unsafe { self.visit(ty, map, slot.address(ty)) } {
                        return true;
                    }
                }
                let Some(remaining) = self.remaining.checked_sub(1) else { break };
                self.remaining = remaining;
                self.unvisited = self.group(ty, 0).used_bits().rotate_right(self.rotation);
                self.group(ty, GROUPS_AHEAD).prefetch();
            }
            if self.next == self.first {
                break;
            }
            self.enter(map, self.next);
        }
        self.map = ptr::null();
        false
    }

    /// The current group, or one that comes later.
    #[inline(always)]
    fn group(&self, ty: &MapType, later: usize) -> Group {
        self.groups.group(ty, (self.rotation as usize / SLOTS + later).wrapping_sub(self.remaining.into()))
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
