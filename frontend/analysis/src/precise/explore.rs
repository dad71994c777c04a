//! Follows calls from the roots, and gives the graph a copy of each function that they reach.
//!
//! A call gets a copy of its own, so that two users of one constructor or container don't mix. Past a depth, a size and
//! a budget, calls share one copy. Either is sound: a shared copy just holds the flows of all its callers.

use std::rc::Rc;

use goesc_check::{Origin, PackageId, TypeId};
use goesc_ir::traits::Model;
use goesc_ir::{FuncId, GlobalId, MethodName};
use goesc_syntax::{IdVec, index_type};
use hashbrown::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};

use super::body::{Body, Leaves, Target};
use super::graph::{CallCopyId, Constraint, Event, Graph, Hook, Kind, Node, Object, ObjectId};
use super::plan::VersionId;
use super::{Budget, Shelf};
use crate::Program;

index_type!(
    /// One copy of a function's body.
    ContextId
);

/// The longest chain of calls with copies of their own.
const DEEPEST: u8 = 12;
/// In nodes.
const LARGEST_COPY: usize = 600;

pub struct Context {
    pub body: Rc<Body>,
    /// How far the body's nodes, objects and calls are from the graph's.
    pub node_shift: u32,
    pub first_object: u32,
    pub first_call: u32,
    /// The context whose call, or closure, has this one to itself.
    caller: Option<ContextId>,
    depth: u8,
    /// The world calls it, with any arguments and with no region.
    pub is_open: bool,
}

pub struct Call {
    /// `None` for one that fmt makes.
    pub context: Option<ContextId>,
    pub target: Target,
    pub args: Leaves,
    pub results: Leaves,
    pub links: SmallVec<[Link; 1]>,
    /// Its func value or receiver may come from the world.
    pub is_blind: bool,
    /// It may run Go code that wasn't read, and so whatever that calls.
    pub enters_world: bool,
}

/// A function that a call may run.
pub struct Link {
    pub func: FuncId,
    /// The node for the closures or receivers that lead there, and the types of those receivers.
    pub subject: Node,
    pub receivers: SmallVec<[TypeId; 1]>,
    pub linked: Linked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linked {
    /// No object that is followed has been passed to it yet.
    Waiting,
    Unread,
    Context(ContextId),
    /// It has a model, and `made` stands for all that it puts in its caller's region. A native needs no `version`.
    Maker {
        made: ObjectId,
        version: Option<VersionId>,
    },
}

impl Call {
    pub fn callees(&self) -> impl Iterator<Item = ContextId> {
        self.links.iter().filter_map(|link| if let Linked::Context(id) = link.linked { Some(id) } else { None })
    }
}

/// What is known of a function. It is the same at all its calls.
#[derive(Clone)]
pub enum Knowledge {
    Read(Rc<Body>),
    Model(&'static Model),
    /// Only what Go's analysis says of its parameters.
    Summary,
}

pub struct Explorer<'e, 'a> {
    pub program: &'e mut Program<'a>,
    pub shelf: &'e mut Shelf,
    pub graph: Graph,
    pub contexts: IdVec<ContextId, Context>,
    pub calls: IdVec<CallCopyId, Call>,
    pub knowledge: HashMap<FuncId, Knowledge>,
    /// The types whose methods the world may call.
    pub exposed: HashSet<TypeId>,
    /// The values that fmt is known to print.
    pub printed: HashSet<(Node, TypeId)>,
    shared: HashMap<FuncId, ContextId>,
    pub called_by_world: HashMap<FuncId, ContextId>,
    /// The closures that the world, `go` or `defer` may call, each with the context for that if it was read.
    pub entered: HashMap<ObjectId, Option<ContextId>>,
    pub globals: HashMap<GlobalId, Node>,
    func_values: HashMap<FuncId, Node>,
    /// If the roots are a whole program's, the user's packages whose members the world can name.
    pub visible: Option<HashSet<PackageId>>,
    /// The calls from this one on have yet to be started.
    next_call: u32,
    pub budget: Budget,
}

impl<'e, 'a> Explorer<'e, 'a> {
    pub fn new(
        program: &'e mut Program<'a>,
        shelf: &'e mut Shelf,
        visible: Option<HashSet<PackageId>>,
        budget: Budget,
    ) -> Self {
        let (contexts, calls, knowledge, exposed, printed, shared, called_by_world, entered, globals, func_values) =
            Default::default();
        Explorer {
            program,
            shelf,
            graph: Graph::new(budget.spare_steps),
            contexts,
            calls,
            knowledge,
            exposed,
            printed,
            shared,
            called_by_world,
            entered,
            globals,
            func_values,
            visible,
            next_call: 0,
            budget,
        }
    }

