//! Applies the models of the library functions that work by reflection, and so can't be read.
//!
//! A model says what is done with every parameter, such as "keeps nothing; calls String, Error or Format on what it
//! reaches". They are declared in [`goesc_ir::traits::table`].

use goesc_check::TypeId;
use goesc_ir::traits::{Maker, Model, Use};
use goesc_ir::{Body, Callee, ExprKind, FuncId, Placement, for_each_expr};

use super::body::{Leaves, Target};
use super::explore::{ContextId, Explorer, Linked};
use super::graph::{CallCopyId, Constraint, Hook, Node};
use super::layout::elem_of;
use super::plan::{self, Guard, Plan, Rooms, Storage, VersionId};
use crate::patterns::site_of;

impl Explorer<'_, '_> {
    pub fn call_model(&mut self, call: CallCopyId, model: &Model, func: FuncId, args: &[Node]) -> Linked {
        let (context, results) = (self.calls[call].context, self.calls[call].results.clone());
        self.calls[call].enters_world |= !model.is_inert();
        let object = model.maker.map(|_| self.graph.new_object(1));
        let made = object.map_or(Node::WORLD, |object| self.graph.objects[object].first);
        if !model.params.contains(&Use::Pool) {
            results.iter().for_each(|&result| self.graph.point(result, made));
        }
        let params = self.shelf.layouts.split(self.program, &self.program.ir().funcs[func].params, args);
        for ((ty, nodes), usage) in params.into_iter().zip(model.params) {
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
                Use::Split => self.graph.copy(made, arg),
                Use::Searched => self.search_errors(context, arg, args[args.len() - 1]),
                Use::Called => self.add_call(context, Target::Value(arg), Leaves::new(), Leaves::new()),
                Use::Pool => self.use_pool(context, arg, ty, args.get(1).copied(), &results),
            }
        }
        match (object, model.maker) {
            (Some(made), Some(maker)) => Linked::Maker { made, version: self.maker_version(func, maker) },
            _ => Linked::Unread,
        }
    }

    /// The first leaf of a pool stands for its stock, and the last is its `New`. The library keeps a list of all pools.
    fn use_pool(&mut self, context: Option<ContextId>, pool: Node, ty: TypeId, put: Option<Node>, results: &Leaves) {
        self.graph.copy(Node::SHARED, pool);
        if let Some(from) = put {
            return self.graph.add_constraint(pool, Constraint::Store { from, offset: 0 });
        }
        let last = self.shelf.layouts.width(self.program.types(), elem_of(self.program.types(), ty)) - 1;
        let new = self.graph.add_nodes(1);
        self.graph.add_constraint(pool, Constraint::Load { to: new, offset: last, width: 1 });
        self.add_call(context, Target::Value(new), Leaves::new(), results.clone());
        results.iter().for_each(|&to| self.graph.add_constraint(pool, Constraint::Load { to, offset: 0, width: 1 }));
    }

    /// The version of a function that puts what the group of makers allocates in its caller's region.
    fn maker_version(&mut self, func: FuncId, maker: Maker) -> Option<VersionId> {
        self.program.prepare(func).ok()?;
        let (ir, mut plan, mut calls) = (self.program.ir(), Plan::default(), Vec::new());
        let is_maker = |func: FuncId| ir.funcs[func].traits.maker == Some(maker);
        for_each_expr(ir.funcs[func].stmts(), |expr| {
            if let ExprKind::Call { callee: Callee::Static(callee), id, .. } = expr.kind
                && is_maker(callee)
            {
                calls.push((id, callee));
            } else if let Some(site) = site_of(expr)
                && is_maker(ir.sites[site].written_in)
                && self.program.go_placement(site) == Placement::Heap
            {
                let region = plan.callers_region();
                plan.sites.insert(site, Storage::Region(region));
            }
        });
        for (id, func) in calls {
            let region = plan.callers_region();
            if matches!(self.program.ir().funcs[func].body, Body::External) {
                plan.natives.insert(id, region);
            } else if let Some(version) = self.maker_version(func, maker) {
                let callee =
                    plan::Callee { guard: Guard::Always, func, version, rooms: Rooms::None, region: Some(region) };
                plan.callees.insert(id, vec![callee]);
            }
        }
        self.shelf.versions.intern(func, plan)
    }
}
