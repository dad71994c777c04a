//! What is assembly in Go's cryptography, checksums and big numbers. The overlays in `vm/overlay` declare these natives.
//!
//! Go lets an output be the same memory as an input, so pointers and outputs arrive as cells. Nothing here branches on a
//! secret, or indexes by one.

pub mod aes;
pub mod chacha;
pub mod curve25519;
pub mod hashes;
pub mod p256;
pub mod vectors;
