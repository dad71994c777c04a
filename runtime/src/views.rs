//! Go values that Rust may read for a while. Each has the layout of its header, and says how long that stays valid.

use std::marker::PhantomData;
use std::ops::{Deref, Range};

use crate::value::{Any, Slice, Str};

/// A Go string. Invariant: its bytes are readable and unchanged for `'a`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text<'a>(Str, PhantomData<&'a [u8]>);

impl<'a> Text<'a> {
    pub const EMPTY: Text<'static> = Text(Str::EMPTY, PhantomData);

    /// # Safety
    /// The invariant holds.
    #[inline(always)]
    pub unsafe fn new(header: Str) -> Self {
        Text(header, PhantomData)
    }

    #[inline(always)]
    pub fn header(self) -> Str {
        self.0
    }

    #[inline(always)]
    pub fn as_bytes(self) -> &'a [u8] {
        // SAFETY: the invariant.
        if self.0.is_empty() { &[] } else { unsafe { std::slice::from_raw_parts(self.0.data(), self.0.len()) } }
    }

    /// Go's `s[range]`, which shares the bytes.
    #[inline]
    pub fn substring(self, range: Range<usize>) -> Text<'a> {
        let part = &self.as_bytes()[range];
        if part.is_empty() { Text::EMPTY } else { part.into() }
    }
}

impl<'a> From<&'a [u8]> for Text<'a> {
    #[inline(always)]
    fn from(bytes: &'a [u8]) -> Self {
        Text(Str::new(bytes.as_ptr(), bytes.len()), PhantomData)
    }
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        text.as_bytes().into()
    }
}

impl Deref for Text<'_> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

/// A Go slice. Invariant: for `'a`, as many initialised elements as its capacity says are there, and only Rust code
/// that has this view changes them.
#[repr(transparent)]
pub struct Items<'a, T = u8>(Slice<T>, PhantomData<&'a ()>);

impl<T> Clone for Items<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Items<'_, T> {}

impl<T> Items<'_, T> {
    /// # Safety
    /// The invariant holds.
    #[inline(always)]
    pub unsafe fn new(header: Slice<T>) -> Self {
        Items(header, PhantomData)
    }

    /// A slice that lasts as long as the process. An empty one is nil.
    pub fn leak(items: Vec<T>) -> Self {
        let (len, data) = (items.len(), items.leak().as_mut_ptr());
        Items(if len == 0 { Slice::NIL } else { Slice::new(data, len, len) }, PhantomData)
    }

    #[inline(always)]
    pub fn header(self) -> Slice<T> {
        self.0
    }

    /// # Safety
    /// While the result is in use, nothing else reads these elements: Go slices and strings may overlap.
    #[inline(always)]
    pub unsafe fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: the invariant, and the caller's promise.
        unsafe { self.0.as_mut_slice() }
    }
}

impl<T> Deref for Items<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the invariant.
        if self.0.is_empty() { &[] } else { unsafe { std::slice::from_raw_parts(self.0.data(), self.0.len()) } }
    }
}

/// A Go interface value. Invariant: its data word goes with its type, and all that it leads to is alive for `'a`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Dynamic<'a>(Any, PhantomData<&'a ()>);

impl Dynamic<'_> {
    /// # Safety
    /// The invariant holds.
    #[inline(always)]
    pub unsafe fn new(words: Any) -> Self {
        Dynamic(words, PhantomData)
    }
}

impl Deref for Dynamic<'_> {
    type Target = Any;

    #[inline(always)]
    fn deref(&self) -> &Any {
        &self.0
    }
}
