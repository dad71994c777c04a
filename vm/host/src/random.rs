//! The kernel's random bytes without a system call, by the vDSO of Linux 6.11 and later.

use std::ffi::{c_uint, c_void};
use std::ptr::null_mut;

type GetRandom = unsafe extern "C" fn(*mut u8, usize, c_uint, *mut c_void, usize) -> isize;

/// Invariant: `state` is `state_bytes` of memory that was mapped as the kernel asked, and that only this thread uses.
struct Generator {
    get_random: GetRandom,
    state: *mut c_void,
    state_bytes: usize,
}

thread_local!(static GENERATOR: Option<Generator> = Generator::new());

impl Generator {
    fn new() -> Option<Generator> {
        // SAFETY: the symbol has this type. Given no buffer and a state of the greatest size, it describes the state that
        // it needs in sixteen words.
        unsafe {
            let vdso = libc::dlopen(c"linux-vdso.so.1".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
            let symbol = (!vdso.is_null()).then(|| libc::dlsym(vdso, c"__vdso_getrandom".as_ptr()))?;
            let get_random = std::mem::transmute::<*mut c_void, Option<GetRandom>>(symbol)?;
            let mut needs = [0_u32; 16];
            (get_random(null_mut(), 0, 0, needs.as_mut_ptr().cast(), usize::MAX) == 0).then_some(())?;
            let [state_bytes, access, flags, ..] = needs;
            let state = libc::mmap(null_mut(), state_bytes as usize, access as i32, flags as i32, -1, 0);
            (state != libc::MAP_FAILED).then_some(Generator { get_random, state, state_bytes: state_bytes as usize })
        }
    }
}

/// As the system call `getrandom`: a count, or an error's number negated. `None` if the kernel has no such function.
pub fn get_random(buffer: &mut [u8], flags: u32) -> Option<isize> {
    GENERATOR.with(|generator| {
        let Generator { get_random, state, state_bytes } = *generator.as_ref()?;
        // SAFETY: the invariant, and the buffer has that length.
        Some(unsafe { get_random(buffer.as_mut_ptr(), buffer.len(), flags, state, state_bytes) })
    })
}
