//! Sizes, alignments and offsets, as Go lays memory out on amd64.
//!
//! Needs: types without type parameters. Sizes saturate, so that the checker can refuse oversized types.

use super::{Basic, TypeId, TypeKind, Types};

const WORD: u64 = 8;

pub(super) struct Layout {
    size: u64,
    align: u8,
    has_pointers: bool,
    comparable: bool,
    offsets: Box<[u64]>,
}

impl Layout {
    fn words(count: u64, comparable: bool) -> Self {
        Self { size: count * WORD, align: WORD as u8, has_pointers: true, comparable, offsets: Box::default() }
    }

    fn basic(basic: Basic) -> Self {
        let size = basic.size();
        Self {
            size,
            align: if basic.is_complex() { size / 2 } else { size }.clamp(1, WORD) as u8,
            has_pointers: matches!(basic, Basic::String | Basic::UnsafePointer),
            comparable: true,
            offsets: Box::default(),
        }
    }
}

fn round_up(offset: u64, align: u8) -> u64 {
    offset.checked_next_multiple_of(align.into()).unwrap_or(u64::MAX)
}

impl Types {
    pub fn size_of(&self, ty: TypeId) -> u64 {
        self.layout(ty).size
    }

    pub fn align_of(&self, ty: TypeId) -> u64 {
        self.layout(ty).align.into()
    }

    /// The byte offset of each field of a struct, or of each member of a tuple.
    pub fn field_offsets(&self, ty: TypeId) -> &[u64] {
        &self.layout(ty).offsets
    }

    pub fn has_pointers(&self, ty: TypeId) -> bool {
        self.layout(ty).has_pointers
    }

    /// Whether `==` is defined on the type.
    pub fn comparable(&self, ty: TypeId) -> bool {
        self.layout(ty).comparable
    }

    /// Whether a value is exactly one pointer, which an interface holds as its data word.
    pub fn is_pointer_shaped(&self, ty: TypeId) -> bool {
        self.size_of(ty) == WORD && self.has_pointers(ty)
    }

    fn layout(&self, ty: TypeId) -> &Layout {
        let entry = &self.entries[self.underlying(ty)];
        entry.layout.get_or_init(|| match &entry.kind {
            TypeKind::Basic(basic) => Layout::basic(*basic),
            TypeKind::Pointer(_) | TypeKind::Chan { .. } => Layout::words(1, true),
            TypeKind::Map { .. } | TypeKind::Func(_) => Layout::words(1, false),
            TypeKind::Interface(_) => Layout::words(2, true),
            TypeKind::Slice(_) => Layout::words(3, false),
            TypeKind::Array { elem, len } => {
                let elem = self.layout(*elem);
                let (size, has_pointers) = (elem.size.saturating_mul(*len), elem.has_pointers && *len > 0);
                Layout { size, has_pointers, offsets: Box::default(), ..*elem }
            }
            TypeKind::Struct(fields) => self.record_layout(fields.iter().map(|field| field.ty)),
            TypeKind::Tuple(types) => self.record_layout(types.iter().copied()),
            TypeKind::Named { .. } | TypeKind::Param(_) => panic!("only instantiated types have a layout"),
        })
    }

    fn record_layout(&self, members: impl Iterator<Item = TypeId>) -> Layout {
        let mut record = Layout { size: 0, align: 1, has_pointers: false, comparable: true, offsets: Box::default() };
        let mut offsets = Vec::new();
        for ty in members {
            let member = self.layout(ty);
            let offset = round_up(record.size, member.align);
            offsets.push(offset);
            record.size = offset.saturating_add(member.size);
            record.align = record.align.max(member.align);
            record.has_pointers |= member.has_pointers;
            record.comparable &= member.comparable;
        }
        // The address of a final empty field must not point at the next object.
        if record.size > 0 && offsets.last() == Some(&record.size) {
            record.size = record.size.saturating_add(1);
        }
        Layout { size: round_up(record.size, record.align), offsets: offsets.into(), ..record }
    }
}
