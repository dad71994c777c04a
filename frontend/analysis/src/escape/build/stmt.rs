//! The flows of statements.

use std::slice::from_ref;

use goesc_ir::{Communication, Expr, ExprKind, Range, Stmt, StmtKind, TypeSwitch, VarId};
use smallvec::SmallVec;

use super::{Builder, Target};
use crate::escape::Subject;
use crate::escape::cause::{Action, Exit, Holder};

type Targets = SmallVec<[Target; 4]>;

impl<'t> Builder<'_, 't> {
    pub(super) fn stmts(&mut self, stmts: &'t [Stmt]) {
        stmts.iter().for_each(|stmt| self.stmt(stmt));
    }

    /// A loop made by a label and a `goto` can't reach past the end of the block that holds the label.
    fn block(&mut self, stmts: &'t [Stmt]) {
        let depth = self.here.depth;
        self.stmts(stmts);
        self.here.depth = depth;
    }

    pub(super) fn stmt(&mut self, stmt: &'t Stmt) {
        match &stmt.kind {
            StmtKind::Declare(var) => drop(self.declare(*var)),
            StmtKind::Assign { targets, values, defines } => {
                let is_single = matches!(&targets[..], [target] if !target.is_unnamed_var(self.ir));
                let action = if is_single { Action::Assign } else { Action::AssignResults };
                self.assign(stmt, action, targets, values, *defines);
            }
            StmtKind::AssignOk { value, ok, source } => {
                let (place, flag) = (self.place(value), self.place(ok));
                let target = self.step_of(place, Action::AssignAssertion, stmt);
                self.expr(target, source);
                self.note_written(place, true);
                self.note_written(flag, true);
            }
            StmtKind::Update { target, value, .. } => {
                self.assign(stmt, Action::Assign, from_ref(target), from_ref(value), false);
            }
            StmtKind::Expr(expr) => self.results(&[], expr),
            StmtKind::Send { channel, value } => self.send(stmt, channel, value),
            StmtKind::Block(stmts) => self.stmts(stmts),
            StmtKind::If { condition, then, otherwise } => {
                self.discard(condition);
                self.block(then);
                self.block(otherwise);
            }
            StmtKind::For(it) => {
                self.here.depth += 1;
                it.condition.iter().for_each(|condition| self.discard(condition));
                self.block(&it.body);
                self.block(&it.post);
                self.here.depth -= 1;
            }
            StmtKind::Range(range) => self.range(stmt, range),
            StmtKind::Switch(switch) => {
                switch.tag.iter().for_each(|tag| self.discard(tag));
                for clause in &switch.clauses {
                    clause.cases.iter().for_each(|case| self.discard(case));
                    self.block(&clause.body);
                }
            }
            StmtKind::TypeSwitch(switch) => self.type_switch(stmt, switch),
            StmtKind::Select(select) => {
                for clause in &select.clauses {
                    self.communication(stmt, &clause.communication);
                    self.block(&clause.body);
                }
            }
            StmtKind::Label(label) => self.here.depth += u32::from(self.facts.starts_loop(self.func(), *label)),
            StmtKind::Goto(_) | StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Fallthrough => {}
            StmtKind::Return(values) => self.return_values(stmt, values),
            StmtKind::Go(func) => {
                let heap = self.heap_at(Exit::Goroutine, stmt.pos, Subject::Stmt(stmt));
                self.expr(heap, func);
            }
            StmtKind::Defer { func, frame, site } => {
                let target = match self.here.depth == 1 && frame.is_none() {
                    true => Target::of(self.junction()),
                    false => self.heap_at(Exit::RepeatedDefer, stmt.pos, Subject::Stmt(stmt)),
                };
                let record = self.graph.add_node(Holder::Storage(*site), self.here.scope, self.here.depth);
                self.flow(target.shifted(-1), record);
                self.expr(target, func);
                frame.iter().for_each(|frame| self.discard(frame));
            }
        }
    }

    fn step_of(&mut self, target: Target, action: Action, stmt: &'t Stmt) -> Target {
        self.step_at(target, action, stmt.pos, Subject::Stmt(stmt))
    }

    pub(super) fn assign(
        &mut self,
        stmt: &'t Stmt,
        action: Action,
        targets: &'t [Expr],
        values: &'t [Expr],
        defines: bool,
    ) {
        let places: Targets = targets.iter().map(|target| self.place(target)).collect();
        if targets.len() != values.len() {
            let places: Targets = places.iter().map(|&place| self.step_of(place, action, stmt)).collect();
            self.results(&places, &values[0]);
        } else {
            for ((&place, target), value) in places.iter().zip(targets).zip(values) {
                self.store(stmt, action, place, target, value);
            }
        }
        places.iter().for_each(|&place| self.note_written(place, defines));
    }

    fn store(&mut self, stmt: &'t Stmt, action: Action, place: Target, target: &'t Expr, value: &'t Expr) {
        if self.header_of_data(target).is_some() {
            let heap = self.heap(Exit::Uintptr, target);
            let heap = self.step_of(heap, action, stmt);
            self.address_arithmetic(heap, value);
        } else if self.is_self_assignment(target, value) {
            let pos = self.inlined_at().unwrap_or(stmt.pos);
            self.component.self_assignments.push((self.func(), pos, stmt));
            self.discard(value);
        } else if self.types.has_pointers(value.ty) {
            let place = self.step_of(place, action, stmt);
            self.expr(place, value);
        } else {
            self.discard(value);
        }
    }

    /// Where a value that is assigned to `expr` goes.
    fn place(&mut self, expr: &'t Expr) -> Target {
        let exit = match &expr.kind {
            ExprKind::Blank => return Target::NOWHERE,
            ExprKind::Var(var) => return Target::of(self.var_node(*var)),
            ExprKind::Field(whole, _) => return self.place(whole),
            ExprKind::Index(array, index) if self.is_array(array.ty) => {
                self.discard(index);
                return self.place(array);
            }
            ExprKind::Sequence(stmts, place) => {
                self.stmts(stmts);
                return self.place(place);
            }
            ExprKind::Global(global) => Exit::Global(*global),
            ExprKind::Index(slice, index) => {
                self.discard(index);
                self.expr(self.mutator(), slice);
                Exit::SliceElement
            }
            ExprKind::Deref(pointer) => {
                self.expr(self.mutator(), pointer);
                Exit::ThroughPointer
            }
            ExprKind::MapIndex { map, key, .. } => {
                self.discard(map);
                let heap = self.heap(Exit::MapKey, expr);
                self.expr(heap, key);
                Exit::MapValue
            }
            _ => unreachable!("the checker lets only places be assigned to"),
        };
        self.heap(exit, expr)
    }

    /// Notes an assignment to a captured variable, which closures must then capture by reference. With `may_define`, it
    /// may be the declaration, as in `x := v`, and counts only if lowering saw the variable assigned elsewhere too.
    fn note_written(&mut self, place: Target, may_define: bool) {
        if let Some(Holder::Var(var)) = place.node.map(|node| self.graph.nodes[node].holder)
            && self.facts.is_captured(var)
            && (!may_define || self.ir.vars[var].reassigned)
        {
            self.reassigned.insert(var);
        }
    }

    fn return_values(&mut self, stmt: &'t Stmt, values: &'t [Expr]) {
        let results = &self.ir.funcs[self.func()].results;
        let places: Targets = results.iter().map(|&result| Target::of(self.var_node(result))).collect();
        let targets: Targets = places.iter().map(|&place| self.step_of(place, Action::Return, stmt)).collect();
        match values {
            [call] if results.len() > 1 => self.results(&targets, call),
            _ => targets.iter().zip(values).for_each(|(&target, value)| self.expr(target, value)),
        }
        places.iter().for_each(|&place| self.note_written(place, false));
    }

    fn send(&mut self, stmt: &'t Stmt, channel: &'t Expr, value: &'t Expr) {
        self.discard(channel);
        let heap = self.heap_at(Exit::Channel, stmt.pos, Subject::Stmt(stmt));
        self.expr(heap, value);
    }

    fn communication(&mut self, select: &'t Stmt, communication: &'t Communication) {
        match communication {
            Communication::Send { channel, value } => self.send(select, channel, value),
            Communication::Receive { channel, value, ok } => {
                self.discard(channel);
                for &var in value.iter().chain(ok) {
                    let place = self.declare(var);
                    self.note_written(place, false);
                }
            }
            Communication::Default => {}
        }
    }

    fn range(&mut self, stmt: &'t Stmt, range: &'t Range) {
        let operand = self.junction();
        self.expr(Target::of(operand), &range.operand);
        self.here.depth += 1;
        if let Some(key) = range.key {
            self.declare_iterated(key);
        }
        if let Some(value) = range.value {
            let target = self.declare_iterated(value);
            let target = match self.is_array(range.operand.ty) {
                true => self.step_of(target, Action::RangeArray, stmt),
                false => self.step_of(target.shifted(1), Action::RangeElement, stmt),
            };
            self.flow(target, operand);
        }
        self.block(&range.body);
        self.here.depth -= 1;
    }

    /// Go keeps one variable for all iterations where no pointer or closure could tell.
    fn declare_iterated(&mut self, var: VarId) -> Target {
        let shared = u32::from(!self.ir.vars[var].address_taken && !self.facts.is_captured(var));
        self.here.depth -= shared;
        let target = self.declare(var);
        self.here.depth += shared;
        // Go takes the loop to assign it, so a closure in an inner loop captures it by reference.
        self.note_written(target, false);
        target
    }

    fn type_switch(&mut self, stmt: &'t Stmt, switch: &'t TypeSwitch) {
        let mut targets = Targets::new();
        for var in switch.clauses.iter().filter_map(|clause| clause.var) {
            let (target, declared) = (self.declare(var), &self.ir.vars[var]);
            if self.types.has_pointers(declared.ty) {
                let target = self.unboxed(target, declared.ty);
                targets.push(self.step_at(target, Action::TypeCase, declared.pos, Subject::Stmt(stmt)));
            }
        }
        let all = self.fork(&targets);
        self.expr(all, &switch.operand);
        switch.clauses.iter().for_each(|clause| self.block(&clause.body));
    }
}
