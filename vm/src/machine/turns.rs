//! How long a goroutine runs before the machine looks around, and before others get their turn.
//!
//! Each jump and call burns one unit of fuel. A turn is a fixed amount, so the order of goroutines is the same from run
//! to run. It is handed out in rounds, between which the machine sees to timers, input and output. A round is sized by
//! the clock, since one unit may hide a long native or a large copy.

use super::{Machine, Stop};

const TURN_FUEL: usize = 80_000;
const LEAST_ROUND_FUEL: usize = 50;
const MOST_ROUND_FUEL: usize = 10_000;
/// How long a round should take, and how long output may wait in its buffer, in nanoseconds.
const ROUND_TIME: i64 = 500_000;
const FLUSH_TIME: i64 = 10_000_000;

#[derive(Default)]
pub(super) struct Turn {
    /// The fuel that has been handed out in this turn.
    spent: usize,
    round_fuel: usize,
    round_started: i64,
    next_flush: i64,
}

impl Machine<'_> {
    /// Deals with `Stop::OutOfFuel`.
    pub(super) fn refuel(&mut self) -> Result<(), Stop> {
        if self.turn.spent < TURN_FUEL || !self.scheduler.has_runnable() || self.initializing > 0 || self.crashing {
            return self.begin_round();
        } else if !self.code.function_at(self.ip).compiled().may_preempt_at(self.ip) {
            self.fuel = 1;
            return Ok(());
        }
        self.turn.spent = 0;
        self.begin_round()?;
        self.scheduler.give_way();
        self.switch()
    }

    fn begin_round(&mut self) -> Result<(), Stop> {
        let (now, turn) = (self.scheduler.now(), &mut self.turn);
        let took = now - std::mem::replace(&mut turn.round_started, now);
        let fitting = turn.round_fuel * ROUND_TIME as usize / took.max(1) as usize;
        turn.round_fuel = fitting.min(turn.round_fuel * 4).clamp(LEAST_ROUND_FUEL, MOST_ROUND_FUEL);
        turn.spent %= TURN_FUEL;
        self.fuel = turn.round_fuel.min(TURN_FUEL - turn.spent);
        turn.spent += self.fuel;
        if now >= turn.next_flush {
            turn.next_flush = now + FLUSH_TIME;
            self.env.output.flush();
        }
        // One that the outside world has woken should not wait for a whole turn.
        if self.scheduler.poll(now) {
            self.turn.spent = TURN_FUEL;
        }
        self.check_host()
    }
}
