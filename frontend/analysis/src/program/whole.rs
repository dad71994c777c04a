//! Runs the precise analysis, and answers for what it found.

use goesc_check::Checked;
use goesc_ir::{FuncId, Placement, SiteId};

use super::{EscapeMode, Program};
use crate::precise::{self, Entries};
use crate::{Leaks, Limit, RegionPlan};

impl Program<'_> {
    /// Analyses all that the program may run, once. In any mode but `Precise` that changes no placement.
    pub fn analyse_precisely(&mut self) -> Checked<()> {
        if self.precise.is_some() {
            return Ok(());
        }
        let is_main = self.types().package(self.root).name == "main";
        let entries = match is_main.then(|| self.lowerer.entry(self.root).ok()).flatten() {
            Some(funcs) => Entries { funcs, visible: Some(self.lowerer.checker.visible_to_libraries()?) },
            None => Entries { funcs: self.lowerer.package_funcs(self.root)?, visible: None },
        };
        let findings = precise::analyse(self, entries);
        if self.options.escape == EscapeMode::Precise {
            findings
                .placements
                .iter()
                .for_each(|(&site, &placement)| self.lowerer.ir.sites[site].placement = placement);
        }
        self.precise = Some(findings);
        Ok(())
    }

    /// In `precise` mode no placement is final before the whole program has been seen.
    pub(super) fn place_for_mode(&mut self) -> Checked<()> {
        if self.options.escape == EscapeMode::Precise { self.analyse_precisely() } else { Ok(()) }
    }

    /// Where `precise` mode puts the site, after [`Self::analyse_precisely`].
    pub fn precise_placement(&self, site: SiteId) -> Placement {
        let found = self.precise.as_ref().and_then(|findings| findings.placements.get(&site));
        found.copied().unwrap_or_else(|| self.go_placement(site))
    }

    /// After [`Self::analyse_precisely`]: why Go uses the heap for a site, or for its growth, where `precise` doesn't.
    pub fn limit(&self, site: SiteId) -> Option<Limit> {
        self.precise.as_ref()?.placements.contains_key(&site).then(|| Limit::of(self, site))
    }

    /// `None` if the function has neither regions nor new slots, as none has in the other modes.
    pub fn region_plan(&self, func: FuncId) -> Option<&RegionPlan> {
        self.precise.as_ref().filter(|_| self.options.escape == EscapeMode::Precise)?.plans.get(&func)
    }

    /// What the placements wrongly rest on, if this function runs: "a call of main.f", say.
    pub fn oversight(&self, func: FuncId) -> Option<String> {
        self.precise.as_ref().filter(|_| self.options.escape == EscapeMode::Precise)?.oversight(self, func)
    }

    /// Gives up the slots that `precise` mode has added to frames, for regions. Call this before anything is compiled.
    pub fn move_slots_to_regions(&mut self) {
        let Some(findings) = self.precise.as_mut().filter(|_| self.options.escape == EscapeMode::Precise) else {
            return;
        };
        for site in findings.plans.values_mut().flat_map(RegionPlan::move_slots_to_regions) {
            findings.placements.insert(site, Placement::Region);
            self.lowerer.ir.sites[site].placement = Placement::Region;
        }
    }

    /// What Go's analysis assumes at a call. `None` if the function doesn't compile.
    pub(crate) fn summary_for_call(&mut self, func: FuncId) -> Option<Box<[Leaks]>> {
        if !self.assume_summary(func) {
            self.prepare(func).ok()?;
        }
        self.summary(func).map(Box::from)
    }
}
