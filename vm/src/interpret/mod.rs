//! Runs bytecode.
//!
//! Each handler ends by jumping to the next, with the hot state in its arguments. Rust doesn't promise that such a call
//! is a jump, so nothing depends on it: every jump, call and return is counted and now and then returns to a loop,
//! and an unoptimised build returns to a loop after every instruction.
//!
//! Every `unsafe fn` below this module has the same contract: the code came from the encoder, for a program that the
//! checker accepted, and `Cpu::fp` is the frame of the call that runs it. So each operand is a value of the type that
//! its instruction expects.

mod calls;
mod decode;
mod fault;
mod flow;
mod goroutines;
mod interfaces;
mod link;
mod maps;
mod memory;
mod operands;
mod strings;
mod work;

use std::marker::PhantomData;

use goesc_code::instructions::operands::OutputType;
use goesc_code::{Check, Effect, Mode, fuel_for};
use goesc_ir::SiteId;
use goesc_runtime::Booking;
use goesc_runtime::heap::RegionId;

pub use calls::{deliver_results, delivered_results};
pub use decode::Work;
pub use fault::Fault;
use flow::{Arrival, Flow};
pub use link::first_to_run;

use crate::image::Ip;
use crate::machine::{Frame, Machine, Stop, Trap};

/// Without optimisation no call is a jump.
const THREADED: bool = !cfg!(unoptimised);

/// Returns `None` to go on from the state saved in the machine.
type Handler = unsafe fn(Ip, Frame, &mut Machine, isize, u64, f64) -> Option<Stop>;

/// Where an instruction's allocations are charged, and where they go first.
type Allocation = (Option<SiteId>, RegionId);

/// Runs the current goroutine until something needs the machine's attention.
///
/// # Safety
/// The machine has a running goroutine, whose place is the start of an instruction.
pub unsafe fn run(machine: &mut Machine) -> Stop {
    loop {
        let registers = &machine.registers;
        let ((ip, fp), fuel, (integer, float)) = (registers.place(), registers.fuel, registers.accumulators);
        // SAFETY: the caller's promise, and the invariant of the registers.
        if let Some(stop) = unsafe { Cpu::new(ip, fp, machine, fuel, integer, float).enter() } {
            return stop;
        }
    }
}

/// Runs the one instruction at `ip`, which calls the runtime, with the machine's fuel. Its `MODE` takes no accumulator.
/// If that ends in a stop, the machine has the place.
///
/// # Safety
/// See the module.
#[inline(always)]
pub unsafe fn step<I: Work, const MODE: u8>(ip: Ip, fp: Frame, machine: &mut Machine) -> Option<Stop> {
    // SAFETY: the caller's promise.
    let (next, stop) = unsafe { Variant::<I, MODE>::call_runtime(ip, fp, machine, 0) };
    let fuel = machine.registers.fuel;
    Cpu { ip: next, ..Cpu::new(ip, fp, machine, fuel, 0, 0.0) }.suspend(Some(stop?))
}

/// Does the work of an instruction that can neither fail nor stop, with the machine's fuel.
///
/// # Safety
/// The inputs are what the instruction expects, and so is `fp` if it uses its frame.
#[inline(always)]
pub unsafe fn work<I: Work>(inputs: I::Inputs, fp: Frame, machine: &mut Machine) -> <I::Output as OutputType>::Value {
    let mut cpu = Cpu::new(Ip::NONE, fp, machine, 0, 0, 0.0);
    // SAFETY: the caller's promise.
    let Ok(value) = (unsafe { I::work(&mut cpu, inputs) }) else { unreachable!("the instruction can't fail") };
    cpu.machine.registers.fuel += cpu.fuel;
    value
}

/// The state of a running handler. All its methods are inlined, so that it lives in machine registers.
pub struct Cpu<'m, 'a> {
    /// The next thing to decode.
    pub ip: Ip,
    /// The start of the running instruction.
    pub start: Ip,
    pub fp: Frame,
    pub machine: &'m mut Machine<'a>,
    fuel: isize,
    pub integer: u64,
    pub float: f64,
    /// The handler that makes the running call when it needs more than the fast path has. `None` in that handler.
    pub slow_path: Option<Handler>,
}

/// Why an instruction did not complete.
pub enum Exit {
    Fault(Fault),
    Stop(Stop),
    /// A call needs its slow path: run this handler on it.
    SlowPath(Handler),
}

