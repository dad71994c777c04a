//! Equality and hashing of values in memory, by their types' plans.
//!
//! Equal values hash alike. Interfaces can nest as deeply as the program likes, so neither walk recurses through
//! them without bound.

use std::hash::Hasher;

use foldhash::SharedSeed;
use foldhash::fast::FoldHasher;

use crate::types::{Comparand, Part, Type};
use crate::value::Any;
use crate::views::Text;

/// Past this depth a walk goes on from a work list, and not on the Rust stack.
const MAX_DEPTH: u32 = 200;

/// An interface held a value of this type, which cannot be compared or hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uncomparable(pub Type);

/// Go's `*a == *b`.
///
/// # Safety
/// Both addresses hold a `ty`, which is comparable.
#[inline]
pub unsafe fn equal(ty: Type, a: *const u8, b: *const u8) -> Result<bool, Uncomparable> {
    // SAFETY: the caller's promise.
    unsafe {
        match (plain_bytes(ty, a), plain_bytes(ty, b)) {
            (Some(a), Some(b)) => Ok(equal_bytes(a, b)),
            _ => equal_by_plan(ty, a, b),
        }
    }
}

/// The bytes that alone decide what a value equals, if there are such: those of an integer or of a string, say.
#[inline(always)]
unsafe fn plain_bytes<'a>(ty: Type, value: *const u8) -> Option<&'a [u8]> {
    let [Comparand { offset, part }] = *ty.plan else { return None };
    // SAFETY: the plan describes the value.
    unsafe {
        match part {
            Part::Bytes(size) => Some(bytes(value.add(offset), size)),
            Part::String => Some((*value.add(offset).cast::<Text>()).as_bytes()),
            _ => None,
        }
    }
}

#[inline(never)]
unsafe fn equal_by_plan(ty: Type, a: *const u8, b: *const u8) -> Result<bool, Uncomparable> {
    let mut postponed = Vec::new();
    let mut next = Some((ty, a, b));
    while let Some((ty, a, b)) = next {
        // SAFETY: the caller's promise, which extends to what the values hold.
        if !unsafe { equal_within(ty, a, b, 0, &mut postponed) }? {
            return Ok(false);
        }
        next = postponed.pop();
    }
    Ok(true)
}

/// Go's `a == b` for interfaces.
///
/// # Safety
/// Both are valid interface values.
#[inline]
pub unsafe fn equal_interfaces(a: Any, b: Any) -> Result<bool, Uncomparable> {
    match dynamic_type(&a, &b)? {
        Verdict::Is(equal) => Ok(equal),
        // SAFETY: both hold a `ty`.
        Verdict::Compare(ty) => unsafe { equal(ty, a.data, b.data) },
    }
}

enum Verdict {
    Is(bool),
    /// The data words point to values of this type.
    Compare(Type),
}

#[inline(always)]
fn dynamic_type(a: &Any, b: &Any) -> Result<Verdict, Uncomparable> {
    match a.ty {
        _ if a.ty != b.ty => Ok(Verdict::Is(false)),
        None => Ok(Verdict::Is(true)),
        Some(ty) if !ty.comparable => Err(Uncomparable(ty)),
        Some(ty) if ty.pointer_shaped => Ok(Verdict::Is(a.data == b.data || ty.plan.is_empty())),
        Some(ty) => Ok(Verdict::Compare(ty)),
    }
}

