//! The passes that make a graph run fewer instructions, as a table.
//!
//! Needs: a graph whose registers may be set many times.
//! Ensures: each register is set once, and each constant stands where its instruction can take one. No allocation,
//! store or panic is added, dropped or reordered, so the program's output and its counts don't change.

mod dead_code;
mod flow;
mod fold;
mod hoist;
pub mod inline;
mod memory;
mod select;
mod simplify;
mod single_assignment;

use goesc_analysis::Program;
use goesc_check::Checked;
use goesc_code::Source;
use goesc_code::graph::Graph;

use crate::Compiler;
use crate::verify::Form;

pub struct Pass {
    /// What `tool dump graph --after` calls it.
    pub name: &'static str,
    run: Run,
    /// What the graph is like afterwards. A debug build checks that.
    pub form: Form,
}

enum Run {
    OnGraph(fn(&mut Graph)),
    WithCompiler(fn(&mut Graph, &Compiler)),
    WithProgram(fn(&mut Graph, &mut Compiler, &mut Program, Source) -> Checked<()>),
}

impl Pass {
    pub fn run(
        &self,
        graph: &mut Graph,
        compiler: &mut Compiler,
        program: &mut Program,
        source: Source,
    ) -> Checked<()> {
        match self.run {
            Run::OnGraph(run) => run(graph),
            Run::WithCompiler(run) => run(graph, compiler),
            Run::WithProgram(run) => run(graph, compiler, program, source)?,
        }
        Ok(())
    }
}

/// In the order in which they run. Those from `returns` on serve only the bytecode.
#[rustfmt::skip]
pub const PASSES: [Pass; 13] = {
    use Form::*;
    use Run::*;
    [
        Pass { name: "inline", run: WithProgram(inline::inline_calls), form: Variables },
        Pass { name: "tidy", run: OnGraph(flow::tidy), form: Variables },
        Pass { name: "copy-tests", run: OnGraph(flow::copy_tests), form: Variables },
        Pass { name: "copy-tails", run: OnGraph(flow::copy_tails), form: Variables },
        Pass { name: "ssa", run: OnGraph(single_assignment::convert), form: SingleAssignment },
        Pass { name: "simplify", run: WithCompiler(simplify::simplify), form: SingleAssignment },
        Pass { name: "indexing", run: OnGraph(select::fuse_indexing), form: SingleAssignment },
        Pass { name: "dead-code", run: OnGraph(dead_code::remove), form: SingleAssignment },
        Pass { name: "checks", run: OnGraph(select::drop_repeated_checks), form: SingleAssignment },
        Pass { name: "returns", run: WithCompiler(select::choose_returns), form: SingleAssignment },
        Pass { name: "constants", run: OnGraph(select::load_constants), form: Encodable },
        Pass { name: "defaults", run: OnGraph(select::set_defaults_early), form: Encodable },
        Pass { name: "hoist", run: OnGraph(hoist::hoist_invariants), form: Encodable },
    ]
};
