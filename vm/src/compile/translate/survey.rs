//! What must be known of a function, and of the callees that it may expand, before any of it is translated.

use goesc_analysis::{Program, recorded};
use goesc_check::{Checked, Origin, TypeId, TypeKind};
use goesc_ir::{
    BinaryOp, Body, Builtin, Callee, Expr, ExprKind, FuncId, Placement, SiteId, Stmt, StmtKind, VarId, Visit,
};
use hashbrown::{HashMap, HashSet};

use super::builtins::printer;
use super::constants::integer_constant;
use super::expansion::{DEEPEST, LARGEST_IN_LOOP};

/// A callee with a larger value is not expanded, since that would grow every frame of a deep recursion.
const LARGEST_EXPANDED_VALUE: u64 = 256;

#[derive(Default)]
pub struct Survey {
    /// The variables that hold an array with an index that isn't constant, which registers can't offer.
    pub indexed: HashSet<VarId>,
    /// The functions of package `runtime` that the code will call.
    pub helpers: HashMap<&'static str, FuncId>,
    /// The size of each callee that can be expanded.
    pub expandable: HashMap<FuncId, Option<usize>>,
}

impl Survey {
    /// Under `verifies`, a callee's objects must end with a frame of its own.
    pub fn of(program: &mut Program, func: FuncId, verifies: bool) -> Checked<Survey> {
        let mut survey = Survey::default();
        let mut level = vec![Findings::of(program, func, usize::MAX)];
        for depth in 0..=DEEPEST {
            for findings in std::mem::take(&mut level) {
                survey.indexed.extend(findings.indexed);
                survey.find_helpers(program, &findings.helpers)?;
                for callee in findings.callees.into_iter().filter(|_| depth < DEEPEST) {
                    if !survey.expandable.contains_key(&callee) {
                        let small =
                            Findings::of_callee(program, callee)?.filter(|callee| !(verifies && callee.has_objects));
                        survey.expandable.insert(callee, small.as_ref().map(|callee| callee.size));
                        level.extend(small);
                    }
                }
            }
        }
        Ok(survey)
    }

    fn find_helpers(&mut self, program: &mut Program, names: &[&'static str]) -> Checked<()> {
        for &name in names {
            if !self.helpers.contains_key(name) {
                let helper = program.library_func("runtime", name)?;
                self.helpers.insert(name, helper.expect("package runtime has the compiler's helpers"));
            }
        }
        Ok(())
    }
}

/// The most calls that a call of this function can share a frame with in `go` mode, itself included.
pub fn calls_in_a_frame(program: &Program, id: FuncId) -> usize {
    let may_inline = program.options().inlining && !program.ir().funcs[id].no_inline;
    if may_inline && Findings::if_small(program, id).is_some() { DEEPEST + 1 } else { 1 }
}

/// What one body holds.
#[derive(Default)]
struct Findings {
    indexed: Vec<VarId>,
    helpers: Vec<&'static str>,
    callees: Vec<FuncId>,
    size: usize,
    has_objects: bool,
    needs_own_frame: bool,
}

impl Findings {
    /// Stops looking once the body is larger than `limit`.
    fn of(program: &Program, func: FuncId, limit: usize) -> Findings {
        let mut surveyor = Surveyor { program, limit, found: Findings::default() };
        let func = &program.ir().funcs[func];
        func.params.iter().chain(&func.results).for_each(|var| surveyor.declaration(var));
        surveyor.block(func.stmts());
        surveyor.found
    }

    /// `None` if it can't be expanded. A library's body is read for this only if Go's is known to be small.
    fn of_callee(program: &mut Program, id: FuncId) -> Checked<Option<Findings>> {
        let func = &program.ir().funcs[id];
        if !program.options().inlining
            || func.no_inline
            || program.region_plan(id).is_some()
            || matches!(func.body, Body::External)
        {
            return Ok(None);
        }
        let is_built_in = program.checker().origin(func.package) == Origin::BuiltIn;
        let is_small = || is_built_in && recorded::lookup(&func.name).is_some_and(|go| go.cost.is_some());
        if !program.is_prepared(id) && (program.is_user_code(id) || is_small()) {
            program.prepare(id)?;
        }
        Ok(Findings::if_small(program, id))
    }

