//! Calls: walks a callee with its arguments, or else once for all arguments of the same outline.

use std::mem::{replace, take};
use std::rc::Rc;

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Body, Builtin, Callee, Expr, ExprKind, Func, FuncId, FuncKind, Inlined, Intrinsic, StmtKind, VarId};
use goesc_syntax::Pos;

use super::range::Range;
use super::record::{Found, Tally, Trail};
use super::state::State;
use super::value::{Slice, Value};
use super::{Certainty, Frame, LIBRARY_BUDGET, Risk, TurnKind, Walker};

/// Deeper calls are walked by their outlines, which takes no stack.
const DEEPEST: usize = 48;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Call {
    func: FuncId,
    /// The arguments, and then the captures.
    inputs: Vec<Value>,
    is_own: bool,
}

#[derive(Clone, Default)]
pub struct Summary {
    /// `None` if it never returns.
    pub results: Option<Value>,
    pub found: Found,
    pub panicked: Found,
    pub tally: Tally,
}

/// What a caller sets aside for the length of a call.
struct Caller {
    trail: Trail,
    /// The same, with the call.
    call: Trail,
    tally: Tally,
    is_own: bool,
    is_callee_own: Option<bool>,
    /// Its budget, if the callee has one of its own.
    budget: Option<i64>,
}

impl Walker<'_, '_> {
    /// Walks a call of `func` with unknown arguments, and all that is left to be walked by its outline.
    pub(super) fn root(&mut self, func: FuncId) -> Summary {
        self.state.is_live = true;
        let summary = self.walk(Call { func, inputs: Vec::new(), is_own: true });
        while let Some(call) = self.paths.queue.pop_front() {
            (self.state, self.is_own, self.budget) = (State { is_live: true, ..State::default() }, call.is_own, 0);
            let (open, walked) = (self.paths.outlined[&call].clone(), self.walk(call));
            self.paths.record.extend(open.found, walked.found);
            self.paths.record.extend(open.panicked, walked.panicked);
        }
        summary
    }

    pub(super) fn call(&mut self, callee: &Callee, args: &[Expr], pos: Pos) -> Value {
        let (target, method) = match callee {
            Callee::Static(func) | Callee::Dictionary(func) => (Value::Func(*func, [].into()), None),
            Callee::Value(func) => (self.expr(func), None),
            Callee::Interface { receiver, method } => (self.expr(receiver), Some(*method)),
        };
        let mut inputs: Vec<_> = args.iter().map(|arg| self.expr(arg)).collect();
        if let (Value::Boxed(ty, receiver), Some(method)) = (&target, method)
            && let Some(func) = self.program.method_expression(*ty, method)
        {
            inputs.insert(0, Value::clone(receiver));
            return self.call_func(func, inputs, pos);
        }
        self.call_value(target, inputs, Risk::Unknown(method.map(|method| method.name)), pos)
    }

    fn call_value(&mut self, target: Value, mut inputs: Vec<Value>, if_unknown: Risk, pos: Pos) -> Value {
        match &target {
            Value::Func(func, captures) => {
                inputs.extend(captures.iter().cloned());
                return self.call_func(*func, inputs, pos);
            }
            Value::Nil => self.panic(),
            Value::FuncArgument => self.charge(Risk::UnknownArgument, pos, Certainty::Possibly),
            _ => self.charge(if_unknown, pos, Certainty::Possibly),
        }
        inputs.iter().chain([&target]).for_each(|input| self.state.lose(input));
        Value::Unknown
    }

