//! Static data: the literals in the initialiser of a package variable are laid out by Go's compiler.
//!
//! They cost nothing at run time, and `-m` doesn't mention them. What they hold may still be worked out at the start.

use goesc_ir::{Expr, ExprKind, Func, FuncKind, Ir, SiteId, Stmt, StmtKind, StringConversion};
use hashbrown::HashSet;

use crate::patterns::site_of;

pub fn sites(ir: &Ir, func: &Func) -> HashSet<SiteId> {
    let mut found = HashSet::new();
    if func.kind != FuncKind::Initializer {
        return found;
    }
    for stmt in func.stmts() {
        if let StmtKind::Assign { targets, values, .. } = &stmt.kind
            && let ([Expr { kind: ExprKind::Global(_) | ExprKind::Blank, .. }], [value]) = (&targets[..], &values[..])
        {
            collect(ir, value, &mut found);
        }
    }
    found
}

fn collect(ir: &Ir, expr: &Expr, found: &mut HashSet<SiteId>) {
    use ExprKind::*;
    match &expr.kind {
        New { value: Some(x), .. } | ToInterface { value: x, .. } | Convert(x) => collect(ir, x, found),
        StructLiteral(fields) => fields.iter().for_each(|(_, value)| collect(ir, value, found)),
        ArrayLiteral(elements) | SliceLiteral { elements, .. } => {
            elements.iter().for_each(|(_, value)| collect(ir, value, found));
        }
        ConvertString { kind: StringConversion::StringToBytes, value, .. } if matches!(value.kind, Constant(_)) => {}
        Closure { func, .. } if ir.funcs[*func].captures.is_empty() => {}
        Inlined(inlined) => only_value(&inlined.body).into_iter().for_each(|value| collect(ir, value, found)),
        _ => return,
    }
    found.extend(site_of(expr));
}

/// The `x` of an inlined body that is just `return x`.
fn only_value(body: &[Stmt]) -> Option<&Expr> {
    let mut acting = body.iter().filter(|stmt| !matches!(stmt.kind, StmtKind::Declare(_) | StmtKind::Goto(_)));
    match (&acting.next()?.kind, acting.next()) {
        (StmtKind::Block(body), None) => only_value(body),
        (StmtKind::Assign { values, .. }, None) if values.len() == 1 => values.first(),
        _ => None,
    }
}
