//! Calls: walks a callee with its arguments, or else once for all arguments of the same outline.

use std::mem::{replace, take};
use std::rc::Rc;

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Body, Builtin, Callee, Expr, ExprKind, Func, FuncId, FuncKind, Inlined, StmtKind, VarId};
use goesc_syntax::Pos;

use super::range::Range;
use super::record::{Found, Tally};
use super::state::{Objects, State};
use super::value::{Slice, Value};
use super::{Certainty, Frame, LIBRARY_BUDGET, Risk, TurnKind, Walker};

/// Deeper calls are walked by their outlines, which takes no stack.
const DEEPEST: usize = 48;
/// An integer argument that is no greater, and a string or slice that is no longer, is a special case.
const LARGEST_SPECIAL_INT: u8 = 255;
const LONGEST_SPECIAL: u8 = 1;

/// Walks the body of a callee, and gives its results.
type Walk<'b> = &'b dyn Fn(&mut Walker) -> Value;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Call {
    func: FuncId,
    /// The arguments, and then the captures.
    inputs: Vec<Value>,
    /// All that the inputs lead to.
    objects: Objects,
    is_own: bool,
    is_probe: bool,
}

#[derive(Clone, Default)]
pub struct Summary {
    /// `None` if it never returns.
    pub results: Option<Value>,
    /// The objects of the call as it leaves them, and the new ones that they or the results lead to.
    objects: Objects,
    pub found: Found,
    pub panicked: Found,
    pub tally: Tally,
}

