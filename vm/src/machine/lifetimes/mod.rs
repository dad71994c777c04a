//! Finds the call that heap objects really don't outlive.
//!
//! Needs: code in which each call that may allocate ends with `EndCall`, whether or not it was inlined.
//! Method: the heap picks some objects as they are made. Each joins the `Cohort` of the innermost running call. When a call
//! with a cohort ends, a survey marks what is reachable, its results included. The unreachable objects died in that call, and
//! the others join the cohort of its caller. Those that outlive a goroutine's first call have lived on.
//! A survey frees nothing and runs no Go code, so the program behaves as it would unwatched.
//! Gives up: a survey goes through the whole live heap, so the `budget` decides how many objects are watched. If it runs out
//! all the same, calls end unsurveyed, and an object is said to die in a later call than it did.

mod budget;
mod cohort;

use budget::{Budget, Work};
pub(super) use cohort::Fates;
use cohort::{Cohort, OpenCall, Watched, cohort_of};
use goesc_ir::FuncId;
use goesc_runtime::Heap;
use goesc_runtime::heap::{Sample, Sampler};
use goesc_syntax::IdVec;
use hashbrown::HashMap;

use super::frame::Frames;
use super::ledger::CallId;
use super::{Frame, GoroutineId, Machine};
use crate::Ending;
use crate::image::{Image, Ip};

/// The latest instruction that may have allocated.
#[derive(Clone, Copy)]
pub(super) struct Birthplace {
    pub goroutine: GoroutineId,
    pub frame: Frame,
    pub ip: Ip,
    pub callers: CallId,
}

#[derive(Default)]
pub(super) struct Watcher {
    /// For each goroutine, from the outermost call inward.
    cohorts: IdVec<GoroutineId, Vec<Cohort>>,
    birthplace: Option<Birthplace>,
    innermost: InnermostCalls,
    budget: Budget,
    fates: Fates,
}

/// The depth and the function of the innermost call in a frame that waits at each place. A launcher has no function.
#[derive(Default)]
struct InnermostCalls(HashMap<Ip, (usize, Option<FuncId>)>);

impl InnermostCalls {
    #[inline]
    fn at(&mut self, image: &Image, ip: Ip) -> (usize, Option<FuncId>) {
        *self.0.entry(ip).or_insert_with(|| {
            let mut calls = image.function_at(ip).calls_at(ip);
            let func = calls.next().map(|(func, _)| func);
            (calls.count(), func)
        })
    }
}

impl Watcher {
    pub fn new(heap: &mut Heap) -> Watcher {
        heap.sampler = Some(Sampler::default());
        Watcher::default()
    }
}

