//! System calls on open descriptors.

use goesc_runtime::{Items, OutOfMemory, Str};
use rustix::fs::{self, Dir, FileType, FlockOperation, Gid, Mode, SeekFrom, Uid};
use rustix::io::{self, Errno};
use rustix::pipe::{PipeFlags, pipe_with};

use super::{GoStat, Returned, attempt, blocking, borrow, failure, give, id, report_stat, report_text, transfer};
use crate::{Env, Fault, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "Write" => |env: &mut Env, fd, bytes: Items| transfer(|| env.transfers.write(borrow(fd)?, &bytes)),
        "Read" => read,
        "ReadAt" => read_at,
        "WriteAt" => |fd, bytes: Items, offset: u64| transfer(|| io::pwrite(borrow(fd)?, &bytes, offset)),
        "Seek" => seek,
        "Close" => close,
        "Sync" => |fd| blocking(move || fs::fsync(borrow(fd)?)),
        "Truncate" => |fd, size: u64| on(fd, |fd| fs::ftruncate(fd, size)),
        "ChmodOpen" => |fd, mode: u32| on(fd, |fd| fs::fchmod(fd, Mode::from_raw_mode(mode))),
        "ChownOpen" => |fd, user, group| on(fd, |fd| fs::fchown(fd, id(user, Uid::from_raw), id(group, Gid::from_raw))),
        "ChdirOpen" => |fd| on(fd, rustix::process::fchdir),
        "SetNonblocking" => |fd, enable: bool| on(fd, |fd| io::ioctl_fionbio(fd, enable)),
        "Dup" => |fd| on(fd, |fd| io::dup(fd).map(give)),
        "Flags" => |fd| on(fd, |fd| Ok(fs::fcntl_getfl(fd)?.bits() as usize)),
        "Lock" => lock,
        "Pipe" => pipe,
        // SAFETY: the declaration asks for a pointer to a `Stat_t`.
        "StatOpen" => |fd, to: *mut GoStat| unsafe { report_stat(to, || fs::fstat(borrow(fd)?)) },
        "List" => list,
    )
}

fn on<T: super::Success>(fd: i64, mut call: impl FnMut(std::os::fd::BorrowedFd<'static>) -> io::Result<T>) -> Returned {
    attempt(|| call(borrow(fd)?))
}

fn lock(fd: i64, how: i32) -> Result<Returned, Fault> {
    let (at_once, waiting) = match how & !libc::LOCK_NB {
        libc::LOCK_SH => (FlockOperation::NonBlockingLockShared, FlockOperation::LockShared),
        libc::LOCK_EX => (FlockOperation::NonBlockingLockExclusive, FlockOperation::LockExclusive),
        libc::LOCK_UN => (FlockOperation::Unlock, FlockOperation::Unlock),
        _ => return Ok(attempt(|| Err::<(), _>(Errno::INVAL))),
    };
    let first = on(fd, |fd| fs::flock(fd, at_once));
    let waits = first.value == failure(Errno::WOULDBLOCK) && how & libc::LOCK_NB == 0;
    if waits { blocking(move || fs::flock(borrow(fd)?, waiting)) } else { Ok(first) }
}

fn read(env: &mut Env, fd: i64, mut buffer: Items) -> Returned {
    // SAFETY: no other Go memory is in use here.
    transfer(|| env.transfers.read(borrow(fd)?, unsafe { buffer.as_mut_slice() }))
}

fn read_at(fd: i64, mut buffer: Items, offset: u64) -> Returned {
    // SAFETY: no other Go memory is in use here.
    transfer(|| io::pread(borrow(fd)?, unsafe { buffer.as_mut_slice() }, offset))
}

fn seek(fd: i64, offset: i64, whence: i64) -> Returned {
    on(fd, |fd| {
        let to = match whence {
            0 => SeekFrom::Start(offset as u64),
            1 => SeekFrom::Current(offset),
            2 => SeekFrom::End(offset),
            3 => SeekFrom::Data(offset as u64),
            4 => SeekFrom::Hole(offset as u64),
            _ => return Err(Errno::INVAL),
        };
        Ok(fs::seek(fd, to)? as usize)
    })
}

fn close(env: &mut Env, fd: i64) -> i64 {
    env.transfers.forget(fd as i32);
    // It is not retried: the descriptor is gone even if the call was interrupted.
    // SAFETY: the program owns its descriptors.
    borrow(fd).and_then(|_| unsafe { io::try_close(fd as i32) }).map_or_else(failure, |()| 0)
}

fn pipe(flags: u32) -> (i64, i64) {
    match pipe_with(PipeFlags::from_bits_retain(flags)) {
        Ok((read, write)) => (give(read) as i64, give(write) as i64),
        Err(errno) => (failure(errno), -1),
    }
}

fn list(env: &mut Env, fd: i64) -> Result<(Str, i64), OutOfMemory> {
    let packed = borrow(fd).and_then(io::dup).and_then(Dir::new).and_then(|mut directory| {
        let mut packed = Vec::new();
        directory.rewind();
        for entry in directory {
            let entry = entry?;
            if !matches!(entry.file_name().to_bytes(), b"." | b"..") {
                let kind = entry.file_type();
                packed.push(if kind == FileType::Unknown { 0 } else { (kind.as_raw_mode() >> 12) as u8 });
                packed.extend_from_slice(entry.file_name().to_bytes_with_nul());
            }
        }
        Ok(packed)
    });
    report_text(env, packed)
}
