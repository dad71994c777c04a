//! Watched objects, from the call that they wait for to their fate.

use std::collections::BTreeMap;

use goesc_runtime::{Address, Row};

use crate::Fate;
use crate::machine::Frame;
use crate::machine::ledger::CallId;

/// A call that is under way. Those that were inlined share a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct OpenCall {
    pub frame: Frame,
    /// How many of the frame's calls are further out.
    pub depth: usize,
}

/// The watched objects that have outlived every call inside one that is under way.
pub struct Cohort {
    pub call: OpenCall,
    /// The call's place in the tree of stacks.
    pub node: CallId,
    /// Those that it made itself, or through calls that reports don't show, and those that came from its callees.
    pub own: Vec<Watched>,
    inherited: Vec<Watched>,
    /// The most calls that any of them has outlived.
    pub outlived: u32,
}

#[derive(Clone, Copy)]
pub struct Watched {
    pub object: Address,
    pub row: Row,
    /// How many objects it stands for: those of its row since the last that was watched.
    pub weight: u64,
}

/// What has become of watched objects: by row, the call that they died in, and whether that made them. Each
/// entry has their number and their weight.
#[derive(Default)]
pub struct Fates(BTreeMap<(Row, Option<CallId>, bool), (u64, u64)>);

impl Fates {
    fn add(&mut self, Watched { row, weight, .. }: Watched, call: Option<CallId>, is_own: bool) {
        let (watched, objects) = self.0.entry((row, call, is_own)).or_default();
        (*watched, *objects) = (*watched + 1, *objects + weight);
    }

    /// `shown` gives a node's index in `Statistics::calls`.
    pub fn of_row(&self, row: Row, shown: impl Fn(CallId) -> Option<usize>) -> Vec<Fate> {
        let fates = self.0.range((row, None, false)..(row + 1, None, false));
        let fate = |(&(_, call, is_own), &(watched, weight)): (&(Row, Option<CallId>, bool), _)| {
            let call = call.and_then(&shown);
            Fate { call, is_own: is_own && call.is_some(), watched, weight }
        };
        fates.map(fate).collect()
    }
}

impl Cohort {
    pub fn len(&self) -> usize {
        self.own.len() + self.inherited.len()
    }

    pub fn objects(&self) -> impl Iterator<Item = Address> {
        self.own.iter().chain(&self.inherited).map(|watched| watched.object)
    }

    /// Records that the objects which aren't alive died in this call.
    pub fn bury(&mut self, fates: &mut Fates, mut is_alive: impl FnMut(Address) -> bool) {
        for (objects, is_own) in [(&mut self.own, true), (&mut self.inherited, false)] {
            let dead = objects.extract_if(.., |watched| !is_alive(watched.object));
            dead.for_each(|watched| fates.add(watched, Some(self.node), is_own));
        }
    }

    /// Takes the objects that have outlived a callee. If reports don't show that, those that it made count as made here.
    pub fn inherit(&mut self, callee: Cohort, is_shown: bool) {
        join(if is_shown { &mut self.inherited } else { &mut self.own }, callee.own);
        join(&mut self.inherited, callee.inherited);
        self.outlived = self.outlived.max(callee.outlived + 1);
    }

    /// Lets the inherited objects outlive this call unchecked. Finding the caller's node takes long, so unless it has a
    /// cohort among the goroutine's `cohorts` already, this one's stands in.
    pub fn pass_on_inherited(&mut self, cohorts: &mut Vec<Cohort>, caller: OpenCall) {
        if !self.inherited.is_empty() {
            let node = cohorts.last().filter(|last| last.call == caller).map_or(self.node, |last| last.node);
            let heir = cohort_of(cohorts, caller, node);
            join(&mut heir.inherited, std::mem::take(&mut self.inherited));
            heir.outlived = heir.outlived.max(self.outlived + 1);
        }
    }

    pub fn live_on(self, fates: &mut Fates) {
        self.own.into_iter().chain(self.inherited).for_each(|watched| fates.add(watched, None, false));
    }
}

/// The cohort of the innermost call among a goroutine's `cohorts`. That call is now at `node`.
pub fn cohort_of(cohorts: &mut Vec<Cohort>, call: OpenCall, node: CallId) -> &mut Cohort {
    if cohorts.last().is_none_or(|last| last.call != call) {
        cohorts.push(Cohort { call, node, own: Vec::new(), inherited: Vec::new(), outlived: 0 });
    }
    let cohort = cohorts.last_mut().expect("there is one now");
    cohort.node = node;
    cohort
}

/// Copies the shorter list, since a deep recursion hands a long one on at every level.
fn join(all: &mut Vec<Watched>, mut more: Vec<Watched>) {
    if more.len() > all.len() {
        std::mem::swap(all, &mut more);
    }
    all.append(&mut more);
}
