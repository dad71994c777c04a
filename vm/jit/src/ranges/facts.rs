//! What is known of the slots at one point. All comparisons are unsigned.

use crate::flow::{Input, Slot};

/// Knowing of more would make long functions quadratic.
const MOST_KNOWN: usize = 48;

pub const LARGEST_INT: u64 = i64::MAX as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: u64,
    pub max: u64,
    /// It has passed a nil check, or is a fixed distance from a pointer that has.
    pub is_address: bool,
}

impl Range {
    pub const ANY: Range = Range::up_to(u64::MAX);
    pub const ADDRESS: Range = Range { is_address: true, ..Range::ANY };

    pub const fn between(min: u64, max: u64) -> Range {
        Range { min, max, is_address: false }
    }

    pub const fn up_to(max: u64) -> Range {
        Range::between(0, max)
    }

    pub fn constant(self) -> Option<u64> {
        (self.min == self.max).then_some(self.min)
    }

    pub fn is_natural(self) -> bool {
        self.max <= LARGEST_INT
    }

    pub fn is_not_nil(self) -> bool {
        self.is_address || self.min > 0
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Known {
    slot: Slot,
    range: Range,
    /// The slot that it is a copy of, which may be itself. What is learnt of one holds for the other.
    original: Slot,
}

#[derive(Clone, Default, PartialEq)]
pub struct Facts {
    known: Vec<Known>,
    /// Each first is less than its second.
    below: Vec<(Slot, Input)>,
}

/// All that is known of a value, apart from the slot that holds it.
pub struct Copied {
    range: Range,
    original: Option<Slot>,
}

impl Facts {
    fn find(&self, slot: Slot) -> Option<&Known> {
        self.known.iter().find(|known| known.slot == slot)
    }

    fn original(&self, input: Input) -> Input {
        input.slot().and_then(|slot| self.find(slot)).map_or(input, |known| Input::Slot(known.original))
    }

    pub fn range(&self, input: Input) -> Range {
        match input {
            Input::Const(word) => Range::between(word, word),
            Input::Slot(slot) => self.find(slot).map_or(Range::ANY, |known| known.range),
        }
    }

    pub fn is_below(&self, a: Input, b: Input) -> bool {
        let (value, bound, least) = (self.original(a), self.original(b), self.range(b).min);
        let implies = |&(slot, known): &(Slot, Input)| {
            self.original(Input::Slot(slot)) == value
                && (self.original(known) == bound || self.range(known).max <= least)
        };
        self.range(a).max < least || self.below.iter().any(implies)
    }

    pub fn is_at_most(&self, a: Input, b: Input) -> bool {
        self.range(a).max <= self.range(b).min || self.original(a) == self.original(b) || self.is_below(a, b)
    }

    /// Learns that the value is also within `range`.
    pub fn narrow(&mut self, input: Input, range: Range) {
        let (Some(slot), Some(original)) = (input.slot(), self.original(input).slot()) else { return };
        for slot in [slot, original] {
            if self.find(slot).is_none() && range != Range::ANY {
                self.add(Known { slot, range: Range::ANY, original: slot });
            }
        }
        for Known { range: old, .. } in self.known.iter_mut().filter(|known| known.original == original) {
            let (min, max) = (old.min.max(range.min), old.max.min(range.max));
            // An empty range is on a path that is never taken.
            if min <= max {
                *old = Range { min, max, is_address: old.is_address || range.is_address };
            }
        }
    }

    /// Learns that `a + gap <= b`, where the gap is 0 or 1.
    pub fn order(&mut self, a: Input, b: Input, gap: u64) {
        let (least, most) = (self.range(a).min.saturating_add(gap), self.range(b).max.saturating_sub(gap));
        self.narrow(a, Range::up_to(most));
        self.narrow(b, Range::between(least, u64::MAX));
        if let (Some(slot), 1) = (a.slot(), gap) {
            self.add_below(slot, b);
            self.add_below(self.original(a).slot().unwrap_or(slot), self.original(b));
        }
    }

    fn add_below(&mut self, slot: Slot, bound: Input) {
        if !self.below.contains(&(slot, bound)) && self.below.len() < MOST_KNOWN {
            self.below.push((slot, bound));
        }
    }

    fn add(&mut self, known: Known) {
        if self.known.len() == MOST_KNOWN {
            self.known.remove(0);
        }
        self.known.push(known);
    }

    pub fn set(&mut self, slot: Slot, range: Range) {
        self.retain(|other| other != slot);
        if range != Range::ANY {
            self.add(Known { slot, range, original: slot });
        }
    }

    pub fn copy_of(&self, input: Input) -> Copied {
        Copied { range: self.range(input), original: self.original(input).slot() }
    }

    /// The original, if the copy has one, hasn't been set since the copy was taken.
    pub fn set_copy(&mut self, slot: Slot, Copied { range, original }: Copied) {
        let Some(original) = original else { return self.set(slot, range) };
        if original != slot {
            let bounds = self.below.iter().filter(|&&(below, bound)| below == original && bound != Input::Slot(slot));
            let bounds: Vec<Input> = bounds.map(|&(_, bound)| bound).collect();
            self.retain(|other| other != slot);
            self.add(Known { slot, range, original });
            bounds.into_iter().for_each(|bound| self.add_below(slot, bound));
        }
    }

    /// Forgets the other slots.
    pub fn retain(&mut self, keeps: impl Fn(Slot) -> bool) {
        self.known.retain_mut(|known| {
            if known.original != known.slot && !keeps(known.original) {
                known.original = known.slot;
            }
            keeps(known.slot) && (known.range != Range::ANY || known.original != known.slot)
        });
        self.below.retain(|&(slot, bound)| keeps(slot) && bound.slot().is_none_or(&keeps));
    }

    /// What holds on both paths. With `widens`, a range that grows goes straight to a limit, so that loops settle.
    pub fn meet(&self, other: &Facts, widens: bool) -> Facts {
        let both = |known: &Known| {
            let (ours, theirs) = (known.range, other.range(Input::Slot(known.slot)));
            let (mut min, mut max) = (ours.min.min(theirs.min), ours.max.max(theirs.max));
            if widens && min < ours.min {
                min = min.min(1);
            }
            if widens && max > ours.max {
                // An index stays below some length, so it can be incremented without turning negative.
                max = if max < LARGEST_INT { LARGEST_INT - 1 } else { u64::MAX };
            }
            let is_copy = other.original(Input::Slot(known.slot)) == Input::Slot(known.original);
            let range = Range { min, max, is_address: ours.is_not_nil() && theirs.is_not_nil() && min == 0 };
            Known { slot: known.slot, range, original: if is_copy { known.original } else { known.slot } }
        };
        let holds = |facts: &Facts, (slot, bound): (Slot, Input)| facts.is_below(Input::Slot(slot), bound);
        let mut met = Facts { known: self.known.iter().map(both).collect(), below: Vec::new() };
        for &(slot, bound) in self.below.iter().chain(&other.below) {
            if holds(self, (slot, bound)) && holds(other, (slot, bound)) {
                met.add_below(slot, bound);
            }
        }
        met.retain(|_| true);
        met
    }
}
