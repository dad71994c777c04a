//! What a body costs the inliner: one for each node of Go's own tree, and more for the calls.

use goesc_check::Types;
use goesc_ir::*;

use super::Pass;
use super::policy::{call_budget, known_callee};
use crate::known::{Known, changes_nothing};

/// A call that isn't inlined.
const CALL: i32 = 57;
/// A call of a parameter or a captured variable, which may turn out to be inlinable once the caller is known.
const PARAMETER_CALL: i32 = 17;
const CLOSURE: i32 = 16;
/// A variable's declaration, and its name there.
const DECLARATION: i32 = 2;
/// Go saves a func value or an interface in a temporary before calling it, if finding it takes a call.
const SAVED_CALLEE: i32 = 5;

pub(super) struct Price {
    pub nodes: i32,
    /// Exact only up to the budget, unless `-m=2` shows it.
    pub cost: i32,
    pub refusal: Option<&'static str>,
}

struct Counter<'c, 'p, 'a> {
    pass: &'c Pass<'p, 'a>,
    known: &'c mut Known,
    func: FuncId,
    nodes: i32,
    refusal: Option<&'static str>,
    /// For each call, the callee if it is known, and the charge unless that would be inlined.
    calls: Vec<(Option<FuncId>, i32)>,
}

impl Pass<'_, '_> {
    pub(super) fn price(&mut self, func: FuncId, budget: i32, refusal: Option<&'static str>) -> Price {
        let mut known = std::mem::take(&mut self.inliner.known);
        let Func { extra_nodes: nodes, has_defer, .. } = self.lowerer.ir.funcs[func];
        let mut counter = Counter { pass: self, known: &mut known, func, nodes, refusal, calls: Vec::new() };
        counter.block(self.lowerer.ir.funcs[func].stmts());
        let Counter { nodes, refusal, calls, .. } = counter;
        self.inliner.known = known;

        let refusal = refusal.or(has_defer.then_some("defer call in range func"));
        if refusal.is_some() {
            return Price { nodes, cost: nodes, refusal };
        }
        let mut cost = nodes;
        for (callee, otherwise) in calls {
            // Callees that can't change the verdict needn't be lowered.
            if cost > budget && !self.explains(func) {
                break;
            }
            let inlined = callee.and_then(|callee| {
                self.cost_of(callee).filter(|&cost| cost <= call_budget(&self.lowerer.ir.funcs[callee], false, false))
            });
            cost = cost.saturating_add(inlined.unwrap_or(otherwise));
        }
        Price { nodes, cost, refusal }
    }
}

