//! Finds the call that heap objects really don't outlive.
//!
//! Needs: code in which each call that may allocate ends with `EndCall`, whether or not it was inlined.
//! Method: the heap picks some objects as they are made. Each joins the `Cohort` of the innermost running call. When a call
//! with a cohort ends, a survey marks what is reachable, its results included. The unreachable objects died in that call, and
//! the others join the cohort of its caller. Those that outlive a goroutine's first call have lived on.
//! A short search comes first, and makes the survey needless if it finds them all. Neither frees anything or runs Go code,
//! so the program behaves as it would unwatched.
//! Gives up: a survey goes through the whole live heap, so the `budget` decides how many objects are watched. If it runs out
//! all the same, calls end unsurveyed, and an object is said to die in a later call than it did.

mod budget;
mod cohort;

use budget::{Budget, Work};
pub(super) use cohort::Fates;
use cohort::{Cohort, OpenCall, Watched, cohort_of};
use goesc_ir::FuncId;
use goesc_runtime::heap::{Sample, Sampler};
use goesc_runtime::{Address, Heap};
use goesc_syntax::IdVec;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::frame::Frames;
use super::ledger::CallId;
use super::roots::{MachineRoots, NearRoots};
use super::{Frame, GoroutineId, Machine};
use crate::Ending;
use crate::image::{Image, Ip};

/// Objects that have outlived so many calls are taken to be in a deep recursion, whose cycle has at most so many calls.
const DEEP: u32 = 64;
const LONGEST_CYCLE: usize = 16;
/// How many frames a short search starts from.
const NEAR_FRAMES: usize = 6;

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
    places: Places,
    ended_calls: u64,
    budget: Budget,
    fates: Fates,
}

/// The functions of the calls in a frame that waits at each place, innermost first. A launcher has none.
#[derive(Default)]
struct Places(HashMap<Ip, SmallVec<[FuncId; 4]>>);

impl Places {
    #[inline]
    fn funcs_at(&mut self, image: &Image, ip: Ip) -> &SmallVec<[FuncId; 4]> {
        self.0.entry(ip).or_insert_with(|| image.function_at(ip).calls_at(ip).map(|(func, _)| func).collect())
    }

