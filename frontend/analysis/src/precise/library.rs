//! The border with the world: which functions are read, and what is assumed of the others.

use std::rc::Rc;

use goesc_check::{Origin, TypeId, TypeKind};
use goesc_ir::{Body, FuncId, FuncKind};

use super::body::Target;
use super::explore::{Explorer, Knowledge};
use super::extract::extract;
use super::graph::{CallCopyId, Constraint, Hook, Kind, Node, ObjectId};
use super::layout::{is_flat, outruns_summaries};
use super::readers::drop_read_only_params;
use crate::{Leaks, Sink};

impl Explorer<'_, '_> {
    /// In a whole program, all code is read that could get at the user's variables other than through the world.
    fn must_read(&self, id: FuncId) -> bool {
        let func = &self.program.ir().funcs[id];
        let is_users = self.program.checker().origin(func.package) == Origin::User;
        self.visible.is_some() && (is_users || func.instance || func.kind == FuncKind::Wrapper)
    }

    pub fn knowledge_of(&mut self, id: FuncId) -> Knowledge {
        if let Some(known) = self.knowledge.get(&id) {
            return known.clone();
        }
        let (func, is_required) = (&self.program.ir().funcs[id], self.must_read(id));
        let is_wanted = is_required || self.budget.allows_reading() && !func.traits.is_opaque;
        let knowledge = match func.traits.model {
            Some(model) => Knowledge::Model(model),
            None if is_wanted => self.read(id, is_required),
            None => Knowledge::Summary,
        };
        self.knowledge.insert(id, knowledge.clone());
        knowledge
    }

    fn read(&mut self, id: FuncId, is_required: bool) -> Knowledge {
        // A function that doesn't compile never runs.
        if matches!(self.program.ir().funcs[id].body, Body::External) || self.program.prepare(id).is_err() {
            return Knowledge::Summary;
        }
        let body = self.shelf.bodies.entry(id).or_insert_with(|| {
            let mut body = extract(self.program, &mut self.shelf.layouts, id);
            drop_read_only_params(self.program, &mut self.shelf.layouts, &mut body);
            Rc::new(body)
        });
        self.budget.read(body.nodes.len(), is_required);
        Knowledge::Read(body.clone())
    }

    /// A function that returns no pointer matters only once it is passed an object that it may keep or change.
    pub fn connect_when_needed(&mut self, call: CallCopyId, link: usize) {
        let func = self.calls[call].links[link].func;
        if self.must_read(func) || !self.calls[call].results.is_empty() {
            return self.connect(call, link);
        }
        self.calls[call].enters_world |= !matches!(self.program.ir().funcs[func].body, Body::External);
        let ((mut args, closure), is_standard) = (self.inputs(call, link), !self.program.has_own_entry(func));
        let has_inputs = args.iter().any(|&arg| arg != Node::NOTHING && arg != Node::WORLD);
        if is_standard && has_inputs && self.program.ir().funcs[func].traits.model.is_none() {
            let leaves = self.shelf.layouts.leaks_by_leaf(self.program, func).unwrap_or_default();
            let types = self.program.types();
            for (arg, (leaf, leaks)) in args.iter_mut().zip(leaves) {
                let may_rewire = !is_flat(types, leaf) && leaks.get(Sink::Mutator).is_some();
                if leaks.get(Sink::Heap).is_none() && !may_rewire && !outruns_summaries(types, leaf) {
                    *arg = Node::NOTHING;
                }
            }
        }
        for input in args.into_iter().chain([closure]) {
            self.graph.add_constraint(input, Constraint::Notify(Hook::Wake { call, link: link as u32 }));
        }
    }

    /// The call may run any function that the world has. That includes those that it is known to run, and a guard can't
    /// tell whose closure or receiver it has.
    pub fn call_unknown(&mut self, id: CallCopyId) {
        let call = &mut self.calls[id];
        (call.is_blind, call.enters_world) = (true, true);
        call.links.iter().for_each(|link| self.graph.point(link.subject, Node::WORLD));
        if let Target::Method(_, name, Some(signature)) = call.target
            && call.args.iter().any(|&arg| arg != Node::NOTHING)
            && let Some(receivers) = self.implementers(name, signature)
        {
            return receivers.into_iter().for_each(|ty| _ = self.link_method(id, ty, name));
        }
        self.calls[id].args.iter().for_each(|&arg| self.graph.copy(Node::WORLD, arg));
        self.calls[id].results.iter().for_each(|&result| self.graph.point(result, Node::WORLD));
    }

