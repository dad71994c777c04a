//! Statements. Only loops have any structure here, since each is a scope.

use goesc_check::{TypeId, TypeKind};
use goesc_ir::{Communication, Expr, LoopId, Range, SelectClause, Stmt, StmtKind, VarId};

use super::expr::is_text;
use super::{Extractor, Place};
use crate::precise::body::{Call, Leaves, Target};
use crate::precise::graph::Node;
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
                self.block(then);
                self.block(otherwise);
            }
            StmtKind::For(statement) => self.repeat(statement.id, |this| {
                this.discard(&statement.condition);
                this.block(&statement.body);
                this.block(&statement.post);
            }),
            StmtKind::Range(range) => self.range(range),
            StmtKind::Switch(switch) => {
                self.discard(&switch.tag);
                for clause in &switch.clauses {
                    self.discard(&clause.cases);
                    self.block(&clause.body);
                }
            }
            StmtKind::TypeSwitch(switch) => {
                let interface = self.pointer(&switch.operand);
                for clause in &switch.clauses {
                    self.define_with(clause.var, |this, ty| this.assert(interface, ty));
                    self.block(&clause.body);
                }
            }
            StmtKind::Select(select) => select.clauses.iter().for_each(|clause| self.select_clause(clause)),
            StmtKind::Label(label) => drop(self.labels.insert(*label)),
            StmtKind::Goto(label) => self.body.jumps_back |= self.labels.contains(label),
            StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Fallthrough => {}
            StmtKind::Return(values) => {
                let results = &self.ir.funcs[self.body.func].results;
                let places: Vec<Place> = results.iter().map(|&var| self.variable(var)).collect();
                self.assign(&places, values);
            }
            // With a frame, the call is deferred to the end of some other function.
            StmtKind::Go(func) => drop(self.call_later(func, true)),
            StmtKind::Defer { func, frame, .. } => {
                self.discard(frame.as_deref());
                let closure = self.call_later(func, frame.is_some());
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
            places.iter().zip(values).for_each(|(&place, value)| self.fill(place, [value]));
        }
    }

    fn define_with(&mut self, var: Option<VarId>, value: impl FnOnce(&mut Self, TypeId) -> Leaves) {
        if let Some(var) = var {
            let value = value(self, self.ir.vars[var].ty);
            self.define(var, &value);
        }
    }

    fn repeat(&mut self, id: LoopId, iteration: impl FnOnce(&mut Self)) {
        self.scope = self.body.scopes.open(self.scope, Some(id));
        iteration(self);
        self.scope = self.body.scopes.close(self.scope);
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
        self.repeat(range.id, |this| {
            for (var, place) in [(range.key, key), (range.value, value)] {
                this.define_with(var, |this, ty| {
                    let width = this.width(ty);
                    this.read(place, width)
                });
            }
            this.block(&range.body);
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

    /// Returns the func value. If it `is_shared`, the call may come after this function has returned.
    fn call_later(&mut self, func: &Expr, is_shared: bool) -> Node {
        let closure = self.pointer(func);
        if is_shared {
            self.copy(Node::SHARED, closure);
        }
        let (args, results) = Default::default();
        self.body.calls.push(Call { target: Target::Value(closure), args, results, scope: self.scope, id: None });
        closure
    }

    pub(super) fn key_of(&self, map: TypeId) -> TypeId {
        let &TypeKind::Map { key, .. } = self.types.underlying_kind(map) else { panic!("it is a map") };
        key
    }
}
