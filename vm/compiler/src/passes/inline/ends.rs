//! Drops the `EndCall` of each call that can't allocate, since no object can be waiting for it.

use goesc_code::graph::{Graph, Inst};
use goesc_code::{Effect, InlinedId, Op};
use hashbrown::HashSet;

pub fn drop_needless(graph: &mut Graph) {
    // `None` is the function itself.
    let mut allocating = HashSet::<Option<InlinedId>>::new();
    let may_allocate = |inst: &&Inst| matches!(inst.effect(), Effect::Allocates | Effect::Calls);
    for inst in graph.order.iter().flat_map(|&block| &graph.blocks[block].insts).filter(may_allocate) {
        let outward = std::iter::successors(Some(inst.at.inside), |&call| Some(graph.inlined_calls[call?].call.inside));
        outward.take_while(|&call| allocating.insert(call)).for_each(drop);
    }
    for &block in &graph.order {
        graph.blocks[block].insts.retain(|inst| inst.op != Op::EndCall || allocating.contains(&inst.at.inside));
    }
}
