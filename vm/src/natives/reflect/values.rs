//! Memory, slices, maps, channels and calls, for types that are known only at run time.

use std::ptr;

use goesc_natives::{Env, Fault, Metered, Native, natives};
use goesc_runtime::map::{self, Indirect, Map, MapType};
use goesc_runtime::{Address, OutOfMemory, Slice, Type, channel, slices};

use super::type_id;
use crate::bytecode::{Function, Source};
use crate::machine::{Machine, SelectCase};

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "newObject" => new_object,
        "move" => move_bytes,
        "swap" => swap,
        "makeSlice" => make_slice,
        "growSlice" => grow_slice,
        "makeMap" => make_map,
        "mapFind" => map_find,
        "mapStore" => map_store,
        "mapDelete" => map_delete,
        "mapClear" => map_clear,
        "mapAdvance" => map_advance,
        "makeChan" => make_chan,
        "perform" => perform,
        "waitToSend" => wait_to_send,
        "waitToReceive" => wait_to_receive,
        "callerThunk" => caller_thunk,
        "calleeThunk" => callee_thunk,
    )
}

fn new_object(machine: &mut Machine, ty: Type) -> Result<Address, OutOfMemory> {
    let Env { heap, row, .. } = machine.allocator();
    heap.new_object(ty, *row)
}

fn move_bytes(to: Address, from: Address, size: usize) {
    // SAFETY: see the parent module.
    unsafe { ptr::copy(from, to, size) }
}

fn swap(a: Address, b: Address, size: usize) {
    if a != b {
        // SAFETY: they are two elements of one slice.
        unsafe { ptr::swap_nonoverlapping(a, b, size) }
    }
}

fn make_slice(machine: &mut Machine, elem: Type, len: usize, cap: usize) -> Result<Address, Fault> {
    let Env { heap, row, .. } = machine.allocator();
    slices::make(heap, elem, len, cap, *row).map(Slice::data).or_else(|error| machine.fail(error))
}

fn grow_slice(machine: &mut Machine, elem: Type, slice: *mut Slice, len: usize) -> Result<(), Fault> {
    let Env { heap, row, .. } = machine.allocator();
    // SAFETY: see the parent module.
    unsafe {
        let grown = slices::grow(heap, elem, *slice, len, *row).or_else(|error| machine.fail(error))?;
        *slice = grown.with_len((*slice).length());
    }
    Ok(())
}

fn make_map(machine: &mut Machine, ty: Type, hint: i64) -> Result<*mut Map, OutOfMemory> {
    let Env { heap, row, .. } = machine.allocator();
    // SAFETY: no frame memory is offered.
    unsafe { map::make(heap, MapType::of(ty), hint, ptr::null_mut(), ptr::null_mut(), *row) }
}

fn map_find(machine: &mut Machine, ty: Type, map: *mut Map, key: Address) -> Result<Address, Fault> {
    // SAFETY: see the parent module.
    unsafe { map::get(MapType::of(ty), map, Indirect(key)) }.or_else(|error| machine.fail(error))
}

fn map_store(machine: &mut Machine, ty: Type, map: *mut Map, key: Address, value: Address) -> Result<(), Fault> {
    let Env { heap, row, .. } = machine.allocator();
    // SAFETY: see the parent module.
    let slot = unsafe { map::entry(heap, MapType::of(ty), map, Indirect(key), *row) };
    slot.map(|slot| move_bytes(slot, value, ty.elem().size)).or_else(|error| machine.fail(error))
}

fn map_delete(machine: &mut Machine, ty: Type, map: *mut Map, key: Address) -> Result<(), Fault> {
    // SAFETY: see the parent module.
    unsafe { map::delete(MapType::of(ty), map, Indirect(key)) }.or_else(|error| machine.fail(error))
}

fn map_clear(ty: Type, map: *mut Map) -> Metered<()> {
    // SAFETY: see the parent module.
    Metered { value: (), bytes: unsafe { map::clear(MapType::of(ty), map) } }
}

const _: () = assert!(size_of::<map::Iterator>() == 80, "`cursor` in maps.go has the iterator's layout");

fn map_advance(machine: &mut Machine, ty: Type, map: *mut Map, cursor: *mut map::Iterator, start: bool) -> bool {
    // SAFETY: see the parent module. A cursor that has started keeps its map alive.
    unsafe {
        if start {
            cursor.write(map::Iterator::new(map, &mut machine.env.heap.random));
        }
        (*cursor).advance(MapType::of(ty))
    }
}

fn make_chan(machine: &mut Machine, ty: Type, buffer: usize) -> Result<*mut channel::Channel, Fault> {
    let Env { heap, row, .. } = machine.allocator();
    channel::make(heap, ty.elem(), buffer, *row).or_else(|error| machine.fail(error))
}

/// `outcome` is two words: the chosen case, and whether it received a value.
fn perform(machine: &mut Machine, cases: Slice<SelectCase>, blocks: bool, outcome: *mut u64) -> Result<(), Fault> {
    // SAFETY: see the parent module. The caller's frame outlasts the wait.
    let done = unsafe { machine.select(cases.data(), cases.length(), blocks, outcome, outcome.add(1)) };
    done.or_else(|stop| machine.divert(stop))
}

fn wait_to_send(machine: &mut Machine, channel: Address, value: Address) -> Result<(), Fault> {
    // SAFETY: as in `perform`.
    unsafe { machine.send(channel, value) }.or_else(|stop| machine.divert(stop))
}

fn wait_to_receive(machine: &mut Machine, channel: Address, into: Address, ok: *mut u64) -> Result<(), Fault> {
    // SAFETY: as in `perform`.
    unsafe { machine.receive(channel, into, ok) }.or_else(|stop| machine.divert(stop))
}

fn caller_thunk(machine: &mut Machine, ty: Type) -> Address {
    let signature = machine.types().underlying(type_id(ty));
    machine.code.func_value(Source::ReflectCaller(signature))
}

fn callee_thunk(machine: &mut Machine, ty: Type) -> *const Function {
    let signature = machine.types().underlying(type_id(ty));
    machine.code.function(Source::ReflectCallee(signature))
}
