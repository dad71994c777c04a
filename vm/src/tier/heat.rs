//! Decides when a function or a loop is compiled, and installs its machine code.

use goesc_host::CodeMemory;
use goesc_jit::{Body, Layout, MachineCode, Plan, Program, Start, Trampolines};
use goesc_runtime::TypeDesc;
use hashbrown::HashMap;

use super::Engine;
use super::perf_map::PerfMap;
use super::workshop::{Product, Workshop};
use crate::image::{Function, Ip, Periods};
use crate::machine::Stop;
use crate::{Jit, Options};

/// A function that has been called this often is likely to be called again, so a hot loop has all of it compiled.
const CALLS_OF_A_REGULAR: u32 = 8;
/// The interpreter runs a shorter function sooner than it could enter its machine code. Such a one is also likely to be
/// inlined before long, so it must be called so many times as often to be hot.
const FEWEST_LINES_WORTH_ENTERING: usize = 20;
const PATIENCE_WITH_SHORT_FUNCTIONS: u32 = 16;
/// While so many units are being compiled, no other is ordered. The next is then the one that pauses first, which is likely
/// to be the hottest just now.
const MOST_OPEN_ORDERS: usize = 2;
/// After so many attempts, no path is left out any longer.
const MOST_PARTIAL_COMPILATIONS: u32 = 4;

#[derive(Clone, Copy)]
struct Policy {
    periods: Periods,
    /// How many calls, or turns of a loop, make it hot.
    calls: u32,
    turns: u32,
    /// How often code may meet a path that it lacks before it is compiled again. Each attempt waits four times as long.
    /// With `None`, it lacks none.
    surprises: Option<u32>,
}

impl Policy {
    fn of(jit: Jit) -> Option<Policy> {
        let always = Periods { of_calls: 0, of_loops: 0 };
        match jit {
            Jit::On => Some(Policy {
                periods: Periods { of_calls: 255, of_loops: 255 },
                calls: 512,
                turns: 2048,
                surprises: Some(16),
            }),
            Jit::Eager => Some(Policy { periods: always, calls: 1, turns: 1, surprises: None }),
            Jit::Hasty => Some(Policy { periods: always, calls: 3, turns: 3, surprises: Some(1) }),
            Jit::Off => None,
        }
    }
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct UnitId(pub u32);

/// One piece of machine code. It is kept after it has been replaced, since it may still be running.
pub struct Unit {
    pub function: &'static Function,
    start: Start,
    /// Zero until it is installed.
    pub code: usize,
    pub layout: Layout,
    surprises: u32,
}

/// The entry of a function, or the head of a loop.
#[derive(Default)]
struct Spot {
    installed: Option<UnitId>,
    /// Its code is being compiled, or can't be.
    is_awaited: bool,
    attempts: u32,
    turns: u32,
}

pub struct Heat {
    policy: Option<Policy>,
    /// By their addresses, and whether they are entries.
    spots: HashMap<(Ip, bool), Spot>,
    units: Vec<Unit>,
    workshop: Option<Workshop>,
    memory: CodeMemory,
    /// Their addresses, which are zero until they are installed.
    pub trampolines: Trampolines<usize>,
    perf_map: Option<PerfMap>,
}

fn key(function: &Function, start: Start) -> (Ip, bool) {
    match start {
        Start::Entry => (function.entry(), true),
        Start::Loop(offset) => (function.linked().at(offset), false),
    }
}

impl Heat {
    pub fn new(options: &Options) -> Heat {
        let (spots, units, memory, trampolines) = Default::default();
        let perf_map = options.perf_map.then(PerfMap::default);
        Heat { policy: Policy::of(options.jit), spots, units, workshop: None, memory, trampolines, perf_map }
    }

    pub fn periods(&self) -> Periods {
        self.policy.map_or(Periods { of_calls: u16::MAX, of_loops: u16::MAX }, |policy| policy.periods)
    }

    #[inline]
    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.0 as usize]
    }

    #[inline]
    pub fn unit_at(&self, ip: Ip, pause: Stop) -> Option<UnitId> {
        self.spots.get(&(ip, pause == Stop::Called))?.installed
    }

    fn spot(&mut self, function: &Function, start: Start) -> &mut Spot {
        self.spots.entry(key(function, start)).or_default()
    }
}

