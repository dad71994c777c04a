//! Records the steps of `goesc trace`.
//!
//! Needs: the user's code compiled with probes, running as bytecode.
//! Method: the probes keep `stacks` in step with the real ones, and the heap's journal does the same for `cells`. At each
//! step the `picture` is drawn from the variables in scope outward, reading real memory through `values`. A survey, which
//! frees nothing, says what has become garbage.
//! The recorder is no root and runs no Go code, so objects are placed, counted and collected as they would be unwatched.
//! Gives up: a picture has only so many calls and cells, and in a large heap garbage is noticed some steps late.

mod cells;
mod picture;
mod shapes;
mod stacks;
mod values;

use cells::Cells;
use goesc_code::probes::{Probe, ProbeId};
use goesc_runtime::Heap;
use goesc_syntax::Pos;
use picture::Picture;
use stacks::{OpenCall, Stacks};

use super::{Machine, Status, Stop};
use crate::Ending;
use crate::recording::{Cut, Recording, Request, Step, StepKind, Swept};

pub(super) struct Recorder {
    request: Request,
    stacks: Stacks,
    cells: Cells,
    picture: Picture,
    has_begun: bool,
    swept: Option<Swept>,
    steps: Vec<Step>,
    cut: Option<Cut>,
}

impl Recorder {
    pub fn new(request: Request, heap: &mut Heap) -> Recorder {
        heap.journal = Some(Vec::new());
        let (stacks, cells, picture, swept, steps, cut) = Default::default();
        Recorder { has_begun: request.from.is_none(), request, stacks, cells, picture, swept, steps, cut }
    }

    fn follow(&mut self, machine: &mut Machine, probe: Probe, word: u64) {
        let Recorder { stacks, cells, .. } = self;
        let goroutine = machine.scheduler.running().number;
        match probe {
            Probe::OpenFrame => stacks.open_frame(machine),
            Probe::CloseFrame => stacks.close_frame(goroutine, cells),
            Probe::Set { var, offset, width } => {
                stacks.top(goroutine).set(machine, cells, var, offset as usize, &word.to_le_bytes()[..width as usize]);
            }
            Probe::Locate { var, is_captured } => {
                stacks.top(goroutine).locate(machine, cells, var, word as usize, is_captured);
            }
            Probe::Made { site, values } => stacks.adopt(machine, cells, site, values, word as usize),
            Probe::Reach { scope } => stacks.top(goroutine).set_scope(scope),
            Probe::Ran { pos, scope } => {
                stacks.top(goroutine).set_scope(scope);
                self.step(machine, StepKind::Line, pos);
            }
            Probe::Call { func, is_inlined, scope } => {
                let (id, closure) = (cells.new_id(), cells.at(word as usize).map(|(closure, _)| closure));
                stacks.top(goroutine).calls.push(OpenCall { id, func, is_inlined, closure, scope, results: None });
                let func = &machine.front.ir().funcs[func];
                if !self.has_begun && self.request.from.as_ref().is_some_and(|from| is_called(&func.name, from)) {
                    (self.has_begun, self.swept) = (true, None);
                    self.cells.made.clear();
                }
                self.step(machine, StepKind::Call, func.pos);
            }
            Probe::Return { pos, results } => {
                stacks.top(goroutine).set_results(results);
                self.step(machine, StepKind::Return, pos);
                self.stacks.top(goroutine).calls.pop();
            }
        }
    }

    fn step(&mut self, machine: &mut Machine, kind: StepKind, pos: Pos) {
        if !self.has_begun {
            return;
        } else if self.steps.len() == self.request.most_steps {
            self.cut = Some(Cut::Limit);
            return;
        }
        if machine.scheduler.running().status != Status::Dead {
            machine.save_place();
        }
        machine.preparation.begin();
        let call = self.stacks.innermost(machine.scheduler.running().number);
        let (calls, cells, erased) = self.picture.redraw(machine, &self.stacks, &mut self.cells, pos);
        let (made, swept, heap) = (std::mem::take(&mut self.cells.made), self.swept.take(), self.cells.heap_counts());
        self.steps.push(Step { kind, call, pos, made, swept, heap, calls, cells, erased });
        machine.preparation.end();
    }
}

/// Whether `wanted` is the end of a function's name, however a receiver is written: `T.M` is `main.(*T).M`.
fn is_called(name: &str, wanted: &str) -> bool {
    let plain = |name: &str| name.replace("[...]", "").replace(['(', ')', '*'], "");
    plain(name).strip_suffix(&plain(wanted)).is_some_and(|rest| rest.is_empty() || rest.ends_with(['.', '/']))
}

impl Machine<'_> {
    /// Lends the recorder, if it is still at work, once it knows of all objects.
    fn with_recorder(&mut self, work: impl FnOnce(&mut Recorder, &mut Self)) {
        let Some(mut recorder) = self.recorder.take_if(|recorder| recorder.cut.is_none()) else { return };
        let maker = recorder.stacks.innermost(self.scheduler.running().number);
        recorder.cells.catch_up(self, maker);
        work(&mut recorder, self);
        if recorder.cut.is_some() {
            self.env.heap.journal = None;
        }
        self.recorder = Some(recorder);
    }

    /// The machine's place is just before the probe, whose first operand is `word`.
    pub fn probe(&mut self, id: ProbeId, word: u64) -> Result<(), Stop> {
        self.with_recorder(|recorder, machine| recorder.follow(machine, machine.front.probe(id).clone(), word));
        let is_over = self.is_rehearsal() && self.recorder.as_ref().is_some_and(|recorder| recorder.cut.is_some());
        if is_over { Err(self.end(Ending::Exited(0))) } else { Ok(()) }
    }

    pub fn is_rehearsal(&self) -> bool {
        self.options.trace.as_ref().is_some_and(|request| request.is_rehearsal)
    }

    /// The program is about to do what only its real run may.
    pub fn end_rehearsal(&mut self) -> Stop {
        self.with_recorder(|recorder, _| recorder.cut = Some(Cut::OutsideWorld));
        self.end(Ending::Exited(0))
    }

    /// A collection has just freed objects, whose addresses will be used again.
    pub(super) fn record_collection(&mut self) {
        self.with_recorder(|recorder, machine| {
            recorder.cells.sweep(&mut machine.env.heap, recorder.swept.get_or_insert_default());
        });
    }

    /// Frames of the running goroutine have ended without returning: by a recovered panic, or by `Goexit`.
    pub(super) fn record_unwinding(&mut self) {
        self.with_recorder(|recorder, machine| recorder.stacks.unwind(machine, &mut recorder.cells));
    }

    /// The run has ended.
    pub(super) fn finish_recording(&mut self) -> Option<Recording> {
        if !matches!(self.progress.ending, Some(Ending::Refused(_))) {
            self.with_recorder(|recorder, machine| {
                recorder.request.most_steps += 1;
                recorder.step(machine, StepKind::End, Pos::NONE);
            });
        }
        self.env.heap.journal = None;
        let Recorder { steps, cells, cut, .. } = *self.recorder.take()?;
        Some(Recording { steps, origins: cells.origins, cut })
    }
}
