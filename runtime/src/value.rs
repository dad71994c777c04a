//! The values of more than one word, as they lie in Go's memory.
//!
//! They are only headers, which safe code can make and keep but not follow: the memory goes at a collection, or with
//! its frame. To read one, turn it into a view, which has a lifetime.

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

/// The header of a Go `string`. `data` may be nil if it is empty.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Str {
    data: *const u8,
    len: usize,
}

impl Str {
    pub const EMPTY: Str = Str::new(ptr::null(), 0);

    #[inline]
    pub const fn new(data: *const u8, len: usize) -> Str {
        Str { data, len }
    }

    pub const fn from_static(text: &'static str) -> Str {
        Str::new(text.as_ptr(), text.len())
    }

    #[inline]
    pub fn data(self) -> Address {
        self.data.cast_mut()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

/// The header of a Go slice. `data` may be nil if it has no capacity. Code that learns the element type at run time
/// uses `Slice<u8>`.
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
    pub const NIL: Slice<T> = Slice::new(ptr::null_mut(), 0, 0);

    #[inline]
    pub const fn new(data: *mut T, len: usize, cap: usize) -> Self {
        Slice { data, len, cap }
    }

    #[inline]
    pub fn data(self) -> *mut T {
        self.data
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn cap(self) -> usize {
        self.cap
    }

    /// Go's `s[:len]`.
    #[inline]
    pub fn with_len(self, len: usize) -> Self {
        assert!(len <= self.cap, "a slice's length is within its capacity");
        Slice { len, ..self }
    }

    /// # Safety
    /// While the result is in use, the elements are there and nothing else reads them.
    #[inline]
    pub unsafe fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: the caller's promise.
        if self.len == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(self.data, self.len) } }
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
