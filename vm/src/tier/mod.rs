//! The native tier: runs hot functions and loops as machine code, and the rest in the interpreter.
//!
//! The two call each other on the Rust stack. Whenever either calls the runtime, every Go frame is complete, and what
//! is on the Rust stack only saves time. So when a goroutine blocks, panics or nests too deeply, all of that is dropped
//! with one long jump, and the goroutine later goes on in bytecode until it meets a call or a loop that has machine code.
//!
//! No function here that runs Go code may own anything with a destructor.

mod entries;
mod heat;
mod perf_map;
mod thunks;
mod workshop;

use std::ops::ControlFlow;

use goesc_code::Source;
use goesc_jit::{Reason, Report, Site, Start};
use sjlj2::{JumpPoint, catch_long_jump};

use crate::image::Ip;
use crate::interpret;
use crate::machine::{Frame, Machine, Stop};
use heat::{Heat, UnitId};

/// The Go stack that one entry to machine code may fill. It bounds what that takes of the Rust stack.
const MOST_BYTES_PER_ENTRY: usize = 64 << 10;
/// The Rust stack that all the entries under way may take.
const MOST_RUST_STACK_BYTES: usize = 1 << 20;

/// Machine code holds its address, so it stays where it is while it runs.
pub struct Engine<'a> {
    pub machine: Machine<'a>,
    heat: Heat,
    /// Where the frames of the running machine code must end.
    stack_limit: usize,
    /// The outermost loop: how to jump back to it, where its Rust frame is, and what it is to do then.
    outermost: *mut (),
    outermost_frame: usize,
    after_jump: Result<(), Stop>,
}

fn rust_stack_position() -> usize {
    let marker = 0_u8;
    &raw const marker as usize
}

impl<'a> Engine<'a> {
    pub fn new(mut machine: Machine<'a>) -> Self {
        let heat = Heat::new(&machine.options);
        machine.image.periods = heat.periods();
        Engine {
            machine,
            heat,
            stack_limit: 0,
            outermost: std::ptr::null_mut(),
            outermost_frame: 0,
            after_jump: Ok(()),
        }
    }

    /// Runs the program to its end.
    pub fn run(&mut self) {
        let launcher = self.machine.image.function(Source::Launcher);
        self.after_jump = interpret::first_to_run(&mut self.machine, launcher).and_then(|_| self.machine.start());
        self.outermost_frame = rust_stack_position();
        while let ControlFlow::Break(_) = catch_long_jump(|point| self.run_outermost(point)) {}
    }

    fn run_outermost(&mut self, point: JumpPoint) {
        self.outermost = point.as_raw();
        let mut next = self.after_jump;
        while next != Err(Stop::Exited) {
            // SAFETY: the machine has dealt with the last stop, and the next is true of the running goroutine.
            next = unsafe {
                match next.err().unwrap_or_else(|| interpret::run(&mut self.machine)) {
                    stop @ (Stop::Called | Stop::Looped) => self.try_machine_code(stop).map_or(Ok(()), Err),
                    stop => self.machine.handle(stop),
                }
            };
        }
    }

    /// Interprets until a call returns to `floor`, whose machine code is waiting. A `stop` is dealt with first.
    ///
    /// # Safety
    /// The machine has the place of a goroutine whose frames are complete, and `floor` is among them.
    unsafe fn interpret_down_to(&mut self, floor: Frame, mut stop: Option<Stop>) {
        let outer = std::mem::replace(&mut self.machine.registers.floor, floor);
        loop {
            // SAFETY: the caller's promise.
            unsafe {
                match stop.take().unwrap_or_else(|| interpret::run(&mut self.machine)) {
                    Stop::Returned => break,
                    pause @ (Stop::Called | Stop::Looped) => stop = self.try_machine_code(pause),
                    other => self.attend(other),
                }
            }
        }
        self.machine.registers.floor = outer;
    }

    /// Deals with a stop above waiting machine code. It returns only if the goroutine simply goes on from its place.
    ///
    /// # Safety
    /// The stop is true of the running goroutine, whose frames are complete.
    unsafe fn attend(&mut self, stop: Stop) {
        let goroutine = self.machine.scheduler.current;
        let keeps_frames = matches!(stop, Stop::OutOfFuel | Stop::Collect | Stop::Waited | Stop::Blocked);
        // SAFETY: the caller's promise.
        unsafe {
            let next = if keeps_frames { self.machine.handle(stop) } else { Err(stop) };
            if next.is_err() || self.machine.scheduler.current != goroutine {
                self.leave(next);
            }
        }
    }

    /// Drops all the machine code that is under way.
    ///
    /// # Safety
    /// The frames are complete, and `next` is what the machine has left to deal with.
    unsafe fn leave(&mut self, next: Result<(), Stop>) -> ! {
        (self.after_jump, self.machine.registers.floor) = (next, Frame::NONE);
        // SAFETY: `run_outermost` is under way, and nothing above it has a destructor.
        unsafe { JumpPoint::from_raw(self.outermost).long_jump(0) }
    }

