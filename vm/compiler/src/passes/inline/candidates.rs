//! Which functions can be inlined, and how large they are. Their trees tell that sooner than their graphs would.

use goesc_analysis::Program;
use goesc_check::{Checked, TypeId};
use goesc_code::Source;
use goesc_ir::{Body, Builtin, Expr, ExprKind, Func, FuncId, FuncKind, Placement, SiteId, Stmt, VarId, Visit};
use goesc_syntax::IdVec;

use super::LARGEST_IN_LOOP;
use crate::translate::{integer_constant, plan_of};

/// A callee with a larger value is not inlined, since that would grow every frame of a deep recursion.
const LARGEST_VALUE: u64 = 256;

/// Remembers the answer for each function that has been prepared.
#[derive(Default)]
pub struct Candidates(IdVec<FuncId, Option<Option<usize>>>);

impl Candidates {
    /// `None` if it can't be inlined. Where frames are poisoned, a callee's objects must end with a frame of its own.
    pub fn size(&mut self, program: &mut Program, id: FuncId, poisons_frames: bool) -> Checked<Option<usize>> {
        if let Some(&Some(known)) = self.0.get(id) {
            return Ok(known);
        }
        let func = &program.ir().funcs[id];
        if func.no_inline || matches!(func.body, Body::External) {
            return Ok(None);
        }
        if !is_worth_measuring(program, id) {
            return Ok(None);
        }
        program.prepare(id)?;
        let size = measure(program, id).filter(|body| !(poisons_frames && body.has_objects)).map(|body| body.size);
        Ok(*self.0.entry(id).insert(size))
    }
}

/// A region belongs to a frame, so a function that has one keeps its own.
pub fn plan_allows(program: &mut Program, source: Source, poisons_frames: bool) -> bool {
    if let Source::Go(func) = source {
        program.plan_entry(func);
    }
    let most_slot_bytes = if poisons_frames { 0 } else { LARGEST_VALUE };
    plan_of(program, source).is_none_or(|plan| plan.own_regions() == 0 && plan.slot_bytes() <= most_slot_bytes)
}

/// Reading a library's body takes time, so only some callees are measured. Which ones must not depend on what has been
/// read so far, since that differs with the code that the index supplies, and inlining shows in the schedule.
fn is_worth_measuring(program: &Program, id: FuncId) -> bool {
    let Func { traits, kind, instance, .. } = program.ir().funcs[id];
    // Whether its callers read it depends on there being an index.
    let is_gos_own = traits.is_standard && !traits.is_embedded && !instance && kind == FuncKind::Declared;
    traits.is_small_in_go || traits.is_external_in_go || !is_gos_own && program.is_read_for_callers(id)
}

/// Whether the function could be inlined if it had no regions.
pub fn is_small(program: &Program, id: FuncId) -> bool {
    program.options().inlining && program.is_prepared(id) && measure(program, id).is_some()
}

fn measure<'p, 'a>(program: &'p Program<'a>, id: FuncId) -> Option<Measurer<'p, 'a>> {
    let func = &program.ir().funcs[id];
    if func.no_inline || func.has_defer || !func.captures.is_empty() || !matches!(func.body, Body::Go(_)) {
        return None;
    }
    let mut body = Measurer { program, size: 0, has_objects: false, needs_own_frame: false };
    func.params.iter().chain(&func.results).for_each(|var| body.declaration(var));
    body.block(func.stmts());
    (body.size <= LARGEST_IN_LOOP && !body.needs_own_frame).then_some(body)
}

struct Measurer<'p, 'a> {
    program: &'p Program<'a>,
    /// It stops counting soon after the largest size that matters.
    size: usize,
    has_objects: bool,
    needs_own_frame: bool,
}

impl Measurer<'_, '_> {
    /// The frame may have to hold `count` values of the type.
    fn holds(&mut self, ty: TypeId, count: u64) {
        self.needs_own_frame |= self.program.types().size_of(ty.defaulted()).saturating_mul(count) > LARGEST_VALUE;
    }

    fn is_in_frame(&self, site: SiteId) -> bool {
        self.program.unplanned_placement(site) == Placement::Frame
    }

    fn points_to(&mut self, pointer: &Expr, count: u64, site: SiteId) {
        if self.is_in_frame(site) {
            self.holds(self.program.types().elem(pointer.ty).expect("it is a pointer or a slice"), count);
        }
    }
}

impl Visit<'_> for Measurer<'_, '_> {
    fn stmt(&mut self, stmt: &Stmt) {
        if self.size <= LARGEST_IN_LOOP {
            stmt.walk(self);
        }
    }

    fn declaration(&mut self, &var: &VarId) {
        let var = &self.program.ir().vars[var];
        self.holds(var.ty, 1);
        var.site.iter().for_each(|site| self.site(site));
    }

    fn site(&mut self, &site: &SiteId) {
        self.has_objects |= self.is_in_frame(site);
    }

    fn expr(&mut self, expr: &Expr) {
        self.size += usize::from(!matches!(expr.kind, ExprKind::Var(_) | ExprKind::Deref(_)));
        match &expr.kind {
            // `recover` counts the frames between itself and the panic.
            ExprKind::Builtin(Builtin::Recover, _) => self.needs_own_frame = true,
            ExprKind::Call { args, .. } => args.iter().chain([expr]).for_each(|value| self.holds(value.ty, 1)),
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
