//! Follows the calls of the program, and gives the graph a copy of each function that they reach.
//!
//! A call gets a copy of its own, so that two users of one constructor or container don't mix. Past a depth, a size and
//! a budget, calls share one copy. Either is sound: a shared copy just holds the flows of all its callers.

use std::rc::Rc;

use goesc_check::{Origin, PackageId, TypeId};
use goesc_ir::{FuncId, GlobalId, MethodName};
use goesc_syntax::{IdVec, index_type};
use hashbrown::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};

use super::body::{Body, Leaves, Target};
use super::extract::extract;
use super::graph::{CallId, Event, Graph, Hook, Kind, Node, Object, ObjectId, Rule};
use super::layout::Layouts;
use super::models::Model;
use crate::Program;

index_type!(
    /// One copy of a function's body.
    ContextId
);

/// The longest chain of calls with copies of their own.
const DEEPEST: u8 = 6;
/// In nodes.
const LARGEST_COPY: usize = 600;
/// The nodes that copies may take, how many more for each node of a function that is read, and how many at most.
const FIRST_BUDGET: usize = 8000;
const BUDGET_PER_NODE: usize = 2;
const MOST_COPIED: usize = 500_000;

pub struct Context {
    pub body: Rc<Body>,
    /// How far the body's nodes, objects and calls are from the graph's.
    pub node_shift: u32,
    pub first_object: u32,
    pub first_call: u32,
    /// The context whose call has this one to itself.
    caller: Option<ContextId>,
    depth: u8,
}

pub struct Call {
    /// `None` for one that fmt makes.
    pub context: Option<ContextId>,
    /// The call whose region it passes on. That is itself, unless a modelled function makes it.
    pub lender: CallId,
    target: Target,
    pub args: Leaves,
    pub results: Leaves,
    /// The functions that it may run, each with the node for the closure or receiver that leads there.
    links: SmallVec<[(FuncId, Node); 1]>,
    pub callees: SmallVec<[ContextId; 1]>,
    /// It may run a function that wasn't read, so it must pass no region.
    pub is_blind: bool,
    /// It may run Go code that wasn't read, and so whatever that calls.
    pub enters_world: bool,
    /// Stands for all that the modelled functions which it runs put in the region that it passes.
    pub made: SmallVec<[ObjectId; 1]>,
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
    pub graph: Graph,
    pub layouts: Layouts,
    pub contexts: IdVec<ContextId, Context>,
    pub calls: IdVec<CallId, Call>,
    pub knowledge: HashMap<FuncId, Knowledge>,
    /// The types whose methods the world may call.
    pub exposed: HashSet<TypeId>,
    /// The values that fmt is known to print.
    pub printed: HashSet<(Node, TypeId)>,
    open: HashSet<FuncId>,
    shared: HashMap<FuncId, ContextId>,
    pub called_by_world: HashMap<FuncId, ContextId>,
    pub globals: HashMap<GlobalId, Node>,
    /// The whole program is known. Otherwise any package variable may be named by unknown code.
    is_closed: bool,
    /// The user's packages whose members the world can name.
    pub visible: HashSet<PackageId>,
    /// For each unread function that was asked about, whether it may join a string to nothing.
    pub joins_text: HashMap<FuncId, bool>,
    /// The calls from this one on have yet to be started.
    next_call: u32,
    budget: usize,
    copied: usize,
}

impl<'e, 'a> Explorer<'e, 'a> {
    pub fn new(program: &'e mut Program<'a>, visible: Option<HashSet<PackageId>>) -> Self {
        let (layouts, contexts, calls, knowledge, exposed, printed, open, shared, called_by_world, globals) =
            Default::default();
        Explorer {
            program,
            graph: Graph::new(),
            layouts,
            contexts,
            calls,
            knowledge,
            exposed,
            printed,
            open,
            shared,
            called_by_world,
            globals,
            is_closed: visible.is_some(),
            visible: visible.unwrap_or_default(),
            joins_text: HashMap::new(),
            next_call: 0,
            budget: FIRST_BUDGET,
            copied: 0,
        }
    }

    /// Goes on until nothing changes. Calls are started in the order in which they were found, so the budget goes to
    /// those nearest to `main`.
    pub fn run(&mut self) {
        loop {
            match self.graph.next_event() {
                Some(Event::Reached(hook, target)) => self.reached(hook, target),
                Some(Event::Escaped(object)) => self.hand_to_world(object),
                None if self.calls.get(CallId(self.next_call)).is_some() => {
                    self.next_call += 1;
                    self.start(CallId(self.next_call - 1));
                }
                None => return,
            }
        }
    }

