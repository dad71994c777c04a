//! Keeps the surveys of the heap to a share of the run.
//!
//! The program earns by the work that it does, and surveys spend. Both are counted and not timed, so a run watches the same
//! objects on any machine and in either tier. A unit is roughly the time that it takes to mark one object.

use goesc_runtime::Row;
use goesc_runtime::heap::{Sample, Survey};
use hashbrown::HashMap;

use crate::image::Ip;

/// What may be spent before anything is earned, so that a short run is watched closely.
const ALLOWANCE: u64 = 4_000_000;
/// What is earned by burning a unit of fuel, and by making an object.
const PER_FUEL: u64 = 1;
const PER_OBJECT: u64 = 6;
/// What a survey costs however small the heap is, and what it costs to follow objects out of a call.
const LEAST_SURVEY: u64 = 100;
const MOVE: u64 = 20;

/// An object that is worth one part in 2¹⁶ of all is watched only while less than half of the earnings are spent.
const HALVING_RARITY: u64 = 16;

/// What a run has done so far.
#[derive(Clone, Copy)]
pub struct Work {
    pub fuel: u64,
    pub objects: u64,
}

impl Work {
    fn earnings(self) -> u64 {
        ALLOWANCE + PER_FUEL * self.fuel + PER_OBJECT * self.objects
    }
}

/// How well the objects of a row, or of an instruction under all stacks, have been watched.
#[derive(Default)]
struct Coverage {
    watched: u64,
    /// How many have been made since the last of those.
    passed_over: u64,
}

impl Coverage {
    /// The next object is worth more the more it stands for, and the fewer came before it.
    fn worth(&self) -> f64 {
        self.passed_over as f64 / (self.watched + 1) as f64
    }

    /// Returns how many objects the one that is watched stands for.
    fn watch(&mut self) -> u64 {
        self.watched += 1;
        std::mem::take(&mut self.passed_over)
    }
}

#[derive(Default)]
pub struct Budget {
    spent: u64,
    /// With the ordinal of the row's latest sample.
    rows: HashMap<Row, (Coverage, u64)>,
    instructions: HashMap<Ip, Coverage>,
}

impl Budget {
    /// If the sample, which was made at `ip`, is to be watched: how many objects it stands for. The less it is worth, the
    /// more must be left unspent. So neither many rare sites nor a few busy ones crowd out the others.
    pub fn admit(&mut self, work: Work, sample: Sample, ip: Ip) -> Option<u64> {
        let ((row, latest), instruction) =
            (self.rows.entry(sample.row).or_default(), self.instructions.entry(ip).or_default());
        let made = sample.ordinal - std::mem::replace(latest, sample.ordinal);
        (row.passed_over, instruction.passed_over) = (row.passed_over + made, instruction.passed_over + made);
        let rarity = ((work.objects as f64 / row.worth().max(instruction.worth())) as u64).max(1).ilog2();
        if self.spent >= work.earnings() * HALVING_RARITY / (HALVING_RARITY + u64::from(rarity)) {
            return None;
        }
        instruction.watch();
        Some(row.watch())
    }

    /// An object that was admitted should be followed to its end, or those that live long would be miscounted. So surveys
    /// may use up what `admit` leaves.
    pub fn allows_survey(&self, work: Work) -> bool {
        self.spent < work.earnings()
    }

    pub fn pay_for_survey(&mut self, survey: &Survey, watched: usize) {
        let slight = survey.root_bytes / 32 + survey.limit / 32 + watched;
        self.spent += LEAST_SURVEY + survey.live.objects + survey.live.bytes / 64 + slight as u64;
    }

    pub fn pay_for_move(&mut self) {
        self.spent += MOVE;
    }
}
