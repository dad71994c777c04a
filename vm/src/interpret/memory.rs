//! The work of the instructions that read, write and allocate memory.

use goesc_code::Check;
use goesc_runtime::{Address, Slice, Type, copy_value, slices};

use super::fault::{Fault, nonzero, require};
use super::{Allocation, Cpu, Exit};
use crate::image::Unaligned;
use crate::machine::Trap;

#[inline(always)]
pub unsafe fn field<'m, T>(base: u64, offset: u32) -> Result<&'m mut Unaligned<T>, Fault> {
    let address = nonzero(Check::NIL, base)?.wrapping_add(offset.into());
    // SAFETY: the operands name a `T`, and the reference doesn't outlive the instruction.
    Ok(unsafe { &mut *(address as *mut Unaligned<T>) })
}

#[inline(always)]
pub unsafe fn element<'m, T>(data: u64, len: u64, index: u64, check: Check) -> Result<&'m mut Unaligned<T>, Fault> {
    require(check, index < len, index, len)?;
    // SAFETY: as in `field`.
    Ok(unsafe { &mut *(data as *mut Unaligned<T>).wrapping_add(index as usize) })
}

#[inline(always)]
pub fn reslice(
    data: u64,
    max: u64,
    (low, low_check): (u64, Check),
    (high, high_check): (u64, Check),
    stride: u64,
) -> Result<[u64; 3], Fault> {
    require(high_check, high <= max, high, max)?;
    require(low_check, low <= high, low, high)?;
    // An empty tail must not point past its array, at some other object.
    let skipped = if low == max { 0 } else { low };
    Ok([data.wrapping_add(skipped.wrapping_mul(stride)), high - low, max - low])
}

/// The writes are volatile only so that they stay a short loop, and don't become a call.
#[inline(always)]
pub unsafe fn zero_words(start: Address, words: u32) -> Address {
    for index in 0..words as usize {
        // SAFETY: the frame has an object of that many words there.
        unsafe { start.cast::<u64>().add(index).write_volatile(0) };
    }
    start
}

#[inline(always)]
pub unsafe fn zero(cpu: &mut Cpu, to: u64, size: u64) {
    cpu.burn(size);
    if size > 0 {
        // SAFETY: the operand has that size.
        unsafe { (to as Address).write_bytes(0, size as usize) };
    }
}

#[inline(always)]
pub unsafe fn copy(cpu: &mut Cpu, to: u64, from: u64, size: u64) {
    cpu.burn(size);
    // SAFETY: both operands have that size.
    unsafe { copy_value(from as Address, to as Address, size as usize) }
}

#[inline(always)]
pub fn new(cpu: &mut Cpu, ty: Type, allocation: Allocation) -> Result<Address, Exit> {
    let booking = cpu.booking(allocation);
    cpu.burn(ty.size as u64);
    let object = cpu.machine.env.heap.new_object(ty, booking);
    cpu.check(object)
}

#[inline(always)]
pub fn make_slice(cpu: &mut Cpu, len: u64, cap: u64, elem: Type, allocation: Allocation) -> Result<Address, Exit> {
    let booking = cpu.booking(allocation);
    let slice = slices::make(&mut cpu.machine.env.heap, elem, len as usize, cap as usize, booking);
    let slice = cpu.check(slice)?;
    cpu.burn(cap * elem.size as u64);
    Ok(slice.data())
}

#[inline(always)]
pub unsafe fn grow_slice(
    cpu: &mut Cpu,
    [data, len, cap]: [u64; 3],
    needed: u64,
    elem: Type,
    allocation: Allocation,
) -> Result<[u64; 2], Exit> {
    let booking = cpu.booking(allocation);
    // SAFETY: the operands are a slice of `elem`.
    let grown = unsafe {
        let old = Slice::new(data as Address, len as usize, cap as usize);
        slices::grow(&mut cpu.machine.env.heap, elem, old, needed as usize, booking)
    };
    let grown = cpu.check(grown)?;
    cpu.burn((grown.cap() * elem.size) as u64);
    Ok([grown.data() as u64, grown.cap() as u64])
}

#[inline(always)]
pub unsafe fn equal(cpu: &mut Cpu, a: u64, b: u64, ty: Type) -> Result<bool, Exit> {
    cpu.burn(ty.size as u64);
    // SAFETY: both operands are values of the type.
    cpu.check(unsafe { goesc_runtime::compare::equal(ty, a as Address, b as Address) })
}

pub fn check_unsafe(cpu: &mut Cpu, data: u64, len: u64, stride: u64, is_string: bool) -> Result<(), Exit> {
    let size = len.checked_mul(stride).filter(|&size| len as i64 >= 0 && size <= data.wrapping_neg());
    let (nil, too_long) = match is_string {
        true => (Trap::UnsafeStringNil, Trap::UnsafeStringLen),
        false => (Trap::UnsafeSliceNil, Trap::UnsafeSliceLen),
    };
    cpu.check(match size {
        _ if data == 0 && len as i64 > 0 => Err(nil),
        None => Err(too_long),
        Some(_) => Ok(()),
    })
}

#[cold]
pub fn unreachable() -> ! {
    unreachable!("control passed a call that never returns")
}
