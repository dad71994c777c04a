//! Which values live in registers, and as which words.

use std::ops::Range;
use std::rc::Rc;

use goesc_check::{Basic, TypeId, TypeKind, Types};
use goesc_ir::traits::table::traced_type;
use goesc_runtime::WORD;
use goesc_syntax::IdVec;

use goesc_code::Op;
use goesc_code::graph::RegKind;

/// Past these, copying a value word by word costs more than one call to copy its memory.
const MOST_WORDS: usize = 10;
const LONGEST_ARRAY: u64 = 4;

/// What one register holds. A `float32` is its bits, as a `U32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    Word,
    Pointer,
    Float,
}

impl Scalar {
    /// For a type that fills one register.
    pub fn of(basic: Basic) -> Scalar {
        match basic {
            Basic::Bool | Basic::Uint8 => Scalar::U8,
            Basic::Int8 => Scalar::I8,
            Basic::Int16 => Scalar::I16,
            Basic::Uint16 => Scalar::U16,
            Basic::Int32 => Scalar::I32,
            Basic::Uint32 | Basic::Float32 => Scalar::U32,
            Basic::Float64 => Scalar::Float,
            Basic::UnsafePointer => Scalar::Pointer,
            _ => Scalar::Word,
        }
    }

    pub fn load(self) -> Op {
        match self {
            Scalar::I8 => Op::Load8S,
            Scalar::U8 => Op::Load8,
            Scalar::I16 => Op::Load16S,
            Scalar::U16 => Op::Load16,
            Scalar::I32 => Op::Load32S,
            Scalar::U32 => Op::Load32,
            Scalar::Word | Scalar::Pointer => Op::Load64,
            Scalar::Float => Op::LoadFloat,
        }
    }

    pub fn store(self) -> Op {
        match self {
            Scalar::I8 | Scalar::U8 => Op::Store8,
            Scalar::I16 | Scalar::U16 => Op::Store16,
            Scalar::I32 | Scalar::U32 => Op::Store32,
            Scalar::Word | Scalar::Pointer => Op::Store64,
            Scalar::Float => Op::StoreFloat,
        }
    }

    pub fn kind(self) -> RegKind {
        match self {
            Scalar::Pointer => RegKind::Pointer,
            Scalar::Float => RegKind::Float,
            _ => RegKind::Integer,
        }
    }

    pub fn width(self) -> u64 {
        self.load().access_width().expect("a load has a width")
    }
}

/// A scalar inside a value.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub offset: u64,
    pub scalar: Scalar,
}

/// The leaves that lie in `size` bytes from `offset`.
pub fn leaves_within(leaves: &[Leaf], offset: u64, size: u64) -> Range<usize> {
    leaves.partition_point(|leaf| leaf.offset < offset)..leaves.partition_point(|leaf| leaf.offset < offset + size)
}

/// The leaves of a value that lives in registers; `None` for one that stays in memory.
pub type Leaves = Option<Rc<[Leaf]>>;

#[derive(Default)]
pub struct LeafCache(IdVec<TypeId, Option<Leaves>>);

impl LeafCache {
    pub fn of(&mut self, types: &Types, ty: TypeId) -> Leaves {
        if let Some(Some(leaves)) = self.0.get(ty) {
            return leaves.clone();
        }
        let leaves = self.work_out(types, ty.defaulted());
        self.0.entry(ty).insert(leaves).clone()
    }

    fn work_out(&mut self, types: &Types, ty: TypeId) -> Leaves {
        use Scalar::{Float, Pointer, U32, Word};
        let row = |scalars: &[Scalar], step: usize| {
            Some(scalars.iter().zip((0..).step_by(step)).map(|(&scalar, offset)| Leaf { offset, scalar }).collect())
        };
        match *types.underlying_kind(ty) {
            TypeKind::Basic(Basic::String) => row(&[Pointer, Word], WORD),
            TypeKind::Basic(Basic::Complex64) => row(&[U32, U32], WORD / 2),
            TypeKind::Basic(Basic::Complex128) => row(&[Float, Float], WORD),
            TypeKind::Basic(basic) => row(&[Scalar::of(basic)], WORD),
            TypeKind::Slice(_) => row(&[Pointer, Word, Word], WORD),
            TypeKind::Interface(_) => row(&[Word, Pointer], WORD),
            TypeKind::Array { .. } | TypeKind::Struct(_) if types.size_of(ty) == 0 => row(&[], WORD),
            TypeKind::Array { len, .. } if len > LONGEST_ARRAY => None,
            TypeKind::Array { .. } | TypeKind::Struct(_) => {
                let mut leaves = Vec::new();
                let fields = if let TypeKind::Struct(fields) = types.underlying_kind(ty) { &fields[..] } else { &[] };
                for (index, (offset, part)) in parts(types, ty).enumerate() {
                    let part = fields.get(index).map_or(part, |field| traced_type(types, field));
                    leaves.extend(
                        self.of(types, part)?.iter().map(|leaf| Leaf { offset: offset + leaf.offset, ..*leaf }),
                    );
                }
                (leaves.len() <= MOST_WORDS).then(|| leaves.into())
            }
            _ => row(&[Pointer], WORD),
        }
    }
}

/// The offset and type of each field of a struct, or element of an array.
pub fn parts(types: &Types, ty: TypeId) -> impl Iterator<Item = (u64, TypeId)> {
    let count = match *types.underlying_kind(ty) {
        TypeKind::Array { len, .. } => len,
        _ => types.fields(ty).len() as u64,
    };
    (0..count).map(move |index| part(types, ty, index))
}

pub fn part(types: &Types, ty: TypeId, index: u64) -> (u64, TypeId) {
    match *types.underlying_kind(ty) {
        TypeKind::Array { elem, .. } => (index * types.size_of(elem), elem),
        _ => (types.field_offsets(ty)[index as usize], types.fields(ty)[index as usize].ty),
    }
}
