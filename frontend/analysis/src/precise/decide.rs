//! Finds, in each context, the scope that the objects of each site and of each call die with.
//!
//! Callees go first, since a call is judged by what they put in their caller's region. In a recursion that takes more
//! than one turn; it ends because what a context leaves behind only grows, up to a fixed size.

use goesc_check::graph::components;
use goesc_syntax::{Id, IdVec};

use super::body::Scope;
use super::explore::{ContextId, Explorer, Linked};
use super::goroutines::Sharing;
use super::graph::ObjectId;
use super::lifetimes::{Cluster, Lifetimes};

/// A call that would leave more clusters than this in a region passes none.
const MOST_LEFT: usize = 512;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Home {
    /// Also for a call that leaves nothing behind.
    #[default]
    Heap,
    Callers,
    Own(Scope),
    /// Its own, but the goroutines that it starts use the objects too.
    Shared(Scope),
}

#[derive(Default)]
pub struct Homes {
    /// In the order of the body's allocations, and of its calls.
    pub of_sites: Vec<Home>,
    pub of_calls: Vec<Home>,
    /// What it puts in its caller's region, and its caller may still use. Sorted.
    left: Vec<Cluster>,
    /// It leaves too much to keep track of, or the world calls it.
    takes_no_region: bool,
}

impl Homes {
    /// Whether a region would be of use to the context, and a caller can tell whether its own will do.
    pub fn wants_region(&self) -> bool {
        !self.left.is_empty() && !self.takes_no_region
    }
}

pub struct Decisions {
    pub homes: IdVec<ContextId, Homes>,
    /// The contexts that lead to one another, with each group after those that it leads to.
    pub groups: Vec<Group>,
    /// Whether each object can do without the heap, and stays in its goroutine.
    pub is_passing: IdVec<ObjectId, bool>,
}

#[derive(Default)]
pub struct Group {
    pub contexts: Vec<ContextId>,
    pub is_cycle: bool,
}

struct Decider<'d, 'e, 'a> {
    explorer: &'d Explorer<'e, 'a>,
    lifetimes: Lifetimes<'d, 'e, 'a>,
    homes: IdVec<ContextId, Homes>,
}

pub fn decide(explorer: &Explorer) -> Decisions {
    let homes = explorer.contexts.ids().map(|_| Homes::default()).collect();
    let (mut decider, groups) = (Decider { explorer, lifetimes: Lifetimes::new(explorer), homes }, groups(explorer));
    for group in &groups {
        // A callee's context is mostly the younger.
        let mut turn = || group.contexts.iter().rev().fold(false, |changed, &id| decider.judge(id) | changed);
        while turn() && group.is_cycle {}
    }
    let is_passing =
        explorer.graph.objects.ids().map(|object| decider.lifetimes.private_cluster(object).is_some()).collect();
    Decisions { homes: decider.homes, groups, is_passing }
}

fn groups(explorer: &Explorer) -> Vec<Group> {
    let edges: Vec<Vec<_>> =
        explorer.contexts.ids().map(|id| explorer.successors(id).map(Id::index).collect()).collect();
    let (component, mut groups) = (components(&edges), Vec::<Group>::new());
    for id in explorer.contexts.ids() {
        let number = component[id.index()];
        groups.resize_with(groups.len().max(number + 1), Group::default);
        groups[number].contexts.push(id);
        groups[number].is_cycle |= edges[id.index()].iter().any(|&next| component[next] == number);
    }
    groups
}

impl Decider<'_, '_, '_> {
    /// Returns whether the context leaves more to its callers than was known.
    fn judge(&mut self, id: ContextId) -> bool {
        let explorer = self.explorer;
        let (context, mut left) = (&explorer.contexts[id], self.homes[id].left.clone());
        let mut of_sites = Vec::new();
        for allocation in &context.body.allocations {
            let objects = allocation.objects.iter().map(|index| ObjectId(context.first_object + index));
            let batch: Option<Vec<_>> = objects.clone().map(|object| self.lifetimes.cluster(object)).collect();
            let batch = batch.unwrap_or_default();
            of_sites.push(match objects.map(|object| self.lifetimes.sharing[object]).max() {
                Some(Sharing::Unjoined) => Home::Heap,
                Some(Sharing::Joined) => match self.home(id, allocation.scope, &batch, &mut Vec::new()) {
                    Home::Own(scope) => Home::Shared(scope),
                    _ => Home::Heap,
                },
                _ => self.home(id, allocation.scope, &batch, &mut left),
            });
        }
        let mut of_calls = Vec::new();
        for (written, call) in context.body.calls.iter().zip(explorer.calls_of(id)) {
            let mut batch = Vec::new();
            for link in call.links.iter().filter(|_| written.id.is_some()) {
                match link.linked {
                    Linked::Context(callee) if self.homes[callee].wants_region() => {
                        batch.extend(&self.homes[callee].left)
                    }
                    Linked::Maker { made, .. } => batch.extend(self.lifetimes.private_cluster(made)),
                    _ => {}
                }
            }
            of_calls.push(self.home(id, written.scope, &batch, &mut left));
        }
        left.sort_unstable();
        left.dedup();
        let known = &self.homes[id];
        let takes_no_region = known.takes_no_region || context.is_open || left.len() > MOST_LEFT;
        let has_changed =
            takes_no_region != known.takes_no_region || !takes_no_region && left.len() != known.left.len();
        left.truncate(MOST_LEFT);
        self.homes[id] = Homes { of_sites, of_calls, left, takes_no_region };
        has_changed
    }

    /// The one home for all of `batch`. Adds to `left` the part that outlives the function.
    fn home(&mut self, context: ContextId, scope: Scope, batch: &[Cluster], left: &mut Vec<Cluster>) -> Home {
        let homes = self.lifetimes.homes(context, scope, batch);
        left.extend(batch.iter().zip(&homes).filter(|(_, home)| **home == Scope::OUTSIDE).map(|(&cluster, _)| cluster));
        match homes.into_iter().min() {
            None => Home::Heap,
            Some(Scope::OUTSIDE) => Home::Callers,
            Some(scope) => Home::Own(scope),
        }
    }
}
