//! Lets a function be compiled with no machine to run it, for tests and benchmarks.

use goesc_code::{Bytecode, profile};

use crate::{Body, Program, Runtime};

/// A program that is one function, which has never run. Every static is at the same made-up address.
pub struct Alone<'b>(pub &'b Bytecode);

impl Program for Alone<'_> {
    fn body(&self, function: u64, _: usize) -> Option<Body> {
        (function == 0).then(|| {
            let code = self.0.encode(&vec![0; self.0.lines.len()], |_| 1 << 20, 0);
            let entry = code.as_ptr() as u64;
            Body::new(entry, profile::decode(&code, entry, &self.0.shapes()), &self.0.metadata, self.0.toll() > 0, 0)
        })
    }

    fn method(&self, _: u64, _: u32) -> u64 {
        unreachable!("no call has reached a method")
    }

    fn has_machine_code(&self, _: u64) -> bool {
        true
    }
}

impl Runtime {
    /// Code that is compiled with this must not call the runtime.
    pub const UNCONNECTED: Runtime = Runtime {
        engine: 0,
        stack_limit: 0,
        fuel: 0,
        initializers: 0,
        region_windows: 0,
        machine_code_offset: 0,
        enter_slowly: 0,
        call_in_bytecode: 0,
        finish_in_bytecode: 0,
        leave_loop: 0,
        fail: 0,
        refuel: 0,
        refuel_trampoline: 0,
        step: |_, _| 0,
        direct: |_| None,
    };
}
