//! Replaces type parameters by their arguments.

use std::rc::Rc;

use hashbrown::HashMap;

use super::{Field, Interface, InterfaceMethod, Signature, Term, TypeId, TypeKind, TypeList, Types};

/// Below this depth, walking a type twice is cheaper than remembering the result.
const REMEMBER_DEPTH: u32 = 4;

/// Type parameters paired with their arguments. The default one replaces nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Substitution {
    pub params: TypeList,
    pub args: TypeList,
}

impl Substitution {
    pub fn new(params: impl Into<TypeList>, args: impl Into<TypeList>) -> Self {
        Self { params: params.into(), args: args.into() }
    }
}

impl Types {
    /// The type with `substitution` applied. It is complete, like all that it refers to.
    pub fn substitute(&mut self, ty: TypeId, substitution: &Substitution) -> TypeId {
        let result = self.replace(ty, &substitution.params, &substitution.args);
        while let Some(instance) = self.pending.pop() {
            self.expand(instance);
        }
        result
    }

    /// Derives an instance's underlying type from its origin's, which must be known.
    pub(crate) fn expand(&mut self, instance: TypeId) -> TypeId {
        if let Some(underlying) = self.known_underlying(instance) {
            return underlying;
        }
        let TypeKind::Named { decl, args } = self.kind(instance).clone() else {
            unreachable!("it has no underlying type")
        };
        let (params, origin) = (self.decl(decl).params.clone(), self.decl(decl).origin);
        let underlying = self.replace(self.underlying(origin), &params, &args);
        self.set_underlying(instance, underlying);
        underlying
    }

    /// Substitutes, and leaves new instances pending.
    pub(crate) fn replace(&mut self, ty: TypeId, params: &[TypeId], args: &[TypeId]) -> TypeId {
        if !self.has_params(ty) {
            return ty;
        }
        Replacer { types: self, params, args, done: HashMap::new() }.ty(ty)
    }
}

struct Replacer<'t> {
    types: &'t mut Types,
    params: &'t [TypeId],
    args: &'t [TypeId],
    /// Aliases let a small source spell an exponentially large type, which must be walked as a graph.
    done: HashMap<TypeId, TypeId>,
}

impl Replacer<'_> {
    fn ty(&mut self, ty: TypeId) -> TypeId {
        if !self.types.has_params(ty) {
            return ty;
        }
        if self.types.depth(ty) < REMEMBER_DEPTH {
            return self.rebuild(ty);
        }
        if let Some(&result) = self.done.get(&ty) {
            return result;
        }
        let result = self.rebuild(ty);
        self.done.insert(ty, result);
        result
    }

    fn list(&mut self, types: &TypeList) -> TypeList {
        if types.is_empty() { types.clone() } else { types.iter().map(|&ty| self.ty(ty)).collect() }
    }

    fn rebuild(&mut self, ty: TypeId) -> TypeId {
        let kind = match self.types.kind(ty).clone() {
            TypeKind::Basic(_) | TypeKind::Param(_) => {
                return self.params.iter().zip(self.args).find(|(param, _)| **param == ty).map_or(ty, |(_, &arg)| arg);
            }
            TypeKind::Pointer(elem) => TypeKind::Pointer(self.ty(elem)),
            TypeKind::Slice(elem) => TypeKind::Slice(self.ty(elem)),
            TypeKind::Array { elem, len } => TypeKind::Array { elem: self.ty(elem), len },
            TypeKind::Map { key, value } => TypeKind::Map { key: self.ty(key), value: self.ty(value) },
            TypeKind::Chan { dir, elem } => TypeKind::Chan { dir, elem: self.ty(elem) },
            TypeKind::Struct(fields) => {
                TypeKind::Struct(fields.iter().map(|field| Field { ty: self.ty(field.ty), ..field.clone() }).collect())
            }
            TypeKind::Func(Signature { params, results, variadic }) => {
                TypeKind::Func(Signature { params: self.list(&params), results: self.list(&results), variadic })
            }
            TypeKind::Interface(interface) => return self.interface(interface),
            TypeKind::Tuple(types) => TypeKind::Tuple(self.list(&types)),
            TypeKind::Named { decl, args } => TypeKind::Named { decl, args: self.list(&args) },
        };
        self.types.intern(kind)
    }

    fn interface(&mut self, interface: Rc<Interface>) -> TypeId {
        let methods =
            interface.methods.iter().map(|method| InterfaceMethod { ty: self.ty(method.ty), ..*method }).collect();
        let terms = interface.terms.as_ref();
        let terms = terms.map(|terms| terms.iter().map(|term| Term { ty: self.ty(term.ty), ..*term }).collect());
        self.types.interface(Interface { methods, comparable: interface.comparable, terms })
    }
}
