//! The border with the world: which functions are read, and what is assumed of the others.

use goesc_check::{Origin, TypeId, TypeKind};
use goesc_ir::{Body, FuncId, FuncKind};

use super::explore::Explorer;
use super::graph::{CallId, Hook, Kind, Node, Object, Rule};
use super::layout::is_flat;
use super::passes_region;
use crate::{Leaks, Sink};

/// The built-in packages that are read like the user's code: small, and full of objects that callers own.
const READ: [&str; 18] = [
    "bufio",
    "bytes",
    "container/heap",
    "container/list",
    "errors",
    "fmt",
    "internal/order",
    "internal/text",
    "io",
    "math/rand",
    "math/rand/v2",
    "path",
    "sort",
    "strconv",
    "strings",
    "sync",
    "sync/atomic",
    "unicode/utf8",
];

impl Explorer<'_, '_> {
    /// Whether it is library code that gets at the user's only through its arguments and the world.
    pub fn is_plain_library(&self, id: FuncId) -> bool {
        let func = &self.program.ir().funcs[id];
        self.program.checker().origin(func.package) != Origin::User
            && matches!(func.kind, FuncKind::Declared | FuncKind::Initializer)
            && !func.instance
    }

    pub fn is_worth_reading(&self, id: FuncId) -> bool {
        let (ir, types) = (self.program.ir(), self.program.types());
        let func = &ir.funcs[id];
        let helps = || {
            self.program.checker().origin(func.package) == Origin::BuiltIn
                && READ.contains(&types.package(func.package).path.as_str())
                && passes_region(types, func.params.iter().chain(&func.results).map(|&var| ir.vars[var].ty))
        };
        !matches!(func.body, Body::External) && (!self.is_plain_library(id) || helps())
    }

    /// The call may run any function that the world has.
    pub fn call_unknown(&mut self, call: CallId) {
        self.lender(call).is_blind = true;
        self.calls[call].enters_world = true;
        self.calls[call].args.iter().for_each(|&arg| self.graph.copy(Node::WORLD, arg));
        self.calls[call].results.iter().for_each(|&result| self.graph.point(result, Node::WORLD));
    }

    /// Go's summary counts dereferences and knows no fields. So it is believed only of the arguments themselves, and
    /// all that lies beyond them escapes.
    pub fn call_summary(&mut self, call: CallId, func: FuncId, args: &[Node], closure: Node) {
        self.lender(call).is_blind = true;
        let results = self.calls[call].results.clone();
        results.iter().for_each(|&result| self.graph.point(result, Node::WORLD));
        if !self.program.ir().funcs[func].captures.is_empty() {
            self.graph.copy(Node::WORLD, closure);
        }
        if args.iter().all(|&arg| arg == Node::NOTHING || arg == Node::WORLD) {
            return;
        }
        let Some(summary) = self.program.summary_for_call(func) else {
            return args.iter().for_each(|&arg| self.graph.copy(Node::WORLD, arg));
        };
        let declared = &self.program.ir().funcs[func];
        let (params, result_vars) = (declared.params.clone(), declared.results.clone());
        let results = self.split(&result_vars, &results);
        for ((ty, nodes), &leaks) in self.split(&params, args).into_iter().zip(&summary) {
            let layout = self.layouts.of(self.program.types(), ty);
            nodes.iter().zip(&layout.leaves).for_each(|(&node, &leaf)| self.pass(func, node, leaf, leaks, &results));
        }
    }

    fn pass(&mut self, func: FuncId, arg: Node, leaf: TypeId, leaks: Leaks, results: &[(TypeId, &[Node])]) {
        if leaks.get(Sink::Heap) == Some(0) || self.may_share(func, arg, leaf) {
            return self.graph.copy(Node::WORLD, arg);
        }
        let types = self.program.types();
        let has_pointers = !is_flat(types, leaf);
        if has_pointers {
            self.graph.add_rule(arg, Rule::Notify(Hook::Show));
        }
        for (index, &(ty, nodes)) in results.iter().enumerate().take(Leaks::RESULTS) {
            if leaks.get(Sink::Result(index)) != Some(0) {
                continue;
            }
            // Where a result points within an object, or what kind of object it takes it for, is unknown.
            let layout = self.layouts.of(types, ty);
            if has_pointers || layout.is_cut_short || !layout.leaves.iter().all(|&leaf| is_flat(types, leaf)) {
                return self.graph.copy(Node::WORLD, arg);
            }
            nodes.iter().for_each(|&result| self.graph.copy(result, arg));
        }
    }

    /// The world may do anything with the object but keep it.
    pub fn show_to_world(&mut self, object: Object) {
        if !matches!(object.kind, Kind::Closure(_)) {
            self.graph.open_to_world(object);
        }
        self.hand_to_world(object);
    }

    /// The world may run the code that comes with the object.
    pub fn hand_to_world(&mut self, object: Object) {
        match object.kind {
            Kind::Plain => {}
            Kind::Box(ty) => self.expose(ty),
            Kind::Closure(func) => self.call_from_world(func, Some(object.first)),
        }
    }

    /// Whether no value or method of the type involves the user's code, but through an interface or a func value.
    pub fn is_foreign(&self, ty: TypeId) -> bool {
        let types = self.program.types();
        match types.kind(ty) {
            TypeKind::Basic(_) => true,
            TypeKind::Pointer(elem) | TypeKind::Slice(elem) => self.is_foreign(*elem),
            TypeKind::Named { decl, args } => {
                let is_users = |package| self.program.checker().origin(package) == Origin::User;
                args.is_empty() && !types.decl(*decl).package.is_some_and(is_users)
            }
            _ => false,
        }
    }

    /// Reflection can make a value of any type that `first` mentions, take its address, and call its methods.
    fn expose(&mut self, first: TypeId) {
        let mut pending = vec![first];
        while let Some(ty) = pending.pop() {
            if self.is_foreign(ty) || !self.exposed.insert(ty) {
                continue;
            }
            let types = self.program.types();
            match types.underlying_kind(ty) {
                TypeKind::Struct(fields) => pending.extend(fields.iter().map(|field| field.ty)),
                TypeKind::Func(signature) => pending.extend(signature.params.iter().chain(signature.results.iter())),
                &TypeKind::Map { key, value } => pending.extend([key, value]),
                TypeKind::Interface(interface) => {
                    pending.extend(interface.methods.iter().map(|method| method.ty));
                    continue;
                }
                _ => pending.extend(types.elem(ty)),
            }
            if matches!(types.kind(ty), TypeKind::Named { .. } | TypeKind::Struct(_)) {
                pending.push(self.program.types_mut().pointer(ty));
            }
            for method in self.program.checker_mut().method_set(ty).iter() {
                pending.push(method.ty);
                if let Some(func) = self.program.method_expression(ty, method.name.into()) {
                    self.call_from_world(func, None);
                }
            }
        }
    }
}
