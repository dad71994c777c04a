//! The walk that comes before escape analysis: finds a function's closures, callees and loops made with `goto`, and
//! puts constants in place of the locals that stand for them.

use goesc_check::Types;
use goesc_ir::{Body, Callee, Expr, ExprKind, Func, FuncId, Ir, LabelId, Stmt, StmtKind, VarId, VisitMut};
use goesc_syntax::{IdVec, Pos};
use hashbrown::{HashMap, HashSet};

use crate::go_rules::literals;
use crate::known::Known;

/// What the surveys so far have found.
#[derive(Default)]
pub struct Facts {
    pub known: Known,
    parents: IdVec<FuncId, Option<FuncId>>,
    captured: IdVec<VarId, bool>,
    first_uses: HashMap<(FuncId, VarId), Pos>,
    loop_labels: HashSet<(FuncId, LabelId)>,
}

/// A top-level function and what it refers to.
#[derive(Default)]
pub struct Family {
    /// The function, then its closures, parents first.
    pub members: Vec<FuncId>,
    /// The functions that it calls or names, in order, with repeats.
    pub references: Vec<Reference>,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub func: FuncId,
    /// The analysis needs its summary.
    pub called: bool,
}

impl Facts {
    pub fn survey(&mut self, ir: &mut Ir, types: &Types, func: FuncId) -> Family {
        let mut survey = Survey { facts: self, ir, types, family: Family::default(), func, labels: HashSet::new() };
        survey.function(func);
        survey.family
    }

    /// The function that makes a closure.
    pub fn parent(&self, func: FuncId) -> Option<FuncId> {
        *self.parents.get(func)?
    }

    pub fn is_captured(&self, var: VarId) -> bool {
        self.captured.get(var) == Some(&true)
    }

    /// Where a closure first mentions a variable that it captures.
    pub fn first_use(&self, closure: FuncId, var: VarId) -> Option<Pos> {
        self.first_uses.get(&(closure, var)).copied()
    }

    /// Whether a `goto` leads back to the label.
    pub fn starts_loop(&self, func: FuncId, label: LabelId) -> bool {
        self.loop_labels.contains(&(func, label))
    }
}

/// Whether a closure is analysed apart from its parent, like a declared function: it captures nothing.
pub fn stands_alone(closure: &Func) -> bool {
    closure.captures.is_empty() && !closure.holds_dictionary
}

struct Survey<'s> {
    facts: &'s mut Facts,
    ir: &'s mut Ir,
    types: &'s Types,
    family: Family,
    func: FuncId,
    /// The labels that have been passed.
    labels: HashSet<(FuncId, LabelId)>,
}

impl Survey<'_> {
    fn function(&mut self, func: FuncId) {
        self.family.members.push(func);
        let Body::Go(body) = &mut self.ir.funcs[func].body else { return };
        let mut body = std::mem::take(body);
        let outer = std::mem::replace(&mut self.func, func);
        self.block(&mut body);
        self.func = outer;
        self.ir.funcs[func].body = Body::Go(body);
    }

    fn closure(&mut self, func: FuncId) {
        *self.facts.parents.entry(func) = Some(self.func);
        for &var in &self.ir.funcs[func].captures {
            *self.facts.captured.entry(var) = true;
        }
        self.function(func);
    }

    fn refer(&mut self, func: FuncId, called: bool) {
        if self.facts.parent(func).is_none() {
            self.family.references.push(Reference { func, called });
        }
    }
}

impl VisitMut for Survey<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        stmt.walk_mut(self);
        match stmt.kind {
            StmtKind::Label(label) => drop(self.labels.insert((self.func, label))),
            StmtKind::Goto(label) if self.labels.contains(&(self.func, label)) => {
                self.facts.loop_labels.insert((self.func, label));
            }
            _ => self.facts.known.learn(&self.ir.vars, self.types, stmt),
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        expr.walk_mut(self);
        match &expr.kind {
            ExprKind::Var(var) if self.ir.vars[*var].owner != self.func => {
                self.facts.first_uses.entry((self.func, *var)).or_insert(expr.pos);
            }
            ExprKind::Closure { func, .. } if stands_alone(&self.ir.funcs[*func]) => self.refer(*func, false),
            ExprKind::Closure { func, .. } => self.closure(*func),
            ExprKind::Func(func) => self.refer(*func, false),
            ExprKind::MethodValue { wrapper: func, .. } | ExprKind::Call { callee: Callee::Static(func), .. } => {
                self.refer(*func, true);
            }
            ExprKind::Call { callee: Callee::Value(value), .. } => {
                if let Some(func) = self.facts.known.func(self.types, value) {
                    self.refer(func, true);
                }
            }
            _ => literals::propagate(&self.facts.known, self.types, expr),
        }
    }
}
