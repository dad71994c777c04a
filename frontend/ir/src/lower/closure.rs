//! Function literals, and the closures that carry the operands of `go`, `defer` and generic func values.

use goesc_check::{Name, TypeId};
use goesc_syntax::{Pos, Symbol, ast};

use super::builder::{Builder, Frame};
use crate::*;

/// The operands of the `go` or `defer` at `pos`, and the temporaries that take them.
struct Saved {
    pos: Pos,
    vars: Vec<VarId>,
    values: Vec<Expr>,
}

impl Builder<'_, '_> {
    pub(super) fn func_literal(&mut self, signature: &ast::Signature, body: &ast::Block, ty: TypeId, pos: Pos) -> Expr {
        let func = self.open_closure(FuncKind::Literal, "func", pos);
        self.lowerer.declare_signature(func, None, signature, ty);
        let body = self.function_body(&[], signature, body);
        self.close_closure(body, ty).0
    }

    /// Starts a closure, which becomes the current function. It is named as in Go: `f.func1`, `f.func1.2`, `f-range1`.
    pub(super) fn open_closure(&mut self, kind: FuncKind, word: &str, pos: Pos) -> FuncId {
        let frame = self.frames.iter_mut().rfind(|frame| frame.range_body.is_none()).expect("it is in a function");
        let counter = match kind {
            _ if word == "func" => &mut self.lowerer.ir.funcs[frame.func].literal_count,
            FuncKind::RangeBody => &mut frame.range_bodies,
            _ => &mut frame.wrappers,
        };
        *counter += 1;
        let (number, outer) = (*counter, frame.func);
        let Func { name, package, instance, traits, kind: outer_kind, .. } = &self.lowerer.ir.funcs[outer];
        let name = match (kind, outer_kind) {
            (FuncKind::RangeBody, _) => format!("{name}-{word}{number}"),
            (FuncKind::Literal, FuncKind::Literal) => format!("{name}.{number}"),
            _ => format!("{name}.{word}{number}"),
        };
        let func = Func {
            parent: Some(self.frame().func),
            instance: *instance,
            holds_dictionary: *instance && kind != FuncKind::Wrapper,
            ..Func::new(name, *package, pos, kind, traits.of_closure(kind == FuncKind::Literal))
        };
        let func = self.lowerer.ir.funcs.push(func);
        self.frames.push(Frame::new(func));
        func
    }

    /// Ends the current closure. Returns the expression that makes it, and its frame.
    pub(super) fn close_closure(&mut self, body: Vec<Stmt>, ty: TypeId) -> (Expr, Frame) {
        self.func_mut().body = Body::Go(body);
        let frame = self.frames.pop().expect("a closure is open");
        let func = frame.func;
        self.lowerer.ir.find_captures(func);
        for var in self.lowerer.ir.funcs[func].captures.clone() {
            self.mark_shared(var);
        }
        let pos = self.lowerer.ir.funcs[func].pos;
        (Expr::new(ExprKind::Closure { func, site: self.site(SiteKind::Closure, ty, pos) }, ty, pos), frame)
    }

    /// `x.M`, where the type of `x` is a type parameter. As in Go, the closure holds `x` itself, and follows a pointer
    /// only when it is called.
    pub(super) fn generic_method_value(&mut self, base: &ast::Expr, name: Name, ty: TypeId, pos: Pos) -> ExprKind {
        let (value, signature, mut stmts) = (self.expr(base), self.signature(ty), Vec::new());
        let receiver = self.temporary(value.ty, pos);
        self.lowerer.ir.define(&[receiver], vec![value], pos, &mut stmts);
        let receiver = self.var(receiver, pos);
        if self.types().is_interface(receiver.ty) {
            stmts.push(Stmt::nil_check(receiver.clone(), &mut self.lowerer.checker.types));
        }
        let func = self.open_closure(FuncKind::Wrapper, "func", pos);
        self.lowerer.invent_signature(func, &signature.params, &signature.results);
        let callee = self.dictionary_method(receiver.ty, name);
        let args =
            std::iter::once(receiver).chain(self.func().params.iter().map(|&param| self.var(param, pos))).collect();
        let body = vec![self.final_call(callee, args, pos)];
        ExprKind::Sequence(stmts, Box::new(self.close_closure(body, ty).0))
    }

    /// An instance as a value. If its type arguments come from the caller's, Go binds its dictionary in a closure.
    /// goesc needs no dictionary, and makes that closure only so that it is counted as in Go. A stand-in for Go's
    /// library makes none, since Go's own code for it may have no such value.
    pub(super) fn generic_func_value(
        &mut self,
        instance: FuncId,
        type_args: &[TypeId],
        ty: TypeId,
        pos: Pos,
    ) -> ExprKind {
        if self.func().traits.is_stand_in || !type_args.iter().any(|&arg| self.types().has_params(arg)) {
            return ExprKind::Func(instance);
        }
        let signature = self.signature(ty);
        let func = self.open_closure(FuncKind::Wrapper, "func", pos);
        self.lowerer.invent_signature(func, &signature.params, &signature.results);
        self.func_mut().holds_dictionary = true;
        self.charge_dictionary(type_args);
        let args = self.func().params.iter().map(|&param| self.var(param, pos)).collect();
        let body = vec![self.final_call(Callee::Static(instance), args, pos)];
        self.close_closure(body, ty).0.kind
    }