impl Machine<'_> {
    /// To be told of each instruction that may allocate, before it does.
    #[inline]
    pub(super) fn note_birthplace(&mut self, birthplace: Birthplace) {
        self.adopt_samples();
        if let Some(watcher) = &mut self.watcher {
            watcher.birthplace = Some(birthplace);
        }
    }

    /// Takes what the heap has picked at the latest birthplace. That must happen before a call ends or an object is freed.
    #[inline]
    pub(super) fn adopt_samples(&mut self) {
        if self.env.heap.sampler.as_ref().is_some_and(|sampler| !sampler.picked.is_empty()) {
            self.adopt_picked();
        }
    }

    #[cold]
    fn adopt_picked(&mut self) {
        let work = self.work();
        let Machine { watcher: Some(watcher), env, ledger, front, image, .. } = self else { return };
        for sample @ Sample { object, row, .. } in
            env.heap.sampler.iter_mut().flat_map(|sampler| sampler.picked.drain(..))
        {
            let is_counted = ledger.charge(row).is_some();
            let Some(Birthplace { goroutine, frame, ip, callers }) = watcher.birthplace.filter(|_| is_counted) else {
                continue;
            };
            if let Some(weight) = watcher.budget.admit(work, sample, ip) {
                let call = OpenCall { frame, depth: watcher.innermost.at(image, ip).0 };
                let node = ledger.tree().extend(front, image, callers, ip);
                let cohorts = watcher.cohorts.entry(goroutine);
                cohort_of(cohorts, call, node).own.push(Watched { object, row, weight });
            }
        }
    }

    fn work(&self) -> Work {
        let fuel = self.scheduler.turn.burnt_in_all(self.registers.fuel);
        Work { fuel, objects: self.env.heap.counters().allocated().objects }
    }

    /// The innermost call is about to return. The machine's place is just before its `EndCall`, where its results are live.
    #[inline]
    pub fn end_call(&mut self) {
        self.adopt_samples();
        let (Some(watcher), (start, frame)) = (&mut self.watcher, self.registers.place()) else { return };
        // A place belongs to the instruction before it.
        let ip = start.offset(1);
        let innermost = watcher
            .cohorts
            .entry(self.scheduler.current)
            .pop_if(|Cohort { call, .. }| call.frame == frame && call.depth == watcher.innermost.at(&self.image, ip).0);
        if let Some(cohort) = innermost {
            self.leave_call(cohort, ip);
        }
    }

    #[cold]
    fn leave_call(&mut self, cohort: Cohort, ip: Ip) {
        let Machine { watcher: Some(watcher), registers, image, .. } = self else { return };
        let OpenCall { frame, depth } = cohort.call;
        let (caller, outer_func) = if let Some(depth) = depth.checked_sub(1) {
            (OpenCall { frame, depth }, image.function_at(ip).calls_at(ip).nth(1).map(|(func, _)| func))
        } else {
            let (resume, frame) = registers.frames().nth(1).expect("a launcher is below every call");
            let (depth, func) = watcher.innermost.at(image, resume);
            (OpenCall { frame, depth }, func)
        };
        // Between two calls of one function, a survey could change no name.
        if cohort.own.is_empty() && outer_func == watcher.innermost.at(image, ip).1 {
            let node = cohort.node;
            return self.hand_over(cohort, caller, node);
        }
        self.leave_calls(vec![cohort], caller, ip);
    }

    /// Ends the calls of the cohorts, which leaves `call` as the innermost. The innermost frame is, or was, at `ip`.
    fn leave_calls(&mut self, mut cohorts: Vec<Cohort>, call: OpenCall, ip: Ip) {
        if !cohorts.is_empty() {
            self.bury_unreachable(&mut cohorts);
            let (callers, _) = self.callers_in_tree();
            let kept = if call.frame == self.registers.place().1 { call.depth + 1 } else { 0 };
            let node = self.ledger.tree().extend_partly(&self.front, &self.image, callers, ip, kept);
            cohorts.into_iter().for_each(|cohort| self.hand_over(cohort, call, node));
        }
    }

    /// Gives what is left of a cohort to the running goroutine's `call`, which is now its innermost.
    fn hand_over(&mut self, cohort: Cohort, call: OpenCall, node: CallId) {
        let Some(watcher) = self.watcher.as_mut().filter(|_| cohort.len() > 0) else { return };
        let tree = self.ledger.tree();
        watcher.budget.pay_for_move();
        if tree.is_root(node) {
            return cohort.live_on(&mut watcher.fates);
        }
        let heir = cohort_of(watcher.cohorts.entry(self.scheduler.current), call, node);
        let is_shown = tree.is_shown(&self.front, cohort.node);
        heir.inherit(cohort, is_shown);
    }

    /// Surveys the heap, if the budget allows, and takes the unreachable objects out of the cohorts.
    fn bury_unreachable(&mut self, cohorts: &mut [Cohort]) {
        let work = self.work();
        if self.watcher.as_ref().is_some_and(|watcher| watcher.budget.allows_survey(work)) {
            self.survey_for(cohorts);
        }
    }

    fn survey_for(&mut self, cohorts: &mut [Cohort]) {
        let Some(mut watcher) = self.watcher.take() else { return };
        self.preparation.begin();
        self.survey(false, |survey, _| {
            watcher.budget.pay_for_survey(survey, cohorts.iter().map(Cohort::len).sum());
            cohorts.iter_mut().for_each(|cohort| cohort.bury(&mut watcher.fates, |object| survey.is_live(object)));
        });
        self.preparation.end();
        self.watcher = Some(watcher);
    }

    /// A recovered panic has cut the stack back from what it was `before` to the machine's place.
    pub(super) fn end_unwound_calls(&mut self, before: Frames) {
        self.adopt_samples();
        let (Some(watcher), (resume, frame)) = (&mut self.watcher, self.registers.place()) else { return };
        let (cohorts, mut ended) = (watcher.cohorts.entry(self.scheduler.current), Vec::new());
        for (ip, unwound) in before {
            // A frame that recovers leaves the calls that were inlined in it. One that runs `Goexit` goes on where it was.
            let depth = if ip == resume { watcher.innermost.at(&self.image, ip).0 } else { 0 };
            let has_ended =
                |Cohort { call, .. }: &mut Cohort| call.frame == unwound && (unwound != frame || call.depth > depth);
            ended.extend(std::iter::from_fn(|| cohorts.pop_if(has_ended)));
            if unwound == frame {
                return self.leave_calls(ended, OpenCall { frame, depth }, ip);
            }
        }
    }

    /// The running goroutine has just finished. After `Goexit`, its calls haven't returned.
    pub(super) fn end_calls_of_goroutine(&mut self) {
        self.adopt_samples();
        let cohorts =
            self.watcher.as_mut().map(|watcher| std::mem::take(watcher.cohorts.entry(self.scheduler.current)));
        if let Some(mut cohorts) = cohorts.filter(|cohorts| !cohorts.is_empty()) {
            self.bury_unreachable(&mut cohorts);
            self.let_live_on(cohorts);
        }
    }

    fn let_live_on(&mut self, cohorts: Vec<Cohort>) {
        if let Some(watcher) = &mut self.watcher {
            cohorts.into_iter().for_each(|cohort| cohort.live_on(&mut watcher.fates));
        }
    }

    /// A collection has just freed objects, whose addresses will be used again.
    pub(super) fn bury_collected(&mut self) {
        let Some(watcher) = &mut self.watcher else { return };
        for goroutine in watcher.cohorts.ids() {
            watcher.cohorts[goroutine].retain_mut(|cohort| {
                cohort.bury(&mut watcher.fates, |object| self.env.heap.object_at(object).is_some());
                cohort.len() > 0
            });
        }
    }

    /// The run has ended, and with it the calls that were still under way.
    pub(super) fn find_fates(&mut self) -> Fates {
        self.adopt_samples();
        let is_refused = matches!(self.progress.ending, Some(Ending::Refused(_)));
        let Some(watcher) = self.watcher.as_mut().filter(|_| !is_refused) else { return Fates::default() };
        let mut cohorts = Vec::from_iter(watcher.cohorts.ids().flat_map(|id| std::mem::take(&mut watcher.cohorts[id])));
        if !cohorts.is_empty() {
            self.survey_for(&mut cohorts);
            self.let_live_on(cohorts);
        }
        self.env.heap.sampler = None;
        self.watcher.take().map(|watcher| watcher.fates).unwrap_or_default()
    }
}
