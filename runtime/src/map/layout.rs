//! How the entries of one map type lie in memory.

use super::group::SLOTS;
use crate::types::{Comparand, Field, Kind, Part, Type, TypeDesc};
use crate::value::{Address, WORD};

/// A larger key or element is an object of its own, and its slot holds a pointer.
const MAX_INLINE_BYTES: usize = 128;

/// Which `Key` may be passed by value. `Indirect` suits them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyClass {
    /// `u64`: eight bytes that compare as such.
    Word,
    /// `u32`: four bytes that compare as such.
    HalfWord,
    /// `Text`.
    String,
    Other,
}

pub struct MapType {
    pub key: Type,
    pub elem: Type,
    pub class: KeyClass,
    /// The descriptors of the objects that may lie in a frame.
    pub header: Type,
    pub group: Type,
    pub iterator: Type,
    pub(super) table: Type,
    pub(super) group_size: usize,
    pub(super) slot_size: usize,
    pub(super) elem_offset: usize,
    /// Keys are equal exactly when all their bytes are.
    pub(super) plain_key: bool,
    pub(super) boxes_key: bool,
    pub(super) boxes_elem: bool,
}

/// A struct of `words` words, of which those at `pointers` are pointers.
fn object(words: usize, pointers: std::ops::Range<usize>) -> Type {
    let field = |word| Field { offset: word * WORD, ty: TypeDesc::shape(Kind::UnsafePointer), blank: false };
    TypeDesc::structure(TypeDesc::NO_ID, words * WORD, WORD as u8, &pointers.map(field).collect::<Vec<_>>())
}

thread_local! {
    static HEADER: Type = object(size_of::<super::Map>() / WORD, 1..3);
    static TABLE: Type = object(size_of::<super::Table>() / WORD, 0..1);
    static ITERATOR: Type = object(size_of::<super::Iterator>() / WORD, 0..4);
}

impl MapType {
    /// The layout of a map type whose descriptor has been linked.
    pub fn of(map: Type) -> &'static MapType {
        map.map.get_or_init(|| Box::new(MapType::new(map.key(), map.elem())))
    }

    fn new(key: Type, elem: Type) -> MapType {
        let stored = |ty: Type| if ty.size > MAX_INLINE_BYTES { TypeDesc::shape(Kind::UnsafePointer) } else { ty };
        let (stored_key, stored_elem) = (stored(key), stored(elem));
        let align = stored_key.align.max(stored_elem.align);
        let elem_offset = stored_key.size.next_multiple_of(stored_elem.align.into());
        // The address of an empty element must still be inside its slot.
        let slot_size = (elem_offset + stored_elem.size.max(1)).next_multiple_of(align.into());
        let field = |offset, ty| Field { offset, ty, blank: false };
        let slot = [field(0, stored_key), field(elem_offset, stored_elem)];
        let slots =
            TypeDesc::array(TypeDesc::NO_ID, TypeDesc::structure(TypeDesc::NO_ID, slot_size, align, &slot), SLOTS);
        let group = TypeDesc::record(&[TypeDesc::shape(Kind::Uint64), slots]);
        let class = match (key.size, &*key.plan) {
            (8, [Comparand { part: Part::Bytes(8), .. }]) => KeyClass::Word,
            (4, [Comparand { part: Part::Bytes(4), .. }]) => KeyClass::HalfWord,
            (16, [Comparand { part: Part::String, .. }]) => KeyClass::String,
            _ => KeyClass::Other,
        };
        MapType {
            key,
            elem,
            class,
            header: HEADER.with(|&ty| ty),
            group,
            iterator: ITERATOR.with(|&ty| ty),
            table: TABLE.with(|&ty| ty),
            group_size: group.size,
            slot_size,
            elem_offset,
            plain_key: matches!(*key.plan, [Comparand { part: Part::Bytes(size), .. }] if size == key.size),
            boxes_key: stored_key != key,
            boxes_elem: stored_elem != elem,
        }
    }

    /// The key and then the element of each slot: its offset in a group, and whether that holds just a pointer to it.
    pub fn stored_parts(&self) -> impl Iterator<Item = [(usize, bool); 2]> {
        let parts = |slot| [(slot, self.boxes_key), (slot + self.elem_offset, self.boxes_elem)];
        (0..SLOTS).map(|index| WORD + index * self.slot_size).map(parts)
    }

    /// # Safety
    /// `slot` is in use.
    #[inline(always)]
    pub(super) unsafe fn key_in(&self, slot: Address) -> Address {
        // SAFETY: the caller's promise.
        if self.boxes_key { unsafe { *slot.cast() } } else { slot }
    }

    /// # Safety
    /// `slot` is in use.
    #[inline(always)]
    pub(super) unsafe fn elem_in(&self, slot: Address) -> Address {
        let stored = slot.wrapping_add(self.elem_offset);
        // SAFETY: the caller's promise.
        if self.boxes_elem { unsafe { *stored.cast() } } else { stored }
    }
}
