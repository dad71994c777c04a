//! Locals that keep their first value, and what that value is where Go's compiler takes an interest in it.

use std::rc::Rc;

use goesc_check::{Basic, TypeId, Types};
use goesc_ir::{Builtin, Constant, Expr, ExprKind, FuncId, Stmt, StmtKind, Var, VarId};
use goesc_syntax::IdVec;

use crate::go_rules::boxing;

#[derive(Default)]
pub struct Known {
    values: IdVec<VarId, Option<Value>>,
}

#[derive(Clone)]
pub enum Value {
    Constant(Constant),
    /// A declared function, or a closure.
    Func(FuncId),
    /// A struct or array literal of constants, and the function whose variable holds it. Unlike a constant, Go doesn't
    /// follow it into a closure.
    Literal(Rc<Expr>, Option<FuncId>),
    /// A slice literal of this length.
    Slice(u64),
    /// The `len` of one. It counts as a constant only in `make`.
    Length(u64),
}

impl Known {
    /// Takes note of the variables that `stmt` gives their only value.
    pub fn learn(&mut self, vars: &IdVec<VarId, Var>, types: &Types, stmt: &Stmt) {
        let StmtKind::Assign { targets, values, defines: true } = &stmt.kind else { return };
        if targets.len() != values.len() {
            return;
        }
        for (target, value) in targets.iter().zip(values) {
            if let ExprKind::Var(var) = target.kind
                && !vars[var].reassigned
                && !vars[var].address_taken
                && let Some(mut value) = self.value(types, value)
            {
                if let Value::Literal(_, holder) = &mut value {
                    holder.get_or_insert(vars[var].owner);
                }
                *self.values.entry(var) = Some(value);
            }
        }
    }

    pub fn value(&self, types: &Types, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::Constant(constant) => Some(Value::Constant(constant.clone())),
            ExprKind::Func(func) | ExprKind::Closure { func, .. } => Some(Value::Func(*func)),
            ExprKind::StructLiteral(_) | ExprKind::ArrayLiteral(_) => {
                boxing::is_static(expr).then(|| Value::Literal(Rc::new(expr.clone()), None))
            }
            ExprKind::SliceLiteral { len, .. } => Some(Value::Slice(*len)),
            ExprKind::Builtin(Builtin::Len, args) => match self.value(types, &args[0])? {
                Value::Slice(len) => Some(Value::Length(len)),
                _ => None,
            },
            ExprKind::Var(var) => self.values.get(*var)?.clone(),
            ExprKind::Convert(operand) if changes_nothing(types, operand.ty, expr.ty) => self.value(types, operand),
            ExprKind::Inlined(inlined) if inlined.results.len() == 1 => self.values.get(inlined.results[0])?.clone(),
            _ => None,
        }
    }

    /// The function that a func value is sure to be.
    pub fn func(&self, types: &Types, expr: &Expr) -> Option<FuncId> {
        match self.value(types, expr)? {
            Value::Func(func) => Some(func),
            _ => None,
        }
    }
}

/// Whether a conversion only renames the type. One between floats may round, so it never does.
pub fn changes_nothing(types: &Types, from: TypeId, to: TypeId) -> bool {
    let machine_type = |basic| match basic {
        Basic::Int => Basic::Int64,
        Basic::Uint | Basic::Uintptr => Basic::Uint64,
        _ => basic,
    };
    match (types.basic(from), types.basic(to)) {
        (Some(from), Some(to)) => machine_type(from) == machine_type(to) && !to.is_float() && !to.is_complex(),
        (from, to) => from == to,
    }
}