unsafe fn equal_within(
    ty: Type,
    a: *const u8,
    b: *const u8,
    depth: u32,
    postponed: &mut Vec<(Type, *const u8, *const u8)>,
) -> Result<bool, Uncomparable> {
    if depth == MAX_DEPTH {
        postponed.push((ty, a, b));
        return Ok(true);
    }
    for step in &ty.plan {
        // SAFETY: the plan describes both values.
        let same = unsafe {
            let (a, b) = (a.add(step.offset), b.add(step.offset));
            match step.part {
                Part::Bytes(size) => equal_bytes(bytes(a, size), bytes(b, size)),
                Part::Float32 => *a.cast::<f32>() == *b.cast::<f32>(),
                Part::Float64 => *a.cast::<f64>() == *b.cast::<f64>(),
                Part::String => equal_bytes(&*a.cast::<Text>(), &*b.cast::<Text>()),
                Part::Interface => {
                    let (a, b) = (&*a.cast::<Any>(), &*b.cast::<Any>());
                    match dynamic_type(a, b)? {
                        Verdict::Is(equal) => equal,
                        Verdict::Compare(ty) => equal_within(ty, a.data, b.data, depth + 1, postponed)?,
                    }
                }
                Part::Values(ty, count) => {
                    for offset in (0..count).map(|i| i * ty.size) {
                        if !equal_within(ty, a.add(offset), b.add(offset), depth + 1, postponed)? {
                            return Ok(false);
                        }
                    }
                    true
                }
            }
        };
        if !same {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `a == b`, without a call for the short strings that most keys are.
#[inline(always)]
pub fn equal_bytes(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> (Option<&[u8; N]>, Option<&[u8; N]>) {
        (bytes.first_chunk(), bytes.last_chunk())
    }
    let len = a.len();
    len == b.len()
        && match len {
            0 => true,
            1..4 => a[0] == b[0] && a[len / 2] == b[len / 2] && a[len - 1] == b[len - 1],
            4..8 => ends::<4>(a) == ends::<4>(b),
            8..=16 => ends::<8>(a) == ends::<8>(b),
            17..=32 => ends::<16>(a) == ends::<16>(b),
            _ => a.as_ptr() == b.as_ptr() || a == b,
        }
}

#[inline(always)]
pub(crate) unsafe fn bytes<'a>(start: *const u8, size: usize) -> &'a [u8] {
    // SAFETY: the caller has the bytes from a plan.
    unsafe { std::slice::from_raw_parts(start, size) }
}

#[inline(always)]
fn hasher(seed: u64) -> FoldHasher<'static> {
    FoldHasher::with_seed(seed, SharedSeed::global_fixed())
}

#[inline(always)]
pub(crate) fn hash_word(word: u64, seed: u64) -> u64 {
    let mut hasher = hasher(seed);
    hasher.write_u64(word);
    hasher.finish()
}

#[inline(always)]
pub fn hash_bytes(bytes: &[u8], seed: u64) -> u64 {
    let mut hasher = hasher(seed);
    hasher.write(bytes);
    hasher.finish()
}

/// Hashes a value. Each NaN hashes at random, so that many NaN keys do not collide.
///
/// # Safety
/// `value` holds a `ty`, which is comparable.
pub unsafe fn hash(ty: Type, value: *const u8, seed: u64, random: &mut fastrand::Rng) -> Result<u64, Uncomparable> {
    let mut walk = HashWalk { hash: seed, random, postponed: Vec::new() };
    let mut next = Some((ty, value));
    while let Some((ty, value)) = next {
        // SAFETY: the caller's promise, which extends to what the value holds.
        unsafe { walk.value(ty, value, 0) }?;
        next = walk.postponed.pop();
    }
    Ok(walk.hash)
}

/// The same for an interface, without a walk for the usual dynamic types.
///
/// # Safety
/// `any` is a valid interface value, of type `ty`.
#[inline]
pub(crate) unsafe fn hash_interface(
    ty: Type,
    any: &Any,
    seed: u64,
    random: &mut fastrand::Rng,
) -> Result<u64, Uncomparable> {
    // SAFETY: the caller's promise.
    unsafe {
        match any.ty.and_then(|dynamic| plain_bytes(dynamic, any.value())) {
            Some(bytes) => Ok(hash_bytes(bytes, hash_dynamic_type(any, seed))),
            None => hash(ty, std::ptr::from_ref(any).cast(), seed, random),
        }
    }
}

/// By the id and not the address, so that one seed gives one order in every run.
#[inline(always)]
fn hash_dynamic_type(any: &Any, seed: u64) -> u64 {
    hash_word(any.ty.map_or(0, |ty| u64::from(ty.id) + 1), seed)
}

struct HashWalk<'a> {
    hash: u64,
    random: &'a mut fastrand::Rng,
    postponed: Vec<(Type, *const u8)>,
}

impl HashWalk<'_> {
    unsafe fn value(&mut self, ty: Type, value: *const u8, depth: u32) -> Result<(), Uncomparable> {
        if depth == MAX_DEPTH {
            self.postponed.push((ty, value));
            return Ok(());
        }
        for step in &ty.plan {
            // SAFETY: the plan describes the value.
            unsafe {
                let at = value.add(step.offset);
                match step.part {
                    Part::Bytes(size) => self.hash = hash_bytes(bytes(at, size), self.hash),
                    Part::Float32 => self.float((*at.cast::<f32>()).into()),
                    Part::Float64 => self.float(*at.cast::<f64>()),
                    Part::String => self.hash = hash_bytes(&*at.cast::<Text>(), self.hash),
                    Part::Interface => self.interface(&*at.cast::<Any>(), depth)?,
                    Part::Values(ty, count) => {
                        (0..count).try_for_each(|i| self.value(ty, at.add(i * ty.size), depth + 1))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn float(&mut self, value: f64) {
        // Adding zero turns -0 into +0.
        let word = if value.is_nan() { self.random.u64(..) } else { (value + 0.0).to_bits() };
        self.hash = hash_word(word, self.hash);
    }

    unsafe fn interface(&mut self, any: &Any, depth: u32) -> Result<(), Uncomparable> {
        self.hash = hash_dynamic_type(any, self.hash);
        match any.ty {
            None => Ok(()),
            Some(ty) if !ty.comparable => Err(Uncomparable(ty)),
            // SAFETY: the interface holds a `ty`.
            Some(ty) => unsafe { self.value(ty, any.value(), depth + 1) },
        }
    }
}
