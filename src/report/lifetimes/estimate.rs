//! Scales the fates of the watched objects up to all objects, for any set of stacks.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::{Caller, Fate, Lifetime};
use crate::report::stats::{Stack, Stats};

/// The share of the objects that must not outlive a call for them to die in it.
const MOST: f64 = 0.9;

pub struct Estimator<'s> {
    stats: &'s Stats,
    /// By site and call. A benchmark's stacks have no fates of their own, and find them here.
    by_stack: HashMap<(usize, Option<usize>), &'s [Fate]>,
    /// By site and innermost frame, under all stacks, with those stacks' objects. They stand in for a stack of which no
    /// object was watched, unless that has more objects than they do.
    by_place: HashMap<Place, (Vec<Fate>, u64)>,
}

type Place = (usize, Option<usize>);

/// So many objects, which died in the call if there is one. The flag says whether that call made them.
type Shares = BTreeMap<(Option<usize>, bool), f64>;

impl<'s> Estimator<'s> {
    /// `None` if the run wasn't watched.
    pub fn of(stats: &'s Stats) -> Option<Self> {
        stats.lifetime.as_ref()?;
        let mut estimator = Self { stats, by_stack: HashMap::new(), by_place: HashMap::new() };
        for stack in stats.stacks.iter().filter(|stack| !stack.fates.is_empty()) {
            estimator.by_stack.insert((stack.site, stack.call), &stack.fates);
            let (fates, objects) = estimator.by_place.entry(estimator.place(stack)).or_default();
            fates.extend(&stack.fates);
            *objects += stack.heap_objects;
        }
        Some(estimator)
    }

    fn place(&self, stack: &Stack) -> Place {
        (stack.site, self.stats.frame_indices(stack).next())
    }

    pub fn lifetime<'a>(&self, stacks: impl IntoIterator<Item = &'a Stack>) -> Lifetime {
        let (mut lifetime, mut shares, mut borrowed) = (Lifetime::default(), Shares::new(), BTreeMap::new());
        for stack in stacks {
            match self.by_stack.get(&(stack.site, stack.call)) {
                Some(fates) => {
                    lifetime.watched += fates.iter().map(|fate| fate.watched).sum::<u64>();
                    spread(&mut shares, fates, stack.heap_objects);
                }
                None if self.by_place.get(&self.place(stack)).is_some_and(|like| like.1 >= stack.heap_objects) => {
                    *borrowed.entry(self.place(stack)).or_default() += stack.heap_objects;
                }
                None => lifetime.unknown += stack.heap_objects,
            }
        }
        borrowed.into_iter().for_each(|(place, objects)| spread(&mut shares, &self.by_place[&place].0, objects));
        self.tally(&shares, &mut lifetime);
        lifetime.dies_in = self.dies_in(&shares).map(str::to_owned);
        lifetime
    }

    fn tally(&self, shares: &Shares, lifetime: &mut Lifetime) {
        let (mut own, mut lived_on, mut callers) = (0.0, 0.0, BTreeMap::<_, f64>::new());
        for (&(call, is_own), objects) in shares {
            *match self.functions(call).next() {
                None => &mut lived_on,
                Some(_) if is_own => &mut own,
                Some(function) => callers.entry(function).or_default(),
            } += objects;
        }
        // Rounding the running sum makes the parts add up to the whole.
        let mut sum = 0.0_f64;
        let mut whole = |objects: f64| {
            let before = sum.round();
            sum += objects;
            (sum.round() - before) as u64
        };
        (lifetime.own_call, lifetime.lived_on) = (whole(own), whole(lived_on));
        let caller =
            |(function, objects): (&str, f64)| Caller { function: function.to_owned(), objects: whole(objects) };
        lifetime.callers = callers.into_iter().map(caller).filter(|caller| caller.objects > 0).collect();
        lifetime.callers.sort_by_key(|caller| Reverse(caller.objects));
        lifetime.caller = lifetime.callers.iter().map(|caller| caller.objects).sum();
    }

    /// The functions of a call and of its callers, innermost first.
    fn functions(&self, call: Option<usize>) -> impl Iterator<Item = &'s str> + use<'s> {
        let stats = self.stats;
        stats.frames_from(call).map(move |frame| stats.frames[frame].function.as_str())
    }

    /// An object outlives neither the call that it died in nor any of that call's callers. Of the functions that enough
    /// objects don't outlive, this is the one that most of them come to first.
    fn dies_in(&self, shares: &Shares) -> Option<&'s str> {
        // With the number of the latest share that was added, since a recursion has a function several times.
        let mut within = HashMap::<_, (f64, usize)>::new();
        for (number, (&(call, _), objects)) in (1..).zip(shares) {
            for function in self.functions(call) {
                let (sum, latest) = within.entry(function).or_default();
                *sum += if std::mem::replace(latest, number) == number { 0.0 } else { *objects };
            }
        }
        // Exactly nine in ten are enough, however the sums were rounded.
        let enough = shares.values().sum::<f64>() * (MOST - 1e-9);
        let mut innermost = BTreeMap::<_, f64>::new();
        for (&(call, _), objects) in shares {
            if let Some(function) = self.functions(call).find(|function| within[function].0 >= enough) {
                *innermost.entry(function).or_default() += objects;
            }
        }
        innermost.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(function, _)| function)
    }
}

/// Divides so many `objects` as the fates are divided.
fn spread(shares: &mut Shares, fates: &[Fate], objects: u64) {
    let scale = objects as f64 / fates.iter().map(|fate| fate.weight).sum::<u64>() as f64;
    for fate in fates {
        *shares.entry((fate.call, fate.own)).or_default() += fate.weight as f64 * scale;
    }
}
