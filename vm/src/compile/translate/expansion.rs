//! Inlining beyond Go's: the body of a small callee is translated in place of its call.
//!
//! This comes after escape analysis, and each site keeps its placement, so no count changes. The callee's frame objects
//! simply lie in its caller's frame.

use goesc_ir::{FuncId, FuncKind};

use super::Translator;
use super::function::Entry;
use super::value::{Value, Values};
use crate::compile::graph::Arg;

/// The largest callee, in nodes of the tree, at a call in a loop and at any other.
pub const LARGEST_IN_LOOP: usize = 200;
const LARGEST_ELSEWHERE: usize = 100;
/// The nodes that one function may gain.
pub const BUDGET: usize = 800;
pub const DEEPEST: usize = 2;

impl Translator<'_, '_> {
    /// Whether `func` may run often enough for its calls outside loops to be worth the time to compile.
    pub(super) fn may_be_hot(&self, id: FuncId) -> bool {
        let func = &self.ir.funcs[id];
        let runs_once = func.kind == FuncKind::Initializer || func.name == "main.main";
        func.kind == FuncKind::Wrapper || !runs_once && (func.instance || self.context.program.is_user_code(id))
    }

    /// Takes the callee's size from the budget, if it is to be expanded here.
    pub(super) fn decide_to_expand(&mut self, callee: FuncId) -> bool {
        let largest = if self.loop_depth > 0 { LARGEST_IN_LOOP } else { LARGEST_ELSEWHERE * usize::from(self.is_hot) };
        let size = self.survey.expandable.get(&callee).copied().flatten();
        let size = size.filter(|&size| size <= largest.min(self.budget) && self.exits.len() < DEEPEST);
        self.budget -= size.unwrap_or(0);
        size.is_some()
    }

    /// Large arguments have been copied.
    pub(super) fn expand(&mut self, callee: FuncId, params: Vec<Value>) -> Values {
        let func = &self.ir.funcs[callee];
        let outer = (
            std::mem::take(&mut self.vars),
            std::mem::take(&mut self.labels),
            std::mem::take(&mut self.evaluated),
            std::mem::take(&mut self.results),
            std::mem::take(&mut self.entry_flags),
            std::mem::take(&mut self.buffers),
            std::mem::take(&mut self.merged),
        );
        let (start, end) = (self.builder.block(), self.builder.block());
        self.builder.start(start);
        self.exits.push(end);
        self.inside(callee, |this| {
            this.move_to(func.pos);
            let results = func.results.iter().map(|_| None).collect();
            this.bind(callee, func, Entry { params, results, closure: Arg::ZERO.into() });
            this.statements(func.stmts());
        });
        self.exits.pop();
        self.builder.start(end);
        self.builder.zero_at_start(start, &self.entry_flags);
        let values =
            func.results.iter().map(|&var| (self.read_variable(var), self.ir.vars[var].ty)).collect::<Vec<_>>();
        (self.vars, self.labels, self.evaluated, self.results, self.entry_flags, self.buffers, self.merged) = outer;
        values.into_iter().map(|(value, ty)| self.snapshot(value, ty)).collect()
    }
}
