//! System calls on paths, which start at an open directory or at the working one.

use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStringExt;

use goesc_runtime::{OutOfMemory, Str, Text};
use rustix::fs::{self, Access, AtFlags, Gid, Mode, Timespec, Timestamps, Uid};
use rustix::io::{self, Errno};
use rustix::process::{self, Resource};

use super::{GoStat, Returned, attempt, blocking, borrow, give, id, open_flags, report_stat, report_text};
use crate::{Env, Fault, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "Open" => open,
        "Stat" => |dir, path: Text, follow: bool, to: *mut GoStat| {
            let call = || fs::statat(start(dir)?, &*path, flag_if(!follow, AtFlags::SYMLINK_NOFOLLOW));
            // SAFETY: the declaration asks for a pointer to a `Stat_t`.
            unsafe { report_stat(to, call) }
        },
        "Access" => |path: Text, mode: u32| attempt(|| fs::access(&*path, Access::from_bits_retain(mode as _))),
        "Mkdir" => |dir, path: Text, mode: u32| attempt(|| fs::mkdirat(start(dir)?, &*path, Mode::from_raw_mode(mode))),
        "Unlink" => |dir, path: Text, is_dir| {
            attempt(|| fs::unlinkat(start(dir)?, &*path, flag_if(is_dir, AtFlags::REMOVEDIR)))
        },
        "Rename" => |from_dir, from: Text, to_dir, to: Text| {
            attempt(|| fs::renameat(start(from_dir)?, &*from, start(to_dir)?, &*to))
        },
        "Link" => |from_dir, from: Text, to_dir, to: Text| {
            attempt(|| fs::linkat(start(from_dir)?, &*from, start(to_dir)?, &*to, AtFlags::empty()))
        },
        "Symlink" => |target: Text, dir, path: Text| attempt(|| fs::symlinkat(&*target, start(dir)?, &*path)),
        "Readlink" => read_link,
        "Chmod" => |dir, path: Text, mode: u32| {
            attempt(|| fs::chmodat(start(dir)?, &*path, Mode::from_raw_mode(mode), AtFlags::empty()))
        },
        "Chown" => chown,
        "SetTimes" => set_times,
        "Chdir" => |path: Text| attempt(|| process::chdir(&*path)),
        "Getwd" => working_directory,
    )
}

fn start(dir: i64) -> io::Result<BorrowedFd<'static>> {
    const WORKING_DIR: i64 = -100;
    if dir == WORKING_DIR { Ok(fs::CWD) } else { borrow(dir) }
}

fn flag_if(wanted: bool, flag: AtFlags) -> AtFlags {
    if wanted { flag } else { AtFlags::empty() }
}

fn open(dir: i64, path: Text, flags: i64, mode: u32) -> Result<Returned, Fault> {
    let flags = open_flags(flags);
    let open = move |path: &[u8]| {
        let open = || fs::openat(start(dir)?, path, flags, Mode::from_raw_mode(mode)).map(give);
        match open() {
            Err(Errno::MFILE) if raise_file_limit() => open(),
            result => result,
        }
    };
    if start(dir).is_ok_and(|dir| goesc_host::open_may_wait(dir, &path, flags)) {
        let path = path.to_vec();
        return blocking(move || open(&path));
    }
    Ok(attempt(|| open(&path)))
}

/// The C library climbs the tree itself where the kernel finds the path too long.
fn working_directory(env: &mut Env) -> Result<(Str, i64), OutOfMemory> {
    let path = std::env::current_dir().map(|path| path.into_os_string().into_vec());
    report_text(env, path.map_err(|error| Errno::from_io_error(&error).unwrap_or(Errno::IO)))
}

/// Go programs may open as many files as the hard limit allows. Returns whether the soft limit rose.
fn raise_file_limit() -> bool {
    let limit = process::getrlimit(Resource::Nofile);
    let raised = process::Rlimit { current: limit.maximum, ..limit };
    raised != limit && process::setrlimit(Resource::Nofile, raised).is_ok()
}

fn read_link(env: &mut Env, dir: i64, path: Text) -> Result<(Str, i64), OutOfMemory> {
    report_text(env, start(dir).and_then(|dir| fs::readlinkat(dir, &*path, Vec::new())).map(Into::into))
}

fn chown(dir: i64, path: Text, follow: bool, user: i64, group: i64) -> Returned {
    let flags = flag_if(!follow, AtFlags::SYMLINK_NOFOLLOW);
    attempt(|| fs::chownat(start(dir)?, &*path, id(user, Uid::from_raw), id(group, Gid::from_raw), flags))
}

fn set_times(dir: i64, path: Text, accessed: (i64, i64), modified: (i64, i64)) -> Returned {
    let time = |(tv_sec, tv_nsec)| Timespec { tv_sec, tv_nsec };
    let times = Timestamps { last_access: time(accessed), last_modification: time(modified) };
    attempt(|| fs::utimensat(start(dir)?, &*path, &times, AtFlags::empty()))
}
