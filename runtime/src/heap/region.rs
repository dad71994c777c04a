//! One region: chunks of memory, and a pointer that is bumped through the last of them.

use std::mem::offset_of;
use std::ops::Range;

use crate::memory::Block;
use crate::types::Type;
use crate::value::Address;

/// An object that has pointers: values of `element` that fill `size` bytes.
#[derive(Clone, Copy)]
pub struct RegionObject {
    pub start: Address,
    pub size: u32,
    pub element: Type,
}

/// What stands just before each object that has pointers, so that the collector can find it.
#[repr(C)]
pub struct Note {
    previous: *const Note,
    element: Type,
    size: usize,
}

impl Note {
    pub const PREVIOUS: usize = offset_of!(Note, previous);
    pub const ELEMENT: usize = offset_of!(Note, element);
    pub const SIZE: usize = offset_of!(Note, size);
}

/// The part of a region that machine code works on. Invariant: the bytes from `cursor` to `limit` are the region's and
/// unused, and `latest` leads through the notes of all its objects that have one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Window {
    cursor: usize,
    limit: usize,
    /// Where `cursor` goes when the region is emptied, or zero if that takes more work.
    pub(super) start: usize,
    latest: *const Note,
}

impl Window {
    pub const CURSOR: usize = offset_of!(Window, cursor);
    pub const LIMIT: usize = offset_of!(Window, limit);
    pub const START: usize = offset_of!(Window, start);
    pub const LATEST: usize = offset_of!(Window, latest);

    /// Nothing fits in it, and emptying it changes nothing.
    pub(super) const SHUT: Window = Window { cursor: 1, limit: 1, start: 1, latest: std::ptr::null() };

    /// `bytes` of zeroed values of `element`, if there is room. `bytes` is a multiple of the word size.
    #[inline(always)]
    pub(super) fn take(&mut self, element: Type, bytes: usize) -> Option<Address> {
        let note = self.cursor as *mut Note;
        if cost(element, bytes) > self.limit - self.cursor {
            return None;
        }
        self.cursor += cost(element, bytes);
        let object = (self.cursor - bytes) as Address;
        // SAFETY: the invariant.
        unsafe {
            if element.has_pointers() {
                note.write(Note { previous: std::mem::replace(&mut self.latest, note), element, size: bytes });
            }
            object.write_bytes(0, bytes);
        }
        Some(object)
    }

    /// Goes on in a chunk, which must last for as long as the window is used.
    pub(super) fn move_to(&mut self, chunk: &Block, is_simple: bool) {
        let Range { start, end } = chunk.range();
        *self = Window { cursor: start, limit: end, start: if is_simple { start } else { 0 }, latest: self.latest };
    }

    /// Gives up the room that is left. Machine code then leaves both allocating and emptying to the runtime.
    pub(super) fn close(&mut self) {
        (self.limit, self.start) = (self.cursor, 0);
    }

    pub(super) fn is_untouched(&self, chunk: &Block) -> bool {
        self.cursor == chunk.range().start
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = RegionObject> {
        // SAFETY: the invariant.
        let follow = |note: *const Note| unsafe { note.as_ref() }.map(|read| (note, read));
        std::iter::successors(follow(self.latest), move |(_, note)| follow(note.previous)).map(|(at, note)| {
            RegionObject { start: at.wrapping_add(1) as Address, size: note.size as u32, element: note.element }
        })
    }
}

/// The bytes that an object takes, with its note.
#[inline(always)]
pub(super) fn cost(element: Type, bytes: usize) -> usize {
    bytes.saturating_add(usize::from(element.has_pointers()) * size_of::<Note>())
}