impl Engine<'_> {
    /// The interpreter has paused at a place that has no machine code. Returns it, if it now has.
    #[inline(never)]
    pub(super) fn warm(&mut self, ip: Ip, pause: Stop) -> Option<UnitId> {
        let policy = self.heat.policy?;
        let (function, start) = (self.machine.image.function_at(ip), self.start_at(ip, pause));
        let spot = self.heat.spot(function, start);
        spot.turns = spot.turns.saturating_add(u32::from(policy.periods.of_loops) + 1);
        let (turns, is_awaited) = (spot.turns, spot.is_awaited);
        let calls = if self.is_short(function) { policy.calls * PATIENCE_WITH_SHORT_FUNCTIONS } else { policy.calls };
        let is_hot = if start == Start::Entry { function.calls() >= calls } else { turns >= policy.turns };
        let is_busy = self.heat.workshop.as_ref().is_some_and(|workshop| workshop.open_orders() >= MOST_OPEN_ORDERS);
        if is_hot && !is_awaited && !is_busy {
            let whole = self.heat.spot(function, Start::Entry);
            if start == Start::Entry || function.calls() < CALLS_OF_A_REGULAR || whole.installed.is_some() {
                self.request(function, start);
            } else {
                // The loop gets code of its own only if it stays hot once the function has some.
                if !whole.is_awaited {
                    self.request(function, Start::Entry);
                }
                self.heat.spot(function, start).turns = 0;
            }
        }
        self.install_finished();
        self.heat.unit_at(ip, pause)
    }

    fn is_short(&self, function: &Function) -> bool {
        self.machine.options.jit == Jit::On && function.linked().line_count() < FEWEST_LINES_WORTH_ENTERING
    }

    pub(super) fn note_untried(&mut self, id: UnitId) {
        let unit = &mut self.heat.units[id.0 as usize];
        unit.surprises += 1;
        let (function, start, surprises) = (unit.function, unit.start, unit.surprises);
        let allowed = self.heat.policy.and_then(|policy| policy.surprises).unwrap_or(0);
        let spot = self.heat.spot(function, start);
        let is_current = spot.installed.is_some_and(|installed| installed.0 == id.0);
        if is_current && !spot.is_awaited && surprises >= allowed << (2 * (spot.attempts - 1)) {
            self.request(function, start);
        }
        self.install_finished();
    }

    fn request(&mut self, function: &'static Function, start: Start) {
        let omits = self.heat.policy.is_some_and(|policy| policy.surprises.is_some());
        let spot = self.heat.spot(function, start);
        (spot.is_awaited, spot.attempts) = (true, spot.attempts + 1);
        let omits_untried = omits && spot.attempts <= MOST_PARTIAL_COMPILATIONS;
        let Some(plan) = Plan::new(&Linked, std::ptr::from_ref(function) as u64, start, omits_untried) else { return };
        let id = UnitId(self.heat.units.len() as u32);
        self.heat.units.push(Unit { function, start, code: 0, layout: Layout::default(), surprises: 0 });
        let (runtime, in_background) = (self.runtime(), self.machine.options.jit == Jit::On);
        self.heat.workshop.get_or_insert_with(|| Workshop::new(runtime, in_background)).order(id, plan);
    }

    pub(super) fn install_finished(&mut self) {
        while let Some(product) = self.heat.workshop.as_mut().and_then(Workshop::collect) {
            let Heat { memory, trampolines, .. } = &mut self.heat;
            // SAFETY: only this thread runs machine code.
            let mut add = |bytes: &[u8]| unsafe { memory.add(bytes) };
            match product {
                Product::Trampolines(code) => {
                    if let Some((entry, refuel)) = add(&code.entry).zip(add(&code.refuel)) {
                        *trampolines = Trampolines { entry, refuel };
                    }
                }
                Product::Unit(_, None) => {}
                Product::Unit(id, Some(MachineCode { bytes, layout })) => {
                    if let Some(code) = add(&bytes).filter(|_| trampolines.entry != 0) {
                        self.install(id, code..code + bytes.len(), layout);
                    }
                }
            }
        }
    }

    fn install(&mut self, id: UnitId, code: std::ops::Range<usize>, layout: Layout) {
        let unit = &mut self.heat.units[id.0 as usize];
        (unit.code, unit.layout) = (code.start, layout);
        let (function, start) = (unit.function, unit.start);
        let spot = self.heat.spot(function, start);
        (spot.installed, spot.is_awaited) = (Some(id), false);
        // From now on the interpreter pauses whenever it comes here.
        if let Start::Loop(head) = start {
            let lines = function.linked().decode();
            let edges = lines.iter().flat_map(|line| &line.targets).filter(|edge| edge.closes_loop);
            edges
                .filter(|edge| lines[edge.line].offset == head)
                .for_each(|edge| function.linked().set_period(edge.period_offset, 0));
        } else {
            function.machine_code.set(code.start);
            if !self.is_short(function)
                || function.linked().decode().iter().flat_map(|line| &line.targets).any(|edge| edge.closes_loop)
            {
                function.period.set(0);
            }
        }
        if let Some(perf_map) = &mut self.heat.perf_map {
            perf_map.add(&self.machine.front, function, start, code);
        }
    }
}

/// The functions and descriptors whose addresses are in linked code.
struct Linked;

impl Linked {
    fn function(address: u64) -> &'static Function {
        // SAFETY: a plan asks only for what a call instruction names or has recorded, and functions are never freed.
        unsafe { &*(address as *const Function) }
    }
}

impl Program for Linked {
    fn body(&self, function: u64, most_lines: usize) -> Option<Body> {
        let function = Linked::function(function);
        let linked =
            function.is_ready().then(|| function.linked()).filter(|linked| linked.line_count() <= most_lines)?;
        let entry = function.entry().address() as u64;
        Some(Body::new(entry, linked.decode(), &linked.metadata, function.toll() > 0, function.calls()))
    }

    fn method(&self, ty: u64, selector: u32) -> u64 {
        // SAFETY: as for a function.
        unsafe { &*(ty as *const TypeDesc) }.method(selector) as u64
    }

    fn has_machine_code(&self, function: u64) -> bool {
        Linked::function(function).machine_code.get() != 0
    }
}
