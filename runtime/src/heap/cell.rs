//! The `Gc` behind each heap object.
//!
//! A cell holds untyped words and Go pointers are plain addresses, so a cell cannot trace itself: the arena's root
//! follows descriptors on behalf of all of them (see `mark`).

use std::mem::MaybeUninit;

use gc_arena::{Collect, Gc, Mutation};

use super::Row;
use super::classes::{CELL_CLASSES, SIZES};
use crate::types::Type;
use crate::value::{Address, WORD};

/// The word before an object: its statistics row, its type and its size class.
#[derive(Clone, Copy)]
pub(super) struct Tag(u64);

const TYPE_BITS: u32 = 24;

/// Narrows a descriptor's place in the registry to what a tag can hold.
pub(crate) fn type_index(place: usize) -> u32 {
    assert!(place < 1 << TYPE_BITS, "a program has fewer than 16 million types");
    place as u32
}

impl Tag {
    #[inline]
    pub fn new(row: Row, ty: Type, class: u8) -> Tag {
        Tag(u64::from(row) << 32 | u64::from(ty.index) << 8 | u64::from(class))
    }
}

#[repr(C)]
struct Cell<const WORDS: usize> {
    tag: Tag,
    words: std::cell::UnsafeCell<[MaybeUninit<u64>; WORDS]>,
}

// SAFETY: a cell holds no `Gc`.
unsafe impl<const WORDS: usize> Collect<'_> for Cell<WORDS> {
    const NEEDS_TRACE: bool = false;
}

type Maker = for<'gc> fn(&Mutation<'gc>, Tag) -> Address;

fn make<const WORDS: usize>(mutation: &Mutation<'_>, tag: Tag) -> Address {
    let cell = Gc::new(mutation, Cell::<WORDS> { tag, words: [MaybeUninit::uninit(); WORDS].into() });
    let words = cell.words.get();
    // SAFETY: the cell is new. Zeroing it in place saves copying it from the Rust stack.
    unsafe { words.write_bytes(0, 1) };
    words.cast()
}

macro_rules! makers {
    ($($class:literal)*) => { [$(make::<{ SIZES[$class] as usize / WORD }>),*] };
}

static MAKERS: [Maker; CELL_CLASSES] = makers!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38
);

/// Makes a zeroed cell and returns the address of its object.
#[inline(always)]
pub(super) fn new_cell(mutation: &Mutation<'_>, class: u8, tag: Tag) -> Address {
    MAKERS[usize::from(class)](mutation, tag)
}
