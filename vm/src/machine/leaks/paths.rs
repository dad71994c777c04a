//! Gives each object of a snapshot one path, and keeps the paths in a tree.
//!
//! Method: the best root takes all that it leads to, then the next takes from what is left. Below a root, an object gets
//! the path with the fewest steps. All the elements of a collection have the same path, and a path that comes back to a type
//! which it has passed is *folded*: it ends where it did the first time. So a list of a million links, each with its
//! `data`, makes two paths: `head(.next)*` and `head(.next)*.data`.
//! Gives up: on telling apart what lies more than `DEEPEST` steps from a root.

use std::collections::VecDeque;
use std::rc::Rc;

use goesc_check::TypeId;
use goesc_runtime::Type;
use goesc_syntax::{IdVec, Symbol, index_type};
use hashbrown::HashMap;

use super::holders::{Root, Standing};
use super::snapshot::{Edge, Kind, KindId, Node, Snapshot};
use super::steps::{Layout, Step, Steps};
use crate::frontend::type_id;
use crate::machine::Machine;

const DEEPEST: u32 = 24;
/// A graph with many types can have nearly a path for each object. Past this many, paths grow no longer.
const MOST_PATHS: usize = 200_000;
/// A folded path shows this many of the ways in which it repeats.
const MOST_LOOPS: usize = 3;

index_type!(
    /// A path has a greater number than the one that it extends.
    PathId
);
index_type!(StateId);

/// In place of a state: the object has no path yet, or is to get none.
const UNSEEN: StateId = StateId(u32::MAX);
const EXCLUDED: StateId = StateId(u32::MAX - 1);

pub struct Path {
    /// `None` for the empty path above a set of roots.
    pub parent: Option<PathId>,
    /// Its last step, or the name of its root.
    pub text: String,
    /// That of its root.
    pub standing: Standing,
    pub depth: u32,
    pub children: Vec<PathId>,
    /// The steps that lead from it back to it.
    loops: Vec<String>,
    /// It has objects that lie further on.
    is_cut_short: bool,
}

/// A path, and all that decides how it goes on from the objects of one type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    path: PathId,
    /// `None` for a root.
    ty: Option<Type>,
    /// The objects are the arrays of slices or of channels.
    is_array: bool,
    /// For the header of a channel, the type of its elements.
    elements: Option<TypeId>,
}

struct State {
    place: Place,
    /// The state that first led to it.
    parent: Option<StateId>,
    layout: Rc<Layout>,
}

/// The objects that were first reached from one state by one step, and have one kind.
struct Move {
    to: StateId,
    /// The path got no longer.
    is_free: bool,
    objects: u64,
}

/// A pointer from a root or an object that has a path, to an object that has one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Link {
    pub from: PathId,
    pub is_from_array: bool,
    pub step: Option<Step>,
    pub to: PathId,
}

impl Link {
    /// What it adds to `from`.
    pub fn text(&self) -> String {
        step_text(self.is_from_array, self.step)
    }
}

fn step_text(is_from_array: bool, step: Option<Step>) -> String {
    format!("{}{}", if is_from_array { "[]" } else { "" }, step.map_or("", |step| step.text.as_str()))
}

pub struct Paths<'s> {
    pub snapshot: &'s Snapshot,
    pub tree: IdVec<PathId, Path>,
    children: HashMap<(PathId, Symbol), PathId>,
    states: IdVec<StateId, State>,
    state_ids: HashMap<Place, StateId>,
    moves: HashMap<(StateId, Option<Step>, KindId), Move>,
    /// By node.
    state_of: Vec<StateId>,
    roots: Vec<(PathId, Root)>,
}

