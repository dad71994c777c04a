//! Turns `i.M()` into `i.(T).M()` where all that is ever assigned to `i` is a `T`.

use goesc_ir::*;
use goesc_syntax::{Pos, Symbol};

use super::census::Content;
use super::edit::Editor;

impl Editor<'_, '_, '_> {
    pub(super) fn devirtualize(&mut self, call: &mut Expr) {
        let ExprKind::Call { callee, args, .. } = &mut call.kind else { return };
        let Callee::Interface { receiver, method } = callee else { return };
        let lowerer = &mut *self.pass.lowerer;
        // Go knows only the shape of an interface that is written with type parameters.
        if lowerer.ir.generic_types.contains_key(&receiver.pos) {
            return;
        }
        let Some(content) = self.census.content(&lowerer.ir, receiver) else {
            self.progress.undecided |= matches!(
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
        let receiver = self.asserted(receiver.take(), content, args, call.pos);
        args.insert(0, receiver);
        *callee = Callee::Static(target);
        if self.pass.lowerer.ir.funcs[target].kind != FuncKind::Wrapper {
            return self.try_inline(call, target, false);
        }
        // Go follows the pointers and embedded fields in place.
        if self.pass.lowerer.lower(target).is_ok() {
            let template = self.pass.as_written(target);
            self.inline(call, target, &template);
        }
    }

    /// The value in an interface. If that is nil, it panics as the call would have: once `args` are evaluated.
    fn asserted(&mut self, interface: Expr, content: Content, args: &mut Vec<Expr>, pos: Pos) -> Expr {
        let assert = |interface| Expr::new(ExprKind::Assert(Box::new(interface)), content.ty, pos);
        if !content.may_be_nil {
            return assert(interface);
        }
        let Lowerer { ir, checker, .. } = &mut *self.pass.lowerer;
        let operands: Vec<_> = std::iter::once(interface).chain(args.drain(..)).collect();
        let name = Symbol::new(".autotmp_0");
        let vars: Vec<_> = operands.iter().map(|operand| ir.new_var(name, operand.ty, pos, self.func)).collect();
        args.extend(vars[1..].iter().map(|&var| ir.var_expr(var, pos)));
        let (interface, mut stmts) = (ir.var_expr(vars[0], pos), Vec::new());
        ir.define(&vars, operands, pos, &mut stmts);
        stmts.push(Stmt::nil_check(interface.clone(), &mut checker.types));
        stmts.iter().for_each(|stmt| self.pass.learn(stmt));
        Expr::implicit(ExprKind::Sequence(stmts, Box::new(assert(interface))), content.ty, pos)
    }
}