    /// Goes on until nothing changes. Calls are started in the order in which they were found, so the budget goes to
    /// those nearest to the roots.
    pub fn run(&mut self) {
        loop {
            match self.graph.next_event() {
                Some(Event::Reached(hook, target)) => self.reached(hook, target),
                Some(Event::Escaped(object)) => self.hand_to_world(object),
                None if self.calls.get(CallCopyId(self.next_call)).is_some() => {
                    self.next_call += 1;
                    self.start(CallCopyId(self.next_call - 1));
                }
                None => return,
            }
        }
    }

    /// In the order of its body's calls.
    pub fn calls_of(&self, id: ContextId) -> &[Call] {
        let context = &self.contexts[id];
        &self.calls.values()[context.first_call as usize..][..context.body.calls.len()]
    }

    /// The contexts whose versions this one's plan may name.
    pub fn successors(&self, id: ContextId) -> impl Iterator<Item = ContextId> {
        let context = &self.contexts[id];
        let closures = context.body.closures.iter().map(|&(_, index)| ObjectId(context.first_object + index));
        self.calls_of(id)
            .iter()
            .flat_map(Call::callees)
            .chain(closures.filter_map(|closure| *self.entered.get(&closure)?))
    }

    fn reached(&mut self, hook: Hook, target: Node) {
        let (owner, object) = (self.graph.owner(target), self.graph.object_at(target));
        let boxed = object.and_then(|object| if let Kind::Box(ty) = object.kind { Some(ty) } else { None });
        match hook {
            Hook::Call(call) => self.dispatch(call, object),
            Hook::Enter => owner.into_iter().for_each(|closure| self.hand_to_world(closure)),
            Hook::Wake { call, link } => {
                if owner.is_some() && self.calls[call].links[link as usize].linked == Linked::Waiting {
                    self.connect(call, link as usize);
                }
            }
            Hook::Narrow { to, interface } => {
                if boxed.is_none_or(|ty| self.program.checker_mut().missing_method(ty, interface).is_none()) {
                    self.graph.point(to, target);
                }
            }
            Hook::Show => owner.into_iter().for_each(|object| self.show_to_world(object)),
            Hook::Print(ty) => self.print(target, ty),
            Hook::PrintEntries(ty) => self.print_entries(target, ty),
            Hook::PrintBox => boxed.into_iter().for_each(|ty| self.print(target, ty)),
            Hook::ScanBox => boxed.into_iter().for_each(|ty| self.scan(target, ty)),
            Hook::AsTarget { tree } => self.aim_search(tree, target, boxed),
            Hook::AsMatch { pointer, ty } => self.store_match(pointer, ty, target, boxed),
        }
    }

    pub fn add_call(&mut self, context: Option<ContextId>, target: Target, args: Leaves, results: Leaves) {
        let links = SmallVec::new();
        self.calls.push(Call { context, target, args, results, links, is_blind: false, enters_world: false });
    }

    fn start(&mut self, call: CallCopyId) {
        match self.calls[call].target {
            Target::Static(func) => _ = self.link(call, func),
            Target::Value(node) | Target::Method(node, ..) => {
                self.graph.add_constraint(node, Constraint::Notify(Hook::Call(call)))
            }
        }
    }

    /// The func value or the receiver of a call may be `object`, or else may come from the world.
    fn dispatch(&mut self, call: CallCopyId, object: Option<Object>) {
        let Some(object) = object else { return self.call_unknown(call) };
        match (self.calls[call].target, object.kind) {
            (Target::Value(_), Kind::Closure(func)) => {
                let closure = self.link(call, func).subject;
                self.graph.point(closure, object.first);
            }
            (Target::Method(_, name, _), Kind::Box(ty)) => {
                if let Some(receiver) = self.link_method(call, ty, name) {
                    self.load_data_word(receiver, object.first, ty);
                }
            }
            _ => {}
        }
    }

    /// The call may have a receiver of type `ty`. Returns the node for its data word.
    pub fn link_method(&mut self, call: CallCopyId, ty: TypeId, name: MethodName) -> Option<Node> {
        let func = self.program.method(ty, name)?;
        let Link { subject, receivers, .. } = self.link(call, func);
        if !receivers.contains(&ty) {
            receivers.push(ty);
        }
        Some(*subject)
    }

