//! Finds the unread functions that may share a string which Go's summary says they don't keep.
//!
//! If all but one part of a concatenation are empty, that part is the result, unless it is on the stack: then it is
//! copied. Go's analysis counts on that. So an argument in a region would cost a copy each time, where one in the heap
//! costs none, and it is better left in the heap.

use goesc_check::TypeId;
use goesc_ir::{Callee, ExprKind, FuncId, StmtKind, for_each_expr, for_each_stmt};
use hashbrown::HashSet;

use super::explore::Explorer;
use super::extract::is_text;
use super::graph::Node;
use crate::Program;

/// A function that leads to more than this many is taken to have such a concatenation.
const MOST_SEARCHED: usize = 16;

pub fn is_string(program: &Program, leaf: TypeId) -> bool {
    program.types().basic(leaf).is_some_and(|basic| basic.is_string())
}

impl Explorer<'_, '_> {
    /// Whether `func` may make an argument, which is a `leaf`, the result of a concatenation.
    pub fn may_share(&mut self, func: FuncId, arg: Node, leaf: TypeId) -> bool {
        if !is_string(self.program, leaf) || arg == Node::NOTHING || arg == Node::WORLD {
            return false;
        }
        let joins = self.shelf.joins_text.get(&func).copied().unwrap_or_else(|| self.reaches_join(func));
        self.shelf.joins_text.insert(func, joins);
        joins
    }

    /// Looks for a concatenation without a constant part, in all the functions that `first` can hand a string to.
    /// An indirect call needs no following, since its arguments escape.
    fn reaches_join(&mut self, first: FuncId) -> bool {
        let (mut pending, mut seen) = (vec![first], HashSet::<FuncId>::from_iter([first]));
        while let Some(id) = pending.pop() {
            let (ir, types) = (self.program.ir(), self.program.types());
            let mut inputs = ir.funcs[id].params.iter().chain(&ir.funcs[id].captures);
            if !inputs.any(|&var| types.has_pointers(ir.vars[var].ty)) || self.program.prepare(id).is_err() {
                continue;
            }
            let (body, mut joins) = (self.program.ir().funcs[id].stmts(), false);
            for_each_stmt(body, |stmt| {
                joins |= matches!(&stmt.kind, StmtKind::Update { value, site: Some(_), .. } if !is_text(value));
            });
            for_each_expr(body, |expr| match &expr.kind {
                ExprKind::Concat { parts, .. } => joins |= !parts.iter().any(is_text),
                ExprKind::Call { callee: Callee::Static(func), .. } | ExprKind::Closure { func, .. } => {
                    pending.extend(seen.insert(*func).then_some(*func));
                }
                _ => {}
            });
            if joins || seen.len() > MOST_SEARCHED {
                return true;
            }
        }
        false
    }
}