    fn call_func(&mut self, func: FuncId, mut inputs: Vec<Value>, pos: Pos) -> Value {
        if !self.state.is_live {
            return Value::Unknown;
        }
        if self.ir().funcs[func].traits.intrinsic == Some(Intrinsic::NoEscape) {
            return inputs.swap_remove(0);
        }
        for (input, &param) in inputs.iter_mut().zip(&self.ir().funcs[func].params) {
            *input = self.as_argument(take(input), self.ir().vars[param].ty);
        }
        let caller = self.enter(func, pos, false);
        let results = match self.is_opaque(func, pos) || self.is_bodiless(func, pos) {
            true => {
                inputs.iter().for_each(|input| self.state.lose(input));
                Value::Unknown
            }
            false => {
                let summary = self.summary(Call { func, inputs, is_own: self.is_own });
                self.take_in(summary)
            }
        };
        self.come_back(caller);
        results
    }

    pub(super) fn inlined(&mut self, inlined: &Inlined, pos: Pos) -> Value {
        for stmt in &inlined.arguments {
            // A parameter that moves to the heap is charged to the callee, below.
            let StmtKind::Declare(param) = stmt.kind else {
                self.stmt(stmt);
                continue;
            };
            let zero = self.zero(self.ir().vars[param].ty);
            self.bind(param, zero);
        }
        if !self.state.is_live {
            return Value::Unknown;
        }
        for param in inlined.params() {
            let (place, value) = (self.var(param), self.load(&self.var(param)));
            self.store(&place, self.as_argument(value, self.ir().vars[param].ty));
        }
        let caller = self.enter(inlined.callee, pos, true);
        let results = if self.is_opaque(inlined.callee, pos) {
            let params = self.values_of(&Vec::from_iter(inlined.params()));
            self.state.lose(&params);
            Value::Unknown
        } else {
            inlined.params().for_each(|param| self.charge_var(param));
            self.block(&inlined.body);
            self.land(Some(inlined.end));
            self.values_of(&inlined.results)
        };
        self.come_back(caller);
        results
    }

    /// The call is walked here, and not at the end of the function, so first the objects that it can see are forgotten.
    pub(super) fn defer(&mut self, func: &Expr, pos: Pos) {
        let func = self.expr(func);
        self.state.lose(&func);
        let before = self.fork();
        let recovers = if let Value::Func(func, _) = func { self.recovers(func) } else { true };
        if func != Value::Nil {
            self.call_value(func, Vec::new(), Risk::Unknown(None), pos);
        }
        if !self.state.is_live {
            self.state = before;
        }
        if recovers {
            // From here on the function may return at any point.
            let vars = Value::Parts(self.state.vars.values().cloned().collect());
            self.state.lose(&vars);
            self.frame.recovers = true;
            let state = self.fork();
            self.jump_from(state, None);
        }
    }

    fn recovers(&mut self, func: FuncId) -> bool {
        let Some(func) = self.prepared(func) else { return true };
        let (mut recovers, mut wrapped) = (false, Vec::new());
        goesc_ir::for_each_expr(func.stmts(), |expr| match &expr.kind {
            ExprKind::Builtin(Builtin::Recover, _) => recovers = true,
            ExprKind::Call { callee, .. } if func.kind == FuncKind::Wrapper => match callee {
                Callee::Static(callee) | Callee::Dictionary(callee) => wrapped.push(*callee),
                Callee::Value(_) | Callee::Interface { .. } => recovers = true,
            },
            _ => {}
        });
        recovers || wrapped.into_iter().any(|callee| self.recovers(callee))
    }

    /// Marks what the user's code passes. A defined integer type is left alone, since all its values may be small.
    fn as_argument(&self, value: Value, ty: TypeId) -> Value {
        let marked = |range| Range { is_argument: true, ..range };
        match self.types().underlying_kind(ty) {
            _ if !self.is_own => value,
            TypeKind::Func(_) if matches!(value, Value::Unknown | Value::NotNil) => Value::FuncArgument,
            TypeKind::Slice(_) => Slice { len: marked(value.len()), ..value.as_slice() }.into(),
            TypeKind::Basic(basic) if basic.is_string() && !matches!(value, Value::Text(_)) => {
                Value::String(marked(value.len()))
            }
            TypeKind::Basic(basic) if basic.is_integer() && basic.id() == ty => Value::Int(marked(self.range(&value, ty))),
            _ => value,
        }
    }

