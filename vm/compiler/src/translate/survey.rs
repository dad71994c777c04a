//! What must be known of a function before any of it is translated.

use goesc_analysis::Program;
use goesc_check::{Checked, TypeKind, Types};
use goesc_ir::{BinaryOp, Builtin, Expr, ExprKind, FuncId, Stmt, StmtKind, VarId, Visit};
use hashbrown::{HashMap, HashSet};

use super::builtins::printer;
use super::constants::integer_constant;

#[derive(Default)]
pub struct Survey {
    /// The variables that can't live in registers, though they are small and their addresses aren't taken. An array
    /// with an index that isn't constant is one.
    pub in_memory: HashSet<VarId>,
    /// The functions of package `runtime` that the code will call.
    pub helpers: HashMap<&'static str, FuncId>,
}

impl Survey {
    pub fn of(program: &mut Program, id: FuncId) -> Checked<Survey> {
        program.prepare(id)?;
        let func = &program.ir().funcs[id];
        let mut surveyor = Surveyor { types: program.types(), in_memory: HashSet::new(), helpers: Vec::new() };
        surveyor.block(func.stmts());
        if func.has_defer {
            // A recovered panic returns the results as they were at that instruction, which only memory can say.
            surveyor.in_memory.extend(&func.results);
        }
        let mut survey = Survey { in_memory: surveyor.in_memory, helpers: HashMap::new() };
        for name in surveyor.helpers {
            if !survey.helpers.contains_key(name) {
                let helper = program.library_func("runtime", name)?;
                survey.helpers.insert(name, helper.expect("package runtime has the compiler's helpers"));
            }
        }
        Ok(survey)
    }
}

struct Surveyor<'p> {
    types: &'p Types,
    in_memory: HashSet<VarId>,
    helpers: Vec<&'static str>,
}

impl Surveyor<'_> {
    fn is_array(&self, expr: &Expr) -> bool {
        matches!(self.types.underlying_kind(expr.ty), TypeKind::Array { .. })
    }

    fn enclosing_variable(&self, expr: &Expr) -> Option<VarId> {
        match &expr.kind {
            ExprKind::Var(var) => Some(*var),
            ExprKind::Field(whole, _) => self.enclosing_variable(whole),
            ExprKind::Index(whole, _) if self.is_array(whole) => self.enclosing_variable(whole),
            _ => None,
        }
    }

    fn operation(&mut self, op: BinaryOp, operand: &Expr) {
        if op == BinaryOp::Div && self.types.basic(operand.ty).is_some_and(|basic| basic.is_complex()) {
            self.helpers.push("complex128div");
        }
    }
}

impl Visit<'_> for Surveyor<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        if let StmtKind::Update { target, op, .. } = &stmt.kind {
            self.operation(*op, target);
        }
        stmt.walk(self);
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Index(array, index) if self.is_array(array) && integer_constant(index).is_none() => {
                self.in_memory.extend(self.enclosing_variable(array));
            }
            ExprKind::Binary(op, ..) => self.operation(*op, expr),
            ExprKind::Builtin(Builtin::Panic, _) => self.helpers.push("gopanic"),
            ExprKind::Builtin(Builtin::Recover, _) => self.helpers.push("gorecover"),
            ExprKind::Builtin(Builtin::Print | Builtin::Println, args) => {
                let printers = args.iter().map(|arg| printer(self.types, arg.ty));
                self.helpers.extend(printers.chain(["printstring", "printend"]));
            }
            _ => {}
        }
        expr.walk(self);
    }
}
