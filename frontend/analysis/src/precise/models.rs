//! Conditional summaries of the built-in functions that work by reflection, and so can't be read.
//!
//! Each says what is done with every parameter, such as "keeps nothing; calls String, Error or Format on what it
//! reaches". Their Go code must stay true to it.

use goesc_check::{Name, Origin, TypeId, TypeKind};
use goesc_ir::{Callee, ExprKind, FuncId, Placement, for_each_expr};
use goesc_syntax::Symbol;
use smallvec::smallvec;

use super::body::{Leaves, Target};
use super::explore::{Explorer, Knowledge};
use super::graph::{CallId, Hook, Node, Rule};
use super::{Findings, Key, Region};
use crate::Program;
use crate::shape::site_of;

pub struct Model {
    names: &'static [&'static str],
    params: &'static [Use],
    /// The functions under it whose allocations all end up in its string result or die with the call, so that they may
    /// go in the caller's region. None of them is ever read.
    makers: &'static [&'static str],
}

#[derive(Clone, Copy)]
enum Use {
    /// It isn't kept, nothing is called on it, and no pointer moves in it but from one element to another.
    Inert,
    Kept,
    /// A `[]any` whose values are walked, and asked to print themselves.
    Printed,
    /// A `[]any` whose values are stored through.
    Scanned,
    /// An `io.Writer` that is given the world's bytes. Its error is the result.
    Written,
    /// It may come back as the result.
    Extended,
    /// A func value that is called with no pointers.
    Called,
}

const TEXT: &str = "fmt.(*printer).text";
const PRINT_METHODS: [&str; 4] = ["Format", "Error", "String", "GoString"];

const fn model(names: &'static [&'static str], params: &'static [Use], makers: &'static [&'static str]) -> Model {
    Model { names, params, makers }
}

static MODELS: [Model; 17] = {
    use Use::*;
    [
        model(&["fmt.Print", "fmt.Println"], &[Printed], &[]),
        model(&["fmt.Printf"], &[Inert, Printed], &[]),
        model(&["fmt.Fprint", "fmt.Fprintln"], &[Written, Printed], &[]),
        model(&["fmt.Fprintf"], &[Written, Inert, Printed], &[]),
        model(&["fmt.Sprint", "fmt.Sprintln"], &[Printed], &[TEXT]),
        model(&["fmt.Sprintf"], &[Inert, Printed], &[TEXT]),
        model(&["fmt.Append", "fmt.Appendln"], &[Extended, Printed], &[]),
        model(&["fmt.Appendf"], &[Extended, Inert, Printed], &[]),
        model(&["fmt.(*printer).format"], &[Kept, Inert, Printed], &[]),
        model(&[TEXT], &[Kept], &[TEXT]),
        model(&["fmt.newPrinter"], &[], &[]),
        model(&["fmt.Fscan", "fmt.Fscanln"], &[Kept, Scanned], &[]),
        model(&["fmt.Fscanf"], &[Kept, Kept, Scanned], &[]),
        model(&["sort.Slice", "sort.SliceStable"], &[Inert, Called], &["reflect.Swapper", "reflect.newObject"]),
        model(&["sort.SliceIsSorted"], &[Inert, Called], &[]),
        model(&["strconv.integerString"], &[Inert; 3], &["strconv.integerString"]),
        model(&["strconv.floatString"], &[Inert; 4], &["strconv.floatString"]),
    ]
};

impl Model {
    pub fn of(program: &Program, id: FuncId) -> Option<&'static Model> {
        let func = &program.ir().funcs[id];
        let fits =
            |model: &&Model| model.names.contains(&func.name.as_str()) && model.params.len() == func.params.len();
        (program.checker().origin(func.package) == Origin::BuiltIn).then(|| MODELS.iter().find(fits))?
    }
}

impl Explorer<'_, '_> {
    pub fn call_model(&mut self, call: CallId, model: &Model, func: FuncId, args: &[Node]) {
        let (context, results) = (self.calls[call].context, self.calls[call].results.clone());
        if model.makers.is_empty() {
            self.calls[call].is_blind = true;
            results.iter().for_each(|&result| self.graph.point(result, Node::WORLD));
        } else {
            let made = self.graph.new_object(0);
            self.calls[call].made.push(made);
            results.iter().for_each(|&result| self.graph.point(result, self.graph.objects[made].first));
        }
        let params = self.program.ir().funcs[func].params.clone();
        for ((_, nodes), usage) in self.split(&params, args).into_iter().zip(model.params) {
            let &[arg] = nodes else { continue };
            match usage {
                Use::Inert => {}
                Use::Kept => self.graph.copy(Node::WORLD, arg),
                Use::Printed => self.graph.add_rule(arg, Rule::Notify(Hook::Print(TypeId::ANY))),
                Use::Scanned => {
                    let operand = self.graph.add_nodes(1);
                    self.graph.add_rule(arg, Rule::Load { to: operand, offset: 0, width: 1 });
                    self.graph.add_rule(operand, Rule::Notify(Hook::ScanBox));
                }
                Use::Written => {
                    let write = Target::Method(arg, Name::exported(Symbol::new("Write")).into());
                    self.add_call(context, write, smallvec![Node::WORLD], results.clone());
                }
                Use::Extended => results.iter().for_each(|&result| self.graph.copy(result, arg)),
                Use::Called => self.add_call(context, Target::Value(arg), Leaves::new(), Leaves::new()),
            }
        }
    }

