//! ChaCha20-Poly1305.

use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit, Nonce};
use goesc_runtime::Items;

use crate::{Cells, Env, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name, "chacha20Poly1305Seal" => seal, "chacha20Poly1305Open" => open)
}

/// `state` is ChaCha's first block: four constants, the key, a counter and the nonce.
fn cipher_and_nonce(state: &[u32]) -> (ChaCha20Poly1305, Nonce) {
    let byte = |at: usize| state[at / 4].to_le_bytes()[at % 4];
    let key: [u8; 32] = std::array::from_fn(|at| byte(16 + at));
    (ChaCha20Poly1305::new(&key.into()), Nonce::from_fn(|at| byte(52 + at)))
}

/// The tag follows the text in `to`.
fn seal(to: Cells, state: Items<u32>, from: Cells, data: Items) {
    let (cipher, nonce) = cipher_and_nonce(&state);
    // SAFETY: Go panics first if the output overlaps the additional data.
    let text = unsafe { to.fill_from(from) };
    let tag = cipher.encrypt_inout_detached(&nonce, &data, text.into()).expect("Go refuses a text that is too long");
    to[from.len()..].iter().zip(tag).for_each(|(cell, byte)| cell.set(byte));
}

/// The tag lies just past the end of `from`, within its capacity.
fn open(to: Cells, state: Items<u32>, from: Cells, data: Items) -> bool {
    let (cipher, nonce) = cipher_and_nonce(&state);
    let tag: [u8; 16] = std::array::from_fn(|at| from.spare_capacity()[at].get());
    // SAFETY: as in `seal`.
    let text = unsafe { to.fill_from(from) };
    cipher.decrypt_inout_detached(&nonce, &data, text.into(), &tag.into()).is_ok()
}
