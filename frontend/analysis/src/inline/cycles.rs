//! Judges the packages that the flags apply to in Go's order, which decides what the functions of a cycle cost.
//!
//! Go goes through the source, depth first, and finds the groups of functions that refer to each other. It judges a
//! group in the order of discovery, and charges a call of a later member as a call. Judging on demand would make the
//! costs depend on which function happens to run first.

use std::convert::Infallible;

use goesc_check::graph::{self, Graph};
use goesc_ir::{Callee, ExprKind, FuncId, Ir, for_each_expr};

use super::Pass;
use super::policy::Verdict;

impl Pass<'_, '_> {
    pub(super) fn judge_subjects(&mut self) {
        for package in self.inliner.subjects.clone() {
            for func in self.lowerer.package_funcs(package).unwrap_or_default() {
                if self.awaits_verdict(func) {
                    let Ok(()) = graph::search(self, func);
                }
            }
        }
    }

    fn awaits_verdict(&self, id: FuncId) -> bool {
        let func = &self.lowerer.ir.funcs[id];
        self.inliner.subjects.contains(&func.package) && func.pos.is_known() && !self.inliner.verdicts.contains_key(&id)
    }
}

/// Which of the subjects' functions refer to which. One is finished when it has its verdict.
impl Graph for Pass<'_, '_> {
    type Node = FuncId;
    /// The functions that it refers to, and then a closure's parent: that edge keeps it in its parent's group.
    type Edges = (std::vec::IntoIter<FuncId>, Option<FuncId>);
    type Error = Infallible;

    fn enter(&mut self, func: FuncId) -> Result<Self::Edges, Infallible> {
        // A function that can't be lowered refers to nothing here, and is reported when it is prepared.
        _ = self.lowerer.lower(func);
        Ok((references(&self.lowerer.ir, func).into_iter(), self.lowerer.ir.funcs[func].parent))
    }

    fn next_target(&mut self, _func: FuncId, (references, parent): &mut Self::Edges) -> Option<FuncId> {
        references.find(|&other| self.awaits_verdict(other)).or_else(|| parent.take())
    }

    fn finish(&mut self, group: &[FuncId]) {
        let declared = group.iter().filter(|&&member| self.lowerer.ir.funcs[member].parent.is_none());
        self.inliner.verdicts.extend(declared.map(|&member| (member, Verdict::Undecided)));
        for &member in group {
            if matches!(self.inliner.verdicts.get(&member), None | Some(Verdict::Undecided)) {
                self.judge(member);
            }
        }
    }
}

fn references(ir: &Ir, func: FuncId) -> Vec<FuncId> {
    let mut found = Vec::new();
    for_each_expr(ir.funcs[func].stmts(), |expr| {
        use ExprKind::{Call, Closure, Func};
        if let Func(func) | Closure { func, .. } | Call { callee: Callee::Static(func), .. } = expr.kind {
            found.push(func);
        }
    });
    found
}
