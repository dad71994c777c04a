//! The context of a native that allocates or writes.

use goesc_host::{BlockingCall, Transfers};
use goesc_runtime::{Booking, Element, Heap, OutOfMemory, Slice, Str};

use crate::Context;

pub struct Env {
    pub heap: Heap,
    pub transfers: Transfers,
    /// For what the running native allocates.
    pub booking: Booking,
}

/// Why a native did not return to its caller.
pub enum Fault {
    OutOfMemory,
    /// The goroutine must wait for this call, whose outcome is the native's one result.
    Blocks(BlockingCall),
}

impl From<OutOfMemory> for Fault {
    fn from(_: OutOfMemory) -> Self {
        Fault::OutOfMemory
    }
}

impl Context for Env {
    type Fault = Fault;
}

impl Env {
    /// A Go string with a copy of `bytes`.
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) -> Result<Str, OutOfMemory> {
        self.heap.new_string(bytes.as_ref(), self.booking)
    }

    /// A Go slice with a copy of `items`.
    pub fn slice<T: Element>(&mut self, items: &[T]) -> Result<Slice<T>, OutOfMemory> {
        self.heap.slice_from(items, self.booking)
    }

    /// A Go slice of `len` elements, which start as zeros and which `fill` sets.
    pub fn slice_with<T: Element>(&mut self, len: usize, fill: impl FnOnce(&mut [T])) -> Result<Slice<T>, OutOfMemory> {
        let mut slice = self.heap.new_slice(len, self.booking)?;
        // SAFETY: the slice is new.
        fill(unsafe { slice.as_mut_slice() });
        Ok(slice)
    }

    /// A Go string of `len` bytes, which `fill` sets.
    pub fn string_with(&mut self, len: usize, fill: impl FnOnce(&mut [u8])) -> Result<Str, OutOfMemory> {
        let bytes = self.slice_with(len, fill)?;
        Ok(Str::new(bytes.data(), len))
    }
}
