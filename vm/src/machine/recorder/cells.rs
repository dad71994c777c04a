//! Every variable and object that a picture could show, and the search for the one that a pointer leads into.
//!
//! Invariant: after `catch_up`, the memory of each cell is still there. It goes with its frame, its region or a collection.

use std::collections::BTreeMap;

use goesc_runtime::heap::{Birth, Lease};
use goesc_runtime::{Address, Heap};
use hashbrown::HashMap;

use super::shapes::Shape;
use super::values::Reading;
use crate::Charge;
use crate::machine::Machine;
use crate::recording::{Home, Id, Made, Swept};

pub struct Cell {
    pub home: Home,
    /// Zero for a variable that lives in registers, of which there is a `copy`.
    pub start: usize,
    pub bytes: usize,
    pub copy: Vec<u8>,
    pub shape: Shape,
    /// The address of the frame that holds it or its region, or zero.
    pub frame: usize,
    pub origin: Option<usize>,
    pub maker: Option<Id>,
    pub is_garbage: bool,
    /// A variable that nothing will read keeps nothing alive, so its pointer may be stale. No cell from this id on can be
    /// its target.
    pub written_before: Id,
    /// `Cells::releases` when the program could last reach it.
    pub reached_at: u64,
    pub reading: Option<Reading>,
}

impl Cell {
    pub fn new(home: Home, start: usize, bytes: usize, shape: Shape) -> Cell {
        let (copy, frame, origin, maker, is_garbage, reached_at, reading) = Default::default();
        let written_before = Id::MAX;
        Cell { home, start, bytes, copy, shape, frame, origin, maker, is_garbage, written_before, reached_at, reading }
    }

    pub fn reshape(&mut self, shape: Shape) {
        (self.shape, self.reading) = (shape, None);
    }

    /// The bytes that it has now. No Go code may run while they are borrowed.
    pub fn contents(&self) -> &[u8] {
        // SAFETY: the module's invariant.
        if self.start == 0 { &self.copy } else { unsafe { std::slice::from_raw_parts(self.start as _, self.bytes) } }
    }
}

#[derive(Default)]
pub struct Cells {
    pub all: HashMap<Id, Cell>,
    by_address: BTreeMap<usize, Id>,
    last_id: Id,
    /// The heap objects that the statistics count: those that were reachable at the latest survey, and the others.
    pub alive: Vec<Id>,
    pub garbage: Vec<Id>,
    /// The heap's other objects.
    uncounted: Vec<Id>,
    leased: Vec<(Id, Lease)>,
    resets: u64,
    /// Grows whenever memory is freed.
    pub releases: u64,
    /// Since the latest step.
    pub made: Vec<Made>,
    pub origins: Vec<Charge>,
    origin_indices: HashMap<Charge, usize>,
}

impl Cells {
    pub fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn add(&mut self, cell: Cell) -> Id {
        let id = self.new_id();
        if cell.start != 0 {
            while let Some((_, &old)) = self.by_address.range(..cell.start + cell.bytes).next_back()
                && self.all[&old].start + self.all[&old].bytes > cell.start
            {
                self.remove(old);
            }
            self.by_address.insert(cell.start, id);
        }
        self.all.insert(id, Cell { reached_at: self.releases, ..cell });
        id
    }

    pub fn remove(&mut self, id: Id) {
        self.all.remove(&id).into_iter().for_each(|cell| _ = self.by_address.remove(&cell.start));
    }

    #[track_caller]
    pub fn get(&mut self, id: Id) -> &mut Cell {
        self.all.get_mut(&id).expect("the cell is still there")
    }

    /// The cell that `address` leads into, and the offset there.
    pub fn at(&self, address: usize) -> Option<(Id, usize)> {
        let (start, id) = self.by_address.range(..=address).next_back()?;
        (address - start < self.all[id].bytes).then_some((*id, address - start))
    }

    /// Counts an object for the next step, and returns its origin.
    pub fn count(&mut self, charge: Charge, home: Home, bytes: usize) -> usize {
        let origin = *self.origin_indices.entry(charge).or_insert_with(|| {
            self.origins.push(charge);
            self.origins.len() - 1
        });
        match self.made.iter_mut().find(|made| (made.origin, made.home) == (origin, home)) {
            Some(made) => (made.objects, made.bytes) = (made.objects + 1, made.bytes + bytes as u64),
            None => self.made.push(Made { origin, home, objects: 1, bytes: bytes as u64 }),
        }
        origin
    }

    /// Adds the objects that have been made since the last time, and removes those whose regions have been emptied.
    pub fn catch_up(&mut self, machine: &mut Machine, maker: Option<Id>) {
        for Birth { start, bytes, ty, row, lease } in machine.env.heap.journal.replace(Vec::new()).unwrap_or_default() {
            let charge = machine.ledger.charge(row);
            let home = if lease.is_some() { Home::Region } else { charge.map_or(Home::Package, |_| Home::Heap) };
            let shape = match charge {
                Some(Charge::Site(site)) => Shape::of_site(&machine.front, site, ty, bytes),
                _ => Shape::Unknown(ty),
            };
            let (origin, frame) =
                (charge.map(|charge| self.count(charge, home, bytes)), lease.map_or(0, |at| at.owner));
            let id = self.add(Cell { origin, maker, frame, ..Cell::new(home, start as usize, bytes, shape) });
            match (lease, home) {
                (Some(lease), _) => self.leased.push((id, lease)),
                (_, Home::Heap) => self.alive.push(id),
                _ => self.uncounted.push(id),
            }
        }
        let regions = &machine.env.heap.regions;
        if std::mem::replace(&mut self.resets, regions.resets()) != self.resets {
            self.releases += 1;
            let ended = Vec::from_iter(self.leased.extract_if(.., |(_, lease)| !regions.honours(*lease)));
            ended.into_iter().for_each(|(id, _)| self.remove(id));
        }
    }

    /// Removes what a collection has just freed.
    pub fn sweep(&mut self, heap: &mut Heap, swept: &mut Swept) {
        let Cells { all, alive, garbage, uncounted, .. } = self;
        let mut freed = Vec::new();
        for ids in [alive, garbage, uncounted] {
            freed.extend(ids.extract_if(.., |id| heap.object_at(all[id].start as Address).is_none()));
        }
        for id in freed {
            if self.all[&id].home == Home::Heap {
                (swept.objects, swept.bytes) = (swept.objects + 1, swept.bytes + self.all[&id].bytes as u64);
            }
            self.remove(id);
        }
        (swept.collections, self.releases) = (swept.collections + 1, self.releases + 1);
    }

    pub fn heap_counts(&self) -> (u64, u64) {
        ((self.alive.len() + self.garbage.len()) as u64, self.garbage.len() as u64)
    }
}
