//! What machine code needs of the machine: addresses, all of which last for the run.

use goesc_code::{Mode, Op};

/// The inputs of an instruction whose work is called directly fit the processor's registers.
pub const MOST_DIRECT_WORDS: usize = 5;

/// Each function is `extern "C"`, and takes `engine` before the parameters that are shown. One that can't let the code
/// go on never returns.
#[derive(Clone, Copy)]
pub struct Runtime {
    pub engine: u64,
    /// A word: the end of the memory that frames may take.
    pub stack_limit: u64,
    /// A word: the fuel, while `refuel` or `direct` work runs.
    pub fuel: u64,
    /// A `u32` that isn't zero while nothing is counted.
    pub initializers: u64,
    /// The table of the regions' windows. Zero if the runtime must see what is put in a region, to count or check it.
    pub region_windows: u64,
    /// Where a function has the address of its machine code, or zero.
    pub machine_code_offset: i32,
    /// `(frame, fuel, unit) -> fuel` makes a call that lacks fuel or room. The results replace the arguments.
    pub enter_slowly: u64,
    /// `(frame, fuel, ip) -> fuel` has the interpreter run the call instruction at `ip`, up to its return.
    pub call_in_bytecode: u64,
    /// `(frame, unit, report) -> fuel` has the interpreter finish the call. It leaves results as `enter_slowly` does.
    pub finish_in_bytecode: u64,
    /// `(frame, unit, report)` makes the exit of a loop the interpreter's place.
    pub leave_loop: u64,
    /// `(frame, unit, report)` raises the panic of a failed check.
    pub fail: u64,
    /// `(frame, ip)` is for a frame that has run out of fuel just before `ip`.
    pub refuel: u64,
    /// A word: where [`Trampolines::refuel`](crate::Trampolines::refuel) has been put.
    pub refuel_trampoline: u64,
    /// Finds `(frame, fuel, ip) -> fuel`, which runs the instruction at `ip` on the frame's registers.
    pub step: fn(Op, Mode) -> u64,
    /// Finds `(inputs...) -> (word, word)`, for an instruction that neither fails nor looks at frames. The address of the
    /// frame follows the inputs, if there is room.
    pub direct: fn(Op) -> Option<u64>,
}
