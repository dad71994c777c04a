//! The failures of the quick instructions, small enough to travel in machine registers.

use crate::machine::{BoundsKind, Trap};

/// Which check failed. Bounds checks carry it as an operand.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Check(pub u32);

impl Check {
    const BOUNDS: [BoundsKind; 9] = {
        use BoundsKind::*;
        [Index, SliceHighLen, SliceHighCap, SliceLow, Slice3MaxLen, Slice3MaxCap, Slice3High, Slice3Low, Convert]
    };
    const UNSIGNED: u32 = 1 << 8;
    pub const NIL: Check = Check(16);
    pub const DIVISOR: Check = Check(17);
    pub const SHIFT: Check = Check(18);

    /// `unsigned` is about the value that is checked, which a message must not print as negative.
    pub fn bounds(kind: BoundsKind, unsigned: bool) -> Check {
        let index = Self::BOUNDS.iter().position(|&known| known == kind).expect("every kind is listed");
        Check(index as u32 | if unsigned { Self::UNSIGNED } else { 0 })
    }

    #[inline(always)]
    pub fn require(self, holds: bool, x: u64, y: u64) -> Result<(), Fault> {
        if holds { Ok(()) } else { Err(Fault { check: self, x, y }) }
    }

    #[inline(always)]
    pub fn nonzero(self, word: u64) -> Result<u64, Fault> {
        self.require(word != 0, word, word).map(|()| word)
    }
}

/// A failed check, and the value and the bound that it compared.
#[derive(Clone, Copy)]
pub(crate) struct Fault {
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
            Check(code) => {
                let kind = Check::BOUNDS[(code & !Check::UNSIGNED) as usize];
                Trap::Bounds { kind, x, y, unsigned: code & Check::UNSIGNED != 0 }
            }
        }
    }
}
