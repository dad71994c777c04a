//! Reduces a prepared function to a [`Body`]. This file has the variables, places and objects.
//!
//! A variable belongs to the innermost scope around its declaration and all its uses. After inlining, that may be wider
//! than its block.

mod expr;
mod order;
mod stmt;

use goesc_check::{TypeId, TypeKind, Types};
use goesc_ir::{Expr, ExprKind, FuncId, Ir, LabelId, Placement, SiteId, VarId};
use hashbrown::{HashMap, HashSet};
use smallvec::smallvec;

pub use expr::is_text;
use order::Order;

use super::body::{Allocation, Body, Leaves, Scope, Scopes};
use super::graph::{Constraint, Kind, Node, Object};
use super::layout::Layouts;
use super::plan::Shape;
use crate::{Program, Rule};

pub fn extract(program: &Program, layouts: &mut Layouts, id: FuncId) -> Body {
    let (ir, types) = (program.ir(), program.types());
    let func = &ir.funcs[id];
    let (objects, addresses, globals, constraints, calls, allocations, closures, params, results) = Default::default();
    let body = Body {
        func: id,
        nodes: (0..Node::FIRST_FREE).map(|_| None).collect(),
        scopes: Scopes::new(),
        objects,
        addresses,
        globals,
        funcs: Vec::new(),
        constraints,
        calls,
        allocations,
        closures,
        params,
        closure: Node::NOTHING,
        results,
        spawned: Vec::new(),
        joins: false,
        jumps_back: false,
    };
    let (vars, by_site, labels) = Default::default();
    let (is_trusted, order) = (func.traits.is_standard, Order::of(ir, types, func));
    let mut extractor =
        Extractor { program, ir, types, layouts, body, scope: Scope::BODY, is_trusted, vars, by_site, labels, order };
    extractor.signature();
    extractor.block(func.stmts());
    extractor.body
}

struct Extractor<'e, 'a> {
    program: &'e Program<'a>,
    ir: &'e Ir,
    types: &'e Types,
    layouts: &'e mut Layouts,
    body: Body,
    scope: Scope,
    /// The code is the standard library's, which never turns an address that it has stored as a number back into a pointer.
    is_trusted: bool,
    vars: HashMap<VarId, Place>,
    /// Indexes into the body's allocations.
    by_site: HashMap<SiteId, usize>,
    /// Those that have been passed.
    labels: HashSet<LabelId>,
    order: Order,
}

#[derive(Clone, Copy)]
enum Place {
    /// Nodes in a row, which nothing points to.
    Direct(Node),
    /// A variable that has a node for each assignment, by its index in [`Order`].
    Ordered(usize),
    /// At an offset from what a node points to.
    Through(Node, u32),
    /// In a field that isn't followed, of a struct that the node points into.
    Unfollowed(Node),
    Blank,
}

/// How much a site allocates.
#[derive(Clone, Copy)]
enum Size {
    /// It has a shape if the compiler makes it as one plain object.
    Bytes(u64, Option<Shape>),
    /// It is known only at run time, so it may overflow what Go sets aside in the frame.
    Varies,
}

impl Extractor<'_, '_> {
    fn width(&mut self, ty: TypeId) -> u32 {
        self.layouts.width(self.types, ty)
    }

    fn add_nodes(&mut self, count: u32, scope: Option<Scope>) -> Node {
        let first = self.body.nodes.next_id();
        (0..count).for_each(|_| _ = self.body.nodes.push(scope));
        first
    }

    /// Returns the first.
    fn fresh(&mut self, count: u32) -> Node {
        self.add_nodes(count, Some(self.scope))
    }

    fn mention(&mut self, first: Node, count: u32) {
        for node in row(first, count) {
            if let Some(scope) = &mut self.body.nodes[node] {
                *scope = self.body.scopes.common(*scope, self.scope);
            }
        }
    }

    fn constrain(&mut self, node: Node, mut constraint: Constraint) {
        if node != Node::NOTHING {
            self.mention(node, 1);
            constraint.others().into_iter().for_each(|(first, count)| self.mention(*first, count));
            self.body.constraints.push((node, constraint));
        }
    }

    fn copy(&mut self, to: Node, from: Node) {
        if to != from {
            self.constrain(from, Constraint::Copy { to });
        }
    }

    fn escape(&mut self, value: &[Node]) {
        value.iter().for_each(|&leaf| self.copy(Node::WORLD, leaf));
    }

    /// A node that points to all that the others do.
    fn either(&mut self, nodes: impl IntoIterator<Item = Node>) -> Node {
        let joined = self.fresh(1);
        nodes.into_iter().for_each(|node| self.copy(joined, node));
        joined
    }

