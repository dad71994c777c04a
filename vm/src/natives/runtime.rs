//! The natives of package `runtime`: panics, printing, stack traces and memory statistics.

use std::cell::RefCell;
use std::collections::BTreeMap;

use goesc_check::TypeId;
use goesc_natives::{Fault, Metered, Native, natives};
use goesc_runtime::{Address, Any, OutOfMemory, Slice, Str};

use crate::machine::{Machine, Pc, Role, Stop};

/// Describing one call of a stack takes about as long as going through this many bytes.
const BYTES_PER_CALL: usize = 256;

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "beginPanic" => |machine: &mut Machine, value: Any| machine.begin_panic(value),
        "nextDeferred" => next_deferred,
        "resumeIfRecovered" => resume_if_recovered,
        "recoverValue" => |machine: &mut Machine| machine.recover(),
        "panicAt" => panic_at,
        "takeTrap" => take_trap,
        "lastingText" => lasting_text,
        "endGoroutine" => end_goroutine,
        "beginCrash" => |machine: &mut Machine| machine.crashing = true,
        "crash" => crash,
        "inspect" => inspect,

        "callers" => callers,
        "entryOf" => |machine: &mut Machine, pc: u64| Pc::from_word(pc, machine.program.ir()).map_or(0, |pc| Pc::entry_word(pc.func)),
        "nameOf" => name_of,
        "placeOf" => place_of,
        "traces" => traces,

        "KeepAlive" => |_: Any| (),
        "NumGoroutine" => |machine: &mut Machine| machine.scheduler.count(),
        "memory" => memory,
    )
}

fn next_deferred(machine: &mut Machine) -> (Address, bool) {
    machine.next_deferred().map_or((std::ptr::null_mut(), false), |func| (func, true))
}

fn resume_if_recovered(machine: &mut Machine) -> Result<(), Fault> {
    let recovered = machine.scheduler.running().panics.last().is_some_and(|panic| panic.recovered);
    if recovered { machine.divert(Stop::Recovered) } else { Ok(()) }
}

fn panic_at(machine: &mut Machine, index: usize) -> (Any, bool) {
    let mut panics = machine.scheduler.running().panics.iter().filter(|panic| panic.value.ty.is_some());
    panics.nth(index).map_or((Any::NIL, false), |panic| (panic.value, panic.recovered))
}

fn take_trap(machine: &mut Machine) -> (u8, Slice) {
    let trap = machine.scheduler.running_mut().raising.take().expect("only the machine calls runtime.raise");
    let (error_type, text) = machine.describe(*trap);
    (error_type as u8, goesc_natives::scratch::lend(|out| out.extend_from_slice(text.as_bytes())))
}

/// The texts of traps name nothing but types, so there are few.
fn lasting_text(text: Slice) -> *mut Str {
    thread_local!(static TEXTS: RefCell<BTreeMap<&'static [u8], *mut Str>> = const { RefCell::new(BTreeMap::new()) });
    TEXTS.with_borrow_mut(|texts| {
        texts.get(&text[..]).copied().unwrap_or_else(|| {
            let bytes: &'static [u8] = text.to_vec().leak();
            // SAFETY: the bytes are never freed or changed.
            let string = Box::into_raw(Box::new(unsafe { Str::from_raw(bytes.as_ptr(), bytes.len()) }));
            texts.insert(bytes, string);
            string
        })
    })
}

fn end_goroutine(machine: &mut Machine) -> Result<(), Fault> {
    // The program outlives a main goroutine that calls Goexit.
    machine.scheduler.set_role(Role::User);
    machine.divert(Stop::Finished)
}

fn crash(machine: &mut Machine) -> Result<(), Fault> {
    let stop = machine.crash();
    machine.divert(stop)
}

/// The kind of a value's type, whether no declaration names it, its name, and the data word.
fn inspect(machine: &mut Machine, value: Any) -> Result<(u8, bool, Str, Address), OutOfMemory> {
    let ty = value.ty.expect("a panic's value is not nil");
    let name = machine.type_name(TypeId(ty.id));
    Ok((ty.kind as u8, ty.unnamed.get(), machine.allocator().string(name)?, value.data))
}

/// Fills `pcs` from the caller of `callers` outward, and returns how many it wrote.
fn callers(machine: &mut Machine, skip: usize, mut pcs: Slice<u64>) -> Result<Metered<usize>, Fault> {
    let outermost = match machine.scheduler.running().role {
        Role::Main => &["main", "goexit"][..],
        Role::User | Role::Daemon => &["goexit"],
    };
    let below = match outermost.iter().map(|name| machine.runtime_func(name)).collect::<Result<Vec<_>, _>>() {
        Ok(funcs) => funcs,
        Err(stop) => return machine.divert(stop),
    };
    let calls = machine.calls(machine.frames()).chain(below.into_iter().map(|func| machine.declaration(func)));
    // SAFETY: nothing else is read from Go's memory meanwhile.
    let filled = unsafe { pcs.as_mut_slice() }.iter_mut().zip(calls.skip(skip));
    let count = filled.map(|(word, pc)| *word = pc.word(machine.program.ir())).count();
    Ok(Metered { value: count, bytes: count * BYTES_PER_CALL })
}

/// A string that lasts as long as the process, as the names in a Go binary do.
fn lasting(text: &str) -> Str {
    Str::from_static(goesc_syntax::Symbol::new(text).as_str())
}

fn name_of(machine: &mut Machine, pc: u64) -> Str {
    Pc::from_word(pc, machine.program.ir()).map_or(Str::EMPTY, |pc| lasting(&machine.program.ir().funcs[pc.func].name))
}

fn place_of(machine: &mut Machine, pc: u64) -> (Str, u32) {
    Pc::from_word(pc, machine.program.ir())
        .map(|pc| machine.file_and_line(pc))
        .map_or((Str::EMPTY, 0), |(file, line)| (lasting(&file), line))
}

fn traces(machine: &mut Machine, mut buffer: Slice<u8>, all: bool) -> usize {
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
    let freed = counters.freed_objects.min(machine.allocated().objects);
    (
        counters.bytes_in_use,
        counters.peak_bytes(),
        freed,
        heap.goal(),
        machine.scheduler.stack_bytes,
        counters.forced_cycles,
    )
}
