//! Inlines, for speed alone, small functions at two kinds of call that Go leaves: the methods of type parameters, and
//! the calls in a copied closure.
//!
//! Needs: a function whose sites are all placed. So Go's decisions stand, made for a call.
//! Ensures: the copies need no analysis of their own, since they have no site and no variable that could need one.

use goesc_ir::*;

use super::Pass;

/// No variable this small is too large for a frame.
const SMALL_VARIABLE_BYTES: u64 = 1024;

struct Late<'l, 'p, 'a> {
    pass: &'l mut Pass<'p, 'a>,
    func: FuncId,
    /// Go's inliner never saw the current code.
    unseen: bool,
    /// The callees of the late copies around the current point.
    stack: Vec<FuncId>,
}

impl Pass<'_, '_> {
    pub(super) fn inline_late(&mut self, func: FuncId) {
        if !self.inlines_in(func) {
            return;
        }
        let unseen = self.inliner.copied_closures.contains(&func);
        if unseen || self.inliner.have_dictionary_calls.contains(&func) {
            self.rewrite(func, |pass, body| Late { pass, func, unseen, stack: Vec::new() }.block(body));
        }
    }
}

impl VisitMut for Late<'_, '_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        expr.walk_mut(self);
        let callee = match expr.kind {
            ExprKind::Call { callee: Callee::Dictionary(callee), .. } => callee,
            ExprKind::Call { callee: Callee::Static(callee), .. } if self.unseen => callee,
            _ => return,
        };
        let is_cheap = self.pass.recorded(callee).is_none_or(|recorded| recorded.cost.is_some());
        if !is_cheap || self.stack.contains(&callee) {
            return;
        }
        let Some(template) = self.pass.template(callee) else { return };
        if !needs_no_analysis(self.pass.lowerer, &template) {
            return;
        }
        let mut inlined = self.pass.expand(expr, callee, &template, self.func, expr.pos);
        let outside = std::mem::replace(&mut self.unseen, true);
        self.stack.push(callee);
        self.block(&mut inlined.body);
        self.stack.pop();
        self.unseen = outside;
        expr.kind = ExprKind::Inlined(Box::new(inlined));
    }
}

fn needs_no_analysis(lowerer: &Lowerer, func: &Func) -> bool {
    struct Check<'c, 'a>(&'c Lowerer<'a>, bool);
    impl Visit<'_> for Check<'_, '_> {
        fn site(&mut self, _: &SiteId) {
            self.1 = false;
        }

        fn declaration(&mut self, var: &VarId) {
            let var = &self.0.ir.vars[*var];
            self.1 &= !var.address_taken && self.0.checker.types.size_of(var.ty) <= SMALL_VARIABLE_BYTES;
        }
    }
    let mut check = Check(lowerer, true);
    func.params.iter().chain(&func.results).for_each(|var| check.declaration(var));
    check.block(func.stmts());
    check.1
}
