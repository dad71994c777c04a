//! Unification of types that contain unknowns (spec: Type unification rules).

use std::mem::discriminant;

use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::types::REMEMBER_DEPTH;
use crate::{ChanDir, Checker, Interface, TypeId, TypeKind};

/// Unknowns that stand for types made of each other could be unified for ever.
const MAX_EXPANSIONS: u32 = 50;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Strictness {
    /// The types must be identical.
    Exact,
    /// A defined type matches its underlying type, an interface matches a type that has its methods, and
    /// channels' directions don't matter.
    Loose,
    /// `Loose` at the top and in type arguments, and `Exact` in other parts.
    Assignment,
}

#[derive(Default)]
pub(super) struct Unifier {
    pub unknowns: Vec<TypeId>,
    /// For each unknown, its place in `types`, which it shares with those that it is joined to.
    classes: Vec<usize>,
    types: Vec<Option<TypeId>>,
    /// The pairs that are being unified after an unknown or a type parameter was replaced.
    expansions: Vec<(TypeId, TypeId)>,
    /// Aliases can spell a type of exponential size, which must be walked as a graph.
    unified: HashSet<(TypeId, TypeId, Strictness)>,
}

impl Unifier {
    pub fn add(&mut self, unknown: TypeId, ty: Option<TypeId>) {
        self.unknowns.push(unknown);
        self.classes.push(self.types.len());
        self.types.push(ty);
    }

    fn class(&self, ty: TypeId) -> Option<usize> {
        self.unknowns.iter().position(|&unknown| unknown == ty).map(|index| self.classes[index])
    }

    pub fn get(&self, unknown: TypeId) -> Option<TypeId> {
        self.types[self.class(unknown)?]
    }

    pub fn set(&mut self, unknown: TypeId, ty: TypeId) {
        let class = self.class(unknown).expect("only unknowns are set");
        self.types[class] = Some(ty);
    }

    pub fn open_count(&self) -> usize {
        self.classes.iter().filter(|&&class| self.types[class].is_none()).count()
    }

    /// The type of each unknown, or the unknown itself while it is open.
    pub fn so_far(&self) -> Vec<TypeId> {
        self.unknowns.iter().zip(&self.classes).map(|(&unknown, &class)| self.types[class].unwrap_or(unknown)).collect()
    }

    fn join(&mut self, open: usize, other: usize) {
        self.classes.iter_mut().filter(|class| **class == open).for_each(|class| *class = other);
    }
}

