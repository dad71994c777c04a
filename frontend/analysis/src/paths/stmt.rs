//! Statements, but for loops.

use std::mem::replace;

use goesc_check::TypeId;
use goesc_ir::{Communication, CompareOp, Expr, ExprKind, LabelId, Select, Stmt, StmtKind, Switch, TypeSwitch, VarId};
use goesc_syntax::Pos;

use super::place::Place;
use super::state::State;
use super::value::Value;
use super::{Certainty, Risk, Turn, TurnKind, Walker};

impl Walker<'_, '_> {
    pub(super) fn stmt(&mut self, stmt: &Stmt) {
        if !self.state.is_live {
            return;
        }
        self.budget -= 1;
        match &stmt.kind {
            StmtKind::Declare(var) => {
                let zero = self.zero(self.ir().vars[*var].ty);
                self.declare(*var, zero);
            }
            StmtKind::Assign { targets, values, .. } => {
                let places = targets.iter().map(|target| self.place(target)).collect();
                self.assign(places, values);
            }
            StmtKind::AssignOk { value, ok, source } => self.assign_ok(value, ok, source),
            StmtKind::Update { target, op, value, site } => {
                let (place, right) = (self.place(target), self.expr(value));
                let left = self.load(&place);
                let result = match site {
                    Some(site) => self.concat(*site, None, &[left, right]),
                    None => self.binary(*op, &left, self.range(&right, value.ty), target.ty),
                };
                self.store(&place, result);
            }
            StmtKind::Expr(expr) => _ = self.expr(expr),
            StmtKind::Send { channel, value } => _ = self.unknown([&**channel, value]),
            StmtKind::Block(stmts) => self.block(stmts),
            StmtKind::If { condition, then, otherwise } => self.branch(stmt.pos, condition, then, otherwise),
            StmtKind::For(it) => self.for_loop(stmt, it),
            StmtKind::Range(it) => self.range_loop(stmt, it),
            StmtKind::Switch(it) => self.switch(it),
            StmtKind::TypeSwitch(it) => self.type_switch(stmt.pos, it),
            StmtKind::Select(it) => self.select(stmt.pos, it),
            StmtKind::Goto(label) | StmtKind::Break(label) | StmtKind::Continue(label) => {
                self.note_return(self.frame.last_results.get(label).copied());
                self.jump(Some(*label));
            }
            // These are handled with the list that they are in.
            StmtKind::Label(_) | StmtKind::Fallthrough => {}
            StmtKind::Return(values) => {
                if !values.is_empty() {
                    let results = self.frame.func.iter().flat_map(|func| &func.results);
                    self.assign(results.map(|&result| self.var(result)).collect(), values);
                }
                self.note_return(self.frame.func.as_ref().and_then(|func| func.results.last().copied()));
                self.jump(None);
            }
            StmtKind::Go(func) => {
                self.unknown([func]);
                self.charge(Risk::Goroutine, stmt.pos, Certainty::Always);
            }
            StmtKind::Defer { func, .. } => self.defer(func, stmt.pos),
        }
    }

    /// Ends the current path, to go on at a label; or, with `None`, to return.
    pub(super) fn jump(&mut self, label: Option<LabelId>) {
        let state = self.leave();
        self.jump_from(state, label);
    }

    pub(super) fn jump_from(&mut self, state: State, label: Option<LabelId>) {
        if state.is_live {
            self.frame.jumps.entry(label).or_default().join(state, &mut self.paths.record);
        }
    }

    /// Takes in the paths that have jumped here.
    pub(super) fn land(&mut self, label: Option<LabelId>) {
        if let Some(state) = self.frame.jumps.remove(&label) {
            self.join(state);
        }
    }

    pub(super) fn panic(&mut self) {
        let found = self.leave().found;
        self.frame.panicked = self.paths.record.either(self.frame.panicked, found);
    }

    /// A call, inlined or not, returns. That is a special case if its `last_result` is an error.
    pub(super) fn note_return(&mut self, last_result: Option<VarId>) {
        let error = last_result.filter(|&last| self.ir().vars[last].ty == TypeId::ERROR && self.state.is_live);
        if error.is_some_and(|error| self.load(&self.var(error)).is_nil() == Some(false)) {
            self.state.tally.mark_special();
        }
    }

    fn assign(&mut self, places: Vec<Place>, values: &[Expr]) {
        let mut values: Vec<_> = values.iter().map(|value| self.expr(value)).collect();
        if values.len() < places.len() {
            values = (0..places.len() as u32).map(|index| values[0].part(&[index]).clone()).collect();
        }
        places.iter().zip(values).for_each(|(place, value)| self.store(place, value));
    }

