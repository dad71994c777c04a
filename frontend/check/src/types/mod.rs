//! The table of types.
//!
//! Every type is interned, so identity is `==` on ids. A defined type is interned by its declaration
//! and arguments, and gets its underlying type later, which is how types refer to themselves. Outside
//! the checker that gap is never seen: each public query and `substitute` close it before returning.

mod display;
mod kind;
mod layout;
mod substitute;

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use goesc_syntax::{IdVec, Pos, Symbol};
use hashbrown::{DefaultHashBuilder, HashTable};

use display::Spellings;
pub use display::TypeStyle;
pub use kind::*;
use layout::Layout;
pub(crate) use substitute::REMEMBER_DEPTH;
pub use substitute::Substitution;

struct Entry {
    kind: TypeKind,
    /// `None` until a defined type is resolved.
    underlying: Option<TypeId>,
    has_params: bool,
    /// The height of the type's expression, in which a defined type counts as its name and arguments.
    depth: u32,
    layout: OnceCell<Layout>,
}

pub struct Types {
    entries: IdVec<TypeId, Entry>,
    index: HashTable<TypeId>,
    hasher: DefaultHashBuilder,
    decls: IdVec<DeclId, NamedDecl>,
    params: IdVec<ParamId, TypeParam>,
    packages: IdVec<PackageId, PackageName>,
    spellings: IdVec<PackageId, Spellings>,
    /// Defined types that may still lack their underlying type.
    pub(crate) pending: Vec<TypeId>,
    empty_list: TypeList,
}

impl Default for Types {
    fn default() -> Self {
        Self::new()
    }
}

impl Types {
    /// A table that holds the types for which [`TypeId`] has constants.
    pub fn new() -> Self {
        let mut types = Self {
            entries: IdVec::default(),
            index: HashTable::with_capacity(512),
            hasher: DefaultHashBuilder::default(),
            decls: IdVec::default(),
            params: IdVec::default(),
            packages: IdVec::default(),
            spellings: IdVec::default(),
            pending: Vec::new(),
            empty_list: Rc::new([]),
        };
        for &basic in Basic::ALL {
            types.intern(TypeKind::Basic(basic));
        }
        types.tuple(&[]);
        types.interface(Interface::default());
        types.declare(Symbol::new("error"), None, &[], 0, 0);
        types.declare(Symbol::new("comparable"), None, &[], 0, 0);
        let bytes = types.slice(TypeId::BYTE);
        debug_assert_eq!(bytes, TypeId::BYTES);

        let ty = types.func(&[], &[TypeId::STRING], false);
        let methods = vec![InterfaceMethod { name: Name::exported(Symbol::new("Error")), ty }];
        let error = types.interface(Interface { methods, ..Interface::default() });
        types.set_underlying(TypeId::ERROR, error);
        let comparable = types.interface(Interface { comparable: true, ..Interface::default() });
        types.set_underlying(TypeId::COMPARABLE, comparable);
        types.pending.clear();
        types
    }

    /// The id of the type with this structure. An interface's methods and terms must be sorted.
    pub fn intern(&mut self, kind: TypeKind) -> TypeId {
        let hash = self.hasher.hash_one(&kind);
        if let Some(&id) = self.index.find(hash, |&id| self.entries[id].kind == kind) {
            return id;
        }
        let id = self.entries.next_id();
        let (mut has_params, mut depth) = (matches!(kind, TypeKind::Param(_)), 0);
        kind.for_each_part(|part| {
            has_params |= self.entries[part].has_params;
            depth = depth.max(self.entries[part].depth + 1);
        });
        let named = matches!(kind, TypeKind::Named { .. });
        if named {
            self.pending.push(id);
        }
        self.entries.push(Entry {
            kind,
            underlying: (!named).then_some(id),
            has_params,
            depth,
            layout: OnceCell::new(),
        });
        self.index.insert_unique(hash, id, |&id| self.hasher.hash_one(&self.entries[id].kind));
        id
    }

