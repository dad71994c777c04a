//! Makes a graph run fewer instructions.
//!
//! Needs: a graph whose registers may be set many times.
//! Ensures: each register is set once, and each constant stands where its instruction can take one. No allocation,
//! call, store or panic is added, dropped or reordered, so the program's output and its counts don't change.

mod dead_code;
mod flow;
mod fold;
mod hoist;
mod memory;
mod select;
mod simplify;
mod single_assignment;

use super::graph::Graph;

/// Folding a branch can turn more registers into constants; rounds past this many find next to nothing.
const MOST_ROUNDS: usize = 3;

pub fn optimize(graph: &mut Graph) {
    flow::tidy(graph);
    for copying in [flow::Copying::Tests, flow::Copying::Tails] {
        flow::copy_small_blocks(graph, copying);
        flow::tidy(graph);
    }
    single_assignment::convert(graph);
    for _ in 0..MOST_ROUNDS {
        if !simplify::simplify(graph) {
            break;
        }
        flow::tidy(graph);
    }
    select::fuse_indexing(graph);
    dead_code::remove(graph);
    select::drop_repeated_checks(graph);
    select::load_constants(graph);
    select::set_defaults_early(graph);
    hoist::hoist_invariants(graph);
}