    fn enter(&mut self, callee: FuncId, pos: Pos, is_inlined: bool) -> Caller {
        let file = self.program.sources().file_at(self.ir().funcs[callee].pos);
        let (trail, is_callee_own) = (self.state.trail, file.map(|file| self.paths.own_files.contains(&file)));
        self.turn(pos, TurnKind::Call { callee, is_inlined });
        let is_own = self.is_own;
        self.is_own = is_callee_own.unwrap_or(is_own);
        // A callback's calls share the budget of the library call that they are under.
        let starts_afresh = is_own && !self.is_own && self.stack.iter().all(|call| call.is_own);
        let budget = starts_afresh.then(|| replace(&mut self.budget, LIBRARY_BUDGET));
        Caller { trail, call: self.state.trail, tally: take(&mut self.state.tally), is_own, is_callee_own, budget }
    }

    fn come_back(&mut self, caller: Caller) {
        self.paths.record.end_call(caller.call, caller.is_callee_own, self.state.tally);
        (self.state.trail, self.state.tally) = (caller.trail, caller.tally.then(self.state.tally));
        self.is_own = caller.is_own;
        if let Some(budget) = caller.budget {
            self.budget += budget - LIBRARY_BUDGET;
        }
    }

    /// Whether its traits say all that need be known of a function. If so, this has charged for the call.
    fn is_opaque(&mut self, func: FuncId, pos: Pos) -> bool {
        let traits = self.ir().funcs[func].traits;
        if traits.is_amortized {
            self.charge(Risk::Amortized(func), pos, Certainty::Possibly);
        } else if traits.never_returns {
            self.panic();
        }
        traits.is_amortized || traits.never_returns || traits.allocates_nothing_in_go
    }

    /// The same for a function with no body to walk. A native can allocate only if it has the heap, and a result or a
    /// parameter through which to hand the object back.
    fn is_bodiless(&mut self, id: FuncId, pos: Pos) -> bool {
        let Some(func) = self.prepared(id) else {
            self.charge(Risk::Unknown(None), pos, Certainty::Possibly);
            return true;
        };
        if !matches!(func.body, Body::External) {
            return false;
        }
        let (types, type_of) = (self.types(), |&var: &VarId| self.ir().vars[var].ty);
        let holds_pointers = |ty| match *types.underlying_kind(ty) {
            TypeKind::Pointer(elem) | TypeKind::Slice(elem) => types.has_pointers(elem),
            _ => false,
        };
        let results: Vec<_> = func.results.iter().map(type_of).collect();
        let can_hand_back =
            results.iter().any(|&ty| types.has_pointers(ty)) || func.params.iter().map(type_of).any(holds_pointers);
        if can_hand_back && (self.paths.native_has_heap)(&func.name) {
            let makes_string = results == [TypeId::STRING];
            self.charge(Risk::Native(id), pos, if makes_string { Certainty::Ordinarily } else { Certainty::Possibly });
        }
        true
    }

    /// `None` if it has errors.
    fn prepared(&mut self, func: FuncId) -> Option<Rc<Func>> {
        let program = &mut *self.program;
        let prepare = || program.prepare(func).ok().map(|()| Rc::new(program.ir().funcs[func].clone()));
        self.paths.funcs.entry(func).or_insert_with(prepare).clone()
    }

    fn summary(&mut self, call: Call) -> Summary {
        if let Some(summary) = self.paths.summaries.get(&call) {
            return summary.clone();
        }
        if !self.has_budget() || self.stack.len() >= DEEPEST || self.may_recur_for_ever(&call) {
            return self.outlined(call);
        }
        let summary = self.walk(call.clone());
        let mut objects = Vec::new();
        call.inputs.iter().chain(&summary.results).for_each(|value| value.objects(&mut objects));
        if objects.is_empty() && self.has_budget() {
            self.paths.summaries.insert(call, summary.clone());
        }
        summary
    }

