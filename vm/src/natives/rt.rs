//! The natives of `internal/rt`: the scheduler's primitives, and the state of the collector.

use std::fs::File;
use std::time::{SystemTime, UNIX_EPOCH};

use goesc_code::Source;
use goesc_natives::{Native, natives};
use goesc_runtime::channel::{Channel, TimeLayout, Timer};
use goesc_runtime::compare::{self, Uncomparable};
use goesc_runtime::{Address, Dynamic, Kind, OutOfMemory, Slice, Str, Text, Type};

use super::allocator;
use crate::Ending;
use crate::image::Function;
use crate::machine::{Detail, GoroutineId, Machine, Pc, Role, Stop, Trap};

/// Collecting an empty heap takes about as long as going through this many bytes.
const LEAST_COLLECTION_BYTES: usize = 64 << 10;

/// `rt.TimerSetting`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Setting {
    when: i64,
    period: i64,
    wall: u64,
    zone: u64,
    layout: usize,
}

pub(super) fn find<'a>(name: &str) -> Option<Native<Machine<'a>>> {
    natives!(name,
        "Current" => |machine: &mut Machine| u64::from(machine.scheduler.current.0) + 1,
        "Park" => park,
        "ParkFor" => park_for,
        "Ready" => |machine: &mut Machine, goroutine: u64| machine.scheduler.ready(id(goroutine)),
        "ParkOn" => |machine: &mut Machine, address: usize, tag: u32, reason: Text, goes_first: bool| {
            machine.scheduler.park_on((address, tag), reason.header(), goes_first);
            Err::<(), _>(Stop::Blocked)
        },
        "WakeOne" => |machine: &mut Machine, address: usize, tag: u32| machine.scheduler.wake_one((address, tag)),
        "BeginUncounted" => |machine: &mut Machine| machine.ledger.initializers += 1,
        "EndUncounted" => |machine: &mut Machine| machine.ledger.initializers -= 1,
        "Pin" => |machine: &mut Machine| machine.scheduler.pins += 1,
        "Unpin" => |machine: &mut Machine| machine.scheduler.pins -= 1,
        // SAFETY: the pointer leads to a value of the type that comes with it.
        "hash" => |machine: &mut Machine, pointer: Dynamic, seed: u64| unsafe {
            compare::hash(pointee(pointer), pointer.data, seed, &mut machine.env.heap.random).map_err(|Uncomparable(ty)| Trap::Unhashable(ty))
        },
        "HashBytes" => |bytes: Text, seed: u64| compare::hash_bytes(&bytes, seed),
        "Pointee" => |pointer: Dynamic| pointee(pointer),
        "StringOffsets" => |machine: &mut Machine, ty: Type| allocator(machine).slice(&ty.string_offsets()),
        "IsComparable" => |pointer: Dynamic| pointee(pointer).comparable,
        // SAFETY: as for `hash`, and the other has the same type.
        "Equal" => |pointer: Dynamic, other: Address| unsafe { compare::equal(pointee(pointer), pointer.data, other) },
        "SwitchTo" => switch_to,
        "Yield" => give_way,
        "Nanotime" => |machine: &mut Machine| machine.scheduler.now(),
        "BenchmarkTime" => |machine: &mut Machine| machine.scheduler.now() - machine.preparation.nanoseconds(),
        "ParkUntil" => park_until,
        "ParkForIO" => park_for_io,
        "BrokenPipe" => broken_pipe,
        // SAFETY: see the function.
        "setTimer" => |machine: &mut Machine, channel, setting| unsafe { set_timer(machine, channel, setting) },
        "Daemon" => |machine: &mut Machine| machine.scheduler.set_role(Role::Daemon),
        "Exit" => exit,
        "Fatal" => fatal,
        "Args" => args,
        "Random" => |machine: &mut Machine| machine.env.heap.random.u64(..),
        "KeepAlive" => |_: Address| (),
        "NoEscape" => |pointer: Address| pointer,
        // SAFETY: the argument is a func value.
        "FuncPC" => |closure| unsafe { func_pc(closure) },
        "CloneStrings" => clone_strings,
        "MakeWeak" => make_weak,
        // SAFETY: package weak passes a handle from `make_weak`.
        "WeakValue" => |handle: *const Address| unsafe { handle.read() },
        "Collect" => collect,
        "ReleaseMemory" => |machine: &mut Machine| machine.collector.chores.release(&mut machine.env.heap),
        "AtNextCollection" => |machine: &mut Machine, func: Address| _ = machine.env.heap.watches.add_cleanup(std::ptr::null_mut(), func),
        "IsPrecise" => |machine: &mut Machine| machine.front.is_precise(),
        "Collections" => |machine: &mut Machine| machine.env.heap.counters().cycles(),
        "Allocated" => allocated,
        "Pause" => pause,
        "TotalPause" => |machine: &mut Machine| machine.env.heap.counters().total_pause.as_nanos() as i64,
        "SetGCPercent" => set_gc_percent,
        "SetMemoryLimit" => set_memory_limit,
        "SetMaxStack" => |machine: &mut Machine, bytes: usize| std::mem::replace(&mut machine.stack_limit.bytes, bytes),
        "SetCrashOutput" => set_crash_output,
        "SetTraceback" => set_traceback,
    )
}

