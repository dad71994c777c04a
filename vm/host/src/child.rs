//! Starts a child process.
//!
//! Between `clone` and `execve` the child usually shares this process's memory, and this thread waits. So the child's
//! code allocates nothing, takes no lock, and makes only bare system calls.

use std::convert::Infallible;
use std::ffi::{CStr, c_int, c_long, c_void};
use std::mem::MaybeUninit;

use libc::*;
use rustix::io::{Errno, Result};

use crate::again::Executable;
use crate::calls::outcome;
use crate::{SystemCall, signals};

const STACK_BYTES: usize = 64 << 10;
const FAILED_STATUS: c_int = 253;
const CLONE_INTO_CGROUP: u64 = 1 << 33;
const CAPABILITY_VERSION: u32 = 0x2008_0522;

/// What a child is to run, and in what surroundings.
pub struct Child<'a> {
    pub executable: Executable,
    /// The descriptors that become its 0, 1, 2 and so on. -1 leaves one closed.
    pub files: Vec<c_int>,
    /// If the child can't get as far as running, it writes the error's number here, as a word.
    pub report: c_int,
    pub root: Option<&'a CStr>,
    pub folder: Option<&'a CStr>,
    pub clone_flags: u64,
    pub unshare_flags: u64,
    pub cgroup: Option<c_int>,
    /// A pipe on which the parent sends an error's number, or zero, once it has mapped the child's ids.
    pub go_ahead: Option<[c_int; 2]>,
    /// Files to write after `unshare`, each with its text.
    pub id_maps: Vec<(&'a CStr, &'a [u8])>,
    pub starts_session: bool,
    /// Zero is a new group.
    pub process_group: Option<pid_t>,
    /// The terminal on which its group takes the foreground.
    pub foreground_on: Option<c_int>,
    pub leaves_terminal: bool,
    /// One of the child's own descriptors.
    pub controlling_terminal: Option<c_int>,
    pub groups: Option<&'a [gid_t]>,
    pub user_and_group: Option<(uid_t, gid_t)>,
    pub ambient_capabilities: &'a [usize],
    /// Zero for none.
    pub parent_death_signal: c_int,
    pub file_limit: Option<[u64; 2]>,
    pub is_traced: bool,
}

/// A system call of the child's, whose arguments are words or pointers to what outlives the call.
macro_rules! call {
    ($number:expr $(, $argument:expr)*) => { bare($number, &[$($argument as usize),*]) };
}

fn bare(number: c_long, given: &[usize]) -> Result<usize> {
    let mut arguments = [0; 6];
    arguments[..given.len()].copy_from_slice(given);
    // SAFETY: the promise of whoever called `Child::start`.
    unsafe { SystemCall::new(number, arguments) }.make()
}

