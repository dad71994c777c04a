//! Writes the table of the variables that a frame's slots stand for.

use goesc_code::graph::Graph;
use goesc_code::variables::{Binding, Variables};

use super::linear::Linear;
use super::liveness::Liveness;
use super::slots::Slots;
use super::tables::live_offsets;

/// A value that is only on its way into a variable gets that name: the array that `append` has just grown, say.
pub fn name_phi_inputs(Graph { order, blocks, names, .. }: &mut Graph) {
    let mut changed = !names.is_empty();
    while std::mem::take(&mut changed) {
        for phi in order.iter().rev().flat_map(|&block| &blocks[block].phis) {
            for input in phi.inputs.iter().filter_map(|(_, arg)| arg.reg()) {
                if names.of(input).is_empty() && !names.of(phi.out).is_empty() {
                    names.pass_on(phi.out, input);
                    changed = true;
                }
            }
        }
    }
}

/// `offsets` has the place of each line in the code.
pub fn describe(graph: &Graph, linear: &Linear, liveness: &Liveness, slots: &Slots, offsets: &[u32]) -> Variables {
    let mut bindings = Vec::new();
    if !graph.names.is_empty() {
        for (reg, spans) in liveness.spans.iter() {
            for offsets in live_offsets(spans, linear, offsets) {
                let bind = |&name| Binding { offsets: offsets.clone(), slot: slots.of[reg], name };
                bindings.extend(graph.names.of(reg).iter().map(bind));
            }
        }
    }
    Variables { bindings }
}
