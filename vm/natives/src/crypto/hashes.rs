//! The block functions of the hashes, and CRC-32. Each hash's `digest` struct starts with the state that is updated here.

use std::cell::Cell;

use goesc_runtime::Items;

use crate::{Env, Native, natives};

pub fn find_md5(name: &str) -> Option<Native<Env>> {
    natives!(name, "block" => |state: &Cell<[u32; 4]>, data: Items| absorb(state, data, md5::block_api::compress))
}

pub fn find_sha1(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "blockSHANI" => |state: &Cell<[u32; 5]>, data: Items| absorb(state, data, sha1::block_api::compress),
    )
}

pub fn find_sha256(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "blockSHANI" | "blockAVX2" =>
            |state: &Cell<[u32; 8]>, data: Items| absorb(state, data, sha2::block_api::compress256),
    )
}

pub fn find_sha512(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "blockAVX2" => |state: &Cell<[u64; 8]>, data: Items| absorb(state, data, sha2::block_api::compress512),
    )
}

pub fn find_sha3(name: &str) -> Option<Native<Env>> {
    natives!(name, "keccakF1600" => permute)
}

pub fn find_crc32(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "archUpdateIEEE" => |crc: u32, data: Items| {
            let mut hasher = crc32fast::Hasher::new_with_initial(crc);
            hasher.update(&data);
            hasher.finalize()
        },
        "archUpdateCastagnoli" => |crc: u32, data: Items| crc32c::crc32c_append(crc, &data),
        // The bare instruction, without the inversions that start and end a checksum.
        "castagnoliSSE42" => |crc: u32, data: Items| !crc32c::crc32c_append(!crc, &data),
    )
}

fn absorb<State: Copy, const BLOCK: usize>(state: &Cell<State>, data: Items, compress: fn(&mut State, &[[u8; BLOCK]])) {
    let mut words = state.get();
    compress(&mut words, data.as_chunks().0);
    state.set(words);
}

fn permute(state: &Cell<[[u8; 8]; 25]>) {
    let mut lanes = state.get().map(u64::from_le_bytes);
    keccak::Keccak::new().with_f1600(|f1600| f1600(&mut lanes));
    state.set(lanes.map(u64::to_le_bytes));
}
