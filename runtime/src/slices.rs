//! Making and growing slices, with the capacities that Go gives them.

use crate::heap::{Booking, Fit, Heap, MAX_ALLOCATION, OutOfMemory};
use crate::types::Type;
use crate::value::{Element, Slice, zero_base};

/// Below this capacity a slice doubles; above it, growth eases toward a quarter.
const DOUBLING_LIMIT: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SliceError {
    LenOutOfRange,
    CapOutOfRange,
    TooLongToGrow,
    OutOfMemory,
}

impl From<OutOfMemory> for SliceError {
    fn from(_: OutOfMemory) -> Self {
        SliceError::OutOfMemory
    }
}

#[inline]
fn fits(elem: Type, count: usize) -> bool {
    count as isize >= 0 && elem.size.checked_mul(count).is_some_and(|size| size <= MAX_ALLOCATION)
}

/// Checks the operands of `make([]T, len, cap)`. A negative one is a huge `usize`.
#[inline]
pub fn check_make(elem: Type, len: usize, cap: usize) -> Result<(), SliceError> {
    if fits(elem, cap) && len <= cap {
        Ok(())
    } else if fits(elem, len) {
        Err(SliceError::CapOutOfRange)
    } else {
        Err(SliceError::LenOutOfRange)
    }
}

/// `make([]T, len, cap)` in the heap.
#[inline]
pub fn make(heap: &mut Heap, elem: Type, len: usize, cap: usize, booking: Booking) -> Result<Slice, SliceError> {
    check_make(elem, len, cap)?;
    let data = heap.new_array(elem, cap, booking)?;
    Ok(Slice::new(data, len, cap))
}

/// Moves `old` to a larger array, as `append` does when `new_len` exceeds the capacity. The result has length
/// `new_len`, and is zero past the old length.
///
/// # Safety
/// `old` is a slice of `elem`.
pub unsafe fn grow(
    heap: &mut Heap,
    elem: Type,
    old: Slice,
    new_len: usize,
    booking: Booking,
) -> Result<Slice, SliceError> {
    // SAFETY: the caller's promise.
    unsafe { reallocate(heap, elem, old, new_len, next_capacity(old.cap(), new_len), booking) }
}

/// Copies `old` to a heap array of at least `capacity` elements, rounded up to fill its size class.
///
/// # Safety
/// `old` is a slice of `elem`, and `old.len() <= len <= capacity`.
pub unsafe fn reallocate(
    heap: &mut Heap,
    elem: Type,
    old: Slice,
    len: usize,
    capacity: usize,
    booking: Booking,
) -> Result<Slice, SliceError> {
    if !fits(elem, len) || elem.size != 0 && !fits(elem, capacity) {
        return Err(SliceError::TooLongToGrow);
    }
    if elem.size == 0 {
        return Ok(Slice::new(zero_base(), len, len));
    }
    let fit = Fit::new(capacity * elem.size, elem.has_pointers());
    let data = heap.allocate(elem, fit, booking)?;
    // SAFETY: the new array holds `capacity` elements, and the old one `old.len()`.
    unsafe { data.copy_from_nonoverlapping(old.data(), old.len() * elem.size) };
    Ok(Slice::new(data, len, fit.usable() / elem.size))
}

fn next_capacity(old: usize, needed: usize) -> usize {
    if needed > old.saturating_mul(2) {
        return needed;
    } else if old < DOUBLING_LIMIT {
        return old * 2;
    }
    let mut capacity = old;
    while capacity < needed {
        capacity = capacity.saturating_add(capacity / 4 + DOUBLING_LIMIT / 4 * 3);
    }
    capacity
}

/// Go's `append(slice, items...)`. The items don't lie in the slice's spare capacity, since they are borrowed.
///
/// # Safety
/// The slice's array is alive, and nothing reads its spare capacity meanwhile.
#[inline]
pub unsafe fn append<T: Element>(
    heap: &mut Heap,
    slice: Slice<T>,
    items: &[T],
    booking: Booking,
) -> Result<Slice<T>, OutOfMemory> {
    let len = slice.len() + items.len();
    // SAFETY: the caller's promise. `Element` ties the descriptor to `T`, and the result has room for the items.
    unsafe {
        let result = if len <= slice.cap() {
            slice.with_len(len)
        } else {
            let old = Slice::new(slice.data().cast(), slice.len(), slice.cap());
            let grown = grow(heap, T::descriptor(), old, len, booking).map_err(|_| OutOfMemory)?;
            Slice::new(grown.data().cast(), len, grown.cap())
        };
        result.data().wrapping_add(slice.len()).copy_from(items.as_ptr(), items.len());
        Ok(result)
    }
}
