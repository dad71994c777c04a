//! Names for the standard library's types, members and positions that mean the same in every run, as ids don't.
//! Code that was compiled for the index refers to everything by them.

use goesc_syntax::{Pos, Symbol};
use serde::{Deserialize, Serialize};

use crate::{
    ChanDir, Checked, Checker, Field, Interface, InterfaceMethod, Name, ObjectId, PackageId, TypeId, TypeKind, TypeList,
};

#[derive(Serialize, Deserialize)]
pub enum LastingType {
    /// One that [`TypeId`] has a constant for.
    Predeclared(TypeId),
    Pointer(Box<Self>),
    Slice(Box<Self>),
    Array {
        elem: Box<Self>,
        len: u64,
    },
    Map {
        key: Box<Self>,
        value: Box<Self>,
    },
    Chan {
        dir: ChanDir,
        elem: Box<Self>,
    },
    Struct(Vec<LastingField>),
    Func {
        params: Vec<Self>,
        results: Vec<Self>,
        variadic: bool,
    },
    Interface(Vec<(LastingName, Self)>),
    Tuple(Vec<Self>),
    Named {
        package: Symbol,
        name: Symbol,
        args: Vec<Self>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct LastingField {
    name: LastingName,
    ty: LastingType,
    embedded: bool,
    tag: Option<Vec<u8>>,
}

/// Of a field or a method.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LastingName {
    symbol: Symbol,
    package: Option<Symbol>,
}

/// A package-level object, or a method.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LastingMember {
    package: Symbol,
    number: u32,
}

/// A position in a package.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LastingPos {
    file_number: usize,
    offset: usize,
}

/// Giving names. There is none for what is, or mentions, something outside the standard library.
impl Checker<'_> {
    pub fn lasting_path(&self, package: PackageId) -> Option<Symbol> {
        (self.origin(package).is_standard() || package == PackageId::UNSAFE).then(|| self.types.package(package).path)
    }

    pub fn lasting_member(&self, member: ObjectId) -> Option<LastingMember> {
        let package = self.lasting_path(self.objects[member].package?)?;
        Some(LastingMember { package, number: self.member_number(member) })
    }

    pub fn lasting_name(&self, name: Name) -> Option<LastingName> {
        let package = if let Some(package) = name.package { Some(self.lasting_path(package)?) } else { None };
        Some(LastingName { symbol: name.symbol, package })
    }

    /// A type that is declared in a function has none either.
    pub fn lasting_type(&self, ty: TypeId) -> Option<LastingType> {
        let boxed = |ty: &TypeId| self.lasting_type(*ty).map(Box::new);
        let field = |field: &Field| {
            let (name, ty) = (self.lasting_name(field.name)?, self.lasting_type(field.ty)?);
            Some(LastingField { name, ty, embedded: field.embedded, tag: field.tag.as_deref().map(Vec::from) })
        };
        let method = |method: &InterfaceMethod| self.lasting_name(method.name).zip(self.lasting_type(method.ty));
        Some(match self.types.kind(ty) {
            _ if ty <= TypeId::BYTES => LastingType::Predeclared(ty),
            TypeKind::Pointer(elem) => LastingType::Pointer(boxed(elem)?),
            TypeKind::Slice(elem) => LastingType::Slice(boxed(elem)?),
            TypeKind::Array { elem, len } => LastingType::Array { elem: boxed(elem)?, len: *len },
            TypeKind::Map { key, value } => LastingType::Map { key: boxed(key)?, value: boxed(value)? },
            TypeKind::Chan { dir, elem } => LastingType::Chan { dir: *dir, elem: boxed(elem)? },
            TypeKind::Struct(fields) => LastingType::Struct(fields.iter().map(field).collect::<Option<_>>()?),
            TypeKind::Func(signature) => LastingType::Func {
                params: self.lasting_types(&signature.params)?,
                results: self.lasting_types(&signature.results)?,
                variadic: signature.variadic,
            },
            TypeKind::Interface(interface) if interface.is_basic() => {
                LastingType::Interface(interface.methods.iter().map(method).collect::<Option<_>>()?)
            }
            TypeKind::Tuple(members) => LastingType::Tuple(self.lasting_types(members)?),
            TypeKind::Named { decl, args } => {
                let decl = Some(self.types.decl(*decl)).filter(|decl| decl.local_index == 0)?;
                let (package, args) = (self.lasting_path(decl.package?)?, self.lasting_types(args)?);
                LastingType::Named { package, name: decl.name, args }
            }
            TypeKind::Basic(_) | TypeKind::Interface(_) | TypeKind::Param(_) => return None,
        })
    }

    pub fn lasting_types(&self, types: &[TypeId]) -> Option<Vec<LastingType>> {
        types.iter().map(|&ty| self.lasting_type(ty)).collect()
    }

    /// There is none in a file with `//line` directives, since only parsing it shows where they lead.
    pub fn lasting_pos(&self, pos: Pos) -> Option<(PackageId, LastingPos)> {
        let id = self.parser.sources().file_at(pos)?;
        let file = Some(self.parser.sources().file(id)).filter(|file| !file.has_line_directives())?;
        let package = self.files.get(&id)?.package;
        let file_number = self.packages[package].files.iter().position(|&other| other == id)?;
        Some((package, LastingPos { file_number, offset: file.offset(pos) }))
    }

    /// Whether the text at a position may be different in another run.
    pub fn is_generated(&self, pos: Pos) -> bool {
        self.parser.sources().file_at(pos).is_some_and(|file| self.loader.is_generated(file))
    }
}