    /// fmt prints the `ty` at `value`. Which verb it does so with isn't known.
    pub fn print(&mut self, value: Node, ty: TypeId) {
        let types = self.program.types();
        let (kind, is_followed) = (types.underlying_kind(ty).clone(), value != Node::WORLD && types.has_pointers(ty));
        let is_plain = matches!(types.kind(ty), TypeKind::Basic(_)) || !is_followed && self.is_foreign(ty);
        if is_plain || !self.printed.insert((value, ty)) {
            return;
        }
        if !matches!(kind, TypeKind::Interface(_)) {
            for name in PRINT_METHODS {
                self.call_method_on(value, ty, Name::exported(Symbol::new(name)).into());
            }
        }
        match kind {
            TypeKind::Struct(fields) => {
                // No method is called on anything under a field that isn't exported.
                for (field, index) in
                    fields.iter().zip(0..).filter(|(field, _)| field.name.is_exported() || field.embedded)
                {
                    let offset = self.layouts.field(self.program.types(), ty, index);
                    let part = offset.map_or(Node::WORLD, |offset| self.graph.field(value, offset));
                    if offset.is_none() {
                        // A method would get an address in it.
                        self.graph.escape(value);
                    }
                    self.print(part, field.ty);
                }
            }
            TypeKind::Array { elem, len: 1.. } => self.print(value, elem),
            TypeKind::Pointer(elem) | TypeKind::Slice(elem) => {
                self.graph.add_rule(value, Rule::Notify(Hook::Print(elem)))
            }
            TypeKind::Map { .. } => self.graph.add_rule(value, Rule::Notify(Hook::PrintEntries(ty))),
            TypeKind::Interface(_) => self.graph.add_rule(value, Rule::Notify(Hook::PrintBox)),
            _ => {}
        }
    }

    pub fn print_entries(&mut self, map: Node, ty: TypeId) {
        let &TypeKind::Map { key, value } = self.program.types().underlying_kind(ty) else { panic!("it is a map") };
        for (offset, part) in self.layouts.map(self.program.types(), ty).into_iter().zip([key, value]) {
            let node = self.graph.field(map, if self.program.types().has_pointers(part) { offset } else { 0 });
            self.print(node, part);
        }
    }

    /// fmt scans into the `ty` that is in a box. A pointer to a predeclared type has no `Scan` method.
    pub fn scan(&mut self, boxed: Node, ty: TypeId) {
        let types = self.program.types();
        match *types.kind(ty) {
            TypeKind::Pointer(TypeId::STRING) => {
                self.graph.add_rule(boxed, Rule::Store { from: Node::WORLD, offset: 0 })
            }
            TypeKind::Pointer(elem) if matches!(types.kind(elem), TypeKind::Basic(_)) => {}
            _ => self.graph.escape(boxed),
        }
    }

    /// Has the modelled functions that are called put what their makers allocate in the region that they are passed.
    pub fn plan_for_makers(&mut self, findings: &mut Findings) {
        let modelled = |(&func, known): (&FuncId, &Knowledge)| match known {
            Knowledge::Model(model) if !model.makers.is_empty() => Some((func, model.makers)),
            _ => None,
        };
        let mut pending: Vec<_> = self.knowledge.iter().filter_map(modelled).collect();
        pending.sort_unstable();
        while let Some((func, makers)) = pending.pop() {
            if findings.plans.contains_key(&func) || self.program.prepare(func).is_err() {
                continue;
            }
            let (ir, plan) = (self.program.ir(), findings.plans.entry(func).or_default());
            let is_maker = |func: FuncId| makers.contains(&ir.funcs[func].name.as_str());
            for_each_expr(ir.funcs[func].stmts(), |expr| {
                if let ExprKind::Call { callee: callee @ Callee::Static(func), .. } = &expr.kind
                    && is_maker(*func)
                {
                    plan.calls.insert(Key::of(callee), Region::Callers);
                    pending.push((*func, makers));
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
