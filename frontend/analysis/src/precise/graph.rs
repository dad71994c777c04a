//! The points-to graph: what each variable and field may point to.
//!
//! A *node* holds one pointer. An object is a row of nodes, and a pointer is the node that it points at, so the address
//! of a field is an addition. A *constraint* on a node says what follows for each of its targets, and meets each
//! target once. What needs knowledge of the program is handed out as an [`Event`].

use std::collections::VecDeque;

use goesc_check::TypeId;
use goesc_ir::FuncId;
use goesc_syntax::{IdVec, index_type};
use smallvec::SmallVec;

index_type!(Node);
index_type!(ObjectId);
index_type!(
    /// A call in one copy of a function, or one that the world or a model makes.
    CallCopyId
);

/// A node with too many targets lets them all escape. The limit falls as the work grows, which keeps the time linear:
/// it is the first of these while there are steps to spare, and the last after `STEPS_PER_NODE` more for each node.
const MOST_TARGETS: [usize; 3] = [1000, 48, 4];
const MOST_SPARE_STEPS: usize = 4_000_000;
const STEPS_PER_NODE: usize = 24;
/// How many targets can be searched in the time of one step.
const TARGETS_PER_STEP: usize = 32;

impl Node {
    /// Never points anywhere, and forgets what is copied to it.
    pub const NOTHING: Node = Node(0);
    /// All memory that has escaped. It points to itself, and what is copied to it escapes.
    pub const WORLD: Node = Node(1);
    /// Holds what must last, but is still followed: package variables, and pools.
    pub const SHARED: Node = Node(2);
    pub const FIRST_FREE: u32 = 3;

    pub fn plus(self, offset: u32) -> Node {
        Node(self.0 + offset)
    }

