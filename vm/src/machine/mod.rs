//! The state of a running program, and all that happens to it between instructions.
//!
//! The interpreter runs one goroutine until it has a reason to `Stop`. The loop here deals with the reason, picks the
//! next goroutine, and goes on. So switches, collections and unwinding happen only when no Rust frame holds Go state.

mod channels;
mod chores;
mod collector;
mod descriptors;
mod frame;
mod goroutine;
mod places;
mod regions;
mod roots;
mod rows;
mod scheduler;
mod system;
mod traceback;
mod trap;
mod turns;
mod unwind;
mod waiting;

use std::fs::File;
use std::io::Write;
use std::ops::Range;

use goesc_analysis::Program;
use goesc_check::{TypeId, Types};
use goesc_ir::FuncId;
use goesc_natives::Env;
use goesc_runtime::heap::{POISON, RegionId};
use goesc_runtime::stack::StackError;
use goesc_runtime::{Address, Heap, Type};
use goesc_syntax::Diagnostic;

pub use channels::SelectCase;
pub use descriptors::Descriptors;
pub use frame::{Frame, Ip, Unaligned};
pub(crate) use goroutine::{GoroutineId, Role};
use places::Places;
use rows::Rows;
use scheduler::Scheduler;
pub(crate) use traceback::{Detail, Pc};
pub use trap::{BoundsKind, Trap};
pub(crate) use turns::fuel_for;

use crate::bytecode::{Code, Source};
use crate::compile::Compiler;
use crate::{Ending, Options, Outcome, interpret};

const MAIN_STACK_BYTES: usize = 32 << 10;
const FIRST_STACK_BYTES: usize = 2 << 10;
const DEFAULT_STACK_LIMIT: usize = 1_000_000_000;

/// Why the interpreter returned.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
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

pub struct Machine<'a> {
    /// Where the running goroutine is.
    pub ip: Ip,
    pub fp: Frame,
    /// What is left of the round. Work that was done in one piece may have overdrawn it.
    pub fuel: isize,
    /// The chunk of the stack that calls are checked against.
    pub window: Range<usize>,
    /// How many variables of built-in packages are being initialised. Meanwhile nothing is preempted or counted.
    pub initializing: u32,
    pub env: Env,
    pub program: Program<'a>,
    pub code: Code,
    pub(crate) compiler: Compiler,
    pub descriptors: Descriptors,
    pub options: Options,
    pub(crate) scheduler: Scheduler,
    pub(crate) stack_limit: usize,
    /// How many times the limit a stack may really take, where `precise` mode has been found to use larger frames.
    stack_stretch: f64,
    /// What a native that returned `Fault::Diverted` asks for.
    pub(crate) diversion: Stop,
    /// Whether a goroutine is running finalizers.
    pub(crate) finalizing: bool,
    /// The latest goroutine that was started to run cleanups, until it has found none.
    cleaner: Option<GoroutineId>,
    /// The operands so far of the `print` statement that is running.
    pub(crate) printed: Vec<u8>,
    chores: chores::Chores,
    /// GOTRACEBACK, as `debug.SetTraceback` sets it.
    pub(crate) traceback: Detail,
    /// A crash is being reported. Nothing else runs, and the report also goes to `crash_output`.
    pub(crate) crashing: bool,
    pub(crate) crash_output: Option<File>,
    /// The func value of `runtime.raise`, once it has been needed.
    raiser: Option<Address>,
    /// What the main goroutine has yet to call: the initialisers, and then `main`.
    startup: std::vec::IntoIter<FuncId>,
    places: Places,
    rows: Rows,
    turn: turns::Turn,
    ending: Option<Ending>,
}

/// Runs a program to its end. It is handed back with all that the run compiled, to which the statistics refer.
pub fn run(program: Program<'_>, options: Options) -> (Program<'_>, Outcome) {
    let mut machine = Machine::new(program, options);
    let outcome = machine.run();
    if machine.options.last_run {
        std::mem::forget((machine.env, machine.scheduler));
    }
    (machine.program, outcome)
}

