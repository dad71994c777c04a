//! Calls: what is called, with which receiver, and how the arguments become parameters.

use goesc_check::{Method, Mode, Name, ObjectKind, Selection, Signature, TypeId, TypeKind};
use goesc_syntax::{Pos, ast};

use super::Builder;
use crate::*;

/// Go passes generic code a dictionary of its type arguments. These are the nodes that it takes to name a static one,
/// to read one from the caller's own, and to read a method or a type from it.
pub(super) const STATIC_DICTIONARY: i32 = 2;
const DERIVED_DICTIONARY: i32 = 4;
const DICTIONARY_METHOD: i32 = 5;
pub(super) const DERIVED_TYPE: i32 = 5;

impl Builder<'_, '_> {
    /// Anything written as a call: a conversion and a built-in function too.
    pub(super) fn call(&mut self, callee: &ast::Expr, args: &[ast::Expr], dots: bool, ty: TypeId, pos: Pos) -> Expr {
        let callee = callee.unparen();
        if self.info().mode(callee.id) == Mode::Type {
            return self.conversion(&args[0], ty, pos);
        }
        if let Some(builtin) = self.builtin_named(callee) {
            return self.builtin(builtin, args, dots, ty, pos);
        }
        let func_type = self.type_of(callee);
        let signature = self.signature(func_type);
        let (callee, receiver) = self.callee(callee);
        let operands = self.operands(args, pos);
        let args = receiver.into_iter().chain(self.arguments(operands, &signature, dots, pos)).collect();
        Expr::new(self.lowerer.ir.new_call(callee, args), self.result_type(&signature.results), pos)
    }

    pub(super) fn builtin_named(&self, callee: &ast::Expr) -> Option<goesc_check::Builtin> {
        match self.lowerer.checker.object(self.object_named(callee)?).kind {
            ObjectKind::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    /// What calling `expr` calls, and the receiver that goes before the arguments.
    pub(super) fn callee(&mut self, expr: &ast::Expr) -> (Callee, Option<Expr>) {
        let expr = expr.unparen();
        if let ast::ExprKind::Selector { base, .. } = expr.kind {
            match self.info().selection(expr.id).cloned() {
                Some(Selection::Method(method)) => {
                    let receiver = self.expr(base);
                    return match self.is_type_param(method.owner) {
                        true => (self.dictionary_method(receiver.ty, method.name), Some(receiver)),
                        false => self.method_callee(receiver, &method, expr.pos),
                    };
                }
                Some(Selection::MethodExpr(method)) if self.is_type_param(method.owner) => {
                    let receiver = self.type_of(base);
                    return (self.dictionary_method(receiver, method.name), None);
                }
                Some(Selection::MethodExpr(method)) => self.charge_dictionary(&method.type_args),
                _ => {}
            }
        }
        if let Some(type_args) = self.info().type_args(expr.id).cloned() {
            self.charge_dictionary(&type_args);
            if let ExprKind::Func(func) = self.named(expr) {
                return (Callee::Static(func), None);
            }
        }
        let value = self.expr(expr);
        (
            if let ExprKind::Func(func) = value.kind { Callee::Static(func) } else { Callee::Value(Box::new(value)) },
            None,
        )
    }

    pub(super) fn is_type_param(&self, ty: TypeId) -> bool {
        matches!(self.types().kind(ty), TypeKind::Param(_))
    }

    pub(super) fn dictionary_method(&mut self, receiver: TypeId, name: Name) -> Callee {
        self.charge(DICTIONARY_METHOD);
        Callee::Dictionary(self.method_of(receiver, name))
    }

    pub(super) fn charge_dictionary(&mut self, type_args: &[TypeId]) {
        if type_args.iter().any(|&ty| self.types().has_params(ty)) {
            self.charge(DERIVED_DICTIONARY);
        } else if !type_args.is_empty() {
            self.charge(STATIC_DICTIONARY);
        }
    }

    pub(super) fn method_of(&mut self, receiver: TypeId, name: Name) -> FuncId {
        self.lowerer.method_expression(receiver, name.into()).expect("the checker found this method")
    }

    /// The value on which `base.method` is declared: an embedded field of `base`, its address, or what it points to.
    pub(super) fn receiver(&mut self, base: Expr, method: &Method, pos: Pos) -> Expr {
        let value = self.fields(base, &method.path, pos);
        match (method.pointer_receiver, self.is_pointer(value.ty)) {
            (true, true) => value,
            (true, false) => self.address(value, pos),
            (false, _) => self.followed(value, pos),
        }
    }

    pub(super) fn method_callee(&mut self, base: Expr, method: &Method, pos: Pos) -> (Callee, Option<Expr>) {
        let receiver = self.receiver(base, method, pos);
        let Some(object) = method.func else {
            return (Callee::Interface { receiver: Box::new(receiver), method: method.name.into() }, None);
        };
        self.charge_dictionary(&method.type_args);
        (Callee::Static(self.instance(object, &method.type_args)), Some(receiver))
    }

    /// One value for each expression; or, for one call with several results, one for each of those.
    pub(super) fn operands(&mut self, exprs: &[ast::Expr], pos: Pos) -> Vec<Expr> {
        let mut values: Vec<_> = exprs.iter().map(|expr| self.expr(expr)).collect();
        match values.pop_if(|value| self.tuple(value.ty).is_some()) {
            Some(call) => self.spread(call, pos),
            None => values,
        }
    }

    pub(super) fn tuple(&self, ty: TypeId) -> Option<goesc_check::TypeList> {
        if let TypeKind::Tuple(types) = self.types().kind(ty) { Some(types.clone()) } else { None }
    }

    /// The results of a call, as temporaries. Evaluating the first one makes the call.
    pub(super) fn spread(&mut self, call: Expr, pos: Pos) -> Vec<Expr> {
        let types = self.tuple(call.ty).expect("the call has several results");
        let vars: Vec<_> = types.iter().map(|&ty| self.temporary(ty, pos)).collect();
        let mut stmts = Vec::new();
        self.lowerer.ir.define(&vars, vec![call], pos, &mut stmts);
        self.values_after(stmts, &vars, pos)
    }

    /// The values of `vars`, of which the first runs `stmts` before all.
    pub(super) fn values_after(&self, stmts: Vec<Stmt>, vars: &[VarId], pos: Pos) -> Vec<Expr> {
        let mut values: Vec<_> = vars.iter().map(|&var| self.var(var, pos)).collect();
        let first = values[0].take();
        values[0] = Expr::implicit(ExprKind::Sequence(stmts, Box::new(first)), values[0].ty, pos);
        values
    }

    pub(super) fn coerce_all(&mut self, values: Vec<Expr>, types: impl IntoIterator<Item = TypeId>) -> Vec<Expr> {
        values.into_iter().zip(types).map(|(value, ty)| self.coerce(value, ty)).collect()
    }

    /// One argument for each parameter.
    fn arguments(&mut self, mut operands: Vec<Expr>, signature: &Signature, dots: bool, pos: Pos) -> Vec<Expr> {
        if signature.variadic && !dots {
            let (&slice, fixed) = signature.params.split_last().expect("a variadic function has a parameter");
            let rest = self.coerce_all(operands.split_off(fixed.len()), std::iter::repeat(self.elem(slice)));
            let kind = match rest.is_empty() {
                true => ExprKind::Zero,
                false => self.slice_literal((0..).zip(rest).collect(), slice, pos),
            };
            operands.push(Expr::implicit(kind, slice, pos));
        }
        self.coerce_all(operands, signature.params.iter().copied())
    }
}
