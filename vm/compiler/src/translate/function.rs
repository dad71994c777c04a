//! A function's entry and exit, and its variables.
//!
//! The calling convention: a parameter is its words, or a pointer to a copy that the callee may change. Then comes a
//! pointer to zeroed memory for each large result, the hidden words of a version, and then the closure. The other results
//! are returned as words.

use goesc_check::TypeId;
use goesc_ir::{Body, Expr, Func, FuncId, Placement, VarId};

use super::Translator;
use super::leaves::Scalar;
use super::value::{MemoryRef, Storage, Value};
use goesc_code::Op;
use goesc_code::graph::RegKind::{Integer, Pointer};
use goesc_code::graph::{Arg, Args, Reg};

/// What a function starts with.
pub struct Entry {
    pub params: Vec<Value>,
    /// For each result, the caller's memory if it is large.
    pub results: Vec<Option<Reg>>,
    pub closure: MemoryRef,
}

impl Translator<'_, '_> {
    pub(super) fn function(&mut self, id: FuncId) {
        let func = &self.ir.funcs[id];
        self.builder.at.pos = func.pos;
        self.builder.graph.atomicity = func.traits.atomicity;
        let types_of = |vars: &[VarId]| vars.iter().map(|&var| self.ir.vars[var].ty).collect::<Vec<_>>();
        let entry = self.enter(&types_of(&func.params), &types_of(&func.results));
        let Body::Go(body) = &func.body else {
            return self.forward_to_native(id, &entry);
        };
        let is_late_initializer = func.traits.is_late_initializer;
        if is_late_initializer {
            self.builder.run(Op::BeginInitializer, &[]);
        }
        self.open_shared_regions();
        self.begin_scope(id, std::iter::empty());
        let closure = (!func.captures.is_empty()).then_some(entry.closure.base);
        self.bind(id, func, entry);
        self.probe_call(id, closure);
        if func.has_defer {
            let (recover, body) = (self.builder.block(), self.builder.block());
            self.builder.terminate(Op::Recoverable, &[], &[recover, body]);
            self.builder.graph.recover = Some(recover);
            self.builder.start(body);
        }
        self.statements(body);
        self.builder.at.pos = func.end;
        self.run_deferred_calls();
        if is_late_initializer {
            self.builder.run(Op::EndInitializer, &[]);
        }
        self.leave();
        self.finish_probes(id);
    }

    /// The body of a function that has none in Go, for when it is called through a value. No native takes or gives a
    /// value that stays in memory, so linking refuses one that is declared to.
    fn forward_to_native(&mut self, id: FuncId, entry: &Entry) {
        let results =
            self.call_native(id, &entry.params.iter().flat_map(Value::words_or_base).collect::<Args>(), Arg::ZERO);
        self.return_results(&results.iter().flat_map(Value::words_or_base).collect::<Args>(), &[]);
    }

    pub(super) fn enter(&mut self, params: &[TypeId], results: &[TypeId]) -> Entry {
        let start = self.builder.block();
        self.builder.start(start);
        let param = |&ty| match self.leaves(ty) {
            Some(leaves) => {
                Value::Words(leaves.iter().map(|leaf| self.builder.parameter(leaf.scalar.kind()).into()).collect())
            }
            None => Value::Memory(Arg::from(self.builder.parameter(Pointer)).into()),
        };
        let values = params.iter().map(param).collect();
        let rooms =
            results.iter().map(|&ty| self.leaves(ty).is_none().then(|| self.builder.parameter(Pointer))).collect();
        self.receive_regions();
        let closure = Arg::from(self.builder.parameter(Pointer)).into();
        Entry { params: values, results: rooms, closure }
    }

    fn bind(&mut self, id: FuncId, func: &Func, entry: Entry) {
        let offsets = if func.captures.is_empty() { Vec::new() } else { self.closure_layout(id).1 };
        for (&var, offset) in func.captures.iter().zip(offsets) {
            let (held, ty) = (entry.closure.plus(offset), self.ir.vars[var].ty);
            if !self.ir.vars[var].captured_by_value {
                let pointer = self.load_scalar(held, Scalar::Pointer);
                self.adopt(var, pointer);
            } else if self.needs_memory(var) {
                let pointer = self.address(held);
                self.adopt(var, pointer);
            } else {
                let value = self.load(held, ty);
                self.define(var, &value);
            }
        }
        for (&var, value) in func.params.iter().zip(entry.params) {
            match value {
                Value::Memory(copy) if self.may_use_callers_memory(var) => self.adopt(var, copy.base),
                _ => self.define(var, &value),
            }
        }
        for (&var, mut room) in func.results.iter().zip(entry.results) {
            if let Some(room) = room.take_if(|_| self.may_use_callers_memory(var)) {
                self.adopt(var, room.into());
            } else {
                self.declare(var);
            }
            self.results.push((var, room));
        }
    }

    fn may_use_callers_memory(&mut self, var: VarId) -> bool {
        let Some(site) = self.ir.vars[var].site else { return !self.ir.vars[var].address_taken };
        let in_frame = self.placement(site) == Placement::Frame;
        if in_frame {
            self.count_on_stack(site, self.size_of(self.ir.vars[var].ty));
        }
        in_frame
    }

