//! The checks that an instruction can fail.

/// Which check failed. Bounds checks carry it as an operand, so that the panic can have Go's words.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundsKind {
    /// `s[x]`, of length `y`.
    Index,
    /// `s[:x]`, of length or capacity `y`.
    SliceHighLen,
    SliceHighCap,
    /// `s[x:y]`.
    SliceLow,
    /// `s[::x]`, of length or capacity `y`.
    Slice3MaxLen,
    Slice3MaxCap,
    /// `s[:x:y]`.
    Slice3High,
    /// `s[x:y:]`.
    Slice3Low,
    /// `[x]T(s)`, of length `y`.
    Convert,
}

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

    /// What was given to [`Check::bounds`], if that made it.
    pub fn as_bounds(self) -> Option<(BoundsKind, bool)> {
        Self::BOUNDS.get((self.0 & !Self::UNSIGNED) as usize).map(|&kind| (kind, self.0 & Self::UNSIGNED != 0))
    }
}
