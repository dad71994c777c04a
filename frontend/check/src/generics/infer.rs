//! Type inference (spec: Type inference).
//!
//! Each generic function in a call has its type parameters replaced by unknowns, so that a recursive call
//! can tell the caller's parameters from the callee's. Typed arguments speak first, then constraints, and
//! untyped constants only about what is still open.

use std::rc::Rc;

use goesc_syntax::Span;

use super::unify::{Strictness, Unifier};
use super::written_arguments;
use crate::expr::{Operand, wider_untyped};
use crate::{Checker, ObjectId, Term, TypeId, TypeList, TypeParam};

/// Copies of a function's type parameters, and its type in terms of them.
pub(super) struct Unknowns {
    params: TypeList,
    ty: TypeId,
}

/// A value whose type must fit a parameter's.
pub(crate) struct Argument<'o, 'a> {
    pub param: TypeId,
    pub ty: TypeId,
    pub operand: &'o Operand<'a>,
}

/// One system of type equations.
pub(crate) struct Inference {
    unifier: Unifier,
    funcs: Vec<ObjectId>,
    /// Takes the errors that no one argument is to blame for.
    span: Span,
}

impl Inference {
    pub fn new(span: Span) -> Self {
        Self { unifier: Unifier::default(), funcs: Vec::new(), span }
    }
}

impl<'a> Checker<'a> {
    /// If the operand is a generic function, adds its type parameters to the system. Returns its type there.
    pub(crate) fn enter_inference(&mut self, inference: &mut Inference, operand: &Operand) -> TypeId {
        let Some(func) = operand.generic else { return operand.ty };
        self.require_version(operand.expr.span, 18, "implicit function instantiation");
        let unknowns = self.unknowns(func, inference.funcs.iter().filter(|&&other| other == func).count());
        inference.funcs.push(func);
        let written: Vec<_> = written_arguments(operand.expr).iter().map(|expr| self.info.type_of(expr.id)).collect();
        for (index, &unknown) in unknowns.params.iter().enumerate() {
            inference.unifier.add(unknown, written.get(index).copied());
        }
        self.types.replace(unknowns.ty, &unknowns.params[..written.len()], &written)
    }

    fn unknowns(&mut self, func: ObjectId, occurrence: usize) -> Rc<Unknowns> {
        if let Some(unknowns) = self.generics.unknowns.get(&(func, occurrence)) {
            return unknowns.clone();
        }
        let params = self.func(func).type_params.clone();
        let copies: TypeList = params
            .iter()
            .map(|&param| self.types.declare_param(self.types.as_param(param).name, self.types.as_param(param).pos))
            .collect();
        for (&param, &copy) in params.iter().zip(&*copies) {
            let constraint = self.constraint(param);
            let constraint = self.types.replace(constraint, &params, &copies);
            self.types.set_constraint(copy, constraint);
        }
        let unknowns =
            Rc::new(Unknowns { ty: self.types.replace(self.objects[func].ty, &params, &copies), params: copies });
        self.generics.unknowns.insert((func, occurrence), unknowns.clone());
        unknowns
    }

