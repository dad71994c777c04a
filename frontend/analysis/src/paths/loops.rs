//! Code that may run again: loops, and lists of statements with a `goto` that leads back.

use std::mem::take;

use goesc_check::TypeKind;
use goesc_ir::{self as ir, Expr, For, LabelId, Stmt, StmtKind, VarId, Visit};
use hashbrown::HashSet;

use super::place::Place;
use super::range::Range;
use super::record::Found;
use super::state::State;
use super::value::Value;
use super::{LIBRARY_BUDGET, TurnKind, Walker};

/// A loop whose condition is known is followed round by round this many times.
const MOST_ROUNDS: u32 = 128;
/// Nor may that use up the last of the budget.
const KEPT_FOR_CALLS: i64 = LIBRARY_BUDGET / 2;

impl Walker<'_, '_> {
    /// Passes over the statements until no `goto` leads back to a label with anything new.
    pub(super) fn block(&mut self, stmts: &[Stmt]) {
        let (mut labels, mut after) = (Vec::<(LabelId, State)>::new(), State::default());
        loop {
            for stmt in stmts {
                match stmt.kind {
                    StmtKind::Label(label) => self.label(label, &mut labels),
                    _ => self.stmt(stmt),
                }
            }
            let Some(back) = labels.iter().find_map(|&(label, _)| self.frame.jumps.get(&Some(label))) else { break };
            self.keep_if_endless(back.found);
            let state = self.leave();
            after.join(state, &mut self.paths.record);
        }
        self.join(after);
    }

    /// `labels` has the state with which the walk last went on from each label.
    fn label(&mut self, label: LabelId, labels: &mut Vec<(LabelId, State)>) {
        self.land(Some(label));
        let arrived = self.leave();
        let Some((_, earlier)) = labels.iter_mut().find(|(at, earlier)| *at == label && earlier.is_live) else {
            self.state = arrived;
            return labels.push((label, self.fork()));
        };
        if arrived.is_live {
            self.keep_if_endless(arrived.found);
            if earlier.widen(&arrived) {
                self.state = earlier.clone();
            }
        }
    }

    /// What a function allocates counts even if it goes on for ever.
    pub(super) fn keep_if_endless(&mut self, found: Found) {
        self.frame.endless = self.paths.record.either(self.frame.endless, found);
    }

    pub(super) fn for_loop(&mut self, stmt: &Stmt, it: &For) {
        let rounds = if it.condition.is_some() { MOST_ROUNDS } else { 1 };
        self.repeat(std::slice::from_ref(stmt), rounds, &mut |walker, _| {
            let done = it.condition.as_ref().map(|condition| walker.split(condition)).unwrap_or_default();
            if done.is_live {
                walker.turn(stmt.pos, TurnKind::Loop);
            }
            walker.block(&it.body);
            walker.land(Some(it.next));
            walker.block(&it.post);
            done
        });
        self.land(Some(it.end));
    }

    pub(super) fn range_loop(&mut self, stmt: &Stmt, it: &ir::Range) {
        let operand = self.expr(&it.operand);
        let count = self.rounds(&operand, &it.operand);
        self.repeat(std::slice::from_ref(stmt), MOST_ROUNDS, &mut |walker, round| {
            let index = round.map_or(Range::new(0, Range::ANY.high), |round| Range::exactly(round.into()));
            let goes_on = if index.low >= count.high { Some(false) } else { (index.high < count.low).then_some(true) };
            let mut done = walker.split_by(goes_on);
            if goes_on.is_none() {
                walker.turn(stmt.pos, TurnKind::Loop);
                if round == Some(0) && count.special.is_some() {
                    done.tally.mark_special();
                }
            }
            if walker.state.is_live {
                let (key, value) = walker.yielded(it, &operand, index.within(Range::new(0, count.high - 1)));
                it.key.into_iter().for_each(|var| walker.declare(var, key.clone()));
                it.value.into_iter().for_each(|var| walker.declare(var, value.clone()));
            }
            walker.block(&it.body);
            walker.land(Some(it.next));
            done
        });
        self.land(Some(it.end));
    }