    /// That of the innermost call.
    #[inline]
    fn depth_at(&mut self, image: &Image, ip: Ip) -> usize {
        self.funcs_at(image, ip).len().saturating_sub(1)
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
    #[inline(always)]
    pub(super) fn note_birthplace(&mut self, birthplace: Birthplace) {
        self.adopt_samples();
        if let Some(watcher) = &mut self.watcher {
            watcher.birthplace = Some(birthplace);
        }
    }

    /// Takes what the heap has picked at the latest birthplace. That must happen before a call ends or an object is freed.
    #[inline(always)]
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
                let call = OpenCall { frame, depth: watcher.places.depth_at(image, ip) };
                let node = ledger.tree().extend(front, image, callers, ip);
                let cohorts = watcher.cohorts.entry(goroutine);
                cohort_of(cohorts, call, node).own.push(Watched { object, row, weight });
            }
        }
    }

    fn work(&self) -> Work {
        let fuel = self.scheduler.turn.burnt_in_all(self.registers.fuel);
        let calls = self.watcher.as_ref().map_or(0, |watcher| watcher.ended_calls);
        Work { fuel, calls, objects: self.env.heap.counters().allocated().objects }
    }

    /// The innermost call is about to return. The machine's place is just before its `EndCall`, where the registers with
    /// its `results` are live.
    #[inline(always)]
    pub fn end_call(&mut self, results: impl Iterator<Item = Address>) {
        self.adopt_samples();
        let (Some(watcher), (start, frame)) = (&mut self.watcher, self.registers.place()) else { return };
        watcher.ended_calls += 1;
        // A place belongs to the instruction before it.
        let ip = start.offset(1);
        if let Some([.., Cohort { call, .. }]) = watcher.cohorts.get(self.scheduler.current).map(Vec::as_slice)
            && call.frame == frame
            && call.depth == watcher.places.depth_at(&self.image, ip)
        {
            self.leave_call(ip, results.collect());
        }
    }

    #[cold]
    fn leave_call(&mut self, ip: Ip, results: SmallVec<[Address; 4]>) {
        let Machine { watcher: Some(watcher), registers, image, scheduler, .. } = self else { return };
        let cohorts = &mut watcher.cohorts[scheduler.current];
        let mut cohort = cohorts.pop().expect("the call has a cohort");
        let (OpenCall { frame, depth }, callers) = (cohort.call, registers.frames().skip(1));
        let caller = match (depth.checked_sub(1), callers.clone().next()) {
            (Some(depth), _) => OpenCall { frame, depth },
            (None, Some((resume, frame))) => OpenCall { frame, depth: watcher.places.depth_at(image, resume) },
            (None, None) => unreachable!("a launcher is below every call"),
        };
        // Between two calls of one function, a survey could change no name. In a deep recursion through several, it could
        // only tell those apart, and there are too many calls to afford that.
        let is_deep = cohort.outlived > DEEP;
        let nearest = if is_deep { LONGEST_CYCLE } else { 1 };
        let places = std::iter::once(ip).chain(callers.map(|(ip, _)| ip));
        let mut funcs = places.flat_map(|ip| watcher.places.funcs_at(image, ip).clone());
        if funcs.next().is_some_and(|func| funcs.take(nearest).any(|outer| outer == func)) {
            cohort.pass_on_inherited(cohorts, caller);
            // Paying for every level of a deep recursion would leave nothing for the survey at its end.
            if !is_deep {
                watcher.budget.pay_for_move();
            }
        } else if is_deep {
            let (callers, _) = self.callers_in_tree();
            cohort.node = self.ledger.tree().extend(&self.front, &self.image, callers, ip);
        }
        if cohort.len() > 0 {
            let leave = |machine: &mut Self| machine.leave_calls(vec![cohort], caller, ip);
            if depth == 0 { self.with_only_registers(&results, leave) } else { leave(self) }
        }
    }

    /// Hides the innermost frame's other pointers from `look`. One that can recover holds on to its result variables to its
    /// very end, where only their values matter.
    fn with_only_registers(&mut self, kept: &[Address], look: impl FnOnce(&mut Self)) {
        let (ip, frame) = self.registers.place();
        let live = self.collector.frame_maps.at(&self.image, ip).pointers.iter().copied();
        // SAFETY: the frame is live, these are registers that have been written, and no Go code runs until they are restored.
        unsafe {
            let hidden = Vec::from_iter(
                live.filter(|&slot| !kept.contains(&frame.address(slot))).map(|slot| (slot, frame.get(slot))),
            );
            hidden.iter().for_each(|&(slot, _)| frame.set(slot, 0));
            look(self);
            hidden.iter().for_each(|&(slot, pointer)| frame.set(slot, pointer));
        }
    }

    /// Ends the calls of the cohorts, which leaves `call` as the innermost. The innermost frame is, or was, at `ip`.
    fn leave_calls(&mut self, mut cohorts: Vec<Cohort>, call: OpenCall, ip: Ip) {
        if !cohorts.is_empty() {
            if !self.are_all_near(&cohorts) {
                self.bury_unreachable(&mut cohorts);
            }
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

    /// Whether a short search from the innermost frames finds all the objects. Most that outlive a call are in its results
    /// or its receiver, so this saves most surveys.
    fn are_all_near(&mut self, cohorts: &[Cohort]) -> bool {
        let work = self.work();
        self.save_place();
        let Machine { watcher: Some(watcher), scheduler, image, collector, env, .. } = self else { return false };
        let count = cohorts.iter().map(Cohort::len).sum();
        let Some(steps) = watcher.budget.steps_of_search(work).filter(|&steps| steps >= count) else { return false };
        let mut roots = NearRoots(MachineRoots::new(scheduler, image, &mut collector.frame_maps, false), NEAR_FRAMES);
        let search = env.heap.search(&mut roots, cohorts.iter().flat_map(Cohort::objects).collect(), steps);
        watcher.budget.pay_for_search(search.steps + count);
        search.has_found_all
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
            let depth = if ip == resume { watcher.places.depth_at(&self.image, ip) } else { 0 };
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
