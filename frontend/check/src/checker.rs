//! The checker's interface.
#![allow(unused_variables)]

use std::rc::Rc;

use goesc_syntax::ast::{Block, Directive, File};
use goesc_syntax::{Diagnostic, IdVec, Parser, Pos, Span};

use crate::*;

/// A result, or at least one error, in the order of their positions.
pub type Checked<T> = Result<T, Vec<Diagnostic>>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Lets user functions lack a body, and `main` lack `func main`, as `tool compile` does.
    pub compile_only: bool,
}

pub struct Checker<'a> {
    pub types: Types,
    pub info: Info,
    parser: &'a Parser<'a>,
    objects: IdVec<ObjectId, Object>,
    funcs: Vec<Func<'a>>,
}

fn unsupported<T>() -> Checked<T> {
    Err(vec![Diagnostic::new(Span::NONE, "type checking is not supported yet")])
}

impl<'a> Checker<'a> {
    pub fn new(parser: &'a Parser<'a>, loader: Box<dyn Loader + 'a>, options: Options) -> Self {
        Self { types: Types::new(), info: Info::default(), parser, objects: IdVec::default(), funcs: Vec::new() }
    }

    pub fn parser(&self) -> &'a Parser<'a> {
        self.parser
    }

    /// Parses and checks a package whole, whatever its origin, with the user packages that it imports.
    pub fn check_package(&mut self, source: PackageSource) -> Checked<PackageId> {
        unsupported()
    }

    /// Loads a package by its path, if it isn't loaded. A library is only skimmed.
    pub fn import(&mut self, path: &str) -> Checked<PackageId> {
        unsupported()
    }

    /// A package-level object, exported or not, with its type resolved. A function's body is left unchecked.
    pub fn member(&mut self, package: PackageId, name: &str) -> Checked<Option<ObjectId>> {
        unsupported()
    }

    /// Checks a function's body, unless that is done. `None` if it has none.
    pub fn check_body(&mut self, func: ObjectId) -> Checked<Option<&'a Block<'a>>> {
        unsupported()
    }

    /// Checks the initialiser of a package-level variable, unless that is done. `None` if it has none.
    pub fn initializer(&mut self, global: ObjectId) -> Checked<Option<Initializer<'a>>> {
        unsupported()
    }

    /// A package's initialisers in the order they run. This checks all of the package that they can reach.
    pub fn init_order(&mut self, package: PackageId) -> Checked<Vec<Initializer<'a>>> {
        unsupported()
    }

    /// A package's `init` functions in the order they run, with their bodies checked.
    pub fn init_functions(&mut self, package: PackageId) -> Checked<Vec<ObjectId>> {
        unsupported()
    }

    /// All that a package imports, sorted by path. This loads them.
    pub fn imports(&mut self, package: PackageId) -> Checked<Vec<PackageId>> {
        unsupported()
    }

    pub fn origin(&self, package: PackageId) -> Origin {
        Origin::User
    }

    /// The trees of a package that was checked whole.
    pub fn files(&self, package: PackageId) -> Vec<&'a File<'a>> {
        Vec::new()
    }

    /// The functions and methods of a package that was checked whole, in source order, with `init` and `_`.
    pub fn functions(&self, package: PackageId) -> Vec<ObjectId> {
        Vec::new()
    }

    /// The language version of the file that holds `pos`. Before 22, loop variables are shared by iterations.
    pub fn version_at(&self, pos: Pos) -> GoVersion {
        LATEST_VERSION
    }

    pub fn object(&self, object: ObjectId) -> &Object {
        &self.objects[object]
    }

    /// The declaration of an object of kind [`ObjectKind::Func`].
    pub fn func(&self, func: ObjectId) -> &Func<'a> {
        &self.funcs[func.0 as usize]
    }

    /// The directives above a function or a package-level variable.
    pub fn directives(&self, object: ObjectId) -> &'a [Directive<'a>] {
        &[]
    }

    /// A type's method set, sorted by name.
    pub fn method_set(&mut self, ty: TypeId) -> Rc<[Method]> {
        Rc::new([])
    }

    /// One method of a type's method set. Unlike `method_set`, it reads no other method's declaration.
    pub fn find_method(&mut self, ty: TypeId, name: Name) -> Option<Method> {
        None
    }

    /// The first method of `interface` that `ty` lacks, or has with another type. `None` if it implements it.
    pub fn missing_method(&mut self, ty: TypeId, interface: TypeId) -> Option<Name> {
        None
    }

    /// Whether a value of type `from` can be assigned to a variable of type `to`.
    pub fn is_assignable(&mut self, from: TypeId, to: TypeId) -> bool {
        from == to
    }

    /// Whether a value of type `from` can be converted to `to`.
    pub fn is_convertible(&mut self, from: TypeId, to: TypeId) -> bool {
        from == to
    }
}
