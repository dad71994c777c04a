//! What Go's own `syscall` and `os/signal` stand on: any system call, child processes, and caught signals.

use std::ffi::{CStr, c_char};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;

use goesc_host::again::{self, Executable};
use goesc_host::child::{self, Child};
use goesc_host::signals::{self, caught};
use goesc_host::{Progress, SystemCall, as_number};
use goesc_runtime::memory::hints::with_inherited_pages;
use goesc_runtime::{Items, Text};

use super::{CALL_BYTES, Returned, failure};
use crate::{Env, Fault, Metered, Native, natives};

/// More than a round's worth of work, so that the machine soon looks around.
const ROUND_ENDING_BYTES: usize = 1 << 20;

type Arguments = (usize, usize, usize, usize, usize, usize);

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        // SAFETY: none is possible: a program may make any system call, as it may use `unsafe`.
        "Syscall" => |env: &mut Env, number, arguments: Arguments| unsafe { system_call(env, number, arguments.into()) },
        "SyscallOnAllThreads" => |number, arguments: Arguments| {
            // SAFETY: as for `Syscall`.
            as_number(unsafe { SystemCall::new(number, arguments.into()) }.make_on_all_threads())
        },
        "GetRandom" => |mut buffer: Items, flags: u32| {
            // SAFETY: nothing else is read from Go's memory meanwhile.
            goesc_host::get_random(unsafe { buffer.as_mut_slice() }, flags).map_or((0, false), |count| (count, true))
        },
        // SAFETY: the declaration asks for a `Child`, which package syscall fills with C's strings and lists.
        "Start" => |request: *const Request, pidfd: *mut i32| unsafe { start(&*request, &mut *pidfd) },
        // SAFETY: the declaration asks for a pointer to an `int32`.
        "ProbePidfd" => |pidfd: *mut i32| as_number(child::probe_pidfd(unsafe { &mut *pidfd })),
        "Executable" => || Text::from(again::program_path().map_or(&[][..], |path| path.as_os_str().as_bytes())).header(),
        "CatchSignal" => |signal: i32| as_number(caught::catch(signal).map(|()| 0)),
        "ReleaseSignal" => caught::release,
        "IgnoreSignal" => caught::ignore,
        "IsSignalCaught" => caught::is_caught,
        "IsSignalIgnored" => signals::is_ignored,
        "IsSignalPending" => caught::any_pending,
        "TakeSignal" => || caught::take().unwrap_or(0),
        "SignalBell" => || caught::bell().map_or(-1, |bell| bell.as_raw_fd()),
    )
}

/// # Safety
/// As for `SystemCall::new`.
unsafe fn system_call(env: &mut Env, number: i64, arguments: [usize; 6]) -> Result<Returned, Fault> {
    if number == libc::SYS_execve {
        let [path, arguments, environment, ..] = arguments;
        let wanted = Executable { path: path as _, arguments: arguments as _, environment: environment as _ };
        // SAFETY: the caller's promise.
        let errno = with_inherited_pages(|| unsafe { again::redirect(wanted, None, |file| file.replace_process()) });
        return Ok(Metered { value: failure(errno), bytes: CALL_BYTES });
    }
    // SAFETY: the caller's promise.
    match unsafe { SystemCall::new(number, arguments) }.begin(&mut env.transfers) {
        Progress::MayWait(rest) => Err(Fault::Blocks(rest)),
        Progress::Done(result) => {
            let moved = if matches!(number, libc::SYS_read | libc::SYS_write) { result.unwrap_or(0) } else { 0 };
            // A program that has sent itself a deadly signal should get no further.
            let bytes = if signals::ending().is_some() { ROUND_ENDING_BYTES } else { CALL_BYTES + moved };
            Ok(Metered { value: as_number(result), bytes })
        }
    }
}

/// `host.Child`.
#[repr(C)]
struct Request<'a> {
    path: *const c_char,
    root: *const c_char,
    folder: *const c_char,
    arguments: Items<'a, *const c_char>,
    environment: Items<'a, *const c_char>,
    files: Items<'a, usize>,
    capabilities: Items<'a, usize>,
    groups: Items<'a, u32>,
    user_map: Items<'a, u8>,
    group_map: Items<'a, u8>,
    file_limit: Option<&'a [u64; 2]>,
    clone_flags: u64,
    unshare_flags: u64,
    go_ahead: [i64; 2],
    report: i64,
    cgroup: i64,
    process_group: i64,
    terminal: i64,
    death_signal: i64,
    user: u32,
    group: u32,
    uses_cgroup: bool,
    awaits_go_ahead: bool,
    allows_set_groups: bool,
    sets_groups: bool,
    sets_user: bool,
    starts_session: bool,
    sets_process_group: bool,
    takes_foreground: bool,
    leaves_terminal: bool,
    takes_terminal: bool,
    is_traced: bool,
}

/// # Safety
/// The request's strings end in a zero byte, and its two lists of them in a nil.
unsafe fn start(request: &Request, pidfd: &mut i32) -> i64 {
    // SAFETY: the caller's promise.
    let text = |text: *const c_char| (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    let mut id_maps = Vec::new();
    if !request.group_map.is_empty() {
        id_maps.push((c"/proc/self/setgroups", if request.allows_set_groups { &b"allow"[..] } else { b"deny" }));
        id_maps.push((c"/proc/self/gid_map", &request.group_map));
    }
    if !request.user_map.is_empty() {
        id_maps.push((c"/proc/self/uid_map", &request.user_map));
    }
    let child = |executable| Child {
        executable,
        files: request.files.iter().map(|&fd| fd as i32).collect(),
        report: request.report as i32,
        root: text(request.root),
        folder: text(request.folder),
        clone_flags: request.clone_flags,
        unshare_flags: request.unshare_flags,
        cgroup: request.uses_cgroup.then_some(request.cgroup as i32),
        go_ahead: request.awaits_go_ahead.then_some(request.go_ahead.map(|fd| fd as i32)),
        id_maps,
        starts_session: request.starts_session,
        process_group: request.sets_process_group.then_some(request.process_group as i32),
        foreground_on: request.takes_foreground.then_some(request.terminal as i32),
        leaves_terminal: request.leaves_terminal,
        controlling_terminal: request.takes_terminal.then_some(request.terminal as i32),
        groups: request.sets_groups.then_some(&request.groups),
        user_and_group: request.sets_user.then_some((request.user, request.group)),
        ambient_capabilities: &request.capabilities,
        parent_death_signal: request.death_signal as i32,
        file_limit: request.file_limit.copied(),
        is_traced: request.is_traced,
    };
    let wanted = Executable {
        path: request.path,
        arguments: request.arguments.as_ptr(),
        environment: request.environment.as_ptr(),
    };
    // SAFETY: the caller's promise.
    let start = || unsafe { again::redirect(wanted, text(request.folder), |file| child(file).start(pidfd)) };
    as_number(with_inherited_pages(start))
}
