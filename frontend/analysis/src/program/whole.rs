//! Runs the precise analysis, and answers for what it found.

use goesc_check::{Checked, Origin};
use goesc_ir::{Body, FuncId, Placement, SiteId};
use goesc_syntax::Symbol;

use super::{EscapeMode, Program};
use crate::precise::{Budget, Findings, Roots};
use crate::{Leaks, Limit, Plan, VersionId};

impl Program<'_> {
    /// Says that `main` only starts the tests of the packages at these paths. Each test is then analysed alone, when it
    /// first runs, so that it costs the others neither time nor precision.
    pub fn mark_as_harness(&mut self, tested: &[Symbol]) -> Checked<()> {
        self.tested = tested.iter().map(|&path| self.lowerer.checker.import_path(path)).collect::<Checked<_>>()?;
        Ok(())
    }

    /// Analyses all of the user's code, once. In any mode but `Precise` that changes no placement.
    pub fn analyse_precisely(&mut self) -> Checked<()> {
        if self.is_analysed_whole {
            return Ok(());
        }
        let (funcs, visible) = match self.own_starters() {
            Some(funcs) => (funcs, Some(self.lowerer.checker.visible_to_libraries()?)),
            None => {
                let mut packages = if self.tested.is_empty() { vec![self.root] } else { self.tested.clone() };
                packages.retain(|&package| package == self.root || self.checker().origin(package) == Origin::User);
                let funcs = packages.into_iter().map(|package| self.lowerer.package_funcs(package));
                (funcs.collect::<Checked<Vec<_>>>()?.concat(), None)
            }
        };
        self.analyse_from(Roots { funcs, visible, budget: Budget::FULL });
        self.is_analysed_whole = true;
        Ok(())
    }

    /// The initialisers of the user's packages and `main`, if there is a whole program.
    fn own_starters(&mut self) -> Option<Vec<FuncId>> {
        if !self.tested.is_empty() || self.types().package(self.root).name != "main" {
            return None;
        }
        let is_users = |lowerer: &goesc_ir::Lowerer, package| lowerer.checker.origin(package) == Origin::User;
        let mut skip_libraries = |lowerer: &mut _, package| Ok((!is_users(lowerer, package)).then(Vec::new));
        let mut funcs = self.lowerer.entry_knowing(self.root, &mut skip_libraries).ok()?;
        funcs.retain(|&func| self.origin(func) == Origin::User);
        Some(funcs)
    }

    fn analyse_from(&mut self, roots: Roots) {
        let mut findings = std::mem::take(&mut self.precise);
        let sites = findings.analyse(self, roots);
        self.precise = findings;
        if self.is_precise() {
            sites.into_iter().for_each(|site| self.lowerer.ir.sites[site].placement = self.precise_placement(site));
        }
    }

    /// In `precise` mode no placement is final before the whole program has been seen.
    pub(super) fn place_for_mode(&mut self) -> Checked<()> {
        if self.is_precise() && self.tested.is_empty() { self.analyse_precisely() } else { Ok(()) }
    }

    fn is_precise(&self) -> bool {
        self.options.escape == EscapeMode::Precise
    }

    /// Whether the function is analysed for itself. The entry versions of the standard library keep Go's placements, so
    /// that their stored code serves, unless the package is under test.
    pub(crate) fn has_own_entry(&self, id: FuncId) -> bool {
        let func = &self.ir().funcs[id];
        !func.traits.is_standard || func.package == self.root || self.tested.contains(&func.package)
    }

    /// Works out the plan of a prepared function's entry version, unless that is done.
    pub fn plan_entry(&mut self, func: FuncId) {
        let has_body = matches!(self.ir().funcs[func].body, Body::Go(_));
        if self.is_precise() && has_body && self.has_own_entry(func) && !self.precise.entries.contains_key(&func) {
            let is_subject = self.is_user_code(func) || self.ir().funcs[func].traits.is_standard;
            let budget = if is_subject { Budget::FULL } else { Budget::SMALL };
            self.analyse_from(Roots { funcs: vec![func], visible: None, budget });
        }
    }

    /// The plan of a version, or else of the entry version, after [`Self::plan_entry`]. `None` stands for Go's placements.
    pub fn plan(&self, func: FuncId, version: Option<VersionId>) -> Option<&Plan> {
        let entry = || *self.precise.entries.get(&func).filter(|_| self.is_precise() && self.has_own_entry(func))?;
        Some(self.precise.plan(version.or_else(entry)?))
    }

    /// Where code puts a site that its plan says nothing of.
    pub fn unplanned_placement(&self, site: SiteId) -> Placement {
        if self.is_precise() { self.go_placement(site) } else { self.ir().sites[site].placement }
    }

    /// Where `precise` mode puts the site, as far as it has been analysed. One that Go starts in a frame stays there.
    pub fn precise_placement(&self, site: SiteId) -> Placement {
        match self.go_placement(site) {
            Placement::Heap => self.precise.placements.get(&site).copied().unwrap_or(Placement::Heap),
            placement => placement,
        }
    }

    /// Why Go uses the heap for a site, or for its growth, where `precise` has been found not to.
    pub fn limit(&self, site: SiteId) -> Option<Limit> {
        (*self.precise.placements.get(&site)? != Placement::Heap).then(|| Limit::of(self, site))
    }

    /// What the placements wrongly rest on, if this function runs: "a call of main.f", say.
    pub fn oversight(&self, func: FuncId) -> Option<String> {
        self.precise.claims.as_ref().filter(|_| self.is_precise())?.oversight(self, func)
    }

    /// Has `precise` mode use regions where it would add slots to frames. Call this before anything is compiled.
    pub fn forgo_slots(&mut self) {
        (self.precise, self.is_analysed_whole) = (Findings::default(), false);
        self.precise.forgoes_slots = true;
    }

    /// What Go's analysis assumes at a call. `None` if the function doesn't compile.
    pub(crate) fn summary_for_call(&mut self, func: FuncId) -> Option<Box<[Leaks]>> {
        if !self.assume_summary(func) {
            self.prepare(func).ok()?;
        }
        self.summary(func).map(Box::from)
    }
}
