//! Finds fields and methods, through embedded fields (spec: Selectors, Method sets).

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use crate::{Checker, Field, FieldPath, Method, Name, ObjectId, TypeId, TypeKind};

/// Larger structs get an index of their fields.
const SCAN_LIMIT: usize = 32;

/// `indirect` says that a pointer is followed on the way, so that the member is addressable.
pub(crate) enum Member {
    Field { path: FieldPath, ty: TypeId, indirect: bool },
    Method { method: Method, indirect: bool },
    Ambiguous,
    Missing,
}

/// A type that is embedded at some depth.
#[derive(Clone)]
struct Holder {
    ty: TypeId,
    path: FieldPath,
    indirect: bool,
    /// Whether several paths of this length lead to it.
    repeated: bool,
}

impl Checker<'_> {
    pub(crate) fn find_member(&mut self, ty: TypeId, name: Name) -> Member {
        let Some((root, has_methods)) = self.root_holder(ty).filter(|_| !name.symbol.is_blank()) else {
            return Member::Missing;
        };
        let member = self.own_member(&root, name).unwrap_or_else(|| self.promoted_member(root, name));
        if has_methods || !matches!(member, Member::Method { .. }) { member } else { Member::Missing }
    }

    /// Where a search starts, and whether it may find methods, as it may not from a defined pointer type.
    fn root_holder(&mut self, ty: TypeId) -> Option<(Holder, bool)> {
        let under = self.under(ty);
        let pointee = self.pointee(under);
        if let Some(pointee) = pointee
            && self.interface_or_constraint(pointee).is_some()
        {
            return None;
        }
        let root =
            Holder { ty: pointee.unwrap_or(ty), path: FieldPath::new(), indirect: pointee.is_some(), repeated: false };
        Some((root, pointee.is_none() || under == ty))
    }

    fn promoted_member(&mut self, root: Holder, name: Name) -> Member {
        let (mut level, mut seen) = (vec![root], HashSet::new());
        while !level.is_empty() {
            level = self.next_level(&level, &mut seen);
            let mut found = level.iter().filter_map(|holder| Some((holder.repeated, self.own_member(holder, name)?)));
            match (found.next(), found.next()) {
                (None, _) => {}
                (Some((false, member)), None) => return member,
                _ => return Member::Ambiguous,
            }
        }
        Member::Missing
    }

    /// The types that `level` embeds. Those whose declaration was `seen` higher up could add no name.
    fn next_level(&mut self, level: &[Holder], seen: &mut HashSet<TypeId>) -> Vec<Holder> {
        let (mut next, mut places) = (Vec::<Holder>::new(), HashMap::new());
        let origin = |checker: &Self, ty| checker.types.named(ty).map_or(ty, |decl| decl.origin);
        for holder in level {
            let TypeKind::Struct(fields) = self.under_kind(holder.ty).clone() else { continue };
            for (index, field) in fields.iter().enumerate().filter(|(_, field)| field.embedded) {
                let pointee = self.pointee(field.ty);
                let ty = pointee.unwrap_or(field.ty);
                if seen.contains(&origin(self, ty)) {
                    continue;
                }
                match places.try_insert(origin(self, ty), next.len()) {
                    Err(taken) => next[*taken.entry.get()].repeated = true,
                    Ok(_) => {
                        let path = holder.path.iter().copied().chain([index as u32]).collect();
                        next.push(Holder {
                            ty,
                            path,
                            indirect: holder.indirect || pointee.is_some(),
                            repeated: holder.repeated,
                        });
                    }
                }
            }
        }
        seen.extend(places.into_keys());
        next
    }

    fn own_member(&mut self, holder: &Holder, name: Name) -> Option<Member> {
        let Holder { ty: owner, indirect, .. } = *holder;
        if let Some(func) = self.declared_method(owner, name) {
            return Some(Member::Method { method: self.method_from(func, holder, name), indirect });
        }
        let under = self.under(owner);
        if let TypeKind::Struct(fields) = self.types.kind(under).clone() {
            let index = self.field_index(under, &fields, name)?;
            let path = holder.path.iter().copied().chain([index as u32]).collect();
            return Some(Member::Field { path, ty: fields[index].ty, indirect });
        }
        let ty = self.interface_or_constraint(owner)?.method(name)?.ty;
        let (path, type_args) = (holder.path.clone(), self.types.list(&[]));
        let method = Method { name, ty, path, owner, func: None, type_args, pointer_receiver: false };
        Some(Member::Method { method, indirect })
    }

    pub(crate) fn field_index(&mut self, ty: TypeId, fields: &[Field], name: Name) -> Option<usize> {
        if fields.len() <= SCAN_LIMIT {
            return fields.iter().position(|field| field.name == name);
        }
        let index = || fields.iter().map(|field| field.name).zip(0..).collect();
        self.caches.field_indices.entry(ty).or_insert_with(index).get(&name).copied()
    }

    fn declared_method(&self, ty: TypeId, name: Name) -> Option<ObjectId> {
        let func = *self.methods.get(&(self.type_object(ty)?, name.symbol))?;
        (name.is_exported() || name.package == self.objects[func].package).then_some(func)
    }

    fn method_from(&mut self, func: ObjectId, holder: &Holder, name: Name) -> Method {
        self.resolve(func);
        let TypeKind::Named { decl, args } = self.types.kind(holder.ty).clone() else { unreachable!("it has methods") };
        let declared = self.objects[func].ty;
        let receiver = if declared == TypeId::INVALID { None } else { self.func(func).receiver };
        let params = self.types.decl(decl).params.clone();
        Method {
            name,
            ty: self.types.replace(declared, &params, &args),
            path: holder.path.clone(),
            owner: holder.ty,
            func: Some(func),
            type_args: args,
            pointer_receiver: receiver.is_some_and(|receiver| self.pointee(receiver).is_some()),
        }
    }

    /// One method of the type's method set.
    pub(crate) fn method_of(&mut self, ty: TypeId, name: Name) -> Option<Method> {
        match self.find_member(ty, name) {
            Member::Method { method, indirect } if indirect || !method.pointer_receiver => Some(method),
            _ => None,
        }
    }

    pub(crate) fn all_methods(&mut self, ty: TypeId) -> Rc<[Method]> {
        let mut names = self.member_names(ty);
        names.sort_unstable();
        names.dedup();
        names.into_iter().filter_map(|name| self.method_of(ty, name)).collect()
    }

    /// The type and all that it embeds, at any depth.
    fn holders(&mut self, ty: TypeId) -> Vec<TypeId> {
        let (mut types, mut seen) = (Vec::new(), HashSet::new());
        let mut level: Vec<_> = self.root_holder(ty).map(|(root, _)| root).into_iter().collect();
        while !level.is_empty() {
            types.extend(level.iter().map(|holder| holder.ty));
            level = self.next_level(&level, &mut seen);
        }
        types
    }

    /// Whether an error has made the type's members unknown, so that it is no news if one is missing.
    pub(crate) fn has_unknown_members(&mut self, ty: TypeId) -> bool {
        !self.errors.is_empty()
            && self.holders(ty).into_iter().any(|ty| {
                let ty = if self.is_param(ty) { self.constraint(ty) } else { ty };
                self.is_invalid(ty)
            })
    }

    /// The names of the type's fields and methods at any depth, be they hidden or ambiguous.
    pub(crate) fn member_names(&mut self, ty: TypeId) -> Vec<Name> {
        let mut names = Vec::new();
        for ty in self.holders(ty) {
            if let Some(object) = self.type_object(ty)
                && let Some(package) = self.objects[object].package
            {
                names.extend(
                    self.declaration(object)
                        .methods
                        .iter()
                        .map(|&method| Name::new(self.objects[method].name, package)),
                );
            }
            if let TypeKind::Struct(fields) = self.under_kind(ty) {
                names.extend(fields.iter().map(|field| field.name));
            } else if let Some(interface) = self.interface_or_constraint(ty) {
                names.extend(interface.methods.iter().map(|method| method.name));
            }
        }
        names
    }
}