    pub(super) fn go(&mut self, call: &ast::Expr, pos: Pos, out: &mut Vec<Stmt>) {
        let func = self.postponed(call, "gowrap", pos, out);
        out.push(Stmt::new(StmtKind::Go(func), pos));
    }

    pub(super) fn defer(&mut self, call: &ast::Expr, pos: Pos, out: &mut Vec<Stmt>) {
        let func = self.postponed(call, "deferwrap", pos, out);
        out.push(self.defer_value(func, pos));
    }

    /// The `defer` that [`Traits::ends_with`](crate::Traits::ends_with) asks of the current function, if any.
    pub(super) fn defer_ending(&mut self) -> Option<Stmt> {
        let &Func { traits, ref params, pos, package, .. } = self.func();
        let ending = traits.ends_with?;
        let receiver = self.var(params[0], pos);
        // A package that is only analysed has no overlay, and so no such method.
        let method =
            self.lowerer.method_expression(receiver.ty, Name::new(Symbol::new(ending.method), package).into())?;
        let condition = self.lowerer.checker.member(package, ending.condition).ok()??;
        let condition = Expr::new(self.package_variable(condition, pos), TypeId::BOOL, pos);
        let ty = self.lowerer.checker.types.func(&[], &[], false);
        self.open_closure(FuncKind::Wrapper, "deferwrap", pos);
        let call = self.final_call(Callee::Static(method), vec![receiver], pos);
        let func = self.close_closure(vec![call], ty).0;
        Some(Stmt::when(condition, vec![self.defer_value(func, pos)]))
    }

    fn defer_value(&mut self, func: Expr, pos: Pos) -> Stmt {
        let owner = self.source_frame().func;
        self.lowerer.ir.funcs[owner].has_defer = true;
        let frame = (owner != self.frame().func).then(|| Box::new(self.defer_frame(pos)));
        let site = self.site(SiteKind::Defer, func.ty, pos);
        Stmt::new(StmtKind::Defer { func: Box::new(func), frame, site }, pos)
    }

    /// Evaluates the operands of a call now, and returns a `func()` that makes the call.
    fn postponed(&mut self, call: &ast::Expr, word: &str, pos: Pos, out: &mut Vec<Stmt>) -> Expr {
        let ty = self.lowerer.checker.types.func(&[], &[], false);
        let mut call = self.expr(call);
        let mut saved = Saved { pos, vars: Vec::new(), values: Vec::new() };
        let is_plain = call.ty == TypeId::VOID;
        let mut interface = None;
        match &mut call.kind {
            ExprKind::Call { callee, args, .. } => {
                match callee {
                    Callee::Static(func) if is_plain && args.is_empty() && !self.lowerer.ir.funcs[*func].instance => {
                        return Expr::new(ExprKind::Func(*func), ty, call.pos);
                    }
                    Callee::Value(value) if is_plain && args.is_empty() => return value.take(),
                    Callee::Value(value) => self.save(value, &mut saved),
                    Callee::Interface { receiver, .. } => {
                        self.save(receiver, &mut saved);
                        interface = Some(Expr { pos, ..(**receiver).clone() });
                    }
                    Callee::Static(_) | Callee::Dictionary(_) => {}
                }
                args.iter_mut().for_each(|arg| self.save(arg, &mut saved));
            }
            ExprKind::Builtin(_, args) => args.iter_mut().for_each(|arg| self.save(arg, &mut saved)),
            _ => unreachable!("the checker saw a call"),
        }
        if !saved.vars.is_empty() {
            self.lowerer.ir.define(&saved.vars, saved.values, pos, out);
        }
        if let Some(interface) = interface {
            // Finding the method is part of evaluating the operands, so a nil interface panics now.
            out.push(Stmt::nil_check(interface, &mut self.lowerer.checker.types));
        }
        self.open_closure(FuncKind::Wrapper, word, pos);
        let call_pos = call.pos;
        self.close_closure(vec![Stmt::new(StmtKind::Expr(call), call_pos)], ty).0
    }

    /// Replaces an operand by a temporary, unless it is the same whenever it is evaluated.
    fn save(&mut self, operand: &mut Expr, saved: &mut Saved) {
        match &mut operand.kind {
            ExprKind::Constant(_) | ExprKind::Zero | ExprKind::Func(_) | ExprKind::New { value: None, .. } => {}
            ExprKind::SliceLiteral { elements, .. } => {
                elements.iter_mut().for_each(|(_, element)| self.save(element, saved));
            }
            // The object stays alive only while it is held as a pointer.
            ExprKind::Convert(pointer) if self.types().underlying(pointer.ty) == TypeId::UNSAFE_POINTER => {
                self.save(pointer, saved);
            }
            _ => {
                let var = self.temporary(operand.ty, saved.pos);
                saved.vars.push(var);
                saved.values.push(std::mem::replace(operand, self.var(var, operand.pos)));
            }
        }
    }
}