    /// Gives the generic functions among `operands`, which entered the system in this order, their `solution`.
    pub(crate) fn apply_solution<'o>(
        &mut self,
        mut solution: &[TypeId],
        span: Span,
        operands: impl Iterator<Item = &'o mut Operand<'a>>,
    ) where
        'a: 'o,
    {
        for operand in operands {
            let Some(func) = operand.generic else { continue };
            let args;
            (args, solution) = solution.split_at(self.func(func).type_params.len());
            self.instantiate_func(operand, args.into(), span);
        }
    }

    /// Instantiates a generic function that isn't called, from the type that it is assigned to, if there is one.
    pub(crate) fn infer_func_value(&mut self, operand: &mut Operand<'a>, target: Option<TypeId>) -> Option<()> {
        let span = operand.expr.span;
        let target = target.map(|target| self.under(target)).filter(|&target| self.types.signature(target).is_some());
        if target.is_some() {
            self.require_version(span, 21, "implicitly instantiated function in assignment");
        } else if written_arguments(operand.expr).is_empty() {
            return self
                .fail(span, format!("cannot use generic function {} without instantiation", self.text(operand.expr)));
        }
        let mut inference = Inference::new(span);
        let param = self.enter_inference(&mut inference, operand);
        let argument = target.map(|ty| Argument { param, ty, operand });
        match self.solve(inference, argument.as_slice()) {
            Ok(solution) => self.apply_solution(&solution, span, [operand].into_iter()),
            Err((span, message)) => return self.fail(span, message),
        }
        Some(())
    }

    /// The type of each unknown, or the error.
    pub(crate) fn solve(
        &mut self,
        inference: Inference,
        arguments: &[Argument],
    ) -> Result<Vec<TypeId>, (Span, String)> {
        let Inference { mut unifier, span, .. } = inference;
        for argument in arguments.iter().filter(|argument| !argument.ty.is_untyped()) {
            let has_unknowns = [argument.param, argument.ty].iter().any(|&ty| self.mentions_unknowns(&unifier, ty));
            if has_unknowns && !self.unify(&mut unifier, argument.param, argument.ty, Strictness::Assignment) {
                return Err((argument.operand.expr.span, self.mismatch(&unifier, argument)));
            }
        }
        self.apply_constraints(&mut unifier).map_err(|message| (span, message))?;
        self.apply_constants(&mut unifier, arguments)?;
        self.solution(&unifier).map_err(|unknown| {
            let TypeParam { name, pos, .. } = self.types.as_param(unknown);
            (span, format!("cannot infer {name} (declared at {})", self.parser.sources().location(pos)))
        })
    }

    fn mentions_unknowns(&self, unifier: &Unifier, ty: TypeId) -> bool {
        self.types.has_params(ty) && self.params_in(ty).into_iter().any(|param| unifier.unknowns.contains(&param))
    }

    fn mismatch(&mut self, unifier: &Unifier, argument: &Argument) -> String {
        let known = unifier.so_far();
        let inferred = self.types.replace(argument.param, &unifier.unknowns, &known);
        let (param, text) = (self.show(argument.param), self.text(argument.operand.expr));
        let start = format!("type {} of {text} does not match", self.show(argument.ty));
        if inferred != argument.param {
            return format!("{start} inferred type {} for {param}", self.show(inferred));
        }
        let open = unifier.unknowns.iter().filter(|&&unknown| unifier.get(unknown).is_none());
        let open: Vec<_> = open.map(|&unknown| self.show(unknown)).collect();
        format!("{start} {param} (cannot infer {})", open.join(" and "))
    }

    fn apply_constraints(&mut self, unifier: &mut Unifier) -> Result<(), String> {
        loop {
            let open = unifier.open_count();
            for unknown in unifier.unknowns.clone() {
                self.apply_constraint(unifier, unknown)?;
            }
            if unifier.open_count() == open {
                return Ok(());
            }
        }
    }

    fn apply_constraint(&mut self, unifier: &mut Unifier, unknown: TypeId) -> Result<(), String> {
        let Some(constraint) = self.interface_or_constraint(unknown) else { return Ok(()) };
        let single = match constraint.terms.as_deref() {
            Some(&[Term { ty, tilde: false }]) => Some(ty),
            _ => None,
        };
        let Some(ty) = unifier.get(unknown) else {
            single.into_iter().for_each(|single| unifier.set(unknown, single));
            return Ok(());
        };
        let core = single.unwrap_or_else(|| self.core(unknown));
        let failure = |checker: &mut Self, cause: String| {
            let constraint = checker.constraint(unknown);
            Err(format!(
                "{} (type {}) does not satisfy {}{cause}",
                checker.show(unknown),
                checker.show(ty),
                checker.show_constraint(constraint)
            ))
        };
        if core != unknown && !self.unify(unifier, ty, core, Strictness::Loose) {
            return failure(self, String::new());
        }
        for &wanted in &constraint.methods {
            let method = self.method_of(ty, wanted.name);
            if !method.is_some_and(|method| self.unify(unifier, method.ty, wanted.ty, Strictness::Exact)) {
                // A type that still has unknowns may turn out to have the method.
                if self.mentions_unknowns(unifier, ty) || self.has_unknown_members(ty) {
                    break;
                }
                let cause = self.why_missing(ty, wanted);
                return failure(self, format!(" {cause}"));
            }
        }
        Ok(())
    }

    /// An unknown that only untyped constants are passed for gets the default type of the widest.
    fn apply_constants(&mut self, unifier: &mut Unifier, arguments: &[Argument]) -> Result<(), (Span, String)> {
        let mut widest: Vec<(TypeId, TypeId)> = Vec::new();
        for &Argument { param, ty, operand } in arguments {
            if !ty.is_untyped()
                || ty == TypeId::UNTYPED_NIL
                || !unifier.unknowns.contains(&param)
                || unifier.get(param).is_some()
            {
                continue;
            }
            let Some((_, so_far)) = widest.iter_mut().find(|(unknown, _)| *unknown == param) else {
                widest.push((param, ty));
                continue;
            };
            *so_far = wider_untyped(*so_far, ty).ok_or_else(|| {
                let types = format!("{} and {}", self.show(*so_far), self.show(ty));
                (operand.expr.span, format!("mismatched types {types} (cannot infer {})", self.show(param)))
            })?;
        }
        widest.into_iter().for_each(|(unknown, ty)| unifier.set(unknown, ty.defaulted()));
        Ok(())
    }

    /// Substitutes unknowns into each other. The error is one that stays open, or depends on itself.
    fn solution(&mut self, unifier: &Unifier) -> Result<Vec<TypeId>, TypeId> {
        let mut solution = unifier.so_far();
        loop {
            let is_solved: Vec<_> = solution.iter().map(|&ty| !self.mentions_unknowns(unifier, ty)).collect();
            let Some(unsolved) = is_solved.iter().position(|solved| !solved) else { return Ok(solution) };
            let solved = (0..solution.len()).filter(|&index| is_solved[index]);
            let (params, args): (Vec<_>, Vec<_>) =
                solved.map(|index| (unifier.unknowns[index], solution[index])).unzip();
            let next: Vec<_> = solution.iter().map(|&ty| self.types.replace(ty, &params, &args)).collect();
            if next == solution {
                let open = unifier.unknowns.iter().find(|&&unknown| unifier.get(unknown).is_none());
                return Err(*open.unwrap_or(&unifier.unknowns[unsolved]));
            }
            solution = next;
        }
    }
}
