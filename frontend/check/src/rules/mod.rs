//! Properties of types, and relations between them. Each resolves as much as it needs.

mod assignability;
mod implements;
mod members;
mod sizes;

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};

pub(crate) use members::Member;
pub(crate) use sizes::LARGE_TYPE_SIZE;

use crate::{Basic, ChanDir, Checker, Interface, Name, Term, TypeId, TypeKind};

/// Instantiation that ends may still make exponentially many types.
const MAX_INSTANCES: usize = 250_000;

#[derive(Default)]
pub(crate) struct Caches {
    /// How many instances of generic types have been expanded.
    instances: usize,
    /// Pairs of a type and an interface whose methods it has.
    implemented: HashSet<(TypeId, TypeId)>,
    /// The first part of a type that isn't comparable, and of one that isn't strictly so.
    incomparable: HashMap<(TypeId, bool), Option<TypeId>>,
    has_layout: HashMap<TypeId, bool>,
    without_tags: HashMap<TypeId, TypeId>,
    /// For structs too large to scan.
    field_indices: HashMap<TypeId, HashMap<Name, usize>>,
}

impl Checker<'_> {
    /// The underlying type, resolved now if need be.
    #[inline]
    pub(crate) fn under(&mut self, ty: TypeId) -> TypeId {
        self.types.known_underlying(ty).unwrap_or_else(|| self.resolve_named(ty))
    }

    #[cold]
    fn resolve_named(&mut self, ty: TypeId) -> TypeId {
        let origin = self.types.named(ty).expect("only defined types are resolved late").origin;
        let object = self.type_object(origin).expect("predeclared types are complete");
        if self.types.known_underlying(origin).is_none() && self.resolve_underlying(object).is_none() {
            return TypeId::INVALID;
        }
        self.caches.instances += usize::from(ty != origin);
        if ty != origin && self.caches.instances > MAX_INSTANCES {
            if self.caches.instances == MAX_INSTANCES + 1 {
                self.error(self.span_of(object), format!("generic types need more than {MAX_INSTANCES} instances"));
            }
            self.types.set_underlying(ty, TypeId::INVALID);
        }
        self.types.expand(ty)
    }

    pub(crate) fn under_kind(&mut self, ty: TypeId) -> &TypeKind {
        let under = self.under(ty);
        self.types.kind(under)
    }

    /// Whether the type is the result of an error.
    pub(crate) fn is_invalid(&mut self, ty: TypeId) -> bool {
        self.under(ty) == TypeId::INVALID
    }

    pub(crate) fn is_param(&self, ty: TypeId) -> bool {
        matches!(self.types.kind(ty), TypeKind::Param(_))
    }

    /// Whether the type has a name: a predeclared or defined type, or a type parameter.
    pub(crate) fn has_name(&self, ty: TypeId) -> bool {
        matches!(self.types.kind(ty), TypeKind::Basic(_) | TypeKind::Named { .. } | TypeKind::Param(_))
    }

    /// The `T` of a type that is written `*T`.
    pub(crate) fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        if let TypeKind::Pointer(elem) = *self.types.kind(ty) { Some(elem) } else { None }
    }

    /// The underlying interface. A type parameter has none.
    pub(crate) fn interface(&mut self, ty: TypeId) -> Option<Rc<Interface>> {
        if let TypeKind::Interface(interface) = self.under_kind(ty) { Some(interface.clone()) } else { None }
    }

    /// The underlying interface, or a type parameter's constraint.
    pub(crate) fn interface_or_constraint(&mut self, ty: TypeId) -> Option<Rc<Interface>> {
        let ty = if self.is_param(ty) { self.constraint(ty) } else { ty };
        self.interface(ty)
    }

    /// An interface's terms, less those that `comparable` rules out.
    pub(crate) fn admitted_terms(&mut self, interface: &Interface) -> Option<Vec<Term>> {
        let mut terms = interface.terms.clone()?;
        terms.retain(|term| !interface.comparable || self.incomparable_part(term.ty, true).is_none());
        Some(terms)
    }

    /// The types in a type parameter's union; for any other type, and where there is no union, the type itself.
    pub(crate) fn specific_types(&mut self, ty: TypeId) -> SmallVec<[TypeId; 4]> {
        if self.is_param(ty)
            && let Some(constraint) = self.interface_or_constraint(ty)
            && let Some(terms) = self.admitted_terms(&constraint).filter(|terms| !terms.is_empty())
        {
            return terms.iter().map(|term| term.ty).collect();
        }
        smallvec![ty]
    }

    /// Whether `test` holds of the underlying type of each type that `ty` may stand for.
    pub(crate) fn all_kinds(&mut self, ty: TypeId, test: impl Fn(&TypeKind) -> bool) -> bool {
        if !self.is_param(ty) {
            return test(self.under_kind(ty));
        }
        self.specific_types(ty).into_iter().all(|ty| test(self.under_kind(ty)))
    }

    pub(crate) fn all_basic(&mut self, ty: TypeId, test: impl Fn(Basic) -> bool) -> bool {
        self.all_kinds(ty, |kind| matches!(kind, TypeKind::Basic(basic) if test(*basic)))
    }

    /// The underlying type if that is basic. A type parameter's never is.
    pub(crate) fn basic(&mut self, ty: TypeId) -> Option<Basic> {
        if let TypeKind::Basic(basic) = *self.under_kind(ty) { Some(basic) } else { None }
    }

    pub(crate) fn is_constant_type(&mut self, ty: TypeId) -> bool {
        self.basic(ty).is_some_and(Basic::is_constant_type)
    }

    /// The underlying type that all the types of a type parameter share, or else the type parameter.
    /// Channels may differ in that some go one way, which is then the result's.
    pub(crate) fn core(&mut self, ty: TypeId) -> TypeId {
        if !self.is_param(ty) {
            return self.under(ty);
        }
        let types = self.specific_types(ty);
        let mut core = self.under(types[0]);
        for &other in &types[1..] {
            let other = self.under(other);
            core = match (self.types.kind(core), self.types.kind(other)) {
                _ if core == other => core,
                (TypeKind::Chan { dir: ChanDir::Both, elem }, TypeKind::Chan { elem: same, .. }) if elem == same => {
                    other
                }
                (TypeKind::Chan { elem, .. }, TypeKind::Chan { dir: ChanDir::Both, elem: same }) if elem == same => {
                    core
                }
                _ => return ty,
            };
        }
        core
    }

    pub(crate) fn core_kind(&mut self, ty: TypeId) -> TypeKind {
        let core = self.core(ty);
        self.types.kind(core).clone()
    }

    /// Whether each type that `ty` may stand for is a string or a slice of bytes.
    pub(crate) fn is_text(&mut self, ty: TypeId) -> bool {
        self.all_kinds(ty, |kind| {
            matches!(kind, TypeKind::Slice(TypeId::BYTE) | TypeKind::Basic(Basic::String | Basic::UntypedString))
        })
    }

    /// The element type and length of the array that a type is, or points to.
    pub(crate) fn array_behind(&mut self, ty: TypeId) -> Option<(TypeId, u64)> {
        let under = self.under(ty);
        match *self.under_kind(self.pointee(under).unwrap_or(under)) {
            TypeKind::Array { elem, len } => Some((elem, len)),
            _ => None,
        }
    }

    pub(crate) fn has_nil(&mut self, ty: TypeId) -> bool {
        self.all_kinds(ty, |kind| match kind {
            TypeKind::Basic(basic) => *basic == Basic::UnsafePointer,
            TypeKind::Array { .. } | TypeKind::Struct(_) | TypeKind::Tuple(_) | TypeKind::Param(_) => false,
            _ => true,
        })
    }

    pub(crate) fn is_comparable(&mut self, ty: TypeId) -> bool {
        self.incomparable_part(ty, false).is_none()
    }

    /// The type itself, or its element's or a field's, if `==` isn't defined on that; with `strictly`, also if
    /// `==` could panic.
    pub(crate) fn incomparable_part(&mut self, ty: TypeId, strictly: bool) -> Option<TypeId> {
        if let Some(&known) = self.caches.incomparable.get(&(ty, strictly)) {
            return known;
        }
        self.check_finite(ty);
        let parts: SmallVec<[TypeId; 8]> = match self.under_kind(ty) {
            TypeKind::Basic(basic) => return (*basic == Basic::UntypedNil).then_some(ty),
            TypeKind::Pointer(_) | TypeKind::Chan { .. } => return None,
            TypeKind::Interface(_) if !strictly => return None,
            TypeKind::Interface(_) | TypeKind::Param(_) => SmallVec::new(),
            TypeKind::Array { elem, .. } => smallvec![*elem],
            TypeKind::Struct(fields) => fields.iter().map(|field| field.ty).collect(),
            _ => return Some(ty),
        };
        // A type parameter may occur in its own constraint, and counts as comparable there.
        self.caches.incomparable.insert((ty, strictly), None);
        let part = match self.interface_or_constraint(ty) {
            Some(interface) => (!self.admits_only_comparable(&interface)).then_some(ty),
            None => parts.into_iter().find(|&part| self.incomparable_part(part, strictly).is_some()),
        };
        self.caches.incomparable.insert((ty, strictly), part);
        part
    }

    fn admits_only_comparable(&mut self, interface: &Interface) -> bool {
        let all_comparable =
            |terms: &Vec<Term>| terms.iter().all(|term| self.incomparable_part(term.ty, true).is_none());
        interface.comparable || interface.terms.as_ref().is_some_and(all_comparable)
    }

    /// Resolves all that a value of the type holds, and says whether `Types` can now lay it out.
    pub(crate) fn has_layout(&mut self, ty: TypeId) -> bool {
        self.check_finite(ty);
        let under = self.under(ty);
        let has_layout = match self.types.kind(under).clone() {
            TypeKind::Array { .. } | TypeKind::Struct(_) if let Some(&known) = self.caches.has_layout.get(&under) => {
                return known;
            }
            TypeKind::Array { elem, .. } => self.has_layout(elem),
            TypeKind::Struct(fields) => fields.iter().all(|field| self.has_layout(field.ty)),
            TypeKind::Param(_) => return false,
            _ => return under != TypeId::INVALID,
        };
        self.caches.has_layout.insert(under, has_layout);
        has_layout
    }
}
