//! Turns function bodies into nodes and edges.
//!
//! An expression is visited with the [`Target`] that its value flows to. Each operator adjusts the target's count of
//! dereferences and passes it down, until a variable or an allocation closes the edge.

mod call;
mod expr;
mod self_assignment;
mod stmt;

use goesc_check::Types;
use goesc_ir::{Body, Expr, FuncId, Ir, SiteId, VarId};
use goesc_syntax::{Id, IdVec, Pos};
use hashbrown::{HashMap, HashSet};

use super::cause::{Action, Exit, Holder, Step};
use super::graph::{Graph, NodeId, Role, ScopeId, TrailId};
use super::summary::Leaks;
use super::{Capture, Component, Escapes, Object, Scope, Subject, Task, external_leaks};
use crate::go_rules::limits;
use crate::survey::Facts;

pub fn build<'t>(escapes: &mut Escapes, task: Task<'t>, funcs: &[FuncId]) -> Component<'t> {
    let Task { ir, types, facts, narrate } = task;
    let Escapes { graph, summaries } = escapes;
    let [heap, mutator, callee] =
        [Holder::Heap, Holder::Mutator, Holder::Callee].map(|holder| graph.add_node(holder, ScopeId(0), 0));
    let component = Component {
        scopes: IdVec::default(),
        objects: Vec::new(),
        captures: Vec::new(),
        self_assignments: Vec::new(),
        subjects: Vec::new(),
        first_trail: graph.trails.len(),
        first_edge: graph.edges.len(),
        heap,
        mutator,
        callee,
    };
    let mut builder = Builder {
        ir,
        types,
        facts,
        narrate,
        is_stand_in: ir.funcs[funcs[0]].traits.is_stand_in,
        graph,
        summaries,
        component,
        scope_of: HashMap::new(),
        here: Nesting { scope: ScopeId(0), depth: 1, inlined: None },
        reassigned: HashSet::new(),
        captured: HashSet::new(),
        closures: Vec::new(),
    };
    funcs.iter().for_each(|&func| builder.open_scope(func));
    funcs.iter().rev().for_each(|&func| builder.extend_parent(func));
    for &func in funcs.iter().filter(|&&func| facts.parent(func).is_none()) {
        builder.function(func);
    }
    builder.connect_captures();
    builder.component
}

struct Builder<'g, 't> {
    ir: &'t Ir,
    types: &'t Types,
    facts: &'t Facts,
    narrate: bool,
    /// Whether the component stands in for Go's library, and so needn't lose to the heap what Go's callees would keep.
    is_stand_in: bool,
    graph: &'g mut Graph,
    summaries: &'g IdVec<FuncId, Option<Box<[Leaks]>>>,
    component: Component<'t>,
    scope_of: HashMap<FuncId, ScopeId>,
    here: Nesting,
    /// The variables that may change after a closure has captured them.
    reassigned: HashSet<VarId>,
    captured: HashSet<VarId>,
    /// Each closure with its storage. How it captures is known only once all assignments have been seen.
    closures: Vec<(&'t Expr, FuncId, Target, Nesting)>,
}

/// The function, loops and inlined calls that enclose a point in the code.
#[derive(Clone, Copy)]
struct Nesting {
    scope: ScopeId,
    /// 1, plus the number of loops around it.
    depth: u32,
    /// In an inlined body: the innermost callee, and the outermost call.
    inlined: Option<(FuncId, Pos)>,
}

/// Where a value goes, and what is done to it on the way.
#[derive(Clone, Copy)]
struct Target {
    /// `None` if the value is dropped.
    node: Option<NodeId>,
    derefs: i32,
    trail: Option<TrailId>,
}

impl Target {
    const NOWHERE: Target = Target { node: None, derefs: 0, trail: None };

    fn of(node: NodeId) -> Target {
        Target { node: Some(node), ..Target::NOWHERE }
    }

