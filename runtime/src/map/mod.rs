//! Maps: open addressing in groups of eight slots, each group with a word of control bytes.
//!
//! A map starts as a header and one group, and both may lie in a frame. Past eight entries it has a directory of
//! tables, chosen by the top bits of the hash. A table doubles up to 1024 slots and then splits in two, so growth
//! makes the same objects as Go's does, and never moves the whole map at once.
//!
//! Invariants: an entry never moves within its groups, and groups that were replaced are left as they were, which is
//! what lets `range` survive mutation. A free slot is zero. The map has no destructor.
//!
//! Every function here trusts that its map is nil or was made with the same `MapType`, and that keys have its key type.

mod group;
mod grow;
mod iterator;
mod key;
mod layout;

use std::ptr;

use group::Groups;
pub use iterator::Iterator;
pub use key::{Indirect, Key};
pub use layout::{KeyClass, MapType};

use crate::compare::Uncomparable;
use crate::heap::{Booking, Heap, OutOfMemory};
use crate::value::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapError {
    NilMap,
    Unhashable(crate::Type),
    /// Go has other words for it when an empty map is searched.
    UnhashableInEmpty(crate::Type),
    OutOfMemory,
}

impl From<OutOfMemory> for MapError {
    fn from(_: OutOfMemory) -> Self {
        MapError::OutOfMemory
    }
}

impl From<Uncomparable> for MapError {
    fn from(Uncomparable(ty): Uncomparable) -> Self {
        MapError::Unhashable(ty)
    }
}

/// What a map value points to. `len` is its first word.
#[repr(C)]
pub struct Map {
    len: usize,
    /// While `depth` is zero, all the map's groups; nil before the first entry.
    groups: Address,
    /// `1 << depth` places, several of which may share a table; nil while the map is one group.
    directory: *mut *mut Table,
    seed: u64,
    /// How often the map was cleared, which ends its iterators.
    clears: u64,
    /// One less than the number of `groups`.
    mask: u32,
    depth: u8,
}

/// The entries whose hashes share their top `depth` bits.
#[repr(C)]
struct Table {
    groups: Groups,
    /// How many more slots may be taken that have been empty since the table was built or tidied.
    room: u32,
    len: u32,
    depth: u8,
}

/// `make(map[K]V, hint)`. If the map does not escape, `header` and `group` may be frame memory for
/// `MapType::header` and `MapType::group`, in any state; either may be nil.
///
/// # Safety
/// Those that are not nil outlive the map.
pub unsafe fn make(
    heap: &mut Heap,
    ty: &MapType,
    hint: i64,
    header: Address,
    group: Address,
    booking: Booking,
) -> Result<*mut Map, OutOfMemory> {
    let map: *mut Map = if header.is_null() { heap.new_object(ty.header, booking)? } else { header }.cast();
    let seed = heap.random.u64(..);
    // SAFETY: the caller's promise.
    unsafe {
        if !group.is_null() {
            group.write_bytes(0, ty.group.size);
        }
        map.write(Map { len: 0, groups: group, directory: ptr::null_mut(), seed, clears: 0, mask: 0, depth: 0 });
        (*map).reserve(heap, ty, hint, booking)?;
    }
    Ok(map)
}

/// The address of the element of `key`, or nil. It is good until the map next changes.
///
/// # Safety
/// See the module; and `K` suits the type's `KeyClass`.
#[inline(always)]
pub unsafe fn get<K: Key>(ty: &MapType, map: *const Map, key: K) -> Result<Address, MapError> {
    // SAFETY: the caller's promise.
    unsafe { Ok(locate(ty, map, key)?.map_or(ptr::null_mut(), |(_, slot)| ty.elem_in(slot.address(ty)))) }
}

#[inline(always)]
unsafe fn locate<K: Key>(ty: &MapType, map: *const Map, key: K) -> Result<Option<(u64, group::Slot)>, MapError> {
    // SAFETY: the promise of this module's callers.
    unsafe {
        // A NaN is never found, wherever it hashes to.
        let random = &mut fastrand::Rng::with_seed(0);
        let Some(map) = map.as_ref().filter(|map| map.len > 0) else {
            return key.hash(ty, 0, random).map(|_| None).map_err(|Uncomparable(ty)| MapError::UnhashableInEmpty(ty));
        };
        let hash = key.hash(ty, map.seed, random)?;
        Ok(map.groups_for(hash).find(ty, hash, key).map(|slot| (hash, slot)))
    }
}

