//! Regions are planned by the ids of calls and loops, so two copies of one must never share an id.

use std::collections::HashSet;

use goesc_analysis::Options;
use goesc_ir::{ExprKind, StmtKind, for_each_expr, for_each_stmt};

use crate::analyse;

const SOURCE: &str = "package main
//go:noinline
func leaf() {}
func twice() func() { for range 2 { leaf() }; return func() { for i := 0; i < 2; i++ { leaf() } } }
var a, b func()
func main() { a = twice(); b = twice() }";

#[test]
fn each_inlined_copy_of_a_call_or_loop_has_its_own_id() {
    analyse(SOURCE, Options::default(), |program| {
        let (mut calls, mut loops) = (HashSet::new(), HashSet::new());
        for func in program.ir().funcs.values() {
            for_each_expr(func.stmts(), |expr| {
                if let ExprKind::Call { id, .. } = expr.kind {
                    assert!(calls.insert(id), "{}", func.name);
                }
            });
            for_each_stmt(func.stmts(), |stmt| match &stmt.kind {
                StmtKind::For(it) => assert!(loops.insert(it.id), "{}", func.name),
                StmtKind::Range(it) => assert!(loops.insert(it.id), "{}", func.name),
                _ => {}
            });
        }
        // Two of each in `twice` and its closure, and in each of the two copies.
        assert_eq!((calls.len(), loops.len()), (6, 6));
    });
}
