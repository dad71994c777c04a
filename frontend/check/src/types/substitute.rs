//! Replaces type parameters by their arguments.

use hashbrown::HashMap;

use super::{Field, Interface, Signature, TypeId, TypeKind, TypeList, Types};

/// Below this depth, walking a type twice is cheaper than remembering the result.
pub(crate) const REMEMBER_DEPTH: u32 = 4;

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

    fn rebuild(&mut self, ty: TypeId) -> TypeId {
        let kind = self.types.kind(ty).clone();
        if let TypeKind::Param(_) = kind {
            return self.params.iter().zip(self.args).find(|(param, _)| **param == ty).map_or(ty, |(_, &arg)| arg);
        }
        let kind = kind.map_parts(|part| self.ty(part));
        self.types.intern(kind)
    }
}

impl TypeKind {
    /// The same shape with other parts: those that [`Self::for_each_part`] visits.
    pub(crate) fn map_parts(&self, mut map: impl FnMut(TypeId) -> TypeId) -> TypeKind {
        let mut list =
            |types: &TypeList| if types.is_empty() { types.clone() } else { types.iter().map(|&ty| map(ty)).collect() };
        match self {
            Self::Basic(_) | Self::Param(_) => self.clone(),
            Self::Func(Signature { params, results, variadic }) => {
                Self::Func(Signature { params: list(params), results: list(results), variadic: *variadic })
            }
            Self::Tuple(types) => Self::Tuple(list(types)),
            Self::Named { decl, args } => Self::Named { decl: *decl, args: list(args) },
            &Self::Pointer(elem) => Self::Pointer(map(elem)),
            &Self::Slice(elem) => Self::Slice(map(elem)),
            &Self::Array { elem, len } => Self::Array { elem: map(elem), len },
            &Self::Map { key, value } => Self::Map { key: map(key), value: map(value) },
            &Self::Chan { dir, elem } => Self::Chan { dir, elem: map(elem) },
            Self::Struct(fields) => {
                Self::Struct(fields.iter().map(|field| Field { ty: map(field.ty), ..field.clone() }).collect())
            }
            Self::Interface(interface) => {
                let mut interface = Interface::clone(interface);
                interface.methods.iter_mut().for_each(|method| method.ty = map(method.ty));
                interface.terms.iter_mut().flatten().for_each(|term| term.ty = map(term.ty));
                interface.into_kind()
            }
        }
    }
}
