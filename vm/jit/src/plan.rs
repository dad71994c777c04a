//! Decides what one piece of machine code is to hold: a function or a loop, and the calls that are inlined in it.
//!
//! An inlined call has its frame where a real one would, so inlining changes nothing that a program can see. Calls are
//! taken by how often they have run for the lines that they add, until the budget is spent.

use std::sync::Arc;

use goesc_code::frame::HEADER;
use goesc_code::profile::Decoded;
use goesc_code::{Effect, Op};
use goesc_syntax::{IdVec, index_type};
use hashbrown::{HashMap, HashSet};

use crate::body::Body;
use crate::flow::Slot;

/// The lines that inlining may add, counting those that have run.
const BUDGET: usize = 400;
/// A callee of so many lines is inlined at a call that runs at least so often for each entry.
const WORTH_INLINING: [(usize, f32); 3] = [(12, 0.01), (60, 0.2), (150, 2.0)];
/// The cost of a call is lost in a callee that runs this many lines.
const MOST_LINES_PER_CALL: f32 = 120.0;
/// The lines that a callee may have in all. Longer ones aren't even read.
const LONGEST_CALLEE: usize = 600;
const DEEPEST: usize = 6;
/// The bytes that inlined frames may take, since the code runs only where the stack has room for all of them.
const MOST_INLINED_BYTES: u32 = 1024;

/// The running program. A function is named by its address.
pub trait Program {
    /// `None` if the function can't be entered yet, or has more lines.
    fn body(&self, function: u64, most_lines: usize) -> Option<Body>;
    /// The method of a type that a call has already reached.
    fn method(&self, ty: u64, selector: u32) -> u64;
    fn has_machine_code(&self, function: u64) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    Entry,
    /// The head of a loop, at this offset in the bytecode. The code ends where the loop does.
    Loop(u32),
}

index_type!(FrameId);

/// A line of the bytecode, in one of the plan's frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub frame: FrameId,
    pub line: usize,
}

impl Place {
    pub fn next(self) -> Place {
        Place { line: self.line + 1, ..self }
    }
}

pub(crate) struct Frame {
    pub function: u64,
    pub body: Arc<Body>,
    /// Its offset from the outermost frame.
    pub base: u32,
    pub call: Option<Call>,
    /// What turns the count of a line into its runs for each entry to the machine code.
    scale: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub place: Place,
    /// The function or the type that an indirect call must find.
    pub callee: u64,
    /// Of the calls made there.
    pub share: f32,
}

pub struct Plan {
    pub(crate) frames: IdVec<FrameId, Frame>,
    /// If the code is for a loop: its head, and which lines are in it.
    pub(crate) of_loop: Option<(usize, Vec<bool>)>,
    /// Paths that have never been taken are left to the interpreter.
    pub(crate) omits_untried: bool,
    /// The bytecode has run.
    pub(crate) has_counts: bool,
    /// The functions that will have machine code when this runs.
    pub(crate) compiled: HashSet<u64>,
}

struct Candidate {
    call: Call,
    function: u64,
    body: Arc<Body>,
    weight: f32,
    size: usize,
}

impl Plan {
    pub(crate) const ROOT: FrameId = FrameId(0);
    /// Analysing a longer function would take more time and memory than it could repay.
    const LONGEST: usize = 30_000;

    pub fn new(program: &impl Program, function: u64, start: Start, omits_untried: bool) -> Option<Plan> {
        let body = program.body(function, Plan::LONGEST)?;
        let of_loop = match start {
            Start::Entry => None,
            Start::Loop(offset) => Some(body.lines.partition_point(|line| line.offset < offset)),
        };
        let scale = 1.0 / of_loop.map_or(body.calls, |head| body.runs[head].max(1.0));
        let of_loop = of_loop.map(|head| (head, body.loop_at(head)));
        let compiled = of_loop.is_none().then_some(function).into_iter().collect();
        let has_counts = body.calls > 1.0 || of_loop.is_some();
        let mut plan = Plan { frames: IdVec::default(), of_loop, omits_untried, has_counts, compiled };
        plan.frames.push(Frame { function, body: Arc::new(body), base: 0, call: None, scale });
        plan.inline(program);
        Some(plan)
    }

    fn inline(&mut self, program: &impl Program) {
        let (mut bodies, mut candidates, mut budget) = (HashMap::new(), Vec::new(), BUDGET);
        self.survey(program, Plan::ROOT, &mut bodies, &mut candidates);
        let gain = |candidate: &Candidate| candidate.weight / candidate.size as f32;
        while let Some(best) =
            (0..candidates.len()).max_by(|&a, &b| gain(&candidates[a]).total_cmp(&gain(&candidates[b])))
        {
            let Candidate { call, function, body, weight, size } = candidates.swap_remove(best);
            let Some(rest) = budget.checked_sub(size) else { continue };
            budget = rest;
            let (base, scale) = (self.frame_end(call.place.frame), weight / body.calls);
            let frame = self.frames.push(Frame { function, body, base, call: Some(call), scale });
            self.survey(program, frame, &mut bodies, &mut candidates);
        }
    }