impl From<Stop> for Exit {
    #[inline(always)]
    fn from(stop: Stop) -> Exit {
        Exit::Stop(stop)
    }
}

impl From<Fault> for Exit {
    #[inline(always)]
    fn from(fault: Fault) -> Exit {
        Exit::Fault(fault)
    }
}

/// An instruction, with one choice of where its inputs come from.
struct Variant<I, const MODE: u8>(PhantomData<I>);

impl<I: Work, const MODE: u8> Variant<I, MODE> {
    pub const HANDLER: Option<Handler> = if I::INFO.allows(Mode(MODE)) { Some(handler::<I, MODE>) } else { None };
    const SLOW_PATH: Option<Handler> =
        if matches!(I::INFO.effect, Effect::Calls) { Some(Self::slow_path) } else { None };

    #[inline(always)]
    unsafe fn run(cpu: &mut Cpu) -> Result<Flow, Exit> {
        // SAFETY: the module's contract.
        unsafe {
            if const { !I::INFO.effect.is_outlined() } {
                cpu.slow_path = Self::SLOW_PATH;
                return Self::execute(cpu);
            }
            cpu.machine.registers.fuel = cpu.fuel;
            let next = Self::outlined(cpu.ip, cpu.fp, cpu.machine, cpu.integer);
            (cpu.fuel, cpu.integer, cpu.float) = (cpu.machine.registers.fuel, 0, 0.0);
            cpu.ip = next.0;
            next.1.map_or(Ok(Flow::Next), |stop| Err(stop.into()))
        }
    }

    #[inline(always)]
    unsafe fn execute(cpu: &mut Cpu) -> Result<Flow, Exit> {
        cpu.ip = cpu.start.offset(size_of::<Handler>() as isize);
        // SAFETY: the module's contract.
        unsafe { I::execute(cpu, Mode(MODE)) }
    }

    /// Returns the next instruction, and the reason to stop before it, if any.
    #[inline(never)]
    unsafe fn outlined(ip: Ip, fp: Frame, machine: &mut Machine, integer: u64) -> (Ip, Option<Stop>) {
        // SAFETY: the module's contract.
        unsafe { Self::call_runtime(ip, fp, machine, integer) }
    }

    #[inline(always)]
    unsafe fn call_runtime(ip: Ip, fp: Frame, machine: &mut Machine, integer: u64) -> (Ip, Option<Stop>) {
        let mut cpu = Cpu::new(ip, fp, machine, 0, integer, 0.0);
        // SAFETY: the module's contract.
        let stop = match unsafe { Self::execute(&mut cpu) } {
            Ok(_)
                if const { matches!(I::INFO.effect, Effect::Allocates) } && cpu.machine.env.heap.wants_collection() =>
            {
                Some(Stop::Collect)
            }
            Ok(_) => None,
            Err(Exit::Stop(stop)) => Some(stop),
            Err(Exit::Fault(fault)) => Some(cpu.machine.scheduler.trap(fault)),
            Err(Exit::SlowPath(_)) => unreachable!("only calls have a slow path"),
        };
        cpu.machine.registers.fuel += cpu.fuel;
        (cpu.ip, stop)
    }

    #[cold]
    unsafe fn slow_path(ip: Ip, fp: Frame, machine: &mut Machine, fuel: isize, integer: u64, _: f64) -> Option<Stop> {
        let mut cpu = Cpu::new(ip, fp, machine, fuel, integer, 0.0);
        // SAFETY: the module's contract.
        let stop = match unsafe { Self::execute(&mut cpu) } {
            Ok(flow) => cpu.pays_for(flow).then(|| flow.arrival().stop(cpu.fuel, false)).flatten(),
            Err(Exit::Stop(stop)) => Some(stop),
            Err(Exit::Fault(fault)) => Some(cpu.machine.scheduler.trap(fault)),
            Err(Exit::SlowPath(_)) => unreachable!("the slow path completes a call"),
        };
        cpu.suspend(stop)
    }
}

