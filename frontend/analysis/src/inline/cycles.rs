//! Judges the packages that the flags apply to in Go's order, which decides what the functions of a cycle cost.
//!
//! Go goes through the source, depth first, and finds the groups of functions that refer to each other. It judges a
//! group in the order of discovery, and charges a call of a later member as a call. Judging on demand would make the
//! costs depend on which function happens to run first.

use goesc_ir::{Callee, ExprKind, FuncId, Ir, for_each_expr};
use hashbrown::HashMap;

use super::Pass;
use super::policy::Verdict;

#[derive(Default)]
struct Search {
    /// Found, and not judged yet.
    open: Vec<FuncId>,
    positions: HashMap<FuncId, usize>,
}

impl Pass<'_, '_> {
    pub(super) fn judge_subjects(&mut self) {
        let mut search = Search::default();
        for package in self.inliner.subjects.clone() {
            for func in self.lowerer.package_funcs(package).unwrap_or_default() {
                self.discover(func, &mut search);
            }
        }
    }

    /// Returns the earliest open position that `func` leads back to.
    fn discover(&mut self, func: FuncId, search: &mut Search) -> Option<usize> {
        let found = &self.lowerer.ir.funcs[func];
        if !self.inliner.subjects.contains(&found.package)
            || !found.pos.is_known()
            || self.inliner.verdicts.contains_key(&func)
        {
            return None;
        }
        let position = search.open.len();
        if let Err(taken) = search.positions.try_insert(func, position) {
            return Some(*taken.entry.get());
        }
        search.open.push(func);
        _ = self.lowerer.lower(func);
        let referred = references(&self.lowerer.ir, func);
        let earliest = referred.into_iter().filter_map(|other| self.discover(other, search)).min();
        // A closure belongs to its parent's group.
        if self.lowerer.ir.funcs[func].parent.is_some() || earliest.is_some_and(|earliest| earliest < position) {
            return earliest;
        }
        let group = search.open.split_off(position);
        let declared = group.iter().filter(|&&member| self.lowerer.ir.funcs[member].parent.is_none());
        self.inliner.verdicts.extend(declared.map(|&member| (member, Verdict::Undecided)));
        for member in group {
            if matches!(self.inliner.verdicts.get(&member), None | Some(Verdict::Undecided)) {
                self.judge(member);
            }
        }
        None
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
