//! `--lifetimes`: how long heap objects really lived. Each stack has the fates of its watched objects, from which
//! `estimate` works out every other figure.

mod estimate;
mod text;

pub use estimate::Estimator;
use serde::{Deserialize, Serialize};
pub use text::{across_modes, summary};

use super::stats::Stats;
use super::text::{count, counted, percent, without_folders};

/// How many callers a sentence names.
const NAMED_CALLERS: usize = 3;

/// Watched objects of one stack that came to the same end.
#[derive(Serialize, Deserialize, Clone, Copy)]
pub struct Fate {
    /// The innermost call that they didn't outlive, as an index in `Stats::calls`. Those that lived on have none.
    pub call: Option<usize>,
    /// That call made them.
    pub own: bool,
    pub watched: u64,
    /// How many objects they stand for, beside the stack's other fates.
    pub weight: u64,
}

/// What became of some heap objects. `own_call`, `caller`, `lived_on` and `unknown` add up to their number.
#[derive(Serialize, Deserialize, Clone, Default)]
pub struct Lifetime {
    pub watched: u64,
    /// The innermost call that nine in ten of them don't outlive.
    pub dies_in: Option<String>,
    pub own_call: u64,
    pub caller: u64,
    pub lived_on: u64,
    /// Those of which too little was watched to tell.
    pub unknown: u64,
    /// The parts of `caller`, the largest first.
    pub callers: Vec<Caller>,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Caller {
    pub function: String,
    pub objects: u64,
}

impl Lifetime {
    /// What a table calls each of the `parts`.
    pub const HEADINGS: [&str; 3] = ["own call", "a caller", "lived on"];

    pub fn parts(&self) -> [u64; 3] {
        [self.own_call, self.caller, self.lived_on]
    }

    fn known(&self) -> u64 {
        self.parts().iter().sum()
    }

    fn objects(&self) -> u64 {
        self.known() + self.unknown
    }

    /// The `parts` as percentages, of which zero is left blank.
    pub fn shares(&self) -> [String; 3] {
        self.parts().map(|part| if part == 0 { String::new() } else { percent(part, self.objects()) })
    }

    /// `dies in main.handle`, `lives on` and so on.
    pub fn verdict(&self) -> String {
        match &self.dies_in {
            _ if self.known() == 0 => "not watched".to_owned(),
            _ if self.unknown > self.known() => "mostly not watched".to_owned(),
            Some(function) => format!("dies in {}", without_folders(function)),
            None if self.lived_on == self.known() => "lives on".to_owned(),
            None if self.lived_on * 10 > self.known() => "some live on".to_owned(),
            None => "dies in various calls".to_owned(),
        }
    }

    /// All its figures, in a sentence.
    pub fn sentence(&self) -> String {
        let share = |objects| percent(objects, self.objects());
        let mut parts = Vec::from_iter(
            (self.own_call > 0).then(|| format!("{} died in the call that made them", share(self.own_call))),
        );
        let (named, others) = self.callers.split_at(self.callers.len().min(NAMED_CALLERS));
        parts
            .extend(named.iter().map(|Caller { function, objects }| format!("{} died in {function}", share(*objects))));
        parts.extend((!others.is_empty()).then(|| {
            let objects = others.iter().map(|caller| caller.objects).sum();
            format!("{} died in {}", share(objects), counted(others.len() as u64, "other caller"))
        }));
        parts.extend((self.lived_on > 0).then(|| format!("{} lived on", share(self.lived_on))));
        match parts.is_empty() {
            true => "None of its heap objects was watched.".to_owned(),
            false => format!("Of its heap objects, {} ({} watched).", parts.join(", "), count(self.watched)),
        }
    }
}

impl Stats {
    /// Works out each `lifetime` from the stacks' fates, if the run was watched.
    pub(super) fn estimate_lifetimes(&mut self) {
        let Some(estimator) = Estimator::of(self) else { return };
        let whole = estimator.lifetime(&self.stacks);
        let sites = self.stacks.chunk_by(|a, b| a.site == b.site);
        let sites = Vec::from_iter(sites.map(|stacks| (stacks[0].site, estimator.lifetime(stacks))));
        let watched = self.stacks.iter().map(|stack| (!stack.fates.is_empty()).then(|| estimator.lifetime([stack])));
        let stacks = Vec::from_iter(watched);
        let benchmarks = Vec::from_iter(self.benchmarks.iter().map(|timed| estimator.lifetime(&timed.stacks)));
        drop(estimator);
        self.lifetime = Some(whole);
        sites.into_iter().for_each(|(site, lifetime)| self.sites[site].lifetime = Some(lifetime));
        self.stacks.iter_mut().zip(stacks).for_each(|(stack, lifetime)| stack.lifetime = lifetime);
        self.benchmarks.iter_mut().zip(benchmarks).for_each(|(timed, lifetime)| timed.lifetime = Some(lifetime));
    }
}
