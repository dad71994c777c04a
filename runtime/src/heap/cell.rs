//! The `Gc` behind each heap object.
//!
//! A cell holds untyped words and Go pointers are plain addresses, so a cell cannot trace itself: the arena's root
//! follows descriptors on behalf of all of them (see `mark`).

use std::mem::MaybeUninit;

use gc_arena::collect::Trace;
use gc_arena::{Collect, Gc, Mutation};

use super::Row;
use super::classes::{CELL_CLASSES, SIZES};
use crate::memory::{Block, hints};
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

    pub fn row(self) -> Row {
        (self.0 >> 32) as Row
    }

    #[inline]
    pub fn type_index(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    /// The size of a cell's object.
    #[inline]
    pub fn bytes(self) -> usize {
        SIZES[usize::from(self.0 as u8)].into()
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

/// The tag of a cell's object.
///
/// # Safety
/// `object` came from `new_cell` and has not been swept.
#[inline(always)]
pub(super) unsafe fn tag_of(object: Address) -> Tag {
    // SAFETY: `Cell` puts the tag just before the words.
    unsafe { object.cast::<Tag>().sub(1).read() }
}

/// Starts to fetch what marking will read if an object starts at `address`: its first word, and gc-arena's colour, which
/// is in the word before the tag.
#[inline(always)]
pub(super) fn prefetch(address: Address) {
    hints::prefetch(address.wrapping_sub(2 * WORD));
    hints::prefetch(address);
}

/// A `Gc` whose type and lifetime are forgotten. Invariant: it has not been swept; keeping it in each cycle sees to
/// that.
#[derive(Clone, Copy)]
pub(super) struct Handle(*const ());

impl Handle {
    /// # Safety
    /// As for `tag_of`.
    #[inline(always)]
    pub unsafe fn of_cell(object: Address) -> Handle {
        Handle(object.wrapping_sub(size_of::<Tag>()).cast())
    }

    /// Saves the `Gc` from this cycle's sweep.
    #[inline(always)]
    pub fn keep<'gc>(self, tracer: &mut impl Trace<'gc>) {
        // SAFETY: the invariant.
        tracer.trace_gc(unsafe { Gc::from_ptr(self.0) });
    }
}

/// Makes a `Gc` that owns `size` zeroed bytes, unless the host refuses.
pub(super) fn new_buffer(mutation: &Mutation<'_>, size: usize) -> Option<(Address, Handle)> {
    let buffer = Gc::new(mutation, Block::zeroed(size).ok()?);
    Some((buffer.start(), Handle(Gc::as_ptr(buffer).cast())))
}