    fn assign_ok(&mut self, value: &Expr, ok: &Expr, source: &Expr) {
        let (value_place, ok_place) = (self.place(value), self.place(ok));
        let (result, holds) = match &source.kind {
            ExprKind::Assert(operand) => {
                let operand = self.expr(operand);
                self.assert(&operand, source.ty)
            }
            _ => (self.expr(source), None),
        };
        let result = if holds == Some(false) { self.zero(source.ty) } else { result };
        self.store(&value_place, result);
        self.store(&ok_place, holds.into());
    }

    fn branch(&mut self, pos: Pos, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) {
        let mut skipped = self.split(condition);
        if self.state.is_live && skipped.is_live {
            self.turn(pos, TurnKind::Branch { is_taken: true });
            skipped.turn(Turn { pos, kind: TurnKind::Branch { is_taken: false } }, &mut self.paths.record);
        }
        self.block(then);
        let taken = replace(&mut self.state, skipped);
        self.block(otherwise);
        let skipped = replace(&mut self.state, taken);
        self.join(skipped);
    }

    fn switch(&mut self, switch: &Switch) {
        let tag = switch.tag.as_ref().map(|tag| (tag, self.expr(tag)));
        let mut entries = vec![State::default(); switch.clauses.len()];
        for (clause, entry) in switch.clauses.iter().zip(&mut entries) {
            for case in &clause.cases {
                let unmatched = match &tag {
                    Some((tag, value)) => {
                        let other = self.expr(case);
                        self.split_on(CompareOp::Eq, (tag, value), (case, &other))
                    }
                    None => self.split(case),
                };
                entry.join(replace(&mut self.state, unmatched), &mut self.paths.record);
            }
        }
        let default = switch.clauses.iter().position(|clause| clause.cases.is_empty());
        let is_choice = self.end_cases(&mut entries, default, switch.end);
        for (clause, mut entry) in switch.clauses.iter().zip(entries) {
            let at = clause.cases.first().map(|case| case.pos).or(clause.body.first().map(|stmt| stmt.pos));
            if let Some(pos) = at.filter(|_| is_choice) {
                entry.turn(Turn { pos, kind: TurnKind::Case }, &mut self.paths.record);
            }
            self.join(entry);
            self.block(&clause.body);
            if !clause.body.last().is_some_and(|last| matches!(last.kind, StmtKind::Fallthrough)) {
                self.jump(Some(switch.end));
            }
        }
        self.land(Some(switch.end));
    }

    /// Sends the paths that matched no case to the default clause, or past the end. Says if there is a choice of ways.
    fn end_cases(&mut self, entries: &mut [State], default: Option<usize>, end: LabelId) -> bool {
        let is_choice = entries.iter().chain([&self.state]).filter(|state| state.is_live).count() > 1;
        match default {
            Some(index) => entries[index] = self.leave(),
            None => self.jump(Some(end)),
        }
        is_choice
    }

    fn type_switch(&mut self, pos: Pos, switch: &TypeSwitch) {
        let operand = self.expr(&switch.operand);
        let mut entries = vec![State::default(); switch.clauses.len()];
        for (clause, entry) in switch.clauses.iter().zip(&mut entries) {
            for case in &clause.cases {
                let matches = case.map_or(operand.is_nil(), |ty| self.assert(&operand, ty).1);
                let unmatched = self.split_by(matches);
                entry.join(replace(&mut self.state, unmatched), &mut self.paths.record);
            }
        }
        let default = switch.clauses.iter().position(|clause| clause.cases.is_empty());
        let is_choice = self.end_cases(&mut entries, default, switch.end);
        for (clause, entry) in switch.clauses.iter().zip(entries).filter(|(_, entry)| entry.is_live) {
            self.state = entry;
            if is_choice {
                self.turn(clause.body.first().map_or(pos, |stmt| stmt.pos), TurnKind::Case);
            }
            if let Some(var) = clause.var {
                let ty = self.ir().vars[var].ty;
                let value = if self.types().is_interface(ty) { operand.clone() } else { self.assert(&operand, ty).0 };
                self.declare(var, value);
            }
            self.block(&clause.body);
            self.jump(Some(switch.end));
        }
        self.land(Some(switch.end));
    }

    fn select(&mut self, pos: Pos, select: &Select) {
        for clause in &select.clauses {
            match &clause.communication {
                Communication::Send { channel, value } => self.unknown([channel, value]),
                Communication::Receive { channel, .. } => self.unknown([channel]),
                Communication::Default => continue,
            };
        }
        let before = self.leave();
        if select.clauses.is_empty() {
            return self.keep_if_endless(before.found);
        }
        for clause in &select.clauses {
            self.state = before.clone();
            self.turn(clause.body.first().map_or(pos, |stmt| stmt.pos), TurnKind::Case);
            if let Communication::Receive { value, ok, .. } = clause.communication {
                value.into_iter().chain(ok).for_each(|var| self.declare(var, Value::Unknown));
            }
            self.block(&clause.body);
            self.jump(Some(select.end));
        }
        self.land(Some(select.end));
    }
}