    fn shifted(self, derefs: i32) -> Target {
        Target { derefs: self.derefs + derefs, ..self }
    }
}

impl<'t> Builder<'_, 't> {
    /// Makes the nodes that calls from elsewhere in the component need.
    fn open_scope(&mut self, id: FuncId) {
        let (func, scope) = (&self.ir.funcs[id], self.component.scopes.next_id());
        let receiver = if self.facts.parent(id).is_none() { &func.captures[..] } else { &[] };
        let assumed = if let Body::External = func.body { external_leaks(func, false) } else { Leaks::default() };
        let inputs: Vec<_> = func.params.iter().chain(receiver).map(|&var| (var, assumed)).collect();
        for (index, &(var, _)) in inputs.iter().enumerate() {
            let node = self.graph.add_node(Holder::Var(var), scope, 1);
            self.graph.nodes[node].role = Role::Input(index as u32);
        }
        let first_result = self.graph.nodes.len();
        for &var in &func.results {
            let node = self.graph.add_node(Holder::Var(var), scope, 1);
            self.graph.nodes[node].role = Role::Result(id);
        }
        let results = first_result..self.graph.nodes.len();
        self.component.scopes.push(Scope { func: id, inputs, results, closure: None, last: scope });
        self.scope_of.insert(id, scope);
    }

    /// Scopes are numbered parents first, so those in a function are a range. This makes it cover `func`'s closures.
    fn extend_parent(&mut self, func: FuncId) {
        if let Some(parent) = self.facts.parent(func) {
            let last = self.component.scopes[self.scope_of[&func]].last;
            let parent = &mut self.component.scopes[self.scope_of[&parent]];
            parent.last = parent.last.max(last);
        }
    }

    fn function(&mut self, id: FuncId) {
        let func = &self.ir.funcs[id];
        let Body::Go(body) = &func.body else { return };
        let outside = self.here;
        self.here =
            Nesting { scope: self.scope_of[&id], depth: 1, inlined: outside.inlined.map(|(_, call)| (id, call)) };
        for &var in func.params.iter().chain(&func.results) {
            if self.ir.vars[var].address_taken || self.facts.is_captured(var) {
                self.note_object(var);
            }
        }
        self.stmts(body);
        self.here = outside;
    }

    fn func(&self) -> FuncId {
        self.component.scopes[self.here.scope].func
    }

    fn inlined_at(&self) -> Option<Pos> {
        self.here.inlined.map(|(_, call)| call)
    }

    fn declare(&mut self, var: VarId) -> Target {
        if let Some(node) = self.graph.var_node(var) {
            let depth = &mut self.graph.nodes[node].depth;
            *depth = self.here.depth.max(*depth);
            return Target::of(node);
        }
        let node = self.graph.add_node(Holder::Var(var), self.here.scope, self.here.depth);
        let declared = &self.ir.vars[var];
        let too_large = limits::variable_is_too_large(self.types, declared.ty);
        if too_large {
            self.force_to_heap(node, declared.pos, Subject::Var(var));
        }
        if too_large || declared.address_taken || self.facts.is_captured(var) {
            self.note_object(var);
        }
        Target::of(node)
    }

    /// Notes that a variable needs storage of its own, and not just a register.
    fn note_object(&mut self, var: VarId) {
        let written_in = self.here.inlined.map_or(self.func(), |(callee, _)| callee);
        self.component.objects.push(Object { var, written_in });
    }

    fn var_node(&self, var: VarId) -> NodeId {
        self.graph.var_node(var).expect("a variable is declared before it is used")
    }

    /// Sends the address of a new object to `target`, and returns the object.
    fn allocate(&mut self, target: Target, expr: &'t Expr, site: SiteId) -> NodeId {
        let node = self.graph.add_node(Holder::Storage(site), self.here.scope, self.here.depth);
        let target = self.step(target.shifted(-1), Action::Allocate, expr);
        self.flow(target, node);
        if limits::allocation_is_too_large(self.types, expr) {
            self.force_to_heap(node, expr.pos, Subject::Expr(expr));
        }
        node
    }

    /// Sends to the heap an object that is too large for a frame.
    fn force_to_heap(&mut self, node: NodeId, pos: Pos, subject: Subject<'t>) {
        let heap = self.heap_at(Exit::TooLarge, pos, subject);
        self.flow(heap.shifted(-1), node);
    }

