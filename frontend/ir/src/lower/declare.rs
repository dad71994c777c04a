//! Gives declared functions and package variables their ids, names and signatures.

use goesc_check::{ObjectId, PackageId, Substitution, TypeId, TypeKind, TypeList};
use goesc_syntax::{Pos, Symbol, ast};

use super::{Key, LastingGlobal, Lowerer, Recipe};
use crate::{Atomicity, Body, Func, FuncId, FuncKind, Global, GlobalId, Traits, VarId};

/// The directives under which Go never inlines a function.
const NEVER_INLINED: [&str; 4] = ["go:noinline", "go:cgo_unsafe_args", "go:uintptrescapes", "go:uintptrkeepalive"];

/// The parameters or results in `fields`. One without a name is a `_` with its field's id.
pub(super) fn declared_names<'f>(fields: &'f [ast::Field]) -> impl Iterator<Item = ast::Ident> + 'f {
    fields.iter().flat_map(|field| {
        let unnamed = ast::Ident { id: field.id, pos: field.ty.span.start, name: Symbol::BLANK };
        field.names.iter().copied().chain(field.names.is_empty().then_some(unnamed))
    })
}

impl<'a> Lowerer<'a> {
    /// A declared function, or with `type_args` an instance of one.
    pub fn declared(&mut self, object: ObjectId, type_args: Option<TypeList>) -> FuncId {
        let key = Key::Declared(object, type_args.clone());
        if let Some(&func) = self.funcs.get(&key) {
            return func;
        }
        let source = self.checker.func(object).clone();
        let package = self.checker.object(object).package.expect("a function is in a package");
        let name = source.decl.name.name;
        let name = match source.receiver {
            Some(receiver) => self.method_name(receiver, name),
            None if type_args.is_some() => self.qualified(package, format_args!("{name}[...]")),
            None => self.qualified(package, name),
        };
        let directives = self.checker.directives(object);
        let marked = |name: &str| directives.iter().any(|directive| directive.name == name);
        let origin = self.checker.origin_of(object);
        let mut traits = self.traits(package, Some(package), &name);
        // Callers see Go's declaration, so that they are inlined and analysed as in Go.
        let in_go = self.checker.replaced_external(object);
        let has_noescape = in_go.unwrap_or(directives).iter().any(|directive| directive.name == "go:noescape");
        traits.is_external_in_go = in_go.is_some();
        traits.digest = self.checker.func_digest(object);
        traits.keeps_uintptrs_alive =
            !source.has_body || in_go.is_some() || marked("go:uintptrkeepalive") || marked("go:uintptrescapes");
        traits.is_embedded = origin.is_embedded();
        traits.is_native = !source.has_body && origin.has_natives();
        if marked("go:nosplit") && origin.may_be_atomic() {
            traits.atomicity = Atomicity::Atomic;
        }
        let is_wrapper = marked("goesc:wrapper") && origin.has_goesc_directives();
        let kind = if is_wrapper { FuncKind::Wrapper } else { FuncKind::Declared };
        self.instances += usize::from(type_args.is_some());
        let func = self.ir.funcs.push(Func {
            instance: type_args.is_some(),
            type_args,
            has_receiver: source.receiver.is_some(),
            no_inline: NEVER_INLINED.into_iter().any(marked),
            no_escape: has_noescape,
            uintptr_escapes: marked("go:uintptrescapes"),
            body: if source.has_body { Body::Pending } else { Body::External },
            ..Func::new(name, package, source.decl.pos, kind, traits)
        });
        let substitution = self.substitution(object, func);
        let generic = self.checker.object(object).ty;
        let mut concrete = |ty| self.checker.types.substitute(ty, &substitution);
        let (receiver, ty) = (source.decl.receiver.zip(source.receiver.map(&mut concrete)), concrete(generic));
        self.declare_signature(func, receiver, &source.decl.signature, ty);
        if source.has_body {
            self.recipes.insert(func, Recipe::Declared(object));
        }
        self.remember(key, func)
    }

    /// The traits of a function whose code is in `package`. Its `name` starts with the path of `named_in`, which is
    /// another package only for a method that a type gets from an embedded field.
    pub(super) fn traits(&self, package: PackageId, named_in: Option<PackageId>, name: &str) -> Traits {
        let path = |package| self.checker.types.package(package).path.as_str();
        let mut traits = Traits::of_package(self.checker.origin(package), path(package));
        if let Some(named_in) = named_in {
            traits.add_by_name(self.checker.origin(named_in), path(named_in), name);
        }
        traits
    }

