//! Reads from the finished graph how long each object may be in use.

use goesc_check::graph::components;
use goesc_syntax::{Id, IdVec, index_type};
use smallvec::SmallVec;

use super::body::Scope;
use super::explore::{ContextId, Explorer};
use super::goroutines::{self, Sharing};
use super::graph::ObjectId;

index_type!(
    /// Objects that all lead to one another, and so have one lifetime.
    Cluster
);

/// If one question leads back through more clusters than this, the rest are taken to outlive the function.
const MOST_VISITED: usize = 1500;

pub struct Lifetimes<'l, 'e, 'a> {
    explorer: &'l Explorer<'e, 'a>,
    pub sharing: IdVec<ObjectId, Sharing>,
    /// `None` if the world, a package variable or a goroutine that nothing waits for can reach the object.
    clusters: IdVec<ObjectId, Option<Cluster>>,
    /// The clusters that point to each. There is no cycle among them.
    holders: IdVec<Cluster, SmallVec<[Cluster; 2]>>,
    /// The variables that point to each, in the order of their contexts.
    anchors: IdVec<Cluster, SmallVec<[(ContextId, Scope); 2]>>,
    /// The latest answer for each, with the number of its question.
    answers: IdVec<Cluster, (u32, Scope)>,
    question: u32,
}

impl<'l, 'e, 'a> Lifetimes<'l, 'e, 'a> {
    pub fn new(explorer: &'l Explorer<'e, 'a>) -> Self {
        let graph = &explorer.graph;
        let held_by = |holder: ObjectId| graph.held_by(holder);
        let mut lasting: IdVec<ObjectId, bool> = graph.objects.ids().map(|_| false).collect();
        let mut pending: Vec<_> = graph.objects.ids().filter(|&object| graph.escaped[object]).collect();
        pending.extend(graph.shared.iter().copied().chain(goroutines::never_joined(explorer)));
        while let Some(object) = pending.pop() {
            if !std::mem::replace(&mut lasting[object], true) {
                pending.extend(held_by(object));
            }
        }
        let is_passing = |object: &ObjectId| !lasting[*object];
        let edges_of = |holder| Some(holder).filter(is_passing).into_iter().flat_map(held_by).filter(is_passing);
        let edges: Vec<Vec<_>> = graph.objects.ids().map(|holder| edges_of(holder).map(Id::index).collect()).collect();
        let component = components(&edges);
        let cluster_of = |object: ObjectId| is_passing(&object).then(|| Cluster::from_index(component[object.index()]));
        let clusters: IdVec<ObjectId, _> = graph.objects.ids().map(cluster_of).collect();

        let mut holders: IdVec<Cluster, SmallVec<_>> = edges.iter().map(|_| SmallVec::new()).collect();
        for (holder, held) in edges.iter().enumerate().flat_map(|(from, to)| to.iter().map(move |&to| (from, to))) {
            let [holder, held] = [holder, held].map(|object| Cluster::from_index(component[object]));
            if holder != held {
                push_new(&mut holders[held], holder);
            }
        }
        let mut anchors: IdVec<Cluster, SmallVec<_>> = edges.iter().map(|_| SmallVec::new()).collect();
        for (id, context) in explorer.contexts.iter() {
            for (node, scope) in context.body.nodes.iter().filter_map(|(node, &scope)| Some((node, scope?))) {
                for held in graph.pointees(node.shifted(context.node_shift)).filter_map(|held| clusters[held]) {
                    push_new(&mut anchors[held], (id, scope));
                }
            }
        }
        let answers = edges.iter().map(|_| (0, Scope::OUTSIDE)).collect();
        Lifetimes {
            explorer,
            sharing: goroutines::sharing(explorer, &lasting),
            clusters,
            holders,
            anchors,
            answers,
            question: 0,
        }
    }

    /// `None` for an object that only the heap can hold.
    pub fn cluster(&self, object: ObjectId) -> Option<Cluster> {
        self.clusters[object]
    }

    /// The same, and also for one that another goroutine can reach.
    pub fn private_cluster(&self, object: ObjectId) -> Option<Cluster> {
        self.clusters[object].filter(|_| self.sharing[object] == Sharing::None)
    }

    /// For each of the clusters, which are made in or below `scope` of a context: the outermost scope around that one
    /// whose variables can lead to it.
    pub fn homes(&mut self, context: ContextId, scope: Scope, clusters: &[Cluster]) -> SmallVec<[Scope; 4]> {
        self.question += 1;
        let mut allowance = MOST_VISITED + clusters.len();
        clusters.iter().map(|&cluster| self.home(context, scope, cluster, &mut allowance)).collect()
    }

    fn home(&mut self, context: ContextId, scope: Scope, cluster: Cluster, allowance: &mut usize) -> Scope {
        if let (question, home) = self.answers[cluster]
            && question == self.question
        {
            return home;
        }
        let Some(less) = allowance.checked_sub(1) else { return Scope::OUTSIDE };
        *allowance = less;
        let (scopes, anchors) = (&self.explorer.contexts[context].body.scopes, &self.anchors[cluster]);
        let here = anchors[anchors.partition_point(|anchor| anchor.0 < context)..].iter();
        let here = here.take_while(|anchor| anchor.0 == context).map(|anchor| anchor.1);
        // Of two scopes around the same one, the outer comes first.
        let mut home = here.filter(|&anchor| scopes.encloses(anchor, scope)).fold(scope, Scope::min);
        for index in 0..self.holders[cluster].len() {
            if home == Scope::OUTSIDE {
                break;
            }
            home = home.min(self.home(context, scope, self.holders[cluster][index], allowance));
        }
        self.answers[cluster] = (self.question, home);
        home
    }
}

/// Repeats come together, so looking at the last is enough to keep most of them out.
fn push_new<T: PartialEq>(list: &mut SmallVec<[T; 2]>, item: T) {
    if list.last() != Some(&item) {
        list.push(item);
    }
}
