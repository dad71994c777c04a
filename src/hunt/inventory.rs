//! One walk over a prepared function, which lists its sites and its calls.

use std::collections::BTreeMap;

use goesc_analysis::{EscapeMode, Program, Rule};
use goesc_check::TypeId;
use goesc_ir::{
    Builtin, Callee, Constant, Expr, ExprKind, FuncId, Inlined, Placement, SiteId, SiteKind, Stmt, StmtKind,
    StringConversion, VarId, Visit,
};
use goesc_syntax::{Pos, Symbol};
use hashbrown::HashMap;

use super::{is_library, is_named};

/// A map's first group, which can be in a frame, holds this many entries.
const ENTRIES_IN_FRAME: i64 = 8;

#[derive(Default)]
pub struct Inventory {
    pub allocations: BTreeMap<SiteId, Allocation>,
    pub calls: Vec<Call>,
    /// The position of each call that has been inlined.
    pub inlined_calls: Vec<Pos>,
    /// Where its variables are declared.
    pub declarations: Vec<Pos>,
    /// The variables that stand for the parameters of inlined functions, each with that function.
    pub parameters: HashMap<VarId, FuncId>,
    /// The same for their results.
    pub results: HashMap<VarId, FuncId>,
    /// The func variables that are assigned only once, each with its value.
    pub func_values: HashMap<VarId, FuncValue>,
    /// The name and type of each field that the function selects, by the selector's position.
    pub fields: HashMap<Pos, (Symbol, TypeId)>,
}

/// When a site uses the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Never,
    Always,
    /// When a slice or a map outgrows the room that it has.
    Growth,
    /// When a size that is known only at run time is too much for a buffer in the frame.
    BySize,
}

/// A call of a library function by the user's code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LibraryCall {
    pub callee: FuncId,
    pub pos: Pos,
}

/// The inlined calls and the `panic` that a site or a call is inside.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// The inlined library call that it is part of.
    pub library: Option<LibraryCall>,
    /// The outermost inlined call that it is part of.
    pub inlined: Option<(FuncId, Pos)>,
    /// It is in the argument of `panic`.
    pub panics: bool,
}

#[derive(Clone, Copy)]
pub struct Allocation {
    pub site: SiteId,
    /// When Go would use the heap here. With `--escape=off`, when that mode does.
    pub demand: Demand,
    /// The mode is `precise`, and it keeps the object in this function's frame or region where Go would not.
    pub is_rescued: bool,
    /// The type of the variable or expression. For a box, that of the value in it.
    pub ty: TypeId,
    pub context: Surroundings,
}

#[derive(Clone, Copy)]
pub struct Call {
    pub target: CallTarget,
    pub pos: Pos,
    pub context: Surroundings,
}

impl Call {
    /// The call's position; or, inside an inlined library function, that of the user's call of the function.
    pub fn users_pos(self) -> Pos {
        self.context.library.map_or(self.pos, |entry| entry.pos)
    }
}

#[derive(Clone, Copy)]
pub enum CallTarget {
    Known(FuncId),
    /// A function that is taken as a value, and so may be called.
    Mentioned(FuncId),
    Interface(Symbol),
    Value(FuncValue),
    /// A func value that is given to a callee, which may call it.
    Passed(FuncValue),
    Goroutine,
}

/// Where a func value comes from.
#[derive(Clone, Copy)]
pub enum FuncValue {
    /// A function that has been [`Target::Mentioned`], or `nil`.
    Mentioned,
    Var(VarId),
    Unknown,
}

impl Inventory {
    pub fn of(program: &Program, func: FuncId) -> Self {
        let func = &program.ir().funcs[func];
        let mut walk = Walk { program, found: Self::default(), context: Surroundings::default(), expr: None };
        func.params.iter().chain(&func.results).for_each(|var| walk.declaration(var));
        walk.block(func.stmts());
        walk.found
    }
}

struct Walk<'t, 'a> {
    program: &'t Program<'a>,
    found: Inventory,
    context: Surroundings,
    /// The innermost expression, which a site belongs to.
    expr: Option<&'t Expr>,
}

