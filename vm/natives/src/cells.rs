//! A view of a Go slice that a native may write, though it overlaps the native's other arguments.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;

use goesc_runtime::Slice;

/// Invariant: for `'a`, as many initialised elements as its capacity says are there. Whoever calls the native establishes
/// this, and the Go declaration keeps the elements apart from any that are viewed as `Items` or `Text` while they change.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Cells<'a, T = u8>(Slice<T>, PhantomData<&'a Cell<T>>);

impl<'a, T> Cells<'a, T> {
    fn first(&self, count: usize) -> &'a [Cell<T>] {
        // SAFETY: the invariant. Both callers keep within the capacity.
        if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.0.data().cast(), count) } }
    }

    /// The elements between its length and its capacity.
    pub fn spare_capacity(&self) -> &'a [Cell<T>] {
        &self.first(self.0.cap())[self.len()..]
    }

    /// Copies `source` to the start of this slice, and returns that part.
    ///
    /// # Safety
    /// While the result is in use, nothing else reads or writes those elements.
    pub unsafe fn fill_from(self, source: Self) -> &'a mut [T] {
        let start = self[..source.len()].as_ptr().cast::<T>().cast_mut();
        // SAFETY: both have that many elements, and see the caller's promise.
        unsafe {
            start.copy_from(source.as_ptr().cast(), source.len());
            std::slice::from_raw_parts_mut(start, source.len())
        }
    }
}

impl<T> Deref for Cells<'_, T> {
    type Target = [Cell<T>];

    #[inline(always)]
    fn deref(&self) -> &[Cell<T>] {
        self.first(self.0.len())
    }
}
