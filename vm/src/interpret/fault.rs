//! The failures of the quick instructions, small enough to travel in machine registers.

use goesc_code::Check;

use crate::machine::Trap;

#[inline(always)]
pub fn require(check: Check, holds: bool, x: u64, y: u64) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault { check, x, y }) }
}

#[inline(always)]
pub fn nonzero(check: Check, word: u64) -> Result<u64, Fault> {
    require(check, word != 0, word, word).map(|()| word)
}

/// A failed check, and the value and the bound that it compared.
#[derive(Clone, Copy)]
pub struct Fault {
    pub check: Check,
    pub x: u64,
    pub y: u64,
}

impl From<Fault> for Trap {
    fn from(Fault { check, x, y }: Fault) -> Trap {
        match check {
            Check::NIL => Trap::NilDeref,
            Check::DIVISOR => Trap::DivideByZero,
            Check::SHIFT => Trap::NegativeShift,
            _ => {
                let (kind, unsigned) = check.as_bounds().expect("every other check is of bounds");
                Trap::Bounds { kind, x, y, unsigned }
            }
        }
    }
}
