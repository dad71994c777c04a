//! Turns `i.M()` into `i.(T).M()` where all that is ever assigned to `i` is a `T`.

use goesc_ir::*;
use goesc_syntax::Symbol;

use super::census::Content;
use super::edit::Editor;

impl Editor<'_, '_, '_> {
    pub(super) fn devirtualize(&mut self, call: &mut Expr) {
        let ExprKind::Call { callee, args } = &mut call.kind else { return };
        let Callee::Interface { receiver, method } = callee else { return };
        let lowerer = &mut *self.pass.lowerer;
        let Some(content) = self.census.content(&lowerer.ir, receiver) else {
            self.outcome.undecided |= matches!(
                receiver.kind,
                ExprKind::Var(_) | ExprKind::Inlined(_) | ExprKind::Convert(_) | ExprKind::Assert(_)
            );
            return;
        };
        // An assertion on the way may be bound to fail.
        if lowerer.checker.missing_method(content.ty, receiver.ty).is_some() {
            return;
        }
        let Some(target) = lowerer.method_expression(content.ty, *method) else { return };
        self.pass.report_devirtualizing(self.func, self.reported(call.pos), receiver, *method, content.ty);
        args.insert(0, self.asserted(receiver.take(), content));
        *callee = Callee::Static(target);
        if self.pass.lowerer.ir.funcs[target].kind != FuncKind::Wrapper {
            return self.try_inline(call, target, false);
        }
        // Go follows the pointers and embedded fields in place.
        if self.pass.lowerer.lower(target).is_ok() {
            let template = self.pass.closure_template(target);
            self.inline(call, target, &template);
        }
    }

    /// The value in an interface. If that is nil, it panics as the call would have.
    fn asserted(&mut self, interface: Expr, content: Content) -> Expr {
        let Content { ty, may_be_nil } = content;
        let pos = interface.pos;
        let assert = |interface| Expr::new(ExprKind::Assert(Box::new(interface)), ty, pos);
        if !may_be_nil {
            return assert(interface);
        }
        let Lowerer { ir, checker, .. } = &mut *self.pass.lowerer;
        let var = ir.new_var(Symbol::new(".autotmp_0"), interface.ty, pos, self.func);
        let mut stmts = Vec::new();
        ir.define(&[var], vec![interface], pos, &mut stmts);
        stmts.push(Stmt::nil_check(ir.var_expr(var, pos), &mut checker.types));
        Expr::implicit(ExprKind::Sequence(stmts, Box::new(assert(ir.var_expr(var, pos)))), ty, pos)
    }
}
