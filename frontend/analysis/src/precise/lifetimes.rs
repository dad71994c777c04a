//! Reads from the finished graph how long each object may be in use.

use goesc_syntax::IdVec;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::body::Scope;
use super::explore::{ContextId, Explorer};
use super::graph::ObjectId;

/// An object that more than this many others lead to is taken to outlive the function, without looking further.
const MOST_HOLDERS: usize = 96;

pub struct Lifetimes<'l, 'e, 'a> {
    explorer: &'l Explorer<'e, 'a>,
    /// Whether the world, a package variable or a goroutine can reach each object.
    lasting: IdVec<ObjectId, bool>,
    /// The objects that point to each.
    holders: IdVec<ObjectId, SmallVec<[ObjectId; 2]>>,
    /// The variables that point to each, in the order of their contexts.
    anchors: IdVec<ObjectId, SmallVec<[(ContextId, Scope); 2]>>,
    known: HashMap<(ContextId, Scope, ObjectId), Scope>,
}

impl<'l, 'e, 'a> Lifetimes<'l, 'e, 'a> {
    pub fn new(explorer: &'l Explorer<'e, 'a>) -> Self {
        let graph = &explorer.graph;
        let held_by = |holder: ObjectId| graph.objects[holder].nodes().flat_map(|node| graph.pointees(node));
        let (mut lasting, mut pending) = (graph.escaped.clone(), graph.shared.clone());
        while let Some(object) = pending.pop() {
            if !std::mem::replace(&mut lasting[object], true) {
                pending.extend(held_by(object));
            }
        }
        let mut holders: IdVec<ObjectId, SmallVec<_>> = graph.objects.ids().map(|_| SmallVec::new()).collect();
        for holder in graph.objects.ids().filter(|&holder| !lasting[holder]) {
            held_by(holder).filter(|&held| !lasting[held]).for_each(|held| push_new(&mut holders[held], holder));
        }
        let mut anchors: IdVec<ObjectId, SmallVec<_>> = graph.objects.ids().map(|_| SmallVec::new()).collect();
        for (id, context) in explorer.contexts.iter() {
            for (node, scope) in context.body.nodes.iter().filter_map(|(node, &scope)| Some((node, scope?))) {
                for held in graph.pointees(node.shifted(context.node_shift)).filter(|&held| !lasting[held]) {
                    push_new(&mut anchors[held], (id, scope));
                }
            }
        }
        Lifetimes { explorer, lasting, holders, anchors, known: HashMap::new() }
    }

    pub fn is_lasting(&self, object: ObjectId) -> bool {
        self.lasting[object]
    }

    /// For an object that isn't lasting, and is made in or below `scope` of a context: the outermost scope around
    /// that one whose variables can lead to it.
    pub fn home(&mut self, context: ContextId, scope: Scope, object: ObjectId) -> Scope {
        if let Some(&home) = self.known.get(&(context, scope, object)) {
            return home;
        }
        let home = self.search(context, scope, object);
        self.known.insert((context, scope, object), home);
        home
    }

    fn search(&self, context: ContextId, scope: Scope, object: ObjectId) -> Scope {
        let scopes = &self.explorer.contexts[context].body.scopes;
        let (mut home, mut found, mut next) = (scope, SmallVec::<[ObjectId; 16]>::from_slice(&[object]), 0);
        while home != Scope::OUTSIDE
            && let Some(&object) = found.get(next)
        {
            let anchors = &self.anchors[object];
            let here = anchors[anchors.partition_point(|anchor| anchor.0 < context)..].iter();
            for &(_, anchor) in here.take_while(|anchor| anchor.0 == context) {
                if scopes.encloses(anchor, home) {
                    home = anchor;
                }
            }
            for holder in &self.holders[object] {
                if found.len() > MOST_HOLDERS {
                    return Scope::OUTSIDE;
                } else if !found.contains(holder) {
                    found.push(*holder);
                }
            }
            next += 1;
        }
        home
    }
}

/// Repeats come together, so looking at the last is enough to keep most of them out.
fn push_new<T: PartialEq>(list: &mut SmallVec<[T; 2]>, item: T) {
    if list.last() != Some(&item) {
        list.push(item);
    }
}
