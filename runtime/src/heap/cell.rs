//! The `Gc` behind each heap object.
//!
//! A cell holds untyped words and Go pointers are plain addresses, so a cell cannot trace itself. Marking follows
//! descriptors on behalf of all of them, and the root of each arena then traces the cells that it found.

use std::cell::UnsafeCell;
use std::mem::MaybeUninit;

use gc_arena::collect::Trace;
use gc_arena::{Collect, Gc, Mutation};

use super::classes::{CELL_CLASSES, SIZES};
use crate::memory::{Block, loans};
use crate::value::{Address, WORD};

/// What gc-arena puts before each value.
pub(super) const HEADER: usize = 2 * WORD;

#[repr(transparent)]
struct Cell<const WORDS: usize>(UnsafeCell<[MaybeUninit<u64>; WORDS]>);

// SAFETY: a cell holds no `Gc`.
unsafe impl<const WORDS: usize> Collect<'_> for Cell<WORDS> {
    const NEEDS_TRACE: bool = false;
}

/// Makes a zeroed cell whose object is at the given address, and returns that.
///
/// # Safety
/// The object's bytes and the `HEADER` before them are an unused slot of the page that owns the arena.
pub(super) type Maker = for<'gc> unsafe fn(&Mutation<'gc>, Address) -> Address;

unsafe fn make<const WORDS: usize>(mutation: &Mutation<'_>, object: Address) -> Address {
    // SAFETY: the caller's promise; the next line allocates once.
    unsafe { loans::offer(object.wrapping_sub(HEADER)) };
    let words = Gc::new(mutation, Cell::<WORDS>([MaybeUninit::uninit(); WORDS].into())).0.get();
    assert!(words.cast() == object, "a Gc takes the slot that is offered, and has a header of two words");
    // SAFETY: the cell is new. Zeroing it in place saves copying it from the Rust stack.
    unsafe { words.write_bytes(0, 1) };
    words.cast()
}

macro_rules! makers {
    ($($class:literal)*) => { [$(make::<{ SIZES[$class] as usize / WORD }>),*] };
}

/// By size class.
pub(super) static MAKERS: [Maker; CELL_CLASSES] = makers!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38
);

/// A `Gc` whose type and lifetime are forgotten. Invariant: it has not been swept; keeping it in each cycle of its
/// arena sees to that.
#[derive(Clone, Copy)]
pub(super) struct Handle(*const ());

impl Handle {
    /// # Safety
    /// `object` came from a `Maker`, and has not been swept.
    #[inline(always)]
    pub unsafe fn of_cell(object: Address) -> Handle {
        Handle(object.cast())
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
