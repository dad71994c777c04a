//! Regions, which only `precise` mode has.
//!
//! A site with a region is translated as if it used the heap. Afterwards, each instruction that allocates for it is
//! put between two `Divert`s, so the runtime's own code for slices, strings and maps serves both.
//!
//! A region is opened at its first use, emptied at the head of its loop, and closed at the return. A call passes one,
//! or zero, in a hidden word after its other arguments.

use goesc_analysis::{EscapeMode, Region, RegionPlan, passes_region};
use goesc_check::TypeId;
use goesc_ir::{Callee, FuncId, SiteId, Stmt};

use super::Translator;
use super::value::Values;
use crate::bytecode::{Effect, Op, Operand, Outcome};
use crate::compile::graph::{Arg, Args, Inst, Reg};

#[derive(Default)]
pub struct Regions<'t> {
    /// That of the function being compiled. No function with a plan is expanded in another.
    plan: Option<&'t RegionPlan>,
    /// Each is zero until its region is opened.
    own: Vec<Reg>,
    callers: Option<Reg>,
}

impl Regions<'_> {
    /// The register that names a region, and the instruction that must come before its use.
    fn register(&self, region: Region, before: &mut impl FnMut(Op, &[Arg], &[Reg])) -> Arg {
        match region {
            Region::Callers => self.callers.map_or(Arg::ZERO, Arg::Reg),
            Region::Own(number) => {
                let reg = self.own[number as usize];
                before(Op::OpenRegion, &[reg.into()], &[reg]);
                reg.into()
            }
        }
    }

    fn of_instruction(&self, inst: &Inst) -> Option<Region> {
        let info = inst.op.info();
        let index = info.inputs.iter().position(|&input| input == Operand::Site)?;
        let site = SiteId(inst.args[index].constant()? as u32);
        self.plan?.of_site(site).filter(|_| info.effect == Effect::Allocates)
    }

    /// Adds `inst` to `out`, with what its region calls for.
    fn rewrite(&self, inst: Inst, out: &mut Vec<Inst>) {
        let mut emit = |op, args: &[Arg], outs: &[Reg]| out.push(Inst::new(op, args, outs, inst.at));
        let Some(region) = self.of_instruction(&inst) else {
            if inst.op.info().outcome == Outcome::Leave && inst.op != Op::Unreachable && !self.own.is_empty() {
                emit(Op::CloseRegions, &[], &[]);
            }
            return out.push(inst);
        };
        let region = self.register(region, &mut emit);
        if inst.op == Op::New {
            return emit(Op::NewInRegion, &[region, inst.args[0], inst.args[1]], &inst.outs);
        }
        emit(Op::Divert, &[region], &[]);
        emit(inst.op, &inst.args, &inst.outs);
        emit(Op::Divert, &[Arg::ZERO], &[]);
    }
}

impl Translator<'_, '_> {
    fn has_regions(&self) -> bool {
        self.context.program.options().escape == EscapeMode::Precise
    }

    /// Takes the hidden word as the next parameter. A caller leaves it unset only if there can be no use for it.
    pub(super) fn receive_region(&mut self) {
        self.regions.callers = self.has_regions().then(|| self.builder.parameter(false));
    }

    pub(super) fn plan_regions(&mut self, func: FuncId) {
        self.regions.plan = self.context.program.region_plan(func);
        for _ in 0..self.regions.plan.map_or(0, RegionPlan::own_regions) {
            let reg = self.builder.reg(false);
            self.entry_flags.push(reg);
            self.regions.own.push(reg);
        }
    }

    /// The region that a call passes, or zero.
    pub(super) fn region_for_call(&mut self, callee: &Callee) -> Arg {
        let region = self.regions.plan.and_then(|plan| plan.of_call(callee));
        let mut emit = |op, args: &[Arg], outs: &[Reg]| self.builder.emit(op, args, outs);
        region.map_or(Arg::ZERO, |region| self.regions.register(region, &mut emit))
    }

    /// The hidden word of a call of a function or method, if it has one. `signature` is its parameters and results.
    pub(super) fn region_word(&self, region: Arg, signature: impl IntoIterator<Item = TypeId>) -> Option<Arg> {
        (self.has_regions() && passes_region(self.types, signature)).then_some(region)
    }

    /// `args` start with the func value. The closure goes after the hidden word, so that is never left out.
    pub(super) fn call_value(&mut self, args: Args, results: &[TypeId], region: Arg) -> Values {
        self.emit_call(Op::CallValue, args, results, self.has_regions().then_some(region))
    }

    /// Has all that `translate` allocates go to `region`, unless that is zero. It must make no call of Go code.
    pub(super) fn diverted<T>(&mut self, region: Arg, translate: impl FnOnce(&mut Self) -> T) -> T {
        if region == Arg::ZERO {
            return translate(self);
        }
        self.builder.run(Op::Divert, &[region]);
        let result = translate(self);
        self.builder.run(Op::Divert, &[Arg::ZERO]);
        result
    }

    /// The strictest runs collect as soon as a callee has released its regions. Resetting no region does only that.
    pub(super) fn after_call(&mut self) {
        if self.has_regions() && self.context.options.verify && self.context.options.gc_stress {
            self.builder.run(Op::ResetRegion, &[Arg::ZERO]);
        }
    }

    pub(super) fn begin_iteration(&mut self, body: &Vec<Stmt>) {
        if let Some(number) = self.regions.plan.and_then(|plan| plan.of_loop(body)) {
            self.builder.run(Op::ResetRegion, &[self.regions.own[number as usize].into()]);
        }
    }

    /// The last step of a function's translation.
    pub(super) fn divert_allocations(&mut self) {
        let graph = &mut self.builder.graph;
        for &block in graph.order.iter().filter(|_| self.regions.plan.is_some()) {
            let insts = &mut graph.blocks[block].insts;
            std::mem::take(insts).into_iter().for_each(|inst| self.regions.rewrite(inst, insts));
        }
    }
}
