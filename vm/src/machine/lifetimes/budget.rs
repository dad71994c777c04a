//! Keeps the surveys of the heap to a share of the run.
//!
//! The program earns by the work that it does, and surveys spend. Both are counted and not timed, so a run watches the same
//! objects on any machine and in either tier. A unit is roughly the time that it takes to mark one object.

use goesc_runtime::Row;
use goesc_runtime::heap::{Sample, Survey};
use hashbrown::HashMap;

use crate::image::Ip;

/// What may be spent before anything is earned, so that a short run is watched closely.
const ALLOWANCE: u64 = 1_500_000;
/// How many calls and turns of loops earn a unit, and what making an object earns.
const TURNS_PER_UNIT: u64 = 2;
const PER_OBJECT: u64 = 2;
/// What a survey costs however small the heap is, and what it costs to follow objects out of a call.
const LEAST_SURVEY: u64 = 100;
const MOVE: u64 = 32;
/// What more each object costs past so many, since a heap of that size has outgrown the processor's caches.
const CACHE_MISS: u64 = 3;
const CACHED_OBJECTS: u64 = 1 << 17;
/// How many surveys may be made on credit.
const OVERDRAFT: u64 = 4;
/// What a step of a short search costs. One may cost a part in so many of the survey that it tries to save.
const STEP: u64 = 4;
const SEARCHES_PER_SURVEY: u64 = 8;

/// An object that is worth one part in 2ⁿ of all is watched only while more than n in so many of the earnings are unspent.
const RARITIES: u64 = 22;
/// Below this n, it stands for so much of the run that it is watched on credit.
const URGENT_RARITIES: u64 = 3;
/// A stack of which nothing was watched can borrow the figures of its instruction, so it is in less need.
const ROW_DISCOUNT: f64 = 8.0;
/// A run is taken to make at least so many objects, or its first would all seem to matter much.
const LEAST_OBJECTS: u64 = 1 << 14;

/// What a run has done so far.
#[derive(Clone, Copy)]
pub struct Work {
    pub fuel: u64,
    pub calls: u64,
    pub objects: u64,
}

impl Work {
    fn earnings(self) -> u64 {
        ALLOWANCE + (self.fuel + self.calls) / TURNS_PER_UNIT + PER_OBJECT * self.objects
    }
}

/// How well the objects of a row, or of an instruction under all stacks, have been watched.
#[derive(Default)]
struct Coverage {
    made: u64,
    /// How many of those came after the last that was watched.
    passed_over: u64,
}

impl Coverage {
    fn pass_over(&mut self, objects: u64) {
        (self.made, self.passed_over) = (self.made + objects, self.passed_over + objects);
    }

    /// The next object is worth more the more it stands for, and the larger a part that is of the whole.
    fn worth(&self) -> f64 {
        (self.passed_over as f64).powi(2) / self.made as f64
    }
}

#[derive(Default)]
pub struct Budget {
    spent: u64,
    latest_survey: u64,
    rows: HashMap<Row, Coverage>,
    instructions: HashMap<Ip, Coverage>,
}

impl Budget {
    /// If the sample, which was made at `ip`, is to be watched: how many objects it stands for. The less it is worth, the
    /// more must be left unspent. So neither many rare sites nor a few busy ones crowd out the others.
    pub fn admit(&mut self, work: Work, sample: Sample, ip: Ip) -> Option<u64> {
        let (row, instruction) = (self.rows.entry(sample.row).or_default(), self.instructions.entry(ip).or_default());
        instruction.pass_over(sample.ordinal - row.made);
        row.pass_over(sample.ordinal - row.made);
        let worth = instruction.worth().max(row.worth() / ROW_DISCOUNT);
        let limit = match ((work.objects.max(LEAST_OBJECTS) as f64 / worth) as u64).max(1).ilog2().into() {
            ..URGENT_RARITIES => work.earnings() + OVERDRAFT / 2 * self.latest_survey,
            rarity => work.earnings() / RARITIES * RARITIES.saturating_sub(rarity).max(1),
        };
        (self.spent < limit).then(|| {
            instruction.passed_over = 0;
            std::mem::take(&mut row.passed_over)
        })
    }

    /// An object that was admitted should be followed to its end, or those that live long would be miscounted. So surveys
    /// may use up what `admit` leaves, and a little more.
    pub fn allows_survey(&self, work: Work) -> bool {
        self.spent < work.earnings() + OVERDRAFT * self.latest_survey
    }

    pub fn pay_for_survey(&mut self, survey: &Survey, watched: usize) {
        let marking = survey.live.objects + CACHE_MISS * survey.live.objects.saturating_sub(CACHED_OBJECTS);
        let reading = (survey.root_bytes + survey.large_bytes_with_pointers() + survey.limit) / 32;
        self.latest_survey = LEAST_SURVEY + marking + (reading + watched) as u64;
        self.spent += self.latest_survey;
    }

    /// How long a short search may be, if there may be one.
    pub fn steps_of_search(&self, work: Work) -> Option<usize> {
        self.allows_survey(work).then_some((self.latest_survey / SEARCHES_PER_SURVEY / STEP) as usize)
    }

    pub fn pay_for_search(&mut self, steps: usize) {
        self.spent += MOVE + STEP * steps as u64;
    }

    pub fn pay_for_move(&mut self) {
        self.spent += MOVE;
    }
}
