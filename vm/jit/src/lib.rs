//! Compiles hot bytecode to machine code.
//!
//! ```text
//! bytecode and its counts → plan → splice → flow graph → ranges → lower → Cranelift → machine code
//! ```
//!
//! Machine code keeps the interpreter's frames. Between calls a frame's registers may live in the processor's, but at
//! every call, and wherever the machine may look, the frame is as the interpreter would have left it. So the collector,
//! tracebacks and `recover` see only one kind of frame, and machine code can be left at any such point by forgetting it.
//!
//! Only [`Plan::new`] looks at the running program. The rest works on a copy, and may run on another thread.

#![forbid(unsafe_code)]

mod alone;
mod body;
mod flow;
mod liveness;
mod loops;
mod lower;
mod plan;
mod ranges;
mod runtime;
mod sites;
mod splice;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};

pub use alone::Alone;
pub use body::Body;
pub use plan::{Plan, Program, Start};
pub use runtime::{MOST_DIRECT_WORDS, Runtime};
pub use sites::{Layout, Reason, Report, Site};

pub struct MachineCode {
    /// They run at any address.
    pub bytes: Vec<u8>,
    pub layout: Layout,
}

/// The code that all units need.
#[derive(Default)]
pub struct Trampolines<Code> {
    /// The way in from Rust: `extern "C" fn(frame, fuel, code) -> fuel` runs a function's machine code. The arguments
    /// are in the frame, and the results take their place.
    pub entry: Code,
    /// Calls [`Runtime::refuel`], and overwrites no register.
    pub refuel: Code,
}

pub struct Compiler {
    isa: OwnedTargetIsa,
    context: Context,
    runtime: Runtime,
}

impl Compiler {
    /// `None` on a host whose machine code has never been tested.
    pub fn new(runtime: Runtime) -> Option<Compiler> {
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        // Cranelift's own optimiser would double the time to compile, and find little that is left.
        for (name, value) in [("opt_level", "none"), ("enable_verifier", verifies), ("unwind_info", "false")] {
            flags.set(name, value).expect("Cranelift has the setting");
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        cfg!(target_arch = "x86_64").then(|| Compiler { isa, context: Context::new(), runtime })
    }

    /// `unit` is the number that the code gives the [`Runtime`]'s functions. `None` if Cranelift can't compile it.
    pub fn compile(&mut self, plan: &Plan, unit: u32) -> Option<MachineCode> {
        let mut graph = splice::splice(plan);
        ranges::simplify(&mut graph, plan);
        self.context.clear();
        let layout = lower::lower(&mut self.context.func, &graph, plan, &self.runtime, unit);
        Some(MachineCode { bytes: self.emit()?, layout })
    }

    pub fn trampolines(&mut self) -> Option<Trampolines<Vec<u8>>> {
        self.context.clear();
        lower::entry_trampoline(&mut self.context.func);
        let entry = self.emit()?;
        self.context.clear();
        lower::refuel_trampoline(&mut self.context.func, &self.runtime);
        Some(Trampolines { entry, refuel: self.emit()? })
    }

    fn emit(&mut self) -> Option<Vec<u8>> {
        let compiled = self.context.compile(&*self.isa, &mut ControlPlane::default());
        debug_assert!(compiled.is_ok(), "{:?}", compiled.err().map(|error| error.inner));
        // A processor too old to round floats would need the C library.
        compiled.ok().filter(|code| code.buffer.relocs().is_empty()).map(|code| code.code_buffer().to_vec())
    }
}