impl<'a> Machine<'a> {
    pub(crate) fn new(program: Program<'a>, options: Options) -> Self {
        Machine {
            ip: Ip::NONE,
            fp: Frame::NONE,
            fuel: 0,
            window: 0..0,
            initializing: 0,
            env: Env { heap: Heap::new(options.heap_settings()), transfers: Default::default(), row: 0 },
            program,
            code: Code::default(),
            compiler: Compiler::default(),
            descriptors: Descriptors::default(),
            options,
            scheduler: Scheduler::default(),
            stack_limit: DEFAULT_STACK_LIMIT,
            stack_stretch: 1.0,
            diversion: Stop::Blocked,
            finalizing: false,
            cleaner: None,
            printed: Vec::new(),
            chores: chores::Chores::default(),
            traceback: Detail::from_environment(),
            crashing: false,
            crash_output: None,
            raiser: None,
            startup: Default::default(),
            places: Places::default(),
            rows: Rows::default(),
            turn: turns::Turn::default(),
            ending: None,
        }
    }

    fn run(&mut self) -> Outcome {
        let mut next = self.start();
        while next != Err(Stop::Exited) {
            let stop = next.err().unwrap_or_else(|| interpret::run(self));
            // The instruction that would have ended a diversion may never run.
            self.env.heap.divert(RegionId::NONE);
            next = self.handle(stop);
        }
        if let Some(Err(error)) = self.compiler.profile.as_ref().map(|profile| profile.save()) {
            self.report(&format!("goesc: cannot write the instruction counts: {error}\n"));
        }
        let statistics = self.final_statistics();
        let ending = self.take_ending().expect("Stop::Exited comes with an ending");
        Outcome { ending, statistics }
    }

    fn start(&mut self) -> Result<(), Stop> {
        self.startup = self.program.entry().map_err(|errors| self.refuse(errors))?.into_iter();
        self.prepare_to_verify();
        let first = self.next_of_main()?;
        self.spawn(first, Role::Main)?;
        self.resume_next()
    }

    /// The next function for the main goroutine. After the last, the program ends.
    fn next_of_main(&mut self) -> Result<Address, Stop> {
        let func = self.startup.next().ok_or_else(|| self.end(Ending::Exited(0)))?;
        Ok(self.code.func_value(Source::Go(func)))
    }

    /// Makes `frame` a launcher's, which calls `func` and then stops with `Stop::Finished`. Returns its entry.
    ///
    /// # Safety
    /// The frame has a launcher's size.
    unsafe fn launch(&mut self, frame: Frame, func: Address, (resume, caller): (Ip, Frame)) -> Ip {
        // SAFETY: the caller's promise.
        unsafe {
            frame.link(resume, caller);
            frame.set(Frame::parameter(0), func as u64);
        }
        self.launcher().compiled().entry()
    }

    /// Deals with a stop. An error is another stop, to be dealt with before anything runs.
    #[inline]
    fn handle(&mut self, stop: Stop) -> Result<(), Stop> {
        match stop {
            Stop::Blocked => self.switch(),
            Stop::OutOfFuel => self.refuel(),
            Stop::Collect => self.collect(),
            Stop::Trapped => self.raise(),
            Stop::Waited => self.check_host(),
            Stop::Recovered => {
                self.unwind_to_recovery();
                Ok(())
            }
            Stop::Finished if self.scheduler.running().role == Role::Main => {
                let next = self.next_of_main()?;
                // SAFETY: the frame is the launcher's that has just finished.
                self.ip = unsafe { self.launch(self.fp, next, (Ip::NONE, Frame::NONE)) };
                Ok(())
            }
            Stop::Finished => {
                // SAFETY: the goroutine is ending. After `Goexit`, its frames haven't returned.
                unsafe { self.close_regions(None) };
                self.scheduler.finish();
                self.resume_next()
            }
            Stop::Exited => Err(stop),
        }
    }

    #[inline]
    fn switch(&mut self) -> Result<(), Stop> {
        self.save_place();
        self.scheduler.trim_if_crowded();
        self.resume_next()
    }

    #[inline]
    fn save_place(&mut self) {
        let goroutine = self.scheduler.running_mut();
        (goroutine.ip, goroutine.fp) = (self.ip, self.fp);
    }

    #[inline]
    fn resume_next(&mut self) -> Result<(), Stop> {
        while !self.scheduler.pick() {
            self.idle()?;
        }
        let goroutine = self.scheduler.running();
        (self.ip, self.fp, self.window) = (goroutine.ip, goroutine.fp, goroutine.stack.window());
        if goroutine.trap.is_some() { Err(Stop::Trapped) } else { Ok(()) }
    }

