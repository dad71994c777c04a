//! The work of the instructions that make strings and take them apart.

use goesc_runtime::strings::{self, Buffer};
use goesc_runtime::{Address, Booking, Heap, Items, OutOfMemory, Slice, Str, Text};
use smallvec::SmallVec;

use super::operands::List;
use super::{Allocation, Cpu, Exit};

#[inline(always)]
pub unsafe fn text<'t>(data: u64, len: u64) -> Text<'t> {
    // SAFETY: the operands are a string, or a slice of bytes that isn't written while the result is in use.
    unsafe { Text::new(Str::new(data as Address, len as usize)) }
}

/// The same, for an instruction that may go through all of it.
#[inline(always)]
pub unsafe fn whole<'t>(cpu: &mut Cpu, data: u64, len: u64) -> Text<'t> {
    cpu.burn(len);
    // SAFETY: the caller's promise.
    unsafe { text(data, len) }
}

#[inline(always)]
pub fn compare(cpu: &mut Cpu, a: Text, b: Text) -> i8 {
    cpu.burn(a.len().min(b.len()) as u64);
    a.as_bytes().cmp(&b) as i8
}

#[inline(always)]
pub unsafe fn decode_rune(data: u64, len: u64, index: u64) -> [u64; 2] {
    // SAFETY: the index is inside the string.
    let (rune, width) = strings::decode_rune(&unsafe { text(data + index, len - index) });
    [rune.into(), index + width as u64]
}

#[inline(always)]
unsafe fn parts<'t>(cpu: &mut Cpu, words: List) -> SmallVec<[Text<'t>; 8]> {
    // SAFETY: the list is pairs of data and length.
    (0..words.len / 2).map(|part| unsafe { whole(cpu, words.get(2 * part), words.get(2 * part + 1)) }).collect()
}

#[inline(always)]
unsafe fn make<T>(
    cpu: &mut Cpu,
    buffer: u32,
    allocation: Allocation,
    operation: impl FnOnce(&mut Heap, Buffer, Booking) -> Result<T, OutOfMemory>,
) -> Result<T, Exit> {
    // SAFETY: the site has a buffer of its own, and escape analysis lets no earlier result of it be an operand.
    let buffer = if buffer == 0 { Buffer::NONE } else { unsafe { Buffer::at(cpu.fp.address(buffer)) } };
    let booking = cpu.booking(allocation);
    let made = operation(&mut cpu.machine.env.heap, buffer, booking);
    cpu.check(made)
}

#[inline(always)]
fn string_words(text: Str) -> [u64; 2] {
    [text.data() as u64, text.len() as u64]
}

#[inline(always)]
fn slice_words<T>(slice: Slice<T>) -> [u64; 3] {
    [slice.data() as u64, slice.len() as u64, slice.cap() as u64]
}

#[inline(always)]
pub unsafe fn concat(cpu: &mut Cpu, words: List, buffer: u32, allocation: Allocation) -> Result<[u64; 2], Exit> {
    // SAFETY: the module's contract.
    unsafe {
        let parts = parts(cpu, words);
        // Only a lone part can be the result, so only then does its place matter.
        let mut filled = parts.iter().filter(|part| !part.is_empty());
        let lone = filled.next().filter(|_| filled.next().is_none());
        let on_stack = lone.is_some_and(|part| cpu.machine.is_on_stack(part.header().data()));
        make(cpu, buffer, allocation, |heap, buffer, booking| {
            strings::concat(heap, &parts, buffer, booking, |_| on_stack)
        })
        .map(string_words)
    }
}

#[inline(always)]
pub unsafe fn to_bytes(cpu: &mut Cpu, words: List, buffer: u32, allocation: Allocation) -> Result<[u64; 3], Exit> {
    // SAFETY: the module's contract.
    unsafe {
        let parts = parts(cpu, words);
        make(cpu, buffer, allocation, |heap, buffer, booking| strings::to_bytes(heap, &parts, buffer, booking))
            .map(slice_words)
    }
}

#[inline(always)]
pub unsafe fn from_bytes(cpu: &mut Cpu, bytes: Text, buffer: u32, allocation: Allocation) -> Result<[u64; 2], Exit> {
    cpu.burn(bytes.len() as u64);
    // SAFETY: the module's contract.
    unsafe { make(cpu, buffer, allocation, |heap, buffer, booking| strings::from_bytes(heap, &bytes, buffer, booking)) }
        .map(string_words)
}

#[inline(always)]
pub unsafe fn to_runes(cpu: &mut Cpu, text: Text, buffer: u32, allocation: Allocation) -> Result<[u64; 3], Exit> {
    cpu.burn(text.len() as u64);
    // SAFETY: the module's contract.
    unsafe { make(cpu, buffer, allocation, |heap, buffer, booking| strings::to_runes(heap, text, buffer, booking)) }
        .map(slice_words)
}

#[inline(always)]
pub unsafe fn from_runes(
    cpu: &mut Cpu,
    data: u64,
    len: u64,
    buffer: u32,
    allocation: Allocation,
) -> Result<[u64; 2], Exit> {
    cpu.burn(len * size_of::<i32>() as u64);
    // SAFETY: the operands are a slice of runes.
    unsafe {
        let runes = Items::new(Slice::new(data as *mut i32, len as usize, len as usize));
        make(cpu, buffer, allocation, |heap, buffer, booking| strings::from_runes(heap, &runes, buffer, booking))
            .map(string_words)
    }
}

#[inline(always)]
pub unsafe fn from_rune(cpu: &mut Cpu, rune: u64, buffer: u32, allocation: Allocation) -> Result<[u64; 2], Exit> {
    // SAFETY: the module's contract.
    unsafe {
        make(cpu, buffer, allocation, |heap, buffer, booking| strings::from_rune(heap, rune as i64, buffer, booking))
    }
    .map(string_words)
}
