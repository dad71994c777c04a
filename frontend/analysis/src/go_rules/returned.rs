//! Returned slices: one that is built by `append` and handed on at one place starts in the frame, and moves there.
//!
//! Sound because the variable is the only pointer to its buffer: every mention of it but the hand-over keeps no copy, and
//! the hand-over is preceded by a move to the heap. The move is written `s = append(s)`, with [`Rule::MovedSlice`].

use goesc_ir::{Builtin, Callee, Expr, ExprKind, Placement, SiteId, Stmt, StmtKind, VarId, Visit, VisitMut};
use hashbrown::HashMap;

use super::append::fits_buffer;
use super::{Rule, Rules};
use crate::Leaks;

/// An `append` counts 1, and 1 more for each loop around it. Below this, the copy would cost more than it saves.
const LEAST_WEIGHT: u32 = 2;

#[derive(Default)]
struct Slice {
    /// The number of loops around its declaration.
    depth: u32,
    /// Those that add single values.
    appends: Vec<SiteId>,
    weight: u32,
    /// The program could tell a capacity from another, so the slice must grow as it would on the heap.
    shows_capacity: bool,
    is_handed_on: bool,
    /// How many operations under way hold a pointer into it.
    borrows: u32,
    grows_while_borrowed: bool,
    unfit: bool,
}

impl Slice {
    fn qualifies(&self) -> bool {
        // Growing by steps may shift the elements within the buffer.
        let is_safe = !(self.unfit || self.shows_capacity && self.grows_while_borrowed);
        is_safe && self.is_handed_on && !self.appends.is_empty() && self.weight >= LEAST_WEIGHT
    }
}

impl Rules<'_> {
    pub(super) fn start_returned_slices_in_frame(&mut self, body: &mut Vec<Stmt>) {
        let slices: HashMap<_, _> =
            self.appended.iter().filter(|&&var| self.is_private(var)).map(|&var| (var, Slice::default())).collect();
        if slices.is_empty() {
            return;
        }
        let mut uses = Uses { rules: self, slices, depth: 0 };
        uses.block(body);
        let mut slices: Vec<_> = uses.slices.into_iter().collect();
        slices.sort_unstable_by_key(|&(var, _)| var);
        let mut moves = HashMap::new();
        for (var, slice) in slices.iter().filter(|(_, slice)| slice.qualifies()) {
            moves.insert(*var, self.give_buffer(*var, slice));
        }
        if !moves.is_empty() {
            Moves { moves, results: &self.ir.funcs[self.func].results }.block(body);
        }
    }

    /// Whether nothing but the function's own mentions of the variable can read it.
    fn is_private(&self, id: VarId) -> bool {
        let var = &self.ir.vars[id];
        var.owner == self.func
            && !self.facts.is_captured(id)
            && self.is_in_register(id)
            && fits_buffer(self.types, var.ty)
    }

    /// Returns the statement that moves the slice out of the buffer.
    fn give_buffer(&mut self, var: VarId, slice: &Slice) -> Stmt {
        let (buffer, keeps_capacity) = (slice.appends[0], slice.shows_capacity);
        if keeps_capacity {
            slice.appends.iter().for_each(|&site| self.decide(site, Placement::Frame, Rule::SteppedBuffer { buffer }));
        } else {
            self.record(buffer, Placement::Frame, None);
        }
        let like = self.ir.sites[buffer].clone();
        let (pos, site) = (like.pos, self.ir.sites.push(like));
        self.decide(site, Placement::Heap, Rule::MovedSlice { buffer, keeps_capacity });
        let target = self.ir.var_expr(var, pos);
        let moved = ExprKind::Append { slice: Box::new(target.clone()), values: Vec::new(), site };
        let values = vec![Expr::implicit(moved, target.ty, pos)];
        Stmt::new(StmtKind::Assign { targets: vec![target], values, defines: false }, pos)
    }
}

