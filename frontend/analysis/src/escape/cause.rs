//! Why something escapes, as data: the way that its address takes, and where that ends.

use goesc_ir::{FuncId, GlobalId, SiteId, VarId};
use goesc_syntax::{Pos, Symbol};

/// The way from an object, or a parameter, to something that outlives it.
#[derive(Clone, Debug)]
pub struct Cause {
    /// From the object onwards. Where it is held by another object that escapes, they go on with that object's way.
    pub hops: Vec<Hop>,
    pub ending: Ending,
}

impl Cause {
    pub fn last_step(&self) -> Option<Step> {
        self.hops.iter().flat_map(|hop| &hop.steps).next_back().copied()
    }
}

/// One assignment, in the widest sense: `to` receives `from` after `derefs` dereferences.
#[derive(Clone, Debug)]
pub struct Hop {
    pub from: Holder,
    pub to: Holder,
    /// -1 stands for the address of `from`.
    pub derefs: i32,
    /// The expressions that the value passes through, innermost first.
    pub steps: Vec<Step>,
}

/// Something that can hold a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Var(VarId),
    /// What an allocating expression makes.
    Storage(SiteId),
    /// An unnamed value that goes several ways.
    Junction,
    /// Anything that the analysis doesn't follow.
    Heap,
    /// Receives the pointers that are written through.
    Mutator,
    /// Receives the func values whose results go to an unknown place.
    Callee,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub action: Action,
    pub pos: Pos,
}

/// What an expression or statement does with the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    AddressOf,
    /// An allocating expression yields the address of what it made.
    Allocate,
    Indirect,
    Field,
    /// A field through a pointer, or an element of a slice.
    Load,
    ArrayElement,
    Slice,
    ToInterface,
    InStruct,
    InArray,
    InSlice,
    Assign,
    AssignResults,
    AssignAssertion,
    Return,
    /// `index` counts the receiver. Where the value comes back as a result, the callee's summary says so.
    Argument {
        callee: Option<FuncId>,
        index: u32,
    },
    /// A func value is called.
    Call,
    Capture,
    CaptureAddress,
    RangeArray,
    RangeElement,
    TypeCase,
    HeaderData,
    /// The last step of a hop to [`Holder::Heap`].
    Leave(Exit),
}

/// How a value gets out of the analysis's sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Global(GlobalId),
    ThroughPointer,
    SliceElement,
    MapKey,
    MapValue,
    MapLiteralKey,
    MapLiteralValue,
    Channel,
    /// It is one of the values given to `append`.
    Appended,
    /// It is an element of a slice that `append` may move.
    Regrown,
    /// It is an element of the slice in `append(s, tail...)`.
    AppendedSlice,
    /// It is an element of the source of `copy`.
    Copied,
    Panic,
    Goroutine,
    /// The `defer` is in a loop, so any number of its calls may be waiting.
    RepeatedDefer,
    /// The callee's summary says so. `Program::routes_in_callee` goes on from there.
    Callee {
        callee: FuncId,
        index: u32,
    },
    InterfaceMethod(Symbol),
    FuncValue,
    /// An argument of a method of a type parameter.
    GenericMethod(FuncId),
    /// It is the receiver of a method value, and the method returns it.
    MethodValue,
    /// It becomes a `uintptr` that is used as a pointer.
    Uintptr,
    TooLarge,
}

/// What makes the last holder outlive the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Heap {
        exit: Exit,
        pos: Pos,
    },
    /// The holder is a result of this function.
    Returned(FuncId),
    /// The holder is declared outside the loop or the closure that makes the object.
    Outlived(Holder),
}