    /// A function that calls itself is followed as long as it works its way through a constant string, such as a path.
    fn may_recur_for_ever(&self, call: &Call) -> bool {
        let is_shorter = |pair| matches!(pair, (&Value::Text(ref new), &Value::Text(ref old)) if new.len() < old.len());
        let outer = self.stack.iter().rfind(|outer| outer.func == call.func);
        outer.is_some_and(|outer| !call.inputs.iter().zip(&outer.inputs).any(is_shorter))
    }

    /// The summary of a call that will be walked later.
    fn outlined(&mut self, call: Call) -> Summary {
        call.inputs.iter().for_each(|input| self.state.lose(input));
        let call = Call { inputs: call.inputs.iter().map(Value::outline).collect(), ..call };
        let super::Paths { outlined, queue, record, .. } = &mut *self.paths;
        let open = |call: &Call| {
            queue.push_back(call.clone());
            let (found, panicked) = (record.open(Found::default()), record.open(Found::default()));
            Summary { results: Some(Value::Unknown), found, panicked, tally: Tally::default() }
        };
        outlined.entry(call).or_insert_with_key(open).clone()
    }

    /// Runs the callee on the caller's objects, and leaves them as they are when it returns.
    fn walk(&mut self, call: Call) -> Summary {
        let func = self.prepared(call.func).expect("only a prepared function is walked");
        let callee = State { is_live: true, objects: self.state.objects.clone(), ..State::default() };
        let mut caller = replace(&mut self.state, callee);
        let outer = replace(&mut self.frame, Frame { func: Some(func.clone()), ..Frame::default() });
        let mut inputs = call.inputs.iter().cloned().chain(std::iter::repeat(Value::Unknown));
        func.params.iter().zip(&mut inputs).for_each(|(&param, value)| self.declare(param, value));
        for (&capture, value) in func.captures.iter().zip(inputs) {
            match self.ir().vars[capture].captured_by_value {
                true => self.bind(capture, value),
                false => _ = self.state.vars.insert(capture, value),
            }
        }
        for &result in &func.results {
            let zero = self.zero(self.ir().vars[result].ty);
            self.declare(result, zero);
        }
        self.stack.push(call);
        self.block(func.stmts());
        self.land(None);
        self.stack.pop();

        let mut results = self.values_of(&func.results);
        let Frame { mut panicked, endless, recovers, jumps, .. } = replace(&mut self.frame, outer);
        assert!(jumps.is_empty(), "every jump lands at a label that is walked");
        if recovers {
            self.state.lose(&take(&mut results));
            self.state.found = self.paths.record.either(self.state.found, take(&mut panicked));
        }
        let State { is_live, objects, found, tally, .. } = self.leave();
        caller.objects = objects;
        self.state = caller;
        let goes_on = is_live || endless != Found::default();
        Summary { results: goes_on.then_some(results), found: self.paths.record.either(found, endless), panicked, tally }
    }

    fn take_in(&mut self, summary: Summary) -> Value {
        let (record, State { found, trail, .. }) = (&mut self.paths.record, &self.state);
        let panicked = record.call(Found::default(), summary.panicked, *trail);
        self.frame.panicked = record.either(self.frame.panicked, panicked);
        (self.state.found, self.state.tally) = (record.call(*found, summary.found, *trail), summary.tally);
        summary.results.unwrap_or_else(|| {
            self.panic();
            Value::Unknown
        })
    }

    /// As a call yields them: one value as it is, and any other number as parts.
    fn values_of(&mut self, vars: &[VarId]) -> Value {
        match vars {
            [var] => self.load(&self.var(*var)),
            _ => Value::Parts(vars.iter().map(|&var| self.load(&self.var(var))).collect()),
        }
    }
}
