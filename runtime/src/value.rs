//! The values of more than one word, as they lie in Go's memory.
//!
//! Each type here borrows Go memory without a lifetime. Whoever makes one from raw parts promises that the memory is
//! valid; that holds until the next collection or the end of the frame that owns it, so Rust code must not keep one
//! across a safepoint unless it is also a root.

use std::ops::{Deref, Range};
use std::ptr;

use crate::types::{Kind, Type, TypeDesc};

/// An address in Go's memory: heap, stack or static.
pub type Address = *mut u8;

/// The size of a pointer, in bytes.
pub const WORD: usize = 8;

/// The address of every object that has no size.
#[inline]
pub fn zero_base() -> Address {
    static ZERO_BASE: u64 = 0;
    (&raw const ZERO_BASE).cast_mut().cast()
}

/// Copies a value, without a call for the usual sizes. The two may overlap.
///
/// # Safety
/// `size` bytes are readable at `from` and writable at `to`.
#[inline(always)]
pub unsafe fn copy_value(from: *const u8, to: Address, size: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        match size {
            0 => {}
            8 => to.cast::<u64>().write_unaligned(from.cast::<u64>().read_unaligned()),
            16 => to.cast::<u128>().write_unaligned(from.cast::<u128>().read_unaligned()),
            _ => to.copy_from(from, size),
        }
    }
}

/// A Go `string`. Invariant: `len` bytes are readable at `data`, which may be nil if there are none.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Str {
    data: *const u8,
    len: usize,
}

impl Str {
    pub const EMPTY: Str = Str { data: ptr::null(), len: 0 };

    /// # Safety
    /// `len` bytes at `data` stay readable and unchanged while the result is in use.
    #[inline]
    pub const unsafe fn from_raw(data: *const u8, len: usize) -> Str {
        Str { data, len }
    }

    pub const fn from_static(text: &'static str) -> Str {
        Str { data: text.as_ptr(), len: text.len() }
    }

    #[inline]
    pub fn data(self) -> Address {
        self.data.cast_mut()
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        // SAFETY: the invariant.
        if self.len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.data, self.len) } }
    }

    /// Go's `s[range]`, which shares the bytes.
    #[inline]
    pub fn substring(self, range: Range<usize>) -> Str {
        let part = &self[range];
        if part.is_empty() { Str::EMPTY } else { Str { data: part.as_ptr(), len: part.len() } }
    }
}

impl Deref for Str {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

/// A Go slice. Invariant: `len <= cap`, and `cap` initialised elements lie at `data`, which may be nil if there are
/// none. Code that learns the element type at run time uses `Slice<u8>` and reads only the header.
#[repr(C)]
#[derive(Debug)]
pub struct Slice<T = u8> {
    data: *mut T,
    len: usize,
    cap: usize,
}

impl<T> Clone for Slice<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slice<T> {}

impl<T> Slice<T> {
    pub const NIL: Slice<T> = Slice { data: ptr::null_mut(), len: 0, cap: 0 };

    /// # Safety
    /// The parts satisfy the invariant while the result is in use.
    #[inline]
    pub const unsafe fn from_raw(data: *mut T, len: usize, cap: usize) -> Self {
        Slice { data, len, cap }
    }

    #[inline]
    pub fn data(self) -> *mut T {
        self.data
    }

    #[inline]
    pub fn cap(self) -> usize {
        self.cap
    }

    /// The length, without making a Rust slice of the elements.
    #[inline]
    pub fn length(self) -> usize {
        self.len
    }

    /// Go's `s[:len]`.
    #[inline]
    pub fn with_len(self, len: usize) -> Self {
        assert!(len <= self.cap, "a slice's length is within its capacity");
        Slice { len, ..self }
    }

    /// # Safety
    /// While the result is in use, nothing else reads these elements: Go slices and strings may overlap.
    #[inline]
    pub unsafe fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: the invariant, and the caller's promise.
        if self.len == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(self.data, self.len) } }
    }
}

impl<T> Deref for Slice<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the invariant.
        if self.len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.data, self.len) } }
    }
}

/// A Go interface value, empty or not. `data` is the value if its type is pointer-shaped, and else points to it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Any {
    pub ty: Option<Type>,
    pub data: Address,
}

impl Any {
    pub const NIL: Any = Any { ty: None, data: ptr::null_mut() };

    /// Where the dynamic value lies, which may be inside `self`.
    #[inline]
    pub fn value(&self) -> *const u8 {
        match self.ty {
            Some(ty) if ty.pointer_shaped => (&raw const self.data).cast(),
            _ => self.data,
        }
    }
}

/// A Rust type with the layout of a Go one, so that Rust code can allocate slices of it.
///
/// # Safety
/// `descriptor` has this type's size and pointers, and all-zero bytes are a valid value.
pub unsafe trait Element: Copy {
    fn descriptor() -> Type;
}

macro_rules! elements {
    ($($rust:ty => $kind:ident),*) => {$(
        // SAFETY: each pair below has one layout.
        unsafe impl Element for $rust {
            #[inline]
            fn descriptor() -> Type {
                TypeDesc::shape(Kind::$kind)
            }
        }
    )*};
}

elements!(u8 => Uint8, u16 => Uint16, u32 => Uint32, u64 => Uint64, usize => Uintptr, i32 => Int32, i64 => Int64);
elements!(f64 => Float64, Str => String, Any => Interface, Address => UnsafePointer);

const _: () = assert!(size_of::<Str>() == 16 && size_of::<Slice>() == 24 && size_of::<Any>() == 16);
