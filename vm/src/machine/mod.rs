//! The state of a running program, and all that happens to it between instructions.
//!
//! The interpreter runs one goroutine until it has a reason to `Stop`, and `stops` deals with the reason. So switches,
//! collections and unwinding happen only when no Rust frame holds Go state. Each part of the machine keeps its own
//! rules; the methods of `Machine` are those that need several parts.

mod chores;
mod collector;
mod crash;
mod frame;
mod initializers;
mod leaks;
mod ledger;
mod lifetimes;
mod preparation;
mod program_counters;
mod recorder;
mod roots;
mod scheduler;
mod stack_limit;
mod statistics;
mod stops;
mod traceback;
mod trap;

use std::ops::Range;

use goesc_analysis::Program;
use goesc_code::{Source, fuel_for};
use goesc_ir::FuncId;
use goesc_natives::Env;
use goesc_runtime::heap::RegionId;
use goesc_runtime::stack::StackError;
use goesc_runtime::{Address, Booking, Heap};
use goesc_syntax::Diagnostic;

use collector::Collector;
use crash::Reporter;
pub use frame::Frame;
use frame::Frames;
use initializers::Initializers;
use leaks::Lookout;
use ledger::Ledger;
use lifetimes::Watcher;
use preparation::Preparation;
use program_counters::ProgramCounters;
use recorder::Recorder;
use scheduler::Scheduler;
pub use scheduler::{GoroutineId, Role, SelectCase, Status};
use stack_limit::StackLimit;
use traceback::Tracer;
pub use traceback::{Detail, Pc};
pub use trap::Trap;

use crate::frontend::FrontEnd;
use crate::image::{Image, Ip};
use crate::{Ending, Options, Outcome};

/// The first chunk of a goroutine's stack, while there are fewer than so many. A call from one chunk into the next is slow,
/// and memory that isn't touched costs little, so stacks start small only in a crowd.
const FIRST_STACK_BYTES: [(usize, usize); 2] = [(128, 32 << 10), (2048, 16 << 10)];
const LEAST_STACK_BYTES: usize = 2 << 10;

/// Why the interpreter returned.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The interpreter has paused at the entry of a function, which may be hot.
    Called,
    /// The same at the head of a loop.
    Looped,
    /// A call has returned to `Registers::floor`.
    Returned,
    OutOfFuel,
    Collect,
    /// The goroutine has parked or yielded, and resumes at the next instruction.
    Blocked,
    /// The goroutine has a `Trap` to raise.
    Trapped,
    /// The machine's own thread has waited in a system call, which a signal may have cut short.
    Waited,
    /// A deferred call has returned, having recovered its panic.
    Recovered,
    /// The goroutine's first function has returned.
    Finished,
    /// The program has its `Ending`.
    Exited,
}

/// The running goroutine's state, which the interpreter keeps in machine registers and saves here.
///
/// Invariant: `fp` is `Frame::NONE`, or the goroutine's innermost frame, and `ip` is in that frame's function.
pub struct Registers {
    ip: Ip,
    fp: Frame,
    /// The chunk of the stack that calls are checked against.
    window: Range<usize>,
    /// The frame whose machine code is waiting for the interpreter to finish a call, if any is.
    pub floor: Frame,
    /// Counts returns, so that some can go by way of the interpreter's loop.
    pub returns: u8,
    /// What is left of the round. Work that was done in one piece may have overdrawn it.
    pub fuel: isize,
    /// They matter only while no other goroutine runs, since no place that one resumes at reads them.
    pub accumulators: (u64, f64),
}

impl Registers {
    #[inline(always)]
    pub fn place(&self) -> (Ip, Frame) {
        (self.ip, self.fp)
    }

    /// # Safety
    /// The invariant holds for the two, until the place is next set.
    #[inline(always)]
    pub unsafe fn set_place(&mut self, ip: Ip, fp: Frame) {
        (self.ip, self.fp) = (ip, fp);
    }

    /// Whether `size` bytes from `start`, where a caller's frame ends, are in the stack's current chunk. A frame that ends
    /// where that chunk starts is in another, which only happens to lie before it in memory.
    #[inline(always)]
    pub fn has_room(&self, start: Address, size: usize) -> bool {
        start as usize > self.window.start && start as usize + size <= self.window.end
    }

    #[inline(always)]
    pub fn window_end(&self) -> usize {
        self.window.end
    }

    /// The frames of the running goroutine.
    pub fn frames(&self) -> Frames {
        // SAFETY: the invariant.
        unsafe { Frames::from(self.ip, self.fp) }
    }
}