    /// Gives `to` the data word that an interface would have for the `ty` at `value`.
    fn load_data_word(&mut self, to: Node, value: Node, ty: TypeId) {
        if self.program.types().is_pointer_shaped(ty) {
            self.graph.copy(to, value)
        } else {
            self.graph.point(to, value)
        }
    }

    /// Calls a method of the `ty` at `value`, if it has one, as the world would through an interface.
    pub fn call_method_on(&mut self, value: Node, ty: TypeId, name: MethodName) {
        let Some(func) = self.program.method(ty, name) else { return };
        let receiver = self.graph.add_nodes(1);
        self.load_data_word(receiver, value, ty);
        let mut args: Leaves = smallvec![receiver];
        for index in 1..self.program.ir().funcs[func].params.len() {
            let ty = self.program.ir().vars[self.program.ir().funcs[func].params[index]].ty;
            args.extend((0..self.shelf.layouts.width(self.program.types(), ty)).map(|_| Node::WORLD));
        }
        self.add_call(None, Target::Static(func), args, Leaves::new());
    }

    fn link(&mut self, call: CallCopyId, func: FuncId) -> &mut Link {
        let index = self.calls[call].links.iter().position(|link| link.func == func).unwrap_or_else(|| {
            let is_static = matches!(self.calls[call].target, Target::Static(_));
            let subject = if is_static { Node::NOTHING } else { self.graph.add_nodes(1) };
            if self.calls[call].is_blind {
                self.graph.point(subject, Node::WORLD);
            }
            self.calls[call].links.push(Link { func, subject, receivers: SmallVec::new(), linked: Linked::Waiting });
            let index = self.calls[call].links.len() - 1;
            self.connect_when_needed(call, index);
            index
        });
        &mut self.calls[call].links[index]
    }

    /// The callee's parameters, the receiver first, and its closure.
    pub fn inputs(&self, call: CallCopyId, link: usize) -> (Leaves, Node) {
        let Call { target, args, links, .. } = &self.calls[call];
        match target {
            Target::Method(..) => ([links[link].subject].iter().chain(args).copied().collect(), Node::NOTHING),
            _ => (args.clone(), links[link].subject),
        }
    }

    pub fn connect(&mut self, call: CallCopyId, link: usize) {
        let (func, (args, closure)) = (self.calls[call].links[link].func, self.inputs(call, link));
        self.calls[call].links[link].linked = match self.knowledge_of(func) {
            Knowledge::Read(body) => {
                let callee = self.context_for(&body, self.calls[call].context);
                let (shift, results) = (self.contexts[callee].node_shift, &self.calls[call].results);
                body.params.iter().zip(args).for_each(|(param, arg)| self.graph.copy(param.shifted(shift), arg));
                body.results.iter().zip(results).for_each(|(result, &to)| self.graph.copy(to, result.shifted(shift)));
                self.graph.copy(body.closure.shifted(shift), closure);
                Linked::Context(callee)
            }
            Knowledge::Model(model) => self.call_model(call, model, func, &args),
            Knowledge::Summary => {
                self.call_summary(call, func, &args, closure);
                Linked::Unread
            }
        };
    }

    /// The context that has the site of an object, if it has one.
    pub fn maker_of(&self, object: ObjectId) -> ContextId {
        ContextId(self.contexts.values().partition_point(|context| context.first_object <= object.0) as u32 - 1)
    }

    /// The contexts that lead to this one by calls of their own, itself first.
    pub fn chain(&self, context: Option<ContextId>) -> impl Iterator<Item = ContextId> {
        std::iter::successors(context, |&context| self.contexts[context].caller)
    }

    fn context_for(&mut self, body: &Rc<Body>, caller: Option<ContextId>) -> ContextId {
        let is_same = |&context: &ContextId| self.contexts[context].body.func == body.func;
        // What the world passes to a context would spoil it for a call that is known.
        let recursive = self.chain(caller).find(|context| is_same(context) && !self.contexts[*context].is_open);
        recursive.or_else(|| self.own_context(body, caller)).unwrap_or_else(|| self.shared_context(body))
    }

    fn own_context(&mut self, body: &Rc<Body>, caller: Option<ContextId>) -> Option<ContextId> {
        let (size, depth) = (body.nodes.len(), caller.map_or(DEEPEST / 2, |caller| self.contexts[caller].depth + 1));
        let is_worth_it = body.depends_on_caller() && depth <= DEEPEST && size <= LARGEST_COPY;
        (is_worth_it && self.budget.allows_copy(size)).then(|| self.instantiate(body, caller, depth))
    }

