//! Follows a benchmark's timer, to find the rows behind the allocs/op that it prints.
//!
//! What is allocated while a timer runs has rows of its own. A row's count is noted when it is first used after a reset,
//! so starting, stopping and resetting take constant time.

use goesc_runtime::heap::Count;
use goesc_runtime::{Heap, Row};
use hashbrown::HashMap;

use super::count_of;

#[derive(Default)]
pub struct Meter {
    pub is_running: bool,
    /// For each row that has been used since the reset, what it had counted before.
    before: HashMap<Row, Count>,
    /// In the order of their first results.
    pub(super) results: Vec<Measured>,
}

/// The sum of all the results of one benchmark, of which `-count` makes several.
pub(super) struct Measured {
    pub name: String,
    pub operations: u64,
    pub rows: Vec<(Row, Count)>,
}

impl Meter {
    pub fn reset(&mut self) {
        self.before.clear();
    }

    #[inline]
    pub(super) fn watch(&mut self, heap: &Heap, row: Row) {
        self.before.entry(row).or_insert_with(|| count_of(heap, row));
    }

    /// Makes what has been measured since the reset a result.
    pub fn keep(&mut self, heap: &Heap, name: String, operations: u64) {
        let index = self.results.iter().rposition(|result| result.name == name).unwrap_or_else(|| {
            self.results.push(Measured { name, operations: 0, rows: Vec::new() });
            self.results.len() - 1
        });
        self.results[index].operations += operations;
        self.results[index].rows.extend(self.before.drain().map(|(row, before)| {
            let now = count_of(heap, row);
            (row, Count { objects: now.objects - before.objects, bytes: now.bytes - before.bytes })
        }));
    }
}
