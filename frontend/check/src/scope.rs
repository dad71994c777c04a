//! Scopes: from a name to its object.

use std::mem;

use goesc_syntax::ast::Ident;
use goesc_syntax::{Diagnostic, Pos, Symbol};
use hashbrown::HashMap;

use crate::decl::Defined;
use crate::{Basic, Builtin, Checker, Constant, ObjectId, ObjectKind, Origin, PackageId, TypeId};

impl PackageId {
    pub const UNSAFE: PackageId = PackageId(0);
}

/// The local names, as one stack with an index, so that a lookup doesn't depend on how deep blocks nest.
#[derive(Default)]
pub(crate) struct Scopes {
    bindings: Vec<Binding>,
    innermost: HashMap<Symbol, usize>,
    /// Where the innermost block's bindings start.
    block_start: usize,
    pub universe: HashMap<Symbol, ObjectId>,
}

struct Binding {
    name: Symbol,
    object: ObjectId,
    shadowed: Option<usize>,
}

impl Scopes {
    pub fn height(&self) -> usize {
        self.bindings.len()
    }

    fn find(&self, name: Symbol, floor: usize) -> Option<ObjectId> {
        self.innermost.get(&name).filter(|&&index| index >= floor).map(|&index| self.bindings[index].object)
    }

    pub fn in_block(&self, name: Symbol) -> Option<ObjectId> {
        self.find(name, self.block_start)
    }

    pub fn bind(&mut self, name: Symbol, object: ObjectId) {
        let shadowed = self.innermost.insert(name, self.bindings.len());
        self.bindings.push(Binding { name, object, shadowed });
    }

    fn close_block(&mut self) {
        for binding in self.bindings.drain(self.block_start..).rev() {
            match binding.shadowed {
                Some(index) => self.innermost.insert(binding.name, index),
                None => self.innermost.remove(&binding.name),
            };
        }
    }
}

impl Checker<'_> {
    pub(crate) fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let height = self.scopes.height();
        let outer = mem::replace(&mut self.scopes.block_start, height);
        let result = work(self);
        self.scopes.close_block();
        self.scopes.block_start = outer;
        result
    }

    /// The local objects in scope, outermost first.
    pub(crate) fn visible_locals(&self) -> impl DoubleEndedIterator<Item = ObjectId> {
        self.scopes.bindings[self.context.scope_floor..].iter().map(|binding| binding.object)
    }

    pub(crate) fn lookup(&mut self, name: Symbol) -> Option<ObjectId> {
        self.scopes
            .find(name, self.context.scope_floor)
            .or_else(|| self.member_named(self.context.package, name))
            .or_else(|| self.files[&self.context.file].imports.get(&name).copied())
            .or_else(|| self.likely_import(name))
            .or_else(|| self.scopes.universe.get(&name).copied())
            .or_else(|| self.search_imports(name))
    }

    /// A new object for `ident`, not yet in scope.
    pub(crate) fn define(&mut self, ident: Ident, ty: TypeId, kind: ObjectKind) -> ObjectId {
        let object = self.new_object(ident.name, ident.pos, ty, kind);
        self.info.set_object(ident.id, object);
        object
    }

    /// Puts an object in the innermost block.
    pub(crate) fn declare(&mut self, object: ObjectId) {
        let name = self.objects[object].name;
        match self.scopes.in_block(name) {
            _ if name.is_blank() => {}
            Some(earlier) => self.redeclared(object, earlier),
            None => self.scopes.bind(name, object),
        }
    }

    pub(crate) fn redeclared(&mut self, object: ObjectId, earlier: ObjectId) {
        let name = self.objects[object].name;
        self.objects[object].used = true;
        let error = Diagnostic::new(self.span_of(object), format!("{name} redeclared in this block"));
        self.report(error.with_note(self.span_of(earlier), format!("other declaration of {name}")));
    }

    /// Fills the universe and package `unsafe`.
    pub(crate) fn predeclare(&mut self) {
        let name = Symbol::new("unsafe");
        self.new_package(name, name, Origin::BuiltIn, false);
        // For `error` and `comparable`.
        self.defined.push(Defined::default());
        self.defined.push(Defined::default());

        let mut add = |name: &str, ty, kind, in_unsafe: bool| {
            let name = Symbol::new(name);
            let object = self.new_object(name, Pos::NONE, ty, kind);
            self.objects[object].package = in_unsafe.then_some(PackageId::UNSAFE);
            let scope = if in_unsafe { &mut self.packages[PackageId::UNSAFE].scope } else { &mut self.scopes.universe };
            scope.insert(name, object);
        };
        let basics = Basic::ALL.iter().filter(|basic| (Basic::Bool..=Basic::String).contains(basic));
        let others = [
            ("byte", TypeId::BYTE),
            ("rune", TypeId::RUNE),
            ("any", TypeId::ANY),
            ("error", TypeId::ERROR),
            ("comparable", TypeId::COMPARABLE),
        ];
        for (name, ty) in basics.map(|basic| (basic.name(), basic.id())).chain(others) {
            add(name, ty, ObjectKind::Type, false);
        }
        add("Pointer", TypeId::UNSAFE_POINTER, ObjectKind::Type, true);
        add("true", TypeId::UNTYPED_BOOL, ObjectKind::Const(Constant::Bool(true)), false);
        add("false", TypeId::UNTYPED_BOOL, ObjectKind::Const(Constant::Bool(false)), false);
        add("iota", TypeId::UNTYPED_INT, ObjectKind::Const(Constant::Int(0)), false);
        add("nil", TypeId::UNTYPED_NIL, ObjectKind::Nil, false);
        for &builtin in Builtin::ALL {
            add(builtin.name(), TypeId::INVALID, ObjectKind::Builtin(builtin), builtin.is_unsafe());
        }
    }
}
