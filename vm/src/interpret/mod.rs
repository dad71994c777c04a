//! Runs bytecode.
//!
//! Each handler ends by jumping to the next, with the hot state in its arguments. Rust doesn't promise that such a call
//! is a jump, so nothing depends on it: the stack unwinds whenever the fuel runs out, and an unoptimised build returns
//! to a loop after every instruction.
//!
//! Every `unsafe fn` below this module has the same contract: the code came from the encoder, for a program that the
//! checker accepted, and `Cpu::fp` is the frame of the call that runs it. So each operand is a value of the type that
//! its instruction expects.

pub(crate) mod arithmetic;
pub(crate) mod calls;
pub(crate) mod fault;
pub(crate) mod goroutines;
pub(crate) mod interfaces;
pub(crate) mod maps;
pub(crate) mod memory;
pub(crate) mod operands;
pub(crate) mod profile;
pub(crate) mod regions;
pub(crate) mod strings;

use std::marker::PhantomData;

use crate::bytecode::{Effect, Mode, OpInfo};
use crate::machine::{Frame, Ip, Machine, Stop, Trap, fuel_for};
use fault::Fault;

/// Without optimisation no call is a jump.
pub(crate) const THREADED: bool = !cfg!(unoptimised);

/// Returns `None` to go on from the state saved in the machine.
pub(crate) type Handler = unsafe fn(Ip, Frame, &mut Machine, isize, u64, f64) -> Option<Stop>;

/// Runs the current goroutine from `machine.ip` until something needs the machine's attention.
pub(crate) fn run(machine: &mut Machine) -> Stop {
    loop {
        let (ip, fp, fuel) = (machine.ip, machine.fp, machine.fuel);
        // SAFETY: the machine keeps `ip` at an instruction of the function that owns `fp`, and none that can be
        // resumed at reads an accumulator.
        if let Some(stop) = unsafe { Cpu::new(ip, fp, machine, fuel, 0, 0.0).enter() } {
            return stop;
        }
    }
}

/// The state of a running handler. All its methods are inlined, so that it lives in machine registers.
pub(crate) struct Cpu<'m, 'a> {
    /// The next thing to decode.
    pub ip: Ip,
    /// The start of the running instruction.
    pub start: Ip,
    pub fp: Frame,
    pub machine: &'m mut Machine<'a>,
    fuel: isize,
    pub integer: u64,
    pub float: f64,
    /// The handler for a second try at the running call, which may take its time. `None` during that try.
    pub retry: Option<Handler>,
}

pub(crate) enum Flow {
    /// On to the instruction that follows.
    Next,
    /// To `Cpu::ip`, for one unit of fuel.
    Jump,
    /// To `Cpu::ip`, free of charge.
    Return,
}

/// Why an instruction did not complete.
pub(crate) enum Exit {
    Fault(Fault),
    Stop(Stop),
    /// A call needs its slow path: run this handler on it.
    Retry(Handler),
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

/// A row of the instruction table.
pub(crate) trait Instruction {
    const INFO: OpInfo;

    /// Decodes the operands at `cpu.ip` and does the work.
    unsafe fn execute(cpu: &mut Cpu, mode: Mode) -> Result<Flow, Exit>;
}

/// What one dispatch runs: a variant of an instruction, or several in a row.
pub(crate) trait Step {
    unsafe fn step(cpu: &mut Cpu) -> Result<Flow, Exit>;
}

pub(crate) struct Variant<I, const MODE: u8>(PhantomData<I>);

impl<I: Instruction, const MODE: u8> Step for Variant<I, MODE> {
    #[inline(always)]
    unsafe fn step(cpu: &mut Cpu) -> Result<Flow, Exit> {
        cpu.start = cpu.ip;
        // SAFETY: the module's contract.
        unsafe {
            if const { !I::INFO.effect.is_outlined() } {
                cpu.retry = Self::RETRY;
                return Self::execute(cpu);
            }
            cpu.machine.fuel = cpu.fuel;
            let next = Self::outlined(cpu.ip, cpu.fp, cpu.machine, cpu.integer);
            (cpu.fuel, cpu.integer, cpu.float) = (cpu.machine.fuel, 0, 0.0);
            cpu.ip = next.0;
            next.1.map_or(Ok(Flow::Next), |stop| Err(stop.into()))
        }
    }
}

impl<I: Instruction, const MODE: u8> Variant<I, MODE> {
    pub const HANDLER: Option<Handler> = if I::INFO.allows(Mode(MODE)) { Some(handler::<Self>) } else { None };
    const RETRY: Option<Handler> = if matches!(I::INFO.effect, Effect::Calls) { Some(Self::patiently) } else { None };

    #[inline(always)]
    unsafe fn execute(cpu: &mut Cpu) -> Result<Flow, Exit> {
        cpu.ip = cpu.start.offset(size_of::<Handler>() as isize);
        // SAFETY: the module's contract.
        unsafe { I::execute(cpu, Mode(MODE)) }
    }