    /// Runs the machine code for the place where the interpreter has paused, if there is any and its frames fit.
    ///
    /// # Safety
    /// The pause is true of the running goroutine.
    unsafe fn try_machine_code(&mut self, pause: Stop) -> Option<Stop> {
        let (ip, fp) = self.machine.registers.place();
        let unit = self.heat.unit_at(ip, pause).or_else(|| self.warm(ip, pause))?;
        // SAFETY: the caller's promise. The code was compiled for this place.
        unsafe { if pause == Stop::Called { self.run_function(unit, fp) } else { self.run_loop(unit, fp) } }
    }

    unsafe fn run_function(&mut self, id: UnitId, fp: Frame) -> Option<Stop> {
        // SAFETY: the function is about to start, in this frame.
        unsafe {
            let frame = self.call_machine_code(id, fp)?;
            interpret::deliver_results(&mut self.machine.registers, frame, self.heat.unit(id).layout.results);
        }
        (self.machine.registers.place().1 == self.machine.registers.floor).then_some(Stop::Returned)
    }

    /// Makes a call whose fuel has been burnt, if the stack has room. Returns the frame that its results are in.
    ///
    /// # Safety
    /// The frame is the innermost, and has its header and its arguments.
    #[inline(always)]
    unsafe fn call_machine_code(&mut self, id: UnitId, fp: Frame) -> Option<Frame> {
        let unit = self.heat.unit(id);
        let (function, code, needed) = (unit.function, unit.code, unit.layout.stack_needed as usize);
        // SAFETY: the caller's promise. The trampoline has this type, but ignores the engine. Passing that tells Rust
        // that the code may use it.
        unsafe {
            let frame = self.machine.room_for_call(fp, unit.layout.parameters, needed)?;
            self.machine.registers.set_place(function.entry(), frame);
            let trampoline: extern "C" fn(Frame, isize, usize, *mut Engine) -> isize =
                std::mem::transmute(self.heat.trampolines.entry);
            let outer = self.set_limits(frame, needed, Stop::Called);
            // The code burns the fuel for its call once more.
            self.machine.registers.fuel = trampoline(frame, self.machine.registers.fuel + function.toll(), code, self);
            self.stack_limit = outer;
            Some(frame)
        }
    }

    unsafe fn run_loop(&mut self, id: UnitId, fp: Frame) -> Option<Stop> {
        let needed = self.heat.unit(id).layout.stack_needed as usize;
        if self.machine.has_room_at(fp, needed) {
            // SAFETY: a loop's code has this type, but for the engine, as above.
            unsafe {
                let code: extern "C" fn(Frame, isize, *mut Engine) = std::mem::transmute(self.heat.unit(id).code);
                let outer = self.set_limits(fp, needed, Stop::Looped);
                code(fp, self.machine.registers.fuel, self);
                self.stack_limit = outer;
            }
        }
        None
    }

    /// Prepares to enter machine code at the machine's place, and returns the limit to restore afterwards. If the Rust
    /// stack is too deep, the outermost loop enters it instead.
    #[inline(always)]
    unsafe fn set_limits(&mut self, fp: Frame, needed: usize, pause: Stop) -> usize {
        if self.outermost_frame.abs_diff(rust_stack_position()) > MOST_RUST_STACK_BYTES {
            // SAFETY: the caller's frames are complete, and the pause is true of them.
            unsafe { self.leave(Err(pause)) };
        }
        let limit = self.machine.registers.window_end().min(fp.base() as usize + needed.max(MOST_BYTES_PER_ENTRY));
        std::mem::replace(&mut self.stack_limit, limit)
    }

    /// Completes the frames that machine code has left at a site, and makes that the machine's place.
    ///
    /// # Safety
    /// The unit's code was entered with `fp`, and has reached the site.
    unsafe fn take_over(&mut self, id: UnitId, fp: Frame, &Report { site, fuel, .. }: &Report) -> Site {
        let (layout, registers) = (&self.heat.unit(id).layout, &mut self.machine.registers);
        let site = layout.sites[site];
        // SAFETY: the caller's promise.
        unsafe {
            let frame_at = |offset| Frame::at(fp.address(offset));
            layout
                .headers(site)
                .for_each(|(offset, resume, caller)| frame_at(offset).link(Ip::of_target(resume), frame_at(caller)));
            let frame = frame_at(layout.frame_of(site));
            let [integer, float] = site.accumulators.map(|register| register.map_or(0, |register| frame.get(register)));
            (registers.fuel, registers.accumulators) = (fuel, (integer, f64::from_bits(float)));
            registers.set_place(Ip::of_target(site.ip), frame);
        }
        if site.reason == Reason::Untried {
            self.note_untried(id);
        }
        site
    }

    fn start_at(&self, ip: Ip, pause: Stop) -> Start {
        if pause == Stop::Called {
            Start::Entry
        } else {
            Start::Loop(self.machine.image.function_at(ip).linked().offset(ip))
        }
    }
}