    pub fn list(&self, types: &[TypeId]) -> TypeList {
        if types.is_empty() { self.empty_list.clone() } else { types.into() }
    }

    pub fn pointer(&mut self, elem: TypeId) -> TypeId {
        self.intern(TypeKind::Pointer(elem))
    }

    pub fn slice(&mut self, elem: TypeId) -> TypeId {
        self.intern(TypeKind::Slice(elem))
    }

    pub fn array(&mut self, elem: TypeId, len: u64) -> TypeId {
        self.intern(TypeKind::Array { elem, len })
    }

    pub fn map(&mut self, key: TypeId, value: TypeId) -> TypeId {
        self.intern(TypeKind::Map { key, value })
    }

    pub fn chan(&mut self, dir: ChanDir, elem: TypeId) -> TypeId {
        self.intern(TypeKind::Chan { dir, elem })
    }

    pub fn structure(&mut self, fields: Vec<Field>) -> TypeId {
        self.intern(TypeKind::Struct(fields.into()))
    }

    pub fn func(&mut self, params: &[TypeId], results: &[TypeId], variadic: bool) -> TypeId {
        self.intern(TypeKind::Func(Signature { params: self.list(params), results: self.list(results), variadic }))
    }

    pub fn tuple(&mut self, types: &[TypeId]) -> TypeId {
        self.intern(TypeKind::Tuple(self.list(types)))
    }

    pub fn interface(&mut self, interface: Interface) -> TypeId {
        self.intern(interface.into_kind())
    }

    /// Declares a defined type, and returns its origin, whose underlying type is still to be set.
    pub(crate) fn declare(
        &mut self,
        name: Symbol,
        package: Option<PackageId>,
        params: &[TypeId],
        outer_params: usize,
        local_index: u32,
    ) -> TypeId {
        let params = self.list(params);
        let origin = self.intern(TypeKind::Named { decl: self.decls.next_id(), args: params.clone() });
        self.decls.push(NamedDecl { name, package, params, outer_params, local_index, origin });
        origin
    }

    pub(crate) fn set_underlying(&mut self, named: TypeId, underlying: TypeId) {
        self.entries[named].underlying = Some(underlying);
    }

    /// Makes every instance of an ill-formed declaration invalid, so that no walk over one goes on for ever.
    pub(crate) fn invalidate(&mut self, decl: DeclId) {
        let NamedDecl { origin, ref params, .. } = self.decls[decl];
        let end = if params.is_empty() { origin.0 + 1 } else { self.entries.next_id().0 };
        for ty in (origin.0..end).map(TypeId) {
            if matches!(self.kind(ty), TypeKind::Named { decl: own, .. } if *own == decl) {
                self.set_underlying(ty, TypeId::INVALID);
            }
        }
    }

    /// The number of types, which are numbered from 0.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// A new type parameter, so far constrained by `any`.
    pub(crate) fn declare_param(&mut self, name: Symbol, pos: Pos) -> TypeId {
        let param = self.params.push(TypeParam { name, pos, constraint: TypeId::ANY });
        self.intern(TypeKind::Param(param))
    }

    pub(crate) fn set_constraint(&mut self, param: TypeId, constraint: TypeId) {
        let param = self.param_id(param);
        self.params[param].constraint = constraint;
    }

    /// `ty` is a type parameter.
    pub(crate) fn as_param(&self, ty: TypeId) -> TypeParam {
        self.params[self.param_id(ty)]
    }

    fn param_id(&self, ty: TypeId) -> ParamId {
        let TypeKind::Param(param) = *self.kind(ty) else { unreachable!("the caller has a type parameter") };
        param
    }

    pub fn add_package(&mut self, path: Symbol, name: Symbol) -> PackageId {
        self.packages.push(PackageName { path, name })
    }

