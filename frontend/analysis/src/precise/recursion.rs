//! Finds the functions that may have many frames on one stack.

use goesc_check::graph::components;
use goesc_ir::FuncId;
use goesc_syntax::Id;
use hashbrown::{HashMap, HashSet};

use super::explore::{ContextId, Explorer};

/// Those on a cycle of calls. The world is one more function in the graph, which calls all that it can get hold of.
/// Of the `starters`, it is the machine that makes the call.
pub fn recursive_funcs(explorer: &Explorer, starters: &[FuncId]) -> HashSet<FuncId> {
    let funcs: Vec<_> = explorer.contexts.values().iter().map(|context| context.body.func).collect();
    // A function's node is its first context.
    let mut nodes = HashMap::new();
    funcs.iter().enumerate().for_each(|(context, &func)| _ = nodes.entry(func).or_insert(context));
    let (world, node_of) = (funcs.len(), |context: ContextId| nodes[&funcs[context.index()]]);
    let mut edges = vec![Vec::new(); world + 1];
    let starters: HashSet<_> = starters.iter().collect();
    let open = explorer.contexts.values().iter().filter(|context| context.is_open).map(|context| context.body.func);
    edges[world].extend(open.filter(|func| !starters.contains(func)).map(|func| nodes[&func]));
    for call in explorer.calls.values() {
        edges[call.context.map_or(world, node_of)]
            .extend(call.callees().map(node_of).chain(call.enters_world.then_some(world)));
    }
    let component = components(&edges);
    let is_on_cycle = |&node: &usize| edges[node].iter().any(|&callee| component[callee] == component[node]);
    (0..world).filter(is_on_cycle).map(|node| funcs[node]).collect()
}