impl<'s> Paths<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Self {
        let (tree, children, states, state_ids, moves, roots) = Default::default();
        Paths { snapshot, tree, children, states, state_ids, moves, state_of: vec![UNSEEN; snapshot.len()], roots }
    }

    /// Keeps an object out of every path.
    pub fn exclude(&mut self, node: Node) {
        self.state_of[node as usize] = EXCLUDED;
    }

    /// Gives paths to the objects that `roots` lead to and that have none. Returns the empty path above them all.
    pub fn grow(&mut self, machine: &Machine, steps: &mut Steps, roots: Vec<Root>) -> PathId {
        let top = self.add_path(None, "", Standing::Nameless);
        let mut pending = VecDeque::new();
        let mut roots = roots.into_iter().peekable();
        while let Some(root) = roots.next() {
            let path = self.add_path(Some(top), root.name.as_str(), root.standing);
            let place = Place { path, ty: None, is_array: false, elements: None };
            let state = self.states.push(State { place, parent: None, layout: Rc::default() });
            for &(step, to) in &root.pointers {
                pending.extend(self.reach(machine, steps, state, Some(step), to).map(|_| to));
            }
            // Roots of one rank go together, so that the nearest gets each object.
            if roots.peek().is_none_or(|next| (next.standing, next.depth) != (root.standing, root.depth)) {
                self.spread(machine, steps, &mut pending);
            }
            self.roots.push((path, root));
        }
        top
    }

    fn spread(&mut self, machine: &Machine, steps: &mut Steps, pending: &mut VecDeque<Node>) {
        while let Some(node) = pending.pop_front() {
            let state = self.state_of[node as usize];
            for &Edge { to, offset } in self.snapshot.edges(node) {
                if self.state_of[to as usize] == UNSEEN {
                    let step = self.states[state].layout.step(offset as usize);
                    match self.reach(machine, steps, state, step, to) {
                        _ if self.snapshot.edges(to).is_empty() => {}
                        Some(true) => pending.push_front(to),
                        _ => pending.push_back(to),
                    }
                }
            }
        }
    }

    /// Gives an object its path, unless it has one. Says whether that is no longer than the path of `from`.
    #[inline]
    fn reach(
        &mut self,
        machine: &Machine,
        steps: &mut Steps,
        from: StateId,
        step: Option<Step>,
        node: Node,
    ) -> Option<bool> {
        if self.state_of[node as usize] != UNSEEN {
            return None;
        }
        let key = (from, step, self.snapshot.kind(node));
        let known = match self.moves.get_mut(&key) {
            Some(known) => known,
            None => {
                let to = self.follow(machine, steps, from, step, self.snapshot.kinds[key.2]);
                let is_free = self.states[to].place.path <= self.states[from].place.path;
                self.moves.entry(key).or_insert(Move { to, is_free, objects: 0 })
            }
        };
        known.objects += 1;
        self.state_of[node as usize] = known.to;
        Some(known.is_free)
    }

    /// The state of an object of this kind, which is a step from an object in the state `from`.
    #[cold]
    fn follow(
        &mut self,
        machine: &Machine,
        steps: &mut Steps,
        from: StateId,
        step: Option<Step>,
        kind: Kind,
    ) -> StateId {
        let (source, Kind { ty, bytes, .. }) = (self.states[from].place, kind);
        let (text, elements) = (step_text(source.is_array, step), step.map_or(source.elements, |step| step.elements));
        let is_inner = steps.is_inner(ty);
        let is_array =
            ty.id != goesc_runtime::TypeDesc::NO_ID && (elements == Some(type_id(ty)) || bytes >= 2 * ty.size);
        if let Some(earlier) = self.earlier_state(steps, from, ty, is_array).filter(|_| !is_inner) {
            self.note_loop(self.states[earlier].place.path, source.path, &text);
            return earlier;
        }
        let path = self.extend(source.path, &text);
        let place = Place { path, ty: Some(ty), is_array, elements: elements.filter(|_| is_inner) };
        let make =
            || self.states.push(State { place, parent: Some(from), layout: steps.of_object(&machine.front, ty) });
        *self.state_ids.entry(place).or_insert_with(make)
    }

    /// The state on the way to `from` that has such objects already. Two containers of one type with a struct between them
    /// may have nothing to do with each other, and if they have, that struct will come again.
    fn earlier_state(&self, steps: &Steps, from: StateId, ty: Type, is_array: bool) -> Option<StateId> {
        for id in std::iter::successors(Some(from), |&id| self.states[id].parent) {
            let place = self.states[id].place;
            if (place.ty, place.is_array) == (Some(ty), is_array) {
                return Some(id);
            } else if !steps.is_record(ty) && place.ty.is_some_and(|between| steps.is_record(between)) {
                break;
            }
        }
        None
    }

    /// Notes that `text` leads from `last` back to `first`.
    fn note_loop(&mut self, first: PathId, last: PathId, text: &str) {
        let between = Vec::from_iter(self.ancestors(last).take_while(|&path| path > first));
        let whole: String = between.iter().rev().map(|&path| &*self.tree[path].text).chain([text]).collect();
        let loops = &mut self.tree[first].loops;
        if !whole.is_empty() && loops.len() <= MOST_LOOPS && !loops.contains(&whole) {
            loops.push(whole);
        }
    }

    fn extend(&mut self, path: PathId, text: &str) -> PathId {
        let key = (path, Symbol::new(text));
        if let Some(known) = self.children.get(&key).copied().or(text.is_empty().then_some(path)) {
            return known;
        } else if self.tree[path].depth >= DEEPEST || self.tree.len() >= MOST_PATHS && self.tree[path].depth > 2 {
            self.tree[path].is_cut_short = true;
            return path;
        }
        let longer = self.add_path(Some(path), text, self.tree[path].standing);
        *self.children.entry(key).or_insert(longer)
    }

    fn add_path(&mut self, parent: Option<PathId>, text: &str, standing: Standing) -> PathId {
        let (depth, text) = (parent.map_or(0, |parent| self.tree[parent].depth + 1), text.to_owned());
        let (children, loops) = Default::default();
        let path = self.tree.push(Path { parent, text, standing, depth, children, loops, is_cut_short: false });
        parent.into_iter().for_each(|parent| self.tree[parent].children.push(path));
        path
    }
}

