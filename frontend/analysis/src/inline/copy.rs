//! Makes the copy of a body that stands in for a call: with variables, labels, sites, closures and ids of its own.

use goesc_ir::*;
use goesc_syntax::Pos;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Pass;

struct Copier<'c, 'p, 'a> {
    pass: &'c mut Pass<'p, 'a>,
    /// The callee, then the closures in it around the current point.
    scopes: SmallVec<[Scope; 2]>,
    vars: HashMap<VarId, VarId>,
    results: Vec<VarId>,
    /// The one `return` declares the results, which so keep a known value.
    late_results: bool,
    end: LabelId,
}

#[derive(Clone, Copy)]
struct Scope {
    original: FuncId,
    copy: FuncId,
    first_label: u32,
    /// Go reports on the inside of a copied closure at its own positions.
    inlined_at: Option<Pos>,
}

impl Pass<'_, '_> {
    /// Takes `call` apart, and returns what replaces it. `at` is the position of the outermost call.
    pub(super) fn expand(
        &mut self,
        call: &mut Expr,
        callee: FuncId,
        template: &Func,
        caller: FuncId,
        at: Pos,
    ) -> Inlined {
        let ExprKind::Call { callee: called, args, .. } = call.take().kind else {
            unreachable!("only calls are inlined")
        };
        let (params, mut inlined) = self.copy(callee, template, caller, at);
        if let Callee::Value(value) = called
            && !matches!(value.kind, ExprKind::Var(_) | ExprKind::Closure { .. })
        {
            inlined.arguments.push(Stmt::discard(*value));
        }
        if !params.is_empty() {
            self.lowerer.ir.define(&params, args, call.pos, &mut inlined.arguments);
        }
        inlined
    }

    /// Returns the parameters, and the call without its arguments.
    fn copy(&mut self, callee: FuncId, template: &Func, caller: FuncId, at: Pos) -> (Vec<VarId>, Inlined) {
        let home = &mut self.lowerer.ir.funcs[caller];
        let scope = Scope { original: callee, copy: caller, first_label: home.label_count, inlined_at: Some(at) };
        home.label_count += template.label_count;
        let (end, late_results) = (home.new_label(), returns_once(&self.lowerer.ir, template));
        let scopes = SmallVec::from_elem(scope, 1);
        let mut copier = Copier { pass: self, scopes, vars: HashMap::new(), results: Vec::new(), late_results, end };
        let params = copier.copies(&template.params);
        copier.results = copier.copies(&template.results);
        let mut body = template.stmts().to_vec();
        copier.block(&mut body);
        body.pop_if(|last| matches!(last.kind, StmtKind::Goto(label) if label == end));
        let results = copier.results;
        results.iter().for_each(|&result| self.lowerer.ir.vars[result].reassigned = !late_results);
        if !late_results {
            body.splice(0..0, results.iter().map(|&result| Stmt::new(StmtKind::Declare(result), template.pos)));
        }
        (params, Inlined { callee, arguments: Vec::new(), body, end, results })
    }
}

/// Whether the results are unnamed, and are given by the function's only `return`.
fn returns_once(ir: &Ir, func: &Func) -> bool {
    let (mut returns, mut bare) = (0, false);
    for_each_stmt(func.stmts(), |stmt| {
        if let StmtKind::Return(values) = &stmt.kind {
            returns += 1;
            bare |= values.is_empty();
        }
    });
    returns == 1 && !bare && func.results.iter().all(|&result| ir.vars[result].is_unnamed())
}