/// Goes past the harmless mentions of each slice. One that gets as far as [`Visit::var`] makes it unfit.
struct Uses<'u, 'r> {
    rules: &'u Rules<'r>,
    slices: HashMap<VarId, Slice>,
    depth: u32,
}

impl Uses<'_, '_> {
    fn tracked(&self, expr: &Expr) -> Option<VarId> {
        if let ExprKind::Var(var) = expr.kind { self.slices.contains_key(&var).then_some(var) } else { None }
    }

    fn slice(&mut self, var: VarId) -> &mut Slice {
        self.slices.get_mut(&var).expect("the variable is tracked")
    }

    /// Visits an operand that may be one of the slices without harm.
    fn read(&mut self, operand: &Expr, shows_capacity: bool) {
        match self.tracked(operand) {
            Some(var) => self.slice(var).shows_capacity |= shows_capacity,
            None => self.expr(operand),
        }
    }

    /// The slice that `place` is an element of, or a part of an element.
    fn holder(&self, place: &Expr) -> Option<VarId> {
        match &place.kind {
            ExprKind::Index(whole, _) => self.tracked(whole).or_else(|| self.holder(whole)),
            ExprKind::Field(whole, _) => self.holder(whole),
            _ => None,
        }
    }

    fn while_borrowed(&mut self, vars: &[VarId], visit: impl FnOnce(&mut Self)) {
        vars.iter().for_each(|&var| self.slice(var).borrows += 1);
        visit(self);
        vars.iter().for_each(|&var| self.slice(var).borrows -= 1);
    }

    fn assign(&mut self, target: &Expr, value: &Expr) {
        let Some(var) = self.tracked(target) else {
            self.expr(target);
            // A conversion, even to a type of the same layout, is no hand-over.
            return if target.ty == value.ty { self.read(value, false) } else { self.expr(value) };
        };
        let depth = self.depth;
        let is_itself = |operand: &Expr| matches!(operand.kind, ExprKind::Var(other) if other == var);
        let slice = self.slice(var);
        match &value.kind {
            ExprKind::Append { slice: operand, values, site } if is_itself(operand) => {
                slice.appends.push(*site);
                slice.grows_while_borrowed |= slice.borrows > 0;
                slice.weight += 1 + depth.saturating_sub(slice.depth);
                values.iter().for_each(|value| self.expr(value));
            }
            ExprKind::AppendSlice { slice: operand, tail, .. } if is_itself(operand) => {
                slice.weight += 1 + depth.saturating_sub(slice.depth);
                self.expr(tail);
            }
            ExprKind::Slice { operand, low, high, max: None } if is_itself(operand) => {
                slice.shows_capacity = true;
                slice.unfit |= slice.borrows > 0;
                [low, high].into_iter().flatten().for_each(|bound| self.expr(bound));
            }
            _ => {
                let is_literal = matches!(value.kind, ExprKind::SliceLiteral { .. });
                slice.shows_capacity |= is_literal;
                slice.unfit |= slice.borrows > 0 || !is_literal && !is_bare_nil(value);
                self.expr(value);
            }
        }
    }

    /// Visits `stmt`, which may hand on some of the slices.
    fn hand_on(&mut self, stmt: &Stmt, visit: impl FnOnce(&mut Self)) {
        let mut vars = handed_on(stmt, &self.rules.ir.funcs[self.rules.func].results);
        vars.retain(|var| self.slices.contains_key(var));
        let weights: Vec<u32> = vars.iter().map(|&var| self.slice(var).weight).collect();
        visit(self);
        for (var, weight) in vars.into_iter().zip(weights) {
            let depth = self.depth;
            let slice = self.slice(var);
            let is_second = std::mem::replace(&mut slice.is_handed_on, true);
            slice.unfit |= is_second || depth > slice.depth || slice.borrows > 0 || slice.weight != weight;
        }
    }

