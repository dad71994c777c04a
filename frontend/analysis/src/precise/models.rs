//! Applies the models of the library functions that work by reflection, and so can't be read.
//!
//! A model says what is done with every parameter, such as "keeps nothing; calls String, Error or Format on what it
//! reaches". They are declared in [`goesc_ir::traits::table`].

use goesc_check::TypeId;
use goesc_ir::traits::{Maker, Model, Use};
use goesc_ir::{Callee, ExprKind, FuncId, Placement, for_each_expr};
use smallvec::smallvec;

use super::body::{Leaves, Target};
use super::explore::{Explorer, Knowledge};
use super::graph::{CallCopyId, Constraint, Hook, Node};
use super::reflective::exported;
use super::{Findings, Region};
use crate::patterns::site_of;

impl Explorer<'_, '_> {
    pub fn call_model(&mut self, call: CallCopyId, model: &Model, func: FuncId, args: &[Node]) {
        let (context, results) = (self.calls[call].context, self.calls[call].results.clone());
        let mut made = Node::WORLD;
        if model.maker.is_none() {
            self.lender(call).is_blind = true;
            results.iter().for_each(|&result| self.graph.point(result, Node::WORLD));
        } else if !model.params.contains(&Use::Written) {
            let object = self.graph.new_object(1);
            self.lender(call).made.push(object);
            made = self.graph.objects[object].first;
            results.iter().for_each(|&result| self.graph.point(result, made));
        }
        let params = self.program.ir().funcs[func].params.clone();
        for ((_, nodes), usage) in self.split(&params, args).into_iter().zip(model.params) {
            let &[arg] = nodes else { continue };
            match usage {
                Use::Inert => {}
                Use::Kept => self.graph.copy(Node::WORLD, arg),
                Use::Printed => self.graph.add_constraint(arg, Constraint::Notify(Hook::Print(TypeId::ANY))),
                Use::Scanned => {
                    let operand = self.graph.add_nodes(1);
                    self.graph.add_constraint(arg, Constraint::Load { to: operand, offset: 0, width: 1 });
                    self.graph.add_constraint(operand, Constraint::Notify(Hook::ScanBox));
                }
                Use::Written => {
                    let write = Target::Method(arg, exported("Write"));
                    let write = self.add_call(context, write, smallvec![Node::WORLD], results.clone());
                    self.calls[write].lender = self.calls[call].lender;
                }
                Use::Extended => results.iter().for_each(|&result| self.graph.copy(result, arg)),
                Use::Split => self.graph.copy(made, arg),
                Use::Searched => self.search_errors(context, arg, args[args.len() - 1]),
                Use::Called => _ = self.add_call(context, Target::Value(arg), Leaves::new(), Leaves::new()),
            }
        }
    }

    /// Has the modelled functions that are called put what their makers allocate in the region that they are passed.
    pub fn plan_for_makers(&mut self, findings: &mut Findings) {
        let modelled = |(&func, known): (&FuncId, &Knowledge)| match known {
            Knowledge::Model(model) => Some((func, model.maker?)),
            _ => None,
        };
        let mut pending: Vec<_> = self.knowledge.iter().filter_map(modelled).collect();
        pending.sort_unstable_by_key(|&(func, _)| func);
        while let Some((func, maker)) = pending.pop() {
            if findings.plans.contains_key(&func) || self.program.prepare(func).is_err() {
                continue;
            }
            let (ir, plan) = (self.program.ir(), findings.plans.entry(func).or_default());
            let is_maker = |func: FuncId| ir.funcs[func].traits.maker == Some(maker);
            for_each_expr(ir.funcs[func].stmts(), |expr| {
                if let ExprKind::Call { callee: Callee::Static(func), id, .. } = &expr.kind
                    && is_maker(*func)
                {
                    plan.calls.insert(*id, Region::Callers);
                    pending.push((*func, maker));
                } else if let ExprKind::Call { callee: Callee::Interface { method, .. }, id, .. } = &expr.kind
                    && maker == Maker::PrintedToWriter
                    && *method == exported("Write")
                {
                    plan.calls.insert(*id, Region::Callers);
                } else if let Some(site) = site_of(expr)
                    && is_maker(ir.sites[site].written_in)
                    && self.program.go_placement(site) == Placement::Heap
                {
                    plan.sites.insert(site, Region::Callers);
                    findings.placements.insert(site, Placement::Caller);
                }
            });
        }
    }
}
