//! Whether a type implements an interface or satisfies a constraint, and why not.

use super::Member;
use crate::report::same_but_for_case;
use crate::{Checker, Interface, InterfaceMethod, Term, TypeId};

impl Checker<'_> {
    pub(crate) fn first_missing_method(&mut self, ty: TypeId, interface: TypeId) -> Option<InterfaceMethod> {
        let wanted = self.interface(interface).filter(|wanted| !wanted.methods.is_empty())?;
        if self.caches.implemented.contains(&(ty, interface)) {
            return None;
        }
        let is_missing = |wanted: &&InterfaceMethod| {
            self.method_of(ty, wanted.name).is_none_or(|method| method.ty != wanted.ty && method.ty != TypeId::INVALID)
        };
        let missing = wanted.methods.iter().find(is_missing).copied();
        if missing.is_none() {
            self.caches.implemented.insert((ty, interface));
        }
        missing.filter(|_| !self.has_unknown_members(ty))
    }

    /// Such as `T does not implement I (missing method M)`. `None` if it has all the methods.
    pub(crate) fn why_not_implemented(&mut self, ty: TypeId, interface: TypeId, verb: &str) -> Option<String> {
        let wanted = self.first_missing_method(ty, interface)?;
        let cause = self.why_missing(ty, wanted);
        Some(format!("{} does not {verb} {} {cause}", self.show(ty), self.show_constraint(interface)))
    }

    pub(crate) fn why_missing(&mut self, ty: TypeId, wanted: InterfaceMethod) -> String {
        let name = wanted.name.symbol;
        if let Some(cause) = self.misplaced_pointer(ty) {
            return format!("({cause})");
        }
        let (summary, have) = match self.find_member(ty, wanted.name) {
            Member::Method { method, .. } if method.ty == wanted.ty => {
                return format!("(method {name} has pointer receiver)");
            }
            Member::Method { method, indirect } if method.pointer_receiver && !indirect => {
                return format!("(method {name} has pointer receiver)");
            }
            Member::Method { method, .. } => ("wrong type for", method),
            Member::Field { .. } => return format!("({}.{name} is a field, not a method)", self.show(ty)),
            Member::Ambiguous => return format!("(ambiguous selector {}.{name})", self.show(ty)),
            Member::Missing => {
                let similar = self.member_names(ty).into_iter().find(|other| same_but_for_case(other.symbol, name));
                match similar.map(|similar| self.find_member(ty, similar)) {
                    Some(Member::Method { method, .. }) if method.name.symbol == name => {
                        return format!("(unexported method {name})");
                    }
                    Some(Member::Method { method, .. }) => ("missing", method),
                    _ => return format!("(missing method {name})"),
                }
            }
        };
        let signature = |ty| self.show(ty).replacen("func", "", 1);
        format!(
            "({summary} method {name})\n\t\thave {}{}\n\t\twant {name}{}",
            have.name.symbol,
            signature(have.ty),
            signature(wanted.ty)
        )
    }

    /// Says so if the type points to an interface or a type parameter, and so has no methods.
    pub(crate) fn misplaced_pointer(&mut self, ty: TypeId) -> Option<String> {
        let under = self.under(ty);
        let pointee = self.pointee(under)?;
        self.interface_or_constraint(pointee)?;
        let what = if self.is_param(pointee) { "type parameter" } else { "interface" };
        Some(format!("type {} is pointer to {what}, not {what}", self.show(ty)))
    }

    /// Why `ty` can't be the argument of a type parameter with this constraint (spec: Satisfying a type constraint).
    pub(crate) fn why_not_satisfied(&mut self, ty: TypeId, constraint: TypeId) -> Option<String> {
        if constraint == TypeId::ANY {
            return None;
        }
        let wanted = self.interface(constraint)?;
        if self.is_invalid(ty) || self.has_unknown_members(ty) {
            return None;
        }
        let own_terms = self.interface_or_constraint(ty).map(|own| self.admitted_terms(&own));
        if matches!(&own_terms, Some(Some(terms)) if terms.is_empty()) {
            return None;
        }
        let terms = self.admitted_terms(&wanted);
        if terms.as_ref().is_some_and(Vec::is_empty) {
            return Some(format!("cannot satisfy {} (empty type set)", self.show_constraint(constraint)));
        }
        if let Some(cause) = self.why_not_implemented(ty, constraint, "satisfy") {
            return Some(cause);
        }

        if let Some(terms) = &terms
            && !self.is_within(ty, own_terms, terms)
        {
            let cause = self.why_outside(ty, &wanted);
            return Some(format!("{} does not satisfy {}{cause}", self.show(ty), self.show_constraint(constraint)));
        }
        let is_comparable = !wanted.comparable || self.incomparable_part(ty, !self.allows(20)).is_none();
        match self.is_comparable(ty) {
            _ if is_comparable => None,
            true => Some(format!("{} to satisfy comparable requires go1.20 or later", self.show(ty))),
            false => Some(format!("{} does not satisfy comparable", self.show(ty))),
        }
    }

    /// `own_terms` is present for an interface or a type parameter.
    fn is_within(&mut self, ty: TypeId, own_terms: Option<Option<Vec<Term>>>, terms: &[Term]) -> bool {
        let own_terms = own_terms.unwrap_or_else(|| Some(vec![Term { ty, tilde: false }]));
        own_terms.is_some_and(|own| own.iter().all(|&own| terms.iter().any(|&term| self.includes(term, own))))
    }

    fn why_outside(&mut self, ty: TypeId, wanted: &Interface) -> String {
        if self.interface_or_constraint(ty).is_some() {
            return String::new();
        }
        let under = self.under(ty);
        let terms = wanted.terms.as_deref().unwrap_or_default();
        let union = terms.iter().map(|&term| self.show_term(term)).collect::<Vec<_>>().join(" | ");
        match terms.iter().any(|term| term.ty == under && under != ty) {
            true => format!(" (possibly missing ~ for {} in {union})", self.show(under)),
            false => format!(" ({} missing in {union})", self.show(ty)),
        }
    }

    /// Why no value of an interface type can hold a `ty`, such as `(missing method M)`.
    pub(crate) fn why_impossible(&mut self, interface: TypeId, ty: TypeId) -> Option<String> {
        if self.context.trusted || self.interface_or_constraint(ty).is_some() || self.is_invalid(ty) {
            return None;
        }
        let wanted = self.first_missing_method(ty, interface)?;
        Some(self.why_missing(ty, wanted))
    }
}