/// The address of the element of `key`, which is added as zero if it is missing. It is good until the map next
/// changes.
///
/// # Safety
/// As for `get`.
#[inline(always)]
pub unsafe fn entry<K: Key>(
    heap: &mut Heap,
    ty: &MapType,
    map: *mut Map,
    key: K,
    booking: Booking,
) -> Result<Address, MapError> {
    // SAFETY: the caller's promise.
    unsafe {
        let map = map.as_mut().ok_or(MapError::NilMap)?;
        let hash = key.hash(ty, map.seed, &mut heap.random)?;
        let found = if map.len > 0 { map.groups_for(hash).find(ty, hash, key) } else { None };
        let slot = match found {
            Some(slot) => slot.address(ty),
            None => map.add(heap, ty, hash, booking)?,
        };
        // An equal key may still differ, as -0 does from +0, and Go keeps the latest.
        key.store(ty, slot);
        Ok(ty.elem_in(slot))
    }
}

/// `delete(m, key)`.
///
/// # Safety
/// As for `get`.
#[inline]
pub unsafe fn delete<K: Key>(ty: &MapType, map: *mut Map, key: K) -> Result<(), MapError> {
    // SAFETY: the caller's promise.
    unsafe {
        let Some((hash, slot)) = locate(ty, map, key)? else { return Ok(()) };
        let map = &mut *map;
        map.len -= 1;
        let table = map.table_for(hash).as_mut();
        let emptied = slot.free(ty, table.is_none());
        if let Some(table) = table {
            table.len -= 1;
            table.room += u32::from(emptied);
        }
    }
    Ok(())
}

/// `clear(m)`, which keeps the memory. Returns how many bytes it wiped.
///
/// # Safety
/// See the module.
pub unsafe fn clear(ty: &MapType, map: *mut Map) -> usize {
    // SAFETY: the caller's promise.
    unsafe {
        let Some(map) = map.as_mut().filter(|map| map.len > 0) else { return 0 };
        (map.len, map.clears) = (0, map.clears + 1);
        if map.directory.is_null() {
            map.groups_for(0).clear(ty);
            return ty.group.size;
        }
        for table in map.tables() {
            let table = &mut *table;
            table.groups.clear(ty);
            (table.len, table.room) = (0, table.groups.load_limit());
        }
        bytes(ty, map)
    }
}

/// The size of the groups in a map's tables.
///
/// # Safety
/// See the module.
#[inline]
pub unsafe fn bytes(ty: &MapType, map: *const Map) -> usize {
    // SAFETY: the caller's promise, and the directory's tables are alive.
    unsafe {
        let Some(map) = map.as_ref().filter(|map| !map.directory.is_null()) else { return 0 };
        map.tables().map(|table| (*table).groups.count() * ty.group.size).sum()
    }
}

/// A shallow copy in the heap, as `maps.Clone` makes: it has the same tables, however few entries they still hold.
///
/// # Safety
/// See the module.
pub unsafe fn clone(heap: &mut Heap, ty: &MapType, map: *const Map, booking: Booking) -> Result<*mut Map, OutOfMemory> {
    // SAFETY: the caller's promise.
    let Some(map) = (unsafe { map.as_ref() }) else { return Ok(ptr::null_mut()) };
    let copy = heap.new_object(ty.header, booking)?.cast::<Map>();
    // SAFETY: the object is new.
    unsafe { copy.write(map.duplicate(heap, ty, booking)?) };
    Ok(copy)
}

impl Map {
    /// Go's `len`.
    #[inline]
    pub fn entries(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn place_of(&self, hash: u64) -> usize {
        hash.unbounded_shr(64 - u32::from(self.depth)) as usize
    }

    /// Nil while the map is one group.
    #[inline(always)]
    fn table_for(&self, hash: u64) -> *mut Table {
        // SAFETY: the directory has `1 << depth` places.
        if self.directory.is_null() { ptr::null_mut() } else { unsafe { *self.directory.add(self.place_of(hash)) } }
    }

    #[inline(always)]
    fn groups_for(&self, hash: u64) -> Groups {
        if self.depth == 0 {
            return Groups { start: self.groups, mask: self.mask };
        }
        // SAFETY: a map of some depth has a directory, and every place there has a table.
        unsafe { (**self.directory.add((hash >> (64 - self.depth)) as usize)).groups }
    }

    /// Each table once. The map has a directory.
    fn tables(&self) -> impl std::iter::Iterator<Item = *mut Table> {
        let mut place = 0;
        std::iter::from_fn(move || {
            // SAFETY: the place is within the directory.
            let table = (place < 1 << self.depth).then(|| unsafe { *self.directory.add(place) })?;
            // SAFETY: every place has a table.
            place += 1 << (self.depth - unsafe { (*table).depth });
            Some(table)
        })
    }
}

const _: () = assert!(size_of::<Map>() == 48 && size_of::<Table>() == 32);