    fn reached(&mut self, hook: Hook, target: Node) {
        let object = self.graph.object_at(target);
        let boxed = object.and_then(|object| if let Kind::Box(ty) = object.kind { Some(ty) } else { None });
        match hook {
            Hook::Call(call) => self.dispatch(call, object),
            Hook::Narrow { to, interface } => {
                if boxed.is_none_or(|ty| self.program.checker_mut().missing_method(ty, interface).is_none()) {
                    self.graph.point(to, target);
                }
            }
            Hook::Show => object.into_iter().for_each(|object| self.show_to_world(object)),
            Hook::Print(ty) => self.print(target, ty),
            Hook::PrintEntries(ty) => self.print_entries(target, ty),
            Hook::PrintBox => boxed.into_iter().for_each(|ty| self.print(target, ty)),
            Hook::ScanBox => boxed.into_iter().for_each(|ty| self.scan(target, ty)),
            Hook::AsTarget { tree } => self.aim_search(tree, target, boxed),
            Hook::AsMatch { pointer, ty } => self.store_match(pointer, ty, target, boxed),
        }
    }

    pub fn add_call(&mut self, context: Option<ContextId>, target: Target, args: Leaves, results: Leaves) -> CallId {
        let (links, callees, made) = Default::default();
        let lender = self.calls.next_id();
        self.calls.push(Call {
            context,
            lender,
            target,
            args,
            results,
            links,
            callees,
            is_blind: false,
            enters_world: false,
            made,
        })
    }

    pub fn lender(&mut self, call: CallId) -> &mut Call {
        let lender = self.calls[call].lender;
        &mut self.calls[lender]
    }

    fn start(&mut self, call: CallId) {
        match self.calls[call].target {
            Target::Static(func) => self.connect(call, func, Node::NOTHING, false),
            Target::Value(node) | Target::Method(node, _) => self.graph.add_rule(node, Rule::Notify(Hook::Call(call))),
        }
    }

