//! Chooses what a step shows, and says how that differs from the step before.

use std::collections::BTreeMap;

use goesc_check::Origin;
use goesc_code::Static;
use goesc_ir::VarId;
use goesc_runtime::heap::{Marker, Roots};
use goesc_runtime::{Address, Text};
use goesc_syntax::Pos;
use hashbrown::{HashMap, HashSet};

use super::cells::{Cell, Cells};
use super::shapes::Shape;
use super::stacks::{Stacks, WatchedFrame};
use super::values;
use crate::machine::roots::MachineRoots;
use crate::machine::{Machine, Status};
use crate::recording::{self, Call, Home, Id, Role, Variable};

/// Besides the running goroutine, the oldest are drawn. Of each, the innermost frames are.
const MOST_GOROUTINES: usize = 8;
const MOST_FRAMES: usize = 12;
/// The objects that are drawn because the variables lead to them, nearest first.
const MOST_OBJECTS: usize = 40;
/// The newest objects that stay in the picture though nothing in it leads to them.
const MOST_STRAYS: usize = 4;
/// The objects that each step may mark, on average.
const MARKS_PER_STEP: i64 = 20_000;

#[derive(Default)]
pub struct Picture {
    calls: BTreeMap<Id, Call>,
    cells: BTreeMap<Id, recording::Cell>,
    numbers: HashMap<Id, u64>,
    /// The newest id at the step before.
    horizon: Id,
    marks_left: i64,
}

/// The cells of a picture, in the order in which they were met.
#[derive(Default)]
struct Chosen {
    order: Vec<Id>,
    all: HashSet<Id>,
    objects: usize,
}

impl Chosen {
    /// Reads the `roots`, and what they lead to while there is room.
    fn spread(&mut self, machine: &mut Machine, cells: &mut Cells, roots: impl IntoIterator<Item = Id>) {
        let mut next = self.order.len();
        self.order.extend(roots.into_iter().filter(|&id| self.all.insert(id)));
        while let Some(&id) = self.order.get(next) {
            next += 1;
            values::read(machine, cells, id);
            for (target, _) in cells.all[&id].reading.iter().flat_map(|reading| &reading.rows).filter_map(|row| row.to)
            {
                if self.objects < MOST_OBJECTS && self.all.insert(target) {
                    self.objects += 1;
                    self.order.push(target);
                }
            }
        }
    }
}

impl Picture {
    /// The running goroutine is at `pos`. Returns the calls and the cells that have changed, and what has gone.
    pub fn redraw(
        &mut self,
        machine: &mut Machine,
        stacks: &Stacks,
        cells: &mut Cells,
        pos: Pos,
    ) -> (Vec<Call>, Vec<recording::Cell>, Vec<Id>) {
        let (mut calls, mut owners) = (Vec::new(), HashMap::new());
        let running = machine.scheduler.running().number;
        let others = stacks.0.iter().filter(|&(&number, _)| number != running).take(MOST_GOROUTINES - 1);
        for (&number, frames) in stacks.0.get_key_value(&running).into_iter().chain(others) {
            let frames = &frames[frames.len().saturating_sub(MOST_FRAMES)..];
            owners.extend(frames.iter().filter_map(|frame| Some((frame.memory.start, frame.calls.first()?.id))));
            calls.extend(describe_calls(machine, cells, number, frames, Some(pos).filter(|_| number == running)));
        }
        let unreachable = self.survey(machine, cells);
        let variables = |has_returned| {
            let calls = calls.iter().filter(move |call| call.has_returned == has_returned);
            calls.flat_map(|call| &call.variables).map(|variable| variable.cell)
        };
        let (mut chosen, globals) = (Chosen::default(), package_variables(machine, cells));
        chosen.spread(machine, cells, variables(false).chain(globals));
        // The collector may free an object that a variable in scope points to, but it would be odd to call that garbage.
        let newly_dead = |id: &mut Id| unreachable.contains(id) && !chosen.all.contains(id);
        for id in Vec::from_iter(cells.alive.extract_if(.., newly_dead)) {
            cells.get(id).is_garbage = true;
            cells.garbage.push(id);
        }
        chosen.spread(machine, cells, variables(true));
        let strays = self.strays(cells, &chosen);
        chosen.objects = MOST_OBJECTS;
        chosen.spread(machine, cells, strays);
        // A cell that was read early may since have got its shape from a pointer to it.
        while let Some(&id) = chosen.order.iter().find(|&id| cells.all[id].reading.is_none()) {
            values::read(machine, cells, id);
        }
        self.horizon = cells.new_id();
        chosen.order.sort_unstable();
        let drawn = Vec::from_iter(chosen.order.iter().map(|&id| (id, self.describe(id, &cells.all[&id], &owners))));
        let mut erased = Vec::new();
        let calls = replace(&mut self.calls, calls.into_iter().map(|call| (call.id, call)).collect(), &mut erased);
        (calls, replace(&mut self.cells, drawn.into_iter().collect(), &mut erased), erased)
    }

