//! Memory, slices, maps, channels and calls, for types that are known only at run time.
//!
//! The caller of each `unsafe fn` here promises that a pointer leads to a value of the type that comes with it.

use std::ptr;

use goesc_code::Source;
use goesc_natives::{Env, Metered, Native, natives};
use goesc_runtime::channel::MakeError;
use goesc_runtime::map::{self, Indirect, Map, MapError, MapType};
use goesc_runtime::slices::SliceError;
use goesc_runtime::{Address, OutOfMemory, Slice, Type, channel, slices};

use crate::frontend::type_id;
use crate::image::Function;
use crate::machine::{Machine, SelectCase, Stop};
use crate::natives::allocator;

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    // SAFETY: the Go half checks kinds and bounds before it calls one, and its frame outlasts any wait.
    unsafe {
        natives!(name,
            "newObject" => new_object,
            "move" => |to: Address, from: Address, size| ptr::copy(from, to, size),
            "swap" => |a: Address, b: Address, size| if a != b { ptr::swap_nonoverlapping(a, b, size) },
            "makeSlice" => make_slice,
            "growSlice" => |machine: &mut Machine, elem, slice, len| grow_slice(machine, elem, slice, len),
            "makeMap" => make_map,
            "mapFind" => |ty, map: *mut Map, key: Address| map::get(MapType::of(ty), map, Indirect(key)),
            "mapStore" => |machine: &mut Machine, ty, map, key, value| map_store(machine, ty, map, key, value),
            "mapDelete" => |ty, map: *mut Map, key: Address| map::delete(MapType::of(ty), map, Indirect(key)),
            "mapClear" => |ty, map: *mut Map| Metered { value: (), bytes: map::clear(MapType::of(ty), map) },
            "mapAdvance" => |machine: &mut Machine, ty, map, cursor, start| map_advance(machine, ty, map, cursor, start),
            "makeChan" => make_chan,
            "perform" => |machine: &mut Machine, cases, blocks, outcome| perform(machine, cases, blocks, outcome),
            "waitToSend" => |machine: &mut Machine, channel, value: Address| machine.scheduler.send(channel, value),
            "waitToReceive" => |machine: &mut Machine, channel, into, ok| machine.scheduler.receive(channel, into, ok),
            "callerThunk" => caller_thunk,
            "calleeThunk" => callee_thunk,
        )
    }
}

fn new_object(machine: &mut Machine, ty: Type) -> Result<Address, OutOfMemory> {
    let Env { heap, booking, .. } = allocator(machine);
    heap.new_object(ty, *booking)
}

fn make_slice(machine: &mut Machine, elem: Type, len: usize, cap: usize) -> Result<Address, SliceError> {
    let Env { heap, booking, .. } = allocator(machine);
    slices::make(heap, elem, len, cap, *booking).map(Slice::data)
}

unsafe fn grow_slice(machine: &mut Machine, elem: Type, slice: *mut Slice, len: usize) -> Result<(), SliceError> {
    let Env { heap, booking, .. } = allocator(machine);
    // SAFETY: see the module.
    unsafe {
        let grown = slices::grow(heap, elem, *slice, len, *booking)?;
        *slice = grown.with_len((*slice).len());
    }
    Ok(())
}

fn make_map(machine: &mut Machine, ty: Type, hint: i64) -> Result<*mut Map, OutOfMemory> {
    let Env { heap, booking, .. } = allocator(machine);
    // SAFETY: no frame memory is offered.
    unsafe { map::make(heap, MapType::of(ty), hint, ptr::null_mut(), ptr::null_mut(), *booking) }
}

unsafe fn map_store(
    machine: &mut Machine,
    ty: Type,
    map: *mut Map,
    key: Address,
    value: Address,
) -> Result<(), MapError> {
    let Env { heap, booking, .. } = allocator(machine);
    // SAFETY: see the module.
    unsafe {
        map::entry(heap, MapType::of(ty), map, Indirect(key), *booking)
            .map(|slot| slot.copy_from(value, ty.elem().size))
    }
}

const _: () = assert!(size_of::<map::Iterator>() == 80, "`cursor` in maps.go has the iterator's layout");

unsafe fn map_advance(machine: &mut Machine, ty: Type, map: *mut Map, cursor: *mut map::Iterator, start: bool) -> bool {
    // SAFETY: see the module. A cursor that has started keeps its map alive.
    unsafe {
        if start {
            cursor.write(map::Iterator::new(map, &mut machine.env.heap.random));
        }
        (*cursor).advance(MapType::of(ty))
    }
}

fn make_chan(machine: &mut Machine, ty: Type, buffer: usize) -> Result<*mut channel::Channel, MakeError> {
    let Env { heap, booking, .. } = allocator(machine);
    let channel = channel::make(heap, ty.elem(), buffer, *booking)?;
    // SAFETY: the channel is new.
    unsafe { (*channel).bubble = machine.scheduler.running().bubble };
    Ok(channel)
}

/// `outcome` is two words: the chosen case, and whether it received a value.
unsafe fn perform(
    machine: &mut Machine,
    cases: Slice<SelectCase>,
    blocks: bool,
    outcome: *mut u64,
) -> Result<(), Stop> {
    // SAFETY: see the module.
    unsafe {
        machine.scheduler.select(
            &mut machine.env.heap.random,
            cases.data(),
            cases.len(),
            blocks,
            outcome,
            outcome.add(1),
        )
    }
}

fn caller_thunk(machine: &mut Machine, ty: Type) -> Address {
    let signature = machine.front.types().underlying(type_id(ty));
    machine.image.func_value(Source::ReflectCaller(signature))
}

fn callee_thunk(machine: &mut Machine, ty: Type) -> *const Function {
    let signature = machine.front.types().underlying(type_id(ty));
    machine.image.function(Source::ReflectCallee(signature))
}
