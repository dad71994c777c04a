//! System calls on open descriptors.

use goesc_runtime::{OutOfMemory, Slice, Str};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{self, Dir, FileType, FlockOperation, Gid, Mode, SeekFrom, Uid};
use rustix::io::{self, Errno};
use rustix::pipe::{PipeFlags, pipe_with};

use super::{GoStat, attempt, borrow, failure, give, id, report_stat, report_text};
use crate::{Env, Fault, Native, Stream, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "Write" => write,
        "Read" => read,
        "ReadAt" => read_at,
        "WriteAt" => |env: &mut Env, fd, bytes: Slice, offset: u64| on(env, fd, |fd| io::pwrite(fd, &bytes, offset)),
        "Seek" => seek,
        "Close" => close,
        "Sync" => |env: &mut Env, fd| on(env, fd, fs::fsync),
        "Truncate" => |env: &mut Env, fd, size: u64| on(env, fd, |fd| fs::ftruncate(fd, size)),
        "ChmodOpen" => |env: &mut Env, fd, mode: u32| on(env, fd, |fd| fs::fchmod(fd, Mode::from_raw_mode(mode))),
        "ChownOpen" => |env: &mut Env, fd, user, group| {
            on(env, fd, |fd| fs::fchown(fd, id(user, Uid::from_raw), id(group, Gid::from_raw)))
        },
        "ChdirOpen" => |env: &mut Env, fd| on(env, fd, rustix::process::fchdir),
        "SetNonblocking" => |env: &mut Env, fd, enable: bool| on(env, fd, |fd| io::ioctl_fionbio(fd, enable)),
        "Dup" => |env: &mut Env, fd| on(env, fd, |fd| io::dup(fd).map(give)),
        "Flags" => |env: &mut Env, fd| on(env, fd, |fd| Ok(fs::fcntl_getfl(fd)?.bits() as usize)),
        "TryLock" => try_lock,
        "Pipe" => pipe,
        "StatOpen" => stat,
        "List" => list,
    )
}

/// Makes a call on a descriptor, once what the program has printed is out.
fn on<T: super::Success>(
    env: &mut Env,
    fd: i64,
    mut call: impl FnMut(std::os::fd::BorrowedFd<'static>) -> io::Result<T>,
) -> i64 {
    env.output.flush();
    attempt(|| call(borrow(fd)?))
}

fn try_lock(env: &mut Env, fd: i64, how: i32) -> i64 {
    let operation = match how {
        libc::LOCK_SH => FlockOperation::NonBlockingLockShared,
        libc::LOCK_EX => FlockOperation::NonBlockingLockExclusive,
        libc::LOCK_UN => FlockOperation::Unlock,
        _ => return failure(Errno::INVAL),
    };
    on(env, fd, |fd| fs::flock(fd, operation))
}

fn standard_stream(fd: i64) -> Option<Stream> {
    match fd {
        1 => Some(Stream::Stdout),
        2 => Some(Stream::Stderr),
        _ => None,
    }
}

fn write(env: &mut Env, fd: i64, bytes: Slice) -> Result<i64, Fault> {
    let Some(stream) = standard_stream(fd) else {
        return Ok(on(env, fd, |fd| io::write(fd, &bytes)));
    };
    match env.output.write(stream, &bytes) {
        Ok(()) => Ok(bytes.len() as i64),
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Err(Fault::BrokenPipe),
        Err(error) => Ok(failure(Errno::from_io_error(&error).unwrap_or(Errno::IO))),
    }
}

/// Asks first whether the read would block: stdin is shared with other processes, so its flags are not ours to change.
fn read(env: &mut Env, fd: i64, mut buffer: Slice) -> i64 {
    on(env, fd, |fd| {
        if !buffer.is_empty() && poll(&mut [PollFd::new(&fd, PollFlags::IN)], Some(&Timespec::default()))? == 0 {
            return Err(Errno::AGAIN);
        }
        // SAFETY: no other Go memory is in use here.
        io::read(fd, unsafe { buffer.as_mut_slice() })
    })
}

fn read_at(env: &mut Env, fd: i64, mut buffer: Slice, offset: u64) -> i64 {
    // SAFETY: no other Go memory is in use here.
    on(env, fd, |fd| io::pread(fd, unsafe { buffer.as_mut_slice() }, offset))
}

fn seek(env: &mut Env, fd: i64, offset: i64, whence: i64) -> i64 {
    on(env, fd, |fd| {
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
    if let Some(stream) = standard_stream(fd) {
        env.output.release(stream);
    }
    // It is not retried: the descriptor is gone even if the call was interrupted.
    // SAFETY: the program owns its descriptors, and goesc keeps none of its own open while it runs.
    borrow(fd).and_then(|_| unsafe { io::try_close(fd as i32) }).map_or_else(failure, |()| 0)
}

fn pipe(flags: u32) -> (i64, i64) {
    match pipe_with(PipeFlags::from_bits_retain(flags)) {
        Ok((read, write)) => (give(read) as i64, give(write) as i64),
        Err(errno) => (failure(errno), -1),
    }
}

fn stat(env: &mut Env, fd: i64, to: *mut GoStat) -> i64 {
    env.output.flush();
    report_stat(to, || fs::fstat(borrow(fd)?))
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
