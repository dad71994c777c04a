//! What the heap has allocated and freed, in the bytes that Go's size classes would take.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Row;
use crate::types::Type;

/// The log keeps the latest cycles only, so that a long run does not grow with it.
pub const LOGGED_CYCLES: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub objects: u64,
    pub bytes: u64,
}

impl Count {
    /// Counts one object.
    #[inline(always)]
    pub fn add(&mut self, bytes: usize) {
        self.objects += 1;
        self.bytes += bytes as u64;
    }

    pub fn merge(&mut self, other: Count) {
        self.objects += other.objects;
        self.bytes += other.bytes;
    }
}

/// The objects of one row and type that are still in the heap. An array counts under its element type.
#[derive(Clone, Copy, Debug)]
pub struct Survivors {
    pub row: Row,
    /// The types of row zero are not told apart.
    pub ty: Option<Type>,
    pub count: Count,
}

#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    /// Counts from 1.
    pub number: u64,
    /// It came before it was due, which is at the program's request.
    pub forced: bool,
    pub started: Instant,
    pub mark_time: Duration,
    /// The time of the whole cycle.
    pub pause: Duration,
    pub goal: usize,
    pub bytes_before: usize,
    pub live: Count,
    /// The size of the stacks and globals.
    pub root_bytes: usize,
}

#[derive(Default)]
pub struct Counters {
    /// The bytes of the objects that have not been freed.
    pub bytes_in_use: usize,
    pub objects_in_use: usize,
    rows: Vec<Count>,
    pub freed_objects: u64,
    freed_bytes: u64,
    pub forced_cycles: u64,
    peak_before: usize,
    pub total_pause: Duration,
    pub max_pause: Duration,
    /// The latest cycles, oldest first.
    pub log: VecDeque<Cycle>,
}

impl Counters {
    #[inline(always)]
    pub(super) fn count(&mut self, row: Row, bytes: usize) {
        self.bytes_in_use += bytes;
        self.objects_in_use += 1;
        match self.rows.get_mut(row as usize) {
            Some(count) => count.add(bytes),
            None => self.count_in_new_row(row, bytes),
        }
    }

    #[cold]
    fn count_in_new_row(&mut self, row: Row, bytes: usize) {
        self.rows.resize(row as usize + 1, Count::default());
        self.rows[row as usize].add(bytes);
    }

    pub(super) fn end_cycle(&mut self, cycle: Cycle) {
        self.peak_before = self.peak_bytes();
        self.freed_objects += self.objects_in_use as u64 - cycle.live.objects;
        self.freed_bytes += self.bytes_in_use as u64 - cycle.live.bytes;
        (self.bytes_in_use, self.objects_in_use) = (cycle.live.bytes as usize, cycle.live.objects as usize);
        self.forced_cycles += u64::from(cycle.forced);
        self.total_pause += cycle.pause;
        self.max_pause = self.max_pause.max(cycle.pause);
        if self.log.len() == LOGGED_CYCLES {
            self.log.pop_front();
        }
        self.log.push_back(cycle);
    }

    /// What each row has allocated. Rows past the end have allocated nothing.
    pub fn rows(&self) -> &[Count] {
        &self.rows
    }

    /// What all rows have allocated.
    pub fn allocated(&self) -> Count {
        Count {
            objects: self.freed_objects + self.objects_in_use as u64,
            bytes: self.freed_bytes + self.bytes_in_use as u64,
        }
    }

    pub fn peak_bytes(&self) -> usize {
        self.peak_before.max(self.bytes_in_use)
    }

    pub fn last_cycle(&self) -> Option<&Cycle> {
        self.log.back()
    }

    pub fn cycles(&self) -> u64 {
        self.last_cycle().map_or(0, |cycle| cycle.number)
    }
}
