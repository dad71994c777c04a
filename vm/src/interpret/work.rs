//! The work of each instruction that has no meaning in the table, with its inputs in the table's order.

use goesc_code::Check;
use goesc_code::instructions::operands::OutputType;
use goesc_code::instructions::row;
use goesc_code::probes::ProbeId;
use goesc_runtime::Address;
use goesc_runtime::heap::RegionId;
use goesc_runtime::map::Indirect;

use super::decode::Work;
use super::fault::{nonzero, require};
use super::{Cpu, Exit, calls, goroutines, interfaces, maps, memory, strings};
use crate::machine::Stop;

macro_rules! work {
    ($cpu:ident; $($name:ident($($input:pat),*) = $body:expr;)*) => {$(
        impl Work for row::$name {
            #[inline(always)]
            #[allow(unused_variables, unused_unsafe, unreachable_code, clippy::diverging_sub_expression, clippy::let_unit_value)]
            unsafe fn work($cpu: &mut Cpu, ($($input,)*): Self::Inputs) -> Result<<Self::Output as OutputType>::Value, Exit> {
                // SAFETY: the contract of the `interpret` module.
                let value = unsafe { $body };
                Ok(value)
            }
        }
    )*};
}

work! {
    cpu;

    Reinterpret(a) = a;
    KeepAlive(_) = ();

    CheckShift(count) = require(Check::SHIFT, count as i64 >= 0, count, count)?;
    Div(a, b) = (a as i64).wrapping_div(nonzero(Check::DIVISOR, b)? as i64);
    Rem(a, b) = (a as i64).wrapping_rem(nonzero(Check::DIVISOR, b)? as i64);
    DivU(a, b) = a / nonzero(Check::DIVISOR, b)?;
    RemU(a, b) = a % nonzero(Check::DIVISOR, b)?;

    Jump() = 0;
    JumpTable(index, count) = index.min(count.into()) as usize;
    Recoverable() = false;
    Unreachable() = memory::unreachable();

    CheckNil(pointer) = require(Check::NIL, pointer != 0, pointer, pointer)?;
    Load8(base, offset) = memory::field::<u8>(base, offset)?.0;
    Load8S(base, offset) = memory::field::<i8>(base, offset)?.0;
    Load16(base, offset) = memory::field::<u16>(base, offset)?.0;
    Load16S(base, offset) = memory::field::<i16>(base, offset)?.0;
    Load32(base, offset) = memory::field::<u32>(base, offset)?.0;
    Load32S(base, offset) = memory::field::<i32>(base, offset)?.0;
    Load64(base, offset) = memory::field::<u64>(base, offset)?.0;
    LoadFloat(base, offset) = memory::field::<f64>(base, offset)?.0;
    Store8(base, offset, value) = memory::field::<u8>(base, offset)?.0 = value as u8;
    Store16(base, offset, value) = memory::field::<u16>(base, offset)?.0 = value as u16;
    Store32(base, offset, value) = memory::field::<u32>(base, offset)?.0 = value as u32;
    Store64(base, offset, value) = memory::field::<u64>(base, offset)?.0 = value;
    StoreFloat(base, offset, value) = memory::field::<f64>(base, offset)?.0 = value;

    CheckIndex(index, len, check) = require(check, index < len, index, len)?;
    CheckBound(value, bound, check) = require(check, value <= bound, value, bound)?;
    Element(data, len, index, check, stride) =
        require(check, index < len, index, len).map(|()| data.wrapping_add(index.wrapping_mul(stride)))?;
    Index8(data, len, index, check) = memory::element::<u8>(data, len, index, check)?.0;
    Index32(data, len, index, check) = memory::element::<u32>(data, len, index, check)?.0;
    Index32S(data, len, index, check) = memory::element::<i32>(data, len, index, check)?.0;
    Index64(data, len, index, check) = memory::element::<u64>(data, len, index, check)?.0;
    IndexFloat(data, len, index, check) = memory::element::<f64>(data, len, index, check)?.0;
    SetIndex8(data, len, index, check, value) = memory::element::<u8>(data, len, index, check)?.0 = value as u8;
    SetIndex32(data, len, index, check, value) = memory::element::<u32>(data, len, index, check)?.0 = value as u32;
    SetIndex64(data, len, index, check, value) = memory::element::<u64>(data, len, index, check)?.0 = value;
    SetIndexFloat(data, len, index, check, value) = memory::element::<f64>(data, len, index, check)?.0 = value;
    Reslice(data, max, low, high, stride, high_check, low_check) =
        memory::reslice(data, max, (low, low_check), (high, high_check), stride)?;

    FrameObject(offset) = cpu.fp.address(offset) as u64;
    FrameNew(offset, words) = memory::zero_words(cpu.fp.address(offset), words) as u64;
    CountStack(counter) = *(counter as *mut u64) += u64::from(!cpu.machine.ledger.is_initializing());
    New(ty, site, region) = memory::new(cpu, ty, (site, region))? as u64;
    Bump(ty, _size, _bytes, _note, site, region) = memory::new(cpu, ty, (site, region))? as u64;
    MakeSlice(len, cap, elem, site, region) = memory::make_slice(cpu, len, cap, elem, (site, region))? as u64;
    CheckMake(len, cap, elem) = cpu.check(goesc_runtime::slices::check_make(elem, len as usize, cap as usize))?;
    GrowSlice(data, len, cap, needed, elem, site, region) =
        memory::grow_slice(cpu, [data, len, cap], needed, elem, (site, region))?;
    OpenRegion(is_shared) = u64::from(cpu.machine.open_region(cpu.fp, is_shared != 0).0);
    ResetRegion(region) = cpu.machine.env.heap.reset_region(RegionId(region as u32));
    CloseRegions() = cpu.machine.close_regions(Some(cpu.fp));
    Zero(to, count, stride) = memory::zero(cpu, to, count * stride);
    Copy(to, from, size) = memory::copy(cpu, to, from, size);
    CopyElements(to, start, from, count, stride) = memory::copy(cpu, to + start * stride, from, count * stride);
    Equal(a, b, ty) = memory::equal(cpu, a, b, ty)?;
    CheckUnsafe(data, len, stride, is_string) = memory::check_unsafe(cpu, data, len, stride, is_string == 1)?;

    BytesEqual(a, b, len) = goesc_runtime::compare::equal_bytes(&strings::whole(cpu, a, len), &strings::text(b, len));
    StringCompare(a, a_len, b, b_len) = strings::compare(cpu, strings::text(a, a_len), strings::text(b, b_len));
    DecodeRune(data, len, index) = strings::decode_rune(data, len, index);
    CountRunes(data, len) = goesc_runtime::strings::runes(&strings::whole(cpu, data, len)).count() as u64;
    Concat(buffer, site, region, parts) = strings::concat(cpu, parts, buffer, (site, region))?;
    StringsToBytes(buffer, site, region, parts) = strings::to_bytes(cpu, parts, buffer, (site, region))?;
    BytesToString(data, len, buffer, site, region) =
        strings::from_bytes(cpu, strings::text(data, len), buffer, (site, region))?;
    StringToRunes(data, len, buffer, site, region) =
        strings::to_runes(cpu, strings::text(data, len), buffer, (site, region))?;
    RunesToString(data, len, buffer, site, region) = strings::from_runes(cpu, data, len, buffer, (site, region))?;
    RuneToString(rune, buffer, site, region) = strings::from_rune(cpu, rune, buffer, (site, region))?;

    MakeMap(hint, header, group, ty, site, region) = maps::make(cpu, ty, hint, header, group, (site, region))? as u64;
    MapGet64(map, key, ty, zero) = maps::get(cpu, ty, map, key, zero)?;
    MapGet32(map, key, ty, zero) = maps::get(cpu, ty, map, key as u32, zero)?;
    MapGetString(map, data, len, ty, zero) = maps::get(cpu, ty, map, strings::text(data, len), zero)?;
    MapGet(map, key, ty, zero) = maps::get(cpu, ty, map, Indirect(key as Address), zero)?;
    MapEntry64(map, key, ty, site, region) = maps::entry(cpu, ty, map, key, (site, region))? as u64;
    MapEntry32(map, key, ty, site, region) = maps::entry(cpu, ty, map, key as u32, (site, region))? as u64;
    MapEntryString(map, data, len, ty, site, region) =
        maps::entry(cpu, ty, map, strings::text(data, len), (site, region))? as u64;
    MapEntry(map, key, ty, site, region) = maps::entry(cpu, ty, map, Indirect(key as Address), (site, region))? as u64;
    MapDelete64(map, key, ty) = maps::delete(cpu, ty, map, key)?;
    MapDelete32(map, key, ty) = maps::delete(cpu, ty, map, key as u32)?;
    MapDeleteString(map, data, len, ty) = maps::delete(cpu, ty, map, strings::text(data, len))?;
    MapDelete(map, key, ty) = maps::delete(cpu, ty, map, Indirect(key as Address))?;
    MapClear(map, ty) = maps::clear(cpu, ty, map);
    MapIterate(iterator, map) = maps::iterate(cpu, iterator, map);
    MapNext(iterator, ty) = maps::next(ty, iterator);

    Implements(dynamic, selector) = interfaces::implements(cpu.machine, dynamic, selector);
    InterfacesEqual(dynamic, a, b) = interfaces::equal(cpu, dynamic, a, b)?;
    AssertionFailed(dynamic, interface, wanted) = Err(interfaces::assertion_failed(cpu, dynamic, interface, wanted))?;

    Call(function, frame, args) = calls::call(cpu, function, frame, args, None)?;
    CallValue(closure, seen, frame, args) = calls::call_value(cpu, closure, seen, frame, args)?;
    CallMethod(dynamic, selector, seen, frame, args) = calls::call_method(cpu, dynamic, selector, seen, frame, args)?;
    CallNative(native, results, region, args) = calls::call_native(cpu, native, args, results, region)?;
    Return1(value) = calls::return_one(cpu, value);
    Return(values) = calls::return_all(cpu, values);
    ReturnAndPoison(frame, values) = calls::return_and_poison(cpu, frame, values);
    EndCall(results) = cpu.machine_before().end_call((0..results.len).map(|index| results.address(index).cast()));
    Probe(number, words) = cpu.machine_before().probe(ProbeId(number), if words.len > 0 { words.get(0) } else { 0 })?;
    Finish() = Err(Stop::Finished)?;
    BeginInitializer() = cpu.machine.begin_initializer();
    EndInitializer() = cpu.machine.end_initializer();
    FrameAddress() = cpu.fp.base() as u64;
    Defer(closure) = cpu.machine.scheduler.running_mut().push_defer(cpu.fp, closure as Address);
    DeferOuter(frame, closure) = goroutines::defer_outer(cpu, frame, closure);
    PopDefer() = goroutines::pop_defer(cpu);

    Go(closure) = goroutines::go(cpu, closure)?;
    MakeChan(size, elem, site, region) = goroutines::make_channel(cpu, elem, size, (site, region))? as u64;
    Close(channel) = cpu.machine.scheduler.close(channel as _)?;
    SendWord(channel, value) = cpu.machine.scheduler.send(channel as _, value.address(0).cast())?;
    Send(channel, value) = cpu.machine.scheduler.send(channel as _, value as Address)?;
    ReceiveWord(channel) = goroutines::receive_word(cpu, channel)?;
    Receive(channel, into) = goroutines::receive(cpu, channel, into)?;
    Select(cases, count, blocks) = goroutines::select(cpu, cases, count, blocks == 1)?;
}