    fn adopt(&mut self, var: VarId, memory: Arg) {
        let pointer = self.builder.variable(memory, Pointer);
        self.vars.insert(var, Storage::Memory(pointer));
        self.bring_into_scope(var);
    }

    fn needs_memory(&mut self, id: VarId) -> bool {
        let var = &self.ir.vars[id];
        var.site.is_some() || var.address_taken || self.survey.in_memory.contains(&id) || self.leaves(var.ty).is_none()
    }

    pub(super) fn storage(&mut self, var: VarId) -> Storage {
        if let Some(storage) = self.vars.get(&var) {
            return storage.clone();
        }
        let registers = if self.needs_memory(var) { None } else { self.registers(self.ir.vars[var].ty) };
        let storage = registers.map_or_else(|| Storage::Memory(self.builder.reg(Pointer)), Storage::Registers);
        self.vars.insert(var, storage.clone());
        self.note_owner(var);
        storage
    }

    pub(super) fn declare(&mut self, id: VarId) {
        let var = &self.ir.vars[id];
        self.bring_into_scope(id);
        match self.storage(id) {
            Storage::Registers(registers) => registers.into_iter().for_each(|reg| self.builder.set(reg, Arg::ZERO)),
            Storage::Memory(pointer) => {
                let (outer, element) = (self.move_to(var.pos), self.descriptor(var.ty));
                let object = match var.site {
                    Some(site) => self.variable_object(element, site),
                    None if var.address_taken => self.heap_object(element, 1, None),
                    None => self.temporary(var.ty),
                };
                self.builder.set(pointer, object);
                self.builder.at.pos = outer;
            }
        }
    }

    /// Declares a variable with its first value.
    pub(super) fn define(&mut self, var: VarId, value: &Value) {
        self.bring_into_scope(var);
        match self.storage(var) {
            Storage::Registers(registers) => self.set_registers(&registers, value.words()),
            Storage::Memory(pointer) => {
                self.declare(var);
                self.fill(Arg::from(pointer).into(), self.ir.vars[var].ty, value);
            }
        }
    }

    pub(super) fn read_variable(&mut self, var: VarId) -> Value {
        let place = self.variable_place(var);
        self.read(place, self.ir.vars[var].ty)
    }

    pub(super) fn variable_address(&mut self, var: VarId) -> Arg {
        let Storage::Memory(pointer) = self.storage(var) else { panic!("a shared variable has its address taken") };
        pointer.into()
    }

    pub(super) fn return_statement(&mut self, exprs: &[Expr]) {
        let values = self.assigned_values(exprs, self.results.len() > 1);
        for (index, value) in values.iter().enumerate() {
            let var = self.results[index].0;
            let place = self.variable_place(var);
            self.write(place, self.ir.vars[var].ty, value);
        }
        self.probe_ran(self.builder.at.pos);
        match self.builder.graph.recover {
            Some(exit) => self.builder.jump(exit),
            None => self.leave(),
        }
    }

    fn run_deferred_calls(&mut self) {
        let Some(start) = self.builder.graph.recover else { return };
        let (closure, found) = (self.builder.reg(Pointer), self.builder.reg(Integer));
        let (call, done) = (self.builder.block(), self.builder.block());
        self.builder.start(start);
        for next in [call, done] {
            self.builder.emit(Op::PopDefer, &[], &[closure, found]);
            self.builder.branch(Op::JumpNe, found.into(), Arg::ZERO, call, done);
            self.builder.start(next);
            if next == call {
                self.call_value(Args::from_slice(&[closure.into()]), &[]);
            }
        }
    }

    fn leave(&mut self) {
        let (mut words, mut rooms) = (Args::new(), Args::new());
        for (var, room) in self.results.clone() {
            match (self.read_variable(var), room) {
                (Value::Words(result), _) => words.extend(result),
                (result, Some(room)) => {
                    self.store(Arg::from(room).into(), self.ir.vars[var].ty, &result);
                    rooms.push(room.into());
                }
                (Value::Memory(room), None) => rooms.push(room.base),
            }
        }
        let results = Vec::from_iter(self.results.iter().map(|&(var, _)| var));
        self.probe_return(&results, words.iter().chain(&rooms).copied());
        self.return_results(&words, &rooms);
    }

    /// Tells the machine, if it wants to know, that the innermost call ends with these results.
    pub(super) fn end_call(&mut self, results: impl Iterator<Item = Arg>) {
        if self.compiler.options.marks_ends_of_calls {
            self.builder.run(Op::EndCall, &self.pointers_among(results));
        }
    }

    pub(super) fn pointers_among(&self, words: impl Iterator<Item = Arg>) -> Args {
        words.filter(|word| word.reg().is_some_and(|reg| self.builder.graph.is_pointer(reg))).collect()
    }

    /// The large results are in their `rooms` already.
    pub(super) fn return_results(&mut self, words: &[Arg], rooms: &[Arg]) {
        self.end_call(words.iter().chain(rooms).copied());
        self.close_regions();
        self.builder.terminate(Op::Return, words, &[]);
    }
}
