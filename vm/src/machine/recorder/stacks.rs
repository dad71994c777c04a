//! The calls of the user's code that are under way, with their variables, as the probes have reported them.

use std::collections::BTreeMap;
use std::ops::Range;

use goesc_code::probes::Scope;
use goesc_ir::{FuncId, SiteId, VarId};
use goesc_runtime::{Address, Type};
use hashbrown::HashMap;

use super::cells::{Cell, Cells};
use super::shapes::Shape;
use crate::Charge;
use crate::machine::Machine;
use crate::recording::{Home, Id};

/// By the numbers of goroutines, from the outermost frame inward.
#[derive(Default)]
pub struct Stacks(pub BTreeMap<u64, Vec<WatchedFrame>>);

pub struct WatchedFrame {
    pub memory: Range<usize>,
    /// How many calls the frames further out have.
    pub depth: usize,
    /// Its own, and then those that are inlined in it.
    pub calls: Vec<OpenCall>,
    /// The cell of each variable, and whether that is captured.
    pub variables: HashMap<VarId, (Id, bool)>,
    /// The cells that end with it, by their addresses.
    objects: HashMap<usize, Id>,
}

pub struct OpenCall {
    pub id: Id,
    pub func: FuncId,
    pub is_inlined: bool,
    pub closure: Option<Id>,
    pub scope: Scope,
    /// Once it is returning.
    pub results: Option<Scope>,
}

impl Stacks {
    pub fn top(&mut self, goroutine: u64) -> &mut WatchedFrame {
        self.0.get_mut(&goroutine).and_then(|frames| frames.last_mut()).expect("a frame is opened by its first probe")
    }

    pub fn innermost(&self, goroutine: u64) -> Option<Id> {
        self.0.get(&goroutine)?.iter().rev().find_map(|frame| Some(frame.calls.last()?.id))
    }

    pub fn open_frame(&mut self, machine: &Machine) {
        let (ip, frame) = machine.registers.place();
        let size = machine.image.function_at(ip).linked().metadata.frame_size;
        let frames = self.0.entry(machine.scheduler.running().number).or_default();
        let depth = frames.last().map_or(0, |outer| outer.depth + outer.calls.len());
        let (calls, variables, objects) = Default::default();
        frames.push(WatchedFrame {
            memory: frame.base() as _..frame.address(size) as _,
            depth,
            calls,
            variables,
            objects,
        });
    }

    pub fn close_frame(&mut self, goroutine: u64, cells: &mut Cells) {
        let frames = self.0.get_mut(&goroutine).expect("the frame was opened");
        let WatchedFrame { variables, objects, .. } = frames.pop().expect("the frame was opened");
        if frames.is_empty() {
            self.0.remove(&goroutine);
        }
        for (id, _) in variables.into_values() {
            if cells.all.get(&id).is_some_and(|cell| cell.start == 0) {
                cells.remove(id);
            }
        }
        objects.into_values().for_each(|id| cells.remove(id));
    }

    /// Closes the running goroutine's frames that it no longer has.
    pub fn unwind(&mut self, machine: &Machine, cells: &mut Cells) {
        let goroutine = machine.scheduler.running().number;
        let real =
            hashbrown::HashSet::<_>::from_iter(machine.registers.frames().map(|(_, frame)| frame.base() as usize));
        while self.0.contains_key(&goroutine) && !real.contains(&self.top(goroutine).memory.start) {
            self.close_frame(goroutine, cells);
        }
        // A frame that recovers leaves the calls that were inlined in it.
        if self.0.contains_key(&goroutine) && self.top(goroutine).memory.start == machine.registers.fp.base() as usize {
            self.top(goroutine).calls.retain(|call| !call.is_inlined);
        }
    }

