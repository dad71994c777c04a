//! Merged variables: small pointer-free variables that move to the heap in one basic block share one object.
//!
//! The blocks are those of Go's compiler, which starts a new one at every branch, the hidden ones of run-time checks
//! included, but not at a call. Any run of declarations without a branch between them would be sound.

use goesc_check::{Basic, TypeId, TypeKind, Types};
use goesc_ir::{BinaryOp, Builtin, Expr, ExprKind, Placement, SiteId, SiteKind, Stmt, StmtKind, VarId, Visit};

use super::{Rule, Rules};
use crate::patterns::integer;

const LARGEST_OBJECT: u64 = 16;

impl Rules<'_> {
    pub(super) fn merge_variables(&mut self, signature: &[VarId], body: &[Stmt]) {
        if self.sites.iter().filter(|&&site| self.can_merge(site)).nth(1).is_some() {
            let mut blocks = Blocks { rules: self, pending: Vec::new() };
            signature.iter().for_each(|var| blocks.declaration(var));
            blocks.straight(body);
            blocks.end();
        }
    }

    fn can_merge(&self, id: SiteId) -> bool {
        let site = &self.ir.sites[id];
        matches!(site.kind, SiteKind::Variable(_))
            && self.placement(id) == Placement::Heap
            && !self.types.has_pointers(site.ty)
            && (1..LARGEST_OBJECT).contains(&self.size_of(id))
    }

    fn size_of(&self, site: SiteId) -> u64 {
        self.types.size_of(self.ir.sites[site].ty)
    }
}

struct Blocks<'b, 'r> {
    rules: &'b mut Rules<'r>,
    /// The variables of the object that is being filled, in the order of their declarations.
    pending: Vec<SiteId>,
}

impl Blocks<'_, '_> {
    fn filled(&self) -> u64 {
        self.pending.iter().map(|&site| self.rules.size_of(site)).sum()
    }

    fn end(&mut self) {
        if let [host, _, ..] = self.pending[..] {
            let (size, mut offset, rules) = (self.filled() as u8, 0, &mut *self.rules);
            self.pending.sort_by_key(|&site| std::cmp::Reverse(rules.types.align_of(rules.ir.sites[site].ty)));
            for &site in &self.pending {
                rules.decide(site, Placement::Heap, Rule::MergedVariable { host, offset, size });
                offset += rules.size_of(site) as u8;
            }
        }
        self.pending.clear();
    }

    fn straight(&mut self, stmts: &[Stmt]) {
        stmts.iter().for_each(|stmt| self.stmt(stmt));
    }
}

impl Visit<'_> for Blocks<'_, '_> {
    fn declaration(&mut self, &var: &VarId) {
        if let Some(site) = self.rules.ir.vars[var].site.filter(|&site| self.rules.can_merge(site)) {
            if self.filled() + self.rules.size_of(site) > LARGEST_OBJECT {
                self.end();
            }
            self.pending.push(site);
        }
    }

    /// A branch of a statement.
    fn block(&mut self, block: &[Stmt]) {
        self.end();
        self.straight(block);
        self.end();
    }

    fn stmt(&mut self, stmt: &Stmt) {
        use StmtKind::*;
        match &stmt.kind {
            Block(stmts) => self.straight(stmts),
            Declare(_) | Assign { .. } | AssignOk { .. } | Expr(_) | Send { .. } | Go(_) => stmt.walk(self),
            Update { op, value, .. } => {
                stmt.walk(self);
                if is_checked(self.rules.types, *op, value) {
                    self.end();
                }
            }
            Range(range) => {
                self.expr(&range.operand);
                self.end();
                range.key.iter().chain(&range.value).for_each(|var| self.declaration(var));
                self.straight(&range.body);
                self.end();
            }
            // Parts of these run only sometimes, or more than once.
            For(_) | Switch(_) | TypeSwitch(_) | Select(_) => {
                self.end();
                stmt.walk(&mut Apart(self));
            }
            _ => {
                stmt.walk(self);
                self.end();
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::And(x, y) | ExprKind::Or(x, y) => {
                self.expr(x);
                Apart(self).expr(y);
            }
            ExprKind::Sequence(stmts, value) => {
                self.straight(stmts);
                self.expr(value);
            }
            ExprKind::Inlined(inlined) => {
                self.straight(&inlined.arguments);
                self.straight(&inlined.body);
                self.end();
            }
            _ => {
                expr.walk(self);
                if branches(self.rules.types, expr) {
                    self.end();
                }
            }
        }
    }
}

/// Gives each part of a statement blocks of its own.
struct Apart<'a, 'b, 'r>(&'a mut Blocks<'b, 'r>);

impl Visit<'_> for Apart<'_, '_, '_> {
    fn block(&mut self, block: &[Stmt]) {
        self.0.block(block);
    }

    fn expr(&mut self, expr: &Expr) {
        self.0.end();
        self.0.expr(expr);
        self.0.end();
    }
}

/// Whether Go's code for the operation itself has a branch.
fn branches(types: &Types, expr: &Expr) -> bool {
    let kind = |ty: TypeId| types.underlying_kind(ty);
    match &expr.kind {
        ExprKind::Index(x, index) => integer(index).is_none() || !matches!(kind(x.ty), TypeKind::Array { .. }),
        ExprKind::Slice { low, high, max, .. } => low.is_some() || high.is_some() || max.is_some(),
        ExprKind::Binary(op, _, y) => is_checked(types, *op, y),
        ExprKind::Compare(_, x, y) => {
            let is_compound = matches!(kind(x.ty), TypeKind::Interface(_) | TypeKind::Basic(Basic::String));
            is_compound && !matches!(y.kind, ExprKind::Zero)
        }
        ExprKind::Builtin(Builtin::Len | Builtin::Cap, args) => {
            matches!(kind(args[0].ty), TypeKind::Map { .. } | TypeKind::Chan { .. })
        }
        ExprKind::Builtin(builtin, _) => {
            matches!(builtin, Builtin::Min | Builtin::Max | Builtin::Copy | Builtin::Panic)
        }
        ExprKind::Convert(x) => types.is_interface(x.ty),
        ExprKind::Assert(_)
        | ExprKind::SliceToArrayPointer(_)
        | ExprKind::Append { .. }
        | ExprKind::AppendSlice { .. } => true,
        _ => false,
    }
}

/// Whether the right operand is checked for zero, or for being negative.
fn is_checked(types: &Types, op: BinaryOp, right: &Expr) -> bool {
    let basic = if integer(right).is_some() { None } else { types.basic(right.ty) };
    match op {
        BinaryOp::Div | BinaryOp::Rem => basic.is_some_and(Basic::is_integer),
        BinaryOp::Shl | BinaryOp::Shr => basic.is_some_and(Basic::is_signed),
        _ => false,
    }
}