    /// The objects that were drawn at the last step or have been made since, and that would otherwise vanish unfreed.
    fn strays(&self, cells: &mut Cells, chosen: &Chosen) -> Vec<Id> {
        let candidates = (self.horizon..cells.new_id()).rev().chain(self.cells.keys().rev().copied());
        let is_stray =
            |cell: &Cell| matches!(cell.home, Home::Heap | Home::Region) && !matches!(cell.shape, Shape::Unknown(_));
        let strays = candidates.filter(|id| !chosen.all.contains(id) && cells.all.get(id).is_some_and(is_stray));
        strays.take(MOST_STRAYS).collect()
    }

    fn describe(&mut self, id: Id, cell: &Cell, owners: &HashMap<usize, Id>) -> recording::Cell {
        let (reading, next) = (cell.reading.as_ref().expect("it has been read"), self.numbers.len() as u64 + 1);
        recording::Cell {
            id,
            home: cell.home,
            number: matches!(cell.home, Home::Heap | Home::Region).then(|| *self.numbers.entry(id).or_insert(next)),
            name: reading.name.clone(),
            ty: reading.ty.clone(),
            bytes: cell.bytes,
            origin: cell.origin,
            maker: cell.maker,
            owner: owners.get(&cell.frame).copied(),
            is_garbage: cell.is_garbage,
            rows: reading.rows.clone(),
        }
    }

    /// The heap objects that a collection would free, if there is time to find them. Notes what is reached outside the heap.
    fn survey(&mut self, machine: &mut Machine, cells: &mut Cells) -> HashSet<Id> {
        self.marks_left = (self.marks_left + MARKS_PER_STEP).min(MARKS_PER_STEP);
        if self.marks_left < 0 {
            return HashSet::new();
        }
        let Machine { scheduler, image, collector, env, .. } = machine;
        let mut roots = NotingRoots(MachineRoots::new(scheduler, image, &mut collector.frame_maps, false), cells);
        roots.0.add_regions(&env.heap.regions);
        let survey = env.heap.survey(&mut roots);
        let scanned = survey.root_bytes + survey.large_bytes_with_pointers();
        self.marks_left -= survey.live.objects as i64 + (cells.alive.len() + scanned / 32) as i64;
        cells.alive.iter().copied().filter(|id| !survey.is_live(cells.all[id].start as Address)).collect()
    }
}

struct NotingRoots<'m>(MachineRoots<'m>, &'m mut Cells);

impl Roots for NotingRoots<'_> {
    fn scan(&mut self, marker: &mut Marker) -> usize {
        self.0.scan(marker)
    }

    fn reach(&mut self, address: Address, marker: &mut Marker) {
        if let Some((id, _)) = self.1.at(address as usize) {
            self.1.get(id).reached_at = self.1.releases;
        }
        self.0.reach(address, marker);
    }
}

