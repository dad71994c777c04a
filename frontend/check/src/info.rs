//! What the checker learned about each node.
//!
//! In generic code the types mention type parameters, and [`Types::substitute`](crate::Types::substitute)
//! makes them concrete.

use goesc_syntax::{IdVec, NodeId};
use hashbrown::HashMap;

use crate::{Constant, ObjectId, Selection, TypeId, TypeList};

/// What an expression denotes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Nothing: an error, or a node that is no expression, such as a field's name in a literal.
    #[default]
    Invalid,
    /// A call without results.
    NoValue,
    Builtin,
    Type,
    Constant,
    /// An addressable value.
    Variable,
    /// A map's element: assignable, but not addressable.
    MapIndex,
    /// A receive or a type assertion, which can have a second result.
    CommaOk,
    Value,
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub ty: TypeId,
    pub mode: Mode,
    pub comma_ok: bool,
    object: u32,
    constant: u32,
}

const ABSENT: u32 = u32::MAX;

impl Default for Node {
    fn default() -> Self {
        Self { ty: TypeId::INVALID, mode: Mode::Invalid, comma_ok: false, object: ABSENT, constant: ABSENT }
    }
}

#[derive(Default)]
pub struct Info {
    nodes: IdVec<NodeId, Node>,
    constants: Vec<Constant>,
    pub(crate) selections: HashMap<NodeId, Selection>,
    pub(crate) type_args: HashMap<NodeId, TypeList>,
}

impl Info {
    pub(crate) fn node(&self, id: NodeId) -> Node {
        self.nodes.get(id).copied().unwrap_or_default()
    }

    /// The type of an expression, or the type that a type expression denotes.
    ///
    /// An untyped value has the type that it is converted to: for `nil` even an interface, and for others
    /// their default type where they go into an interface. Only the operands of a constant expression
    /// stay untyped. A call with other than one result has a tuple; a comma-ok form
    /// has its first value's type; `&T{}` written as `{}` in an outer literal has the pointer type.
    pub fn type_of(&self, id: NodeId) -> TypeId {
        self.node(id).ty
    }

    pub fn mode(&self, id: NodeId) -> Mode {
        self.node(id).mode
    }

    /// The value of a constant expression. Its type may be a type parameter, as in `var x T = 1`.
    pub fn constant(&self, id: NodeId) -> Option<&Constant> {
        self.constants.get(self.node(id).constant as usize)
    }

    /// What an identifier declares or refers to; also what `pkg.Name` refers to.
    ///
    /// The id of an unnamed receiver, parameter or result's `Field` gives its variable, and the id of a
    /// type switch's clause gives the variable bound there. `x` in `x, y := ...` is newly declared if its
    /// object has its position.
    pub fn object_of(&self, id: NodeId) -> Option<ObjectId> {
        Some(self.node(id).object).filter(|&object| object != ABSENT).map(ObjectId)
    }

    /// For a selector expression, unless it is `pkg.Name`; and for a key in a struct literal.
    pub fn selection(&self, id: NodeId) -> Option<&Selection> {
        self.selections.get(&id)
    }

    /// All the type arguments, inferred or written, at the `f` or `pkg.f` that names a generic function.
    /// An index expression that gives some of them has the same entry.
    pub fn type_args(&self, id: NodeId) -> Option<&TypeList> {
        self.type_args.get(&id)
    }

    /// Whether a map index, receive or assertion is used for two values. Parentheses around it are marked too.
    pub fn is_comma_ok(&self, id: NodeId) -> bool {
        self.node(id).comma_ok
    }

    pub(crate) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        self.nodes.entry(id)
    }

    pub(crate) fn set_object(&mut self, id: NodeId, object: ObjectId) {
        self.node_mut(id).object = object.0;
    }

    pub(crate) fn set_constant(&mut self, id: NodeId, value: Constant) {
        let node = self.nodes.entry(id);
        match self.constants.get_mut(node.constant as usize) {
            Some(slot) => *slot = value,
            None => {
                node.constant = self.constants.len() as u32;
                self.constants.push(value);
            }
        }
    }
}
