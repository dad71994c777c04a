//! `//go:linkname`, by which packages share a function or variable without importing each other.
//!
//! Every function and package variable has a symbol, `path.name`, and the directive gives it another. Those with the
//! same symbol are one thing. It makes no difference which side has the directive, and which the body or the value.

use std::collections::BTreeSet;
use std::iter::zip;

use goesc_syntax::ast::{Expr, ExprKind, UnaryOp};
use goesc_syntax::{Span, Symbol};
use hashbrown::HashSet;

use crate::{Basic, Checked, Checker, Initializer, Mode, ObjectId, ObjectKind, Origin, PackageId, TypeId, TypeKind};

impl<'a> Checker<'a> {
    /// Each link is a local name and a symbol.
    pub(super) fn collect_links(&mut self, package: PackageId, links: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (local, symbol) in links {
            if let Some(object) = self.member_named(package, Symbol::new(local)) {
                self.links.insert(object, symbol);
            }
        }
    }

    /// Whether code outside the standard library gives a body to a function that the library names.
    pub fn supplies_library_functions(&self) -> bool {
        self.links.iter().any(|(&object, symbol)| {
            self.declaration(object).has_body()
                && !self.origin_of(object).is_standard()
                && !self.loader.owners(symbol).is_empty()
        })
    }

    /// The function that supplies the body of a bodyless one, if the program has it with the same type. Libraries
    /// can't name the private types of a built-in package, so there it need only have the same shape.
    pub fn linked_func(&mut self, func: ObjectId) -> Option<ObjectId> {
        if self.func(func).has_body || self.origin_of(func).has_natives() {
            return None;
        }
        self.sharers(func).into_iter().find(|&other| {
            self.resolve(other);
            self.complete();
            matches!(self.objects[other].kind, ObjectKind::Func)
                && (self.objects[other].ty == self.objects[func].ty
                    || self.origin_of(other).is_stand_in()
                        && self.has_same_shape(self.objects[other].ty, self.objects[func].ty))
                && (self.func(other).has_body || self.origin_of(other).has_natives())
        })
    }

    /// Whether two types differ only in their names, and in what their pointers lead to.
    fn has_same_shape(&self, a: TypeId, b: TypeId) -> bool {
        let all =
            |a: &[TypeId], b: &[TypeId]| a.len() == b.len() && zip(a, b).all(|(&a, &b)| self.has_same_shape(a, b));
        let fields = |ty| Vec::from_iter(self.types.fields(ty).iter().map(|field| field.ty));
        let is_pointer = |kind: &TypeKind| matches!(kind, TypeKind::Pointer(_) | TypeKind::Basic(Basic::UnsafePointer));
        match (self.types.underlying_kind(a), self.types.underlying_kind(b)) {
            (TypeKind::Func(a), TypeKind::Func(b)) => all(&a.params, &b.params) && all(&a.results, &b.results),
            (TypeKind::Struct(_), TypeKind::Struct(_)) => all(&fields(a), &fields(b)),
            (a, b) => a == b || is_pointer(a) && is_pointer(b),
        }
    }

