//! Assignability and convertibility of typed values (spec: Assignability, Conversions).

use crate::{Basic, ChanDir, Checker, Field, TypeId, TypeKind};

impl Checker<'_> {
    pub(crate) fn assignable(&mut self, from: TypeId, to: TypeId) -> bool {
        if from == to {
            return true;
        }
        let (from_under, to_under) = (self.under(from), self.under(to));
        let (from_named, to_named) = (self.has_name(from), self.has_name(to));
        match self.types.is_interface(to_under) {
            _ if from_under == TypeId::INVALID || to_under == TypeId::INVALID => true,
            _ if from_under == to_under && !(from_named && to_named) => true,
            true if self.first_missing_method(from, to).is_none() => true,
            _ if from_named && to_named => false,
            _ if self.is_param(from) || self.is_param(to) => self.holds_of_each(from, to, Self::assignable),
            _ => matches!(
                (self.types.kind(from_under), self.types.kind(to_under)),
                (TypeKind::Chan { dir: ChanDir::Both, elem }, TypeKind::Chan { elem: same, .. }) if elem == same
            ),
        }
    }

    /// Whether a relation holds between all the types that the two may stand for.
    fn holds_of_each(&mut self, from: TypeId, to: TypeId, relation: fn(&mut Self, TypeId, TypeId) -> bool) -> bool {
        let (sources, targets) = (self.specific_types(from), self.specific_types(to));
        !self.is_param(sources[0])
            && !self.is_param(targets[0])
            && sources.iter().all(|&from| targets.iter().all(|&to| relation(self, from, to)))
    }

    pub(crate) fn convertible(&mut self, from: TypeId, to: TypeId) -> bool {
        if self.assignable(from, to) {
            return true;
        }
        if self.is_param(from) || self.is_param(to) {
            return self.holds_of_each(from, to, Self::convertible);
        }
        let (from_under, to_under) = (self.under(from), self.under(to));
        if self.same_but_for_tags(from_under, to_under) {
            return true;
        }
        match (self.types.kind(from_under).clone(), self.types.kind(to_under).clone()) {
            (TypeKind::Pointer(source), TypeKind::Pointer(target)) => {
                let (source, target) = (self.under(source), self.under(target));
                !self.has_name(from) && !self.has_name(to) && self.same_but_for_tags(source, target)
            }
            (TypeKind::Basic(source), TypeKind::Basic(target)) => basic_convertible(source, target),
            (TypeKind::Slice(elem), TypeKind::Basic(text)) | (TypeKind::Basic(text), TypeKind::Slice(elem)) => {
                text.is_string() && matches!(self.under(elem), TypeId::BYTE | TypeId::RUNE)
            }
            (TypeKind::Pointer(_), TypeKind::Basic(Basic::UnsafePointer))
            | (TypeKind::Basic(Basic::UnsafePointer), TypeKind::Pointer(_)) => true,
            (TypeKind::Slice(elem), _) => self.array_behind(to).is_some_and(|(same, _)| same == elem),
            _ => false,
        }
    }

    fn same_but_for_tags(&mut self, left: TypeId, right: TypeId) -> bool {
        let same_shape =
            std::mem::discriminant(self.types.kind(left)) == std::mem::discriminant(self.types.kind(right));
        left == right || same_shape && self.without_tags(left) == self.without_tags(right)
    }

    fn without_tags(&mut self, ty: TypeId) -> TypeId {
        if let Some(&plain) = self.caches.without_tags.get(&ty) {
            return plain;
        }
        let kind = self.types.kind(ty).clone();
        if matches!(kind, TypeKind::Named { .. }) {
            return ty;
        }
        let plain = match kind.map_parts(|part| self.without_tags(part)) {
            TypeKind::Struct(fields) => {
                self.types.structure(fields.iter().map(|field| Field { tag: None, ..*field }).collect())
            }
            kind => self.types.intern(kind),
        };
        self.caches.without_tags.insert(ty, plain);
        plain
    }
}

fn basic_convertible(source: Basic, target: Basic) -> bool {
    let is_real = |basic: Basic| basic.is_integer() || basic.is_float();
    is_real(source) && is_real(target)
        || source.is_complex() && target.is_complex()
        || source.is_integer() && target.is_string()
        || matches!((source, target), (Basic::Uintptr, Basic::UnsafePointer) | (Basic::UnsafePointer, Basic::Uintptr))
}
