//! Removes the closures that inlining has left without a use, so that what they captured is free of them.

use goesc_ir::*;
use hashbrown::{HashMap, HashSet};

/// Drops each variable that is only ever given closures and never read.
/// As in Go, a closure that stays keeps all its captures, used or not.
/// Returns those of `written`, the function's own closures with parents first, that are gone and capture nothing.
pub(super) fn sweep(ir: &mut Ir, func: FuncId, written: &[FuncId]) -> Vec<FuncId> {
    let (unread, read, reached) = Default::default();
    let mut liveness = Liveness { ir, unread, read, reached };
    liveness.function(func);
    let mut orphans = Vec::new();
    for &closure in written {
        if ir.funcs[closure].captures.is_empty() && !liveness.reached.contains(&closure) {
            orphans.push(closure);
            liveness.function(closure);
        }
    }
    let mut sweeper = Sweeper { dead: liveness.unread.keys().copied().collect() };
    let members = std::mem::take(&mut liveness.reached);
    drop(liveness);
    for member in members {
        if let Body::Go(body) = &mut ir.funcs[member].body
            && !sweeper.dead.is_empty()
        {
            sweeper.block(body);
        }
    }
    orphans
}

struct Liveness<'t> {
    ir: &'t Ir,
    /// What is assigned to each variable that hasn't been read so far.
    unread: HashMap<VarId, Vec<&'t Expr>>,
    read: HashSet<VarId>,
    /// The functions whose closures are used.
    reached: HashSet<FuncId>,
}

impl Liveness<'_> {
    fn function(&mut self, id: FuncId) {
        let func = &self.ir.funcs[id];
        func.params.iter().chain(&func.results).chain(&func.captures).for_each(|var| self.var(var));
        self.block(func.stmts());
        self.reached.insert(id);
    }
}

impl<'t> Visit<'t> for Liveness<'t> {
    fn stmt(&mut self, stmt: &'t Stmt) {
        let StmtKind::Assign { targets, values, .. } = &stmt.kind else { return stmt.walk(self) };
        if targets.len() != values.len() {
            return stmt.walk(self);
        }
        for (target, value) in targets.iter().zip(values) {
            match (&target.kind, &value.kind) {
                (ExprKind::Var(var), ExprKind::Var(_) | ExprKind::Closure { .. })
                    if target.ty == value.ty && !self.read.contains(var) =>
                {
                    self.unread.entry(*var).or_default().push(value);
                }
                _ => [target, value].into_iter().for_each(|expr| self.expr(expr)),
            }
        }
    }

    fn expr(&mut self, expr: &'t Expr) {
        match expr.kind {
            ExprKind::Closure { func, .. } => self.function(func),
            _ => expr.walk(self),
        }
    }

    fn var(&mut self, var: &'t VarId) {
        if self.read.insert(*var) {
            self.unread.remove(var).into_iter().flatten().for_each(|value| self.expr(value));
        }
    }
}

struct Sweeper {
    dead: HashSet<VarId>,
}

impl VisitMut for Sweeper {
    fn block(&mut self, block: &mut Vec<Stmt>) {
        block.retain_mut(|stmt| {
            stmt.walk_mut(self);
            match &mut stmt.kind {
                StmtKind::Declare(var) => !self.dead.contains(var),
                StmtKind::Assign { targets, values, .. } => {
                    let is_dead = |target: &Expr| matches!(target.kind, ExprKind::Var(var) if self.dead.contains(&var));
                    if targets.iter().any(is_dead) {
                        let pairs = std::mem::take(targets).into_iter().zip(std::mem::take(values));
                        (*targets, *values) = pairs.filter(|(target, _)| !is_dead(target)).unzip();
                    }
                    !targets.is_empty()
                }
                _ => true,
            }
        });
    }
}