pub(super) fn id(goroutine: u64) -> GoroutineId {
    GoroutineId(goroutine as u32 - 1)
}

fn pointee(pointer: Dynamic) -> Type {
    pointer.ty.filter(|ty| ty.kind == Kind::Pointer).expect("the argument is a pointer").elem()
}

fn park(machine: &mut Machine, reason: Text) -> Result<(), Stop> {
    machine.scheduler.park(reason.header());
    Err(Stop::Blocked)
}

fn park_for(machine: &mut Machine, object: Address, reason: Text) -> Result<(), Stop> {
    machine.scheduler.park_for(object, reason.header());
    Err(Stop::Blocked)
}

fn switch_to(machine: &mut Machine, goroutine: u64, coroutine: Address) -> Result<(), Stop> {
    machine.scheduler.ready(id(goroutine));
    park_for(machine, coroutine, "coroutine".into())
}

fn give_way(machine: &mut Machine) -> Result<(), Stop> {
    machine.scheduler.requeue();
    Err(Stop::Blocked)
}

fn park_until(machine: &mut Machine, deadline: i64, reason: Text) -> Result<(), Stop> {
    machine.scheduler.set_alarm(machine.scheduler.current, Some(deadline));
    park(machine, reason)
}

fn park_for_io(machine: &mut Machine, fd: i64, write: bool, deadline: i64) -> Result<i64, Stop> {
    if let Err(errno) = goesc_natives::host::borrow(fd).and_then(|fd| machine.scheduler.watch(fd, write)) {
        return Ok(goesc_host::as_number(Err(errno)));
    }
    machine.scheduler.set_alarm(machine.scheduler.current, (deadline != 0).then_some(deadline));
    park(machine, "IO wait".into()).map(|()| 0)
}

unsafe fn set_timer(machine: &mut Machine, channel: *mut Channel, setting: *const Setting) -> bool {
    // SAFETY: package time passes a channel that it made, and a setting.
    unsafe {
        let Setting { when, period, wall, zone, layout } = *setting;
        let layout = [TimeLayout::BuiltIn, TimeLayout::Go, TimeLayout::GoWithoutMonotonic][layout];
        machine.scheduler.set_timer(channel, Timer { when, period, wall, zone }, layout)
    }
}

fn broken_pipe(machine: &mut Machine) -> Result<(), Stop> {
    Err(machine.end(Ending::Killed(goesc_host::signals::SIGPIPE)))
}