pub struct Machine<'a> {
    pub registers: Registers,
    /// The heap, with what else a native may use.
    pub env: Env,
    pub front: FrontEnd<'a>,
    pub image: Image,
    pub scheduler: Scheduler,
    pub stack_limit: StackLimit,
    pub collector: Collector,
    pub ledger: Ledger,
    pub preparation: Preparation,
    pub counters: ProgramCounters,
    pub reporter: Reporter,
    pub options: Options,
    lookout: Option<Box<Lookout>>,
    watcher: Option<Box<Watcher>>,
    recorder: Option<Box<Recorder>>,
    progress: Progress,
    initializers: Initializers,
}

/// How far the run has come.
#[derive(Default)]
struct Progress {
    /// What the main goroutine has yet to call: the initialisers, and then `main`.
    remaining: std::vec::IntoIter<FuncId>,
    /// The last that it called is the standard library's.
    is_in_library: bool,
    /// The func value of `runtime.raise`, once it has been needed.
    raiser: Option<Address>,
    ending: Option<Ending>,
}

impl<'a> Machine<'a> {
    pub fn new(program: Program<'a>, options: Options) -> Self {
        let mut heap = Heap::new(options.heap_settings());
        heap.regions.verifies = options.verify;
        let lookout = options.leaks.then(|| Box::new(Lookout::new(&mut heap)));
        let watcher = options.lifetimes.then(|| Box::new(Watcher::new(&mut heap)));
        let recorder = options.trace.clone().map(|request| Box::new(Recorder::new(request, &mut heap)));
        Machine {
            registers: Registers {
                ip: Ip::NONE,
                fp: Frame::NONE,
                window: 0..0,
                floor: Frame::NONE,
                returns: 0,
                fuel: 0,
                accumulators: (0, 0.0),
            },
            env: Env { heap, transfers: Default::default(), booking: Booking::default() },
            front: FrontEnd::new(program, &options),
            image: Image::default(),
            scheduler: Scheduler::default(),
            stack_limit: StackLimit::default(),
            collector: Collector::default(),
            ledger: Ledger::new(options.statistics),
            preparation: Preparation::default(),
            counters: ProgramCounters::default(),
            reporter: Reporter::default(),
            options,
            lookout,
            watcher,
            recorder,
            progress: Progress::default(),
            initializers: Initializers::default(),
        }
    }

    /// Takes the machine apart, after `Stop::Exited`.
    pub fn finish(mut self) -> (Program<'a>, Outcome) {
        let (recording, leaks) = (self.finish_recording(), self.find_leaks());
        let statistics = statistics::gather(&mut self);
        let ending = self.progress.ending.expect("Stop::Exited comes with an ending");
        if self.options.last_run || self.scheduler.has_calls_under_way() {
            std::mem::forget((self.env, self.scheduler));
        }
        (self.front.into_program(), Outcome { ending, statistics, leaks, recording })
    }

    pub fn end(&mut self, ending: Ending) -> Stop {
        self.progress.ending = Some(ending);
        Stop::Exited
    }

    /// Ends the run because code that it needs does not compile.
    pub fn refuse(&mut self, errors: Vec<Diagnostic>) -> Stop {
        self.end(Ending::Refused(errors))
    }

    /// A function of package `runtime`.
    pub fn runtime_func(&mut self, name: &str) -> Result<FuncId, Stop> {
        self.front.runtime_func(name).map_err(|errors| self.refuse(errors))
    }

    fn runtime_func_value(&mut self, name: &str) -> Result<Address, Stop> {
        let func = self.runtime_func(name)?;
        Ok(self.image.func_value(Source::Go(func)))
    }

    /// Starts a goroutine.
    ///
    /// # Safety
    /// `func` is a `func()` that isn't nil.
    pub unsafe fn spawn(&mut self, func: Address, role: Role) -> Result<GoroutineId, Stop> {
        let stack_bytes = FIRST_STACK_BYTES
            .iter()
            .find(|&&(crowd, _)| role != Role::Daemon && self.scheduler.count() < crowd)
            .map_or(LEAST_STACK_BYTES, |&(_, bytes)| bytes);
        let creator = if role == Role::User { self.registers.ip } else { Ip::NONE };
        let id = self.scheduler.spawn(role, creator, stack_bytes).map_err(|error| self.stack_failure(error))?;
        // SAFETY: a first chunk has room for a launcher's frame.
        self.scheduler[id].ip = unsafe { self.launch(self.scheduler[id].fp, func, (Ip::NONE, Frame::NONE)) };
        if role == Role::User {
            self.scheduler[id].regions = self.env.heap.regions.inherit(self.scheduler.running().regions);
        }
        if self.ledger.tells_sites_apart {
            self.begin_stacks(id)?;
        }
        Ok(id)
    }