    /// The `go` statement.
    pub fn go(&mut self, func: Address) -> Result<(), Stop> {
        if func.is_null() {
            return Err(self.fatal("go of nil func value"));
        }
        self.spawn(func, Role::User).map(drop)
    }

    pub(crate) fn spawn(&mut self, func: Address, role: Role) -> Result<GoroutineId, Stop> {
        let stack_bytes = if role == Role::Main { MAIN_STACK_BYTES } else { FIRST_STACK_BYTES };
        let creator = if role == Role::User { self.ip } else { Ip::NONE };
        let id = self.scheduler.spawn(role, creator, stack_bytes).map_err(|error| self.stack_failure(error))?;
        // SAFETY: a first chunk has room for a launcher's frame.
        self.scheduler[id].ip = unsafe { self.launch(self.scheduler[id].fp, func, (Ip::NONE, Frame::NONE)) };
        Ok(id)
    }

    /// Room for a frame of `size` bytes above `caller`, when it is not within `window`.
    #[inline]
    pub fn frame_for_call(&mut self, caller: Frame, caller_size: u32, size: usize) -> Result<Frame, Stop> {
        let caller = caller.base() as usize..caller.address(caller_size) as usize;
        let base = loop {
            let limit = (self.stack_limit as f64 * self.stack_stretch) as usize;
            match self.scheduler.place_frame(caller.clone(), size, limit) {
                Err(StackError::Overflow) if self.stretch_stack_limit(size) => {}
                placed => break placed.map_err(|error| self.stack_failure(error))?,
            }
        };
        self.window = self.scheduler.running().stack.window();
        // SAFETY: the stack has just found the room.
        Ok(unsafe { Frame::at(base) })
    }

    #[cold]
    fn stack_failure(&mut self, error: StackError) -> Stop {
        if error == StackError::OutOfMemory {
            return self.out_of_memory();
        }
        self.crashing = true;
        self.report(&format!("runtime: goroutine stack exceeds {}-byte limit\n", self.stack_limit));
        self.fatal("stack overflow")
    }

    /// Whether `address` is in the running goroutine's stack, or in one of its regions.
    pub fn is_on_stack(&self, address: Address) -> bool {
        let goroutine = self.scheduler.running();
        goroutine.stack.contains(address) || self.env.heap.regions.contains(goroutine.regions, address)
    }

    /// Overwrites a frame that has ended, so that a pointer into it cannot go unnoticed.
    ///
    /// # Safety
    /// The frame has `size` bytes, and nothing more is read from it.
    pub unsafe fn poison_frame(&mut self, frame: Frame, size: u32) {
        // SAFETY: the caller's promise. The header is still needed for the return.
        unsafe { frame.address(Frame::HEADER).write_bytes(POISON, (size - Frame::HEADER) as usize) };
    }

    #[inline(always)]
    pub fn wants_collection(&self) -> bool {
        self.env.heap.wants_collection()
    }

    pub fn types(&self) -> &Types {
        self.program.types()
    }

    pub fn descriptor(&mut self, ty: TypeId) -> Type {
        self.descriptors.get(self.program.types(), ty)
    }

    /// A function of package `runtime`.
    pub(crate) fn runtime_func(&mut self, name: &str) -> Result<FuncId, Stop> {
        let func = self.program.library_func("runtime", name).map_err(|errors| self.refuse(errors))?;
        Ok(func.expect("package runtime has what the machine calls"))
    }

    fn runtime_func_value(&mut self, name: &str) -> Result<Address, Stop> {
        let func = self.runtime_func(name)?;
        Ok(self.code.func_value(Source::Go(func)))
    }

    /// Ends the run because code that it needs does not compile.
    pub fn refuse(&mut self, errors: Vec<Diagnostic>) -> Stop {
        self.end(Ending::Refused(errors))
    }

    pub(crate) fn take_ending(&mut self) -> Option<Ending> {
        self.ending.take()
    }

    pub(crate) fn end(&mut self, ending: Ending) -> Stop {
        self.ending = Some(ending);
        Stop::Exited
    }

    /// Writes to the program's stderr. There is nowhere to report a failure.
    pub(crate) fn report(&mut self, text: &(impl AsRef<[u8]> + ?Sized)) {
        let _ = goesc_host::write_all(rustix::stdio::stderr(), text.as_ref());
        if let Some(file) = self.crash_output.as_mut().filter(|_| self.crashing) {
            let _ = file.write_all(text.as_ref());
        }
    }
}
