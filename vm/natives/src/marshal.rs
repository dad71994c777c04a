//! Turns a typed Rust function into a uniform one over words.
//!
//! ```
//! use goesc_natives::{Env, Native, natives};
//! use goesc_runtime::{OutOfMemory, Str, Text};
//!
//! fn count(text: Text, byte: u8) -> (usize, bool) {
//!     (text.iter().filter(|&&b| b == byte).count(), text.is_empty())
//! }
//! fn upper(env: &mut Env, text: Text) -> Result<Str, OutOfMemory> {
//!     env.string(text.to_ascii_uppercase())
//! }
//! fn find(name: &str) -> Option<Native<Env>> {
//!     natives!(name, "count" => count, "Upper" => upper)
//! }
//! assert_eq!(find("count").map(|native| (native.parameter_words, native.result_words)), Some((3, 2)));
//! ```
//!
//! An argument that is a view lasts only for the call, so a native can't keep it:
//!
//! ```compile_fail
//! use goesc_natives::{Env, Native, natives};
//! use goesc_runtime::Text;
//!
//! fn keep(_: Text<'static>) {}
//! fn find(name: &str) -> Option<Native<Env>> {
//!     natives!(name, "keep" => keep)
//! }
//! ```
//!
//! A native that follows a bare address is an `unsafe fn`. Its row is a closure that calls it, and says there why the
//! Go declaration makes that sound.

use std::cell::Cell;

use goesc_runtime::{Any, Dynamic, Items, OutOfMemory, Slice, Str, Text, Type};

use crate::Cells;

/// What a native may take before its Go arguments.
pub trait Context {
    /// Why a native did not return to its caller.
    type Fault: From<OutOfMemory>;
}

/// Reads all the arguments before it writes any result, so the two may share a buffer.
/// The caller promises that the words are valid values of the Go declaration's types.
/// It returns roughly how many bytes it went through, which the goroutine is charged for.
pub type Call<C> =
    unsafe fn(context: &mut C, arguments: *const u64, results: *mut u64) -> Result<usize, <C as Context>::Fault>;

/// A native that may use a context of type `C`.
pub struct Native<C: Context> {
    pub call: Call<C>,
    pub parameter_words: usize,
    pub result_words: usize,
    /// A native that takes no context cannot allocate.
    pub takes_context: bool,
}

impl<C: Context> Native<C> {
    /// The work of `natives!`: `call` runs `_function`, which is here for its type.
    pub fn new<F: Callable<C, Signature>, Signature>(_function: F, call: Call<C>) -> Self {
        let (parameter_words, result_words) = (F::PARAMETER_WORDS, F::RESULT_WORDS);
        Native { call, parameter_words, result_words, takes_context: F::TAKES_CONTEXT }
    }
}

/// Looks a name up among `"GoName" => function` pairs. It is a `match`, so nothing is built at start-up.
#[macro_export]
macro_rules! natives {
    ($name:expr, $($go:pat => $function:expr),* $(,)?) => {
        match $name {
            $($go => Some($crate::Native::new($function, |context, arguments, results| {
                let function = $function;
                // SAFETY: the promise of whoever calls `Native::call`.
                #[allow(unused_unsafe, reason = "the whole list may be in an unsafe block")]
                unsafe { $crate::Callable::call_with(function, context, arguments, results) }
            })),)*
            _ => None,
        }
    };
}

/// A type that a native may be given.
pub trait Argument {
    /// The same type, with each lifetime in it cut down to that of the call.
    type During<'call>;
}

/// A value as the VM's registers hold it.
pub trait Words: Argument + Sized {
    const COUNT: usize;

    /// # Safety
    /// `COUNT` words at `words` are a valid value.
    unsafe fn read(words: *const u64) -> Self;

    /// # Safety
    /// There is room for `COUNT` words.
    unsafe fn write(self, words: *mut u64);

    /// The size of the text or the elements that it refers to.
    #[inline(always)]
    fn bytes(&self) -> usize {
        0
    }
}

macro_rules! scalars {
    ($($ty:ty),* : |$word:ident| $decode:expr, |$value:ident| $encode:expr) => {$(
        impl Argument for $ty {
            type During<'call> = $ty;
        }

        impl Words for $ty {
            const COUNT: usize = 1;

            #[inline(always)]
            unsafe fn read(words: *const u64) -> Self {
                // SAFETY: the caller's promise.
                let $word = unsafe { words.read() };
                $decode
            }

            #[inline(always)]
            unsafe fn write(self, words: *mut u64) {
                let $value = self;
                // SAFETY: the caller's promise.
                unsafe { words.write($encode) }
            }
        }
    )*};
}

scalars!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize: |word| word as _, |value| value as _);
scalars!(bool: |word| word != 0, |value| value.into());
scalars!(f32: |word| f32::from_bits(word as u32), |value| value.to_bits().into());
scalars!(f64: |word| f64::from_bits(word), |value| value.to_bits());

/// For types whose registers are the same words as their memory.
macro_rules! whole_words {
    ($([$($generics:tt)*] $ty:ty as $during:ty $(=> $bytes:expr)?;)*) => {$(
        impl<$($generics)*> Argument for $ty {
            type During<'call> = $during;
        }

        impl<$($generics)*> Words for $ty {
            const COUNT: usize = size_of::<Self>() / size_of::<u64>();

            #[inline(always)]
            unsafe fn read(words: *const u64) -> Self {
                // SAFETY: the caller's promise.
                unsafe { words.cast::<Self>().read() }
            }

            #[inline(always)]
            unsafe fn write(self, words: *mut u64) {
                // SAFETY: the caller's promise.
                unsafe { words.cast::<Self>().write(self) }
            }

            $(#[inline(always)]
            fn bytes(&self) -> usize {
                $bytes(*self)
            })?
        }
    )*};
}

