//! How long a goroutine runs before the machine looks around, and before others get their turn.
//!
//! Each jump and call burns one unit of fuel, and an instruction or a native whose work grows with its operands burns
//! more. A turn is a fixed amount, so the order of goroutines is the same from run to run. It is handed out in rounds,
//! between which the machine sees to timers, input and signals. The clock sizes the rounds, and changes no order.

use super::{Machine, Stop};

const BYTES_PER_FUEL: usize = 32;
const TURN_FUEL: isize = 80_000;
const LEAST_ROUND_FUEL: isize = 50;
const MOST_ROUND_FUEL: isize = 10_000;
/// How long a round should take, in nanoseconds.
const ROUND_TIME: i64 = 500_000;
/// Some work hides from the count, such as comparing long strings inside interfaces. Unless a seed asks for a run that
/// repeats, a turn also ends after this long.
const LONGEST_TURN: i64 = 1_000_000_000;

/// What going through so many bytes costs.
#[inline(always)]
pub(crate) fn fuel_for(bytes: usize) -> isize {
    (bytes / BYTES_PER_FUEL) as isize
}

#[derive(Default)]
pub(super) struct Turn {
    /// The fuel that has been handed out in this turn, with what was overdrawn.
    spent: isize,
    started: i64,
    round_fuel: isize,
    round_started: i64,
}

impl Turn {
    /// Time in which nothing ran belongs to no turn.
    pub fn note_rest(&mut self, now: i64) {
        (self.started, self.round_started) = (now, now);
    }
}

impl Machine<'_> {
    /// Charges for work that has gone through so many bytes.
    #[inline(always)]
    pub(crate) fn burn(&mut self, bytes: usize) {
        self.fuel -= fuel_for(bytes);
    }

    /// Deals with `Stop::OutOfFuel`.
    pub(super) fn refuel(&mut self) -> Result<(), Stop> {
        self.turn.spent -= std::mem::take(&mut self.fuel);
        if self.turn.spent < TURN_FUEL || !self.scheduler.has_runnable() || self.initializing > 0 || self.crashing {
            return self.begin_round();
        } else if !self.code.function_at(self.ip).compiled().may_preempt_at(self.ip) {
            return Ok(());
        }
        self.begin_round()?;
        self.scheduler.give_way();
        self.switch()
    }

    fn begin_round(&mut self) -> Result<(), Stop> {
        let (now, turn) = (self.scheduler.now(), &mut self.turn);
        let took = now - std::mem::replace(&mut turn.round_started, now);
        let fitting = (turn.round_fuel as i64 * ROUND_TIME / took.max(1)) as isize;
        turn.round_fuel = fitting.min(turn.round_fuel * 4).clamp(LEAST_ROUND_FUEL, MOST_ROUND_FUEL);
        if turn.spent >= TURN_FUEL {
            (turn.spent, turn.started) = (0, now);
        }
        self.fuel = turn.round_fuel.min(TURN_FUEL - turn.spent);
        turn.spent += self.fuel;
        let is_overlong = now - turn.started > LONGEST_TURN && self.options.seed.is_none();
        // One that the outside world has woken should not wait for a whole turn.
        if self.scheduler.poll(now).map_err(|errno| self.polling_failed(errno))? || is_overlong {
            self.turn.spent = TURN_FUEL;
        }
        self.release_memory_if_due(now);
        self.check_host()
    }
}