    fn return_values(&mut self, stmt: &Stmt, values: &[Expr]) {
        let ir = &*self.rules.ir;
        let results = &ir.funcs[self.rules.func].results;
        self.hand_on(stmt, |this| {
            for (value, &result) in values.iter().zip(results) {
                if value.ty == ir.vars[result].ty { this.read(value, false) } else { this.expr(value) }
            }
        });
    }
}

impl Visit<'_> for Uses<'_, '_> {
    fn var(&mut self, var: &VarId) {
        if let Some(slice) = self.slices.get_mut(var) {
            slice.unfit = true;
        }
    }

    fn declaration(&mut self, var: &VarId) {
        if let Some(slice) = self.slices.get_mut(var) {
            slice.depth = self.depth;
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Assign { targets, values, .. } => {
                let written: Vec<_> = targets.iter().filter_map(|target| self.holder(target)).collect();
                self.while_borrowed(&written, |this| {
                    if targets.len() != values.len() {
                        return stmt.walk(this);
                    }
                    this.hand_on(stmt, |this| {
                        targets.iter().zip(values).for_each(|(target, value)| this.assign(target, value));
                    });
                });
            }
            StmtKind::Update { target, .. } | StmtKind::AssignOk { value: target, .. } => {
                self.while_borrowed(self.holder(target).as_slice(), |this| stmt.walk(this));
            }
            StmtKind::Return(values) => self.return_values(stmt, values),
            StmtKind::For(_) => {
                self.depth += 1;
                stmt.walk(self);
                self.depth -= 1;
            }
            StmtKind::Range(range) => {
                self.read(&range.operand, false);
                self.depth += 1;
                range.value.iter().for_each(|var| self.declaration(var));
                self.while_borrowed(self.tracked(&range.operand).as_slice(), |this| this.block(&range.body));
                self.depth -= 1;
            }
            _ => stmt.walk(self),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Builtin(builtin @ (Builtin::Len | Builtin::Cap), args) => {
                self.read(&args[0], *builtin == Builtin::Cap);
            }
            ExprKind::Index(slice, index) => {
                self.read(slice, false);
                self.expr(index);
            }
            ExprKind::AddressOf(place) => {
                self.holder(place).iter().for_each(|var| self.var(var));
                expr.walk(self);
            }
            ExprKind::Call { callee: Callee::Static(func), args, .. } => {
                let summary = self.rules.escapes.summary(*func).unwrap_or_default();
                for (index, arg) in args.iter().enumerate() {
                    if summary.get(index) == Some(&Leaks::default()) { self.read(arg, true) } else { self.expr(arg) }
                }
            }
            _ => expr.walk(self),
        }
    }
}

/// `nil`, but not `[]T(nil)`.
fn is_bare_nil(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Zero)
}

/// The variables whose values `stmt` copies as they are: the `s` of `t = s` or `return s`. A bare `return` hands on
/// the function's `results`.
fn handed_on(stmt: &Stmt, results: &[VarId]) -> Vec<VarId> {
    let values = match &stmt.kind {
        StmtKind::Return(values) if values.is_empty() => return results.to_vec(),
        StmtKind::Return(values) | StmtKind::Assign { values, .. } => values,
        _ => return Vec::new(),
    };
    values.iter().filter_map(|value| if let ExprKind::Var(var) = value.kind { Some(var) } else { None }).collect()
}

/// Puts each slice's move to the heap before the one statement that hands the slice on.
struct Moves<'f> {
    moves: HashMap<VarId, Stmt>,
    results: &'f [VarId],
}

impl VisitMut for Moves<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        stmt.walk_mut(self);
        let mut vars = handed_on(stmt, self.results);
        vars.sort_unstable();
        let mut stmts: Vec<_> = vars.iter().filter_map(|var| self.moves.remove(var)).collect();
        if !stmts.is_empty() {
            stmts.push(Stmt::new(std::mem::replace(&mut stmt.kind, StmtKind::Fallthrough), stmt.pos));
            stmt.kind = StmtKind::Block(stmts);
        }
    }
}
