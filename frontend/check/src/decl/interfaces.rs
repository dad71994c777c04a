//! Interface types and constraints, flattened into their methods and one union.

use goesc_syntax::ast::{BinaryOp, Expr, ExprKind, Field, UnaryOp};
use goesc_syntax::{Diagnostic, Span};
use hashbrown::HashMap;

use crate::{Checker, Interface, InterfaceMethod, Name, Term, TypeId};

/// Go's limit, which keeps the pairwise comparison of terms cheap.
const MAX_TERMS: usize = 100;

#[derive(Default)]
struct Builder {
    interface: Interface,
    /// Each method's type and place, and whether it is written out rather than embedded.
    seen: HashMap<Name, (TypeId, Span, bool)>,
    has_invalid_element: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn interface_type(&mut self, elements: &'a [Field<'a>]) -> TypeId {
        if elements.is_empty() {
            self.types.note_spelling(self.context.package, "interface{}");
        }
        let mut builder = Builder::default();
        for element in elements {
            match element.names.first() {
                Some(name) if name.name.is_blank() => {
                    self.error(name.span(), "methods must have a unique non-blank name")
                }
                Some(name) => {
                    let method = InterfaceMethod {
                        name: Name::new(name.name, self.context.package),
                        ty: self.type_expr(element.ty),
                    };
                    self.add_method(&mut builder, method, name.span(), true);
                }
                None => self.embed(&mut builder, element.ty),
            }
        }
        self.finish_interface(builder)
    }

    /// The constraint in a list of type parameters, where `interface{...}` may be left out.
    pub(super) fn constraint_expr(&mut self, expr: &'a Expr<'a>) -> TypeId {
        let mut builder = Builder::default();
        if is_union(expr) {
            self.embed(&mut builder, expr);
            return self.finish_interface(builder);
        }
        let ty = self.type_expr(expr);
        if self.is_param(ty) {
            return self.fail_type(expr.span, "cannot use a type parameter as constraint");
        }
        if self.is_invalid(ty) || self.interface(ty).is_some() {
            return ty;
        }
        self.types.interface(Interface { terms: Some(vec![Term { ty, tilde: false }]), ..Interface::default() })
    }

    fn finish_interface(&mut self, builder: Builder) -> TypeId {
        if builder.has_invalid_element { TypeId::INVALID } else { self.types.interface(builder.interface) }
    }

    fn add_method(&mut self, builder: &mut Builder, method: InterfaceMethod, span: Span, explicit: bool) {
        match builder.seen.insert(method.name, (method.ty, span, explicit)) {
            None => builder.interface.methods.push(method),
            Some((ty, _, was_explicit)) if ty == method.ty && !(explicit && was_explicit) && self.allows(14) => {}
            Some((_, earlier, _)) => {
                let error = Diagnostic::new(span, format!("duplicate method {}", method.name.symbol));
                self.report(error.with_note(earlier, format!("other declaration of method {}", method.name.symbol)));
            }
        }
    }

    fn embed(&mut self, builder: &mut Builder, expr: &'a Expr<'a>) {
        let mut operands = Vec::new();
        let mut rest = expr;
        while let ExprKind::Binary { op: BinaryOp::Or, left, right } = rest.kind {
            operands.push(right);
            rest = left;
        }
        operands.push(rest);
        operands.reverse();
        let terms: Vec<_> = operands.iter().map(|operand| self.term(operand)).collect();
        let Some(terms) = terms.into_iter().collect::<Option<Vec<_>>>() else {
            builder.has_invalid_element = true;
            return;
        };
        let allowed = if let [term] = terms[..]
            && let Some(embedded) = self.interface(term.ty)
        {
            embedded.methods.iter().for_each(|&method| self.add_method(builder, method, expr.span, false));
            builder.interface.comparable |= embedded.comparable;
            embedded.terms.clone()
        } else if terms.len() > MAX_TERMS {
            builder.has_invalid_element = true;
            self.fail(
                operands[MAX_TERMS].span,
                format!("cannot handle more than {MAX_TERMS} union terms (implementation limitation)"),
            )
        } else {
            if !self.allows(18) {
                self.require_version(expr.span, 18, &format!("embedding interface element {}", self.text(expr)));
            }
            self.union(&terms, &operands)
        };
        builder.interface.terms = match (builder.interface.terms.take(), allowed) {
            (Some(old), Some(new)) => Some(self.intersection(&old, &new)),
            (old, new) => old.or(new),
        };
    }

    fn term(&mut self, expr: &'a Expr<'a>) -> Option<Term> {
        let (tilde, operand) = match expr.kind {
            ExprKind::Unary { op: UnaryOp::Tilde, operand } => (true, operand),
            _ => (false, expr),
        };
        let ty = self.type_expr(operand);
        let under = self.under(ty);
        match self.show_term(Term { ty, tilde: false }) {
            _ if under == TypeId::INVALID => None,
            name if self.is_param(ty) && tilde => {
                self.fail(operand.span, format!("type in term ~{name} cannot be a type parameter"))
            }
            _ if self.is_param(ty) => self.fail(operand.span, "term cannot be a type parameter"),
            name if tilde && self.interface(ty).is_some() => {
                self.fail(expr.span, format!("invalid use of ~ ({name} is an interface)"))
            }
            name if tilde && under != ty => {
                self.fail(expr.span, format!("invalid use of ~ (underlying type of {name} is {})", self.show(under)))
            }
            _ => Some(Term { ty, tilde }),
        }
    }

    pub(crate) fn show_term(&self, term: Term) -> String {
        format!("{}{}", if term.tilde { "~" } else { "" }, self.show(term.ty))
    }

    /// The terms of a union, with those of its interfaces spliced in. `None` if it admits every type.
    fn union(&mut self, terms: &[Term], operands: &[&Expr]) -> Option<Vec<Term>> {
        let (mut union, mut admits_all) = (Vec::new(), false);
        for (index, (&term, operand)) in terms.iter().zip(operands).enumerate() {
            let Some(interface) = self.interface(term.ty) else {
                let overlaps = |&&earlier: &&Term| self.includes(earlier, term) || self.includes(term, earlier);
                if let Some(&earlier) = terms[..index].iter().find(overlaps) {
                    self.error(
                        operand.span,
                        format!("overlapping terms {} and {}", self.show_term(term), self.show_term(earlier)),
                    );
                }
                self.add_term(&mut union, term);
                continue;
            };
            let name = self.show(term.ty);
            if !interface.methods.is_empty() {
                self.error(operand.span, format!("cannot use {name} in union ({name} contains methods)"));
            } else if term.ty == TypeId::COMPARABLE {
                self.error(operand.span, "cannot use comparable in union");
            } else if interface.comparable && interface.terms.is_none() {
                self.error(operand.span, format!("cannot use {name} in union ({name} embeds comparable)"));
            }
            admits_all |= interface.terms.is_none();
            self.admitted_terms(&interface).into_iter().flatten().for_each(|term| self.add_term(&mut union, term));
        }
        if union.len() > MAX_TERMS {
            return self.fail(
                operands[0].span,
                format!("cannot handle more than {MAX_TERMS} union terms (implementation limitation)"),
            );
        }
        (!admits_all).then_some(union)
    }

    fn add_term(&mut self, union: &mut Vec<Term>, term: Term) {
        if !union.iter().any(|&old| self.includes(old, term)) {
            union.retain(|&old| !self.includes(term, old));
            union.push(term);
        }
    }

    fn intersection(&mut self, left: &[Term], right: &[Term]) -> Vec<Term> {
        let mut common = Vec::new();
        for (terms, others) in [(left, right), (right, left)] {
            for &term in terms {
                if others.iter().any(|&other| self.includes(other, term)) {
                    self.add_term(&mut common, term);
                }
            }
        }
        common
    }

    /// Whether every type of `inner` is one of `outer`'s.
    pub(crate) fn includes(&mut self, outer: Term, inner: Term) -> bool {
        if outer.tilde { outer.ty == self.under(inner.ty) } else { outer == inner }
    }
}

fn is_union(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Binary { op: BinaryOp::Or, .. } | ExprKind::Unary { op: UnaryOp::Tilde, .. })
}
