//! What one function does with pointers, in nodes of its own. The graph gets a copy of it for each context.

use goesc_check::TypeId;
use goesc_ir::{CallId, FuncId, GlobalId, LoopId, MethodName, SiteId};
use goesc_syntax::{IdVec, index_type};
use smallvec::SmallVec;

use super::graph::{Constraint, Node, Object};
use super::plan::Shape;

/// The nodes of a value, one for each leaf.
pub type Leaves = SmallVec<[Node; 4]>;

index_type!(
    /// A stretch of a function that runs again and again: its body, or a loop. One comes before those inside it.
    Scope
);

impl Scope {
    /// All that outlasts a call.
    pub const OUTSIDE: Scope = Scope(0);
    pub const BODY: Scope = Scope(1);
}

pub struct Body {
    pub func: FuncId,
    /// For each node, the innermost scope around all its uses. The nodes of an object have none.
    pub nodes: IdVec<Node, Option<Scope>>,
    pub scopes: Scopes,
    pub objects: Vec<Object>,
    /// Each node that starts with a target.
    pub addresses: Vec<(Node, Node)>,
    /// Each node that points to a package variable.
    pub globals: Vec<(Node, GlobalId)>,
    /// Each node that points to the one func value of a function that captures nothing.
    pub funcs: Vec<(Node, FuncId)>,
    pub constraints: Vec<(Node, Constraint)>,
    pub calls: Vec<Call>,
    pub allocations: Vec<Allocation>,
    /// Each site that makes closures with captures, and its index in `objects`.
    pub closures: Vec<(SiteId, u32)>,
    /// `Node::NOTHING` for one that is only read through.
    pub params: Leaves,
    pub closure: Node,
    pub results: Leaves,
    /// The operands of its `go` statements.
    pub spawned: Vec<Node>,
    /// It waits for a `WaitGroup`.
    pub joins: bool,
    /// A `goto` leads backwards, so anything may run twice in one scope.
    pub jumps_back: bool,
}

impl Body {
    /// Whether any pointer passes between it and its caller.
    pub fn depends_on_caller(&self) -> bool {
        self.params.iter().any(|&param| param != Node::NOTHING)
            || !self.results.is_empty()
            || self.closure != Node::NOTHING
    }
}

pub struct Call {
    pub target: Target,
    pub args: Leaves,
    pub results: Leaves,
    pub scope: Scope,
    /// `None` for one that Go has inlined, and that a model stands for.
    pub id: Option<CallId>,
}

#[derive(Clone, Copy)]
pub enum Target {
    Static(FuncId),
    Value(Node),
    /// With the method's signature, unless a model makes the call.
    Method(Node, MethodName, Option<TypeId>),
}

/// A site that may use the heap in Go, or several that share a heap object.
pub struct Allocation {
    pub sites: SmallVec<[SiteId; 1]>,
    /// Indexes into the body's objects.
    pub objects: SmallVec<[u32; 1]>,
    pub scope: Scope,
    /// The bytes of the frame that would do for one run of its scope, if its size is fixed.
    pub slot_bytes: Option<u64>,
    /// What it makes, if that is one object which a caller could make room for.
    pub shape: Option<Shape>,
}

pub struct Scopes(IdVec<Scope, Nest>);

struct Nest {
    parent: Scope,
    /// The last of the scopes inside it, or `OPEN` while more may come.
    last: Scope,
    loop_id: Option<LoopId>,
}

impl Scopes {
    const OPEN: Scope = Scope(u32::MAX);

    pub fn new() -> Scopes {
        let mut scopes = Scopes(IdVec::default());
        for _ in [Scope::OUTSIDE, Scope::BODY] {
            scopes.open(Scope::OUTSIDE, None);
        }
        scopes
    }

    pub fn open(&mut self, parent: Scope, loop_id: Option<LoopId>) -> Scope {
        self.0.push(Nest { parent, last: Self::OPEN, loop_id })
    }

    /// Returns the parent.
    pub fn close(&mut self, scope: Scope) -> Scope {
        self.0[scope].last = Scope(self.0.next_id().0 - 1);
        self.0[scope].parent
    }

    /// Whether `inner` is `outer` or lies in it.
    pub fn encloses(&self, outer: Scope, inner: Scope) -> bool {
        (outer..=self.0[outer].last).contains(&inner)
    }

    /// The innermost scope around both.
    pub fn common(&self, mut first: Scope, second: Scope) -> Scope {
        while !self.encloses(first, second) {
            first = self.0[first].parent;
        }
        first
    }

    /// `None` unless it is a loop.
    pub fn loop_id(&self, scope: Scope) -> Option<LoopId> {
        self.0[scope].loop_id
    }
}