    fn shared_context(&mut self, body: &Rc<Body>) -> ContextId {
        self.shared.get(&body.func).copied().unwrap_or_else(|| {
            let context = self.instantiate(body, None, 0);
            self.shared.insert(body.func, context);
            context
        })
    }

    /// The one context in which the world calls the function.
    pub fn world_context(&mut self, body: &Rc<Body>) -> ContextId {
        self.called_by_world.get(&body.func).copied().unwrap_or_else(|| {
            let is_apart = body.depends_on_caller();
            let context = if is_apart { self.instantiate(body, None, 0) } else { self.shared_context(body) };
            self.called_by_world.insert(body.func, context);
            self.open(context);
            context
        })
    }

    /// A context in which the world calls this closure, which has captures.
    pub fn context_for_closure(&mut self, body: &Rc<Body>, closure: ObjectId) -> ContextId {
        let maker = self.maker_of(closure);
        let is_recursive = self.chain(Some(maker)).any(|context| self.contexts[context].body.func == body.func);
        let own = if is_recursive { None } else { self.own_context(body, Some(maker)) };
        own.inspect(|&context| self.open(context)).unwrap_or_else(|| self.world_context(body))
    }

    /// The world may pass anything, and keep the results.
    fn open(&mut self, id: ContextId) {
        let Context { body, node_shift, is_open, .. } = &mut self.contexts[id];
        *is_open = true;
        body.params.iter().for_each(|param| self.graph.point(param.shifted(*node_shift), Node::WORLD));
        body.results.iter().for_each(|result| self.graph.copy(Node::WORLD, result.shifted(*node_shift)));
    }

    /// The context may run with this closure.
    pub fn give_closure(&mut self, id: ContextId, closure: Node) {
        let context = &self.contexts[id];
        self.graph.point(context.body.closure.shifted(context.node_shift), closure);
    }

    fn instantiate(&mut self, body: &Rc<Body>, caller: Option<ContextId>, depth: u8) -> ContextId {
        let shift = self.graph.add_nodes(body.nodes.len() as u32 - Node::FIRST_FREE).0 - Node::FIRST_FREE;
        let (first_object, first_call) = (self.graph.objects.next_id().0, self.calls.next_id().0);
        let context = self.contexts.push(Context {
            body: body.clone(),
            node_shift: shift,
            first_object,
            first_call,
            caller,
            depth,
            is_open: false,
        });
        for &object in &body.objects {
            self.graph.add_object(Object { first: object.first.shifted(shift), ..object });
        }
        for &(node, mut constraint) in &body.constraints {
            constraint.others().into_iter().for_each(|(other, _)| *other = other.shifted(shift));
            self.graph.add_constraint(node.shifted(shift), constraint);
        }
        for &(node, target) in &body.addresses {
            self.graph.point(node.shifted(shift), target.shifted(shift));
        }
        for &(node, global) in &body.globals {
            let target = self.global(global);
            self.graph.point(node.shifted(shift), target);
        }
        for &(node, func) in &body.funcs {
            let value = *self.func_values.entry(func).or_insert_with(|| {
                let first = self.graph.add_nodes(1);
                self.graph.add_object(Object { first, width: 1, kind: Kind::Closure(func) });
                first
            });
            self.graph.point(node.shifted(shift), value);
        }
        for call in &body.calls {
            let target = match call.target {
                Target::Static(func) => Target::Static(func),
                Target::Value(node) => Target::Value(node.shifted(shift)),
                Target::Method(node, name, signature) => Target::Method(node.shifted(shift), name, signature),
            };
            let [args, results] = [&call.args, &call.results].map(|nodes| nodes.iter().map(|node| node.shifted(shift)));
            self.add_call(Some(context), target, args.collect(), results.collect());
        }
        context
    }

    /// A variable is followed only if all the code that can name it is read.
    fn global(&mut self, id: GlobalId) -> Node {
        let global = &self.program.ir().globals[id];
        let is_users = self.program.checker().origin(global.package) == Origin::User;
        if !is_users || self.visible.as_ref().is_none_or(|visible| visible.contains(&global.package)) {
            return Node::WORLD;
        }
        *self.globals.entry(id).or_insert_with(|| {
            let object = self.graph.new_object(self.shelf.layouts.width(self.program.types(), global.ty));
            self.graph.shared.push(object);
            self.graph.objects[object].first
        })
    }
}