    /// Returns the next instruction, and the reason to stop before it, if any.
    #[inline(never)]
    unsafe fn outlined(ip: Ip, fp: Frame, machine: &mut Machine, integer: u64) -> (Ip, Option<Stop>) {
        let mut cpu = Cpu::new(ip, fp, machine, 0, integer, 0.0);
        // SAFETY: the module's contract.
        let stop = match unsafe { Self::execute(&mut cpu) } {
            Ok(_) if const { matches!(I::INFO.effect, Effect::Allocates) } && cpu.machine.wants_collection() => {
                Some(Stop::Collect)
            }
            Ok(_) => None,
            Err(Exit::Stop(stop)) => Some(stop),
            Err(Exit::Fault(fault)) => Some(cpu.machine.trap(fault.into())),
            Err(Exit::Retry(_)) => unreachable!("only calls are retried"),
        };
        cpu.machine.fuel += cpu.fuel;
        (cpu.ip, stop)
    }

    #[cold]
    unsafe fn patiently(ip: Ip, fp: Frame, machine: &mut Machine, fuel: isize, integer: u64, _: f64) -> Option<Stop> {
        let mut cpu = Cpu::new(ip, fp, machine, fuel, integer, 0.0);
        // SAFETY: the module's contract.
        let stop = match unsafe { Self::execute(&mut cpu) } {
            Ok(_) => None,
            Err(Exit::Stop(stop)) => Some(stop),
            Err(Exit::Fault(fault)) => Some(cpu.machine.trap(fault.into())),
            Err(Exit::Retry(_)) => unreachable!("a patient call completes"),
        };
        cpu.suspend(stop)
    }
}

impl<First: Step, Rest: Step> Step for (First, Rest) {
    #[inline(always)]
    unsafe fn step(cpu: &mut Cpu) -> Result<Flow, Exit> {
        // SAFETY: the encoder uses a sequence only where its instructions stand in that order.
        unsafe {
            match First::step(cpu)? {
                Flow::Next => Rest::step(cpu),
                flow => Ok(flow),
            }
        }
    }
}

pub(crate) unsafe fn handler<S: Step>(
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
        match S::step(&mut cpu) {
            Ok(Flow::Next | Flow::Return) => cpu.dispatch(),
            Ok(Flow::Jump) => {
                cpu.fuel -= 1;
                if cpu.fuel <= 0 { out_of_fuel(cpu.ip, cpu.fp, cpu.machine, cpu.fuel) } else { cpu.dispatch() }
            }
            Err(Exit::Fault(Fault { check, x, y })) => {
                cpu.machine.fuel = cpu.fuel;
                raise(cpu.start, cpu.fp, cpu.machine, check, x, y)
            }
            Err(Exit::Stop(stop)) => cpu.suspend(Some(stop)),
            Err(Exit::Retry(patiently)) => patiently(cpu.start, cpu.fp, cpu.machine, cpu.fuel, cpu.integer, cpu.float),
        }
    }
}

#[cold]
#[inline(never)]
fn out_of_fuel(ip: Ip, fp: Frame, machine: &mut Machine, fuel: isize) -> Option<Stop> {
    Cpu::new(ip, fp, machine, fuel, 0, 0.0).suspend(Some(Stop::OutOfFuel))
}

#[cold]
#[inline(never)]
fn raise(start: Ip, fp: Frame, machine: &mut Machine, check: fault::Check, x: u64, y: u64) -> Option<Stop> {
    let (fuel, stop) = (machine.fuel, machine.trap(Fault { check, x, y }.into()));
    Cpu::new(start, fp, machine, fuel, 0, 0.0).suspend(Some(stop))
}

impl<'m, 'a> Cpu<'m, 'a> {
    #[inline(always)]
    fn new(ip: Ip, fp: Frame, machine: &'m mut Machine<'a>, fuel: isize, integer: u64, float: f64) -> Self {
        Cpu { ip, start: ip, fp, machine, fuel, integer, float, retry: None }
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
        self.machine.ip = if matches!(stop, Some(Stop::Trapped)) { self.start.offset(1) } else { self.ip };
        (self.machine.fp, self.machine.fuel) = (self.fp, self.fuel);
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
        (self.machine.ip, self.machine.fp) = (self.start.offset(1), self.fp);
        self.machine
    }

    /// The machine, for an operation that may block. The whole instruction must have been decoded.
    #[inline(always)]
    pub fn blocking(&mut self) -> &mut Machine<'a> {
        (self.machine.ip, self.machine.fp) = (self.ip, self.fp);
        self.machine
    }

    /// Where the statistics count an allocation of the running instruction.
    #[inline(always)]
    pub fn row(&mut self, site: operands::Site) -> goesc_runtime::Row {
        self.machine().row(site.id())
    }

    /// Turns an error of the runtime into a panic or a fatal error.
    #[inline(always)]
    pub fn check<T>(&mut self, result: Result<T, impl Into<Trap>>) -> Result<T, Exit> {
        result.map_err(|error| self.machine.trap(error.into()).into())
    }
}
