//! The layout of a call's memory: a header, the parameters, the closure, the objects, and then the other registers.
//! A callee's frame follows at once.

use goesc_runtime::WORD;

/// The bytes before the first parameter: where to return, and to which frame.
pub const HEADER: u32 = 2 * WORD as u32;

/// The words of one case in the list that `Select` reads: the channel, the address of the value, and whether it sends.
pub const SELECT_CASE_WORDS: usize = 3;

/// The offset of parameter word `index`.
#[inline(always)]
pub const fn parameter(index: usize) -> u32 {
    HEADER + (index * WORD) as u32
}
