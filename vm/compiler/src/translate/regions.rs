//! Regions, which only `precise` mode has.
//!
//! A site with a region is translated as if it used the heap, but its instructions name the region. So the runtime's
//! own code for slices, strings and maps serves both.
//!
//! A region is opened at its first use, emptied at the head of its loop, and closed at the return. A call passes one,
//! or zero, in a hidden word after its other arguments.

use goesc_analysis::{EscapeMode, Region, RegionPlan, passes_region};
use goesc_check::TypeId;
use goesc_code::Op;
use goesc_code::graph::{Arg, Args, Reg, RegKind};
use goesc_code::instructions::operands::NO_SITE;
use goesc_ir::{CallId, FuncId, LoopId, SiteId};

use super::Translator;
use super::value::Values;

#[derive(Default)]
pub struct Regions<'t> {
    plan: Option<&'t RegionPlan>,
    /// Each is zero until its region is opened.
    own: Vec<Reg>,
    callers: Option<Reg>,
}

impl Translator<'_, '_> {
    fn has_regions(&self) -> bool {
        self.program.options().escape == EscapeMode::Precise
    }

    /// Takes the hidden word as the next parameter. A caller leaves it unset only if there can be no use for it.
    pub(super) fn receive_region(&mut self) {
        self.regions.callers = self.has_regions().then(|| self.builder.parameter(RegKind::Integer));
    }

    pub(super) fn plan_regions(&mut self, func: FuncId) {
        self.regions.plan = self.program.region_plan(func);
        for _ in 0..self.regions.plan.map_or(0, RegionPlan::own_regions) {
            let reg = self.builder.reg(RegKind::Integer);
            self.entry_flags.push(reg);
            self.regions.own.push(reg);
        }
    }

    /// The operand that names a region, which is opened now if it must be. Zero stands for the heap.
    fn region_arg(&mut self, region: Option<Region>) -> Arg {
        match region {
            None => Arg::ZERO,
            Some(Region::Callers) => self.regions.callers.map_or(Arg::ZERO, Arg::Reg),
            Some(Region::Own(number)) => {
                let reg = self.regions.own[number as usize];
                self.builder.emit(Op::OpenRegion, &[reg.into()], &[reg]);
                reg.into()
            }
        }
    }

    /// `args`, and then the two operands that every allocating instruction has: its site and its region.
    pub(super) fn with_site(&mut self, args: &[Arg], site: impl Into<Option<SiteId>>) -> Args {
        let site = site.into();
        let region = self.regions.plan.zip(site).and_then(|(plan, site)| plan.of_site(site));
        let mut args = Args::from_slice(args);
        args.extend([u64::from(site.map_or(NO_SITE, |site| site.0)).into(), self.region_arg(region)]);
        args
    }

    /// The region that a call passes, or zero.
    pub(super) fn region_for_call(&mut self, call: CallId) -> Arg {
        self.region_arg(self.regions.plan.and_then(|plan| plan.of_call(call)))
    }

    /// The hidden word of a call of a function or method, if it has one. `signature` is its parameters and results.
    pub(super) fn region_word(&self, region: Arg, signature: impl IntoIterator<Item = TypeId>) -> Option<Arg> {
        (self.has_regions() && passes_region(self.types, signature)).then_some(region)
    }

    /// `args` start with the func value. The closure goes after the hidden word, so that is never left out.
    pub(super) fn call_value(&mut self, args: Args, results: &[TypeId], region: Arg) -> Values {
        self.emit_call(Op::CallValue, args, results, self.has_regions().then_some(region))
    }

    /// The strictest runs collect as soon as a callee has released its regions. Resetting no region does only that.
    pub(super) fn after_call(&mut self) {
        if self.has_regions() && self.compiler.options.collects_after_calls {
            self.builder.run(Op::ResetRegion, &[Arg::ZERO]);
        }
    }

    pub(super) fn begin_iteration(&mut self, id: LoopId) {
        if let Some(number) = self.regions.plan.and_then(|plan| plan.of_loop(id)) {
            self.builder.run(Op::ResetRegion, &[self.regions.own[number as usize].into()]);
        }
    }

    pub(super) fn close_regions(&mut self) {
        if !self.regions.own.is_empty() {
            self.builder.run(Op::CloseRegions, &[]);
        }
    }
}
