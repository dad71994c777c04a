//! Carries out the plans of `precise` mode: regions, rooms in a caller's frame, and calls of versions.
//!
//! A site with a region is translated as if it used the heap, but its instructions name the region. So the runtime's
//! own code for slices, strings and maps serves both.
//!
//! A region is opened at its first use, emptied at the head of its loop, and closed at the return. A version takes its
//! caller's region and its rooms, any of which may be zero, in hidden words after its other arguments.

use goesc_analysis::{EscapeMode, Plan, Program, Region, Rooms, Shape, Storage, VersionId};
use goesc_code::graph::{Arg, Args, Reg, RegKind};
use goesc_code::instructions::operands::NO_SITE;
use goesc_code::{Op, Source};
use goesc_ir::{CallId, FuncId, LoopId, Placement, SiteId};

use super::Translator;

#[derive(Default)]
pub struct Regions<'t> {
    pub plan: Option<&'t Plan>,
    /// Each is zero until its region is opened.
    own: Vec<Reg>,
    callers: Option<Reg>,
    rooms: Vec<Reg>,
}

/// `None` if the function has Go's placements, and calls only entry versions.
pub fn plan_of<'p>(program: &'p Program, source: Source) -> Option<&'p Plan> {
    let version = if let Source::Version(_, number) = source { Some(VersionId(number)) } else { None };
    program.plan(source.func()?, version)
}

impl<'t> Translator<'t, '_> {
    /// Takes the hidden words as the next parameters.
    pub(super) fn receive_regions(&mut self) {
        let Some(plan) = self.regions.plan else { return };
        self.regions.callers = plan.takes_region().then(|| self.builder.parameter(RegKind::Integer));
        self.regions.rooms = plan.rooms().iter().map(|_| self.builder.parameter(RegKind::Pointer)).collect();
        self.regions.own = (0..plan.own_regions()).map(|_| self.builder.reg(RegKind::Integer)).collect();
        self.entry_flags.extend(&self.regions.own);
    }

    /// A goroutine holds only the regions that are open when it starts, so those that are shared can't wait for a use.
    pub(super) fn open_shared_regions(&mut self) {
        let Some(plan) = self.regions.plan else { return };
        for number in (0..plan.own_regions()).filter(|&number| plan.is_shared(number)) {
            self.builder.emit(Op::OpenRegion, &[1.into()], &[self.regions.own[number as usize]]);
        }
    }

    pub(super) fn has_region(&self, site: SiteId) -> bool {
        self.storage_of(site).is_some_and(|storage| storage != Storage::Slot)
    }

    fn storage_of(&self, site: SiteId) -> Option<Storage> {
        self.regions.plan?.of_site(site)
    }

    /// A site in a region or a room counts as in the heap: only its instruction differs.
    pub(super) fn placement(&self, site: SiteId) -> Placement {
        if self.storage_of(site) == Some(Storage::Slot) {
            Placement::Frame
        } else {
            self.program.unplanned_placement(site)
        }
    }

    /// The zeroed room that a caller may have made for the site's object.
    pub(super) fn room_of(&self, site: SiteId) -> Option<Arg> {
        let Storage::Room(number) = self.storage_of(site)? else { return None };
        Some(self.regions.rooms[number as usize].into())
    }

    /// The operand that names a region, which is opened now if it must be. Zero stands for the heap.
    fn region_arg(&mut self, region: Option<Region>) -> Arg {
        match region {
            None => Arg::ZERO,
            Some(Region::Callers) => self.regions.callers.map_or(Arg::ZERO, Arg::Reg),
            Some(Region::Own(number)) => {
                let reg = self.regions.own[number as usize];
                if self.regions.plan.is_some_and(|plan| !plan.is_shared(number)) {
                    let open = self.builder.block();
                    self.builder.jump_if(Op::JumpNe, reg.into(), Arg::ZERO, open);
                    self.builder.emit(Op::OpenRegion, &[Arg::ZERO], &[reg]);
                    self.builder.start(open);
                }
                reg.into()
            }
        }
    }

    /// `args`, and then the two operands that every allocating instruction has: its site and its region.
    pub(super) fn with_site(&mut self, args: &[Arg], site: impl Into<Option<SiteId>>) -> Args {
        let site = site.into();
        let region = match site.and_then(|site| self.storage_of(site)) {
            Some(Storage::Region(region)) => Some(region),
            Some(Storage::Room(_)) => Some(Region::Callers),
            Some(Storage::Slot) | None => None,
        };
        let mut args = Args::from_slice(args);
        args.extend([u64::from(site.map_or(NO_SITE, |site| site.0)).into(), self.region_arg(region)]);
        args
    }

    /// The region for what a native allocates at this call, or zero.
    pub(super) fn region_for_native(&mut self, call: CallId) -> Arg {
        self.region_arg(self.regions.plan.and_then(|plan| plan.of_native(call)))
    }

    pub(super) fn planned_callees(&self, call: CallId) -> &'t [goesc_analysis::PlannedCallee] {
        self.regions.plan.map_or(&[], |plan| plan.callees(call))
    }

    /// What a call passes to a version after its arguments.
    pub(super) fn hidden_words(&mut self, callee: &goesc_analysis::PlannedCallee) -> Args {
        let plan = self.program.plan(callee.func, Some(callee.version)).expect("a version has a plan");
        let mut words = Args::from_iter(plan.takes_region().then(|| self.region_arg(callee.region)));
        for (number, &shape) in plan.rooms().iter().enumerate() {
            words.push(match callee.rooms {
                Rooms::None => Arg::ZERO,
                Rooms::Forwarded(first) => self.regions.rooms[first as usize + number].into(),
                Rooms::InFrame => {
                    let (element, count) = match shape {
                        Shape::Values { element, count } => (self.descriptor(element), count),
                        Shape::Closure(func) => (self.closure_layout(func).0, 1),
                    };
                    self.frame_object(element, count)
                }
            });
        }
        words
    }

    /// The code that a closure from this site starts with.
    pub(super) fn closure_source(&self, func: FuncId, site: SiteId) -> Source {
        let version = self.regions.plan.and_then(|plan| plan.of_closure(site));
        version.map_or(Source::Go(func), |version| Source::Version(func, version.0))
    }

    /// The strictest runs collect as soon as a callee has released its regions. Resetting no region does only that.
    pub(super) fn after_call(&mut self) {
        if self.program.options().escape == EscapeMode::Precise && self.compiler.options.collects_after_calls {
            self.builder.run(Op::ResetRegion, &[Arg::ZERO]);
        }
    }

    pub(super) fn begin_iteration(&mut self, id: LoopId) {
        for number in self.regions.plan.into_iter().flat_map(|plan| plan.of_loop(id)) {
            self.builder.run(Op::ResetRegion, &[self.regions.own[number as usize].into()]);
        }
    }

    pub(super) fn close_regions(&mut self) {
        let Some((&first, others)) = self.regions.own.split_first() else { return };
        let closed = self.builder.block();
        // After a panic has been recovered, the registers no longer tell what is open.
        if self.builder.graph.recover.is_none() {
            let any = others.iter().fold(first.into(), |any, &reg| self.builder.word(Op::Or, &[any, reg.into()]));
            self.builder.jump_if(Op::JumpEq, any, Arg::ZERO, closed);
        }
        self.builder.run(Op::CloseRegions, &[]);
        self.builder.start(closed);
    }
}
