//! The two addresses that say where a goroutine is: its frame, and its place in the code.

use goesc_runtime::{Address, WORD};

/// The memory of one call: a header, the parameters, the closure, the other registers, then the objects.
///
/// Invariant: it addresses at least its function's `frame_size` bytes in a chunk of a goroutine's stack. The call
/// instruction establishes this; it ends when the call returns or is unwound.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame(Address);

impl Frame {
    /// The caller of a goroutine's first frame.
    pub const NONE: Frame = Frame(std::ptr::null_mut());
    /// The bytes before the first parameter: where to return, and to which frame.
    pub const HEADER: u32 = 2 * WORD as u32;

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

    /// The offset of parameter word `index`.
    #[inline(always)]
    pub const fn parameter(index: usize) -> u32 {
        Self::HEADER + (index * WORD) as u32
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
}

/// A place in the code of a compiled function. Code is never freed or moved while the machine lives.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ip(*const u8);

impl Ip {
    pub const NONE: Ip = Ip(std::ptr::null());

    #[inline(always)]
    pub fn at(address: *const u8) -> Ip {
        Ip(address)
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn offset(self, bytes: isize) -> Ip {
        Ip(self.0.wrapping_offset(bytes))
    }

    /// Reads the operand here, and steps over it.
    ///
    /// # Safety
    /// The encoder put a `T` here.
    #[inline(always)]
    pub unsafe fn take<T: Copy>(&mut self) -> T {
        // SAFETY: the caller's promise.
        let value = unsafe { (*self.0.cast::<Unaligned<T>>()).0 };
        self.0 = self.0.wrapping_add(size_of::<T>());
        value
    }
}

/// A value at any address. `read_unaligned` would go through a local in a debug build, and that keeps a handler's last
/// call from being a jump.
#[repr(C, packed)]
pub struct Unaligned<T>(pub T);
