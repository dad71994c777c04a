//! Turns an optimised graph into bytecode: lays out the blocks and the frame, and writes the tables that describe both.

mod layout;
mod linear;
mod liveness;
mod safepoints;
mod slots;
mod tables;
mod variables;
mod verify;

use goesc_code::Bytecode;
use goesc_code::graph::Graph;

use crate::CompileError;

pub fn emit(mut graph: Graph) -> Result<Bytecode, CompileError> {
    layout::arrange(&mut graph);
    variables::name_phi_inputs(&mut graph);
    let liveness = liveness::Liveness::new(&graph);
    let slots = slots::assign(&graph, &liveness)?;
    let safepoints = if cfg!(debug_assertions) { safepoints::of(&graph, &slots) } else { Vec::new() };
    let linear = linear::linearize(&mut graph, &liveness, &slots);
    let (offsets, metadata) = tables::describe(&graph, &linear, &liveness, &slots);
    debug_assert_eq!(verify::verify(&linear, &metadata, &offsets, graph.params.len()), Ok(()));
    debug_assert_eq!(safepoints::check(&safepoints, &linear, &metadata, &offsets), Ok(()));
    Ok(Bytecode { lines: linear.into_lines(), offsets, metadata })
}
