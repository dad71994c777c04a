//! Times the work that a Go binary has done before it starts, and goesc does when it is first needed: compiling, and
//! initialising the library's variables. Benchmarks leave it out.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Preparation {
    /// How many pieces of such work are under way, one inside another, and when the outermost began.
    depth: u32,
    began: Option<Instant>,
    total: Duration,
}

impl Preparation {
    pub fn begin(&mut self) {
        self.depth += 1;
        self.began.get_or_insert_with(Instant::now);
    }

    pub fn end(&mut self) {
        self.depth -= 1;
        self.total += self.began.take_if(|_| self.depth == 0).map_or(Duration::ZERO, |began| began.elapsed());
    }

    pub fn nanoseconds(&self) -> i64 {
        self.total.as_nanos() as i64
    }
}
