//! Arithmetic where Go's rules are not Rust's.

#[inline(always)]
pub fn shift_left(value: u64, count: u64) -> u64 {
    if count < 64 { value << count } else { 0 }
}

#[inline(always)]
pub fn shift_right_unsigned(value: u64, count: u64) -> u64 {
    if count < 64 { value >> count } else { 0 }
}

#[inline(always)]
pub fn shift_right(value: u64, count: u64) -> u64 {
    (value as i64 >> count.min(63)) as u64
}

#[inline(always)]
pub fn multiply_high(a: u64, b: u64) -> u64 {
    ((u128::from(a) * u128::from(b)) >> 64) as u64
}

/// What to add to a signed value so that dropping the bits of `mask` rounds it toward zero.
#[inline(always)]
pub fn rounding(value: u64, mask: u64) -> u64 {
    shift_right(value, 63) & mask
}

/// Division by a constant of at least 2, as a multiplication by its reciprocal (Granlund and Montgomery).
#[derive(Clone, Copy)]
pub struct Reciprocal {
    pub factor: u64,
    pub shift: u32,
}

impl Reciprocal {
    pub fn new(divisor: u64, signed: bool) -> Reciprocal {
        let bits = u64::BITS - (divisor - 1).leading_zeros();
        let divisor = u128::from(divisor);
        let scaled = if signed { 1 << (63 + bits) } else { ((1 << bits) - divisor) << 64 };
        Reciprocal { factor: (scaled / divisor + 1) as u64, shift: bits - 1 }
    }

    #[inline(always)]
    pub fn divide(self, value: u64) -> u64 {
        let value = value as i64;
        let high = ((i128::from(self.factor as i64) * i128::from(value)) >> 64) as i64;
        (high.wrapping_add(value).wrapping_shr(self.shift)).wrapping_sub(value >> 63) as u64
    }

    #[inline(always)]
    pub fn divide_unsigned(self, value: u64) -> u64 {
        let high = multiply_high(self.factor, value);
        high.wrapping_add(value.wrapping_sub(high) >> 1).wrapping_shr(self.shift)
    }
}

#[inline(always)]
pub fn single(word: u64) -> f32 {
    f32::from_bits(word as u32)
}

/// Out of range, these conversions give what amd64 gives: the lowest integer.
#[inline(always)]
pub fn float_to_int(value: f64) -> i64 {
    if value.abs() < -(i64::MIN as f64) { value as i64 } else { i64::MIN }
}

#[inline(always)]
pub fn float_to_int32(value: f64) -> i32 {
    i32::try_from(float_to_int(value)).unwrap_or(i32::MIN)
}

#[inline(always)]
pub fn float_to_uint(value: f64) -> u64 {
    let half = -(i64::MIN as f64);
    (if value < half { float_to_int(value) } else { float_to_int(value - half) | i64::MIN }) as u64
}

/// Go's `min`: a NaN wins, and so does a negative zero.
#[inline(always)]
pub fn float_min(a: f64, b: f64) -> f64 {
    match a.partial_cmp(&b) {
        Some(std::cmp::Ordering::Less) => a,
        Some(std::cmp::Ordering::Greater) => b,
        Some(std::cmp::Ordering::Equal) => f64::from_bits(a.to_bits() | b.to_bits()),
        None => a + b,
    }
}

#[cfg(test)]
mod tests {
    use super::Reciprocal;

    #[test]
    fn reciprocals_divide_exactly() {
        let mut seed = 1u64;
        let mut random = || {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            seed >> (seed >> 58)
        };
        let edges = [0, 1, 2, 3, 7, 1 << 32, (1 << 63) - 1, 1 << 63, (1 << 63) + 1, u64::MAX - 1, u64::MAX];
        let words: Vec<u64> = (0..200).flat_map(|_| [random(), random().wrapping_neg()]).chain(edges).collect();
        for &divisor in words.iter().filter(|&&divisor| divisor >= 2) {
            for &value in &words {
                assert_eq!(Reciprocal::new(divisor, false).divide_unsigned(value), value / divisor);
                if divisor as i64 > 0 {
                    assert_eq!(Reciprocal::new(divisor, true).divide(value) as i64, value as i64 / divisor as i64);
                }
            }
        }
    }
}