impl Child<'_> {
    /// Returns the child's id. With `CLONE_PIDFD`, a descriptor for it goes to `pidfd`.
    ///
    /// # Safety
    /// The executable's pointers are as `execve` wants them.
    pub unsafe fn start(mut self, pidfd: &mut c_int) -> Result<usize> {
        let (parent, cgroup, mut flags) = (std::process::id() as usize, self.cgroup, self.clone_flags);
        // The kernel gives a new user namespace only to a process whose memory is its own.
        if (flags | self.unshare_flags) & CLONE_NEWUSER as u64 == 0 && self.go_ahead.is_none() {
            flags |= (CLONE_VM | CLONE_VFORK) as u64;
        }
        signals::while_blocked(|mask| {
            let mut run = || {
                let Err(errno) = self.become_program(parent, mask);
                _ = call!(SYS_write, self.report, &(errno.raw_os_error() as usize) as *const usize, size_of::<usize>());
                FAILED_STATUS
            };
            if cgroup.is_some() || flags & CLONE_NEWTIME as u64 != 0 || flags > u32::MAX.into() {
                fork_with_clone3(flags, cgroup, pidfd, &mut run)
            } else {
                clone_on_new_stack(flags as c_int | SIGCHLD, pidfd, &mut run)
            }
        })
    }

    fn become_program(&mut self, parent: usize, mask: &sigset_t) -> Result<Infallible> {
        if !self.ambient_capabilities.is_empty() {
            call!(SYS_prctl, PR_SET_KEEPCAPS, 1)?;
        }
        self.await_parent()?;
        // With signals still blocked, taking the foreground from the background doesn't stop the child.
        self.join_group()?;
        signals::drop_handlers(mask);
        self.enter_namespaces()?;
        self.take_identity()?;
        if let Some(folder) = self.folder {
            call!(SYS_chdir, folder.as_ptr())?;
        }
        if self.parent_death_signal != 0 {
            call!(SYS_prctl, PR_SET_PDEATHSIG, self.parent_death_signal)?;
            // It may have died already. From a new namespace of process ids, it is seen as zero.
            if ![parent, 0].contains(&call!(SYS_getppid)?) {
                call!(SYS_kill, call!(SYS_getpid)?, self.parent_death_signal)?;
            }
        }
        self.arrange_files()?;
        if self.leaves_terminal {
            call!(SYS_ioctl, 0, TIOCNOTTY)?;
        }
        if let Some(terminal) = self.controlling_terminal {
            call!(SYS_ioctl, terminal, TIOCSCTTY, 1)?;
        }
        if let Some(limit) = &self.file_limit {
            _ = call!(SYS_prlimit64, 0, RLIMIT_NOFILE, limit.as_ptr());
        }
        if self.is_traced {
            call!(SYS_ptrace, PTRACE_TRACEME)?;
        }
        // SAFETY: the promise of whoever called `start`.
        Err(unsafe { self.executable.replace_process() })
    }

    fn await_parent(&self) -> Result<()> {
        let Some([from_parent, other_end]) = self.go_ahead else { return Ok(()) };
        call!(SYS_close, other_end)?;
        let mut verdict = libc::EINVAL as usize;
        call!(SYS_read, from_parent, &raw mut verdict, size_of::<usize>())?;
        if verdict == 0 { Ok(()) } else { Err(Errno::from_raw_os_error(verdict as i32)) }
    }

    fn join_group(&self) -> Result<()> {
        if self.starts_session {
            call!(SYS_setsid)?;
        }
        if let Some(group) = self.process_group {
            call!(SYS_setpgid, 0, group)?;
        }
        if let Some(terminal) = self.foreground_on {
            let group = call!(SYS_getpgid, 0)? as pid_t;
            call!(SYS_ioctl, terminal, TIOCSPGRP, &raw const group)?;
        }
        Ok(())
    }

    fn enter_namespaces(&self) -> Result<()> {
        if self.unshare_flags != 0 {
            call!(SYS_unshare, self.unshare_flags)?;
        }
        for (path, text) in &self.id_maps {
            let file = call!(SYS_openat, AT_FDCWD, path.as_ptr(), O_WRONLY | O_CLOEXEC)?;
            call!(SYS_write, file, text.as_ptr(), text.len())?;
        }
        // Mounts are often shared between namespaces, and the child's would then show in the parent's.
        if self.unshare_flags & CLONE_NEWNS as u64 != 0 {
            call!(SYS_mount, c"none".as_ptr(), c"/".as_ptr(), 0, MS_REC | MS_PRIVATE)?;
        }
        self.root.map_or(Ok(0), |root| call!(SYS_chroot, root.as_ptr())).map(drop)
    }

    fn take_identity(&self) -> Result<()> {
        if let Some(groups) = self.groups {
            call!(SYS_setgroups, groups.len(), groups.as_ptr())?;
        }
        if let Some((user, group)) = self.user_and_group {
            call!(SYS_setgid, group)?;
            call!(SYS_setuid, user)?;
        }
        for &capability in self.ambient_capabilities {
            // Each half has 32 bits of the effective, the permitted and the inheritable set.
            let (mut header, mut halves) = ([CAPABILITY_VERSION, 0], [[0_u32; 3]; 2]);
            call!(SYS_capget, &raw mut header, &raw mut halves)?;
            let [_, permitted, inheritable] = halves.get_mut(capability / 32).ok_or(Errno::INVAL)?;
            *permitted |= 1 << (capability % 32);
            *inheritable |= 1 << (capability % 32);
            call!(SYS_capset, &raw mut header, &raw const halves)?;
            call!(SYS_prctl, PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, capability)?;
        }
        Ok(())
    }

    fn arrange_files(&mut self) -> Result<()> {
        // First all that is still needed gets out of the way of the numbers that are to be filled.
        let count = self.files.len().max(3) as c_int;
        for fd in self.files.iter_mut().chain([&mut self.report]).filter(|fd| (0..count).contains(&**fd)) {
            *fd = call!(SYS_fcntl, *fd, F_DUPFD_CLOEXEC, count)? as c_int;
        }
        for target in 0..count {
            match self.files.get(target as usize) {
                None | Some(-1) => _ = call!(SYS_close, target),
                Some(&source) => _ = call!(SYS_dup3, source, target)?,
            }
        }
        Ok(())
    }
}

impl Executable {
    /// Returns only if that fails.
    ///
    /// # Safety
    /// The pointers are as `execve` wants them.
    pub unsafe fn replace_process(self) -> Errno {
        call!(SYS_execve, self.path, self.arguments, self.environment).err().unwrap_or(Errno::INVAL)
    }
}

/// Starts a child that ends at once and sends no signal, to learn whether `clone` gives descriptors for processes.
pub fn probe_pidfd(pidfd: &mut c_int) -> Result<usize> {
    signals::while_blocked(|_| clone_on_new_stack(CLONE_VM | CLONE_VFORK | CLONE_PIDFD, pidfd, &mut || 0))
}

/// The child ends with the status that `run` returns.
fn clone_on_new_stack(flags: c_int, pidfd: &mut c_int, mut run: &mut dyn FnMut() -> c_int) -> Result<usize> {
    extern "C" fn enter(run: *mut c_void) -> c_int {
        // SAFETY: it is the argument below.
        unsafe { (*run.cast::<&mut dyn FnMut() -> c_int>())() }
    }
    let mut stack = [MaybeUninit::<u128>::uninit(); STACK_BYTES / size_of::<u128>()];
    let top = stack.as_mut_ptr_range().end.cast();
    // SAFETY: either the child has a copy of memory, or this thread waits until the child has left it.
    outcome(unsafe { clone(enter, top, flags, (&raw mut run).cast(), std::ptr::from_mut(pidfd)) }.into())
}

/// The C library has no way to give this call's child a stack, so it gets a copy of memory.
fn fork_with_clone3(
    flags: u64,
    cgroup: Option<c_int>,
    pidfd: &mut c_int,
    run: &mut dyn FnMut() -> c_int,
) -> Result<usize> {
    // SAFETY: zeros ask for nothing.
    let mut request: clone_args = unsafe { std::mem::zeroed() };
    request.flags = flags & !(CLONE_VM as u64) | cgroup.map_or(0, |_| CLONE_INTO_CGROUP);
    (request.pidfd, request.exit_signal) = (std::ptr::from_mut(pidfd) as u64, SIGCHLD as u64);
    request.cgroup = cgroup.unwrap_or(0) as u64;
    match call!(SYS_clone3, &raw const request, size_of::<clone_args>())? {
        0 => call!(SYS_exit_group, run()),
        child => Ok(child),
    }
}
