//! Borrowed conversions, and concatenations that are joined into one.
//!
//! The 32-byte buffer of a conversion or concatenation that doesn't escape is what [`Placement::Frame`] means for it.

use goesc_ir::{BinaryOp, Builtin, Callee, Constant, Expr, ExprKind, Placement, Stmt, StmtKind, StringConversion};
use goesc_syntax::Symbol;

use super::limits::LARGEST_ALLOCATION;
use super::{Rule, Rules};
use crate::escape::Verdict;
use crate::patterns::{has_no_effects, same_value};

/// A `[]byte(s)` that is never written to can share the string's bytes.
pub fn is_zero_copy(expr: &Expr, verdict: Verdict) -> bool {
    matches!(expr.kind, ExprKind::ConvertString { kind: StringConversion::StringToBytes, .. })
        && verdict == Verdict::Stays { mutated: false }
}

impl Rules<'_> {
    /// Looks at an expression that is a conversion, or that uses one up before its bytes can change.
    pub(super) fn string_conversions(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::ConvertString { value, site, .. } => {
                if self.escapes.verdict(*site).is_some_and(|verdict| is_zero_copy(expr, verdict)) {
                    self.decide(*site, Placement::Free, Rule::ZeroCopyBytes);
                } else if self.placement(*site) == Placement::Frame && constant_len(value) > LARGEST_ALLOCATION {
                    self.decide(*site, Placement::Heap, Rule::LargeCopy);
                }
            }
            ExprKind::MapIndex { key, site: None, .. } => self.borrow_in_key(key),
            ExprKind::Builtin(Builtin::Delete, args) => self.borrow_in_key(&args[1]),
            ExprKind::Builtin(Builtin::Len, args) if self.optimising => match args[0].kind {
                ExprKind::ConvertString { kind: StringConversion::StringToRunes, site, .. } => {
                    self.decide(site, Placement::Free, Rule::CountedRunes);
                }
                _ => self.borrow(&args[0]),
            },
            ExprKind::Call { callee: Callee::Static(func), args, .. } if self.ir.funcs[*func].traits.copies_strings => {
                args.iter().for_each(|arg| self.borrow(arg));
            }
            ExprKind::Compare(_, x, y) => [x, y].into_iter().for_each(|operand| self.borrow(operand)),
            // Without a part that is surely not empty, the result might be the borrowed string itself.
            ExprKind::Concat { parts, .. } if parts.iter().any(|part| constant_len(part) > 0) => {
                parts.iter().for_each(|part| self.borrow(part));
            }
            _ => {}
        }
    }

    pub(super) fn borrow_for_switch(&mut self, stmt: &Stmt) {
        if let StmtKind::Switch(switch) = &stmt.kind
            && let Some(tag) = &switch.tag
            && switch
                .clauses
                .iter()
                .flat_map(|clause| &clause.cases)
                .all(|case| matches!(case.kind, ExprKind::Constant(_)))
        {
            self.borrow(tag);
        }
    }

    fn borrow_in_key(&mut self, key: &Expr) {
        match &key.kind {
            ExprKind::StructLiteral(fields) => fields.iter().for_each(|(_, field)| self.borrow_in_key(field)),
            ExprKind::ArrayLiteral(elements) => elements.iter().for_each(|(_, element)| self.borrow_in_key(element)),
            _ => self.borrow(key),
        }
    }

    fn borrow(&mut self, operand: &Expr) {
        if let ExprKind::ConvertString { kind: StringConversion::BytesToString, site, .. } = operand.kind {
            self.decide(site, Placement::Free, Rule::BorrowedString);
        }
    }

    /// Notes that `s += x` is on the heap, and turns `s += a + b` into `s = s + a + b`, which makes one string.
    pub(super) fn join_appended_strings(&mut self, stmt: &mut Stmt) {
        let StmtKind::Update { target, op: BinaryOp::Add, value, site: Some(site) } = &mut stmt.kind else { return };
        self.decide(*site, Placement::Heap, Rule::ExtendedString);
        let ExprKind::Concat { parts, .. } = &mut value.kind else { return };
        if !same_value(target, target) {
            return;
        }
        // The calls among the parts come before `s` is read.
        let mut stmts = Vec::new();
        for part in parts.iter_mut().filter(|part| !has_no_effects(part)) {
            let var = self.ir.new_var(Symbol::new(".part"), part.ty, part.pos, self.func);
            let saved = std::mem::replace(part, self.ir.var_expr(var, part.pos));
            self.ir.define(&[var], vec![saved], stmt.pos, &mut stmts);
        }
        let mut before = (**target).clone();
        forget_insertion(&mut before);
        let parts = std::iter::once(before).chain(parts.drain(..)).collect();
        let values = vec![Expr::new(ExprKind::Concat { parts, site: *site }, target.ty, stmt.pos)];
        stmts.push(Stmt::new(StmtKind::Assign { targets: vec![target.take()], values, defines: false }, stmt.pos));
        stmt.kind = StmtKind::Block(stmts);
    }
}

/// 0 for anything but a constant string.
fn constant_len(expr: &Expr) -> u64 {
    if let ExprKind::Constant(Constant::String(text)) = &expr.kind { text.len() as u64 } else { 0 }
}

/// Makes the target of an assignment fit to be read.
fn forget_insertion(place: &mut Expr) {
    if let ExprKind::MapIndex { site, .. } = &mut place.kind {
        *site = None;
    }
}