    /// A node of one function's body, as it is in the copy whose own nodes are `shift` further on.
    pub fn shifted(self, shift: u32) -> Node {
        if self.0 < Self::FIRST_FREE { self } else { self.plus(shift) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// What an interface points to. There is one even where the machine needs no memory for it.
    Box(TypeId),
    /// What a func value points to. Its nodes are the captures.
    Closure(FuncId),
}

#[derive(Clone, Copy)]
pub struct Object {
    pub first: Node,
    /// At least one, so that there is something to point at.
    pub width: u32,
    pub kind: Kind,
}

impl Object {
    pub fn nodes(self) -> impl Iterator<Item = Node> {
        (0..self.width).map(move |offset| self.first.plus(offset))
    }
}

/// With `p` for the node that has the constraint.
#[derive(Clone, Copy)]
pub enum Constraint {
    /// `to = p`
    Copy {
        to: Node,
    },
    /// `to = &p.field`
    Offset {
        to: Node,
        offset: u32,
    },
    /// `to = p.field`, into `width` nodes in a row.
    Load {
        to: Node,
        offset: u32,
        width: u32,
    },
    /// `p.field = from`
    Store {
        from: Node,
        offset: u32,
    },
    /// `to = p.(ty)`, for a concrete type.
    Unbox {
        to: Node,
        ty: TypeId,
        width: u32,
    },
    Notify(Hook),
}

#[derive(Clone, Copy)]
pub enum Hook {
    /// The node is the func value or the receiver of a call.
    Call(CallCopyId),
    /// The node is the operand of `go` or `defer`.
    Enter,
    /// The node is passed to a function that has yet to be looked at.
    Wake { call: CallCopyId, link: u32 },
    /// `to = p.(interface)`
    Narrow { to: Node, interface: TypeId },
    /// The world sees the target for a while, but doesn't keep it.
    Show,
    /// fmt prints the value of this type that the node points to.
    Print(TypeId),
    /// fmt prints the entries of a map of this type.
    PrintEntries(TypeId),
    /// fmt prints what is in the interface.
    PrintBox,
    /// fmt scans into what is in the interface.
    ScanBox,
    /// The interface is the target of `errors.As`, which searches the errors in `tree`.
    AsTarget { tree: Node },
    /// The error is stored through `pointer` if it can be assigned to a `ty`.
    AsMatch { pointer: Node, ty: TypeId },
}

impl Constraint {
    /// The nodes that a constraint of a function's body names, as the first and a count.
    pub fn others(&mut self) -> Option<(&mut Node, u32)> {
        match self {
            Constraint::Load { to, width, .. } | Constraint::Unbox { to, width, .. } => Some((to, *width)),
            Constraint::Copy { to: node }
            | Constraint::Offset { to: node, .. }
            | Constraint::Store { from: node, .. }
            | Constraint::Notify(Hook::Narrow { to: node, .. }) => Some((node, 1)),
            Constraint::Notify(_) => None,
        }
    }
}

pub enum Event {
    /// A node with the hook has a new target.
    Reached(Hook, Node),
    /// A box or a closure has escaped.
    Escaped(ObjectId),
}

#[derive(Default)]
struct Slot {
    targets: SmallVec<[Node; 4]>,
    constraints: Vec<Constraint>,
    owner: Option<ObjectId>,
    /// How many of the targets have met the constraints.
    met: u16,
    is_queued: bool,
    is_full: bool,
    /// All its targets escape.
    leaks: bool,
}

pub struct Graph {
    slots: IdVec<Node, Slot>,
    pub objects: IdVec<ObjectId, Object>,
    pub escaped: IdVec<ObjectId, bool>,
    /// What has been copied to `Node::SHARED`, with repeats.
    pub shared: Vec<ObjectId>,
    changed: VecDeque<Node>,
    escaping: Vec<ObjectId>,
    events: VecDeque<Event>,
    steps: usize,
    least_spare_steps: usize,
}

impl Graph {
    pub fn new(least_spare_steps: usize) -> Graph {
        let (slots, objects, escaped, shared, changed, escaping, events) = Default::default();
        let mut graph =
            Graph { slots, objects, escaped, shared, changed, escaping, events, steps: 0, least_spare_steps };
        graph.add_nodes(Node::FIRST_FREE);
        graph
    }

    /// Returns the first.
    pub fn add_nodes(&mut self, count: u32) -> Node {
        let first = self.slots.next_id();
        (0..count).for_each(|_| _ = self.slots.push(Slot::default()));
        first
    }

    /// Makes an object of nodes that exist.
    pub fn add_object(&mut self, object: Object) -> ObjectId {
        let id = self.objects.push(object);
        self.escaped.push(false);
        object.nodes().for_each(|node| self.slots[node].owner = Some(id));
        id
    }

    pub fn new_object(&mut self, width: u32) -> ObjectId {
        let (first, width) = (self.add_nodes(width.max(1)), width.max(1));
        self.add_object(Object { first, width, kind: Kind::Plain })
    }

    /// `None` for the world.
    pub fn owner(&self, target: Node) -> Option<ObjectId> {
        self.slots[target].owner
    }

    pub fn object_at(&self, target: Node) -> Option<Object> {
        self.owner(target).map(|id| self.objects[id])
    }

    /// The objects that the node points into.
    pub fn pointees(&self, node: Node) -> impl Iterator<Item = ObjectId> {
        self.slots[node].targets.iter().filter_map(|&target| self.owner(target))
    }

    /// The objects that an object points into.
    pub fn held_by(&self, holder: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.objects[holder].nodes().flat_map(|node| self.pointees(node))
    }

    /// `node = &target`
    pub fn point(&mut self, node: Node, mut target: Node) {
        self.steps += 1 + self.slots[node].targets.len() / TARGETS_PER_STEP;
        if node == Node::SHARED {
            return self.shared.extend(self.owner(target));
        }
        if self.owner(target).is_some_and(|id| self.escaped[id] && self.objects[id].kind == Kind::Plain) {
            target = Node::WORLD;
        }
        let limit = self.most_targets();
        let slot = &mut self.slots[node];
        if node == Node::WORLD || slot.is_full {
            return self.escape(target);
        } else if node == Node::NOTHING || slot.targets.contains(&target) {
            return;
        } else if slot.targets.len() >= limit {
            return self.fill(node, target);
        }
        slot.targets.push(target);
        self.enqueue(node);
    }

    fn most_targets(&self) -> usize {
        let allowed = STEPS_PER_NODE * self.slots.len();
        let spare = allowed.clamp(self.least_spare_steps, MOST_SPARE_STEPS);
        MOST_TARGETS[usize::from(self.steps > spare) + usize::from(self.steps > spare + allowed)]
    }

    fn fill(&mut self, node: Node, last: Node) {
        let slot = &mut self.slots[node];
        slot.is_full = true;
        let targets = slot.targets.clone();
        if !targets.contains(&Node::WORLD) {
            slot.targets.push(Node::WORLD);
            self.enqueue(node);
        }
        targets.into_iter().chain([last]).for_each(|target| self.escape(target));
    }

    fn enqueue(&mut self, node: Node) {
        if !std::mem::replace(&mut self.slots[node].is_queued, true) {
            self.changed.push_back(node);
        }
    }

    pub fn escape(&mut self, target: Node) {
        if let Some(id) = self.owner(target)
            && !std::mem::replace(&mut self.escaped[id], true)
        {
            self.escaping.push(id);
        }
    }

    /// The world may load from the object, and store into it, unless it is a closure.
    pub fn open_to_world(&mut self, id: ObjectId) {
        if !matches!(self.objects[id].kind, Kind::Closure(_)) {
            self.open_nodes(self.objects[id]);
        }
    }

    pub fn open_nodes(&mut self, object: Object) {
        for node in object.nodes() {
            self.copy(Node::WORLD, node);
            self.point(node, Node::WORLD);
        }
    }

    /// `to = from`
    pub fn copy(&mut self, to: Node, from: Node) {
        let is_known = to == Node::WORLD && std::mem::replace(&mut self.slots[from].leaks, true);
        if to != from && to != Node::NOTHING && !is_known {
            self.add_constraint(from, Constraint::Copy { to });
        }
    }

    pub fn add_constraint(&mut self, node: Node, constraint: Constraint) {
        match node {
            Node::NOTHING => {}
            Node::WORLD => self.apply(constraint, Node::WORLD),
            _ => {
                self.slots[node].constraints.push(constraint);
                for index in 0..self.slots[node].met.into() {
                    self.apply(constraint, self.slots[node].targets[index]);
                }
            }
        }
    }

    /// The node at an offset from a target. Only a flow that can't happen leads out of an object.
    pub fn field(&mut self, target: Node, offset: u32) -> Node {
        match self.object_at(target) {
            Some(object) if target.0 + offset < object.first.0 + object.width => target.plus(offset),
            _ => {
                self.escape(target);
                Node::WORLD
            }
        }
    }

    fn apply(&mut self, constraint: Constraint, target: Node) {
        match constraint {
            Constraint::Copy { to } => self.point(to, target),
            Constraint::Offset { to, offset } => {
                let field = self.field(target, offset);
                self.point(to, field);
            }
            Constraint::Load { to, offset, width } => {
                for index in 0..width {
                    let field = self.field(target, offset + index);
                    self.copy(to.plus(index), field);
                }
            }
            Constraint::Store { from, offset } => {
                let field = self.field(target, offset);
                self.copy(field, from);
            }
            Constraint::Unbox { to, ty, width } => {
                if self.object_at(target).is_none_or(|object| object.kind == Kind::Box(ty)) {
                    self.apply(Constraint::Load { to, offset: 0, width }, target);
                }
            }
            Constraint::Notify(hook) => self.events.push_back(Event::Reached(hook, target)),
        }
    }

    /// Propagates as far as it can. `None` means that the graph is complete.
    pub fn next_event(&mut self) -> Option<Event> {
        loop {
            if let Some(object) = self.escaping.pop() {
                self.open_to_world(object);
                self.events.extend((self.objects[object].kind != Kind::Plain).then_some(Event::Escaped(object)));
            } else if let Some(node) = self.changed.pop_front() {
                self.meet_constraints(node);
            } else {
                return self.events.pop_front();
            }
        }
    }

    fn meet_constraints(&mut self, node: Node) {
        let slot = &mut self.slots[node];
        let (fresh, constraints) = (usize::from(slot.met)..slot.targets.len(), slot.constraints.len());
        slot.met = fresh.end as u16;
        slot.is_queued = false;
        for constraint in 0..constraints {
            for index in fresh.clone() {
                let slot = &self.slots[node];
                self.apply(slot.constraints[constraint], slot.targets[index]);
            }
        }
    }
}
