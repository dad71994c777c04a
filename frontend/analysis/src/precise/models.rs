//! Conditional summaries of the built-in functions that work by reflection, and so can't be read.
//!
//! Each says what is done with every parameter, such as "keeps nothing; calls String, Error or Format on what it
//! reaches". Their Go code must stay true to it.

use goesc_check::{Origin, TypeId};
use goesc_ir::{Callee, ExprKind, FuncId, Placement, for_each_expr};
use smallvec::smallvec;

use super::body::{Leaves, Target};
use super::explore::{Explorer, Knowledge};
use super::graph::{CallId, Hook, Node, Rule};
use super::reflective::exported;
use super::{Findings, Key, Region};
use crate::Program;
use crate::shape::site_of;

pub struct Model {
    names: &'static [&'static str],
    params: &'static [Use],
    /// The functions under it that may use the caller's region: what they allocate is the result or dies with the call.
    /// None of them is ever read.
    makers: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// It isn't kept, nothing is called on it, and no pointer moves in it but from one element to another.
    Inert,
    Kept,
    /// A `[]any` whose values are walked, and asked to print themselves.
    Printed,
    /// A `[]any` whose values are stored through.
    Scanned,
    /// An `io.Writer` that is given the world's bytes, and the region. Its error is the result.
    Written,
    /// It may come back as the result.
    Extended,
    /// A string whose pieces are the elements of the result.
    Split,
    /// An error whose tree is searched for one to store through the next parameter.
    Searched,
    /// A func value that is called with no pointers.
    Called,
}

const TEXT: &str = "fmt.(*printer).text";
const WRITE: &str = "fmt.(*printer).writeTo";
const APPEND: &str = "fmt.(*printer).appendTo";

const fn model(names: &'static [&'static str], params: &'static [Use], makers: &'static [&'static str]) -> Model {
    Model { names, params, makers }
}

static MODELS: &[Model] = {
    use Use::*;
    &[
        model(&["fmt.Print", "fmt.Println"], &[Printed], &[]),
        model(&["fmt.Printf"], &[Inert, Printed], &[]),
        model(&["fmt.Fprint", "fmt.Fprintln"], &[Written, Printed], &[WRITE]),
        model(&["fmt.Fprintf"], &[Written, Inert, Printed], &[WRITE]),
        model(&["fmt.Sprint", "fmt.Sprintln"], &[Printed], &[TEXT]),
        model(&["fmt.Sprintf"], &[Inert, Printed], &[TEXT]),
        model(&["fmt.Append", "fmt.Appendln"], &[Extended, Printed], &[APPEND]),
        model(&["fmt.Appendf"], &[Extended, Inert, Printed], &[APPEND]),
        model(&["fmt.(*printer).format"], &[Kept, Inert, Printed], &[]),
        model(&[TEXT], &[Kept], &[TEXT]),
        model(&[WRITE], &[Kept, Written], &[WRITE]),
        model(&[APPEND], &[Kept, Extended], &[APPEND]),
        model(&["fmt.newPrinter"], &[], &[]),
        model(&["fmt.Fscan", "fmt.Fscanln"], &[Kept, Scanned], &[]),
        model(&["fmt.Fscanf"], &[Kept, Kept, Scanned], &[]),
        model(&["sort.Slice", "sort.SliceStable"], &[Inert, Called], &["reflect.Swapper", "reflect.newObject"]),
        model(&["sort.SliceIsSorted"], &[Inert, Called], &[]),
        model(&["internal/order.SortBasic"], &[Inert; 3], &[]),
        model(&["errors.As"], &[Searched, Inert], &[]),
        model(&["strings.Fields"], &[Split], &["strings.Fields"]),
        model(&["strings.splitFirst"], &[Inert; 3], &[]),
        model(&["strconv.quotedString"], &[Inert; 2], &["strconv.quotedString"]),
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
        let mut made = Node::WORLD;
        if model.makers.is_empty() {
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
                Use::Printed => self.graph.add_rule(arg, Rule::Notify(Hook::Print(TypeId::ANY))),
                Use::Scanned => {
                    let operand = self.graph.add_nodes(1);
                    self.graph.add_rule(arg, Rule::Load { to: operand, offset: 0, width: 1 });
                    self.graph.add_rule(operand, Rule::Notify(Hook::ScanBox));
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
                } else if let ExprKind::Call { callee: callee @ Callee::Interface { method, .. }, .. } = &expr.kind
                    && makers.contains(&WRITE)
                    && *method == exported("Write")
                {
                    plan.calls.insert(Key::of(callee), Region::Callers);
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
