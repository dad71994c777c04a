//! Functions that only forward to a method: through a pointer, an embedded field, an interface or a method value.

use goesc_check::{Method, Name, PackageId, TypeId, TypeKind};
use goesc_syntax::{Pos, Symbol};

use super::{Builder, Key, Lowerer, Recipe};
use crate::{Callee, Expr, Func, FuncId, FuncKind, MethodName, Stmt, StmtKind};

impl Lowerer<'_> {
    /// `ty.name`: a method as a function whose first parameter is a `ty`.
    pub fn method_expression(&mut self, ty: TypeId, name: MethodName) -> Option<FuncId> {
        let key = Key::MethodExpression(ty, name.into());
        if let Some(&func) = self.funcs.get(&key) {
            return Some(func);
        }
        let method = self.checker.find_method(ty, name.into())?;
        let func = match method.func {
            Some(object) if method.path.is_empty() && method.pointer_receiver == (ty != method.owner) => {
                self.declared(object, (!method.type_args.is_empty()).then_some(method.type_args))
            }
            _ => self.wrapper(self.method_name(ty, name.name), ty, true, method),
        };
        Some(self.remember(key, func))
    }

    /// The code of the method values whose receiver is a `ty`, which has the method itself.
    pub(super) fn method_value(&mut self, ty: TypeId, name: Name) -> FuncId {
        let key = Key::MethodValue(ty, name);
        if let Some(&func) = self.funcs.get(&key) {
            return func;
        }
        let method = self.checker.find_method(ty, name).expect("the checker found this method");
        let func = self.wrapper(format!("{}-fm", self.method_name(ty, name.symbol)), ty, false, method);
        let receiver = self.ir.new_var(Symbol::new(".this"), ty, Pos::NONE, func);
        self.ir.vars[receiver].captured_by_value = true;
        self.ir.funcs[func].captures.push(receiver);
        self.remember(key, func)
    }

    /// Forwards to a method of `ty`. The receiver is its first parameter if it `has_receiver`, and else its capture.
    fn wrapper(&mut self, name: String, ty: TypeId, has_receiver: bool, method: Method) -> FuncId {
        let types = &self.checker.types;
        let signature = types.signature(method.ty).expect("a method has a function type").clone();
        // An unnamed interface, like `error`, is in no package, and any will do.
        let package = types.named(method.owner).and_then(|decl| decl.package).unwrap_or(PackageId(0));
        let base = if let TypeKind::Pointer(elem) = *types.kind(ty) { elem } else { ty };
        let traits = self.traits(package, types.named(base).and_then(|decl| decl.package), &name);
        let func =
            self.ir.funcs.push(Func { has_receiver, ..Func::new(name, package, Pos::NONE, FuncKind::Wrapper, traits) });
        let params: Vec<_> = has_receiver.then_some(ty).into_iter().chain(signature.params.iter().copied()).collect();
        self.invent_signature(func, &params, &signature.results);
        self.recipes.insert(func, Recipe::Forward(method));
        func
    }
}

impl Builder<'_, '_> {
    pub(super) fn forward(mut self, method: &Method) -> Vec<Stmt> {
        let (func, pos) = (self.func(), Pos::NONE);
        let mut vars = func.captures.iter().chain(&func.params).map(|&var| self.var(var, pos));
        let receiver = vars.next().expect("a wrapper has a receiver");
        let rest: Vec<_> = vars.collect();
        let mut out = Vec::new();
        if !method.pointer_receiver && *self.types().kind(receiver.ty) == TypeKind::Pointer(method.owner) {
            let panic = self.panic_for_nil_receiver(method);
            out.push(Stmt::when(receiver.clone().is_nil(), vec![panic]));
        }
        let (callee, receiver) = self.method_callee(receiver, method, pos);
        let args = receiver.into_iter().chain(rest).collect();
        out.push(self.final_call(callee, args, pos));
        out
    }

    /// A call whose results, if any, are those of the current function.
    pub(super) fn final_call(&mut self, callee: Callee, args: Vec<Expr>, pos: Pos) -> Stmt {
        let results: Vec<_> = self.func().results.iter().map(|&result| self.lowerer.ir.vars[result].ty).collect();
        let call = Expr::new(self.lowerer.ir.new_call(callee, args), self.result_type(&results), pos);
        Stmt::new(if results.is_empty() { StmtKind::Expr(call) } else { StmtKind::Return(vec![call]) }, pos)
    }

    fn panic_for_nil_receiver(&mut self, method: &Method) -> Stmt {
        let decl = self.types().named(method.owner).expect("only a defined type declares methods");
        let name = self.lowerer.method_name(method.owner, method.name.symbol);
        let arguments = if decl.params.is_empty() { "" } else { "[...]" };
        let message = format!("value method {name} called using nil *{}{arguments} pointer", decl.name);
        self.call_runtime("panicNilReceiver", Expr::string(&message, Pos::NONE))
    }
}