impl Copier<'_, '_, '_> {
    fn scope(&self) -> Scope {
        self.scopes[self.scopes.len() - 1]
    }

    fn copies(&mut self, vars: &[VarId]) -> Vec<VarId> {
        let mut vars = vars.to_vec();
        vars.iter_mut().for_each(|var| self.var(var));
        vars
    }

    fn closure(&mut self, original: FuncId) -> FuncId {
        let mut func = Func::clone(&self.pass.as_written(original));
        func.name = self.closure_name(&func);
        // A name grows with the nesting, and may be far larger than the body.
        self.pass.inliner.allowance -= (func.name.len() / size_of::<Expr>()) as isize;
        func.parent = Some(self.scope().copy);
        // A traceback shows the copy as a closure of its new parent.
        func.traits.is_hidden = self.pass.lowerer.ir.funcs[self.scope().copy].traits.is_hidden;
        let mut body = std::mem::replace(&mut func.body, Body::Pending);
        let (params, results) = (std::mem::take(&mut func.params), std::mem::take(&mut func.results));
        let copy = self.pass.lowerer.ir.funcs.push(func);
        self.scopes.push(Scope { original, copy, first_label: 0, inlined_at: None });
        let (params, results) = (self.copies(&params), self.copies(&results));
        if let Body::Go(stmts) = &mut body {
            self.block(stmts);
        }
        self.scopes.pop();
        let ir = &mut self.pass.lowerer.ir;
        (ir.funcs[copy].params, ir.funcs[copy].results, ir.funcs[copy].body) = (params, results, body);
        ir.find_captures(copy);
        copy
    }

    /// `caller.callee.func3`, numbered after the caller's own.
    fn closure_name(&mut self, closure: &Func) -> String {
        let Scope { original, copy, .. } = self.scope();
        let Lowerer { ir, checker, .. } = &mut *self.pass.lowerer;
        ir.funcs[copy].literal_count += u32::from(self.scopes.len() == 1);
        let (outer, home) = (&ir.funcs[original], &ir.funcs[copy].name);
        if self.scopes.len() > 1
            && let Some(own) = closure.name.strip_prefix(&outer.name)
        {
            return format!("{home}{own}");
        }
        let number = ir.funcs[copy].literal_count;
        let path = checker.types.package(outer.package).path.as_str();
        let callee = outer.name.strip_prefix(home).or(outer.name.strip_prefix(path)).unwrap_or_default();
        let word = if ir.funcs[copy].kind == FuncKind::Literal { "" } else { "func" };
        format!("{home}{callee}.{word}{number}")
    }

    fn leave(&mut self, values: Vec<Expr>, pos: Pos, out: &mut Vec<Stmt>) {
        let ir = &self.pass.lowerer.ir;
        if self.late_results {
            ir.define(&self.results, values, pos, out);
        } else if !values.is_empty() {
            let targets = self.results.iter().map(|&result| ir.var_expr(result, pos)).collect();
            out.push(Stmt::new(StmtKind::Assign { targets, values, defines: false }, pos));
        }
        out.push(Stmt::new(StmtKind::Goto(self.end), pos));
    }
}

impl VisitMut for Copier<'_, '_, '_> {
    fn block(&mut self, block: &mut Vec<Stmt>) {
        self.pass.inliner.allowance -= block.len() as isize;
        block.iter_mut().for_each(|stmt| self.stmt(stmt));
        if self.scopes.len() == 1 && block.iter().any(|stmt| matches!(stmt.kind, StmtKind::Return(_))) {
            for stmt in std::mem::take(block) {
                match stmt.kind {
                    StmtKind::Return(values) => self.leave(values, stmt.pos, block),
                    _ => block.push(stmt),
                }
            }
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        stmt.walk_mut(self);
        match &mut stmt.kind {
            StmtKind::For(it) => it.id = self.pass.lowerer.ir.new_loop_id(),
            StmtKind::Range(it) => it.id = self.pass.lowerer.ir.new_loop_id(),
            _ => {}
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        self.pass.inliner.allowance -= 1;
        expr.walk_mut(self);
        match &mut expr.kind {
            ExprKind::Closure { func, .. } => *func = self.closure(*func),
            ExprKind::Call { id, .. } => *id = self.pass.lowerer.ir.new_call_id(),
            ExprKind::AddressOf(place) => {
                if let Some(var) = place.holder(&self.pass.lowerer.checker.types) {
                    self.pass.lowerer.ir.vars[var].address_taken = true;
                }
            }
            _ => {}
        }
    }

    fn declaration(&mut self, var: &mut VarId) {
        self.var(var);
    }

    /// What an inlined closure captures stays itself. A copy forgets what escape analysis found for the original.
    fn var(&mut self, var: &mut VarId) {
        let Ir { funcs, vars, .. } = &mut self.pass.lowerer.ir;
        let Some(scope) = self.scopes.iter().rfind(|scope| scope.original == vars[*var].owner) else { return };
        *var = *self.vars.entry(*var).or_insert_with(|| {
            let (owner, inlined_at, original) = (scope.copy, scope.inlined_at, vars[*var].clone());
            let copied_from = original.copied_from.or(Some(funcs[scope.original].package));
            vars.push(Var {
                owner,
                inlined_at,
                copied_from,
                address_taken: false,
                captured_by_value: false,
                site: None,
                ..original
            })
        });
    }

    fn label(&mut self, label: &mut LabelId) {
        label.0 += self.scope().first_label;
    }

    fn site(&mut self, site: &mut SiteId) {
        let inlined_at = self.scope().inlined_at;
        let sites = &mut self.pass.lowerer.ir.sites;
        *site = sites.push(Site { inlined_at, placement: Placement::Heap, ..sites[*site].clone() });
    }
}
