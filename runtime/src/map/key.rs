//! The forms in which a key is passed. Each operation is compiled once for each, and all forms of one key hash alike.

use super::layout::{KeyClass, MapType};
use crate::compare::{self, Uncomparable, bytes, equal_bytes, hash_bytes, hash_word};
use crate::types::Kind;
use crate::value::{Address, copy_value};
use crate::views::Text;

/// The callers of these methods promise that the key has the map's key type, and that `slot` is one of its slots.
pub trait Key: Copy {
    /// Roughly how much hashing it goes through.
    fn bytes(self, ty: &MapType) -> usize;

    /// # Safety
    /// See the trait.
    unsafe fn hash(self, ty: &MapType, seed: u64, random: &mut fastrand::Rng) -> Result<u64, Uncomparable>;

    /// # Safety
    /// See the trait.
    unsafe fn is_in(self, ty: &MapType, slot: Address) -> bool;

    /// # Safety
    /// See the trait.
    unsafe fn store(self, ty: &MapType, slot: Address);
}

macro_rules! keys_by_value {
    ($($ty:ty: |$key:ident, $seed:ident| $hash:expr, |$other:ident| $equal:expr, $bytes:expr;)*) => {$(
        impl Key for $ty {
            #[inline(always)]
            fn bytes(self, _: &MapType) -> usize {
                let $key = self;
                $bytes
            }

            #[inline(always)]
            unsafe fn hash(self, _: &MapType, $seed: u64, _: &mut fastrand::Rng) -> Result<u64, Uncomparable> {
                let $key = self;
                Ok($hash)
            }

            #[inline(always)]
            unsafe fn is_in(self, _: &MapType, slot: Address) -> bool {
                // SAFETY: a slot starts with its key.
                let ($key, $other) = (self, unsafe { slot.cast::<Self>().read_unaligned() });
                $equal
            }

            #[inline(always)]
            unsafe fn store(self, _: &MapType, slot: Address) {
                // SAFETY: a slot starts with its key.
                unsafe { slot.cast::<Self>().write_unaligned(self) }
            }
        }
    )*};
}

keys_by_value! {
    u64: |key, seed| hash_word(key, seed), |other| key == other, size_of_val(&key);
    u32: |key, seed| hash_word(key.into(), seed), |other| key == other, size_of_val(&key);
    Text<'_>: |key, seed| hash_bytes(&key, seed), |other| equal_bytes(&key, &other), key.len();
}

/// A key of any type, by its address.
#[derive(Clone, Copy)]
pub struct Indirect(pub *const u8);

impl Key for Indirect {
    #[inline(always)]
    fn bytes(self, ty: &MapType) -> usize {
        ty.key.size
    }

    #[inline(always)]
    unsafe fn hash(self, ty: &MapType, seed: u64, random: &mut fastrand::Rng) -> Result<u64, Uncomparable> {
        // SAFETY: the class describes the key.
        unsafe {
            match ty.class {
                KeyClass::Word => self.0.cast::<u64>().read_unaligned().hash(ty, seed, random),
                KeyClass::HalfWord => self.0.cast::<u32>().read_unaligned().hash(ty, seed, random),
                KeyClass::String => self.0.cast::<Text>().read().hash(ty, seed, random),
                KeyClass::Other if ty.plain_key => Ok(hash_bytes(bytes(self.0, ty.key.size), seed)),
                KeyClass::Other if ty.key.kind == Kind::Interface => {
                    compare::hash_interface(ty.key, &*self.0.cast(), seed, random)
                }
                KeyClass::Other => compare::hash(ty.key, self.0, seed, random),
            }
        }
    }

    #[inline(always)]
    unsafe fn is_in(self, ty: &MapType, slot: Address) -> bool {
        // SAFETY: both are keys. Both have been hashed, so neither holds an uncomparable value.
        unsafe {
            match ty.plain_key {
                true => equal_bytes(bytes(self.0, ty.key.size), bytes(ty.key_in(slot), ty.key.size)),
                false if ty.key.kind == Kind::Interface => {
                    compare::equal_interfaces(*self.0.cast(), *slot.cast()) == Ok(true)
                }
                false => compare::equal(ty.key, self.0, ty.key_in(slot)) == Ok(true),
            }
        }
    }

    #[inline(always)]
    unsafe fn store(self, ty: &MapType, slot: Address) {
        // SAFETY: both are keys.
        unsafe { copy_value(self.0, ty.key_in(slot), ty.key.size) }
    }
}
