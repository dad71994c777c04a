//! The attributes of the process.

use std::os::unix::ffi::OsStrExt;

use goesc_runtime::{Items, OutOfMemory, Slice, Text};
use rustix::fs::Mode;
use rustix::io::Errno;
use rustix::process::{self, Pid};

use super::failure;
use crate::{Env, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "Environ" => environ,
        "AuxiliaryVector" => auxiliary_vector,
        "Groups" => groups,
        "UnixNanos" => crate::time::unix_nanos,
        "Hostname" => |env: &mut Env| env.string(rustix::system::uname().nodename().to_bytes()),
        "PageSize" => rustix::param::page_size,
        "Pid" => std::process::id,
        "ParentPid" => || Pid::as_raw(process::getppid()),
        "User" => |effective: bool| if effective { process::geteuid() } else { process::getuid() }.as_raw(),
        "Group" => |effective: bool| if effective { process::getegid() } else { process::getgid() }.as_raw(),
        // SAFETY: Go's `Rusage` has the layout of C's.
        "Usage" => |who, into| unsafe { usage(who, into) },
        "Umask" => |mask: u32| process::umask(Mode::from_raw_mode(mask)).as_raw_mode(),
    )
}

/// Go has the environment before the program starts, so it is kept off the heap and out of the counts.
fn environ() -> Items<'static, Text<'static>> {
    let given = goesc_host::again::surroundings().map(|surroundings| surroundings.environment.clone());
    let entries = given
        .unwrap_or_else(|| std::env::vars_os().collect())
        .into_iter()
        .map(|(key, value)| [key.as_bytes(), b"=", value.as_bytes()].concat());
    Items::leak(entries.map(|entry| Text::from(&*entry.leak())).collect())
}

/// It is empty where `/proc` can't be read, as Go's is on a system that has none.
fn auxiliary_vector() -> Items<'static, usize> {
    let bytes = std::fs::read("/proc/self/auxv").unwrap_or_default();
    let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(usize::from_ne_bytes).collect();
    Items::leak(words.chunks(2).take_while(|pair| pair[0] != 0).flatten().copied().collect())
}

/// # Safety
/// `into` is writable.
unsafe fn usage(who: i32, into: *mut libc::rusage) -> i64 {
    // SAFETY: the caller's promise.
    match unsafe { libc::getrusage(who, into) } {
        0 => 0,
        _ => last_failure(),
    }
}

fn groups(env: &mut Env) -> Result<(Slice<i64>, i64), OutOfMemory> {
    Ok(match process::getgroups() {
        Ok(groups) => (env.slice(&Vec::from_iter(groups.iter().map(|group| i64::from(group.as_raw()))))?, 0),
        Err(errno) => (Slice::NIL, failure(errno)),
    })
}

fn last_failure() -> i64 {
    failure(Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::INVAL))
}