    /// The func value or the receiver of a call may be `object`, or else may come from the world.
    fn dispatch(&mut self, call: CallId, object: Option<Object>) {
        let Some(object) = object else { return self.call_unknown(call) };
        match (self.calls[call].target, object.kind) {
            (Target::Value(_), Kind::Closure(func)) => {
                let closure = self.link(call, func, false);
                self.graph.point(closure, object.first);
            }
            (Target::Method(_, name), Kind::Box(ty)) => {
                if let Some(func) = self.program.method(ty, name) {
                    let receiver = self.link(call, func, true);
                    self.load_data_word(receiver, object.first, ty);
                }
            }
            _ => {}
        }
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
            args.extend((0..self.layouts.width(self.program.types(), ty)).map(|_| Node::WORLD));
        }
        self.add_call(None, Target::Static(func), args, Leaves::new());
    }

    /// Returns the node for the closures or receivers with which the call runs `func`.
    fn link(&mut self, call: CallId, func: FuncId, is_method: bool) -> Node {
        if let Some(&(_, subject)) = self.calls[call].links.iter().find(|link| link.0 == func) {
            return subject;
        }
        let subject = self.graph.add_nodes(1);
        self.calls[call].links.push((func, subject));
        self.connect(call, func, subject, is_method);
        subject
    }

    fn connect(&mut self, call: CallId, func: FuncId, subject: Node, is_method: bool) {
        let Call { context, args, results, .. } = &self.calls[call];
        let (caller, results) = (*context, results.clone());
        let args: Leaves = is_method.then_some(subject).into_iter().chain(args.iter().copied()).collect();
        let closure = if is_method { Node::NOTHING } else { subject };
        let knowledge = self.knowledge_of(func);
        let is_native = matches!(self.program.ir().funcs[func].body, goesc_ir::Body::External);
        self.calls[call].enters_world |= !is_native && !matches!(knowledge, Knowledge::Read(_));
        match knowledge {
            Knowledge::Read(body) => {
                let callee = self.context_for(&body, caller);
                self.lender(call).callees.push(callee);
                let shift = self.contexts[callee].node_shift;
                body.params.iter().zip(args).for_each(|(param, arg)| self.graph.copy(param.shifted(shift), arg));
                body.results.iter().zip(results).for_each(|(result, to)| self.graph.copy(to, result.shifted(shift)));
                self.graph.copy(body.closure.shifted(shift), closure);
            }
            Knowledge::Model(model) => self.call_model(call, model, func, &args),
            Knowledge::Summary => self.call_summary(call, func, &args, closure),
        }
    }

    fn context_for(&mut self, body: &Rc<Body>, caller: Option<ContextId>) -> ContextId {
        let mut chain = std::iter::successors(caller, |&context| self.contexts[context].caller);
        if let Some(recursive) = chain.find(|&context| self.contexts[context].body.func == body.func) {
            return recursive;
        }
        let (size, depth) = (body.nodes.len(), caller.map_or(DEEPEST / 2, |caller| self.contexts[caller].depth + 1));
        if body.depends_on_caller()
            && depth <= DEEPEST
            && size <= LARGEST_COPY.min(self.budget.min(MOST_COPIED) - self.copied)
        {
            self.copied += size;
            return self.instantiate(body, caller, depth);
        }
        self.shared_context(body)
    }

    fn shared_context(&mut self, body: &Rc<Body>) -> ContextId {
        self.shared.get(&body.func).copied().unwrap_or_else(|| {
            let context = self.instantiate(body, None, 0);
            self.shared.insert(body.func, context);
            context
        })
    }

    /// The world may call `func` with anything, and keep the results.
    pub fn call_from_world(&mut self, func: FuncId, closure: Option<Node>) {
        if self.is_plain_library(func) {
            return;
        }
        let Knowledge::Read(body) = self.knowledge_of(func) else {
            return closure.into_iter().filter(|&node| node != Node::WORLD).for_each(|node| self.graph.escape(node));
        };
        let context = match self.called_by_world.get(&func) {
            Some(&context) => context,
            None if body.depends_on_caller() => self.instantiate(&body, None, 0),
            None => self.shared_context(&body),
        };
        let shift = self.contexts[context].node_shift;
        if self.called_by_world.insert(func, context).is_none() {
            body.params.iter().for_each(|param| self.graph.point(param.shifted(shift), Node::WORLD));
            body.results.iter().for_each(|result| self.graph.copy(Node::WORLD, result.shifted(shift)));
        }
        closure.into_iter().for_each(|closure| self.graph.point(body.closure.shifted(shift), closure));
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
        });
        for &object in &body.objects {
            self.graph.add_object(Object { first: object.first.shifted(shift), ..object });
        }
        for &(node, mut rule) in &body.rules {
            rule.others().into_iter().for_each(|(other, _)| *other = other.shifted(shift));
            self.graph.add_rule(node.shifted(shift), rule);
        }
        for &(node, target) in &body.addresses {
            self.graph.point(node.shifted(shift), target.shifted(shift));
        }
        for &(node, global) in &body.globals {
            let target = self.global(global);
            self.graph.point(node.shifted(shift), target);
        }
        for call in &body.calls {
            let target = match call.target {
                Target::Static(func) => Target::Static(func),
                Target::Value(node) => Target::Value(node.shifted(shift)),
                Target::Method(node, name) => Target::Method(node.shifted(shift), name),
            };
            let [args, results] = [&call.args, &call.results].map(|nodes| nodes.iter().map(|node| node.shifted(shift)));
            self.add_call(Some(context), target, args.collect(), results.collect());
        }
        context
    }

    fn global(&mut self, id: GlobalId) -> Node {
        let global = &self.program.ir().globals[id];
        let is_users = self.program.checker().origin(global.package) == Origin::User;
        if !self.is_closed || !is_users || self.visible.contains(&global.package) {
            return Node::WORLD;
        }
        *self.globals.entry(id).or_insert_with(|| {
            let object = self.graph.new_object(self.layouts.width(self.program.types(), global.ty));
            self.graph.shared.push(object);
            self.graph.objects[object].first
        })
    }

    /// `None` for a function that is being read at this moment, in a recursion.
    pub fn knowledge_unless_open(&mut self, func: FuncId) -> Option<Knowledge> {
        (!self.open.contains(&func)).then(|| self.knowledge_of(func))
    }

    fn knowledge_of(&mut self, func: FuncId) -> Knowledge {
        if let Some(known) = self.knowledge.get(&func) {
            return known.clone();
        }
        // A function that doesn't compile never runs.
        let knowledge = match Model::of(self.program, func) {
            Some(model) => Knowledge::Model(model),
            None if self.is_worth_reading(func) && self.program.prepare(func).is_ok() => {
                let mut body = extract(self.program, &mut self.layouts, func);
                self.open.insert(func);
                self.drop_read_only_params(&mut body);
                self.open.remove(&func);
                self.budget += BUDGET_PER_NODE * body.nodes.len();
                Knowledge::Read(Rc::new(body))
            }
            None => Knowledge::Summary,
        };
        self.knowledge.insert(func, knowledge.clone());
        if self.visible.contains(&self.program.ir().funcs[func].package) {
            self.call_from_world(func, Some(Node::WORLD));
        }
        knowledge
    }

    /// The nodes of each of `vars` in turn, out of those of them all.
    pub fn split<'n>(&mut self, vars: &[goesc_ir::VarId], mut nodes: &'n [Node]) -> Vec<(TypeId, &'n [Node])> {
        let part = |&var| {
            let ty = self.program.ir().vars[var].ty;
            let width = self.layouts.width(self.program.types(), ty) as usize;
            (ty, nodes.split_off(..width.min(nodes.len())).unwrap_or_default())
        };
        vars.iter().map(part).collect()
    }
}