impl<'t> Visit<'t> for Walk<'t, '_> {
    fn expr(&mut self, expr: &'t Expr) {
        let outside = (self.expr.replace(expr), self.context);
        match &expr.kind {
            ExprKind::Call { callee, args, .. } => self.call(expr.pos, callee, args),
            ExprKind::Func(func) | ExprKind::Closure { func, .. } | ExprKind::MethodValue { wrapper: func, .. } => {
                self.note(CallTarget::Mentioned(*func), expr.pos);
            }
            ExprKind::Builtin(Builtin::Panic, _) => self.context.panics = true,
            ExprKind::Field(whole, index) => {
                let field = &self.program.types().fields(whole.ty)[*index as usize];
                self.found.fields.insert(expr.pos, (field.name.symbol, expr.ty));
            }
            _ => {}
        }
        match &expr.kind {
            ExprKind::Inlined(inlined) => self.inlined(expr.pos, inlined),
            _ => expr.walk(self),
        }
        (self.expr, self.context) = outside;
    }

    fn stmt(&mut self, stmt: &'t Stmt) {
        let outside = self.expr.take();
        match &stmt.kind {
            StmtKind::Go(_) => self.note(CallTarget::Goroutine, stmt.pos),
            StmtKind::Defer { func, .. } => self.note(CallTarget::Value(self.func_value(func)), stmt.pos),
            StmtKind::Assign { targets, values, .. } if targets.len() == values.len() => {
                for (target, value) in targets.iter().zip(values) {
                    if let (FuncValue::Var(var), true) = (self.func_value(target), self.is_func(value)) {
                        self.found.func_values.insert(var, self.func_value(value));
                    }
                }
            }
            _ => {}
        }
        stmt.walk(self);
        self.expr = outside;
    }

    fn declaration(&mut self, &var: &'t VarId) {
        let var = &self.program.ir().vars[var];
        self.found.declarations.extend(is_named(var).then_some(var.pos));
        var.site.into_iter().for_each(|site| self.allocation(site, None));
    }

    fn site(&mut self, &site: &'t SiteId) {
        self.allocation(site, self.expr);
    }
}

