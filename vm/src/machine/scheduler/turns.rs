//! How long a goroutine runs before the machine looks around, and before others get their turn.
//!
//! Each turn of a loop and most calls burn one unit of fuel, and an instruction or a native whose work grows with its operands
//! burns more. A turn is a fixed amount, so the order of goroutines is the same from run to run. It is handed out in rounds,
//! between which the machine sees to timers, input and signals. The clock sizes the rounds, and changes no order.

const TURN_FUEL: isize = 200_000;
const LEAST_ROUND_FUEL: isize = 50;
const MOST_ROUND_FUEL: isize = 100_000;
/// How long a round should take, in nanoseconds.
const ROUND_TIME: i64 = 500_000;
/// Some work hides from the count, such as comparing long strings inside interfaces. Unless a seed asks for a run that
/// repeats, a turn also ends after this long.
const LONGEST_TURN: i64 = 1_000_000_000;

#[derive(Default)]
pub struct Turn {
    /// The fuel that has been handed out in this turn, with what was overdrawn.
    spent: isize,
    /// The same in all the turns before it.
    spent_earlier: isize,
    started: i64,
    round_fuel: isize,
    round_started: i64,
    /// Some of this turn's time went on compiling, which a Go binary doesn't spend.
    pub(in crate::machine) has_compiled: bool,
}

impl Turn {
    /// Time in which nothing ran belongs to no turn.
    pub fn note_rest(&mut self, now: i64) {
        (self.started, self.round_started, self.has_compiled) = (now, now, false);
    }

    /// Ends a round with so much fuel `left`, and says whether the turn is over too.
    pub fn settle(&mut self, left: isize) -> bool {
        self.spent -= left;
        self.spent >= TURN_FUEL
    }

    /// Returns the fuel for the next round, which starts a new turn if the last is over.
    pub fn begin_round(&mut self, now: i64) -> isize {
        let took = now - std::mem::replace(&mut self.round_started, now);
        let fitting = (self.round_fuel as i64 * ROUND_TIME / took.max(1)) as isize;
        self.round_fuel = fitting.min(self.round_fuel * 4).clamp(LEAST_ROUND_FUEL, MOST_ROUND_FUEL);
        if self.spent >= TURN_FUEL {
            self.spent_earlier += self.spent;
            (self.spent, self.started, self.has_compiled) = (0, now, false);
        }
        let fuel = self.round_fuel.min(TURN_FUEL - self.spent);
        self.spent += fuel;
        fuel
    }

    /// How much of the turn is gone, if so much of the round is `left`.
    pub fn burnt(&self, left: isize) -> isize {
        self.spent - left
    }

    /// The same for the whole run.
    pub fn burnt_in_all(&self, left: isize) -> u64 {
        (self.spent_earlier + self.burnt(left)).max(0) as u64
    }

    /// Forgets what has been burnt since then. The round must be ended too.
    pub fn go_back_to(&mut self, burnt: isize) {
        self.spent = burnt;
    }

    pub fn is_overlong(&self, now: i64) -> bool {
        now - self.started > LONGEST_TURN
    }

    /// Makes this round the turn's last.
    pub fn end(&mut self) {
        self.spent_earlier -= TURN_FUEL - self.spent;
        self.spent = TURN_FUEL;
    }
}
