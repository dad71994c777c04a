//! System calls on paths, which start at an open directory or at the working one.

use std::os::fd::BorrowedFd;

use goesc_runtime::{OutOfMemory, Str};
use rustix::fs::{self, Access, AtFlags, Gid, Mode, Timespec, Timestamps, Uid};
use rustix::io::{self, Errno};
use rustix::process::{self, Resource};

use super::{GoStat, attempt, borrow, give, id, open_flags, report_stat, report_text};
use crate::{Env, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "Open" => open,
        "Stat" => stat,
        "Access" => |path: Str, mode: u32| attempt(|| fs::access(&*path, Access::from_bits_retain(mode as _))),
        "Mkdir" => |dir, path: Str, mode: u32| attempt(|| fs::mkdirat(start(dir)?, &*path, Mode::from_raw_mode(mode))),
        "Unlink" => |dir, path: Str, is_dir| {
            attempt(|| fs::unlinkat(start(dir)?, &*path, flag_if(is_dir, AtFlags::REMOVEDIR)))
        },
        "Rename" => |from_dir, from: Str, to_dir, to: Str| {
            attempt(|| fs::renameat(start(from_dir)?, &*from, start(to_dir)?, &*to))
        },
        "Link" => |from_dir, from: Str, to_dir, to: Str| {
            attempt(|| fs::linkat(start(from_dir)?, &*from, start(to_dir)?, &*to, AtFlags::empty()))
        },
        "Symlink" => |target: Str, dir, path: Str| attempt(|| fs::symlinkat(&*target, start(dir)?, &*path)),
        "Readlink" => read_link,
        "Chmod" => |dir, path: Str, mode: u32| {
            attempt(|| fs::chmodat(start(dir)?, &*path, Mode::from_raw_mode(mode), AtFlags::empty()))
        },
        "Chown" => chown,
        "SetTimes" => set_times,
        "Chdir" => |path: Str| attempt(|| process::chdir(&*path)),
        "Getwd" => |env: &mut Env| report_text(env, process::getcwd(Vec::new()).map(Into::into)),
    )
}

fn start(dir: i64) -> io::Result<BorrowedFd<'static>> {
    const WORKING_DIR: i64 = -100;
    if dir == WORKING_DIR { Ok(fs::CWD) } else { borrow(dir) }
}

fn flag_if(wanted: bool, flag: AtFlags) -> AtFlags {
    if wanted { flag } else { AtFlags::empty() }
}

fn open(env: &mut Env, dir: i64, path: Str, flags: i64, mode: u32) -> i64 {
    env.output.flush();
    let open = || fs::openat(start(dir)?, &*path, open_flags(flags), Mode::from_raw_mode(mode)).map(give);
    attempt(|| match open() {
        Err(Errno::MFILE) if raise_file_limit() => open(),
        result => result,
    })
}

/// Go programs may open as many files as the hard limit allows. Returns whether the soft limit rose.
fn raise_file_limit() -> bool {
    let limit = process::getrlimit(Resource::Nofile);
    let raised = process::Rlimit { current: limit.maximum, ..limit };
    raised != limit && process::setrlimit(Resource::Nofile, raised).is_ok()
}

fn stat(dir: i64, path: Str, follow: bool, to: *mut GoStat) -> i64 {
    report_stat(to, || fs::statat(start(dir)?, &*path, flag_if(!follow, AtFlags::SYMLINK_NOFOLLOW)))
}

fn read_link(env: &mut Env, dir: i64, path: Str) -> Result<(Str, i64), OutOfMemory> {
    report_text(env, start(dir).and_then(|dir| fs::readlinkat(dir, &*path, Vec::new())).map(Into::into))
}

fn chown(dir: i64, path: Str, follow: bool, user: i64, group: i64) -> i64 {
    let flags = flag_if(!follow, AtFlags::SYMLINK_NOFOLLOW);
    attempt(|| fs::chownat(start(dir)?, &*path, id(user, Uid::from_raw), id(group, Gid::from_raw), flags))
}

fn set_times(dir: i64, path: Str, accessed: (i64, i64), modified: (i64, i64)) -> i64 {
    let time = |(tv_sec, tv_nsec)| Timespec { tv_sec, tv_nsec };
    let times = Timestamps { last_access: time(accessed), last_modification: time(modified) };
    attempt(|| fs::utimensat(start(dir)?, &*path, &times, AtFlags::empty()))
}
