//! Instantiation of generic types and functions.

mod infer;
mod unify;

use std::rc::Rc;

use goesc_syntax::ast::{Expr, ExprKind};
use goesc_syntax::{Diagnostic, Span};
use hashbrown::{HashMap, HashSet};

pub(crate) use infer::{Argument, Inference};

use crate::expr::Operand;
use crate::{Checker, ObjectId, TypeId, TypeKind, TypeList, TypeParam, graph};

#[derive(Default)]
pub(crate) struct Generics {
    /// The type parameters whose constraints are still to be read, with the type that declares them.
    pub unconstrained: HashMap<TypeId, ObjectId>,
    /// By function, and by how many times it already occurs in one call.
    unknowns: HashMap<(ObjectId, usize), Rc<infer::Unknowns>>,
    /// Each type argument that mentions type parameters.
    bindings: Vec<Binding>,
}

/// A type argument, with the parameter that it is given for.
struct Binding {
    arg: TypeId,
    param: TypeId,
    span: Span,
}

impl<'a> Checker<'a> {
    /// `None` if there is an error among them.
    pub(crate) fn type_arguments(&mut self, exprs: &'a [Expr<'a>]) -> Option<Vec<TypeId>> {
        let args: Vec<_> = exprs.iter().map(|expr| self.value_type(expr)).collect();
        (!args.contains(&TypeId::INVALID)).then_some(args)
    }

    pub(crate) fn instantiate_type(
        &mut self,
        generic: ObjectId,
        expr: &'a Expr<'a>,
        indices: &'a [Expr<'a>],
    ) -> Option<TypeId> {
        self.require_version(expr.pos, 18, "type instantiation");
        let args = self.type_arguments(indices)?;
        let params = self.own_type_params(generic)?.clone();
        if args.len() != params.len() {
            let (name, have, want) = (self.objects[generic].name, args.len(), params.len());
            let amount = if have < want { "not enough" } else { "too many" };
            return self.fail(expr.span, format!("{amount} type arguments for type {name}: have {have}, want {want}"));
        }
        let ty = self.types.replace(self.objects[generic].ty, &params, &args);
        if self.is_alias(generic) && self.objects[generic].package != Some(self.context.package) {
            self.require_version(expr.pos, 23, "generic type alias");
        }
        self.check_type_arguments(params, args.into(), indices, expr.span);
        Some(ty)
    }

    /// Gives a generic function all its type arguments. `span` takes errors about those that aren't written.
    pub(crate) fn instantiate_func(&mut self, operand: &mut Operand<'a>, args: TypeList, span: Span) {
        let Some(func) = operand.generic.take() else { return };
        let params = self.func(func).type_params.clone();
        operand.ty = self.types.replace(self.objects[func].ty, &params, &args);
        let mut expr = operand.expr;
        loop {
            self.info.node_mut(expr.id).ty = operand.ty;
            self.info.type_args.insert(expr.id, args.clone());
            let ExprKind::Index { base: inner, .. } = expr.kind else { break };
            expr = inner;
        }
        self.check_type_arguments(params, args, written_arguments(operand.expr), span);
    }

    fn check_type_arguments(&mut self, params: TypeList, args: TypeList, written: &'a [Expr<'a>], span: Span) {
        self.verify(move |checker| {
            for (index, (&param, &arg)) in params.iter().zip(&*args).enumerate() {
                let span = written.get(index).map_or(span, |expr| expr.span);
                let constraint = checker.constraint(param);
                let constraint = checker.types.replace(constraint, &params, &args);
                if let Some(cause) = checker.why_not_satisfied(arg, constraint) {
                    return checker.error(span, cause);
                }
                if checker.types.has_params(arg) {
                    checker.generics.bindings.push(Binding { arg, param, span });
                }
            }
        });
    }

    /// Refuses code in which a type parameter flows back into itself inside a larger type, since it would
    /// need endlessly many instances.
    pub(crate) fn check_instantiation_cycles(&mut self) {
        let bindings = std::mem::take(&mut self.generics.bindings);
        let (mut numbers, mut links) = (HashMap::new(), Vec::new());
        let mut number = |param: TypeId| {
            let next = numbers.len();
            *numbers.entry(param).or_insert(next)
        };
        for binding in &bindings {
            links.extend(
                self.params_in(binding.arg).into_iter().map(|source| (number(source), number(binding.param), binding)),
            );
        }
        let mut edges = vec![Vec::new(); numbers.len()];
        links.iter().for_each(|&(from, to, _)| edges[from].push(to));
        let component = graph::components(&edges);
        let grows = |&(from, to, binding): &(usize, usize, &Binding)| {
            component[from] == component[to] && !self.is_param(binding.arg)
        };
        if let Some((_, _, binding)) = links.into_iter().find(grows) {
            let TypeParam { name, pos, .. } = self.types.as_param(binding.param);
            let cause = format!("{name} instantiated as {}", self.show(binding.arg));
            self.report(Diagnostic::new(pos, "instantiation cycle").with_note(binding.span, cause));
        }
    }

    /// The type parameters that occur in a type.
    fn params_in(&self, ty: TypeId) -> Vec<TypeId> {
        let (mut params, mut todo, mut seen) = (Vec::new(), vec![ty], HashSet::new());
        while let Some(ty) = todo.pop() {
            match self.types.kind(ty) {
                _ if !self.types.has_params(ty) => {}
                TypeKind::Param(_) => params.push(ty),
                kind if seen.insert(ty) => kind.for_each_part(|part| todo.push(part)),
                _ => {}
            }
        }
        params
    }
}

/// The `A, B` of `f[A, B]`.
fn written_arguments<'a>(expr: &Expr<'a>) -> &'a [Expr<'a>] {
    if let ExprKind::Index { indices, .. } = expr.kind { indices } else { &[] }
}
