//! The natives behind `runtime.SetFinalizer` and `runtime.AddCleanup`.

use goesc_code::Source;
use goesc_natives::{Native, natives};
use goesc_runtime::{Address, Any, Kind, OutOfMemory, Slice};

use super::allocator;
use crate::frontend::type_id;
use crate::machine::{Machine, Stop};

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "checkFinalizer" => check_finalizer,
        "setFinalizer" => set_finalizer,
        "newResults" => new_results,
        "addCleanup" => |machine: &mut Machine, object: Address, record: Address| machine.env.heap.watches.add_cleanup(object, record),
        "stopCleanup" => |machine: &mut Machine, ticket: u64| machine.env.heap.watches.stop_cleanup(ticket),
        "takeFinalizer" => take_finalizer,
        "takeCleanup" => |machine: &mut Machine| machine.collector.take_cleanup(&mut machine.env.heap, machine.scheduler.current).unwrap_or_default(),
        "backlog" => |machine: &mut Machine| {
            machine.env.heap.watches.due_finalizers.len() + machine.env.heap.watches.due_cleanups.len()
        },
    )
}

fn refuse<T>(machine: &mut Machine, problem: &str) -> Result<T, Stop> {
    Err(machine.fatal(&format!("runtime.SetFinalizer: {problem}")))
}

/// Returns a func value that can call the finalizer, and whether its parameter is an interface.
fn check_finalizer(machine: &mut Machine, object: Any, finalizer: Any) -> Result<(Address, bool), Stop> {
    let Some(pointer) = object.ty else { return refuse(machine, "first argument is nil") };
    let (pointer_id, given) = (type_id(pointer), machine.front.type_name(type_id(pointer)));
    if pointer.kind != Kind::Pointer {
        return refuse(machine, &format!("first argument is {given}, not pointer"));
    } else if object.data.is_null() {
        return refuse(machine, "pointer not in allocated block");
    }
    let Some(func) = finalizer.ty.map(type_id) else { return Ok((std::ptr::null_mut(), false)) };
    let Some(signature) = machine.front.types().signature(func).cloned() else {
        return refuse(machine, &format!("second argument is {}, not a function", machine.front.type_name(func)));
    };
    match *signature.params {
        [parameter] if !signature.variadic && machine.front.is_assignable(pointer_id, parameter) => {
            let caller = machine.image.func_value(Source::ReflectCaller(machine.front.types().underlying(func)));
            Ok((caller, machine.front.types().is_interface(parameter)))
        }
        _ => refuse(machine, &format!("cannot pass {given} to finalizer {}", machine.front.type_name(func))),
    }
}

fn set_finalizer(machine: &mut Machine, object: Any, record: Address) -> Result<(), Stop> {
    // A package variable or an empty object is never freed.
    let Some(start) = machine.env.heap.object_at(object.data) else { return Ok(()) };
    // Go packs small objects without pointers together, so it cannot tell where they begin.
    let packed = object.ty.is_some_and(|ty| !ty.elem().has_pointers() && ty.elem().size < 16);
    if start != object.data && !packed {
        refuse(machine, "pointer not at beginning of allocated block")
    } else if machine.env.heap.watches.set_finalizer(object.data, record) && !record.is_null() {
        refuse(machine, "finalizer already set")
    } else {
        Ok(())
    }
}

/// Room for each result of a function.
fn new_results(machine: &mut Machine, func: Any) -> Result<Slice<Address>, OutOfMemory> {
    let signature = func.ty.and_then(|ty| machine.front.types().signature(type_id(ty))).cloned();
    let mut rooms = Vec::new();
    for &result in &*signature.expect("the finalizer was checked").results {
        let (ty, env) = (machine.front.descriptor(result), allocator(machine));
        rooms.push(env.heap.new_object(ty, env.booking)?);
    }
    allocator(machine).slice(&rooms)
}

/// The record and object of a finalizer that is due. Once there is none, the caller must end.
fn take_finalizer(machine: &mut Machine) -> (Address, Address) {
    let due = machine.collector.take_finalizer(&mut machine.env.heap);
    due.map_or_else(Default::default, |due| (due.record, due.object))
}