whole_words! {
    [] Str as Str => Str::len;
    [] Text<'_> as Text<'call> => |text: Text| text.len();
    [T] Slice<T> as Slice<T> => |items: Slice<T>| items.len() * size_of::<T>();
    [T: Argument] Items<'_, T> as Items<'call, T::During<'call>> => |items: Items<T>| size_of_val(&*items);
    [T: 'static + Copy] Cells<'_, T> as Cells<'call, T> => |cells: Cells<T>| size_of_val(&*cells);
    // A Go pointer that is never nil, to a variable that starts with a `T`.
    [T: 'static] &Cell<T> as &'call Cell<T>;
    [] Any as Any;
    [] Dynamic<'_> as Dynamic<'call>;
    [] Type as Type;
    [] Option<Type> as Option<Type>;
    [T] *mut T as *mut T;
    [T] *const T as *const T;
}

/// The result of a native whose work isn't the size of its arguments and results, such as a search that ends early.
pub struct Metered<T> {
    pub value: T,
    pub bytes: usize,
}

/// What a native may return: a value or a tuple of them, which may be `Metered` and may be in a `Result`.
pub trait Results<Fault> {
    type Values: Words;

    /// `given` is the size of the arguments.
    fn into_values(self, given: usize) -> Result<Metered<Self::Values>, Fault>;
}

impl<T: Words, Fault> Results<Fault> for T {
    type Values = T;

    #[inline(always)]
    fn into_values(self, given: usize) -> Result<Metered<T>, Fault> {
        Ok(Metered { bytes: given + self.bytes(), value: self })
    }
}

impl<T: Words, Fault> Results<Fault> for Metered<T> {
    type Values = T;

    #[inline(always)]
    fn into_values(self, _: usize) -> Result<Metered<T>, Fault> {
        Ok(self)
    }
}

impl<T: Results<Fault>, E: Into<Fault>, Fault> Results<Fault> for Result<T, E> {
    type Values = T::Values;

    #[inline(always)]
    fn into_values(self, given: usize) -> Result<Metered<T::Values>, Fault> {
        self.map_err(E::into)?.into_values(given)
    }
}

/// A function that can be a native. `Signature` only keeps the implementations apart.
pub trait Callable<C: Context, Signature> {
    const PARAMETER_WORDS: usize;
    const RESULT_WORDS: usize;
    const TAKES_CONTEXT: bool;

    /// # Safety
    /// As for `Native::call`.
    unsafe fn call_with(self, context: &mut C, arguments: *const u64, results: *mut u64) -> Result<usize, C::Fault>;
}

macro_rules! callable {
    ($takes_context:literal, $signature:ty, [$($context_type:ty)?], |$context:pat_param| [$($passed:ident)?], $($value:ident: $ty:ident),*) => {
        impl<C: Context, F, R: Results<C::Fault>, $($ty: Words),*> Callable<C, $signature> for F
        where
            F: FnOnce($($context_type,)? $($ty),*) -> R,
            F: for<'call> FnOnce($($context_type,)? $($ty::During<'call>),*) -> R,
        {
            const PARAMETER_WORDS: usize = <($($ty,)*)>::COUNT;
            const RESULT_WORDS: usize = R::Values::COUNT;
            const TAKES_CONTEXT: bool = $takes_context;

            #[inline(always)]
            unsafe fn call_with(self, $context: &mut C, arguments: *const u64, results: *mut u64) -> Result<usize, C::Fault> {
                // SAFETY: the caller's promise.
                let ($($value,)*) = unsafe { <($($ty,)*)>::read(arguments) };
                let given = 0 $(+ $value.bytes())*;
                let Metered { value, bytes } = self($($passed,)? $($value),*).into_values(given)?;
                // SAFETY: the caller's promise.
                unsafe { value.write(results) };
                Ok(bytes)
            }
        }
    };
}

macro_rules! arities {
    () => { arities!(@one); };
    ($first:ident: $first_ty:ident $(, $value:ident: $ty:ident)*) => {
        arities!(@one $first: $first_ty $(, $value: $ty)*);
        arities!($($value: $ty),*);
    };
    (@one $($value:ident: $ty:ident),*) => {
        impl<$($ty: Argument),*> Argument for ($($ty,)*) {
            type During<'call> = ($($ty::During<'call>,)*);
        }

        #[allow(unused, clippy::unused_unit, reason = "the last field's step, and the empty tuple")]
        impl<$($ty: Words),*> Words for ($($ty,)*) {
            const COUNT: usize = 0 $(+ $ty::COUNT)*;

            #[inline(always)]
            unsafe fn read(mut words: *const u64) -> Self {
                // SAFETY: the caller's promise covers each field.
                $(let $value = unsafe { $ty::read(words) }; words = words.wrapping_add($ty::COUNT);)*
                ($($value,)*)
            }

            #[inline(always)]
            unsafe fn write(self, mut words: *mut u64) {
                let ($($value,)*) = self;
                // SAFETY: the caller's promise covers each field.
                $(unsafe { $value.write(words) }; words = words.wrapping_add($ty::COUNT);)*
            }

            #[inline(always)]
            fn bytes(&self) -> usize {
                let ($($value,)*) = self;
                0 $(+ $value.bytes())*
            }
        }

        callable!(false, fn($($ty),*), [], |_| [], $($value: $ty),*);
        callable!(true, (fn($($ty),*),), [&mut C], |context| [context], $($value: $ty),*);
    };
}

arities!(a: T0, b: T1, c: T2, d: T3, e: T4, f: T5, g: T6, h: T7, i: T8, j: T9);