/// Finding what names stand for, which loads the packages that they mention.
impl Checker<'_> {
    pub fn find_member_named(&mut self, member: LastingMember) -> Checked<ObjectId> {
        let package = self.import_path(member.package)?;
        let object = self.member_numbered(package, member.number);
        self.resolve(object);
        self.answer(object)
    }

    pub fn find_name(&mut self, name: LastingName) -> Checked<Name> {
        Ok(Name { symbol: name.symbol, package: name.package.map(|path| self.import_path(path)).transpose()? })
    }

    pub fn find_type(&mut self, ty: &LastingType) -> Checked<TypeId> {
        let kind = match ty {
            LastingType::Predeclared(ty) => return Ok(*ty),
            LastingType::Pointer(elem) => TypeKind::Pointer(self.find_type(elem)?),
            LastingType::Slice(elem) => TypeKind::Slice(self.find_type(elem)?),
            LastingType::Array { elem, len } => TypeKind::Array { elem: self.find_type(elem)?, len: *len },
            LastingType::Map { key, value } => {
                TypeKind::Map { key: self.find_type(key)?, value: self.find_type(value)? }
            }
            LastingType::Chan { dir, elem } => TypeKind::Chan { dir: *dir, elem: self.find_type(elem)? },
            LastingType::Struct(fields) => {
                let field = |field: &LastingField| {
                    let (name, ty) = (self.find_name(field.name)?, self.find_type(&field.ty)?);
                    Ok(Field { name, ty, embedded: field.embedded, tag: field.tag.as_deref().map(Into::into) })
                };
                TypeKind::Struct(fields.iter().map(field).collect::<Checked<_>>()?)
            }
            LastingType::Func { params, results, variadic } => {
                let (params, results) = (self.find_types(params)?, self.find_types(results)?);
                TypeKind::Func(crate::Signature { params, results, variadic: *variadic })
            }
            LastingType::Interface(methods) => {
                let method = |(name, ty): &(LastingName, LastingType)| {
                    Ok(InterfaceMethod { name: self.find_name(*name)?, ty: self.find_type(ty)? })
                };
                let methods = methods.iter().map(method).collect::<Checked<_>>()?;
                return Ok(self.types.interface(Interface { methods, ..Interface::default() }));
            }
            LastingType::Tuple(members) => TypeKind::Tuple(self.find_types(members)?),
            LastingType::Named { package, name, args } => {
                let package = self.import_path(*package)?;
                let object = self.member_named(package, *name).expect("the package declares the type");
                self.resolve(object);
                let origin = self.answer(self.objects[object].ty)?;
                let &TypeKind::Named { decl, .. } = self.types.kind(origin) else { unreachable!("it is no alias") };
                TypeKind::Named { decl, args: self.find_types(args)? }
            }
        };
        let ty = self.types.intern(kind);
        self.answer(ty)
    }

    pub fn find_types(&mut self, types: &[LastingType]) -> Checked<TypeList> {
        types.iter().map(|ty| self.find_type(ty)).collect()
    }

    pub fn find_pos(&self, package: PackageId, pos: LastingPos) -> Pos {
        self.parser.sources().file(self.packages[package].files[pos.file_number]).base.plus(pos.offset)
    }
}
