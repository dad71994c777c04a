//! Arithmetic on vectors of words, the least significant first, and XOR of bytes. Each returns the carry out of the top.

use std::cell::Cell;

use crate::{Cells, Env, Metered, Native, natives};

pub fn find_big(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "addVV" => |z: Cells<u64>, x: Cells<u64>, y: Cells<u64>| combine(&z, &x, &y, u64::carrying_add),
        "subVV" => |z: Cells<u64>, x: Cells<u64>, y: Cells<u64>| combine(&z, &x, &y, u64::borrowing_sub),
        "lshVU" => shift_left,
        "rshVU" => shift_right,
        "mulAddVWW" => multiply,
        "addMulVVWW" => |z: Cells<u64>, x: Cells<u64>, y: Cells<u64>, by: u64, carry: u64| {
            add_multiple(&z, &x, &y, by, carry)
        },
    )
}

pub fn find_bigmod(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "addMulVVW" => |z: Cells<u64>, x: Cells<u64>, by: u64| add_multiple(&z, &z, &x, by, 0),
        "addMulVVW1024" => accumulate::<16>,
        "addMulVVW1536" => accumulate::<24>,
        "addMulVVW2048" => accumulate::<32>,
    )
}

pub fn find_subtle(name: &str) -> Option<Native<Env>> {
    natives!(name,
        // SAFETY: XORBytes checks that all three are as long as that.
        "xorBytes" => |to: *mut u8, a: *const u8, b: *const u8, bytes: usize| unsafe { xor(to, a, b, bytes) },
    )
}

fn combine(z: &[Cell<u64>], x: &[Cell<u64>], y: &[Cell<u64>], step: impl Fn(u64, u64, bool) -> (u64, bool)) -> u64 {
    let mut carry = false;
    for ((z, x), y) in z.iter().zip(x).zip(y) {
        let word;
        (word, carry) = step(x.get(), y.get(), carry);
        z.set(word);
    }
    carry.into()
}

/// `z = x × by + carry`.
fn multiply(z: Cells<u64>, x: Cells<u64>, by: u64, mut carry: u64) -> u64 {
    for (z, x) in z.iter().zip(x.iter()) {
        let word;
        (word, carry) = x.get().carrying_mul(by, carry);
        z.set(word);
    }
    carry
}

/// `z = x + y × by + carry`.
#[inline(always)]
pub(super) fn add_multiple(z: &[Cell<u64>], x: &[Cell<u64>], y: &[Cell<u64>], by: u64, mut carry: u64) -> u64 {
    for ((z, x), y) in z.iter().zip(x).zip(y) {
        let word;
        (word, carry) = y.get().carrying_mul_add(by, x.get(), carry);
        z.set(word);
    }
    carry
}

/// `z += x × by`.
fn accumulate<const WORDS: usize>(z: &Cell<[u64; WORDS]>, x: &Cell<[u64; WORDS]>, by: u64) -> u64 {
    add_multiple(z.as_array_of_cells(), z.as_array_of_cells(), x.as_array_of_cells(), by, 0)
}

/// The two words `high` and `low` as one number, shifted right.
fn straddle(high: u64, low: u64, shift: u32) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> shift) as u64
}

/// It works downwards, since `z` may overlap `x` from above.
fn shift_left(z: Cells<u64>, x: Cells<u64>, shift: u32) -> u64 {
    let word = |at: usize| x[..z.len()].get(at).map_or(0, Cell::get);
    let out = straddle(0, word(z.len().wrapping_sub(1)), 64 - shift);
    (0..z.len()).rev().for_each(|at| z[at].set(straddle(word(at), word(at.wrapping_sub(1)), 64 - shift)));
    out
}

/// It works upwards, since `z` may overlap `x` from below.
fn shift_right(z: Cells<u64>, x: Cells<u64>, shift: u32) -> u64 {
    let word = |at: usize| x[..z.len()].get(at).map_or(0, Cell::get);
    let out = straddle(word(0), 0, shift);
    (0..z.len()).for_each(|at| z[at].set(straddle(word(at + 1), word(at), shift)));
    out
}

/// # Safety
/// Each address has that many bytes. `to` may be the same as either of the others.
unsafe fn xor(to: *mut u8, a: *const u8, b: *const u8, bytes: usize) -> Metered<()> {
    let whole = bytes - bytes % size_of::<u128>();
    // SAFETY: the caller's promise.
    unsafe {
        for at in (0..whole).step_by(size_of::<u128>()) {
            let [a, b] = [a, b].map(|from| from.add(at).cast::<u128>().read_unaligned());
            to.add(at).cast::<u128>().write_unaligned(a ^ b);
        }
        (whole..bytes).for_each(|at| to.add(at).write(a.add(at).read() ^ b.add(at).read()));
    }
    Metered { value: (), bytes }
}