    /// How often a range over `value` goes round.
    fn rounds(&self, value: &Value, operand: &Expr) -> Range {
        match self.types().underlying_kind(operand.ty) {
            _ if self.bounds(operand.ty).is_some() => self.range(value, operand.ty),
            TypeKind::Basic(_) if !is_ascii(value) => Range { low: value.len().low.min(1), ..value.len() },
            TypeKind::Chan { .. } => Range::LENGTH,
            _ => self.length(value, operand.ty),
        }
    }

    /// The key and the value of a round of a range.
    fn yielded(&mut self, it: &ir::Range, operand: &Value, index: Range) -> (Value, Value) {
        let element = match self.types().underlying_kind(it.operand.ty) {
            TypeKind::Map { .. } | TypeKind::Chan { .. } => return Default::default(),
            _ if self.bounds(it.operand.ty).is_some() => Place::Elsewhere,
            TypeKind::Basic(_) if !is_ascii(operand) => {
                return (Value::Int(Range::new(index.low, operand.len().high - 1)), Value::Unknown);
            }
            _ if it.value.is_none() => Place::Elsewhere,
            TypeKind::Array { .. } => self.element(Place::Temporary(operand.clone()), index),
            TypeKind::Pointer(_) => self.element(Place::behind(operand), index),
            _ => self.element_of(operand, index),
        };
        (Value::Int(index), self.load(&element))
    }

    /// Walks `round` again and again, and goes on with the states that it returns, which have left the loop. While it is
    /// known whether the loop goes on, `round` is given its number. `code` is all that the loop may run.
    fn repeat(&mut self, code: &[Stmt], most_rounds: u32, round: &mut dyn FnMut(&mut Self, Option<u32>) -> State) {
        let (trail, scope) = (self.state.trail, self.state.vars.keys().copied().collect::<HashSet<_>>());
        let mut left = State::default();
        for number in 0..most_rounds {
            if !self.state.is_live || self.budget < KEPT_FOR_CALLS || left.is_live {
                break;
            }
            left = round(self, Some(number));
            self.state.trail = trail;
            self.state.vars.retain(|var, _| scope.contains(var));
        }
        let settled = self.settle(code, round);
        self.state = left;
        self.join(settled);
        self.state.trail = trail;
    }

    /// Walks rounds until the state at their start covers all that may follow. Returns the state that has left the loop.
    fn settle(&mut self, code: &[Stmt], round: &mut dyn FnMut(&mut Self, Option<u32>) -> State) -> State {
        let (mut start, mut left) = (self.leave(), State::default());
        if !start.is_live {
            return left;
        }
        let earlier_jumps = take(&mut self.frame.jumps);
        start.found = self.paths.record.open(start.found);
        let goes_round = loop {
            let is_last = !self.has_budget();
            if is_last {
                self.forget_changes(&mut start, code);
            }
            self.state = start.clone();
            let done = round(self, None);
            left.join(done, &mut self.paths.record);
            let end = self.leave();
            if end.is_live {
                self.paths.record.extend(start.found, end.found);
            }
            if !end.is_live || is_last || !start.widen(&end) {
                break end.is_live;
            }
        };
        if goes_round && !left.is_live && self.frame.jumps.is_empty() {
            self.keep_if_endless(start.found);
        }
        earlier_jumps.into_iter().for_each(|(label, state)| self.jump_from(state, label));
        left
    }

    /// Forgets all that `code` might change, so that one round stands for them all.
    fn forget_changes(&self, state: &mut State, code: &[Stmt]) {
        let mut changed = Changed { walker: self, vars: Vec::new() };
        changed.block(code);
        for var in changed.vars {
            state.vars.entry(var).and_modify(|value| *value = Value::Unknown);
        }
        state.forget(state.objects.keys().copied().collect());
    }
}

/// The variables that are assigned to, in whole or in part.
struct Changed<'c, 'w, 'a> {
    walker: &'c Walker<'w, 'a>,
    vars: Vec<VarId>,
}

impl Visit<'_> for Changed<'_, '_, '_> {
    fn stmt(&mut self, stmt: &Stmt) {
        let targets = match &stmt.kind {
            StmtKind::Assign { targets, .. } => targets.iter().collect(),
            StmtKind::AssignOk { value, ok, .. } => vec![&**value, ok],
            StmtKind::Update { target, .. } => vec![&**target],
            _ => Vec::new(),
        };
        self.vars.extend(targets.into_iter().filter_map(|target| target.holder(self.walker.types())));
        stmt.walk(self);
    }
}

fn is_ascii(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.is_ascii())
}