/// What has been found.
impl Paths<'_> {
    #[inline]
    pub fn path_of(&self, node: Node) -> Option<PathId> {
        self.states.get(self.state_of[node as usize]).map(|state| state.place.path)
    }

    /// The path itself, and then each that it extends.
    pub fn ancestors(&self, path: PathId) -> impl Iterator<Item = PathId> {
        std::iter::successors(Some(path), |&path| self.tree[path].parent)
    }

    /// How many objects of each kind are at each path, and whether they were reached from a shorter one. A pair may come
    /// several times.
    pub fn contents(&self) -> impl Iterator<Item = (PathId, Kind, u64, bool)> {
        self.moves.iter().map(|(&(from, _, kind), found)| {
            let is_entry = !found.is_free || self.states[from].parent.is_none();
            (self.states[found.to].place.path, self.snapshot.kinds[kind], found.objects, is_entry)
        })
    }

    /// Visits each pointer from one path to another, with the object that it leads to.
    pub fn for_each_link(&self, mut visit: impl FnMut(Link, Node)) {
        for &(from, ref root) in &self.roots {
            for &(step, node) in &root.pointers {
                let link = |to| Link { from, is_from_array: false, step: Some(step), to };
                self.path_of(node).filter(|&to| to != from).into_iter().for_each(|to| visit(link(to), node));
            }
        }
        for (node, &state) in (0..).zip(&self.state_of) {
            let Some(State { place, layout, .. }) = self.states.get(state) else { continue };
            for edge in self.snapshot.edges(node) {
                if let Some(to) = self.path_of(edge.to).filter(|&to| to != place.path) {
                    let step = layout.step(edge.offset as usize);
                    visit(Link { from: place.path, is_from_array: place.is_array, step, to }, edge.to);
                }
            }
        }
    }

    /// As a report shows it.
    pub fn spell(&self, path: PathId) -> String {
        let spell_step = |path: PathId| {
            let Path { text, loops, is_cut_short, .. } = &self.tree[path];
            let mut shown = Vec::from_iter(loops.iter().take(MOST_LOOPS).map(String::as_str));
            shown.sort_unstable();
            shown.extend((loops.len() > MOST_LOOPS).then_some("…"));
            let repeated = if shown.is_empty() { String::new() } else { format!("({})*", shown.join("|")) };
            format!("{text}{repeated}{}", if *is_cut_short { "…" } else { "" })
        };
        Vec::from_iter(self.ancestors(path)).into_iter().rev().map(spell_step).collect()
    }
}
