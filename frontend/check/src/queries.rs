//! What the rest of goesc asks of the checker, before a run or in the middle of one.

use std::rc::Rc;

use goesc_syntax::ast::{Block, Directive, File};
use goesc_syntax::{Diagnostic, Parser, Pos, Span, Symbol};

use crate::decl::Source;
use crate::{
    Checker, Func, GoVersion, Initializer, LATEST_VERSION, Method, Name, Object, ObjectId, Origin, PackageId,
    PackageSource, TypeId,
};

/// A result, or at least one error, in the order of their positions.
pub type Checked<T> = Result<T, Vec<Diagnostic>>;

impl<'a> Checker<'a> {
    pub fn parser(&self) -> &'a Parser<'a> {
        self.parser
    }

    /// Parses and checks a package whole, whatever its origin, with the user packages that it imports.
    pub fn check_package(&mut self, source: PackageSource) -> Checked<PackageId> {
        let package = self.add_package(source, true);
        self.answer(package).map(|package| package.expect("a package that can't be read has errors"))
    }

    /// Loads a package by its path, if it isn't loaded. A library is only skimmed.
    pub fn import(&mut self, path: &str) -> Checked<PackageId> {
        self.import_path(Symbol::new(path))
    }

    pub fn import_path(&mut self, path: Symbol) -> Checked<PackageId> {
        let package = self.load(path, Span::NONE);
        self.answer(package)?.ok_or_else(|| vec![Diagnostic::new(Span::NONE, format!("could not import {path}"))])
    }

    /// The package at a path, without loading it. An unknown one is made up, empty, as `reflect.StructOf` needs.
    pub fn package_at(&mut self, path: Symbol) -> PackageId {
        let known = self.packages.ids().find(|&package| self.types.package(package).path == path);
        known.unwrap_or_else(|| {
            let package = self.new_package(path, path, Origin::Dependency, false);
            // A later import must still get the real one.
            self.packages_by_path.remove(&path);
            package
        })
    }

    /// A package-level object, exported or not, with its type resolved. A function's body is left unchecked.
    pub fn member(&mut self, package: PackageId, name: &str) -> Checked<Option<ObjectId>> {
        let object = self.member_named(package, Symbol::new(name));
        object.inspect(|&object| self.resolve(object));
        self.answer(object)
    }

    /// Checks a function's body, unless that is done. `None` if it has none.
    pub fn check_body(&mut self, func: ObjectId) -> Checked<Option<&'a Block<'a>>> {
        if let Some(errors) = self.faulty_bodies.get(&func) {
            return Err(errors.clone());
        }
        self.check_contents(func);
        let (answer, body) = (self.answer(func), self.func(func).body);
        // Nothing else depends on a body, so its errors needn't stop a program that never calls the function.
        let is_in_body = |error: &Diagnostic| body.is_some_and(|body| body.span.contains(error.span.start));
        if let Err(errors) = &answer
            && self.errors.iter().chain(&self.late_errors).all(is_in_body)
        {
            (self.errors, self.late_errors) = Default::default();
            self.faulty_bodies.insert(func, errors.clone());
        }
        answer.map(|_| body)
    }

