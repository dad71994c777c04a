//! The kinds of program. All are made of the same forms, in different proportions.

use clap::ValueEnum;
use fastrand::Rng;

use super::types::Types;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Recipe {
    /// A few functions with a little of everything.
    Mixed,
    /// A hundred short functions that pass pointers to each other, some of them in cycles.
    CallGraph,
    /// Deep nests of range-over-function loops, with jumps and defers across them.
    LoopNests,
    /// Long loops of arithmetic and aliased writes, with many values live across whatever interrupts them.
    HotLoops,
}

pub struct Proportions {
    pub types: Types,
    pub functions: usize,
    /// In a function that is not meant to be inlined.
    pub most_statements: usize,
    pub expression_depth: i32,
    pub statement_depth: i32,
}

impl Recipe {
    pub(super) fn proportions(self, random: &mut Rng) -> Proportions {
        let (types, functions, most_statements, expression_depth, statement_depth) = match self {
            // A third of these programs are mostly arithmetic.
            Self::Mixed if random.u32(..3) == 0 => (Types::random(random, 2..6, 0..4), random.usize(2..5), 7, 3, 2),
            Self::Mixed => (Types::random(random, 0..2, 3..9), random.usize(2..5), 7, 2, 2),
            Self::CallGraph => (Types::around_a_pointer(), 100, 4, 1, 1),
            // No slices: their capacities depend on escape analysis, and so on how a loop is written.
            Self::LoopNests => (Types::random(random, 0..1, 0..1), 30, 3, 1, 5),
            Self::HotLoops => (Types::numbers_and_their_aliases(random), random.usize(2..4), 3, 2, 3),
        };
        Proportions { types, functions, most_statements, expression_depth, statement_depth }
    }
}
