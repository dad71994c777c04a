//! The rules besides escape analysis by which Go 1.26 allocates more or less. Each has a file, and a name in [`Rule`].
//!
//! Needs: the verdicts on a function's sites.
//! Ensures: every site has a placement. A site that escapes is on the heap unless it needs no storage.
//! Method: one walk, children first. Each site starts with its verdict, and then the rules look at the expression that
//! it is part of.

mod append;
pub mod boxing;
pub mod limits;
pub mod literals;
mod lookups;
mod make;
mod merged;
mod returned;
mod rule;
pub mod static_data;
pub mod strings;

use goesc_check::Types;
use goesc_ir::{Body, Expr, ExprKind, FuncId, Ir, Placement, SiteId, Stmt, VarId, VisitMut};
use goesc_syntax::IdVec;

pub use rule::Rule;

use crate::escape::{Escapes, Verdict};
use crate::survey::{Facts, stands_alone};

#[derive(Clone, Copy)]
pub struct Decision {
    /// The function whose body holds the site.
    pub func: FuncId,
    pub placement: Placement,
    pub rule: Option<Rule>,
}

#[derive(Default)]
pub struct Decisions(IdVec<SiteId, Option<Decision>>);

impl Decisions {
    pub fn get(&self, site: SiteId) -> Option<Decision> {
        *self.0.get(site)?
    }
}

impl Decision {
    /// Whether Go would decide the same if everything escaped.
    pub fn holds_without_analysis(self) -> bool {
        self.placement == Placement::Free && self.rule != Some(Rule::ZeroCopyBytes)
    }
}

/// Decides the sites of one function, and returns them.
pub fn apply(
    ir: &mut Ir,
    types: &Types,
    escapes: &Escapes,
    facts: &Facts,
    decisions: &mut Decisions,
    func: FuncId,
    optimising: bool,
) -> Vec<SiteId> {
    let laid_out = static_data::sites(ir, &ir.funcs[func]);
    let Body::Go(body) = &mut ir.funcs[func].body else { return Vec::new() };
    let mut body = std::mem::take(body);
    let signature: Vec<VarId> = ir.funcs[func].params.iter().chain(&ir.funcs[func].results).copied().collect();
    let (sites, buffered, appended) = Default::default();
    let mut rules = Rules { ir, types, escapes, facts, decisions, func, optimising, sites, buffered, appended };
    signature.iter().for_each(|&(mut var)| rules.declaration(&mut var));
    rules.block(&mut body);
    for site in laid_out {
        if rules.placement(site) != Placement::Free {
            rules.decide(site, Placement::Heap, Rule::StaticData);
        }
    }
    rules.borrow_for_next_lookup(&body);
    rules.merge_variables(&signature, &body);
    if optimising {
        rules.start_returned_slices_in_frame(&mut body);
    }
    rules.ir.funcs[func].body = Body::Go(body);
    rules.sites
}

struct Rules<'r> {
    ir: &'r mut Ir,
    types: &'r Types,
    escapes: &'r Escapes,
    facts: &'r Facts,
    decisions: &'r mut Decisions,
    func: FuncId,
    /// Under `-N`, slices have no buffers in the frame, and `len` converts its operand.
    optimising: bool,
    sites: Vec<SiteId>,
    /// The slice variables that an `append` has a buffer for.
    buffered: hashbrown::HashSet<VarId>,
    /// The slice variables that are appended to, with repeats.
    appended: Vec<VarId>,
}

impl Rules<'_> {
    fn placement(&self, site: SiteId) -> Placement {
        self.decisions.get(site).map_or(Placement::Heap, |decision| decision.placement)
    }

    fn decide(&mut self, site: SiteId, placement: Placement, rule: Rule) {
        self.record(site, placement, Some(rule));
    }

    fn record(&mut self, site: SiteId, placement: Placement, rule: Option<Rule>) {
        if self.decisions.0.entry(site).replace(Decision { func: self.func, placement, rule }).is_none() {
            self.sites.push(site);
        }
    }
}

impl VisitMut for Rules<'_> {
    fn site(&mut self, &mut site: &mut SiteId) {
        if self.decisions.get(site).is_none() {
            let stays = matches!(self.escapes.verdict(site), Some(Verdict::Stays { .. }));
            self.record(site, if stays { Placement::Frame } else { Placement::Heap }, None);
        }
    }

    fn declaration(&mut self, var: &mut VarId) {
        if let Some(mut site) = self.ir.vars[*var].site {
            self.site(&mut site);
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        self.join_appended_strings(stmt);
        self.grow_in_place(stmt);
        stmt.walk_mut(self);
        self.borrow_for_switch(stmt);
    }

    fn expr(&mut self, expr: &mut Expr) {
        expr.walk_mut(self);
        match expr.kind {
            ExprKind::Closure { func, site } if stands_alone(&self.ir.funcs[func]) => {
                self.decide(site, Placement::Free, Rule::StaticClosure);
            }
            ExprKind::ToInterface { .. } => self.boxing(expr),
            ExprKind::Append { .. } | ExprKind::AppendSlice { .. } => self.append_buffer(expr),
            ExprKind::MakeSlice { .. } | ExprKind::MakeMap { .. } | ExprKind::MapLiteral { .. } => {
                self.room_for_make(expr);
            }
            _ => self.string_conversions(expr),
        }
    }
}
