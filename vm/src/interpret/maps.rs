//! The work of the instructions on maps. In each, `map` is nil or a map of type `ty`, and the key has its key type.

use goesc_runtime::Address;
use goesc_runtime::map::{self, Iterator, Key, MapType};

use super::{Allocation, Cpu, Exit};

#[inline(always)]
pub unsafe fn make(
    cpu: &mut Cpu,
    ty: &MapType,
    hint: u64,
    header: u64,
    group: u64,
    allocation: Allocation,
) -> Result<Address, Exit> {
    let (booking, header, group) = (cpu.booking(allocation), header as Address, group as Address);
    // SAFETY: escape analysis gave the map frame memory only if the frame outlives it.
    let made = unsafe { map::make(&mut cpu.machine.env.heap, ty, hint as i64, header, group, booking) };
    let made = cpu.check(made)?;
    // SAFETY: the map has just been made.
    cpu.burn(unsafe { map::bytes(ty, made) } as u64);
    Ok(made.cast())
}

#[inline(always)]
pub unsafe fn clear(cpu: &mut Cpu, ty: &MapType, map: u64) {
    // SAFETY: see the module.
    cpu.burn(unsafe { map::clear(ty, map as _) } as u64);
}

#[inline(always)]
pub unsafe fn get(cpu: &mut Cpu, ty: &MapType, map: u64, key: impl Key, zero: u64) -> Result<[u64; 2], Exit> {
    cpu.burn(key.bytes(ty) as u64);
    // SAFETY: see the module.
    let element = cpu.check(unsafe { map::get(ty, map as _, key) })?;
    Ok(if element.is_null() { [zero, 0] } else { [element as u64, 1] })
}

#[inline(always)]
pub unsafe fn entry(
    cpu: &mut Cpu,
    ty: &MapType,
    map: u64,
    key: impl Key,
    allocation: Allocation,
) -> Result<Address, Exit> {
    cpu.burn(key.bytes(ty) as u64);
    let booking = cpu.booking(allocation);
    // SAFETY: see the module.
    let element = unsafe { map::entry(&mut cpu.machine.env.heap, ty, map as _, key, booking) };
    cpu.check(element)
}

#[inline(always)]
pub unsafe fn delete(cpu: &mut Cpu, ty: &MapType, map: u64, key: impl Key) -> Result<(), Exit> {
    cpu.burn(key.bytes(ty) as u64);
    // SAFETY: see the module.
    cpu.check(unsafe { map::delete(ty, map as _, key) })
}

#[inline(always)]
pub unsafe fn iterate(cpu: &mut Cpu, iterator: u64, map: u64) {
    // SAFETY: `iterator` is a frame object made for one.
    unsafe { (iterator as *mut Iterator).write(Iterator::new(map as _, &mut cpu.machine.env.heap.random)) }
}

#[inline(always)]
pub unsafe fn next(ty: &MapType, iterator: u64) -> [u64; 2] {
    // SAFETY: `iterate` has filled it in, and it keeps its map alive.
    unsafe {
        let iterator = &mut *(iterator as *mut Iterator);
        if iterator.advance(ty) { [iterator.key as u64, iterator.elem as u64] } else { [0, 0] }
    }
}