    /// Adds the calls of a frame that are worth inlining.
    fn survey(
        &mut self,
        program: &impl Program,
        frame: FrameId,
        bodies: &mut HashMap<u64, Option<Arc<Body>>>,
        candidates: &mut Vec<Candidate>,
    ) {
        let caller = self.frames[frame].body.clone();
        for (number, line) in caller.lines.iter().enumerate() {
            let place = Place { frame, line: number };
            if line.op.info().effect != Effect::Calls || !self.covers(place) {
                continue;
            }
            for (callee, share) in callees(line) {
                let selector = line.args.get(1).and_then(|arg| arg.constant()).unwrap_or(0) as u32;
                let function = if line.op == Op::CallMethod { program.method(callee, selector) } else { callee };
                if program.has_machine_code(function) {
                    self.compiled.insert(function);
                }
                // A loop that is compiled alone runs once for each entry to its head, however hot it is.
                let weight = self.weight(place) * share;
                let often = if self.of_loop.is_some() { weight * 8.0 } else { weight };
                let largest = WORTH_INLINING.iter().filter(|&&(_, least)| often >= least).map(|&(size, _)| size).max();
                let Some(largest) = largest.filter(|_| self.may_nest(frame, function)) else { continue };
                let body =
                    bodies.entry(function).or_insert_with(|| program.body(function, LONGEST_CALLEE).map(Arc::new));
                if let Some(body) = body.clone()
                    && let Some(size) = self.inlined_size(frame, &body).filter(|&size| size <= largest)
                {
                    candidates.push(Candidate { call: Call { place, callee, share }, function, body, weight, size });
                }
            }
        }
    }

    fn may_nest(&self, frame: FrameId, function: u64) -> bool {
        self.nesting(frame).count() <= DEEPEST && self.nesting(frame).all(|outer| outer.function != function)
    }

    fn inlined_size(&self, caller: FrameId, body: &Body) -> Option<usize> {
        let bytes = (self.frame_end(caller) - self.frame_end(Plan::ROOT)).saturating_add(body.frame_size);
        let is_brief = body.runs.iter().sum::<f32>() <= MOST_LINES_PER_CALL * body.calls;
        // A failed check saves too little of the outer frames for one that recovers to return to them.
        let needs_own_code =
            body.recover_line.is_some() || body.lines.iter().any(|line| line.op == Op::ReturnAndPoison);
        let size = body.runs.iter().filter(|&&runs| runs > 0.0 || !self.omits_untried).count();
        (bytes <= MOST_INLINED_BYTES && is_brief && !needs_own_code).then_some(size.max(1))
    }

    /// A frame, and then those that it is inlined in.
    pub(crate) fn nesting(&self, frame: FrameId) -> impl Iterator<Item = &Frame> {
        std::iter::successors(Some(&self.frames[frame]), |inner| Some(&self.frames[inner.call?.place.frame]))
    }

    /// Whether the line is in the part of its function that is to be compiled.
    pub(crate) fn covers(&self, place: Place) -> bool {
        place.frame != Plan::ROOT || self.of_loop.as_ref().is_none_or(|(_, members)| members[place.line])
    }

    pub(crate) fn line(&self, place: Place) -> &Decoded {
        &self.frames[place.frame].body.lines[place.line]
    }

    /// The address of the bytecode at an offset in a frame's function.
    pub(crate) fn address(&self, frame: FrameId, offset: u32) -> u64 {
        self.frames[frame].body.entry + u64::from(offset)
    }

    pub(crate) fn frame_end(&self, frame: FrameId) -> u32 {
        self.frames[frame].base + self.frames[frame].body.frame_size
    }

    /// How often a line runs for each entry to the machine code.
    pub(crate) fn weight(&self, place: Place) -> f32 {
        self.scaled(place.frame, self.frames[place.frame].body.runs[place.line])
    }

    pub(crate) fn scaled(&self, frame: FrameId, count: f32) -> f32 {
        count * self.frames[frame].scale
    }

    /// Whether the interpreter could read the slot from `place` on. What outer frames still hold is left alone.
    pub(crate) fn is_live(&self, place: Place, slot: Slot) -> bool {
        let Frame { body, base, .. } = &self.frames[place.frame];
        slot < base + HEADER || body.liveness().is_live(place.line, slot - base)
    }
}

/// What a call has reached, each with its share of the calls.
fn callees(line: &Decoded) -> Vec<(u64, f32)> {
    if line.op == Op::Call {
        return vec![(line.args[0].constant().expect("a call names its function"), 1.0)];
    }
    let mut seen = line.seen.clone();
    seen.sort_unstable();
    seen.chunk_by(u64::eq).map(|same| (same[0], same.len() as f32 / seen.len() as f32)).collect()
}
