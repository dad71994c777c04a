//! What the `Probe` instructions of traced code tell the machine.
//!
//! A probe reads only words that the code has just made or is about to use. So no value lives longer for being shown.

use std::rc::Rc;

use goesc_ir::{FuncId, SiteId, VarId};
use goesc_runtime::Type;
use goesc_syntax::{Pos, index_type};

index_type!(ProbeId);

#[derive(Clone)]
pub enum Probe {
    /// The first instruction of a frame that has other probes.
    OpenFrame,
    /// The last before it returns.
    CloseFrame,
    /// The word is the new value of so many bytes of a variable that lives in registers.
    Set { var: VarId, offset: u32, width: u32 },
    /// The word is the address of a variable that lives in memory.
    Locate { var: VarId, is_captured: bool },
    /// The word is the address of what the site has made: so many values of a type, or else a map or a channel.
    Made { site: SiteId, values: Option<(Type, u64)> },
    /// A call begins, whether or not it is inlined. The word, if there is one, is the closure that it runs.
    Call { func: FuncId, is_inlined: bool, scope: Scope },
    /// A line is about to run.
    Reach { scope: Scope },
    /// A line has run.
    Ran { pos: Pos, scope: Scope },
    /// The innermost call ends. The words are the pointers in its results.
    Return { pos: Pos, results: Scope },
}

/// The variables that can be named at some place, in the order of their declarations.
pub type Scope = Rc<[VarId]>;
