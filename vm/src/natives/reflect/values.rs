//! Memory, slices, maps, channels and calls, for types that are known only at run time.

use std::ptr;

use goesc_natives::{Fault, Native, natives};
use goesc_runtime::map::{self, Indirect, Map, MapType};
use goesc_runtime::{Address, OutOfMemory, Slice, Type, channel, slices};

use super::type_id;
use crate::bytecode::{Function, Source};
use crate::machine::{Machine, SelectCase, Trap};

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
        "callerThunk" => caller_thunk,
        "calleeThunk" => callee_thunk,
        "codePointer" => code_pointer,
    )
}

/// Turns a failure into the panic that the language's own operation would raise.
fn or_panic<T>(machine: &mut Machine, result: Result<T, impl Into<Trap>>) -> Result<T, Fault> {
    result.map_err(|error| {
        let stop = machine.trap(error.into());
        machine.divert(stop)
    })
}

fn new_object(machine: &mut Machine, ty: Type) -> Result<Address, OutOfMemory> {
    machine.env.heap.new_object(ty, machine.env.row)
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
    let made = slices::make(&mut machine.env.heap, elem, len, cap, machine.env.row);
    or_panic(machine, made).map(Slice::data)
}

fn grow_slice(machine: &mut Machine, elem: Type, slice: *mut Slice, len: usize) -> Result<(), Fault> {
    // SAFETY: see the parent module.
    unsafe {
        let grown = slices::grow(&mut machine.env.heap, elem, *slice, len, machine.env.row);
        *slice = or_panic(machine, grown)?.with_len((*slice).length());
    }
    Ok(())
}

fn make_map(machine: &mut Machine, ty: Type, hint: i64) -> Result<*mut Map, OutOfMemory> {
    let nil = ptr::null_mut();
    // SAFETY: no frame memory is offered.
    unsafe { map::make(&mut machine.env.heap, MapType::of(ty), hint, nil, nil, machine.env.row) }
}

fn map_find(machine: &mut Machine, ty: Type, map: *mut Map, key: Address) -> Result<Address, Fault> {
    // SAFETY: see the parent module.
    or_panic(machine, unsafe { map::get(MapType::of(ty), map, Indirect(key)) })
}

fn map_store(machine: &mut Machine, ty: Type, map: *mut Map, key: Address, value: Address) -> Result<(), Fault> {
    // SAFETY: see the parent module.
    let slot = unsafe { map::entry(&mut machine.env.heap, MapType::of(ty), map, Indirect(key), machine.env.row) };
    or_panic(machine, slot).map(|slot| move_bytes(slot, value, ty.elem().size))
}

fn map_delete(machine: &mut Machine, ty: Type, map: *mut Map, key: Address) -> Result<(), Fault> {
    // SAFETY: see the parent module.
    or_panic(machine, unsafe { map::delete(MapType::of(ty), map, Indirect(key)) })
}

fn map_clear(ty: Type, map: *mut Map) {
    // SAFETY: see the parent module.
    unsafe { map::clear(MapType::of(ty), map) }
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
    let made = channel::make(&mut machine.env.heap, ty.elem(), buffer, machine.env.row);
    or_panic(machine, made)
}

/// `outcome` is two words: the chosen case, and whether it received a value.
fn perform(machine: &mut Machine, cases: Slice<SelectCase>, blocks: bool, outcome: *mut u64) -> Result<(), Fault> {
    // SAFETY: see the parent module. The caller's frame outlasts the wait.
    let done = unsafe { machine.select(cases.data(), cases.length(), blocks, outcome, outcome.add(1)) };
    done.map_err(|stop| machine.divert(stop))
}

fn caller_thunk(machine: &mut Machine, ty: Type) -> Address {
    let signature = machine.types().underlying(type_id(ty));
    machine.code.func_value(Source::ReflectCaller(signature))
}

fn callee_thunk(machine: &mut Machine, ty: Type) -> *const Function {
    let signature = machine.types().underlying(type_id(ty));
    machine.code.function(Source::ReflectCallee(signature))
}

/// The code word, which `runtime.FuncForPC` takes for the function's entry.
fn code_pointer(func: *const usize) -> usize {
    // SAFETY: a func value that is not nil starts with its code word.
    unsafe { *func }
}
