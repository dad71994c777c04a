//! The order in which package-level variables are initialised (spec: Package initialization).
//!
//! Variables and functions are the nodes of a graph of references. Functions that call each other become
//! one node, which is ready as soon as all that it refers to is. Of the ready variables the first goes next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use crate::decl::Source;
use crate::{Checker, ObjectId, ObjectKind, PackageId, graph};

impl Checker<'_> {
    /// Notes that the code being checked mentions a package-level variable, a function or a method.
    pub(crate) fn note_reference(&mut self, object: ObjectId) {
        if let Some(owner) = self.context.owner
            && self.objects[object].package == Some(self.context.package)
        {
            self.declaration_mut(owner).references.push(object);
        }
    }

    /// Of variables that are initialised together, only the first is listed.
    pub(crate) fn order_variables(&mut self, package: PackageId) -> Vec<ObjectId> {
        if let Some(order) = &self.packages[package].variable_order {
            return order.clone();
        }
        let mut nodes = self.members(package);
        nodes.retain(|&member| matches!(self.objects[member].kind, ObjectKind::Global));
        let variables = nodes.len();
        let edges = self.reference_graph(&mut nodes);
        let component = graph::components(&edges);

        let mut is_reported = vec![false; nodes.len()];
        for variable in 0..variables {
            if !std::mem::replace(&mut is_reported[component[variable]], true)
                && let Some(cycle) = graph::cycle_through(&edges, &component, variable)
            {
                let cycle: Vec<_> = cycle.into_iter().map(|node| nodes[node]).collect();
                // A cycle among variables without declared types has been reported while their types were sought.
                if cycle.iter().all(|&object| !self.declaration(object).is_cyclic) {
                    self.report_chain(&cycle, ("initialization cycle", " for"));
                }
            }
        }
        let order = schedule(&edges, &component, variables).into_iter().map(|node| nodes[node]);
        let order: Vec<_> = order.filter(|&global| self.first_initialized_with(global) == global).collect();
        self.packages[package].variable_order.insert(order).clone()
    }

    pub(crate) fn first_initialized_with(&self, global: ObjectId) -> ObjectId {
        self.initializer_of(global).map_or(global, |initializer| initializer.targets[0])
    }

    /// Adds to `nodes` the functions that they reach, checking each on the way.
    fn reference_graph(&mut self, nodes: &mut Vec<ObjectId>) -> Vec<Vec<usize>> {
        let mut numbers: HashMap<ObjectId, usize> = nodes.iter().copied().zip(0..).collect();
        let mut edges = Vec::new();
        while let Some(&node) = nodes.get(edges.len()) {
            self.parse_declaration(node);
            // A variable with no initialiser refers to nothing, so a library's is resolved only if it is used.
            if !matches!(self.declaration(node).source, Source::Var { spec, .. } if spec.values.is_empty()) {
                self.check_contents(node);
            }
            self.run_postponed();
            let number = |&target: &ObjectId| {
                *numbers.entry(self.first_initialized_with(target)).or_insert_with(|| {
                    nodes.push(target);
                    nodes.len() - 1
                })
            };
            edges.push(self.declaration(node).references.iter().map(number).collect());
        }
        edges
    }
}

/// Orders the first `variables` nodes so that each follows all that it reaches, and otherwise by number.
fn schedule(edges: &[Vec<usize>], component: &[usize], variables: usize) -> Vec<usize> {
    let count = component.iter().max().map_or(0, |last| last + 1);
    let (mut waits_for, mut dependents, mut variable) = (vec![0; count], vec![Vec::new(); count], vec![None; count]);
    for (node, targets) in edges.iter().enumerate() {
        if node < variables {
            variable[component[node]] = Some(node);
        }
        for &target in targets.iter().filter(|&&target| component[target] != component[node]) {
            waits_for[component[node]] += 1;
            dependents[component[target]].push(component[node]);
        }
    }
    // `None` sorts first, so functions never hold a variable back.
    let entry = |group: usize| Reverse((variable[group], group));
    let mut ready: BinaryHeap<_> = (0..count).filter(|&group| waits_for[group] == 0).map(entry).collect();
    let mut order = Vec::new();
    while let Some(Reverse((node, group))) = ready.pop() {
        order.extend(node);
        for &dependent in &dependents[group] {
            waits_for[dependent] -= 1;
            if waits_for[dependent] == 0 {
                ready.push(entry(dependent));
            }
        }
    }
    order
}
