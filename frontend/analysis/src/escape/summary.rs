//! What a caller needs to know of a function: where each of its parameters can end up.

use std::fmt;
use std::str::FromStr;

use goesc_ir::Func;

/// Somewhere that a parameter's value can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    Heap,
    /// Something is written through it.
    Mutator,
    /// It is called, and what the call returns is used.
    Callee,
    /// Only the first [`Leaks::RESULTS`] results are told apart; the others count as the heap.
    Result(usize),
}

/// For each sink that one parameter reaches, the fewest dereferences on the way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Leaks {
    /// One more than the count; 0 where the sink isn't reached.
    counts: [u8; 3 + Leaks::RESULTS],
}

impl Leaks {
    pub const RESULTS: usize = 5;
    /// Longer chains are counted as this many, which errs towards the heap.
    pub const MOST_DEREFS: u8 = u8::MAX - 1;

    /// A parameter that reaches each of `sinks` as it is.
    pub fn reaching(sinks: &[Sink]) -> Leaks {
        let mut leaks = Leaks::default();
        for &sink in sinks {
            leaks.add(sink, 0);
        }
        leaks
    }

    /// The leaks of each parameter of a stand-in, as Go's compiler found them for Go's own function. `None` if callers
    /// can't go by those: a generic function's leaks depend on its type arguments.
    pub fn recorded(func: &Func) -> Option<Box<[Leaks]>> {
        let recorded = func.traits.recorded?;
        if recorded.is_generic() || func.traits.outdoes_summary {
            return None;
        }
        let parse = |entries| Leaks::from_entries(entries).expect("the recorded table is well formed");
        Some(recorded.leaks().map(parse).collect())
    }

    fn from_entries<'e>(entries: impl Iterator<Item = &'e str>) -> Option<Leaks> {
        let mut leaks = Leaks::default();
        for entry in entries.filter(|&entry| entry != "-") {
            let (sink, derefs) = entry.split_once('=')?;
            let sink = match sink {
                "heap" => Sink::Heap,
                "mutator" => Sink::Mutator,
                "callee" => Sink::Callee,
                _ => Sink::Result(sink.strip_prefix('r')?.parse().ok().filter(|&index| index < Self::RESULTS)?),
            };
            leaks.add(sink, derefs.parse().ok()?);
        }
        Some(leaks)
    }

    pub fn get(self, sink: Sink) -> Option<u8> {
        self.counts[Self::slot(sink)].checked_sub(1)
    }

    /// Returns whether this is the shortest way to `sink` so far.
    pub fn add(&mut self, sink: Sink, derefs: u8) -> bool {
        let shorter = self.get(sink).is_none_or(|known| derefs < known);
        if shorter {
            self.counts[Self::slot(sink)] = derefs.min(Self::MOST_DEREFS) + 1;
        }
        shorter
    }

    /// The sinks that are reached, but for those that add nothing to a leak to the heap.
    pub fn iter(self) -> impl Iterator<Item = (Sink, u8)> {
        let sinks = [Sink::Heap, Sink::Mutator, Sink::Callee].into_iter().chain((0..Self::RESULTS).map(Sink::Result));
        let reached = sinks.filter_map(move |sink| Some((sink, self.get(sink)?)));
        reached.filter(move |&(sink, derefs)| sink == Sink::Heap || !self.reaches(Sink::Heap, derefs))
    }

    /// Whether a caller that goes by these leaks is safe with a callee that has this one.
    pub fn allows(self, sink: Sink, derefs: u8) -> bool {
        self.reaches(sink, derefs) || self.reaches(Sink::Heap, derefs)
    }

    fn reaches(self, sink: Sink, within: u8) -> bool {
        self.get(sink).is_some_and(|derefs| derefs <= within)
    }

    fn slot(sink: Sink) -> usize {
        match sink {
            Sink::Heap => 0,
            Sink::Mutator => 1,
            Sink::Callee => 2,
            Sink::Result(index) => 3 + index,
        }
    }
}

/// As the index stores it.
impl From<Leaks> for [u8; 3 + Leaks::RESULTS] {
    fn from(leaks: Leaks) -> Self {
        leaks.counts
    }
}

impl From<[u8; 3 + Leaks::RESULTS]> for Leaks {
    fn from(counts: [u8; 3 + Leaks::RESULTS]) -> Self {
        Leaks { counts }
    }
}

/// `heap=1,mutator=0,r0=0`, or `-` for a parameter that goes nowhere.
impl fmt::Display for Leaks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let entry = |(sink, derefs)| match sink {
            Sink::Heap => format!("heap={derefs}"),
            Sink::Mutator => format!("mutator={derefs}"),
            Sink::Callee => format!("callee={derefs}"),
            Sink::Result(index) => format!("r{index}={derefs}"),
        };
        let entries: Vec<String> = self.iter().map(entry).collect();
        f.write_str(&if entries.is_empty() { "-".to_owned() } else { entries.join(",") })
    }
}

impl FromStr for Leaks {
    type Err = ();

    fn from_str(text: &str) -> Result<Leaks, ()> {
        Leaks::from_entries(text.split(',')).ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaks(text: &str) -> Leaks {
        text.parse().expect("the test spells it right")
    }

    #[test]
    fn a_leak_to_the_heap_hides_longer_ones() {
        assert_eq!(leaks("r1=2,heap=1,mutator=0,r0=0,callee=1").to_string(), "heap=1,mutator=0,r0=0");
        assert_eq!(leaks("-").to_string(), "-");
    }

    #[test]
    fn a_leak_is_allowed_by_one_that_is_as_short() {
        assert!(leaks("heap=0").allows(Sink::Result(0), 0));
        assert!(leaks("r0=0").allows(Sink::Result(0), 1));
        assert!(!leaks("heap=1").allows(Sink::Result(0), 0));
        assert!(!leaks("r0=0").allows(Sink::Result(1), 0));
        assert!(!leaks("-").allows(Sink::Mutator, 0));
    }
}