fn collect(machine: &mut Machine) -> Result<(), Stop> {
    machine.burn(machine.env.heap.counters().bytes_in_use + LEAST_COLLECTION_BYTES);
    // Otherwise the stop might be taken for a mere pause.
    machine.env.heap.pause_at(usize::MAX);
    Err(Stop::Collect)
}

fn exit(machine: &mut Machine, status: i32) -> Result<(), Stop> {
    Err(machine.end(Ending::Exited(status)))
}

fn fatal(machine: &mut Machine, message: Text) -> Result<(), Stop> {
    Err(machine.fatal(&String::from_utf8_lossy(&message)))
}

fn args(machine: &mut Machine) -> Result<Slice<Str>, OutOfMemory> {
    let args = machine.options.args.clone();
    let env = allocator(machine);
    let strings = args.iter().map(|arg| env.string(arg)).collect::<Result<Vec<_>, _>>()?;
    env.slice(&strings)
}

/// # Safety
/// `closure` is a func value.
pub(super) unsafe fn func_pc(closure: *const &'static Function) -> u64 {
    // SAFETY: a func value is nil or points to its code word.
    match unsafe { closure.as_ref() } {
        None => 0,
        Some(Function { source: Source::Go(func) | Source::Version(func, _), .. }) => Pc::entry_word(*func),
        // Code that reflect made has no place in the source.
        Some(_) => 1,
    }
}

fn clone_strings(machine: &mut Machine, pointer: Dynamic) -> Result<(), OutOfMemory> {
    for offset in pointer
        .ty
        .filter(|ty| ty.kind == Kind::Pointer && !pointer.data.is_null())
        .expect("the argument points to a value")
        .elem()
        .string_offsets()
    {
        // SAFETY: the descriptor says that a string is there.
        unsafe {
            let string = pointer.data.add(offset).cast::<Str>();
            *string = allocator(machine).string(&*Text::new(*string))?;
        }
    }
    Ok(())
}

fn make_weak(machine: &mut Machine, target: Address) -> Result<Address, OutOfMemory> {
    if let Some(handle) = machine.env.heap.watches.weak_record(target) {
        return Ok(handle);
    }
    let handle = allocator(machine).slice(&[0_usize])?.data().cast();
    // SAFETY: the handle is one word, and not a pointer.
    unsafe { machine.env.heap.watches.add_weak(target, handle) };
    Ok(handle)
}

fn allocated(machine: &mut Machine) -> (u64, u64) {
    let count = machine.ledger.allocated(&machine.env.heap);
    (count.objects, count.bytes)
}

fn pause(machine: &mut Machine, age: usize) -> (i64, i64) {
    machine.env.heap.counters().log.iter().rev().nth(age).map_or((0, 0), |cycle| {
        let end = SystemTime::now() - cycle.started.elapsed() + cycle.pause;
        (cycle.pause.as_nanos() as i64, end.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as i64)
    })
}

fn set_gc_percent(machine: &mut Machine, percent: i32) -> i64 {
    let old = machine.env.heap.settings().gc_percent;
    machine.env.heap.configure(|settings| settings.gc_percent = percent.try_into().ok());
    old.map_or(-1, i64::from)
}

fn set_memory_limit(machine: &mut Machine, limit: i64) -> i64 {
    let old = machine.env.heap.settings().soft_limit;
    machine.env.heap.configure(|settings| settings.soft_limit = limit.try_into().unwrap_or(old));
    old.try_into().unwrap_or(i64::MAX)
}

fn set_crash_output(machine: &mut Machine, fd: i32) -> bool {
    let copy = goesc_natives::host::borrow(fd.into()).ok().and_then(|fd| fd.try_clone_to_owned().ok());
    machine.reporter.crash_output = copy.map(File::from);
    machine.reporter.crash_output.is_some()
}

fn set_traceback(machine: &mut Machine, level: Text) {
    machine.reporter.detail = Detail::from_name(&String::from_utf8_lossy(&level)).max(Detail::from_environment());
}
