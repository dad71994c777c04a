//! The context of a native that allocates or writes.

use goesc_host::Transfers;
use goesc_runtime::{Element, Heap, OutOfMemory, Row, Slice, Str, slices};

pub struct Env {
    pub heap: Heap,
    pub transfers: Transfers,
    /// Where the running native's allocations are counted.
    pub row: Row,
}

impl Env {
    /// A Go string with a copy of `bytes`.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) -> Result<Str, OutOfMemory> {
        self.heap.new_string(bytes.as_ref(), self.row)
    }

    /// A Go slice with a copy of `items`.
    pub fn slice<T: Element>(&mut self, items: &[T]) -> Result<Slice<T>, OutOfMemory> {
        self.heap.slice_from(items, self.row)
    }

    /// A Go slice of `len` elements, which start as zeros and which `fill` sets.
    pub fn slice_with<T: Element>(&mut self, len: usize, fill: impl FnOnce(&mut [T])) -> Result<Slice<T>, OutOfMemory> {
        let mut slice = self.heap.new_slice(len, self.row)?;
        // SAFETY: the slice is new.
        fill(unsafe { slice.as_mut_slice() });
        Ok(slice)
    }

    /// A Go string of `len` bytes, which `fill` sets.
    pub fn string_with(&mut self, len: usize, fill: impl FnOnce(&mut [u8])) -> Result<Str, OutOfMemory> {
        let bytes = self.slice_with(len, fill)?;
        // SAFETY: nothing else refers to the bytes.
        Ok(unsafe { Str::from_raw(bytes.data(), len) })
    }

    /// Go's `append(slice, items...)`.
    pub fn append<T: Element>(&mut self, slice: Slice<T>, items: &[T]) -> Result<Slice<T>, OutOfMemory> {
        slices::append(&mut self.heap, slice, items, self.row)
    }
}
