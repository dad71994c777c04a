//! Turns an optimised graph into bytecode: lays out the blocks, gives registers their slots, and encodes.

mod encode;
mod layout;
mod linear;
mod liveness;
mod safepoints;
mod slots;
mod verify;

pub use linear::{Line, Linear};

use super::graph::Graph;
use crate::bytecode::Compiled;
use crate::interpret::profile::Profile;

/// A frame's offsets are 32 bits wide, and no stack could hold more.
pub struct FrameTooLarge;

/// `inspect` sees the final instructions.
pub fn emit(
    mut graph: Graph,
    profile: Option<&mut Profile>,
    inspect: impl FnOnce(&Linear),
) -> Result<Compiled, FrameTooLarge> {
    layout::arrange(&mut graph);
    let liveness = liveness::Liveness::new(&graph);
    let slots = slots::assign(&graph, &liveness)?;
    let safepoints = if cfg!(debug_assertions) { safepoints::of(&graph, &slots) } else { Vec::new() };
    let linear = linear::linearize(&mut graph, &liveness, &slots);
    inspect(&linear);
    Ok(encode::encode(graph, &linear, &liveness, &slots, &safepoints, profile))
}
