//! One walk over a prepared function, which lists its sites and its calls.

use std::collections::BTreeMap;

pub use goesc_analysis::Demand;
use goesc_analysis::Program;
use goesc_check::TypeId;
use goesc_ir::{Builtin, Callee, Expr, ExprKind, FuncId, Inlined, SiteId, Stmt, StmtKind, VarId, Visit};
use goesc_syntax::{Pos, Symbol};
use hashbrown::HashMap;

use super::{is_library, is_named};

#[derive(Default)]
pub struct Inventory {
    pub allocations: BTreeMap<SiteId, Allocation>,
    pub calls: Vec<Call>,
    /// The position of each call that has been inlined.
    pub inlined_calls: Vec<Pos>,
    /// Its variables that have names.
    pub declarations: Vec<VarId>,
    /// The variables that stand for the parameters of inlined functions, each with that function.
    pub parameters: HashMap<VarId, FuncId>,
    /// The same for their results.
    pub results: HashMap<VarId, FuncId>,
    /// The name and type of each field that the function selects, by the selector's position.
    pub fields: HashMap<Pos, (Symbol, TypeId)>,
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
    Interface(Symbol),
    Value,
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
            ExprKind::Call { callee, .. } => self.call(expr.pos, callee),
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
        stmt.walk(self);
        self.expr = outside;
    }

    fn declaration(&mut self, &id: &'t VarId) {
        let var = &self.program.ir().vars[id];
        self.found.declarations.extend(is_named(var).then_some(id));
        var.site.into_iter().for_each(|site| self.allocation(site, None));
    }

    fn site(&mut self, &site: &'t SiteId) {
        self.allocation(site, self.expr);
    }
}

impl<'t> Walk<'t, '_> {
    fn call(&mut self, pos: Pos, callee: &Callee) {
        let target = match callee {
            Callee::Static(func) | Callee::Dictionary(func) => CallTarget::Known(*func),
            Callee::Value(_) => CallTarget::Value,
            Callee::Interface { method, .. } => CallTarget::Interface(method.name),
        };
        self.found.calls.push(Call { target, pos, context: self.context });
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

    fn allocation(&mut self, site: SiteId, expr: Option<&Expr>) {
        let ty = match expr.map(|expr| &expr.kind) {
            Some(ExprKind::ToInterface { value, .. }) => value.ty,
            _ => self.program.ir().sites[site].ty,
        };
        let demand = self.program.demand(site, ty, expr.map(|expr| &expr.kind));
        let is_rescued = self.program.is_rescued(site);
        self.found.allocations.insert(site, Allocation { site, demand, is_rescued, ty, context: self.context });
    }
}