    /// Ties the parameters, captures and results to the nodes that callers see.
    fn signature(&mut self) {
        let func = &self.ir.funcs[self.body.func];
        if !func.captures.is_empty() {
            self.body.closure = self.add_nodes(1, Some(Scope::OUTSIDE));
        }
        let mut offset = 0;
        for &id in &func.captures {
            let (var, width) = (&self.ir.vars[id], self.capture_width(id));
            let held = Place::Through(self.body.closure, if width == 0 { 0 } else { offset });
            let place = if var.captured_by_value { held } else { Place::Through(self.read(held, 1)[0], 0) };
            self.vars.insert(id, place);
            offset += width;
        }
        for &var in &func.params {
            let value = self.outside(var);
            self.define(var, &value);
            self.body.params.extend(value);
        }
        for &var in &func.results {
            self.declare(var);
            let (value, outside) = (self.read_variable(var), self.outside(var));
            outside.iter().zip(value).for_each(|(&to, from)| self.copy(to, from));
            self.body.results.extend(outside);
        }
    }

    fn outside(&mut self, var: VarId) -> Leaves {
        let width = self.width(self.ir.vars[var].ty);
        row(self.add_nodes(width, Some(Scope::OUTSIDE)), width).collect()
    }

    fn capture_width(&mut self, var: VarId) -> u32 {
        if self.ir.vars[var].captured_by_value { self.width(self.ir.vars[var].ty) } else { 1 }
    }

    fn variable(&mut self, id: VarId) -> Place {
        if let Some(&place) = self.vars.get(&id) {
            return place;
        } else if let Some(index) = self.order.index_of(id) {
            return Place::Ordered(index);
        }
        let var = &self.ir.vars[id];
        let place = match (var.site.is_some() || var.address_taken, self.width(var.ty)) {
            (true, _) => Place::Through(self.fresh(1), 0),
            (false, width) => Place::Direct(self.fresh(width)),
        };
        self.vars.insert(id, place);
        place
    }

    fn declare(&mut self, id: VarId) {
        let (var, width) = (&self.ir.vars[id], self.width(self.ir.vars[id].ty));
        match self.variable(id) {
            Place::Through(pointer, _) => {
                let size = self.size_of_values(var.ty, 1);
                let object = self.object(width, Kind::Plain, var.site.map(|site| (site, size)));
                self.copy(pointer, object);
            }
            Place::Direct(first) => self.mention(first, width),
            Place::Ordered(index) => self.set_ordered(index, Node::NOTHING),
            Place::Unfollowed(_) | Place::Blank => unreachable!("a variable is neither"),
        }
    }

    fn define(&mut self, var: VarId, value: &[Node]) {
        self.declare(var);
        let place = self.variable(var);
        self.write(place, value);
    }

    fn read_variable(&mut self, var: VarId) -> Leaves {
        let (place, width) = (self.variable(var), self.width(self.ir.vars[var].ty));
        self.read(place, width)
    }

    fn size_of_values(&self, element: TypeId, count: u64) -> Size {
        Size::Bytes(count.saturating_mul(self.types.size_of(element)), Some(Shape::Values { element, count }))
    }

    /// Makes an object, and returns a node that points to it.
    fn object(&mut self, width: u32, kind: Kind, site: Option<(SiteId, Size)>) -> Node {
        let (first, pointer) = (self.add_nodes(width.max(1), None), self.fresh(1));
        site.into_iter().for_each(|(site, size)| self.allocation(site, size));
        if let (Kind::Closure(_), Some((site, _))) = (kind, site) {
            self.body.closures.push((site, self.body.objects.len() as u32));
        }
        self.body.objects.push(Object { first, width: width.max(1), kind });
        self.body.addresses.push((pointer, first));
        pointer
    }

    /// Notes that the next object comes from `site`, unless Go never puts that in the heap.
    fn allocation(&mut self, site: SiteId, size: Size) {
        let rule = self.program.go_rule(site);
        let host = if let Some(Rule::MergedVariable { host, .. }) = rule { Some(host) } else { None };
        let uses_heap = match (self.program.go_placement(site), size) {
            (Placement::Free, _) | (Placement::Frame, Size::Bytes(..)) => false,
            (_, Size::Bytes(0, _)) => host.is_some(),
            _ => true,
        };
        if !uses_heap {
            return;
        }
        let Body { allocations, scopes, objects, func, .. } = &mut self.body;
        let index = *self.by_site.entry(host.unwrap_or(site)).or_insert_with(|| {
            allocations.push(Allocation {
                sites: smallvec![],
                objects: smallvec![],
                scope: self.scope,
                slot_bytes: Some(0),
                shape: None,
            });
            allocations.len() - 1
        });
        let allocation = &mut allocations[index];
        let is_local = allocation.scope == self.scope && self.program.site_func(site) == Some(*func);
        allocation.slot_bytes = match (allocation.slot_bytes, size) {
            (Some(others), Size::Bytes(bytes, _)) if is_local => Some(others.saturating_add(bytes)),
            _ => None,
        };
        allocation.shape = match size {
            Size::Bytes(_, shape) if host.is_none() && allocation.sites.is_empty() => shape,
            _ => None,
        };
        allocation.scope = scopes.common(allocation.scope, self.scope);
        allocation.sites.push(site);
        allocation.objects.push(objects.len() as u32);
    }