impl<'t> Walk<'t, '_> {
    fn note(&mut self, target: CallTarget, pos: Pos) {
        self.found.calls.push(Call { target, pos, context: self.context });
    }

    fn call(&mut self, pos: Pos, callee: &Callee, args: &[Expr]) {
        let target = match callee {
            Callee::Static(func) | Callee::Dictionary(func) => CallTarget::Known(*func),
            Callee::Value(value) => CallTarget::Value(self.func_value(value)),
            Callee::Interface { method, .. } => CallTarget::Interface(method.name),
        };
        self.note(target, pos);
        for arg in args {
            if self.is_func(arg) {
                self.note(CallTarget::Passed(self.func_value(arg)), pos);
            }
        }
    }

    fn inlined(&mut self, pos: Pos, inlined: &'t Inlined) {
        let (callee, outside) = (inlined.callee, self.context);
        let inside = Surroundings {
            library: is_library(self.program, callee).then(|| outside.library.unwrap_or(LibraryCall { callee, pos })),
            inlined: outside.inlined.or(Some((callee, pos))),
            ..outside
        };
        for stmt in &inlined.arguments {
            self.context = outside;
            if let StmtKind::Declare(var) = stmt.kind {
                self.found.parameters.insert(var, callee);
                self.context = inside;
            }
            self.stmt(stmt);
        }
        self.found.inlined_calls.push(pos);
        self.found.results.extend(inlined.results.iter().map(|&result| (result, callee)));
        self.context = inside;
        self.block(&inlined.body);
    }

    fn is_func(&self, expr: &Expr) -> bool {
        self.program.types().signature(expr.ty).is_some()
    }

    fn func_value(&self, expr: &Expr) -> FuncValue {
        let var = match &expr.kind {
            ExprKind::Zero | ExprKind::Func(_) | ExprKind::Closure { .. } | ExprKind::MethodValue { .. } => {
                return FuncValue::Mentioned;
            }
            ExprKind::Convert(value) | ExprKind::Sequence(_, value) => return self.func_value(value),
            ExprKind::Var(var) => *var,
            ExprKind::Inlined(inlined) if inlined.results.len() == 1 => inlined.results[0],
            _ => return FuncValue::Unknown,
        };
        let declared = &self.program.ir().vars[var];
        if declared.reassigned || declared.address_taken { FuncValue::Unknown } else { FuncValue::Var(var) }
    }

    fn allocation(&mut self, site: SiteId, expr: Option<&Expr>) {
        let ty = match expr.map(|expr| &expr.kind) {
            Some(ExprKind::ToInterface { value, .. }) => value.ty,
            _ => self.program.ir().sites[site].ty,
        };
        let demand = self.demand(site, ty, expr.map(|expr| &expr.kind));
        let is_rescued = self.program.options().escape == EscapeMode::Precise
            && self.program.limit(site).is_some()
            && self.program.precise_placement(site) != Placement::Caller;
        self.found.allocations.insert(site, Allocation { site, demand, is_rescued, ty, context: self.context });
    }

    fn demand(&self, id: SiteId, ty: TypeId, expr: Option<&ExprKind>) -> Demand {
        let (site, types, rule) = (&self.program.ir().sites[id], self.program.types(), self.program.go_rule(id));
        let is_empty = |ty| types.size_of(ty) == 0;
        let takes_no_room = match (site.kind, expr) {
            // Go reuses the records of deferred calls, so its counts don't show them.
            (SiteKind::Defer, _) => true,
            (SiteKind::Variable(_), _) => is_empty(ty),
            (SiteKind::Box, _) => types.size_of(ty) <= 1,
            (_, Some(ExprKind::SliceLiteral { len: 0, .. })) => true,
            (_, Some(ExprKind::MakeSlice { len, cap, .. })) if constant(cap.as_ref().unwrap_or(len)) == Some(0) => true,
            (SiteKind::New | SiteKind::MakeSlice | SiteKind::SliceLiteral, _) => types.elem(ty).is_some_and(is_empty),
            _ => false,
        };
        let placement = if site.placement == Placement::Heap { Placement::Heap } else { self.program.go_placement(id) };
        match placement {
            _ if takes_no_room || placement == Placement::Free || rule == Some(Rule::StaticData) => Demand::Never,
            Placement::Heap if matches!(rule, Some(Rule::MovedSlice { .. })) => Demand::Always,
            _ if matches!(site.kind, SiteKind::Append | SiteKind::MapInsert) => Demand::Growth,
            Placement::Frame => demand_past_frame(site.kind, expr),
            _ => Demand::Always,
        }
    }
}

/// Whether a site that doesn't escape can still need the heap, by outgrowing its buffer in the frame.
fn demand_past_frame(kind: SiteKind, expr: Option<&ExprKind>) -> Demand {
    let entries = |count| if count > ENTRIES_IN_FRAME { Demand::Always } else { Demand::Never };
    match (kind, expr) {
        (_, Some(ExprKind::MakeSlice { len, cap, .. })) if constant(cap.as_ref().unwrap_or(len)).is_none() => {
            Demand::BySize
        }
        (_, Some(ExprKind::MakeMap { hint: Some(hint), .. })) => constant(hint).map_or(Demand::BySize, entries),
        (_, Some(ExprKind::MapLiteral { entries: given, .. })) => entries(given.len() as i64),
        (_, Some(ExprKind::ConvertString { kind: StringConversion::RuneToString, .. })) => Demand::Never,
        (_, Some(ExprKind::ConvertString { value, .. })) if matches!(value.kind, ExprKind::Constant(_)) => {
            Demand::Never
        }
        (SiteKind::Concat | SiteKind::StringConversion, _) => Demand::BySize,
        _ => Demand::Never,
    }
}

fn constant(expr: &Expr) -> Option<i64> {
    if let ExprKind::Constant(Constant::Int(value)) = expr.kind { Some(value) } else { None }
}
