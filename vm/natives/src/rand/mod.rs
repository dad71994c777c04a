//! The generators of math/rand and math/rand/v2, whose seeded sequences are Go's.

mod ziggurat;

use goesc_runtime::Items;

use crate::{Env, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "seedTerms" => seed_terms,
        "stepPCG" => step_pcg,
        "fillChaCha8" => fill_chacha8,
        "normalLayer" => |index: u8| ziggurat::NORMAL.layer(index),
        "exponentialLayer" => |index: u8| ziggurat::EXPONENTIAL.layer(index),
    )
}

const TERMS: usize = 607;

/// The terms before the first output of math/rand's lagged Fibonacci generator, oldest first, for seed 1.
static SEED_ONE: [u64; TERMS] = include!("seed_one.in");

/// A seed's terms are a fixed state, masked by a stream that depends on the seed. So two seeds differ by their masks.
fn seed_terms(mut terms: Items<u64>, seed: i64) {
    // SAFETY: no other reference to the terms is in use.
    let terms = unsafe { terms.as_mut_slice() };
    for (step, (one, wanted)) in masks(1).zip(masks(seed)).take(TERMS).enumerate() {
        // The stream runs from term 333 towards the oldest, and wraps around.
        let at = (333 + TERMS - step) % TERMS;
        terms[at] = SEED_ONE[at] ^ one ^ wanted;
    }
}

/// Words made of three numbers each from Park and Miller's generator, after its first twenty.
fn masks(seed: i64) -> impl Iterator<Item = u64> {
    const MODULUS: u64 = (1 << 31) - 1;
    const INSTEAD_OF_ZERO: u64 = 89_482_311;
    let mut state = Some(seed.rem_euclid(MODULUS as i64) as u64).filter(|&state| state != 0).unwrap_or(INSTEAD_OF_ZERO);
    let mut word = move |count: u32| {
        (0..count).fold(0, |word: u64, _| {
            state = state * 48271 % MODULUS;
            word << 20 ^ state
        })
    };
    word(20);
    std::iter::repeat_with(move || word(3))
}

/// One step of Melissa O'Neill's 128-bit PCG with the DXSM output function: the new state's halves, and the output.
fn step_pcg(high: u64, low: u64) -> (u64, u64, u64) {
    const MULTIPLIER: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;
    const INCREMENT: u128 = 0x5851_F42D_4C95_7F2D_1405_7B7E_F767_814F;
    let state = (u128::from(high) << 64 | u128::from(low)).wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
    let (high, low) = ((state >> 64) as u64, state as u64);
    let mixed = (high ^ high >> 32).wrapping_mul(0xDA94_2042_E4DD_58B5);
    (high, low, (mixed ^ mixed >> 48).wrapping_mul(low | 1))
}

/// One chunk of ChaCha8Rand: four blocks, whose words are interleaved.
fn fill_chacha8(mut out: Items<u64>, key: Items<u64>, chunk: u32) {
    let key: [u32; 8] = std::array::from_fn(|i| (key[i / 2] >> (i % 2 * 32)) as u32);
    let blocks = [0, 1, 2, 3].map(|lane| chacha8_block(&key, 4 * chunk + lane));
    // SAFETY: the key has been copied, and no other reference to the output is in use.
    for (i, slot) in unsafe { out.as_mut_slice() }.iter_mut().enumerate() {
        let (word, lane) = (i / 2, i % 2 * 2);
        *slot = u64::from(blocks[lane][word]) | u64::from(blocks[lane + 1][word]) << 32;
    }
}

/// Unlike the cipher, the generator adds only the key back in at the end.
fn chacha8_block(key: &[u32; 8], counter: u32) -> [u32; 16] {
    let mut words = [0; 16];
    words[..4].copy_from_slice(&[*b"expa", *b"nd 3", *b"2-by", *b"te k"].map(u32::from_le_bytes));
    words[4..12].copy_from_slice(key);
    words[12] = counter;
    for round in 0..8 {
        for column in 0..4 {
            // Odd rounds mix diagonals.
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (column + row * (round % 2)) % 4);
            for (sum, addend, mixed, turn) in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)] {
                words[sum] = words[sum].wrapping_add(words[addend]);
                words[mixed] = (words[mixed] ^ words[sum]).rotate_left(turn);
            }
        }
    }
    words[4..12].iter_mut().zip(key).for_each(|(word, key)| *word = word.wrapping_add(*key));
    words
}
