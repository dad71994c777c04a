//! What fmt and `errors.As` do with the values that they walk by reflection.

use goesc_check::{TypeId, TypeKind};
use goesc_ir::MethodName;
use goesc_syntax::Symbol;
use smallvec::smallvec;

use super::body::{Leaves, Target};
use super::explore::{ContextId, Explorer};
use super::graph::{Constraint, Hook, Node};

const PRINT_METHODS: [&str; 4] = ["Format", "Error", "String", "GoString"];

pub fn exported(name: &str) -> MethodName {
    MethodName { name: Symbol::new(name), package: None }
}

impl Explorer<'_, '_> {
    /// fmt prints the `ty` at `value`. Which verb it does so with isn't known.
    pub fn print(&mut self, value: Node, ty: TypeId) {
        let types = self.program.types();
        let (kind, is_followed) = (types.underlying_kind(ty).clone(), value != Node::WORLD && types.has_pointers(ty));
        let is_plain = matches!(types.kind(ty), TypeKind::Basic(_)) || !is_followed && self.is_foreign(ty);
        if is_plain || !self.printed.insert((value, ty)) {
            return;
        }
        if !matches!(kind, TypeKind::Interface(_)) {
            for name in PRINT_METHODS {
                self.call_method_on(value, ty, exported(name));
            }
        }
        match kind {
            TypeKind::Struct(fields) => {
                // No method is called on anything under a field that isn't exported.
                for (field, index) in
                    fields.iter().zip(0..).filter(|(field, _)| field.name.is_exported() || field.embedded)
                {
                    let offset = self.shelf.layouts.field(self.program.types(), ty, index);
                    let part = offset.map_or(Node::WORLD, |offset| self.graph.field(value, offset));
                    if offset.is_none() {
                        // A method would get an address in it.
                        self.graph.escape(value);
                    }
                    self.print(part, field.ty);
                }
            }
            TypeKind::Array { elem, len: 1.. } => self.print(value, elem),
            TypeKind::Pointer(elem) | TypeKind::Slice(elem) => {
                self.graph.add_constraint(value, Constraint::Notify(Hook::Print(elem)))
            }
            TypeKind::Map { .. } => self.graph.add_constraint(value, Constraint::Notify(Hook::PrintEntries(ty))),
            TypeKind::Interface(_) => self.graph.add_constraint(value, Constraint::Notify(Hook::PrintBox)),
            _ => {}
        }
    }

    pub fn print_entries(&mut self, map: Node, ty: TypeId) {
        let &TypeKind::Map { key, value } = self.program.types().underlying_kind(ty) else { panic!("it is a map") };
        for (offset, part) in self.shelf.layouts.map(self.program.types(), ty).into_iter().zip([key, value]) {
            let node = self.graph.field(map, if self.program.types().has_pointers(part) { offset } else { 0 });
            self.print(node, part);
        }
    }

    /// fmt scans into the `ty` that is in a box. A pointer to a predeclared type has no `Scan` method.
    pub fn scan(&mut self, boxed: Node, ty: TypeId) {
        let types = self.program.types();
        match *types.kind(ty) {
            TypeKind::Pointer(TypeId::STRING) => {
                self.graph.add_constraint(boxed, Constraint::Store { from: Node::WORLD, offset: 0 })
            }
            TypeKind::Pointer(elem) if matches!(types.kind(elem), TypeKind::Basic(_)) => {}
            _ => self.graph.escape(boxed),
        }
    }

    /// `errors.As(error, target)`.
    pub fn search_errors(&mut self, context: Option<ContextId>, error: Node, target: Node) {
        let [tree, unwrapped] = [(); 2].map(|()| self.graph.add_nodes(1));
        self.graph.copy(tree, error);
        // `Unwrap` gives either an error or a slice of them.
        self.add_call(context, Target::Method(tree, exported("Unwrap"), None), Leaves::new(), smallvec![unwrapped]);
        self.graph.copy(tree, unwrapped);
        self.graph.add_constraint(unwrapped, Constraint::Load { to: tree, offset: 0, width: 1 });
        self.add_call(context, Target::Method(tree, exported("As"), None), smallvec![target], Leaves::new());
        self.graph.add_constraint(target, Constraint::Notify(Hook::AsTarget { tree }));
    }

    /// The target of a search may be the box at `target`, or else may come from the world.
    pub fn aim_search(&mut self, tree: Node, target: Node, boxed: Option<TypeId>) {
        match boxed.map(|ty| self.program.types().underlying_kind(ty)) {
            Some(&TypeKind::Pointer(ty)) => {
                self.graph.add_constraint(tree, Constraint::Notify(Hook::AsMatch { pointer: target, ty }))
            }
            Some(_) => {}
            None => self.graph.copy(Node::WORLD, tree),
        }
    }

    /// Stores the error at `error` through a pointer to a `ty`, if it fits.
    pub fn store_match(&mut self, pointer: Node, ty: TypeId, error: Node, boxed: Option<TypeId>) {
        let fits = boxed.map_or(error == Node::WORLD, |boxed| self.program.checker_mut().is_assignable(boxed, ty));
        if !fits {
            return;
        } else if self.program.types().is_interface(ty) {
            let from = self.graph.add_nodes(1);
            self.graph.point(from, error);
            return self.graph.add_constraint(pointer, Constraint::Store { from, offset: 0 });
        }
        for offset in 0..self.shelf.layouts.width(self.program.types(), ty) {
            let from = self.graph.field(error, offset);
            self.graph.add_constraint(pointer, Constraint::Store { from, offset });
        }
    }
}