    fn if_small(program: &Program, id: FuncId) -> Option<Findings> {
        let func = &program.ir().funcs[id];
        if !program.is_prepared(id) || func.has_defer || !func.captures.is_empty() || !matches!(func.body, Body::Go(_))
        {
            return None;
        }
        let found = Findings::of(program, id, LARGEST_IN_LOOP);
        (found.size <= LARGEST_IN_LOOP && !found.needs_own_frame).then_some(found)
    }
}

struct Surveyor<'p, 'a> {
    program: &'p Program<'a>,
    limit: usize,
    found: Findings,
}

impl Surveyor<'_, '_> {
    fn is_array(&self, expr: &Expr) -> bool {
        matches!(self.program.types().underlying_kind(expr.ty), TypeKind::Array { .. })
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
        if op == BinaryOp::Div && self.program.types().basic(operand.ty).is_some_and(|basic| basic.is_complex()) {
            self.found.helpers.push("complex128div");
        }
    }

    /// The frame may have to hold `count` values of the type.
    fn holds(&mut self, ty: TypeId, count: u64) {
        self.found.needs_own_frame |=
            self.program.types().size_of(ty.defaulted()).saturating_mul(count) > LARGEST_EXPANDED_VALUE;
    }

    fn points_to(&mut self, pointer: &Expr, count: u64, site: SiteId) {
        if self.program.ir().sites[site].placement == Placement::Frame {
            self.holds(self.program.types().elem(pointer.ty).expect("it is a pointer or a slice"), count);
        }
    }
}

impl Visit<'_> for Surveyor<'_, '_> {
    fn stmt(&mut self, stmt: &Stmt) {
        if let StmtKind::Update { target, op, .. } = &stmt.kind {
            self.operation(*op, target);
        }
        if self.found.size <= self.limit {
            stmt.walk(self);
        }
    }

    fn declaration(&mut self, &var: &VarId) {
        let var = &self.program.ir().vars[var];
        self.holds(var.ty, 1);
        var.site.iter().for_each(|site| self.site(site));
    }

    fn site(&mut self, &site: &SiteId) {
        self.found.has_objects |= self.program.ir().sites[site].placement == Placement::Frame;
    }

    fn expr(&mut self, expr: &Expr) {
        self.found.size += usize::from(!matches!(expr.kind, ExprKind::Var(_) | ExprKind::Deref(_)));
        match &expr.kind {
            ExprKind::Index(array, index) if self.is_array(array) && integer_constant(index).is_none() => {
                self.found.indexed.extend(self.enclosing_variable(array));
            }
            ExprKind::Binary(op, ..) => self.operation(*op, expr),
            ExprKind::Builtin(Builtin::Panic, _) => self.found.helpers.push("gopanic"),
            ExprKind::Builtin(Builtin::Recover, _) => {
                self.found.helpers.push("gorecover");
                self.found.needs_own_frame = true;
            }
            ExprKind::Builtin(Builtin::Print | Builtin::Println, args) => {
                let printers = args.iter().map(|arg| printer(self.program.types(), arg.ty));
                self.found.helpers.extend(printers.chain(["printstring", "printend"]));
            }
            ExprKind::Call { callee, args } => {
                if let Callee::Static(func) | Callee::Dictionary(func) = *callee {
                    self.found.callees.push(func);
                }
                args.iter().chain([expr]).for_each(|value| self.holds(value.ty, 1));
            }
            ExprKind::StructLiteral(_) | ExprKind::ArrayLiteral(_) => self.holds(expr.ty, 1),
            ExprKind::New { site, .. } => self.points_to(expr, 1, *site),
            ExprKind::SliceLiteral { len, site, .. } => self.points_to(expr, *len, *site),
            ExprKind::MakeSlice { len, cap, site } => {
                self.points_to(expr, integer_constant(cap.as_ref().unwrap_or(len)).unwrap_or(0) as u64, *site);
            }
            _ => {}
        }
        expr.walk(self);
    }
}
