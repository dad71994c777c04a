//! The garbage-collected heap.

mod cell;
mod classes;

use gc_arena::{Arena, Rootable};

use cell::Tag;
pub(crate) use cell::type_index;
pub(crate) use classes::Fit;
pub use classes::MAX_ALLOCATION;

use crate::types::Type;
use crate::value::{Address, Element, Slice, Str, zero_base};

/// A line of the statistics. Every allocation is counted in one; what they stand for is the caller's business.
pub type Row = u32;

/// The host refused an allocation, or it is larger than the heap may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

pub struct Heap {
    arena: Arena<Rootable![()]>,
}

impl Default for Heap {
    fn default() -> Self {
        Heap { arena: Arena::new(|_| ()) }
    }
}

impl Heap {
    /// Allocates a zeroed `ty`.
    #[inline(always)]
    pub fn new_object(&mut self, ty: Type, row: Row) -> Result<Address, OutOfMemory> {
        self.allocate(ty, ty.fit, row)
    }

    /// Allocates `len` zeroed values of `elem`.
    #[inline]
    pub fn new_array(&mut self, elem: Type, len: usize, row: Row) -> Result<Address, OutOfMemory> {
        let size = elem.size.checked_mul(len).ok_or(OutOfMemory)?;
        self.allocate(elem, Fit::new(size, elem.has_pointers()), row)
    }

    /// Allocates a slice of `len` zeros.
    pub fn new_slice<T: Element>(&mut self, len: usize, row: Row) -> Result<Slice<T>, OutOfMemory> {
        let data = self.new_array(T::descriptor(), len, row)?;
        // SAFETY: `len` zeroed elements are there.
        Ok(unsafe { Slice::from_raw(data.cast(), len, len) })
    }

    /// Allocates a slice that holds a copy of `items`.
    pub fn slice_from<T: Element>(&mut self, items: &[T], row: Row) -> Result<Slice<T>, OutOfMemory> {
        let mut slice = self.new_slice(items.len(), row)?;
        // SAFETY: the slice is new.
        unsafe { slice.as_mut_slice() }.copy_from_slice(items);
        Ok(slice)
    }

    /// Allocates a string that holds a copy of `bytes`.
    pub fn new_string(&mut self, bytes: &[u8], row: Row) -> Result<Str, OutOfMemory> {
        let copy = self.slice_from(bytes, row)?;
        // SAFETY: nothing else refers to the copy.
        Ok(unsafe { Str::from_raw(copy.data(), bytes.len()) })
    }

    #[inline(always)]
    pub(crate) fn allocate(&mut self, ty: Type, fit: Fit, row: Row) -> Result<Address, OutOfMemory> {
        if fit.class == 0 {
            return if fit.bytes == 0 { Ok(zero_base()) } else { Err(OutOfMemory) };
        }
        Ok(self.arena.mutate(|mutation, _| cell::new_cell(mutation, fit.class, Tag::new(row, ty, fit.class))))
    }
}
