//! Calls and conversions (spec: Calls, Passing arguments to ... parameters).

use std::fmt::{self, Display};

use goesc_syntax::ast::{Expr, ExprKind};
use goesc_syntax::{Pos, Span};

use super::{Operand, Operands};
use crate::generics::{Argument, Inference};
use crate::{Checker, Mode, ObjectKind, Signature, TypeId, TypeKind};

#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub expr: &'a Expr<'a>,
    pub callee: &'a Expr<'a>,
    pub args: &'a [Expr<'a>],
    pub dots: Option<Pos>,
}

/// The words "argument to f", which are put together only if an error needs them.
struct ArgumentTo<'a>(&'a goesc_syntax::SourceMap, &'a Expr<'a>);

impl Display for ArgumentTo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "argument to {}", crate::report::expr_text(self.0, self.1))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, call: Call<'a>) -> Option<Operand<'a>> {
        let mut callee = self.any_expr(call.callee).or_else(|| self.discard(call.args))?;
        match callee.mode {
            Mode::Type if callee.generic.is_none() => return self.conversion_call(call, callee.ty),
            Mode::Builtin if let Some(ObjectKind::Builtin(builtin)) = self.kind_of(call.callee) => {
                return self.builtin(call, builtin);
            }
            _ => self.require_single(&callee).or_else(|| self.discard(call.args))?,
        }
        self.context.has_call = true;
        let Some(signature) = self.core_signature(callee.ty) else {
            let cause = format!(": {} is not a function", self.show(callee.ty));
            self.refuse::<()>("invalid operation: cannot call ", &callee, &cause);
            return self.discard(call.args);
        };
        let mut args = self.values(call.args)?;
        let is_generic = callee.generic.is_some();
        let signature = match self.pass_arguments(call, &mut callee, &mut args, signature.clone()) {
            Some(instance) => instance,
            None if is_generic => return None,
            None => signature,
        };
        let nested_results = args.iter().filter(|arg| matches!(arg.expr.kind, ExprKind::Call { .. })).map(|arg| arg.ty);
        self.require_frame_space(signature.params.iter().chain(&*signature.results).copied().chain(nested_results));
        Some(match *signature.results {
            [] => Operand::new(call.expr, Mode::NoValue, TypeId::VOID),
            [result] => Operand::value(call.expr, result),
            _ => Operand::value(call.expr, self.types.intern(TypeKind::Tuple(signature.results))),
        })
    }

    /// The kind of object that a checked expression names.
    pub(crate) fn kind_of(&self, expr: &Expr) -> Option<ObjectKind> {
        self.info.object_of(expr.unparen().id).map(|object| self.objects[object].kind.clone())
    }

    fn conversion_call(&mut self, call: Call<'a>, target: TypeId) -> Option<Operand<'a>> {
        let fault = match (call.args, call.dots) {
            ([], _) => Some((call.expr.span, "missing argument")),
            ([_, .., last], _) => Some((last.span, "too many arguments")),
            ([arg], Some(_)) => Some((arg.span, "invalid use of ...")),
            ([_], None) => None,
        };
        if let Some((span, fault)) = fault {
            self.error(span, format!("{fault} in conversion to {}", self.show(target)));
            return self.discard(call.args);
        }
        let operand = self.value(&call.args[0])?;
        if self.interface(target).is_some_and(|interface| !interface.is_basic()) {
            let cause = "contains specific type constraints or is comparable";
            return self
                .fail(call.expr.span, format!("cannot use interface {} in conversion ({cause})", self.show(target)));
        }
        self.conversion(call.expr, operand, target)
    }

    /// Checks the arguments, and returns the signature with any type arguments filled in.
    pub(super) fn pass_arguments(
        &mut self,
        call: Call<'a>,
        callee: &mut Operand<'a>,
        args: &mut Operands<'a>,
        mut signature: Signature,
    ) -> Option<Signature> {
        self.check_argument_count(call, args, &signature)?;
        if callee.generic.is_some() || args.iter().any(|arg| arg.generic.is_some()) {
            self.infer_call(call, callee, args, &signature)?;
            signature = self.core_signature(callee.ty).unwrap_or(signature);
        }
        let place = ArgumentTo(self.parser.sources(), call.callee);
        for (index, arg) in args.iter_mut().enumerate() {
            if self.assign(arg, self.parameter_for(call, &signature, index), &place).is_none() {
                break;
            }
        }
        Some(signature)
    }

    fn parameter_for(&self, call: Call, signature: &Signature, index: usize) -> TypeId {
        let last = signature.params.len() - 1;
        match *self.types.kind(signature.params[index.min(last)]) {
            TypeKind::Slice(elem) if signature.variadic && call.dots.is_none() && index >= last => elem,
            _ => signature.params[index.min(last)],
        }
    }

    fn check_argument_count(&mut self, call: Call<'a>, args: &[Operand], signature: &Signature) -> Option<()> {
        let (have, want) = (args.len(), signature.params.len());
        if call.dots.is_some() {
            if !signature.variadic {
                return self.fail(
                    call.expr.span,
                    format!("cannot use ... in call to non-variadic {}", self.text(call.callee)),
                );
            }
            if have > call.args.len() {
                return self
                    .fail(call.expr.span, format!("cannot use ... with {have}-valued {}", self.text(&call.args[0])));
            }
        }
        if have == want || signature.variadic && call.dots.is_none() && have + 1 >= want {
            return Some(());
        }
        let (span, amount) = match args.get(want) {
            Some(extra) => (extra.expr.span, "too many"),
            None => (args.last().map_or(call.expr, |last| last.expr).span, "not enough"),
        };
        let have = self.summary(args.iter().map(|arg| arg.ty), if call.dots.is_some() { "..." } else { "" });
        let want = self.types.func(&signature.params, &[], signature.variadic);
        let want = self.show(want).replacen("func", "", 1);
        self.fail(
            span,
            format!("{amount} arguments in call to {}\n\thave {have}\n\twant {want}", self.text(call.callee)),
        )
    }

    /// A list of types for the "have" and "want" of an error.
    pub(crate) fn summary(&self, types: impl Iterator<Item = TypeId>, end: &str) -> String {
        let word = |ty: TypeId| match ty {
            TypeId::INVALID => "unknown type".to_owned(),
            TypeId::UNTYPED_NIL => "nil".to_owned(),
            TypeId::UNTYPED_BOOL | TypeId::UNTYPED_STRING => self.show(ty.defaulted()),
            _ if ty.is_untyped() => "number".to_owned(),
            _ => self.show(ty),
        };
        format!("({}{end})", types.map(word).collect::<Vec<_>>().join(", "))
    }

    /// Instantiates the callee and the arguments that are generic functions, all together.
    fn infer_call(
        &mut self,
        call: Call<'a>,
        callee: &mut Operand<'a>,
        args: &mut Operands<'a>,
        signature: &Signature,
    ) -> Option<()> {
        let span = Span::new(call.expr.pos, call.expr.span.end);
        let mut inference = Inference::new(span);
        let callee_type = self.enter_inference(&mut inference, callee);
        let signature = self.core_signature(callee_type).unwrap_or_else(|| signature.clone());
        let mut arguments = Vec::new();
        for (index, operand) in args.iter().enumerate() {
            if operand.generic.is_some() && !matches!(operand.expr.kind, ExprKind::Index { .. }) {
                self.require_version(operand.expr.span, 21, "implicitly instantiated function as argument");
            }
            let ty = self.enter_inference(&mut inference, operand);
            arguments.push(Argument { param: self.parameter_for(call, &signature, index), ty, operand });
        }
        match self.solve(inference, &arguments) {
            Ok(solution) => self.apply_solution(&solution, span, [callee].into_iter().chain(args)),
            Err((span, message)) => {
                return self.fail(span, format!("in call to {}, {message}", self.text(call.callee)));
            }
        }
        Some(())
    }
}
