//! Adding entries, and making room for them.

use std::ptr;

use super::group::{Groups, SLOTS, Slot};
use super::key::{Indirect, Key};
use super::{KeyClass, Map, MapType, Table};
use crate::heap::{Booking, Heap, OutOfMemory};
use crate::memory::hints;
use crate::value::{Address, Element, Str, copy_value};

const MAX_GROUPS: usize = 128;

/// A hint that asks for more memory than this is ignored.
const MAX_HINTED_BYTES: usize = 4 << 30;

/// What the steps of one growth share.
struct Builder<'a> {
    heap: &'a mut Heap,
    ty: &'a MapType,
    seed: u64,
    booking: Booking,
}

impl Map {
    /// Sizes a new map for `hint` entries.
    pub(super) fn reserve(
        &mut self,
        heap: &mut Heap,
        ty: &MapType,
        hint: i64,
        booking: Booking,
    ) -> Result<(), OutOfMemory> {
        let limit = MAX_HINTED_BYTES.min(heap.settings().max_bytes);
        if hint <= SLOTS as i64 || (hint as usize).saturating_mul(ty.slot_size + 1) > limit {
            return Ok(());
        }
        let slots = hint as usize * SLOTS / (SLOTS - 1);
        let tables = slots.div_ceil(MAX_GROUPS * SLOTS).next_power_of_two();
        let groups = (slots / tables).next_power_of_two() / SLOTS;
        let mut builder = Builder { heap, ty, seed: self.seed, booking };
        (self.directory, self.depth) = (builder.directory(tables)?, tables.ilog2() as u8);
        for place in 0..tables {
            self.install(place, builder.table(groups, self.depth)?);
        }
        Ok(())
    }

    /// A map with the same entries in the same slots, which shares no memory with this one.
    pub(super) fn duplicate(&self, heap: &mut Heap, ty: &MapType, booking: Booking) -> Result<Map, OutOfMemory> {
        let mut builder = Builder { heap, ty, seed: self.seed, booking };
        let mut copy = Map { ..*self };
        if !self.directory.is_null() {
            copy.directory = builder.directory(1 << self.depth)?;
            let mut place = 0;
            for original in self.tables() {
                // SAFETY: the directory's tables are alive, and the other is new.
                unsafe {
                    let table = builder.table((*original).groups.count(), (*original).depth)?;
                    table.write(Table { groups: (*table).groups, ..*original });
                    builder.copy_groups((*original).groups, (*table).groups)?;
                    copy.install(place, table);
                    place += 1 << (self.depth - (*table).depth);
                }
            }
        } else if !self.groups.is_null() {
            copy.groups = builder.heap.new_object(ty.group, booking)?;
            builder.copy_groups(self.groups_for(0), copy.groups_for(0))?;
        }
        Ok(copy)
    }

    /// Claims a slot for a key that is not in the map, and returns its address.
    #[inline(never)]
    pub(super) fn add(
        &mut self,
        heap: &mut Heap,
        ty: &MapType,
        hash: u64,
        booking: Booking,
    ) -> Result<Address, OutOfMemory> {
        let slot = loop {
            match self.take_slot(ty, hash) {
                Some(slot) => break slot,
                None => self.make_room(&mut Builder { heap, ty, seed: self.seed, booking }, hash)?,
            }
        };
        slot.claim(hash);
        self.len += 1;
        let slot = slot.address(ty);
        // SAFETY: the slot holds a pointer for each part that is boxed.
        unsafe {
            if ty.boxes_key {
                *slot.cast() = heap.new_object(ty.key, booking)?;
            }
            if ty.boxes_elem {
                *slot.add(ty.elem_offset).cast() = heap.new_object(ty.elem, booking)?;
            }
        }
        Ok(slot)
    }

    #[inline(always)]
    fn take_slot(&mut self, ty: &MapType, hash: u64) -> Option<Slot> {
        // SAFETY: the directory's tables are alive.
        match unsafe { self.table_for(hash).as_mut() } {
            Some(table) => table.take_slot(ty, hash),
            None if self.groups.is_null() => None,
            None => self.groups_for(hash).first_unused(ty, hash),
        }
    }

    #[cold]
    fn make_room(&mut self, builder: &mut Builder, hash: u64) -> Result<(), OutOfMemory> {
        // SAFETY: the directory's tables are alive.
        let Some(table) = (unsafe { self.table_for(hash).as_mut() }) else { return self.outgrow_group(builder) };
        if builder.reopen_tombstones(table) {
            return Ok(());
        }
        let (old, depth) = (table.groups, table.depth);
        // A table that is mostly tombstones is rebuilt at its size, so that a map of steady length stays bounded.
        let groups = if table.len < old.load_limit() / 2 { old.count() } else { old.count() * 2 };
        if groups <= MAX_GROUPS {
            let table = builder.table(groups, depth)?;
            builder.move_entries(old, |_| table);
            self.install(self.place_of(hash), table);
            return Ok(());
        }
        let halves = [builder.table(MAX_GROUPS, depth + 1)?, builder.table(MAX_GROUPS, depth + 1)?];
        if depth == self.depth {
            self.double_directory(builder)?;
        }
        let deciding_bit = 1 << (63 - depth);
        builder.move_entries(old, |hash| halves[usize::from(hash & deciding_bit != 0)]);
        self.install(self.place_of(hash & !deciding_bit), halves[0]);
        self.install(self.place_of(hash | deciding_bit), halves[1]);
        Ok(())
    }