    /// What turns the declaration `object` into its instance `func`.
    pub(super) fn substitution(&self, object: ObjectId, func: FuncId) -> Substitution {
        let params = self.checker.func(object).type_params.clone();
        Substitution { args: self.ir.funcs[func].type_args.clone().unwrap_or_else(|| params.clone()), params }
    }

    /// Makes the variables of a function of type `ty`: its receiver, parameters and results.
    pub(super) fn declare_signature(
        &mut self,
        func: FuncId,
        receiver: Option<(ast::Field, TypeId)>,
        written: &ast::Signature,
        ty: TypeId,
    ) {
        let signature = self.checker.types.signature(ty).expect("a function has a function type").clone();
        let mut declare = |prefix, (index, (name, ty)): (usize, (ast::Ident, TypeId))| match name.name.is_blank() {
            true => self.unnamed_var(prefix, index, ty, name.pos, func),
            false => self.ir.new_var(name.name, ty, name.pos, func),
        };
        let (field, receiver) = receiver.unzip();
        let names = declared_names(field.as_slice()).chain(declared_names(written.params));
        let params = names.zip(receiver.into_iter().chain(signature.params.iter().copied()));
        let params = params.enumerate().map(|param| declare("~p", param)).collect();
        let results = declared_names(written.results).zip(signature.results.iter().copied());
        let results = results.enumerate().map(|result| declare("~r", result)).collect();
        let func = &mut self.ir.funcs[func];
        (func.params, func.results, func.variadic) = (params, results, signature.variadic);
    }

    /// The same for a function that has no syntax.
    pub(super) fn invent_signature(&mut self, func: FuncId, params: &[TypeId], results: &[TypeId]) {
        let pos = self.ir.funcs[func].pos;
        let mut invent = |prefix, types: &[TypeId]| {
            types.iter().enumerate().map(|(index, &ty)| self.unnamed_var(prefix, index, ty, pos, func)).collect()
        };
        let (params, results) = (invent("~p", params), invent("~r", results));
        (self.ir.funcs[func].params, self.ir.funcs[func].results) = (params, results);
    }

    fn unnamed_var(&mut self, prefix: &str, index: usize, ty: TypeId, pos: Pos, owner: FuncId) -> VarId {
        self.ir.new_var(Symbol::new(&format!("{prefix}{index}")), ty, pos, owner)
    }

    pub(super) fn qualified(&self, package: PackageId, name: impl std::fmt::Display) -> String {
        format!("{}.{name}", self.checker.types.package(package).path)
    }

    /// `main.T.M` or `main.(*List[...]).M`.
    pub(super) fn method_name(&self, receiver: TypeId, method: Symbol) -> String {
        let types = &self.checker.types;
        let base = if let TypeKind::Pointer(elem) = *types.kind(receiver) { elem } else { receiver };
        let (package, name) = match types.named(base) {
            Some(decl) if decl.params.is_empty() => (decl.package, decl.name.to_string()),
            Some(decl) => (decl.package, format!("{}[...]", decl.name)),
            None => (None, types.display(base, goesc_check::TypeStyle::Reflect)),
        };
        let name = if base == receiver { format!("{name}.{method}") } else { format!("(*{name}).{method}") };
        package.map_or_else(|| name.clone(), |package| self.qualified(package, &name))
    }

    pub fn global(&mut self, object: ObjectId) -> GlobalId {
        if let Some(&global) = self.globals.get(&object) {
            return global;
        }
        let &goesc_check::Object { name, ty, package, .. } = self.checker.object(object);
        let package = package.expect("a variable is in a package");
        let lazy_initializer =
            if self.checker.is_initialised_late(object) { self.lazy_initializer(object) } else { None };
        let global = self.ir.globals.push(Global {
            name: self.qualified(package, name),
            package,
            ty,
            is_exported: name.is_exported(),
            lazy_initializer,
        });
        self.globals.insert(object, global);
        let name = self.checker.lasting_member(object).map(|member| LastingGlobal { member, is_first_value: false });
        self.lasting_globals.extend(name.map(|name| (global, name)));
        global
    }
}