impl Counter<'_, '_, '_> {
    fn ir(&self) -> &Ir {
        &self.pass.lowerer.ir
    }

    fn types(&self) -> &Types {
        &self.pass.lowerer.checker.types
    }

    fn count(&mut self, nodes: i32) {
        self.nodes = self.nodes.saturating_add(nodes);
    }

    fn refuse(&mut self, why: &'static str) {
        self.refusal.get_or_insert(why);
    }

    /// The nodes that an expression itself accounts for. Less than none takes back what its operands will count.
    fn own_nodes(&self, expr: &Expr) -> i32 {
        use ExprKind::*;
        match &expr.kind {
            Func(func) => self.name_nodes(*func),
            Closure { .. } => CLOSURE,
            MethodValue { .. } | SliceLiteral { .. } | MakeMap { hint: None, .. } | MakeChan { size: None, .. } => 2,
            Convert(operand) => self.converts(operand, expr).into(),
            // Reading a value as another type, `*(*T)(unsafe.Pointer(&x))`, is nearly free.
            Deref(pointer) => (!matches!(self.unconverted(pointer).kind, AddressOf(_))).into(),
            Field(base, _) if base.implicit && matches!(base.kind, Deref(_)) => 1 - self.own_nodes(base),
            AddressOf(place) if self.is_first_field(place) => -1,
            Slice { operand, low, high, .. } => {
                let from_start = low.as_deref().and_then(crate::patterns::integer) == Some(0);
                let to_end = high.as_ref().is_some_and(|high| match &high.kind {
                    Builtin(goesc_ir::Builtin::Len, args) => is_same_name(&args[0], operand),
                    _ => false,
                });
                1 - i32::from(from_start) - 2 * i32::from(to_end)
            }
            StructLiteral(fields) => 1 + fields.len() as i32,
            MapLiteral { entries, .. } => 1 + entries.len() as i32,
            Builtin(goesc_ir::Builtin::Panic, args) => {
                2 - i32::from(args[0].implicit && matches!(args[0].kind, ToInterface { .. } | Convert(_)))
            }
            Sequence(..) => 0,
            _ => 1,
        }
    }

    /// A method's name is free.
    fn name_nodes(&self, func: FuncId) -> i32 {
        (!self.ir().funcs[func].has_receiver).into()
    }

    /// Whether a conversion takes code.
    fn converts(&self, from: &Expr, to: &Expr) -> bool {
        let types = self.types();
        let is_number = |expr: &Expr| types.basic(expr.ty).is_some_and(|basic| basic.is_numeric());
        match types.is_interface(to.ty) {
            true => {
                from.ty != to.ty && [from, to].iter().any(|expr| types.underlying(expr.ty) != goesc_check::TypeId::ANY)
            }
            false => is_number(from) && is_number(to) && !changes_nothing(types, from.ty, to.ty),
        }
    }

    fn unconverted<'e>(&self, expr: &'e Expr) -> &'e Expr {
        match &expr.kind {
            ExprKind::Convert(operand) if !self.converts(operand, expr) => self.unconverted(operand),
            _ => expr,
        }
    }

    /// Whether `place` is `name.field` at offset 0, so that its address is at hand.
    fn is_first_field(&self, place: &Expr) -> bool {
        let ExprKind::Field(base, index) = &place.kind else { return false };
        let holder = match &base.kind {
            ExprKind::Deref(pointer) if base.implicit => pointer,
            _ => base,
        };
        is_same_name(holder, holder) && self.types().field_offsets(base.ty)[*index as usize] == 0
    }

    fn call(&mut self, callee: &Callee) {
        match callee {
            Callee::Static(func) => {
                self.count(self.name_nodes(*func));
                if !self.ir().funcs[*func].traits.is_cheap_in_go {
                    self.calls.push((Some(*func), CALL));
                }
            }
            Callee::Dictionary(_) => self.calls.push((None, CALL)),
            Callee::Value(value) => {
                self.callee_operand(value);
                let is_input = matches!(value.kind, ExprKind::Var(var)
                    if self.ir().vars[var].owner != self.func || self.ir().funcs[self.func].params.contains(&var));
                let known = known_callee(self.pass.lowerer, self.known, value, self.func);
                self.calls.push((known, if is_input { PARAMETER_CALL } else { CALL }));
            }
            Callee::Interface { receiver, .. } => {
                self.callee_operand(receiver);
                self.count(1);
                self.calls.push((None, CALL));
            }
        }
    }

    fn callee_operand(&mut self, operand: &Expr) {
        self.expr(operand);
        self.count(if operand.has_action() { SAVED_CALLEE } else { 0 });
    }
}

impl<'t> Visit<'t> for Counter<'_, '_, '_> {
    fn expr(&mut self, expr: &'t Expr) {
        self.count(self.own_nodes(expr));
        match &expr.kind {
            ExprKind::Call { callee, args, .. } => {
                self.call(callee);
                args.iter().for_each(|arg| self.expr(arg));
            }
            ExprKind::Builtin(Builtin::Recover, _) => self.refuse("call to recover"),
            _ => expr.walk(self),
        }
    }

    fn stmt(&mut self, stmt: &'t Stmt) {
        let declared = |vars: [Option<VarId>; 2]| vars.iter().flatten().count() as i32 * (DECLARATION + 1);
        self.count(match &stmt.kind {
            StmtKind::Expr(_) | StmtKind::Block(_) | StmtKind::Fallthrough => 0,
            StmtKind::Declare(_) => DECLARATION,
            StmtKind::Range(it) => 1 + declared([it.key, it.value]),
            StmtKind::Switch(it) => 1 + it.clauses.len() as i32,
            StmtKind::TypeSwitch(it) => {
                let nils = it.clauses.iter().flat_map(|clause| &clause.cases).filter(|case| case.is_none());
                (2 + it.clauses.len() + nils.count() + it.clauses.iter().flat_map(|clause| clause.var).count()) as i32
            }
            StmtKind::Select(it) => it.clauses.iter().fold(1, |nodes, clause| match clause.communication {
                Communication::Send { .. } => nodes + 2,
                Communication::Receive { value, ok, .. } => nodes + 3 + declared([value, ok]),
                Communication::Default => nodes + 1,
            }),
            _ => 1,
        });
        match stmt.kind {
            StmtKind::Go(_) => self.refuse("unhandled op GO"),
            StmtKind::Defer { .. } => self.refuse("unhandled op DEFER"),
            _ => {}
        }
        stmt.walk(self);
        self.known.learn(&self.pass.lowerer.ir.vars, &self.pass.lowerer.checker.types, stmt);
    }
}

fn is_same_name(a: &Expr, b: &Expr) -> bool {
    matches!(a.kind, ExprKind::Var(_) | ExprKind::Global(_)) && crate::patterns::same_value(a, b)
}
