//! Package math/bits.

use crate::{Env, Native, natives};

pub fn find(name: &str) -> Option<Native<Env>> {
    natives!(name,
        "OnesCount64" => u64::count_ones,
        "LeadingZeros64" => u64::leading_zeros,
        "TrailingZeros64" => u64::trailing_zeros,
        "Len64" => |x: u64| u64::BITS - x.leading_zeros(),
        "RotateLeft64" => |x: u64, by: i64| x.rotate_left(by as u32),
        "RotateLeft32" => |x: u32, by: i64| x.rotate_left(by as u32),
        "Reverse64" => u64::reverse_bits,
        "ReverseBytes64" => u64::swap_bytes,
        "Mul64" => |x: u64, y: u64| {
            let product = u128::from(x) * u128::from(y);
            ((product >> 64) as u64, product as u64)
        },
        "divide" => |high: u64, low: u64, by: u64| {
            let quotient = ((u128::from(high) << 64 | u128::from(low)) / u128::from(by)) as u64;
            (quotient, low.wrapping_sub(quotient.wrapping_mul(by)))
        },
    )
}
