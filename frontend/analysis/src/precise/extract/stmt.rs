//! Statements. Each loop is a scope, and the flow of control matters only to the variables that `order` follows.

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Communication, Expr, LabelId, LoopId, Range, SelectClause, Stmt, StmtKind, VarId};

use super::expr::is_text;
use super::{Extractor, Place};
use crate::precise::body::Leaves;
use crate::precise::graph::{Constraint, Hook, Node};
use crate::precise::layout::elem_of;

impl Extractor<'_, '_> {
    pub(super) fn block(&mut self, stmts: &[Stmt]) {
        stmts.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Declare(var) => self.declare(*var),
            StmtKind::Assign { targets, values, .. } => {
                let places: Vec<Place> = targets.iter().map(|target| self.place(target)).collect();
                self.assign(&places, values);
            }
            StmtKind::AssignOk { value, ok, source } => {
                let places = [self.place(value), self.place(ok)];
                self.fill(places[0], [&**source]);
                self.write(places[1], &[]);
            }
            StmtKind::Update { target, value, site, .. } => {
                let (place, width) = (self.place(target), self.width(target.ty));
                let mut parts = self.read(place, width);
                parts.extend(self.value(value));
                if let &Some(site) = site {
                    let joined = self.concat(&parts, is_text(value), site);
                    self.write(place, &[joined]);
                }
            }
            StmtKind::Expr(expr) => drop(self.value(expr)),
            StmtKind::Send { channel, value } => self.send(channel, value),
            StmtKind::Block(stmts) => self.block(stmts),
            StmtKind::If { condition, then, otherwise } => {
                self.value(condition);
                let before = self.order.state.clone();
                self.block(then);
                let after_then = std::mem::replace(&mut self.order.state, before);
                self.block(otherwise);
                self.join([after_then]);
            }
            StmtKind::For(statement) => self.repeat(statement.id, statement.end, |this| {
                this.discard(&statement.condition);
                if statement.condition.is_some() {
                    this.order.branch_to(statement.end);
                }
                this.block(&statement.body);
                this.pass_label(statement.next);
                this.block(&statement.post);
            }),
            StmtKind::Range(range) => self.range(range),
            StmtKind::Switch(switch) => {
                self.discard(switch.tag.iter().chain(switch.clauses.iter().flat_map(|clause| &clause.cases)));
                let has_default = switch.clauses.iter().any(|clause| clause.cases.is_empty());
                self.choose(&switch.clauses, has_default, switch.end, |this, clause| {
                    this.block(&clause.body);
                    clause.body.last().is_some_and(|last| matches!(last.kind, StmtKind::Fallthrough))
                });
            }
            StmtKind::TypeSwitch(switch) => {
                let interface = self.pointer(&switch.operand);
                let has_default = switch.clauses.iter().any(|clause| clause.cases.is_empty());
                self.choose(&switch.clauses, has_default, switch.end, |this, clause| {
                    this.define_with(clause.var, |this, ty| this.assert(interface, ty));
                    this.block(&clause.body);
                    false
                });
            }
            StmtKind::Select(select) => self.choose(&select.clauses, true, select.end, |this, clause| {
                this.select_clause(clause);
                false
            }),
            StmtKind::Label(label) => {
                self.labels.insert(*label);
                self.pass_label(*label);
            }
            StmtKind::Goto(label) | StmtKind::Break(label) | StmtKind::Continue(label) => {
                self.body.jumps_back |= self.labels.contains(label);
                self.order.jump_to(*label);
            }
            StmtKind::Fallthrough => {}
            StmtKind::Return(values) => {
                let results = &self.ir.funcs[self.body.func].results;
                let places: Vec<Place> = results.iter().map(|&var| self.variable(var)).collect();
                self.assign(&places, values);
                self.order.state = None;
            }
            StmtKind::Go(func) => {
                let closure = self.call_later(func);
                self.body.spawned.push(closure);
            }
            StmtKind::Defer { func, frame, .. } => {
                self.discard(frame.as_deref());
                let closure = self.call_later(func);
                // With a frame, the call is deferred to the end of some other function.
                if frame.is_some() {
                    self.copy(Node::SHARED, closure);
                }
                self.keep_until_return(closure);
            }
        }
    }

    fn assign(&mut self, places: &[Place], values: &[Expr]) {
        if let [call] = values
            && let TypeKind::Tuple(parts) = self.types.kind(call.ty)
        {
            let mut all = self.value(call).into_iter();
            for (&place, &ty) in places.iter().zip(parts.iter()) {
                let part: Leaves = all.by_ref().take(self.width(ty) as usize).collect();
                self.write(place, &part);
            }
        } else {
            let values: Vec<_> = values.iter().map(|value| self.value(value)).collect();
            places.iter().zip(values).for_each(|(&place, value)| self.write(place, &value));
        }
    }

    fn define_with(&mut self, var: Option<VarId>, value: impl FnOnce(&mut Self, TypeId) -> Leaves) {
        if let Some(var) = var {
            let value = value(self, self.ir.vars[var].ty);
            self.define(var, &value);
        }
    }

    fn repeat(&mut self, id: LoopId, end: LabelId, iteration: impl FnOnce(&mut Self)) {
        let head = self.begin_loop();
        self.scope = self.body.scopes.open(self.scope, Some(id));
        iteration(self);
        self.return_to_head(head);
        self.scope = self.body.scopes.close(self.scope);
        self.pass_label(end);
    }

    /// One of the clauses runs, or none unless there `is_always_one`. `clause` says whether it falls through to the next.
    fn choose<C>(
        &mut self,
        clauses: &[C],
        is_always_one: bool,
        end: LabelId,
        mut clause: impl FnMut(&mut Self, &C) -> bool,
    ) {
        if !is_always_one {
            self.order.branch_to(end);
        }
        let before = self.order.state.take();
        for each in clauses {
            self.join([before.clone()]);
            if !clause(self, each) {
                self.order.jump_to(end);
            }
        }
        self.pass_label(end);
    }

    fn range(&mut self, range: &Range) {
        let (operand, ty) = (self.value(&range.operand), range.operand.ty.defaulted());
        let pointer = operand.first().copied().unwrap_or(Node::NOTHING);
        let [key, value] = match self.types.underlying_kind(ty) {
            TypeKind::Array { len: 0, .. } => [Place::Through(Node::NOTHING, 0); 2],
            TypeKind::Array { .. } => {
                let copy = Place::Direct(self.fresh(operand.len() as u32));
                self.write(copy, &operand);
                [copy; 2]
            }
            TypeKind::Map { .. } => {
                let [key, elem, _] = self.layouts.map(self.types, ty);
                [Place::Through(pointer, key), Place::Through(pointer, elem)]
            }
            // An index has no leaves, so it doesn't matter where it is said to come from.
            _ => [Place::Through(pointer, 0); 2],
        };
        self.repeat(range.id, range.end, |this| {
            this.order.branch_to(range.end);
            for (var, place) in [(range.key, key), (range.value, value)] {
                this.define_with(var, |this, ty| {
                    let width = this.width(ty);
                    this.read(place, width)
                });
            }
            this.block(&range.body);
            this.pass_label(range.next);
        });
    }

    fn send(&mut self, channel: &Expr, value: &Expr) {
        let channel = self.pointer(channel);
        self.fill(Place::Through(channel, 0), [value]);
    }

    fn select_clause(&mut self, clause: &SelectClause) {
        match &clause.communication {
            Communication::Send { channel, value } => self.send(channel, value),
            Communication::Receive { channel, value, ok } => {
                let (pointer, elem) = (self.pointer(channel), elem_of(self.types, channel.ty));
                self.define_with(*value, |this, _| this.load(pointer, elem));
                self.define_with(*ok, |_, _| Leaves::new());
            }
            Communication::Default => {}
        }
        self.block(&clause.body);
    }

    /// Returns the func value.
    fn call_later(&mut self, func: &Expr) -> Node {
        let closure = self.pointer(func);
        self.constrain(closure, Constraint::Notify(Hook::Enter));
        closure
    }

    pub(super) fn key_of(&self, map: TypeId) -> TypeId {
        let &TypeKind::Map { key, .. } = self.types.underlying_kind(map) else { panic!("it is a map") };
        key
    }
}