    fn place(&mut self, expr: &Expr) -> Place {
        match &expr.kind {
            ExprKind::Blank => Place::Blank,
            ExprKind::Var(var) => self.variable(*var),
            ExprKind::Global(global) => {
                let pointer = self.fresh(1);
                self.body.globals.push((pointer, *global));
                Place::Through(pointer, 0)
            }
            ExprKind::Deref(pointer) => Place::Through(self.pointer(pointer), 0),
            ExprKind::Field(whole, index) => {
                let place = self.place(whole);
                self.field(place, whole.ty, *index)
            }
            ExprKind::Index(whole, index) => {
                self.value(index);
                match self.types.underlying_kind(whole.ty.defaulted()) {
                    // No element of an empty array is ever reached, and it has no leaves for one.
                    TypeKind::Array { len: 0, .. } => {
                        self.value(whole);
                        Place::Through(Node::NOTHING, 0)
                    }
                    TypeKind::Array { .. } => self.place(whole),
                    _ => Place::Through(self.pointer(whole), 0),
                }
            }
            ExprKind::MapIndex { map, key, site } => {
                let (pointer, key) = (self.pointer(map), self.value(key));
                let [key_offset, elem_offset, _] = self.layouts.map(self.types, map.ty);
                if let &Some(site) = site {
                    let storage = self.object(0, Kind::Plain, Some((site, Size::Varies)));
                    self.write(Place::Through(pointer, 0), &[storage]);
                    self.write(Place::Through(pointer, key_offset), &key);
                }
                Place::Through(pointer, elem_offset)
            }
            _ => {
                let value = self.value(expr);
                let place = Place::Direct(self.fresh(value.len() as u32));
                self.write(place, &value);
                place
            }
        }
    }

    fn field(&mut self, whole: Place, ty: TypeId, index: u32) -> Place {
        match (whole, self.layouts.field(self.types, ty, index)) {
            (Place::Direct(first), Some(offset)) => Place::Direct(first.plus(offset)),
            (Place::Direct(_), None) => Place::Unfollowed(Node::NOTHING),
            (Place::Through(pointer, start), Some(offset)) => Place::Through(pointer, start + offset),
            (Place::Through(pointer, _), None) => Place::Unfollowed(pointer),
            (Place::Unfollowed(_) | Place::Blank, _) => whole,
            (Place::Ordered(_), _) => unreachable!("such a variable has no fields"),
        }
    }

    fn read(&mut self, place: Place, width: u32) -> Leaves {
        match place {
            Place::Direct(first) => row(first, width).collect(),
            Place::Ordered(index) => smallvec![self.read_ordered(index)],
            Place::Through(pointer, offset) if width > 0 => {
                let to = self.fresh(width);
                self.constrain(pointer, Constraint::Load { to, offset, width });
                row(to, width).collect()
            }
            // The pointer must still be valid here, though nothing that is followed comes of it.
            Place::Through(pointer, _) | Place::Unfollowed(pointer) => {
                self.mention(pointer, 1);
                smallvec![Node::WORLD; width as usize]
            }
            Place::Blank => unreachable!("_ is never read"),
        }
    }

    fn write(&mut self, place: Place, value: &[Node]) {
        match place {
            Place::Through(pointer, _) | Place::Unfollowed(pointer) => self.mention(pointer, 1),
            Place::Ordered(index) => return self.set_ordered(index, value.first().copied().unwrap_or(Node::NOTHING)),
            Place::Direct(_) | Place::Blank => {}
        }
        for (&from, index) in value.iter().zip(0..).filter(|(from, _)| **from != Node::NOTHING) {
            match place {
                Place::Direct(first) => self.copy(first.plus(index), from),
                Place::Through(pointer, offset) => {
                    self.constrain(pointer, Constraint::Store { from, offset: offset + index })
                }
                Place::Unfollowed(_) => self.escape(&[from]),
                Place::Ordered(_) | Place::Blank => {}
            }
        }
    }

    fn address(&mut self, place: Place) -> Node {
        match place {
            Place::Through(pointer, 0) => pointer,
            Place::Through(pointer, offset) => {
                let to = self.fresh(1);
                self.constrain(pointer, Constraint::Offset { to, offset });
                to
            }
            Place::Unfollowed(pointer) => {
                self.escape(&[pointer]);
                Node::WORLD
            }
            Place::Direct(_) | Place::Ordered(_) | Place::Blank => {
                unreachable!("a variable whose address is taken is marked so")
            }
        }
    }
}

fn row(first: Node, count: u32) -> impl Iterator<Item = Node> {
    (0..count).map(move |offset| first.plus(offset))
}
