//! Finds the functions that may have many frames on one stack.

use goesc_check::components;
use goesc_ir::FuncId;
use goesc_syntax::Id;
use hashbrown::HashSet;

use super::explore::Explorer;

/// Those on a cycle of calls. The world is one more function in the graph, which calls all that it can get hold of.
/// Of the `entries`, it is the machine that makes the call.
pub fn recursive_funcs(explorer: &Explorer, entries: &[FuncId]) -> HashSet<FuncId> {
    let world = explorer.program.ir().funcs.len();
    let node_of = |context| explorer.contexts[context].body.func.index();
    let mut edges = vec![Vec::new(); world + 1];
    let entries: HashSet<_> = entries.iter().collect();
    edges[world]
        .extend(explorer.called_by_world.keys().filter(|func| !entries.contains(func)).map(|func| func.index()));
    for call in explorer.calls.values() {
        let callees = call.callees.iter().map(|&callee| node_of(callee));
        edges[call.context.map_or(world, node_of)].extend(callees.chain(call.enters_world.then_some(world)));
    }
    let component = components(&edges);
    let is_on_cycle = |&node: &usize| edges[node].iter().any(|&callee| component[callee] == component[node]);
    (0..world).filter(is_on_cycle).map(FuncId::from_index).collect()
}
