//! A function on one line, as `-m=2` shows it after `can inline`.

use goesc_ir::{ExprKind, Func, Stmt, StmtKind, VarId};

use super::text::Printer;

impl Printer<'_> {
    pub fn function(&self, func: &Func) -> String {
        let types = |vars: &[VarId]| -> Vec<String> {
            vars.iter().map(|&var| self.ty(self.ir.vars[var].ty, self.ir.vars[var].pos)).collect()
        };
        let mut params = types(&func.params);
        if func.variadic
            && let Some(last) = params.last_mut()
        {
            *last = last.replacen("[]", "...", 1);
        }
        let receiver = if func.has_receiver { format!("method({}) ", params.remove(0)) } else { String::new() };
        let results = match &types(&func.results)[..] {
            [] => String::new(),
            [only] => format!(" {only}"),
            several => format!(" ({})", several.join(", ")),
        };
        format!("{receiver}func({}){results} {}", params.join(", "), self.block(func.stmts()))
    }

    fn block(&self, stmts: &[Stmt]) -> String {
        let mut texts = Vec::new();
        self.statements(stmts, &mut texts);
        format!("{{ {} }}", texts.join("; "))
    }

    fn statements(&self, stmts: &[Stmt], out: &mut Vec<String>) {
        for (index, stmt) in stmts.iter().enumerate() {
            let later = &stmts[index + 1..];
            match &stmt.kind {
                _ if is_init(stmt, later) => {}
                StmtKind::Label(_) => {}
                StmtKind::Declare(var) if has_value(*var, later) => {}
                StmtKind::Declare(var) => out.push(format!("{} = <nil>", self.var(*var))),
                StmtKind::Block(stmts) => self.statements(stmts, out),
                StmtKind::If { condition, then, otherwise } => {
                    let otherwise = (!otherwise.is_empty()).then(|| format!(" else {}", self.block(otherwise)));
                    out.push(format!(
                        "if {} {}{}",
                        self.expr(condition),
                        self.block(then),
                        otherwise.unwrap_or_default()
                    ));
                }
                _ => out.push(self.stmt(stmt)),
            }
        }
    }
}

/// The init statement of an `if`, `for` or `switch` runs before it, but is written after its keyword. Go omits it.
fn is_init(stmt: &Stmt, later: &[Stmt]) -> bool {
    use StmtKind::*;
    let owner = later.iter().find(|next| matches!(next.kind, If { .. } | For(_) | Switch(_) | TypeSwitch(_)));
    owner.is_some_and(|owner| owner.pos < stmt.pos)
}

/// Whether the statement that declares `var` also gives it a value.
fn has_value(var: VarId, later: &[Stmt]) -> bool {
    let is_it = |target: &goesc_ir::Expr| matches!(target.kind, ExprKind::Var(other) if other == var);
    match later.iter().map(|next| &next.kind).find(|kind| !matches!(kind, StmtKind::Declare(_))) {
        Some(StmtKind::Assign { targets, defines: true, .. }) => targets.iter().any(is_it),
        Some(StmtKind::AssignOk { value, ok, .. }) => is_it(value) || is_it(ok),
        _ => false,
    }
}
