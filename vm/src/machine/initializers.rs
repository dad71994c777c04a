//! Keeps the library's initialisers from showing in the schedule, or in the random numbers that `--seed` fixes.
//!
//! Which of them run, and when, depends on whether there is an index. So they burn no fuel, and draw from a stream of
//! their own.

use std::mem;

use super::Machine;

#[derive(Default)]
pub struct Initializers {
    /// How many are under way, one inside another.
    depth: u32,
    /// What the turn had burnt when the outermost began.
    burnt: isize,
    /// The stream that isn't in use: the program's while an initialiser runs, and theirs otherwise.
    other_random: Option<fastrand::Rng>,
}

impl Machine<'_> {
    pub fn begin_initializer(&mut self) {
        self.preparation.begin();
        self.ledger.initializers += 1;
        self.initializers.depth += 1;
        if self.initializers.depth == 1 {
            self.initializers.burnt = self.scheduler.turn.burnt(self.registers.fuel);
            self.swap_random();
        }
    }

    pub fn end_initializer(&mut self) {
        self.preparation.end();
        self.ledger.initializers -= 1;
        self.initializers.depth -= 1;
        if self.initializers.depth == 0 {
            self.scheduler.turn.go_back_to(self.initializers.burnt);
            self.registers.fuel = 0;
            self.swap_random();
        }
    }

    fn swap_random(&mut self) {
        let random = &mut self.env.heap.random;
        mem::swap(self.initializers.other_random.get_or_insert_with(|| random.clone().fork()), random);
    }
}