    /// The symbol that a package variable is linked to, if that is private to Go's runtime and goesc has none like it.
    pub fn missing_variable(&mut self, global: ObjectId) -> Option<&'a str> {
        let symbol = *self.links.get(&global).filter(|_| !self.options.compile_only)?;
        let owner = self.sharers(global)[0];
        let (package, _) = self.place_of(symbol)?;
        (self.origin(package).is_stand_in() && self.objects[owner].package != Some(package)).then_some(symbol)
    }

    /// The variable whose storage a package variable uses. Without a directive, that is itself.
    pub fn linked_variable(&mut self, global: ObjectId) -> Checked<ObjectId> {
        if self.options.compile_only {
            return Ok(global);
        }
        let Some(&symbol) = self.links.get(&global) else { return Ok(global) };
        let owner = self.sharers(global)[0];
        self.resolve(owner);
        self.complete();
        let size = |object: ObjectId| self.types.size_of(self.objects[object].ty);
        let has_pointers = |object: ObjectId| self.types.has_pointers(self.objects[object].ty);
        let fault = match self.objects[owner].kind {
            _ if !self.errors.is_empty() => None,
            ObjectKind::Global if size(global) > size(owner) => Some("that variable is smaller"),
            // The collector goes by the owner's type.
            ObjectKind::Global if has_pointers(global) && !has_pointers(owner) => {
                Some("that variable holds no pointers")
            }
            ObjectKind::Global => None,
            _ => Some("that is not a variable"),
        };
        if let Some(fault) = fault {
            let message = format!("cannot link {} to {symbol}: {fault}", self.objects[global].name);
            self.error(self.span_of(global), message);
        }
        self.answer(owner)
    }

    /// The initialisers of shared variables that Go's linker would lay out as data. They must run before any other,
    /// since a package that doesn't import the one that has the value may start first.
    pub fn linked_data(&mut self) -> Checked<Vec<Initializer<'a>>> {
        let is_variable = |checker: &Self, object| matches!(checker.objects[object].kind, ObjectKind::Global);
        let mut shared = BTreeSet::new();
        for (own, symbol) in self.links.clone() {
            if is_variable(self, own) {
                shared.extend(self.find_named(symbol).into_iter().chain([own]));
            }
        }
        shared.retain(|&object| is_variable(self, object) && !self.origin_of(object).is_initialised_lazily());
        let mut data = Vec::new();
        for object in shared {
            data.extend(self.initializer(object)?.filter(|initializer| self.is_data(initializer.value)));
        }
        Ok(data)
    }

    /// Whether any of that is this package's, and so no part of the package's own initialiser.
    pub fn has_linked_data(&mut self, package: PackageId) -> Checked<bool> {
        Ok(self.linked_data()?.iter().any(|data| self.objects[data.targets[0]].package == Some(package)))
    }

    /// Whether a value is known without running anything.
    fn is_data(&self, value: &Expr) -> bool {
        let object = |id| self.info.object_of(id).map(|object| &self.objects[object].kind);
        let names = |value: &Expr| match value.kind {
            ExprKind::Selector { name, .. } if self.info.selection(value.id).is_none() => object(name.id),
            ExprKind::Name(_) => object(value.id),
            _ => None,
        };
        match value.kind {
            _ if self.info.constant(value.id).is_some() => true,
            ExprKind::FuncLit { .. } => true,
            ExprKind::Paren(inner) | ExprKind::KeyValue { value: inner, .. } => self.is_data(inner),
            ExprKind::Unary { op: UnaryOp::Address, operand } => {
                matches!(names(operand), Some(ObjectKind::Global)) || self.is_data(operand)
            }
            ExprKind::Call { callee, args: [operand], .. } => {
                self.info.mode(callee.id) == Mode::Type && self.info.constant(operand.id).is_some()
            }
            ExprKind::Composite { elements, .. } => {
                !matches!(self.types.underlying_kind(self.info.type_of(value.id)), TypeKind::Map { .. })
                    && elements.iter().all(|element| self.is_data(element))
            }
            _ => matches!(names(value), Some(ObjectKind::Func | ObjectKind::Nil)),
        }
    }

    /// The user's packages whose members a library can name: those that one imports or shares a symbol with, and all
    /// that they import in turn.
    pub fn visible_to_libraries(&mut self) -> Checked<HashSet<PackageId>> {
        self.load_all_imports();
        let mut pending: Vec<_> = self.packages.ids().filter(|&id| self.origin(id) != Origin::User).collect();
        for object in self.links.keys().copied().collect::<Vec<_>>() {
            let packages: Vec<_> = self.sharers(object).iter().filter_map(|&one| self.objects[one].package).collect();
            if packages.iter().any(|&package| self.origin(package) != Origin::User) {
                pending.extend(packages);
            }
        }
        let mut reached = HashSet::new();
        while let Some(package) = pending.pop() {
            if self.origin(package).may_name_user_code()
                && self.packages[package].digest.is_none()
                && reached.insert(package)
            {
                pending.extend(self.imports(package)?);
            }
        }
        reached.retain(|&package| self.origin(package) == Origin::User);
        Ok(reached)
    }

    /// All that have the same symbol as `object`, itself included. The one that is named by it comes first.
    fn sharers(&mut self, object: ObjectId) -> Vec<ObjectId> {
        let package = self.types.package(self.objects[object].package.expect("only a package's members have symbols"));
        let own_symbol = format!("{}.{}", package.path, self.objects[object].name);
        for owner in self.loader.owners(self.links.get(&object).copied().unwrap_or(&own_symbol)) {
            self.load(owner, Span::NONE);
        }
        let symbol = match self.links.get(&object) {
            Some(&symbol) => {
                self.load_all_imports();
                // Every program has the runtime, though goesc loads it only when it is needed.
                _ = symbol.starts_with("runtime.").then(|| self.import("runtime"));
                symbol
            }
            None => match self.links.values().find(|symbol| self.named(symbol) == Some(object)) {
                Some(&symbol) => symbol,
                None => return vec![object],
            },
        };
        let named = self.find_named(symbol);
        let linked = self.links.iter().filter(|(_, other)| **other == symbol).map(|(&object, _)| object);
        named.into_iter().chain(linked).collect()
    }

    /// The member whose own symbol this is, unless a directive has given it another.
    fn find_named(&mut self, symbol: &str) -> Option<ObjectId> {
        let (package, name) = self.place_of(symbol)?;
        self.member_named(package, name)?;
        self.named(symbol)
    }

    /// The same, among the members that have been read.
    fn named(&self, symbol: &str) -> Option<ObjectId> {
        let (package, name) = self.place_of(symbol)?;
        let object = *self.packages[package].scope.get(&name)?;
        self.links.get(&object).is_none_or(|&other| other == symbol).then_some(object)
    }

    /// A symbol spells a dot in the last element of its path as `%2e`.
    fn place_of(&self, symbol: &str) -> Option<(PackageId, Symbol)> {
        let (path, name) = symbol.rsplit_once('.')?;
        Some((*self.packages_by_path.get(&Symbol::new(&path.replace("%2e", ".")))?, Symbol::new(name)))
    }
}
