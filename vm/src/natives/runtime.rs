//! The natives of package `runtime`: panics, printing, stack traces and memory statistics.

use std::cell::RefCell;
use std::collections::BTreeMap;

use goesc_ir::FuncKind;
use goesc_natives::{Metered, Native, natives};
use goesc_runtime::{Address, Any, Items, OutOfMemory, Slice, Str, Text};

use super::allocator;
use crate::frontend::type_id;
use crate::machine::{GoroutineId, Machine, Pc, Role, Stop};

/// Describing one call of a stack takes about as long as going through this many bytes.
const BYTES_PER_CALL: usize = 256;

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "beginPanic" => |machine: &mut Machine, value: Any| machine.scheduler.running_mut().begin_panic(machine.registers.place().1, value),
        "nextDeferred" => next_deferred,
        "resumeIfRecovered" => resume_if_recovered,
        "recoverValue" => recover,
        "panicAt" => panic_at,
        "takeTrap" => take_trap,
        "lastingText" => lasting_text,
        "endGoroutine" => end_goroutine,
        "beginCrash" => |machine: &mut Machine| machine.reporter.crashing = true,
        "crash" => crash,
        "inspect" => inspect,

        "callers" => |machine: &mut Machine, skip, pcs: Items<u64>| callers_of(machine, machine.scheduler.current, skip, pcs),
        "entryOf" => |machine: &mut Machine, pc: u64| Pc::from_word(pc, machine.front.ir()).map_or(0, |pc| Pc::entry_word(pc.func)),
        "nameOf" => |machine: &mut Machine, pc| machine.describe(pc).map_or(Str::EMPTY, |place| place.function),
        "placeOf" => |machine: &mut Machine, pc| machine.describe(pc).map_or((Str::EMPTY, 0), |place| (place.file, place.line)),
        "traces" => traces,

        "KeepAlive" => |_: Any| (),
        "NumGoroutine" => |machine: &mut Machine| machine.scheduler.count(),
        "memory" => memory,
    )
}

fn next_deferred(machine: &mut Machine) -> (Address, bool) {
    machine.scheduler.running_mut().next_deferred().map_or((std::ptr::null_mut(), false), |func| (func, true))
}

fn resume_if_recovered(machine: &mut Machine) -> Result<(), Stop> {
    let recovered = machine.scheduler.running().panics.last().is_some_and(|panic| panic.recovered);
    if recovered { Err(Stop::Recovered) } else { Ok(()) }
}

/// Go's `recover`, called through `runtime.gorecover`. It takes effect only in the deferred function itself: when
/// exactly one call that is not a wrapper lies between that one and the panic.
fn recover(Machine { scheduler, registers, image, front, .. }: &mut Machine) -> Any {
    let latest = scheduler.running_mut().panics.last_mut();
    let Some(panic) = latest.filter(|panic| !panic.recovered && !panic.is_goexit()) else { return Any::NIL };
    let between = registers.frames().skip(1).take_while(|&(_, frame)| frame != panic.runner);
    let calls = between.flat_map(|(ip, _)| image.function_at(ip).calls_at(ip));
    if calls.filter(|&(func, _)| front.ir().funcs[func].kind != FuncKind::Wrapper).take(2).count() != 1 {
        return Any::NIL;
    }
    panic.recovered = true;
    panic.value
}

fn panic_at(machine: &mut Machine, index: usize) -> (Any, bool) {
    let mut panics = machine.scheduler.running().panics.iter().filter(|panic| !panic.is_goexit());
    panics.nth(index).map_or((Any::NIL, false), |panic| (panic.value, panic.recovered))
}

fn take_trap(machine: &mut Machine) -> (u8, Slice) {
    let trap = machine.scheduler.running_mut().raising.take().expect("only the machine calls runtime.raise");
    let (error_type, text) = trap.describe(&mut machine.front);
    (error_type as u8, goesc_natives::scratch::lend(|out| out.extend_from_slice(text.as_bytes())))
}

/// The texts of traps name nothing but types, so there are few.
fn lasting_text(text: Items) -> *mut Str {
    thread_local!(static TEXTS: RefCell<BTreeMap<&'static [u8], *mut Str>> = const { RefCell::new(BTreeMap::new()) });
    TEXTS.with_borrow_mut(|texts| {
        texts.get(&text[..]).copied().unwrap_or_else(|| {
            let bytes: &'static [u8] = text.to_vec().leak();
            let string = Box::into_raw(Box::new(Text::from(bytes).header()));
            texts.insert(bytes, string);
            string
        })
    })
}

fn end_goroutine(machine: &mut Machine) -> Result<(), Stop> {
    // The program outlives a main goroutine that calls Goexit.
    machine.scheduler.set_role(Role::User);
    Err(Stop::Finished)
}

fn crash(machine: &mut Machine) -> Result<(), Stop> {
    Err(machine.crash())
}

/// The kind of a value's type, whether no declaration names it, its name, and the data word.
fn inspect(machine: &mut Machine, value: Any) -> Result<(u8, bool, Str, Address), OutOfMemory> {
    let ty = value.ty.expect("a panic's value is not nil");
    let name = machine.front.type_name(type_id(ty));
    Ok((ty.kind as u8, ty.unnamed.get(), allocator(machine).string(name)?, value.data))
}

/// Fills `pcs` from a goroutine's innermost call outward, and returns how many it wrote.
pub(super) fn callers_of(
    machine: &mut Machine,
    id: GoroutineId,
    skip: usize,
    mut pcs: Items<u64>,
) -> Result<Metered<usize>, Stop> {
    // SAFETY: nothing else is read from Go's memory meanwhile.
    let count = machine.callers(id, skip, unsafe { pcs.as_mut_slice() })?;
    Ok(Metered { value: count, bytes: count * BYTES_PER_CALL })
}

fn traces(machine: &mut Machine, mut buffer: Items, all: bool) -> usize {
    // The trace starts at the caller of `runtime.Stack`.
    let text = machine.traces(all, 1);
    machine.burn(text.lines().count() * BYTES_PER_CALL);
    let len = text.len().min(buffer.len());
    // SAFETY: the text is not in Go's memory.
    let room = unsafe { buffer.as_mut_slice() };
    room[..len].copy_from_slice(&text.as_bytes()[..len]);
    len
}

/// The bytes in use and their peak, the objects freed, the goal, the bytes of the stacks, and the forced cycles.
fn memory(machine: &mut Machine) -> (usize, usize, u64, usize, usize, u64) {
    let (heap, counters) = (&machine.env.heap, machine.env.heap.counters());
    let freed = counters.freed_objects.min(machine.ledger.allocated(&machine.env.heap).objects);
    (
        counters.bytes_in_use,
        counters.peak_bytes(),
        freed,
        heap.goal(),
        machine.scheduler.stack_bytes,
        counters.forced_cycles,
    )
}