    /// Go's summary counts dereferences and knows no fields. So it is believed only of the arguments themselves, and
    /// all that lies beyond them escapes.
    pub fn call_summary(&mut self, call: CallCopyId, func: FuncId, args: &[Node], closure: Node) {
        self.calls[call].enters_world |= !matches!(self.program.ir().funcs[func].body, Body::External);
        let results = self.calls[call].results.clone();
        results.iter().for_each(|&result| self.graph.point(result, Node::WORLD));
        if !self.program.ir().funcs[func].captures.is_empty() {
            self.graph.copy(Node::WORLD, closure);
        }
        if args.iter().all(|&arg| arg == Node::NOTHING || arg == Node::WORLD) {
            return;
        }
        let Some(leaves) = self.shelf.layouts.leaks_by_leaf(self.program, func) else {
            return args.iter().for_each(|&arg| self.graph.copy(Node::WORLD, arg));
        };
        let results = self.shelf.layouts.split(self.program, &self.program.ir().funcs[func].results, &results);
        args.iter().zip(leaves).for_each(|(&arg, (leaf, leaks))| self.pass(func, arg, leaf, leaks, &results));
    }

    fn pass(&mut self, func: FuncId, arg: Node, leaf: TypeId, leaks: Leaks, results: &[(TypeId, &[Node])]) {
        if leaks.get(Sink::Heap) == Some(0) || self.may_share(func, arg, leaf) {
            return self.graph.copy(Node::WORLD, arg);
        }
        let types = self.program.types();
        let has_pointers = !is_flat(types, leaf);
        if has_pointers {
            self.graph.add_constraint(arg, Constraint::Notify(Hook::Show));
        }
        for (index, &(ty, nodes)) in results.iter().enumerate().take(Leaks::RESULTS) {
            if leaks.get(Sink::Result(index)) != Some(0) {
                continue;
            }
            // Where a result points within an object, or what kind of object it takes it for, is unknown.
            let layout = self.shelf.layouts.of(types, ty);
            if has_pointers || layout.is_cut_short || !layout.leaves.iter().all(|&leaf| is_flat(types, leaf)) {
                return self.graph.copy(Node::WORLD, arg);
            }
            nodes.iter().for_each(|&result| self.graph.copy(result, arg));
        }
    }

    /// The world may do anything with the object but keep it.
    pub fn show_to_world(&mut self, id: ObjectId) {
        self.graph.open_to_world(id);
        self.hand_to_world(id);
    }

    /// The world may run the code that comes with the object.
    pub fn hand_to_world(&mut self, id: ObjectId) {
        match self.graph.objects[id].kind {
            Kind::Box(ty) if self.visible.is_some() => self.expose(ty),
            Kind::Closure(func) if self.program.ir().funcs[func].captures.is_empty() => self.call_from_world(func),
            Kind::Closure(func) if !self.entered.contains_key(&id) => self.enter(id, func),
            _ => {}
        }
    }

    /// All that the world can do with a closure is call it. So if its code is read, its captures are still followed.
    fn enter(&mut self, closure: ObjectId, func: FuncId) {
        let object = self.graph.objects[closure];
        let context = match self.knowledge_of(func) {
            Knowledge::Read(body) => Some(self.context_for_closure(&body, closure)),
            _ => None,
        };
        match context {
            Some(context) => self.give_closure(context, object.first),
            None => self.graph.open_nodes(object),
        }
        self.entered.insert(closure, context);
    }

    /// The world may call `func`, which captures nothing. Unless that must be read, it can get at nothing that is followed.
    fn call_from_world(&mut self, func: FuncId) {
        if self.must_read(func)
            && let Knowledge::Read(body) = self.knowledge_of(func)
        {
            self.world_context(&body);
        }
    }

    /// Gives a root a context in which anything may be passed, and captured.
    pub fn start_at(&mut self, func: FuncId) {
        if let Knowledge::Read(body) = self.read(func, true) {
            let context = self.world_context(&body);
            self.give_closure(context, Node::WORLD);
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
                    self.call_from_world(func);
                }
            }
        }
    }
}
