//! The flows of calls, built-in or not.

use goesc_check::Basic;
use goesc_ir::{Builtin, Callee, Expr, ExprKind, FuncId, Inlined, SiteId, StmtKind};
use smallvec::SmallVec;

use super::{Builder, Target};
use crate::escape::cause::{Action, Exit};
use crate::escape::summary::{Leaks, Sink};

impl<'t> Builder<'_, 't> {
    /// Visits an expression that may have several values. Those that `targets` lacks are dropped.
    pub(super) fn results(&mut self, targets: &[Target], expr: &'t Expr) {
        match &expr.kind {
            ExprKind::Call { callee, args, .. } => self.call(targets, expr, callee, args),
            ExprKind::Inlined(inlined) => self.inlined(targets, expr, inlined),
            ExprKind::Sequence(stmts, value) => {
                self.stmts(stmts);
                self.results(targets, value);
            }
            _ => self.expr(targets.first().copied().unwrap_or(Target::NOWHERE), expr),
        }
    }

    fn inlined(&mut self, targets: &[Target], call: &'t Expr, inlined: &'t Inlined) {
        let outside = self.here.inlined;
        let inside = Some((inlined.callee, self.inlined_at().unwrap_or(call.pos)));
        for stmt in &inlined.arguments {
            // The parameters belong to the callee, and the arguments to the caller.
            self.here.inlined = if matches!(stmt.kind, StmtKind::Declare(_)) { inside } else { outside };
            match &stmt.kind {
                StmtKind::Assign { targets, values, .. } => {
                    self.assign(stmt, Action::AssignResults, targets, values, true)
                }
                _ => self.stmt(stmt),
            }
        }
        if let Some(StmtKind::Assign { targets: params, .. }) = inlined.arguments.last().map(|stmt| &stmt.kind) {
            for (param, heap) in params.iter().zip(self.kept_in_go(call, inlined.callee)) {
                if let ExprKind::Var(_) = param.kind {
                    self.expr(heap, param);
                }
            }
        }
        self.here.inlined = inside;
        self.stmts(&inlined.body);
        self.here.inlined = outside;
        for (&target, &result) in targets.iter().zip(&inlined.results) {
            if self.types.has_pointers(self.ir.vars[result].ty) {
                self.flow(target, self.var_node(result));
            }
        }
    }

    fn call(&mut self, targets: &[Target], call: &'t Expr, callee: &'t Callee, args: &'t [Expr]) {
        let exit = match callee {
            Callee::Static(func) => return self.known_call(targets, call, *func, args),
            Callee::Dictionary(method) => Exit::GenericMethod(*method),
            Callee::Value(value) => {
                if let Some(func) = self.facts.known.func(self.types, value) {
                    self.discard(value);
                    return self.known_call(targets, call, func, args);
                }
                let used = targets.iter().any(|target| target.node.is_some());
                let callee = if used { Target::of(self.component.callee) } else { Target::NOWHERE };
                self.through(callee, Action::Call, call, value);
                Exit::FuncValue
            }
            Callee::Interface { receiver, method } => {
                let heap = self.heap(Exit::InterfaceMethod(method.name), call);
                self.through(heap, Action::Argument { callee: None, index: 0 }, call, receiver);
                Exit::InterfaceMethod(method.name)
            }
        };
        // The callee is unknown, so it may keep every argument. An interface's receiver was number 0.
        let heap = self.heap(exit, call);
        let first = u32::from(matches!(callee, Callee::Interface { .. }));
        for (index, arg) in (first..).zip(args) {
            self.through(heap, Action::Argument { callee: None, index }, call, arg);
        }
    }

    fn known_call(&mut self, targets: &[Target], call: &'t Expr, func: FuncId, args: &'t [Expr]) {
        self.take_results(targets, func);
        let kept = if self.ir.funcs[func].instance { self.kept_in_go(call, func) } else { Vec::new() };
        for (index, arg) in args.iter().enumerate() {
            if self.ir.funcs[func].uintptr_escapes && self.pointer_as_uintptr(call, arg) {
                continue;
            }
            let parameter = match self.types.has_pointers(arg.ty) {
                true => self.parameter(targets, call, func, index),
                false => Target::NOWHERE,
            };
            let parameter = kept.get(index).map_or(parameter, |&heap| self.fork(&[parameter, heap]));
            self.through(parameter, Action::Argument { callee: Some(func), index: index as u32 }, call, arg);
        }
    }

    /// For each parameter of a stand-in, where Go's own body sends it even if goesc's doesn't.
    fn kept_in_go(&mut self, call: &'t Expr, callee: FuncId) -> Vec<Target> {
        let func = &self.ir.funcs[callee];
        let Some(recorded) = func.traits.recorded else { return Vec::new() };
        if self.is_stand_in || func.package == self.ir.funcs[self.func()].package {
            return Vec::new();
        }
        let target = |(index, derefs): (u32, Option<u8>)| match derefs {
            Some(derefs) => self.heap(Exit::Callee { callee, index }, call).shifted(derefs.into()),
            None => Target::NOWHERE,
        };
        (0..).zip(recorded.kept()).map(target).collect()
    }

    fn summary(&self, func: FuncId) -> Option<&[Leaks]> {
        self.summaries.get(func)?.as_deref()
    }

    /// A function of this component has no summary yet, so its callers are wired to its own nodes.
    fn take_results(&mut self, targets: &[Target], func: FuncId) {
        if self.summary(func).is_none() {
            for (index, (&target, &result)) in targets.iter().zip(&self.ir.funcs[func].results).enumerate() {
                if self.types.has_pointers(self.ir.vars[result].ty) {
                    self.flow(target, self.result_node(func, index));
                }
            }
        }
    }

    /// Where an input of `func` goes, in a call whose results go to `targets`.
    fn parameter(&mut self, targets: &[Target], call: &'t Expr, func: FuncId, index: usize) -> Target {
        let Some(summary) = self.summary(func) else {
            let (var, _) = self.component.scopes[self.scope_of[&func]].inputs[index];
            return Target::of(self.var_node(var));
        };
        let mut reached = SmallVec::<[Target; 8]>::new();
        for (sink, derefs) in summary[index].iter() {
            let target = match sink {
                Sink::Heap => self.heap(Exit::Callee { callee: func, index: index as u32 }, call),
                Sink::Mutator => self.mutator(),
                Sink::Callee => Target::of(self.component.callee),
                Sink::Result(result) => targets.get(result).copied().unwrap_or(Target::NOWHERE),
            };
            reached.push(target.shifted(derefs.into()));
        }
        self.fork(&reached)
    }

    /// Where the receiver of a method value goes. The calls of the value are out of sight, and so are their results.
    pub(super) fn bound_receiver(&mut self, value: &'t Expr, wrapper: FuncId) -> Target {
        let func = &self.ir.funcs[wrapper];
        let results = vec![self.heap(Exit::MethodValue, value); func.results.len()];
        self.take_results(&results, wrapper);
        self.parameter(&results, value, wrapper, func.params.len())
    }

    /// Under `//go:uintptrescapes`: visits `arg` if it is `uintptr(pointer)`, or a variadic slice of `uintptr`.
    fn pointer_as_uintptr(&mut self, call: &'t Expr, arg: &'t Expr) -> bool {
        match &arg.kind {
            ExprKind::Convert(pointer)
                if self.is(arg.ty, Basic::Uintptr) && self.is(pointer.ty, Basic::UnsafePointer) =>
            {
                let heap = self.heap(Exit::Uintptr, call);
                self.expr(heap, pointer);
            }
            ExprKind::SliceLiteral { elements, site, .. }
                if self.types.elem(arg.ty).is_some_and(|elem| self.is(elem, Basic::Uintptr)) =>
            {
                let heap = self.heap(Exit::Uintptr, call);
                self.allocate(heap, arg, *site);
                for (_, element) in elements {
                    if !self.pointer_as_uintptr(call, element) {
                        self.discard(element);
                    }
                }
            }
            _ => return false,
        }
        true
    }

    pub(super) fn builtin(&mut self, target: Target, call: &'t Expr, builtin: Builtin, args: &'t [Expr]) {
        use Builtin::*;
        for (index, arg) in args.iter().enumerate() {
            let target = match (builtin, index) {
                (Min | Max, _) | (UnsafeAdd | UnsafeSlice | UnsafeSliceData | UnsafeString | UnsafeStringData, 0) => {
                    target
                }
                (Copy | Clear, 0) => self.mutator(),
                (Copy, _) => self.elements_to_heap(Exit::Copied, call, arg),
                (Panic, _) => self.heap(Exit::Panic, call),
                _ => Target::NOWHERE,
            };
            self.operand(target, call, index, arg);
        }
    }

    pub(super) fn append(&mut self, target: Target, call: &'t Expr, slice: &'t Expr, values: &'t [Expr], site: SiteId) {
        self.extended(target, call, slice);
        let heap = self.heap(Exit::Appended, call);
        for (index, value) in (1..).zip(values) {
            self.operand(heap, call, index, value);
        }
        self.new_array(target, call, site);
    }

    pub(super) fn append_slice(
        &mut self,
        target: Target,
        call: &'t Expr,
        slice: &'t Expr,
        tail: &'t Expr,
        site: SiteId,
    ) {
        self.extended(target, call, slice);
        let elements = self.elements_to_heap(Exit::AppendedSlice, call, tail);
        self.operand(elements, call, 1, tail);
        self.new_array(target, call, site);
    }

    /// The first operand of `append` is written to and returned if it has room, and copied to a new array if not.
    fn extended(&mut self, target: Target, call: &'t Expr, slice: &'t Expr) {
        let in_place = self.fork(&[target, self.mutator()]);
        let moved = self.elements_to_heap(Exit::Regrown, call, slice);
        let either = self.fork(&[in_place, moved]);
        self.operand(either, call, 0, slice);
    }

    /// An `append` uses its buffer in the frame at most once in a call, even in a loop. So the array is put outside all
    /// loops, where a variable that is declared before one doesn't outlive it.
    fn new_array(&mut self, target: Target, call: &'t Expr, site: SiteId) {
        let array = self.allocate(target, call, site);
        self.graph.nodes[array].depth = 0;
    }

    fn elements_to_heap(&mut self, exit: Exit, call: &'t Expr, slice: &'t Expr) -> Target {
        match self.types.elem(slice.ty).is_some_and(|elem| self.types.has_pointers(elem)) {
            true => self.heap(exit, call).shifted(1),
            false => Target::NOWHERE,
        }
    }

    fn operand(&mut self, target: Target, call: &'t Expr, index: usize, arg: &'t Expr) {
        self.through(target, Action::Argument { callee: None, index: index as u32 }, call, arg);
    }
}