    /// Checks the initialiser of a package-level variable, unless that is done. `None` if it has none.
    pub fn initializer(&mut self, global: ObjectId) -> Checked<Option<Initializer<'a>>> {
        self.check_contents(global);
        self.answer(self.initializer_of(global))
    }

    /// A package's initialisers in the order they run. This checks all of the package that they can reach.
    pub fn init_order(&mut self, package: PackageId) -> Checked<Vec<Initializer<'a>>> {
        let order = self.order_variables(package);
        self.answer(order.into_iter().filter_map(|global| self.initializer_of(global)).collect())
    }

    /// A package's `init` functions in the order they run, with their bodies checked.
    pub fn init_functions(&mut self, package: PackageId) -> Checked<Vec<ObjectId>> {
        // No scope has this name, but asking for it has them read.
        self.member_named(package, Symbol::new("init"));
        let functions = self.packages[package].init_functions.clone();
        functions.iter().for_each(|&func| self.check_contents(func));
        self.answer(functions)
    }

    /// All that a package imports, sorted by path, without `unsafe`. This loads them.
    pub fn imports(&mut self, package: PackageId) -> Checked<Vec<PackageId>> {
        self.read_all_imports(package);
        let mut imports = self.packages[package].imports.clone();
        imports.retain(|&import| !self.is_left_until_used(import));
        let mut packages: Vec<_> = imports.into_iter().filter_map(|import| self.imported_package(import)).collect();
        packages.retain(|&package| package != PackageId::UNSAFE);
        packages.sort_by_key(|&package| self.types.package(package).path);
        packages.dedup();
        self.answer(packages)
    }

    /// Loads every package of the program, but for those that only built-in or indexed ones import. An error waits for the next
    /// query that can fail.
    pub fn load_all_imports(&mut self) {
        while self.packages.get(self.next_to_load).is_some() {
            let path = self.types.package(self.next_to_load).path;
            if self.has_eager_imports(self.next_to_load) && self.loader.startup(path).is_none() {
                _ = self.imports(self.next_to_load);
            }
            self.next_to_load.0 += 1;
        }
    }

    pub(crate) fn is_in_overlay(&self, member: ObjectId) -> bool {
        self.files[&self.declaration(member).file].is_overlay
    }

    /// The origin of a package's member, which is its package's unless an overlay declares it.
    pub fn origin_of(&self, member: ObjectId) -> Origin {
        let package = self.objects[member].package.expect("it is a member of a package");
        if self.origin(package) == Origin::Standard && self.is_in_overlay(member) {
            Origin::BuiltIn
        } else {
            self.origin(package)
        }
    }

    /// The same for the code at `pos`, which after inlining may be anywhere.
    pub fn origin_at(&self, pos: Pos) -> Option<Origin> {
        let file = self.files.get(&self.parser.sources().file_at(pos)?)?;
        Some(if file.is_overlay { Origin::BuiltIn } else { self.origin(file.package) })
    }

    /// If an overlay's function takes the place of one that has no body in Go, the directives of Go's declaration.
    pub fn replaced_external(&self, func: ObjectId) -> Option<&'a [Directive<'a>]> {
        let declaration = self.declaration(*self.replaced.get(&func)?);
        (!declaration.has_body()).then_some(declaration.directives)
    }

    /// Whether one of the user's packages that have been loaded imports `path` itself.
    pub fn is_imported_by_user(&self, path: &str) -> bool {
        let own = self.packages.values().iter().filter(|package| package.origin == Origin::User && package.whole);
        own.flat_map(|package| &package.imports).any(
            |&object| matches!(self.declaration(object).source, Source::Import { import, .. } if import.path == path),
        )
    }

    /// Whether a package's imports must be initialised before `main`.
    pub(crate) fn has_eager_imports(&self, package: PackageId) -> bool {
        !self.origin(package).is_initialised_lazily() || self.loader.serves_gos_library()
    }

    pub fn origin(&self, package: PackageId) -> Origin {
        self.packages[package].origin
    }

    /// The trees of a package that was checked whole.
    pub fn files(&self, package: PackageId) -> Vec<&'a File<'a>> {
        self.packages[package].trees.clone()
    }

    /// The functions and methods of a package that was checked whole, in source order, with `init` and `_`.
    pub fn functions(&self, package: PackageId) -> Vec<ObjectId> {
        let members = self.packages[package].members.iter().copied();
        members.filter(|&member| matches!(self.declaration(member).source, Source::Func(_))).collect()
    }

    /// The language version of the file that holds `pos`. Before 22, loop variables are shared by iterations.
    pub fn version_at(&self, pos: Pos) -> GoVersion {
        let file = self.parser.sources().file_at(pos).and_then(|file| self.files.get(&file));
        file.map_or(LATEST_VERSION, |file| file.version)
    }

    pub fn object(&self, object: ObjectId) -> &Object {
        &self.objects[object]
    }

    /// The declaration of an object of kind [`Func`](crate::ObjectKind::Func).
    pub fn func(&self, func: ObjectId) -> &Func<'a> {
        match &self.declaration(func).source {
            Source::Func(func) => func,
            _ => panic!("{} is not a function that the checker handed out", self.objects[func].name),
        }
    }

    /// The directives above a function or a package-level variable.
    pub fn directives(&self, object: ObjectId) -> &'a [Directive<'a>] {
        self.objects[object].declaration.map_or(&[], |id| self.declarations[id].directives)
    }

    /// A type's method set, sorted by name.
    pub fn method_set(&mut self, ty: TypeId) -> Rc<[Method]> {
        let methods = self.all_methods(ty);
        self.completed(methods)
    }

    /// One method of a type's method set. Unlike `method_set`, it reads no other method's declaration.
    pub fn find_method(&mut self, ty: TypeId, name: Name) -> Option<Method> {
        let method = self.method_of(ty, name);
        self.completed(method)
    }

    /// The receiver of each method with this name and signature that a package outside the standard library declares.
    /// `None` if a generic type there has one of that name, or a declaration is wrong.
    pub fn receivers_outside_library(&mut self, name: Name, signature: TypeId) -> Option<Vec<TypeId>> {
        self.load_all_imports();
        let has_name = |method: ObjectId| {
            let package = self.objects[method].package;
            package
                .is_some_and(|package| !self.origin(package).is_standard() && name == Name::new(name.symbol, package))
        };
        let named = self.methods.iter().filter(|((_, symbol), _)| *symbol == name.symbol).map(|(_, &method)| method);
        let mut methods: Vec<_> = named.filter(|&method| has_name(method)).collect();
        methods.sort_by_key(|&method| self.objects[method].pos);
        methods.iter().for_each(|&method| self.resolve(method));
        self.answer(()).ok().filter(|()| methods.iter().all(|&method| self.func(method).type_params.is_empty()))?;
        methods.retain(|&method| self.objects[method].ty == signature);
        methods.into_iter().map(|method| self.func(method).receiver).collect()
    }

    /// The first method of `interface` that `ty` lacks, or has with another type. `None` if it implements it.
    pub fn missing_method(&mut self, ty: TypeId, interface: TypeId) -> Option<Name> {
        let missing = self.first_missing_method(ty, interface).map(|method| method.name);
        self.completed(missing)
    }

    /// Whether a value of type `from` can be assigned to a variable of type `to`.
    pub fn is_assignable(&mut self, from: TypeId, to: TypeId) -> bool {
        let assignable = self.assignable(from, to);
        self.completed(assignable)
    }

    /// Whether a value of type `from` can be converted to `to`.
    pub fn is_convertible(&mut self, from: TypeId, to: TypeId) -> bool {
        let convertible = self.convertible(from, to);
        self.completed(convertible)
    }

    /// For queries that can't fail on valid libraries. An error waits for the next query that can.
    fn completed<T>(&mut self, result: T) -> T {
        self.complete();
        result
    }

    /// Errors stay, unless they are a body's own, so that a caller who passes over one can't be handed a faulty tree by the next query.
    pub(crate) fn answer<T>(&mut self, result: T) -> Checked<T> {
        self.complete();
        let mut errors = if self.errors.is_empty() { &self.late_errors } else { &self.errors }.clone();
        errors.sort_by_key(|error| error.span.start);
        errors.dedup_by(|a, b| a.span.start == b.span.start && a.message == b.message);
        if errors.is_empty() { Ok(result) } else { Err(errors) }
    }
}