    /// Gives a map its first group, or a table in place of that group.
    fn outgrow_group(&mut self, builder: &mut Builder) -> Result<(), OutOfMemory> {
        if self.groups.is_null() {
            self.groups = builder.heap.new_object(builder.ty.group, builder.booking)?;
            return Ok(());
        }
        let table = builder.table(2, 0)?;
        builder.move_entries(self.groups_for(0), |_| table);
        self.directory = builder.directory(1)?;
        self.install(0, table);
        Ok(())
    }

    fn double_directory(&mut self, builder: &mut Builder) -> Result<(), OutOfMemory> {
        let doubled = builder.directory(2 << self.depth)?;
        for place in 0..2 << self.depth {
            // SAFETY: both places are within their directories.
            unsafe { *doubled.add(place) = *self.directory.add(place / 2) };
        }
        (self.directory, self.depth, self.groups) = (doubled, self.depth + 1, ptr::null_mut());
        Ok(())
    }

    /// Puts `table` in all the places that it covers, of which `place` is one.
    fn install(&mut self, place: usize, table: *mut Table) {
        // SAFETY: the table is new, and its depth is at most the directory's.
        unsafe {
            let places = 1 << (self.depth - (*table).depth);
            std::slice::from_raw_parts_mut(self.directory.add(place / places * places), places).fill(table);
            if self.depth == 0 {
                Groups { start: self.groups, mask: self.mask } = (*table).groups;
            }
        }
    }
}

impl Table {
    #[inline(always)]
    fn take_slot(&mut self, ty: &MapType, hash: u64) -> Option<Slot> {
        let slot = self.groups.first_unused(ty, hash)?;
        self.room = self.room.checked_sub(slot.is_empty().into())?;
        self.len += 1;
        Some(slot)
    }
}

impl Builder<'_> {
    fn directory(&mut self, places: usize) -> Result<*mut *mut Table, OutOfMemory> {
        Ok(self.heap.new_array(Address::descriptor(), places, self.booking)?.cast())
    }

    fn table(&mut self, groups: usize, depth: u8) -> Result<*mut Table, OutOfMemory> {
        let groups =
            Groups { start: self.heap.new_array(self.ty.group, groups, self.booking)?, mask: groups as u32 - 1 };
        let table = self.heap.new_object(self.ty.table, self.booking)?.cast::<Table>();
        // SAFETY: the object is new.
        unsafe { table.write(Table { groups, room: groups.load_limit(), len: 0, depth }) };
        Ok(table)
    }

    /// `to` is new, and has as many groups. A key or an element that is boxed gets a box of its own.
    fn copy_groups(&mut self, from: Groups, to: Groups) -> Result<(), OutOfMemory> {
        let ty = self.ty;
        // SAFETY: both have that many groups.
        unsafe { to.start.copy_from(from.start, from.count() * ty.group.size) };
        for (is_boxed, offset, part) in [(ty.boxes_key, 0, ty.key), (ty.boxes_elem, ty.elem_offset, ty.elem)] {
            let groups = if is_boxed { to.count() } else { 0 };
            for slot in (0..groups).flat_map(|index| to.group(ty, index).used()) {
                let own = self.heap.new_object(part, self.booking)?;
                // SAFETY: the slot holds a pointer to a value of the part's type.
                unsafe { own.copy_from(slot.address(ty).add(offset).cast::<Address>().replace(own), part.size) };
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn hash_in(&mut self, slot: Slot) -> u64 {
        // SAFETY: the slot is in use.
        let hash =
            unsafe { Indirect(self.ty.key_in(slot.address(self.ty))).hash(self.ty, self.seed, &mut self.heap.random) };
        hash.expect("the key was hashed when it was added")
    }

    /// Copies the entries of `from` to the new tables that their hashes choose.
    #[inline(always)]
    fn move_entries(&mut self, from: Groups, choose: impl Fn(u64) -> *mut Table) {
        let ty = self.ty;
        let entries = || (0..from.count()).flat_map(|index| from.group(ty, index).used());
        // A map that splits its tables may be too large for the cache, and each key's bytes lie somewhere else.
        if ty.class == KeyClass::String && from.count() == MAX_GROUPS {
            // SAFETY: the slot starts with a string.
            entries().for_each(|slot| hints::prefetch(unsafe { slot.address(ty).cast::<Str>().read() }.data()));
        }
        for old in entries() {
            let hash = self.hash_in(old);
            // SAFETY: the table is new.
            let new = unsafe { &mut *choose(hash) }.take_slot(ty, hash).expect("a new table holds the old entries");
            new.claim(hash);
            // SAFETY: both are slots of this type.
            unsafe { copy_value(old.address(ty), new.address(ty), ty.slot_size) };
        }
    }

    /// Empties the tombstones that no search needs to pass, which moves no entry. Says whether that freed enough to
    /// pay for the work.
    fn reopen_tombstones(&mut self, table: &mut Table) -> bool {
        let (ty, groups) = (self.ty, table.groups);
        let worthwhile = groups.load_limit().div_ceil(8);
        if groups.load_limit() - table.len < worthwhile {
            return false;
        }
        let mut passed = [false; MAX_GROUPS];
        for home in 0..groups.count() {
            for slot in groups.group(ty, home).used() {
                groups
                    .path(self.hash_in(slot))
                    .take_while(|&index| index != home)
                    .for_each(|index| passed[index] = true);
            }
        }
        for index in (0..groups.count()).filter(|&index| !passed[index]) {
            for slot in groups.group(ty, index).tombstones() {
                slot.reopen();
                table.room += 1;
            }
        }
        table.room >= worthwhile
    }
}
