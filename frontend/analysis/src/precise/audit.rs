//! Checks what the analysis took for granted about the code that it didn't read, once such code is about to run.

use goesc_ir::{Callee, ExprKind, FuncId, for_each_expr};

use super::Findings;
use super::explore::{Explorer, Knowledge};
use crate::Program;

impl Explorer<'_, '_> {
    pub fn record_claims(&self, findings: &mut Findings) {
        let is_read = |(&func, known): (&FuncId, &Knowledge)| matches!(known, Knowledge::Read(_)).then_some(func);
        findings.read = self.knowledge.iter().filter_map(is_read).collect();
        findings.called_by_world = self.called_by_world.keys().copied().collect();
        findings.followed = self.globals.keys().copied().collect();
        findings.visible = self.visible.clone();
    }
}

impl Findings {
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
            program.is_user_code(*func) && self.read.contains(func) && !self.called_by_world.contains(func)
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
