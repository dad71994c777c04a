//! String concatenation and conversions.
//!
//! A result that does not escape may be given a buffer in the frame, and uses it if it fits, as in Go.

use crate::heap::{Booking, Fit, Heap, OutOfMemory};
use crate::value::{Address, Element, Slice, Str};
use crate::views::Text;

/// The elements in a `Buffer`: bytes, or runes for `to_runes`.
pub const BUFFER_LEN: usize = 32;

/// Frame memory for one result. Invariant: it is nil, or has room for `BUFFER_LEN` elements and outlives the result.
#[derive(Clone, Copy)]
pub struct Buffer(Address);

impl Buffer {
    pub const NONE: Buffer = Buffer(std::ptr::null_mut());

    /// # Safety
    /// `start` satisfies the invariant, and no operand of the operation lies in it, unless at the place that it will
    /// have in the result.
    #[inline]
    pub unsafe fn at(start: Address) -> Buffer {
        Buffer(start)
    }

    #[inline]
    fn holding(self, len: usize) -> Option<Address> {
        (!self.0.is_null() && len <= BUFFER_LEN).then_some(self.0)
    }
}

/// Every byte value, so that a string of one byte needs no allocation.
static SINGLE_BYTES: [u8; 256] = {
    let mut bytes = [0; 256];
    let mut byte = 0;
    while byte < bytes.len() {
        bytes[byte] = byte as u8;
        byte += 1;
    }
    bytes
};

/// Room for `size` bytes of string.
#[inline]
fn string_room(heap: &mut Heap, size: usize, buffer: Buffer, booking: Booking) -> Result<Address, OutOfMemory> {
    buffer.holding(size).map_or_else(|| heap.new_array(u8::descriptor(), size, booking), Ok)
}

/// A zeroed slice of `len` elements, with the capacity of its buffer or size class.
#[inline]
fn slice_room<T: Element>(
    heap: &mut Heap,
    len: usize,
    buffer: Buffer,
    booking: Booking,
) -> Result<Slice<T>, OutOfMemory> {
    if let Some(start) = buffer.holding(len) {
        // SAFETY: the buffer's invariant.
        unsafe { start.write_bytes(0, BUFFER_LEN * size_of::<T>()) };
        return Ok(Slice::new(start.cast(), len, BUFFER_LEN));
    }
    let fit = Fit::new(len * size_of::<T>(), false);
    Ok(Slice::new(heap.allocate(T::descriptor(), fit, booking)?.cast(), len, fit.usable() / size_of::<T>()))
}

/// # Safety
/// There is room for all the parts at `to`.
#[inline]
unsafe fn copy_parts(parts: &[Text], mut to: Address) {
    for part in parts {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from(part.as_ptr(), part.len()) };
        to = to.wrapping_add(part.len());
    }
}

/// `parts[0] + parts[1] + ...`. If only one part has any bytes it is the result, unless that would let bytes that are
/// `on_stack` escape.
#[inline]
pub fn concat(
    heap: &mut Heap,
    parts: &[Text],
    buffer: Buffer,
    booking: Booking,
    on_stack: impl FnOnce(Address) -> bool,
) -> Result<Str, OutOfMemory> {
    let len = parts.iter().map(|part| part.len()).sum();
    match parts.iter().find(|part| !part.is_empty()) {
        None => return Ok(Str::EMPTY),
        Some(&only) if only.len() == len && (!buffer.0.is_null() || !on_stack(only.header().data())) => {
            return Ok(only.header());
        }
        Some(_) => {}
    }
    let start = string_room(heap, len, buffer, booking)?;
    // SAFETY: there is room for `len` bytes.
    unsafe { copy_parts(parts, start) };
    Ok(Str::new(start, len))
}

/// `[]byte(parts[0] + parts[1] + ...)`, with one allocation at most.
#[inline]
pub fn to_bytes(heap: &mut Heap, parts: &[Text], buffer: Buffer, booking: Booking) -> Result<Slice, OutOfMemory> {
    let bytes = slice_room(heap, parts.iter().map(|part| part.len()).sum(), buffer, booking)?;
    // SAFETY: the slice is as long as the parts.
    unsafe { copy_parts(parts, bytes.data()) };
    Ok(bytes)
}

/// `string(bytes)`.
#[inline]
pub fn from_bytes(heap: &mut Heap, bytes: &[u8], buffer: Buffer, booking: Booking) -> Result<Str, OutOfMemory> {
    match *bytes {
        [] => Ok(Str::EMPTY),
        [byte] => Ok(Str::new(&SINGLE_BYTES[usize::from(byte)], 1)),
        _ => {
            let start = string_room(heap, bytes.len(), buffer, booking)?;
            // SAFETY: the room is as long as `bytes`.
            unsafe { start.copy_from(bytes.as_ptr(), bytes.len()) };
            Ok(Str::new(start, bytes.len()))
        }
    }
}

/// `[]rune(text)`.
pub fn to_runes(heap: &mut Heap, text: Text, buffer: Buffer, booking: Booking) -> Result<Slice<i32>, OutOfMemory> {
    let mut slice = slice_room(heap, runes(&text).count(), buffer, booking)?;
    // SAFETY: the slice is new.
    for (to, rune) in unsafe { slice.as_mut_slice() }.iter_mut().zip(runes(&text)) {
        *to = rune as i32;
    }
    Ok(slice)
}

/// `string(runes)`.
pub fn from_runes(heap: &mut Heap, runes: &[i32], buffer: Buffer, booking: Booking) -> Result<Str, OutOfMemory> {
    // Go leaves room for one more encoding, which shows in the size class.
    const SLACK: usize = 3;
    let characters = || runes.iter().map(|&rune| character(rune.into()));
    let len: usize = characters().map(char::len_utf8).sum();
    let start = string_room(heap, len + SLACK, buffer, booking)?;
    // SAFETY: the room is new, and longer than `len`.
    let room = unsafe { std::slice::from_raw_parts_mut(start, len) };
    characters().fold(0, |at, character| at + character.encode_utf8(&mut room[at..]).len());
    Ok(Str::new(start, len))
}

/// `string(rune)`, for an integer of any type. The buffer need hold only four bytes.
pub fn from_rune(heap: &mut Heap, rune: i64, buffer: Buffer, booking: Booking) -> Result<Str, OutOfMemory> {
    const ROOM: usize = 4;
    let start = string_room(heap, ROOM, buffer, booking)?;
    // SAFETY: the room holds any encoding.
    unsafe { Ok(Str::new(start, character(rune).encode_utf8(&mut *start.cast::<[u8; ROOM]>()).len())) }
}

/// The character that Go encodes for `rune`.
#[inline]
pub fn character(rune: i64) -> char {
    u32::try_from(rune).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The first character and its width. As in Go, an invalid byte is U+FFFD of width 1, and no bytes have width 0.
#[inline]
pub fn decode_rune(bytes: &[u8]) -> (char, usize) {
    let width = match bytes.first() {
        None => return (char::REPLACEMENT_CHARACTER, 0),
        Some(&byte) if byte.is_ascii() => return (byte.into(), 1),
        Some(byte) => byte.leading_ones() as usize,
    };
    let decoded = bytes.get(..width).and_then(|encoding| str::from_utf8(encoding).ok()?.chars().next());
    decoded.map_or((char::REPLACEMENT_CHARACTER, 1), |character| (character, width))
}

/// The characters that `range` gives.
pub fn runes(mut bytes: &[u8]) -> impl Iterator<Item = char> {
    std::iter::from_fn(move || {
        let (character, width) = decode_rune(bytes);
        bytes = &bytes[width..];
        (width > 0).then_some(character)
    })
}
