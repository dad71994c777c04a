//! `switch` on values and on types.

use goesc_ir::{Constant, Expr, ExprKind, StmtKind, Switch, TypeSwitch};

use super::Translator;
use super::constants::integer_constant;
use super::value::Value;
use goesc_code::Op;
use goesc_code::graph::{Arg, BlockId};

/// Up to this many constants are tried one by one.
const MOST_TRIED_IN_TURN: usize = 3;
/// A table may have this many entries for each case, or [`SMALL_TABLE`] in all.
const ENTRIES_PER_CASE: u64 = 8;
const SMALL_TABLE: u64 = 256;

fn string_len(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        ExprKind::Constant(Constant::String(text)) => Some(text.len() as i64),
        _ => None,
    }
}

impl Translator<'_, '_> {
    pub(super) fn switch(&mut self, switch: &Switch) {
        let end = self.label(switch.end);
        let bodies: Vec<BlockId> = switch.clauses.iter().map(|_| self.builder.block()).collect();
        let default =
            switch.clauses.iter().position(|clause| clause.cases.is_empty()).map_or(end, |index| bodies[index]);
        let cases = switch
            .clauses
            .iter()
            .zip(&bodies)
            .flat_map(|(clause, &body)| clause.cases.iter().map(move |case| (case, body)));
        let cases: Vec<(&Expr, BlockId)> = cases.collect();
        match &switch.tag {
            Some(tag) => self.select_by_tag(tag, cases, default),
            None => {
                for (case, body) in cases {
                    let next = self.builder.block();
                    self.condition(case, body, next);
                    self.builder.start(next);
                }
                self.builder.jump(default);
            }
        }
        for (clause, body) in switch.clauses.iter().zip(bodies) {
            self.builder.start(body);
            self.statements(&clause.body);
            if !clause.body.last().is_some_and(|last| matches!(last.kind, StmtKind::Fallthrough)) {
                self.builder.jump(end);
            }
        }
        self.builder.start(end);
    }

    fn select_by_tag(&mut self, tag: &Expr, mut cases: Vec<(&Expr, BlockId)>, default: BlockId) {
        let value = self.evaluate(tag);
        let value = self.snapshot(value, tag.ty);
        if let Some(constants) =
            cases.iter().map(|&(case, body)| Some((integer_constant(case)?, body))).collect::<Option<Vec<_>>>()
            && !constants.is_empty()
        {
            return self.dispatch(value.words()[0], constants, default);
        }
        if cases.len() <= MOST_TRIED_IN_TURN || cases.iter().any(|(case, _)| string_len(case).is_none()) {
            return self.try_in_turn(tag, &value, &cases, default);
        }
        cases.sort_by_key(|(case, _)| string_len(case));
        let groups = cases.chunk_by(|a, b| string_len(a.0) == string_len(b.0));
        let by_len: Vec<_> =
            groups.clone().filter_map(|group| Some((string_len(group[0].0)?, self.builder.block()))).collect();
        self.dispatch(value.words()[1], by_len.clone(), default);
        for (group, (len, block)) in groups.zip(by_len) {
            self.builder.start(block);
            self.try_in_turn(tag, &[value.words()[0], Arg::Const(len as u64)].into(), group, default);
        }
    }

    fn try_in_turn(&mut self, tag: &Expr, value: &Value, cases: &[(&Expr, BlockId)], default: BlockId) {
        for &(case, body) in cases {
            let (next, candidate) = (self.builder.block(), self.evaluate(case));
            self.branch_on_equality(tag.ty.defaulted(), value, &candidate, body, next);
            self.builder.start(next);
        }
        self.builder.jump(default);
    }

    /// Goes to the first block whose constant is `word`.
    fn dispatch(&mut self, word: Arg, mut cases: Vec<(i64, BlockId)>, default: BlockId) {
        cases.sort_by_key(|case| case.0);
        cases.dedup_by_key(|case| case.0);
        self.search(word, &cases, default);
    }

    fn search(&mut self, word: Arg, cases: &[(i64, BlockId)], default: BlockId) {
        if cases.len() <= MOST_TRIED_IN_TURN {
            cases
                .iter()
                .for_each(|&(case, body)| self.builder.jump_if(Op::JumpEq, word, Arg::Const(case as u64), body));
            return self.builder.jump(default);
        }
        let (least, greatest) = (cases[0].0, cases[cases.len() - 1].0);
        let room = SMALL_TABLE.max(ENTRIES_PER_CASE * cases.len() as u64);
        // A table that starts at zero needs no subtraction.
        if let Some(first) = [0, least].into_iter().find(|&first| first <= least && greatest.abs_diff(first) < room) {
            let count = greatest.abs_diff(first) + 1;
            let mut targets = vec![default; count as usize + 1];
            cases.iter().for_each(|&(case, body)| targets[case.abs_diff(first) as usize] = body);
            let index = self.builder.word(Op::Sub, &[word, Arg::Const(first as u64)]);
            return self.builder.terminate(Op::JumpTable, &[index, count.into()], &targets);
        }
        let ((lower, upper), in_upper) = (cases.split_at(cases.len() / 2), self.builder.block());
        self.builder.jump_unless(Op::JumpLt, word, Arg::Const(upper[0].0 as u64), in_upper);
        self.search(word, lower, default);
        self.builder.start(in_upper);
        self.search(word, upper, default);
    }

    pub(super) fn type_switch(&mut self, switch: &TypeSwitch) {
        let end = self.label(switch.end);
        let value = self.evaluate(&switch.operand);
        let interface: [Arg; 2] = self.snapshot(value, switch.operand.ty).split();
        let bodies: Vec<BlockId> = switch.clauses.iter().map(|_| self.builder.block()).collect();
        let mut default = end;
        for (clause, &body) in switch.clauses.iter().zip(&bodies) {
            if clause.cases.is_empty() {
                default = body;
            }
            for &case in &clause.cases {
                let next = self.builder.block();
                match case {
                    Some(ty) => self.require_type(interface[0], ty, next),
                    None => self.builder.jump_unless(Op::JumpEq, interface[0], Arg::ZERO, next),
                }
                self.builder.jump(body);
                self.builder.start(next);
            }
        }
        self.builder.jump(default);
        for (clause, body) in switch.clauses.iter().zip(bodies) {
            self.builder.start(body);
            if let Some(var) = clause.var {
                let value = self.unboxed(interface, self.ir.vars[var].ty);
                self.define(var, &value);
            }
            self.statements(&clause.body);
            self.builder.jump(end);
        }
        self.builder.start(end);
    }
}
