//! The explanations that `-m=2` adds: how closures capture, and the edges by which each thing escapes or leaks.

use goesc_ir::{Expr, ExprKind, FuncId, SiteId};
use goesc_syntax::Pos;
use hashbrown::HashMap;

use super::{Phrase, Printer, Reporter, judged_allocations, shows_parameters};
use crate::escape::{Action, Edge, Exit, Holder, NodeId, Scope, Sink, Subject, Way};

/// The text of each allocating expression.
type Texts = HashMap<SiteId, String>;

impl Reporter<'_, '_> {
    pub(super) fn flows(&mut self) {
        let (component, escapes) = (self.component, self.escapes);
        let (mut sites, mut texts) = (Vec::new(), Texts::new());
        for scope in component.scopes.values() {
            for (site, expr) in judged_allocations(self.ir, scope.func) {
                sites.push((scope.func, site));
                texts.insert(site, self.printer(scope.func).expr(expr));
            }
        }
        self.captures();
        for object in &component.objects {
            if let Some(way) = escapes.var_way(object.var) {
                let owner = self.ir.vars[object.var].owner;
                self.escape(self.var_pos(object.var), &self.var_name(object.var), owner, way, &texts);
            }
        }
        for (func, site) in sites {
            if let Some(way) = escapes.site_way(site) {
                self.escape(self.site_pos(site), &texts[&site], func, way, &texts);
            }
        }
        for scope in component.scopes.values() {
            if shows_parameters(self.ir, &self.ir.funcs[scope.func]) {
                self.leaks(scope, &texts);
            }
        }
    }

    fn captures(&mut self) {
        for capture in &self.component.captures {
            let var = &self.ir.vars[capture.var];
            let owner = self.func_name(var.owner);
            let (how, width) = (if capture.by_value { "value" } else { "ref" }, self.types.size_of(var.ty));
            let facts = format!("addr={} assign={} width={width}", var.address_taken, capture.reassigned);
            self.say(
                self.var_pos(capture.var),
                Phrase::Flow,
                format!("{owner} capturing by {how}: {} ({facts})", self.var_name(capture.var)),
            );
        }
    }

    fn escape(&mut self, pos: Pos, text: &str, func: FuncId, way: Way, texts: &Texts) {
        self.say(pos, Phrase::Flow, format!("{text} escapes to heap in {}:", self.func_name(func)));
        self.way(pos, func, way, texts);
    }

    fn leaks(&mut self, scope: &Scope, texts: &Texts) {
        let (escapes, func) = (self.escapes, self.func_name(scope.func));
        for &(var, leaks) in scope.inputs.iter().filter(|(var, _)| escapes.var_way(*var).is_none()) {
            let pos = self.var_pos(var);
            for (sink, derefs) in leaks.iter().filter(|(sink, _)| matches!(sink, Sink::Heap | Sink::Result(_))) {
                let Some(&way) = escapes.graph.leaks.get(&(var, sink)) else { continue };
                let root = escapes.graph.edges_along(way).last().expect("a way has an edge").to;
                let (name, root) = (self.ir.vars[var].name, self.holder(root, texts));
                self.say(
                    pos,
                    Phrase::Flow,
                    format!("parameter {name} leaks to {root} for {func} with derefs={derefs}:"),
                );
                self.way(pos, scope.func, way, texts);
            }
        }
    }

    fn way(&mut self, pos: Pos, func: FuncId, way: Way, texts: &Texts) {
        let graph = &self.escapes.graph;
        for edge in graph.edges_along(way) {
            let operators = if edge.derefs < 0 { "&".to_owned() } else { "*".repeat(edge.derefs as usize) };
            let (to, from) = (self.holder(edge.to, texts), self.holder(edge.from, texts));
            self.say(pos, Phrase::Flow, format!("  flow: {to} ← {operators}{from}:"));
            self.steps(pos, func, edge);
        }
    }

    fn steps(&mut self, pos: Pos, func: FuncId, edge: &Edge) {
        let (printer, graph) = (self.printer(func), &self.escapes.graph);
        for (trail, step) in graph.trail(edge) {
            let (subject, at) = self.component.subject(trail);
            let (subject, label) = match (subject, label(step.action)) {
                // Go's body of a library function passes the argument on, and goesc has only the record of that.
                (Subject::Expr(call @ Expr { kind: ExprKind::Inlined(_), .. }), None) => {
                    (Printer { verbatim: false, ..self.printer(func) }.expr(call), "call parameter")
                }
                (_, None) => continue,
                (Subject::Expr(expr), Some(label)) => (printer.expr(expr), label),
                (Subject::Stmt(stmt), Some(label)) => (printer.stmt(stmt), label),
                (Subject::Var(var), Some(label)) => (printer.var(var), label),
            };
            let at = self.sources.location(at);
            self.say(pos, Phrase::Flow, format!("    from {subject} ({label}) at {at}"));
        }
    }

    fn holder(&self, node: NodeId, texts: &Texts) -> String {
        match self.escapes.graph.nodes[node].holder {
            Holder::Var(var) => self.var_name(var),
            Holder::Storage(site) => format!("{{storage for {}}}", texts.get(&site).map_or("literal", String::as_str)),
            Holder::Junction => "{temp}".to_owned(),
            Holder::Heap => "{heap}".to_owned(),
            Holder::Mutator => "{mutator}".to_owned(),
            Holder::Callee => "{callee}".to_owned(),
        }
    }
}

/// Go's word for a step; `None` for the steps that it doesn't show.
fn label(action: Action) -> Option<&'static str> {
    Some(match action {
        Action::AddressOf => "address-of",
        Action::Allocate => "spill",
        Action::Indirect => "indirection",
        Action::Field => "dot",
        Action::Load => "dot of pointer",
        Action::ArrayElement => "fixed-array-index-of",
        Action::Slice => "slice",
        Action::ToInterface => "interface-converted",
        Action::InStruct => "struct literal element",
        Action::InArray => "array literal element",
        Action::InSlice => "slice-literal-element",
        Action::Assign => "assign",
        Action::AssignResults => "assign-pair",
        Action::AssignAssertion => "assign-pair-dot-type",
        Action::Return => "return",
        Action::Argument { .. } => "call parameter",
        Action::Call => "callee operand",
        Action::Capture => "captured by a closure",
        Action::CaptureAddress => "reference",
        Action::RangeArray => "range",
        Action::RangeElement => "range-deref",
        Action::TypeCase => "switch case",
        Action::HeaderData => "reflect.Header.Data",
        Action::Leave(Exit::MapKey) => "key of map put",
        Action::Leave(Exit::MapLiteralKey) => "map literal key",
        Action::Leave(Exit::MapLiteralValue) => "map literal value",
        Action::Leave(Exit::Channel) => "send",
        Action::Leave(Exit::Regrown) => "appendee arg",
        Action::Leave(Exit::AppendedSlice) => "appended slice...",
        Action::Leave(Exit::Copied) => "copied slice",
        Action::Leave(Exit::TooLarge) => "too large for stack",
        Action::Leave(_) => return None,
    })
}