impl Checker<'_> {
    pub(super) fn unify(&mut self, unifier: &mut Unifier, left: TypeId, right: TypeId, strictness: Strictness) -> bool {
        if left == right || left == TypeId::INVALID || right == TypeId::INVALID {
            return true;
        }
        match (unifier.class(left), unifier.class(right)) {
            (Some(first), Some(second)) => match (unifier.types[first], unifier.types[second]) {
                (Some(left), Some(right)) => return self.unify_expanded(unifier, left, right, strictness),
                (None, _) => unifier.join(first, second),
                (_, None) => unifier.join(second, first),
            },
            (Some(_), None) => return self.unify_unknown(unifier, left, right, strictness),
            (None, Some(_)) => return self.unify_unknown(unifier, right, left, strictness),
            (None, None) if strictness == Strictness::Exact => {
                return self.unify_shapes(unifier, left, right, strictness);
            }
            (None, None) => return self.unify_loosely(unifier, left, right, strictness),
        }
        true
    }

    fn unify_expanded(&mut self, unifier: &mut Unifier, left: TypeId, right: TypeId, strictness: Strictness) -> bool {
        if unifier.expansions.len() as u32 >= MAX_EXPANSIONS || unifier.expansions.contains(&(left, right)) {
            return false;
        }
        unifier.expansions.push((left, right));
        let unified = self.unify(unifier, left, right, strictness);
        unifier.expansions.pop();
        unified
    }

    fn unify_unknown(&mut self, unifier: &mut Unifier, unknown: TypeId, other: TypeId, strictness: Strictness) -> bool {
        let Some(known) = unifier.get(unknown) else {
            unifier.set(unknown, other);
            return true;
        };
        if !self.unify_expanded(unifier, known, other, strictness) {
            return false;
        }
        // The result must not depend on the order of the arguments, so neither of two different types is chosen.
        let is_defined = |checker: &Self, ty| checker.types.named(ty).is_some();
        match (self.interface(known), self.interface(other)) {
            (Some(_), Some(_)) if is_defined(self, known) && is_defined(self, other) => {
                return self.unify_expanded(unifier, known, other, Strictness::Exact);
            }
            (Some(first), Some(second)) if first.methods.len() == second.methods.len() => {}
            (None, None) => {}
            _ => return false,
        }
        let goes_one_way = matches!(self.types.kind(other), TypeKind::Chan { dir, .. } if *dir != ChanDir::Both);
        if strictness != Strictness::Exact && !is_defined(self, known) && (is_defined(self, other) || goes_one_way) {
            unifier.set(unknown, other);
        }
        true
    }

    fn unify_loosely(&mut self, unifier: &mut Unifier, left: TypeId, right: TypeId, strictness: Strictness) -> bool {
        let is_defined = |checker: &Self, ty| checker.types.named(ty).is_some();
        match (self.interface(left), self.interface(right)) {
            // Inference through methods came with Go 1.21.
            _ if !self.allows(21) => {}
            (Some(first), Some(second)) => {
                let (fewer, more) =
                    if first.methods.len() <= second.methods.len() { (first, right) } else { (second, left) };
                return self.unify_methods(unifier, &fewer, more);
            }
            (Some(interface), None) => return self.unify_methods(unifier, &interface, right),
            (None, Some(interface)) => return self.unify_methods(unifier, &interface, left),
            _ => {}
        }
        match (is_defined(self, left), is_defined(self, right)) {
            (true, false) if !self.is_param(right) => {
                let left = self.under(left);
                self.unify(unifier, left, right, strictness)
            }
            (false, true) if !self.is_param(left) => {
                let right = self.under(right);
                self.unify(unifier, left, right, strictness)
            }
            _ => self.unify_shapes(unifier, left, right, strictness),
        }
    }

    fn unify_methods(&mut self, unifier: &mut Unifier, interface: &Interface, ty: TypeId) -> bool {
        interface.methods.iter().all(|wanted| match self.find_member(ty, wanted.name) {
            crate::rules::Member::Method { method, .. } => self.unify(unifier, wanted.ty, method.ty, Strictness::Exact),
            _ => false,
        })
    }

    fn unify_shapes(&mut self, unifier: &mut Unifier, left: TypeId, right: TypeId, strictness: Strictness) -> bool {
        // A type parameter of the enclosing function stands for its core type.
        for (param, other) in [(left, right), (right, left)] {
            if self.is_param(param) {
                let core = self.core(param);
                return core != param && self.unify_expanded(unifier, core, other, Strictness::Assignment);
            }
        }
        if self.types.depth(left) >= REMEMBER_DEPTH && !unifier.unified.insert((left, right, strictness)) {
            // Had they failed to unify before, inference would have ended there.
            return true;
        }
        let (left, right) = (self.types.kind(left), self.types.kind(right));
        if !same_shape(left, right, strictness) {
            return false;
        }
        let keeps_strictness = strictness == Strictness::Loose || matches!(left, TypeKind::Named { .. });
        let strictness = if keeps_strictness { strictness } else { Strictness::Exact };
        let [left, right] = [left, right].map(|kind| {
            let mut parts = SmallVec::<[TypeId; 8]>::new();
            kind.for_each_part(|part| parts.push(part));
            parts
        });
        left.into_iter().zip(right).all(|(left, right)| {
            let is_closed = !self.types.has_params(left) && !self.types.has_params(right);
            if is_closed && strictness == Strictness::Exact {
                left == right
            } else {
                self.unify(unifier, left, right, strictness)
            }
        })
    }
}

/// Whether two types would be identical if their parts were.
fn same_shape(left: &TypeKind, right: &TypeKind, strictness: Strictness) -> bool {
    match (left, right) {
        _ if discriminant(left) != discriminant(right) => false,
        (TypeKind::Chan { .. }, _) if strictness != Strictness::Exact => true,
        _ => left.map_parts(|_| TypeId::INVALID) == right.map_parts(|_| TypeId::INVALID),
    }
}
