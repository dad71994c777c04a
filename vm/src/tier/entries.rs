//! The ways in which machine code enters the machine. `goesc_jit::Runtime` says what each is for.
//!
//! Every function here has the same contract: it is called by machine code that the engine is running, at a point where
//! the frames are as complete as the compiler promises for it.

use goesc_code::frame::parameter;
use goesc_jit::{Reason, Report, Runtime};

use super::heat::UnitId;
use super::{Engine, thunks};
use crate::image::{Function, Ip};
use crate::interpret::{self, Fault};
use crate::machine::{Frame, Machine, Stop};

impl Engine<'_> {
    pub(super) fn runtime(&mut self) -> Runtime {
        let Machine { options, front, env, .. } = &mut self.machine;
        let may_bump = front.is_precise() && !(options.statistics || options.verify || options.gc_stress);
        Runtime {
            region_windows: if may_bump { env.heap.regions.windows() as u64 } else { 0 },
            stack_limit: &raw mut self.stack_limit as u64,
            fuel: &raw mut self.machine.registers.fuel as u64,
            initializers: &raw mut self.machine.ledger.initializers as u64,
            refuel_trampoline: &raw mut self.heat.trampolines.refuel as u64,
            engine: &raw mut *self as u64,
            machine_code_offset: Function::MACHINE_CODE_OFFSET as i32,
            enter_slowly: enter_slowly as *const () as u64,
            call_in_bytecode: call_in_bytecode as *const () as u64,
            finish_in_bytecode: finish_in_bytecode as *const () as u64,
            leave_loop: leave_loop as *const () as u64,
            refuel: refuel as *const () as u64,
            fail: fail as *const () as u64,
            step: thunks::step,
            direct: thunks::direct,
        }
    }

    /// Interprets until the call whose frame machine code has at `fp` returns, and leaves its results there.
    unsafe fn finish_call(&mut self, unit: UnitId, fp: Frame, stop: Option<Stop>) -> isize {
        // SAFETY: the module's contract. Nothing has overwritten the frame's header, or freed its memory.
        unsafe {
            self.interpret_down_to(fp.caller().1, stop);
            let results = interpret::delivered_results(&self.machine.registers, self.heat.unit(unit).layout.results);
            results.enumerate().for_each(|(index, result)| fp.set(parameter(index), result));
        }
        self.machine.registers.fuel
    }
}

unsafe extern "C" fn enter_slowly(engine: &mut Engine, fp: Frame, fuel: isize, id: UnitId) -> isize {
    let unit = engine.heat.unit(id);
    let (function, parameters, results) = (unit.function, unit.layout.parameters, unit.layout.results);
    engine.machine.registers.fuel = fuel - function.toll();
    let is_empty = function.toll() > 0 && engine.machine.registers.fuel <= 0;
    // SAFETY: the module's contract. The frame has its header and its arguments, but may have no room for more.
    unsafe {
        if !is_empty && let Some(frame) = engine.call_machine_code(id, fp) {
            (0..results).for_each(|index| fp.set(parameter(index), frame.get(parameter(index))));
            return engine.machine.registers.fuel;
        }
        let (resume, caller) = fp.caller();
        engine.machine.registers.set_place(resume, caller);
        let frame = engine.machine.room_for_call(fp, parameters, function.stack_needed()).unwrap_or_else(|| {
            // The stack is full, unless its limit can be stretched.
            let caller_size = (fp.base() as usize - caller.base() as usize) as u32;
            let frame = engine
                .machine
                .frame_for_call(caller_size, function.stack_needed())
                .unwrap_or_else(|stop| engine.leave(Err(stop)));
            frame.base().copy_from(fp.base(), parameter(parameters) as usize);
            frame
        });
        engine.machine.registers.set_place(function.entry(), frame);
        if is_empty {
            engine.attend(Stop::OutOfFuel);
        }
        // Where no goroutine may be preempted the fuel stays used up, and machine code would only come straight back.
        let may_retry = is_empty && engine.machine.registers.fuel > 0;
        engine.finish_call(id, fp, may_retry.then_some(Stop::Called))
    }
}

unsafe extern "C" fn call_in_bytecode(engine: &mut Engine, fp: Frame, fuel: isize, ip: Ip) -> isize {
    engine.machine.registers.fuel = fuel;
    // SAFETY: the module's contract.
    unsafe {
        engine.machine.registers.set_place(ip, fp);
        // An initialiser that has to run first returns to the call itself.
        while engine.machine.registers.place().0 == ip {
            engine.interpret_down_to(fp, None);
        }
    }
    engine.machine.registers.fuel
}

unsafe extern "C" fn finish_in_bytecode(engine: &mut Engine, fp: Frame, unit: UnitId, report: &Report) -> isize {
    // SAFETY: the module's contract.
    unsafe {
        engine.take_over(unit, fp, report);
        engine.finish_call(unit, fp, None)
    }
}

unsafe extern "C" fn leave_loop(engine: &mut Engine, fp: Frame, unit: UnitId, report: &Report) {
    // SAFETY: the module's contract.
    unsafe { engine.take_over(unit, fp, report) };
}

unsafe extern "C" fn fail(engine: &mut Engine, fp: Frame, unit: UnitId, report: &Report) -> ! {
    // SAFETY: the module's contract.
    unsafe {
        let Reason::Failed(check) = engine.take_over(unit, fp, report).reason else {
            unreachable!("the site is a check's")
        };
        let [x, y] = check.as_bounds().map_or([0; 2], |_| report.compared.map(|word| word.assume_init()));
        let (ip, frame) = engine.machine.registers.place();
        engine.machine.registers.set_place(ip.offset(1), frame);
        let stop = engine.machine.scheduler.trap(Fault { check, x, y });
        engine.leave(Err(stop))
    }
}

unsafe extern "C" fn refuel(engine: &mut Engine, fp: Frame, ip: Ip) {
    // SAFETY: the module's contract.
    unsafe {
        engine.machine.registers.set_place(ip, fp);
        engine.attend(Stop::OutOfFuel);
    }
    engine.install_finished();
}
