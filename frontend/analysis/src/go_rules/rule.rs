//! The names of the rules, and what each says in a report.

use goesc_ir::SiteId;

/// Why a site isn't simply where its escape analysis puts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The value is a pointer, or has no size, or is one of 256 bytes, or is a constant.
    FreeBox,
    /// A box past 1024 bytes, or the bytes of a constant past 64 KiB, are on the heap even if they don't escape.
    LargeCopy,
    /// A closure that captures nothing is made once, by the compiler.
    StaticClosure,
    /// A literal in the initialiser of a package variable. Go has it in the binary, so it isn't counted.
    StaticData,
    /// A `[]byte(s)` that is never written to shares the string's bytes.
    ZeroCopyBytes,
    /// A `string(b)` that is used up at once shares the slice's bytes.
    BorrowedString,
    /// `s += x` has no buffer in the frame, whether or not `s` escapes.
    ExtendedString,
    /// `len([]rune(s))` only counts.
    CountedRunes,
    /// A `make` of variable size has 32 bytes in the frame.
    MakeBuffer,
    /// Under `-N` it has none.
    UnbufferedMake,
    /// A map has its header and eight entries in the frame.
    SmallMap,
    /// An `append` that doesn't escape, and yet has no buffer in the frame.
    UnbufferedAppend,
    /// An `append` that grows its slice through the size classes inside the buffer of the `append` at `buffer`.
    SteppedBuffer { buffer: SiteId },
    /// Copies a slice to the heap if it is still in the buffer of the `append` at `buffer`.
    /// Unless it `keeps_capacity`, the copy has the smallest size class that holds the elements.
    MovedSlice { buffer: SiteId, keeps_capacity: bool },
    /// A variable at `offset` in an object of `size` bytes, which is made where the variable of `host` is declared.
    MergedVariable { host: SiteId, offset: u8, size: u8 },
}

impl Rule {
    /// `None` if it leaves the reason for the site's place as it was.
    pub(crate) fn words(self) -> Option<&'static str> {
        Some(match self {
            Rule::FreeBox => "needs no box",
            Rule::LargeCopy => "does not escape, but is too large to copy to the stack",
            Rule::StaticData => "part of the program's static data",
            Rule::StaticClosure => "captures nothing",
            Rule::ZeroCopyBytes | Rule::BorrowedString => "shares the bytes of its operand",
            Rule::ExtendedString => "+= makes each new string on the heap",
            Rule::CountedRunes => "is only counted",
            Rule::MakeBuffer => "does not escape, but a size that isn't constant uses the heap past 32 bytes",
            Rule::UnbufferedMake => "does not escape, but under -N a size that isn't constant uses the heap",
            Rule::SmallMap => "does not escape, but uses the heap past 8 entries",
            Rule::UnbufferedAppend => "does not escape, but append grows it on the heap",
            Rule::MovedSlice { .. } => "built on the stack, then copied to the heap to be handed on",
            Rule::SteppedBuffer { .. } | Rule::MergedVariable { .. } => return None,
        })
    }
}