unsafe fn handler<I: Work, const MODE: u8>(
    ip: Ip,
    fp: Frame,
    machine: &mut Machine,
    fuel: isize,
    integer: u64,
    float: f64,
) -> Option<Stop> {
    let mut cpu = Cpu::new(ip, fp, machine, fuel, integer, float);
    // SAFETY: the module's contract.
    unsafe {
        match Variant::<I, MODE>::run(&mut cpu) {
            Ok(flow) => {
                if cpu.pays_for(flow) {
                    pause(cpu.ip, cpu.fp, cpu.machine, cpu.fuel, cpu.integer, flow.arrival())
                } else {
                    cpu.dispatch()
                }
            }
            Err(Exit::Fault(Fault { check, x, y })) => {
                cpu.machine.registers.fuel = cpu.fuel;
                raise(cpu.start, cpu.fp, cpu.machine, check, x, y)
            }
            Err(Exit::Stop(stop)) => cpu.suspend(Some(stop)),
            Err(Exit::SlowPath(slow_path)) => {
                slow_path(cpu.start, cpu.fp, cpu.machine, cpu.fuel, cpu.integer, cpu.float)
            }
        }
    }
}

/// Of all that a jump can lead to, only the place after a call reads an accumulator.
#[cold]
#[inline(never)]
fn pause(ip: Ip, fp: Frame, machine: &mut Machine, fuel: isize, integer: u64, arrival: Arrival) -> Option<Stop> {
    let stop = arrival.stop(fuel, fp == machine.registers.floor);
    Cpu::new(ip, fp, machine, fuel, integer, 0.0).suspend(stop)
}

#[cold]
#[inline(never)]
fn raise(start: Ip, fp: Frame, machine: &mut Machine, check: Check, x: u64, y: u64) -> Option<Stop> {
    let (fuel, stop) = (machine.registers.fuel, machine.scheduler.trap(Fault { check, x, y }));
    Cpu::new(start, fp, machine, fuel, 0, 0.0).suspend(Some(stop))
}

impl<'m, 'a> Cpu<'m, 'a> {
    #[inline(always)]
    fn new(ip: Ip, fp: Frame, machine: &'m mut Machine<'a>, fuel: isize, integer: u64, float: f64) -> Self {
        Cpu { ip, start: ip, fp, machine, fuel, integer, float, slow_path: None }
    }

    #[inline(always)]
    unsafe fn enter(self) -> Option<Stop> {
        // SAFETY: `ip` is the start of an instruction, which is the address of its handler.
        unsafe {
            let handler: Handler = { self.ip }.take();
            handler(self.ip, self.fp, self.machine, self.fuel, self.integer, self.float)
        }
    }

    #[inline(always)]
    unsafe fn dispatch(self) -> Option<Stop> {
        // SAFETY: as for `enter`.
        if THREADED { unsafe { self.enter() } } else { self.suspend(None) }
    }

    /// A trapped frame is left inside the failed instruction, where its outputs are not yet live.
    #[inline(always)]
    fn suspend(self, stop: Option<Stop>) -> Option<Stop> {
        let ip = if matches!(stop, Some(Stop::Trapped)) { self.start.offset(1) } else { self.ip };
        let registers = &mut self.machine.registers;
        // SAFETY: the module's contract.
        unsafe { registers.set_place(ip, self.fp) };
        (registers.fuel, registers.accumulators) = (self.fuel, (self.integer, self.float));
        stop
    }

    /// Charges for an instruction whose work grows with its operands, and has gone through so many `bytes`.
    #[inline(always)]
    pub fn burn(&mut self, bytes: u64) {
        self.fuel -= fuel_for(bytes as usize);
    }

    /// The machine, told that the goroutine is inside the running instruction.
    #[inline(always)]
    pub fn machine(&mut self) -> &mut Machine<'a> {
        // SAFETY: the module's contract.
        unsafe { self.machine.registers.set_place(self.start.offset(1), self.fp) };
        self.machine
    }

    /// The machine, told that the goroutine is just before the running instruction, whose inputs are live there.
    #[inline(always)]
    pub fn machine_before(&mut self) -> &mut Machine<'a> {
        // SAFETY: the module's contract.
        unsafe { self.machine.registers.set_place(self.start, self.fp) };
        self.machine
    }

    /// The machine, told that the goroutine is just after the running instruction, all of which has been decoded.
    #[inline(always)]
    pub fn machine_after(&mut self) -> &mut Machine<'a> {
        // SAFETY: the module's contract.
        unsafe { self.machine.registers.set_place(self.ip, self.fp) };
        self.machine
    }

    #[inline(always)]
    pub fn booking(&mut self, (site, region): Allocation) -> Booking {
        Booking { row: self.machine().row(site, None), region }
    }

    /// Turns an error of the runtime into a panic or a fatal error.
    #[inline(always)]
    pub fn check<T>(&mut self, result: Result<T, impl Into<Trap>>) -> Result<T, Exit> {
        result.map_err(|error| self.machine.scheduler.trap(error).into())
    }
}