/// Returns what is new or different, and adds the ids of what has gone to `erased`.
fn replace<T: Clone + PartialEq>(shown: &mut BTreeMap<Id, T>, now: BTreeMap<Id, T>, erased: &mut Vec<Id>) -> Vec<T> {
    let before = std::mem::replace(shown, now);
    erased.extend(before.keys().filter(|id| !shown.contains_key(id)));
    shown.iter().filter(|&(id, item)| before.get(id) != Some(item)).map(|(_, item)| item.clone()).collect()
}

/// Those of the user's that code has been linked to.
fn package_variables(Machine { image, front, .. }: &Machine, cells: &mut Cells) -> Vec<Id> {
    let cell = |(id, start): (_, u64)| {
        let Static::Global(global, ty) = front.statics()[id] else { return None };
        (ty.size > 0 && front.origin(front.ir().globals[global].package) == Origin::User).then(|| {
            let known = cells.at(start as usize).map(|(id, _)| id);
            known.unwrap_or_else(|| cells.add(Cell::new(Home::Package, start as usize, ty.size, Shape::Global(global))))
        })
    };
    image.statics().filter_map(cell).take(MOST_OBJECTS).collect()
}

/// The calls of a goroutine's innermost `frames`, outermost first. The running one is at `pos`.
fn describe_calls(
    machine: &Machine,
    cells: &Cells,
    number: u64,
    frames: &[WatchedFrame],
    pos: Option<Pos>,
) -> Vec<Call> {
    let Machine { front, image, scheduler, .. } = machine;
    let Some((_, goroutine)) = scheduler.alive().find(|(_, goroutine)| goroutine.number == number) else {
        return Vec::new();
    };
    let (mut real, mut calls, mut results) = (goroutine.frames(), Vec::new(), Vec::new());
    for frame in frames.iter().rev() {
        let ip = real.find(|(_, real)| real.base() as usize == frame.memory.start).map(|(ip, _)| ip);
        let mut places = ip.into_iter().flat_map(|ip| image.function_at(ip).calls_at(ip));
        for (index, call) in frame.calls.iter().enumerate().rev() {
            let func = &front.ir().funcs[call.func];
            let waits_at = places.find(|&(other, _)| other == call.func).map(|(_, pos)| pos);
            let named = |&var: &VarId| variable(machine, cells, frame, var);
            let closure = call.closure.filter(|cell| cells.all.contains_key(cell));
            let closure = closure.map(|cell| Variable { name: "(closure)".to_owned(), cell, role: Role::Closure });
            let mut variables = Vec::from_iter(closure.into_iter().chain(call.scope.iter().filter_map(named)));
            variables.append(&mut results);
            let name = func.name.strip_prefix("main.").unwrap_or(&func.name);
            for variable in call.results.iter().flat_map(|results| results.iter()).filter_map(named) {
                results.push(Variable { name: format!("{name}()"), role: Role::Result, ..variable });
            }
            let is_waiting = calls.is_empty() && goroutine.status == Status::Parked;
            calls.push(Call {
                id: call.id,
                goroutine: number,
                depth: frame.depth + index,
                function: name.to_owned(),
                pos: pos.filter(|pos| calls.is_empty() && pos.is_known()).or(waits_at).unwrap_or(func.pos),
                is_inlined: call.is_inlined,
                has_returned: call.results.is_some(),
                // SAFETY: the reason of a parked goroutine is a root.
                waits: is_waiting.then(|| String::from_utf8_lossy(&unsafe { Text::new(goroutine.wait.reason) }).into()),
                variables,
            });
        }
    }
    calls.reverse();
    calls
}

fn variable(machine: &Machine, cells: &Cells, frame: &WatchedFrame, var: VarId) -> Option<Variable> {
    let &(cell, is_captured) = frame.variables.get(&var)?;
    let is_here = cells.all.get(&cell).map(|cell| cell.home == Home::Frame && cell.frame == frame.memory.start)?;
    let role = match (is_captured, is_here) {
        (true, _) => Role::Captured,
        (false, true) => Role::Local,
        (false, false) => Role::Moved,
    };
    Some(Variable { name: machine.front.ir().vars[var].name.to_string(), cell, role })
}
