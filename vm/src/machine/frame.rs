//! The memory of a call, and walks over a stack of them.

use goesc_code::frame::HEADER;
use goesc_runtime::heap::POISON;
use goesc_runtime::{Address, WORD};

use crate::image::Ip;

/// The memory of one call, as `goesc_code::frame` lays it out.
///
/// Invariant: it addresses at least its function's `frame_size` bytes in a chunk of a goroutine's stack. The call
/// instruction establishes this; it ends when the call returns or is unwound.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame(Address);

impl Frame {
    /// The caller of a goroutine's first frame.
    pub const NONE: Frame = Frame(std::ptr::null_mut());

    /// # Safety
    /// The invariant holds for `base` whenever the frame is read or written.
    #[inline(always)]
    pub unsafe fn at(base: Address) -> Frame {
        Frame(base)
    }

    #[inline(always)]
    pub fn base(self) -> Address {
        self.0
    }

    /// The address of the register or object at `offset`.
    #[inline(always)]
    pub fn address(self, offset: u32) -> Address {
        self.0.wrapping_add(offset as usize)
    }

    /// # Safety
    /// The call is live, and `offset` is that of a register that has been written.
    #[inline(always)]
    pub unsafe fn get(self, offset: u32) -> u64 {
        // SAFETY: the caller's promise.
        unsafe { *self.address(offset).cast() }
    }

    /// # Safety
    /// The call is live, and `offset` is that of a register.
    #[inline(always)]
    pub unsafe fn set(self, offset: u32, value: u64) {
        // SAFETY: the caller's promise.
        unsafe { *self.address(offset).cast() = value }
    }

    /// Where the call returns to.
    ///
    /// # Safety
    /// The call is live.
    #[inline(always)]
    pub unsafe fn caller(self) -> (Ip, Frame) {
        // SAFETY: `link` wrote the header.
        unsafe { (self.0.cast::<Ip>().read(), self.0.add(WORD).cast::<Frame>().read()) }
    }

    /// Writes the header.
    ///
    /// # Safety
    /// The frame has room for it.
    #[inline(always)]
    pub unsafe fn link(self, resume: Ip, caller: Frame) {
        // SAFETY: the caller's promise.
        unsafe {
            self.0.cast::<Ip>().write(resume);
            self.0.add(WORD).cast::<Frame>().write(caller);
        }
    }

    /// Overwrites a frame that has ended, so that a pointer into it cannot go unnoticed.
    ///
    /// # Safety
    /// The frame has `size` bytes, and nothing more is read from it but its header.
    #[inline(never)]
    pub unsafe fn poison(self, size: u32) {
        // SAFETY: the caller's promise.
        unsafe { self.address(HEADER).write_bytes(POISON, (size - HEADER) as usize) };
    }
}

/// A goroutine's frames, innermost first, each with the place where it resumes.
///
/// Invariant: `fp` is `Frame::NONE` or a live call.
#[derive(Clone, Copy)]
pub struct Frames {
    ip: Ip,
    fp: Frame,
}

impl Frames {
    /// # Safety
    /// The invariant holds, and no Go code runs while the walk lasts.
    #[inline]
    pub(super) unsafe fn from(ip: Ip, fp: Frame) -> Frames {
        Frames { ip, fp }
    }
}

impl Iterator for Frames {
    type Item = (Ip, Frame);

    #[inline]
    fn next(&mut self) -> Option<(Ip, Frame)> {
        let this = (self.fp != Frame::NONE).then_some((self.ip, self.fp))?;
        // SAFETY: the invariant.
        (self.ip, self.fp) = unsafe { self.fp.caller() };
        Some(this)
    }
}
