//! Checks what the analysis took for granted about the code that it didn't read, once such code is about to run.

use goesc_ir::{Callee, ExprKind, FuncId, GlobalId, for_each_expr};

use goesc_check::PackageId;
use hashbrown::HashSet;

use super::explore::Explorer;
use crate::Program;

/// What the analysis of a whole program rests on.
pub struct Claims {
    /// The functions that may run, and whose bodies were read.
    read: HashSet<FuncId>,
    /// Those of them that were judged as if they could be called with anything.
    called_by_world: HashSet<FuncId>,
    /// The package variables that the world was taken to have no name for.
    followed: HashSet<GlobalId>,
    visible: HashSet<PackageId>,
}

impl Claims {
    /// `None` unless the explorer has seen a whole program.
    pub fn of(explorer: &Explorer) -> Option<Claims> {
        Some(Claims {
            read: explorer.contexts.values().iter().map(|context| context.body.func).collect(),
            called_by_world: explorer.called_by_world.keys().copied().collect(),
            followed: explorer.globals.keys().copied().collect(),
            visible: explorer.visible.clone()?,
        })
    }

    /// What the analysis has missed, given that `id` runs. It has been prepared.
    pub fn oversight(&self, program: &Program, id: FuncId) -> Option<String> {
        let (ir, mut named) = (program.ir(), None);
        let func = &ir.funcs[id];
        if self.read.contains(&id) {
            return None;
        } else if program.is_user_code(id) && !self.visible.contains(&func.package) {
            return Some(format!("a call of {}", func.name));
        }
        let has_known_callers = |func: &FuncId| {
            let is_hidden = program.is_user_code(*func) && !self.visible.contains(&ir.funcs[*func].package);
            is_hidden && self.read.contains(func) && !self.called_by_world.contains(func)
        };
        for_each_expr(func.stmts(), |expr| match &expr.kind {
            ExprKind::Call { callee: Callee::Static(func) | Callee::Dictionary(func), .. }
            | ExprKind::Func(func)
            | ExprKind::Closure { func, .. }
                if has_known_callers(func) =>
            {
                named = Some(&ir.funcs[*func].name);
            }
            ExprKind::Global(global) if self.followed.contains(global) => named = Some(&ir.globals[*global].name),
            _ => {}
        });
        named.map(|name| format!("a use of {name} by {}", func.name))
    }
}
