//! What reports can ask about the sites and functions that have been prepared.

use goesc_ir::{FuncId, Placement, SiteId, SiteKind};

use super::Program;
use crate::escape::{Cause, Ending, Exit, Hop, Leaks, Route, Sink};
use crate::go_rules::Rule;
use crate::messages::{self, Printer};

impl Program<'_> {
    /// Where Go puts it, whatever the mode is. The capacity of a slice depends on this.
    pub fn go_placement(&self, site: SiteId) -> Placement {
        self.decisions.get(site).map_or(Placement::Heap, |decision| decision.placement)
    }

    /// The rule, if any, by which Go departs from the verdict of its escape analysis.
    pub fn go_rule(&self, site: SiteId) -> Option<Rule> {
        self.decisions.get(site)?.rule
    }

    /// The function whose body holds the site, which after inlining needn't be the one that it was written in.
    pub fn site_func(&self, site: SiteId) -> Option<FuncId> {
        Some(self.decisions.get(site)?.func)
    }

    /// The variable or expression, as `-m` shows it.
    pub fn site_text(&self, site: SiteId) -> String {
        if let SiteKind::Variable(var) = self.ir().sites[site].kind {
            return self.ir().vars[var].name.to_string();
        }
        let mut texts = self.site_texts.borrow_mut();
        if !texts.contains_key(&site) {
            texts.extend(messages::site_texts(&self.printer(site)));
        }
        texts.entry(site).or_default().clone()
    }

    /// Why the site is where it is, in a few words: `returned`, `passed to fmt.Println`, `does not escape`.
    pub fn site_reason(&self, site: SiteId) -> String {
        let placed = &self.ir().sites[site];
        if placed.placement != self.go_placement(site) {
            let words = match placed.placement {
                Placement::Heap | Placement::Free => "escape analysis is off",
                Placement::Frame => "does not outlive its frame",
                Placement::Region => "does not outlive its frame, whose region holds it while there is room",
                Placement::Caller => "in a region of the caller's, if that outlasts it and has room",
            };
            return words.to_owned();
        }
        match (self.go_rule(site).and_then(Rule::words), self.escapes.site_way(site)) {
            (Some(words), _) => words.to_owned(),
            (_, Some(way)) => {
                let graph = &self.escapes.graph;
                messages::reason(&self.printer(site), graph.ending(way), graph.is_held_by_another(way))
            }
            (_, None) => messages::reason_for_staying(placed.kind).to_owned(),
        }
    }

    /// Why Go's analysis lets the site escape; `None` if it doesn't.
    pub fn cause(&self, site: SiteId) -> Option<Cause> {
        Some(self.escapes.graph.cause(self.escapes.site_way(site)?))
    }

    /// All the ways by which the site escapes, with that of [`Self::cause`] first. There is one for each ending.
    pub fn routes(&self, site: SiteId) -> Vec<Route> {
        let graph = &self.escapes.graph;
        let Some((cause, node)) = self.cause(site).zip(graph.site_node(site)) else { return Vec::new() };
        let parent = |&func: &FuncId| self.ir().funcs[func].parent;
        let around: Vec<_> = std::iter::successors(self.site_func(site), parent).skip(1).collect();
        let mut routes = vec![Route::of(cause, -1)];
        for route in graph.routes(node, -1, |var| around.contains(&self.ir().vars[var].owner)) {
            if routes.iter().all(|known| known.ending() != route.ending()) {
                routes.push(route);
            }
        }
        routes
    }

    /// How a route that ends with [`Exit::Callee`] goes on. There are none unless the callee has been prepared.
    pub fn routes_in_callee(&self, route: &Route) -> Vec<Route> {
        let Ending::Heap { exit: Exit::Callee { callee, index }, .. } = route.ending() else { return Vec::new() };
        self.routes_to_heap(callee, index as usize, route.wrappings)
    }

    /// The ways by which a parameter leaks to `sink`. `index` counts the receiver.
    pub fn parameter_routes(&self, func: FuncId, index: usize, sink: Sink) -> Vec<Route> {
        match sink {
            Sink::Heap => self.routes_to_heap(func, index, 0),
            _ => Vec::from_iter(self.parameter_cause(func, index, sink).map(|cause| Route::of(cause, 0))),
        }
    }

    /// Where the address of a site that doesn't escape goes.
    pub fn spread(&self, site: SiteId) -> Vec<Hop> {
        self.escapes.graph.site_node(site).map_or(Vec::new(), |node| self.escapes.graph.spread(node))
    }

    fn routes_to_heap(&self, callee: FuncId, index: usize, wrappings: i32) -> Vec<Route> {
        let (graph, func) = (&self.escapes.graph, &self.ir().funcs[callee]);
        let Some(node) = func.params.iter().chain(&func.captures).nth(index).and_then(|&var| graph.var_node(var))
        else {
            return Vec::new();
        };
        // The route has already been through the dereferences that the summary counts.
        let counted = self.summary(callee).and_then(|leaks| leaks[index].get(Sink::Heap)).unwrap_or(0);
        let wrappings = wrappings + i32::from(counted);
        let routes = graph.routes(node, wrappings, |_| false);
        if !routes.is_empty() {
            return routes;
        }
        // It is held by an object that escapes otherwise, as by being returned.
        Vec::from_iter(self.parameter_cause(callee, index, Sink::Heap).map(|cause| Route::of(cause, wrappings)))
    }

    /// How a parameter of a prepared function gets to the heap or to a result. `index` counts the receiver.
    pub fn parameter_cause(&self, func: FuncId, index: usize, sink: Sink) -> Option<Cause> {
        let func = &self.ir().funcs[func];
        let var = *func.params.iter().chain(&func.captures).nth(index)?;
        Some(self.escapes.graph.cause(*self.escapes.graph.leaks.get(&(var, sink))?))
    }

    /// Whether calls of `func` can be inlined, and if not, why. `None` if the inliner hasn't judged it.
    pub fn inlining_of(&self, func: FuncId) -> Option<Result<(), String>> {
        self.inliner.judgement(func)
    }

    /// What callers assume of each parameter. For an exported function of a built-in package, that is what Go found.
    pub fn summary(&self, func: FuncId) -> Option<&[Leaks]> {
        self.escapes.summary(func)
    }

    /// What the body of a prepared function does with each parameter.
    pub fn actual_summary(&self, func: FuncId) -> Option<&[Leaks]> {
        self.is_prepared(func).then(|| &*self.actual[func])
    }

    fn printer(&self, site: SiteId) -> Printer<'_> {
        let func = self.site_func(site).unwrap_or(self.ir().sites[site].written_in);
        Printer { ir: self.ir(), types: self.types(), sources: self.sources(), func, verbatim: false }
    }
}