impl Walker<'_, '_> {
    /// Walks a call of `func` with unknown arguments, and all that is left to be walked by its outline.
    pub(super) fn root(&mut self, func: FuncId) -> Summary {
        let call = Call { func, inputs: Vec::new(), objects: Objects::new(), is_own: true, is_probe: false };
        let summary = self.walk(call);
        while let Some(call) = self.paths.queue.pop_front() {
            (self.is_own, self.budget) = (call.is_own, 0);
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
        for (input, &param) in inputs.iter_mut().zip(&self.ir().funcs[func].params) {
            *input = self.as_argument(take(input), self.ir().vars[param].ty);
        }
        self.enter(func, pos, false, &inputs, &|walker| {
            if walker.is_bodiless(func, pos) {
                inputs.iter().for_each(|input| walker.state.lose(input));
                return Value::Unknown;
            }
            let summary = walker.summary(func, inputs.clone());
            walker.take_in(summary)
        })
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
        let mut inputs = Vec::new();
        for param in inlined.params() {
            let (place, value) = (self.var(param), self.load(&self.var(param)));
            inputs.push(self.as_argument(value, self.ir().vars[param].ty));
            self.store(&place, inputs[inputs.len() - 1].clone());
        }
        self.enter(inlined.callee, pos, true, &inputs, &|walker| {
            inlined.params().for_each(|param| walker.charge_var(param));
            let last_result = inlined.results.last().copied();
            walker.frame.last_results.extend(last_result.map(|last| (inlined.end, last)));
            walker.block(&inlined.body);
            walker.note_return(last_result);
            walker.land(Some(inlined.end));
            walker.values_of(&inlined.results)
        })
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
            let mut state = self.fork();
            state.tally.mark_special();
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
        let len = Range { special: Some(LONGEST_SPECIAL), ..value.len() };
        match self.types().underlying_kind(ty) {
            _ if !self.is_own => value,
            TypeKind::Func(_) if matches!(value, Value::Unknown | Value::NotNil) => Value::FuncArgument,
            TypeKind::Slice(_) => Slice { len, is_from_nil: value.is_nil() == Some(true), ..value.as_slice() }.into(),
            TypeKind::Basic(basic) if basic.is_string() && !matches!(value, Value::Text(_)) => Value::String(len),
            TypeKind::Basic(basic) if basic.is_integer() && basic.id() == ty => {
                let range = self.range(&value, ty);
                Value::Int(Range { special: range.special.or(Some(LARGEST_SPECIAL_INT)), ..range })
            }
            _ => value,
        }
    }

    /// Puts a call on the trail, and has `body` walk it unless the callee's traits say all that need be known.
    fn enter(&mut self, callee: FuncId, pos: Pos, is_inlined: bool, inputs: &[Value], body: Walk) -> Value {
        let (Func { traits, pos: declared, .. }, trail) = (&self.program.ir().funcs[callee], self.state.trail);
        let (traits, file) = (*traits, self.program.sources().file_at(*declared));
        let is_callee_own = file.map(|file| self.paths.own_files.contains(&file));
        self.turn(pos, TurnKind::Call { callee, is_inlined });
        let (call, tally, is_own) = (self.state.trail, take(&mut self.state.tally), self.is_own);
        self.is_own = is_callee_own.unwrap_or(is_own);
        let results = if traits.returns_argument {
            inputs[0].clone()
        } else if traits.is_amortized || traits.never_returns || traits.allocates_nothing_in_go {
            inputs.iter().for_each(|input| self.state.lose(input));
            if traits.is_amortized {
                self.charge(Risk::Amortized(callee), pos, Certainty::Possibly);
            } else if traits.never_returns {
                self.panic();
            }
            Value::Unknown
        } else if is_own && !self.is_own && !self.is_under_library {
            self.library_call(body)
        } else {
            body(self)
        };
        self.paths.record.end_call(call, is_callee_own, self.state.tally);
        (self.state.trail, self.state.tally, self.is_own) = (trail, tally.then(self.state.tally), is_own);
        results
    }

    /// Walks a call that leaves the user's code, with a budget of its own. If it may allocate, a probe asks if it must.
    fn library_call(&mut self, body: Walk) -> Value {
        let (budget, before) = (replace(&mut self.budget, LIBRARY_BUDGET), self.state.clone());
        self.is_under_library = true;
        let results = body(self);
        let mut spent = LIBRARY_BUDGET - self.budget;
        if self.state.is_live && self.state.found != before.found && self.state.tally.witness().is_none() {
            let mut after = replace(&mut self.state, State { is_probe: true, ..before });
            let frame = take(&mut self.frame);
            self.budget = LIBRARY_BUDGET;
            body(self);
            spent += LIBRARY_BUDGET - self.budget;
            after.tally = after.tally.probed(self.state.tally);
            (self.state, self.frame) = (after, frame);
        }
        (self.budget, self.is_under_library) = (budget - spent, false);
        results
    }

    /// Whether a function has no body to walk. If so, this has charged for the call: a native can allocate only if it has
    /// the heap, and a result or a parameter through which to hand the object back.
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

    fn summary(&mut self, func: FuncId, inputs: Vec<Value>) -> Summary {
        let mut objects = Vec::new();
        inputs.iter().for_each(|input| input.objects(&mut objects));
        let objects = self.state.reachable(objects);
        let call = Call { func, inputs, objects, is_own: self.is_own, is_probe: self.state.is_probe };
        if let Some(summary) = self.paths.summaries.get(&call) {
            return summary.clone();
        }
        if !self.has_budget() || self.stack.len() >= DEEPEST || self.may_recur_for_ever(&call) {
            return self.outlined(call);
        }
        let summary = self.walk(call.clone());
        // Another call would make other objects.
        if summary.objects.len() == call.objects.len() && self.has_budget() {
            self.paths.summaries.insert(call, summary.clone());
        }
        summary
    }

    /// A function that calls itself is followed as long as it works its way through a constant string, such as a path.
    fn may_recur_for_ever(&self, call: &Call) -> bool {
        let is_shorter =
            |pair: (&Value, &Value)| matches!(pair, (Value::Text(new), Value::Text(old)) if new.len() < old.len());
        let outer = self.stack.iter().rfind(|outer| outer.func == call.func);
        outer.is_some_and(|outer| !call.inputs.iter().zip(&outer.inputs).any(is_shorter))
    }

    /// The summary of a call that will be walked later.
    fn outlined(&mut self, call: Call) -> Summary {
        call.inputs.iter().for_each(|input| self.state.lose(input));
        let inputs = call.inputs.iter().map(Value::outline).collect();
        let call = Call { inputs, objects: Objects::new(), is_probe: false, ..call };
        let super::Paths { outlined, queue, record, .. } = &mut *self.paths;
        let open = |call: &Call| {
            queue.push_back(call.clone());
            let (found, panicked) = (record.open(Found::default()), record.open(Found::default()));
            Summary { results: Some(Value::Unknown), found, panicked, ..Summary::default() }
        };
        outlined.entry(call).or_insert_with_key(open).clone()
    }

    fn walk(&mut self, call: Call) -> Summary {
        let func = self.prepared(call.func).expect("only a prepared function is walked");
        let callee =
            State { is_live: true, objects: call.objects.clone().into(), is_probe: call.is_probe, ..State::default() };
        let mut kept: Vec<_> = call.objects.keys().copied().collect();
        let caller = replace(&mut self.state, callee);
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
        results.objects(&mut kept);
        let objects = self.state.reachable(kept);
        let State { is_live, found, tally, .. } = replace(&mut self.state, caller);
        let goes_on = is_live || endless != Found::default();
        Summary {
            results: goes_on.then_some(results),
            objects,
            found: self.paths.record.either(found, endless),
            panicked,
            tally,
        }
    }

    fn take_in(&mut self, summary: Summary) -> Value {
        let (record, State { found, trail, .. }) = (&mut self.paths.record, &self.state);
        let panicked = record.call(Found::default(), summary.panicked, *trail);
        self.frame.panicked = record.either(self.frame.panicked, panicked);
        (self.state.found, self.state.tally) = (record.call(*found, summary.found, *trail), summary.tally);
        if !summary.objects.is_empty() {
            Rc::make_mut(&mut self.state.objects).extend(summary.objects);
        }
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
