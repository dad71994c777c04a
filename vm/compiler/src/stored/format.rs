//! The form that a function's code has in the index.
//!
//! It is the [`Bytecode`] itself, in which each id is a number in one of the tables beside it.

use goesc_check::{LastingName, LastingPos, LastingType};
use goesc_code::graph::{Arg, Inst};
use goesc_code::{Bytecode, InlinedCall, Line, Metadata, StaticId};
use goesc_ir::{Atomicity, FuncId, FuncKind, LastingGlobal};
use goesc_runtime::{Field, Kind, Type, TypeDesc};
use goesc_syntax::{IdVec, Pos, Symbol};
use serde::{Deserialize, Serialize};

/// The key of a package's initialiser and `init` functions, which are a [`Mentions`] alone. No name encodes to it.
pub const STARTERS: &[u8] = b"";

#[derive(Serialize, Deserialize)]
pub struct StoredFunction<'s> {
    /// The function itself is the first of them.
    #[serde(borrow)]
    pub mentions: Mentions<'s>,
    /// Each comes after those that it points to.
    pub statics: IdVec<StaticId, StoredStatic<'s>>,
    /// The offset, size and element of each frame object.
    pub objects: Vec<(u32, u32, Layout)>,
    pub bytecode: Bytecode,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Mentions<'s> {
    /// Their paths.
    pub packages: Vec<Symbol>,
    /// A `Pos` of 1 is the first, and so on. Each has the number of its package.
    pub places: Vec<(usize, LastingPos)>,
    #[serde(borrow)]
    pub funcs: IdVec<FuncId, Description<'s>>,
}

/// What a stand-in has of its function.
#[derive(Serialize, Deserialize)]
pub struct Description<'s> {
    /// An encoded `LastingFunc`.
    pub lasting_name: &'s [u8],
    pub name: &'s str,
    pub package: usize,
    pub pos: Pos,
    pub kind: FuncKind,
    pub params: usize,
    pub results: usize,
    /// The closing brace, and whether it has a `defer`. They matter only for a function that is in a frame.
    pub body: Option<(Pos, bool)>,
    pub atomicity: Atomicity,
    pub never_returns: bool,
    pub is_panic: bool,
    pub is_hidden: bool,
    pub is_late_initializer: bool,
    pub is_standard: bool,
    pub is_embedded: bool,
}

/// See [`Static`](goesc_code::Static).
#[derive(Serialize, Deserialize)]
pub enum StoredStatic<'s> {
    Type(LastingType),
    /// A descriptor that stands for no Go type.
    Layout(Layout),
    TypeId(LastingType),
    MapType(LastingType),
    Function(FuncId),
    FuncValue(FuncId),
    Native {
        func: FuncId,
        parameter_words: usize,
        result_words: usize,
    },
    Method(LastingName),
    Interface(LastingType),
    Global {
        lasting_name: LastingGlobal,
        name: &'s str,
        package: usize,
        layout: Layout,
        initializer: Option<FuncId>,
    },
    Room {
        element: Layout,
        count: u64,
    },
    Text(&'s [u8]),
    Data {
        bytes: &'s [u8],
        pointers: Vec<(usize, StaticId)>,
    },
    Zeros(u64),
    ZeroBase,
    SmallValues,
}

/// All that the collector needs to know of a type. Unlike the type, it can be had without reading any source.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layout {
    size: usize,
    align: u8,
    /// Their offsets.
    pointers: Vec<usize>,
}

impl Layout {
    pub fn of(ty: Type) -> Layout {
        let mut pointers = Vec::new();
        ty.pointers.for_each(std::ptr::null_mut(), &mut |place| pointers.push(place.addr()));
        pointers.sort_unstable();
        Layout { size: ty.size, align: ty.align, pointers }
    }

    pub fn new_descriptor(&self) -> Type {
        let field = |&offset| Field { offset, ty: TypeDesc::shape(Kind::UnsafePointer), blank: false };
        TypeDesc::structure(TypeDesc::NO_ID, self.size, self.align, &Vec::from_iter(self.pointers.iter().map(field)))
    }
}

pub enum IdIn<'b> {
    Static(&'b mut StaticId),
    Func(&'b mut FuncId),
    Pos(&'b mut Pos),
}

/// Visits all that means something else in another run, but for the sites and the frame objects. The patterns name every
/// field, so that a new one can't be overlooked.
pub fn for_each_id(bytecode: &mut Bytecode, mut visit: impl FnMut(IdIn)) {
    let Bytecode { lines, offsets: _, metadata } = bytecode;
    for Line { inst: Inst { op: _, args, outs: _, at }, mode: _, targets: _, closes_loop: _ } in lines {
        visit(IdIn::Pos(&mut at.pos));
        for arg in args {
            match arg {
                Arg::Static { id, offset: _ } => visit(IdIn::Static(id)),
                Arg::Reg(_) | Arg::Const(_) => {}
            }
        }
    }
    let Metadata {
        frame_size: _,
        recover_offset: _,
        objects: _,
        variables: _,
        pointers: _,
        preemption_points: _,
        positions,
        inlined_calls,
    } = metadata;
    positions.iter_mut().for_each(|(_, at)| visit(IdIn::Pos(&mut at.pos)));
    for InlinedCall { callee, call, atomicity: _ } in inlined_calls.values_mut() {
        visit(IdIn::Func(callee));
        visit(IdIn::Pos(&mut call.pos));
    }
}