    /// The site has made an object at `start`. If that is in the heap or a region, the journal has told of it already.
    pub fn adopt(
        &mut self,
        machine: &Machine,
        cells: &mut Cells,
        site: SiteId,
        values: Option<(Type, u64)>,
        start: usize,
    ) {
        let (shape, bytes) = match values {
            Some((element, count)) => {
                let bytes = element.size * count as usize;
                (Shape::of_site(&machine.front, site, element, bytes), bytes)
            }
            None => (Shape::Container(machine.front.ir().sites[site].ty), size_of::<goesc_runtime::map::Map>()),
        };
        let goroutine = machine.scheduler.running();
        if bytes == 0 {
        } else if goroutine.stack.contains(start as Address) {
            let origin = Some(cells.count(Charge::Site(site), Home::Frame, bytes));
            let cell =
                Cell { origin, maker: self.innermost(goroutine.number), ..Cell::new(Home::Frame, start, bytes, shape) };
            // In `precise` mode, that may be a caller's frame.
            let frames = self.0.get_mut(&goroutine.number).expect("the frame was opened");
            let owner = frames.iter().rposition(|frame| frame.memory.contains(&start)).unwrap_or(frames.len() - 1);
            frames[owner].hold(cells, cell);
        } else if let Some((id, _)) = cells.at(start) {
            cells.get(id).reshape(shape);
        } else {
            cells.add(Cell::new(Home::Package, start, bytes, shape));
        }
    }
}

impl WatchedFrame {
    fn hold(&mut self, cells: &mut Cells, cell: Cell) -> Id {
        let (start, id) = (cell.start, cells.add(Cell { frame: self.memory.start, ..cell }));
        self.objects.insert(start, id);
        id
    }

    pub fn set_scope(&mut self, scope: Scope) {
        self.calls.last_mut().expect("a call is under way").scope = scope;
    }

    pub fn set_results(&mut self, results: Scope) {
        self.calls.last_mut().expect("a call is under way").results = Some(results);
    }

    fn copy_of(&mut self, cells: &mut Cells, var: VarId, size: usize) -> Id {
        let cell = Cell::new(Home::Frame, 0, size, Shape::Variables(vec![(0, var)]));
        let cell = || Cell { copy: vec![0; size], frame: self.memory.start, ..cell };
        self.variables.entry(var).or_insert_with(|| (cells.add(cell()), false)).0
    }

    pub fn set(&mut self, machine: &Machine, cells: &mut Cells, var: VarId, offset: usize, bytes: &[u8]) {
        let id = self.copy_of(cells, var, size_of_variable(machine, var));
        let now = cells.new_id();
        let cell = cells.get(id);
        cell.copy[offset..][..bytes.len()].copy_from_slice(bytes);
        cell.written_before = now;
        cell.reading.iter_mut().for_each(|reading| reading.forget(offset));
    }

    pub fn locate(&mut self, machine: &Machine, cells: &mut Cells, var: VarId, start: usize, is_captured: bool) {
        let (size, shape) = (size_of_variable(machine, var), Shape::Variables(vec![(0, var)]));
        let id = match cells.at(start) {
            _ if size == 0 => self.copy_of(cells, var, 0),
            Some((id, _)) if is_captured => id,
            Some((id, offset)) => {
                cells.get(id).name(offset, var);
                id
            }
            // A large value that is no site, or the caller's copy of one.
            None if machine.scheduler.running().stack.contains(start as Address) => {
                self.hold(cells, Cell::new(Home::Frame, start, size, shape))
            }
            None => return,
        };
        self.variables.insert(var, (id, is_captured && size > 0));
    }
}

impl Cell {
    /// Go may put several variables in one heap object.
    fn name(&mut self, offset: usize, var: VarId) {
        let mut variables = if let Shape::Variables(others) = &self.shape { others.clone() } else { Vec::new() };
        variables.retain(|&(other, _)| other != offset);
        variables.insert(variables.partition_point(|&(other, _)| other < offset), (offset, var));
        self.reshape(Shape::Variables(variables));
    }
}

fn size_of_variable(machine: &Machine, var: VarId) -> usize {
    machine.front.types().size_of(machine.front.ir().vars[var].ty.defaulted()) as usize
}