    fn flow(&mut self, target: Target, from: NodeId) {
        if let Some(to) = target.node
            && (to != from || target.derefs < 0)
        {
            self.graph.add_edge(from, to, target.derefs, target.trail);
        }
    }

    /// Records on the edge under construction that the value passes through `expr`, so that reports can say so.
    fn step(&mut self, target: Target, action: Action, expr: &'t Expr) -> Target {
        self.step_at(target, action, expr.pos, Subject::Expr(expr))
    }

    fn step_at(&mut self, target: Target, action: Action, pos: Pos, subject: Subject<'t>) -> Target {
        if target.node.is_none() {
            return target;
        }
        if self.narrate {
            self.component.subjects.push((subject, self.inlined_at().unwrap_or(pos)));
        }
        Target { trail: Some(self.graph.trails.push((Step { action, pos }, target.trail))), ..target }
    }

    fn heap(&mut self, exit: Exit, expr: &'t Expr) -> Target {
        self.heap_at(exit, expr.pos, Subject::Expr(expr))
    }

    fn heap_at(&mut self, exit: Exit, pos: Pos, subject: Subject<'t>) -> Target {
        self.step_at(Target::of(self.component.heap), Action::Leave(exit), pos, subject)
    }

    fn mutator(&self) -> Target {
        Target::of(self.component.mutator)
    }

    /// A node that stands for no variable or object, like a temporary.
    fn junction(&mut self) -> NodeId {
        self.graph.add_node(Holder::Junction, self.here.scope, self.here.depth)
    }

    /// A target that passes its value on to all of `targets`.
    fn fork(&mut self, targets: &[Target]) -> Target {
        let mut live = targets.iter().filter(|target| target.node.is_some());
        match (live.next(), live.next()) {
            (None, _) => Target::NOWHERE,
            (Some(&only), None) => only,
            _ => {
                let junction = self.junction();
                targets.iter().for_each(|&target| self.flow(target, junction));
                Target::of(junction)
            }
        }
    }

    fn closure(&mut self, target: Target, expr: &'t Expr, func: FuncId, site: SiteId) {
        let storage = self.allocate(target, expr, site);
        if self.facts.parent(func).is_none() {
            return;
        }
        let scope = self.scope_of[&func];
        self.graph.nodes[storage].role = Role::Closure(scope);
        self.component.scopes[scope].closure = Some(storage);
        self.closures.push((expr, func, Target::of(storage), self.here));
        for &var in &self.ir.funcs[func].captures {
            // In `x := 1; x = 2; f := func() { use(x) }`, a copy of `x` will do. So at the first capture the
            // assignments so far are forgotten, unless the closure is in a loop that the declaration is not.
            if self.captured.insert(var) && self.graph.nodes[self.var_node(var)].depth == self.here.depth {
                self.reassigned.remove(&var);
            }
        }
        self.function(func);
    }

    /// Makes each closure hold what it captures: a copy if that is never assigned afterwards, and else its address.
    fn connect_captures(&mut self) {
        for (expr, func, storage, nesting) in std::mem::take(&mut self.closures) {
            self.here = nesting;
            for &var in &self.ir.funcs[func].captures {
                let reassigned = self.reassigned.contains(&var);
                let by_value = !reassigned && limits::can_be_captured_by_value(self.types, &self.ir.vars[var]);
                self.component.captures.push(Capture { var, reassigned, by_value });
                let pos = self.facts.first_use(func, var).unwrap_or(expr.pos);
                let target = match by_value {
                    true => storage,
                    false => self.step_at(storage.shifted(-1), Action::CaptureAddress, pos, Subject::Var(var)),
                };
                let target = self.step_at(target, Action::Capture, pos, Subject::Var(var));
                self.flow(target, self.var_node(var));
            }
        }
    }

    fn result_node(&self, func: FuncId, index: usize) -> NodeId {
        NodeId::from_index(self.component.scopes[self.scope_of[&func]].results.start + index)
    }
}
