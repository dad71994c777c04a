//! Analyses one component, and writes what follows from that into the IR.

use goesc_ir::{FuncId, Placement, SiteKind};

use super::{EscapeMode, Program};
use crate::escape::{Capture, Object, Task};
use crate::go_rules;
use crate::messages::Reporter;

impl Program<'_> {
    /// `funcs` are the members of the component, each followed by its closures.
    pub(super) fn analyse(&mut self, funcs: &[FuncId]) {
        let verbosity = if self.is_reported(funcs[0]) { self.options.verbosity } else { 0 };
        let (sources, ir, types) = (self.sources(), &self.lowerer.ir, &self.lowerer.checker.types);
        let task = Task { ir, types, facts: &self.facts, narrate: verbosity > 1 };
        let component = self.escapes.analyse(task, funcs);
        if verbosity > 0 {
            let (escapes, out) = (&self.escapes, &mut self.messages);
            Reporter { ir, types, sources, escapes, component: &component, out }.report(verbosity > 1);
        }
        for scope in component.scopes.values() {
            *self.actual.entry(scope.func) = scope.summary();
        }
        let (captures, objects) = (component.captures, component.objects);
        self.settle_captures(&captures);
        objects.into_iter().for_each(|object| self.make_site(object));
        for &func in funcs {
            self.place_sites(func);
        }
    }

    fn settle_captures(&mut self, captures: &[Capture]) {
        for capture in captures {
            let var = &mut self.lowerer.ir.vars[capture.var];
            var.captured_by_value = capture.by_value;
            var.address_taken |= !capture.by_value;
        }
    }

    fn make_site(&mut self, Object { var, written_in }: Object) {
        let ir = &mut self.lowerer.ir;
        let goesc_ir::Var { ty, pos, inlined_at, address_taken, .. } = ir.vars[var];
        if address_taken || self.escapes.var_way(var).is_some() {
            let site = ir.new_site(SiteKind::Variable(var), ty, pos, written_in);
            ir.sites[site].inlined_at = inlined_at;
            ir.vars[var].site = Some(site);
            self.escapes.attach(var, site);
        }
    }

    fn place_sites(&mut self, func: FuncId) {
        let optimising = self.inliner.optimises(self.ir(), func);
        let (ir, types) = (&mut self.lowerer.ir, &self.lowerer.checker.types);
        for site in go_rules::apply(ir, types, &self.escapes, &self.facts, &mut self.decisions, func, optimising) {
            let decision = self.decisions.get(site).expect("the rules decided it");
            ir.sites[site].placement = match self.options.escape {
                EscapeMode::Go | EscapeMode::Precise => decision.placement,
                EscapeMode::Off if decision.holds_without_analysis() => decision.placement,
                EscapeMode::Off => Placement::Heap,
            };
        }
    }
}
