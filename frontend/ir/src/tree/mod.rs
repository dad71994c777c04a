//! The typed tree that the analyses and the bytecode compiler read.
//!
//! Every type in it is concrete and canonical. Conversions, address-taking, dereferences, embedded fields, variadic
//! slices and captures are all explicit, so the two sides of an assignment, and an argument and its parameter, have the
//! same layout. Ids are program-wide: a closure names a variable of its parent by the parent's own [`VarId`].

mod build;
mod expr;
mod stmt;
mod walk;

pub use expr::*;
pub use stmt::*;
pub use walk::*;

use goesc_check::{PackageId, TypeId, TypeList};
use goesc_syntax::{IdVec, Pos, Symbol, index_type};

use crate::Traits;

index_type!(FuncId);
index_type!(VarId);
index_type!(GlobalId);
index_type!(
    /// An allocation site. Each inlined or instantiated copy has its own.
    SiteId
);
index_type!(
    /// A call. Each inlined or instantiated copy has its own.
    CallId
);
index_type!(
    /// A `for` or `range` statement. Each inlined or instantiated copy has its own.
    LoopId
);
index_type!(
    /// A place to jump to. Unique within one function, inlined bodies included.
    LabelId
);

/// All the code that has been lowered so far. It only grows.
#[derive(Default)]
pub struct Ir {
    pub funcs: IdVec<FuncId, Func>,
    pub vars: IdVec<VarId, Var>,
    pub globals: IdVec<GlobalId, Global>,
    pub sites: IdVec<SiteId, Site>,
    /// The type of each expression that is written with type parameters, before they were replaced. For `-m`.
    pub generic_types: hashbrown::HashMap<Pos, TypeId>,
    /// `reflect.SliceHeader` and `reflect.StringHeader`, once their `Data` has been selected. It counts as a pointer.
    pub header_types: Vec<TypeId>,
    call_count: u32,
    loop_count: u32,
}

#[derive(Clone)]
pub struct Func {
    /// As a stack trace shows it: `main.(*T).M`, `main.f.func1`, `main.Map[...]`.
    pub name: String,
    pub package: PackageId,
    pub pos: Pos,
    /// The closing brace, where deferred calls run.
    pub end: Pos,
    pub kind: FuncKind,
    pub traits: Traits,
    /// For a closure of any kind, the function that makes it.
    pub parent: Option<FuncId>,
    /// It is a copy of a generic function for some type arguments, or a closure in one.
    pub instance: bool,
    /// It is a closure that in Go holds the dictionary of the generic code around it, besides its captures.
    pub holds_dictionary: bool,
    /// Those of a declared function's instance, or of its receiver.
    pub type_args: Option<TypeList>,
    /// The receiver, if any, comes first.
    pub params: Vec<VarId>,
    /// The last parameter is declared with `...`.
    pub variadic: bool,
    pub has_receiver: bool,
    /// Unnamed results have variables too.
    pub results: Vec<VarId>,
    /// The variables of enclosing functions that it uses, in the order in which its closure holds them.
    pub captures: Vec<VarId>,
    /// Whether the body holds a `defer`, its own or that of the body of a range over a function.
    pub has_defer: bool,
    /// `//go:noinline`, or another directive that implies it.
    pub no_inline: bool,
    /// `//go:noescape`: a function without a body keeps none of its arguments.
    pub no_escape: bool,
    /// `//go:uintptrescapes`: a pointer converted to a `uintptr` argument escapes.
    pub uintptr_escapes: bool,
    /// Its labels are numbered from 0 up to this.
    pub label_count: u32,
    /// How many function literals are named after it.
    pub literal_count: u32,
    /// How many more nodes Go's compiler has in its tree of this body, where the two differ in shape.
    /// The inliner charges for them.
    pub extra_nodes: i32,
    pub body: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum FuncKind {
    Declared,
    Literal,
    /// The body of a range over a function.
    RangeBody,
    /// Forwards to one call: a promoted method, a method value, a `go` or `defer` with arguments, or a built-in
    /// function marked `//goesc:wrapper`. `recover` and stack traces look through it.
    Wrapper,
    /// Initialises package variables.
    Initializer,
}

#[derive(Clone)]
pub enum Body {
    /// Not lowered yet. Everything else in the [`Func`] is valid.
    Pending,
    /// Declared without a body: a native (see [`Traits::is_native`]), or else assembly that goesc can't run.
    External,
    Go(Vec<Stmt>),
}

#[derive(Clone)]
pub struct Var {
    pub name: Symbol,
    pub ty: TypeId,
    pub pos: Pos,
    pub owner: FuncId,
    /// The address of it, or of a part of it, is taken: by `&`, by slicing, or by capture by reference.
    pub address_taken: bool,
    /// It, or a part of it, is assigned anywhere but at its declaration.
    pub reassigned: bool,
    /// Closures hold a copy of it, and not its address. Escape analysis decides.
    pub captured_by_value: bool,
    /// In an inlined copy, the position of the outermost call.
    pub inlined_at: Option<Pos>,
    /// In a copy that the inliner made, the package that it was written in.
    pub copied_from: Option<PackageId>,
    /// Set by escape analysis if the address is taken or the variable is too large for a frame.
    pub site: Option<SiteId>,
}

impl Var {
    /// The variables that the front end makes up have names that no Go program could write, such as `~r0`.
    pub fn is_named_in_source(&self) -> bool {
        !self.name.is_blank() && self.name.as_str().starts_with(|first: char| first == '_' || first.is_alphabetic())
    }
}

pub struct Global {
    pub name: String,
    pub package: PackageId,
    pub ty: TypeId,
    pub is_exported: bool,
    /// In a built-in package: gives the variable its value, and must run once before any code that mentions it.
    pub lazy_initializer: Option<FuncId>,
}

/// A place in the program that may need storage.
#[derive(Clone)]
pub struct Site {
    pub kind: SiteKind,
    /// Where `-m` reports it. In an inlined copy, still the position in the function that it was written in.
    pub pos: Pos,
    /// The function that it was written in.
    pub written_in: FuncId,
    /// In an inlined copy, the position of the outermost call, which is where `-m` reports it.
    pub inlined_at: Option<Pos>,
    /// The type of the variable or expression.
    pub ty: TypeId,
    /// [`Placement::Heap`], which is always safe, until an analysis knows better.
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    Variable(VarId),
    New,
    SliceLiteral,
    MakeSlice,
    Append,
    MakeMap,
    /// Storing in a map, which may make it grow.
    MapInsert,
    MakeChan,
    Closure,
    Box,
    Concat,
    StringConversion,
    /// The record of a deferred call.
    Defer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Heap,
    /// In the frame. Where the size is known only at run time (`make`, `append`, strings, maps), that is a small
    /// buffer, and what outgrows it goes to the heap.
    Frame,
    /// Needs no storage: a boxed constant, or a string conversion that shares its operand's bytes.
    Free,
    /// In bounded storage that ends with the frame, or with an iteration of a loop. What doesn't fit goes to the heap.
    Region,
    /// In such storage of a caller's, if the caller has found that it outlasts the object. Otherwise in the heap.
    Caller,
}