    /// Makes `frame` a launcher's, which calls `func` and then stops with `Stop::Finished`. Returns its entry.
    ///
    /// # Safety
    /// The frame has a launcher's size.
    unsafe fn launch(&mut self, frame: Frame, func: Address, (resume, caller): (Ip, Frame)) -> Ip {
        // SAFETY: the caller's promise.
        unsafe {
            frame.link(resume, caller);
            frame.set(goesc_code::frame::parameter(0), func as u64);
        }
        self.image.function(Source::Launcher).linked().at(0)
    }

    /// Room for a frame of `size` bytes above the running one, when the stack's current chunk has none.
    #[inline]
    pub fn frame_for_call(&mut self, caller_size: u32, size: usize) -> Result<Frame, Stop> {
        let caller = self.registers.fp.base() as usize..self.registers.fp.address(caller_size) as usize;
        let base = loop {
            let held = self.scheduler.running().stack.bytes();
            match self.scheduler.place_frame(caller.clone(), size, self.stack_limit.real_bytes()) {
                Err(StackError::Overflow)
                    if self.stack_limit.stretch(&self.front, &self.image, self.registers.frames(), held, size) => {}
                placed => break placed.map_err(|error| self.stack_failure(error))?,
            }
        };
        self.note_placed_frame(base);
        self.registers.window = self.scheduler.running().stack.window();
        // SAFETY: the stack has just found the room.
        Ok(unsafe { Frame::at(base) })
    }

    /// Makes sure that a call which has yet to start has `size` bytes from its frame on, which may mean moving that to the
    /// next chunk. `None` if the stack can't have so much.
    ///
    /// # Safety
    /// The frame has its header and so many `parameters`, and is the running goroutine's innermost.
    #[inline]
    pub unsafe fn room_for_call(&mut self, frame: Frame, parameters: usize, size: usize) -> Option<Frame> {
        if self.has_room_at(frame, size) {
            return Some(frame);
        }
        // SAFETY: the caller's promise, and the stack has just found the room.
        unsafe {
            let (caller, end) = (frame.caller().1.base() as usize, frame.base() as usize);
            // A frame that starts a chunk stays there, since the chunk would have to be replaced.
            let follows_caller = self.registers.window.contains(&caller);
            let moved = self
                .scheduler
                .place_frame(follows_caller.then_some(caller..end)?, size, self.stack_limit.real_bytes())
                .ok()?;
            self.note_placed_frame(moved);
            moved.copy_from_nonoverlapping(frame.base(), goesc_code::frame::parameter(parameters) as usize);
            self.registers.window = self.scheduler.running().stack.window();
            Some(Frame::at(moved))
        }
    }

    /// Whether `size` bytes from the start of `frame` are in its chunk, which becomes the current one.
    #[inline]
    pub fn has_room_at(&mut self, frame: Frame, size: usize) -> bool {
        let (start, window) = (frame.base() as usize, &self.registers.window);
        // A return leaves the window on the chunk that the callee was in.
        if !window.contains(&start) {
            self.scheduler.place_frame(start..start, 0, usize::MAX).expect("nothing takes no room");
            self.registers.window = self.scheduler.running().stack.window();
        }
        start + size <= self.registers.window.end
    }

    /// Whether `address` is in the running goroutine's stack, or in one of its regions.
    pub fn is_on_stack(&self, address: Address) -> bool {
        let goroutine = self.scheduler.running();
        goroutine.stack.contains(address) || self.env.heap.regions.contains(goroutine.regions, address)
    }

    /// A new region for `frame`, which is the running one. There may be none to be had.
    #[inline]
    pub fn open_region(&mut self, frame: Frame, is_shared: bool) -> RegionId {
        self.env.heap.regions.open(&mut self.scheduler.running_mut().regions, frame.base(), is_shared)
    }

    /// Releases the regions of the topmost frame that has any, if that is `frame`. With `None`, releases all.
    ///
    /// # Safety
    /// The frame, or the goroutine, is ending.
    #[inline]
    pub unsafe fn close_regions(&mut self, frame: Option<Frame>) {
        // SAFETY: the analysis puts in a region only what dies with its frame.
        unsafe { self.env.heap.close_regions(&mut self.scheduler.running_mut().regions, frame.map(Frame::base)) }
    }

    /// Charges for work that has gone through so many bytes.
    #[inline(always)]
    pub fn burn(&mut self, bytes: usize) {
        self.registers.fuel -= fuel_for(bytes);
    }

    /// Makes the running goroutine's record as new as the registers.
    #[inline]
    pub fn save_place(&mut self) {
        let goroutine = self.scheduler.running_mut();
        (goroutine.ip, goroutine.fp) = self.registers.place();
    }

    pub fn tracer(&self) -> Tracer<'_, 'a> {
        Tracer { front: &self.front, image: &self.image, source_folder: &self.options.source_folder }
    }
}