    pub fn package(&self, package: PackageId) -> PackageName {
        self.packages[package]
    }

    pub fn decl(&self, decl: DeclId) -> &NamedDecl {
        &self.decls[decl]
    }

    pub fn param(&self, param: ParamId) -> TypeParam {
        self.params[param]
    }

    pub fn kind(&self, ty: TypeId) -> &TypeKind {
        &self.entries[ty].kind
    }

    pub fn underlying(&self, ty: TypeId) -> TypeId {
        self.entries[ty].underlying.expect("the checker hands out complete types")
    }

    pub(crate) fn known_underlying(&self, ty: TypeId) -> Option<TypeId> {
        self.entries[ty].underlying
    }

    /// The structure of the underlying type: never `Named`.
    pub fn underlying_kind(&self, ty: TypeId) -> &TypeKind {
        self.kind(self.underlying(ty))
    }

    /// Whether a type parameter occurs in the type.
    pub fn has_params(&self, ty: TypeId) -> bool {
        self.entries[ty].has_params
    }

    /// How deeply the type's expression nests. It grows without end under runaway instantiation.
    pub fn depth(&self, ty: TypeId) -> u32 {
        self.entries[ty].depth
    }

    /// The declaration of a defined type.
    pub fn named(&self, ty: TypeId) -> Option<&NamedDecl> {
        match self.kind(ty) {
            TypeKind::Named { decl, .. } => Some(self.decl(*decl)),
            _ => None,
        }
    }

    /// The underlying type, if it is a basic one.
    pub fn basic(&self, ty: TypeId) -> Option<Basic> {
        match self.underlying_kind(ty) {
            TypeKind::Basic(basic) => Some(*basic),
            _ => None,
        }
    }

    /// What a pointer, slice, array, channel or map holds.
    pub fn elem(&self, ty: TypeId) -> Option<TypeId> {
        match *self.underlying_kind(ty) {
            TypeKind::Pointer(elem)
            | TypeKind::Slice(elem)
            | TypeKind::Array { elem, .. }
            | TypeKind::Chan { elem, .. }
            | TypeKind::Map { value: elem, .. } => Some(elem),
            _ => None,
        }
    }

    /// A struct's fields; none for any other type.
    pub fn fields(&self, ty: TypeId) -> &[Field] {
        match self.underlying_kind(ty) {
            TypeKind::Struct(fields) => fields,
            _ => &[],
        }
    }

    pub fn signature(&self, ty: TypeId) -> Option<&Signature> {
        match self.underlying_kind(ty) {
            TypeKind::Func(signature) => Some(signature),
            _ => None,
        }
    }

    pub fn as_interface(&self, ty: TypeId) -> Option<&Interface> {
        match self.underlying_kind(ty) {
            TypeKind::Interface(interface) => Some(interface),
            _ => None,
        }
    }

    pub fn is_interface(&self, ty: TypeId) -> bool {
        self.as_interface(ty).is_some()
    }
}

impl TypeKind {
    /// Visits the types that this one is written with: for a defined type, its arguments.
    pub fn for_each_part(&self, mut visit: impl FnMut(TypeId)) {
        match self {
            Self::Basic(_) | Self::Param(_) => {}
            Self::Pointer(elem) | Self::Slice(elem) | Self::Array { elem, .. } | Self::Chan { elem, .. } => {
                visit(*elem)
            }
            Self::Map { key, value } => [*key, *value].into_iter().for_each(visit),
            Self::Struct(fields) => fields.iter().for_each(|field| visit(field.ty)),
            Self::Func(signature) => signature.params.iter().chain(&*signature.results).copied().for_each(visit),
            Self::Interface(interface) => {
                interface.methods.iter().for_each(|method| visit(method.ty));
                interface.terms.iter().flatten().for_each(|term| visit(term.ty));
            }
            Self::Tuple(types) | Self::Named { args: types, .. } => types.iter().copied().for_each(visit),
        }
    }
}
