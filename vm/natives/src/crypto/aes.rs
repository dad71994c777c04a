//! AES, and its modes CTR and GCM.
//!
//! Only assembly reads Go's arrays of round keys, and GCM's table of products, so their layout is ours. The first hold just
//! the key, since the `aes` crate keeps its schedule to itself. The second holds just the key of the hash.

use std::cell::Cell;

use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use aes::{Aes128Dec, Aes128Enc, Aes192Dec, Aes192Enc, Aes256Dec, Aes256Enc};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use goesc_runtime::Items;

use crate::{Cells, Env, Native, natives};

const BLOCK: usize = 16;
type Block = [u8; BLOCK];
/// The start of an array of round keys, with room for the longest key.
type Schedule = Cell<[u8; 32]>;

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "storeKey" => |key: Items, schedule: &Schedule| {
            schedule.set(std::array::from_fn(|at| key.get(at).copied().unwrap_or(0)));
        },
        "encryptBlockAsm" => |rounds: usize, key: &Schedule, to: &Cell<Block>, from: &Cell<Block>| {
            to.set(Encryptor::new(rounds, key.get()).block(from.get()));
        },
        "decryptBlockAsm" => decrypt_block,
        "ctrBlocks1Asm" => count_blocks::<BLOCK>,
        "ctrBlocks2Asm" => count_blocks::<{ 2 * BLOCK }>,
        "ctrBlocks4Asm" => count_blocks::<{ 4 * BLOCK }>,
        "ctrBlocks8Asm" => count_blocks::<{ 8 * BLOCK }>,
    )
}

pub fn find_gcm(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "gcmAesInit" => |hash_key: &Cell<Block>, schedule: Items<u32>| {
            hash_key.set(Encryptor::of_schedule(&schedule).block([0; BLOCK]));
        },
        "gcmAesData" => |hash_key: &Cell<Block>, data: Items, tag: &Cell<Block>| authenticate(hash_key, &data, tag),
        "gcmAesEnc" => gcm_encrypt,
        "gcmAesDec" => gcm_decrypt,
        "gcmAesFinish" => gcm_finish,
    )
}

enum Encryptor {
    Short(Aes128Enc),
    Medium(Aes192Enc),
    Long(Aes256Enc),
}

/// A cipher whose key is the start of `key`.
fn keyed<Cipher: KeyInit>(key: [u8; 32]) -> Cipher {
    Cipher::new_from_slice(&key[..Cipher::key_size()]).expect("the key has the cipher's size")
}

impl Encryptor {
    fn new(rounds: usize, key: [u8; 32]) -> Self {
        match rounds {
            10 => Self::Short(keyed(key)),
            12 => Self::Medium(keyed(key)),
            _ => Self::Long(keyed(key)),
        }
    }

    /// A schedule has four words for each round, and four more.
    fn of_schedule(schedule: &[u32]) -> Self {
        Self::new(schedule.len() / 4 - 1, std::array::from_fn(|at| schedule[at / 4].to_ne_bytes()[at % 4]))
    }

    fn blocks(&self, blocks: &mut [Block]) {
        let blocks = aes::Block::cast_slice_from_core_mut(blocks);
        match self {
            Self::Short(cipher) => cipher.encrypt_blocks(blocks),
            Self::Medium(cipher) => cipher.encrypt_blocks(blocks),
            Self::Long(cipher) => cipher.encrypt_blocks(blocks),
        }
    }

    fn block(&self, mut block: Block) -> Block {
        self.blocks(std::slice::from_mut(&mut block));
        block
    }

    /// XORs `text` with the encryptions of `counter(0)`, `counter(1)` and so on.
    fn apply_key_stream(&self, text: &mut [u8], counter: impl Fn(usize) -> u128) {
        const BATCH: usize = 64;
        let mut buffer = [[0; BLOCK]; BATCH];
        for (batch, part) in text.chunks_mut(BATCH * BLOCK).enumerate() {
            let stream = &mut buffer[..part.len().div_ceil(BLOCK)];
            stream.iter_mut().zip(batch * BATCH..).for_each(|(block, index)| *block = counter(index).to_be_bytes());
            self.blocks(stream);
            xor_into(part, stream.as_flattened());
        }
    }
}

fn xor_into(text: &mut [u8], mask: &[u8]) {
    text.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
}

fn decrypt_block(rounds: usize, key: &Schedule, to: &Cell<Block>, from: &Cell<Block>) {
    let mut block = from.get().into();
    match rounds {
        10 => keyed::<Aes128Dec>(key.get()).decrypt_block(&mut block),
        12 => keyed::<Aes192Dec>(key.get()).decrypt_block(&mut block),
        _ => keyed::<Aes256Dec>(key.get()).decrypt_block(&mut block),
    }
    to.set(block.into());
}

fn count_blocks<const BYTES: usize>(
    rounds: usize,
    key: &Schedule,
    to: &Cell<[u8; BYTES]>,
    from: &Cell<[u8; BYTES]>,
    low: u64,
    high: u64,
) {
    let (first, mut text) = (u128::from(high) << 64 | u128::from(low), from.get());
    Encryptor::new(rounds, key.get()).apply_key_stream(&mut text, |index| first.wrapping_add(index as u128));
    to.set(text);
}

/// Carries on the hash whose value so far is `tag`. The last block of `data` is padded with zeros.
fn authenticate(hash_key: &Cell<Block>, data: &[u8], tag: &Cell<Block>) {
    if data.is_empty() {
        return;
    }
    // The hash XORs each block into its value, so one that starts at zero catches up by way of its first block.
    let (first, rest) = data.split_at(data.len().min(BLOCK));
    let mut start = tag.get();
    xor_into(&mut start, first);
    let mut hash = GHash::new(&hash_key.get().into());
    hash.update_padded(&start);
    hash.update_padded(rest);
    tag.set(hash.finalize().into());
}

/// The block `first` masks the tag, and the text takes those after it. Only their last 32 bits count up.
fn apply_gcm_stream(schedule: &[u32], first: Block, text: &mut [u8]) {
    let first = u128::from_be_bytes(first);
    let counter =
        |index: usize| first >> 32 << 32 | u128::from((first as u32).wrapping_add(index as u32).wrapping_add(1));
    Encryptor::of_schedule(schedule).apply_key_stream(text, counter);
}

fn gcm_encrypt(
    hash_key: &Cell<Block>,
    to: Cells,
    from: Cells,
    first: &Cell<Block>,
    tag: &Cell<Block>,
    key: Items<u32>,
) {
    // SAFETY: the key, the counter and the tag are private to package gcm, so the text holds none of them.
    let text = unsafe { to.fill_from(from) };
    apply_gcm_stream(&key, first.get(), text);
    authenticate(hash_key, text, tag);
}

fn gcm_decrypt(
    hash_key: &Cell<Block>,
    to: Cells,
    from: Cells,
    first: &Cell<Block>,
    tag: &Cell<Block>,
    key: Items<u32>,
) {
    // SAFETY: as in `gcm_encrypt`.
    let text = unsafe { to.fill_from(from) };
    authenticate(hash_key, text, tag);
    apply_gcm_stream(&key, first.get(), text);
}

fn gcm_finish(hash_key: &Cell<Block>, mask: &Cell<Block>, tag: &Cell<Block>, text_bytes: u64, data_bytes: u64) {
    let lengths = u128::from(data_bytes * 8) << 64 | u128::from(text_bytes * 8);
    authenticate(hash_key, &lengths.to_be_bytes(), tag);
    let mut masked = tag.get();
    xor_into(&mut masked, &mask.get());
    tag.set(masked);
}
