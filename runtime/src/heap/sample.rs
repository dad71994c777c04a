//! Picks objects at random as they are made, a few from every row.
//!
//! A row's first objects are all picked, and the gaps then grow with its count. So a rare row isn't missed, and a row of
//! a million objects gives about 1,300, from all parts of the run.

use super::Row;
use crate::value::Address;

/// The mean gap is one part in so many of what the row has made so far.
const PARTS: u64 = 128;

/// An object that was picked. That doesn't keep it alive.
#[derive(Clone, Copy)]
pub struct Sample {
    pub object: Address,
    pub row: Row,
    /// Its place among the objects of its row, from 1.
    pub ordinal: u64,
}

pub struct Sampler {
    /// By row, the ordinal of the next object to be picked.
    due: Vec<u64>,
    /// Not the heap's generator, whose numbers the program sees.
    random: fastrand::Rng,
    /// In the order in which they were made. They must be taken before the next collection.
    pub picked: Vec<Sample>,
}

impl Default for Sampler {
    fn default() -> Self {
        Sampler { due: Vec::new(), random: fastrand::Rng::with_seed(0), picked: Vec::new() }
    }
}

impl Sampler {
    #[inline(always)]
    pub(super) fn consider(&mut self, sample: Sample) {
        if self.due.get(sample.row as usize).is_none_or(|&due| sample.ordinal >= due) {
            self.pick(sample);
        }
    }

    #[cold]
    fn pick(&mut self, sample: Sample) {
        let row = sample.row as usize;
        self.due.resize(self.due.len().max(row + 1), 0);
        // Equal gaps could fall in step with a loop.
        self.due[row] = sample.ordinal + self.random.u64(1..=1 + 2 * sample.ordinal / PARTS);
        self.picked.push(sample);
    }
}
